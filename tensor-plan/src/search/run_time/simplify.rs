//! Merges the tensors that cannot raise a rank, such as one-qubit gates, so that searches move fewer and larger pieces.

use crate::Order;
use crate::cost::product;
use crate::search::greedy::contract_neighbours;
use crate::search::{Frontier, Graph};
use alloc::{vec, vec::Vec};

/// How many others on each edge a tensor may merge with.
const PARTNERS: usize = 16;

/// All merges together cost at most this share of the known order, so little is lost if they are wrong.
const NEGLIGIBLE: f64 = 1.0 / 16.0;

/// A graph after its merges.
pub(super) struct Simplified {
    pub graph: Graph,
    /// Indexed by the edges of `graph`.
    pub sizes: Vec<f64>,
    /// The steps that were taken, in the original graph.
    merges: Order,
    /// The number that each input of `graph` has after those steps.
    tensors: Vec<usize>,
    /// For each tensor of the original graph, the largest input that went into it.
    anchors: Vec<usize>,
}

impl Simplified {
    /// For a graph that can be contracted at `known_cost`.
    pub fn new(original: &Graph, sizes: &[f64], known_cost: f64) -> Self {
        let inputs = original.inputs.len();
        let dearest = NEGLIGIBLE * known_cost / inputs as f64;
        let mut frontier = Frontier::new(original);
        contract_neighbours(&mut frontier, sizes.len(), PARTNERS, &mut |frontier, left, right| {
            let larger = product(&frontier.tensors[left], sizes).max(product(&frontier.tensors[right], sizes));
            let growth = frontier.result_size(left, right, sizes) / larger;
            let cost = || product(&frontier.union(left, right), sizes);
            (growth <= 1.0 && cost() <= dearest).then_some(growth)
        });

        let tensors: Vec<usize> = frontier.remaining().collect();
        let mut graph = Graph { inputs: Vec::new(), labels: Vec::new(), open: Vec::new() };
        let (mut kept_sizes, mut renumbered) = (Vec::new(), vec![usize::MAX; sizes.len()]);
        for &tensor in &tensors {
            let mut edges = frontier.tensors[tensor].clone();
            for edge in &mut edges {
                if renumbered[*edge] == usize::MAX {
                    renumbered[*edge] = kept_sizes.len();
                    kept_sizes.push(sizes[*edge]);
                    graph.labels.push(original.labels[*edge]);
                    graph.open.push(original.open[*edge]);
                }
                *edge = renumbered[*edge];
            }
            edges.sort_unstable();
            graph.inputs.push(edges);
        }

        let merges = frontier.into_order();
        let mut anchors: Vec<usize> = (0..inputs).collect();
        for &(left, right) in &merges.pairs {
            let size = |tensor: usize| product(&original.inputs[anchors[tensor]], sizes);
            anchors.push(anchors[if size(left) < size(right) { right } else { left }]);
        }
        Self { graph, sizes: kept_sizes, merges, tensors, anchors }
    }

    /// The order of the original graph that does the merges and then `order`.
    pub fn expand(&self, order: &Order) -> Order {
        let number = |tensor: usize| match self.tensors.get(tensor) {
            Some(&merged) => merged,
            None => self.anchors.len() + tensor - self.tensors.len(),
        };
        let mut expanded = self.merges.clone();
        for &(left, right) in &order.pairs {
            expanded.pairs.push((number(left), number(right)));
        }
        expanded
    }

    /// The order in which each merged tensor takes the place that its anchor has in `original`.
    pub fn restrict(&self, original: &Order) -> Order {
        let mut numbers = vec![None; original.pairs.len() + 1];
        for (number, &tensor) in self.tensors.iter().enumerate() {
            numbers[self.anchors[tensor]] = Some(number);
        }
        let mut pairs = Vec::new();
        for &(left, right) in &original.pairs {
            numbers.push(match (numbers[left], numbers[right]) {
                (Some(left), Some(right)) => {
                    pairs.push((left, right));
                    Some(self.tensors.len() + pairs.len() - 1)
                }
                (left, right) => left.or(right),
            });
        }
        Order { pairs }
    }
}
