//! Numbers, nested Rust arrays, and slices of either.

use super::{Array, ArrayMut, NewArray};
use crate::array::extent::Fixed;
use crate::array::shape::{Prepend, Shape};
use crate::array::tuples::for_each_rank;
use crate::scalar::Scalar;

/// A number, or a Rust array of such: `LEN` elements in row-major order, with no padding.
///
/// Out of users' reach, because the implementations of [`Array`] below trust it.
pub trait Nested {
    type Element: Scalar;
    type Shape: Shape;
    /// The same nest of `Y`s.
    type With<Y: Copy>: Copy;
    const RANK: usize;
    /// The number of elements.
    const LEN: usize;
    /// The product of the non-zero extents. Only empty arrays can make it overflow.
    const SPAN: usize;

    fn extent_of(axis: usize) -> usize;
    fn stride_of(axis: usize) -> isize;
    fn filled<Y: Copy>(value: Y) -> Self::With<Y>;
    fn add_each(sum: &mut Self, other: &Self);
}

impl<T: Scalar> Nested for T {
    type Element = T;
    type Shape = ();
    type With<Y: Copy> = Y;
    const RANK: usize = 0;
    const LEN: usize = 1;
    const SPAN: usize = 1;

    #[inline(always)]
    fn filled<Y: Copy>(value: Y) -> Y {
        value
    }
    #[inline(always)]
    fn add_each(sum: &mut T, other: &T) {
        *sum = *sum + *other;
    }
    #[inline(always)]
    fn extent_of(_: usize) -> usize {
        1
    }
    #[inline(always)]
    fn stride_of(_: usize) -> isize {
        0
    }
}

impl<X: Nested<Shape: Prepend>, const N: usize> Nested for [X; N] {
    type Element = X::Element;
    type Shape = <X::Shape as Prepend>::With<Fixed<N>>;
    type With<Y: Copy> = [X::With<Y>; N];
    const RANK: usize = X::RANK + 1;
    const LEN: usize = X::LEN * N;
    const SPAN: usize = span(X::SPAN, N);

    #[inline(always)]
    fn filled<Y: Copy>(value: Y) -> Self::With<Y> {
        [X::filled(value); N]
    }
    #[inline(always)]
    fn add_each(sum: &mut Self, other: &Self) {
        sum.iter_mut().zip(other).for_each(|(sum, other)| X::add_each(sum, other));
    }
    #[inline(always)]
    fn extent_of(axis: usize) -> usize {
        let _ = Self::SPAN;
        if axis == 0 { N } else { X::extent_of(axis - 1) }
    }
    #[inline(always)]
    fn stride_of(axis: usize) -> isize {
        if axis == 0 { X::LEN as isize } else { X::stride_of(axis - 1) }
    }
}

#[inline(always)]
pub(super) const fn span(inner: usize, extent: usize) -> usize {
    let span = inner.saturating_mul(if extent == 0 { 1 } else { extent });
    assert!(span <= isize::MAX as usize, "the product of an array's non-zero extents must fit `isize`");
    span
}

// SAFETY: Rust lays nested arrays out row-major with no padding, and `SPAN` bounds the extents.
unsafe impl<X: Nested> Array for X {
    type Element = X::Element;
    type Shape = X::Shape;

    #[inline(always)]
    fn rank(&self) -> usize {
        X::RANK
    }
    #[inline(always)]
    fn extent(&self, axis: usize) -> usize {
        X::extent_of(axis)
    }
    #[inline(always)]
    fn stride(&self, axis: usize) -> isize {
        X::stride_of(axis)
    }
    #[inline(always)]
    fn as_ptr(&self) -> *const X::Element {
        (self as *const X).cast()
    }
}

// SAFETY: row-major elements are distinct, and the borrow is exclusive.
unsafe impl<X: Nested> ArrayMut for X {
    #[inline(always)]
    fn as_mut_ptr(&mut self) -> *mut X::Element {
        (self as *mut X).cast()
    }
}

