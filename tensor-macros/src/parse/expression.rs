//! The right side of a statement.

use super::call::{built_in, call, symbol};
use super::cursor::Cursor;
use super::habits::stray_token;
use super::indices::indices;
use super::postfix::{Postfix, postfix};
use super::template::{Template, selection};
use super::vocabulary::{Content, Vocabulary, starts_reduction};
use crate::ast::{Atom, Factor, Grouping, Literal, Sum, Term};
use crate::rust::{Rust, contents, group, is_punct, is_word};
use einsmith_plan::steps::Reduction;
use proc_macro2::{Delimiter, Group, Span, TokenTree};
use syn::{Error, Lit, Result};

/// Parses all that is left as a sum of terms.
pub(super) fn sum(cursor: &mut Cursor<'_>, vocabulary: &Vocabulary) -> Result<Sum> {
    let mut terms = vec![term(cursor, vocabulary)?];
    // A term takes its own `-`.
    while !["+=", "-=", "->"].iter().any(|operator| cursor.at(operator))
        && (cursor.take("+").is_some() || cursor.at("-"))
    {
        terms.push(term(cursor, vocabulary)?);
    }
    if cursor.is_empty() { Ok(Sum(terms)) } else { Err(stray_token(cursor)) }
}

fn term(cursor: &mut Cursor<'_>, vocabulary: &Vocabulary) -> Result<Term> {
    let mut factors = Vec::new();
    let mut slash = None;
    let mut span = None;
    loop {
        let mut minus = None;
        while let Some(sign) = cursor.take("-") {
            minus = minus.xor(Some(sign));
        }
        factors.extend(minus.map(Factor::Minus));
        let start = *span.get_or_insert(cursor.span());
        let atom = atom(cursor, vocabulary)?;
        factors.push(match slash {
            Some(slash) => Factor::Over(slash, atom),
            None => Factor::Times(atom),
        });
        if cursor.at("**") {
            return Err(cursor.error("a power is a method, as in `v[i].powi(2)`; to dereference, write `* *x`"));
        }
        slash = cursor.take("/");
        if slash.is_none() && cursor.take("*").is_none() {
            return Ok(Term { factors, span: start });
        }
    }
}

/// An argument of a built-in function, a side of a comparison, or a branch: notation, or else one of the user's scalars.
pub(super) fn number_argument(tokens: &[TokenTree], span: Span, vocabulary: &Vocabulary) -> Result<Sum> {
    let parse = || sum(&mut Cursor::new(tokens, span), vocabulary);
    let Some(first) = tokens.first() else { return parse() };
    let plain = || {
        let mut braces = Group::new(Delimiter::Brace, tokens.iter().cloned().collect());
        braces.set_span(first.span());
        Sum::of(Atom::Scalar(Rust::new(vec![braces.into()]).expect("one token")), first.span())
    };
    match vocabulary.content(tokens) {
        Content::Rust
            if holds_brackets(tokens) && !vocabulary.uses_variable(&Rust::new(tokens.to_vec()).expect("a token")) =>
        {
            Ok(plain())
        }
        Content::Rust => Ok(parse().unwrap_or_else(|_| plain())),
        Content::Counters
            if tokens.iter().any(|token| "%&|^<>".chars().any(|symbol| is_punct(Some(token), symbol))) =>
        {
            Ok(Sum::of(Template::of_counters(tokens).into_number(first.span()), first.span()))
        }
        _ => parse(),
    }
}

fn holds_brackets(tokens: &[TokenTree]) -> bool {
    tokens.iter().any(|token| match token {
        TokenTree::Group(inner) if inner.delimiter() == Delimiter::Parenthesis => holds_brackets(&contents(inner)),
        other => group(Some(other), Delimiter::Bracket).is_some(),
    })
}

fn atom(cursor: &mut Cursor<'_>, vocabulary: &Vocabulary) -> Result<Atom> {
    if is_word(cursor.rest.first(), "if") {
        return selection(cursor, vocabulary);
    }
    let Postfix { head, brackets } = postfix(cursor)?;
    if let Some(notation) = notation(head, brackets, vocabulary)? {
        return Ok(notation);
    }
    let rust = Rust::new(head.to_vec()).expect("a postfix expression has a primary");
    if let ([TokenTree::Ident(name)], Some(_), Some(TokenTree::Ident(_))) = (head, brackets, cursor.rest.first())
        && Reduction::ALL.iter().any(|entry| name == entry.1)
    {
        return Err(cursor.error(format!("`{name}[..]` takes parentheses around what it reduces: `{name}[j](a[i,j])`")));
    }
    match (head, brackets) {
        ([TokenTree::Literal(literal), rest @ ..], _) if matches!(rest, [] | [TokenTree::Group(_), ..]) => {
            let atom = number(literal)?.map_or(Atom::Scalar(rust), |value| Atom::Literal(value, literal.span()));
            match rest.first().map(TokenTree::span).or(brackets.map(Group::span)) {
                Some(span) => Err(Error::new(span, "expected `*` after a number")),
                None => Ok(atom),
            }
        }
        (_, Some(brackets)) => Ok(Atom::Operand(rust, indices(brackets)?)),
        ([TokenTree::Group(inner)], None) => match inner.delimiter() {
            Delimiter::Parenthesis => parentheses(inner, rust, vocabulary),
            Delimiter::Bracket => Err(rust.error("labels need an array before them, as in `a[i,j]`")),
            Delimiter::None => Ok(lone_number(inner).unwrap_or(Atom::Scalar(rust))),
            Delimiter::Brace => Ok(Atom::Scalar(rust)),
        },
        _ => Ok(Atom::Scalar(rust)),
    }
}

