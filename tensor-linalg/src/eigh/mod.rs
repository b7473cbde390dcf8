//! The eigendecomposition of one matrix's Hermitian part.

use crate::element::Element;
use crate::factors::{Cut, Factors};
use crate::input::{Unit, multiply, power_of_two_below, rescale, scaled_copy};
use crate::orthonormal::polish;
use crate::probe::{dithered, is_factorisation, succeeds};
use crate::results::{append, append_values, fix_phase};
use crate::scratch::{Leased, Work, lease_zeros, with_stack};
use crate::tridiagonal::Reduction;
use crate::truncation::Truncation;
use crate::tuning::{FAER_RECURSION, INVERSE_ITERATION_SIDE};
use crate::wide::least_normal;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::{Fault, MatrixFault};
use faer::linalg::evd::{ComputeEigenvectors, SelfAdjointEvdParams, self_adjoint_evd, self_adjoint_evd_scratch};
use faer::{MatRef, Par, Spec};

/// Eigenvalues, and their vectors as columns.
struct Pairs<'a, T> {
    values: Leased<'a, f64>,
    vectors: Work<'a, T>,
}

/// What inverse iteration worked from: the Hermitian part over `unit`.
pub(crate) struct Reduced<'a, T> {
    pub reduction: Reduction<'a, T>,
    /// All of its values, in the order of the results.
    pub values: Leased<'a, f64>,
    pub unit: Unit,
}

/// Appends the values and the vectors. The values rise, or with `keep` they fall in magnitude.
pub(crate) fn eigh<T: Element>(
    cx: &Context<'_>,
    a: MatRef<'_, T>,
    keep: Option<Truncation>,
    out: &mut Factors<T>,
) -> Result<Cut, Fault> {
    Ok(eigh_and_reduction(cx, a, keep, out)?.0)
}

pub(crate) fn eigh_and_reduction<'a, T: Element>(
    cx: &Context<'a>,
    a: MatRef<'_, T>,
    keep: Option<Truncation>,
    out: &mut Factors<T>,
) -> Result<(Cut, Option<Reduced<'a, T>>), Fault> {
    let side = a.nrows();
    if side == 0 {
        return Ok((Truncation::ALL.cut(&[]), None));
    }
    let (mut hermitian, mut unit) = scaled_copy(cx, "eigh", a)?;
    take_hermitian_part(cx, &mut hermitian)?;
    // The other part may have been far larger.
    unit.0 *= rescale("eigh", &mut hermitian)?.0;
    let hermitian = hermitian.as_ref();
    let reduction = (side >= INVERSE_ITERATION_SIDE).then(|| Reduction::new(cx, Work::copy_of(cx, hermitian)?));
    let reduction = reduction.transpose()?;
    let found = reduction.as_ref().map_or(Ok(None), |reduction| by_inverse_iteration(cx, reduction, side, keep))?;
    let reduction = reduction.filter(|_| found.is_some());
    let (Pairs { values, mut vectors }, cut) = found.map_or_else(|| by_any_method(cx, hermitian, keep), Ok)?;
    polish(cx, vectors.as_mut())?;
    (0..cut.rank).for_each(|index| _ = fix_phase(vectors.column_mut(index)));
    append_values(out, &values[..cut.rank], unit)?;
    append(cx, &mut out.left, vectors.as_ref())?;
    Ok((Cut { norm: cut.norm * unit.0, ..cut }, reduction.map(|reduction| Reduced { reduction, values, unit })))
}

fn take_hermitian_part<T: Element>(cx: &Context<'_>, a: &mut Work<'_, T>) -> Result<(), Fault> {
    let (transposed, half) = (Work::copy_of(cx, a.as_ref().transpose())?, T::Lane::from_f64(0.5));
    for column in 0..a.as_ref().ncols() {
        let pairs = a.column_mut(column).iter_mut().zip(transposed.column(column));
        pairs.for_each(|(element, mirrored)| *element = (*element + mirrored.conj()).mul_real(half));
    }
    Ok(())
}

/// The places in a falling spectrum, in the order of the results. Of two magnitudes that tie, the positive is first.
fn order(falling: &[f64], keep: Option<Truncation>) -> impl Iterator<Item = usize> {
    let mut places = 0..falling.len();
    std::iter::from_fn(move || {
        let takes_top = keep.is_some() && !places.is_empty() && falling[places.start] >= -falling[places.end - 1];
        if takes_top { places.next() } else { places.next_back() }
    })
}

