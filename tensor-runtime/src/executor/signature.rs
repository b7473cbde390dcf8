//! A step's labels, as data.

use crate::array::shape::Dim;

/// What a label's type says.
#[derive(Clone, Copy, Debug)]
pub struct Tag {
    pub(crate) id: usize,
    pub(crate) fixed: Option<usize>,
}

impl Tag {
    pub(crate) const fn is_position(self) -> bool {
        self.id == usize::MAX && matches!(self.fixed, Some(1))
    }
}

/// What the types of a step say about its labels.
pub(crate) struct Signature {
    /// Batch, M, N and K.
    pub groups: [&'static [Tag]; 4],
    /// The first operand, the second, and the result.
    pub arrays: [&'static [Tag]; 3],
}

/// The labels, extents and strides of a view, without its types.
#[derive(Clone, Copy)]
pub(crate) struct Layout<'a> {
    pub tags: &'a [Tag],
    pub dims: &'a [Dim],
}

/// The place of the summed group in a [`Signature`].
pub(crate) const SUMMED: usize = 3;

/// One bit for each axis that has the label `id`.
#[inline]
pub(crate) const fn axes_with(tags: &[Tag], id: usize) -> u64 {
    let (mut axis, mut axes) = (0, 0);
    while axis < tags.len() {
        axes |= ((tags[axis].id == id) as u64) << axis;
        axis += 1;
    }
    axes
}

/// Whether the kernels' contract lets a label of this group be on these arrays, given as one bit each
/// for `a`, `b` and `c`. Each label that is not summed may be missing from the operands, which broadcasts.
pub(crate) const fn may_carry(group: usize, carriers: u8) -> bool {
    let [a, b, c] = [1, 2, 4];
    let (needed, barred) = [(c, 0), (c, b), (c, a), (a, c)][group];
    carriers & (needed | barred) == needed
}

#[cold]
#[inline(never)]
pub(crate) fn mismatch() -> ! {
    panic!("a step's groups do not match its arrays' labels")
}
