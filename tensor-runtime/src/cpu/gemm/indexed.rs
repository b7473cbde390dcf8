//! The grid for groups of several axes: each row, column and term has its offsets in a table.

use super::tile::{Column, Grid, Rectangle, Row, Term};
use crate::cpu::simd::Vector;
use crate::cpu::step::Step;

#[derive(Clone, Copy)]
pub(super) struct Indexed {
    step: Step,
    rows: *const Row,
    columns: *const Column,
    terms: *const [Term],
    padded: bool,
    plain: bool,
    pub far: bool,
}

impl Indexed {
    /// # Safety
    /// The tables outlive the grid, there is at least one term, and `lanes` is true of the rows.
    #[inline(always)]
    pub unsafe fn new(step: Step, rows: &[Row], columns: &[Column], terms: &[Term], lanes: Lanes) -> Self {
        let plain = lanes == Lanes::Full && step.mode.is_plain();
        let padded = lanes != Lanes::Ragged;
        Self { step, rows: rows.as_ptr(), columns: columns.as_ptr(), terms, padded, plain, far: false }
    }

    #[inline(always)]
    pub fn terms(&self) -> &[Term] {
        // SAFETY: the contract of `new`.
        unsafe {
            core::hint::assert_unchecked(!self.terms.is_empty());
            &*self.terms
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

impl Grid for Indexed {
    const RAGGED_ONLY_AT_END: bool = false;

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
    fn each_term(&self, _: Term, worth_unrolling: bool, mut visit: impl FnMut(Term)) {
        let mut terms = self.terms();
        while worth_unrolling && let [first, second, rest @ ..] = terms {
            visit(*first);
            visit(*second);
            terms = rest;
        }
        for &term in terms {
            visit(term);
        }
    }
}

impl Rectangle for Indexed {
    const ROW_BY_ROW: bool = false;
    const HAS_TALL_TILES: bool = false;

    #[inline(always)]
    fn skip<V: Vector>(self, rows: usize, columns: usize) -> Self {
        Self { rows: self.rows.wrapping_add(rows), columns: self.columns.wrapping_add(columns), ..self }
    }

    #[inline(always)]
    fn is_far(&self) -> bool {
        self.far
    }
}
