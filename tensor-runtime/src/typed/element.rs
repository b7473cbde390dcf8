//! Finds a statement's element type `T`, and each operand's [`Form`](crate::scalar::form::Form) in it.
//!
//! Trait impls for "`T` with `T`" and "`T` with `T::Real`" would overlap. So each rule is an
//! inherent method on its own type, and the types dereference to one another: method lookup takes
//! the first rule that fits, in generic code too.

use super::model::Model;
use crate::scalar::Scalar;
use crate::scalar::form::{Plain, Real};
use crate::sealed::Sealed;
use core::marker::PhantomData;
use core::ops::Deref;
use num_complex::Complex;

type Invariant<T> = PhantomData<fn(T) -> T>;

/// The element type of a statement.
pub struct Element<T>(Invariant<T>);

impl<T> Clone for Element<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Element<T> {}

/// An operand, a scalar, a destination or a result type.
pub trait HasElement {
    /// Its element type.
    type Element;
}

/// The element type of the first operand.
#[inline(always)]
pub fn element_of<V: HasElement>(_: &V) -> Element<V::Element> {
    Element(PhantomData)
}

/// The element type of an array.
#[inline(always)]
pub fn element_of_array<A: Model + ?Sized>(_: &A) -> Element<A::Element> {
    Element(PhantomData)
}

/// The element type of a statement that holds only literals.
pub const LITERALS: Element<f64> = Element(PhantomData);

impl<T> Element<T> {
    /// Pairs it with the element type of `value`.
    #[inline(always)]
    pub fn with<V: HasElement>(self, _: &V) -> Same<T, V::Element> {
        Same(PhantomData)
    }
}

impl<T: Scalar> Element<T> {
    /// Zero.
    #[inline(always)]
    pub fn zero(self) -> T {
        T::zero()
    }

    /// Whether a division may move across a product: true of floats, false of integers.
    #[inline(always)]
    pub fn is_float(self) -> bool {
        const { T::NATIVE.float().is_some() }
    }
}

/// Proof that `X` is `F::Stored<T>`.
pub struct StoredAs<T, F, X>(Invariant<(T, F, X)>);

impl<T, F, X> Clone for StoredAs<T, F, X> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, F, X> Copy for StoredAs<T, F, X> {}

macro_rules! rules {
    ($(#[$doc:meta] $name:ident $(=> $next:ident)?;)*) => {$(
        #[$doc]
        pub struct $name<T, X>(Invariant<(T, X)>);

        $(impl<T: 'static, X: 'static> Deref for $name<T, X> {
            type Target = $next<T, X>;

            #[inline(always)]
            fn deref(&self) -> &Self::Target {
                &$next(PhantomData)
            }
        })?
    )*};
}

rules! {
    /// The rule for equal types.
    Same => RealThenComplex;
    /// The rule that lets a float of still unknown width come before a complex number.
    RealThenComplex => RealSecond;
    /// The rule for `T` with `T::Real`.
    RealSecond => RealFirst;
    /// The rule for `T::Real` with `T`.
    RealFirst => Unmixable;
    /// The last rule, which reports the mistake.
    Unmixable;
}

impl<T> Same<T, T> {
    /// The type that holds both.
    #[inline(always)]
    pub fn promote(&self) -> Element<T> {
        Element(PhantomData)
    }

    /// How the second type is read as the first.
    #[inline(always)]
    pub fn form(&self) -> StoredAs<T, Plain, T> {
        StoredAs(PhantomData)
    }

    /// How the first type is written to the second.
    #[inline(always)]
    pub fn destination_form(&self) -> StoredAs<T, Plain, T> {
        StoredAs(PhantomData)
    }
}

impl<R> RealThenComplex<R, Complex<R>> {
    /// The type that holds both.
    #[inline(always)]
    pub fn promote(&self) -> Element<Complex<R>> {
        Element(PhantomData)
    }
}

impl<T: Scalar<Real = R>, R> RealSecond<T, R> {
    /// The type that holds both.
    #[inline(always)]
    pub fn promote(&self) -> Element<T> {
        Element(PhantomData)
    }

    /// How the second type is read as the first.
    #[inline(always)]
    pub fn form(&self) -> StoredAs<T, Real, R> {
        StoredAs(PhantomData)
    }
}

impl<T: Scalar<Real = R>, R> RealFirst<R, T> {
    /// The type that holds both.
    #[inline(always)]
    pub fn promote(&self) -> Element<T> {
        Element(PhantomData)
    }
}

/// Implemented for nothing: it carries a message.
#[diagnostic::on_unimplemented(
    message = "elements of type `{Self}` cannot be mixed with `{T}`",
    label = "this holds `{Self}`",
    note = "a statement mixes one type `T` with `T::Real` and nothing else: convert this first, with `as` or `mapv`",
    note = "in generic code, `T: einsmith::Field<Real = R>` lets a `T` mix with an `R`"
)]
pub trait MixesWith<T>: Sealed {
    /// Never called.
    fn proof<F>() -> StoredAs<T, F, Self>
    where
        Self: Sized;
}

/// Implemented for nothing: it carries a message.
#[diagnostic::on_unimplemented(
    message = "a result of type `{T}` cannot be written to elements of type `{Self}`",
    label = "this holds `{Self}`",
    note = "the destination must have the result's type or, for a real result, its complex type: change its type, or convert the result afterwards"
)]
pub trait Holds<T>: MixesWith<T> {}

impl<T, X> Unmixable<T, X> {
    /// Keeps the first type, so that only [`Self::form`] reports the mistake.
    #[inline(always)]
    pub fn promote(&self) -> Element<T> {
        Element(PhantomData)
    }

    /// Never compiles.
    pub fn form(&self) -> StoredAs<T, Plain, X>
    where
        X: MixesWith<T>,
    {
        X::proof()
    }

    /// Never compiles.
    pub fn destination_form(&self) -> StoredAs<T, Plain, X>
    where
        X: Holds<T>,
    {
        X::proof()
    }
}
