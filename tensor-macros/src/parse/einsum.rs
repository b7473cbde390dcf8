//! `einsum!`'s subscripts and operands, as the statement that they stand for.

use super::cursor::Cursor;
use super::postfix::skip_generics;
use crate::ast::{Atom, Attributes, Block, Factor, Grouping, Index, LeftIndices, Name, Statement, Sum, Target, Term};
use crate::limits::MAX_RANK;
use crate::rust::Rust;
use einsmith_plan::Subscripts;
use proc_macro2::{Delimiter, Group, Span, TokenTree};
use std::collections::BTreeMap;
use syn::{Error, LitStr, Result};

pub(crate) fn einsum(tokens: &[TokenTree]) -> Result<Block> {
    let cursor = &mut Cursor::new(tokens, Span::call_site());
    let attributes = super::attribute::outer(cursor)?;
    let expected = cursor.error(
        "expected subscripts in a string literal, as in `einsum!(\"ij,jk->ik\", a, b)`; \
         for a string known only at run time, call the function `einsmith::einsum`",
    );
    let literal: LitStr = cursor.next().and_then(|token| syn::parse2(token.clone().into()).ok()).ok_or(expected)?;
    if cursor.take(",").is_none() && !cursor.is_empty() {
        return Err(cursor.error("expected `,` and the operands"));
    }
    let operands = cursor.list(operand, "expected `,` between operands")?;
    let (subscripts, span) = (subscripts(&literal)?, literal.span());
    if operands.len() != subscripts.inputs.len() {
        let message = format!(
            "the subscripts are for {} operand(s) but {} are given: write one for each comma-separated term",
            subscripts.inputs.len(),
            operands.len()
        );
        return Err(operands
            .get(subscripts.inputs.len())
            .map_or(Error::new(span, &message), |extra| extra.error(&message)));
    }

    let name = |label: &char| Name { spelling: label.to_string(), span };
    let indices = |term: &einsmith_plan::Term| term.labels.iter().map(name).map(Index::Label).collect::<Vec<_>>();
    let product = |factors| Sum(vec![Term { factors, span }]);
    let factors = operands
        .into_iter()
        .zip(&subscripts.inputs)
        .map(|(rust, term)| Factor::Times(Atom::Operand(rust, indices(term))));
    let mut right = product(factors.collect());
    // NumPy sums a label however often it occurs; a statement must be told unless that is twice.
    let mut counts = BTreeMap::new();
    for label in subscripts.inputs.iter().flat_map(|term| &term.labels) {
        *counts.entry(label).or_insert(0) += 1;
    }
    counts.retain(|label, count| *count != 2 && !subscripts.output.labels.contains(label));
    if !counts.is_empty() {
        right =
            product(vec![Factor::Times(Atom::Group(Grouping::SumOver(counts.into_keys().map(name).collect()), right))]);
    }
    let indices = (!subscripts.output.labels.is_empty()).then(|| LeftIndices::Listed(indices(&subscripts.output)));
    let statement =
        Statement { attributes, target: Target::Value { named_type: None }, indices, right, span, rearranges: false };
    Ok(Block { attributes: Attributes::default(), statements: vec![statement], tuple: None })
}

fn subscripts(literal: &LitStr) -> Result<Subscripts> {
    let text = literal.value();
    // Stable Rust has no span for part of a literal, so the message does the pointing.
    let point = |position: usize, message: &dyn std::fmt::Display| {
        let line: String = text.chars().map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
        Error::new(literal.span(), format!("{message}\n  {line}\n  {}^", " ".repeat(position)))
    };
    let subscripts = Subscripts::parse(&text).map_err(|error| point(error.position(), &error))?;
    if let Some(position) = text.chars().position(|letter| letter == '.') {
        let message = "`einsum!` does not take `...`: name every axis, or call the function `einsmith::einsum`";
        return Err(point(position, &message));
    }
    if subscripts.inputs.iter().chain([&subscripts.output]).any(|term| term.labels.len() > MAX_RANK) {
        return Err(Error::new(literal.span(), format!("an array may have at most {MAX_RANK} axes")));
    }
    Ok(subscripts)
}

/// Any Rust up to the next comma, as if in braces: subscripts are never Rust's variables.
fn operand(cursor: &mut Cursor<'_>) -> Result<Rust> {
    let start = *cursor;
    while !cursor.is_empty() && !cursor.at(",") {
        match cursor.take("::") {
            Some(_) if cursor.at("<") => skip_generics(cursor)?,
            Some(_) => {}
            None => cursor.skip(),
        }
    }
    let inner = Rust::new(cursor.since(start).to_vec()).ok_or_else(|| cursor.error("expected an operand"))?;
    let mut braces = Group::new(
        Delimiter::Brace,
        match cursor.since(start) {
            [TokenTree::Group(own)] if own.delimiter() == Delimiter::Brace => own.stream(),
            tokens => tokens.iter().cloned().collect(),
        },
    );
    braces.set_span(inner.span());
    Ok(Rust::new(vec![braces.into()]).expect("one token"))
}
