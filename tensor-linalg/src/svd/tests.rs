use super::full::{Attempt, attempts};
use super::*;
use crate::plain::{Plain, for_types};
use crate::specimens::*;
use crate::tuning::{GRAM_SIDE, SUBSPACE_SIDE};
use crate::wide::widen;
use einsmith_runtime::error::MatrixFault;
use einsmith_runtime::num_complex::{Complex32, Complex64};
use fastrand::Rng;

for_types! {
    meets_the_bound_on_every_shape_and_spectrum: [f32], [f64], [Complex32], [Complex64];
    survives_awkward_matrices: [f32], [Complex64];
    takes_any_scale_but_no_infinity: [f64], [Complex32];
    each_attempt_at_a_full_decomposition_is_right: [f64], [Complex32];
    subspace_iteration_takes_only_spectra_that_fall_fast: [f32], [Complex64];
    the_gram_matrix_takes_only_coarse_cuts: [f64], [Complex64];
}

/// Checks results against the spectrum that `a` was made from.
#[track_caller]
fn judge<T: Element>(
    (a, spectrum): &(Plain, Vec<f64>),
    keep: Truncation,
    (u, values, v): (&Plain, &[f64], &Plain),
    cut: Cut,
) {
    let (best, slack) = (norm(&spectrum[cut.rank..]), slack::<T>(a));
    assert_eq!(cut.rank, keep.cut(spectrum).rank);
    assert!(values.is_sorted_by(|first, second| first >= second) && values.iter().all(|&value| value >= 0.0));
    assert!(values.iter().zip(spectrum).all(|(found, value)| (found - value).abs() <= 1e-7 * value + slack));
    assert!((cut.discarded.sqrt() * cut.norm - best).abs() <= 1e-6 * best + slack);
    assert!((cut.norm - norm(spectrum)).abs() <= slack);
    assert_isometry::<T>(u);
    assert_isometry::<T>(&v.adjoint());
    let weighted = Plain::from_fn(u.rows, u.columns, |i, k| u.at(i, k) * values[k]);
    assert_small::<T>(&weighted.times(v).plus(-1.0, a), a, best);
}

fn results<T: Element>(a: &Plain, keep: Truncation, scale: f64) -> (Plain, Vec<f64>, Plain, Cut) {
    let mut out = Factors::<T>::default();
    let cut = with_input(&a.scaled(scale), |a| svd(CX, a, keep, &mut out)).unwrap();
    let (u, v) = (Plain::of(a.rows, cut.rank, &out.left), Plain::of(cut.rank, a.columns, &out.right));
    assert_phases(&u);
    (u, out.values.iter().map(|&value| value.into() / scale).collect(), v, Cut { norm: cut.norm / scale, ..cut })
}

#[track_caller]
fn check<T: Element>(specimen: &(Plain, Vec<f64>), keep: Truncation, scale: f64) {
    let (u, values, v, cut) = results::<T>(&specimen.0, keep, scale);
    judge::<T>(specimen, keep, (&u, &values, &v), cut);
}

/// Whether one route gives a result, which is then checked.
#[track_caller]
fn takes<T: Element>(route: Attempt<T>, (rows, side): (usize, usize), spectrum: Spectrum, keep: Truncation) -> bool {
    let specimen = with_spectrum::<T>(&mut Rng::with_seed(7), rows, side, spectrum);
    let a = with_input(&specimen.0, |a| Work::copy_of(CX, a)).unwrap();
    let Some(Triplets { left, values, right, cut }) = route(CX, a.as_ref(), keep).unwrap() else { return false };
    let plain = |x: &Work<'_, T>, rows| Plain::from_fn(rows, cut.rank, |i, k| widen(x.column(k)[i]));
    judge::<T>(&specimen, keep, (&plain(&left, rows), &values[..cut.rank], &plain(&right, side).adjoint()), cut);
    true
}

fn meets_the_bound_on_every_shape_and_spectrum<T: Element>() {
    let (rng, side) = (&mut Rng::with_seed(1), 12);
    let cuts = [
        Truncation::ALL,
        Truncation::rank(5),
        Truncation::ALL.cutoff(3e-4),
        Truncation::rank(4).whole_multiplets(1e-3),
    ];
    for (rows, columns) in [(0, 2), (2, 0), (1, 1), (1, 4), (3, 3), (side - 1, side + 3), (side + 1, side)] {
        for (number, spectrum) in SPECTRA.into_iter().enumerate() {
            let specimen = with_spectrum::<T>(rng, rows, columns, spectrum);
            cuts.into_iter().skip(number % 2).step_by(2).for_each(|keep| check::<T>(&specimen, keep, 1.0));
        }
    }
    let tall = (side..).find(|&rows| is_tall(rows, side)).unwrap();
    check::<T>(&with_spectrum::<T>(rng, tall, side, TRIPLETS), cuts[3], 1.0);
    check::<T>(&with_spectrum::<T>(rng, side, tall, STEEP), cuts[0], 1.0);
}

