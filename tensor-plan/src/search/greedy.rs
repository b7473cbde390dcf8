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

/// A score and two numbers, the lowest first. All searches share this one heap, so that it is compiled once.
pub(super) type Candidates = BinaryHeap<Reverse<(i64, usize, usize)>>;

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
        let mut random = Random(self.seed);
        contract_neighbours(&mut frontier, sizes.len(), PARTNERS, &mut |frontier, left, right| {
            Some(self.score(frontier, left, right, sizes) + self.noise * random.unit())
        });
        let parts: Vec<usize> = frontier.remaining().collect();
        join_smallest_first(&mut frontier, &parts, sizes);
        frontier.into_order()
    }

    /// The signed logarithm of the growth in size.
    fn score(self, frontier: &Frontier, left: usize, right: usize, sizes: &[f64]) -> f64 {
        let operands = product(&frontier.tensors[left], sizes) + product(&frontier.tensors[right], sizes);
        let growth = frontier.result_size(left, right, sizes).min(1e300) - self.operand_weight * operands.min(1e300);
        rough_log2(1.0 + growth.abs()).copysign(growth)
    }
}

/// Contracts the pair with the lowest score, for as long as a pair that shares an edge has one.
pub(super) fn contract_neighbours(
    frontier: &mut Frontier,
    edges: usize,
    partners_per_edge: usize,
    score: &mut dyn FnMut(&Frontier, usize, usize) -> Option<f64>,
) {
    let mut carriers: Vec<Vec<usize>> = alloc::vec![Vec::new(); edges];
    let mut candidates = Candidates::new();
    let mut partners = Vec::new();
    let mut arrivals: Vec<usize> = frontier.remaining().collect();
    loop {
        for tensor in arrivals.drain(..) {
            for &edge in &frontier.tensors[tensor] {
                newest_live(&mut carriers[edge], &frontier.live, partners_per_edge, &mut partners);
                carriers[edge].push(tensor);
            }
            partners.sort_unstable();
            partners.dedup();
            for partner in partners.drain(..) {
                if let Some(score) = score(frontier, partner, tensor) {
                    candidates.push(Reverse(((score * 1e9) as i64, partner, tensor)));
                }
            }
        }
        let Some(Reverse((_, left, right))) = candidates.pop() else { return };
        if frontier.live[left] && frontier.live[right] {
            arrivals.push(frontier.contract(left, right));
        }
    }
}

/// Contracts `tensors`, always the smallest two, and returns the number of the result.
pub(super) fn join_smallest_first(frontier: &mut Frontier, tensors: &[usize], sizes: &[f64]) -> usize {
    let entry = |frontier: &Frontier, tensor: usize| {
        Reverse((product(&frontier.tensors[tensor], sizes).to_bits() as i64, tensor, 0))
    };
    let (mut parts, mut result) = (Candidates::new(), tensors.first().copied().unwrap_or(0));
    tensors.iter().for_each(|&tensor| parts.push(entry(frontier, tensor)));
    while let (Some(Reverse((_, a, _))), Some(Reverse((_, b, _)))) = (parts.pop(), parts.pop()) {
        result = frontier.contract(a.min(b), a.max(b));
        parts.push(entry(frontier, result));
    }
    result
}

/// Adds the last `count` live `carriers` to `found`, and forgets the dead ones that it meets.
fn newest_live(carriers: &mut Vec<usize>, live: &[bool], count: usize, found: &mut Vec<usize>) {
    let (mut at, enough) = (carriers.len(), found.len() + count);
    while at > 0 && found.len() < enough {
        at -= 1;
        if live[carriers[at]] {
            found.push(carriers[at]);
        } else {
            carriers.remove(at);
        }
    }
}
