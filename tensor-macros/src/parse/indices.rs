//! What stands between an array's brackets.

use super::affine::affine;
use super::cursor::Cursor;
use super::postfix::{Postfix, postfix};
use crate::ast::{Ends, Index, LeftIndices, Name, names};
use crate::limits::MAX_RANK;
use crate::rust::{Rust, contents, is_punct, is_word, unraw};
use einsmith_plan::steps::Sides;
use proc_macro2::{Delimiter, Group, Ident, TokenTree};
use std::collections::BTreeSet;
use syn::{Error, Lit, Result};

fn is_dots(brackets: &Group) -> bool {
    Cursor::inside(brackets, |cursor| cursor.take("..").is_some() && (cursor.take(","), cursor.is_empty()).1)
}

pub(super) fn left_indices(brackets: &Group) -> Result<LeftIndices> {
    if is_dots(brackets) { Ok(LeftIndices::Dots(brackets.span())) } else { listed(brackets).map(LeftIndices::Listed) }
}

pub(super) fn indices(brackets: &Group) -> Result<Vec<Index>> {
    if is_dots(brackets) {
        Ok(Name::all_axes(brackets.span()).into_iter().map(Index::Label).collect())
    } else {
        listed(brackets)
    }
}

fn listed(brackets: &Group) -> Result<Vec<Index>> {
    let indices = Cursor::inside(brackets, |cursor| cursor.list(index, "expected `,` between labels"))?;
    let labels: BTreeSet<_> = names(&indices).into_iter().map(|name| &name.spelling).collect();
    let count = indices.len().max(labels.len());
    if count > MAX_RANK {
        let message = format!("an array may have at most {MAX_RANK} axes, and this one is given {count}");
        return Err(Error::new(brackets.span(), message));
    }
    Ok(indices)
}

/// Takes the tokens up to the next comma.
fn index(list: &mut Cursor<'_>) -> Result<Index> {
    let start = *list;
    while !list.is_empty() && !list.at(",") {
        if list.at(";") {
            return Err(list.error("separate all labels with `,`: `a[i,j]`, not `a[i;j]`"));
        }
        list.skip();
    }
    let tokens = list.since(start);
    let cursor = &mut Cursor::new(tokens, start.span());
    match tokens {
        [TokenTree::Group(braces)] if braces.delimiter() == Delimiter::Brace => {
            let position = Rust::new(tokens.to_vec()).filter(|_| !braces.stream().is_empty()).map(Index::Position);
            position.ok_or_else(|| Error::new(braces.span(), "write a position between the braces, as in `a[i,{n}]`"))
        }
        [TokenTree::Group(inner)]
            if inner.delimiter() == Delimiter::Parenthesis
                && contents(inner).iter().any(|token| is_punct(Some(token), ',')) =>
        {
            distinct_labels(inner, "t[(a,s), b]").map(Index::Group)
        }
        [name, TokenTree::Group(inner)]
            if inner.delimiter() == Delimiter::Parenthesis
                && (is_word(Some(name), "wrap") || is_word(Some(name), "pad")) =>
        {
            let ends = if is_word(Some(name), "wrap") { Ends::Wrap } else { Ends::Pad };
            Ok(Index::Affine(ends, Cursor::inside(inner, affine)?))
        }
        [_, word, range @ ..] if is_word(Some(word), "in") && !matches!(tokens[0], TokenTree::Punct(_)) => {
            let range = Rust::new(range.to_vec())
                .ok_or_else(|| Error::new(word.span(), "expected a range after `in`, as in `g[i in ..o]`"));
            Ok(Index::Range(label(cursor)?, range?))
        }
        _ => {
            let mut gather = *cursor;
            if let (Ok(Postfix { head, brackets: Some(inner) }), true) = (postfix(&mut gather), gather.is_empty()) {
                return Ok(Index::Gather(
                    Rust::new(head.to_vec()).expect("a postfix expression has a primary"),
                    listed(inner)?,
                ));
            }
            label_or_affine(cursor)
        }
    }
}

