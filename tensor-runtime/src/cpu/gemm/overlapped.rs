//! The smallest real matrix products, in one call and one shape of tile.
//!
//! Where the destination is only overwritten, an element may be computed twice. So the last vector and the last columns
//! move back until they are whole, and there is no mask, no second shape, and next to nothing to set up.

use super::strided::{Matrix, Strided};
use super::tile::{Column, Grid, Rectangle, Row, Term, tile};
use crate::cpu::simd::{Isa, Routine, Vector, with_vector};
use crate::cpu::step::{Precision, Step};
use crate::cpu::tuning::TUNING;
use core::ops::Range;

/// Takes all the lanes, and all the columns.
pub(super) type Kernel = unsafe fn(&Strided, Range<usize>, Range<usize>);

/// The columns in the narrowest tile.
const LEAST_COLUMNS: usize = 4;

/// By vectors less one, then by columns beyond the least.
type Kernels = [[Option<Kernel>; TUNING.overlapped_columns + 1 - LEAST_COLUMNS]; TUNING.overlapped_vectors];

/// The kernel for a real product that overwrites its destination with no scale, if it is small enough.
#[inline(always)]
pub(super) fn kernel(isa: Isa, precision: Precision, matrix: &Matrix) -> Option<Kernel> {
    #[inline(always)]
    fn in_set<V: Vector>(matrix: &Matrix) -> Option<Kernel> {
        let by_columns = const { &kernels::<V>() }.get((matrix.lanes - 1) / V::LANES)?;
        *by_columns.get(matrix.columns.wrapping_sub(LEAST_COLUMNS))?
    }
    let bytes = matrix.lanes.wrapping_mul(precision.bytes());
    if bytes < 16 || matrix.terms.wrapping_sub(1) >= TUNING.overlapped_terms {
        return None;
    }
    match precision {
        Precision::Single => with_vector!(isa.narrowed(bytes), f32, V => in_set::<V>(matrix)),
        Precision::Double => with_vector!(isa.narrowed(bytes), f64, V => in_set::<V>(matrix)),
    }
}

/// For each size, the tile that computes the fewest elements twice. Of equals, the largest.
const fn kernels<V: Vector>() -> Kernels {
    let shapes: [(usize, usize, Kernel); 7] = [
        (2, 6, V::call::<Whole<2, 6>>),
        (2, 5, V::call::<Whole<2, 5>>),
        (3, 3, V::call::<Whole<3, 3>>),
        (2, 4, V::call::<Whole<2, 4>>),
        (1, 6, V::call::<Whole<1, 6>>),
        (1, 5, V::call::<Whole<1, 5>>),
        (1, 4, V::call::<Whole<1, 4>>),
    ];
    let (mut kernels, mut place) =
        ([[None; TUNING.overlapped_columns + 1 - LEAST_COLUMNS]; TUNING.overlapped_vectors], 0);
    while place < kernels.len() * kernels[0].len() {
        let (row, column) = (place % kernels.len(), place / kernels.len());
        let (vectors, columns, mut least, mut index) = (row + 1, column + LEAST_COLUMNS, usize::MAX, 0);
        while index < shapes.len() {
            let (height, width, kernel) = shapes[index];
            // A tile of one row loads a number for each multiply-add.
            let cost =
                vectors.next_multiple_of(height) * columns.next_multiple_of(width) * if height == 1 { 3 } else { 2 };
            // Two portable vectors are slower than part of a wider one.
            if width <= columns && cost < least && (vectors == 1 || !matches!(V::ISA, Isa::Portable)) {
                (kernels[row][column], least) = (Some(kernel), cost);
            }
            index += 1;
        }
        place += 1;
    }
    kernels
}

/// A whole product in tiles of `ROWS` vectors by `COLUMNS`. It has at least one vector, and as many columns.
struct Whole<const ROWS: usize, const COLUMNS: usize>;

impl<V: Vector, const ROWS: usize, const COLUMNS: usize> Routine<V> for Whole<ROWS, COLUMNS> {
    type Data = Strided;

    #[inline(always)]
    unsafe fn run(whole: &Strided, lanes: Range<usize>, columns: Range<usize>) {
        let (last_lane, last_column, mut lane) = (lanes.end - V::LANES, columns.end - COLUMNS, 0);
        loop {
            let mut column = 0;
            loop {
                let grid = Overlapped { strided: whole.skip::<V>(0, column), lane, last_lane };
                // SAFETY: the contract of `Tiles::run`, and the tile is within the product.
                unsafe { tile::<V, _, ROWS, COLUMNS, 1>(&grid, whole, [0; 2]) };
                if column == last_column {
                    break;
                }
                column = last_column.min(column + COLUMNS);
            }
            lane += ROWS * V::LANES;
            if lane >= lanes.end {
                break;
            }
        }
    }
}

/// One tile, from the first column on and from this `lane` on. No vector starts after the `last_lane`.
#[derive(Clone, Copy)]
struct Overlapped {
    strided: Strided,
    lane: usize,
    last_lane: usize,
}

impl Grid for Overlapped {
    const RAGGED_ONLY_AT_END: bool = false;

    #[inline(always)]
    fn step(&self) -> &Step {
        self.strided.step()
    }

    #[inline(always)]
    fn is_plain(&self) -> bool {
        true
    }

    #[inline(always)]
    fn is_padded(&self) -> bool {
        true
    }

    #[inline(always)]
    unsafe fn row(&self, index: usize, vector_lanes: usize) -> Row {
        let start = self.last_lane.min(self.lane + index * vector_lanes) as isize;
        Row { a: start, c: start, lanes: vector_lanes }
    }

    #[inline(always)]
    unsafe fn column(&self, index: usize) -> Column {
        // SAFETY: the caller's contract.
        unsafe { self.strided.column(index) }
    }

    #[inline(always)]
    fn each_term(&self, unit: Term, worth_unrolling: bool, visit: impl FnMut(Term)) {
        self.strided.each_term(unit, worth_unrolling, visit);
    }
}
