//! What an order costs: the sum, over its steps, of the product of the extents of all labels on either operand.

use crate::search::{Frontier, Graph};
use crate::{Label, Network, Order};
use alloc::vec::Vec;

impl Network {
    /// The labels on either operand of each step of `order`, each once.
    ///
    /// A label that only one input carries and the output lacks is summed before any pair, so it is in no step.
    pub fn step_labels(&self, order: &Order) -> Vec<Vec<Label>> {
        let graph = Graph::new(self);
        let labels = |edges: Vec<usize>| edges.into_iter().map(|edge| graph.labels[edge]).collect();
        graph.step_edges(order).into_iter().map(labels).collect()
    }

    /// The multiplications that `order` takes, with `extents` indexed by label.
    pub fn multiplications(&self, order: &Order, extents: &[usize]) -> f64 {
        self.step_labels(order).iter().fold(0.0, |sum, labels| sum + volume(labels, extents))
    }
}

impl Graph {
    /// The edges on either operand of each step.
    pub(crate) fn step_edges(&self, order: &Order) -> Vec<Vec<usize>> {
        let mut frontier = Frontier::new(self);
        let step = |&(left, right): &(usize, usize)| {
            let edges = frontier.union(left, right);
            frontier.contract(left, right);
            edges
        };
        order.pairs.iter().map(step).collect()
    }

    /// The multiplications that `order` takes, with `sizes` indexed by edge.
    pub(crate) fn cost(&self, order: &Order, sizes: &[f64]) -> f64 {
        self.step_edges(order).iter().map(|edges| product(edges, sizes)).sum()
    }
}

/// The product of the extents of `labels`. It is zero for an empty extent even where the others overflow.
pub(crate) fn volume(labels: &[Label], extents: &[usize]) -> f64 {
    if labels.iter().any(|label| extents[label.0] == 0) {
        return 0.0;
    }
    labels.iter().map(|label| extents[label.0] as f64).product()
}

/// The product of the sizes of `edges`.
pub(crate) fn product(edges: &[usize], sizes: &[f64]) -> f64 {
    let (mut product, mut at) = (1.0, edges.len());
    while at > 0 {
        at -= 1;
        product *= sizes[edges[at]];
    }
    product
}
