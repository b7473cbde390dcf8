//! Scalar arithmetic and the scales of steps.

use super::names::{Names, at};
use crate::ast::Literal;
use crate::checked::{Number, Stage};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote_spanned;

/// A constant in the real type of `element`.
pub(crate) fn literal(value: Literal, span: Span, element: &Ident) -> TokenStream {
    let element = Ident::new(&element.to_string(), at(span));
    match value {
        Literal::Integer(value) => {
            let value = proc_macro2::Literal::u128_unsuffixed(value);
            quote_spanned!(at(span)=> integer(#element, #value))
        }
        Literal::Float(value) => {
            let value: TokenStream = format!("{value:e}").parse().expect("a finite float is a literal");
            quote_spanned!(at(span)=> float(#element, #value))
        }
    }
}

pub(crate) fn number(value: &Number, names: &Names, element: &Ident) -> TokenStream {
    match value {
        Number::Scalar(leaf) => {
            let name = &names.scalars[leaf.index];
            if leaf.conjugated { code!(#name.conj()) } else { code!(#name) }
        }
        Number::Literal(value, span) => literal(*value, *span, element),
        Number::Sum(terms) => {
            let mut terms = terms.iter().map(|term| number(term, names, element));
            let first = terms.next();
            code!(#first #(.plus(#terms))*)
        }
        Number::Product(stages) => {
            let (sign, stages) = without_signs(stages);
            let (first, rest) = match &stages[..] {
                [Stage::Times(first), rest @ ..] => (number(first, names, element), rest),
                all => (code!(one(#element)), all),
            };
            let rest = rest.iter().map(|stage| match stage {
                Stage::Times(factor) => {
                    let factor = number(factor, names, element);
                    code!(.times(#factor))
                }
                Stage::Over(span, divisor, _) => {
                    let divisor = number(divisor, names, element);
                    quote_spanned!(at(*span)=> .over(#divisor))
                }
                Stage::Minus(_) => unreachable!("signs are taken out"),
            });
            let sign = sign.map(|span| quote_spanned!(at(span)=> .negated()));
            code!(#first #(#rest)* #sign)
        }
    }
}

/// The sign that is left after pairs of them cancel, and the other stages.
fn without_signs(stages: &[Stage]) -> (Option<Span>, Vec<Stage>) {
    let mut sign = None;
    let mut others = Vec::new();
    for stage in stages {
        match stage {
            Stage::Minus(span) => sign = sign.xor(Some(*span)),
            other => others.push(other.clone()),
        }
    }
    (sign, others)
}

/// Whether [`scale`] gives `One`.
pub(crate) fn is_one(stages: &[Stage]) -> bool {
    let (sign, others) = without_signs(stages);
    sign.is_none() && others.is_empty()
}

/// The place of a call that takes this scale. If the type cannot negate or divide, the call then adds no second error.
pub(crate) fn place_of_call(stages: &[Stage]) -> Span {
    let (sign, others) = without_signs(stages);
    let division = others.iter().find_map(|stage| if let Stage::Over(span, ..) = stage { Some(*span) } else { None });
    division.or(sign).map_or_else(Span::mixed_site, at)
}

/// A value of a type that implements `Scale`. Factors between divisions are multiplied once, not
/// for each element.
pub(crate) fn scale(stages: &[Stage], names: &Names, element: &Ident) -> TokenStream {
    let (mut sign, stages) = without_signs(stages);
    let mut parts = Vec::new();
    for run in stages.chunk_by(|a, b| matches!((a, b), (Stage::Times(_), Stage::Times(_)))) {
        parts.push(match run {
            [Stage::Over(span, divisor, _)] => {
                let divisor = number(divisor, names, element);
                quote_spanned!(at(*span)=> over(#element, #divisor))
            }
            factors => {
                number(&Number::Product([factors, sign.take().map(Stage::Minus).as_slice()].concat()), names, element)
            }
        });
    }
    parts.extend(sign.map(|span| {
        let element = Ident::new(&element.to_string(), at(span));
        quote_spanned!(at(span)=> minus(#element))
    }));
    in_sequence(&parts)
}

/// Balanced, so that the depth of the type stays small.
fn in_sequence(parts: &[TokenStream]) -> TokenStream {
    match parts {
        [] => code!(One),
        [only] => only.clone(),
        _ => {
            let (first, second) = parts.split_at(parts.len() / 2);
            let (first, second) = (in_sequence(first), in_sequence(second));
            code!(Then(#first, #second))
        }
    }
}
