//! Statements as they are written.

use crate::rust::Rust;
use einsmith_plan::Size;
pub(crate) use einsmith_plan::steps::Literal;
use proc_macro2::{Ident, Span, TokenStream};

/// The input of one macro call.
pub(crate) struct Block {
    /// From `#![...]`.
    pub attributes: Attributes,
    pub statements: Vec<Statement>,
}

pub(crate) struct Statement {
    pub attributes: Attributes,
    pub target: Target,
    /// The brackets on the left; none for a number.
    pub indices: Option<LeftIndices>,
    pub right: Sum,
    /// The first token after the attributes.
    pub span: Span,
}

#[derive(Clone)]
pub(crate) enum Target {
    /// `c[i] = ...`, `+=` or `-=`.
    Existing(Rust, Assignment),
    /// `let mut c[i]: Type = ...`
    Let { mutability: Option<Ident>, name: Ident, named_type: Option<TokenStream> },
    /// `[i]: Type = ...`, or a bare right side.
    Value { named_type: Option<TokenStream> },
}

#[derive(Clone, Copy)]
pub(crate) enum Assignment {
    Overwrite,
    Add,
    Subtract(Span),
}

pub(crate) enum LeftIndices {
    Listed(Vec<Index>),
    /// `[..]`
    Ncon(Span),
}

/// What stands for one axis between brackets.
#[derive(Clone)]
pub(crate) enum Index {
    Label(Name),
    /// `{expr}`
    Position(Rust),
}

/// One occurrence of a label.
#[derive(Clone)]
pub(crate) struct Name {
    pub spelling: String,
    pub span: Span,
}

impl Name {
    /// The value of an integer label.
    pub(crate) fn integer(&self) -> Option<i64> {
        self.spelling.parse().ok()
    }
}

pub(crate) struct Sum(pub Vec<Term>);

pub(crate) struct Term {
    pub factors: Vec<Factor>,
    pub span: Span,
}

pub(crate) enum Factor {
    Times(Atom),
    /// `/ atom`, with the span of the `/`.
    Over(Span, Atom),
    /// A unary or binary `-`, which negates its term.
    Minus(Span),
}

pub(crate) enum Atom {
    Operand(Rust, Vec<Index>),
    Scalar(Rust),
    Literal(Literal, Span),
    /// Parentheses, plain or after `conj` or `sum[..]`.
    Group(Grouping, Sum),
}

pub(crate) enum Grouping {
    Plain,
    Conj,
    SumOver(Vec<Name>),
}

#[derive(Clone, Default)]
pub(crate) struct Attributes {
    pub order: Option<Vec<Name>>,
    pub sizes: Option<Vec<SizeHint>>,
    pub workspace: Option<Rust>,
    pub backend: Option<Rust>,
    pub serial: bool,
}

/// `pattern = size`
#[derive(Clone)]
pub(crate) struct SizeHint {
    pub pattern: Pattern,
    pub size: Size,
    pub span: Span,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Pattern {
    Exact(String),
    /// `D*`
    Prefix(String),
    /// `_`
    Rest,
}
