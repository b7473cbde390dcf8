//! The inner loops of large products, where each step takes the next vector and the next element.
//!
//! With few offsets to read, the loop has time to ask for the columns that come next.

use super::cover::Rectangle;
use super::problem::Problem;
use super::tabled::Tabled;
use super::tile::{Column, Grid, NR, Row, Step, tile};
use crate::cpu::simd::{Routine, Vector, prefetch, prefetch_to_l2};
use core::ops::Range;

/// The steps in one turn of the loop.
const TURN: usize = 4;

/// Whether `steps` suit these tiles, if the first operand is packed and an element of the second has `width` lanes.
pub(super) fn suits(steps: &[Step], width: usize) -> bool {
    let is_dense =
        |turn: &[Step; TURN]| turn.windows(2).all(|pair| pair[1].b.wrapping_sub(pair[0].b) == width as isize);
    steps.len() >= 4 * TURN && steps.as_chunks().0.iter().all(is_dense)
}

/// A [`Tabled`] grid with such steps.
#[derive(Clone, Copy)]
struct Dense<R> {
    tabled: Tabled<R>,
    /// The start of a column that a later tile reads.
    coming: *const R,
}

impl<R: Copy> Grid<R> for Dense<R> {
    const RAGGED_ONLY_AT_END: bool = false;

    #[inline(always)]
    fn problem(&self) -> &Problem<R> {
        self.tabled.problem()
    }

    #[inline(always)]
    fn is_plain(&self) -> bool {
        self.tabled.is_plain()
    }

    #[inline(always)]
    fn is_padded(&self) -> bool {
        true
    }

    #[inline(always)]
    unsafe fn row(&self, index: usize, vector_lanes: usize) -> Row {
        // SAFETY: the caller's contract.
        unsafe { self.tabled.row(index, vector_lanes) }
    }

    #[inline(always)]
    unsafe fn column(&self, index: usize) -> Column {
        // SAFETY: the caller's contract.
        unsafe { self.tabled.column(index) }
    }

    #[inline(always)]
    fn each_step(&self, unit: Step, _: bool, mut visit: impl FnMut(Step)) {
        let ((turns, rest), mut a) = (self.tabled.steps().as_chunks::<TURN>(), 0);
        for &[Step { b, .. }, ..] in turns {
            prefetch_to_l2(self.coming.wrapping_offset(b));
            visit(Step { a, b });
            visit(Step { a: a + unit.a, b: b + unit.b });
            visit(Step { a: a + 2 * unit.a, b: b + 2 * unit.b });
            visit(Step { a: a + 3 * unit.a, b: b + 3 * unit.b });
            a += TURN as isize * unit.a;
        }
        for &step in rest {
            visit(step);
        }
    }
}

/// Whole tiles of `ROWS` vectors by [`NR`] real numbers, `WIDTH` to an element, column by column.
pub(super) struct DenseTiles<const ROWS: usize, const WIDTH: usize>;

impl<V: Vector, const ROWS: usize, const WIDTH: usize> Routine<V> for DenseTiles<ROWS, WIDTH> {
    type Data = Tabled<V::Lane>;

    /// # Safety
    /// That of [`super::cover::Tiles::run`]. The ranges are whole numbers of tiles, the first operand
    /// is packed, and the steps [suit](suits).
    #[inline(always)]
    unsafe fn run(grid: &Self::Data, rows: Range<usize>, columns: Range<usize>) {
        let (width, problem) = (NR / WIDTH, grid.problem());
        let widening = problem.mode.c.shift() - problem.mode.a.shift();
        let mut column = columns.start;
        while column < columns.end {
            // Each of the first tiles asks for one of the next columns.
            let (mut row, mut coming) = (rows.start, column + width..columns.end.min(column + 2 * width));
            while row < rows.end {
                let tabled = grid.skip(row, column, V::LANES);
                // SAFETY: the caller's contract.
                unsafe {
                    if grid.is_far() {
                        let end = tabled.row(ROWS - 1, V::LANES).c + V::LANES as isize;
                        for j in 0..width {
                            let c = problem.c.wrapping_offset(tabled.column(j).c);
                            for i in 0..ROWS {
                                prefetch(c.wrapping_offset(tabled.row(i, V::LANES).c << widening));
                            }
                            prefetch(c.wrapping_offset((end << widening) - 1));
                        }
                    }
                    let coming = problem.b.wrapping_offset(grid.column(coming.next().unwrap_or(column)).b);
                    tile::<V, _, ROWS, NR, WIDTH>(&Dense { tabled, coming }, problem);
                }
                row += ROWS;
            }
            column += width;
        }
    }
}
