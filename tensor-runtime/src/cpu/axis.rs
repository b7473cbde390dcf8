//! A step as kernels see it: loops with strides, and no labels.

use core::mem::MaybeUninit;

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

    /// The offsets of position `index`. Wraps, because one past the end may be out of range.
    #[inline(always)]
    pub fn at(self, index: usize) -> Offsets {
        let index = index as isize;
        Offsets { a: self.a.wrapping_mul(index), b: self.b.wrapping_mul(index), c: self.c.wrapping_mul(index) }
    }

    /// The loop over its whole groups of `count` positions.
    #[inline(always)]
    pub fn in_steps_of(self, count: usize) -> Self {
        let Offsets { a, b, c } = self.at(count);
        Self { extent: self.extent / count, a, b, c }
    }

    /// The same loop with the operands exchanged.
    #[inline(always)]
    pub fn swapped(self) -> Self {
        Self { a: self.b, b: self.a, ..self }
    }

    /// The stride in `a`, `b` or `c`.
    #[inline(always)]
    pub fn stride(&self, array: usize) -> isize {
        [self.a, self.b, self.c][array]
    }

    /// Runs the loop backwards, and returns where it now starts.
    #[inline(always)]
    pub fn reverse(&mut self) -> Offsets {
        let last = self.at(self.extent - 1);
        (self.a, self.b, self.c) = (-self.a, -self.b, -self.c);
        last
    }

    /// Whether one step of this loop is a whole run of `inner`, in every array.
    #[inline(always)]
    pub fn continues(self, inner: Self) -> bool {
        self.at(1) == inner.at(inner.extent)
    }
}

/// A position in each array of a step, counted in stored elements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Offsets {
    pub a: isize,
    pub b: isize,
    pub c: isize,
}

impl core::ops::Add for Offsets {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { a: self.a.wrapping_add(other.a), b: self.b.wrapping_add(other.b), c: self.c.wrapping_add(other.c) }
    }
}

/// More axes than this, each of extent 2 or more, have more positions than `usize` can count.
pub(crate) const MAX_AXES: usize = 64;

/// Room for the loops of one step: those of the result, and the summed ones.
pub(crate) struct Loops(pub [MaybeUninit<Axis>; 2 * MAX_AXES]);

impl Loops {
    #[inline(always)]
    pub fn new() -> Self {
        Self([MaybeUninit::uninit(); 2 * MAX_AXES])
    }
}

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

impl<'a> Groups<'a> {
    /// Cuts `axes` into batch, M and N of these lengths, and K.
    #[inline(always)]
    pub fn split(axes: &'a mut [Axis], lengths: [usize; 3]) -> Self {
        let (batch, axes) = axes.split_at_mut(lengths[0]);
        let (m, axes) = axes.split_at_mut(lengths[1]);
        let (n, k) = axes.split_at_mut(lengths[2]);
        Self { batch, m, n, k }
    }

    #[inline(always)]
    pub fn each(&self) -> [&[Axis]; 4] {
        [self.batch, self.m, self.n, self.k]
    }
}

/// The number of positions in a group, or `usize::MAX` if there are more.
#[inline]
pub(crate) fn volume(axes: &[Axis]) -> usize {
    axes.iter().fold(1, |volume, axis| volume.saturating_mul(axis.extent))
}

/// Sorts axes by falling `key`, keeping ties in order. With a stride's size as key, that is slowest first.
#[inline]
pub(crate) fn sort(axes: &mut [Axis], key: impl Fn(&Axis) -> usize) {
    // Groups are short and mostly in order already, and the stable sort of `std` needs a heap.
    for sorted in 1..axes.len() {
        let mut index = sorted;
        while index > 0 && key(&axes[index - 1]) < key(&axes[index]) {
            axes.swap(index - 1, index);
            index -= 1;
        }
    }
}

/// Merges neighbours that are one loop in every array, drops unit axes, and returns what is left.
///
/// The rest of `axes` becomes unit axes, so the whole slice still describes the same loops.
#[inline]
pub(crate) fn fuse(axes: &mut [Axis]) -> &mut [Axis] {
    let mut kept = 0;
    for index in 0..axes.len() {
        let axis = core::mem::replace(&mut axes[index], Axis::UNIT);
        if axis.extent == 1 {
            continue;
        }
        if kept > 0 && axes[kept - 1].continues(axis) {
            axes[kept - 1] = Axis { extent: axes[kept - 1].extent.wrapping_mul(axis.extent), ..axis };
        } else {
            axes[kept] = axis;
            kept += 1;
        }
    }
    &mut axes[..kept]
}

