//! A few orders that, between them, are near the optimum for whatever extents turn up.
//!
//! Draw many sets of extents, search each, and choose among the winners those that best cover all the draws.
//! Only macros do this. `#[inline]` keeps it, and `draws.rs`, out of the optimised copy of this crate that programs link.

use super::exact::{EXACT_LIMIT, Optimum, Toll};
use super::random::Random;
use super::{Graph, MACRO_STARTS, MACRO_WORK};
use crate::cost::product;
use crate::{Network, Order};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{vec, vec::Vec};

/// The most orders that an expansion holds for one product.
pub const MOST_ORDERS: usize = 64;

/// An order of more steps than this counts as several, since each step adds to the user's build.
const STEPS_PER_ORDER: usize = 16;

const MOST_CANDIDATES: usize = 300;

/// A draw is covered once an order is within this factor of its optimum.
const TOLERANCE: f64 = 1.2;

impl Network {
    /// At most `most` orders, of which one is close to the cheapest for most extents. The best blind guess comes first.
    #[inline]
    pub fn portfolio(&self, most: usize) -> Vec<Order> {
        let graph = Graph::new(self);
        let tensors = graph.inputs.len();
        let most_orders = (most * STEPS_PER_ORDER / tensors.saturating_sub(1).max(1)).min(most).max(1);
        let random = &mut Random(0);
        if tensors <= 2 || most_orders == 1 {
            return vec![graph.search(&vec![16.0; graph.labels.len()], MACRO_STARTS, MACRO_WORK, random)];
        }
        let count = match tensors {
            ..=3 => 128,
            4 => 512,
            5 => 1000,
            6..=8 => 1600,
            _ => 500,
        };
        let draws = graph.draws(count, random);
        let (winners, optima) = graph.winners(&draws, random);
        let mut judge = Judge { graph: &graph, draws: &draws, optima, step_costs: BTreeMap::new() };
        let candidates = judge.candidates(winners);

        let mut chosen: Vec<&Candidate> = Vec::new();
        while chosen.len() < most_orders && !covers(&left_over(&chosen, count)) {
            chosen.push(best_addition(&candidates, &left_over(&chosen, count)));
        }
        if !covers(&left_over(&chosen, count)) {
            // Early choices were made without knowing the later ones.
            for _ in 0..most_orders {
                chosen.remove(0);
                chosen.push(best_addition(&candidates, &left_over(&chosen, count)));
            }
        }
        let nothing = left_over(&[], count);
        chosen.sort_by_cached_key(|candidate| candidate.total_with(&nothing).to_bits());
        chosen.dedup_by(|a, b| a.order == b.order);
        chosen.into_iter().map(|candidate| candidate.order.clone()).collect()
    }
}

impl Graph {
    /// The best orders for as many draws as there is time to search, and the cost of each draw's optimum where known.
    #[inline]
    fn winners(&self, draws: &[Vec<f64>], random: &mut Random) -> (Vec<Order>, Vec<f64>) {
        let tensors = self.inputs.len();
        let mut optima = vec![f64::MAX; draws.len()];
        if tensors > EXACT_LIMIT {
            let searches = (640 / tensors).max(4);
            let work = |number| if number == 0 { MACRO_WORK / 2 } else { MACRO_WORK / 2 / searches as u64 };
            let search = |number: usize| self.search(&draws[number], MACRO_STARTS, work(number), random);
            return ((0..searches).map(search).collect(), optima);
        }
        let edges = self.edges();
        let search = |(sizes, cost): (&Vec<f64>, &mut f64)| {
            let optimum = Optimum::search(tensors, &edges, sizes, Toll::NONE);
            *cost = optimum.cost;
            optimum.order()
        };
        let searches = (MACRO_WORK / 2 / Optimum::work(tensors)) as usize;
        (draws.iter().zip(&mut optima).take(searches).map(search).collect(), optima)
    }
}

