//! A copy of an operand, for a tape to keep, and the gradient that such a constant never has.

use super::elements::{dims, visit_offsets};
use super::heap::try_with_capacity;
use super::shape::{Dim, Shape};
use super::{Array, ArrayMut};
use crate::error::Fault;
use crate::scalar::Scalar;
use alloc::vec::Vec;
use core::convert::Infallible;
use core::marker::PhantomData;

/// The elements that a statement read of an array with the shape `S`.
pub struct Snapshot<X, S> {
    elements: Vec<X>,
    dims: Vec<Dim>,
    shape: PhantomData<fn() -> S>,
}

impl<X: Scalar, S> Snapshot<X, S> {
    /// Along an axis that `positions` fix, it repeats the element at that position. Panics if there is none.
    pub(crate) fn new<A: Array<Element = X, Shape = S> + ?Sized>(
        array: &A,
        positions: &[(usize, usize)],
    ) -> Result<Self, Fault> {
        let (mut read, mut start) = (dims(array), 0isize);
        let mut own = read.clone();
        for &(axis, position) in positions {
            assert!(position < read[axis].extent, "a position is out of range");
            start = start.wrapping_add((position as isize).wrapping_mul(read[axis].stride));
            read[axis] = Dim { extent: 1, stride: 0 };
        }
        let mut len = 1;
        for (read, own) in read.iter_mut().zip(&mut own).rev() {
            read.extent = if read.stride == 0 { read.extent.min(1) } else { read.extent };
            own.stride = if read.stride == 0 { 0 } else { len as isize };
            len *= read.extent;
        }
        let mut elements = try_with_capacity(len).ok_or(Fault::NoTemporary(len.saturating_mul(size_of::<X>())))?;
        let source = array.as_ptr();
        // SAFETY: each offset is that of an element.
        visit_offsets([&read, &read], [start; 2], &mut |[offset, _]| elements.push(unsafe { *source.offset(offset) }));
        Ok(Self { elements, dims: own, shape: PhantomData })
    }
}

// SAFETY: the extents are those of an array with this shape, and the strides are row-major over the elements, or zero.
unsafe impl<X: Scalar, S: Shape> Array for Snapshot<X, S> {
    type Element = X;
    type Shape = S;

    #[inline]
    fn rank(&self) -> usize {
        self.dims.len()
    }
    #[inline]
    fn extent(&self, axis: usize) -> usize {
        self.dims[axis].extent
    }
    #[inline]
    fn stride(&self, axis: usize) -> isize {
        self.dims[axis].stride
    }
    #[inline]
    fn as_ptr(&self) -> *const X {
        self.elements.as_ptr()
    }
}

/// An array that cannot exist.
pub struct Never<X, S>(Infallible, PhantomData<fn() -> (X, S)>);

impl<X, S> Clone for Never<X, S> {
    fn clone(&self) -> Self {
        match self.0 {}
    }
}

// SAFETY: it has no value.
unsafe impl<X: Scalar, S: Shape> Array for Never<X, S> {
    type Element = X;
    type Shape = S;

    fn rank(&self) -> usize {
        match self.0 {}
    }
    fn extent(&self, _: usize) -> usize {
        match self.0 {}
    }
    fn stride(&self, _: usize) -> isize {
        match self.0 {}
    }
    fn as_ptr(&self) -> *const X {
        match self.0 {}
    }
}

// SAFETY: it has no value.
unsafe impl<X: Scalar, S: Shape> ArrayMut for Never<X, S> {
    fn as_mut_ptr(&mut self) -> *mut X {
        match self.0 {}
    }
}
