//! The order of a network without a memory limit.

use super::STARTS;
use super::budget::{Budget, MOST_WORK, Reuse};
use super::simplify::Simplified;
use crate::search::exact::{EXACT_LIMIT, Optimum, Toll};
use crate::search::random::Random;
use crate::search::tree::{Scales, Tree};
use crate::search::{Graph, LEAST_SIZE};
use crate::{Network, Order};
use alloc::vec::Vec;

/// Up to so many tensors, the optimum takes no longer to find than the greedy order.
const ALWAYS_EXACT: usize = 8;

impl Network {
    /// A fast order for `extents`, which are indexed by label. Dearer contractions get longer searches.
    ///
    /// It has the fewest multiplications that were found, unless a few more save much traffic with memory.
    pub fn order_for(&self, extents: &[usize], reuse: Reuse) -> Order {
        let tensors = self.inputs.len();
        if tensors <= 2 {
            return Order { pairs: (1..tensors).map(|right| (0, right)).collect() };
        }
        let graph = Graph::new(self);
        let sizes = graph.sizes(extents);
        if tensors > EXACT_LIMIT || tensors > ALWAYS_EXACT && reuse == Reuse::Once {
            let (order, cost) = graph.quick_order(&sizes);
            if tensors > EXACT_LIMIT {
                return graph.search_while_it_pays(order, cost, &sizes, reuse);
            } else if reuse.work_worth(cost) < Optimum::work(tensors) {
                return graph.spare_memory(order, cost, &sizes, 0);
            }
        }
        let optimum = Optimum::search(tensors, &graph.edges(), &sizes, Toll::NONE);
        graph.spare_memory(optimum.order(), optimum.cost, &sizes, 0)
    }
}

impl Graph {
    fn search_while_it_pays(&self, mut best: Order, mut cost: f64, sizes: &[f64], reuse: Reuse) -> Order {
        let (mut budget, random) = (Budget::new(reuse, MOST_WORK), &mut Random(0));
        while let Some(work) = budget.next_for(cost) {
            let simplified = Simplified::new(self, sizes, cost);
            let mut order = simplified.expand(&simplified.graph.search(&simplified.sizes, STARTS, work, random));
            if simplified.graph.inputs.len() < self.inputs.len() && self.fits_a_tree() {
                // A merge may have been a mistake.
                let scales = Scales::new(sizes, Toll::NONE);
                let mut tree = Tree::new(self, &order, &scales);
                tree.refine(8, work / 8, random);
                tree.refine(10, work / 16, random);
                order = tree.order();
            }
            let found = self.cost(&order, sizes);
            if found <= cost {
                (best, cost) = (order, found);
            }
        }
        self.spare_memory(best, cost, sizes, budget.next / 16)
    }

    pub(super) fn sizes(&self, extents: &[usize]) -> Vec<f64> {
        self.labels.iter().map(|label| (extents[label.0] as f64).max(LEAST_SIZE)).collect()
    }
}
