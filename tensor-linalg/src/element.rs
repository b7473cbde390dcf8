//! The four float types, as both `einsmith` and `faer` know them.

use einsmith_runtime::num_complex::{Complex32, Complex64};
use einsmith_runtime::scalar::Scalar;
use einsmith_runtime::scalar::float::Float;
use faer::traits::{ComplexField, RealField};

/// The type of singular values and eigenvalues.
pub(crate) type Real<T> = <T as Scalar>::Real;

/// What the kernels are written for.
pub(crate) trait Element: Float<Part: RealField> + ComplexField<Real = <Self as Float>::Part> {}

impl Element for f32 {}
impl Element for f64 {}
impl Element for Complex32 {}
impl Element for Complex64 {}
