//! The scalar factors of a statement, and their arithmetic.

use crate::scalar::form::{Form, Real, product};
use crate::scalar::{FromFloat, FromInteger, Scalar};
use crate::typed::element::{Element, HasElement, StoredAs};
use core::ops::{Div, Neg};

/// A copy of a scalar expression's value.
#[derive(Clone, Copy)]
pub struct Given<X>(pub(crate) X);

impl<X> HasElement for Given<X> {
    type Element = X;
}

/// Finds the number behind any depth of references, by auto-deref.
pub trait AsScalar {
    /// The number's type.
    type Value;

    /// A copy of the number.
    fn as_einsmith_scalar(&self) -> Given<Self::Value>;
}

#[expect(clippy::needless_maybe_sized, reason = "rustc shows the message of `Scalar` only if no other bound fails")]
impl<X: Scalar + ?Sized> AsScalar for X {
    type Value = X;

    #[inline(always)]
    fn as_einsmith_scalar(&self) -> Given<X> {
        Given(*self)
    }
}

impl<X: Scalar> Given<X> {
    /// The value as a number in a statement of type `T`.
    #[inline(always)]
    pub fn number<T: Scalar, F: Form>(self, stored_as: StoredAs<T, F, X>) -> Number<T, F> {
        Number(crate::typed::view::same_type(self.0, stored_as))
    }
}

/// A `T`, which stays real for as long as its operands are.
#[derive(Clone, Copy)]
pub struct Number<T: Scalar, F: Form>(pub(crate) F::Stored<T>);

impl<T: Scalar, F: Form> HasElement for Number<T, F> {
    type Element = F::Stored<T>;
}

/// A whole-number literal.
#[inline(always)]
#[track_caller]
pub fn integer<T: Scalar<Real = R>, R: FromInteger>(_: Element<T>, literal: u128) -> Number<T, Real> {
    Number(R::from_integer(literal))
}

/// A fractional literal.
#[inline(always)]
#[track_caller]
pub fn float<T: Scalar<Real = R>, R: FromFloat>(_: Element<T>, literal: f64) -> Number<T, Real> {
    Number(R::from_float(literal))
}

/// One.
#[inline(always)]
pub fn one<T: Scalar>(_: Element<T>) -> Number<T, Real> {
    Number(T::Real::one())
}

/// A type whose values a statement can negate.
#[diagnostic::on_unimplemented(
    message = "a statement cannot negate or subtract values of type `{Self}`",
    label = "this needs `Neg<Output = {Self}>`",
    note = "use a signed type; in generic code, `T: einsmith::Field` allows every statement"
)]
pub trait Negates: Neg<Output = Self> + Sized {}

#[diagnostic::do_not_recommend]
impl<T: Neg<Output = T>> Negates for T {}

/// A type whose values a statement can divide.
#[diagnostic::on_unimplemented(
    message = "a statement cannot divide values of type `{Self}`",
    label = "this needs `Div<Output = {Self}>`",
    note = "in generic code, `T: einsmith::Field` allows every statement"
)]
pub trait Divides: Div<Output = Self> + Sized {}

#[diagnostic::do_not_recommend]
impl<T: Div<Output = T>> Divides for T {}

impl<T: Scalar, F: Form> Number<T, F> {
    /// The number that an element in memory stands for.
    #[inline(always)]
    pub fn stored(element: F::Stored<T>) -> Self {
        Self(element)
    }

    #[inline(always)]
    pub(crate) fn of(value: T) -> Self {
        Self(F::store(value))
    }

    /// The value.
    #[inline(always)]
    pub fn get(self) -> T {
        F::load(self.0)
    }

    /// The sum.
    #[inline(always)]
    pub fn plus<G: Form>(self, other: Number<T, G>) -> Number<T, F::With<G>> {
        Number::of(self.get() + other.get())
    }

    /// The product.
    #[inline(always)]
    pub fn times<G: Form>(self, other: Number<T, G>) -> Number<T, F::With<G>> {
        Number::of(product::<T, F, G>(self.0, other.0))
    }

    /// The quotient.
    #[inline(always)]
    pub fn over<G: Form>(self, divisor: Number<T, G>) -> Number<T, F::With<G>>
    where
        T: Divides,
    {
        Number::of(divisor.divide(self.get()))
    }

    /// The negative.
    #[inline(always)]
    pub fn negated(self) -> Self
    where
        T: Negates,
    {
        Self::of(-self.get())
    }

    /// The conjugate.
    #[inline(always)]
    pub fn conj(self) -> Self {
        Self(self.0.conj())
    }

    /// `dividend` over this number. A real divisor is never squared, as complex division would.
    #[inline(always)]
    pub(crate) fn divide(self, dividend: T) -> T
    where
        T: Divides,
    {
        match T::DIVIDE_BY_REAL {
            Some(divide) if F::IS_REAL => divide(dividend, self.0.real()),
            _ => dividend / self.get(),
        }
    }
}
