//! Functions of elements, and the regions that their arguments start.

use super::Resolver;
use crate::ast::{Head, Piece, Role, Sum, Use};
use crate::checked::{Call, Factor, Product};
use crate::rust::Rust;
use einsmith_plan::steps::{Exponent, Operation};
use proc_macro2::Span;
use syn::Result;

impl<'a> Resolver<'a> {
    pub(super) fn apply(&mut self, head: &'a Head, span: Span, arguments: &'a [Sum]) -> Result<Factor> {
        let outer = self.region;
        let operation = match head {
            Head::Operation(operation) => *operation,
            Head::Powi(power) => Operation::Powi(Exponent::Constant(self.constant(power, Role::Exponent))),
            Head::Enter(operation) => {
                self.region = self.new_region();
                *operation
            }
            Head::Call(pieces, taken_as) => {
                let (pieces, region) = (self.pieces(pieces), (*taken_as == Use::Number).then_some(outer));
                self.statement.calls.push(Call { pieces, region, span });
                Operation::Call(self.statement.calls.len() - 1)
            }
        };
        let arguments = arguments.iter().map(|argument| self.terms(argument, false)).collect::<Result<_>>()?;
        let (factor, inner) = (Factor::Apply(operation, span, arguments), std::mem::replace(&mut self.region, outer));
        if inner == outer {
            return Ok(factor);
        }
        let factors = vec![factor];
        Ok(Factor::Apply(
            Operation::Enter(inner),
            span,
            vec![vec![Product { open: self.labels_in(&factors), factors, span }]],
        ))
    }

    fn pieces(&mut self, pieces: &[Piece<(Rust, Role)>]) -> Vec<Piece<usize>> {
        let piece = |piece: &Piece<(Rust, Role)>| match piece {
            Piece::Text(text) => Piece::Text(text.clone()),
            Piece::Parentheses(inner) => Piece::Parentheses(self.pieces(inner)),
            Piece::Constant((rust, role)) => Piece::Constant(self.constant(rust, *role)),
            Piece::Hole => Piece::Hole,
        };
        pieces.iter().map(piece).collect()
    }
}
