//! The leading right vectors as eigenvectors of `a† a`, where the discarded weight is far above that matrix's rounding.
//!
//! The values and the left vectors come from the QR factorisation of `a * right`, so their squares are never formed
//! by subtraction, and errors in the vectors reach them only at second order.

use super::{SUBTRACTED_ROUNDINGS, Triplets, remainder};
use crate::element::Element;
use crate::input::weight;
use crate::noise::Noise;
use crate::orthonormal::{Pass, cholesky_pass, square};
use crate::probe::PROBES;
use crate::product::{lower_gram, new_product};
use crate::scratch::{Work, lease_zeros};
use crate::tridiagonal::Reduction;
use crate::truncation::Truncation;
use crate::tuning::GRAM_SIDE;
use crate::wide;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::MatRef;

/// What an eigenvalue of the Gram matrix, or a sum of them, may be wrong by, in roundings of the whole weight.
const NOISE_ROUNDINGS: f64 = 8.0;

/// Below this many roundings of the whole weight, a discarded weight has no chance to be verified.
const LEAST_ROUNDINGS: f64 = 500.0;

/// How far the squared error may be above the best, as a fraction. The contract allows 2e-4.
const EXCESS: f64 = 1e-5;

pub(super) fn decompose<'a, T: Element>(
    cx: &Context<'a>,
    a: MatRef<'_, T>,
    keep: Truncation,
) -> Result<Option<Triplets<'a, T>>, Fault> {
    let (side, total) = (a.ncols(), weight(a));
    let (deciding, rounding) = (keep.deciding(side), wide::rounding::<T>() * total);
    if side < GRAM_SIDE || 4 * deciding > 3 * side {
        return Ok(None);
    }
    let Some(reduction) = Reduction::new(cx, lower_gram(cx, a)?)? else { return Ok(None) };
    let squares = reduction.tridiagonal.largest_values(cx, deciding + 1)?;
    let Some(count) = candidates(&squares[..deciding], total, rounding, keep) else { return Ok(None) };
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
    // What a rotation could still gain: no more than the coupling, or than its square over the gap.
    let gain = |coupling: f64, gap: f64| coupling * coupling / gap.max(coupling).max(f64::MIN_POSITIVE);
    for index in 0..cut.rank {
        excess += gain(leaks[index], squares[index] - squares[count]);
        for other in cut.rank..count {
            let coupling = square(lower.column(index)[other]).sqrt() * values[index];
            excess += gain(coupling, squares[index] - squares[other]);
        }
    }
    let is_verified = (cut.rank < count || count == deciding) && excess <= EXCESS * cut.discarded * total;
    Ok(is_verified.then(|| Triplets::new(left, values, right, cut)))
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
