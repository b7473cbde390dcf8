//! Small matrix products, straight from their strides: no plan, no table and no copy.

use super::cover::Rectangle;
use super::machine::{Machine, Tuned};
use super::problem::{Mode, Problem};
use super::tile::{Column, Grid, Row, Step};
use crate::cpu::Axis;

/// The most bytes in the first operand.
const MOST_BYTES: usize = 64 << 10;

/// Each extent is at least 2, or 1 for the columns, and less than this much more. Larger work may be worth threads.
const EXTENTS: usize = 256;

/// The loops of a matrix product whose rows are contiguous in the first operand and the destination.
#[derive(Clone, Copy)]
pub(super) struct Loops {
    /// The elements, and the lanes, in all rows together.
    elements: usize,
    lanes: usize,
    column: Column,
    columns: usize,
    step: Step,
    steps: usize,
}

impl Loops {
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
            step: Step { a: k.b << b, b: k.a << a },
            steps: k.extent,
        })
    }

    /// The loops of a product that goes this way, and whether they are for exchanged operands.
    #[inline(always)]
    pub fn of<R>(mode: Mode, m: &Axis, n: &Axis, k: &Axis) -> Option<(Self, bool)> {
        let straight = || Some((Self::along_columns(mode.swapped(), &n.swapped(), &m.swapped(), &k.swapped())?, false));
        let exchanged = Self::along_columns(mode, m, n, k).map(|loops| (loops, true));
        exchanged.or_else(straight).filter(|(loops, _)| loops.are_small::<R>())
    }

    #[inline(always)]
    pub fn are_small<R>(&self) -> bool {
        (self.elements.wrapping_sub(2) | self.columns.wrapping_sub(1) | self.steps.wrapping_sub(2)) < EXTENTS
            && self.lanes * self.steps <= MOST_BYTES / size_of::<R>()
    }
}

/// The grid of a product with such loops.
#[derive(Clone, Copy)]
pub(super) struct Strided<R> {
    problem: Problem<R>,
    pub loops: Loops,
    plain: bool,
    /// The lanes in the destination for each in the first operand.
    widening: usize,
}

impl<R: Tuned> Strided<R> {
    #[inline(always)]
    pub fn new(problem: Problem<R>, loops: Loops) -> Self {
        let mode = problem.mode;
        Self { problem, loops, plain: mode.is_plain(), widening: mode.c.width() / mode.a.width() }
    }

    /// # Safety
    /// The contract in [`crate::cpu`], the loops are small, and the CPU has `machine`.
    #[inline(always)]
    pub unsafe fn run(&self, machine: &Machine<R>) {
        let machine = machine.narrowed_to(self.loops.lanes);
        let rows = 0..machine.vectors(self.loops.lanes);
        // SAFETY: the caller's contract.
        unsafe {
            match self.loops.columns {
                1 => machine.strided.run_column(self, rows),
                columns => machine.strided.run(self, rows, 0..columns),
            }
        }
    }
}

impl<R: Copy> Grid<R> for Strided<R> {
    const RAGGED_ONLY_AT_END: bool = true;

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
        false
    }

    #[inline(always)]
    unsafe fn row(&self, index: usize, vector_lanes: usize) -> Row {
        let start = index * vector_lanes;
        Row { a: start as isize, c: start as isize, lanes: vector_lanes.min(self.loops.lanes - start) }
    }

    #[inline(always)]
    unsafe fn column(&self, index: usize) -> Column {
        Column { b: self.loops.column.b * index as isize, c: self.loops.column.c * index as isize }
    }

    #[inline(always)]
    fn each_step(&self, _: Step, _: bool, mut visit: impl FnMut(Step)) {
        let Loops { step, steps, .. } = self.loops;
        // SAFETY: small loops have no empty sum.
        unsafe { core::hint::assert_unchecked(steps > 0) };
        for index in 0..steps {
            visit(Step { a: step.a * index as isize, b: step.b * index as isize });
        }
    }
}

impl<R: Copy> Rectangle<R> for Strided<R> {
    const ROW_BY_ROW: bool = true;
    const HAS_TALL_TILES: bool = true;

    #[inline(always)]
    fn skip(mut self, rows: usize, columns: usize, vector_lanes: usize) -> Self {
        let (Problem { a, b, c, .. }, lanes) = (self.problem, rows * vector_lanes);
        let column = Column { b: self.loops.column.b * columns as isize, c: self.loops.column.c * columns as isize };
        self.problem.a = a.wrapping_add(lanes);
        self.problem.b = b.wrapping_offset(column.b);
        self.problem.c = c.wrapping_offset(column.c).wrapping_add(lanes * self.widening);
        self.loops.lanes -= lanes;
        self
    }

    #[inline(always)]
    fn is_far(&self) -> bool {
        false
    }
}
