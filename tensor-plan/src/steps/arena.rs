//! Places the temporaries of a product in one array, for when extents are known.
//!
//! Steps run depth first. Results at even depths stack up from one end of the arena and those at odd depths from the
//! other, so a step's inputs are always the top of one stack and its result the top of the other. Nothing fragments.

use super::{Step, TensorId, Tensors};
use alloc::{vec, vec::Vec};

/// Where a temporary lies.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    /// This many elements from the start of the arena.
    Front(usize),
    /// This many elements before its end.
    Back(usize),
}

/// The temporaries of a product, and the sequence in which they take least.
pub struct Arena {
    /// In elements.
    pub len: usize,
    /// The numbers of the steps, in the order in which they must run.
    pub sequence: Vec<usize>,
    nodes: Vec<Node>,
}

/// A tensor of the contraction tree. An operand takes nothing.
#[derive(Clone, Copy, Default)]
struct Node {
    step: Option<usize>,
    /// The one whose own temporaries take most goes first, while nothing else is held (Sethi and Ullman).
    children: [Option<TensorId>; 2],
    elements: f64,
    /// The arena that computing it takes.
    need: f64,
    place: Option<Place>,
}

impl Arena {
    /// For contractions of which the last gives the result, where each tensor takes so many `elements`.
    ///
    /// # Errors
    /// The elements that are needed at once, the result's included, unless they are below `most`.
    pub fn new<P>(
        tensors: &Tensors<P>,
        steps: &[Step<P>],
        elements: impl Fn(TensorId) -> f64,
        most: f64,
    ) -> Result<Self, f64> {
        let (mut nodes, mut root) = (vec![Node::default(); tensors.0.len()], TensorId(0));
        for (number, step) in steps.iter().enumerate() {
            root = step.writes().expect("a product has only contractions");
            let children = step.pair().map(|input| input.map(|input| input.tensor));
            nodes[root.0] = Node { step: Some(number), ..Node::over(&nodes, children, elements(root)) };
        }
        // Below this, every count is exact.
        if nodes[root.0].need >= most.min((1u64 << 53) as f64) {
            return Err(nodes[root.0].need);
        }
        let mut arena = Self { len: 0, sequence: Vec::with_capacity(steps.len()), nodes };
        arena.stack(root);
        Ok(arena)
    }

    /// The place of a temporary. Operands and the result have none.
    pub fn place(&self, tensor: TensorId) -> Option<Place> {
        self.nodes[tensor.0].place
    }

    fn stack(&mut self, root: TensorId) {
        let (mut heights, mut pending) = ([0; 2], Vec::with_capacity(8));
        pending.push((root, 0, false));
        while let Some((tensor, stack, is_ready)) = pending.pop() {
            let Node { step: Some(step), children, elements, .. } = self.nodes[tensor.0] else { continue };
            if !is_ready {
                pending.push((tensor, stack, true));
                pending.extend(children.into_iter().rev().flatten().map(|child| (child, 1 - stack, false)));
                continue;
            }
            if tensor != root {
                let start = heights[stack];
                heights[stack] += elements as usize;
                self.nodes[tensor.0].place =
                    Some(if stack == 0 { Place::Front(start) } else { Place::Back(heights[1]) });
            }
            self.len = self.len.max(heights[0] + heights[1]);
            heights[1 - stack] -=
                children.iter().flatten().map(|child| self.nodes[child.0].elements as usize).sum::<usize>();
            self.sequence.push(step);
        }
    }
}

impl Node {
    fn over(nodes: &[Self], mut children: [Option<TensorId>; 2], elements: f64) -> Self {
        let [a, b] = children.map(|child| child.map_or(0.0, |child| nodes[child.0].need - nodes[child.0].elements));
        if b > a {
            children.reverse();
        }
        let (mut need, mut held) = (0.0f64, 0.0);
        for child in children.into_iter().flatten() {
            need = need.max(held + nodes[child.0].need);
            held += nodes[child.0].elements;
        }
        Self { children, elements, need: need.max(held + elements), ..Self::default() }
    }
}
