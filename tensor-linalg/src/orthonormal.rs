//! Orthonormal bases for columns, each of which keeps the span of the columns up to it.

use crate::element::Element;
use crate::householder::Reflections;
use crate::probe::is_isometry;
use crate::product::{copy, lower_gram, product};
use crate::scratch::{Work, lease_zeros, with_stack};
use crate::triangular::invert_upper;
use crate::tuning::strip_width;
use crate::vector::{rotate, square};
use crate::wide::rounding;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::{MatMut, MatRef, Par};
use std::ops::Range;

/// If the squared cosines between columns add up to no more, their condition number is under 2.
const SLIGHT_SKEW: f64 = 0.1;

/// A cosine of so many roundings is left as it is.
const HARMLESS_ROUNDINGS: f64 = 3.0;

/// Shorter columns were never found more than half as far from orthonormal as the contract allows.
const ROUGH_ROWS: usize = 24;

/// What one pass of Cholesky's QR has done.
pub(crate) struct Pass<'a, T> {
    /// In its lower triangle, the adjoint of `r`.
    pub lower: Work<'a, T>,
    /// Whether the columns were so nearly orthogonal that they are now orthonormal to a few roundings.
    pub is_exact: bool,
}

/// Sets `x` to the `q` of `x = q r`, at the speed of products. Gives `None`, and leaves `x`, if a column is so near the
/// span of those before it that half its digits would be lost.
pub(crate) fn cholesky_pass<'a, T: Element>(cx: &Context<'a>, x: MatMut<'_, T>) -> Result<Option<Pass<'a, T>>, Fault> {
    let (count, mut lower) = (x.ncols(), lower_gram(cx, x.as_ref())?);
    let mut reciprocals = lease_zeros::<f64>(cx, count)?;
    if x.row_stride() == 1 {
        // Summed in pairs, which a column of equal elements needs.
        (0..count)
            .for_each(|index| lower.column_mut(index)[index] = T::from_real(x.as_ref().col(index).squared_norm_l2()));
    }
    let mut skew = 0.0;
    for index in (0..count).rev() {
        let column = &lower.column(index)[index..];
        reciprocals[index] = column[0].re().into().recip();
        let overlaps = column[1..].iter().zip(&reciprocals[index + 1..]);
        skew += reciprocals[index] * overlaps.map(|(overlap, reciprocal)| square(*overlap) * reciprocal).sum::<f64>();
    }
    if skew.sqrt() <= rounding::<T>().sqrt() / 4.0 {
        return correct(cx, x, lower).map(Some);
    }
    let need = cholesky_in_place_scratch::<T>(count, Par::Seq, Default::default());
    let factorise =
        |stack: &mut _| cholesky_in_place(lower.as_mut(), Default::default(), Par::Seq, stack, Default::default());
    let is_definite = with_stack(cx, need, factorise)?.is_ok();
    let stands_out = |index: usize| square(lower.column(index)[index]) * reciprocals[index] > rounding::<T>().sqrt();
    if !(is_definite && (0..count).all(stands_out)) {
        return Ok(None);
    }
    let mut inverse = Work::copy_of(cx, lower.as_ref().transpose())?;
    invert_upper(cx, inverse.as_mut())?;
    multiply_by_upper(cx, x, inverse.as_ref(), |_| 0)?;
    Ok(Some(Pass { lower, is_exact: skew <= SLIGHT_SKEW }))
}

/// The pass to first order, for columns whose cosines have squares below one rounding. Most need no correction at all.
fn correct<'a, T: Element>(cx: &Context<'a>, x: MatMut<'_, T>, mut lower: Work<'a, T>) -> Result<Pass<'a, T>, Fault> {
    let count = x.ncols();
    let (mut inverse, mut reciprocals) = (Work::zeros(cx, count, count)?, lease_zeros::<T::Lane>(cx, count)?);
    for (index, reciprocal) in reciprocals.iter_mut().enumerate() {
        *reciprocal = T::Lane::from_f64(lower.column(index)[index].re().into().sqrt().recip());
    }
    for (index, &reciprocal) in reciprocals.iter().enumerate() {
        let (factor, inverse) = (&mut lower.column_mut(index)[index..], &mut inverse.column_mut(index)[index..]);
        for ((factor, inverse), &other) in factor.iter_mut().zip(&mut *inverse).zip(&reciprocals[index..]) {
            *factor = factor.mul_real(reciprocal);
            *inverse = -factor.mul_real(other).mul_real(reciprocal);
        }
        inverse[0] = T::from_real(reciprocal);
    }
    let harmless = (HARMLESS_ROUNDINGS * rounding::<T>()).powi(2);
    let first_needed = |strip: Range<usize>| {
        let matters = |&other: &usize| {
            let limit = harmless * square(reciprocals[other]);
            inverse.column(other)[strip.clone()].iter().any(|&element| square(element) > limit)
        };
        (0..strip.start).find(matters).unwrap_or(strip.start)
    };
    multiply_by_upper(cx, x, inverse.as_ref().transpose(), first_needed)?;
    Ok(Pass { lower, is_exact: true })
}

/// Sets `x` to `x * conj(upper)`, strip by strip, of which each takes the rows of `upper` from `first_needed` on.
fn multiply_by_upper<T: Element>(
    cx: &Context<'_>,
    mut x: MatMut<'_, T>,
    upper: MatRef<'_, T>,
    first_needed: impl Fn(Range<usize>) -> usize,
) -> Result<(), Fault> {
    let (rows, count) = x.shape();
    let (width, is_row_major) = (strip_width(count).min(count), x.row_stride() != 1);
    let mut room = if is_row_major { Work::zeros(cx, width, rows) } else { Work::zeros(cx, rows, width) }?;
    for start in (0..count).step_by(width).rev() {
        let end = count.min(start + width);
        let strip = if is_row_major { room.as_mut().transpose_mut() } else { room.as_mut() };
        let (mut strip, first) = (strip.subcols_mut(0, end - start), first_needed(start..end));
        product(cx, strip.as_mut(), x.as_ref().get(.., first..end), upper.get(first..end, start..end).conjugate());
        copy(cx, x.as_mut().get_mut(.., start..end), strip.as_ref());
    }
    Ok(())
}

/// Restores an isometry, if rounding has added up. It does where reflections have many equal elements.
pub(crate) fn polish<T: Element>(cx: &Context<'_>, x: MatMut<'_, T>) -> Result<(), Fault> {
    if x.nrows() < ROUGH_ROWS || is_isometry(cx, x.as_ref())? { Ok(()) } else { orthonormalise(cx, x) }
}

/// Makes any columns orthonormal to a few roundings. Each keeps its phase, unless it depends on those before it.
pub(crate) fn orthonormalise<T: Element>(cx: &Context<'_>, mut x: MatMut<'_, T>) -> Result<(), Fault> {
    for _ in 0..2 {
        match cholesky_pass(cx, x.as_mut())? {
            Some(Pass { is_exact: true, .. }) => return Ok(()),
            Some(_) => {}
            None => break,
        }
    }
    let mut r = Work::copy_of(cx, x.as_ref())?;
    let mut q = Reflections::factorise(cx, &mut r)?.isometry(cx)?;
    for index in 0..x.ncols() {
        let phase = r.column(index)[index].phase();
        rotate(q.column_mut(index), phase);
    }
    copy(cx, x, q.as_ref());
    Ok(())
}
