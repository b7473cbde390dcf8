//! What a step does to each finished sum before it stores it.

use crate::element::Element;
use crate::form::Form;
use crate::number::{Divides, Negates, Number};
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

impl<T: Scalar, F: Form> Sealed for Number<T, F> {}

impl<T: Scalar, F: Form> Scale<T> for Number<T, F> {
    const IS_REAL: bool = F::IS_REAL;

    #[inline(always)]
    fn apply(self, value: T) -> T {
        F::times(value, self.0)
    }
}

/// One scale and then another.
#[derive(Clone, Copy, Debug)]
pub struct Then<First, Second>(pub First, pub Second);

impl<First, Second> Sealed for Then<First, Second> {}

impl<T: Scalar, First: Scale<T>, Second: Scale<T>> Scale<T> for Then<First, Second> {
    const IS_REAL: bool = First::IS_REAL && Second::IS_REAL;

    #[inline(always)]
    fn apply(self, value: T) -> T {
        self.1.apply(self.0.apply(value))
    }
}

/// Division by a number.
#[derive(Clone, Copy)]
pub struct Over<T: Scalar, F: Form>(Number<T, F>);

/// The scale that divides by `divisor`. With `T` in two arguments, a missing `Div` is reported once.
#[inline(always)]
pub fn over<T: Scalar + Divides, F: Form>(_: Element<T>, divisor: Number<T, F>) -> Over<T, F> {
    Over(divisor)
}

impl<T: Scalar, F: Form> Sealed for Over<T, F> {}

impl<T: Scalar + Divides, F: Form> Scale<T> for Over<T, F> {
    const IS_REAL: bool = F::IS_REAL;

    #[inline(always)]
    fn apply(self, value: T) -> T {
        self.0.divide(value)
    }
}

/// Negation.
#[derive(Clone, Copy)]
pub struct Minus;

/// The scale that negates.
#[inline(always)]
pub fn minus<T: Scalar + Negates>(_: Element<T>) -> Minus {
    Minus
}

impl Sealed for Minus {}

impl<T: Scalar + Negates> Scale<T> for Minus {
    const IS_REAL: bool = true;

    #[inline(always)]
    fn apply(self, value: T) -> T {
        -value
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
