//! A matrix as the methods take it: finite, column-major, and of a size whose squares are safe.

use crate::element::{Element, Real};
use crate::scratch::Work;
use crate::wide::least_normal;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::{Fault, MatrixFault};
use faer::MatRef;

/// The sum of the squares of all magnitudes.
pub(crate) fn weight<T: Element>(matrix: MatRef<'_, T>) -> f64 {
    matrix.squared_norm_l2().into()
}

/// The power of two that a matrix was divided by.
#[derive(Clone, Copy)]
pub(crate) struct Unit(pub f64);

impl Unit {
    /// A value of the scaled matrix, as one of the original.
    pub fn restore<T: Element>(self, value: f64) -> Real<T> {
        T::Lane::from_f64(value * self.0)
    }
}

/// A scaled copy of the argument of the function `name`.
pub(crate) fn scaled_copy<'a, T: Element>(
    cx: &Context<'a>,
    name: &'static str,
    a: MatRef<'_, T>,
) -> Result<(Work<'a, T>, Unit), Fault> {
    let mut copy = Work::copy_of(cx, a)?;
    let unit = rescale(name, &mut copy)?;
    Ok((copy, unit))
}

/// Brings the largest element near 1, unless the weight is within an eighth of the range of exponents.
pub(crate) fn rescale<T: Element>(name: &'static str, a: &mut Work<'_, T>) -> Result<Unit, Fault> {
    let least = least_normal::<T>();
    let moderate = least.sqrt().sqrt().sqrt();
    if (moderate..moderate.recip()).contains(&weight(a.as_ref())) {
        return Ok(Unit(1.0));
    }
    if !a.as_ref().is_all_finite() {
        return Err(Fault::Matrix(MatrixFault::NotFinite(name)));
    }
    let largest: f64 = a.as_ref().norm_max().into();
    let unit = Unit(power_of_two_below(largest.clamp(least, least.recip())));
    multiply(a, unit.0.recip());
    Ok(unit)
}

/// The largest power of two that is not above this normal, positive number.
pub(crate) fn power_of_two_below(value: f64) -> f64 {
    f64::from_bits(value.to_bits() & f64::INFINITY.to_bits())
}

/// Multiplies every element by `factor`.
pub(crate) fn multiply<T: Element>(a: &mut Work<'_, T>, factor: f64) {
    let factor = T::Lane::from_f64(factor);
    for column in 0..a.as_ref().ncols() {
        a.column_mut(column).iter_mut().for_each(|element| *element = element.mul_real(factor));
    }
}
