//! Asking for an array's part of the next block while this one is worked on.

use super::array::Array;
use super::far::{self, LINE_BYTES};
use super::lanes::stride;
use super::nest::{Axes, Nest};
use crate::cpu::axis::{Axis, Walk, sort, volume};
use core::ops::Range;

/// The bytes of a step above which its larger arrays are worth asking for. Tests reach this code with less.
pub(super) const LEAST_BYTES: usize = if cfg!(test) { 16 << 10 } else { 8 << 20 };

/// A block's part of one array, as pieces of neighbouring cache lines.
pub(super) struct Footprint {
    /// From piece to piece, with the array's strides as `a`.
    axes: Axes,
    /// The bytes in a piece.
    bytes: usize,
    /// The pieces that are worth asking for: all or none.
    pub pieces: usize,
}

impl Footprint {
    #[inline(always)]
    pub fn none() -> Self {
        Self { axes: Axes::new(), bytes: 0, pieces: 0 }
    }

    /// Becomes that of `array`, whose elements have `size` bytes, unless the CPU foresees it anyway.
    pub fn measure(&mut self, nest: &Nest, array: usize, size: usize) {
        /// How many long pieces a CPU follows at once.
        const STREAMS: usize = 16;
        for axis in nest.block().filter(|axis| stride(axis, array) != 0) {
            self.axes.push(Axis { a: stride(&axis, array), b: 0, c: 0, ..axis });
        }
        sort(&mut self.axes, |axis| axis.a.unsigned_abs());
        self.bytes = size;
        while let Some(&axis) = self.axes.last()
            && axis.a > 0
            && axis.a as usize * size <= self.bytes + LINE_BYTES
        {
            self.bytes += (axis.extent - 1) * axis.a as usize * size;
            self.axes.remove(self.axes.len() - 1);
        }
        let pieces = volume(&self.axes);
        self.pieces = if pieces <= STREAMS && self.bytes >= 2048 { 0 } else { pieces };
    }

    /// Asks for some `pieces` of the part that starts at `start`.
    #[inline]
    pub fn fetch(&self, start: Array, pieces: Range<usize>) {
        Walk::new(&self.axes, pieces).for_each(|at| far::fetch(start.at(at.a).start, self.bytes));
    }
}
