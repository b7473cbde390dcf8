//! `faer`'s full decomposition, checked, and what is tried when it fails.

use super::Triplets;
use crate::element::Element;
use crate::householder::Reflections;
use crate::noise::Noise;
use crate::probe::{dithered, is_factorisation, succeeds};
use crate::product::new_product;
use crate::scratch::{Work, lease_zeros, with_stack};
use crate::truncation::Truncation;
use crate::tuning::FAER_RECURSION;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::{Fault, MatrixFault};
use faer::linalg::svd::{ComputeSvdVectors::Thin, SvdParams, svd, svd_scratch};
use faer::{MatRef, Par, Spec};

/// A way to decompose that may fail.
pub(super) type Attempt<T> =
    for<'a> fn(&Context<'a>, MatRef<'_, T>, Truncation) -> Result<Option<Triplets<'a, T>>, Fault>;

/// In the order in which they are tried.
pub(super) fn attempts<T: Element>() -> [Attempt<T>; 4] {
    [
        |cx, a, keep| by_faer(cx, a, keep, FAER_RECURSION),
        |cx, a, keep| in_a_random_basis(cx, a, keep, FAER_RECURSION),
        |cx, a, keep| by_faer(cx, dithered(cx, a)?.as_ref(), keep, usize::MAX),
        |cx, a, keep| in_a_random_basis(cx, a, keep, usize::MAX),
    ]
}

pub(super) fn decompose<'a, T: Element>(
    cx: &Context<'a>,
    a: MatRef<'_, T>,
    keep: Truncation,
) -> Result<Triplets<'a, T>, Fault> {
    let found = attempts().into_iter().find_map(|attempt| attempt(cx, a, keep).transpose());
    found.unwrap_or(Err(Fault::Matrix(MatrixFault::NoConvergence("svd"))))
}

/// Mixes the rows and the columns first, which leaves the matrix no pattern for rounding errors to add up along.
fn in_a_random_basis<'a, T: Element>(
    cx: &Context<'a>,
    a: MatRef<'_, T>,
    keep: Truncation,
    recursion: usize,
) -> Result<Option<Triplets<'a, T>>, Fault> {
    let (side, mut noise) = (a.ncols(), Noise::default());
    let mut reflections = |rows| Reflections::factorise(cx, &mut noise.matrix::<T>(cx, rows, side)?);
    let (rows, columns) = (reflections(a.nrows())?, reflections(side)?.isometry(cx)?);
    let mut mixed = new_product(cx, a, columns.as_ref())?;
    rows.undo(cx, mixed.as_mut())?;
    let Some(mut found) = by_faer(cx, dithered(cx, mixed.as_ref())?.as_ref(), keep, recursion)? else {
        return Ok(None);
    };
    rows.apply(cx, found.left.as_mut())?;
    Ok(Some(Triplets { right: new_product(cx, columns.as_ref(), found.right.as_ref())?, ..found }))
}

/// Divide and conquer, down to blocks under `recursion`, which take the QR iteration.
fn by_faer<'a, T: Element>(
    cx: &Context<'a>,
    a: MatRef<'_, T>,
    keep: Truncation,
    recursion: usize,
) -> Result<Option<Triplets<'a, T>>, Fault> {
    let (rows, side) = a.shape();
    let (mut left, mut right) = (Work::zeros(cx, rows, side)?, Work::zeros(cx, side, side)?);
    let (mut diagonal, mut values) = (Work::<T>::zeros(cx, side, 1)?, lease_zeros(cx, side)?);
    let mut tuning = Spec::<SvdParams, T>::default();
    // Its own QR is not exact enough.
    (tuning.recursion_threshold, tuning.qr_ratio_threshold) = (recursion, f64::INFINITY);
    let converges = with_stack(cx, svd_scratch::<T>(rows, side, Thin, Thin, Par::Seq, tuning), |stack| {
        let values = diagonal.as_mut().col_mut(0).as_diagonal_mut();
        succeeds(|| svd(a, values, Some(left.as_mut()), Some(right.as_mut()), Par::Seq, stack, tuning))
    })?;
    values.iter_mut().zip(diagonal.column(0)).for_each(|(value, found)| *value = found.re().into());
    let falls = values.is_sorted_by(|first, second| first >= second) && values[side - 1] >= 0.0;
    if !(converges && falls && is_factorisation(cx, a, left.as_ref(), &values, right.as_ref())?) {
        return Ok(None);
    }
    let cut = keep.cut(&values);
    Ok(Some(Triplets::new(left, values, right, cut)))
}
