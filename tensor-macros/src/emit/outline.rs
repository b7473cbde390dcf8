//! What an executor is told of a whole statement, before its steps.

use super::list;
use super::prologue::Prologue;
use crate::ast::{Assignment, Target};
use crate::checked::{Axis, Factor, Product, all_factors, labels_of, leaves_in, open_labels};
use einsmith_plan::Label;
use einsmith_plan::steps::Operation;
use proc_macro2::TokenStream;
use quote::quote_spanned;
use std::collections::BTreeSet;
use std::slice::from_ref;

impl Prologue<'_> {
    /// A reference to the runtime's `Outline`.
    pub(super) fn outline(&self) -> TokenStream {
        let statement = self.statement;
        let labels = statement.labels.iter().map(|name| if name.is_of_all_axes() { ".." } else { name.text() });
        let is_ordered = !statement.hints.order.is_empty() || statement.terms.iter().any(groups_factors);
        code!(&Outline { labels: &[#(#labels),*], is_ordered: #is_ordered })
    }

    /// The calls that show the executor the operands after the first, if there are any.
    pub(super) fn company(&self) -> Option<TokenStream> {
        let (executor, private) = (&self.names.executor, self.private);
        let others = self.borrowed_operands().skip(1).map(|(_, name)| name);
        let calls = Vec::from_iter(
            others.map(|name| quote_spanned!(name.span()=> Restrict::restrict(&#executor, Beside(&#name));)),
        );
        (!calls.is_empty()).then(|| code!(#private::if_executors! { #(#calls)* }))
    }

    /// The call that shows the executor the operands whose single elements matter, if there are any.
    pub(super) fn restriction(&self) -> Option<TokenStream> {
        let (statement, names) = (self.statement, &self.names);
        let (mut elementwise, mut batches) = (BTreeSet::new(), BTreeSet::new());
        for (index, operand) in statement.operands.iter().enumerate() {
            let left = labels_of(&statement.left);
            let open = operand.axes.iter().flat_map(Axis::labels).filter(|label| left.contains(label));
            if open.count() > labels_of(&operand.axes).iter().filter(|label| left.contains(label)).count() {
                elementwise.insert(index);
            }
        }
        let mut add_function = |terms: &[Product]| {
            let open = open_labels(terms);
            elementwise.extend(terms.iter().flat_map(|term| self.carriers(&term.factors, &open)));
        };
        if matches!(statement.target, Target::Existing(_, Assignment::Multiply | Assignment::Divide(_))) {
            add_function(&statement.terms);
        }
        for factor in statement.terms.iter().flat_map(|term| all_factors(&term.factors)) {
            match factor {
                Factor::Over(_, terms) | Factor::Reduction(.., terms) => add_function(terms),
                Factor::Apply(Operation::Conjugate, ..) => {}
                Factor::Apply(.., arguments) => arguments.iter().for_each(|terms| add_function(terms)),
                _ => {}
            }
        }
        for term in &statement.terms {
            let each = term.open.iter().map(|label| self.multiplied_along(&term.factors, label));
            batches.extend(each.filter(|carriers| carriers.len() > 1));
        }
        let operand = |&index: &usize| &names.operands[index];
        let elementwise = elementwise.iter().map(operand).map(|name| quote_spanned!(name.span()=> Elementwise(&#name)));
        let batches = batches.iter().map(|carriers| {
            let carriers = list(carriers.iter().map(operand).map(|name| code!(&#name)).collect());
            code!(Batched(#carriers))
        });
        let (executor, uses) = (&names.executor, Vec::from_iter(elementwise.chain(batches)));
        (!uses.is_empty()).then(|| list(uses)).map(|uses| code!(Restrict::restrict(&#executor, #uses);))
    }

    /// The operands that `factors` multiply along `label`. The first term stands for a sum.
    fn multiplied_along(&self, factors: &[Factor], label: &Label) -> Vec<usize> {
        let each = |factor: &Factor| match factor {
            Factor::Leaf(_) => self.carriers(from_ref(factor), from_ref(label)),
            Factor::Group(inner) => self.multiplied_along(inner, label),
            Factor::Sum(terms) => self.multiplied_along(&terms[0].factors, label),
            _ => Vec::new(),
        };
        factors.iter().flat_map(each).collect()
    }

    /// The operands among `factors` that have one of `labels`.
    fn carriers(&self, factors: &[Factor], labels: &[Label]) -> Vec<usize> {
        let carries =
            |&index: &usize| labels_of(&self.statement.operands[index].axes).iter().any(|own| labels.contains(own));
        leaves_in(factors).operands.into_iter().filter(carries).collect()
    }
}

/// Whether parentheses hold some of a product's operands, and not all.
fn groups_factors(term: &Product) -> bool {
    let count = |factors: &[Factor]| leaves_in(factors).operands.len();
    let is_part =
        |factor: &Factor| matches!(factor, Factor::Group(inner) if (2..count(&term.factors)).contains(&count(inner)));
    all_factors(&term.factors).into_iter().any(is_part)
}
