//! Tokens to [`ast`](crate::ast).

mod affine;
mod attribute;
mod call;
mod cursor;
mod einsum;
mod expression;
mod factorisation;
mod habits;
mod indices;
mod postfix;
mod template;
mod vocabulary;

use crate::ast::{Assignment, Atom, Attributes, Block, LeftIndices, Statement, Sum, Target, names};
use crate::limits::MAX_NESTING;
use crate::rust::{Path, Rust, group, is_punct, is_word, unraw};
use cursor::Cursor;
pub(crate) use einsum::einsum;
use indices::left_indices;
use postfix::{Postfix, postfix, skip_generics};
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use std::collections::BTreeMap;
use syn::{Error, Result};
use vocabulary::{Variables, Vocabulary};

pub(crate) const VARIABLE_WITH_LABELS: &str =
    "a variable takes no labels: name the whole array, or one item of a list, as in `mps[0]`";

/// Refuses deep nesting without recursion, so that every later phase may recurse.
pub(crate) fn check_nesting(tokens: &TokenStream) -> Result<()> {
    let mut open = vec![tokens.clone().into_iter()];
    while let Some(innermost) = open.last_mut() {
        match innermost.next() {
            Some(TokenTree::Group(group)) if open.len() > MAX_NESTING => {
                return Err(Error::new(group.span_open(), format!("brackets may nest at most {MAX_NESTING} deep")));
            }
            Some(TokenTree::Group(group)) => open.push(group.stream().into_iter()),
            Some(_) => {}
            None => drop(open.pop()),
        }
    }
    Ok(())
}

/// Parses statements separated by `;`, and reports the first mistake in each.
pub(crate) fn block(tokens: &[TokenTree]) -> Result<Block> {
    block_with(tokens, Vec::new())
}

/// The same, in a `grad!` of the `known` variables.
fn block_with(tokens: &[TokenTree], known: Vec<Path>) -> Result<Block> {
    let mut cursor = Cursor::new(tokens, Span::call_site());
    let attributes = attribute::inner(&mut cursor)?;
    let (mut variables, mut tuple) = (Variables { known, are_taped: false }, None);
    let pieces = cursor.rest.split_inclusive(|token| is_punct(Some(token), ';')).filter_map(|piece| {
        let end = piece.last().filter(|last| is_punct(Some(last), ';'));
        let body = Some(&piece[..piece.len() - usize::from(end.is_some())]).filter(|body| !body.is_empty())?;
        Some(piece_of(body, &attributes, &mut variables).and_then(|piece| {
            let has_value = piece.tuple.is_some() || matches!(piece.statements[0].target, Target::Value { .. });
            if let Some(end) = end.filter(|_| has_value) {
                let message = "a value must come last, with no `;`: remove this, or bind the value with `let`";
                return Err(Error::new(end.span(), message));
            }
            tuple = piece.tuple;
            Ok(piece.statements)
        }))
    });
    let statements = all(pieces)?.into_iter().flatten().collect();
    Ok(Block { attributes, statements, tuple })
}

/// Parses `grad!`'s statements and variables, and finds the `;` between them.
pub(crate) fn gradient(tokens: &[TokenTree]) -> Result<(Block, Vec<Rust>, Span)> {
    const EXPECTED: &str = "expected the variables after the last `;`, as in `grad!(v[i] * h[i,j] * v[j]; v, h)`";
    let whole = Cursor::new(tokens, Span::call_site());
    let Some(separator) = tokens.iter().rposition(|token| is_punct(Some(token), ';')) else {
        return Err(Error::new(tokens.last().map_or(whole.span(), TokenTree::span), EXPECTED));
    };
    let span = tokens[separator].span();
    let variable = |cursor: &mut Cursor<'_>| {
        let start = *cursor;
        let Postfix { brackets, .. } = postfix(cursor).map_err(|error| Error::new(error.span(), EXPECTED))?;
        match brackets.filter(|brackets| brackets.stream().into_iter().any(|token| is_punct(Some(&token), ','))) {
            Some(labels) => Err(Error::new(labels.span(), VARIABLE_WITH_LABELS)),
            None => Ok(Rust::new(cursor.since(start).to_vec()).expect("a postfix expression has a primary")),
        }
    };
    let variables = Cursor::new(&tokens[separator + 1..], span).list(variable, EXPECTED)?;
    if variables.is_empty() {
        return Err(Error::new(span, EXPECTED));
    }
    Ok((block_with(&tokens[..separator], variables.iter().filter_map(Rust::as_item).collect())?, variables, span))
}

