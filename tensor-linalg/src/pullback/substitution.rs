//! Back substitution with a triangle that may be singular.

use super::Tolerances;
use super::vectors::add_weighted;
use crate::element::Element;
use crate::factors::Factors;
use crate::product::{add_product, product};
use crate::scratch::Work;
use crate::svd::svd;
use crate::truncation::Truncation;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::linalg::triangular_solve::solve_upper_triangular_in_place;
use faer::{MatMut, MatRef, Par};

/// Replaces `z` by the solution of `solution * upper.adjoint() = z`.
///
/// The pivots of the rows in `lost` count as zero, so their unknowns are free. Those are zero, unless the rest of such
/// a row is an equation that the other rows do not imply.
pub(super) fn substitute<T: Element>(
    cx: &Context<'_>,
    upper: MatRef<'_, T>,
    lost: &[usize],
    tolerances: Tolerances,
    mut z: MatMut<'_, T>,
) -> Result<(), Fault> {
    let solve = |upper: MatRef<'_, T>, z: MatMut<'_, T>| {
        solve_upper_triangular_in_place(upper.conjugate(), z.transpose_mut(), Par::Seq);
    };
    if lost.is_empty() {
        solve(upper, z);
        return Ok(());
    }
    let ((rows, side), count, one) = (z.shape(), lost.len(), T::from_f64(1.0));
    let (mut regular, mut equations) = (Work::copy_of(cx, upper)?, Work::<T>::zeros(cx, count, side)?);
    let (mut unmet, mut freedoms) = (Work::zeros(cx, rows, count)?, Work::zeros(cx, count, side)?);
    for (place, &j) in lost.iter().enumerate() {
        equations.as_mut().row_mut(place).copy_from(upper.row(j));
        unmet.as_mut().col_mut(place).copy_from(z.as_ref().col(j));
        z.as_mut().col_mut(j).fill(T::default());
        regular.as_mut().row_mut(j).fill(T::default());
        (regular.as_mut()[(j, j)], freedoms.as_mut()[(place, j)]) = (one, one);
    }
    solve(regular.as_ref(), z.as_mut());
    solve(regular.as_ref(), freedoms.as_mut());

    // What each freedom does to the equations that were set aside. It meets them by least squares.
    let mut effects = Work::zeros(cx, count, count)?;
    product(cx, effects.as_mut(), freedoms.as_ref(), equations.as_ref().adjoint());
    let least = tolerances.agreement * upper.norm_max().into() * freedoms.as_ref().norm_max().into();
    if !effects.as_ref().is_all_finite() || effects.as_ref().norm_max().into() <= least {
        return Ok(());
    }
    let mut factors = Factors::default();
    svd(cx, effects.as_ref(), Truncation::ALL, &mut factors)?;
    let values = factors.values.iter().map(|&value| -> f64 { value.into() });
    let reciprocals: Vec<f64> = values.map(|value| if value > least { 1.0 / value } else { 0.0 }).collect();
    let [u, v] = [&factors.left, &factors.right].map(|factor| MatRef::from_row_major_slice(factor, count, count));
    let (mut along_v, mut amounts) = (Work::zeros(cx, rows, count)?, Work::zeros(cx, rows, count)?);
    add_product(cx, unmet.as_mut(), -1.0, z.as_ref(), equations.as_ref().adjoint());
    product(cx, along_v.as_mut(), unmet.as_ref(), v.adjoint());
    add_weighted(cx, amounts.as_mut(), along_v.as_ref(), &reciprocals, u.adjoint())?;
    add_product(cx, z, 1.0, amounts.as_ref(), freedoms.as_ref());
    Ok(())
}
