//! The right side of a statement.

use super::cursor::Cursor;
use super::habits::stray_token;
use super::indices::{distinct_labels, indices};
use super::postfix::{Postfix, postfix};
use crate::ast::{Atom, Factor, Grouping, Literal, Sum, Term};
use crate::rust::{Rust, contents, group, is_word};
use proc_macro2::{Delimiter, Group, Span, TokenTree};
use syn::{Error, Lit, Result};

/// Parses all that is left as a sum of terms.
pub(super) fn sum(cursor: &mut Cursor<'_>) -> Result<Sum> {
    let mut terms = vec![term(cursor)?];
    // A term takes its own `-`.
    while !["+=", "-=", "->"].iter().any(|operator| cursor.at(operator))
        && (cursor.take("+").is_some() || cursor.at("-"))
    {
        terms.push(term(cursor)?);
    }
    if cursor.is_empty() { Ok(Sum(terms)) } else { Err(stray_token(cursor)) }
}

fn term(cursor: &mut Cursor<'_>) -> Result<Term> {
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
        let atom = atom(cursor)?;
        factors.push(match slash {
            Some(slash) => Factor::Over(slash, atom),
            None => Factor::Times(atom),
        });
        if cursor.at("**") {
            return Err(cursor
                .error("there are no powers: repeat the factor, as in `v[i] * v[i]`; to dereference, write `* *x`"));
        }
        slash = cursor.take("/");
        if slash.is_none() && cursor.take("*").is_none() {
            return Ok(Term { factors, span: start });
        }
    }
}

fn atom(cursor: &mut Cursor<'_>) -> Result<Atom> {
    let Postfix { head, brackets } = postfix(cursor)?;
    if let Some(reserved) = reserved(head, brackets)? {
        return Ok(reserved);
    }
    let rust = Rust::new(head.to_vec()).expect("a postfix expression has a primary");
    if is_word(head.first(), "sum") && head.len() == 1 && matches!(cursor.rest.first(), Some(TokenTree::Ident(_))) {
        return Err(cursor.error("`sum[..]` takes parentheses around what it sums: `sum[j](a[i,j])`"));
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
            Delimiter::Parenthesis => parentheses(inner, rust),
            Delimiter::Bracket => Err(rust.error("labels need an array before them, as in `a[i,j]`")),
            Delimiter::None => Ok(lone_number(inner).unwrap_or(Atom::Scalar(rust))),
            Delimiter::Brace => Ok(Atom::Scalar(rust)),
        },
        _ => Ok(Atom::Scalar(rust)),
    }
}

/// `conj(...)` and `sum[..](...)`.
fn reserved(head: &[TokenTree], brackets: Option<&Group>) -> Result<Option<Atom>> {
    let parentheses = |place| group(head.get(place), Delimiter::Parenthesis);
    let (grouping, inner, len) = match (group(head.get(1), Delimiter::Bracket), parentheses(1), parentheses(2)) {
        (_, Some(inner), _) if is_word(head.first(), "conj") => (Grouping::Conj, inner, 2),
        (Some(labels), _, Some(inner)) if is_word(head.first(), "sum") => {
            (Grouping::SumOver(distinct_labels(labels, "sum[k](a[i,k])")?), inner, 3)
        }
        _ => return Ok(None),
    };
    if let Some(span) = head.get(len).map(TokenTree::span).or(brackets.map(Group::span)) {
        let message = if head.len() == len {
            "labels go on the operand, inside the parentheses: `conj(a[i,j])`"
        } else {
            "plain Rust cannot follow `conj(...)` or `sum[..](...)`: bind the value with `let` first"
        };
        return Err(Error::new(span, message));
    }
    Ok(Some(Atom::Group(grouping, Cursor::inside(inner, sum)?)))
}

/// Notation if it parses as such. Otherwise, with no brackets that could be labels, it is Rust.
fn parentheses(inner: &Group, rust: Rust) -> Result<Atom> {
    match Cursor::inside(inner, sum) {
        Ok(sum) => Ok(Atom::Group(Grouping::Plain, sum)),
        Err(error) if inner.stream().is_empty() || looks_like_notation(inner) => Err(error),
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
    let sum = is_number.then(|| sum(&mut Cursor::new(&tokens, Span::call_site())).ok())??;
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
