//! A statement whose labels are known to make sense. Conjugation has moved down to its leaves.

use crate::ast::{self, Assignment, Ends, Name, Piece, Role, Symbol, Target};
use crate::rust::Rust;
pub(crate) use einsmith_plan::steps::{Leaf, Leaves, Region};
use einsmith_plan::steps::{MatrixFunction, Operation, Reduction, Sides};
use einsmith_plan::{Label, Size};
use proc_macro2::{Ident, Span};

pub(crate) type Affine = ast::Affine<Label, usize>;
pub(crate) type Number = einsmith_plan::steps::Number<Span>;
pub(crate) type Stage = einsmith_plan::steps::Stage<Span>;

/// The input of one macro call.
pub(crate) struct Block {
    pub statements: Vec<Statement>,
    /// The variables whose tuple is the macro's value, if it ends in a factorisation without names.
    pub tuple: Option<Vec<Ident>>,
}

pub(crate) struct Statement {
    pub span: Span,
    pub target: Target,
    /// The axes of the destination, or of a factorisation's argument.
    pub left: Vec<Axis>,
    /// Whether the left side has no brackets.
    pub is_number: bool,
    /// The first occurrence of each label. Summed labels of different terms are different labels.
    pub labels: Vec<Name>,
    /// In source order.
    pub operands: Vec<Operand>,
    pub scalars: Vec<(Rust, Region)>,
    /// The other Rust that is evaluated once.
    pub constants: Vec<(Rust, Role)>,
    pub calls: Vec<Call>,
    /// How many regions there are. The first is the whole statement's, and each comes before those inside it.
    pub regions: usize,
    pub terms: Vec<Product>,
    pub extents: Extents,
    pub hints: Hints,
    pub resources: Resources,
    /// The tape that records it.
    pub tape: Option<Rust>,
}

impl Statement {
    /// Whether it cannot do without the feature `linalg`.
    pub(crate) fn needs_linalg(&self) -> bool {
        let has_no_closed_form = |factor: &Factor| matches!(factor, Factor::Matrix(function, _, sides, _) if !has_closed_form(*function, sides));
        matches!(self.target, Target::Factors(_))
            || self.terms.iter().flat_map(|term| all_factors(&term.factors)).any(has_no_closed_form)
    }

    pub(crate) fn axes(&self, array: Array) -> &[Axis] {
        match array {
            Array::Operand(index) => &self.operands[index].axes,
            Array::Destination => &self.left,
        }
    }

    /// Whether `axes` are more than labels that count from the start of their axes, and positions.
    pub(crate) fn needs_window(&self, axes: &[Axis]) -> bool {
        axes.iter().any(|axis| match axis {
            Axis::Label(label, _) => self.extents.interior.iter().any(|interior| interior.0 == *label),
            Axis::Position(_) => false,
            _ => true,
        })
    }

    /// Whether `axes` are those of `[..]`.
    pub(crate) fn is_all_axes(&self, axes: &[Axis]) -> bool {
        matches!(axes.first(), Some(Axis::Label(label, _)) if self.labels[label.0].is_of_all_axes())
    }

    /// Whether the right side must be complete before the destination is borrowed.
    pub(crate) fn overlaps(&self) -> bool {
        self.operands.iter().any(|operand| operand.alias == Alias::Overlapping)
    }

    /// Whether it is `*=` or `/=`.
    pub(crate) fn multiplies(&self) -> bool {
        matches!(self.target, Target::Existing(_, Assignment::Multiply | Assignment::Divide(_)))
    }

    /// Whether steps write the destination through indices that no view stands for.
    pub(crate) fn scatters(&self) -> bool {
        self.left.iter().any(|axis| !axis.is_view() || axis.may_repeat())
    }
}

/// Whether small extents spare this function the library.
pub(crate) fn has_closed_form(function: MatrixFunction, sides: &Sides<Label>) -> bool {
    function.name() != "expm" && sides.matrix().len() == 2
}

/// The user's Rust that runs for each element. Its constants are places in [`Statement::constants`].
pub(crate) struct Call {
    pub pieces: Vec<Piece<usize>>,
    /// Where its value counts as a number, unless it is a condition.
    pub region: Option<Region>,
    pub span: Span,
}

/// Constants are places in [`Statement::constants`].
#[derive(Clone)]
pub(crate) enum Axis {
    Label(Label, Span),
    Position(usize),
    Affine(Ends, Affine),
    Range(Label, usize, Span),
    Group(Vec<Label>),
    /// The operand that holds the positions, and its labels.
    Gather(usize, Vec<Label>),
}

impl Axis {
    /// Each once.
    pub(crate) fn labels(&self) -> Vec<Label> {
        match self {
            Self::Label(label, _) | Self::Range(label, ..) => vec![*label],
            Self::Position(_) => Vec::new(),
            Self::Affine(_, affine) => distinct(affine.terms.iter().filter_map(|term| term.label)),
            Self::Group(labels) | Self::Gather(_, labels) => labels.clone(),
        }
    }

    /// Whether strides alone can stand for it.
    pub(crate) fn is_view(&self) -> bool {
        !matches!(self, Self::Gather(..) | Self::Affine(Ends::Wrap | Ends::Pad, _))
    }

    /// Whether its spelling shows that it could name one position twice.
    pub(crate) fn may_repeat(&self) -> bool {
        matches!(self, Self::Gather(..)) || matches!(self, Self::Affine(..)) && self.labels().len() > 1
    }
}

