//! Functions of one square matrix, and their adjoints. Slices are row-major, and `out` is overwritten.

mod balance;
mod cofactors;
mod dual;
mod exponential;
mod lu;
#[cfg(test)]
mod tests;

pub(crate) use cofactors::cofactors;
pub(crate) use exponential::{exponential, exponential_adjoint};

use crate::element::Element;
use crate::product::{product, scaled_product};
use crate::scratch::Work;
use crate::wide::{narrow, shift, widen};
use balance::Balance;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::{Fault, MatrixFault};
use faer::{Accum, MatMut, MatRef};
use lu::Lu;

fn square<T>(side: usize, elements: &[T]) -> MatRef<'_, T> {
    MatRef::from_row_major_slice(elements, side, side)
}

fn square_mut<T>(side: usize, elements: &mut [T]) -> MatMut<'_, T> {
    MatMut::from_row_major_slice_mut(elements, side, side)
}

fn is_finite<T: Element>(elements: &[T]) -> bool {
    elements.iter().fold(true, |is_finite, element| is_finite & T::is_finite_impl(element))
}

fn check_finite<T: Element>(name: &'static str, a: &[T]) -> Result<(), Fault> {
    if is_finite(a) { Ok(()) } else { Err(Fault::Matrix(MatrixFault::NotFinite(name))) }
}

/// The inverse of a singular matrix is all NaN.
pub(crate) fn inverse<T: Element>(cx: &Context<'_>, side: usize, a: &[T], out: &mut [T]) -> Result<(), Fault> {
    check_finite("inv", a)?;
    let balance = Balance::of(square(side, a));
    let lu = Lu::new(cx, balance.apply(cx, square(side, a))?)?;
    if lu.is_singular() {
        out.fill(T::nan_impl());
        return Ok(());
    }
    let inverse = lu.inverse(cx)?;
    write_with(side, out, |row, column| {
        narrow(shift(widen(inverse.as_ref()[(row, column)]), -balance.exponent(column, row)))
    });
    Ok(())
}

/// Writes `out[0]`.
pub(crate) fn determinant<T: Element>(cx: &Context<'_>, side: usize, a: &[T], out: &mut [T]) -> Result<(), Fault> {
    check_finite("det", a)?;
    let balance = Balance::of(square(side, a));
    let determinant = Lu::new(cx, balance.apply(cx, square(side, a))?)?.determinant();
    out[0] = narrow(shift(determinant.fraction, determinant.exponent + balance.total()));
    Ok(())
}

/// The adjoint of the argument of [`inverse`], from its result and that result's adjoint.
pub(crate) fn inverse_adjoint<T: Element>(
    cx: &Context<'_>,
    side: usize,
    inverse: &[T],
    adjoint: &[T],
    out: &mut [T],
) -> Result<(), Fault> {
    let (inverse, mut half) = (square(side, inverse).adjoint(), Work::zeros(cx, side, side)?);
    product(cx, half.as_mut(), inverse, square(side, adjoint));
    scaled_product(cx, square_mut(side, out), Accum::Replace, T::from_f64(-1.0), half.as_ref(), inverse);
    Ok(())
}

fn write_with<T>(side: usize, out: &mut [T], element: impl Fn(usize, usize) -> T) {
    for (row, elements) in out.chunks_exact_mut(side.max(1)).enumerate() {
        elements.iter_mut().enumerate().for_each(|(column, out)| *out = element(row, column));
    }
}
