//! The scales that a statement's scalars, divisions and signs make.

use super::element::Element;
use super::number::{Divides, Negates, Number};
use crate::scalar::Scalar;
use crate::scalar::form::Form;
use crate::scalar::scale::Scale;
use crate::sealed::Sealed;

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
struct Over<T: Scalar, F: Form>(Number<T, F>);

/// The scale that divides by `divisor`. With `T` in two arguments, a missing `Div` is reported once.
#[inline(always)]
pub fn over<T: Scalar + Divides, F: Form>(_: Element<T>, divisor: Number<T, F>) -> impl Scale<T> {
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
struct Minus;

/// The scale that negates.
#[inline(always)]
pub fn minus<T: Scalar + Negates>(_: Element<T>) -> impl Scale<T> {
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
