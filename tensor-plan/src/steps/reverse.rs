//! Reverse-mode differentiation, as a pass from steps to steps.
//!
//! The adjoint of `x` is d/dRe + i d/dIm of the value's real part. For `y = s * a * b` that makes
//! the adjoint of `a` the adjoint of `y` times `conj(s * b)`, and conjugates it if `a` was.

use super::derivative::pull_back;
use super::{
    Formula, Holds, Input, Leaf, Leaves, MatrixFunction, Number, Operation, Origins, Output, Program, Reduction,
};
use super::{Sides, Source, Stage, Step, TensorId, Tensors, Variable, Write};
use crate::Label;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{vec, vec::Vec};

/// Tells which operands and scalars depend on a variable.
type Activity<'a> = &'a dyn Fn(Variable) -> bool;

/// What the reverse pass must know of a statement.
#[derive(Clone, Copy)]
pub struct Differentiation<'a, P> {
    /// Whether an operand or a scalar depends on a variable.
    pub activity: Activity<'a>,
    /// Whether an operand's indices may name one element twice. Only fused steps read such an operand.
    pub repeats: &'a dyn Fn(usize) -> bool,
    /// The statement's place.
    pub place: P,
}

/// Rewrites `program` so that its variables are tensors, and returns the steps that add to their
/// gradients. Those read the program's temporaries again, and the adjoint of its result.
pub fn backward<P: Copy>(program: &mut Program<P>, statement: Differentiation<'_, P>) -> Vec<Step<P>> {
    let tensors = &mut program.tensors;
    program.steps = separate_scales(core::mem::take(&mut program.steps), tensors, statement.activity);
    let seed = tensors.add(Source::Adjoint, tensors[program.destination].labels.clone());
    let (origins, adjoints) = (Origins::new(tensors, &program.steps), [(program.result, seed)].into());
    let mut reverse = Reverse { tensors, statement, origins, adjoints, active: BTreeSet::new() };
    for step in Step::flatten(&program.steps) {
        let depends = match step {
            Step::Map { reduction: Some((Reduction::Position(_), _)), .. } => false,
            Step::Map { formula, .. } => !reverse.active_leaves(formula).is_empty(),
            _ => step.inputs().iter().any(|input| reverse.is_active(input.tensor)),
        };
        reverse.active.extend(step.writes().filter(|_| depends));
    }
    // What only a condition or a position reads has no adjoint.
    let mut counted = BTreeSet::from([program.result]);
    for step in Step::flatten(&program.steps).into_iter().rev() {
        if step.writes().is_some_and(|tensor| counted.contains(&tensor)) {
            let leaves = if let Step::Map { formula, .. } = step { Some(reverse.active_leaves(formula)) } else { None };
            let inputs = step.inputs().into_iter().map(|input| input.tensor);
            counted.extend(
                inputs.filter(|&tensor| leaves.as_ref().is_none_or(|leaves| leaves.contains(&Read::Tensor(tensor)))),
            );
        }
    }
    reverse.active.retain(|tensor| counted.contains(tensor));
    reverse.steps(&program.steps)
}

/// For each tensor that the `backward` steps read or write, the variables whose gradients need it.
pub fn reached_variables<P>(tensors: &Tensors<P>, backward: &[Step<P>]) -> BTreeMap<TensorId, BTreeSet<Variable>> {
    let mut reached = BTreeMap::<_, BTreeSet<_>>::new();
    for step in Step::flatten(backward).into_iter().rev() {
        let Some(written) = step.writes() else { continue };
        let own = reached.entry(written).or_default();
        if let Source::Gradient(variable) = tensors[written].source {
            own.insert(variable);
        }
        let own = own.clone();
        step.inputs().iter().for_each(|input| reached.entry(input.tensor).or_default().extend(&own));
    }
    reached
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
    statement: Differentiation<'a, P>,
    origins: Origins,
    /// The temporaries that depend on a variable.
    active: BTreeSet<TensorId>,
    adjoints: BTreeMap<TensorId, TensorId>,
}

/// What a formula reads that can have an adjoint.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Read {
    Tensor(TensorId),
    Scalar(usize),
}

impl Read {
    /// What `formula` reads, and whether it conjugates that, if it is such a leaf.
    fn of<P>(formula: &Formula<P>) -> Option<(Self, bool)> {
        match formula {
            Formula::Read(input) => Some((Self::Tensor(input.tensor), input.conjugated)),
            Formula::Scalar(leaf) => Some((Self::Scalar(leaf.index), leaf.conjugated)),
            _ => None,
        }
    }
}

