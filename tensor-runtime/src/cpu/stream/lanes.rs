//! Choosing the axes along which a product's vectors lie.
//!
//! The candidates are the fastest axes of each array, of any role. An array in which they are not
//! dense goes through a buffer, an element at a time, which pays if the buffer is used often enough.

use super::copy::DENSE;
use super::nest::Axes;
use super::tile::LINE;
use crate::cpu::axis::{Axis, sort};

/// The most lanes in a block if an array goes through a buffer.
pub(super) const BUFFERED_LANES: usize = DENSE.len();

/// How the lanes lie in one array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    /// Next to each other.
    Dense,
    /// All on one element.
    Still,
    Scattered,
}

/// The first `count` axes in order of their strides in array `lead`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lanes {
    lead: usize,
    pub count: usize,
    /// In `a`, `b` and `c`.
    pub layouts: [Layout; 3],
}

/// The stride in `a`, `b` or `c`.
#[inline(always)]
pub(super) fn stride(axis: &Axis, array: usize) -> isize {
    [axis.a, axis.b, axis.c][array]
}

/// Sorts `axes` fastest first in `array`, with those that it lacks last.
#[inline]
pub(super) fn order(axes: &mut [Axis], array: usize) {
    sort(axes, |axis| !stride(axis, array).unsigned_abs().wrapping_sub(1));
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

/// The cheapest lanes for vectors of `width` products, which it moves to the front of `axes`.
pub(super) fn choose(axes: &mut [Axis], width: usize) -> Lanes {
    let mut best = (f32::INFINITY, Lanes { lead: 0, count: 0, layouts: [Layout::Dense; 3] });
    let mut sorted = Axes::new();
    axes.iter().for_each(|&axis| sorted.push(axis));
    for lead in 0..3 {
        order(&mut sorted, lead);
        let (mut length, mut layouts) = (1, [None; 3]);
        for (index, axis) in sorted.iter().enumerate() {
            if stride(axis, lead) == 0 && index > 0 || length > BUFFERED_LANES / 2 {
                break;
            }
            let grown = [0, 1, 2].map(|array| match (layouts[array], stride(axis, array)) {
                (None | Some(Layout::Still), 0) => Layout::Still,
                (None | Some(Layout::Dense), stride) if stride == length as isize => Layout::Dense,
                _ => Layout::Scattered,
            });
            (length, layouts) = (length * axis.extent, grown.map(Some));
            let cost = cost(length, grown, Outside::of(&sorted[index + 1..]), width);
            if cost < best.0 {
                best = (cost, Lanes { lead, count: index + 1, layouts: grown });
            }
        }
    }
    // Ties break as they did above only if the sorts come in the same order.
    (0..=best.1.lead).for_each(|lead| order(axes, lead));
    best.1
}

/// Roughly the cycles for each multiplication.
fn cost(length: usize, [a, b, c]: [Layout; 3], outside: Outside, width: usize) -> f32 {
    /// The cycles to move an element into or out of a buffer.
    const MOVE: f32 = 1.2;
    let share = |uses: usize| 1.0 / uses.min(64) as f32;
    let length = length.min(BUFFERED_LANES);
    let vectors = (length + width - 1) >> width.trailing_zeros();
    // A vector outside a whole line waits for its own multiplications.
    let slow = (vectors - (length >> width.trailing_zeros()) / LINE * LINE).div_ceil(2);
    let overhead = match c {
        Layout::Still if outside.rows.max(outside.columns) * outside.batch > 2 => 4.0,
        Layout::Still => 30.0,
        _ => slow as f32 + (6 + 2 * vectors) as f32 * share(outside.depth),
    };
    let mut cost = (vectors as f32 + overhead) / length as f32;
    let splats = |layout, other| layout == Layout::Still && other != Layout::Still && c != Layout::Still;
    if a != Layout::Dense && !splats(a, b) {
        cost += MOVE * share(outside.columns);
    }
    if b != Layout::Dense && !splats(b, a) {
        cost += MOVE * share(outside.rows);
    }
    if c == Layout::Scattered {
        cost += MOVE / outside.depth as f32;
    }
    cost
}
