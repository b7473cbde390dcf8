//! Complex dual numbers: a value, and its slope along one real direction.

use num_complex::Complex64;
use std::ops::{Add, Div, Mul, Neg};

#[derive(Clone, Copy)]
pub struct Dual {
    pub value: Complex64,
    pub slope: Complex64,
}

impl Add for Dual {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { value: self.value + other.value, slope: self.slope + other.slope }
    }
}

impl Mul for Dual {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self { value: self.value * other.value, slope: self.slope * other.value + self.value * other.slope }
    }
}

impl Div for Dual {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let value = self.value / other.value;
        Self { value, slope: (self.slope - value * other.slope) / other.value }
    }
}

impl Neg for Dual {
    type Output = Self;

    fn neg(self) -> Self {
        Self { value: -self.value, slope: -self.slope }
    }
}

impl einsmith::FromFloat for Dual {
    fn from_float(literal: f64) -> Self {
        Self { value: literal.into(), slope: Complex64::ZERO }
    }
}

impl einsmith::FromInteger for Dual {
    fn from_integer(literal: u128) -> Self {
        einsmith::FromFloat::from_float(literal as f64)
    }
}

/// It is its own `Real`, so that real and complex operands share one type.
impl einsmith::Scalar for Dual {
    type Real = Self;

    fn zero() -> Self {
        einsmith::FromInteger::from_integer(0)
    }
    fn one() -> Self {
        einsmith::FromInteger::from_integer(1)
    }
    fn conj(self) -> Self {
        Self { value: Complex64::conj(&self.value), slope: Complex64::conj(&self.slope) }
    }
    fn from_real(real: Self) -> Self {
        real
    }
    fn real(self) -> Self {
        self
    }
}
