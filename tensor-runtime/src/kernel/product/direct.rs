//! Small matrix products, straight from their strides: no plan, no table and no copy.

use super::machine::{Machine, Tuned};
use super::problem::{Mode, Problem};
use super::tile::{Column, Grid, Row, Span, Step};
use crate::kernel::Axis;

/// The most bytes in the first operand, which is read again for every few columns.
const MOST_BYTES: usize = 40 << 10;

/// The most columns. Beyond that, the work may be worth threads and prefetching.
const MOST_COLUMNS: usize = 128;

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

    #[inline(always)]
    fn problem(&self) -> &Problem<R> {
        &self.problem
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
        (0..self.steps as isize).map(|index| Step { a: self.step.a * index, b: self.step.b * index })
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
    let oriented = |swapped, mode: Mode, m: Axis, n: Axis, k: Axis| {
        let (a, b) = (mode.a.shift(), mode.b.shift());
        let within = |extent: usize, most: usize| extent.wrapping_sub(2) < most - 1;
        let fits = m.a == 1
            && a == mode.c.shift()
            && within(m.extent, 512)
            && within(n.extent, MOST_COLUMNS)
            && within(k.extent, 512)
            && (m.extent << a) * k.extent <= MOST_BYTES / size_of::<R>();
        fits.then(|| Oriented {
            swapped,
            lanes: m.extent << a,
            column: Column { b: n.b << b, c: n.c << a },
            columns: n.extent,
            step: Step { a: k.a << a, b: k.b << b },
            steps: k.extent,
            lane: core::marker::PhantomData,
        })
    };
    if n.c == 1 {
        oriented(true, mode.swapped(), n.swapped(), m.swapped(), k.swapped())
    } else if m.c == 1 {
        oriented(false, mode, *m, *n, *k)
    } else {
        None
    }
}

impl<R: Tuned> Oriented<R> {
    /// # Safety
    /// The contract in [`crate::kernel`], on a CPU that has `machine`.
    #[inline(always)]
    pub unsafe fn run(&self, machine: &Machine<R>, problem: &Problem<R>) {
        let Self { lanes, column, step, steps, .. } = *self;
        let grid =
            Strided { problem: if self.swapped { problem.swapped() } else { *problem }, lanes, column, step, steps };
        let machine = machine.narrowed_to(lanes);
        // SAFETY: the caller's contract.
        unsafe { machine.strided.run(&grid, &Span { rows: 0..machine.vectors(lanes), columns: 0..self.columns }) }
    }
}
