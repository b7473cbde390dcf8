//! Copies between any two layouts, blocked so that both arrays are visited in whole cache lines.

use super::array::{Array, BUFFER_BYTES, Buffer};
use super::copy::{DENSE, Grid, Run, Side};
use super::finish::Finish;
use super::list::List;
use super::nest::{Axes, Cursor, Nest, share};
use crate::context::Context;
use crate::kernel::axis::{Axis, drop_units, fuse, sort, volume};
use crate::kernel::simd::Isa;
use crate::kernel::threads::{self, Shared};
use core::ops::Range;

/// The span of neighbours in the destination that are neighbours, or one element, in the source.
const RUN: usize = 0;
/// The span of the destination's fastest axes after that.
const INNER: usize = 1;
/// The span of the source's fastest axes after that.
const OUTER: usize = 2;

/// The most positions in [`INNER`] or [`OUTER`].
const SIDE: usize = 256;

type Table = List<isize, SIDE>;

/// Finishes each element of `a` into `c`. They are the same array, with the same strides, or disjoint.
///
/// # Safety
/// The contract in [`crate::kernel`].
#[inline(never)]
pub(super) unsafe fn permute(context: &Context<'_>, axes: &mut [Axis], mut a: Array, mut c: Array, finish: &Finish) {
    let axes = drop_units(axes);
    let elements = volume(axes);
    if elements == 0 {
        return;
    }
    for axis in axes.iter_mut() {
        axis.b = 0;
        if axis.c < 0 {
            let last = axis.at(axis.extent - 1);
            (a, c, axis.a, axis.c) = (a.at(last.a), c.at(last.c), -axis.a, -axis.c);
        }
    }
    sort(axes, |axis| axis.c as usize);
    let (isa, threads) = (Isa::current(), threads::count(context, elements / 8 * c.size()));
    let (run, rest) = match fuse(axes) {
        [rest @ .., last] if last.c == 1 && matches!(last.a, 0 | 1) && last.extent >= 4 => (*last, &*rest),
        all => (Axis::UNIT, &*all),
    };
    let repeats = run.a == 0;
    if rest.is_empty() && run.extent > 1 && threads == 1 {
        let grid = Grid { from: a, to: c, outer: Side::POINT, inner: Side::POINT };
        // SAFETY: the caller's contract.
        return unsafe { grid.runs(isa, Run { length: run.extent, repeats }, finish) };
    }

    let mut nest = Nest::new();
    cut(&mut nest, run, rest, c.size());
    let [inner_a, inner_c, outer_a, outer_c] =
        [&mut Table::new(), &mut Table::new(), &mut Table::new(), &mut Table::new()];
    nest.table(INNER, |axis| axis.a, inner_a);
    nest.table(INNER, |axis| axis.c, inner_c);
    nest.table(OUTER, |axis| axis.a, outer_a);
    nest.table(OUTER, |axis| axis.c, outer_c);
    let (inner, outer) = (Side { from: inner_a, to: inner_c }, Side { from: outer_a, to: outer_c });
    let whole = Grid { from: a, to: c, outer, inner };
    let job = Job { isa, nest: &nest, whole, run: (run.extent > 1).then_some(repeats), finish };
    // SAFETY: the caller's contract, and blocks share no element of the destination.
    unsafe {
        let job = Shared::new(job);
        share(context, threads, nest.counts()[0], &|blocks| job.get().blocks(blocks));
    }
}

/// Writes zero to `c`.
///
/// # Safety
/// The contract in [`crate::kernel`].
#[inline(never)]
pub(super) unsafe fn zero(context: &Context<'_>, axes: &mut [Axis], c: Array) {
    axes.iter_mut().for_each(|axis| axis.a = 0);
    // SAFETY: the caller's contract.
    unsafe { permute(context, axes, Array::zero(c.float), c, &Finish::COPY) }
}

