//! What a fused step computes at each point of its loops.

use super::{Input, Leaf, Literal, Number, Stage};
use crate::Label;
use alloc::{vec, vec::Vec};

/// The value at one point. Most are numbers of the statement's type; the others are marked.
#[derive(Clone)]
pub enum Formula<P> {
    /// A tensor's element.
    Read(Input),
    /// The element that the step replaces: as the operand that names it, if one does.
    Old(Option<Leaf>),
    /// One of the user's values.
    Scalar(Leaf),
    /// A constant.
    Literal(Literal, P),
    /// Zero.
    Zero,
    /// The value of a label, a `usize`.
    Counter(Label),
    /// Whether one of these labels is empty.
    IsEmpty(Vec<Label>),
    /// An operation and its arguments.
    Apply(Operation, P, Vec<Formula<P>>),
}

/// A part of a statement that has one element type. An argument of the user's own Rust starts a new one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Region(pub usize);

/// The power in `powi`.
#[derive(Clone, Copy, PartialEq)]
pub enum Exponent {
    /// Written out.
    Literal(i32),
    /// One of the statement's constants.
    Constant(usize),
}

/// `max` or `min`.
#[derive(Clone, Copy, PartialEq)]
pub enum Extreme {
    /// The greatest.
    Max,
    /// The least.
    Min,
}

/// A built-in function of one argument.
#[derive(Clone, Copy, PartialEq)]
#[expect(missing_docs, reason = "each is named after its function")]
pub enum Function {
    Exp,
    Ln,
    Sqrt,
    Sin,
    Cos,
    Tanh,
    Abs,
    NormSqr,
    Recip,
    Re,
    Im,
}

impl Function {
    /// Each, and its spelling.
    pub const ALL: [(Self, &str); 11] = [
        (Self::Exp, "exp"),
        (Self::Ln, "ln"),
        (Self::Sqrt, "sqrt"),
        (Self::Sin, "sin"),
        (Self::Cos, "cos"),
        (Self::Tanh, "tanh"),
        (Self::Abs, "abs"),
        (Self::NormSqr, "norm_sqr"),
        (Self::Recip, "recip"),
        (Self::Re, "re"),
        (Self::Im, "im"),
    ];

    /// Its spelling.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// Whether its value has the real type.
    pub fn is_real(self) -> bool {
        matches!(self, Self::Abs | Self::NormSqr | Self::Re | Self::Im)
    }
}

/// What [`Formula::Apply`] does to its arguments.
#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    /// Adds any number of them.
    Add,
    /// Multiplies two.
    Multiply,
    /// Divides the first by the second.
    Divide,
    /// Negates one.
    Negate,
    /// Conjugates one.
    Conjugate,
    /// Applies to one.
    Function(Function),
    /// Raises one to a whole power.
    Powi(Exponent),
    /// The derivative of that.
    PowiSlope(Exponent),
    /// Raises the first to the second.
    Powf,
    /// Picks one of two.
    Extreme(Extreme),
    /// The real part of one, times `i`.
    Imaginary,
    /// The second if the first, a `bool`, holds, and else the third.
    Select,
    /// The last, times Levi-Civita's symbol of the counters before it. A term of a sum may be `-0.0` where that is zero.
    #[expect(missing_docs, reason = "the variant's text covers it")]
    Signed { is_term: bool },
    /// A `bool`: two numbers compared by this Rust operator.
    Compare(&'static str),
    /// A `bool`: whether the gradient of two numbers' extreme goes to the second.
    Yields(Extreme),
    /// A `bool`: whether two `usize`s are equal.
    Coincide,
    /// A number as a plain Rust value.
    Value,
    /// Its argument, which is not a number, and whose own numbers belong to this region.
    Enter(Region),
    /// The user's Rust, by its place in the statement, on plain values. A condition gives a `bool`.
    Call(usize),
}

impl Operation {
    /// Whether a gradient goes through its argument at `place`.
    pub fn is_differentiable(self, place: usize) -> bool {
        match self {
            Self::Select => place > 0,
            Self::Compare(_) | Self::Yields(_) | Self::Coincide | Self::Value | Self::Enter(_) | Self::Call(_) => false,
            _ => true,
        }
    }
}

/// What a fused step does with the values along the loops that its output lacks.
#[derive(Clone, Copy, PartialEq)]
pub enum Reduction {
    /// Adds them.
    Sum,
    /// Multiplies them.
    Prod,
    /// Takes the best.
    Extreme(Extreme),
    /// Takes the position of the best, along one loop.
    Position(Extreme),
}

