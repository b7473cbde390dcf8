//! The leading right vectors as eigenvectors of `a† a`, where the discarded weight is far above that matrix's rounding.
//!
//! The values and the left vectors come from the QR factorisation of `a * right`, so their squares are never formed
//! by subtraction, and errors in the vectors reach them only at second order.

use super::estimate::pivoted_cholesky;
use super::{SUBTRACTED_ROUNDINGS, Triplets, remainder};
use crate::element::Element;
use crate::input::weight;
use crate::noise::Noise;
use crate::orthonormal::{Pass, cholesky_pass};
use crate::probe::PROBES;
use crate::product::{lower_gram, new_product};
use crate::scratch::{Work, lease_zeros};
use crate::tridiagonal::Reduction;
use crate::truncation::Truncation;
use crate::tuning::GRAM_SIDE;
use crate::vector::square;
use crate::wide;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::MatRef;

/// What an eigenvalue of the Gram matrix, or a sum of them, may be wrong by, in roundings of the whole weight.
const NOISE_ROUNDINGS: f64 = 8.0;

/// A discarded weight below this many roundings is seldom verified.
const LEAST_ROUNDINGS: f64 = 64.0;

/// How far the squared error may be above the best, as a fraction. The contract allows 2e-4.
const EXCESS: f64 = 1e-5;

pub(super) fn decompose<'a, T: Element>(
    cx: &Context<'a>,
    a: MatRef<'_, T>,
    keep: Truncation,
) -> Result<Option<Triplets<'a, T>>, Fault> {
    let (side, total) = (a.ncols(), weight(a));
    let (deciding, most, rounding) = (keep.deciding(side), 3 * side / 4, wide::rounding::<T>() * total);
    let is_coarse = |weight: &f64| weight * total >= LEAST_ROUNDINGS * rounding;
    let (coarse_cutoff, is_capped) = (keep.cutoff.filter(is_coarse), deciding <= most);
    if !(is_capped && side >= GRAM_SIDE || coarse_cutoff.is_some() && side >= 2 * GRAM_SIDE) {
        return Ok(None);
    }
    let (gram, most) = (lower_gram(cx, a)?, most.min(deciding));
    // Most spectra fall more slowly further on, so the weight after `most` values is above the square of this.
    let halfway = || pivoted_cholesky(cx, &gram, most / 2, |_| ());
    let is_promising = match coarse_cutoff {
        Some(weight) => is_capped || halfway()?.powi(2) <= weight,
        None => is_coarse(&halfway()?.powf(1.5)),
    };
    if !is_promising {
        return Ok(None);
    }
    let reduction = Reduction::new(cx, gram)?;
    let squares = reduction.tridiagonal.largest_values(cx, most + 1)?;
    let Some(count) = candidates(&squares[..most], total, rounding, keep) else { return Ok(None) };
    let Some(right) = reduction.vectors(cx, &squares[..count])? else { return Ok(None) };
    drop(reduction);

    let mut left = new_product(cx, a, right.as_ref())?;
    let mut rest = total - weight(left.as_ref());
    let mut leaks = lease_zeros(cx, count)?;
    if rest < SUBTRACTED_ROUNDINGS * rounding {
        let remainder = remainder(cx, a, left.as_ref(), right.as_ref())?;
        rest = weight(remainder.as_ref());
        measure_leaks(cx, left.as_ref(), remainder.as_ref(), &mut leaks)?;
    }
    let Some(Pass { lower, is_exact: true }) = cholesky_pass(cx, left.as_mut())? else { return Ok(None) };
    let mut values = lease_zeros::<f64>(cx, count)?;
    let (mut least, mut excess) = (f64::INFINITY, 0.0);
    for index in 0..count {
        let (diagonal, dropped) = lower.column(index)[index..].split_first().expect("the factor is square");
        least = least.min(diagonal.re().into());
        values[index] = least;
        excess += (diagonal.re().into() - least).powi(2) + dropped.iter().map(|&element| square(element)).sum::<f64>();
    }
    let cut = keep.cut_leading(&values, rest.sqrt());
    // The error of the last eigenvalues is now known, and is about that of the first one left out.
    let miss = |index: usize| (squares[index] - square(lower.column(index)[index])).abs();
    let outside = squares[count] + 2.0 * (count.saturating_sub(4)..count).map(miss).fold(0.0, f64::max);
    for (index, value) in values[..cut.rank].iter().enumerate() {
        excess += gain(leaks[index], value * value - outside);
        for other in cut.rank..count {
            let column = lower.column(other);
            excess += gain(square(lower.column(index)[other]).sqrt() * value, value * value - square(column[other]));
        }
    }
    let is_verified = (cut.rank < count || count == deciding) && excess <= EXCESS * cut.discarded * total;
    Ok(is_verified.then(|| Triplets::new(left, values, right, cut)))
}

/// The weight that a kept vector gains by the best rotation with a dropped one, whose weight is less by `gap`.
fn gain(coupling: f64, gap: f64) -> f64 {
    let root = (gap * gap / 4.0 + coupling * coupling).sqrt();
    if gap > 0.0 { coupling * coupling / (root + gap / 2.0) } else { root - gap / 2.0 }
}

/// How many of the leading pairs include the cut for certain, unless the noise in their `squares` would decide it.
fn candidates(squares: &[f64], total: f64, rounding: f64, keep: Truncation) -> Option<usize> {
    let noise = NOISE_ROUNDINGS * rounding;
    let allowed = keep.cutoff.map_or(f64::NEG_INFINITY, |weight| weight * total - noise);
    let (mut tail, mut count) = (total, 0);
    while count < squares.len() && (count == 0 || tail > allowed) {
        (tail, count) = (tail - squares[count], count + 1);
    }
    if tail < LEAST_ROUNDINGS * rounding {
        return None;
    }
    let Some(tolerance) = keep.multiplets else { return Some((count + 1).min(squares.len())) };
    // The multiplet at the cut, and the value that ends it, must stand out from the noise by more than the tolerance.
    let ends_multiplet = |&at: &usize| squares[at] + noise < squares[at - 1] * (1.0 - tolerance).max(0.0).powi(2);
    let count = (count..squares.len()).find(ends_multiplet).map_or(squares.len(), |at| at + 1);
    (10.0 * noise <= tolerance * squares[count - 1]).then_some(count)
}

/// Estimates the norm of each row of `image† * remainder`, which is zero for exact vectors.
fn measure_leaks<T: Element>(
    cx: &Context<'_>,
    image: MatRef<'_, T>,
    remainder: MatRef<'_, T>,
    leaks: &mut [f64],
) -> Result<(), Fault> {
    let probes: Work<T> = Noise::default().matrix(cx, remainder.ncols(), PROBES)?;
    let seen = new_product(cx, image.adjoint(), new_product(cx, remainder, probes.as_ref())?.as_ref())?;
    for (row, leak) in leaks.iter_mut().enumerate() {
        *leak = ((0..PROBES).map(|probe| square(seen.column(probe)[row])).sum::<f64>() / PROBES as f64).sqrt();
    }
    Ok(())
}