/// Every value, or every error.
pub(crate) fn all<V>(results: impl IntoIterator<Item = Result<V>>) -> Result<Vec<V>> {
    let mut values = Ok(Vec::new());
    for result in results {
        match (&mut values, result) {
            (Ok(values), Ok(value)) => values.push(value),
            (Err(errors), Err(error)) => Error::combine(errors, error),
            (Ok(_), Err(error)) => values = Err(error),
            (Err(_), Ok(_)) => {}
        }
    }
    values
}

/// The variables that the statements were meant to bind for the code after them, however malformed.
pub(crate) fn bound_names(tokens: &[TokenTree]) -> Vec<Ident> {
    let mut names = BTreeMap::new();
    let mut ends_in_value = false;
    for piece in tokens.split(|token| is_punct(Some(token), ';')) {
        let single = (0..piece.len()).filter_map(|place| name_bound_at(piece, place)).cloned();
        let bound: Vec<_> = single.chain(factorisation::bound_names(piece)).collect();
        let first_word = piece.iter().position(|token| matches!(token, TokenTree::Ident(_)));
        let assigns = piece.iter().position(|token| is_punct(Some(token), '='));
        let has_destination = assigns.zip(first_word).is_some_and(|(assigns, word)| word < assigns);
        ends_in_value = !piece.is_empty() && bound.is_empty() && !has_destination;
        names.extend(bound.into_iter().map(|name| (unraw(&name), name)));
    }
    if ends_in_value { Vec::new() } else { names.into_values().collect() }
}

/// The name at `place`, if it follows `let` or comes before Julia's `:=`.
fn name_bound_at(tokens: &[TokenTree], place: usize) -> Option<&Ident> {
    let TokenTree::Ident(name) = &tokens[place] else { return None };
    let before = tokens[..place].iter().rev().take(2).find(|token| !is_word(Some(token), "mut"));
    let mut after = Cursor::new(&tokens[place + 1..], name.span());
    after.take_group(Delimiter::Bracket);
    ((is_word(before, "let") || after.at(":=")) && is_variable(name)).then_some(name)
}

fn is_variable(name: &Ident) -> bool {
    syn::parse2::<Ident>(TokenTree::from(name.clone()).into()).is_ok()
}

/// What stands between two `;`: one statement, or those that a factorisation stands for.
fn piece_of(tokens: &[TokenTree], block: &Attributes, variables: &mut Variables) -> Result<Block> {
    let cursor = &mut Cursor::new(tokens, Span::call_site());
    let attributes = attribute::outer(cursor)?;
    if cursor.is_empty() {
        return Err(cursor.error("expected a statement after this attribute"));
    }
    habits::refuse_prefix(*cursor)?;
    variables.are_taped = attributes.tape.is_some() || block.tape.is_some();
    let (statements, tuple) = if factorisation::comes_next(*cursor) {
        factorisation::statements(cursor, attributes, variables)?
    } else {
        let span = cursor.span();
        let (target, indices) = left_side(cursor)?;
        let right = right_side(*cursor, indices.as_ref(), variables)?;
        (vec![Statement { attributes, target, indices, right, span, rearranges: false }], None)
    };
    statements.iter().for_each(|statement| variables.bind(statement));
    Ok(Block { attributes: Attributes::default(), statements, tuple })
}

/// A call is notation if it holds a label, and may then hold more. So this parses again until no label is new.
fn right_side(cursor: Cursor<'_>, left: Option<&LeftIndices>, variables: &Variables) -> Result<Sum> {
    let mut vocabulary = Vocabulary::with_variables(variables);
    if let Some(LeftIndices::Listed(left)) = left {
        vocabulary.labels.extend(names(left).into_iter().map(|name| name.text().to_owned()));
    }
    loop {
        let right = expression::sum(&mut { cursor }, &vocabulary)?;
        let (atoms, known) = (right.atoms(), vocabulary.labels.len());
        let labels = right.names().chain(atoms.iter().flat_map(|atom| atom.scoped()));
        vocabulary.labels.extend(labels.map(|name| name.text().to_owned()));
        if matches!(left, Some(LeftIndices::Dots(_))) && !vocabulary.labels.iter().any(|label| label.starts_with('-')) {
            vocabulary.labels.insert("..".to_owned());
        }
        let has_rust = atoms.iter().any(|atom| matches!(atom, Atom::Scalar(_) | Atom::Apply(..)));
        if vocabulary.labels.len() == known || !has_rust {
            return Ok(right);
        }
    }
}

