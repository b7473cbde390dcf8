//! What a step does to each finished sum before it stores it.

use crate::scalar::Scalar;
use crate::sealed::Sealed;

/// A scaling of values of type `T`.
///
/// Vector kernels multiply by `apply(1)`. Loops over other types call `apply` on each finished
/// sum, which keeps integer division exact.
pub trait Scale<T: Scalar>: Sealed + Copy + Send + Sync {
    /// Whether this is [`One`].
    const IS_ONE: bool = false;
    /// Whether `apply(1)` is known to have no imaginary part.
    const IS_REAL: bool;

    /// The scaled value.
    fn apply(self, value: T) -> T;
}

/// The unit scale, which costs no multiplication.
#[derive(Clone, Copy, Debug)]
pub struct One;

impl Sealed for One {}

impl<T: Scalar> Scale<T> for One {
    const IS_ONE: bool = true;
    const IS_REAL: bool = true;

    #[inline(always)]
    fn apply(self, value: T) -> T {
        value
    }
}

/// A factor of type `T`.
#[derive(Clone, Copy, Debug)]
pub struct Times<T>(pub T);

impl<T> Sealed for Times<T> {}

impl<T: Scalar> Scale<T> for Times<T> {
    const IS_REAL: bool = false;

    #[inline(always)]
    fn apply(self, value: T) -> T {
        value * self.0
    }
}

/// A real scale of `T`, applied to `T::Real`.
#[derive(Clone, Copy)]
pub(crate) struct OnReal<T, S>(pub S, pub core::marker::PhantomData<T>);

impl<T, S> Sealed for OnReal<T, S> {}

impl<T: Scalar, S: Scale<T>> Scale<T::Real> for OnReal<T, S> {
    const IS_ONE: bool = S::IS_ONE;
    const IS_REAL: bool = true;

    #[inline(always)]
    fn apply(self, value: T::Real) -> T::Real {
        self.0.apply(T::from_real(value)).real()
    }
}
