//! Reverse-mode differentiation, as a pass from steps to steps.
//!
//! The adjoint of `x` is d/dRe + i d/dIm of the value's real part. For `y = s * a * b` that makes
//! the adjoint of `a` the adjoint of `y` times `conj(s * b)`, and conjugates it if `a` was.

use crate::check::Activity;
use crate::checked::{Leaf, Leaves, Number, Stage};
use crate::program::{Holds, Input, Output, Program, Source, Step, TensorId, Tensors, Variable, Write};
use std::collections::{BTreeMap, BTreeSet};

/// Rewrites `program` so that its variables are tensors, and returns the steps that add to their
/// gradients. Those read the program's temporaries again, and the adjoint of its destination.
pub(crate) fn backward(program: &mut Program, activity: &Activity) -> Vec<Step> {
    let tensors = &mut program.tensors;
    program.steps = separate_scales(std::mem::take(&mut program.steps), tensors, activity);
    let seed = tensors.add(Source::Adjoint, tensors[program.destination].labels.clone());
    let mut reverse =
        Reverse { tensors, activity, made_of: BTreeMap::new(), adjoints: [(program.destination, seed)].into() };
    reverse.note_temporaries(&program.steps);
    reverse.steps(&program.steps)
}

/// Makes each scale that holds a variable a tensor of rank 0, multiplied in by a step of its own.
fn separate_scales(steps: Vec<Step>, tensors: &mut Tensors, activity: &Activity) -> Vec<Step> {
    let mut separated = Vec::new();
    for mut step in steps {
        for body in step.bodies_mut() {
            *body = separate_scales(std::mem::take(body), tensors, activity);
        }
        if let Step::Contract { output, scale, first, second } = &mut step
            && Leaves::of_stages(scale).scalars.iter().any(|&scalar| activity.scalars[scalar].is_some())
        {
            let carries = |input: &Input, label: &_| tensors[input.tensor].labels.contains(label);
            let mut labels = tensors[output.tensor].labels.clone();
            labels.retain(|label| carries(first, label) || second.is_some_and(|second| carries(&second, label)));
            if second.is_some() || labels.len() < tensors[first.tensor].labels.len() {
                let unscaled = Output { tensor: tensors.add(Source::Temporary, labels), write: Write::Create };
                separated.push(Step::Contract { output: unscaled, scale: Vec::new(), first: *first, second: *second });
                *first = Input::plain(unscaled.tensor);
            }
            let number = Source::Number(Number::Product(std::mem::take(scale)));
            *second = Some(Input::plain(tensors.add(number, Vec::new())));
        }
        separated.push(step);
    }
    separated
}

struct Reverse<'a> {
    tensors: &'a mut Tensors,
    activity: &'a Activity,
    /// The operands and scalars that went into each temporary.
    made_of: BTreeMap<TensorId, Leaves>,
    adjoints: BTreeMap<TensorId, TensorId>,
}

