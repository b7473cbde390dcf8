//! The steps of `einsmith-plan`, with spans as their places in the source.

use einsmith_plan::steps::{self, Region};
pub(crate) use einsmith_plan::steps::{
    BlockKind, ExtentTest, Groups, Holds, Input, Origins, Output, Slots, TensorId, Variable, Write,
};
use proc_macro2::Span;

pub(crate) type Formula = steps::Formula<Span>;
pub(crate) type Program = steps::Program<Span>;
pub(crate) type Source = steps::Source<Span>;
pub(crate) type Step = steps::Step<Span>;
pub(crate) type Tensors = steps::Tensors<Span>;

/// The region of each temporary. Those that a backward pass adds are in the first.
#[derive(Default)]
pub(crate) struct Regions(pub Vec<Region>);

impl Regions {
    pub(crate) fn of(&self, tensor: TensorId) -> Region {
        self.0.get(tensor.0).copied().unwrap_or_default()
    }

    /// The region of what `step`, or the first step inside it, writes.
    pub(crate) fn of_step(&self, step: &Step) -> Region {
        Step::flatten(std::slice::from_ref(step))
            .into_iter()
            .find_map(Step::writes)
            .map_or_else(Region::default, |tensor| self.of(tensor))
    }
}
