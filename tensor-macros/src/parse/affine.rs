//! An index such as `2*i + k - {n}`.

use super::cursor::Cursor;
use crate::ast::{Affine, AffineTerm, Name};
use crate::rust::{Rust, unraw};
use proc_macro2::{Delimiter, TokenTree};
use syn::{Error, Lit, Result};

const EXPECTED: &str = "an index adds up labels, whole numbers and Rust in braces, as in `x[2*i + k - {n}]`; \
                        for anything else, gather through an array of positions, as in `x[at[i]]`";

/// Parses all that is left.
pub(super) fn affine(cursor: &mut Cursor<'_>) -> Result<Affine<Name, Rust>> {
    let (mut terms, span) = (Vec::new(), cursor.span());
    loop {
        terms.extend(product(cursor)?);
        if cursor.is_empty() {
            return Ok(Affine { terms, span });
        }
        if !cursor.at("-") && cursor.take("+").is_none() {
            return Err(cursor.error(EXPECTED));
        }
    }
}

fn product(cursor: &mut Cursor<'_>) -> Result<Vec<AffineTerm<Name, Rust>>> {
    let mut product = vec![AffineTerm { factor: 1, constant: None, label: None }];
    loop {
        let start = *cursor;
        let mut sign = 1;
        while cursor.take("-").is_some() {
            sign = -sign;
        }
        let factor = factor(cursor)?;
        let is_literal =
            |terms: &[AffineTerm<Name, Rust>]| matches!(terms, [AffineTerm { constant: None, label: None, .. }]);
        // Rust in braces is evaluated once, so it is never distributed.
        if product.len() * factor.len() > 1 && !is_literal(&product) && !is_literal(&factor) {
            return Err(start.error("multiply these parentheses out, as in `x[{n}*i + {n}]`"));
        }
        let pairs = product.iter().flat_map(|a| factor.iter().map(move |b| (a, b)));
        let times = |(a, b): (&AffineTerm<Name, Rust>, &AffineTerm<Name, Rust>)| {
            if a.label.is_some() && b.label.is_some() {
                return Err(start.error("an index cannot multiply two labels: if one is a Rust variable, put it in braces, as in `x[{n}*i + j]`"));
            }
            if a.constant.is_some() && b.constant.is_some() {
                return Err(start.error("multiply these inside one pair of braces, as in `x[{m * n}*i]`"));
            }
            let factor = a.factor.checked_mul(b.factor).and_then(|factor| factor.checked_mul(sign));
            Ok(AffineTerm {
                factor: factor
                    .ok_or_else(|| start.error("a number in an index must fit `i32`: put a larger one in braces"))?,
                constant: a.constant.clone().or(b.constant.clone()),
                label: a.label.clone().or(b.label.clone()),
            })
        };
        product = pairs.map(times).collect::<Result<_>>()?;
        if cursor.take("*").is_none() {
            return Ok(product);
        }
    }
}

fn factor(cursor: &mut Cursor<'_>) -> Result<Vec<AffineTerm<Name, Rust>>> {
    let (error, one) = (cursor.error(EXPECTED), AffineTerm { factor: 1, constant: None, label: None });
    Ok(vec![match cursor.next() {
        Some(TokenTree::Ident(name)) if name != "_" => {
            AffineTerm { label: Some(Name { spelling: unraw(name), span: name.span() }), ..one }
        }
        Some(TokenTree::Literal(literal)) => match Lit::new(literal.clone()) {
            Lit::Int(integer) if ["", "usize", "isize"].contains(&integer.suffix()) => {
                let large =
                    |_| Error::new(literal.span(), "a number in an index must fit `i32`: put a larger one in braces");
                AffineTerm { factor: integer.base10_parse().map_err(large)?, ..one }
            }
            _ => return Err(error),
        },
        Some(TokenTree::Group(inner)) if inner.delimiter() == Delimiter::Parenthesis => {
            return Ok(Cursor::inside(inner, affine)?.terms);
        }
        Some(token @ TokenTree::Group(inner))
            if inner.delimiter() != Delimiter::Bracket && !inner.stream().is_empty() =>
        {
            AffineTerm { constant: Rust::new(vec![token.clone()]), ..one }
        }
        _ => return Err(error),
    }])
}