/// A postfix expression that is neither an operand, a scalar nor parentheses.
fn notation(head: &[TokenTree], brackets: Option<&Group>, vocabulary: &Vocabulary) -> Result<Option<Atom>> {
    let conjugated = group(head.get(1), Delimiter::Parenthesis).filter(|_| is_word(head.first(), "conj"));
    let is_reserved = conjugated.is_some() || starts_reduction(head);
    match (head, brackets, conjugated) {
        ([hash, TokenTree::Ident(name)], Some(labels), _) if is_punct(Some(hash), '#') => {
            symbol(name, labels).map(Some)
        }
        (_, Some(labels), _) if is_reserved => {
            Err(Error::new(labels.span(), "labels go on the operand, inside the parentheses: `conj(a[i,j])`"))
        }
        ([_, _], None, Some(inner)) => {
            Ok(Some(Atom::Group(Grouping::Conj, Cursor::inside(inner, |inner| sum(inner, vocabulary))?)))
        }
        (_, Some(_), _) | ([_], ..) => Ok(None),
        _ if is_reserved || vocabulary.content(head) != Content::Rust => call(head, vocabulary).map(Some),
        _ if Rust::new(head.to_vec()).is_some_and(|rust| vocabulary.uses_variable(&rust)) => {
            vocabulary.deeper(head[0].span(), || built_in(head, vocabulary))
        }
        // What is no built-in function after all is plain Rust, in which a `Var` does not compile.
        _ if vocabulary.variables.are_taped => {
            Ok(vocabulary.deeper(head[0].span(), || built_in(head, vocabulary)).unwrap_or(None))
        }
        _ => Ok(None),
    }
}

/// Notation if it parses as such. Otherwise, with no brackets that could be labels, it is Rust.
fn parentheses(inner: &Group, rust: Rust, vocabulary: &Vocabulary) -> Result<Atom> {
    let is_rust = vocabulary.content(&contents(inner)) == Content::Rust;
    match Cursor::inside(inner, |inner| sum(inner, vocabulary)) {
        Ok(sum) => Ok(Atom::Group(Grouping::Plain, sum)),
        Err(error) if inner.stream().is_empty() || !is_rust || looks_like_notation(inner) => Err(error),
        Err(_) => Ok(Atom::Scalar(rust)),
    }
}

fn looks_like_notation(inner: &Group) -> bool {
    let tokens = contents(inner);
    matches!(tokens.last(), Some(TokenTree::Punct(_)))
        || tokens.iter().any(|token| match token {
            TokenTree::Group(nested) => match nested.delimiter() {
                Delimiter::Bracket => true,
                Delimiter::Parenthesis => looks_like_notation(nested),
                _ => false,
            },
            TokenTree::Punct(punct) => punct.as_char() == '^',
            _ => false,
        })
}

/// A user macro's `$x:literal`.
fn lone_number(inner: &Group) -> Option<Atom> {
    let tokens = contents(inner);
    let is_number = matches!(&tokens[..], [TokenTree::Literal(_)] | [TokenTree::Punct(_), TokenTree::Literal(_)]);
    let sum = is_number.then(|| sum(&mut Cursor::new(&tokens, Span::call_site()), &Vocabulary::default()).ok())??;
    Some(Atom::Group(Grouping::Plain, sum))
}

/// The value of a literal with no suffix. One with a suffix is plain Rust.
fn number(literal: &proc_macro2::Literal) -> Result<Option<Literal>> {
    const TYPES: [&str; 14] =
        ["f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize"];
    let error = |message: &str| Error::new(literal.span(), message);
    let parsed = Lit::new(literal.clone());
    let (digits, suffix) = match &parsed {
        Lit::Int(integer) => (integer.base10_digits(), integer.suffix()),
        Lit::Float(float) => (float.base10_digits(), float.suffix()),
        Lit::Str(_) => {
            return Err(error(
                "a statement takes labels, not a subscript string: write `[i,k] = a[i,j] * b[j,k]`, \
                 or use `einsum!(\"ij,jk->ik\", a, b)`",
            ));
        }
        _ => return Err(error("expected a number")),
    };
    match suffix {
        "" => {}
        suffix if TYPES.contains(&suffix) => return Ok(None),
        "i" | "j" | "im" => return Err(error("Rust has no imaginary literal: write `Complex64::new(0.0, 1.0)`")),
        suffix => return Err(error(&format!("expected `*` between the number and `{suffix}`"))),
    }
    match (&parsed, digits.parse::<u128>(), digits.parse::<f64>()) {
        (Lit::Int(_), Ok(value), _) => Ok(Some(Literal::Integer(value))),
        (_, _, Ok(value)) if value.is_finite() && value >= 0.0 => Ok(Some(Literal::Float(value))),
        _ => Err(error("this number is out of range")),
    }
}
