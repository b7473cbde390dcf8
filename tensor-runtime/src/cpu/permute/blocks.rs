//! Permutations in blocks, cut so that both arrays are visited in whole cache lines.

use super::copy::{Patch, Run, Side};
use crate::cpu::axis::{Axis, MAX_AXES, volume};
use crate::cpu::context::Preparation;
use crate::cpu::finish::Finish;
use crate::cpu::nest::{Cursor, Cut, Cutting};
use crate::cpu::simd::Isa;
use crate::cpu::step::Array;
use crate::cpu::table::{Table, uninit};
use crate::cpu::threads::Needs;
use crate::cpu::traffic::{self, Distance, LINE_BYTES};
use crate::cpu::tuning::TUNING;
use core::ops::Range;

/// The span of neighbours in the destination that are neighbours, or one element, in the source.
const RUN: usize = 0;
/// The span of the destination's fastest axes after that.
const INNER: usize = 1;
/// The span of the source's fastest axes after that.
const OUTER: usize = 2;

/// How a block is moved.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    Runs,
    FarRuns,
    Elements,
    Transposed,
}

#[derive(Clone, Copy)]
pub(crate) struct Blocks<'a> {
    nest: Cut<'a>,
    outer: Side<'a>,
    inner: Side<'a>,
    method: Method,
    /// Whether each run comes from one element of the source.
    repeats: bool,
    /// The one run that is the whole permutation, which a lone thread need not cut.
    pub(super) whole: Option<Run>,
    pub(super) needs: Needs,
}

impl<'a> Blocks<'a> {
    /// Cuts `run`, which is [`Axis::UNIT`] if there is none, and `rest`, which is slowest first in the destination.
    pub(super) fn new(step: &mut Preparation<'_, 'a>, run: Axis, rest: &[Axis], cycles: usize) -> Self {
        let [from, to] = [step.mode.a, step.mode.c].map(|storage| step.mode.float(storage));
        let (size, has_runs) = (to.size(), run.extent > 1);
        let distance =
            if has_runs { Distance::of((run.extent * volume(rest)).saturating_mul(size)) } else { Distance::Near };
        let limits = if distance == Distance::Far {
            [TUNING.far_row_bytes / size, (TUNING.far_row_bytes / size / run.extent).max(1), TUNING.far_rows]
        } else {
            let side = TUNING.near_side >> u32::from(has_runs);
            [TUNING.near_run_bytes >> size.trailing_zeros(), side, side]
        };
        let mut nest = Cutting::new(step.room, 1 + rest.len());
        cut(&mut nest, run, rest, limits, distance);
        let nest = nest.finish();
        let [outer, inner] = [OUTER, INNER]
            .map(|span| Side { from: nest.table(step.room, span, 0), to: nest.table(step.room, span, 2) });
        let [from, to] = [from, to].map(|float| Array { start: core::ptr::null_mut(), float });
        let method = match distance {
            Distance::Near if has_runs => Method::Runs,
            Distance::Far => Method::FarRuns,
            _ if !(Patch { from, to, outer, inner }).transposes() => Method::Elements,
            // An element fills a narrow vector by itself.
            _ if size == 16 && !step.mode.is_plain() => Method::Elements,
            _ => Method::Transposed,
        };
        let needs = Needs { cycles, buffer_bytes: 0 };
        let (repeats, whole) = (run.a == 0, rest.is_empty() && has_runs);
        Self { nest, outer, inner, method, repeats, whole: whole.then_some(Run { length: run.extent, repeats }), needs }
    }

