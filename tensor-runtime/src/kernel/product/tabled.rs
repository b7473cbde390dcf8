//! The grid for groups of several axes: each row, column and step has its offsets in a table.

use super::problem::Problem;
use super::tile::{Column, Grid, Row, Step};

pub(super) struct Tabled<R> {
    pub problem: Problem<R>,
    rows: *const Row,
    columns: *const Column,
    steps: *const [Step],
    padded: bool,
    pub far: bool,
}

impl<R> Tabled<R> {
    /// # Safety
    /// The tables outlive the grid, and there is at least one step.
    #[inline(always)]
    pub unsafe fn new(problem: Problem<R>, rows: &[Row], columns: &[Column], steps: &[Step], padded: bool) -> Self {
        Self { problem, rows: rows.as_ptr(), columns: columns.as_ptr(), steps, padded, far: false }
    }
}

impl<R> Grid<R> for Tabled<R> {
    const RAGGED_ONLY_AT_END: bool = false;
    const LOOPS: bool = true;

    #[inline(always)]
    fn problem(&self) -> &Problem<R> {
        &self.problem
    }

    #[inline(always)]
    fn is_far(&self) -> bool {
        self.far
    }

    #[inline(always)]
    fn is_padded(&self) -> bool {
        self.padded
    }

    #[inline(always)]
    unsafe fn row(&self, index: usize, _: usize) -> Row {
        // SAFETY: the caller's contract.
        unsafe { *self.rows.add(index) }
    }

    #[inline(always)]
    unsafe fn column(&self, index: usize) -> Column {
        // SAFETY: the caller's contract.
        unsafe { *self.columns.add(index) }
    }

    #[inline(always)]
    fn steps(&self) -> impl Iterator<Item = Step> {
        // SAFETY: the contract of `new`.
        unsafe {
            core::hint::assert_unchecked(!self.steps.is_empty());
            (*self.steps).iter().copied()
        }
    }
}
