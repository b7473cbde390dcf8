//! The attributes of a statement or a block.

use super::call::split_arguments;
use super::cursor::Cursor;
use super::indices::{distinct_labels, label};
use crate::ast::{Attributes, Name, Pattern, SizeHint};
use crate::rust::{Rust, contents, is_punct};
use crate::suggest::nearest;
use einsmith_plan::Size;
use proc_macro2::{Delimiter, Group, Ident, TokenTree};
use syn::{Error, Lit, Result};

const NAMES: [&str; 8] = ["order", "sizes", "workspace", "serial", "backend", "extent", "interior", "tape"];

/// Takes the `#![...]`s that come next.
pub(super) fn inner(cursor: &mut Cursor<'_>) -> Result<Attributes> {
    let mut attributes = Attributes::default();
    while cursor.at("#") && is_punct(cursor.rest.get(1), '!') {
        cursor.rest = &cursor.rest[2..];
        brackets(cursor, &mut attributes)?;
    }
    Ok(attributes)
}

/// Takes the `#[...]`s that come next.
pub(super) fn outer(cursor: &mut Cursor<'_>) -> Result<Attributes> {
    let mut attributes = Attributes::default();
    while !matches!(cursor.rest.get(1), Some(TokenTree::Ident(_))) && cursor.take("#").is_some() {
        if cursor.at("!") {
            return Err(
                cursor.error("`#![...]` covers the whole block and goes at its top; `#[...]` covers one statement")
            );
        }
        brackets(cursor, &mut attributes)?;
    }
    Ok(attributes)
}

fn brackets(cursor: &mut Cursor<'_>, attributes: &mut Attributes) -> Result<()> {
    let brackets = cursor.take_group(Delimiter::Bracket).ok_or_else(|| cursor.error("expected `[` after `#`"))?;
    // A user macro's `$m:meta` arrives in invisible brackets.
    let brackets =
        Cursor::inside(brackets, |inner| inner.take_group(Delimiter::None).cloned()).unwrap_or(brackets.clone());
    Cursor::inside(&brackets, |inner| inner.list(|inner| attribute(inner, attributes), "expected `]`")).map(drop)
}

fn attribute(cursor: &mut Cursor<'_>, attributes: &mut Attributes) -> Result<()> {
    let start = *cursor;
    let Some(TokenTree::Ident(name)) = cursor.next() else { return Err(start.error("expected an attribute's name")) };
    let mut arguments = |example: &str| {
        let group = cursor.take_group(Delimiter::Parenthesis).filter(|group| !group.stream().is_empty());
        group.ok_or_else(|| {
            Error::new(name.span(), format!("`{name}` takes arguments in parentheses: `#[{name}({example})]`"))
        })
    };
    match name.to_string().as_str() {
        "order" => set(&mut attributes.order, name, distinct_labels(arguments("k, j")?, "#[order(k, j)]")?),
        "sizes" => set(&mut attributes.sizes, name, sizes(arguments("i = 64, _ = chi")?)?),
        "workspace" => set(&mut attributes.workspace, name, expression(arguments("&mut ws")?)?),
        "tape" => set(&mut attributes.tape, name, expression(arguments("&tape")?)?),
        "backend" => set(&mut attributes.backend, name, expression(arguments("einsmith::backend::Loops")?)?),
        "extent" => set(&mut attributes.extents, name, extents(arguments("k = 3")?)?),
        "interior" => set(&mut attributes.interior, name, name.span()),
        "serial" => {
            attributes.serial = true;
            Ok(())
        }
        // A `///` comment.
        "doc" => {
            cursor.rest = &[];
            Ok(())
        }
        other => Err(Error::new(
            name.span(),
            match nearest(other, NAMES) {
                Some(known) => format!("unknown attribute `{other}`: did you mean `{known}`?"),
                None => format!(
                    "unknown attribute `{other}`: there are `order`, `sizes`, `workspace`, `serial`, `backend`, `extent`, `interior` and `tape`"
                ),
            },
        )),
    }
}

fn set<V>(slot: &mut Option<V>, name: &Ident, value: V) -> Result<()> {
    match slot.replace(value) {
        Some(_) => Err(Error::new(name.span(), format!("`{name}` is given twice: keep one"))),
        None => Ok(()),
    }
}

