//! Checks of what `faer`'s iterations return, on random vectors: a small cost beside the factorisation's.

use crate::element::Element;
use crate::input::weight;
use crate::noise::Noise;
use crate::product::{add_product, new_product};
use crate::scratch::Work;
use crate::wide::rounding;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::MatRef;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// One vector sees less than a tenth of an error once in 13 times; four do so once in 5000.
pub(crate) const PROBES: usize = 4;

/// Half of the contract's 100.
const ROUNDINGS: f64 = 50.0;

/// Up to this side the probes would double the cost, and `faer` was only ever seen to fail by an error or a NaN.
const TRUSTED_SIDE: usize = 8;

/// Whether `call` succeeds. `faer` indexes by the results of comparisons, so a NaN of its own making could panic.
pub(crate) fn succeeds<E>(call: impl FnOnce() -> Result<(), E>) -> bool {
    matches!(catch_unwind(AssertUnwindSafe(call)), Ok(Ok(())))
}

/// Whether `a` is `left * values * right†`, and both of these are isometries. A NaN fails.
pub(crate) fn is_factorisation<T: Element>(
    cx: &Context<'_>,
    a: MatRef<'_, T>,
    left: MatRef<'_, T>,
    values: &[f64],
    right: MatRef<'_, T>,
) -> Result<bool, Fault> {
    if values.len() <= TRUSTED_SIDE {
        return Ok(left.is_all_finite() && right.is_all_finite() && values.iter().all(|value| value.is_finite()));
    }
    let limit = limit::<T>(a.nrows()).powi(2) * PROBES as f64;
    let mut probes = Noise::default().matrix::<T>(cx, values.len(), PROBES)?;
    let mut error = new_product(cx, a, new_product(cx, right, probes.as_ref())?.as_ref())?;
    for probe in 0..PROBES {
        probes.column_mut(probe).iter_mut().zip(values).for_each(|(element, &value)| *element *= T::from_f64(value));
    }
    add_product(cx, error.as_mut(), -1.0, left, probes.as_ref());
    if !(0.0..=limit * weight(a)).contains(&weight(error.as_ref())) {
        return Ok(false);
    }
    for isometry in [left, right] {
        if !(0.0..=limit * values.len() as f64).contains(&weight(skew(cx, isometry)?.as_ref())) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether no row of `x† x - 1` is seen to pass the limit. The elements are finite.
pub(crate) fn is_isometry<T: Element>(cx: &Context<'_>, x: MatRef<'_, T>) -> Result<bool, Fault> {
    Ok(skew(cx, x)?.as_ref().norm_max().into() <= limit::<T>(x.nrows()))
}

/// `1 - x† x`, on the probes.
fn skew<'a, T: Element>(cx: &Context<'a>, x: MatRef<'_, T>) -> Result<Work<'a, T>, Fault> {
    let mut probes = Noise::default().matrix::<T>(cx, x.ncols(), PROBES)?;
    let image = new_product(cx, x, probes.as_ref())?;
    add_product(cx, probes.as_mut(), -1.0, x.adjoint(), image.as_ref());
    Ok(probes)
}

/// Sound results come near it only with thousands of rows, and there it gives way.
fn limit<T: Element>(rows: usize) -> f64 {
    ROUNDINGS * rounding::<T>() * (rows as f64 / 1024.0).max(1.0).sqrt()
}

/// A copy of `a`, changed by a few roundings of its norm and still Hermitian if it was.
///
/// Exact zeros, equal values and remainders that sink to subnormal numbers are what iterations fail on. This has none.
pub(crate) fn dithered<'a, T: Element>(cx: &Context<'a>, a: MatRef<'_, T>) -> Result<Work<'a, T>, Fault> {
    let (mut noise, mut copy) = (Noise::default(), Work::copy_of(cx, a)?);
    let size = 4.0 * rounding::<T>() * (weight(a) / (a.nrows() * a.ncols()) as f64).sqrt();
    for column in 0..a.ncols() {
        for row in column..a.nrows() {
            let change = T::from_f64(size * noise.draw());
            copy.column_mut(column)[row] += change;
            if column < row && row < a.ncols() {
                copy.column_mut(row)[column] += change;
            }
        }
    }
    Ok(copy)
}
