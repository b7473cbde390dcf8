//! The inner loops of large products, where each term takes the next vector and the next element.
//!
//! With few offsets to read, the loop has time to ask for the columns that come next.

use super::indexed::Indexed;
use super::tile::{Column, Grid, NR, Rectangle, Row, Term, tile};
use crate::cpu::simd::{Routine, Vector, prefetch, prefetch_to_l2};
use crate::cpu::step::Step;
use core::ops::Range;

/// The terms in one turn of the loop.
const TURN: usize = 4;

/// Whether `terms` suit these tiles, if the first operand is packed and an element of the second has `width` lanes.
pub(super) fn suits(terms: &[Term], width: usize) -> bool {
    let is_dense =
        |turn: &[Term; TURN]| turn.windows(2).all(|pair| pair[1].b.wrapping_sub(pair[0].b) == width as isize);
    terms.len() >= 4 * TURN && terms.as_chunks().0.iter().all(is_dense)
}

/// An [`Indexed`] grid with such terms.
#[derive(Clone, Copy)]
struct Dense<R> {
    indexed: Indexed,
    /// The start of a column that a later tile reads.
    coming: *const R,
}

impl<R: Copy> Grid for Dense<R> {
    const RAGGED_ONLY_AT_END: bool = false;

    #[inline(always)]
    fn step(&self) -> &Step {
        self.indexed.step()
    }

    #[inline(always)]
    fn is_plain(&self) -> bool {
        self.indexed.is_plain()
    }

    #[inline(always)]
    fn is_padded(&self) -> bool {
        true
    }

    #[inline(always)]
    unsafe fn row(&self, index: usize, vector_lanes: usize) -> Row {
        // SAFETY: the caller's contract.
        unsafe { self.indexed.row(index, vector_lanes) }
    }

    #[inline(always)]
    unsafe fn column(&self, index: usize) -> Column {
        // SAFETY: the caller's contract.
        unsafe { self.indexed.column(index) }
    }

    #[inline(always)]
    fn each_term(&self, unit: Term, _: bool, mut visit: impl FnMut(Term)) {
        let ((turns, rest), mut a) = (self.indexed.terms().as_chunks::<TURN>(), 0);
        for &[Term { b, .. }, ..] in turns {
            prefetch_to_l2(self.coming.wrapping_offset(b));
            visit(Term { a, b });
            visit(Term { a: a + unit.a, b: b + unit.b });
            visit(Term { a: a + 2 * unit.a, b: b + 2 * unit.b });
            visit(Term { a: a + 3 * unit.a, b: b + 3 * unit.b });
            a += TURN as isize * unit.a;
        }
        for &term in rest {
            visit(term);
        }
    }
}

/// Whole tiles of `ROWS` vectors by [`NR`] real numbers, `WIDTH` to an element, column by column.
pub(super) struct DenseTiles<const ROWS: usize, const WIDTH: usize>;

impl<V: Vector, const ROWS: usize, const WIDTH: usize> Routine<V> for DenseTiles<ROWS, WIDTH> {
    type Data = Indexed;

    /// # Safety
    /// That of [`super::shapes::Tiles::run`]. The ranges are whole numbers of tiles, the first operand
    /// is packed, and the terms [suit](suits).
    #[inline(always)]
    unsafe fn run(grid: &Self::Data, rows: Range<usize>, columns: Range<usize>) {
        let (width, step) = (NR / WIDTH, grid.step());
        let widening = step.mode.c.shift() - step.mode.a.shift();
        let mut column = columns.start;
        while column < columns.end {
            // Each of the first tiles asks for one of the next columns.
            let (mut row, mut coming) = (rows.start, column + width..columns.end.min(column + 2 * width));
            while row < rows.end {
                let indexed = grid.skip::<V>(row, column);
                // SAFETY: the caller's contract.
                unsafe {
                    if grid.is_far() {
                        let end = indexed.row(ROWS - 1, V::LANES).c + V::LANES as isize;
                        for j in 0..width {
                            let c = step.c.cast::<V::Lane>().wrapping_offset(indexed.column(j).c);
                            for i in 0..ROWS {
                                prefetch(c.wrapping_offset(indexed.row(i, V::LANES).c << widening));
                            }
                            prefetch(c.wrapping_offset((end << widening) - 1));
                        }
                    }
                    let coming =
                        step.b.cast::<V::Lane>().wrapping_offset(grid.column(coming.next().unwrap_or(column)).b);
                    tile::<V, _, ROWS, NR, WIDTH>(&Dense { indexed, coming }, grid, [row, column]);
                }
                row += ROWS;
            }
            column += width;
        }
    }
}
