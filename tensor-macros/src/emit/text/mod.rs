//! A formula as the runtime's `Text`, for an executor that cannot call a closure.
//!
//! No token of the user's goes into it. Inputs and values go by their numbers, and literals are printed anew.

mod arithmetic;

use super::formula::inputs;
use super::list;
use super::names::at;
use super::steps::Steps;
use crate::checked::Region;
use crate::program::{Formula, TensorId};
use einsmith_plan::Label;
use einsmith_plan::steps::{Exponent, Extreme, Operation};
use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;

struct Speller<'a> {
    steps: &'a Steps<'a>,
    tensors: Vec<TensorId>,
    counters: Vec<Label>,
    values: Vec<TokenStream>,
}

impl Steps<'_> {
    /// Nothing, without the feature that needs it.
    pub(super) fn text(&self, formula: &Formula, region: Region, accumulates: bool) -> TokenStream {
        let (tensors, counters) = inputs(formula);
        let mut speller = Speller { steps: self, tensors, counters, values: Vec::new() };
        let text = match speller.spell(formula, region) {
            Ok(text) => {
                let (text, values) =
                    (if accumulates { format!("plus(old, {text})") } else { text }, list(speller.values));
                code!(Text(#text, #values))
            }
            Err(span) => quote_spanned!(at(span)=> OwnRust),
        };
        let private = self.prologue.private;
        code!(#private::if_cuda!(#text))
    }
}

impl Speller<'_> {
    fn value(&mut self, value: TokenStream) -> String {
        self.values.push(value);
        format!("x{}", self.tensors.len() + self.counters.len() + self.values.len() - 1)
    }

    /// The text, or else the place of the user's own Rust.
    fn spell(&mut self, formula: &Formula, region: Region) -> Result<String, Span> {
        let conjugate = |text: String, conjugated| if conjugated { format!("conj({text})") } else { text };
        Ok(match formula {
            Formula::Read(input) => conjugate(
                format!("x{}", self.tensors.partition_point(|&tensor| tensor < input.tensor)),
                input.conjugated,
            ),
            Formula::Old(leaf) => conjugate("old".to_owned(), leaf.is_some_and(|leaf| leaf.conjugated)),
            Formula::Counter(label) => {
                format!("x{}", self.tensors.len() + self.counters.iter().take_while(|&own| own != label).count())
            }
            Formula::Apply(operation, span, arguments) => {
                let region = if let Operation::Enter(inner) = operation { *inner } else { region };
                let arguments =
                    arguments.iter().map(|argument| self.spell(argument, region)).collect::<Result<_, _>>()?;
                self.operation(*operation, region, arguments).ok_or(*span)?
            }
            constant => self.value(self.steps.expression(constant, region)),
        })
    }

    fn operation(&mut self, operation: Operation, region: Region, mut arguments: Vec<String>) -> Option<String> {
        let (statement, names) = (self.steps.prologue.statement, &self.steps.prologue.names);
        let name = match operation {
            Operation::Add => return Some(sum(&arguments)),
            Operation::Value | Operation::Enter(_) => return arguments.pop(),
            Operation::Call(index) => {
                let (call, form) = (&statement.calls[index], &names.calls[index]);
                let text =
                    arithmetic::spell(&call.pieces, &names.constants, arguments, &mut |value| self.value(value))?;
                return Some(if call.region.is_some() {
                    format!("like({}, {text})", self.value(code!(#form)))
                } else {
                    text
                });
            }
            Operation::Powi(power) | Operation::PowiSlope(power) => {
                arguments.push(match power {
                    Exponent::Literal(value) => value.to_string(),
                    Exponent::Constant(constant) => {
                        let constant = &names.constants[constant];
                        self.value(code!(&#constant))
                    }
                });
                if matches!(operation, Operation::Powi(_)) { "powi" } else { "powi_slope" }
            }
            Operation::Imaginary => {
                let element = &names.elements[region.0];
                arguments.push(self.value(code!(plain(#element).sample())));
                "imaginary"
            }
            Operation::Signed { .. } => {
                arguments.rotate_right(1);
                "by_levi_civita"
            }
            Operation::Multiply => "times",
            Operation::Divide => "over",
            Operation::Negate => "negated",
            Operation::Conjugate => "conj",
            Operation::Function(function) => function.name(),
            Operation::Powf => "power",
            Operation::Extreme(Extreme::Max) => "greater",
            Operation::Extreme(Extreme::Min) => "lesser",
            Operation::Yields(Extreme::Max) => "yields_max",
            Operation::Yields(Extreme::Min) => "yields_min",
            Operation::Select => "select",
            Operation::Compare(operator) => arithmetic::binary(operator)?.0,
            Operation::Coincide => "eq",
        };
        Some(format!("{name}({})", arguments.join(", ")))
    }
}

/// Balanced, so that the text nests little.
fn sum(terms: &[String]) -> String {
    match terms {
        [only] => only.clone(),
        _ => {
            let (first, second) = terms.split_at(terms.len().div_ceil(2));
            format!("plus({}, {})", sum(first), sum(second))
        }
    }
}
