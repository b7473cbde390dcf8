//! Calls, methods, fields, casts and reductions that apply to each element.

use super::cursor::Cursor;
use super::expression::{number_argument, sum};
use super::indices::{distinct_labels, label, matrix_labels};
use super::postfix::skip_generics;
use super::template::Template;
use super::vocabulary::{Content, Vocabulary, starts_reduction};
use crate::ast::{Atom, Grouping, Head, Sum, Symbol};
use crate::rust::{Rust, contents, group, is_punct, is_word};
use einsmith_plan::steps::{Exponent, Extreme, Function, MatrixFunction, Operation, Reduction};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenTree};
use syn::{Error, Result};

/// The last thing that a postfix expression does, and what it does it to.
pub(super) enum Last<'a> {
    /// The second part starts with `as`.
    Cast(&'a [TokenTree], &'a [TokenTree]),
    /// The second part is the dot and the name, with any generic arguments.
    Member(&'a [TokenTree], &'a [TokenTree], Option<&'a Group>),
    Call(&'a [TokenTree], &'a Group),
}

impl<'a> Last<'a> {
    pub(super) fn of(tokens: &'a [TokenTree]) -> Option<Self> {
        let last_outside_generics = |is_wanted: &dyn Fn(&TokenTree) -> bool| {
            let mut depth = 0isize;
            tokens.iter().rposition(|token| {
                depth += isize::from(is_punct(Some(token), '>')) - isize::from(is_punct(Some(token), '<'));
                depth == 0 && is_wanted(token)
            })
        };
        if let Some(place) = last_outside_generics(&|token| is_word(Some(token), "as")).filter(|&place| place > 0) {
            return Some(Self::Cast(&tokens[..place], &tokens[place..]));
        }
        let arguments = group(tokens.last(), Delimiter::Parenthesis);
        let before = &tokens[..tokens.len() - usize::from(arguments.is_some())];
        let is_name = |name: &[TokenTree]| name.len() == 2 || is_punct(name.get(2), ':') && is_punct(name.last(), '>');
        match last_outside_generics(&|token| is_punct(Some(token), '.')) {
            Some(dot) if dot > 0 && is_name(&before[dot..]) => {
                Some(Self::Member(&before[..dot], &before[dot..], arguments))
            }
            _ => arguments.filter(|_| !before.is_empty()).map(|arguments| Self::Call(before, arguments)),
        }
    }

    /// Whether its name is one of the notation's. `tokens` are all of it.
    pub(super) fn may_be_notation(&self, tokens: &[TokenTree]) -> bool {
        let mut names = Function::ALL.iter().map(|entry| entry.1).chain(["conj", "powi", "powf", "max", "min"]);
        starts_reduction(tokens) && tokens.len() == 3
            || self.named().is_some_and(|(name, _)| names.any(|known| name == known))
    }

    /// The name of a function or method, and its arguments with the receiver first. A field has no other name than `re` or `im`.
    fn named(&self) -> Option<(&'a Ident, Vec<Vec<TokenTree>>)> {
        match *self {
            Self::Call([TokenTree::Ident(name)], arguments) => Some((name, split_arguments(arguments))),
            Self::Member(receiver, [_, TokenTree::Ident(name)], arguments)
                if arguments.is_some() || name == "re" || name == "im" =>
            {
                Some((
                    name,
                    [receiver.to_vec()].into_iter().chain(arguments.into_iter().flat_map(split_arguments)).collect(),
                ))
            }
            _ => None,
        }
    }
}

/// The arguments between some parentheses.
pub(super) fn split_arguments(parentheses: &Group) -> Vec<Vec<TokenTree>> {
    let tokens = contents(parentheses);
    let (cursor, mut arguments) = (&mut Cursor::new(&tokens, parentheses.span()), Vec::new());
    while !cursor.is_empty() {
        let start = *cursor;
        cursor.take_word("move");
        if cursor.take("|").is_some() {
            while cursor.next().is_some_and(|token| !is_punct(Some(token), '|')) {}
        }
        while !cursor.is_empty() && !cursor.at(",") {
            if cursor.take("::").is_none() {
                cursor.skip();
            } else if cursor.at("<") {
                // Rust reports what is wrong with them.
                let _ = skip_generics(cursor);
            }
        }
        arguments.push(cursor.since(start).to_vec());
        cursor.skip();
    }
    arguments
}

/// The built-in function that a postfix expression ends in, if it does.
pub(super) fn built_in(tokens: &[TokenTree], vocabulary: &Vocabulary) -> Result<Option<Atom>> {
    let Some((name, arguments)) = Last::of(tokens).and_then(|last| last.named()) else { return Ok(None) };
    let (text, span) = (name.to_string(), name.span());
    let operation = match (text.as_str(), arguments.len()) {
        ("conj", 1) => return Ok(Some(Atom::Group(Grouping::Conj, number_argument(&arguments[0], span, vocabulary)?))),
        ("powi", 2) => return powi(&arguments, span, vocabulary).map(Some),
        ("powf", 2) => Operation::Powf,
        ("max", 2) => Operation::Extreme(Extreme::Max),
        ("min", 2) => Operation::Extreme(Extreme::Min),
        ("sum" | "prod" | "max" | "min" | "argmax" | "argmin", 1) => {
            return Err(Error::new(
                span,
                format!("name the labels that `{text}` runs over, as in `{text}[j](a[i,j])`"),
            ));
        }
        ("det" | "inv" | "expm", 1) if is_word(tokens.first(), &text) && holds_matrix(&arguments[0]) => {
            return Err(Error::new(span, format!("name the rows and the columns, as in `{text}[i; j](a[i,j])`")));
        }
        (_, count) => match Function::ALL.iter().find(|entry| entry.1 == text && count == 1) {
            Some(&(function, _)) => Operation::Function(function),
            None => return Ok(None),
        },
    };
    let arguments = arguments.iter().map(|argument| number_argument(argument, span, vocabulary));
    Ok(Some(Atom::Apply(Head::Operation(operation), span, arguments.collect::<Result<_>>()?)))
}

