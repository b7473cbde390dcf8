//! The lowest eigenvector of a symmetric operator, on dense or on block-sparse tensors.

use einsmith::ndarray::Array2;
use einsmith::tensor;

/// Few, because a sweep comes back to each site with a better guess.
pub const STEPS: usize = 8;

pub trait Vector {
    fn dot(&self, other: &Self) -> f64;
    fn scale(&mut self, factor: f64);
    fn add_scaled(&mut self, factor: f64, other: &Self);

    /// Returns the norm that it had.
    fn normalise(&mut self) -> f64 {
        let norm = self.dot(self).sqrt();
        self.scale(1.0 / norm.max(f64::MIN_POSITIVE));
        norm
    }
}

/// The lowest eigenvalue and its unit vector, within a few Krylov steps of `guess`. It stops early at a residual below
/// `tolerance`.
pub fn lanczos<V: Vector>(guess: V, tolerance: f64, mut apply: impl FnMut(&V) -> V) -> (f64, V) {
    let (mut basis, mut projected, mut next) = (Vec::new(), Array2::zeros((STEPS, STEPS)), guess);
    for step in 0..STEPS {
        let norm = next.normalise();
        if step > 0 && norm < tolerance {
            break;
        }
        basis.push(next);
        next = apply(&basis[step]);
        if step > 0 {
            (projected[[step, step - 1]], projected[[step - 1, step]]) = (norm, norm);
            next.add_scaled(-norm, &basis[step - 1]);
        }
        projected[[step, step]] = basis[step].dot(&next);
        next.add_scaled(-projected[[step, step]], &basis[step]);
    }
    let steps = basis.len();
    tensor! { let (values[k], weights[i,k]) = eigh[i; j](projected[i in ..steps, j in ..steps]); }
    let mut lowest = basis.pop().expect("it holds the guess");
    lowest.scale(weights[[steps - 1, 0]]);
    basis.iter().zip(weights.column(0)).for_each(|(vector, &weight)| lowest.add_scaled(weight, vector));
    lowest.normalise();
    (values[0], lowest)
}
