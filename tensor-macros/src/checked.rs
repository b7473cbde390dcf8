//! A statement whose labels are known to make sense. Conjugation has moved down to its leaves.

use crate::ast::{Name, Target};
use crate::rust::Rust;
pub(crate) use einsmith_plan::steps::{Leaf, Leaves};
use einsmith_plan::{Label, Size};
use proc_macro2::Span;

pub(crate) type Number = einsmith_plan::steps::Number<Span>;
pub(crate) type Stage = einsmith_plan::steps::Stage<Span>;

pub(crate) struct Statement {
    pub span: Span,
    pub target: Target,
    /// The axes of the destination.
    pub left: Vec<Axis>,
    /// Whether the left side has no brackets.
    pub is_number: bool,
    /// The first occurrence of each label. Summed labels of different terms are different labels.
    pub labels: Vec<Name>,
    /// In source order.
    pub operands: Vec<Operand>,
    pub scalars: Vec<Rust>,
    pub positions: Vec<Rust>,
    pub terms: Vec<Product>,
    pub hints: Hints,
    pub resources: Resources,
}

#[derive(Clone, Copy)]
pub(crate) enum Axis {
    Label(Label, Span),
    /// An index into [`Statement::positions`].
    Position(usize),
}

/// The label of each axis that has one.
pub(crate) fn labels_along(axes: &[Axis]) -> Vec<Label> {
    let label = |axis: &Axis| match *axis {
        Axis::Label(label, _) => Some(label),
        Axis::Position(_) => None,
    };
    axes.iter().filter_map(label).collect()
}

/// Each label among `axes`, once.
pub(crate) fn labels_of(axes: &[Axis]) -> Vec<Label> {
    distinct(labels_along(axes))
}

/// The first of each label, in order.
pub(crate) fn distinct(labels: impl IntoIterator<Item = Label>) -> Vec<Label> {
    let mut seen = std::collections::BTreeSet::new();
    labels.into_iter().filter(|&label| seen.insert(label)).collect()
}

pub(crate) struct Operand {
    pub rust: Rust,
    pub axes: Vec<Axis>,
    pub alias: Alias,
}

/// What an operand has to do with the destination.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Alias {
    /// Nothing, or else the borrow checker says so.
    Separate,
    /// It is the destination, so both are read through one borrow.
    Same,
    /// It comes from the destination's variable, so its borrow must end before that is borrowed.
    Overlapping,
}

/// One term.
#[derive(Clone)]
pub(crate) struct Product {
    pub factors: Vec<Factor>,
    /// The labels that it does not sum.
    pub open: Vec<Label>,
    pub span: Span,
}

#[derive(Clone)]
pub(crate) enum Factor {
    Leaf(Leaf),
    /// A division always has an operand to its left.
    Stage(Stage),
    /// One term in parentheses, which holds an operand.
    Group(Vec<Factor>),
    /// Several terms in parentheses, with the same open labels. One at least holds an operand.
    Sum(Vec<Product>),
}

impl Factor {
    pub(crate) fn into_stage(self) -> Option<Stage> {
        match self {
            Self::Stage(stage) => Some(stage),
            _ => None,
        }
    }
}

/// What `#[order]` and `#[sizes]` say about a statement's labels.
#[derive(Default)]
pub(crate) struct Hints {
    pub order: Vec<Label>,
    /// One for each label.
    pub sizes: Option<Vec<Size>>,
}

/// `#[workspace]`, `#[backend]` and `#[serial]`.
pub(crate) struct Resources {
    pub workspace: Option<Rust>,
    pub backend: Option<Rust>,
    pub serial: bool,
}

/// The operands and scalars in some factors.
pub(crate) fn leaves_in(factors: &[Factor]) -> Leaves {
    let mut leaves = Leaves::default();
    for factor in factors {
        match factor {
            Factor::Leaf(leaf) => leaves.operands.push(leaf.index),
            Factor::Stage(stage) => leaves.add_stage(stage),
            Factor::Group(inner) => leaves.extend(leaves_in(inner)),
            Factor::Sum(terms) => terms.iter().for_each(|term| leaves.extend(leaves_in(&term.factors))),
        }
    }
    leaves
}

/// The labels that `factors` show to the term around them, or sum between them.
pub(crate) fn labels_in(factors: &[Factor], operands: &[Operand]) -> Vec<Label> {
    distinct(factors.iter().flat_map(|factor| match factor {
        Factor::Leaf(leaf) => labels_of(&operands[leaf.index].axes),
        Factor::Stage(_) => Vec::new(),
        Factor::Group(inner) => labels_in(inner, operands),
        Factor::Sum(terms) => terms[0].open.clone(),
    }))
}