fn holds_matrix(tokens: &[TokenTree]) -> bool {
    group(tokens.last(), Delimiter::Bracket).is_some_and(|labels| contents(labels).len() > 1)
}

fn powi(arguments: &[Vec<TokenTree>], span: Span, vocabulary: &Vocabulary) -> Result<Atom> {
    let base = vec![number_argument(&arguments[0], span, vocabulary)?];
    let power =
        Rust::new(arguments[1].clone()).ok_or_else(|| Error::new(span, "expected a power, as in `x[i].powi(2)`"))?;
    if vocabulary.content(&arguments[1]) != Content::Rust {
        return Err(
            power.error("`powi` takes one power for all elements: for one that varies, write `powf(... as f64)`")
        );
    }
    let head = match power.spelling().parse() {
        Ok(literal) => Head::Operation(Operation::Powi(Exponent::Literal(literal))),
        Err(_) => Head::Powi(power),
    };
    Ok(Atom::Apply(head, span, base))
}

/// A postfix expression that holds notation, and is no operand.
pub(super) fn call(tokens: &[TokenTree], vocabulary: &Vocabulary) -> Result<Atom> {
    vocabulary.deeper(tokens[0].span(), || match notation_call(tokens, vocabulary)? {
        Some(atom) => Ok(atom),
        None => Ok(Template::of_call(tokens, vocabulary)?.into_number(tokens[0].span())),
    })
}

/// The same, unless it ends in the user's own Rust.
pub(super) fn notation_call(tokens: &[TokenTree], vocabulary: &Vocabulary) -> Result<Option<Atom>> {
    match tokens {
        [TokenTree::Ident(name), TokenTree::Group(labels), TokenTree::Group(inner)] if starts_reduction(tokens) => {
            let inner = Cursor::inside(inner, |cursor| sum(cursor, vocabulary))?;
            reduction(name, labels, inner).map(Some)
        }
        [hash, name] if is_punct(Some(hash), '#') => {
            let name = label(&mut Cursor::new(std::slice::from_ref(name), name.span()))?;
            Ok(Some(Template::of_atom(Atom::Counter(name.clone()), name.span).into_number(name.span)))
        }
        _ => built_in(tokens, vocabulary),
    }
}

fn reduction(name: &Ident, brackets: &Group, inner: Sum) -> Result<Atom> {
    let span = name.span();
    let Some(&(reduction, text)) = Reduction::ALL.iter().find(|entry| name == entry.1) else {
        let function =
            MatrixFunction::WRITTEN.into_iter().find(|function| name == function.name()).ok_or_else(|| {
                Error::new(span, "`eigh` is a statement of its own: `let (w[k], x[i,k]) = eigh[i; j](a[i,j]);`")
            })?;
        return Ok(Atom::Matrix(function, span, matrix_labels(name, brackets)?, inner));
    };
    let labels = distinct_labels(brackets, &format!("{text}[k](a[i,k])"))?;
    Ok(match reduction {
        Reduction::Sum => Atom::Group(Grouping::SumOver(labels), inner),
        Reduction::Position(_) if labels.len() > 1 => {
            let message = format!(
                "`{text}` takes one label: for a position among several axes, group them first, as in `let flat[(i,j)] = a[i,j]`"
            );
            return Err(Error::new(labels[1].span, message));
        }
        Reduction::Position(_) => {
            let position = Sum::of(Atom::Reduction(reduction, span, labels, inner), span);
            Template::of_atom(Atom::Apply(Head::Enter(Operation::Value), span, vec![position]), span).into_number(span)
        }
        _ => Atom::Reduction(reduction, span, labels, inner),
    })
}

/// `#delta[..]` or `#epsilon[..]`.
pub(super) fn symbol(name: &Ident, brackets: &Group) -> Result<Atom> {
    let labels = Cursor::inside(brackets, |cursor| cursor.list(label, "expected `,` between labels"))?;
    let error = |span, message: &str| Err(Error::new(span, message));
    match (name.to_string().as_str(), labels.len()) {
        ("delta" | "δ", 2) => Ok(Atom::Symbol(Symbol::Delta, name.span(), labels)),
        ("epsilon" | "ε", 2..=4) => Ok(Atom::Symbol(Symbol::Epsilon, name.span(), labels)),
        ("delta" | "δ", _) => error(
            brackets.span(),
            "`#delta` takes two labels: for more, multiply several, as in `#delta[i,j] * #delta[j,k]`",
        ),
        ("epsilon" | "ε", _) => error(brackets.span(), "`#epsilon` takes 2 to 4 labels, as in `#epsilon[i,j,k]`"),
        _ => error(
            name.span(),
            "only `#delta[i,j]` and `#epsilon[i,j,k]` take labels: an array of your own needs no `#`",
        ),
    }
}
