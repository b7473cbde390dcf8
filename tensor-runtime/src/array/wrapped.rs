//! The `ndarray` arrays that are operands only behind a wrapper, and the method lookup that finds it.

use super::nested::{Nested, span};
use super::shape::{AnyRank, Prepend, Shape};
use super::{Array, ArrayMut};
use crate::scalar::Scalar;
use ndarray::{ArrayBase, ArrayRef, Data, DataMut, Dimension, Ix0, Ix1, Ix2, Ix3, Ix4, Ix5, Ix6, IxDyn};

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

/// An array of nested arrays, or one of a generic dimension type, whose rank is then checked at run time.
///
/// A second impl on `ArrayRef` itself would stop Rust from inferring an element type from a statement.
#[repr(transparent)]
pub struct Wrapped<T, D>(ArrayRef<T, D>);

// SAFETY: these are `ndarray`'s own invariants for an `ArrayRef`.
unsafe impl<T: Scalar, D: Dimension> Array for Wrapped<T, D> {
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

// SAFETY: these are `ndarray`'s own invariants for an `ArrayRef`.
unsafe impl<T: Scalar, D: Dimension> ArrayMut for Wrapped<T, D> {
    #[inline(always)]
    fn as_mut_ptr(&mut self) -> *mut T {
        (*self.0).as_mut_ptr()
    }
}

// SAFETY: as for numbers, and Rust lays nested arrays out row-major with no padding. Only a view that takes no memory, or
// repeats it, can have more elements than `isize` allows, and `extent` refuses that.
unsafe impl<X, D, const N: usize> Array for Wrapped<[X; N], D>
where
    [X; N]: Nested,
    D: Dimension + Before<<[X; N] as Nested>::Shape>,
{
    type Element = <[X; N] as Nested>::Element;
    type Shape = D::Shape;

    #[inline(always)]
    fn rank(&self) -> usize {
        self.0.ndim() + <[X; N]>::RANK
    }
    #[inline(always)]
    fn extent(&self, axis: usize) -> usize {
        self.0.shape().iter().fold(<[X; N]>::SPAN, |inner, &extent| span(inner, extent));
        axis.checked_sub(self.0.ndim()).map_or_else(|| self.0.shape()[axis], <[X; N]>::extent_of)
    }
    #[inline(always)]
    fn stride(&self, axis: usize) -> isize {
        let outer = || self.0.strides()[axis].wrapping_mul(<[X; N]>::LEN as isize);
        axis.checked_sub(self.0.ndim()).map_or_else(outer, <[X; N]>::stride_of)
    }
    #[inline(always)]
    fn as_ptr(&self) -> *const Self::Element {
        (*self.0).as_ptr().cast()
    }
}

// SAFETY: as for numbers.
unsafe impl<X, D, const N: usize> ArrayMut for Wrapped<[X; N], D>
where
    [X; N]: Nested,
    D: Dimension + Before<<[X; N] as Nested>::Shape>,
{
    #[inline(always)]
    fn as_mut_ptr(&mut self) -> *mut Self::Element {
        (*self.0).as_mut_ptr().cast()
    }
}

/// The first of the two calls that borrow an operand stops at an array's `ArrayRef`, whatever its types. The
/// second finds [`AsOperand`](super::AsOperand) if that is an [`Array`], and otherwise goes on to the reference itself.
pub trait AsAnyOperand {
    /// What it is borrowed as.
    type Borrowed<'a>
    where
        Self: 'a;

    /// The array.
    fn as_einsmith_operand(&self) -> Self::Borrowed<'_>;
}

impl<T: Nested, S: Data<Elem = T>, D: Dimension> AsAnyOperand for ArrayBase<S, D, T> {
    type Borrowed<'a>
        = &'a ArrayRef<T, D>
    where
        Self: 'a;

    #[inline(always)]
    fn as_einsmith_operand(&self) -> &ArrayRef<T, D> {
        self
    }
}

impl<'r, T: Nested, D: Dimension> AsAnyOperand for &'r ArrayRef<T, D> {
    type Borrowed<'a>
        = &'r Wrapped<T, D>
    where
        Self: 'a;

    #[inline(always)]
    fn as_einsmith_operand(&self) -> &'r Wrapped<T, D> {
        // SAFETY: the wrapper is transparent.
        unsafe { &*(core::ptr::from_ref(*self) as *const Wrapped<T, D>) }
    }
}

/// As [`AsAnyOperand`], for a destination.
pub trait AsAnyDestination {
    /// What it is borrowed as.
    type Borrowed: ?Sized;

    /// The array.
    fn as_einsmith_destination(&mut self) -> &mut Self::Borrowed;
}

impl<T: Nested, S: DataMut<Elem = T>, D: Dimension> AsAnyDestination for ArrayBase<S, D, T> {
    type Borrowed = ArrayRef<T, D>;

    #[inline(always)]
    fn as_einsmith_destination(&mut self) -> &mut ArrayRef<T, D> {
        self
    }
}

impl<T: Nested, D: Dimension> AsAnyDestination for &mut ArrayRef<T, D> {
    type Borrowed = Wrapped<T, D>;

    #[inline(always)]
    fn as_einsmith_destination(&mut self) -> &mut Wrapped<T, D> {
        // SAFETY: the wrapper is transparent.
        unsafe { &mut *(core::ptr::from_mut(*self) as *mut Wrapped<T, D>) }
    }
}
