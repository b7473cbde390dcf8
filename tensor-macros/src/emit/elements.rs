//! Finds the element type of each region, and of the result.

use super::formula::call;
use super::names::at;
use super::prologue::Prologue;
use crate::checked::{Leaves, Region};
use crate::program::{Formula, Holds, Input, Origins, Program, Step};
use einsmith_plan::steps::Operation;
use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;
use std::collections::BTreeMap;

fn formulas(program: &Program) -> impl Iterator<Item = &Formula> {
    Step::flatten(&program.steps)
        .into_iter()
        .filter_map(|step| if let Step::Map { formula, .. } = step { Some(formula) } else { None })
}

/// Whether the result may be real although the statement's type is complex.
pub(crate) fn may_be_real(program: &Program) -> bool {
    formulas(program).any(|formula| {
        formula.applies(|operation| matches!(operation, Operation::Function(function) if function.is_real()))
    })
}

impl Prologue<'_> {
    /// Finds each region's type from its operands, scalars and calls, the innermost first, and the outermost's also from
    /// `last`. Then it finds the result's, if that may differ.
    pub(crate) fn find_elements(&self, program: &Program, last: Option<&Ident>) -> TokenStream {
        let (statement, names) = (self.statement, &self.names);
        let origins = if statement.calls.is_empty() && !may_be_real(program) {
            Origins::default()
        } else {
            Origins::new(&program.tensors, &program.steps)
        };
        let arguments: BTreeMap<_, _> = formulas(program)
            .flat_map(Formula::nodes)
            .filter_map(|node| {
                if let Formula::Apply(Operation::Call(call), _, arguments) = node {
                    Some((*call, arguments))
                } else {
                    None
                }
            })
            .collect();
        let mut code = TokenStream::new();
        for region in (0..statement.regions).rev().map(Region) {
            let calls = statement
                .calls
                .iter()
                .zip(&names.calls)
                .enumerate()
                .filter(|(_, (call, _))| call.region == Some(region));
            for (index, (own, name)) in calls.clone() {
                let samples = arguments[&index].iter().map(|argument| self.sample(argument, program, &origins));
                let value = call(own, names, samples.collect());
                code.extend(quote_spanned!(at(own.span)=> let #name = returned(|| #value);));
            }
            let operands =
                statement.operands.iter().zip(&names.operands).filter(|(operand, _)| operand.region == region);
            let scalars = statement.scalars.iter().zip(&names.scalars).filter(|(scalar, _)| scalar.1 == region);
            let calls: Vec<_> = calls.map(|(_, (_, name))| name).collect();
            let values = operands.map(|pair| pair.1).chain(calls.iter().copied()).chain(scalars.map(|pair| pair.1));
            let element = &names.elements[region.0];
            code.extend(promote(element, values.chain(last.filter(|_| region.0 == 0))));
            code.extend(
                calls.into_iter().map(|name| quote_spanned!(name.span()=> let #name = #element.with(&#name).form();)),
            );
        }
        if may_be_real(program) {
            let (result, like) = (
                &names.result_element,
                self.like(Region(0), &origins.written(&program.tensors, &program.steps, program.result)),
            );
            code.extend(code!(let #result = #like.result().element();));
        }
        code
    }

    /// The name of the result's element type.
    pub(crate) fn result_element(&self, program: &Program) -> &Ident {
        if may_be_real(program) { &self.names.result_element } else { &self.names.elements[0] }
    }

    /// A value of the type that an argument of the user's Rust has.
    fn sample(&self, argument: &Formula, program: &Program, origins: &Origins) -> TokenStream {
        let Formula::Apply(Operation::Enter(region), _, inner) = argument else { return code!(0usize) };
        match &inner[0] {
            Formula::Apply(Operation::Value, _, value) => {
                let is_position =
                    |input: Input| matches!(origins.holds(&program.tensors, input.tensor), Holds::Positions);
                if matches!(value[0], Formula::Read(input) if is_position(input)) {
                    return code!(0usize);
                }
                let like = self.like(*region, &origins.of_formula(&program.tensors, &value[0]));
                code!(#like.sample().value())
            }
            _ => code!(true),
        }
    }

    /// The form of a value made of `leaves`, before they are views and numbers.
    fn like(&self, region: Region, leaves: &Leaves) -> TokenStream {
        let (names, element) = (&self.names, &self.names.elements[region.0]);
        let values = leaves
            .operands
            .iter()
            .map(|&index| &names.operands[index])
            .chain(leaves.scalars.iter().map(|&index| &names.scalars[index]));
        let values = values.map(|name| quote_spanned!(name.span()=> #element.with(&#name).form()));
        let calls = leaves.calls.iter().map(|&index| &names.calls[index]);
        code!(like(#element) #(.and(&#values))* #(.and(&#calls))*)
    }
}

fn promote<'a>(element: &Ident, mut values: impl Iterator<Item = &'a Ident>) -> TokenStream {
    let mut receiver = values.next().map_or(code!(LITERALS), |first| code!(element_of(&#first)));
    let (values, mut code): (Vec<_>, _) = (values.collect(), TokenStream::new());
    // Short chains, since the compiler recurses along each.
    for chain in values.chunks(16).chain(values.is_empty().then_some(&[][..])) {
        code.extend(code!(let #element = #receiver #(.with(&#chain).promote())*;));
        receiver = code!(#element);
    }
    code
}
