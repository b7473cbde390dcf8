//! Copies between any two layouts, blocked so that both arrays are visited in whole cache lines.

use super::array::Array;
use super::copy::{Grid, Run, Side};
use super::direct;
use super::far::{self, Distance, LINE_BYTES};
use super::finish::Finish;
use super::list::List;
use super::nest::{Axes, Cursor, Nest, share};
use super::staged;
use crate::cpu::axis::{Axis, Offsets, drop_units, fuse, sort, volume};
use crate::cpu::context::Context;
use crate::cpu::scratch::Shelf;
use crate::cpu::simd::{Isa, prefetch_to_l2};
use crate::cpu::threads::{self, Shared};
use core::mem::MaybeUninit;
use core::ops::Range;

/// The span of neighbours in the destination that are neighbours, or one element, in the source.
const RUN: usize = 0;
/// The span of the destination's fastest axes after that.
const INNER: usize = 1;
/// The span of the source's fastest axes after that.
const OUTER: usize = 2;

/// The most positions in [`INNER`] or [`OUTER`], for arrays in the caches and for others.
const NEAR_SIDE: usize = 128;
const FAR_SIDE: usize = 1024;

/// The most bytes in one row of the destination of a far block.
const ROW_BYTES: usize = 4096;

/// Finishes each element of `a` into `c`. They are the same array, with the same strides, or disjoint.
///
/// # Safety
/// The contract in [`crate::cpu`].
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
    let axes = &*fuse(axes);
    let small = axes.len() != 1 && (elements <= 256 || elements <= 2048 && finish.is_copy());
    // SAFETY: the caller's contract.
    if small && unsafe { direct::permute(isa, axes, a, c, finish) } {
        return;
    }
    // Part of a vector cannot be read back while its neighbour is still being stored.
    let shortest = if finish.accumulates { 4.max(LINE_BYTES / c.size()) } else { 4 };
    let (run, rest) = match axes {
        [rest @ .., last] if last.c == 1 && matches!(last.a, 0 | 1) && last.extent >= shortest => (*last, rest),
        all => (Axis::UNIT, all),
    };
    let repeats = run.a == 0;
    if rest.is_empty() && run.extent > 1 && threads == 1 {
        let grid = Grid { from: a, to: c, outer: Side::POINT, inner: Side::POINT };
        // SAFETY: the caller's contract.
        return unsafe { grid.runs(isa, Run { length: run.extent, repeats }, finish) };
    }

    // A transposition gets no help from the CPU's own prefetching, and so needs ours sooner.
    let distance = Distance::of(elements.saturating_mul(c.size() * if run.extent == 1 { 2 } else { 1 }));
    let job = Job { isa, a, c, run, finish, distance };
    let fitting = |bytes: usize, most: usize| ((bytes >> c.size().trailing_zeros()) / run.extent).clamp(1, most);
    // SAFETY: the caller's contract.
    unsafe {
        if job.distance == Distance::Far {
            let row_bytes = if run.extent > 1 { ROW_BYTES } else { staged::ROW_BYTES };
            let limits = [ROW_BYTES / c.size(), fitting(row_bytes, FAR_SIDE), staged::ROWS];
            job.in_blocks::<FAR_SIDE>(context, threads, rest, limits);
        } else {
            let side = if run.extent > 1 { NEAR_SIDE / 2 } else { NEAR_SIDE };
            job.in_blocks::<NEAR_SIDE>(context, threads, rest, [(64 << 10) / c.size(), side, side]);
        }
    }
}

/// The most scratch that a permutation into so many `bytes` leases on each thread.
#[cfg(feature = "alloc")]
pub(crate) fn permutation_scratch_bytes(bytes: usize) -> usize {
    if Distance::of(bytes.saturating_mul(2)) == Distance::Far { staged::BUFFER_BYTES } else { 0 }
}

/// Writes zero to `c`.
///
/// # Safety
/// The contract in [`crate::cpu`].
#[inline(never)]
pub(super) unsafe fn zero(context: &Context<'_>, axes: &mut [Axis], c: Array) {
    axes.iter_mut().for_each(|axis| axis.a = 0);
    // SAFETY: the caller's contract.
    unsafe { permute(context, axes, Array::zero(c.float), c, &Finish::COPY) }
}

/// Fills `nest` with `run` and `rest`, which is slowest first in the destination, up to `limits`.
///
/// The two sides take axes in turn, the shorter first, so that neither leaves the other none.
fn cut(nest: &mut Nest, run: Axis, rest: &[Axis], limits: [usize; 3], distance: Distance) {
    /// A dense side this long is worth more than a longer one with gaps.
    const LONG_ENOUGH: usize = 4;
    nest.extend(RUN, run, limits[RUN], 16);
    let mut left = Axes::new();
    rest.iter().for_each(|&axis| left.push(axis));
    let mut open = [false, true, true];
    while !left.is_empty() && (open[INNER] || open[OUTER]) {
        let span =
            if open[INNER] && (!open[OUTER] || nest.lengths[INNER] <= nest.lengths[OUTER]) { INNER } else { OUTER };
        let stride = |axis: &Axis| if span == INNER { axis.c } else { axis.a }.unsigned_abs();
        // A broadcast axis brings no neighbours, so its stride of zero sorts last.
        let fastest = (0..left.len()).min_by_key(|&index| stride(&left[index]).wrapping_sub(1)).unwrap_or(0);
        let length = nest.lengths[span] * run.extent;
        let enough = if run.extent == 1 { length >= LONG_ENOUGH } else { span == INNER && distance == Distance::Far };
        open[span] =
            !(enough && stride(&left[fastest]) != length) && nest.extend(span, left.remove(fastest), limits[span], 16);
    }
    left.iter().for_each(|&axis| nest.outside(axis));
}

