//! What each temporary is made of, which decides whether it is real and whether it has a gradient.

use super::{Holds, Leaves, Source, Step, TensorId, Tensors};
use alloc::collections::BTreeMap;

/// The operands and scalars that went into each temporary.
pub struct Origins(BTreeMap<TensorId, Leaves>);

impl Origins {
    /// For the temporaries that `steps` create, except those that hold anything.
    pub fn new<P>(tensors: &Tensors<P>, steps: &[Step<P>]) -> Self {
        let mut origins = Self(BTreeMap::new());
        origins.note(tensors, steps);
        origins
    }

    fn note<P>(&mut self, tensors: &Tensors<P>, steps: &[Step<P>]) {
        for step in steps {
            match (step, step.creates()) {
                (Step::Zeros(tensor, Holds::ValuesOf(leaves)), _) => drop(self.0.insert(*tensor, leaves.clone())),
                (Step::Contract { .. }, Some(tensor)) => {
                    let mut leaves = Leaves::default();
                    step.inputs().iter().flatten().for_each(|input| leaves.extend(self.leaves(tensors, input.tensor)));
                    self.0.insert(tensor, leaves);
                }
                _ => step.bodies().into_iter().for_each(|body| self.note(tensors, body)),
            }
        }
    }

    /// Those of an operand, a number or a noted temporary.
    pub fn leaves<P>(&self, tensors: &Tensors<P>, tensor: TensorId) -> Leaves {
        let mut leaves = Leaves::default();
        match &tensors[tensor].source {
            Source::Operand(index) => leaves.operands.push(*index),
            Source::Number(number) => leaves.add_number(number),
            _ => leaves = self.0[&tensor].clone(),
        }
        leaves
    }
}