/// The offsets of position `index` of a group with no empty axis, where the last axis is fastest.
#[inline]
pub(crate) fn locate(axes: &[Axis], mut index: usize) -> Offsets {
    let mut offsets = Offsets::default();
    for axis in axes.iter().rev() {
        if index < axis.extent {
            return offsets + axis.at(index);
        }
        offsets = offsets + axis.at(index % axis.extent);
        index /= axis.extent;
    }
    offsets
}

/// The offsets of a range of positions of a group, where the last axis is fastest.
///
/// It counts along the two fastest axes and divides only when both run out, so it is cheap to make.
#[derive(Clone)]
pub(crate) struct Walk<'a> {
    axes: &'a [Axis],
    positions: core::ops::Range<usize>,
    /// The fastest axis, then the one before it.
    fast: [Axis; 2],
    /// The steps that each of `fast` can still take.
    left: [usize; 2],
    offsets: Offsets,
}

impl<'a> Walk<'a> {
    /// Every position. A group with no axis has one.
    #[inline(always)]
    pub fn all(axes: &'a [Axis]) -> Self {
        Self::new(axes, 0..volume(axes))
    }

    /// The given positions, which the group must have.
    #[inline(always)]
    pub fn new(axes: &'a [Axis], positions: core::ops::Range<usize>) -> Self {
        let fast = match *axes {
            [] => [Axis::UNIT; 2],
            [only] => [only, Axis::UNIT],
            [.., second, first] => [first, second],
        };
        let left = [fast[0].extent.wrapping_sub(1), fast[1].extent.wrapping_sub(1)];
        let mut walk = Self { axes, positions, fast, left, offsets: Offsets::default() };
        if walk.positions.start > 0 && !walk.positions.is_empty() {
            let (start, [first, second]) = (walk.positions.start, fast);
            walk.left = [left[0] - start % first.extent, left[1] - start / first.extent % second.extent];
            walk.offsets = locate(axes, start);
        }
        walk
    }
}

impl Iterator for Walk<'_> {
    type Item = Offsets;

    #[inline(always)]
    fn next(&mut self) -> Option<Offsets> {
        self.positions.next()?;
        let (offsets, [first, second]) = (self.offsets, self.fast);
        if self.left[0] > 0 {
            self.left[0] -= 1;
            self.offsets = offsets + first.at(1);
        } else if self.left[1] > 0 {
            self.left = [first.extent - 1, self.left[1] - 1];
            self.offsets = offsets + first.at(1usize.wrapping_sub(first.extent)) + second.at(1);
        } else if !self.positions.is_empty() {
            self.left = [first.extent - 1, second.extent - 1];
            self.offsets = locate(self.axes, self.positions.start);
        }
        Some(offsets)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::vec::Vec;

    fn nested(axes: &[Axis]) -> Vec<Offsets> {
        axes.iter().fold(std::vec![Offsets::default()], |outer, axis| {
            outer.iter().flat_map(|&start| (0..axis.extent).map(move |index| start + axis.at(index))).collect()
        })
    }

    #[test]
    fn walks_and_fused_groups_visit_what_nested_loops_do() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut axes: Vec<Axis> = (0..random.usize(0..5))
                .map(|_| Axis { extent: random.usize(0..5), a: random.isize(-3..7), b: 0, c: 0 })
                .collect();
            let expected = nested(&axes);
            let start = random.usize(0..=expected.len());
            assert_eq!(Walk::new(&axes, start..expected.len()).collect::<Vec<_>>(), expected[start..]);
            assert_eq!(Walk::all(fuse(&mut axes)).collect::<Vec<_>>(), expected);
            assert_eq!(nested(&axes), expected);
        }
    }

    #[test]
    fn sorting_lets_a_transposed_array_fuse() {
        let axis = |extent, a| Axis { extent, a, b: 0, c: 0 };
        let mut axes = [axis(4, 1), axis(1, 9), axis(2, 12), axis(3, 4)];
        sort(&mut axes, |axis| axis.a.unsigned_abs());
        assert_eq!(fuse(&mut axes), [axis(24, 1)]);
    }
}
