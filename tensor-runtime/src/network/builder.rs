//! From shapes and labels to a plan.

use super::footprint::Footprint;
use super::gradients::Remembered;
use super::labelling::{Labelling, Operand};
use super::plan::{Outline, Plan, Recipe};
use super::program::{Kernels, Program};
use super::slices::Tasks;
use crate::error::Error;
use crate::error::network::NetworkFault as Fault;
use crate::scalar::Scalar;
use alloc::vec::Vec;
use einsmith_plan::{Order, Rearrange, Reuse, Sliced};

/// The shapes and labels of a network, and the options for planning it.
///
/// Every mistake is reported by [`plan`](Self::plan).
#[derive(Clone, Debug)]
#[must_use]
pub struct Network {
    pub(super) labelling: Result<Labelling, Fault>,
    search: Search,
    pub(super) limit: Option<usize>,
}

#[derive(Clone, Debug)]
enum Search {
    Default,
    Path(Vec<Vec<usize>>),
    #[cfg(feature = "omeco-0_2")]
    Deep(usize),
}

impl Network {
    /// A network with one shape and one list of labels for each operand.
    ///
    /// Labels are any integers. One may be on any number of operands, or repeated on one for a diagonal. Those not in
    /// `output` are summed. An extent of 1 is not broadcast.
    pub fn new(shapes: &[impl AsRef<[usize]>], labels: &[impl AsRef<[i32]>], output: &[i32]) -> Self {
        Self::of(Labelling::from_numbers(&slices(shapes), &slices(labels), output))
    }

    /// A network in NumPy's subscripts, by the rules of [`einsum`](super::einsum).
    pub fn from_subscripts(subscripts: &str, shapes: &[impl AsRef<[usize]>]) -> Self {
        Self::of(Labelling::from_subscripts(subscripts, &slices(shapes)))
    }

    fn of(labelling: Result<Labelling, Fault>) -> Self {
        Self { labelling, search: Search::Default, limit: None }
    }

    /// Conjugates the operand at this position as it is read.
    pub fn conjugate(self, operand: usize) -> Self {
        self.mark(operand, "conjugated", |operand| operand.conjugated = true)
    }

    /// Spares the work and the memory of this operand's [gradient](super::Run::gradients_from), which is then empty.
    pub fn constant(self, operand: usize) -> Self {
        self.mark(operand, "a constant", |operand| operand.is_constant = true)
    }

    fn mark(mut self, operand: usize, role: &'static str, mark: fn(&mut Operand)) -> Self {
        if let Ok(Labelling { operands, .. }) = &mut self.labelling {
            match operands.get_mut(operand) {
                Some(operand) => mark(operand),
                None => self.labelling = Err(Fault::NoSuchOperand { role, operand, operands: operands.len() }),
            }
        }
        self
    }

    /// Contracts in this order, given in `opt_einsum`'s path format, in place of a search.
    ///
    /// Each entry holds positions in the list of remaining tensors. Those are removed, and their product is appended.
    pub fn path(mut self, path: &[impl AsRef<[usize]>]) -> Self {
        self.search = Search::Path(path.iter().map(|entry| entry.as_ref().to_vec()).collect());
        self
    }

    /// Also runs this many trials of `omeco`'s TreeSA, on `rayon`, and keeps the cheapest order. Replaces any path.
    #[cfg(feature = "omeco-0_2")]
    pub fn deep_search(mut self, trials: usize) -> Self {
        self.search = Search::Deep(trials);
        self
    }

    /// Slices labels until a run allocates at most `bytes`, over all its threads and with its result.
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.limit = Some(bytes);
        self
    }

    /// Finds an order, and slices it if there is a limit. The same input always gives the same plan.
    ///
    /// # Errors
    /// Labels, shapes or a path that do not agree, or a network that cannot fit. The latter names the bytes needed.
    pub fn plan<T: Scalar>(&self) -> Result<Plan<T>, Error> {
        let kernels = Kernels::of::<T>();
        Ok(Plan::new(self.prepare(self.outline(kernels)?, kernels)?))
    }

    pub(super) fn checked(&self, kernels: Kernels) -> Result<&Labelling, Fault> {
        let labelling = self.labelling.as_ref().map_err(Clone::clone)?;
        labelling.check_operands(kernels.element_bytes)?;
        labelling.result_bytes(kernels.element_bytes)?;
        Ok(labelling)
    }

    /// The searching half of planning.
    pub(super) fn outline(&self, kernels: Kernels) -> Result<Outline, Fault> {
        let labelling = self.checked(kernels)?;
        let Labelling { network, extents, .. } = labelling;
        let fixed = Footprint::fixed(labelling, kernels)?;
        if let Some(limit) = self.limit.filter(|&limit| limit < fixed) {
            return Err(Fault::OverLimit { needed: (fixed as f64).into(), limit });
        }
        let (order, rearrange) = match &self.search {
            Search::Default => (network.order_for(extents, Reuse::Often), Rearrange::Freely),
            Search::Path(path) => {
                (Order::from_path(network.inputs.len(), path).map_err(Fault::Path)?, Rearrange::Never)
            }
            #[cfg(feature = "omeco-0_2")]
            Search::Deep(trials) => (super::deep::order(network, extents, *trials), Rearrange::Freely),
        };
        let unsliced_multiplications = network.multiplications(&order, extents);
        let mut sliced = Sliced { order, labels: Vec::new() };
        if let Some(limit) = self.limit {
            let peak = |sliced: &Sliced| {
                Footprint::worker(Program::new(labelling, sliced, kernels.element_bytes), kernels, limit)
            };
            let room = (limit - fixed) as f64;
            if peak(&sliced) > room {
                let over = |needed: f64| Fault::OverLimit { needed: (needed + fixed as f64).into(), limit };
                sliced = network.slice(extents, &sliced.order, rearrange, room, &peak).map_err(over)?;
            }
        }
        Ok(Outline { sliced, unsliced_multiplications })
    }

    pub(super) fn prepare(&self, outline: Outline, kernels: Kernels) -> Result<Recipe, Fault> {
        let labelling = self.checked(kernels)?.clone();
        let program = Program::new(&labelling, &outline.sliced, kernels.element_bytes)?;
        let footprint = Footprint::new(Footprint::fixed(&labelling, kernels)?, &program, kernels, self.limit)?;
        let path_given = matches!(self.search, Search::Path(_));
        let (tasks, gradients) = (Tasks::new(&program), Remembered::default());
        Ok(Recipe { labelling, outline, program, footprint, kernels, tasks, path_given, gradients })
    }
}

fn slices<T>(lists: &[impl AsRef<[T]>]) -> Vec<&[T]> {
    lists.iter().map(AsRef::as_ref).collect()
}
