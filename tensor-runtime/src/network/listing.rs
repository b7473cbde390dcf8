//! The steps of a network, for another executor to run.

use super::labelling::{Labelling, Leg, has_shape, shape};
use super::program::{Kernels, Program};
use super::{Network, Plan, Progress, Search, einsum_order, ncon_order, plan_once};
use crate::error::Error;
use crate::error::network::NetworkFault as Fault;
use crate::scalar::Scalar;
use crate::scalar::form::FormKind;
use alloc::vec::Vec;

pub use super::program::Home;

/// The steps of each slice. A step that writes the result or a gradient leaves other slices' parts alone, or adds to them.
pub struct Listing {
    labelling: Labelling,
    program: Program,
}

/// An array in one step.
pub struct Listed<'l> {
    /// Its number among all.
    pub tensor: usize,
    /// Where it lies.
    pub home: Home,
    /// Whether it is conjugated as it is read.
    pub is_conjugated: bool,
    listing: &'l Listing,
}

impl Listing {
    /// That of `einsum`.
    ///
    /// # Errors
    /// Those of `einsum` that shapes show.
    pub fn of_einsum<T: Scalar>(subscripts: &str, shapes: &[&[usize]]) -> Result<Self, Error> {
        Self::once::<T>(Labelling::from_subscripts(subscripts, shapes)?, einsum_order)
    }

    /// That of `ncon`.
    ///
    /// # Errors
    /// Likewise.
    pub fn of_ncon<T: Scalar>(shapes: &[&[usize]], labels: &[&[i32]]) -> Result<Self, Error> {
        Self::once::<T>(Labelling::from_ncon(shapes, labels)?, ncon_order)
    }

    fn once<T: Scalar>(labelling: Labelling, search: Search) -> Result<Self, Error> {
        let (_, program) = plan_once(&labelling, Kernels::of::<T>().element_bytes, search)?;
        Ok(Self { labelling, program })
    }

    /// That of a plan.
    pub fn of_plan<T>(plan: &Plan<T>) -> Self {
        Self { labelling: plan.recipe.labelling.clone(), program: plan.recipe.program.clone() }
    }

    /// That of its gradients.
    ///
    /// # Errors
    /// Gradients that cannot fit its limit.
    pub fn of_gradients<T>(plan: &Plan<T>) -> Result<Self, Error> {
        let recipe = plan.recipe.of_gradients()?;
        Ok(Self { labelling: recipe.labelling.clone(), program: recipe.program.clone() })
    }

    /// # Errors
    /// Operands that differ from the plan's in number or shape.
    pub fn check_operands(&self, shapes: &[&[usize]]) -> Result<(), Error> {
        Ok(self.labelling.check_shapes(shapes.iter().copied())?)
    }

    /// # Errors
    /// A shape other than the result's, of an array in the place of this `home`.
    pub fn check_result(&self, home: Home, given: &[usize]) -> Result<(), Error> {
        let (planned, given) = (self.output_shape(), given.to_vec());
        match home {
            _ if has_shape(&self.labelling.output, &given) => Ok(()),
            Home::Seed => Err(Fault::SeedShape { planned, given }.into()),
            _ => Err(Fault::DestinationShape { planned, given }.into()),
        }
    }

    /// The shape of the result.
    pub fn output_shape(&self) -> Vec<usize> {
        shape(&self.labelling.output)
    }

    /// For each operand, its shape, whether it is conjugated, and whether it is a constant.
    pub fn operands(&self) -> impl Iterator<Item = (Vec<usize>, bool, bool)> {
        self.labelling.operands.iter().map(|operand| (shape(&operand.legs), operand.conjugated, operand.is_constant))
    }

    /// The number of slices.
    pub fn slices(&self) -> u64 {
        self.program.slices
    }

    /// What a callback hears once so many slices are `done`.
    pub fn progress(&self, done: u64) -> Progress {
        Progress { done, total: self.slices() }
    }

    /// The one or two arrays that each step reads, and the one that it writes. An empty network has no step.
    pub fn steps(&self) -> impl Iterator<Item = (Listed<'_>, Option<Listed<'_>>, Listed<'_>)> {
        let listed = move |tensor: usize, form| Listed {
            tensor,
            home: self.program.tensors[tensor].home,
            is_conjugated: form == FormKind::Conj,
            listing: self,
        };
        self.program.steps.iter().map(move |step| {
            (listed(step.a, step.forms[0]), step.b.map(|b| listed(b, step.forms[1])), listed(step.c, FormKind::Plain))
        })
    }
}

impl Listed<'_> {
    /// The label and the extent of each axis that a slice walks, and its number in the whole array.
    pub fn axes(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        let (layout, numbers) =
            (self.listing.program.layout(self.tensor), self.listing.program.axis_numbers(self.tensor));
        (0..numbers.len()).map(move |axis| (layout.labels[axis], layout.dims[axis].extent, numbers[axis]))
    }

    /// The number of each sliced axis, and its position in `slice`.
    pub fn positions(&self, slice: u64) -> impl Iterator<Item = (usize, usize)> {
        let Listing { labelling, program } = self.listing;
        let legs: &[Leg] = match self.home {
            Home::Operand(operand) | Home::Gradient(operand) => &labelling.operands[operand].legs,
            Home::Result | Home::Seed => &labelling.output,
            Home::Arena(_) => &[],
        };
        program.sliced_axes(legs).map(move |(axis, digit)| (axis, digit.of(slice)))
    }
}

/// The memory limit of `network`, if it has one.
pub fn limit_of(network: &Network) -> Option<usize> {
    network.limit
}

/// The error of a run that its callback has cancelled.
pub fn cancelled() -> Error {
    Fault::Cancelled.into()
}

/// That of a plan which does not fit.
pub fn over_limit(needed: usize, limit: usize) -> Error {
    Fault::OverLimit { needed: (needed as f64).into(), limit }.into()
}
