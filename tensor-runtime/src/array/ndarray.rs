//! `ndarray`'s arrays and views, all of which dereference to `ArrayRef`.

use super::room::{HasRoom, Room};
use super::{Array, ArrayMut, NewArray};
use crate::array::shape::{AnyRank, Shape};
use crate::array::tuples::for_each_rank;
use crate::scalar::Scalar;
use alloc::vec::Vec;
use core::mem::MaybeUninit;
use ndarray::{ArrayRef, Dimension, Ix0, Ix1, Ix2, Ix3, Ix4, Ix5, Ix6, IxDyn};

/// The shape that one of `ndarray`'s dimension types stands for.
#[diagnostic::on_unimplemented(
    message = "`einsmith` cannot tell the axes of an array from `{Self}`",
    note = "take an array of a named rank, or convert it with `into_dyn`"
)]
pub trait Axes: Dimension {
    /// The shape.
    type Shape: Shape;
}

/// A shape, and the dimension type for its rank.
pub trait Ranked {
    /// The dimension type.
    type Dimension: Dimension;
}

impl Ranked for () {
    type Dimension = Ix0;
}

impl Ranked for AnyRank {
    type Dimension = IxDyn;
}

macro_rules! ranked {
    ($rank:tt; 0 $head:ident, $($index:tt $name:ident,)*) => {
        impl<$head, $($name),*> Ranked for ($head, $($name,)*) {
            type Dimension = <<($($name,)*) as Ranked>::Dimension as Dimension>::Larger;
        }
    };
}

for_each_rank!(ranked);

macro_rules! axes {
    ($($dimension:ty => $shape:ty;)*) => {$(
        impl Axes for $dimension {
            type Shape = $shape;
        }
    )*};
}

axes! {
    Ix0 => ();
    Ix1 => (usize,);
    Ix2 => (usize, usize);
    Ix3 => (usize, usize, usize);
    Ix4 => (usize, usize, usize, usize);
    Ix5 => (usize, usize, usize, usize, usize);
    Ix6 => (usize, usize, usize, usize, usize, usize);
    IxDyn => AnyRank;
}

// SAFETY: these are `ndarray`'s own invariants for an `ArrayRef`.
unsafe impl<T: Scalar, D: Axes> Array for ArrayRef<T, D> {
    type Element = T;
    type Shape = D::Shape;

    #[inline(always)]
    fn rank(&self) -> usize {
        self.ndim()
    }
    #[inline(always)]
    fn extent(&self, axis: usize) -> usize {
        self.shape()[axis]
    }
    #[inline(always)]
    fn stride(&self, axis: usize) -> isize {
        self.strides()[axis]
    }
    #[inline(always)]
    fn as_ptr(&self) -> *const T {
        (**self).as_ptr()
    }
}

// SAFETY: a `&mut ArrayRef` is already unshared, and its indices never alias.
unsafe impl<T: Scalar, D: Axes> ArrayMut for ArrayRef<T, D> {
    #[inline(always)]
    fn as_mut_ptr(&mut self) -> *mut T {
        (**self).as_mut_ptr()
    }
}

impl<T: Scalar, D: Axes, const RANK: usize> NewArray<RANK> for ndarray::Array<T, D> {
    type Element = T;

    #[inline]
    fn zeros(extents: [usize; RANK]) -> Self {
        Self::from_elem(shape::<D>(&extents), T::zero())
    }

    #[inline]
    fn try_zeros(extents: [usize; RANK]) -> Option<Self> {
        try_zeros(shape::<D>(&extents))
    }
}

impl<T: Scalar, D: Axes> HasRoom for ndarray::Array<T, D> {
    type Room = ArrayRoom<T, D>;
    type Shape = D::Shape;
}

/// The elements of a row-major array, and its shape.
pub struct ArrayRoom<T, D>(Vec<MaybeUninit<T>>, D);

// SAFETY: the array is made of the vector.
unsafe impl<T: Scalar, D: Dimension> Room for ArrayRoom<T, D> {
    type Element = T;
    type Filled = ndarray::Array<T, D>;

    #[inline]
    fn new(extents: &[usize]) -> Option<Self> {
        let shape = shape::<D>(extents);
        super::span(extents.iter().copied())?;
        Some(Self(Room::new(&[shape.size()])?, shape))
    }

    #[inline(always)]
    fn elements(&mut self) -> &mut [MaybeUninit<T>] {
        &mut self.0
    }

    #[inline]
    unsafe fn assume_init(self) -> ndarray::Array<T, D> {
        // SAFETY: the caller's contract, and `new` checked the shape and made an element for each index.
        unsafe { ndarray::Array::from_shape_vec_unchecked(self.1, self.0.assume_init()) }
    }
}

#[inline]
pub(super) fn try_zeros<T: Scalar, D: Dimension>(shape: D) -> Option<ndarray::Array<T, D>> {
    let elements = super::heap::try_zeroed::<T, T>(shape.size_checked()?, T::zero())?;
    ndarray::Array::from_shape_vec(shape, elements).ok()
}

#[inline(always)]
fn shape<D: Dimension>(extents: &[usize]) -> D {
    let mut shape = D::zeros(extents.len());
    shape.slice_mut().copy_from_slice(extents);
    shape
}
