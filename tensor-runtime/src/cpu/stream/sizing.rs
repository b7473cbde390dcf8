//! How a streamed product is cut into blocks, and which of its arrays go through the buffer.
//!
//! A block has [`LANES`], [`ROWS`], [`COLUMNS`] and [`DEPTH`]. An array in which the lanes are dense is used where it
//! is. Another has its part of the block rearranged in the buffer.

use super::kernels::LINE;
use super::lanes::{self, Lie, Outside, order};
use super::pattern::Pattern;
use super::sizes;
use crate::cpu::axis::{Axis, MAX_AXES, volume};
use crate::cpu::context::Preparation;
use crate::cpu::nest::{Cut, Cutting};
use crate::cpu::table::{Room, Table, uninit};
use crate::cpu::traffic::{Distance, LINE_BYTES};
use crate::cpu::tuning::TUNING;

/// The span along which vectors lie.
pub(super) const LANES: usize = 0;
/// The span of kept axes that move `a`.
pub(super) const ROWS: usize = 1;
/// The span of kept axes that move `b` and not `a`.
pub(super) const COLUMNS: usize = 2;
/// The span of summed axes.
pub(super) const DEPTH: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Sizing {
    pub pattern: Pattern,
    /// Whether each of `a`, `b` and `c` goes through the buffer.
    pub buffered: [bool; 3],
    /// Whether several lanes of a buffered `c` add to each element, so that none is the first.
    pub sums_lanes: bool,
    /// The bytes that blocks may take in the buffer.
    capacity: usize,
    /// The elements in `a`, `b` and `c`.
    pub sizes: [usize; 3],
    /// How many of the first axes are the lanes.
    lane_axes: usize,
    /// The bytes in a term of the sum, and the terms in a vector.
    element: usize,
    width: usize,
}

/// Which of `a`, `b` and `c` has most elements.
#[inline]
pub(super) fn largest([a, b, c]: [usize; 3]) -> usize {
    if c > a.max(b) { 2 } else { usize::from(b > a) }
}

/// The bytes from one line of `lanes` elements to the next in the buffer.
#[inline(always)]
pub(super) fn pitch(lanes: usize, element: usize) -> usize {
    (lanes * element).next_multiple_of(LINE_BYTES)
}

impl Sizing {
    /// Chooses the lanes, and moves them to the front of `axes`. If it `widens`, `c` is complex and the terms are not.
    pub fn new(step: &mut Preparation<'_, '_>, axes: &mut [Axis], widens: bool) -> Self {
        let (element, work) = (step.mode.term().size(), volume(axes));
        let width = step.host.isa.vector_bytes() >> element.trailing_zeros();
        let (lane_axes, [mut a, mut b, c]) = lanes::choose(axes, width);
        let (outside, lanes) = (Outside::of(&axes[lane_axes..]), volume(&axes[..lane_axes]));
        if if c == Lie::Still { outside.columns > outside.rows } else { a == Lie::Still } {
            step.swap(axes);
            (a, b) = (b, a);
        }
        let pattern = match (b, c) {
            (_, Lie::Still) => {
                let rows = outside.rows.max(outside.columns);
                let follows = |axis: &Axis| axis.a == lanes as isize && axis.b != 0 && axis.c != 0;
                let is_large = work.saturating_mul(element) >= TUNING.lookahead_bytes;
                if b == Lie::Dense && axes[lane_axes..].iter().any(follows) && outside.columns == 1 && is_large {
                    // Reading `a` in order along a batch is worth more than sharing `b`.
                    Pattern::for_dots(1, rows * outside.batch)
                } else {
                    // A buffered `b` keeps batch axes out of the rows.
                    Pattern::for_dots(rows, if b != Lie::Dense && rows > 1 { rows } else { rows * outside.batch })
                }
            }
            (Lie::Still, Lie::Dense) if a == Lie::Dense => {
                Pattern::for_multiples(step.host.isa, lanes * element, outside.rows * outside.batch, outside.depth)
            }
            (Lie::Still, _) => Pattern::ScaledLine,
            _ if outside.rows.min(outside.columns) > 2 => Pattern::Square,
            _ => Pattern::Line,
        };
        let leases = step.host.has_heap && work >= TUNING.leased_work;
        let copies = pattern == Pattern::Square && leases && outside.rows.min(outside.columns) >= TUNING.copied_side;
        let buffered = [
            a != Lie::Dense || copies,
            b != Lie::Dense && !pattern.splats() || copies,
            c == Lie::Scattered || c == Lie::Dense && widens,
        ];
        let sums_lanes = buffered[2] && axes[..lane_axes].iter().any(|axis| axis.c == 0);
        let capacity = if leases && buffered != [false; 3] { TUNING.leased_bytes } else { TUNING.stack_buffer_bytes };
        Self { pattern, buffered, sums_lanes, capacity, sizes: sizes(axes), lane_axes, element, width }
    }

