//! One short error for an `ndarray` array whose elements are not numbers.
//!
//! Method lookup dereferences this far only if the array is no [`Array`](super::Array). The methods return an unknown
//! type, which silences the errors that would follow.

use crate::sealed::Sealed;

/// Implemented for nothing: it carries a message.
#[diagnostic::on_unimplemented(
    message = "`einsmith` cannot use this array of `{Self}`",
    label = "its elements must be numbers, its type must tell its axes, and a destination must be mutable",
    note = "in generic code, add the bound `T: einsmith::Field`; otherwise convert the elements, or implement `einsmith::Scalar`"
)]
pub trait Usable: Sealed {
    /// Never called.
    fn anything<Any>() -> Any;
}

/// What an array dereferences to.
pub trait Refused<X> {
    /// Never compiles.
    fn as_einsmith_operand<Any>(&self) -> Any
    where
        X: Usable,
    {
        X::anything()
    }

    /// Never compiles.
    fn as_einsmith_destination<Any>(&self) -> Any
    where
        X: Usable,
    {
        X::anything()
    }
}

#[cfg(feature = "ndarray-0_17")]
impl<X, D> Refused<X> for ndarray::RawRef<X, D> {}
