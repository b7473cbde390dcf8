//! The offsets of a few positions of a group, so that a kernel need not know how many axes it has.

use crate::cpu::axis::{Axis, Walk, volume};
use core::mem::MaybeUninit;

/// The most positions in a window.
pub(super) const WINDOW: usize = 64;

/// Consecutive positions of a group that has no empty axis.
pub(super) struct Window<'a> {
    axes: &'a [Axis],
    /// The positions in the whole group.
    pub volume: usize,
    start: usize,
    len: usize,
    /// For the first operand, the second, and the destination.
    offsets: [[MaybeUninit<isize>; WINDOW]; 3],
    /// Whether the positions are neighbours in each of them.
    pub is_dense: [bool; 3],
}

impl<'a> Window<'a> {
    #[inline(always)]
    pub fn new(axes: &'a [Axis]) -> Self {
        let offsets = [[MaybeUninit::uninit(); WINDOW]; 3];
        Self { axes, volume: volume(axes), start: 0, len: 0, offsets, is_dense: [false; 3] }
    }

    /// Moves to `most` positions from `start`, or to those that are left. A short group is thus tabled only once.
    #[inline(always)]
    pub fn seek(&mut self, start: usize, most: usize) {
        let len = most.min(WINDOW).min(self.volume - start);
        if (start, len) != (self.start, self.len) {
            self.fill(start, len);
        }
    }

    #[inline(never)]
    fn fill(&mut self, start: usize, len: usize) {
        let (mut next, mut is_dense) = ([0; 3], [true; 3]);
        for (index, at) in Walk::new(self.axes, start..start + len).enumerate() {
            for (array, offset) in [at.a, at.b, at.c].into_iter().enumerate() {
                is_dense[array] &= index == 0 || offset == next[array];
                next[array] = offset.wrapping_add(1);
                self.offsets[array][index].write(offset);
            }
        }
        (self.start, self.len, self.is_dense) = (start, len, is_dense);
    }

    /// The offsets in the first operand, the second, or the destination.
    #[inline(always)]
    pub fn of(&self, array: usize) -> &[isize] {
        // SAFETY: `fill` wrote so many.
        unsafe { core::slice::from_raw_parts(self.offsets[array].as_ptr().cast(), self.len) }
    }
}
