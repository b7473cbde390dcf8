//! Finds the operands that come from the destination's variable.

use crate::ast::Target;
use crate::checked::{Alias, Statement};
use crate::rust::Reach;

pub(super) fn classify(statement: &mut Statement) {
    let Target::Existing(place, _) = &statement.target else { return };
    let borrowed = place.borrowed_paths();
    for operand in &mut statement.operands {
        let mentions = operand.rust.paths(Reach::OutsideIndices);
        operand.alias =
            if operand.rust.is_same(place) && operand.axes.len() == statement.left.len() && !operand.is_index {
                Alias::Same
            } else if mentions.iter().any(|path| borrowed.iter().any(|destination| destination.overlaps(path))) {
                Alias::Overlapping
            } else {
                Alias::Separate
            };
    }
    // Once the destination is borrowed late, it cannot serve any operand.
    if statement.overlaps() {
        for operand in statement.operands.iter_mut().filter(|operand| operand.alias == Alias::Same) {
            operand.alias = Alias::Overlapping;
        }
    }
}
