//! Order search.
//!
//! Every search is bounded by counted work and has a fixed seed, so the same input gives the same order. One unit of
//! work is about 1 ns optimised and 10 ns unoptimised. Macros run unoptimised, which is why the innermost loops are
//! `while` loops over slices.

mod draws;
mod exact;
mod graph;
mod greedy;
mod listed;
mod portfolio;
mod random;
#[cfg(feature = "run-time")]
mod run_time;
mod sweep;
mod tree;
mod trials;

pub use exact::EXACT_LIMIT;
pub(crate) use graph::{Frontier, Graph};
pub use portfolio::MOST_ORDERS;
#[cfg(feature = "run-time")]
pub use run_time::{MOST_SLICES, Rearrange, Reuse, Sliced};

use crate::{Network, Order};
use alloc::vec::Vec;
use random::Random;
use trials::Start;

/// The work that a macro spends on one product, and where it starts from.
const MACRO_WORK: u64 = 50_000_000;
const MACRO_STARTS: &[Start] = &[Start::SWEEP, Start::GREEDY];

/// An extent of 0 or 1 counts as this, so that of two equally cheap orders the one with lower ranks wins.
const LEAST_SIZE: f64 = 1.0 + 1.0 / (1u64 << 36) as f64;

/// The extent that a label is expected to have: `coefficient * large^power`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    /// The extent itself, where `power` is zero.
    pub coefficient: f64,
    /// The power of a symbol that stands for a large extent.
    pub power: u32,
}

impl Size {
    /// A known extent.
    pub fn number(extent: usize) -> Self {
        Self { coefficient: extent as f64, power: 0 }
    }
}

impl Network {
    /// The order with the fewest multiplications for `sizes`, which are indexed by label.
    ///
    /// It is the optimum for up to 12 tensors, and the best that a bounded search finds for more. An extent of 0 counts
    /// as 1, since it does not make the other temporaries smaller.
    pub fn cheapest_order(&self, sizes: &[Size]) -> Order {
        let graph = Graph::new(self);
        let sizes: Vec<Size> = graph.labels.iter().map(|label| sizes[label.0]).collect();
        graph.search(&substitute(&sizes), MACRO_STARTS, MACRO_WORK, &mut Random(0))
    }
}

/// Gives the symbol a value that dwarfs the coefficients, as far as the range of `f64` allows.
fn substitute(sizes: &[Size]) -> Vec<f64> {
    let mut large = 1024.0 * sizes.iter().fold(1.0, |most, size| size.coefficient.max(most)).min(1e30);
    loop {
        let value = |size: &Size| (0..size.power.min(64)).fold(size.coefficient, |value, _| value * large);
        let values: Vec<f64> = sizes.iter().map(|size| value(size).clamp(LEAST_SIZE, 1e100)).collect();
        // One search over subsets multiplies at most about this many sizes.
        if large <= 16.0 || values.iter().take(96).product::<f64>() < 1e300 {
            return values;
        }
        large /= 2.0;
    }
}
