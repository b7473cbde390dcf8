//! `ndarray`'s arrays and views, all of which dereference to `ArrayRef`.

use super::{Array, ArrayMut, NewArray};
use crate::array::nested::{Nested, span};
use crate::array::shape::{AnyRank, Prepend, Shape};
use crate::array::tuples::for_each_rank;
use crate::scalar::Scalar;
use ndarray::{ArrayBase, ArrayRef, Data, DataMut, Dimension, Ix0, Ix1, Ix2, Ix3, Ix4, Ix5, Ix6, IxDyn};

/// The shape that one of `ndarray`'s dimension types stands for.
#[diagnostic::on_unimplemented(
    message = "`einsmith` cannot tell the axes of an array from `{Self}`",
    note = "take an array of a named rank, or convert it with `into_dyn`"
)]
pub trait Axes: Dimension {
    /// The shape.
    type Shape: Shape;
}

/// A dimension type whose axes can come before those of the shape `S`.
pub trait Before<S> {
    /// The shape of both.
    type Shape: Shape;
}

impl<S: Shape> Before<S> for Ix0 {
    type Shape = S;
}

impl<S> Before<S> for IxDyn {
    type Shape = AnyRank;
}

macro_rules! before {
    ($($dimension:ty: $smaller:ty),*) => {$(
        impl<S> Before<S> for $dimension
        where
            $smaller: Before<S, Shape: Prepend>,
        {
            type Shape = <<$smaller as Before<S>>::Shape as Prepend>::With<usize>;
        }
    )*};
}

before!(Ix1: Ix0, Ix2: Ix1, Ix3: Ix2, Ix4: Ix3, Ix5: Ix4, Ix6: Ix5);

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

#[inline]
pub(super) fn try_zeros<T: Scalar, D: Dimension>(shape: D) -> Option<ndarray::Array<T, D>> {
    let elements = super::try_zeroed::<T, T>(shape.size_checked()?, T::zero())?;
    ndarray::Array::from_shape_vec(shape, elements).ok()
}

// SAFETY: as for numbers, and Rust lays nested arrays out row-major with no padding. Only a view that takes no memory, or
// repeats it, can have more elements than `isize` allows, and `extent` refuses that.
unsafe impl<X, D, const N: usize> Array for ArrayRef<[X; N], D>
where
    [X; N]: Nested,
    D: Dimension + Before<<[X; N] as Nested>::Shape>,
{
    type Element = <[X; N] as Nested>::Element;
    type Shape = D::Shape;

    #[inline(always)]
    fn rank(&self) -> usize {
        self.ndim() + <[X; N]>::RANK
    }
    #[inline(always)]
    fn extent(&self, axis: usize) -> usize {
        self.shape().iter().fold(<[X; N]>::SPAN, |inner, &extent| span(inner, extent));
        axis.checked_sub(self.ndim()).map_or_else(|| self.shape()[axis], <[X; N]>::extent_of)
    }
    #[inline(always)]
    fn stride(&self, axis: usize) -> isize {
        let outer = || self.strides()[axis].wrapping_mul(<[X; N]>::LEN as isize);
        axis.checked_sub(self.ndim()).map_or_else(outer, <[X; N]>::stride_of)
    }
    #[inline(always)]
    fn as_ptr(&self) -> *const Self::Element {
        (**self).as_ptr().cast()
    }
}

// SAFETY: as for numbers.
unsafe impl<X, D, const N: usize> ArrayMut for ArrayRef<[X; N], D>
where
    [X; N]: Nested,
    D: Dimension + Before<<[X; N] as Nested>::Shape>,
{
    #[inline(always)]
    fn as_mut_ptr(&mut self) -> *mut Self::Element {
        (**self).as_mut_ptr().cast()
    }
}

