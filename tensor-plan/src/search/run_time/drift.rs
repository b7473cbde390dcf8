//! Anneals an order and its sliced edges together.
//!
//! The room shrinks slowly, so that the order can adapt to each new slice. Every round restores one edge at random, and
//! slices again until the order fits.

use super::slicing::MOST_SLICES;
use super::survey::Survey;
use crate::Order;
use crate::search::Graph;
use crate::search::exact::Toll;
use crate::search::random::Random;
use crate::search::tree::{Scales, Tree};
use alloc::vec::Vec;

/// The passes of annealing in a round, and how many more would take as long as the rest of it.
const PASSES: u64 = 8;
const UPKEEP: u64 = 10;

/// The inverse temperature at the start, halfway, when the room has shrunk, and at the end.
const COLDNESS: [f64; 3] = [2.0, 3.0, 14.0];

/// A step holds two operands and a result, so each may have this share of the room.
const FREE_SHARE: f64 = 1.0 / 3.0;

/// A larger tensor pays this share of the whole cost. Otherwise annealing grows back what slicing has just shrunk.
const TOLL_SHARE: f64 = 0.1;

/// An order with its sliced edges.
#[derive(Clone)]
pub(super) struct Candidate {
    pub order: Order,
    /// The sizes within one slice. A sliced edge has size 1.
    pub sizes: Vec<f64>,
    /// The multiplications of all slices, with a fine on too many slices. Infinite until it fits.
    pub cost: f64,
}

/// A graph whose temporaries may take `room` elements at once.
pub(super) struct Confined<'a> {
    pub graph: &'a Graph,
    /// The sizes with nothing sliced.
    pub sizes: &'a [f64],
    pub room: f64,
}

impl Confined<'_> {
    pub fn pass_work(&self) -> u64 {
        self.graph.inputs.len() as u64 * Scales::new(self.sizes, Toll::NONE).rotation_work()
    }

    pub fn round_work(&self) -> u64 {
        (PASSES + UPKEEP) * self.pass_work()
    }

    /// Improves `best`, starting with `slack` times the room that it needs.
    pub fn drift(&self, best: &mut Candidate, slack: f64, rounds: u64, random: &mut Random) {
        let Candidate { mut order, mut sizes, .. } = best.clone();
        let first_room = Survey::new(self.graph, &order, &sizes).need.min(1e300).max(self.room) * slack;
        // The bits of a float are nearly its logarithm.
        let span = first_room.to_bits() - self.room.to_bits();
        for round in 0..=rounds {
            let halves = 2.0 * round as f64 / rounds as f64;
            let room = f64::from_bits(self.room.to_bits() + (span as f64 * (1.0 - halves)) as u64);
            let (survey, slices) = self.slice_again(&order, &mut sizes, room, random);
            let cost = survey.cost * slices * (slices / MOST_SLICES as f64).max(1.0);
            if survey.need <= self.room && cost < best.cost {
                *best = Candidate { order: order.clone(), sizes: sizes.clone(), cost };
            }

            let half = usize::from(halves > 1.0);
            let coldness = COLDNESS[half] + (COLDNESS[half + 1] - COLDNESS[half]) * (halves - half as f64);
            let free = FREE_SHARE * room;
            let scales = Scales::new(&sizes, Toll { free, rate: TOLL_SHARE * survey.cost / free });
            let mut tree = Tree::new(self.graph, &order, &scales);
            tree.anneal(PASSES, [coldness; 2], random);
            order = tree.order();
        }
    }

    /// Restores an edge, and then slices until `order` fits in `room`. Returns one slice's survey, and their number.
    fn slice_again(&self, order: &Order, sizes: &mut [f64], room: f64, random: &mut Random) -> (Survey, f64) {
        let (mut sliced, mut slices) = (Vec::new(), 1.0);
        for edge in (0..sizes.len()).filter(|&edge| sizes[edge] != self.sizes[edge]) {
            sliced.push(edge);
            slices *= self.sizes[edge];
        }
        if !sliced.is_empty() {
            let edge = sliced[random.below(sliced.len())];
            (sizes[edge], slices) = (self.sizes[edge], slices / self.sizes[edge]);
        }
        loop {
            let survey = Survey::new(self.graph, order, sizes);
            // A poor start may need too many slices at first, and fewer later.
            let most_size = MOST_SLICES as f64 * MOST_SLICES as f64 / slices;
            match (survey.need > room).then(|| survey.best_edge(sizes, most_size)) {
                Some(Some(edge)) => (sizes[edge], slices) = (1.0, slices * self.sizes[edge]),
                _ => return (survey, slices),
            }
        }
    }
}
