//! Random arrays, and plain loops to compare with.

use ndarray::{Array, ArrayRef, Dimension, ShapeBuilder};
use num_complex::Complex64;

/// Seeded by the caller's line and column, so that no two arrays of a test are alike.
#[track_caller]
fn rng() -> fastrand::Rng {
    let caller = std::panic::Location::caller();
    fastrand::Rng::with_seed(u64::from(caller.line()) << 16 | u64::from(caller.column()))
}

#[track_caller]
pub fn real<S: ShapeBuilder>(shape: S) -> Array<f64, S::Dim> {
    let mut rng = rng();
    Array::from_shape_simple_fn(shape, || rng.f64() * 2.0 - 1.0)
}

#[track_caller]
pub fn complex<S: ShapeBuilder>(shape: S) -> Array<Complex64, S::Dim> {
    let mut rng = rng();
    Array::from_shape_simple_fn(shape, || Complex64::new(rng.f64() * 2.0 - 1.0, rng.f64() * 2.0 - 1.0))
}

/// The sum of `term` over one label.
pub fn sum<T: std::iter::Sum>(extent: usize, term: impl Fn(usize) -> T) -> T {
    (0..extent).map(term).sum()
}

#[track_caller]
pub fn assert_near<T: Into<Complex64>>(got: T, expected: T) {
    let (got, expected) = (got.into(), expected.into());
    assert!((got - expected).norm() <= 1e-11 * (1.0 + expected.norm()), "{got} is not {expected}");
}

/// Checks the shape of `got`, and each of its elements against `expected` at that index.
#[track_caller]
pub fn assert_each<T: Copy + Into<Complex64>, D: Dimension>(
    got: &ArrayRef<T, D>,
    shape: &[usize],
    expected: impl Fn(D::Pattern) -> T,
) {
    assert_eq!(got.shape(), shape);
    for (index, &element) in got.indexed_iter() {
        assert_near(element, expected(index));
    }
}
