//! Steps that pass over their largest array once: traces, dot, outer and matrix-vector products, and batches of small
//! products.
//!
//! Their loops are one list, in which those that stand still in the destination are summed. A trace is a product with 1.
#![allow(clippy::needless_range_loop, reason = "arrays of vectors stay in registers only if loops over them are plain")]

pub(super) mod dot;
mod kernels;
mod lanes;
mod lines;
mod lookahead;
mod pair;
mod pass;
mod pattern;
mod sizing;
mod tiny;

pub(super) use lines::Lines;
pub(super) use pass::Pass;
pub(super) use tiny::Tiny;
pub(crate) use tiny::has_kernels as has_tiny_kernels;

use super::axis::Axis;
use super::step::Mode;
use super::tuning::TUNING;

/// The most that a [`Pass`] takes of its room, which is when all three arrays are buffered.
pub(super) const PASS_ROOM_BYTES: usize = 25 << 10;

/// Whether a destination of so few elements is shared among threads by splitting its sums, which stages cannot do.
#[inline]
pub(super) fn may_split_sums(mode: Mode, results: usize) -> bool {
    results.saturating_mul(mode.float(mode.c).size()) <= TUNING.split_result_bytes
}

/// How many elements of `a`, `b` and `c` the axes visit.
#[inline]
pub(super) fn sizes(axes: &[Axis]) -> [usize; 3] {
    let mut sizes = [1usize; 3];
    for axis in axes {
        for (size, stride) in sizes.iter_mut().zip([axis.a, axis.b, axis.c]) {
            *size = if stride == 0 { *size } else { size.saturating_mul(axis.extent) };
        }
    }
    sizes
}