fn expression(arguments: &Group) -> Result<Rust> {
    let mut tokens = contents(arguments);
    if is_punct(tokens.last(), ',') {
        tokens.pop();
    }
    Rust::new(tokens).ok_or_else(|| Error::new(arguments.span(), "expected an expression"))
}

fn extents(arguments: &Group) -> Result<Vec<(Name, Rust)>> {
    let mut extents: Vec<(Name, Rust)> = Vec::new();
    for item in split_arguments(arguments) {
        let cursor = &mut Cursor::new(&item, arguments.span());
        let name = label(cursor)?;
        let value = cursor.take("=").and_then(|_| Rust::new(cursor.rest.to_vec()));
        if extents.iter().any(|earlier| earlier.0.spelling == name.spelling) {
            return Err(Error::new(name.span, "this label is given two extents: keep one"));
        }
        extents
            .push((name, value.ok_or_else(|| cursor.error("expected `=` and an extent, as in `#[extent(k = 3)]`"))?));
    }
    Ok(extents)
}

fn sizes(arguments: &Group) -> Result<Vec<SizeHint>> {
    let hints = Cursor::inside(arguments, |cursor| cursor.list(size_hint, "expected `*`, `^` or `,`"))?;
    for (place, hint) in hints.iter().enumerate() {
        if hints[..place].iter().any(|earlier| earlier.pattern == hint.pattern) {
            return Err(Error::new(hint.span, "this label is given two sizes: keep one"));
        }
    }
    Ok(hints)
}

fn size_hint(cursor: &mut Cursor<'_>) -> Result<SizeHint> {
    let span = cursor.span();
    let pattern = if cursor.take_word("_").is_some() {
        Pattern::Rest
    } else {
        let name = label(cursor)?.spelling;
        if cursor.take("*").is_some() { Pattern::Prefix(name) } else { Pattern::Exact(name) }
    };
    if cursor.at("=>") || cursor.take("=").is_none() {
        return Err(cursor.error("expected `=` and a size, as in `i = 64` or `a = 2 * chi^2`"));
    }
    Ok(SizeHint { pattern, size: size(cursor)?, span })
}

/// A product of numbers and symbols, each with an optional power.
fn size(cursor: &mut Cursor<'_>) -> Result<Size> {
    const MAX_POWER: u32 = 64;
    let start = *cursor;
    let mut size = Size { coefficient: 1.0, power: 0 };
    loop {
        let base = size_factor(cursor)?;
        let exponent = match cursor.take("^").map(|_| size_factor(cursor)).transpose()? {
            None => 1,
            Some(Size { coefficient, power: 0 }) if coefficient.fract() == 0.0 => coefficient as u32,
            Some(_) => return Err(start.error("a power is a whole number, as in `chi^2`")),
        };
        size.coefficient *= base.coefficient.powf(exponent.into());
        size.power = size.power.saturating_add(base.power.saturating_mul(exponent));
        if size.power > MAX_POWER || size.coefficient > u64::MAX as f64 || size.coefficient.is_nan() {
            return Err(
                start.error(format!("a size may be at most `u64::MAX` times a symbol to the power {MAX_POWER}"))
            );
        }
        if cursor.take("*").is_none() {
            return Ok(size);
        }
    }
}

fn size_factor(cursor: &mut Cursor<'_>) -> Result<Size> {
    let error = cursor.error("a size is a number or a symbol that means \"large\", as in `64`, `chi` or `2 * chi^2`");
    let coefficient = match cursor.next() {
        Some(TokenTree::Ident(_)) => return Ok(Size { coefficient: 1.0, power: 1 }),
        Some(TokenTree::Group(inner)) if matches!(inner.delimiter(), Delimiter::None | Delimiter::Parenthesis) => {
            return Cursor::inside(inner, |inner| {
                size(inner).and_then(|size| if inner.is_empty() { Ok(size) } else { Err(error) })
            });
        }
        Some(TokenTree::Literal(literal)) => match Lit::new(literal.clone()) {
            Lit::Int(integer) if ["", "usize"].contains(&integer.suffix()) => integer.base10_parse::<f64>().ok(),
            Lit::Float(float) if float.suffix().is_empty() => float.base10_parse::<f64>().ok(),
            _ => None,
        },
        _ => None,
    };
    coefficient.filter(|&value| value >= 0.0).map(|coefficient| Size { coefficient, power: 0 }).ok_or(error)
}
