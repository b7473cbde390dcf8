//! Takes out of a fused step what does not change along all of its loops.

use super::Lowering;
use super::formula::Planned;
use crate::program::Formula;
use einsmith_plan::Label;
use einsmith_plan::steps::{Function, Operation};
use std::collections::BTreeSet;
use syn::Result;

/// Whether it takes longer than reading a temporary.
fn is_slow(operation: Operation) -> bool {
    match operation {
        Operation::Function(function) => !function.is_real() || function == Function::Abs,
        other => matches!(other, Operation::Divide | Operation::Powf | Operation::Call(_)),
    }
}

impl Lowering<'_> {
    /// The labels along which `formula` changes, in order.
    pub(super) fn labels_read(&self, formula: &Formula) -> Vec<Label> {
        let mut labels = BTreeSet::new();
        for node in formula.nodes() {
            match node {
                Formula::Read(input) => labels.extend(&self.tensors[input.tensor].labels),
                Formula::Counter(label) => _ = labels.insert(*label),
                _ => {}
            }
        }
        Vec::from_iter(labels)
    }

    /// Puts each slow part of `formula` that lacks some of `loops` in a temporary. A branch may not be taken, so it stays.
    pub(super) fn hoist(&mut self, formula: &mut Formula, loops: &[Label]) -> Result<()> {
        let labels = self.labels_read(formula);
        let reads_old = formula.nodes().into_iter().any(|node| matches!(node, Formula::Old(_)));
        let is_worth_it = !labels.is_empty() && formula.applies(is_slow);
        let Formula::Apply(operation, span, arguments) = formula else { return Ok(()) };
        let is_open = match operation {
            Operation::Select => matches!(arguments[0], Formula::IsEmpty(_)),
            other => !matches!(other, Operation::Signed { .. } | Operation::Call(_)),
        };
        if is_worth_it && labels.len() < loops.len() && !reads_old {
            let (span, part) = (*span, Planned::Pointwise(std::mem::replace(formula, Formula::Zero)));
            *formula = Formula::Read(self.materialise(labels, span, |this, output| this.write(part, output, span))?);
        } else if is_worth_it && is_open {
            arguments.iter_mut().try_for_each(|argument| self.hoist(argument, loops))?;
        }
        Ok(())
    }
}
