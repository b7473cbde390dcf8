//! Choosing the part of a copy that is rearranged in registers at one time.
//!
//! Copies move 32-bit words, whatever their elements are. A *square* has three spans. The shared one is near the start
//! of both arrays' dense axes, and is padded to a power of two, the *width*. One side fills the rest of a vector of the
//! source, and the other that of a vector of the destination. Transposing blocks of that width exchanges the sides.
//!
//! A plain transposition has width 1, a copy of long runs has sides of 1, and `[n,i] -> [i,n]` with three `i` shares
//! four `n`, with `i` as one side and four more steps of `n` as the other.

use crate::cpu::axis::{Axis, sort, volume};
use crate::cpu::simd::Isa;

/// The spans of a square, of which the first two also name the arrays of a copy.
pub(super) const SOURCE: usize = 0;
pub(super) const DESTINATION: usize = 1;
pub(super) const SHARED: usize = 2;

/// More axes than can reach into the first vector of two dense arrays.
const NEAR: usize = 10;

#[derive(Clone, Copy)]
pub(super) struct Square {
    pub isa: Isa,
    pub width: usize,
    /// How many positions of each of the first axes are in each span. A side counts in steps of the shared part.
    parts: [[u8; NEAR]; 3],
    /// Roughly what all the squares of the copy take.
    pub cycles: f32,
}

#[inline(always)]
pub(super) fn stride(axis: Axis, array: usize) -> isize {
    if array == SOURCE { axis.a } else { axis.c }
}

impl Square {
    /// The cheapest square for `axes`, which it sorts. They count words, and an element has `words` of them.
    pub fn choose(isa: Isa, axes: &mut [Axis], words: usize) -> Self {
        // Strides that are not positive sort last.
        sort(axes, |axis| !(axis.a.wrapping_sub(1) as usize).min(axis.c.wrapping_sub(1) as usize));
        let (near, far) = axes.split_at(axes.len().min(NEAR));
        let mut best = Self { isa, width: isa.vector_bytes() / 4, parts: [[1; NEAR]; 3], cycles: f32::INFINITY };
        for isa in [isa, isa.narrowed(32)].into_iter().take(1 + usize::from(isa.vector_bytes() > 32)) {
            let mut width = isa.vector_bytes() / 4;
            while width >= words {
                let square = Self::widest(isa, width, near);
                best = if square.cycles < best.cycles { square } else { best };
                width /= 2;
            }
        }
        Self { cycles: best.cycles * volume(far) as f32, ..best }
    }

    /// The square of this width that shares the most.
    fn widest(isa: Isa, width: usize, axes: &[Axis]) -> Self {
        let mut square = Self { isa, width, parts: [[1; NEAR]; 3], cycles: f32::INFINITY };
        let mut best = square.with_sides(axes);
        loop {
            let unshared = (0..axes.len()).filter(|&index| square.parts[SHARED][index] == 1);
            let reach =
                |index: usize| (axes[index].a.wrapping_sub(1) as usize).max(axes[index].c.wrapping_sub(1) as usize);
            let Some(index) = unshared.min_by_key(|&index| reach(index)) else { return best };
            let (extent, part) = (axes[index].extent, axes[index].extent.min(width / square.length(SHARED)));
            if part < 2 || reach(index) >= isa.vector_bytes() / 4 {
                return best;
            }
            square.parts[SHARED][index] = part as u8;
            let wider = square.with_sides(axes);
            best = if wider.cycles < best.cycles { wider } else { best };
            if part < extent {
                return best;
            }
        }
    }

    /// Adds both sides, in whichever order is better, for they may want the same axis.
    fn with_sides(self, axes: &[Axis]) -> Self {
        let mut best = self;
        for first in [DESTINATION, SOURCE] {
            let mut square = self;
            if square.add_side(axes, first) && square.add_side(axes, 1 - first) {
                square.cycles = square.estimate(axes);
                best = if square.cycles < best.cycles { square } else { best };
            }
        }
        best
    }

    /// Follows the dense axes of `array` to the end of a vector, and tells whether it met all the shared span.
    fn add_side(&mut self, axes: &[Axis], array: usize) -> bool {
        let (mut length, mut shared, mut room) = (1, 1, self.rows());
        loop {
            let is_next = |axis: Axis| axis.extent > 1 && stride(axis, array) == length as isize;
            if let Some(index) = (0..axes.len()).find(|&index| self.part(SHARED, index) > 1 && is_next(axes[index])) {
                (length, shared) = (length * self.part(SHARED, index), shared * self.part(SHARED, index));
                continue;
            }
            let is_free = |index: usize| self.part(SOURCE, index) * self.part(DESTINATION, index) == 1;
            let beyond = |index: usize| axes[index].in_steps_of(self.part(SHARED, index));
            let Some(index) = (0..axes.len()).find(|&index| is_free(index) && is_next(beyond(index))) else { break };
            let (extent, part) = (beyond(index).extent, beyond(index).extent.min(room));
            self.parts[array][index] = part as u8;
            if part < extent {
                break;
            }
            (length, room) = (length * part, room / part);
        }
        shared == self.length(SHARED)
    }

    fn estimate(&self, axes: &[Axis]) -> f32 {
        let count = |(index, axis): (usize, &Axis)| axis.extent.div_ceil(self.positions(index)) as f32;
        let (rows, stores) = (self.rows(), self.length(SOURCE));
        // Most squares that share anything need their lanes put in order once.
        let shuffles = rows * (rows.ilog2() as usize + usize::from(self.width > 1 && rows > 1));
        let each = (shuffles + rows + 2 * stores) as f32 * (0.4 + self.isa.vector_bytes() as f32 / 100.0) + 2.0;
        each * axes.iter().enumerate().map(count).product::<f32>()
    }

    /// The vectors in the square.
    pub fn rows(&self) -> usize {
        self.isa.vector_bytes() / 4 / self.width
    }

    pub fn part(&self, span: usize, index: usize) -> usize {
        self.parts[span].get(index).map_or(1, |&part| part.into())
    }

    /// The positions of an axis that the square covers.
    pub fn positions(&self, index: usize) -> usize {
        self.part(SHARED, index) * self.part(SOURCE, index) * self.part(DESTINATION, index)
    }

    pub fn length(&self, span: usize) -> usize {
        self.parts[span].iter().map(|&part| usize::from(part)).product()
    }
}
