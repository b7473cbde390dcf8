//! A statement as the steps that compute it.

use super::{Formula, Leaves, MatrixFunction, Number, Reduction, Sides, Stage};
use crate::description::Obstacle;
use crate::{Label, Network, Order};
use alloc::collections::BTreeSet;
use alloc::{vec, vec::Vec};
use core::ops::Index;

/// One statement.
pub struct Program<P> {
    /// All that its steps read or write.
    pub tensors: Tensors<P>,
    /// In the order in which they run.
    pub steps: Vec<Step<P>>,
    /// The left side.
    pub destination: TensorId,
    /// What the steps leave the right side in: the destination, or else a tensor to copy from or to factorise.
    pub result: TensorId,
}

/// A place in [`Tensors`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TensorId(pub usize);

/// The tensors of a program.
pub struct Tensors<P>(pub Vec<Tensor<P>>);

impl<P> Tensors<P> {
    /// Adds one.
    pub fn add(&mut self, source: Source<P>, labels: Vec<Label>) -> TensorId {
        self.0.push(Tensor { source, labels });
        TensorId(self.0.len() - 1)
    }

    /// The operands and earlier temporaries that `steps` read.
    pub fn read_by(&self, steps: &[Step<P>]) -> Vec<TensorId> {
        let steps = Step::flatten(steps);
        let mut read: BTreeSet<_> = steps.iter().flat_map(|step| step.inputs()).map(|input| input.tensor).collect();
        steps.iter().filter_map(|step| step.creates()).for_each(|own| _ = read.remove(&own));
        read.into_iter().filter(|&tensor| !matches!(self[tensor].source, Source::Number(_))).collect()
    }
}

impl<P> Index<TensorId> for Tensors<P> {
    type Output = Tensor<P>;

    fn index(&self, id: TensorId) -> &Tensor<P> {
        &self.0[id.0]
    }
}

/// Something that a step reads or writes.
pub struct Tensor<P> {
    /// Where it comes from.
    pub source: Source<P>,
    /// Each once, slowest first.
    pub labels: Vec<Label>,
}

/// Where a tensor comes from.
pub enum Source<P> {
    /// The user's array, by its place in the statement.
    Operand(usize),
    /// The left side.
    Destination,
    /// A term with no operand.
    Number(Number<P>),
    /// An earlier step.
    Temporary,
    /// In a backward pass: the adjoint of the result.
    Adjoint,
    /// In a backward pass: the gradient that an operand or a scalar adds to.
    Gradient(Variable),
}

/// Something that can have a gradient.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variable {
    /// By its place in the statement.
    Operand(usize),
    /// Likewise.
    Scalar(usize),
}

/// A tensor as a step reads it.
#[derive(Clone, Copy)]
pub struct Input {
    /// What is read.
    pub tensor: TensorId,
    /// Whether it is conjugated on the way.
    pub conjugated: bool,
}

impl Input {
    /// Not conjugated.
    pub fn plain(tensor: TensorId) -> Self {
        Self { tensor, conjugated: false }
    }
}

/// What becomes of the tensor that a step writes.
#[derive(Clone, Copy, PartialEq)]
pub enum Write {
    /// It is a temporary that comes into being.
    Create,
    /// It is replaced.
    Overwrite,
    /// It is added to.
    Accumulate,
}

/// A tensor as a step writes it.
#[derive(Clone, Copy)]
pub struct Output {
    /// What is written.
    pub tensor: TensorId,
    /// How.
    pub write: Write,
}

/// What a temporary must be able to store.
#[derive(Clone)]
pub enum Holds {
    /// Any value of the statement's type.
    Anything,
    /// Sums and products of these, which may all be real.
    ValuesOf(Leaves),
    /// What `argmax` gives.
    Positions,
}

/// What [`Step::IfExtents`] asks. The steps that it then takes make no temporary.
#[derive(Clone, Copy)]
pub enum ExtentTest {
    /// A term is exactly zero if one of its summed labels is empty, whatever its other factors hold.
    AnyEmpty,
    /// Among many short axes, a pass for each term is faster than the small tiles of one pass.
    AllShort,
}

/// What the steps in a block are, which decides how large it is.
#[derive(Clone, Copy, PartialEq)]
pub enum BlockKind {
    /// Those of products, which may contract their shared operands again in each block.
    Product,
    /// Those of a formula, each of which runs along the label.
    Formula,
    /// The same, if one of them wants many items at once.
    CostlyFormula,
}

