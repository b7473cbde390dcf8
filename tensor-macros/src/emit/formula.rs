//! A fused step: one call around a closure.

use super::algebra::algebra;
use super::names::{Names, at};
use super::number::literal;
use super::steps::Steps;
use super::{list, tuple};
use crate::ast::Piece;
use crate::checked::{Call, Region, distinct};
use crate::program::{Formula, Output, Source, TensorId, Write};
use einsmith_plan::Label;
use einsmith_plan::steps::{Exponent, Extreme, Function, Operation, Reduction};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote_spanned};
use std::collections::BTreeSet;

/// The name of the runtime's type for how costly `formula` is.
pub(crate) fn weight(formula: &Formula) -> TokenStream {
    match (formula.applies(|operation| matches!(operation, Operation::Signed { .. })), formula.is_costly()) {
        (true, _) => code!(Sparse),
        (_, true) => code!(Costly),
        _ => code!(Cheap),
    }
}

/// The tensors and the labels' values that `formula` reads, each once.
pub(crate) fn inputs(formula: &Formula) -> (Vec<TensorId>, Vec<Label>) {
    let tensors: BTreeSet<_> = formula.reads().map(|input| input.tensor).collect();
    let counters = formula
        .nodes()
        .into_iter()
        .filter_map(|node| if let Formula::Counter(label) = node { Some(*label) } else { None });
    (tensors.into_iter().collect(), distinct(counters))
}

