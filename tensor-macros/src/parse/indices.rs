//! What stands between an array's brackets.

use super::cursor::Cursor;
use crate::ast::{Index, LeftIndices, Name};
use crate::limits::MAX_RANK;
use crate::rust::{Rust, is_punct, unraw};
use proc_macro2::{Delimiter, Group, TokenTree};
use syn::{Error, Lit, Result};

pub(super) fn left_indices(brackets: &Group) -> Result<LeftIndices> {
    if Cursor::inside(brackets, |cursor| cursor.take("..").is_some() && cursor.is_empty()) {
        return Ok(LeftIndices::Ncon(brackets.span()));
    }
    indices(brackets).map(LeftIndices::Listed)
}

pub(super) fn indices(brackets: &Group) -> Result<Vec<Index>> {
    let indices = Cursor::inside(brackets, |cursor| cursor.list(index, "expected `,` between labels"))?;
    if indices.len() > MAX_RANK {
        let message = format!("an array may have at most {MAX_RANK} axes, and this one is given {}", indices.len());
        return Err(Error::new(brackets.span(), message));
    }
    Ok(indices)
}

fn index(cursor: &mut Cursor<'_>) -> Result<Index> {
    let start = *cursor;
    let index = match cursor.take_group(Delimiter::Brace) {
        Some(braces) => match Rust::new(vec![braces.clone().into()]).filter(|_| !braces.stream().is_empty()) {
            Some(position) => Index::Position(position),
            None => return Err(Error::new(braces.span(), "write a position between the braces, as in `a[i,{n}]`")),
        },
        None => Index::Label(label(cursor)?),
    };
    if cursor.at(";") {
        return Err(cursor.error("separate all labels with `,`: `a[i,j]`, not `a[i;j]`"));
    }
    let continues_as_rust = match cursor.rest.first() {
        Some(TokenTree::Punct(punct)) => !",'".contains(punct.as_char()),
        Some(TokenTree::Group(group)) => matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::Bracket),
        _ => false,
    };
    if continues_as_rust {
        return Err(not_a_label(start));
    }
    Ok(index)
}

/// The error for a Rust expression, up to the next comma, in a label's place.
fn not_a_label(cursor: Cursor<'_>) -> Error {
    let item = cursor.rest.iter().take_while(|token| !is_punct(Some(token), ',')).cloned().collect();
    let Some(item) = Rust::new(item) else { return cursor.error("expected a label") };
    let spelling = item.spelling();
    if [":", "..", "..."].contains(&spelling.as_str()) {
        item.error(format!(
            "`{spelling}` is not a label: name every axis; only `[..]`, on the left, stands for the labels `-1` to `-n`"
        ))
    } else if spelling.contains("..") || spelling.replace("::", "").contains(':') {
        item.error("a range cannot stand in a label's place: slice the array first, as in `v[1..4][i]`")
    } else if let Some(list) = spelling.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        item.error(format!("labels take one pair of brackets: `[{list}]`"))
    } else {
        let position = spelling.trim_start_matches('$');
        item.error(format!(
            "a label is an identifier or a non-zero integer: for a position, write `{{{position}}}`; \
             for an offset, slice the array first"
        ))
    }
}

pub(super) fn label(cursor: &mut Cursor<'_>) -> Result<Name> {
    let start = *cursor;
    let sign = if cursor.take("-").is_some() { "-" } else { "" };
    match cursor.next() {
        Some(TokenTree::Ident(ident)) if ident == "_" => {
            Err(Error::new(ident.span(), "`_` is not a label: name the axis, and sum over it with `sum[k](...)`"))
        }
        Some(TokenTree::Ident(ident)) if sign.is_empty() => Ok(Name { spelling: unraw(ident), span: ident.span() }),
        Some(TokenTree::Literal(literal)) => match Lit::new(literal.clone()) {
            Lit::Int(integer) if integer.suffix().is_empty() => match integer.base10_parse::<i32>() {
                Ok(0) if cursor.at(":") || cursor.at("..") => Err(not_a_label(start)),
                Ok(0) => {
                    Err(Error::new(literal.span(), "`0` is not a label; to fix this axis at position 0, write `{0}`"))
                }
                Ok(value) => {
                    let value = if sign.is_empty() { i64::from(value) } else { -i64::from(value) };
                    Ok(Name { spelling: value.to_string(), span: literal.span() })
                }
                Err(_) => Err(Error::new(literal.span(), "an integer label must fit `i32`")),
            },
            Lit::Str(_) | Lit::Char(_) => Err(Error::new(literal.span(), "labels take no quotes: `a[i,j]`")),
            _ => Err(not_a_label(start)),
        },
        // A user macro's `$n:literal`. Its `$e:expr` is Rust, so an identifier in there is no label.
        Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::None => {
            let inner = Cursor::inside(group, |inner| label(inner).ok().filter(|_| inner.is_empty()));
            match inner.and_then(|name| Some((name.integer()?, name.span))) {
                Some((value, span)) => {
                    Ok(Name { spelling: if sign.is_empty() { value } else { -value }.to_string(), span })
                }
                None => Err(Error::new(
                    group.span(),
                    "a macro's `$e:expr` is Rust, not a label: pass a label as `ident` or `tt`, or write `{$e}` for a position",
                )),
            }
        }
        _ => Err(not_a_label(start)),
    }
}

/// The labels of `sum[..]` or `#[order(..)]`, each once.
pub(super) fn distinct_labels(group: &Group, example: &str) -> Result<Vec<Name>> {
    let names = Cursor::inside(group, |cursor| cursor.list(label, "expected `,` between labels"))?;
    if names.is_empty() {
        return Err(Error::new(group.span(), format!("name at least one label, as in `{example}`")));
    }
    let mut seen = std::collections::BTreeSet::new();
    match names.iter().find(|name| !seen.insert(&name.spelling)) {
        Some(name) => Err(Error::new(name.span, format!("label `{}` is listed twice: name it once", name.spelling))),
        None => Ok(names),
    }
}