impl<P: Copy> Reverse<'_, P> {
    fn is_active(&self, tensor: TensorId) -> bool {
        let activity = self.statement.activity;
        match &self.tensors[tensor].source {
            Source::Operand(index) => activity(Variable::Operand(*index)),
            Source::Number(_) => {
                self.origins.leaves(self.tensors, tensor).scalars.into_iter().map(Variable::Scalar).any(activity)
            }
            _ => self.active.contains(&tensor),
        }
    }

    /// The leaves through which `formula` depends on a variable.
    fn active_leaves(&self, formula: &Formula<P>) -> BTreeSet<Read> {
        if let Formula::Apply(operation, _, arguments) = formula {
            let counted = arguments.iter().enumerate().filter(|&(place, _)| operation.is_differentiable(place));
            return counted.flat_map(|(_, argument)| self.active_leaves(argument)).collect();
        }
        let is_active = |read: &Read| match *read {
            Read::Tensor(tensor) => self.is_active(tensor),
            Read::Scalar(index) => (self.statement.activity)(Variable::Scalar(index)),
        };
        Read::of(formula).map(|read| read.0).filter(is_active).into_iter().collect()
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
        let recall = |tensor: TensorId| Step::Recall(tensor, self.origins.holds(self.tensors, tensor));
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
            Step::Map { output, loops, reduction, formula } => {
                if let Some(&adjoint) = self.adjoints.get(&output.tensor) {
                    self.map(adjoint, loops, reduction.map(|reduction| reduction.0), formula, steps);
                }
            }
            Step::Matrices { output, function, sides, inputs } => {
                if let Some(&adjoint) = self.adjoints.get(&output.tensor).filter(|_| self.is_active(inputs[0].tensor)) {
                    self.matrices([output.tensor, adjoint], *function, sides, inputs[0], steps);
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
            Step::IfExtents { test, labels, otherwise, .. } => {
                let otherwise = self.steps(otherwise);
                if !otherwise.is_empty() {
                    steps.push(Step::IfExtents { test: *test, labels: labels.clone(), then: Vec::new(), otherwise });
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
        let output = self.adjoint_output(input.tensor);
        let (first, second) = contraction_adjoint(adjoint, input, other);
        let scale = if input.conjugated { scale.to_vec() } else { conjugate(scale) };
        steps.push(Step::Contract { output, scale, first, second });
        if let Source::Number(number) = &self.tensors[input.tensor].source {
            let (mut partials, activity) = (Vec::new(), self.statement.activity);
            derive(number, Vec::new(), &mut partials);
            for (leaf, partial) in partials.into_iter().filter(|(leaf, _)| activity(Variable::Scalar(leaf.index))) {
                steps.push(Step::Contract {
                    output: self.gradient(Variable::Scalar(leaf.index), Vec::new()),
                    scale: if leaf.conjugated { partial } else { conjugate(&partial) },
                    first: Input { tensor: output.tensor, conjugated: leaf.conjugated },
                    second: None,
                });
            }
        }
    }

    /// Where a step puts what it adds to the adjoint of `tensor`.
    fn adjoint_output(&mut self, tensor: TensorId) -> Output {
        match (&self.tensors[tensor].source, self.adjoints.get(&tensor)) {
            (&Source::Operand(index), _) => {
                self.gradient(Variable::Operand(index), self.tensors[tensor].labels.clone())
            }
            (_, Some(&tensor)) => Output { tensor, write: Write::Accumulate },
            (_, None) => Output { tensor: self.new_adjoint(tensor), write: Write::Create },
        }
    }

    fn gradient(&mut self, variable: Variable, labels: Vec<Label>) -> Output {
        Output { tensor: self.tensors.add(Source::Gradient(variable), labels), write: Write::Accumulate }
    }

    /// One pass for each leaf, which computes again what it needs of the formula.
    fn map(
        &mut self,
        adjoint: TensorId,
        loops: &[Label],
        reduction: Option<Reduction>,
        formula: &Formula<P>,
        steps: &mut Vec<Step<P>>,
    ) {
        let (place, leaves) = (self.statement.place, self.active_leaves(formula));
        if leaves.is_empty() {
            return;
        }
        let kept = self.tensors[adjoint].labels.clone();
        let mut reduce = |reduction, formula| {
            let output = Output { tensor: self.tensors.add(Source::Temporary, kept.clone()), write: Write::Create };
            steps.push(Step::Map { output, loops: loops.to_vec(), reduction: Some((reduction, place)), formula });
            Formula::Read(Input::plain(output.tensor))
        };
        let (mut adjoint, mut winner) = (Formula::Read(Input::plain(adjoint)), None);
        let select = |test: Formula<P>, then, otherwise| test.then(Operation::Select, place, [then, otherwise]);
        match reduction {
            Some(Reduction::Extreme(extreme)) => {
                let position = reduce(Reduction::Position(extreme), formula.clone()).then(Operation::Value, place, []);
                winner = Some(position.then(Operation::Coincide, place, [Formula::Counter(loops[loops.len() - 1])]));
            }
            // The product of the others, with zeros counted apart so that none is divided by.
            Some(Reduction::Prod) => {
                let equals = |a: Formula<P>, b| a.then(Operation::Compare("=="), place, [b]);
                let (is_zero, one) = (|| equals(formula.clone(), Formula::Zero), || Formula::whole(1, place));
                let (factor, count) =
                    (select(is_zero(), one(), formula.clone()), || select(is_zero(), one(), Formula::Zero));
                let others = reduce(Reduction::Prod, factor.clone()).then(Operation::Divide, place, [factor]);
                let others = select(equals(reduce(Reduction::Sum, count()), count()), others, Formula::Zero);
                adjoint = adjoint.then(Operation::Multiply, place, [others.then(Operation::Conjugate, place, [])]);
            }
            _ => {}
        }
        for leaf in leaves {
            let is_wanted = |node: &Formula<P>| Read::of(node).filter(|read| read.0 == leaf).map(|read| read.1);
            let part = pull_back(formula, &adjoint, &is_wanted, place).expect("the leaf is active");
            let part = winner.iter().fold(part, |part, winner| select(winner.clone(), part, Formula::Zero));
            self.add_to_adjoint(leaf, loops, part, steps);
        }
    }

    /// Adds the sum of `formula` over the loops that the leaf lacks.
    fn add_to_adjoint(&mut self, leaf: Read, loops: &[Label], formula: Formula<P>, steps: &mut Vec<Step<P>>) {
        let output = match leaf {
            Read::Tensor(tensor) => self.adjoint_output(tensor),
            Read::Scalar(index) => self.gradient(Variable::Scalar(index), Vec::new()),
        };
        let gradient = &self.tensors[output.tensor];
        if matches!(gradient.source, Source::Gradient(Variable::Operand(index)) if (self.statement.repeats)(index)) {
            return steps.push(Step::Map { output, loops: loops.to_vec(), reduction: None, formula });
        }
        let summed: Vec<_> = loops.iter().copied().filter(|label| !gradient.labels.contains(label)).collect();
        let reduction = (!summed.is_empty()).then_some((Reduction::Sum, self.statement.place));
        steps.push(Step::Map { output, loops: [&gradient.labels[..], &summed].concat(), reduction, formula });
    }

    fn matrices(
        &mut self,
        [value, adjoint]: [TensorId; 2],
        (function, place): (MatrixFunction, P),
        sides: &Sides<Label>,
        input: Input,
        steps: &mut Vec<Step<P>>,
    ) {
        let labels = &sides.labels;
        let mut apply = |function, inputs| {
            let output = Output { tensor: self.tensors.add(Source::Temporary, labels.to_vec()), write: Write::Create };
            steps.push(Step::Matrices { output, function: (function, place), sides: sides.clone(), inputs });
            Input::plain(output.tensor)
        };
        let adjoint = Input::plain(adjoint);
        let part = match function {
            MatrixFunction::Determinant => {
                let cofactors = Input { conjugated: true, ..apply(MatrixFunction::Cofactors, vec![input]) };
                Formula::Read(adjoint).then(Operation::Multiply, place, [Formula::Read(cofactors)])
            }
            MatrixFunction::Inverse => {
                Formula::Read(apply(MatrixFunction::InverseAdjoint, vec![Input::plain(value), adjoint]))
            }
            _ => Formula::Read(apply(MatrixFunction::ExponentialAdjoint, vec![input, adjoint])),
        };
        let part = if input.conjugated { part.then(Operation::Conjugate, place, []) } else { part };
        self.add_to_adjoint(Read::Tensor(input.tensor), labels, part, steps);
    }
}

/// The factors whose contraction is the adjoint of `input`, given the `adjoint` of `input * other`.
pub(super) fn contraction_adjoint(adjoint: TensorId, input: Input, other: Option<Input>) -> (Input, Option<Input>) {
    let other = other.map(|other| Input { conjugated: other.conjugated == input.conjugated, ..other });
    (Input { tensor: adjoint, conjugated: input.conjugated }, other)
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
