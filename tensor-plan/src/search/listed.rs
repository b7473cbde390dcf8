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
        let mut frontier = Frontier::new(&graph);
        let carriers = frontier.carriers();
        // Each tensor points at a later one that contains it, or at itself while it is live.
        let mut successor: Vec<usize> = (0..2 * self.inputs.len()).collect();
        for edge in labels.iter().filter_map(|label| *edges.get(label.0)?) {
            for &input in &carriers[edge][1..] {
                let (left, right) =
                    (live_tensor(&mut successor, carriers[edge][0]), live_tensor(&mut successor, input));
                if left != right {
                    let result = frontier.contract(left, right);
                    (successor[left], successor[right]) = (result, result);
                }
            }
        }
        Greedy::PLAIN.finish(frontier, &vec![4.0; graph.labels.len()])
    }
}

fn live_tensor(successor: &mut [usize], mut tensor: usize) -> usize {
    while successor[tensor] != tensor {
        successor[tensor] = successor[successor[tensor]];
        tensor = successor[tensor];
    }
    tensor
}
