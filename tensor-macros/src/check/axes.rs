//! Refuses left sides that cannot mean what they say.

use crate::ast::{Assignment, Target};
use crate::checked::{Axis, Statement};
use proc_macro2::Span;
use syn::{Error, Result};

pub(super) fn check(statement: &Statement) -> Result<()> {
    let refuse =
        |is_wrong: &dyn Fn(&Axis) -> bool, message: &str| match statement.left.iter().find(|axis| is_wrong(axis)) {
            Some(axis) => Err(Error::new(place(axis, statement), message)),
            None => Ok(()),
        };
    match &statement.target {
        Target::Existing(_, assignment) => {
            if !matches!(assignment, Assignment::Add | Assignment::Subtract(_)) {
                refuse(&Axis::may_repeat, "this index could name one element twice: add to it with `+=` or `-=`")?;
            }
            let is_indexed = |axis: &Axis| {
                !matches!(axis, Axis::Label(..) | Axis::Position(_)) || statement.is_all_axes(&statement.left)
            };
            refuse(&|axis| statement.overlaps() && is_indexed(axis), OVERLAP)
        }
        Target::Factors(_) => Ok(()),
        Target::Let { named_type, .. } | Target::Value { named_type } => {
            let position =
                "a new array cannot have a position: give this axis a label, or write into an existing array";
            refuse(&|axis| matches!(axis, Axis::Position(_)), position)?;
            let index = "an axis of a new array is a label or a group: shift the indices on the right, or write into an existing array";
            refuse(&|axis| !matches!(axis, Axis::Label(..) | Axis::Group(_)), index)?;
            let named = "a new `[..]` has the type of its first operand: remove this type, or name the axes";
            refuse(&|_| named_type.is_some() && statement.is_all_axes(&statement.left), named)
        }
    }
}

pub(super) const OVERLAP: &str = "the right side borrows the destination's variable under another spelling, so the left side \
                                  takes only labels and positions: spell both alike, or bind the right side with `let` first";

fn place(axis: &Axis, statement: &Statement) -> Span {
    match axis {
        Axis::Label(_, span) | Axis::Range(.., span) => *span,
        Axis::Position(constant) => statement.constants[*constant].0.span(),
        Axis::Affine(_, affine) => affine.span,
        Axis::Group(labels) => statement.labels[labels[0].0].span,
        Axis::Gather(operand, _) => statement.operands[*operand].rust.span(),
    }
}
