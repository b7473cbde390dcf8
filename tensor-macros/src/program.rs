//! A statement as the steps that compute it.

use crate::checked::{Leaves, Number, Stage};
use einsmith_plan::description::Obstacle;
use einsmith_plan::{Label, Network, Order};
use std::ops::Index;

pub(crate) struct Program {
    pub tensors: Tensors,
    pub steps: Vec<Step>,
    pub destination: TensorId,
    /// What the steps leave the right side in: the destination, or a temporary to copy from.
    pub result: TensorId,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TensorId(pub usize);

#[derive(Default)]
pub(crate) struct Tensors(pub Vec<Tensor>);

impl Tensors {
    pub(crate) fn add(&mut self, source: Source, labels: Vec<Label>) -> TensorId {
        self.0.push(Tensor { source, labels });
        TensorId(self.0.len() - 1)
    }

    /// The operands that `steps` read, with their places in the statement.
    pub(crate) fn operands_of(&self, steps: &[Step]) -> Vec<(TensorId, usize)> {
        let tensors: std::collections::BTreeSet<_> = steps.iter().flat_map(Step::tensors).collect();
        let operand = |tensor| match self[tensor].source {
            Source::Operand(index) => Some((tensor, index)),
            _ => None,
        };
        tensors.into_iter().filter_map(operand).collect()
    }
}

impl Index<TensorId> for Tensors {
    type Output = Tensor;

    fn index(&self, id: TensorId) -> &Tensor {
        &self.0[id.0]
    }
}

pub(crate) struct Tensor {
    pub source: Source,
    /// Each once, slowest first.
    pub labels: Vec<Label>,
}

pub(crate) enum Source {
    /// By its place in the statement.
    Operand(usize),
    Destination,
    /// A term with no operand.
    Number(Number),
    Temporary,
    /// In a backward pass: the adjoint of the destination.
    Adjoint,
    /// In a backward pass: the gradient that an operand or a scalar adds to.
    Gradient(Variable),
}

/// An operand or a scalar, by its place in the statement.
#[derive(Clone, Copy)]
pub(crate) enum Variable {
    Operand(usize),
    Scalar(usize),
}

#[derive(Clone, Copy)]
pub(crate) struct Input {
    pub tensor: TensorId,
    pub conjugated: bool,
}

impl Input {
    pub(crate) fn plain(tensor: TensorId) -> Self {
        Self { tensor, conjugated: false }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Write {
    /// Brings a temporary into being.
    Create,
    Overwrite,
    Accumulate,
}

#[derive(Clone, Copy)]
pub(crate) struct Output {
    pub tensor: TensorId,
    pub write: Write,
}

/// What a temporary of zeros must be able to store.
#[derive(Clone)]
pub(crate) enum Holds {
    /// Any value of the statement's type.
    Anything,
    /// Sums and products of these, which may all be real.
    ValuesOf(Leaves),
}

pub(crate) enum Step {
    /// A `gemm` with two inputs; with one, a `trace` if it sums and a `permute` if not.
    Contract {
        output: Output,
        scale: Vec<Stage>,
        first: Input,
        second: Option<Input>,
    },
    /// Scales a tensor where it is.
    Update {
        output: Output,
        scale: Vec<Stage>,
        conjugated: bool,
    },
    Clear(TensorId),
    /// Brings a temporary into being, for other steps to write to.
    Zeros(TensorId, Holds),
    /// In a backward pass: brings back a temporary of the forward pass.
    Recall(TensorId, Holds),
    /// One product, in the cheapest of some orders.
    Orders {
        network: Network,
        orders: Vec<(Order, Vec<Step>)>,
        obstacles: Vec<Obstacle>,
    },
    /// A term is exactly zero if one of these summed labels is empty, whatever its other factors hold.
    IfEmpty {
        labels: Vec<Label>,
        empty: Vec<Step>,
        otherwise: Vec<Step>,
    },
    /// Floats divide last, so that no operand is copied; other types divide where it is written.
    IfFloat {
        float: Vec<Step>,
        otherwise: Vec<Step>,
    },
    /// The steps, on one block of a batch label at a time.
    Blocks {
        label: Label,
        steps: Vec<Step>,
    },
}

impl Step {
    /// The lists of steps directly inside this one.
    pub(crate) fn bodies(&self) -> Vec<&[Step]> {
        match self {
            Self::Orders { orders, .. } => orders.iter().map(|(_, steps)| &steps[..]).collect(),
            Self::IfEmpty { empty: first, otherwise, .. } | Self::IfFloat { float: first, otherwise } => {
                vec![first, otherwise]
            }
            Self::Blocks { steps, .. } => vec![steps],
            _ => Vec::new(),
        }
    }

    pub(crate) fn bodies_mut(&mut self) -> Vec<&mut Vec<Step>> {
        match self {
            Self::Orders { orders, .. } => orders.iter_mut().map(|(_, steps)| steps).collect(),
            Self::IfEmpty { empty: first, otherwise, .. } | Self::IfFloat { float: first, otherwise } => {
                vec![first, otherwise]
            }
            Self::Blocks { steps, .. } => vec![steps],
            _ => Vec::new(),
        }
    }

    /// The temporary that this step itself brings into being.
    pub(crate) fn creates(&self) -> Option<TensorId> {
        match *self {
            Self::Contract { output: Output { tensor, write: Write::Create }, .. } | Self::Zeros(tensor, _) => {
                Some(tensor)
            }
            _ => None,
        }
    }

    /// Every tensor that this step, or one inside it, reads or writes.
    pub(crate) fn tensors(&self) -> Vec<TensorId> {
        match self {
            Self::Contract { output, first, second, .. } => {
                [output.tensor, first.tensor].into_iter().chain(second.map(|input| input.tensor)).collect()
            }
            Self::Update { output: Output { tensor, .. }, .. } | Self::Clear(tensor) | Self::Zeros(tensor, _) => {
                vec![*tensor]
            }
            _ => self.bodies().into_iter().flatten().flat_map(Self::tensors).collect(),
        }
    }
}

/// A pairwise step's labels, by the tensors that carry them.
pub(crate) struct Groups {
    pub batch: Vec<Label>,
    pub m: Vec<Label>,
    pub n: Vec<Label>,
    pub k: Vec<Label>,
}

impl Groups {
    pub(crate) fn of(first: &[Label], second: &[Label], result: &[Label]) -> Self {
        let kept = |in_first, in_second| {
            let is_carried = |label: &Label| (first.contains(label), second.contains(label)) == (in_first, in_second);
            result.iter().copied().filter(is_carried).collect::<Vec<_>>()
        };
        let m = result.iter().copied().filter(|label| !second.contains(label)).collect();
        let k = first.iter().copied().filter(|label| !result.contains(label)).collect();
        Self { batch: kept(true, true), m, n: kept(false, true), k }
    }
}
