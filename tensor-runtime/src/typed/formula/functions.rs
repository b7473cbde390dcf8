//! What a formula does to numbers, beyond sums and products.

use crate::cpu::map::fold::{beats, overtakes};
use crate::scalar::elementary::Math;
use crate::scalar::float::{Float, Function, Primitive};
use crate::scalar::form::{Form, Plain, Real};
use crate::scalar::{Field, FromInteger, Scalar};
use crate::typed::element::Element;
use crate::typed::number::{Divides, Negates, Number};

/// The stored value of a sum or product of numbers in the forms `F` and `G`.
type Common<T, F, G> = <<F as Form>::With<G> as Form>::Stored<T>;

macro_rules! functions {
    ($($name:ident => $function:ident,)*) => {$(
        /// The built-in function of this name.
        #[inline(always)]
        pub fn $name(self, math: &Math) -> Self
        where
            F::Stored<T>: Float,
        {
            Self(Float::evaluate(Function::$function, self.0, math))
        }
    )*};
}

impl<T: Scalar, F: Form> Number<T, F> {
    functions!(exp => Exp, ln => Ln, sqrt => Sqrt, sin => Sin, cos => Cos, tanh => Tanh,);

    /// The value in its own type, which is real if the form is.
    #[inline(always)]
    pub fn value(self) -> F::Stored<T> {
        self.0
    }

    /// Both values in one type.
    #[inline(always)]
    pub fn beside<G: Form>(self, other: Number<T, G>) -> (Common<T, F, G>, Common<T, F, G>) {
        (F::With::<G>::store(self.get()), F::With::<G>::store(other.get()))
    }

    /// The absolute value.
    #[inline(always)]
    pub fn abs(self, math: &Math) -> Number<T, Real>
    where
        F::Stored<T>: Primitive,
    {
        Number(Primitive::magnitude(self.0, math))
    }

    /// Its square.
    #[inline(always)]
    pub fn norm_sqr(self) -> Number<T, Real> {
        Number((self.0 * self.0.conj()).real())
    }

    /// The real part.
    #[inline(always)]
    pub fn re(self) -> Number<T, Real> {
        Number(self.0.real())
    }

    /// The imaginary part.
    #[inline(always)]
    pub fn im(self) -> Number<T, Real>
    where
        T: Float,
    {
        Number(self.get().im())
    }

    /// The real part times `i`, or zero in a real type.
    #[inline(always)]
    pub fn imaginary(self) -> Number<T, Plain>
    where
        T: Float,
    {
        Number(T::from_parts([Scalar::zero(), self.0.real()]))
    }

    /// One over it.
    #[inline(always)]
    pub fn recip(self) -> Self
    where
        T: Divides,
    {
        Self::of(self.divide(T::one()))
    }

    /// It to a whole power, by the squarings that `std` uses.
    #[inline(always)]
    pub fn powi(self, power: i32) -> Self
    where
        T: Divides,
    {
        let (mut square, mut product, mut bits) = (self.0, None, power.unsigned_abs());
        loop {
            if bits & 1 == 1 {
                product = Some(if let Some(product) = product { product * square } else { square });
            }
            bits >>= 1;
            if bits == 0 {
                let product = Self(product.unwrap_or(Scalar::one()));
                return if power < 0 { product.recip() } else { product };
            }
            square = square * square;
        }
    }

    /// The derivative of that.
    #[inline(always)]
    pub fn powi_slope(self, power: i32) -> Self
    where
        T: Field,
    {
        let size = T::Real::from_integer(power.unsigned_abs().into());
        match power {
            0 => Self(Scalar::zero()),
            _ => Self(self.powi(power.saturating_sub(1)).0.mul_real(if power < 0 { -size } else { size })),
        }
    }

    /// It to any power.
    #[inline(always)]
    pub fn powf<G: Form>(self, power: Number<T, G>, math: &Math) -> Number<T, F::With<G>>
    where
        Common<T, F, G>: Float,
    {
        let (base, power) = self.beside(power);
        Number(Float::power(base, power, math))
    }

    /// The greater, or a NaN.
    #[inline(always)]
    pub fn greater<G: Form>(self, other: Number<T, G>) -> Number<T, F::With<G>>
    where
        Common<T, F, G>: Primitive,
    {
        let (first, second) = self.beside(other);
        Number(if beats::<_, true>(second, first) { second } else { first })
    }

    /// The lesser, or a NaN.
    #[inline(always)]
    pub fn lesser<G: Form>(self, other: Number<T, G>) -> Number<T, F::With<G>>
    where
        Common<T, F, G>: Primitive,
    {
        let (first, second) = self.beside(other);
        Number(if beats::<_, false>(second, first) { second } else { first })
    }

    /// Whether the gradient of their `max`, or else of their `min`, goes to `other`.
    #[inline(always)]
    pub fn yields_to<const MAX: bool, G: Form>(self, other: Number<T, G>) -> bool
    where
        Common<T, F, G>: Primitive,
    {
        let (first, second) = self.beside(other);
        overtakes::<_, MAX>(second, first)
    }

    /// It with the sign of `sign`.
    #[inline(always)]
    pub fn signed(self, sign: i8) -> Self
    where
        T: Negates,
    {
        if sign < 0 { self.negated() } else { self }
    }
}

impl<T: Scalar> Element<T> {
    /// Zero, as a number.
    #[inline(always)]
    pub fn nought(self) -> Number<T, Real> {
        Number(Scalar::zero())
    }
}

/// The branch of an `if` that was taken.
pub enum Branch<A, B> {
    /// The first.
    Then(A),
    /// The second.
    Else(B),
}

impl<T: Scalar, F: Form, G: Form> Branch<Number<T, F>, Number<T, G>> {
    /// Its value, in a form that holds either's.
    #[inline(always)]
    pub fn taken(self) -> Number<T, F::With<G>> {
        Number::of(match self {
            Self::Then(number) => number.get(),
            Self::Else(number) => number.get(),
        })
    }
}

impl<T: Scalar, F: Form> Branch<Number<T, F>, ()> {
    /// Its value, or else zero.
    #[inline(always)]
    pub fn or_zero(self) -> Number<T, F> {
        if let Self::Then(number) = self { number } else { Number(Scalar::zero()) }
    }

    /// Its value, or else the zero whose addition the compiler drops.
    #[inline(always)]
    pub fn term(self) -> Number<T, F> {
        if let Self::Then(number) = self { number } else { Number(Scalar::sum_start()) }
    }
}

/// 1 for an even permutation, -1 for an odd one, and 0 if two positions are equal.
#[inline(always)]
pub fn levi_civita<const N: usize>(positions: [usize; N]) -> i8 {
    let mut sign = 1;
    macro_rules! pairs {
        ($($first:literal $second:literal,)*) => {$(
            if let (Some(first), Some(second)) = (positions.get($first), positions.get($second)) {
                sign *= i8::from(first < second) - i8::from(first > second);
            }
        )*};
    }
    pairs!(0 1, 0 2, 1 2, 0 3, 1 3, 2 3,);
    sign
}
