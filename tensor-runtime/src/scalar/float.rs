//! The element types that have the built-in functions.

use super::elementary::{self, Math};
use super::{Field, Scalar};
use core::fmt::{Debug, Display};
use core::iter::Sum;
use core::ops::{AddAssign, DivAssign, MulAssign, SubAssign};
use num_complex::Complex;

/// The types that have `abs`, `max` and `min`. Complex numbers are here for the sake of generic code, and have no order.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no built-in `abs`, `max` or `min`",
    label = "this needs floats or primitive integers",
    note = "generic code needs the bound `T: einsmith::Float`; on a type of your own, call a function of another name"
)]
pub trait Primitive: Scalar + PartialEq {
    /// The identities of `max` and of `min`.
    const BOUNDS: [Self; 2];

    /// `first < second`
    fn is_less(first: Self, second: Self) -> bool;

    /// The absolute value.
    fn magnitude(value: Self, math: &Math) -> Self::Real;
}

/// A function of one argument that stays in its type.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "each is named after its function")]
pub enum Function {
    Exp,
    Ln,
    Sqrt,
    Sin,
    Cos,
    Tanh,
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! methods {
    ($($(#[$doc:meta])* $name:ident => $function:ident;)*) => {$(
        $(#[$doc])*
        #[inline]
        fn $name(self) -> Self {
            Self::evaluate(Function::$function, self, &Math::scalar())
        }
    )*};
}

/// `f32`, `f64`, and the complex numbers of either. Sealed.
///
/// With this bound alone, generic code can use every statement and built-in function, and call `ndarray`'s `zeros`.
/// `T::Real` is a `Float` too, and ordered. The methods are the built-in functions, for use outside statements.
/// Two of its bounds have a `zero`, so write `T::default()` for that.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not one of the four float types",
    label = "a built-in function needs floats",
    note = "generic code needs the bound `T: einsmith::Float`; cast integers, as in `x[i] as f64`; on a type of your own, call a function of another name"
)]
pub trait Float:
    sealed::Sealed
    + Primitive
    + Field<Real = <Self as Float>::Part>
    + num_traits::Zero
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
    + Sum
    + Default
    + Debug
    + Display
{
    /// Another name for `Real`, which carries its bounds.
    #[doc(hidden)]
    type Part: Float<Part = Self::Part> + PartialOrd + Into<f64>;

    #[doc(hidden)]
    fn evaluate(function: Function, value: Self, math: &Math) -> Self;

    #[doc(hidden)]
    fn power(base: Self, power: Self, math: &Math) -> Self;

    /// A real type drops the imaginary part.
    #[doc(hidden)]
    fn from_parts(parts: [Self::Part; 2]) -> Self;

    /// The imaginary part, which is zero in a real type.
    fn im(self) -> Self::Part;

    /// The real part.
    #[inline]
    fn re(self) -> Self::Part {
        self.real()
    }

    /// The absolute value.
    #[inline]
    fn abs(self) -> Self::Part {
        Self::magnitude(self, &Math::scalar())
    }

    /// The square of the absolute value.
    #[inline]
    fn norm_sqr(self) -> Self::Part {
        (self * self.conj()).real()
    }

    methods! {
        /// The exponential.
        exp => Exp;
        /// The natural logarithm.
        ln => Ln;
        /// The square root.
        sqrt => Sqrt;
        /// The sine.
        sin => Sin;
        /// The cosine.
        cos => Cos;
        /// The hyperbolic tangent.
        tanh => Tanh;
    }
}

macro_rules! ordered {
    ($($type:ty: $bounds:expr, $magnitude:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Primitive for $type {
            const BOUNDS: [Self; 2] = $bounds;

            #[inline(always)]
            fn is_less(first: Self, second: Self) -> bool {
                first < second
            }
            #[inline(always)]
            fn magnitude(value: Self, _: &Math) -> Self {
                $magnitude(value)
            }
        }
    )*};
}

macro_rules! integers {
    ($($signed:ty, $unsigned:ty;)*) => {$(
        ordered! {
            $signed: [Self::MIN, Self::MAX], Self::abs;
            $unsigned: [Self::MIN, Self::MAX], core::convert::identity;
        }
    )*};
}

integers!(i8, u8; i16, u16; i32, u32; i64, u64; i128, u128; isize, usize;);

macro_rules! floats {
    ($($type:ty),*) => {$(
        ordered!($type: [Self::NEG_INFINITY, Self::INFINITY], Self::abs;);

        impl sealed::Sealed for $type {}

        #[diagnostic::do_not_recommend]
        impl Float for $type {
            type Part = Self;

            #[inline(always)]
            fn evaluate(function: Function, value: Self, math: &Math) -> Self {
                match function {
                    Function::Exp => elementary::exp(value),
                    Function::Ln => elementary::ln(value),
                    Function::Sqrt => num_traits::Float::sqrt(value),
                    Function::Sin => elementary::sin(value, math),
                    Function::Cos => elementary::cos(value, math),
                    Function::Tanh => elementary::tanh(value),
                }
            }
            #[inline(always)]
            fn power(base: Self, power: Self, math: &Math) -> Self {
                elementary::powf(base, power, math)
            }
            #[inline(always)]
            fn from_parts([re, _]: [Self; 2]) -> Self {
                re
            }
            #[inline(always)]
            fn im(self) -> Self {
                0.0
            }
        }
    )*};
}

floats!(f32, f64);

impl<R> sealed::Sealed for Complex<R> {}

/// `f32` or `f64`.
pub trait RealFloat:
    Float<Part = Self> + num_traits::Float + num_traits::NumAssign + Into<f64> + super::FromInteger + super::FromFloat
{
    /// The absolute value of `z`.
    fn hypot(z: Complex<Self>, math: &Math) -> Self;
}

impl RealFloat for f32 {
    #[inline(always)]
    fn hypot(z: Complex<Self>, math: &Math) -> Self {
        elementary::hypot(z.re, z.im, math)
    }
}

impl RealFloat for f64 {
    #[inline(always)]
    fn hypot(z: Complex<Self>, math: &Math) -> Self {
        elementary::hypot(z.re, z.im, math)
    }
}

#[diagnostic::do_not_recommend]
impl<R: RealFloat> Primitive for Complex<R> {
    const BOUNDS: [Self; 2] = [Self::new(R::BOUNDS[0], R::BOUNDS[0]), Self::new(R::BOUNDS[1], R::BOUNDS[1])];