fn label_or_affine(cursor: &mut Cursor<'_>) -> Result<Index> {
    let start = *cursor;
    let has = |symbol| start.rest.iter().any(|token| is_punct(Some(token), symbol));
    let is_name = |token: &TokenTree| matches!(token, TokenTree::Ident(_));
    let is_nested = |token: &TokenTree| matches!(token, TokenTree::Group(inner) if matches!(inner.delimiter(), Delimiter::Parenthesis | Delimiter::Brace));
    let is_arithmetic = "+-*/%".chars().any(has) && start.rest.iter().any(is_name) || start.rest.iter().any(is_nested);
    if is_arithmetic && !has('.') && !has(':') && !has('$') {
        return affine(cursor).map(|affine| Index::Affine(Ends::Error, affine));
    }
    let name = label(cursor)?;
    match cursor.rest.first() {
        None => Ok(Index::Label(name)),
        Some(TokenTree::Punct(punct)) if punct.as_char() != '\'' => Err(not_a_label(start)),
        Some(_) => Err(cursor.error("expected `,` between labels")),
    }
}

/// The error for a Rust expression, up to the next comma, in a label's place.
fn not_a_label(cursor: Cursor<'_>) -> Error {
    let item = cursor.rest.iter().take_while(|token| !is_punct(Some(token), ',')).cloned().collect();
    let Some(item) = Rust::new(item) else { return cursor.error("expected a label") };
    let spelling = item.spelling();
    if [":", "..", "..."].contains(&spelling.as_str()) {
        item.error(format!("`{spelling}` is not a label: name every axis, or write `[..]` alone for all of them"))
    } else if spelling.contains("..") || spelling.replace("::", "").contains(':') {
        item.error("a range needs a label that runs over it, as in `v[i in 1..4]`")
    } else if let Some(list) = spelling.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        item.error(format!("labels take one pair of brackets: `[{list}]`"))
    } else {
        let position = spelling.trim_start_matches('$');
        item.error(format!("a label is an identifier or a non-zero integer: for a position, write `{{{position}}}`"))
    }
}

/// The `[rows; columns]` of a matrix function or of `eigh`.
pub(super) fn matrix_labels(name: &Ident, brackets: &Group) -> Result<Sides<Name>> {
    let tokens = contents(brackets);
    let side = |tokens| Cursor::new(tokens, brackets.span()).list(label, "expected `,` between labels");
    let sides = tokens.split(|token| is_punct(Some(token), ';')).map(side).collect::<Result<Vec<_>>>()?;
    match &sides[..] {
        [rows, columns] if !rows.is_empty() && !columns.is_empty() => {
            let sides = Sides::new(&[], rows, columns);
            check_distinct(&sides.labels).map(|()| sides)
        }
        _ => Err(Error::new(
            brackets.span(),
            format!("`{name}` takes the labels of the rows, `;`, and those of the columns: `{name}[i; j](a[i,j])`"),
        )),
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

/// The labels of a reduction, a group or `#[order(..)]`, each once.
pub(super) fn distinct_labels(group: &Group, example: &str) -> Result<Vec<Name>> {
    if is_dots(group) && group.delimiter() == Delimiter::Bracket {
        return Ok(Name::all_axes(group.span()));
    }
    let names = Cursor::inside(group, |cursor| cursor.list(label, "expected `,` between labels"))?;
    if names.is_empty() {
        return Err(Error::new(group.span(), format!("name at least one label, as in `{example}`")));
    }
    check_distinct(&names).map(|()| names)
}

pub(super) fn check_distinct(names: &[Name]) -> Result<()> {
    let mut seen = BTreeSet::new();
    match names.iter().find(|name| !seen.insert(&name.spelling)) {
        Some(name) => Err(Error::new(name.span, format!("label `{}` is listed twice: name it once", name.spelling))),
        None => Ok(()),
    }
}
