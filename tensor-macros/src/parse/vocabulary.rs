//! Tells notation from plain Rust, inside calls and conditions.

use crate::ast::{Atom, Statement};
use crate::limits::MAX_NESTING;
use crate::rust::{Path, Reach, Rust, contents, group, is_index, is_macro_call, is_punct, is_word, unraw};
use einsmith_plan::steps::Reduction;
use proc_macro2::{Delimiter, Span, TokenTree};
use std::cell::Cell;
use std::collections::BTreeSet;
use syn::{Error, Result};

/// What is known of a statement while its right side is parsed.
#[derive(Default)]
pub(super) struct Vocabulary {
    /// The labels that its notation uses, and `..` if it has that.
    pub labels: BTreeSet<String>,
    pub variables: Variables,
    depth: Cell<usize>,
}

/// What is differentiated, and so must not vanish into plain Rust.
#[derive(Clone, Default)]
pub(super) struct Variables {
    /// In `grad!`: the variables, and the `let`s that depend on them. On a tape: the numbers that `let`s have bound.
    pub known: Vec<Path>,
    /// On a tape, any other scalar may be one too.
    pub are_taped: bool,
}

impl Variables {
    /// Takes note of the names that `statement` binds.
    pub(super) fn bind(&mut self, statement: &Statement) {
        let vocabulary = Vocabulary::with_variables(self);
        let depends = statement.right.atoms().into_iter().any(|atom| match atom {
            Atom::Operand(rust, _) | Atom::Scalar(rust) => vocabulary.mentions_variable(rust),
            _ => false,
        });
        let varies = if self.are_taped { statement.indices.is_none() } else { depends };
        for name in statement.target.names() {
            let own = Path { names: vec![unraw(name)], span: name.span() };
            self.known.retain(|variable| !variable.overlaps(&own));
            self.known.extend(varies.then_some(own));
        }
    }
}

/// The most notation that some tokens hold.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Content {
    Rust,
    /// `#i`, and nothing else.
    Counters,
    Notation,
}

/// Whether the tokens start with a name and brackets that reduce the parentheses after them.
pub(super) fn starts_reduction(tokens: &[TokenTree]) -> bool {
    fn holds_labels(tokens: Vec<TokenTree>) -> bool {
        tokens.iter().any(|token| match token {
            TokenTree::Group(inner) => inner.delimiter() == Delimiter::Bracket || holds_labels(contents(inner)),
            other => is_punct(Some(other), '#'),
        })
    }
    let mut names = Reduction::ALL.iter().map(|entry| entry.1).chain(["det", "inv", "expm", "eigh"]);
    let inner = group(tokens.get(1), Delimiter::Bracket).and(group(tokens.get(2), Delimiter::Parenthesis));
    inner.is_some_and(|inner| {
        is_word(tokens.first(), "sum")
            || names.any(|name| is_word(tokens.first(), name)) && holds_labels(contents(inner))
    })
}

impl Vocabulary {
    pub(super) fn with_variables(variables: &Variables) -> Self {
        Self { variables: variables.clone(), ..Self::default() }
    }

    pub(super) fn content(&self, tokens: &[TokenTree]) -> Content {
        let (mut most, mut in_if) = (Content::Rust, false);
        for (place, token) in tokens.iter().enumerate() {
            // A closure's body is its own, and may bind a label's name. It takes the arguments after it along.
            let before = place.checked_sub(1).map(|before| &tokens[before]);
            if is_punct(Some(token), '|') && (before.is_none() || is_punct(before, ',') || is_word(before, "move")) {
                break;
            }
            in_if |= is_word(Some(token), "if");
            let follows_dot = is_punct(before, '.');
            most = most.max(match token {
                TokenTree::Group(_) if is_macro_call(tokens, place) => Content::Rust,
                TokenTree::Group(inner) => match inner.delimiter() {
                    Delimiter::Bracket if is_index(tokens, place) && self.are_labels(tokens, place) => {
                        Content::Notation
                    }
                    Delimiter::Bracket | Delimiter::Parenthesis => self.content(&contents(inner)),
                    Delimiter::Brace if in_if => self.content(&contents(inner)),
                    Delimiter::Brace | Delimiter::None => Content::Rust,
                },
                _ if is_punct(Some(token), '#') && matches!(tokens.get(place + 1), Some(TokenTree::Ident(_))) => {
                    let has_labels = group(tokens.get(place + 2), Delimiter::Bracket).is_some();
                    if has_labels { Content::Notation } else { Content::Counters }
                }
                _ if !follows_dot && starts_reduction(&tokens[place..]) => Content::Notation,
                _ => Content::Rust,
            });
        }
        most
    }

