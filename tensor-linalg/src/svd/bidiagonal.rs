//! After `faer`'s bidiagonalisation: all values, and only the vectors that are kept. As exact as the full decomposition.
//!
//! The elements of a bidiagonal matrix, in order, are the couplings of a tridiagonal one with a zero diagonal. Its
//! eigenvalues are the singular values and their negatives, and its vectors alternate the right and the left ones.

use super::Triplets;
use crate::element::Element;
use crate::householder::Reflections;
use crate::scratch::{Work, lease_zeros, with_stack};
use crate::tridiagonal::{Parts, Tridiagonal, lift};
use crate::truncation::Truncation;
use crate::vector::conjugate;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::linalg::svd::bidiag::{bidiag_in_place, bidiag_in_place_scratch};
use faer::{MatRef, Par};

pub(super) fn decompose<'a, T: Element>(
    cx: &Context<'a>,
    a: MatRef<'_, T>,
    keep: Truncation,
) -> Result<Option<Triplets<'a, T>>, Fault> {
    let (rows, side) = a.shape();
    let mut packed = Work::copy_of(cx, a)?;
    let (mut left_taus, mut right_taus) = (Work::zeros(cx, 1, side)?, Work::zeros(cx, 1, side - 1)?);
    with_stack(cx, bidiag_in_place_scratch::<T>(rows, side, Par::Seq, Default::default()), |stack| {
        bidiag_in_place(packed.as_mut(), left_taus.as_mut(), right_taus.as_mut(), Par::Seq, stack, Default::default());
    })?;
    let coupling = |at: usize| if at + 1 < 2 * side { packed.column(at.div_ceil(2))[at / 2] } else { T::default() };
    if !packed.as_ref().is_all_finite() {
        return Ok(None);
    }
    let tridiagonal = Tridiagonal::new(cx, 2 * side, |at| (0.0, coupling(at).abs().into()))?;
    let mut values = tridiagonal.largest_values(cx, side)?;
    values.iter_mut().for_each(|value| *value = value.max(0.0));
    let cut = keep.cut(&values);
    let Some(real) = tridiagonal.vectors(cx, &values[..cut.rank], Parts::Alternating)? else { return Ok(None) };

    let mut phases = lease_zeros(cx, 2 * side)?;
    phases[0] = T::from_f64(1.0);
    for at in 0..2 * side - 1 {
        phases[at + 1] = (if at % 2 == 0 { coupling(at) } else { coupling(at).conj() } * phases[at]).phase();
    }
    let real_rows = |parity: usize| (parity..2 * side).step_by(2).map(|at| (phases[at], real.column(at)));
    let mut adjoint = Work::copy_of(cx, packed.as_ref().subrows(0, side).transpose())?;
    (0..side).for_each(|column| conjugate(adjoint.column_mut(column)));
    let right = lift(cx, &Reflections::unpack(cx, adjoint, 1, right_taus.as_ref())?, (side, cut.rank), real_rows(0))?;
    let left = lift(cx, &Reflections::unpack(cx, packed, 0, left_taus.as_ref())?, (rows, cut.rank), real_rows(1))?;
    Ok(Some(Triplets::new(left, values, right, cut)))
}
