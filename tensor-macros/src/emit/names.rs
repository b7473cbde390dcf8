//! The local variables of an expansion, named after what the user wrote.

use crate::ast::{Role, Target};
use crate::checked::Statement;
use crate::rust::{Reach, Rust};
use einsmith_plan::Label;
use proc_macro2::{Ident, Span};
use std::collections::BTreeSet;

/// The span for generated code that stands for the token at `span`: errors point there, while
/// names and lints stay the macro's own.
pub(crate) fn at(span: Span) -> Span {
    Span::mixed_site().located_at(span)
}

/// Another variable that goes with `name`.
pub(crate) fn prefixed(prefix: &str, name: &Ident) -> Ident {
    quote::format_ident!("{prefix}_{name}", span = name.span())
}

/// Hands out each name once. The prefixes keep names clear of the user's constants.
#[derive(Clone, Default)]
pub(crate) struct Namer(BTreeSet<String>);

impl Namer {
    pub(crate) fn fresh(&mut self, prefix: &str, word: &str, span: Span) -> Ident {
        let base = if word.is_empty() { prefix.to_owned() } else { format!("{prefix}_{word}") };
        let mut candidates = std::iter::once(base.clone()).chain((2..).map(|count| format!("{base}_v{count}")));
        let name = candidates.find(|name| !self.0.contains(name)).expect("there is no last number");
        self.0.insert(name.clone());
        Ident::new(&name, at(span))
    }

    /// A name after the last field or variable that `rust` starts with.
    pub(crate) fn after(&mut self, prefix: &str, rust: &Rust) -> Ident {
        let paths = rust.paths(Reach::OutsideIndices);
        let word = paths.first().and_then(|path| path.names.last()).filter(|word| is_word(word));
        self.fresh(prefix, word.map_or("", String::as_str), rust.span())
    }
}

/// Whether `text` may follow a prefix in an identifier: `$crate`, or a literal after a dot, may not.
fn is_word(text: &str) -> bool {
    text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_' || !letter.is_ascii())
        && syn::parse_str::<Ident>(&format!("x_{text}")).is_ok()
}

pub(crate) struct Names {
    pub labels: Vec<Ident>,
    pub operands: Vec<Ident>,
    pub scalars: Vec<Ident>,
    pub constants: Vec<Ident>,
    /// The type of each call's value, and then its form.
    pub calls: Vec<Ident>,
    pub destination: Ident,
    /// The element type of each region.
    pub elements: Vec<Ident>,
    pub result_element: Ident,
    /// What `[..]` stands for.
    pub all_axes: Ident,
    /// Its resources, and then the executor that holds them.
    pub executor: Ident,
}

impl Names {
    pub(crate) fn new(statement: &Statement, namer: &mut Namer) -> Self {
        let word = |label| label_word(statement, Label(label));
        let prefix = |role| if matches!(role, Role::Position | Role::Offset) { "at" } else { "arg" };
        Self {
            labels: (0..statement.labels.len())
                .map(|label| namer.fresh("ix", &word(label), statement.labels[label].span))
                .collect(),
            operands: statement.operands.iter().map(|operand| namer.after("op", &operand.rust)).collect(),
            scalars: statement.scalars.iter().map(|scalar| namer.after("num", &scalar.0)).collect(),
            constants: statement.constants.iter().map(|(rust, role)| namer.after(prefix(*role), rust)).collect(),
            calls: statement.calls.iter().map(|call| namer.fresh("call", "", call.span)).collect(),
            destination: namer.fresh("out", "", destination_span(statement)),
            elements: (0..statement.regions).map(|_| namer.fresh("element", "", statement.span)).collect(),
            result_element: namer.fresh("element", "out", statement.span),
            all_axes: namer.fresh("axes", "", statement.span),
            executor: namer.fresh("cx", "", statement.span),
        }
    }
}

/// The token that stands for the destination: a new array's type, or else its name.
fn destination_span(statement: &Statement) -> Span {
    match &statement.target {
        Target::Let { named_type: Some(named), .. } | Target::Value { named_type: Some(named) } => {
            named.clone().into_iter().next().map_or(statement.span, |first| first.span())
        }
        Target::Let { name, .. } => name.span(),
        _ => statement.span,
    }
}

/// A label as part of an identifier: `m1` for `-1`.
pub(crate) fn label_word(statement: &Statement, label: Label) -> String {
    Some(statement.labels[label.0].spelling.replace('-', "m").replace("..", "run"))
        .filter(|word| is_word(word))
        .unwrap_or_default()
}
