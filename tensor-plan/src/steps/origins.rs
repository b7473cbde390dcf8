//! What each temporary is made of, which decides whether it is real.

use super::{Formula, Holds, Leaves, Operation, Reduction, Source, Step, TensorId, Tensors};
use alloc::collections::BTreeMap;

/// What each temporary must be able to store.
#[derive(Default)]
pub struct Origins(BTreeMap<TensorId, Holds>);

impl Origins {
    /// For the temporaries that `steps` create.
    pub fn new<P>(tensors: &Tensors<P>, steps: &[Step<P>]) -> Self {
        let mut origins = Self::default();
        origins.note(tensors, steps);
        origins
    }

    /// Adds those that later steps create.
    pub fn note<P>(&mut self, tensors: &Tensors<P>, steps: &[Step<P>]) {
        for step in steps {
            let holds = match step {
                Step::Zeros(_, holds) => holds.clone(),
                Step::Map { reduction: Some((Reduction::Position(_), _)), .. } => Holds::Positions,
                _ if step.creates().is_some() => Holds::ValuesOf(self.of_step(tensors, step)),
                _ => Holds::Anything,
            };
            self.0.extend(step.creates().map(|tensor| (tensor, holds)));
            step.bodies().into_iter().for_each(|body| self.note(tensors, body));
        }
    }

    /// That of an operand, a number or a noted temporary.
    pub fn holds<P>(&self, tensors: &Tensors<P>, tensor: TensorId) -> Holds {
        let mut leaves = Leaves::default();
        match &tensors[tensor].source {
            Source::Operand(index) => leaves.operands.push(*index),
            Source::Number(number) => leaves.add_number(number),
            _ => return self.0[&tensor].clone(),
        }
        Holds::ValuesOf(leaves)
    }

    /// The same, for a tensor that holds the values of some leaves.
    pub fn leaves<P>(&self, tensors: &Tensors<P>, tensor: TensorId) -> Leaves {
        if let Holds::ValuesOf(leaves) = self.holds(tensors, tensor) { leaves } else { Leaves::default() }
    }

    /// The leaves that make the value of `formula` complex, if any of them is.
    pub fn of_formula<P>(&self, tensors: &Tensors<P>, formula: &Formula<P>) -> Leaves {
        let (mut leaves, mut pending) = (Leaves::default(), alloc::vec![formula]);
        while let Some(node) = pending.pop() {
            match node {
                Formula::Read(input) => leaves.extend(self.leaves(tensors, input.tensor)),
                Formula::Old(Some(leaf)) => leaves.operands.push(leaf.index),
                Formula::Scalar(leaf) => leaves.scalars.push(leaf.index),
                Formula::Apply(Operation::Call(call), ..) => leaves.calls.push(*call),
                Formula::Apply(Operation::Function(function), ..) if function.is_real() => {}
                Formula::Apply(operation, _, arguments) => {
                    let counted = arguments.iter().enumerate().filter(|&(place, _)| operation.is_differentiable(place));
                    pending.extend(counted.map(|(_, argument)| argument));
                }
                _ => {}
            }
        }
        leaves
    }

    fn of_step<P>(&self, tensors: &Tensors<P>, step: &Step<P>) -> Leaves {
        let mut leaves = match step {
            Step::Map { formula, .. } => return self.of_formula(tensors, formula),
            Step::Contract { scale, .. } | Step::Update { scale, .. } => Leaves::of_stages(scale),
            _ => Leaves::default(),
        };
        step.inputs().iter().for_each(|input| leaves.extend(self.leaves(tensors, input.tensor)));
        leaves
    }

    /// The leaves of all that `steps`, which are noted, write to `tensor`.
    pub fn written<P>(&self, tensors: &Tensors<P>, steps: &[Step<P>], tensor: TensorId) -> Leaves {
        let mut leaves = Leaves::default();
        for step in Step::flatten(steps).into_iter().filter(|step| step.writes() == Some(tensor)) {
            leaves.extend(self.of_step(tensors, step));
        }
        leaves
    }
}
