//! Compares a formula's result with the plain loops, and its gradients with central differences of those.

use super::loops::Inputs;
use ndarray::ArrayD;
use num_complex::Complex64;

impl Inputs<'_> {
    pub fn real(&self, array: usize) -> ArrayD<f64> {
        self.arrays[array].mapv(|value| value.re)
    }

    pub fn check(&self, got: ArrayD<Complex64>) {
        let expected = self.expected();
        assert_eq!(got.shape(), expected.shape());
        for (got, expected) in got.iter().zip(&expected) {
            assert!(
                (got - expected).norm() < 1e-9 * (1.0 + expected.norm()),
                "{got} is not {expected}, at {:?}",
                self.extents
            );
        }
    }

    /// Compares the gradients of `sum(re(a0) + norm_sqr(a0))` with its slope along one direction for each array.
    pub fn check_gradients(&self, gradients: &[ArrayD<Complex64>]) {
        const STEP: f64 = 1e-7;
        for (array, gradient) in (1..).zip(gradients) {
            let direction =
                self.arrays[array].mapv(|value| Complex64::new((value.re * 99.0).sin(), (value.im * 99.0).sin()));
            let loss = |step: f64| {
                let mut moved = self.clone();
                moved.arrays[array].scaled_add(step.into(), &direction);
                moved.expected().mapv(|value| value.re + value.norm_sqr())
            };
            let (above, below) = (loss(STEP), loss(-STEP));
            let (expected, got) =
                ((&above - below).sum() / (2.0 * STEP), (gradient * direction.mapv(|value| value.conj())).sum().re);
            let allowed = 1e-6 * (expected.abs() + above.mapv(f64::abs).sum() + 1.0);
            assert!((got - expected).abs() < allowed, "array {array}: {got} is not {expected}, at {:?}", self.extents);
        }
    }
}