struct Candidate {
    order: Order,
    /// How badly it does on each draw.
    regrets: Vec<f64>,
}

impl Candidate {
    /// The total regret if this order joins those that leave `others`.
    fn total_with(&self, others: &[f64]) -> f64 {
        let (own, mut total, mut at) = (&self.regrets[..], 0.0, others.len());
        while at > 0 {
            at -= 1;
            total += if own[at] < others[at] { own[at] } else { others[at] };
        }
        total
    }
}

/// Rates orders on the draws.
struct Judge<'a> {
    graph: &'a Graph,
    draws: &'a [Vec<f64>],
    /// The least cost known for each draw.
    optima: Vec<f64>,
    /// The cost on each draw of a step with these edges. Orders have most of their steps in common.
    step_costs: BTreeMap<Vec<usize>, Vec<f64>>,
}

impl Judge<'_> {
    #[inline]
    fn costs(&mut self, order: &Order) -> Vec<f64> {
        let mut totals = vec![0.0; self.draws.len()];
        for edges in self.graph.step_edges(order) {
            let on_draws = |edges: &Vec<usize>| self.draws.iter().map(|sizes| product(edges, sizes)).collect();
            let (totals, costs) = (&mut totals[..], &self.step_costs.entry(edges).or_insert_with_key(on_draws)[..]);
            let mut at = totals.len();
            while at > 0 {
                at -= 1;
                totals[at] += costs[at];
            }
        }
        totals
    }

    fn rate(&self, order: Order, mut costs: Vec<f64>) -> Candidate {
        combine(&mut costs, &self.optima, regret);
        Candidate { order, regrets: costs }
    }

    /// The orders that won most often.
    #[inline]
    fn candidates(&mut self, winners: Vec<Order>) -> Vec<Candidate> {
        let mut wins: BTreeMap<&Order, usize> = BTreeMap::new();
        winners.iter().for_each(|order| *wins.entry(order).or_default() += 1);
        let mut seen = BTreeSet::new();
        let mut orders: Vec<&Order> = winners.iter().filter(|&order| seen.insert(order)).collect();
        orders.sort_by_cached_key(|order| core::cmp::Reverse(wins[order]));
        let costs: Vec<Vec<f64>> = orders.iter().take(MOST_CANDIDATES).map(|order| self.costs(order)).collect();
        costs.iter().for_each(|costs| combine(&mut self.optima, costs, lesser));
        orders.into_iter().zip(costs).map(|(order, costs)| self.rate(order.clone(), costs)).collect()
    }
}

/// Grows like the ratio to the optimum at first, then levels off at 1 so that a few freak draws do not decide.
fn regret(cost: f64, optimum: f64) -> f64 {
    if cost <= optimum {
        0.0
    } else if cost < 1e9 * optimum {
        (cost - optimum) / (cost + 15.0 * optimum)
    } else {
        1.0
    }
}

fn lesser(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

fn combine(into: &mut [f64], from: &[f64], rule: impl Fn(f64, f64) -> f64) {
    let mut at = into.len();
    while at > 0 {
        at -= 1;
        into[at] = rule(into[at], from[at]);
    }
}

/// The regret on each draw of the best of `chosen`.
fn left_over(chosen: &[&Candidate], draws: usize) -> Vec<f64> {
    let mut least = vec![1.0; draws];
    chosen.iter().for_each(|candidate| combine(&mut least, &candidate.regrets, lesser));
    least
}

fn covers(regrets: &[f64]) -> bool {
    let tolerated = regret(TOLERANCE, 1.0);
    regrets.iter().filter(|&&regret| regret > tolerated).count() <= regrets.len() / 100
}

fn best_addition<'a>(candidates: &'a [Candidate], others: &[f64]) -> &'a Candidate {
    candidates.iter().min_by_key(|candidate| candidate.total_with(others).to_bits()).unwrap_or(&candidates[0])
}
