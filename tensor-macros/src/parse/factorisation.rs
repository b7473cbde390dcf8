//! `let (u[a,k], s[k], v[k,b]) = svd(...)`, and likewise `qr` and `eigh`.
//!
//! A factorisation gives its results with their axes in one order. Where another is written, a `let` follows that
//! rearranges the result.

use super::call::split_arguments;
use super::cursor::Cursor;
use super::indices::{check_distinct, left_indices, matrix_labels};
use super::vocabulary::Variables;
use super::{is_variable, right_side};
use crate::ast::{
    Atom, Attributes, Binding, Factorisation, Index, LeftIndices, Method, Name, Part, Statement, Sum, Target,
};
use crate::limits::MAX_RANK;
use crate::rust::{Rust, contents, group, is_punct, is_word};
use einsmith_plan::steps::Sides;
use proc_macro2::{Delimiter, Ident, Span, TokenTree};
use syn::{Error, Result};

/// Each method, its arrays in the order written, and an example.
const METHODS: [(Method, &[Part], &str); 3] = [
    (Method::Svd, &[Part::Left, Part::Values, Part::Right], "let (u[i,k], s[k], v[k,j]) = svd(a[i,j], keep);"),
    (Method::Qr, &[Part::Left, Part::Right], "let (q[i,k], r[k,j]) = qr(a[i,j]);"),
    (Method::Eigh, &[Part::Values, Part::Left], "let (w[k], x[i,k]) = eigh[i; j](a[i,j]);"),
];

/// One result, as it is written.
struct Written {
    mutability: Option<Ident>,
    name: Option<Ident>,
    indices: Vec<Index>,
    labels: Vec<Name>,
    span: Span,
}

/// The right side.
struct Call {
    method: Method,
    parts: &'static [Part],
    /// The end of a message.
    example: String,
    span: Span,
    brackets: Option<Sides<Name>>,
    argument: Vec<TokenTree>,
    truncation: Option<Rust>,
}

fn has(labels: &[Name], wanted: &Name) -> bool {
    labels.iter().any(|label| label.spelling == wanted.spelling)
}

/// Whether a statement starts with a tuple and `=`.
pub(super) fn comes_next(mut cursor: Cursor<'_>) -> bool {
    let binds = cursor.take_word("let").is_some();
    let tuple = cursor.take_group(Delimiter::Parenthesis).map(contents);
    tuple.is_some_and(|tuple| binds || cursor.at("=") && tuple.iter().any(|token| is_punct(Some(token), ',')))
}

/// The variables that a tuple after `let` was meant to bind, however malformed the rest.
pub(super) fn bound_names(tokens: &[TokenTree]) -> Vec<Ident> {
    let tuples = tokens.windows(2).filter(|pair| is_word(pair.first(), "let"));
    let inside = tuples.filter_map(|pair| group(pair.get(1), Delimiter::Parenthesis)).flat_map(contents);
    inside
        .filter_map(|token| if let TokenTree::Ident(name) = token { Some(name) } else { None })
        .filter(is_variable)
        .collect()
}