/// Each label among `axes`, once.
pub(crate) fn labels_of(axes: &[Axis]) -> Vec<Label> {
    distinct(axes.iter().flat_map(Axis::labels))
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Array {
    Operand(usize),
    Destination,
}

/// An array and one of its axes.
pub(crate) type Site = (Array, usize);

/// How labels get their extents, beyond standing alone on an axis, and what those must meet.
#[derive(Default)]
pub(crate) struct Extents {
    /// These come before any array.
    pub given: Vec<(Label, Given)>,
    /// These come after, in order.
    pub rules: Vec<Rule>,
    /// `#[interior]`: each label that it narrows, and the axes that do.
    pub interior: Vec<(Label, Vec<Site>)>,
    /// The labels that may not be empty, each with its reduction.
    pub filled: Vec<(Label, Reduction)>,
    /// The matrices that functions are taken of.
    pub square: Vec<(MatrixFunction, Sides<Label>)>,
    /// Whether nested operands fix every extent of a new array.
    pub are_typed: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Given {
    /// By this attribute or symbol.
    Literal(usize, &'static str),
    Constant(usize),
}

pub(crate) enum Rule {
    /// The second label has the extent of the first, under this symbol or function.
    Equal(Label, Label, &'static str),
    /// What is left of a group's axis.
    Quotient(Label, Site),
    /// A part of a group that only an axis which remembers its parts can split.
    Part(Label, Site),
    /// The largest that stays on these axes.
    Bounded(Label, Vec<Site>),
    /// That of an axis that wraps or is padded.
    Whole(Label, Site),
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
    pub region: Region,
    /// Whether it holds the positions of another array.
    pub is_index: bool,
    /// Its place among the factors, which `conj` reverses. Only fermions care.
    pub place: usize,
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
    /// Several terms in parentheses. One at least holds an operand.
    Sum(Vec<Product>),
    /// A division by terms that hold an operand.
    Over(Span, Vec<Product>),
    Apply(Operation, Span, Vec<Vec<Product>>),
    Counter(Label),
    /// Any but a sum, over these labels.
    Reduction(Reduction, Span, Vec<Label>, Vec<Product>),
    Symbol(Symbol, Span, Vec<Label>),
    /// With the labels of the rows and the columns.
    Matrix(MatrixFunction, Span, Sides<Label>, Vec<Product>),
}

impl Factor {
    pub(crate) fn into_stage(self) -> Option<Stage> {
        match self {
            Self::Stage(stage) => Some(stage),
            _ => None,
        }
    }

    /// The factors directly inside it.
    fn inner(&self) -> Vec<&Self> {
        let terms = match self {
            Self::Group(factors) => return factors.iter().collect(),
            Self::Apply(.., arguments) => return arguments.iter().flatten().flat_map(|term| &term.factors).collect(),
            Self::Sum(terms) | Self::Over(_, terms) | Self::Reduction(.., terms) | Self::Matrix(.., terms) => terms,
            _ => return Vec::new(),
        };
        terms.iter().flat_map(|term| &term.factors).collect()
    }
}

/// `factors` and all the factors inside them, in source order.
pub(crate) fn all_factors(factors: &[Factor]) -> Vec<&Factor> {
    factors_until(factors, &|_| false)
}

/// The same, without those that `is_left_out` or what they hold.
pub(crate) fn factors_until<'a>(factors: &'a [Factor], is_left_out: &dyn Fn(&Factor) -> bool) -> Vec<&'a Factor> {
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(factors.iter().rev()));
    while let Some(factor) = pending.pop() {
        if !is_left_out(factor) {
            found.push(factor);
            pending.extend(factor.inner().into_iter().rev());
        }
    }
    found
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
    for factor in all_factors(factors) {
        match factor {
            Factor::Leaf(leaf) => leaves.operands.push(leaf.index),
            Factor::Stage(stage) => leaves.add_stage(stage),
            _ => {}
        }
    }
    leaves
}

/// The labels that any of `terms` leaves open.
pub(crate) fn open_labels(terms: &[Product]) -> Vec<Label> {
    distinct(terms.iter().flat_map(|term| term.open.iter().copied()))
}

/// The labels that `factors` show to the term around them, or sum between them, given those of each leaf.
pub(crate) fn labels_in(factors: &[Factor], of_leaf: &dyn Fn(usize) -> Vec<Label>) -> Vec<Label> {
    let without =
        |terms, scoped: &[Label]| open_labels(terms).into_iter().filter(|label| !scoped.contains(label)).collect();
    distinct(factors.iter().flat_map(|factor| match factor {
        Factor::Leaf(leaf) => of_leaf(leaf.index),
        Factor::Stage(_) => Vec::new(),
        Factor::Group(inner) => labels_in(inner, of_leaf),
        Factor::Matrix(MatrixFunction::Determinant, _, sides, terms) => without(terms, &sides.labels),
        Factor::Sum(terms) | Factor::Over(_, terms) | Factor::Matrix(.., terms) => open_labels(terms),
        Factor::Apply(.., arguments) => arguments.iter().flat_map(|terms| open_labels(terms)).collect(),
        Factor::Counter(label) => vec![*label],
        Factor::Symbol(.., labels) => labels.clone(),
        Factor::Reduction(_, _, labels, terms) => without(terms, labels),
    }))
}
