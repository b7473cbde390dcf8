//! Buffers that are lent to `cudarc`, and borrowed from it. A complex element is two real ones there.

use crate::queue::Storage;
use crate::{Device, DeviceArray, Result};
use cudarc::driver::{CudaSlice, CudaView, CudaViewMut, DeviceRepr};
use einsmith_runtime::error::worded;
use einsmith_runtime::ndarray::{Dimension, IntoDimension};
use einsmith_runtime::scalar::Scalar;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

impl<T: Scalar<Real: DeviceRepr>, D: Dimension> DeviceArray<T, D> {
    /// Its elements in row-major order, for work that you queue on its device's stream.
    ///
    /// # Errors
    /// A view that is not row-major or has gaps.
    pub fn as_cuda_view(&self) -> Result<CudaView<'_, T::Real>> {
        if !self.is_standard() {
            return Err(worded("only a row-major array with no gap can be lent: copy it with `to_owned`"));
        }
        self.storage.buffer.settle()?;
        let (parts, first) =
            (size_of::<T>() / size_of::<T::Real>(), if self.is_empty() { 0 } else { self.offset as usize });
        Ok(self.storage.buffer.view().slice(first * parts..(first + self.len()) * parts))
    }

    /// The same, to write.
    ///
    /// # Errors
    /// Any view.
    pub fn as_cuda_view_mut(&mut self) -> Result<CudaViewMut<'_, T::Real>> {
        let is_whole = self.is_standard() && self.len() * size_of::<T>() == self.storage.buffer.bytes();
        let buffer = Arc::get_mut(&mut self.storage.buffer).filter(|_| is_whole);
        let buffer = buffer
            .ok_or_else(|| worded("only a whole array can be lent to be written: lend that, and slice what you get"))?;
        buffer.settle()?;
        Ok(buffer.view_mut())
    }
}

/// A `CudaSlice` as a [`DeviceArray`], to which this dereferences. The slice is empty until this is dropped.
pub struct Borrowed<'a, T: Scalar, D> {
    /// Only the drop takes it.
    array: Option<DeviceArray<T, D>>,
    home: &'a mut CudaSlice<T::Real>,
}

impl Device {
    /// Your own buffer as a row-major array of this shape, with no copy.
    ///
    /// # Errors
    /// A buffer of another length or on another card, or a type of element that [`upload`](Self::upload) refuses.
    pub fn borrow<'a, T: Scalar, Shape: IntoDimension>(
        &self,
        slice: &'a mut CudaSlice<T::Real>,
        shape: Shape,
    ) -> Result<Borrowed<'a, T, Shape::Dim>> {
        let array = DeviceArray::new(shape.into_dimension(), |bytes| {
            if slice.context() != self.stream().context() {
                return Err(worded("the buffer belongs to another context than this device"));
            } else if slice.num_bytes() != bytes {
                return Err(worded(format_args!(
                    "the buffer has {} bytes, but the shape needs {bytes}",
                    slice.num_bytes()
                )));
            }
            self.card.pool.adopt(slice).map(|buffer| Storage::new(&self.card, buffer))
        });
        Ok(Borrowed { array: Some(array?), home: slice })
    }
}

impl<T: Scalar, D> Deref for Borrowed<'_, T, D> {
    type Target = DeviceArray<T, D>;

    fn deref(&self) -> &Self::Target {
        self.array.as_ref().expect("it is not dropped")
    }
}

impl<T: Scalar, D> DerefMut for Borrowed<'_, T, D> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.array.as_mut().expect("it is not dropped")
    }
}

impl<T: Scalar, D> Drop for Borrowed<'_, T, D> {
    fn drop(&mut self) {
        // If the array has been swapped for another, that one keeps the memory.
        if let Some(slice) = self.array.take().and_then(|array| Arc::into_inner(array.storage.buffer)?.give_back()) {
            *self.home = slice;
        }
    }
}