// SAFETY: a slice is laid out as an array of its length. Only one that takes no memory can be
// longer than `isize` allows, and `extent` refuses that.
unsafe impl<X: Nested<Shape: Prepend>> Array for [X] {
    type Element = X::Element;
    type Shape = <X::Shape as Prepend>::With<usize>;

    #[inline(always)]
    fn rank(&self) -> usize {
        X::RANK + 1
    }
    #[inline(always)]
    fn extent(&self, axis: usize) -> usize {
        if size_of::<X>() == 0 {
            span(X::SPAN, self.len());
        }
        if axis == 0 { self.len() } else { X::extent_of(axis - 1) }
    }
    #[inline(always)]
    fn stride(&self, axis: usize) -> isize {
        <[X; 1]>::stride_of(axis)
    }
    #[inline(always)]
    fn as_ptr(&self) -> *const X::Element {
        <[X]>::as_ptr(self).cast()
    }
}

// SAFETY: row-major elements are distinct, and the borrow is exclusive.
unsafe impl<X: Nested<Shape: Prepend>> ArrayMut for [X] {
    #[inline(always)]
    fn as_mut_ptr(&mut self) -> *mut X::Element {
        <[X]>::as_mut_ptr(self).cast()
    }
}

/// A nested array of exactly `RANK` axes. Told the rank, inference can fill in `[[_; 3]; 3]`.
pub trait Zeroed<const RANK: usize>: Copy {
    type Element: Scalar;

    fn zeroed() -> Self;
    fn extent_of(axis: usize) -> usize;
}

impl<T: Scalar, const N: usize> Zeroed<1> for [T; N] {
    type Element = T;

    #[inline(always)]
    fn zeroed() -> Self {
        [T::zero(); N]
    }
    #[inline(always)]
    fn extent_of(_: usize) -> usize {
        N
    }
}

impl<T: Scalar> NewArray<0> for T {
    type Element = T;

    #[inline(always)]
    fn zeros(_: [usize; 0]) -> T {
        T::zero()
    }
}

macro_rules! zeroed {
    (1; $($axes:tt)*) => {};
    ($rank:tt; $($axes:tt)*) => {
        impl<X: Zeroed<{ $rank - 1 }>, const N: usize> Zeroed<$rank> for [X; N] {
            type Element = X::Element;

            #[inline(always)]
            fn zeroed() -> Self {
                [X::zeroed(); N]
            }
            #[inline(always)]
            fn extent_of(axis: usize) -> usize {
                if axis == 0 { N } else { X::extent_of(axis - 1) }
            }
        }
    };
}

for_each_rank!(zeroed);

impl<X, const N: usize, const RANK: usize> NewArray<RANK> for [X; N]
where
    Self: Zeroed<RANK>,
{
    type Element = <Self as Zeroed<RANK>>::Element;

    #[inline(always)]
    fn zeros(_: [usize; RANK]) -> Self {
        Self::zeroed()
    }

    #[inline(always)]
    fn fixed_extent(axis: usize) -> Option<usize> {
        Some(<Self as Zeroed<RANK>>::extent_of(axis))
    }
}

#[cfg(feature = "alloc")]
impl<X: Clone, const RANK: usize> NewArray<RANK> for alloc::vec::Vec<X>
where
    [X; 1]: Zeroed<RANK>,
{
    type Element = <[X; 1] as Zeroed<RANK>>::Element;

    #[inline]
    fn zeros(extents: [usize; RANK]) -> Self {
        let [item] = <[X; 1]>::zeroed();
        alloc::vec![item; extents[0]]
    }

    #[inline(always)]
    fn fixed_extent(axis: usize) -> Option<usize> {
        (axis > 0).then(|| <[X; 1] as Zeroed<RANK>>::extent_of(axis))
    }

    #[inline]
    fn try_zeros(extents: [usize; RANK]) -> Option<Self> {
        let [item] = <[X; 1]>::zeroed();
        super::heap::try_zeroed::<Self::Element, X>(extents[0], item)
    }
}
