//! Operands, and the indices of their axes.

use super::Resolver;
use crate::ast::{Affine, AffineTerm, Index, Name, Role};
use crate::checked::{Alias, Axis, Operand, labels_of};
use crate::rust::Rust;

impl Resolver<'_> {
    pub(super) fn operand(&mut self, rust: &Rust, indices: &[Index], is_index: bool) -> usize {
        let (axes, region) = (self.axes(indices), if is_index { self.new_region() } else { self.region });
        let (place, alias) = (self.statement.operands.len(), Alias::Separate);
        self.statement.operands.push(Operand { rust: rust.clone(), axes, alias, region, is_index, place });
        place
    }

    /// Reverses the places of the operands that `resolve` adds, if `is_reversed`.
    pub(super) fn reversing<V>(&mut self, is_reversed: bool, resolve: impl FnOnce(&mut Self) -> V) -> V {
        let (first, resolved) = (self.statement.operands.len(), resolve(self));
        let end = self.statement.operands.len();
        if is_reversed {
            self.statement.operands[first..].iter_mut().for_each(|own| own.place = first + end - 1 - own.place);
        }
        resolved
    }

    pub(super) fn axes(&mut self, indices: &[Index]) -> Vec<Axis> {
        let axis = |index: &Index| match index {
            Index::Label(name) => Axis::Label(self.label(name), name.span),
            Index::Position(position) => Axis::Position(self.constant(position, Role::Position)),
            Index::Range(name, range) => Axis::Range(self.label(name), self.constant(range, Role::Borrowed), name.span),
            Index::Group(group) => Axis::Group(group.iter().map(|name| self.label(name)).collect()),
            Index::Affine(ends, Affine { terms, span }) => {
                let term = |AffineTerm { factor, constant, label }: &AffineTerm<Name, Rust>| AffineTerm {
                    factor: *factor,
                    constant: constant.as_ref().map(|rust| self.constant(rust, Role::Offset)),
                    label: label.as_ref().map(|name| self.label(name)),
                };
                Axis::Affine(*ends, Affine { terms: terms.iter().map(term).collect(), span: *span })
            }
            Index::Gather(rust, inner) => {
                let operand = self.operand(rust, inner, true);
                Axis::Gather(operand, labels_of(&self.statement.operands[operand].axes))
            }
        };
        indices.iter().map(axis).collect()
    }
}
