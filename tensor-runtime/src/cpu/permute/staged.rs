//! Transposing arrays that lie beyond the caches, through a buffer in the second-level cache.
//!
//! Memory is fast only in long runs. So a block is read row by row of the source, and only when it
//! is whole is it written, row by row of the destination.

use super::copy::{Patch, Run, Side};
use super::transpose::pieces;
use crate::cpu::finish::Finish;
use crate::cpu::simd::{Isa, prefetch};
use crate::cpu::step::Array;
use crate::cpu::table::{Room, uninit};
use crate::cpu::traffic::{self, LINE_BYTES};
use crate::cpu::tuning::TUNING;

/// The extra line keeps the rows from competing for the same sets of the cache.
const PITCH: usize = TUNING.staged_row_bytes + LINE_BYTES;

pub(super) const BUFFER_BYTES: usize = TUNING.staged_rows * PITCH;

/// How many rows of the destination are asked for before they are written.
const LEAD: usize = 4;

impl Patch<'_> {
    /// Finishes the patch through `buffer`. The source of the next patch starts at `next`.
    ///
    /// # Safety
    /// The contract in [`super::transpose`]. The patch is at most a block, `buffer` has
    /// [`BUFFER_BYTES`], and [`traffic::settle`] comes before any other use of the destination.
    #[inline(never)]
    pub unsafe fn transposed_through(&self, buffer: *mut u8, isa: Isa, finish: &Finish, next: Array) {
        let (buffer, mut memory) = (Array { start: buffer, ..self.to }, uninit::<_, { TUNING.staged_rows }>());
        // Rows that follow each other in the destination do so in the buffer, and are written as one.
        let (length, targets) = (self.inner.to.len() as isize, self.outer.to);
        let pitch = if targets.get(1) == Some(&length) { length } else { (PITCH / self.to.size()) as isize };
        let pitches = Room::over(&mut memory).multiples(targets.len(), pitch);
        // SAFETY: the caller's contract.
        unsafe {
            Patch { to: buffer, outer: Side { to: pitches, ..self.outer }, ..*self }.read_ahead(isa, next);
            Patch { from: buffer, outer: Side { from: pitches, ..self.outer }, ..*self }.write_rows(isa, finish);
        }
    }

    /// Transposes a band of the source's rows at a time, and meanwhile asks for the next band.
    #[inline(always)]
    unsafe fn read_ahead(&self, isa: Isa, next: Array) {
        // Wider vectors would wait for two lines in nearly every load.
        let (isa, size, (length, breadth)) =
            (isa.narrowed(32), self.to.size(), (self.inner.to.len(), self.outer.to.len()));
        let (height, width) = (32, LINE_BYTES / size);
        for rows in pieces(length, height) {
            let (start, first) = if rows.end < length { (self.from, rows.end) } else { (next, 0) };
            let coming = &self.inner.from[first..if first + 2 * height > length { length } else { first + height }];
            let mut coming = coming.chunks(coming.len().div_ceil((breadth / width).max(1)));
            for columns in pieces(breadth, width) {
                for &row in coming.next().unwrap_or_default() {
                    traffic::each_line(start.at(row).start, breadth * size, prefetch);
                }
                // The kernel counts each dense side from its array's start.
                let (from, to) = (self.from.at(columns.start as isize), self.to.at(rows.start as isize));
                let piece = Patch { from, to, outer: self.outer.part(columns), inner: self.inner.part(rows.clone()) };
                // SAFETY: the contract of `transposed_through`.
                unsafe { piece.transposed(isa) };
            }
        }
    }

    /// Finishes the rows of the buffer, which it may change, into the destination.
    #[inline(always)]
    unsafe fn write_rows(&self, isa: Isa, finish: &Finish) {
        let (length, size, Side { from: sources, to: targets }) = (self.inner.to.len(), self.to.size(), self.outer);
        let follows = |&row: &usize| [sources[row], targets[row]] == [(row * length) as isize; 2];
        let joined = (0..targets.len()).take_while(follows).count();
        for first in (0..targets.len()).step_by(joined) {
            let run = Run { length: length * joined.min(targets.len() - first), repeats: false };
            let (from, to, bytes) = (self.from.at(sources[first]), self.to.at(targets[first]), run.length * size);
            let coming = targets.get(first + joined * LEAD.div_ceil(joined)).map_or(to, |&row| self.to.at(row)).start;
            let row = Patch { from, to, outer: Side::POINT, inner: Side::POINT };
            // SAFETY: the contract of `transposed_through`. The offsets are those of a nest of axes, so
            // if the first rows follow each other, every later group of as many does.
            unsafe {
                if finish.accumulates || bytes < 2 * LINE_BYTES {
                    traffic::fetch(coming, bytes.min(LEAD * TUNING.staged_row_bytes));
                    row.runs(isa, run, finish);
                    continue;
                }
                if !finish.is_copy() {
                    Patch { to: from, ..row }.runs(isa, run, finish);
                }
                // Only the lines at the ends are shared with other rows, and so must be read.
                prefetch(coming);
                prefetch(coming.wrapping_add(bytes - 1));
                traffic::send(from.start, to.start, bytes);
            }
        }
    }
}
