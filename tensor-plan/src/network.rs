//! A product of tensors, and an order in which to contract it.

use alloc::vec::Vec;

/// A label, as an index into the caller's table of extents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(pub usize);

/// A product of tensors. Every label that is not in `output` is summed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    /// The labels of each tensor, slowest axis first. A tensor may repeat a label.
    pub inputs: Vec<Vec<Label>>,
    /// The labels of the result, slowest axis first, each once.
    pub output: Vec<Label>,
}

/// A sequence of pairwise contractions.
///
/// Tensors are numbered in order of creation: the inputs first, then the result of each pair.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Order {
    /// The two tensors that each step consumes.
    pub pairs: Vec<(usize, usize)>,
}

impl Network {
    /// The length of a table that is indexed by this network's labels.
    pub(crate) fn label_count(&self) -> usize {
        self.inputs.iter().flatten().chain(&self.output).map(|label| label.0 + 1).max().unwrap_or(0)
    }
}
