//! The facts from which an [`Explanation`] is made.

use super::Explanation;
use crate::{Label, Network, Order};
use alloc::string::String;
use alloc::vec::Vec;

/// A statement or run-time plan, with its real extents.
#[derive(Clone, Debug, Default)]
pub struct Description {
    /// Every label, indexed by [`Label`]. Labels of different terms may be spelled alike.
    pub labels: Vec<NamedLabel>,
    /// Operands, temporaries and results.
    pub tensors: Vec<NamedTensor>,
    /// The calls, in the order in which they run.
    pub steps: Vec<Call>,
    /// The most scratch memory that is in use at once.
    pub scratch_bytes: usize,
    /// The products for which to look for a cheaper order. No step belongs to two of them.
    pub products: Vec<Product>,
    /// Present where the steps are those of one slice among many.
    pub slicing: Option<Slicing>,
}

impl Description {
    /// The value that users see.
    pub fn explain(self) -> Explanation {
        Explanation::new(self)
    }
}

/// A label as the user wrote it.
#[derive(Clone, Debug)]
pub struct NamedLabel {
    /// Its spelling.
    pub name: String,
    /// Its real extent.
    pub extent: usize,
}

/// An operand, a temporary or a result.
#[derive(Clone, Debug)]
pub struct NamedTensor {
    /// Any text.
    pub name: String,
    /// The label of each axis.
    pub labels: Vec<Label>,
}

/// One step.
#[derive(Clone, Debug)]
pub struct Call {
    /// Such as `gemm`, `trace` or `permute`.
    pub primitive: &'static str,
    /// What it reads, as indices into [`Description::tensors`].
    pub inputs: Vec<usize>,
    /// What it writes. Several steps may write the same tensor.
    pub result: usize,
    /// If it is a fused step: how many products of two tensors' elements it takes at each point.
    pub fused_products: Option<usize>,
    /// Its multiplications, if the extents do not tell them.
    pub multiplications: Option<f64>,
    /// The route that the kernel takes.
    pub route: String,
    /// The scratch memory that the step adds: its result if that is a temporary, and the kernel's own.
    pub scratch_bytes: usize,
}

/// A product and the order that it was given.
///
/// For advice against parentheses, give the product without them, the order that they force, and the obstacle.
#[derive(Clone, Debug)]
pub struct Product {
    /// The factors.
    pub network: Network,
    /// The order in use.
    pub order: Order,
    /// What would keep a `sizes` attribute from changing the order.
    pub obstacles: Vec<Obstacle>,
}

/// Something that the user wrote and that takes priority over the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// Parentheses around some of the factors.
    Parentheses,
    /// `#[order(..)]`.
    OrderAttribute,
    /// The path given to a run-time plan.
    Path,
}

/// Labels that are fixed in turn at each of their positions, to save memory.
#[derive(Clone, Debug)]
pub struct Slicing {
    /// The sliced labels, which no step's tensors carry.
    pub labels: Vec<Label>,
    /// The multiplications of the best order found without a memory limit.
    pub unsliced_multiplications: f64,
}

impl Product {
    /// One whose labels are given by their numbers.
    pub fn numbered(inputs: &[&[usize]], output: &[usize], pairs: Vec<(usize, usize)>, obstacles: &[Obstacle]) -> Self {
        let labels = |numbers: &[usize]| numbers.iter().copied().map(Label).collect();
        let network = Network { inputs: inputs.iter().map(|input| labels(input)).collect(), output: labels(output) };
        Self { network, order: Order { pairs }, obstacles: obstacles.to_vec() }
    }
}
