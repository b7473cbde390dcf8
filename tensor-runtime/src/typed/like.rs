//! The form of a temporary that several terms are added into: real only if all of them are.

use crate::scalar::Scalar;
use crate::scalar::form::{Form, Plain, Real};
use crate::typed::element::Element;
use crate::typed::label::Labels;
use crate::typed::number::Number;
use crate::typed::view::View;
use core::marker::PhantomData;

/// The form `F` of a statement of type `T`.
pub struct Like<T, F>(PhantomData<(T, F)>);

/// An operand or a scalar.
pub trait HasForm {
    /// How it stands for values of the statement's type.
    type Form: Form;
}

impl<T: Scalar, F: Form, L: Labels> HasForm for View<'_, T, F, L> {
    type Form = F;
}

impl<T: Scalar, F: Form> HasForm for Number<T, F> {
    type Form = F;
}

/// The form of a sum with no operand yet.
#[inline(always)]
pub fn like<T: Scalar>(_: Element<T>) -> Like<T, Real> {
    Like(PhantomData)
}

/// The form that stores any `T`.
#[inline(always)]
pub fn plain<T: Scalar>(_: Element<T>) -> Like<T, Plain> {
    Like(PhantomData)
}

impl<T: Scalar, F: Form> Like<T, F> {
    /// Whether the form is [`Real`].
    #[inline(always)]
    pub fn is_real(self) -> bool {
        F::IS_REAL
    }

    /// The form once one more operand or scalar takes part.
    #[inline(always)]
    pub fn and<V: HasForm>(self, _: &V) -> Like<T, F::With<V::Form>> {
        Like(PhantomData)
    }
}