/// Refuses a complex `value`.
fn ordered(value: TokenStream, span: Span) -> TokenStream {
    quote_spanned!(span=> #value.compared().in_order())
}

/// The user's Rust, with its holes filled.
pub(crate) fn call(call: &Call, names: &Names, arguments: Vec<TokenStream>) -> TokenStream {
    fn fill(
        pieces: &[Piece<usize>],
        span: Span,
        names: &Names,
        arguments: &mut impl Iterator<Item = TokenStream>,
    ) -> TokenStream {
        let piece = |piece: &Piece<usize>| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Constant(constant) => quote::ToTokens::to_token_stream(&names.constants[*constant]),
            Piece::Hole => arguments.next().expect("each hole has an argument"),
            Piece::Parentheses(inner) => {
                let inner = fill(inner, span, names, arguments);
                quote_spanned!(span=> (#inner))
            }
        };
        pieces.iter().map(piece).collect()
    }
    fill(&call.pieces, at(call.span), names, &mut arguments.into_iter())
}

impl Steps<'_> {
    pub(crate) fn map(
        &self,
        output: Output,
        loops: &[Label],
        reduction: Option<(Reduction, Span)>,
        formula: &Formula,
    ) -> TokenStream {
        let (prologue, region) = (self.prologue, self.regions.of(output.tensor));
        let (executor, (tensors, counters)) = (&prologue.names.executor, inputs(formula));
        let (weight, labels) = (weight(formula), prologue.tuple(loops));
        let views =
            tensors.iter().map(|&tensor| self.view(tensor)).chain(counters.iter().map(|&label| self.counter(label)));
        let values = tensors
            .iter()
            .map(|&tensor| self.value_name(tensor))
            .chain(counters.iter().map(|label| &prologue.names.labels[label.0]));
        let (views, values) = (list(views.collect()), list(values.map(|name| code!(#name)).collect()));
        let body = self.expression(formula, region);
        let algebra = algebra(formula, if reduction.is_some() { Write::Overwrite } else { output.write });
        let text = self.text(formula, region, reduction.is_none() && output.write == Write::Accumulate);
        let rest = |values, body| code!(#weight(#labels), #views, (&#algebra, #text), #[inline(always)] move |math, #values| #body);

        if let Some((reduction, span)) = reduction {
            let body =
                if matches!(reduction, Reduction::Sum | Reduction::Prod) { body } else { ordered(body, at(span)) };
            let ((binding, target), rest) = (self.target(output), rest(values, body));
            let (primitive, how) = match reduction {
                Reduction::Sum => (code!(Reduce::reduce), "Sum"),
                Reduction::Prod => (code!(Reduce::reduce), "Prod"),
                Reduction::Extreme(extreme) => {
                    (code!(Reduce::reduce), if extreme == Extreme::Max { "Max" } else { "Min" })
                }
                Reduction::Position(extreme) => {
                    (code!(Locate::locate), if extreme == Extreme::Max { "ARG_MAX" } else { "ARG_MIN" })
                }
            };
            let how = Ident::new(how, at(span));
            return quote_spanned!(at(span)=> #binding #primitive(&#executor, #target, #how, #rest););
        }
        let scatters =
            matches!(self.tensors[output.tensor].source, Source::Destination) && prologue.statement.scatters();
        let reads_old = formula.nodes().into_iter().any(|node| matches!(node, Formula::Old(_)));
        if output.write == Write::Accumulate || scatters || reads_old {
            let body = if output.write == Write::Accumulate { code!(old.plus(#body)) } else { body };
            let (array, rest) = (self.writable(output.tensor), rest(code!((old, #values)), body));
            return code!(Modify::modify(&#executor, #array, #rest););
        }
        let ((binding, target), rest) = (self.target(output), rest(values, body));
        code!(#binding Map::map(&#executor, #target, #rest);)
    }

    fn counter(&self, label: Label) -> TokenStream {
        let name = &self.prologue.names.labels[label.0];
        let starts = self
            .prologue
            .interior_start(label)
            .into_iter()
            .chain((self.blocked.get() == Some(label)).then(|| code!(block.first())));
        let first = starts.reduce(|interior, block| code!(#interior + #block)).unwrap_or(code!(0));
        code!(counter(#name, #first))
    }

    pub(super) fn expression(&self, formula: &Formula, region: Region) -> TokenStream {
        let names = &self.prologue.names;
        let element = &names.elements[region.0];
        let conjugated = |value: TokenStream, conjugated| if conjugated { code!(#value.conj()) } else { value };
        match formula {
            Formula::Read(input) => {
                conjugated(quote::ToTokens::to_token_stream(self.value_name(input.tensor)), input.conjugated)
            }
            Formula::Old(None) => code!(old),
            Formula::Old(Some(leaf)) => {
                let form = &names.operands[leaf.index];
                conjugated(code!(#form.number(old.value())), leaf.conjugated)
            }
            Formula::Scalar(leaf) => {
                conjugated(quote::ToTokens::to_token_stream(&names.scalars[leaf.index]), leaf.conjugated)
            }
            Formula::Literal(value, span) => literal(*value, *span, element),
            Formula::Zero => code!(#element.nought()),
            Formula::Counter(label) => quote::ToTokens::to_token_stream(&names.labels[label.0]),
            Formula::IsEmpty(labels) => {
                let labels = labels.iter().map(|label| &names.labels[label.0]);
                code!(#(#labels.is_empty())||*)
            }
            Formula::Apply(operation, span, arguments) => {
                let region = if let Operation::Enter(inner) = operation { *inner } else { region };
                self.operation(
                    *operation,
                    at(*span),
                    arguments.iter().map(|argument| self.expression(argument, region)).collect(),
                )
            }
        }
    }

    fn operation(&self, operation: Operation, span: Span, mut arguments: Vec<TokenStream>) -> TokenStream {
        let (statement, names) = (self.prologue.statement, &self.prologue.names);
        if let Operation::Call(index) = operation {
            let (value, form) = (call(&statement.calls[index], names, arguments), &names.calls[index]);
            return if statement.calls[index].region.is_some() {
                quote_spanned!(span=> #form.number(#value))
            } else {
                value
            };
        }
        let (first, others) = (arguments.remove(0), arguments);
        let method = |name: &str, extra: Option<TokenStream>| {
            let (name, arguments) = (format_ident!("{name}", span = span), others.iter().cloned().chain(extra));
            quote_spanned!(span=> #first.#name(#(#arguments),*))
        };
        let exponent = |exponent| match exponent {
            Exponent::Literal(value) => quote::ToTokens::into_token_stream(Literal::i32_unsuffixed(value)),
            Exponent::Constant(constant) => quote::ToTokens::to_token_stream(&names.constants[constant]),
        };
        match operation {
            Operation::Add => quote_spanned!(span=> #first #(.plus(#others))*),
            Operation::Multiply => method("times", None),
            Operation::Divide => method("over", None),
            Operation::Negate => method("negated", None),
            Operation::Conjugate => method("conj", None),
            Operation::Imaginary => method("imaginary", None),
            Operation::Value => method("value", None),
            Operation::Function(function @ (Function::NormSqr | Function::Recip | Function::Re | Function::Im)) => {
                method(function.name(), None)
            }
            Operation::Function(function) => method(function.name(), Some(code!(math))),
            Operation::Powi(power) => method("powi", Some(exponent(power))),
            Operation::PowiSlope(power) => method("powi_slope", Some(exponent(power))),
            Operation::Powf => method("powf", Some(code!(math))),
            Operation::Extreme(extreme) => {
                ordered(method(if extreme == Extreme::Max { "greater" } else { "lesser" }, None), span)
            }
            Operation::Yields(extreme) => {
                let is_max = extreme == Extreme::Max;
                quote_spanned!(span=> #first.yields_to::<#is_max, _>(#(#others)*))
            }
            Operation::Select => {
                let (then, otherwise) = (&others[0], &others[1]);
                quote_spanned!(span=> (if #first { Branch::Then(#then) } else { Branch::Else(#otherwise) }).taken())
            }
            Operation::Signed { is_term } => {
                let (value, counters) = others.split_last().expect("a symbol has a value");
                let zero = if is_term { code!(term) } else { code!(or_zero) };
                quote_spanned!(span=> (match levi_civita([#first, #(#counters),*]) { 0 => Branch::Else(()), sign => Branch::Then(#value.signed(sign)) }).#zero())
            }
            Operation::Compare(operator) => {
                let operator = operator.parse::<TokenStream>().expect("an operator").into_iter().map(|mut token| {
                    token.set_span(span);
                    token
                });
                let sides = tuple([code!(left), code!(right)]);
                code!((match #first.beside(#(#others)*) { #sides => left #(#operator)* right }))
            }
            Operation::Coincide => quote_spanned!(span=> #first == #(#others)*),
            Operation::Enter(_) | Operation::Call(_) => first,
        }
    }
}
