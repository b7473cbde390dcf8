//! A few orders that, between them, are near the optimum for whatever extents turn up.
//!
//! Draw many sets of extents, search each, and choose among the winners those that best cover all the draws.

use super::exact::{EXACT_LIMIT, Optimum};
use super::random::Random;
use super::{Graph, MACRO_WORK};
use crate::cost::product;
use crate::{Network, Order};
use alloc::collections::BTreeMap;
use alloc::{vec, vec::Vec};

const MOST_ORDERS: usize = 16;

/// Each step of each order is code in the user's crate.
const MOST_STEPS: usize = 250;

/// A draw is covered once an order is within this factor of its optimum.
const TOLERANCE: f64 = 1.2;

impl Network {
    /// At most 16 orders, of which one is close to the cheapest for most extents. The best blind guess comes first.
    pub fn portfolio(&self) -> Vec<Order> {
        let graph = Graph::new(self);
        let tensors = graph.inputs.len();
        let most_orders = (MOST_STEPS / tensors.saturating_sub(1).max(1)).clamp(1, MOST_ORDERS);
        let random = &mut Random(0);
        if tensors <= 2 || most_orders == 1 {
            return vec![graph.search(&vec![16.0; graph.labels.len()], MACRO_WORK, random)];
        }
        let (draws, winners) = graph.sample(random);
        let mut popular: BTreeMap<&Order, usize> = BTreeMap::new();
        for order in &winners {
            *popular.entry(order).or_default() += 1;
        }
        let mut candidates: Vec<(&Order, usize)> = popular.into_iter().collect();
        candidates.sort_by_key(|&(_, wins)| core::cmp::Reverse(wins));
        let candidates: Vec<&Order> = candidates.into_iter().map(|(order, _)| order).take(250).collect();
        let regrets = graph.regrets(&candidates, &draws);
        choose(&regrets, most_orders).into_iter().map(|chosen| candidates[chosen].clone()).collect()
    }
}

impl Graph {
    /// Sets of extents, and the best order for as many of them as there is time to search.
    fn sample(&self, random: &mut Random) -> (Vec<Vec<f64>>, Vec<Order>) {
        let tensors = self.inputs.len();
        let count = match tensors {
            ..=3 => 64,
            4 => 256,
            5..=8 => 900,
            _ => 400,
        };
        let draws: Vec<Vec<f64>> = (0..count).map(|number| draw(number, self.labels.len(), random)).collect();
        let winners = if tensors <= EXACT_LIMIT {
            let edges = self.edges();
            let searches = (MACRO_WORK / 2 / Optimum::work(tensors)) as usize;
            draws.iter().take(searches).map(|sizes| Optimum::search(tensors, &edges, sizes).order()).collect()
        } else {
            let searches = (640 / tensors).max(4);
            let work = |number| if number == 0 { MACRO_WORK / 3 } else { MACRO_WORK / 3 / searches as u64 };
            (0..searches).map(|number| self.search(&draws[number], work(number), random)).collect()
        };
        (draws, winners)
    }

    /// How badly each order does on each draw, against the best of them.
    fn regrets(&self, orders: &[&Order], draws: &[Vec<f64>]) -> Vec<Vec<f64>> {
        let count = draws.len();
        let mut step_costs: BTreeMap<Vec<usize>, Vec<f64>> = BTreeMap::new();
        let mut rows = vec![vec![0.0; count]; orders.len()];
        let mut least = vec![f64::MAX; count];
        let least = &mut least[..];
        for (order, row) in orders.iter().zip(&mut rows) {
            for edges in self.step_edges(order) {
                let costs = step_costs
                    .entry(edges)
                    .or_insert_with_key(|edges| draws.iter().map(|sizes| product(edges, sizes)).collect());
                combine(row, costs, |sum, cost| sum + cost);
            }
            combine(least, row, lesser);
        }
        for row in &mut rows {
            combine(row, least, |cost, least| regret(cost / least));
        }
        rows
    }
}

/// The extents of one draw. The first is all equal. The rest are in turn unrelated, three sizes repeated, and three
/// sizes as far apart as a physical, an operator and a bond dimension.
fn draw(number: usize, edges: usize, random: &mut Random) -> Vec<f64> {
    let palette = match number % 5 {
        _ if number == 0 => [16.0; 3],
        0 | 2 => return (0..edges).map(|_| random.log_uniform(2.0, 128.0)).collect(),
        1 | 3 => [(); 3].map(|()| random.log_uniform(2.0, 128.0)),
        _ => [random.log_uniform(2.0, 8.0), random.log_uniform(4.0, 64.0), random.log_uniform(32.0, 2048.0)],
    };
    (0..edges).map(|_| palette[random.below(3)]).collect()
}

/// Grows like the ratio to the optimum at first, then levels off so that a few freak draws do not decide.
fn regret(ratio: f64) -> f64 {
    if ratio < 1e9 { (ratio - 1.0) / (ratio + 3.0) } else { 1.0 }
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

/// Chooses rows greedily until nearly every draw is covered. If `most` do not suffice, reconsiders each choice once.
fn choose(regrets: &[Vec<f64>], most: usize) -> Vec<usize> {
    let draws = regrets[0].len();
    let left_over = |chosen: &[usize]| {
        let mut least = vec![1.0; draws];
        chosen.iter().for_each(|&row| combine(&mut least, &regrets[row], lesser));
        least
    };
    let best_addition =
        |least: &[f64]| (0..regrets.len()).min_by_key(|&row| total_with(least, &regrets[row]).to_bits()).unwrap_or(0);
    let mut chosen = Vec::new();
    loop {
        let least = left_over(&chosen);
        let uncovered = least.iter().filter(|&&left| left > regret(TOLERANCE)).count();
        if uncovered <= draws / 100 {
            break;
        }
        if chosen.len() == most {
            for _ in 0..most {
                chosen.remove(0);
                chosen.push(best_addition(&left_over(&chosen)));
            }
            break;
        }
        chosen.push(best_addition(&least));
    }
    let nothing = left_over(&[]);
    chosen.sort_by_cached_key(|&row| (total_with(&nothing, &regrets[row]).to_bits(), row));
    chosen.dedup();
    chosen
}

/// The total regret if `row` joins the orders that leave `least`.
fn total_with(least: &[f64], row: &[f64]) -> f64 {
    let (mut total, mut at) = (0.0, least.len());
    while at > 0 {
        at -= 1;
        total += if row[at] < least[at] { row[at] } else { least[at] };
    }
    total
}