/// The statements, and the variables whose tuple is the macro's value if it has no `let`.
pub(super) fn statements(
    cursor: &mut Cursor<'_>,
    attributes: Attributes,
    variables: &Variables,
) -> Result<(Vec<Statement>, Option<Vec<Ident>>)> {
    let (span, binds) = (cursor.span(), cursor.take_word("let").is_some());
    let tuple = cursor.take_group(Delimiter::Parenthesis).expect("a tuple comes next");
    let written =
        Cursor::inside(tuple, |inner| inner.list(|inner| result(inner, binds), "expected `,` between results"))?;
    if cursor.take("=").is_none() {
        return Err(cursor.error("expected `=`: the results of a factorisation are `ndarray` arrays, and name no type"));
    }
    let call = call(cursor)?;
    let most = call.parts.len() + usize::from(call.method != Method::Qr);
    if !(call.parts.len()..=most).contains(&written.len()) {
        let weight = if call.method == Method::Qr { "" } else { ", and then the discarded weight if you want it" };
        let message = format!("this gives {} arrays{weight}{}", call.parts.len(), call.example);
        return Err(Error::new(tuple.span(), message));
    }
    let named =
        written.iter().flat_map(|result| &result.labels).chain(call.brackets.iter().flat_map(|sides| &sides.labels));
    let named = LeftIndices::Listed(named.cloned().map(Index::Label).collect());
    let right = right_side(Cursor::new(&call.argument, call.span), Some(&named), variables)?;
    let (sides, new) = split(&call, &written[..call.parts.len()], &right)?;

    let (mut results, mut statements, mut values) = (Vec::new(), Vec::new(), Vec::new());
    for (place, result) in written.into_iter().enumerate() {
        let part = call.parts.get(place).copied();
        let part = part.unwrap_or(if result.indices.is_empty() { Part::Discarded } else { Part::EachDiscarded });
        let labels = labels_of(part, &sides, &new);
        check_labels(&result, &labels)?;
        let hidden = |kind| Ident::new(&format!("einsmith_{kind}_{place}"), Span::mixed_site().located_at(result.span));
        let (mutability, name) = (result.mutability, result.name.unwrap_or_else(|| hidden("result")));
        values.push(name.clone());
        if name == "_" {
            continue;
        }
        let is_in_order =
            |(index, label): (&Index, &Name)| matches!(index, Index::Label(own) if own.spelling == label.spelling);
        if result.indices.iter().zip(&labels).all(is_in_order) {
            results.push(Binding { part, mutability, name });
            continue;
        }
        results.push(Binding { part, mutability: None, name: hidden("factor") });
        let factor = Rust::new(vec![hidden("factor").into()]).expect("one token");
        let Attributes { serial, tape, .. } = attributes.clone();
        statements.push(Statement {
            attributes: Attributes { serial, tape, ..Attributes::default() },
            target: Target::Let { mutability, name, named_type: None },
            indices: Some(LeftIndices::Listed(result.indices)),
            right: Sum::of(Atom::Operand(factor, labels.into_iter().map(Index::Label).collect()), result.span),
            span,
            rearranges: true,
        });
    }
    let indices = Some(LeftIndices::Listed(sides.labels.iter().cloned().map(Index::Label).collect()));
    let Call { method, truncation, .. } = call;
    let target = Target::Factors(Factorisation { method, span: call.span, sides, truncation, results });
    statements.insert(0, Statement { attributes, target, indices, right, span, rearranges: false });
    Ok((statements, (!binds).then_some(values)))
}

fn result(cursor: &mut Cursor<'_>, binds: bool) -> Result<Written> {
    let mutability = cursor.take_word("mut").map(|token| Ident::new("mut", token.span()));
    let (span, mut name) = (cursor.span(), None);
    match cursor.rest.first() {
        Some(TokenTree::Ident(own)) if binds && (own == "_" || is_variable(own)) => {
            name = Some(own.clone());
            cursor.skip();
        }
        _ if binds => return Err(cursor.error("expected a name, as in `let (q[i,k], r[k,j]) = ...`")),
        first if group(first, Delimiter::Bracket).is_some() && mutability.is_none() => {}
        _ => {
            return Err(cursor.error(
                "a factorisation makes new arrays: bind them with `let`, or leave out the names for the macro's value",
            ));
        }
    }
    let indices = match cursor.take_group(Delimiter::Bracket).map(left_indices).transpose()? {
        Some(LeftIndices::Dots(span)) => return Err(Error::new(span, "name each axis of a factorisation's result")),
        Some(LeftIndices::Listed(indices)) => indices,
        None => Vec::new(),
    };
    let mut labels = Vec::new();
    for index in &indices {
        match index {
            Index::Label(label) => labels.push(label.clone()),
            Index::Group(group) => labels.extend_from_slice(group),
            _ => return Err(Error::new(span, "an axis of a factorisation's result is a label or a group")),
        }
    }
    check_distinct(&labels).map(|()| Written { mutability, name, indices, labels, span })
}

