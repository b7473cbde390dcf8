//! The four float types, as both `einsmith` and `faer` know them.

use einsmith_runtime::num_complex::{Complex32, Complex64};
use einsmith_runtime::scalar::Scalar;
use einsmith_runtime::scalar::float::Float;
use faer::traits::{ComplexField, RealField};

/// The type of singular values and eigenvalues.
pub(crate) type Real<T> = <T as Scalar>::Real;

/// What the kernels are written for.
pub(crate) trait Element:
    Float<Part = <Self as Element>::Lane> + ComplexField<Real = <Self as Element>::Lane>
{
    /// Another name for [`Real`], which carries its bounds.
    type Lane: Element<Lane = Self::Lane> + RealField + Into<f64>;

    /// The nearest number of this type.
    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        Self::from_f64_impl(value)
    }
}

impl Element for f32 {
    type Lane = f32;
}
impl Element for f64 {
    type Lane = f64;
}
impl Element for Complex32 {
    type Lane = f32;
}
impl Element for Complex64 {
    type Lane = f64;
}