fn survives_awkward_matrices<T: Element>() {
    for a in awkward(27) {
        let (u, values, v, cut) = results::<T>(&a, Truncation::ALL, 1.0);
        let specimen = (a, values.clone());
        judge::<T>(&specimen, Truncation::ALL, (&u, &values, &v), cut);
        check::<T>(&specimen, Truncation::rank(9), 1.0);
    }
}

fn takes_any_scale_but_no_infinity<T: Element>() {
    let mut specimen = with_spectrum::<T>(&mut Rng::with_seed(2), 14, 13, SLOW);
    for scale in scales::<T>() {
        check::<T>(&specimen, Truncation::ALL, scale);
        check::<T>(&specimen, Truncation::rank(3), scale);
    }
    specimen.0.elements[20].re = f64::INFINITY;
    let found = with_input::<T, _>(&specimen.0, |a| svd(CX, a, Truncation::ALL, &mut Factors::default()));
    assert_eq!(found.unwrap_err(), Fault::Matrix(MatrixFault::NotFinite("svd")));
}

fn each_attempt_at_a_full_decomposition_is_right<T: Element>() {
    for attempt in attempts::<T>() {
        assert!([SLOW, TRIPLETS, RANK_TWO].into_iter().all(|spectrum| takes(
            attempt,
            (12, 10),
            spectrum,
            Truncation::ALL
        )));
        assert!(takes(attempt, (2, 1), FLAT, Truncation::ALL));
    }
}

fn subspace_iteration_takes_only_spectra_that_fall_fast<T: Element>() {
    let takes = |side, spectrum, keep| takes::<T>(subspace::decompose, (side + 3, side), spectrum, keep);
    assert!(takes(SUBSPACE_SIDE, |place| 0.6f64.powi(place as i32), Truncation::rank(4)));
    assert!(takes(SUBSPACE_SIDE, STEEP, Truncation::rank(8).cutoff(3e-6)));
    assert!(takes(SUBSPACE_SIDE, TRIPLETS, Truncation::rank(5).whole_multiplets(1e-3)));
    assert!(takes(SUBSPACE_SIDE, RANK_TWO, Truncation::rank(4)));
    assert!(!takes(SUBSPACE_SIDE - 1, STEEP, Truncation::rank(4)));
    assert!(!takes(SUBSPACE_SIDE, SLOW, Truncation::rank(4)));
    // One value stands barely above many, where an iteration looks settled and is not.
    assert!(!takes(SUBSPACE_SIDE, |place| if place == 0 { 1.01 } else { 1.0 }, Truncation::rank(1)));
}

fn the_gram_matrix_takes_only_coarse_cuts<T: Element>() {
    let takes = |side, spectrum, keep| takes::<T>(gram::decompose, (side + 3, side), spectrum, keep);
    assert!(takes(GRAM_SIDE, SLOW, Truncation::rank(20)));
    assert!(takes(GRAM_SIDE, FLAT, Truncation::rank(3)));
    assert!(takes(GRAM_SIDE, |place| 0.4f64.powi(place as i32), Truncation::rank(24).cutoff(1e-12)));
    assert!(takes(GRAM_SIDE, TRIPLETS, Truncation::rank(8).whole_multiplets(1e-3)));
    assert!(!takes(GRAM_SIDE - 1, SLOW, Truncation::rank(20)));
    assert!(!takes(GRAM_SIDE, STEEP, Truncation::rank(9)));
    assert!(!takes(GRAM_SIDE, RANK_TWO, Truncation::rank(9).cutoff(1e-12)));
}

#[test]
fn a_cutoff_alone_can_take_the_gram_matrix() {
    assert!(takes::<f64>(gram::decompose, (2 * GRAM_SIDE, 2 * GRAM_SIDE), TRIPLETS, Truncation::ALL.cutoff(1e-6)));
}

/// Of all attempts, only divide and conquer in a random basis passes its check here.
#[test]
fn a_large_constant_matrix_has_one_value() {
    let (side, mut out) = (256, Factors::<f32>::default());
    svd(CX, faer::Mat::full(side, side, 1.0).as_ref(), Truncation::ALL, &mut out).unwrap();
    let slack = 100.0 * f32::EPSILON * side as f32;
    assert!((out.values[0] - side as f32).abs() <= slack && out.values[1] <= slack);
    assert!(out.left.iter().step_by(side).all(|element| (16.0 * element - 1.0).abs() < 1e-4));
}
