//! Single elements in double precision, and exponents that cannot overflow.

use crate::element::Element;
use einsmith_runtime::num_complex::Complex64;
use faer::traits::RealField;

/// The spacing of `T`'s numbers just above one.
pub(crate) fn rounding<T: Element>() -> f64 {
    <T::Lane as RealField>::epsilon_impl().into()
}

/// The least positive number of `T` that has all its digits.
pub(crate) fn least_normal<T: Element>() -> f64 {
    <T::Lane as RealField>::min_positive_impl().into()
}

pub(crate) fn widen<T: Element>(value: T) -> Complex64 {
    Complex64::new(value.re().into(), value.im().into())
}

pub(crate) fn narrow<T: Element>(value: Complex64) -> T {
    T::from_parts([value.re, value.im].map(T::Lane::from_f64))
}

/// The larger of the two parts' magnitudes. Unlike the absolute value, it is cheap and cannot overflow.
pub(crate) fn size(value: Complex64) -> f64 {
    value.re.abs().max(value.im.abs())
}

const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
const BIAS: i64 = f64::MAX_EXP as i64 - 1;

/// The floor of the binary logarithm of [`size`]. Zero has none.
pub(crate) fn exponent(value: Complex64) -> Option<i64> {
    let bits = size(value).to_bits();
    match bits >> FRACTION_BITS {
        0 => bits.checked_ilog2().map(|top| i64::from(top) - i64::from(FRACTION_BITS) + 1 - BIAS),
        biased => Some(biased as i64 - BIAS),
    }
}

/// `value * 2^exponent`
pub(crate) fn shift(mut value: Complex64, exponent: i64) -> Complex64 {
    // Three steps take any number to zero or infinity.
    let mut left = exponent.clamp(3 * (1 - BIAS), 3 * BIAS);
    while left != 0 {
        let step = left.clamp(1 - BIAS, BIAS);
        value *= f64::from_bits(((step + BIAS) as u64) << FRACTION_BITS);
        left -= step;
    }
    value
}

/// A product of many factors, as `fraction * 2^exponent`.
#[derive(Clone, Copy)]
pub(crate) struct LongProduct {
    pub fraction: Complex64,
    pub exponent: i64,
}

impl LongProduct {
    pub const ONE: Self = Self { fraction: Complex64::ONE, exponent: 0 };

    pub fn times(self, factor: Complex64) -> Self {
        let product = self.fraction * factor;
        let excess = exponent(product).unwrap_or(0);
        Self { fraction: shift(product, -excess), exponent: self.exponent + excess }
    }
}
