//! The element types of arrays.

pub mod elementary;
pub mod float;
pub mod form;
pub mod scale;
pub mod write;

use core::marker::PhantomData;
use core::ops::{Add, Div, Mul, Neg, Sub};
use num_complex::Complex;

/// An element type: a commutative semiring with a conjugation.
///
/// Statements regroup and reorder sums and products, so `+` and `*` must be associative and
/// commutative, up to rounding. A statement that negates or subtracts also needs [`Neg`], one that
/// divides needs [`Div`], and literals need [`FromInteger`] or [`FromFloat`] on [`Scalar::Real`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a number that `einsmith` can compute with",
    label = "with no labels, this must be a number",
    note = "an array needs its labels, as in `a[i,j]`; your own number type needs `impl einsmith::Scalar`"
)]
pub trait Scalar: Copy + Send + Sync + 'static + Add<Output = Self> + Mul<Output = Self> {
    /// The type of the real part: `Self`, unless the type is complex.
    type Real: Scalar<Real = Self::Real>;

    #[doc(hidden)]
    const NATIVE: Native<Self> = Native::new(None);

    #[doc(hidden)]
    const DIVIDE_BY_REAL: Option<DivideByReal<Self>> = None;

    /// What an inlined sum starts from. For floats it is -0.0, whose addition the compiler drops.
    #[doc(hidden)]
    #[inline(always)]
    fn sum_start() -> Self {
        Self::zero()
    }

    /// The identity of `+`.
    fn zero() -> Self;

    /// The identity of `*`.
    fn one() -> Self;

    /// The complex conjugate: `self`, unless the type is complex.
    fn conj(self) -> Self;

    /// The number with this real part and no other.
    fn from_real(real: Self::Real) -> Self;

    /// The real part.
    fn real(self) -> Self::Real;

    /// The product with a real number. Override it where that is cheaper than a full product.
    #[inline(always)]
    fn mul_real(self, real: Self::Real) -> Self {
        self * Self::from_real(real)
    }
}

type DivideByReal<T> = fn(T, <T as Scalar>::Real) -> T;

/// A type that whole-number literals such as `2` can have.
#[diagnostic::on_unimplemented(
    message = "a literal cannot have the type `{Self}`",
    label = "this literal takes the real type of the statement",
    note = "use a variable of that type, or implement `einsmith::FromInteger` for it; in generic code, `T: einsmith::Field` allows every statement"
)]
pub trait FromInteger {
    /// The value of the literal. May panic if the type cannot hold it.
    fn from_integer(literal: u128) -> Self;
}

/// A type that literals with a point or an exponent, such as `0.5`, can have.
#[diagnostic::on_unimplemented(
    message = "a fractional literal cannot have the type `{Self}`",
    label = "this literal takes the real type of the statement",
    note = "on integers, multiply by a whole number and divide last, as in `3 * a[i] / 2`; your own number type needs `impl einsmith::FromFloat`"
)]
pub trait FromFloat {
    /// The value of the literal, which is finite and not negative.
    fn from_float(literal: f64) -> Self;
}

/// A [`Scalar`] on which every statement works. Implemented for each type that meets the bounds.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a number on which every statement works",
    note = "generic code needs the bound `T: einsmith::Field`; convert other elements, or implement `einsmith::Scalar` and arithmetic for them"
)]
pub trait Field:
    Scalar<
        Real: Neg<Output = Self::Real> + Sub<Output = Self::Real> + Div<Output = Self::Real> + FromInteger + FromFloat,
    > + Neg<Output = Self>
    + Sub<Output = Self>
    + Div<Output = Self>
{
}

#[diagnostic::do_not_recommend]
impl<T> Field for T
where
    T: Scalar + Neg<Output = T> + Sub<Output = T> + Div<Output = T>,
    T::Real: Neg<Output = T::Real> + Sub<Output = T::Real> + Div<Output = T::Real> + FromInteger + FromFloat,
{
}

/// The element types that have vector kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named after its type")]
pub enum FloatKind {
    F32,
    F64,
    C32,
    C64,
}

impl FloatKind {
    /// The bytes in one element.
    #[inline(always)]
    pub const fn size(self) -> usize {
        match self {
            Self::F32 => 4,
            Self::F64 | Self::C32 => 8,
            Self::C64 => 16,
        }
    }

    /// Whether it has two parts.
    #[inline(always)]
    pub const fn is_complex(self) -> bool {
        matches!(self, Self::C32 | Self::C64)
    }

    /// The real or the complex type of its precision.
    #[inline(always)]
    pub const fn with_parts(self, is_complex: bool) -> Self {
        [[Self::F32, Self::C32], [Self::F64, Self::C64]][matches!(self, Self::F64 | Self::C64) as usize]
            [is_complex as usize]
    }

