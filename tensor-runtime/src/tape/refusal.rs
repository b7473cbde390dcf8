//! Short errors for a `Var` that would count as a constant.

use super::Var;
use crate::array::Array;

/// Implemented for nothing: it carries a message.
#[diagnostic::on_unimplemented(
    message = "a `Var` needs `#![tape(&tape)]` at the top of the macro",
    label = "this is a `Var`",
    note = "or use `.value()` if it is meant to be constant"
)]
pub trait WithoutTape: crate::sealed::Sealed {}

/// What a statement with no tape finds on a `Var`. The unknown types silence the errors that would follow.
///
/// Method lookup tries `&mut self` last, so these never hide the methods of a statement on a tape inside that one.
pub trait RefusedVar {
    /// Never compiles.
    fn as_einsmith_operand<Any>(&mut self) -> Any
    where
        Self: WithoutTape,
    {
        unreachable!("nothing has this bound")
    }

    /// Never compiles.
    fn as_einsmith_scalar<Any>(&mut self) -> Any
    where
        Self: WithoutTape,
    {
        unreachable!("nothing has this bound")
    }
}

impl<A> RefusedVar for Var<A> {}

/// Anything but a `Var`.
#[diagnostic::on_unimplemented(
    message = "a tape cannot differentiate through your own function, method or cast",
    label = "this is a `Var`",
    note = "write it with the built-in functions and `if`, give it a rule with `Tape::custom`, or use `.value()` if it is meant to be constant"
)]
pub trait Constant {}

#[diagnostic::do_not_recommend]
impl<A: Array + ?Sized> Constant for A {}

/// Compiles only for a plain array or number.
#[inline(always)]
pub fn refuse_var<A: Constant + ?Sized>(_: &A) {}
