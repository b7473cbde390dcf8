//! How a stored element stands for a value of the statement's type `T`.

use crate::scalar::Scalar;
use crate::sealed::Sealed;

/// A [`Form`] as a value, for tables of routes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named after its form")]
pub enum FormKind {
    Plain,
    Conj,
    Real,
}

/// One of [`Plain`], [`Conj`] and [`Real`].
pub trait Form: Sealed + Copy + Default + Send + Sync + 'static {
    /// The element type in memory.
    type Stored<T: Scalar>: Scalar<Real = T::Real>;
    /// The form of the conjugate.
    type Conjugate: Form;
    /// The form in which a copy is stored.
    type Unconjugated: Form;
    /// The form of a sum or product with a value of form `F`: [`Real`] if both are, else [`Plain`].
    type With<F: Form>: Form;

    /// Whether this is [`Real`].
    const IS_REAL: bool = false;
    /// Whether this is [`Conj`].
    const IS_CONJ: bool = false;
    /// Which of the three it is.
    const KIND: FormKind = if Self::IS_REAL {
        FormKind::Real
    } else if Self::IS_CONJ {
        FormKind::Conj
    } else {
        FormKind::Plain
    };

    /// The value that `stored` stands for.
    fn load<T: Scalar>(stored: Self::Stored<T>) -> T;

    /// The element that stands for `value`. [`Real`] keeps the real part.
    fn store<T: Scalar>(value: T) -> Self::Stored<T>;

    /// `value` times what `stored` stands for.
    #[inline(always)]
    fn times<T: Scalar>(value: T, stored: Self::Stored<T>) -> T {
        value * Self::load(stored)
    }
}

/// A `T`, as it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plain;

/// A `T`, conjugated as it is read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conj;

/// A `T::Real`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Real;

impl Sealed for Plain {}
impl Sealed for Conj {}
impl Sealed for Real {}

impl Form for Plain {
    type Stored<T: Scalar> = T;
    type Conjugate = Conj;
    type Unconjugated = Plain;
    type With<F: Form> = Plain;

    #[inline(always)]
    fn load<T: Scalar>(stored: T) -> T {
        stored
    }
    #[inline(always)]
    fn store<T: Scalar>(value: T) -> T {
        value
    }
}

impl Form for Conj {
    type Stored<T: Scalar> = T;
    type Conjugate = Plain;
    type Unconjugated = Plain;
    type With<F: Form> = Plain;
    const IS_CONJ: bool = true;

    #[inline(always)]
    fn load<T: Scalar>(stored: T) -> T {
        stored.conj()
    }
    #[inline(always)]
    fn store<T: Scalar>(value: T) -> T {
        value.conj()
    }
}

impl Form for Real {
    type Stored<T: Scalar> = T::Real;
    type Conjugate = Real;
    type Unconjugated = Real;
    type With<F: Form> = F::Unconjugated;
    const IS_REAL: bool = true;

    #[inline(always)]
    fn load<T: Scalar>(stored: T::Real) -> T {
        T::from_real(stored)
    }
    #[inline(always)]
    fn store<T: Scalar>(value: T) -> T::Real {
        value.real()
    }
    #[inline(always)]
    fn times<T: Scalar>(value: T, stored: T::Real) -> T {
        value.mul_real(stored)
    }
}

/// The product of two stored elements, with no multiplication by a zero imaginary part.
#[inline(always)]
pub(crate) fn product<T: Scalar, A: Form, B: Form>(a: A::Stored<T>, b: B::Stored<T>) -> T {
    if const { A::IS_REAL && B::IS_REAL } {
        T::from_real(a.real() * b.real())
    } else if const { A::IS_REAL } {
        A::times(B::load(b), a)
    } else {
        B::times(A::load(a), b)
    }
}
