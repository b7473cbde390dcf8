//! Drifts from many first orders, and gives the better half twice the work each time.
//!
//! The order that is cheapest unsliced is often not the one that slices best, and only trying tells.

use super::STARTS;
use super::drift::{Candidate, Confined};
use crate::Order;
use crate::search::exact::Toll;
use crate::search::random::Random;
use crate::search::tree::{Scales, Tree};
use crate::sort::sort_by_key;
use alloc::vec::Vec;

/// Five stages have 16 entrants. There are fewer if their first drifts would be shorter than `LEAST_ROUNDS`.
const MOST_STAGES: u64 = 5;
const LEAST_ROUNDS: u64 = 8;

/// The inverse temperatures that a fresh order is annealed through before it is sliced.
const FIRST_COLDNESS: [f64; 2] = [2.0, 6.0];

/// A winner starts again with this many times the room, so that it can undo its last slices.
const SLACK: f64 = 16.0;

impl Confined<'_> {
    /// The best candidate found within about `work`. The first entrants have the `known` orders.
    pub fn tournament(&self, known: &[Order], work: u64) -> Candidate {
        let (random, rounds) = (&mut Random(work), work / self.round_work());
        let mut stages = MOST_STAGES;
        while stages > 1 && (rounds / stages) >> (stages - 1) < LEAST_ROUNDS {
            stages -= 1;
        }
        let (mut field, mut ranking) = (Vec::new(), Vec::new());
        for entrant in 0..1 << (stages - 1) {
            let fresh = || self.fresh(entrant, (work / stages) >> (stages - 1), random);
            let order = known.get(entrant).cloned().or_else(fresh).unwrap_or_else(|| known[0].clone());
            field.push(Candidate { order, sizes: self.sizes.to_vec(), cost: f64::INFINITY });
            ranking.push(entrant);
        }
        for stage in 0..stages {
            let each = (rounds / stages / ranking.len() as u64).max(LEAST_ROUNDS);
            for &entrant in &ranking {
                self.drift(&mut field[entrant], if stage == 0 { 1.0 } else { SLACK }, each, random);
            }
            sort_by_key(&mut ranking, |entrant| field[entrant].cost.to_bits());
            ranking.truncate(ranking.len().div_ceil(2));
        }
        field.swap_remove(ranking[0])
    }

    fn fresh(&self, entrant: usize, work: u64, random: &mut Random) -> Option<Order> {
        let drawn = (STARTS[entrant % STARTS.len()].draw)(self.graph, self.sizes, work / 2, random)?;
        let scales = Scales::new(self.sizes, Toll::NONE);
        let mut tree = Tree::new(self.graph, &drawn, &scales);
        tree.anneal(work / 2 / self.pass_work(), FIRST_COLDNESS, random);
        Some(tree.order())
    }
}