impl Reverse<'_> {
    fn note_temporaries(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Zeros(tensor, Holds::ValuesOf(leaves)) => drop(self.made_of.insert(*tensor, leaves.clone())),
                Step::Contract { output: Output { tensor, write: Write::Create }, first, second, .. } => {
                    let mut leaves = self.leaves(first.tensor);
                    leaves.extend(second.map(|second| self.leaves(second.tensor)).unwrap_or_default());
                    self.made_of.insert(*tensor, leaves);
                }
                _ => step.bodies().into_iter().for_each(|body| self.note_temporaries(body)),
            }
        }
    }

    fn leaves(&self, tensor: TensorId) -> Leaves {
        match &self.tensors[tensor].source {
            Source::Operand(index) => Leaves { operands: vec![*index], scalars: Vec::new() },
            Source::Number(number) => Leaves::of_stages(&[Stage::Times(number.clone())]),
            _ => self.made_of[&tensor].clone(),
        }
    }

    fn is_active(&self, tensor: TensorId) -> bool {
        let leaves = self.leaves(tensor);
        leaves.operands.iter().any(|&operand| self.activity.operands[operand].is_some())
            || leaves.scalars.iter().any(|&scalar| self.activity.scalars[scalar].is_some())
    }

    fn new_adjoint(&mut self, tensor: TensorId) -> TensorId {
        let adjoint = self.tensors.add(Source::Temporary, self.tensors[tensor].labels.clone());
        self.adjoints.insert(tensor, adjoint);
        adjoint
    }

    fn steps(&mut self, forward: &[Step]) -> Vec<Step> {
        let created: Vec<_> = forward.iter().filter_map(Step::creates).collect();
        let mut steps = Vec::new();
        for step in forward.iter().rev() {
            // An adjoint that a branch writes must exist outside the branch.
            let read_inside: BTreeSet<_> = step.bodies().into_iter().flatten().flat_map(Step::tensors).collect();
            for &tensor in created.iter().filter(|tensor| read_inside.contains(tensor)) {
                if self.is_active(tensor) && !self.adjoints.contains_key(&tensor) {
                    steps.push(Step::Zeros(self.new_adjoint(tensor), Holds::Anything));
                }
            }
            self.step(step, &mut steps);
        }
        let read: BTreeSet<_> = steps.iter().flat_map(Step::tensors).collect();
        let recall = |tensor: TensorId| Step::Recall(tensor, Holds::ValuesOf(self.leaves(tensor)));
        created.into_iter().filter(|tensor| read.contains(tensor)).map(recall).chain(steps).collect()
    }

    fn step(&mut self, step: &Step, steps: &mut Vec<Step>) {
        match step {
            Step::Contract { output, scale, first, second } => {
                let Some(&adjoint) = self.adjoints.get(&output.tensor) else { return };
                for (input, other) in [(Some(*first), *second), (*second, Some(*first))] {
                    if let Some(input) = input.filter(|input| self.is_active(input.tensor)) {
                        self.pull_back(adjoint, scale, input, other, steps);
                    }
                }
            }
            Step::Orders { network, orders, obstacles } => {
                let orders: Vec<_> =
                    orders.iter().map(|(order, forward)| (order.clone(), self.steps(forward))).collect();
                if !orders[0].1.is_empty() {
                    steps.push(Step::Orders { network: network.clone(), orders, obstacles: obstacles.clone() });
                }
            }
            Step::IfEmpty { labels, otherwise, .. } => {
                let otherwise = self.steps(otherwise);
                if !otherwise.is_empty() {
                    steps.push(Step::IfEmpty { labels: labels.clone(), empty: Vec::new(), otherwise });
                }
            }
            Step::Clear(_) | Step::Zeros(..) => {}
            Step::Update { .. } | Step::IfFloat { .. } | Step::Blocks { .. } | Step::Recall(..) => {
                unreachable!("lowering for a gradient makes no such step")
            }
        }
    }

    /// Adds to the adjoint of `input`, given that of `scale * input * other`.
    fn pull_back(
        &mut self,
        adjoint: TensorId,
        scale: &[Stage],
        input: Input,
        other: Option<Input>,
        steps: &mut Vec<Step>,
    ) {
        let output = match (&self.tensors[input.tensor].source, self.adjoints.get(&input.tensor)) {
            (&Source::Operand(index), _) => self.gradient(Variable::Operand(index), input.tensor),
            (_, Some(&tensor)) => Output { tensor, write: Write::Accumulate },
            (_, None) => Output { tensor: self.new_adjoint(input.tensor), write: Write::Create },
        };
        steps.push(Step::Contract {
            output,
            scale: if input.conjugated { scale.to_vec() } else { conjugate(scale) },
            first: Input { tensor: adjoint, conjugated: input.conjugated },
            second: other.map(|other| Input { conjugated: other.conjugated == input.conjugated, ..other }),
        });
        if let Source::Number(number) = &self.tensors[input.tensor].source {
            let mut partials = Vec::new();
            derive(number, Vec::new(), &mut partials);
            for (leaf, partial) in partials.into_iter().filter(|(leaf, _)| self.activity.scalars[leaf.index].is_some())
            {
                steps.push(Step::Contract {
                    output: self.gradient(Variable::Scalar(leaf.index), input.tensor),
                    scale: if leaf.conjugated { partial } else { conjugate(&partial) },
                    first: Input { tensor: output.tensor, conjugated: leaf.conjugated },
                    second: None,
                });
            }
        }
    }

    fn gradient(&mut self, variable: Variable, shaped_like: TensorId) -> Output {
        let tensor = self.tensors.add(Source::Gradient(variable), self.tensors[shaped_like].labels.clone());
        Output { tensor, write: Write::Accumulate }
    }
}

/// Each scalar in `number`, with `outer` times the derivative of `number` by it.
fn derive(number: &Number, outer: Vec<Stage>, partials: &mut Vec<(Leaf, Vec<Stage>)>) {
    match number {
        Number::Literal(..) => {}
        Number::Scalar(leaf) => partials.push((*leaf, outer)),
        Number::Sum(terms) => terms.iter().for_each(|term| derive(term, outer.clone(), partials)),
        Number::Product(stages) => {
            for (place, stage) in stages.iter().enumerate() {
                let others = || [&outer, &stages[..place], &stages[place + 1..]].concat();
                match stage {
                    Stage::Times(factor) => derive(factor, others(), partials),
                    Stage::Over(span, divisor, _) => {
                        derive(
                            divisor,
                            [others(), vec![Stage::Minus(*span), stage.clone(), stage.clone()]].concat(),
                            partials,
                        );
                    }
                    Stage::Minus(_) => {}
                }
            }
        }
    }
}

fn conjugate(stages: &[Stage]) -> Vec<Stage> {
    fn of_number(number: &Number) -> Number {
        match number {
            Number::Scalar(leaf) => Number::Scalar(Leaf { conjugated: !leaf.conjugated, ..*leaf }),
            Number::Literal(..) => number.clone(),
            Number::Product(stages) => Number::Product(conjugate(stages)),
            Number::Sum(terms) => Number::Sum(terms.iter().map(of_number).collect()),
        }
    }
    let of_stage = |stage: &Stage| match stage {
        Stage::Times(factor) => Stage::Times(of_number(factor)),
        Stage::Over(span, divisor, open) => Stage::Over(*span, of_number(divisor), open.clone()),
        Stage::Minus(_) => stage.clone(),
    };
    stages.iter().map(of_stage).collect()
}
