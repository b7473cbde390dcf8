//! `mdarray`'s arrays and views, all of which dereference to `Slice`. Their constant dimensions stay fixed.

use super::{Array, ArrayMut, NewArray, check_addressable};
use crate::array::extent::{Extent, Fixed};
use crate::array::shape::{AnyRank, HasRank, Shape};
use crate::scalar::Scalar;
use mdarray::{Const, Dim, DynRank, Layout, Slice};

/// The extent that one of `mdarray`'s dimension types stands for.
pub trait Axis: Dim {
    type Extent: Extent;
}

impl<const N: usize> Axis for Const<N> {
    type Extent = Fixed<N>;
}

impl Axis for usize {
    type Extent = usize;
}

/// The shape that one of `mdarray`'s shape types stands for.
pub trait Axes: mdarray::Shape {
    type Shape: Shape;

    /// The shape nearest to `extents` that this type has.
    fn nearest(extents: &[usize]) -> Self;
}

impl Axes for DynRank {
    type Shape = AnyRank;

    #[inline]
    fn nearest(extents: &[usize]) -> Self {
        mdarray::Shape::from_dims(extents)
    }
}

impl Axes for () {
    type Shape = ();

    #[inline(always)]
    fn nearest(_: &[usize]) {}
}

macro_rules! axes {
    ($([$($index:tt $axis:ident),+])*) => {$(
        impl<$($axis: Axis),+> Axes for ($($axis,)+) {
            type Shape = ($($axis::Extent,)+);

            #[inline(always)]
            fn nearest(extents: &[usize]) -> Self {
                ($($axis::from_size($axis::SIZE.unwrap_or(extents[$index])),)+)
            }
        }
    )*};
}

axes! {
    [0 A]
    [0 A, 1 B]
    [0 A, 1 B, 2 C]
    [0 A, 1 B, 2 C, 3 D]
    [0 A, 1 B, 2 C, 3 D, 4 E]
    [0 A, 1 B, 2 C, 3 D, 4 E, 5 F]
}

// SAFETY: these are `mdarray`'s own invariants for a `Slice`, and `check_addressable` bounds the extents.
unsafe impl<T: Scalar, S: Axes, L: Layout> Array for Slice<T, S, L> {
    type Element = T;
    type Shape = S::Shape;

    #[inline(always)]
    fn rank(&self) -> usize {
        Slice::rank(self)
    }
    #[inline(always)]
    fn extent(&self, axis: usize) -> usize {
        check_addressable((0..Slice::rank(self)).map(|axis| self.dim(axis)));
        self.dim(axis)
    }
    #[inline(always)]
    fn stride(&self, axis: usize) -> isize {
        Slice::stride(self, axis)
    }
    #[inline(always)]
    fn as_ptr(&self) -> *const T {
        Slice::as_ptr(self)
    }
}

// SAFETY: `mdarray` iterates mutably over any `&mut Slice`, so its elements are distinct.
unsafe impl<T: Scalar, S: Axes, L: Layout> ArrayMut for Slice<T, S, L> {
    #[inline(always)]
    fn as_mut_ptr(&mut self) -> *mut T {
        Slice::as_mut_ptr(self)
    }
}

impl<T: Scalar, S: Axes<Shape: HasRank<RANK>>, const RANK: usize> NewArray<RANK> for mdarray::Array<T, S> {
    type Element = T;

    #[inline]
    fn zeros(extents: [usize; RANK]) -> Self {
        Self::from_elem(S::nearest(&extents), T::zero())
    }
}
