//! Small matrix products, straight from their strides: no table and no copy.

use super::machine::{for_rows, strided_tiles};
use super::overlapped;
use super::shapes::Tiles;
use super::tile::{Column, Grid, Rectangle, Row, Term};
use crate::cpu::axis::{Axis, Groups, Walk};
use crate::cpu::context::Preparation;
use crate::cpu::simd::{Isa, Vector};
use crate::cpu::step::{Mode, Precision, Step, Storage};
use crate::cpu::tuning::TUNING;

/// The loops of a matrix product whose rows are contiguous in the first operand and the destination.
#[derive(Clone, Copy)]
pub(crate) struct Matrix {
    /// The elements, and the lanes, in all rows together.
    elements: usize,
    pub(super) lanes: usize,
    column: Column,
    pub(super) columns: usize,
    term: Term,
    pub(super) terms: usize,
}

impl Matrix {
    /// The loops with the operands exchanged, if it is the second that is contiguous along the
    /// destination's rows, as it is for row-major matrices.
    #[inline(always)]
    pub fn along_columns(mode: Mode, m: &Axis, n: &Axis, k: &Axis) -> Option<Self> {
        let (a, b) = (mode.a.shift(), mode.b.shift());
        (n.b == 1 && n.c == 1 && !mode.widens()).then_some(Self {
            elements: n.extent,
            lanes: n.extent << b,
            column: Column { b: m.a << a, c: m.c << mode.c.shift() },
            columns: m.extent,
            term: Term { a: k.b << b, b: k.a << a },
            terms: k.extent,
        })
    }

    /// The tiles for these loops, if they are small. Larger work may be worth threads.
    #[inline(always)]
    fn tiles(&self, isa: Isa, mode: Mode) -> Option<&'static Tiles<Strided>> {
        let bytes = self.lanes.wrapping_mul(mode.precision.bytes());
        let extents = self.elements.wrapping_sub(2) | self.columns.wrapping_sub(1) | self.terms.wrapping_sub(2);
        let is_small = extents < TUNING.strided_extent && bytes * self.terms <= TUNING.strided_bytes;
        if is_small { strided_tiles(for_rows(isa, bytes), mode.precision) } else { None }
    }

    /// Computes the product if it is small, however thin, and tells whether it did.
    ///
    /// # Safety
    /// That of [`Self::run_if_small`]. No extent is zero, and the CPU has `isa`.
    #[inline(always)]
    pub unsafe fn run_however_thin(self, isa: Isa, step: Step) -> bool {
        let (grid, mode) = (Strided::new(step, self), step.mode);
        let overlapped = if may_overlap(mode) { overlapped::kernel(isa, mode.precision, &self) } else { None };
        let least = Self { elements: self.elements.max(2), terms: self.terms.max(2), ..self };
        // SAFETY: the caller's contract.
        unsafe {
            match overlapped {
                Some(kernel) => grid.run_whole(kernel),
                None => return least.tiles(isa, mode).map(|tiles| grid.run(tiles)).is_some(),
            }
        }
        true
    }

    /// Computes the product if it is small, and tells whether it did. Nothing is left to prepare.
    ///
    /// # Safety
    /// The contract in [`crate::cpu`], with the operands exchanged in `step` as in these loops.
    #[inline(always)]
    pub unsafe fn run_if_small(self, step: Step) -> bool {
        #[inline(never)]
        unsafe fn run(grid: &Strided) -> bool {
            // SAFETY: the caller's contract, and the CPU has the current set.
            grid.matrix.tiles(Isa::current(), grid.step.mode).map(|tiles| unsafe { grid.run(tiles) }).is_some()
        }
        #[inline(always)]
        unsafe fn run_real(grid: &Strided, precision: Precision) -> bool {
            // SAFETY: as above.
            unsafe {
                let Some(kernel) = overlapped::kernel(Isa::current(), precision, &grid.matrix) else {
                    return run(grid);
                };
                grid.run_whole(kernel);
            }
            true
        }
        #[inline(never)]
        unsafe fn run_singles(grid: &Strided) -> bool {
            // SAFETY: as above.
            unsafe { run_real(grid, Precision::Single) }
        }
        #[inline(never)]
        unsafe fn run_doubles(grid: &Strided) -> bool {
            // SAFETY: as above.
            unsafe { run_real(grid, Precision::Double) }
        }
        let run = match step.mode.precision {
            _ if !may_overlap(step.mode) => run,
            Precision::Single => run_singles,
            Precision::Double => run_doubles,
        };
        // SAFETY: the caller's contract.
        unsafe { run(&Strided::new(step, self)) }
    }
}

#[inline(always)]
fn may_overlap(mode: Mode) -> bool {
    mode.is_plain() && mode.c == Storage::Real
}

/// A batch of small matrix products.
#[derive(Clone, Copy)]
pub(crate) struct Matrices<'a> {
    tiles: &'static Tiles<Strided>,
    /// What runs instead of the tiles, if there is one.
    overlapped: Option<overlapped::Kernel>,
    batch: &'a [Axis],
    matrix: Matrix,
}

