//! The search beyond the exact limit: anneal from several first orders, and keep the cheapest.

use super::exact::{EXACT_LIMIT, Optimum, Toll};
use super::greedy::Greedy;
use super::random::Random;
use super::tree::{Scales, Tree};
use super::{Frontier, Graph};
use crate::Order;

/// Trees take tensors times edges bits, so the first orders of larger networks are not annealed.
const TREE_LIMIT: usize = 1 << 28;

/// Annealing does not redeem a first order that is this many times dearer than the best.
const BEYOND_REPAIR: f64 = 1e6;

/// A source of first orders.
pub(super) struct Start {
    /// Gives an order for these sizes within about so much work, if it can.
    pub draw: fn(&Graph, &[f64], u64, &mut Random) -> Option<Order>,
    /// The inverse temperatures to anneal through. The colder the first, the more of the order's shape survives.
    pub coldness: [f64; 2],
}

impl Start {
    pub const SWEEP: Self = Self { draw: Graph::sweep, coldness: [3.0, 13.0] };
    pub const GREEDY: Self = Self {
        draw: |graph, sizes, _, random| Some(Greedy::varied(random).finish(Frontier::new(graph), sizes)),
        coldness: [1.5, 12.0],
    };
}

impl Graph {
    pub(super) fn fits_a_tree(&self) -> bool {
        self.inputs.len().saturating_mul(self.labels.len()) <= TREE_LIMIT
    }

    /// A longer search of so few tensors finds nothing better.
    pub(super) fn useful_work(&self) -> u64 {
        let tensors = self.inputs.len() as u64;
        2000 * tensors * tensors * tensors.min(64)
    }

    /// The cheapest order found within about `work`, for `sizes` indexed by edge.
    pub(super) fn search(&self, sizes: &[f64], starts: &[Start], work: u64, random: &mut Random) -> Order {
        let tensors = self.inputs.len();
        if tensors <= EXACT_LIMIT {
            return Optimum::search(tensors, &self.edges(), sizes, Toll::NONE).order();
        }
        let (mut first, mut least) = self.quick_order(sizes);
        if !self.fits_a_tree() {
            for start in starts {
                let Some(order) = (start.draw)(self, sizes, work / starts.len() as u64, random) else { continue };
                let cost = self.cost(&order, sizes);
                if cost < least {
                    (first, least) = (order, cost);
                }
            }
            return first;
        }
        let scales = Scales::new(sizes, Toll::NONE);
        let mut best = Tree::new(self, &first, &scales);
        best.refine(8, work / 16, random);

        // More passes than tensors squared gain less than a fresh start does.
        let (steps, work) = (tensors as u64, work.min(self.useful_work()));
        let passes = work * 5 / 8 / (steps * scales.rotation_work());
        let trials = (passes / (steps * steps / 4)).clamp(starts.len() as u64, 64);
        for start in starts.iter().cycle().take(trials as usize) {
            let drawn = (start.draw)(self, sizes, work / 4 / trials, random);
            let promising = drawn.filter(|order| self.cost(order, sizes) < BEYOND_REPAIR * best.cost());
            let mut tree = promising.map_or_else(|| best.clone(), |order| Tree::new(self, &order, &scales));
            tree.anneal(passes / trials, start.coldness, random);
            tree.refine(7, work / 8 / trials, random);
            if tree.cost() < best.cost() {
                best = tree;
            }
        }
        best.refine(10, work / 16, random);
        best.order()
    }

    /// The greedy order, unless the order given is cheaper, and its cost.
    pub(super) fn quick_order(&self, sizes: &[f64]) -> (Order, f64) {
        let greedy = Greedy::PLAIN.finish(Frontier::new(self), sizes);
        let cost = self.cost(&greedy, sizes);
        self.given_order(sizes, cost).unwrap_or((greedy, cost))
    }
}
