//! Removes a delta by making its two labels one.

use super::{Meaning, Resolver};
use crate::ast::{self, Atom, Index, Name, Sum, Symbol, Term};
use einsmith_plan::Label;

impl<'a> Resolver<'a> {
    /// Declares the labels that `term` sums. One that a delta ties to another becomes that other.
    pub(super) fn declare_summed(
        &mut self,
        summed: &[&'a Name],
        meaning: Meaning,
        term: Option<&'a Term>,
    ) -> Vec<Label> {
        let (first, first_own) = (self.scope.len(), self.statement.labels.len());
        summed.iter().for_each(|name| _ = self.declare(name, meaning));
        let factor = |factor: &'a ast::Factor| if let ast::Factor::Times(atom) = factor { Some(atom) } else { None };
        let atoms: Vec<_> = term.iter().flat_map(|term| &term.factors).filter_map(factor).collect();
        while let Some((delta, gone, kept)) = self.removable_delta(&atoms, first_own) {
            self.scope[first..].iter_mut().filter(|entry| entry.1 == gone).for_each(|entry| entry.1 = kept);
            self.dropped.push(delta);
        }
        self.scope[first..].iter().map(|entry| entry.1).collect()
    }

    /// A delta among the factors `atoms`, a label of it that their term sums, and its other label. An operand must carry
    /// the first, or the sum would vanish with the delta.
    fn removable_delta(&self, atoms: &[&'a Atom], first_own: usize) -> Option<(&'a Atom, Label, Label)> {
        let operands = || atoms.iter().filter(|atom| matches!(atom, Atom::Operand(..))).flat_map(|atom| atom.names());
        let is_removable = |label: Label| label.0 >= first_own && operands().any(|name| self.label(name) == label);
        let removal = atoms.iter().filter(|&&atom| !self.is_dropped(atom)).find_map(|&atom| {
            let Atom::Symbol(Symbol::Delta, _, pair) = atom else { return None };
            let (first, second) = (self.label(&pair[0]), self.label(&pair[1]));
            [(atom, second, first), (atom, first, second)].into_iter().find(|removal| is_removable(removal.1))
        })?;
        // A matrix or a group needs its labels to stay apart.
        let keeps_apart = |atom: &Atom| match atom {
            Atom::Operand(_, indices) => indices.iter().any(|index| matches!(index, Index::Group(_))),
            other => matches!(other, Atom::Matrix(..)),
        };
        let mut everywhere = atoms.iter().flat_map(|&atom| atom.arguments().iter().flat_map(Sum::atoms).chain([atom]));
        (!everywhere.any(keeps_apart)).then_some(removal)
    }

    pub(super) fn is_dropped(&self, atom: &Atom) -> bool {
        self.dropped.iter().any(|&dropped| std::ptr::eq(dropped, atom))
    }
}