/// One call, or a choice among lists of them.
#[expect(missing_docs, reason = "each variant's text covers its fields")]
pub enum Step<P> {
    /// A `gemm` with two inputs; with one, a `trace` if it sums and a `permute` if not.
    Contract { output: Output, scale: Vec<Stage<P>>, first: Input, second: Option<Input> },
    /// One pass over `loops`, which are the output's labels and then those that `reduction` is over.
    Map { output: Output, loops: Vec<Label>, reduction: Option<(Reduction, P)>, formula: Formula<P> },
    /// A function of each matrix in a batch.
    Matrices { output: Output, function: (MatrixFunction, P), sides: Sides<Label>, inputs: Vec<Input> },
    /// Scales a tensor where it is.
    Update { output: Output, scale: Vec<Stage<P>>, conjugated: bool },
    /// Writes zeros over a tensor.
    Clear(TensorId),
    /// Brings a temporary into being, for other steps to write to.
    Zeros(TensorId, Holds),
    /// In a backward pass: brings back a temporary of the forward pass.
    Recall(TensorId, Holds),
    /// One product of `inputs`, in the cheapest of some orders. The first `typed` are written out as calls, and the
    /// others are rows of a table.
    Orders {
        network: Network,
        inputs: Vec<Input>,
        orders: Vec<(Order, Vec<Step<P>>)>,
        typed: usize,
        obstacles: Vec<Obstacle>,
    },
    /// A choice by the extents of some labels.
    IfExtents { test: ExtentTest, labels: Vec<Label>, then: Vec<Step<P>>, otherwise: Vec<Step<P>> },
    /// Floats divide last, so that no operand is copied; other types divide where it is written.
    IfFloat { float: Vec<Step<P>>, otherwise: Vec<Step<P>> },
    /// The steps, on one block of a batch label at a time.
    Blocks { label: Label, kind: BlockKind, steps: Vec<Step<P>> },
}

impl<P> Step<P> {
    /// The lists of steps directly inside this one.
    pub fn bodies(&self) -> Vec<&[Self]> {
        match self {
            Self::Orders { orders, .. } => orders.iter().map(|(_, steps)| &steps[..]).collect(),
            Self::IfExtents { then: first, otherwise, .. } | Self::IfFloat { float: first, otherwise } => {
                vec![first, otherwise]
            }
            Self::Blocks { steps, .. } => vec![steps],
            _ => Vec::new(),
        }
    }

    pub(super) fn bodies_mut(&mut self) -> Vec<&mut Vec<Self>> {
        match self {
            Self::Orders { orders, .. } => orders.iter_mut().map(|(_, steps)| steps).collect(),
            Self::IfExtents { then: first, otherwise, .. } | Self::IfFloat { float: first, otherwise } => {
                vec![first, otherwise]
            }
            Self::Blocks { steps, .. } => vec![steps],
            _ => Vec::new(),
        }
    }

    /// The tensor that this step itself writes.
    pub fn writes(&self) -> Option<TensorId> {
        match *self {
            Self::Clear(tensor) | Self::Zeros(tensor, _) => Some(tensor),
            _ => self.output().map(|output| output.tensor),
        }
    }

    fn output(&self) -> Option<Output> {
        match *self {
            Self::Contract { output, .. }
            | Self::Update { output, .. }
            | Self::Map { output, .. }
            | Self::Matrices { output, .. } => Some(output),
            _ => None,
        }
    }

    /// `steps` and all the steps inside them, in order.
    pub fn flatten(steps: &[Self]) -> Vec<&Self> {
        steps
            .iter()
            .flat_map(|step| [step].into_iter().chain(step.bodies().into_iter().flat_map(Self::flatten)))
            .collect()
    }

    /// The tensors that this step itself reads, but for one that it also writes.
    pub fn inputs(&self) -> Vec<Input> {
        match self {
            Self::Map { formula, .. } => formula.reads().collect(),
            Self::Matrices { inputs, .. } => inputs.clone(),
            _ => self.pair().into_iter().flatten().collect(),
        }
    }

    /// The tensors that this step itself contracts.
    pub fn pair(&self) -> [Option<Input>; 2] {
        match *self {
            Self::Contract { first, second, .. } => [Some(first), second],
            _ => [None; 2],
        }
    }

    /// The temporary that this step itself brings into being.
    pub fn creates(&self) -> Option<TensorId> {
        let is_new =
            matches!(self, Self::Zeros(..)) || self.output().is_some_and(|output| output.write == Write::Create);
        self.writes().filter(|_| is_new)
    }

    /// Every tensor that this step, or one inside it, reads or writes.
    pub fn tensors(&self) -> Vec<TensorId> {
        let own = self.writes().into_iter().chain(self.inputs().into_iter().map(|input| input.tensor));
        own.chain(self.bodies().into_iter().flatten().flat_map(Self::tensors)).collect()
    }
}

/// A pairwise step's labels, by the tensors that carry them.
pub struct Groups {
    /// On both inputs and the result.
    pub batch: Vec<Label>,
    /// On the result and not the second input.
    pub m: Vec<Label>,
    /// On the result and only the second input.
    pub n: Vec<Label>,
    /// Summed.
    pub k: Vec<Label>,
}

impl Groups {
    /// Those of a step on tensors with these labels.
    pub fn of(first: &[Label], second: &[Label], result: &[Label]) -> Self {
        let kept = |in_first, in_second| {
            let is_carried = |label: &Label| (first.contains(label), second.contains(label)) == (in_first, in_second);
            result.iter().copied().filter(is_carried).collect::<Vec<_>>()
        };
        let m = result.iter().copied().filter(|label| !second.contains(label)).collect();
        let k = first.iter().copied().filter(|label| !result.contains(label)).collect();
        Self { batch: kept(true, true), m, n: kept(false, true), k }
    }
}