    fn is_less(_: Self, _: Self) -> bool {
        const { assert!(size_of::<R>() == 0, "complex numbers have no order: take `abs(...)` or `re(...)` first") };
        false
    }
    #[inline(always)]
    fn magnitude(value: Self, math: &Math) -> R {
        RealFloat::hypot(value, math)
    }
}

#[diagnostic::do_not_recommend]
impl<R: RealFloat> Float for Complex<R> {
    type Part = R;

    #[inline(always)]
    fn evaluate(function: Function, z: Self, math: &Math) -> Self {
        let zero = <R as Scalar>::zero();
        match function {
            Function::Exp => {
                let size = R::evaluate(Function::Exp, z.re, math);
                let (cos, sin) = (R::evaluate(Function::Cos, z.im, math), R::evaluate(Function::Sin, z.im, math));
                // A zero factor wins over an infinite one.
                let im = if z.im == zero { z.im } else { size * sin };
                if size == zero { Self::new(zero, zero) } else { Self::new(size * cos, im) }
            }
            Function::Ln => z.ln(),
            Function::Sqrt => z.sqrt(),
            Function::Sin => z.sin(),
            Function::Cos => z.cos(),
            // Beyond this the quotient of hyperbolic functions is one to the last bit, and soon overflows.
            Function::Tanh if Float::abs(z.re) > R::from_integer(20) => Self::new(z.re.signum(), zero),
            Function::Tanh => z.tanh(),
        }
    }
    #[inline(always)]
    fn power(base: Self, power: Self, _: &Math) -> Self {
        if power.im == <R as Scalar>::zero() { base.powf(power.re) } else { base.powc(power) }
    }
    #[inline(always)]
    fn from_parts([re, im]: [R; 2]) -> Self {
        Self::new(re, im)
    }
    #[inline(always)]
    fn im(self) -> R {
        self.im
    }
}
