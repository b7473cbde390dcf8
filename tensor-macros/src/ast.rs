//! Statements as they are written.

use crate::rust::Rust;
use einsmith_plan::Size;
pub(crate) use einsmith_plan::steps::Literal;
use einsmith_plan::steps::{MatrixFunction, Operation, Reduction, Sides};
use proc_macro2::{Ident, Span, TokenStream};

/// The input of one macro call.
pub(crate) struct Block {
    /// From `#![...]`.
    pub attributes: Attributes,
    pub statements: Vec<Statement>,
    /// The variables whose tuple is the macro's value, if it ends in a factorisation without names.
    pub tuple: Option<Vec<Ident>>,
}

pub(crate) struct Statement {
    pub attributes: Attributes,
    pub target: Target,
    /// The brackets on the left; none for a number.
    pub indices: Option<LeftIndices>,
    pub right: Sum,
    /// The first token after the attributes.
    pub span: Span,
    /// Whether it only puts the axes of a factorisation's result in the order written, so that no hint is meant for it.
    pub rearranges: bool,
}

#[derive(Clone)]
pub(crate) enum Target {
    /// `c[i] = ...`, `+=`, `-=`, `*=` or `/=`.
    Existing(Rust, Assignment),
    /// `let mut c[i]: Type = ...`
    Let { mutability: Option<Ident>, name: Ident, named_type: Option<TokenStream> },
    /// `[i]: Type = ...`, or a bare right side.
    Value { named_type: Option<TokenStream> },
    /// `let (u[a,k], s[k], v[k,b]) = svd(...)`. The statement's indices and right side are those of the argument.
    Factors(Factorisation),
}

impl Target {
    /// The type that it names for a new array.
    pub(crate) fn named_type(&self) -> Option<&TokenStream> {
        match self {
            Self::Let { named_type, .. } | Self::Value { named_type } => named_type.as_ref(),
            _ => None,
        }
    }

    /// The variables that it binds.
    pub(crate) fn names(&self) -> Vec<&Ident> {
        match self {
            Self::Let { name, .. } => vec![name],
            Self::Factors(factorisation) => factorisation.results.iter().map(|result| &result.name).collect(),
            _ => Vec::new(),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Factorisation {
    pub method: Method,
    pub span: Span,
    pub sides: Sides<Name>,
    pub truncation: Option<Rust>,
    pub results: Vec<Binding>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Method {
    Svd,
    Qr,
    Eigh,
}

impl Method {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Svd => "svd",
            Self::Qr => "qr",
            Self::Eigh => "eigh",
        }
    }
}

/// One result of a factorisation.
#[derive(Clone)]
pub(crate) struct Binding {
    pub part: Part,
    pub mutability: Option<Ident>,
    pub name: Ident,
}

/// What a factorisation can give. The axes of the batch come first.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    /// The rows, and then the new label.
    Left,
    Values,
    /// The new label, and then the columns.
    Right,
    /// The discarded weight of the whole batch, a number.
    Discarded,
    /// That of each matrix.
    EachDiscarded,
}

#[derive(Clone, Copy)]
pub(crate) enum Assignment {
    Overwrite,
    Add,
    Subtract(Span),
    Multiply,
    Divide(Span),
}

pub(crate) enum LeftIndices {
    Listed(Vec<Index>),
    /// `[..]`: NCON's open labels, or all axes.
    Dots(Span),
}

/// What stands for one axis between brackets.
#[derive(Clone)]
pub(crate) enum Index {
    Label(Name),
    /// `{expr}`
    Position(Rust),
    Affine(Ends, Affine<Name, Rust>),
    /// `i in ..o`
    Range(Name, Rust),
    /// `(a,s)`
    Group(Vec<Name>),
    /// `conn[e,a]`
    Gather(Rust, Vec<Index>),
}

/// What an affine index finds beyond the ends of its axis.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ends {
    Error,
    Wrap,
    Pad,
}

/// A sum of terms with labels `L` and Rust values `C`.
#[derive(Clone)]
pub(crate) struct Affine<L, C> {
    pub terms: Vec<AffineTerm<L, C>>,
    pub span: Span,
}

/// The product of its parts.
#[derive(Clone)]
pub(crate) struct AffineTerm<L, C> {
    pub factor: i32,
    pub constant: Option<C>,
    pub label: Option<L>,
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

    /// The labels that `..` stands for: one for each run of axes that the arrays store in order.
    pub(crate) fn all_axes(span: Span) -> Vec<Self> {
        (0..crate::limits::AXIS_RUNS).map(|run| Self { spelling: format!("..{run}"), span }).collect()
    }

    pub(crate) fn is_of_all_axes(&self) -> bool {
        self.spelling.starts_with("..")
    }