/// The values in the order of the results, and their cut.
fn select<'a>(cx: &Context<'a>, falling: &[f64], keep: Option<Truncation>) -> Result<(Leased<'a, f64>, Cut), Fault> {
    let mut values = lease_zeros::<f64>(cx, falling.len())?;
    let by_magnitude = order(falling, Some(Truncation::ALL));
    values.iter_mut().zip(by_magnitude).for_each(|(magnitude, place)| *magnitude = falling[place].abs());
    let cut = keep.unwrap_or_default().cut(&values);
    values.iter_mut().zip(order(falling, keep)).for_each(|(value, place)| *value = falling[place]);
    Ok((values, cut))
}

/// All values, and only the vectors that are kept.
fn by_inverse_iteration<'a, T: Element>(
    cx: &Context<'a>,
    reduction: &Reduction<'a, T>,
    side: usize,
    keep: Option<Truncation>,
) -> Result<Option<(Pairs<'a, T>, Cut)>, Fault> {
    if reduction.tridiagonal.is_diagonal() {
        return Ok(None);
    }
    let (values, cut) = select(cx, &reduction.tridiagonal.largest_values(cx, side)?, keep)?;
    Ok(reduction.vectors(cx, &values[..cut.rank])?.map(|vectors| (Pairs { values, vectors }, cut)))
}

/// Divide and conquer. If that fails, inverse iteration and then the QR iteration, on a dithered matrix.
fn by_any_method<'a, T: Element>(
    cx: &Context<'a>,
    a: MatRef<'_, T>,
    keep: Option<Truncation>,
) -> Result<(Pairs<'a, T>, Cut), Fault> {
    if let Some(found) = by_faer(cx, a, keep, FAER_RECURSION)? {
        return Ok(found);
    }
    if let Some(found) = by_inverse_iteration(cx, &Reduction::new(cx, dithered(cx, a)?)?, a.nrows(), keep)? {
        return Ok(found);
    }
    by_faer(cx, dithered(cx, a)?.as_ref(), keep, usize::MAX)?.ok_or(Fault::Matrix(MatrixFault::NoConvergence("eigh")))
}

fn by_faer<'a, T: Element>(
    cx: &Context<'a>,
    a: MatRef<'_, T>,
    keep: Option<Truncation>,
    recursion: usize,
) -> Result<Option<(Pairs<'a, T>, Cut)>, Fault> {
    let Some(mut all) = all_pairs(cx, a, recursion)? else { return Ok(None) };
    all.values.reverse();
    let (values, cut) = select(cx, &all.values, keep)?;
    let mut vectors = Work::zeros(cx, a.nrows(), cut.rank)?;
    for (index, place) in order(&all.values, keep).take(cut.rank).enumerate() {
        vectors.column_mut(index).copy_from_slice(all.vectors.column(a.nrows() - 1 - place));
    }
    Ok(Some((Pairs { values, vectors }, cut)))
}

/// All pairs with their values rising, if they pass the probes. Blocks under `recursion` take the QR iteration.
fn all_pairs<'a, T: Element>(
    cx: &Context<'a>,
    a: MatRef<'_, T>,
    recursion: usize,
) -> Result<Option<Pairs<'a, T>>, Fault> {
    let side = a.nrows();
    // `faer`'s tolerances take the norm to be near 1.
    let unit = power_of_two_below(a.norm_max().into().max(least_normal::<T>()));
    let (mut scaled, mut diagonal) = (Work::copy_of(cx, a)?, Work::<T>::zeros(cx, side, 1)?);
    multiply(&mut scaled, unit.recip());
    let mut pairs = Pairs { values: lease_zeros(cx, side)?, vectors: Work::zeros(cx, side, side)? };
    let mut tuning = Spec::<SelfAdjointEvdParams, T>::default();
    tuning.recursion_threshold = recursion;
    let need = self_adjoint_evd_scratch::<T>(side, ComputeEigenvectors::Yes, Par::Seq, tuning);
    let converges = with_stack(cx, need, |stack| {
        let (values, vectors) = (diagonal.as_mut().col_mut(0).as_diagonal_mut(), pairs.vectors.as_mut());
        succeeds(|| self_adjoint_evd(scaled.as_ref(), values, Some(vectors), Par::Seq, stack, tuning))
    })?;
    pairs.values.iter_mut().zip(diagonal.column(0)).for_each(|(value, found)| *value = found.re().into() * unit);
    let vectors = pairs.vectors.as_ref();
    Ok((converges && is_factorisation(cx, a, vectors, &pairs.values, vectors)?).then_some(pairs))
}

#[cfg(test)]
mod tests;