    /// Whether the index at `place` holds what plain Rust cannot mean.
    fn are_labels(&self, tokens: &[TokenTree], place: usize) -> bool {
        let inside = group(tokens.get(place), Delimiter::Bracket).map(contents).unwrap_or_default();
        let has = |symbol| inside.iter().any(|token| is_punct(Some(token), symbol));
        match &inside[..] {
            [] => true,
            [minus, TokenTree::Literal(number)] if is_punct(Some(minus), '-') => {
                self.labels.contains("..") || self.labels.contains(&format!("-{number}"))
            }
            [first, second] if is_punct(Some(first), '.') && is_punct(Some(second), '.') => {
                let is_path = |token: &&TokenTree| matches!(token, TokenTree::Ident(_)) || is_punct(Some(token), '.');
                self.labels.contains("..") && !is_punct(tokens[..place].iter().rfind(|token| !is_path(token)), '&')
            }
            _ => has(',') && !has('<') && !has('|') || self.names_label(&inside),
        }
    }

    fn names_label(&self, tokens: &[TokenTree]) -> bool {
        tokens.iter().enumerate().any(|(place, token)| match token {
            TokenTree::Ident(name) => {
                let before = |distance: usize| place.checked_sub(distance).map(|place| &tokens[place]);
                let is_member = is_punct(before(1), ':') || is_punct(before(1), '.') && !is_punct(before(2), '.');
                !is_member && self.labels.contains(&unraw(name))
            }
            TokenTree::Group(inner) => {
                matches!(inner.delimiter(), Delimiter::Parenthesis | Delimiter::Bracket)
                    && self.names_label(&contents(inner))
            }
            _ => false,
        })
    }

    /// Whether `rust` uses a variable of `grad!`, without being one.
    pub(super) fn uses_variable(&self, rust: &Rust) -> bool {
        let is_variable = |own: Path| self.variables.known.iter().any(|variable| variable.names == own.names);
        self.mentions_variable(rust) && !rust.as_item().is_some_and(is_variable)
    }

    pub(super) fn mentions_variable(&self, rust: &Rust) -> bool {
        let is_variable = |path: &Path| self.variables.known.iter().any(|variable| variable.overlaps(path));
        !self.variables.known.is_empty() && rust.paths(Reach::Items).iter().any(is_variable)
    }

    /// As [`Self::content`], where a condition on a variable of `grad!` is notation.
    pub(super) fn content_of_condition(&self, tokens: &[TokenTree]) -> Content {
        let varies = Rust::new(tokens.to_vec()).is_some_and(|rust| self.mentions_variable(&rust));
        if varies { Content::Notation } else { self.content(tokens) }
    }

    /// Runs `parse` one level down. Chains of methods and of `else` nest with no brackets to count.
    pub(super) fn deeper<V>(&self, span: Span, parse: impl FnOnce() -> Result<V>) -> Result<V> {
        if self.depth.get() >= 2 * MAX_NESTING {
            return Err(Error::new(
                span,
                format!("calls and conditions may nest at most {MAX_NESTING} deep: split this with `let`"),
            ));
        }
        self.depth.set(self.depth.get() + 1);
        let parsed = parse();
        self.depth.set(self.depth.get() - 1);
        parsed
    }
}