impl<X, D: Dimension, const N: usize, const RANK: usize> NewArray<RANK> for ndarray::Array<[X; N], D>
where
    [X; N]: Nested<With<<[X; N] as Nested>::Element> = [X; N]> + Clone,
{
    type Element = <[X; N] as Nested>::Element;

    #[inline]
    fn zeros(extents: [usize; RANK]) -> Self {
        let outer = &extents[..RANK.saturating_sub(<[X; N]>::RANK)];
        Self::from_elem(shape::<D>(outer), <[X; N]>::filled(<Self::Element>::zero()))
    }

    #[inline(always)]
    fn fixed_extent(axis: usize) -> Option<usize> {
        (axis + <[X; N]>::RANK).checked_sub(RANK).map(<[X; N]>::extent_of)
    }
}

/// An array of a generic dimension type, whose rank is checked at run time.
#[repr(transparent)]
pub struct AnyDimension<T, D>(ArrayRef<T, D>);

// SAFETY: as for `ArrayRef`.
unsafe impl<T: Scalar, D: Dimension> Array for AnyDimension<T, D> {
    type Element = T;
    type Shape = AnyRank;

    #[inline(always)]
    fn rank(&self) -> usize {
        self.0.ndim()
    }
    #[inline(always)]
    fn extent(&self, axis: usize) -> usize {
        self.0.shape()[axis]
    }
    #[inline(always)]
    fn stride(&self, axis: usize) -> isize {
        self.0.strides()[axis]
    }
    #[inline(always)]
    fn as_ptr(&self) -> *const T {
        (*self.0).as_ptr()
    }
}

// SAFETY: as for `ArrayRef`.
unsafe impl<T: Scalar, D: Dimension> ArrayMut for AnyDimension<T, D> {
    #[inline(always)]
    fn as_mut_ptr(&mut self) -> *mut T {
        (*self.0).as_mut_ptr()
    }
}

/// The first of the two calls that borrow an operand stops at an array's `ArrayRef`, whatever its dimension type. The
/// second finds [`AsOperand`](super::AsOperand) if that type is known, and otherwise goes on to the reference itself.
pub trait AsAnyOperand {
    /// What it is borrowed as.
    type Borrowed<'a>
    where
        Self: 'a;

    /// The array.
    fn as_einsmith_operand(&self) -> Self::Borrowed<'_>;
}

impl<T: Scalar, S: Data<Elem = T>, D: Dimension> AsAnyOperand for ArrayBase<S, D, T> {
    type Borrowed<'a>
        = &'a ArrayRef<T, D>
    where
        Self: 'a;

    #[inline(always)]
    fn as_einsmith_operand(&self) -> &ArrayRef<T, D> {
        self
    }
}

impl<'r, T: Scalar, D: Dimension> AsAnyOperand for &'r ArrayRef<T, D> {
    type Borrowed<'a>
        = &'r AnyDimension<T, D>
    where
        Self: 'a;

    #[inline(always)]
    fn as_einsmith_operand(&self) -> &'r AnyDimension<T, D> {
        // SAFETY: the wrapper is transparent.
        unsafe { &*(core::ptr::from_ref(*self) as *const AnyDimension<T, D>) }
    }
}

/// As [`AsAnyOperand`], for a destination.
pub trait AsAnyDestination {
    /// What it is borrowed as.
    type Borrowed: ?Sized;

    /// The array.
    fn as_einsmith_destination(&mut self) -> &mut Self::Borrowed;
}

impl<T: Scalar, S: DataMut<Elem = T>, D: Dimension> AsAnyDestination for ArrayBase<S, D, T> {
    type Borrowed = ArrayRef<T, D>;

    #[inline(always)]
    fn as_einsmith_destination(&mut self) -> &mut ArrayRef<T, D> {
        self
    }
}

impl<T: Scalar, D: Dimension> AsAnyDestination for &mut ArrayRef<T, D> {
    type Borrowed = AnyDimension<T, D>;

    #[inline(always)]
    fn as_einsmith_destination(&mut self) -> &mut AnyDimension<T, D> {
        // SAFETY: the wrapper is transparent.
        unsafe { &mut *(core::ptr::from_mut(*self) as *mut AnyDimension<T, D>) }
    }
}

#[inline(always)]
fn shape<D: Dimension>(extents: &[usize]) -> D {
    let mut shape = D::zeros(extents.len());
    shape.slice_mut().copy_from_slice(extents);
    shape
}
