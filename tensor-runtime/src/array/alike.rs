//! New arrays with the axes of an operand, for `[..]` and for gradients of unknown rank.

use super::Array;
use super::nested::Nested;
use super::room::{NestedRoom, Room};
use crate::scalar::Scalar;

/// An operand whose type says what a new array with its axes is.
#[diagnostic::on_unimplemented(
    message = "a new `[..]` cannot take its type from `{Self}`",
    label = "the first operand with `[..]`",
    note = "put an `ndarray` or nested array first, name the axes, or write into an existing array"
)]
pub trait Alike: Array {
    /// The new array of `T`s.
    type Of<T: Scalar>;
    /// The same, before it is written.
    type Room<T: Scalar>: Room<Element = T, Filled = Self::Of<T>>;

    /// Zeros, unless the allocator refuses. Their bytes fit `isize`.
    fn zeros<T: Scalar>(&self) -> Option<Self::Of<T>>;
}

impl<X: Nested> Alike for X {
    type Of<T: Scalar> = X::With<T>;
    type Room<T: Scalar> = NestedRoom<X, T>;

    #[inline]
    fn zeros<T: Scalar>(&self) -> Option<X::With<T>> {
        Some(X::filled(T::zero()))
    }
}

#[cfg(feature = "ndarray-0_17")]
mod with_ndarray {
    use super::{Alike, Array, Nested, Scalar};
    use crate::array::ndarray::{ArrayRoom, Axes, Ranked, try_zeros};
    use crate::array::shape::Prepend;
    use crate::array::wrapped::Wrapped;
    use crate::array::{Shaped, ShapedMut};
    use ndarray::{ArrayRef, Dimension};

    fn zeros_of<T: Scalar, D: Dimension>(array: &(impl Array + ?Sized)) -> Option<ndarray::Array<T, D>> {
        let mut shape = D::zeros(array.rank());
        shape.slice_mut().iter_mut().enumerate().for_each(|(axis, extent)| *extent = array.extent(axis));
        try_zeros(shape)
    }

    macro_rules! alike {
        ($([$($generics:tt)*] $type:ty => $dimension:ty $(where [$($bounds:tt)*])?;)*) => {$(
            impl<$($generics)*> Alike for $type $(where $($bounds)*)? {
                type Of<T: Scalar> = ndarray::Array<T, $dimension>;
                type Room<T: Scalar> = ArrayRoom<T, $dimension>;

                #[inline]
                fn zeros<T: Scalar>(&self) -> Option<Self::Of<T>> {
                    zeros_of(self)
                }
            }
        )*};
    }

    /// The dimension type for the rank of an array.
    type Rank<A> = <<A as Array>::Shape as Ranked>::Dimension;

    alike! {
        [X: Scalar, D: Axes] ArrayRef<X, D> => D;
        [X: Scalar, D: Dimension] Wrapped<X, D> => D;
        [X, D, const N: usize] Wrapped<[X; N], D> => Rank<Self> where [Self: Array<Shape: Ranked>];
        [X: Nested<Shape: Prepend>] [X] => Rank<Self> where [Self: Array<Shape: Ranked>];
        [X, const N: usize] Shaped<'_, X, N> => Rank<Self> where [Self: Array<Shape: Ranked>];
        [X, const N: usize] ShapedMut<'_, X, N> => Rank<Self> where [Self: Array<Shape: Ranked>];
    }
}
