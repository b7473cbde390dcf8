//! The search at run time, which is worth a fraction of the contraction that it saves.

use super::exact::{EXACT_LIMIT, Optimum};
use super::greedy::Greedy;
use super::random::Random;
use super::{Frontier, Graph, LEAST_SIZE};
use crate::{Network, Order};
use alloc::vec::Vec;

/// The longest single search.
pub(super) const MOST_WORK: u64 = 1 << 30;

/// A unit of work takes as long as about five multiplications, so a search may add a sixth to one run.
const MULTIPLICATIONS_PER_WORK: f64 = 32.0;

/// How often an order will be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reuse {
    /// A search must pay for itself in one run.
    Once,
    /// Even a cheap contraction is worth some milliseconds of search.
    Often,
}

impl Network {
    /// A cheap order for `extents`, which are indexed by label. Dearer contractions get longer searches.
    pub fn order_for(&self, extents: &[usize], reuse: Reuse) -> Order {
        let tensors = self.inputs.len();
        if tensors <= 2 {
            return Order { pairs: (1..tensors).map(|right| (0, right)).collect() };
        }
        let graph = Graph::new(self);
        let (sizes, random) = (graph.sizes(extents), &mut Random(0));
        if tensors <= 8 || tensors <= EXACT_LIMIT && reuse == Reuse::Often {
            return graph.search(&sizes, 0, random);
        }
        let mut best = Greedy::PLAIN.finish(Frontier::new(&graph), &sizes);
        let mut cost = graph.cost(&best, &sizes);
        let mut work = if tensors <= EXACT_LIMIT { Optimum::work(tensors) } else { 1 << 18 };
        if reuse == Reuse::Often {
            work = 1 << 24;
        } else if !is_worth(work, cost) {
            return best;
        }
        // The greedy cost may be far too high, so the budget grows only while the best order so far justifies it.
        loop {
            let order = graph.search(&sizes, work, random);
            let found = graph.cost(&order, &sizes);
            if found <= cost {
                (best, cost) = (order, found);
            }
            work *= 4;
            if tensors <= EXACT_LIMIT || work > MOST_WORK || !is_worth(work, cost) {
                return best;
            }
        }
    }
}

fn is_worth(work: u64, multiplications: f64) -> bool {
    work <= work_worth(multiplications)
}

pub(super) fn work_worth(multiplications: f64) -> u64 {
    (multiplications / MULTIPLICATIONS_PER_WORK) as u64
}

impl Graph {
    pub(super) fn sizes(&self, extents: &[usize]) -> Vec<f64> {
        self.labels.iter().map(|label| (extents[label.0] as f64).max(LEAST_SIZE)).collect()
    }
}
