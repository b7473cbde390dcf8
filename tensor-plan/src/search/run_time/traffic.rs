//! Spends multiplications to save trips to memory, where those would take most of the time.

use crate::Order;
use crate::cost::product;
use crate::search::exact::{EXACT_LIMIT, Optimum, Toll};
use crate::search::random::Random;
use crate::search::tree::{Scales, Tree};
use crate::search::{Frontier, Graph};

/// A temporary beyond a few MiB is written to memory and read back. At 10 GB/s and 55 GFLOP/s that takes as long as 22
/// complex or 44 real multiplications for each element, and fewer in steps too thin to reach the peak.
const TRAFFIC: Toll = Toll { free: (1 << 18) as f64, rate: 16.0 };

/// That estimate is rough, so the order with the fewest multiplications stays unless another is this much faster.
const CLEAR_GAIN: f64 = 1.5;

/// Beyond the exact limit, the multiplications may grow by this factor.
const MOST_DETOUR: f64 = 1.2;

impl Graph {
    /// `order`, which takes `multiplications`, or one that is clearly faster because its temporaries are smaller.
    pub(super) fn spare_memory(&self, order: Order, multiplications: f64, sizes: &[f64], work: u64) -> Order {
        if multiplications <= TRAFFIC.free {
            return order;
        }
        let to_beat = self.time(&order, sizes) / CLEAR_GAIN;
        if to_beat <= multiplications {
            return order;
        }
        let tensors = self.inputs.len();
        let other = if tensors <= EXACT_LIMIT {
            Some(Optimum::search(tensors, &self.edges(), sizes, TRAFFIC).order())
        } else {
            self.detour(&order, MOST_DETOUR * multiplications, sizes, work)
        };
        other.filter(|other| self.time(other, sizes) < to_beat).unwrap_or(order)
    }

    /// Refines `order` under ever lower tolls, until it takes at most `most` multiplications and no more than as given.
    fn detour(&self, order: &Order, most: f64, sizes: &[f64], work: u64) -> Option<Order> {
        if !self.fits_a_tree() {
            return None;
        }
        let most = self.given_order(sizes, most).map_or(most, |(_, cost)| cost);
        for share in [1.0, 0.25, 0.0625] {
            let scales = Scales::new(sizes, Toll { rate: share * TRAFFIC.rate, ..TRAFFIC });
            let mut tree = Tree::new(self, order, &scales);
            tree.refine(8, work / 3, &mut Random(0));
            let refined = tree.order();
            if self.cost(&refined, sizes) <= most {
                return Some(refined);
            }
        }
        None
    }

    /// In multiplications. Every order reads the inputs and writes the result, so no order can save that part.
    fn time(&self, order: &Order, sizes: &[f64]) -> f64 {
        let (mut frontier, mut time) = (Frontier::new(self), self.cost(order, sizes));
        order.pairs.iter().for_each(|&(left, right)| _ = frontier.contract(left, right));
        for (tensor, edges) in frontier.tensors.iter().enumerate() {
            let is_temporary = tensor >= self.inputs.len() && !frontier.live[tensor];
            time += TRAFFIC.on(product(edges, sizes)) * if is_temporary { 1.0 } else { 0.5 };
        }
        time
    }
}
