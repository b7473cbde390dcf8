//! What a factorisation gives, and what its gradient starts from.

use crate::element::Real;
use einsmith_runtime::scalar::Scalar;

/// The results for a batch of matrices. Each matrix appends its own, row-major.
#[derive(Clone, Default)]
pub(crate) struct Factors<T: Scalar> {
    /// `u`, `q` or the eigenvectors: rows by rank.
    pub left: Vec<T>,
    /// Singular values or eigenvalues. `qr` has none.
    pub values: Vec<Real<T>>,
    /// `v` or `r`: rank by columns. `eigh` has none.
    pub right: Vec<T>,
}

/// Where a spectrum was cut.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cut {
    /// The number of values kept.
    pub rank: usize,
    /// The sum of the squares dropped, over the sum of all squares.
    pub discarded: f64,
    /// The root of the sum of all squares.
    pub norm: f64,
}

/// The leading magnitudes of a spectrum, and the norm of the others.
#[derive(Default)]
pub(crate) struct Leading {
    pub values: Vec<f64>,
    pub rest: f64,
}

/// The adjoints of one matrix's results, laid out as those are. `None` stands for zeros.
#[derive(Clone, Copy)]
pub(crate) struct Adjoints<'a, T: Scalar> {
    pub left: Option<&'a [T]>,
    pub values: Option<&'a [Real<T>]>,
    pub right: Option<&'a [T]>,
    /// That of the discarded weight of this cut, whose weight and norm may be those of a whole batch.
    pub discarded: Option<(f64, Cut)>,
}
