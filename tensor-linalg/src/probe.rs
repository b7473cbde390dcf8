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

/// One vector sees less than a tenth of an error once in 13 times; four do so once in 1300.
pub(crate) const PROBES: usize = 4;

/// Half of the contract's 100.
const ROUNDINGS: f64 = 50.0;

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
    // Sound results come near the limit only with thousands of rows.
    let limit = (rounding::<T>() * ROUNDINGS).powi(2) * PROBES as f64 * (a.nrows() as f64 / 1024.0).max(1.0);
    let mut probes = Noise::default().matrix::<T>(cx, values.len(), PROBES)?;
    let [on_left, on_right] = [left, right].map(|isometry| new_product(cx, isometry, probes.as_ref()));
    let (on_left, on_right) = (on_left?, on_right?);
    for (isometry, image) in [(left, &on_left), (right, &on_right)] {
        let mut error = Work::copy_of(cx, probes.as_ref())?;
        add_product(cx, error.as_mut(), -1.0, isometry.adjoint(), image.as_ref());
        if !(0.0..=limit * values.len() as f64).contains(&weight(error.as_ref())) {
            return Ok(false);
        }
    }
    for probe in 0..PROBES {
        probes.column_mut(probe).iter_mut().zip(values).for_each(|(element, &value)| *element *= T::from_f64(value));
    }
    let mut error = new_product(cx, a, on_right.as_ref())?;
    add_product(cx, error.as_mut(), -1.0, left, probes.as_ref());
    Ok(weight(error.as_ref()) <= limit * weight(a))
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
