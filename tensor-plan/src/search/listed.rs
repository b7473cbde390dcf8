//! The order that a list of labels dictates.

use super::greedy::Greedy;
use super::{Frontier, Graph};
use crate::{Label, Network, Order};
use alloc::{vec, vec::Vec};

impl Network {
    /// The order in which the pair that shares the earliest of `labels` always goes first.
    ///
    /// The tensors on one label are joined from left to right. Labels that no two tensors share are ignored. What the
    /// list leaves open is finished greedily, outer products last.
    pub fn order_by_labels(&self, labels: &[Label]) -> Order {
        let graph = Graph::new(self);
        let mut edges = vec![None; self.label_count()];
        graph.labels.iter().enumerate().for_each(|(edge, label)| edges[label.0] = Some(edge));
        let sequence: Vec<usize> = labels.iter().filter_map(|label| *edges.get(label.0)?).collect();
        graph.order_by_edges(&sequence, &vec![4.0; graph.labels.len()], &|frontier, tensors| {
            tensors[1..].iter().fold(tensors[0], |left, &right| frontier.contract(left, right))
        })
    }
}

impl Graph {
    /// The order that has `join` contract the tensors on each edge of `sequence` in turn.
    pub(super) fn order_by_edges(
        &self,
        sequence: &[usize],
        sizes: &[f64],
        join: &dyn Fn(&mut Frontier, &[usize]) -> usize,
    ) -> Order {
        let mut frontier = Frontier::new(self);
        let carriers = frontier.carriers();
        // Each tensor points at a later one that contains it, or at itself while it is live.
        let mut successor: Vec<usize> = (0..2 * self.inputs.len()).collect();
        let (mut tensors, mut last_met) = (Vec::new(), vec![usize::MAX; successor.len()]);
        for (turn, &edge) in sequence.iter().enumerate() {
            for &input in &carriers[edge] {
                let tensor = live_tensor(&mut successor, input);
                if core::mem::replace(&mut last_met[tensor], turn) != turn {
                    tensors.push(tensor);
                }
            }
            let result = join(&mut frontier, &tensors);
            tensors.drain(..).for_each(|tensor| successor[tensor] = result);
        }
        Greedy::PLAIN.finish(frontier, sizes)
    }
}

fn live_tensor(successor: &mut [usize], mut tensor: usize) -> usize {
    while successor[tensor] != tensor {
        successor[tensor] = successor[successor[tensor]];
        tensor = successor[tensor];
    }
    tensor
}
