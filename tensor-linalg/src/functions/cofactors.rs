//! The derivative of the determinant, which a singular matrix has too.

use super::balance::Balance;
use super::lu::Lu;
use super::{is_finite, square, write_with};
use crate::element::Element;
use crate::factors::Factors;
use crate::product::product;
use crate::scratch::Work;
use crate::svd::svd;
use crate::truncation::Truncation;
use crate::wide::{LongProduct, narrow, rounding, shift, widen};
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::MatRef;

/// Sets `out[i,j]` to the derivative of the determinant by `a[i,j]`.
pub(crate) fn cofactors<T: Element>(cx: &Context<'_>, side: usize, a: &[T], out: &mut [T]) -> Result<(), Fault> {
    if !is_finite(a) {
        out.fill(T::nan_impl());
        return Ok(());
    }
    let (a, balance) = (square(side, a), Balance::of(square(side, a)));
    let lu = Lu::new(cx, balance.apply(cx, a)?)?;
    let (adjugate, factor) = if lu.has_pivot_below(rounding::<T>().sqrt()) {
        nearly_singular_adjugate(cx, balance.apply(cx, a)?.as_ref())?
    } else {
        (lu.inverse(cx)?, lu.determinant())
    };
    let total = factor.exponent + balance.total();
    write_with(side, out, |row, column| {
        let fraction = factor.fraction * widen(adjugate.as_ref()[(column, row)]);
        narrow(shift(fraction, total - balance.exponent(row, column)))
    });
    Ok(())
}

/// The determinant times the inverse, as a matrix and a factor. Each singular value of it is the product of all but
/// one of those of `a`, so nothing is divided by zero.
fn nearly_singular_adjugate<'a, T: Element>(
    cx: &Context<'a>,
    a: MatRef<'_, T>,
) -> Result<(Work<'a, T>, LongProduct), Fault> {
    let (side, mut factors) = (a.nrows(), Factors::default());
    svd(cx, a, Truncation::ALL, &mut factors)?;
    let (u, v) = (square(side, &factors.left), square(side, &factors.right));
    let values: Vec<f64> = factors.values.iter().map(|&value| value.into()).collect();
    let (&least, others) = values.split_last().expect("a matrix with a pivot is not empty");

    let mut factor = others.iter().fold(LongProduct::ONE, |product, value| product.times(value.into()));
    for unitary in [u, v] {
        let phase = Lu::new(cx, Work::copy_of(cx, unitary)?)?.determinant();
        factor = factor.times(shift(phase.fraction, phase.exponent));
    }
    let mut scaled = Work::copy_of(cx, u)?;
    for (column, &value) in scaled.as_mut().col_iter_mut().zip(others) {
        let ratio = T::Lane::from_f64(if value > 0.0 { least / value } else { 0.0 });
        column.iter_mut().for_each(|element| *element = element.mul_real(ratio));
    }
    let mut adjugate = Work::zeros(cx, side, side)?;
    product(cx, adjugate.as_mut(), v.adjoint(), scaled.as_ref().adjoint());
    Ok((adjugate, factor))
}
