//! Orders that sum one edge at a time, always the one that makes the fewest new neighbours (minimum fill).
//!
//! Annealing moves tensors one by one, so it is slow to move an edge that many of them carry. Graphical models and
//! circuits of diagonal gates are made of such edges.

use super::quarter_bits;
use crate::Order;
use crate::search::Graph;
use crate::search::greedy::{Candidates, join_smallest_first};
use crate::search::random::{Random, rough_log2};
use alloc::{vec, vec::Vec};
use core::cmp::Reverse;

/// The work of putting one entry on the heap and taking it off.
const HEAP_WORK: u64 = 60;

/// The work of turning a sequence of edges into an order and pricing it, for each tensor.
const TENSOR_WORK: u64 = 600;

/// More draws than this rarely find a better order.
const MOST_DRAWS: usize = 16;

impl Graph {
    /// The cheapest of as many orders by minimum fill, with random ties, as `work` allows.
    pub(super) fn eliminate(&self, sizes: &[f64], mut work: u64, random: &mut Random) -> Option<Order> {
        let (mut best, mut least) = (None, f64::INFINITY);
        for _ in 0..MOST_DRAWS {
            let Some((sequence, spent)) = self.least_fill_first(sizes, work, random) else { break };
            let order = self
                .order_by_edges(&sequence, sizes, &|frontier, tensors| join_smallest_first(frontier, tensors, sizes));
            let cost = self.cost(&order, sizes);
            if cost < least {
                (best, least) = (Some(order), cost);
            }
            work = work.saturating_sub(spent + TENSOR_WORK * self.inputs.len() as u64);
        }
        best
    }

    /// The summed edges in sequence and the work that they took, unless that is more than `work`.
    fn least_fill_first(&self, sizes: &[f64], work: u64, random: &mut Random) -> Option<(Vec<usize>, u64)> {
        let mut neighbours = Neighbours::new(sizes);
        let output: Vec<usize> = (0..sizes.len()).filter(|&edge| self.open[edge]).collect();
        for edges in self.inputs.iter().chain([&output]) {
            neighbours.link_all(edges, work)?;
        }

        let noise = random.log_uniform(0.01, 1.0);
        let biases: Vec<f64> = sizes.iter().map(|_| noise * random.unit()).collect();
        let (mut candidates, mut sequence) = (Candidates::new(), Vec::new());
        let (mut versions, mut settled) = (vec![0; sizes.len()], self.open.clone());
        (0..sizes.len()).for_each(|edge| neighbours.add_fill(edge, 0));
        loop {
            while let Some(edge) = neighbours.changed.pop() {
                neighbours.is_changed[edge] = false;
                versions[edge] += 1;
                let score = rough_log2(1.0 + neighbours.fills[edge] as f64) + biases[edge];
                candidates.push(Reverse(((score * 1e9) as i64, edge, versions[edge])));
                neighbours.spent += HEAP_WORK;
            }
            let Some(Reverse((_, edge, version))) = candidates.pop() else { break };
            if version == versions[edge] && !settled[edge] {
                neighbours.remove(edge, work)?;
                settled[edge] = true;
                sequence.push(edge);
            }
        }
        Some((sequence, neighbours.spent))
    }
}

/// Which edges share a tensor.
struct Neighbours {
    lists: Vec<Vec<usize>>,
    weights: Vec<i64>,
    /// For each edge, the sum over the pairs of its neighbours that are not neighbours, of their weights' product.
    fills: Vec<i64>,
    /// The edges whose fill has changed.
    changed: Vec<usize>,
    is_changed: Vec<bool>,
    /// Each edge holds the last edge that it was marked as a neighbour of.
    marks: Vec<usize>,
    spent: u64,
}

impl Neighbours {
    fn new(sizes: &[f64]) -> Self {
        let edges = sizes.len();
        Self {
            lists: vec![Vec::new(); edges],
            weights: sizes.iter().map(|&size| quarter_bits(size)).collect(),
            fills: vec![0; edges],
            changed: Vec::new(),
            is_changed: vec![false; edges],
            marks: vec![usize::MAX; edges],
            spent: 0,
        }
    }

    fn add_fill(&mut self, edge: usize, fill: i64) {
        self.fills[edge] += fill;
        if !core::mem::replace(&mut self.is_changed[edge], true) {
            self.changed.push(edge);
        }
    }

    /// Marks the neighbours of `edge`, and returns their weight.
    fn mark(&mut self, edge: usize) -> i64 {
        let mut weight = 0;
        for &other in &self.lists[edge] {
            self.marks[other] = edge;
            weight += self.weights[other];
        }
        self.spent += 2 * self.lists[edge].len() as u64;
        weight
    }

    /// Makes all of `edges` neighbours, unless that takes the work beyond `most`.
    fn link_all(&mut self, edges: &[usize], most: u64) -> Option<()> {
        for (at, &a) in edges.iter().enumerate() {
            let mut around_a = self.mark(a);
            for &b in &edges[..at] {
                if self.marks[b] == a {
                    continue;
                }
                let (mut around_b, mut common) = (0, 0);
                for place in 0..self.lists[b].len() {
                    let other = self.lists[b][place];
                    around_b += self.weights[other];
                    if self.marks[other] == a {
                        common += self.weights[other];
                        self.add_fill(other, -self.weights[a] * self.weights[b]);
                    }
                }
                self.add_fill(a, self.weights[b] * (around_a - common));
                self.add_fill(b, self.weights[a] * (around_b - common));
                self.lists[a].push(b);
                self.lists[b].push(a);
                (self.marks[b], around_a) = (a, around_a + self.weights[b]);
                self.spent += 20 + 3 * self.lists[b].len() as u64;
            }
            if self.spent > most {
                return None;
            }
        }
        Some(())
    }

    /// Sums `edge`, which puts all its neighbours on one tensor.
    fn remove(&mut self, edge: usize, most: u64) -> Option<()> {
        let clique = self.lists[edge].clone();
        self.link_all(&clique, most)?;
        let within = self.mark(edge) + self.weights[edge];
        for other in clique {
            let beyond = self.mark(other) + self.weights[other] - within;
            self.add_fill(other, -self.weights[edge] * beyond);
            self.lists[other].retain(|&kept| kept != edge);
        }
        Some(())
    }
}
