//! Orders that cut a network in two, and each part again: nested dissection.

use super::bisection::Hypergraph;
use super::quarter_bits;
use crate::Order;
use crate::search::greedy::join_smallest_first;
use crate::search::random::Random;
use crate::search::{Frontier, Graph};
use alloc::vec::Vec;

/// Smaller parts are left to the annealing.
const LEAST_PART: usize = 6;

/// The work of one level of cuts, for each leg of each tensor.
const LEG_WORK: u64 = 600;

impl Graph {
    /// An order by cuts of a random balance, unless that takes more than `work`.
    pub(super) fn dissect(&self, sizes: &[f64], work: u64, random: &mut Random) -> Option<Order> {
        let legs: usize = self.inputs.iter().map(|edges| edges.len() + 1).sum();
        if LEG_WORK * legs as u64 * u64::from(self.inputs.len().ilog2()) > work {
            return None;
        }
        // An open edge is in the last step however the network is cut.
        let weights: Vec<i64> =
            (0..sizes.len()).map(|edge| if self.open[edge] { 0 } else { quarter_bits(sizes[edge]) }).collect();
        let least_share = 0.1 + 0.38 * random.unit();
        let mut dissection = Dissection { frontier: Frontier::new(self), sizes, least_share, random };
        let tensors: Vec<usize> = (0..self.inputs.len()).collect();
        dissection.contract(&Hypergraph::new(&self.inputs, &weights), &tensors);
        Some(dissection.frontier.into_order())
    }
}

struct Dissection<'a> {
    frontier: Frontier,
    sizes: &'a [f64],
    /// The least share of the tensors on either side of a cut.
    least_share: f64,
    random: &'a mut Random,
}

impl Dissection<'_> {
    /// Contracts `tensors`, which are the vertices of `part`, and returns the number of the result.
    fn contract(&mut self, part: &Hypergraph, tensors: &[usize]) -> usize {
        if tensors.len() <= LEAST_PART {
            return join_smallest_first(&mut self.frontier, tensors, self.sizes);
        }
        let least = ((self.least_share * tensors.len() as f64) as usize).max(1);
        let sides = part.bisect(least, self.random);
        let mut results = [0; 2];
        for (side, result) in results.iter_mut().enumerate() {
            let (mut members, mut numbers) = (Vec::new(), Vec::new());
            for (&tensor, &own_side) in tensors.iter().zip(&sides) {
                numbers.push((own_side == side).then_some(members.len()));
                members.extend((own_side == side).then_some(tensor));
            }
            *result = self.contract(&part.renumbered(&numbers, members.len()), &members);
        }
        self.frontier.contract(results[0], results[1])
    }
}