    /// The real numbers in one element.
    #[inline(always)]
    pub const fn width(self) -> usize {
        1 + self.is_complex() as usize
    }
}

/// Proof of which [`FloatKind`], if any, `T` is, or that it is a primitive integer. Kernels cast
/// pointers on its word, so only this module makes one, and it is invariant in `T`.
#[doc(hidden)]
pub struct Native<T> {
    float: Option<FloatKind>,
    is_integer: bool,
    element: PhantomData<fn(T) -> T>,
}

impl<T> Native<T> {
    const INTEGER: Self = Self { is_integer: true, ..Self::new(None) };

    const fn new(float: Option<FloatKind>) -> Self {
        Self { float, is_integer: false, element: PhantomData }
    }

    pub const fn float(self) -> Option<FloatKind> {
        self.float
    }

    pub(crate) const fn is_integer(&self) -> bool {
        self.is_integer
    }

    /// The float whose kernels can copy this integer. On 32-bit x86, moving a float may change a NaN's bits.
    pub(crate) const fn copied_as(self) -> Option<FloatKind> {
        match size_of::<T>() {
            _ if !self.is_integer || cfg!(target_arch = "x86") => None,
            4 if align_of::<T>() >= align_of::<f32>() => Some(FloatKind::F32),
            8 if align_of::<T>() >= align_of::<f64>() => Some(FloatKind::F64),
            _ => None,
        }
    }
}

/// The methods of a [`Scalar`] that is its own `Real`.
macro_rules! real_methods {
    ($zero:expr, $one:expr) => {
        #[inline(always)]
        fn zero() -> Self {
            $zero
        }
        #[inline(always)]
        fn one() -> Self {
            $one
        }
        #[inline(always)]
        fn conj(self) -> Self {
            self
        }
        #[inline(always)]
        fn from_real(real: Self) -> Self {
            real
        }
        #[inline(always)]
        fn real(self) -> Self {
            self
        }
    };
}

#[cfg(feature = "num-dual-0_16")]
mod dual;
#[cfg(feature = "num-rational-0_4")]
mod rational;

macro_rules! real_scalar {
    ($($type:ty => $native:expr),*) => {$(
        impl Scalar for $type {
            type Real = Self;
            const NATIVE: Native<Self> = $native;

            real_methods!(0 as $type, 1 as $type);

            #[inline(always)]
            fn sum_start() -> Self {
                (-0.0_f64) as $type
            }
        }
    )*};
}

macro_rules! floats {
    ($($type:ty => $float:expr),*) => {$(
        real_scalar!($type => Native::new(Some($float)));

        #[diagnostic::do_not_recommend]
        impl FromInteger for $type {
            #[inline(always)]
            fn from_integer(literal: u128) -> Self {
                literal as $type
            }
        }

        #[diagnostic::do_not_recommend]
        impl FromFloat for $type {
            #[inline(always)]
            fn from_float(literal: f64) -> Self {
                literal as $type
            }
        }
    )*};
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        real_scalar!($type => Native::INTEGER);

        #[diagnostic::do_not_recommend]
        impl FromInteger for $type {
            #[inline(always)]
            #[track_caller]
            fn from_integer(literal: u128) -> Self {
                match Self::try_from(literal) {
                    Ok(value) => value,
                    Err(_) => panic!("the literal {literal} does not fit `{}`", stringify!($type)),
                }
            }
        }
    )*};
}

floats!(f32 => FloatKind::F32, f64 => FloatKind::F64);
integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

impl<R: Scalar<Real = R> + num_traits::Num + Neg<Output = R>> Scalar for Complex<R> {
    type Real = R;
    const NATIVE: Native<Self> = Native::new(match R::NATIVE.float() {
        Some(FloatKind::F32) => Some(FloatKind::C32),
        Some(FloatKind::F64) => Some(FloatKind::C64),
        _ => None,
    });
    const DIVIDE_BY_REAL: Option<DivideByReal<Self>> = Some(|z, real| Self::new(z.re / real, z.im / real));

    #[inline(always)]
    fn sum_start() -> Self {
        Self::new(R::sum_start(), R::sum_start())
    }
    #[inline(always)]
    fn zero() -> Self {
        Self::from_real(<R as Scalar>::zero())
    }
    #[inline(always)]
    fn one() -> Self {
        Self::from_real(<R as Scalar>::one())
    }
    #[inline(always)]
    fn conj(self) -> Self {
        Self::new(self.re, -self.im)
    }
    #[inline(always)]
    fn from_real(real: R) -> Self {
        Self::new(real, <R as Scalar>::zero())
    }
    #[inline(always)]
    fn real(self) -> R {
        self.re
    }
    #[inline(always)]
    fn mul_real(self, real: R) -> Self {
        Self::new(self.re * real, self.im * real)
    }
}
