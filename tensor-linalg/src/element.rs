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

    /// The number over its magnitude, or 1 if it is too small to have a phase.
    #[inline]
    fn phase(self) -> Self {
        let (zero, larger) = (Self::Lane::default(), faer::traits::math_utils::absmax(&self));
        if self.im() == zero {
            Self::from_f64(if self.re() < zero { -1.0 } else { 1.0 })
        } else if larger < faer::traits::math_utils::min_positive() {
            Self::from_f64(1.0)
        } else {
            let scaled = Self::from_parts([self.re() / larger, self.im() / larger]);
            scaled.mul_real(Self::Lane::from_f64(scaled.norm_sqr().into().sqrt().recip()))
        }
    }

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