/// Takes everything up to and including the `=`, if there is one.
fn left_side(cursor: &mut Cursor<'_>) -> Result<(Target, Option<LeftIndices>)> {
    if cursor.take_word("let").is_some() {
        let mutability = cursor.take_word("mut").map(|token| Ident::new("mut", token.span()));
        let error = cursor.error("expected a name after `let`, as in `let c[i,j] = ...`");
        let name = match cursor.next() {
            Some(TokenTree::Ident(name)) if name == "_" || is_variable(name) => name.clone(),
            _ => return Err(error),
        };
        let indices = cursor.take_group(Delimiter::Bracket).map(left_indices).transpose()?;
        return Ok((Target::Let { mutability, name, named_type: type_and_equals(cursor)? }, indices));
    }
    if let Some(brackets) = group(cursor.rest.first(), Delimiter::Bracket) {
        let after = Cursor::new(&cursor.rest[1..], brackets.span());
        if ["=", ":", "+=", "-=", "*=", "/="].iter().any(|operator| after.at(operator)) {
            *cursor = after;
            let indices = left_indices(brackets)?;
            return Ok((Target::Value { named_type: type_and_equals(cursor)? }, Some(indices)));
        }
    }
    let mut ahead = *cursor;
    if let Ok(Postfix { head, brackets }) = postfix(&mut ahead)
        && let Some(assignment) = assignment(&mut ahead)?
    {
        let place = Rust::new(head.to_vec()).expect("a postfix expression has a primary");
        if is_word(head.first(), "conj") && head.len() == 2 {
            return Err(place.error("a destination cannot be conjugated: put `conj(...)` around the right side"));
        }
        *cursor = ahead;
        return Ok((Target::Existing(place, assignment), brackets.map(left_indices).transpose()?));
    }
    Ok((Target::Value { named_type: None }, None))
}

fn assignment(cursor: &mut Cursor<'_>) -> Result<Option<Assignment>> {
    if cursor.at(":=") {
        Err(cursor.error("bind a new array with `let`: `let c[i,j] = ...`, not `c[i,j] := ...`"))
    } else if cursor.take("*=").is_some() {
        Ok(Some(Assignment::Multiply))
    } else if let Some(span) = cursor.take("/=") {
        Ok(Some(Assignment::Divide(span)))
    } else if cursor.at(".=") || cursor.at("==") {
        Err(cursor.error("assign with `=`, `+=`, `-=`, `*=` or `/=`"))
    } else if cursor.at(":") {
        Err(cursor.error("only a new array names its type: `let c[i,j]: Type = ...`"))
    } else if let Some(span) = cursor.take("-=") {
        Ok(Some(Assignment::Subtract(span)))
    } else {
        Ok(cursor.take("+=").map(|_| Assignment::Add).or_else(|| cursor.take("=").map(|_| Assignment::Overwrite)))
    }
}

/// Takes `: Type =` or `=`.
fn type_and_equals(cursor: &mut Cursor<'_>) -> Result<Option<TokenStream>> {
    if cursor.at(":=") {
        return Err(cursor.error("write `=`, not `:=`"));
    }
    let mut named_type = None;
    if cursor.take(":").is_some() {
        let start = *cursor;
        while !cursor.is_empty() && !cursor.at("=") {
            if cursor.at("<") { skip_generics(cursor)? } else { cursor.skip() }
        }
        if cursor.since(start).is_empty() {
            return Err(cursor.error("expected a type after `:`"));
        }
        named_type = Some(cursor.since(start).iter().cloned().collect());
    }
    if ["+=", "-=", "*=", "/="].iter().any(|operator| cursor.at(operator)) {
        return Err(cursor.error("a new array has nothing to update: write `=`, or name an existing array"));
    }
    cursor.take("=").map(|_| named_type).ok_or_else(|| cursor.error("expected `=`"))
}