/// Fills `nest` with `run` and `rest`, which is slowest first in the destination.
///
/// The two sides take axes in turn, the shorter first, so that neither leaves the other none.
fn cut(nest: &mut Nest, run: Axis, rest: &[Axis], size: usize) {
    /// A dense side this long is worth more than a longer one with gaps.
    const LONG_ENOUGH: usize = 4;
    let room = (BUFFER_BYTES * 2 / 3) >> size.trailing_zeros();
    nest.extend(RUN, run, room, 16);
    let run = nest.lengths[RUN];
    let positions = room.ilog2().saturating_sub(run.next_power_of_two().ilog2());
    let mut limits = [1, SIDE.min(1 << positions.div_ceil(2)), SIDE.min(1 << (positions / 2))];
    if volume(rest) <= SIDE.min(1 << positions) {
        limits = [SIDE; 3];
    }

    let mut left = Axes::new();
    rest.iter().for_each(|&axis| left.push(axis));
    let mut open = [false, true, true];
    while !left.is_empty() && (open[INNER] || open[OUTER]) {
        let span =
            if open[INNER] && (!open[OUTER] || nest.lengths[INNER] <= nest.lengths[OUTER]) { INNER } else { OUTER };
        let stride = |axis: &Axis| if span == INNER { axis.c } else { axis.a }.unsigned_abs();
        // A broadcast axis brings no neighbours, so its stride of zero sorts last.
        let fastest = (0..left.len()).min_by_key(|&index| stride(&left[index]).wrapping_sub(1)).unwrap_or(0);
        let length = nest.lengths[span];
        let keeps_dense = run == 1 && length >= LONG_ENOUGH && stride(&left[fastest]) != length;
        open[span] = !keeps_dense && nest.extend(span, left.remove(fastest), limits[span], 16);
    }
    left.iter().for_each(|&axis| nest.outside(axis));
}

struct Job<'a> {
    isa: Isa,
    nest: &'a Nest,
    /// The first block, which is whole.
    whole: Grid<'a>,
    /// If there is a run, whether it repeats one element.
    run: Option<bool>,
    finish: &'a Finish,
}

impl Job<'_> {
    /// # Safety
    /// That of [`permute`].
    unsafe fn blocks(&self, blocks: Range<usize>) {
        let (isa, finish) = (self.isa, self.finish);
        // SAFETY: the caller's contract, and each grid is a block of the arrays or fits the buffer.
        unsafe {
            if let Some(repeats) = self.run {
                self.for_each(blocks, &|grid, length| grid.runs(isa, Run { length, repeats }, finish));
            } else if !self.whole.transposes() {
                self.for_each(blocks, &|grid, _| grid.elements(finish));
            } else if finish.is_copy() {
                self.for_each(blocks, &|grid, _| transpose(isa, grid));
            } else {
                Buffer::with(&mut |start| {
                    let (buffer, mut rows) = (Array { start, float: self.whole.to.float }, Table::new());
                    let rows = rows.ramp(self.nest.lengths[OUTER], self.nest.lengths[INNER] as isize);
                    self.for_each(blocks.clone(), &|grid, _| {
                        let (rows, length) = (&rows[..grid.outer.to.len()], grid.inner.to.len());
                        let inner = Side { to: &DENSE[..length], ..grid.inner };
                        transpose(isa, &Grid { to: buffer, outer: Side { to: rows, ..grid.outer }, inner, ..*grid });
                        let inner = Side { from: rows, ..grid.outer };
                        let grid = Grid { from: buffer, to: grid.to, outer: Side::POINT, inner };
                        grid.runs(isa, Run { length, repeats: false }, finish);
                    });
                });
            }
        }
    }

    /// Calls `action` with each of `blocks` and the length of its run.
    fn for_each(&self, blocks: Range<usize>, action: &dyn Fn(&Grid<'_>, usize)) {
        let mut cursor = Cursor::new(self.nest);
        cursor.start(self.nest, |step| step.c.unsigned_abs(), blocks.start);
        for _ in blocks {
            let Grid { from, to, outer, inner } = self.whole;
            let (origin, lengths) = (cursor.origin, cursor.lengths);
            let outer = Side { from: &outer.from[..lengths[OUTER]], to: &outer.to[..lengths[OUTER]] };
            let inner = Side { from: &inner.from[..lengths[INNER]], to: &inner.to[..lengths[INNER]] };
            action(&Grid { from: from.at(origin.a), to: to.at(origin.c), outer, inner }, lengths[RUN]);
            cursor.advance();
        }
    }
}

/// Copies a block of a transposition. One at an edge may be too thin for vectors.
///
/// # Safety
/// That of [`Grid::transposed`], whatever the lengths.
unsafe fn transpose(isa: Isa, grid: &Grid<'_>) {
    let thin = grid.inner.to.len().min(grid.outer.to.len()) * grid.to.size() < 16;
    // SAFETY: the caller's contract.
    unsafe { if thin { grid.elements(&Finish::COPY) } else { grid.transposed(isa) } }
}
