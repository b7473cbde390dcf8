//! A network reduced to what bears on the order, and the state of one that is partly contracted.

use crate::{Label, Network, Order};
use alloc::{vec, vec::Vec};

/// A network without its diagonals and traces.
///
/// Its labels, called edges, are numbered by first appearance, so no search depends on the caller's numbering.
pub(crate) struct Graph {
    /// The edges of each input, ascending.
    pub inputs: Vec<Vec<usize>>,
    /// The label behind each edge.
    pub labels: Vec<Label>,
    /// Whether the output has each edge.
    pub open: Vec<bool>,
}

impl Graph {
    pub fn new(network: &Network) -> Self {
        #[derive(Clone, Default)]
        struct Use {
            first_input: Option<usize>,
            shared: bool,
            open: bool,
            edge: Option<usize>,
        }
        let mut uses = vec![Use::default(); network.label_count()];
        for (input, labels) in network.inputs.iter().enumerate() {
            for label in labels {
                let found = &mut uses[label.0];
                found.shared |= *found.first_input.get_or_insert(input) != input;
            }
        }
        network.output.iter().for_each(|label| uses[label.0].open = true);
        let mut graph = Self { inputs: Vec::new(), labels: Vec::new(), open: Vec::new() };
        for labels in &network.inputs {
            let mut edges = Vec::with_capacity(labels.len());
            for label in labels {
                let Some(found) = uses.get_mut(label.0).filter(|found| found.shared || found.open) else { continue };
                edges.push(*found.edge.get_or_insert_with(|| {
                    graph.labels.push(*label);
                    graph.open.push(found.open);
                    graph.labels.len() - 1
                }));
            }
            edges.sort_unstable();
            edges.dedup();
            graph.inputs.push(edges);
        }
        graph
    }
}

/// The tensors that remain while a graph is contracted pair by pair.
#[derive(Clone)]
pub(crate) struct Frontier {
    /// The edges of every tensor made so far, ascending.
    pub tensors: Vec<Vec<usize>>,
    /// Whether each tensor is still to be contracted.
    pub live: Vec<bool>,
    /// How many live tensors carry each edge. The output counts as one.
    uses: Vec<usize>,
    pairs: Vec<(usize, usize)>,
}

impl Frontier {
    pub fn new(graph: &Graph) -> Self {
        let mut uses: Vec<usize> = graph.open.iter().map(|&open| usize::from(open)).collect();
        for &edge in graph.inputs.iter().flatten() {
            uses[edge] += 1;
        }
        Self { tensors: graph.inputs.clone(), live: vec![true; graph.inputs.len()], uses, pairs: Vec::new() }
    }

    /// The live tensors that carry each edge, oldest first.
    pub fn carriers(&self) -> Vec<Vec<usize>> {
        let mut carriers = vec![Vec::new(); self.uses.len()];
        for tensor in self.remaining() {
            for &edge in &self.tensors[tensor] {
                carriers[edge].push(tensor);
            }
        }
        carriers
    }

    pub fn remaining(&self) -> impl Iterator<Item = usize> {
        (0..self.live.len()).filter(|&tensor| self.live[tensor])
    }

    pub fn union(&self, left: usize, right: usize) -> Vec<usize> {
        let mut edges = Vec::with_capacity(self.tensors[left].len() + self.tensors[right].len());
        merge(&self.tensors[left], &self.tensors[right], |edge, _| edges.push(edge));
        edges
    }

    /// The size of the tensor that contracting this pair would give.
    pub fn result_size(&self, left: usize, right: usize, sizes: &[f64]) -> f64 {
        let (mut size, uses) = (1.0, &self.uses[..]);
        merge(&self.tensors[left], &self.tensors[right], |edge, count| {
            if uses[edge] > count {
                size *= sizes[edge];
            }
        });
        size
    }

    /// Contracts a pair, and returns the number of the result.
    pub fn contract(&mut self, left: usize, right: usize) -> usize {
        let mut edges = Vec::with_capacity(self.tensors[left].len() + self.tensors[right].len());
        let uses = &mut self.uses[..];
        merge(&self.tensors[left], &self.tensors[right], |edge, count| {
            uses[edge] -= count;
            if uses[edge] > 0 {
                uses[edge] += 1;
                edges.push(edge);
            }
        });
        (self.live[left], self.live[right]) = (false, false);
        self.live.push(true);
        self.tensors.push(edges);
        self.pairs.push((left, right));
        self.tensors.len() - 1
    }

    pub fn into_order(self) -> Order {
        Order { pairs: self.pairs }
    }
}

/// Visits the union of two ascending lists, telling on how many of them each edge is.
fn merge(left: &[usize], right: &[usize], mut visit: impl FnMut(usize, usize)) {
    let (mut i, mut j, left_end, right_end) = (0, 0, left.len(), right.len());
    while i < left_end || j < right_end {
        let a = if i < left_end { left[i] } else { usize::MAX };
        let b = if j < right_end { right[j] } else { usize::MAX };
        visit(if a < b { a } else { b }, if a == b { 2 } else { 1 });
        i += (a <= b) as usize;
        j += (b <= a) as usize;
    }
}
