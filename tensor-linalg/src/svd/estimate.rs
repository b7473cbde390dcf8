//! Rough singular values, for a small share of what the exact ones cost.

use crate::element::Element;
use crate::factors::Leading;
use crate::input::{scaled_copy, weight};
use crate::product::lower_gram;
use crate::scratch::{Work, lease_zeros};
use crate::vector::{add_multiple, square};
use crate::wide;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::MatRef;

/// At most `count` leading values, and none that the Gram matrix cannot resolve. Later ones tend to be too large.
pub(crate) fn estimate<T: Element>(cx: &Context<'_>, a: MatRef<'_, T>, count: usize) -> Result<Leading, Fault> {
    let (tall, unit) = scaled_copy(cx, "svd", if a.nrows() <= a.ncols() { a.transpose() } else { a })?;
    let (gram, mut values) = (lower_gram(cx, tall.as_ref())?, Vec::new());
    let rest = pivoted_cholesky(cx, &gram, count, |weight| values.push(weight.sqrt() * unit.0))?;
    Ok(Leading { values, rest: (rest * weight(tall.as_ref())).sqrt() * unit.0 })
}

/// The fraction of the trace that so many steps of Cholesky's method with pivots leave: a little more than the best.
/// `visit` gets the weight that each step takes.
pub(super) fn pivoted_cholesky<T: Element>(
    cx: &Context<'_>,
    gram: &Work<'_, T>,
    steps: usize,
    mut visit: impl FnMut(f64),
) -> Result<f64, Fault> {
    let side = gram.as_ref().nrows();
    let (mut factor, mut diagonal) = (Work::<T>::zeros(cx, side, steps)?, lease_zeros::<f64>(cx, side)?);
    diagonal.iter_mut().enumerate().for_each(|(at, element)| *element = gram.column(at)[at].re().into());
    let (trace, mut column) = (diagonal.iter().sum::<f64>(), lease_zeros(cx, side)?);
    for step in 0..steps {
        let pivot = (0..side).fold(0, |best, at| if diagonal[at] > diagonal[best] { at } else { best });
        if diagonal[pivot] <= wide::rounding::<T>() * trace {
            return Ok(0.0);
        }
        (0..pivot).for_each(|row| column[row] = gram.column(row)[pivot].conj());
        column[pivot..].copy_from_slice(&gram.column(pivot)[pivot..]);
        (0..step).for_each(|done| add_multiple(&mut column, -factor.column(done)[pivot].conj(), factor.column(done)));
        let reciprocal = T::Lane::from_f64(diagonal[pivot].sqrt().recip());
        for ((found, element), left) in factor.column_mut(step).iter_mut().zip(&*column).zip(&mut *diagonal) {
            *found = element.mul_real(reciprocal);
            *left -= square(*found);
        }
        visit(factor.column(step).iter().map(|&found| square(found)).sum());
    }
    Ok(diagonal.iter().sum::<f64>().max(0.0) / trace)
}
