//! `faer`'s decompositions on `ndarray`'s arrays, and a stopwatch.
#![allow(dead_code, reason = "each example uses a part")]

use einsmith::ndarray::{Array1, Array2, Array3, Array4};
use faer::{MatRef, Side};
use std::time::{Duration, Instant};

fn to_ndarray(matrix: MatRef<f64>) -> Array2<f64> {
    Array2::from_shape_fn(matrix.shape(), |at| matrix[at])
}

/// The rising eigenvalues of a symmetric matrix, and its eigenvectors as columns. Reads only the lower triangle.
pub fn eigh(matrix: &Array2<f64>) -> (Array1<f64>, Array2<f64>) {
    let matrix = faer::Mat::from_fn(matrix.nrows(), matrix.ncols(), |i, j| matrix[[i, j]]);
    let eigen = matrix.self_adjoint_eigen(Side::Lower).expect("the eigensolver converges");
    (eigen.S().column_vector().iter().copied().collect(), to_ndarray(eigen.U()))
}

/// The best approximation `t[a,b,c,d] = u[a,b,k] * s[k] * v[k,c,d]` with at most `keep` values of `k`.
pub fn truncated_svd(t: &Array4<f64>, keep: usize) -> (Array3<f64>, Array1<f64>, Array3<f64>) {
    let (a, b, c, d) = t.dim();
    let matrix = MatRef::from_row_major_slice(t.as_slice().expect("standard layout"), a * b, c * d);
    let svd = matrix.thin_svd().expect("the SVD converges");
    let (u, s, v, keep) = (svd.U(), svd.S(), svd.V(), keep.min(a * b).min(c * d));
    (
        Array3::from_shape_fn((a, b, keep), |(i, j, k)| u[(i * b + j, k)]),
        Array1::from_shape_fn(keep, |k| s[k]),
        Array3::from_shape_fn((keep, c, d), |(k, i, j)| v[(i * d + j, k)]),
    )
}

/// Measures what share of its life is spent inside [`Stopwatch::time`].
pub struct Stopwatch {
    start: Instant,
    inside: Duration,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { start: Instant::now(), inside: Duration::ZERO }
    }

    pub fn time<T>(&mut self, contractions: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = contractions();
        self.inside += start.elapsed();
        result
    }

    pub fn report(&self) -> String {
        let total = self.start.elapsed();
        format!("{total:.2?}, {:.0}% of it in contractions", 100.0 * self.inside.div_duration_f64(total))
    }
}
