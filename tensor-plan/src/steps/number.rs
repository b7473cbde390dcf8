//! The scalars that scale a step.

use crate::Label;
use alloc::vec::Vec;

/// An operand or a scalar.
#[derive(Clone, Copy)]
pub struct Leaf {
    /// Its place in the statement's list.
    pub index: usize,
    /// Whether it is conjugated as it is read.
    pub conjugated: bool,
}

/// A number with no suffix, which takes the statement's real type.
#[derive(Clone, Copy)]
pub enum Literal {
    /// Written with no point or exponent.
    Integer(u128),
    /// Any other.
    Float(f64),
}

/// Something done to the product so far.
#[derive(Clone)]
pub enum Stage<P> {
    /// A multiplication.
    Times(Number<P>),
    /// A division, with the labels to its left that an enclosing `sum` adds up only after it.
    Over(P, Number<P>, Vec<Label>),
    /// A negation.
    Minus(P),
}

/// An expression with no operand.
#[derive(Clone)]
pub enum Number<P> {
    /// One of the user's values.
    Scalar(Leaf),
    /// A constant.
    Literal(Literal, P),
    /// The stages, applied to one.
    Product(Vec<Stage<P>>),
    /// The terms, added up.
    Sum(Vec<Number<P>>),
}

/// The operands and scalars in an expression.
#[derive(Clone, Default)]
pub struct Leaves {
    /// By their places in the statement.
    pub operands: Vec<usize>,
    /// Likewise.
    pub scalars: Vec<usize>,
    /// The calls of the user's Rust, likewise.
    pub calls: Vec<usize>,
}

impl Leaves {
    /// The scalars in `stages`.
    pub fn of_stages<P>(stages: &[Stage<P>]) -> Self {
        let mut leaves = Self::default();
        stages.iter().for_each(|stage| leaves.add_stage(stage));
        leaves
    }

    /// Adds those of another expression.
    pub fn extend(&mut self, other: Self) {
        for (own, others) in
            [(&mut self.operands, other.operands), (&mut self.scalars, other.scalars), (&mut self.calls, other.calls)]
        {
            for index in others {
                if !own.contains(&index) {
                    own.push(index);
                }
            }
        }
    }

    /// Adds the scalars in `stage`.
    pub fn add_stage<P>(&mut self, stage: &Stage<P>) {
        if let Stage::Times(number) | Stage::Over(_, number, _) = stage {
            self.add_number(number);
        }
    }

    pub(super) fn add_number<P>(&mut self, number: &Number<P>) {
        match number {
            Number::Scalar(leaf) => self.scalars.push(leaf.index),
            Number::Literal(..) => {}
            Number::Product(stages) => stages.iter().for_each(|stage| self.add_stage(stage)),
            Number::Sum(terms) => terms.iter().for_each(|term| self.add_number(term)),
        }
    }
}
