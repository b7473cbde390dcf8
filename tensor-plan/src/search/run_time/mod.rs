//! The searches that only run-time networks need. They know the extents, and may take seconds.

mod bisection;
mod budget;
mod dissection;
mod drift;
mod elimination;
mod order;
mod simplify;
mod slicing;
mod survey;
mod tournament;
mod traffic;

pub use budget::Reuse;
pub use slicing::{MOST_SLICES, Rearrange, Sliced};

use super::Graph;
use super::random::rough_log2;
use super::trials::Start;

/// An elimination order or a dissection is good by its overall shape, which a hot start would melt.
const STARTS: &[Start] = &[
    Start { draw: Graph::eliminate, coldness: [8.0, 16.0] },
    Start::SWEEP,
    Start { draw: Graph::dissect, coldness: [4.0, 14.0] },
    Start::GREEDY,
];

/// The logarithm of a size in quarters of a bit, for the searches that need sums to be exact.
fn quarter_bits(size: f64) -> i64 {
    (4.0 * rough_log2(size)) as i64
}
