//! The grid for groups of several axes: each row, column and step has its offsets in a table.

use super::cover::Rectangle;
use super::problem::Problem;
use super::tile::{Column, Grid, Row, Step};

#[derive(Clone, Copy)]
pub(super) struct Tabled<R> {
    problem: Problem<R>,
    rows: *const Row,
    columns: *const Column,
    steps: *const [Step],
    padded: bool,
    plain: bool,
    pub far: bool,
}

impl<R> Tabled<R> {
    /// # Safety
    /// The tables outlive the grid, there is at least one step, and `lanes` is true of the rows.
    #[inline(always)]
    pub unsafe fn new(problem: Problem<R>, rows: &[Row], columns: &[Column], steps: &[Step], lanes: Lanes) -> Self {
        let plain = lanes == Lanes::Full && problem.mode.is_plain();
        let padded = lanes != Lanes::Ragged;
        Self { problem, rows: rows.as_ptr(), columns: columns.as_ptr(), steps, padded, plain, far: false }
    }

    #[inline(always)]
    pub fn steps(&self) -> &[Step] {
        // SAFETY: the contract of `new`.
        unsafe {
            core::hint::assert_unchecked(!self.steps.is_empty());
            &*self.steps
        }
    }
}

/// Whether rows may lack lanes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lanes {
    Full,
    /// They may, but the first operand is a copy that has whole vectors.
    Padded,
    Ragged,
}

impl Lanes {
    #[inline(always)]
    pub fn new(full: bool, copied: bool) -> Self {
        match (full, copied) {
            (true, _) => Self::Full,
            (false, true) => Self::Padded,
            (false, false) => Self::Ragged,
        }
    }
}

impl<R: Copy> Grid<R> for Tabled<R> {
    const RAGGED_ONLY_AT_END: bool = false;

    #[inline(always)]
    fn problem(&self) -> &Problem<R> {
        &self.problem
    }

    #[inline(always)]
    fn is_plain(&self) -> bool {
        self.plain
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
    fn each_step(&self, _: Step, worth_unrolling: bool, mut visit: impl FnMut(Step)) {
        let mut steps = self.steps();
        while worth_unrolling && let [first, second, rest @ ..] = steps {
            visit(*first);
            visit(*second);
            steps = rest;
        }
        for &step in steps {
            visit(step);
        }
    }
}

impl<R: Copy> Rectangle<R> for Tabled<R> {
    const ROW_BY_ROW: bool = false;
    const HAS_TALL_TILES: bool = false;

    #[inline(always)]
    fn skip(self, rows: usize, columns: usize, _: usize) -> Self {
        Self { rows: self.rows.wrapping_add(rows), columns: self.columns.wrapping_add(columns), ..self }
    }

    #[inline(always)]
    fn is_far(&self) -> bool {
        self.far
    }
}
