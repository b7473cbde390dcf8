//! A short error for an `ndarray` array whose elements are not numbers.
//!
//! Method lookup dereferences this far only if the array is no [`Array`](super::Array). The methods return an unknown
//! type, which silences the errors that would follow.

use super::ndarray::Axes;
use crate::scalar::Field;

/// What an array of `X`s with the dimension `D` dereferences to.
pub trait Refused<X, D> {
    /// Never compiles.
    fn as_einsmith_operand<Any>(&self) -> Any
    where
        X: Field,
        D: Axes,
    {
        unreachable!("such an array is an operand")
    }

    /// Never compiles.
    fn as_einsmith_destination<Any>(&self) -> Any
    where
        X: Field,
        D: Axes,
    {
        unreachable!("such an array is a destination")
    }
}

impl<X, D> Refused<X, D> for ndarray::RawRef<X, D> {}
