//! Plain slices with a shape.

use super::{Array, ArrayMut, span};
use crate::array::shape::{AnyRank, HasRank, Shape};
use crate::error::{Error, Fault};
use crate::scalar::Scalar;

/// A slice read as an array of `RANK` axes: a buffer from C, Fortran or NumPy, with no copy.
#[derive(Clone, Copy, Debug)]
pub struct Shaped<'a, T, const RANK: usize> {
    elements: &'a [T],
    layout: Layout<RANK>,
}

/// As [`Shaped`], for a slice that statements also write.
#[derive(Debug)]
pub struct ShapedMut<'a, T, const RANK: usize> {
    elements: &'a mut [T],
    layout: Layout<RANK>,
}

/// Invariant: it reaches each element of its slice exactly once.
#[derive(Clone, Copy, Debug)]
struct Layout<const RANK: usize> {
    extents: [usize; RANK],
    strides: [isize; RANK],
}

impl<const RANK: usize> Layout<RANK> {
    #[inline]
    fn new(length: usize, extents: [usize; RANK], fastest_first: impl Iterator<Item = usize>) -> Result<Self, Fault> {
        let span = span(extents).ok_or(Fault::ShapeTooLarge)?;
        let needed = if extents.contains(&0) { 0 } else { span };
        if needed != length {
            return Err(Fault::Length { needed, length });
        }
        let (mut strides, mut stride) = ([0; RANK], 1);
        for axis in fastest_first {
            strides[axis] = stride as isize;
            stride *= extents[axis];
        }
        Ok(Self { extents, strides })
    }
}

macro_rules! shaped {
    ($name:ident, $slice:ty) => {
        impl<'a, T, const RANK: usize> $name<'a, T, RANK> {
            /// The last axis is contiguous, as in C and, by default, NumPy.
            ///
            /// # Errors
            ///
            /// If the product of `extents` is not the length of the slice.
            #[inline]
            pub fn row_major(elements: $slice, extents: [usize; RANK]) -> Result<Self, Error> {
                Ok(Self { layout: Layout::new(elements.len(), extents, (0..RANK).rev())?, elements })
            }

            /// The first axis is contiguous, as in Fortran and Julia.
            ///
            /// # Errors
            ///
            /// If the product of `extents` is not the length of the slice.
            #[inline]
            pub fn column_major(elements: $slice, extents: [usize; RANK]) -> Result<Self, Error> {
                Ok(Self { layout: Layout::new(elements.len(), extents, 0..RANK)?, elements })
            }
        }

        // SAFETY: the layout stays inside the borrowed slice, and its span fits `isize`.
        unsafe impl<T: Scalar, const RANK: usize> Array for $name<'_, T, RANK>
        where
            AnyRank: HasRank<RANK, Extents: Shape>,
        {
            type Element = T;
            type Shape = <AnyRank as HasRank<RANK>>::Extents;

            #[inline(always)]
            fn rank(&self) -> usize {
                RANK
            }
            #[inline(always)]
            fn extent(&self, axis: usize) -> usize {
                self.layout.extents[axis]
            }
            #[inline(always)]
            fn stride(&self, axis: usize) -> isize {
                self.layout.strides[axis]
            }
            #[inline(always)]
            fn as_ptr(&self) -> *const T {
                self.elements.as_ptr()
            }
        }
    };
}

shaped!(Shaped, &'a [T]);
shaped!(ShapedMut, &'a mut [T]);

// SAFETY: the layout reaches each element once, and the borrow is exclusive.
unsafe impl<T: Scalar, const RANK: usize> ArrayMut for ShapedMut<'_, T, RANK>
where
    AnyRank: HasRank<RANK, Extents: Shape>,
{
    #[inline(always)]
    fn as_mut_ptr(&mut self) -> *mut T {
        self.elements.as_mut_ptr()
    }
}