/// A permutation whose axes are sorted and fused.
#[derive(Clone, Copy)]
struct Job<'a> {
    isa: Isa,
    a: Array,
    c: Array,
    /// [`Axis::UNIT`] if there is none.
    run: Axis,
    finish: &'a Finish,
    distance: Distance,
}

impl Job<'_> {
    /// Runs the job in blocks of at most `limits`, whose sides fit tables of `SIDE`.
    ///
    /// # Safety
    /// That of [`permute`].
    #[inline(never)]
    unsafe fn in_blocks<const SIDE: usize>(
        &self,
        context: &Context<'_>,
        threads: usize,
        rest: &[Axis],
        limits: [usize; 3],
    ) {
        let mut nest = Nest::new();
        cut(&mut nest, self.run, rest, limits, self.distance);
        let [inner_a, inner_c, outer_a, outer_c] =
            [&mut List::<_, SIDE>::new(), &mut List::new(), &mut List::new(), &mut List::new()];
        nest.table(INNER, |axis| axis.a, inner_a);
        nest.table(INNER, |axis| axis.c, inner_c);
        nest.table(OUTER, |axis| axis.a, outer_a);
        nest.table(OUTER, |axis| axis.c, outer_c);
        let (inner, outer) = (Side { from: inner_a, to: inner_c }, Side { from: outer_a, to: outer_c });
        // SAFETY: the caller's contract, and blocks share no element of the destination.
        unsafe {
            let shared = Shared::new((self, Grid { from: self.a, to: self.c, outer, inner }));
            share(context, threads, nest.counts()[0], &|context, blocks| {
                shared.get().0.blocks(context, &nest, &shared.get().1, blocks)
            });
        }
    }

    /// # Safety
    /// That of [`permute`], and `whole` is the first block of `nest`.
    unsafe fn blocks(&self, context: &Context<'_>, nest: &Nest, whole: &Grid<'_>, blocks: Range<usize>) {
        let Self { isa, finish, distance, .. } = *self;
        let transposes = self.run.extent == 1 && whole.transposes();
        let stages = transposes && distance == Distance::Far;
        let mut buffer = stages.then(|| context.scratch.lease(Shelf::kernel(0), staged::BUFFER_BYTES)).flatten();
        let mut cursor = Cursor::new(nest);
        cursor.start(nest, |step| if stages { step.a } else { step.c }.unsigned_abs(), blocks.start);
        for _ in blocks {
            let (origin, lengths) = (cursor.origin, cursor.lengths);
            cursor.advance();
            let (outer, inner) = (whole.outer.part(0..lengths[OUTER]), whole.inner.part(0..lengths[INNER]));
            let grid = Grid { from: self.a.at(origin.a), to: self.c.at(origin.c), outer, inner };
            let run = Run { length: lengths[RUN], repeats: self.run.a == 0 };
            // SAFETY: the caller's contract, and the grid is a block of the arrays.
            unsafe {
                if self.run.extent > 1 && distance == Distance::Near {
                    grid.runs(isa, run, finish);
                } else if self.run.extent > 1 {
                    self.far_runs(&grid, run, cursor.origin);
                } else if !transposes
                    || grid.is_thin()
                    || distance == Distance::Near && self.c.size() == 16 && !finish.is_copy()
                {
                    grid.elements(finish);
                } else if let Some(buffer) = &mut buffer {
                    grid.transposed_through(buffer.start().as_ptr(), isa, finish, self.a.at(cursor.origin.a));
                } else if finish.is_copy() {
                    grid.transposed(isa);
                } else {
                    grid.transposed_in_patches(isa, finish);
                }
            }
        }
        if distance == Distance::Far {
            far::settle();
        }
    }

    /// Writes the grid a row of the destination at a time, and asks for the next row meanwhile.
    /// The first row of the next grid is at `next`.
    ///
    /// # Safety
    /// That of [`Grid::runs`]. Rows are dense in the destination and have at most [`ROW_BYTES`].
    #[inline(never)]
    unsafe fn far_runs(&self, grid: &Grid<'_>, run: Run, next: Offsets) {
        let Grid { from, to, outer, inner } = *grid;
        let (bytes, sends) = (inner.to.len() * run.length * to.size(), !self.finish.accumulates);
        let sends = sends && from.start != to.start && bytes >= 8 * LINE_BYTES;
        let mut row = MaybeUninit::<[u128; ROW_BYTES / 16]>::uninit();
        let staged = Array { start: row.as_mut_ptr().cast(), ..to };
        for index in 0..outer.to.len() {
            let coming = match (outer.from.get(index + 1), outer.to.get(index + 1)) {
                (Some(&a), Some(&c)) => (from.at(a), to.at(c)),
                _ => (self.a.at(next.a), self.c.at(next.c)),
            };
            for &offset in inner.from {
                far::fetch(coming.0.at(offset).start, if run.repeats { 1 } else { run.length * from.size() });
            }
            let line = Grid { from: from.at(outer.from[index]), to: to.at(outer.to[index]), outer: Side::POINT, inner };
            // SAFETY: the caller's contract.
            unsafe {
                if sends {
                    // Only the lines at the ends are shared with other rows, and so must be read.
                    prefetch_to_l2(coming.1.start);
                    prefetch_to_l2(coming.1.start.wrapping_add(bytes - 1));
                    Grid { to: staged, ..line }.runs(self.isa, run, self.finish);
                    far::send(staged.start, line.to.start, bytes);
                } else {
                    far::fetch(coming.1.start, bytes);
                    line.runs(self.isa, run, self.finish);
                }
            }
        }
    }
}