impl Reduction {
    /// Each, and its spelling.
    pub const ALL: [(Self, &str); 6] = [
        (Self::Sum, "sum"),
        (Self::Prod, "prod"),
        (Self::Extreme(Extreme::Max), "max"),
        (Self::Extreme(Extreme::Min), "min"),
        (Self::Position(Extreme::Max), "argmax"),
        (Self::Position(Extreme::Min), "argmin"),
    ];

    /// Its spelling.
    pub fn name(self) -> &'static str {
        Self::ALL.iter().find(|entry| entry.0 == self).map_or("", |entry| entry.1)
    }
}

impl<P: Copy> Formula<P> {
    /// `operation` on it and `others`.
    pub fn then<const N: usize>(self, operation: Operation, place: P, others: [Self; N]) -> Self {
        Self::Apply(operation, place, [self].into_iter().chain(others).collect())
    }

    /// The sum of `terms`, of which there is one at least.
    pub fn sum(mut terms: Vec<Self>, place: P) -> Self {
        if terms.len() == 1 { terms.remove(0) } else { Self::Apply(Operation::Add, place, terms) }
    }

    /// A whole number.
    pub fn whole(value: u128, place: P) -> Self {
        Self::Literal(Literal::Integer(value), place)
    }

    /// An expression with no operand.
    pub fn of_number(number: &Number<P>, place: P) -> Self {
        match number {
            Number::Scalar(leaf) => Self::Scalar(*leaf),
            Number::Literal(literal, place) => Self::Literal(*literal, *place),
            Number::Sum(terms) => Self::sum(terms.iter().map(|term| Self::of_number(term, place)).collect(), place),
            Number::Product(stages) => {
                let mut product = Chain::new(place);
                stages.iter().for_each(|stage| product.stage(stage));
                product.finish()
            }
        }
    }
}

impl<P> Formula<P> {
    /// It and all that it is made of, each before its arguments.
    pub fn nodes(&self) -> Vec<&Self> {
        let (mut nodes, mut pending) = (Vec::new(), vec![self]);
        while let Some(node) = pending.pop() {
            nodes.push(node);
            if let Self::Apply(_, _, arguments) = node {
                pending.extend(arguments.iter().rev());
            }
        }
        nodes
    }

    /// What it reads, with repeats.
    pub fn reads(&self) -> impl Iterator<Item = Input> {
        self.nodes().into_iter().filter_map(|node| if let Self::Read(input) = node { Some(*input) } else { None })
    }

    /// Whether it holds an operation that `is_wanted`.
    pub fn applies(&self, is_wanted: impl Fn(Operation) -> bool) -> bool {
        self.nodes().into_iter().any(|node| matches!(node, Self::Apply(operation, ..) if is_wanted(*operation)))
    }

    /// Whether it holds a function that takes many times as long as a product.
    pub fn is_costly(&self) -> bool {
        use Function::{Cos, Exp, Ln, Sin, Tanh};
        self.applies(|operation| {
            matches!(operation, Operation::Powf | Operation::Function(Exp | Ln | Sin | Cos | Tanh))
        })
    }
}

/// A product that is being built from left to right. Signs wait for the end.
pub struct Chain<P> {
    product: Option<Formula<P>>,
    sign: Option<P>,
    place: P,
}

impl<P: Copy> Chain<P> {
    /// One.
    pub fn new(place: P) -> Self {
        Self { product: None, sign: None, place }
    }

    /// Multiplies it.
    pub fn times(&mut self, factor: Formula<P>) {
        self.product = Some(match self.product.take() {
            Some(product) => product.then(Operation::Multiply, self.place, [factor]),
            None => factor,
        });
    }

    /// Divides it.
    pub fn over(&mut self, place: P, divisor: Formula<P>) {
        let dividend = self.product.take().unwrap_or(Formula::whole(1, place));
        self.product = Some(dividend.then(Operation::Divide, place, [divisor]));
    }

    /// Applies a scalar stage.
    pub fn stage(&mut self, stage: &Stage<P>) {
        match stage {
            Stage::Times(number) => self.times(Formula::of_number(number, self.place)),
            Stage::Over(place, number, _) => self.over(*place, Formula::of_number(number, *place)),
            Stage::Minus(place) => self.sign = self.sign.xor(Some(*place)),
        }
    }

    /// The product.
    pub fn finish(self) -> Formula<P> {
        let product = self.product.unwrap_or(Formula::whole(1, self.place));
        self.sign.into_iter().fold(product, |product, place| product.then(Operation::Negate, place, []))
    }
}
