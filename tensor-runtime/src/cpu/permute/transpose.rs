//! Transposing a [`Patch`] in registers.
//!
//! # Safety of every function here
//! The contract in [`super::copy`], the patch [`Patch::transposes`], and its arrays are disjoint.

use super::copy::{Patch, Run, Side, is_dense};
use crate::cpu::finish::Finish;
use crate::cpu::simd::{Isa, MAX_LANES, Vector, transpose, with_vector};
use crate::cpu::step::Array;
use crate::cpu::table::{Room, uninit};
use crate::cpu::traffic::LINE_BYTES;
use crate::scalar::FloatKind;
use core::ops::Range;

/// The bytes in the narrowest vector.
const NARROWEST: usize = 16;

impl Patch<'_> {
    /// Whether `inner` is dense in the destination, `outer` is dense in the source, and both fill a vector.
    #[inline]
    pub fn transposes(&self) -> bool {
        let dense = |offsets: &[isize]| offsets.len() > 1 && is_dense(offsets);
        self.from.float == self.to.float && !self.is_thin() && dense(self.outer.from) && dense(self.inner.to)
    }

    /// Whether a side is too short for any vector.
    #[inline(always)]
    pub fn is_thin(&self) -> bool {
        self.outer.to.len().min(self.inner.to.len()) * self.to.size() < NARROWEST
    }

    /// Copies a patch that is in the caches.
    pub unsafe fn transposed(&self, isa: Isa) {
        let isa = isa.narrowed(self.outer.to.len().min(self.inner.to.len()) * self.to.size());
        // SAFETY: the contract of this module, and a CPU has the sets narrower than its own.
        unsafe {
            match self.to.float {
                FloatKind::F32 => with_vector!(isa, f32, V => self.squares::<V, 1>()),
                FloatKind::C32 => with_vector!(isa, f32, V => self.squares::<V, 2>()),
                FloatKind::F64 => with_vector!(isa, f64, V => self.squares::<V, 1>()),
                FloatKind::C64 => with_vector!(isa, f64, V => self.squares::<V, 2>()),
            }
        }
    }

    /// Finishes a patch in pieces of a few cache lines each way.
    pub unsafe fn transposed_in_pieces(&self, isa: Isa, finish: &Finish) {
        /// The bytes of the largest piece, which is short of twice the usual size each way.
        const PIECE_BYTES: usize = 2 * LINE_BYTES * 8 * LINE_BYTES / size_of::<f32>();
        let (size, length) = (self.to.size(), self.inner.to.len());
        let line = LINE_BYTES / size;
        let (height, breadth) = (4 * line, line);
        let mut memory = (uninit::<u128, { PIECE_BYTES / 16 }>(), uninit::<_, { 2 * LINE_BYTES / size_of::<f32>() }>());
        let piece = Array { start: memory.0.as_mut_ptr().cast(), ..self.to };
        let pitches = Room::over(&mut memory.1).multiples(2 * breadth, 2 * height as isize);
        for rows in pieces(length, height) {
            for columns in pieces(self.outer.to.len(), breadth) {
                let (outer, inner) = (self.outer.part(columns.clone()), self.inner.part(rows.clone()));
                // The kernel counts each dense side from its array's start.
                let (from, to) = (self.from.at(columns.start as isize), self.to.at(rows.start as isize));
                // SAFETY: the contract of this module, and a piece fits its buffer.
                unsafe {
                    let pitches = &pitches[..columns.len()];
                    Patch { from, to: piece, outer: Side { to: pitches, ..outer }, inner }.transposed(isa);
                    let patch = Patch { from: piece, to, outer: Side::POINT, inner: Side { from: pitches, ..outer } };
                    patch.runs(isa, Run { length: rows.len(), repeats: false }, finish);
                }
            }
        }
    }

    /// The last square in each direction overlaps the one before, so none is partial.
    #[inline(always)]
    unsafe fn squares<V: Vector, const WIDTH: usize>(&self) {
        // SAFETY: the contract of this module, and both sides are at least a square long.
        unsafe {
            V::enter(
                #[inline(always)]
                move || {
                    let (from, to) =
                        (self.from.start.cast::<[V::Lane; WIDTH]>(), self.to.start.cast::<[V::Lane; WIDTH]>());
                    let (sources, targets, side) = (self.inner.from, self.outer.to, V::LANES / WIDTH);
                    for j in 0..targets.len().div_ceil(side) {
                        let j = (j * side).min(targets.len() - side);
                        for i in 0..sources.len().div_ceil(side) {
                            let i = (i * side).min(sources.len() - side);
                            let mut rows = [V::zero(); MAX_LANES];
                            for (row, vector) in rows.iter_mut().enumerate().take(side) {
                                *vector = V::load(from.add(j).offset(*sources.get_unchecked(i + row)).cast());
                            }
                            transpose::<V, WIDTH>(&mut rows);
                            for (row, vector) in rows.iter().enumerate().take(side) {
                                vector.store(to.add(i).offset(*targets.get_unchecked(j + row)).cast());
                            }
                        }
                    }
                },
            )
        }
    }
}

/// Cuts `0..length` into pieces of `size`, of which the last also takes what is left over.
#[inline(always)]
fn pieces(length: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    let count = (length >> size.trailing_zeros()).max(1);
    (0..count).map(move |index| index * size..if index + 1 < count { (index + 1) * size } else { length })
}