    pub(super) fn name(&self) -> &'static str {
        match self.method {
            Method::Runs => "runs",
            Method::FarRuns => "runs, past the caches",
            Method::Elements => "elements in blocks",
            Method::Transposed => "transposed in registers",
        }
    }

    pub(super) fn count(&self) -> usize {
        self.nest.counts()[0]
    }

    /// # Safety
    /// The contract in [`crate::cpu`], and the CPU has `isa`.
    #[inline(never)]
    pub(super) unsafe fn run(&self, isa: Isa, [a, c]: [Array; 2], finish: &Finish, blocks: Range<usize>) {
        let mut memory = uninit();
        let mut cursor = Cursor::new(&mut memory, &self.nest, 2, blocks.start);
        for _ in blocks {
            let (origin, lengths) = (cursor.origin, cursor.lengths);
            cursor.advance();
            let (outer, inner) = (self.outer.part(0..lengths[OUTER]), self.inner.part(0..lengths[INNER]));
            let patch = Patch { from: a.at(origin.a), to: c.at(origin.c), outer, inner };
            let (run, next) = (Run { length: lengths[RUN], repeats: self.repeats }, cursor.origin);
            // SAFETY: the caller's contract, and the patch is a block of the arrays.
            unsafe {
                match self.method {
                    Method::Runs => patch.runs(isa, run, finish),
                    Method::FarRuns => far_runs(isa, &patch, run, finish, (a.at(next.a), c.at(next.c))),
                    Method::Transposed if !patch.is_thin() && finish.is_copy() => patch.transposed(isa),
                    Method::Transposed if !patch.is_thin() => patch.transposed_in_pieces(isa, finish),
                    _ => patch.elements(finish),
                }
            }
        }
        if self.method == Method::FarRuns {
            traffic::settle();
        }
    }
}

/// Fills `nest` with `run` and `rest`, which is slowest first in the destination, up to `limits`.
///
/// The two sides take axes in turn, the shorter first, so that neither leaves the other none.
fn cut(nest: &mut Cutting<'_>, run: Axis, rest: &[Axis], limits: [usize; 3], distance: Distance) {
    nest.extend(RUN, run, limits[RUN], 16);
    let mut memory = uninit::<_, MAX_AXES>();
    let mut left = Table::over(&mut memory);
    left.extend(rest.iter().copied());
    let mut open = [false, true, true];
    while !left.is_empty() && (open[INNER] || open[OUTER]) {
        let span =
            if open[INNER] && (!open[OUTER] || nest.lengths[INNER] <= nest.lengths[OUTER]) { INNER } else { OUTER };
        let stride = |axis: &Axis| if span == INNER { axis.c } else { axis.a }.unsigned_abs();
        // A broadcast axis brings no neighbours, so its stride of zero sorts last.
        let fastest = (0..left.len()).min_by_key(|&index| stride(&left[index]).wrapping_sub(1)).unwrap_or(0);
        let length = nest.lengths[span] * run.extent;
        // A dense side that fills a vector is worth more than a longer one with gaps.
        let enough =
            if run.extent == 1 { length >= TUNING.least_lanes } else { span == INNER && distance == Distance::Far };
        open[span] =
            !(enough && stride(&left[fastest]) != length) && nest.extend(span, left.remove(fastest), limits[span], 16);
    }
    left.iter().for_each(|&axis| nest.outside(axis));
}

/// Writes the patch a row of the destination at a time, and asks for the next row meanwhile.
/// The first row of the next patch is at `next`, in both arrays.
///
/// # Safety
/// That of [`Patch::runs`]. Rows are dense in the destination and have at most a far row's bytes.
#[inline(never)]
unsafe fn far_runs(isa: Isa, patch: &Patch<'_>, run: Run, finish: &Finish, next: (Array, Array)) {
    let Patch { from, to, outer, inner } = *patch;
    let (bytes, sends) = (inner.to.len() * run.length * to.size(), !finish.accumulates);
    let sends = sends && from.start != to.start && bytes >= 8 * LINE_BYTES;
    let mut row = uninit::<u128, { TUNING.far_row_bytes / 16 }>();
    let buffer = Array { start: row.as_mut_ptr().cast(), ..to };
    for index in 0..outer.to.len() {
        let coming = match (outer.from.get(index + 1), outer.to.get(index + 1)) {
            (Some(&a), Some(&c)) => (from.at(a), to.at(c)),
            _ => next,
        };
        for &offset in inner.from {
            traffic::fetch(coming.0.at(offset).start, if run.repeats { 1 } else { run.length * from.size() });
        }
        let line = Patch { from: from.at(outer.from[index]), to: to.at(outer.to[index]), outer: Side::POINT, inner };
        // SAFETY: the caller's contract.
        unsafe {
            if sends {
                traffic::fetch_ends(coming.1.start, bytes);
                Patch { to: buffer, ..line }.runs(isa, run, finish);
                traffic::send(buffer.start, line.to.start, bytes);
            } else {
                traffic::fetch(coming.1.start, bytes);
                line.runs(isa, run, finish);
            }
        }
    }
}
