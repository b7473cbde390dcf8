//! What an order costs in arithmetic and memory, and how much of that each edge bears.

use crate::Order;
use crate::cost::product;
use crate::search::random::rough_log2;
use crate::search::{Frontier, Graph};
use alloc::{vec, vec::Vec};

/// Inputs take no memory of ours, but traced and packed copies of them do.
const INPUT_BULK: f64 = 1e-6;

/// The price of an edge for each bit of its size: of two that add no arithmetic, the shorter leaves the kernels more.
const LENGTH_PRICE: f64 = 0.02;

pub(super) struct Survey {
    /// The multiplications.
    pub cost: f64,
    /// The elements of temporaries that are held at once, if steps run as `steps/arena.rs` has them.
    pub need: f64,
    /// The cost of the steps that have each edge.
    cost_with: Vec<f64>,
    /// The sum of the squared sizes of the tensors that have each edge.
    bulk_with: Vec<f64>,
}

impl Survey {
    pub fn new(graph: &Graph, order: &Order, sizes: &[f64]) -> Self {
        let (mut cost, mut cost_with, mut bulk_with) = (0.0, vec![0.0; sizes.len()], vec![0.0; sizes.len()]);
        let mut add_bulk = |edges: &[usize], weight: f64| {
            let size = product(edges, sizes).min(1e150);
            edges.iter().for_each(|&edge| bulk_with[edge] += weight * size * size);
            size
        };
        graph.inputs.iter().for_each(|edges| _ = add_bulk(edges, INPUT_BULK));
        // For each tensor, its own elements and the most that making it takes.
        let (mut frontier, mut memory) = (Frontier::new(graph), vec![(0.0, 0.0); graph.inputs.len()]);
        for (step, &(left, right)) in order.pairs.iter().enumerate() {
            let edges = frontier.union(left, right);
            let multiplications = product(&edges, sizes).min(1e300);
            cost += multiplications;
            edges.iter().for_each(|&edge| cost_with[edge] += multiplications);

            let result = frontier.contract(left, right);
            let size = add_bulk(&frontier.tensors[result], 1.0);
            let held = if step + 1 < order.pairs.len() { size } else { 0.0 };
            let [(a, need_a), (b, need_b)]: [(f64, f64); 2] = [memory[left], memory[right]];
            memory.push((held, need_a.max(a + need_b).min(need_b.max(b + need_a)).max(a + b + held)));
        }
        Self { cost, need: memory.last().map_or(0.0, |root| root.1), cost_with, bulk_with }
    }

    /// The edge that shrinks the largest tensors most for the arithmetic that it adds, among those up to `most_size`.
    pub fn best_edge(&self, sizes: &[f64], most_size: f64) -> Option<usize> {
        let price = |&edge: &usize| {
            let size = sizes[edge];
            let overhead = if self.cost > 0.0 { size - (size - 1.0) * self.cost_with[edge] / self.cost } else { 1.0 };
            ((rough_log2(overhead.max(1.0)) + LENGTH_PRICE * rough_log2(size)) / self.bulk_with[edge]).to_bits()
        };
        let may_be_sliced = |&edge: &usize| sizes[edge] >= 2.0 && sizes[edge] <= most_size;
        (0..sizes.len()).filter(may_be_sliced).min_by_key(price)
    }
}
