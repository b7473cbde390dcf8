//! A prepared contraction.

use super::footprint::Footprint;
use super::gradients::Remembered;
use super::labelling::{Labelling, shape};
use super::program::{Kernels, Program};
use super::run::Run;
use super::slices::Tasks;
use crate::error::Error;
use crate::scalar::Scalar;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;
use einsmith_plan::{Explanation, Sliced};
use ndarray::ArrayViewD;

/// The outcome of the search: all that one rank need tell the others.
#[derive(Clone, Debug)]
pub(super) struct Outline {
    pub sliced: Sliced,
    pub unsliced_multiplications: f64,
}

/// A plan without its element type.
#[derive(Clone)]
pub(super) struct Recipe {
    pub labelling: Labelling,
    pub outline: Outline,
    pub program: Program,
    pub footprint: Footprint,
    pub kernels: Kernels,
    pub tasks: Tasks,
    pub path_given: bool,
    pub gradients: Remembered,
}

/// A contraction prepared by [`Network::plan`](super::Network::plan), for elements of type `T`.
///
/// It runs any number of times, from any number of threads, on arrays of the planned shapes and any strides.
#[derive(Clone)]
pub struct Plan<T> {
    pub(super) recipe: Recipe,
    element: PhantomData<fn(T) -> T>,
}

impl<T: Scalar> Plan<T> {
    pub(super) fn new(recipe: Recipe) -> Self {
        Self { recipe, element: PhantomData }
    }

    /// A run on `operands`, which starts once it is told where the result goes.
    pub fn run<'a>(&'a self, operands: &'a [ArrayViewD<'a, T>]) -> Run<'a, T> {
        Run::new(&self.recipe, operands)
    }

    /// The shape of the result.
    pub fn output_shape(&self) -> Vec<usize> {
        shape(&self.recipe.labelling.output)
    }

    /// The order, in `opt_einsum`'s path format.
    pub fn path(&self) -> Vec<Vec<usize>> {
        self.recipe.outline.sliced.order.to_path()
    }

    /// The steps and their costs, as `explain!` gives them. Axes of extent 1 are left out.
    pub fn explain(&self) -> Explanation {
        self.recipe.describe().explain()
    }

    /// The number of slices: 1, unless a memory limit asks for more.
    pub fn slices(&self) -> u64 {
        self.recipe.program.slices
    }

    /// The multiplications of all slices, over those of the order found without a limit.
    pub fn slicing_overhead(&self) -> f64 {
        if self.slices() == 1 {
            1.0
        } else {
            self.explain().multiplications() / self.recipe.outline.unsliced_multiplications
        }
    }

    /// The most that a run on one thread allocates at once, its result included.
    ///
    /// Without a memory limit, that holds for arrays in standard layout. Others may get larger buffers.
    pub fn peak_bytes(&self) -> usize {
        self.recipe.footprint.peak()
    }

    /// As [`peak_bytes`](Self::peak_bytes), for a run that ends in [`gradients_from`](Run::gradients_from).
    ///
    /// Whichever of the two is called first plans the gradients, which under a memory limit may take a search.
    ///
    /// # Errors
    /// Gradients that cannot fit. The error names the bytes needed.
    pub fn gradient_peak_bytes(&self) -> Result<usize, Error> {
        Ok(self.recipe.of_gradients()?.footprint.peak())
    }
}

impl<T: Scalar> fmt::Debug for Plan<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut plan = out.debug_struct("Plan");
        plan.field("output_shape", &self.output_shape()).field("path", &self.path());
        plan.field("slices", &self.slices()).field("peak_bytes", &self.peak_bytes()).finish_non_exhaustive()
    }
}
