//! A step as kernels see it: loops with strides, and no labels.

/// One loop of a step. Strides count stored elements, and are zero where an array lacks the loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Axis {
    pub extent: usize,
    /// The stride in the first operand.
    pub a: isize,
    /// The stride in the second operand.
    pub b: isize,
    /// The stride in the destination.
    pub c: isize,
}

impl Axis {
    /// A loop that runs once.
    pub const UNIT: Self = Self { extent: 1, a: 0, b: 0, c: 0 };
}

/// The most axes in one group of a step.
pub(crate) const MAX_GROUP_AXES: usize = 64;

/// The loops of a product, each group slowest first for row-major arrays. Kernels may reorder them.
#[derive(Debug)]
pub(crate) struct Groups<'a> {
    /// In both operands and the destination.
    pub batch: &'a mut [Axis],
    /// In the first operand and the destination.
    pub m: &'a mut [Axis],
    /// In the second operand and the destination.
    pub n: &'a mut [Axis],
    /// In the operands only: summed.
    pub k: &'a mut [Axis],
}