    /// The spelling for messages.
    pub(crate) fn text(&self) -> &str {
        if self.is_of_all_axes() { ".." } else { &self.spelling }
    }
}

pub(crate) struct Sum(pub Vec<Term>);

impl Sum {
    pub(crate) fn of(atom: Atom, span: Span) -> Self {
        Self(vec![Term { factors: vec![Factor::Times(atom)], span }])
    }

    /// Every atom in it, at any depth.
    pub(crate) fn atoms(&self) -> Vec<&Atom> {
        let mut found = Vec::new();
        for factor in self.0.iter().flat_map(|term| &term.factors) {
            if let Factor::Times(atom) | Factor::Over(_, atom) = factor {
                found.push(atom);
                found.extend(atom.arguments().iter().flat_map(Self::atoms));
            }
        }
        found
    }

    /// Every occurrence of a label, but in the brackets of a reduction.
    pub(crate) fn names(&self) -> impl Iterator<Item = &Name> {
        self.atoms().into_iter().flat_map(Atom::names)
    }
}

/// Each occurrence of a label among `indices`. One index holds a label once.
pub(crate) fn names(indices: &[Index]) -> Vec<&Name> {
    let mut found = Vec::new();
    for index in indices {
        let own: Vec<_> = match index {
            Index::Label(name) | Index::Range(name, _) => vec![name],
            Index::Position(_) => Vec::new(),
            Index::Affine(_, affine) => affine.terms.iter().filter_map(|term| term.label.as_ref()).collect(),
            Index::Group(labels) => labels.iter().collect(),
            Index::Gather(_, inner) => names(inner),
        };
        let mut seen = std::collections::BTreeSet::new();
        found.extend(own.into_iter().filter(|name| seen.insert(&name.spelling)));
    }
    found
}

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
    Apply(Head, Span, Vec<Sum>),
    /// `#i`, which stands only in the hole of a call.
    Counter(Name),
    /// Any but `sum`.
    Reduction(Reduction, Span, Vec<Name>, Sum),
    Symbol(Symbol, Span, Vec<Name>),
    /// With the labels of the rows and the columns.
    Matrix(MatrixFunction, Span, Sides<Name>, Sum),
}

impl Atom {
    /// The sums directly inside it.
    pub(crate) fn arguments(&self) -> &[Sum] {
        match self {
            Self::Group(_, inner) | Self::Reduction(.., inner) | Self::Matrix(.., inner) => std::slice::from_ref(inner),
            Self::Apply(.., arguments) => arguments,
            _ => &[],
        }
    }

    /// The labels that it holds itself.
    pub(crate) fn names(&self) -> Vec<&Name> {
        match self {
            Self::Operand(_, indices) => names(indices),
            Self::Counter(name) => vec![name],
            Self::Symbol(.., labels) => labels.iter().collect(),
            Self::Matrix(MatrixFunction::Determinant, ..) => Vec::new(),
            Self::Matrix(_, _, sides, _) => sides.labels.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// The labels that it names for its arguments.
    pub(crate) fn scoped(&self) -> &[Name] {
        match self {
            Self::Group(Grouping::SumOver(labels), _) | Self::Reduction(_, _, labels, _) => labels,
            Self::Matrix(_, _, sides, _) => &sides.labels,
            _ => &[],
        }
    }
}

/// What is applied to each element.
pub(crate) enum Head {
    Operation(Operation),
    /// `powi`, with a power that is no literal.
    Powi(Rust),
    /// An operation that gives a plain value, on numbers of a type of their own.
    Enter(Operation),
    /// The user's Rust. Its arguments are plain values.
    Call(Vec<Piece<(Rust, Role)>>, Use),
}

/// What the value of the user's Rust is taken as.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Use {
    Number,
    Condition,
}

/// A part of the user's Rust that runs for each element, with constants `C`.
#[derive(Clone)]
pub(crate) enum Piece<C> {
    Text(TokenStream),
    Parentheses(Vec<Piece<C>>),
    Constant(C),
    /// The next argument.
    Hole,
}

/// What some plain Rust, which is evaluated once, is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// An axis's position, or a label's extent: a `usize`.
    Position,
    /// A number of any integer type in an affine index.
    Offset,
    /// The power in `powi`.
    Exponent,
    /// What a factorisation keeps.
    Truncation,
    /// An argument of the user's Rust.
    Argument,
    /// A function, a receiver or a range.
    Borrowed,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Symbol {
    Delta,
    Epsilon,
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
    pub tape: Option<Rust>,
    pub backend: Option<Rust>,
    pub serial: bool,
    pub extents: Option<Vec<(Name, Rust)>>,
    pub interior: Option<Span>,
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
