//! Small matrix products, straight from their strides: no plan, no table and no copy.

use super::machine::{Machine, Tuned};
use super::problem::{Mode, Problem};
use super::tile::{Column, Grid, Row, Step};
use crate::kernel::Axis;
use crate::kernel::simd::Isa;

/// The most bytes in the first operand, which is read again for every few columns.
const MOST_BYTES: usize = 40 << 10;

/// Each extent is at least 2, and less than this much more. Larger work may be worth threads.
const EXTENTS: usize = 256;

/// A matrix product whose rows are contiguous in the first operand and the destination.
pub(super) struct Strided<R> {
    problem: Problem<R>,
    /// The lanes in all rows together.
    lanes: usize,
    column: Column,
    step: Step,
    steps: usize,
}

impl<R> Grid<R> for Strided<R> {
    const RAGGED_ONLY_AT_END: bool = true;
    const LOOPS: bool = false;

    #[inline(always)]
    fn problem(&self) -> &Problem<R> {
        &self.problem
    }

    #[inline(always)]
    fn is_far(&self) -> bool {
        false
    }

    #[inline(always)]
    fn is_padded(&self) -> bool {
        false
    }

    #[inline(always)]
    unsafe fn row(&self, index: usize, vector_lanes: usize) -> Row {
        let start = index * vector_lanes;
        Row { a: start as isize, c: start as isize, lanes: vector_lanes.min(self.lanes - start) }
    }

    #[inline(always)]
    unsafe fn column(&self, index: usize) -> Column {
        Column { b: self.column.b * index as isize, c: self.column.c * index as isize }
    }

    #[inline(always)]
    fn steps(&self) -> impl Iterator<Item = Step> {
        // SAFETY: `orient` refuses an empty sum.
        unsafe { core::hint::assert_unchecked(self.steps > 0) };
        (0..self.steps).map(|index| Step { a: self.step.a * index as isize, b: self.step.b * index as isize })
    }
}

/// The loops of a product that goes this way, with the operand that fills the vectors first.
pub(super) struct Oriented<R> {
    swapped: bool,
    lanes: usize,
    column: Column,
    columns: usize,
    step: Step,
    steps: usize,
    lane: core::marker::PhantomData<R>,
}

/// The product's loops, if it is small and one operand is contiguous along the destination's rows.
#[inline(always)]
pub(super) fn orient<R>(mode: Mode, m: &Axis, n: &Axis, k: &Axis) -> Option<Oriented<R>> {
    along_columns(mode, m, n, k).or_else(|| {
        let oriented = along_columns(mode.swapped(), &n.swapped(), &m.swapped(), &k.swapped())?;
        Some(Oriented { swapped: false, ..oriented })
    })
}

/// The same, where the second operand fills the vectors, as it does for row-major matrices.
#[inline(always)]
fn along_columns<R>(mode: Mode, m: &Axis, n: &Axis, k: &Axis) -> Option<Oriented<R>> {
    let (a, b) = (mode.a.shift(), mode.b.shift());
    if n.b != 1
        || n.c != 1
        || mode.widens()
        || (m.extent.wrapping_sub(2) | n.extent.wrapping_sub(2) | k.extent.wrapping_sub(2)) >= EXTENTS
        || (n.extent << b) * k.extent > MOST_BYTES / size_of::<R>()
    {
        return None;
    }
    Some(Oriented {
        swapped: true,
        lanes: n.extent << b,
        column: Column { b: m.a << a, c: m.c << mode.c.shift() },
        columns: m.extent,
        step: Step { a: k.b << b, b: k.a << a },
        steps: k.extent,
        lane: core::marker::PhantomData,
    })
}

impl<R: Tuned> Oriented<R> {
    /// # Safety
    /// The contract in [`crate::kernel`], on a CPU that has `machine`.
    #[inline(always)]
    pub unsafe fn run(&self, machine: &Machine<R>, problem: &Problem<R>) {
        let Self { lanes, column, step, steps, .. } = *self;
        let problem = if self.swapped { problem.swapped() } else { *problem };
        let machine = machine.narrowed_to(lanes);
        let grid = Strided { problem, lanes, column, step, steps };
        // SAFETY: the caller's contract.
        unsafe { machine.strided.run(&grid, 0..machine.vectors(lanes), 0..self.columns) }
    }
}

/// Computes a product of row-major matrices if it goes this way, and says whether it did.
///
/// This is inlined into the caller, where the mode is a constant and most of the test folds away.
///
/// # Safety
/// The contract in [`crate::kernel`].
#[inline(always)]
pub(super) unsafe fn try_run<R: Tuned>(problem: &Problem<R>, m: &Axis, n: &Axis, k: &Axis) -> bool {
    let Some(oriented) = along_columns(problem.mode, m, n, k) else { return false };
    // SAFETY: the caller's contract, and the CPU has the current set.
    unsafe { oriented.run(R::machine(Isa::current()), problem) };
    true
}
