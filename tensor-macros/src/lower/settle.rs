//! Runs the user's Rust in the forward pass alone. A tape's backward steps run after what it borrows has gone.

use super::Lowering;
use crate::ast::Piece;
use crate::checked::Region;
use crate::program::{Formula, Step};
use einsmith_plan::steps::Operation;
use syn::Result;

/// A condition, and the place among the arguments of its selection that holds a formula.
type Branch = (Formula, usize);

fn borrows(pieces: &[Piece<usize>]) -> bool {
    pieces.iter().any(|piece| match piece {
        Piece::Parentheses(inner) => borrows(inner),
        other => matches!(other, Piece::Constant(_)),
    })
}

impl Lowering<'_> {
    /// On a tape, puts the value of each call that uses the user's variables or functions in a temporary.
    pub(super) fn settle_calls(&mut self, formula: &mut Formula) -> Result<()> {
        // No gradient goes into an inner region, and the call around it is settled whole.
        if self.statement.tape.is_some() && self.region == Region(0) { self.settle(formula, &[]) } else { Ok(()) }
    }

    fn settle(&mut self, formula: &mut Formula, branches: &[Branch]) -> Result<()> {
        let calls = &self.statement.calls;
        if !formula.applies(|operation| matches!(operation, Operation::Call(call) if borrows(&calls[call].pieces))) {
            return Ok(());
        }
        match formula {
            &mut Formula::Apply(Operation::Call(call), span, _) => {
                let select = |condition: Formula, [then, otherwise]: [Formula; 2]| {
                    condition.then(Operation::Select, span, [then, otherwise])
                };
                let (mut value, is_condition) =
                    (std::mem::replace(formula, Formula::Zero), calls[call].region.is_none());
                if is_condition {
                    value = select(value, [Formula::whole(1, span), Formula::Zero]);
                }
                // A branch that is not taken still has no effect.
                for (condition, place) in branches.iter().rev().cloned() {
                    value = select(condition, if place == 1 { [value, Formula::Zero] } else { [Formula::Zero, value] });
                }
                let loops = self.labels_read(&value);
                *formula = Formula::Read(self.materialise(loops.clone(), span, |this, output| {
                    this.push(vec![Step::Map { output, loops, reduction: None, formula: value }]);
                    Ok(())
                })?);
                if is_condition {
                    *formula = formula.clone().then(Operation::Compare("!="), span, [Formula::Zero]);
                }
                Ok(())
            }
            Formula::Apply(Operation::Select, _, arguments) => {
                self.settle(&mut arguments[0], branches)?;
                (1..=2).try_for_each(|place| {
                    let inner = [branches, &[(arguments[0].clone(), place)]].concat();
                    self.settle(&mut arguments[place], &inner)
                })
            }
            Formula::Apply(_, _, arguments) => {
                arguments.iter_mut().try_for_each(|argument| self.settle(argument, branches))
            }
            _ => Ok(()),
        }
    }
}
