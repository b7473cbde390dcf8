//! Reverse-mode differentiation, as a pass from steps to steps.
//!
//! The adjoint of `x` is d/dRe + i d/dIm of the value's real part. For `y = s * a * b` that makes
//! the adjoint of `a` the adjoint of `y` times `conj(s * b)`, and conjugates it if `a` was.

use super::{Holds, Input, Leaf, Leaves, Number, Origins, Output, Program, Source, Stage, Step};
use super::{TensorId, Tensors, Variable, Write};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{vec, vec::Vec};

/// Tells which operands and scalars depend on a variable.
type Activity<'a> = &'a dyn Fn(Variable) -> bool;

/// Rewrites `program` so that its variables are tensors, and returns the steps that add to their
/// gradients. Those read the program's temporaries again, and the adjoint of its destination.
pub fn backward<P: Copy>(program: &mut Program<P>, activity: Activity<'_>) -> Vec<Step<P>> {
    let tensors = &mut program.tensors;
    program.steps = separate_scales(core::mem::take(&mut program.steps), tensors, activity);
    let seed = tensors.add(Source::Adjoint, tensors[program.destination].labels.clone());
    let origins = Origins::new(tensors, &program.steps);
    Reverse { tensors, activity, origins, adjoints: [(program.destination, seed)].into() }.steps(&program.steps)
}

/// Makes each scale that holds a variable a tensor of rank 0, multiplied in by a step of its own.
fn separate_scales<P: Copy>(steps: Vec<Step<P>>, tensors: &mut Tensors<P>, activity: Activity<'_>) -> Vec<Step<P>> {
    let mut separated = Vec::new();
    for mut step in steps {
        for body in step.bodies_mut() {
            *body = separate_scales(core::mem::take(body), tensors, activity);
        }
        if let Step::Contract { output, scale, first, second } = &mut step
            && Leaves::of_stages(scale).scalars.iter().any(|&scalar| activity(Variable::Scalar(scalar)))
        {
            let carries = |input: &Input, label: &_| tensors[input.tensor].labels.contains(label);
            let mut labels = tensors[output.tensor].labels.clone();
            labels.retain(|label| carries(first, label) || second.is_some_and(|second| carries(&second, label)));
            if second.is_some() || labels.len() < tensors[first.tensor].labels.len() {
                *first = tensors.create(labels, *first, *second, &mut separated);
            }
            let number = Source::Number(Number::Product(core::mem::take(scale)));
            *second = Some(Input::plain(tensors.add(number, Vec::new())));
        }
        separated.push(step);
    }
    separated
}

struct Reverse<'a, P> {
    tensors: &'a mut Tensors<P>,
    activity: Activity<'a>,
    origins: Origins,
    adjoints: BTreeMap<TensorId, TensorId>,
}

impl<P: Copy> Reverse<'_, P> {
    fn is_active(&self, tensor: TensorId) -> bool {
        let leaves = self.origins.leaves(self.tensors, tensor);
        leaves.operands.iter().any(|&operand| (self.activity)(Variable::Operand(operand)))
            || leaves.scalars.iter().any(|&scalar| (self.activity)(Variable::Scalar(scalar)))
    }

    fn new_adjoint(&mut self, tensor: TensorId) -> TensorId {
        let adjoint = self.tensors.add(Source::Temporary, self.tensors[tensor].labels.clone());
        self.adjoints.insert(tensor, adjoint);
        adjoint
    }

    fn steps(&mut self, forward: &[Step<P>]) -> Vec<Step<P>> {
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
        let recall =
            |tensor: TensorId| Step::Recall(tensor, Holds::ValuesOf(self.origins.leaves(self.tensors, tensor)));
        created.into_iter().filter(|tensor| read.contains(tensor)).map(recall).chain(steps).collect()
    }

    fn step(&mut self, step: &Step<P>, steps: &mut Vec<Step<P>>) {
        match step {
            Step::Contract { output, scale, first, second } => {
                let Some(&adjoint) = self.adjoints.get(&output.tensor) else { return };
                for (input, other) in [(Some(*first), *second), (*second, Some(*first))] {
                    if let Some(input) = input.filter(|input| self.is_active(input.tensor)) {
                        self.pull_back(adjoint, scale, input, other, steps);
                    }
                }
            }
            Step::Orders { network, inputs, orders, typed, obstacles } => {
                let orders: Vec<_> =
                    orders.iter().map(|(order, forward)| (order.clone(), self.steps(forward))).collect();
                if !orders[0].1.is_empty() {
                    let (network, inputs, obstacles) = (network.clone(), inputs.clone(), obstacles.clone());
                    steps.push(Step::Orders { network, inputs, orders, typed: *typed, obstacles });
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
        scale: &[Stage<P>],
        input: Input,
        other: Option<Input>,
        steps: &mut Vec<Step<P>>,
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
            for (leaf, partial) in
                partials.into_iter().filter(|(leaf, _)| (self.activity)(Variable::Scalar(leaf.index)))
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
fn derive<P: Copy>(number: &Number<P>, outer: Vec<Stage<P>>, partials: &mut Vec<(Leaf, Vec<Stage<P>>)>) {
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

fn conjugate<P: Copy>(stages: &[Stage<P>]) -> Vec<Stage<P>> {
    fn of_number<P: Copy>(number: &Number<P>) -> Number<P> {
        match number {
            Number::Scalar(leaf) => Number::Scalar(Leaf { conjugated: !leaf.conjugated, ..*leaf }),
            Number::Literal(..) => number.clone(),
            Number::Product(stages) => Number::Product(conjugate(stages)),
            Number::Sum(terms) => Number::Sum(terms.iter().map(of_number).collect()),
        }
    }
    let of_stage = |stage: &Stage<P>| match stage {
        Stage::Times(factor) => Stage::Times(of_number(factor)),
        Stage::Over(span, divisor, open) => Stage::Over(*span, of_number(divisor), open.clone()),
        Stage::Minus(_) => stage.clone(),
    };
    stages.iter().map(of_stage).collect()
}
