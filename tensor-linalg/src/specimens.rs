//! Matrices for the tests of the factorisations, and the bounds that their results must meet.

use crate::element::Element;
use crate::plain::Plain;
use crate::wide::{least_normal, rounding};
use einsmith_runtime::cpu::context::Context;
use faer::MatRef;
use fastrand::Rng;

pub(crate) const CX: &Context<'_> = &Context::SERIAL;

/// Each value from its place. None rises.
pub(crate) type Spectrum = fn(usize) -> f64;

pub(crate) const FLAT: Spectrum = |_| 1.0;
pub(crate) const SLOW: Spectrum = |place| 1.0 / (1.0 + place as f64);
pub(crate) const STEEP: Spectrum = |place| 0.1f64.powi(place as i32);
pub(crate) const TRIPLETS: Spectrum = |place| 0.2f64.powi(place as i32 / 3);
pub(crate) const RANK_TWO: Spectrum = |place| 2usize.saturating_sub(place) as f64;
pub(crate) const SPECTRA: [Spectrum; 7] =
    [FLAT, SLOW, STEEP, TRIPLETS, RANK_TWO, |_| 0.0, |place| 1.0 - 1e-15 * place as f64];

/// A matrix with these singular values, and the values.
pub(crate) fn with_spectrum<T: Element>(
    rng: &mut Rng,
    rows: usize,
    columns: usize,
    spectrum: Spectrum,
) -> (Plain, Vec<f64>) {
    let values: Vec<_> = (0..rows.min(columns)).map(spectrum).collect();
    let half = mix_rows::<T>(rng, &Plain::diagonal(columns, rows, &values));
    (mix_rows::<T>(rng, &half.adjoint()), values)
}

/// Multiplies from the left by a few random reflections.
pub(crate) fn mix_rows<T: Element>(rng: &mut Rng, a: &Plain) -> Plain {
    (0..3).fold(a.clone(), |a, _| {
        let normal = Plain::random::<T>(rng, a.rows, 1);
        a.plus(-2.0 / normal.dot(&normal), &normal.times(&normal.adjoint().times(&a)))
    })
}

/// Square matrices with exact zeros, equal values, close pairs, and elements of every size.
pub(crate) fn awkward(side: usize) -> [Plain; 5] {
    let banded = |diagonal: fn(usize, usize) -> f64, beside| {
        Plain::from_fn(side, side, |i, j| {
            if i == j {
                diagonal(i, side)
            } else if i.abs_diff(j) == 1 {
                beside
            } else {
                0.0
            }
        })
    };
    [
        Plain::from_fn(side, side, |_, _| 1.0),
        Plain::from_fn(side, side, |i, j| ((i % 3) * (j % 3)) as f64),
        Plain::from_fn(side, side, |i, j| 1e-7f64.powi((i + j) as i32) * ((i * j) as f64).cos()),
        banded(|i, side| i.abs_diff(side / 2) as f64, 1.0),
        banded(|i, _| (i % 3) as f64, 1e-9),
    ]
}

/// Near both ends of the range of `T`.
pub(crate) fn scales<T: Element>() -> [f64; 2] {
    [64.0 * least_normal::<T>(), 1.0 / (64.0 * least_normal::<T>())]
}

pub(crate) fn with_input<T: Element, R>(a: &Plain, action: impl FnOnce(MatRef<'_, T>) -> R) -> R {
    action(MatRef::from_row_major_slice(&a.to_vec::<T>(), a.rows, a.columns))
}

#[track_caller]
pub(crate) fn assert_isometry<T: Element>(x: &Plain) {
    x.adjoint().times(x).assert_near(&Plain::identity(x.columns), 100.0 * rounding::<T>());
}

/// What 100 roundings of the norm of `a` come to.
pub(crate) fn slack<T: Element>(a: &Plain) -> f64 {
    100.0 * rounding::<T>() * a.dot(a).sqrt()
}

/// The bound on the error of a factorisation of `a`, where the `best` one has that norm.
#[track_caller]
pub(crate) fn assert_small<T: Element>(error: &Plain, a: &Plain, best: f64) {
    let (error, bound) = (error.dot(error).sqrt(), 1.0001 * best + slack::<T>(a));
    assert!(error <= bound, "an error of {error:e} is above {bound:e}");
}

/// In each column, the first of the largest elements is real and positive.
#[track_caller]
pub(crate) fn assert_phases(x: &Plain) {
    for column in 0..x.columns {
        let elements = || (0..x.rows).map(|row| x.at(row, column));
        let largest = elements().map(|element| element.norm_sqr()).fold(0.0, f64::max);
        let first = elements().find(|element| element.norm_sqr() >= 0.999 * largest).unwrap();
        assert!(first.re > 0.0 && first.im == 0.0, "column {column} is led by {first}");
    }
}

/// The norm of some values.
pub(crate) fn norm(values: &[f64]) -> f64 {
    values.iter().map(|value| value * value).sum::<f64>().sqrt()
}
