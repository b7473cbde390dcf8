//! A quick order for any number of tensors: always contract the pair that shrinks the network most.

use super::Frontier;
use super::random::{Random, rough_log2};
use crate::Order;
use crate::cost::product;
use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

/// A tensor is paired with at most this many others on each edge, so a batch label does not make the search quadratic.
const PARTNERS: usize = 4;

/// How pairs are ranked.
#[derive(Clone, Copy)]
pub(crate) struct Greedy {
    /// The weight of the operands' sizes against the result's.
    operand_weight: f64,
    /// The spread of the noise on the logarithm of each score.
    noise: f64,
    seed: u64,
}

impl Greedy {
    pub const PLAIN: Self = Self { operand_weight: 1.0, noise: 0.0, seed: 0 };

    pub fn varied(random: &mut Random) -> Self {
        Self {
            operand_weight: random.log_uniform(0.25, 4.0),
            noise: random.log_uniform(0.01, 2.0),
            seed: random.bits(),
        }
    }

    /// Contracts what remains of `frontier`: pairs that share an edge, then outer products from the smallest up.
    pub fn finish(self, mut frontier: Frontier, sizes: &[f64]) -> Order {
        self.contract_neighbours(&mut frontier, sizes);
        let entry =
            |frontier: &Frontier, tensor: usize| Reverse((product(&frontier.tensors[tensor], sizes).to_bits(), tensor));
        let mut parts: BinaryHeap<_> = frontier.remaining().map(|tensor| entry(&frontier, tensor)).collect();
        while let (Some(Reverse((_, a))), Some(Reverse((_, b)))) = (parts.pop(), parts.pop()) {
            let result = frontier.contract(a.min(b), a.max(b));
            parts.push(entry(&frontier, result));
        }
        frontier.into_order()
    }

    fn contract_neighbours(self, frontier: &mut Frontier, sizes: &[f64]) {
        let mut random = Random(self.seed);
        let mut carriers: Vec<Vec<usize>> = alloc::vec![Vec::new(); sizes.len()];
        let mut candidates = BinaryHeap::new();
        let mut partners = Vec::new();
        let mut arrivals: Vec<usize> = frontier.remaining().collect();
        loop {
            for tensor in arrivals.drain(..) {
                for &edge in &frontier.tensors[tensor] {
                    newest_live(&mut carriers[edge], &frontier.live, &mut partners);
                    carriers[edge].push(tensor);
                }
                partners.sort_unstable();
                partners.dedup();
                for partner in partners.drain(..) {
                    let score = self.score(frontier, partner, tensor, sizes) + self.noise * random.unit();
                    candidates.push(Reverse(((score * 1e9) as i64, partner, tensor)));
                }
            }
            let Some(Reverse((_, left, right))) = candidates.pop() else { return };
            if frontier.live[left] && frontier.live[right] {
                arrivals.push(frontier.contract(left, right));
            }
        }
    }

    /// The signed logarithm of the growth in size.
    fn score(self, frontier: &Frontier, left: usize, right: usize, sizes: &[f64]) -> f64 {
        let operands = product(&frontier.tensors[left], sizes) + product(&frontier.tensors[right], sizes);
        let growth = frontier.result_size(left, right, sizes).min(1e300) - self.operand_weight * operands.min(1e300);
        rough_log2(1.0 + growth.abs()).copysign(growth)
    }
}

/// Adds the last few live `carriers` to `found`, and forgets the dead ones that it meets.
fn newest_live(carriers: &mut Vec<usize>, live: &[bool], found: &mut Vec<usize>) {
    let (mut at, enough) = (carriers.len(), found.len() + PARTNERS);
    while at > 0 && found.len() < enough {
        at -= 1;
        if live[carriers[at]] {
            found.push(carriers[at]);
        } else {
            carriers.remove(at);
        }
    }
}
