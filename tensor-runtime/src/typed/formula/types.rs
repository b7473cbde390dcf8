//! Finds the types of a formula's calls and of its result, before any step runs.

use crate::scalar::Scalar;
use crate::scalar::form::{Form, Plain};
use crate::typed::element::{Element, HasElement, StoredAs, element_of};
use crate::typed::like::{HasForm, Like};
use crate::typed::number::{Given, Number};
use core::marker::PhantomData;
use num_complex::Complex;

/// The type `X` of what a user's function returns.
pub struct Returned<X>(PhantomData<fn() -> X>);

impl<X> Clone for Returned<X> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<X> Copy for Returned<X> {}

impl<X> HasElement for Returned<X> {
    type Element = X;
}

/// What `argmax` and `argmin` return.
pub const INDEX: Returned<usize> = Returned(PhantomData);

/// Finds the type of `call`, which it never calls.
#[inline(always)]
pub fn returned<X>(_: impl FnOnce() -> X) -> Returned<X> {
    Returned(PhantomData)
}

/// How what a user's function returns stands for a `T`.
impl<T: Scalar, F: Form, X: Scalar> StoredAs<T, F, X> {
    /// The value as a number.
    #[inline(always)]
    pub fn number(self, value: X) -> Number<T, F> {
        Given(value).number(self)
    }
}

impl<T, F, X> HasElement for StoredAs<T, F, X> {
    type Element = X;
}

impl<T, F: Form, X> HasForm for StoredAs<T, F, X> {
    type Form = F;
}

impl<T: Scalar, F: Form> Like<T, F> {
    /// A number in this form, to find the type of a call with.
    #[inline(always)]
    pub fn sample(self) -> Number<T, F> {
        Number(Scalar::zero())
    }

    /// The element type of a result in this form, by method lookup as in `element.rs`.
    #[inline(always)]
    pub fn result(self) -> OwnReal<T, F> {
        OwnReal(StoredIn(PhantomData))
    }
}

/// The rule for a real type, which also serves a float of still unknown width.
pub struct OwnReal<T, F>(StoredIn<T, F>);

/// The rule for any type.
pub struct StoredIn<T, F>(PhantomData<(T, F)>);

impl<T, F> core::ops::Deref for OwnReal<T, F> {
    type Target = StoredIn<T, F>;

    #[inline(always)]
    fn deref(&self) -> &StoredIn<T, F> {
        &self.0
    }
}

impl<T: Scalar<Real = T>, F> OwnReal<T, F> {
    /// The element type.
    #[inline(always)]
    pub fn element(&self) -> Element<T> {
        element_of(&Returned(PhantomData))
    }
}

impl<T: Scalar, F: Form> StoredIn<T, F> {
    /// The element type.
    #[inline(always)]
    pub fn element(&self) -> Element<F::Stored<T>> {
        element_of(&Returned(PhantomData))
    }
}

/// A number that is about to be compared. The first rule, by method lookup as in `element.rs`, refuses a complex one.
pub struct Unordered<N>(Ordered<N>);

/// The rule for any other number.
pub struct Ordered<N>(N);

/// Implemented for nothing: it carries a message.
#[diagnostic::on_unimplemented(
    message = "complex numbers have no order",
    label = "this compares values of type `{Self}`",
    note = "take `abs(...)` or `re(...)` first"
)]
pub trait HasOrder: crate::sealed::Sealed {}

impl<T: Scalar, F: Form> Number<T, F> {
    /// Starts the lookup.
    #[inline(always)]
    pub fn compared(self) -> Unordered<Self> {
        Unordered(Ordered(self))
    }
}

impl<N> core::ops::Deref for Unordered<N> {
    type Target = Ordered<N>;

    #[inline(always)]
    fn deref(&self) -> &Ordered<N> {
        &self.0
    }
}

impl<R> Unordered<Number<Complex<R>, Plain>>
where
    Complex<R>: Scalar,
{
    /// Never compiles.
    pub fn in_order(&self) -> Number<Complex<R>, Plain>
    where
        Complex<R>: HasOrder,
    {
        self.0.0
    }
}

impl<N: Copy> Ordered<N> {
    /// The number.
    #[inline(always)]
    pub fn in_order(&self) -> N {
        self.0
    }
}