    /// Shares `axes` among the spans, for a sum that is to be split into so many `pieces`.
    pub fn cut<'a>(&self, room: &mut Room<'a>, axes: &[Axis], pieces: usize) -> Cut<'a> {
        let (mut nest, (lanes, rest)) = (Cutting::new(room, axes.len()), axes.split_at(self.lane_axes));
        let (outside, [a, b, c]) = (Outside::of(rest), sizes(rest));
        // Batch axes count as rows, unless that would stop rows from sharing `b`.
        let shares_b = matches!(self.pattern, Pattern::Square | Pattern::SharedDots)
            || self.buffered[1] && outside.rows * outside.columns > 1;
        let [first, second, third] = &mut [const { uninit::<_, MAX_AXES>() }; 3];
        let mut spans = [Table::over(first), Table::over(second), Table::over(third)];
        for &axis in rest {
            match axis {
                Axis { c: 0, .. } => spans[DEPTH - 1].push(axis),
                Axis { b: 0, .. } => spans[ROWS - 1].push(axis),
                Axis { a: 0, .. } => spans[COLUMNS - 1].push(axis),
                _ if shares_b => nest.outside(axis),
                _ => spans[ROWS - 1].push(axis),
            }
        }
        // Each span follows the array that most needs its cache lines used in full.
        let [a, b, c] = [(a, 0), (b, 1), (c, 2)].map(|(size, array)| {
            let moves = lanes.iter().filter(|axis| axis.stride(array) != 0).map(|axis| axis.extent).product::<usize>();
            (size.saturating_mul(moves).saturating_mul(if self.buffered[array] { 4 } else { 1 }), array)
        });
        for (span, array) in spans.iter_mut().zip([a.max(c), b.max(c), a.max(b)]) {
            order(span, array.1);
        }
        let limits =
            self.limits([volume(lanes), volume(&spans[0]), volume(&spans[1]), volume(&spans[2])], !shares_b, pieces);
        nest.fill(LANES, lanes, limits[LANES], LINE * self.width);
        for (span, axes) in (ROWS..=DEPTH).zip(&spans) {
            nest.fill(span, axes, limits[span], 4);
        }
        nest.finish()
    }

    /// The longest that each span is worth being.
    fn most(&self, extents: [usize; 4], pieces: usize) -> [usize; 4] {
        let (Self { pattern, element, .. }, any_buffered) = (*self, self.buffered != [false; 3]);
        let elements = |bytes: usize| bytes >> element.trailing_zeros();
        let lanes = match pattern {
            // The lines that one square reads stay in the first-level cache.
            Pattern::Square if self.buffered[0] => {
                elements((TUNING.cached_bytes / 8 / extents[DEPTH].next_power_of_two()).max(LINE_BYTES))
                    .min(TUNING.buffered_lanes)
            }
            _ if any_buffered => TUNING.buffered_lanes,
            Pattern::Dot if extents[ROWS] * extents[COLUMNS] == 1 => {
                extents[LANES].div_ceil(pieces).next_multiple_of(LINE * self.width).max(elements(TUNING.lane_bytes))
            }
            _ if pattern.sums_lanes() => elements(TUNING.lane_bytes),
            _ if extents[ROWS].min(extents[COLUMNS]) > 1 => elements(TUNING.reused_lane_bytes),
            Pattern::Sweep => elements(TUNING.lane_bytes / 2),
            _ => elements(TUNING.lane_bytes / 4),
        };
        // A line reads a little from each step of the depth in turn, and a CPU follows only so many streams.
        let streams =
            matches!(pattern, Pattern::Line | Pattern::ScaledLine) && extents[LANES] >= elements(TUNING.stream_bytes);
        let is_lone = !any_buffered && extents[ROWS..].iter().filter(|&&extent| extent > 1).count() == 1;
        let side = if is_lone { TUNING.lone_span } else { TUNING.span };
        let depth = match Distance::of(self.sizes[largest(self.sizes)].saturating_mul(element)) {
            _ if !streams || extents[DEPTH] <= TUNING.uncut_depth => side,
            Distance::Far => TUNING.streams / 2,
            Distance::Near => TUNING.streams * 2,
        };
        [lanes.min(extents[LANES]), side.min(extents[ROWS]), side.min(extents[COLUMNS]), depth.min(extents[DEPTH])]
    }

    /// The length of each span in a block: doubled in turn for as long as the block fits.
    fn limits(&self, extents: [usize; 4], rows_may_move_b: bool, pieces: usize) -> [usize; 4] {
        let (most, is_square) = (self.most(extents, pieces), self.pattern == Pattern::Square);
        let fits = |[lanes, rows, columns, depth]: [usize; 4]| {
            let line = pitch(lanes.min(TUNING.leased_bytes), self.element);
            let b_lines = if rows_may_move_b && extents[COLUMNS] == 1 { rows } else { columns } * depth;
            let bytes = [rows * depth, b_lines, rows * columns].map(|lines| line.saturating_mul(lines));
            let reused = [
                is_square,
                !self.pattern.splats() && rows > 1 && columns > 1,
                depth < extents[DEPTH] && !self.pattern.sums_lanes(),
            ];
            let gaps = if is_square { 3 * rows.max(columns) * LINE_BYTES } else { 0 };
            let total =
                |counts: [bool; 3]| (0..3).map(|array| if counts[array] { bytes[array] } else { 0 }).sum::<usize>();
            total(self.buffered) + gaps <= self.capacity
                && total([0, 1, 2].map(|array| reused[array] && !self.buffered[array])) <= TUNING.cached_bytes
        };
        if fits(most) && !(is_square && self.buffered[0]) {
            return most;
        }
        let streams_in_place = !self.buffered[largest(self.sizes)] && self.capacity > TUNING.stack_buffer_bytes;
        let first_lanes = match self.buffered {
            _ if is_square => (2 * LINE_BYTES) >> self.element.trailing_zeros(),
            [false, false, false] => most[LANES],
            _ if streams_in_place => most[LANES],
            _ => LINE * self.width,
        };
        let mut limits = [first_lanes.min(most[LANES]), 1, 1, 1];
        // The lanes grow only once the other spans have had a start.
        let head_start = if is_square { TUNING.span.ilog2() } else { TUNING.span.ilog2() / 2 };
        for round in 0..TUNING.buffered_lanes.ilog2() + 3 {
            for span in [DEPTH, ROWS, COLUMNS, LANES] {
                let mut larger = limits;
                larger[span] = most[span].min(2 * limits[span]);
                if (span != LANES || round >= head_start) && larger != limits && fits(larger) {
                    limits = larger;
                }
            }
        }
        limits
    }
}
