//! The steps that give the gradients of one product, and the places of their temporaries, for when extents are known.
//!
//! A product is a tree, so each tensor has one reader and each adjoint one writer. That needs only the rule for one
//! contraction from `reverse.rs`. Its analysis of whole statements grows faster than the square of the operands.

mod checkpoints;
mod lifetimes;

use super::reverse::contraction_adjoint;
use super::{Input, Place, Source, Step, TensorId, Tensors, Variable};
use alloc::{vec, vec::Vec};

/// Which temporaries of the forward steps wait for the backward steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keep {
    /// All that those read.
    All,
    /// About the square root of their number. The others are computed a second time.
    Checkpoints,
}

/// When the gradients are written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deposit {
    /// By the steps that compute them, which takes least memory.
    AtOnce,
    /// By copies that follow all other steps, so that those can run for several slices side by side.
    Last,
}

/// What is wanted of a [`Schedule`].
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    /// Whether the operand at a place has a gradient.
    pub is_variable: &'a dyn Fn(usize) -> bool,
    /// Trades memory for arithmetic.
    pub keep: Keep,
    /// Trades memory for threads.
    pub deposit: Deposit,
}

/// From the operands and the adjoint of the result to the gradients. The result itself is not computed.
pub struct Schedule {
    /// In the order in which they run. Each gradient is written by one.
    pub steps: Vec<Contraction>,
    /// How many of the first steps write only temporaries, and can run before an earlier slice has ended.
    pub independent: usize,
    /// The elements of the arena.
    pub len: usize,
    offsets: Vec<Option<usize>>,
}

impl Schedule {
    /// For the contractions `forward`, in the order in which they run, where a tensor takes so many `elements`.
    ///
    /// # Errors
    /// The elements that are needed at once, unless they are below `most`.
    pub fn new(
        tensors: &mut Tensors<()>,
        forward: &[Contraction],
        wanted: Wanted<'_>,
        elements: &dyn Fn(&Tensors<()>, TensorId) -> f64,
        most: f64,
    ) -> Result<Self, f64> {
        let (mut backward, deposits) = backward(tensors, forward, wanted);
        if wanted.keep == Keep::Checkpoints {
            backward = checkpoints::with_repeats(tensors, forward, &backward, elements);
        }
        let needed = needed(tensors, &[forward, &backward, &deposits].concat());
        let (offsets, len) = lifetimes::offsets(tensors, &needed, elements, most)?;
        let independent = if wanted.deposit == Deposit::Last { needed.len() - deposits.len() } else { 0 };
        Ok(Self { steps: needed, independent, len, offsets })
    }

    /// The place of a temporary that some step writes.
    pub fn place(&self, tensor: TensorId) -> Option<Place> {
        self.offsets[tensor.0].map(Place::Front)
    }
}

/// A step with no scale.
#[derive(Clone, Copy)]
pub struct Contraction {
    /// What it reads: one tensor or two.
    pub inputs: (Input, Option<Input>),
    /// What it writes.
    pub output: TensorId,
}

impl Contraction {
    /// That of a step of a product.
    pub fn of(step: &Step<()>) -> Self {
        let ([Some(first), second], Some(output)) = (step.pair(), step.writes()) else {
            unreachable!("a product has only contractions")
        };
        Self { inputs: (first, second), output }
    }

    fn reads(&self) -> impl Iterator<Item = TensorId> + use<> {
        [Some(self.inputs.0), self.inputs.1].into_iter().flatten().map(|input| input.tensor)
    }
}

/// The steps from the adjoint of the result down to those of the variables, and any copies into the gradients.
fn backward(
    tensors: &mut Tensors<()>,
    forward: &[Contraction],
    wanted: Wanted<'_>,
) -> (Vec<Contraction>, Vec<Contraction>) {
    let (mut steps, mut deposits, mut adjoints) = (Vec::new(), Vec::new(), vec![None; tensors.0.len()]);
    for &Contraction { inputs: (first, second), output } in forward.iter().rev() {
        let adjoint =
            adjoints[output.0].unwrap_or_else(|| tensors.add(Source::Adjoint, tensors[output].labels.clone()));
        for (input, other) in [(Some(first), second), (second, Some(first))] {
            let Some(input) = input else { continue };
            let labels = tensors[input.tensor].labels.clone();
            let output = match (&tensors[input.tensor].source, wanted.deposit) {
                (&Source::Operand(place), Deposit::AtOnce) if (wanted.is_variable)(place) => {
                    tensors.add(Source::Gradient(Variable::Operand(place)), labels)
                }
                (&Source::Operand(place), Deposit::Last) if (wanted.is_variable)(place) => {
                    let part = tensors.add(Source::Temporary, labels.clone());
                    let output = tensors.add(Source::Gradient(Variable::Operand(place)), labels);
                    deposits.push(Contraction { inputs: (Input::plain(part), None), output });
                    part
                }
                _ => tensors.add(Source::Temporary, labels),
            };
            adjoints[input.tensor.0] = Some(output);
            steps.push(Contraction { inputs: contraction_adjoint(adjoint, input, other), output });
        }
    }
    (steps, deposits)
}

/// Those of `steps` that some gradient depends on.
fn needed(tensors: &Tensors<()>, steps: &[Contraction]) -> Vec<Contraction> {
    let (mut is_read, mut needed) = (vec![false; tensors.0.len()], Vec::with_capacity(steps.len()));
    for step in steps.iter().rev() {
        if is_read[step.output.0] || matches!(tensors[step.output].source, Source::Gradient(_)) {
            step.reads().for_each(|tensor| is_read[tensor.0] = true);
            needed.push(*step);
        }
    }
    needed.reverse();
    needed
}
