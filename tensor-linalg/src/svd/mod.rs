//! The singular value decomposition of one matrix.
//!
//! A truncated one tries shortcuts first, from the cheapest. Each verifies its result or declines, and `faer`'s full
//! decomposition comes last. All take a matrix with no more columns than rows, and the shortcuts one that is not zero.

mod estimate;
mod full;
mod gram;
mod subspace;
#[cfg(test)]
mod tests;

pub(crate) use estimate::estimate;

use crate::element::Element;
use crate::factors::{Cut, Factors};
use crate::householder::Reflections;
use crate::input::{scaled_copy, weight};
use crate::orthonormal::polish;
use crate::product::{add_product, copy};
use crate::results::{append, append_values, fix_phase};
use crate::scratch::{Leased, Work};
use crate::truncation::Truncation;
use crate::tuning::{GRAM_SIDE, SUBSPACE_SIDE, is_tall};
use crate::vector::{conjugate, rotate};
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::MatRef;

/// `left * values * right†`, with as many columns on each side as the cut keeps.
struct Triplets<'a, T> {
    left: Work<'a, T>,
    /// There may be more than are kept.
    values: Leased<'a, f64>,
    right: Work<'a, T>,
    cut: Cut,
}

impl<'a, T: Element> Triplets<'a, T> {
    fn new(mut left: Work<'a, T>, values: Leased<'a, f64>, mut right: Work<'a, T>, cut: Cut) -> Self {
        left.keep_columns(cut.rank);
        right.keep_columns(cut.rank);
        Self { left, values, right, cut }
    }
}

/// Appends `u`, the values and `v`, whose product needs no conjugation.
pub(crate) fn svd<T: Element>(
    cx: &Context<'_>,
    a: MatRef<'_, T>,
    keep: Truncation,
    out: &mut Factors<T>,
) -> Result<Cut, Fault> {
    if a.nrows().min(a.ncols()) == 0 {
        return Ok(keep.cut(&[]));
    }
    // Most matrices are row-major, so a square one is copied fastest as its transpose.
    let is_transposed = a.nrows() <= a.ncols();
    let (tall, unit) = scaled_copy(cx, "svd", if is_transposed { a.transpose() } else { a })?;
    let Triplets { mut left, values, mut right, cut } = decompose(cx, tall.as_ref(), keep)?;
    polish(cx, left.as_mut())?;
    polish(cx, right.as_mut())?;
    (0..cut.rank).for_each(|index| conjugate(right.column_mut(index)));
    if is_transposed {
        std::mem::swap(&mut left, &mut right);
    }
    (0..cut.rank).for_each(|index| rotate(right.column_mut(index), fix_phase(left.column_mut(index)).conj()));
    append(cx, &mut out.left, left.as_ref())?;
    append_values(out, &values[..cut.rank], unit)?;
    append(cx, &mut out.right, right.as_ref().transpose())?;
    Ok(Cut { norm: cut.norm * unit.0, ..cut })
}

fn decompose<'a, T: Element>(cx: &Context<'a>, a: MatRef<'_, T>, keep: Truncation) -> Result<Triplets<'a, T>, Fault> {
    let (rows, side) = a.shape();
    if keep != Truncation::ALL && side >= GRAM_SIDE.min(SUBSPACE_SIDE) && weight(a) > 0.0 {
        if let Some(triplets) = subspace::decompose(cx, a, keep)? {
            return Ok(triplets);
        }
        if let Some(triplets) = gram::decompose(cx, a, keep)? {
            return Ok(triplets);
        }
    }
    if !is_tall(rows, side) {
        return full::decompose(cx, a, keep);
    }
    let mut r = Work::copy_of(cx, a)?;
    let reflections = Reflections::factorise(cx, &mut r)?;
    let triplets = full::decompose(cx, r.as_ref().subrows(0, side), keep)?;
    let mut left = Work::zeros(cx, rows, triplets.cut.rank)?;
    copy(cx, left.as_mut().subrows_mut(0, side), triplets.left.as_ref());
    reflections.apply(cx, left.as_mut())?;
    Ok(Triplets { left, ..triplets })
}

/// A remainder of this many roundings of the whole weight is known to over six digits by subtraction.
const SUBTRACTED_ROUNDINGS: f64 = 1e7;

/// `a - left * right†`
fn remainder<'a, T: Element>(
    cx: &Context<'a>,
    a: MatRef<'_, T>,
    left: MatRef<'_, T>,
    right: MatRef<'_, T>,
) -> Result<Work<'a, T>, Fault> {
    let mut remainder = Work::copy_of(cx, a)?;
    add_product(cx, remainder.as_mut(), -1.0, left, right.adjoint());
    Ok(remainder)
}