fn call(cursor: &mut Cursor<'_>) -> Result<Call> {
    let (span, first) = (cursor.span(), cursor.next());
    let found = METHODS.iter().find(|entry| is_word(first, entry.0.name()));
    let (Some(&(method, parts, example)), Some(TokenTree::Ident(name))) = (found, first) else {
        return Err(Error::new(
            span,
            "only `svd`, `qr` and `eigh` give a tuple: for anything else, write one `let` for each",
        ));
    };
    let example = format!(", as in `{example}`");
    let error = |span, message: &str| Error::new(span, format!("{message}{example}"));
    let brackets = match (method, cursor.take_group(Delimiter::Bracket)) {
        (Method::Eigh, Some(brackets)) => Some(matrix_labels(name, brackets)?),
        (Method::Eigh, None) => return Err(error(span, "name the rows and the columns")),
        (_, Some(brackets)) => return Err(error(brackets.span(), "the labels of the results name the split")),
        (_, None) => None,
    };
    let parentheses = cursor.take_group(Delimiter::Parenthesis).ok_or_else(|| error(span, "expected an argument"))?;
    if !cursor.is_empty() {
        return Err(cursor.error("a factorisation is the whole right side: move this inside its parentheses"));
    }
    let mut arguments = split_arguments(parentheses).into_iter();
    let argument = arguments.next().ok_or_else(|| error(parentheses.span(), "expected an argument"))?;
    let truncation = if method == Method::Qr { None } else { arguments.next().and_then(Rust::new) };
    if let Some(extra) = arguments.next() {
        let message =
            if method == Method::Qr { "`qr` takes no truncation" } else { "only a truncation may follow the argument" };
        return Err(error(extra.first().map_or(span, TokenTree::span), message));
    }
    Ok(Call { method, parts, example, span, brackets, argument, truncation })
}

/// The labels of the argument's matrices, and the new label.
fn split(call: &Call, arrays: &[Written], argument: &Sum) -> Result<(Sides<Name>, Name)> {
    let old: Vec<_> = argument.names().cloned().collect();
    let error = |span, message: &str| Error::new(span, format!("{message}{}", call.example));
    let shared = arrays[0].labels.iter().filter(|label| arrays.iter().all(|array| has(&array.labels, label)));
    let (batch, new): (Vec<_>, Vec<_>) = shared.cloned().partition(|label| has(&old, label));
    let new = match &new[..] {
        [new] => new.clone(),
        [] if arrays[0].labels.is_empty() => return Err(error(arrays[0].span, "give each result its labels")),
        [] => return Err(error(call.span, "the results must share one new label, which the argument does not use")),
        [_, second, ..] => return Err(error(second.span, "the results may share only one new label")),
    };
    let named =
        arrays.iter().flat_map(|array| &array.labels).chain(call.brackets.iter().flat_map(|sides| &sides.labels));
    if let Some(label) = { named }.find(|label| !has(&old, label) && label.spelling != new.spelling) {
        return Err(Error::new(label.span, format!("label `{}` does not occur in the argument", label.text())));
    }
    let own = |array: &Written| {
        Vec::from_iter(array.labels.iter().filter(|label| !has(&batch, label) && has(&old, label)).cloned())
    };
    let sides = match &call.brackets {
        Some(sides) => Sides::new(&batch, sides.rows(), sides.columns()),
        None => Sides::new(&batch, &own(&arrays[0]), &own(&arrays[arrays.len() - 1])),
    };
    if let Some((_, label)) = sides.labels.iter().enumerate().find(|&(place, label)| has(&sides.labels[..place], label))
    {
        let fix = if call.method == Method::Eigh {
            "a label in the brackets is no batch label"
        } else {
            "a batch label stands on all results, and any other on one"
        };
        return Err(Error::new(label.span, format!("label `{}` stands on two results: {fix}", label.text())));
    }
    if let Some(label) = sides.labels.iter().find(|label| has(std::slice::from_ref(&new), label)) {
        return Err(Error::new(label.span, format!("label `{}` does not occur in the argument", label.text())));
    }
    if sides.labels.len() > MAX_RANK {
        return Err(Error::new(call.span, format!("the argument may have at most {MAX_RANK} axes")));
    }
    Ok((sides, new))
}

/// The labels of a part, in the order that the factorisation gives.
fn labels_of(part: Part, sides: &Sides<Name>, new: &Name) -> Vec<Name> {
    let (batch, new) = (sides.batch(), std::slice::from_ref(new));
    match part {
        Part::Left => [batch, sides.rows(), new].concat(),
        Part::Values => [batch, new].concat(),
        Part::Right => [batch, new, sides.columns()].concat(),
        Part::Discarded => Vec::new(),
        Part::EachDiscarded => batch.to_vec(),
    }
}

fn check_labels(result: &Written, expected: &[Name]) -> Result<()> {
    if result.labels.len() == expected.len() && expected.iter().all(|label| has(&result.labels, label)) {
        return Ok(());
    }
    let list = expected.iter().map(Name::text).collect::<Vec<_>>().join(",");
    let message = match expected {
        [] => "the discarded weight is a number: remove its labels".to_owned(),
        _ => format!("this result has the labels `[{list}]`, in any order"),
    };
    Err(Error::new(result.span, message))
}
