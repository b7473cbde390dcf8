//! `num-dual`'s numbers, which carry their derivatives. Each is its own `Real`, so none is ever dropped.

use super::{FromFloat, FromInteger, Scalar};
use num_dual::{Dual, Dual2, Dual3, DualNum, HyperDual, HyperHyperDual};
use num_traits::{One, Zero};

macro_rules! duals {
    ($($name:ident $(<$size:ident>)?),*) => {$(
        impl<T: DualNum + Scalar $(, const $size: usize)?> Scalar for $name<T $(, $size)?> {
            type Real = Self;

            real_methods!(Zero::zero(), One::one());
        }

        impl<T: DualNum + FromInteger $(, const $size: usize)?> FromInteger for $name<T $(, $size)?> {
            #[inline]
            fn from_integer(literal: u128) -> Self {
                Self::from_re(T::from_integer(literal))
            }
        }

        impl<T: DualNum + FromFloat $(, const $size: usize)?> FromFloat for $name<T $(, $size)?> {
            #[inline]
            fn from_float(literal: f64) -> Self {
                Self::from_re(T::from_float(literal))
            }
        }
    )*};
}

duals!(Dual, Dual2, Dual3, HyperDual, HyperHyperDual);

#[cfg(feature = "nalgebra-0_35")]
mod vectors {
    use super::*;
    use num_dual::{Dual2SVec, DualSVec};

    duals!(DualSVec<N>, Dual2SVec<N>);
}
