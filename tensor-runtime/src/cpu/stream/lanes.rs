//! Choosing the axes along which a product's vectors lie.
//!
//! The candidates are the fastest axes of each array, of any role. An array in which they are not
//! dense goes through a buffer, an element at a time, which pays if the buffer is used often enough.

use super::kernels::LINE;
use crate::cpu::axis::{Axis, MAX_AXES, sort};
use crate::cpu::table::{Table, uninit};
use crate::cpu::tuning::TUNING;

/// How the lanes lie in one array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lie {
    /// Next to each other.
    Dense,
    /// All on one element.
    Still,
    Scattered,
}

/// Sorts `axes` fastest first in `array`, with those that it lacks last.
#[inline]
pub(super) fn order(axes: &mut [Axis], array: usize) {
    sort(axes, |axis| !axis.stride(array).unsigned_abs().wrapping_sub(1));
}

/// The extents of the axes outside the lanes.
#[derive(Clone, Copy)]
pub(super) struct Outside {
    /// Kept, and absent from `b`.
    pub rows: usize,
    /// Kept, and in `b` alone.
    pub columns: usize,
    pub depth: usize,
    /// Kept, and in both operands.
    pub batch: usize,
}

impl Outside {
    #[inline]
    pub fn of(axes: &[Axis]) -> Self {
        let mut outside = Self { rows: 1, columns: 1, depth: 1, batch: 1 };
        for axis in axes {
            match *axis {
                Axis { c: 0, .. } => outside.depth *= axis.extent,
                Axis { b: 0, .. } => outside.rows *= axis.extent,
                Axis { a: 0, .. } => outside.columns *= axis.extent,
                _ => outside.batch *= axis.extent,
            }
        }
        outside
    }
}

/// Moves to the front of `axes` the cheapest lanes for vectors of `width` products. Returns how many axes they are, and
/// how they lie in `a`, `b` and `c`.
pub(super) fn choose(axes: &mut [Axis], width: usize) -> (usize, [Lie; 3]) {
    let (mut least, mut best_lead, mut best) = (f32::INFINITY, 0, (0, [Lie::Dense; 3]));
    let mut memory = uninit::<_, MAX_AXES>();
    let mut sorted = Table::over(&mut memory);
    sorted.extend(axes.iter().copied());
    for lead in 0..3 {
        order(&mut sorted, lead);
        let (mut length, mut lies) = (1, [None; 3]);
        for (index, axis) in sorted.iter().enumerate() {
            if axis.stride(lead) == 0 && index > 0 || length > TUNING.buffered_lanes / 2 {
                break;
            }
            let grown = [0, 1, 2].map(|array| match (lies[array], axis.stride(array)) {
                (None | Some(Lie::Still), 0) => Lie::Still,
                (None | Some(Lie::Dense), stride) if stride == length as isize => Lie::Dense,
                _ => Lie::Scattered,
            });
            (length, lies) = (length * axis.extent, grown.map(Some));
            let cost = cost(length, grown, Outside::of(&sorted[index + 1..]), width);
            if cost < least {
                (least, best_lead, best) = (cost, lead, (index + 1, grown));
            }
        }
    }
    // Ties break as they did above only if the sorts come in the same order.
    (0..=best_lead).for_each(|lead| order(axes, lead));
    best
}

/// Roughly the cycles for each multiplication.
fn cost(length: usize, [a, b, c]: [Lie; 3], outside: Outside, width: usize) -> f32 {
    /// The cycles to move an element into or out of a buffer.
    const MOVE: f32 = 1.2;
    let share = |uses: usize| 1.0 / uses.min(TUNING.span) as f32;
    let length = length.min(TUNING.buffered_lanes);
    let vectors = (length + width - 1) >> width.trailing_zeros();
    // A vector outside a whole line waits for its own multiplications.
    let slow = (vectors - (length >> width.trailing_zeros()) / LINE * LINE).div_ceil(2);
    let overhead = match c {
        Lie::Still if outside.batch > 2 => 1.0 + 3.0 * share(outside.depth),
        Lie::Still if outside.rows.max(outside.columns) * outside.batch > 2 => 4.0,
        Lie::Still => 30.0,
        _ => slow as f32 + (6 + 2 * vectors) as f32 * share(outside.depth),
    };
    let mut cost = (vectors as f32 + overhead) / length as f32;
    let splats = |layout, other| layout == Lie::Still && other != Lie::Still && c != Lie::Still;
    if a != Lie::Dense && !splats(a, b) {
        cost += MOVE * share(outside.columns);
    }
    if b != Lie::Dense && !splats(b, a) {
        cost += MOVE * share(outside.rows);
    }
    if c == Lie::Scattered {
        cost += MOVE / outside.depth as f32;
    }
    cost
}