impl<'a> Matrices<'a> {
    /// Takes normalised groups that have no more than one axis each, the batch apart.
    #[inline(always)]
    pub fn new(step: &mut Preparation<'_, 'a>, groups: &Groups<'_>) -> Option<Self> {
        let (m @ ([] | [_]), n @ ([] | [_]), [k]) = (&*groups.m, &*groups.n, &*groups.k) else { return None };
        let (m, n, mode) = (m.first().unwrap_or(&Axis::UNIT), n.first().unwrap_or(&Axis::UNIT), step.mode);
        let exchanged = Matrix::along_columns(mode, m, n, k);
        let matrix =
            exchanged.or_else(|| Matrix::along_columns(mode.swapped(), &n.swapped(), &m.swapped(), &k.swapped()))?;
        let (tiles, batch) = (matrix.tiles(step.host.isa, mode)?, step.room.copy(groups.batch));
        if exchanged.is_some() {
            step.swap(batch);
        }
        let overlapped = overlapped::kernel(step.host.isa, mode.precision, &matrix).filter(|_| may_overlap(mode));
        Some(Self { tiles, overlapped, batch, matrix })
    }

    /// # Safety
    /// That of [`Prepared::run`](crate::cpu::Prepared::run).
    #[inline(always)]
    pub unsafe fn run(&self, step: &Step) {
        for grid in Walk::all(self.batch).map(|at| Strided::new(step.at(at), self.matrix)) {
            // SAFETY: the caller's contract.
            unsafe { self.overlapped.map_or_else(|| grid.run(self.tiles), |kernel| grid.run_whole(kernel)) }
        }
    }
}

/// The grid of a product with such loops.
#[derive(Clone, Copy)]
pub(super) struct Strided {
    step: Step,
    matrix: Matrix,
    plain: bool,
    /// The lanes in the destination for each in the first operand.
    widening: usize,
}

impl Strided {
    #[inline(always)]
    fn new(step: Step, matrix: Matrix) -> Self {
        let mode = step.mode;
        Self { step, matrix, plain: mode.is_plain(), widening: mode.c.width() / mode.a.width() }
    }

    /// # Safety
    /// The contract in [`crate::cpu`], and `tiles` are the matrix's, in a set that the CPU has.
    #[inline(always)]
    unsafe fn run(&self, tiles: &Tiles<Self>) {
        // SAFETY: the caller's contract.
        unsafe { tiles.run(self, tiles.rows(self.matrix.lanes), 0..self.matrix.columns) }
    }

    /// # Safety
    /// The same, where the mode [may overlap](may_overlap) and `kernel` is the matrix's.
    #[inline(always)]
    unsafe fn run_whole(&self, kernel: overlapped::Kernel) {
        // SAFETY: the caller's contract.
        unsafe { kernel(self, 0..self.matrix.lanes, 0..self.matrix.columns) }
    }
}

impl Grid for Strided {
    const RAGGED_ONLY_AT_END: bool = true;

    #[inline(always)]
    fn step(&self) -> &Step {
        &self.step
    }

    #[inline(always)]
    fn is_plain(&self) -> bool {
        self.plain
    }

    #[inline(always)]
    fn is_padded(&self) -> bool {
        false
    }

    #[inline(always)]
    unsafe fn row(&self, index: usize, vector_lanes: usize) -> Row {
        let start = index * vector_lanes;
        Row { a: start as isize, c: start as isize, lanes: vector_lanes.min(self.matrix.lanes - start) }
    }

    #[inline(always)]
    unsafe fn column(&self, index: usize) -> Column {
        Column { b: self.matrix.column.b * index as isize, c: self.matrix.column.c * index as isize }
    }

    #[inline(always)]
    fn each_term(&self, _: Term, _: bool, mut visit: impl FnMut(Term)) {
        let Matrix { term, terms, .. } = self.matrix;
        // SAFETY: small loops have no empty sum.
        unsafe { core::hint::assert_unchecked(terms > 0) };
        for index in 0..terms {
            visit(Term { a: term.a * index as isize, b: term.b * index as isize });
        }
    }
}

impl Rectangle for Strided {
    const ROW_BY_ROW: bool = true;
    const HAS_TALL_TILES: bool = true;

    #[inline(always)]
    fn skip<V: Vector>(mut self, rows: usize, columns: usize) -> Self {
        let (Step { a, b, c, .. }, Column { b: in_b, c: in_c }, lanes) =
            (self.step, self.matrix.column, rows * V::LANES);
        self.step.a = a.cast::<V::Lane>().wrapping_add(lanes).cast();
        self.step.b = b.cast::<V::Lane>().wrapping_offset(in_b * columns as isize).cast();
        self.step.c =
            c.cast::<V::Lane>().wrapping_offset(in_c * columns as isize).wrapping_add(lanes * self.widening).cast();
        self.matrix.lanes -= lanes;
        self
    }

    #[inline(always)]
    fn is_far(&self) -> bool {
        false
    }
}
