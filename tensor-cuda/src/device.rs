//! A GPU, as users hold it.

use crate::Result;
use crate::array::{DeviceArray, type_of};
use crate::driver::Card;
use crate::queue::Storage;
use cudarc::driver::CudaStream;
use einsmith_runtime::error::Fault;
use einsmith_runtime::ndarray::{ArrayRef, Dimension, IntoDimension};
use einsmith_runtime::scalar::Scalar;
use std::fmt;
use std::sync::Arc;

/// One stream of one NVIDIA card, with a pool of memory and the kernels compiled so far. Clones share all that.
#[derive(Clone)]
pub struct Device {
    pub(crate) card: Arc<Card>,
}

impl Device {
    /// The card with this number, and its default stream.
    ///
    /// # Errors
    /// A missing driver, library or card. The message says which.
    pub fn new(ordinal: usize) -> Result<Self> {
        Ok(Self { card: Arc::new(Card::open(ordinal)?) })
    }

    /// One that queues its statements on your own stream.
    ///
    /// # Errors
    /// A missing library, or the stream that each thread has for itself.
    pub fn with_stream(stream: Arc<CudaStream>) -> Result<Self> {
        Ok(Self { card: Arc::new(Card::on(stream)?) })
    }

    /// Its stream, for your own kernels and for other libraries.
    pub fn stream(&self) -> &Arc<CudaStream> {
        &self.card.pool.stream
    }

    /// A row-major copy of `array`, whose elements are floats, or integers of up to 64 bits.
    ///
    /// # Errors
    /// Another type of element, or too little memory.
    pub fn upload<T: Scalar, D: Dimension>(&self, array: &ArrayRef<T, D>) -> Result<DeviceArray<T, D>> {
        let (element, mut copy) = (type_of::<T>()?, Vec::new());
        if array.as_slice().is_none() {
            copy.try_reserve_exact(array.len())
                .map_err(|_| Fault::NoTemporary(array.len().saturating_mul(element.size())))?;
            array.iter().for_each(|&element| copy.push(element));
        }
        let buffer = self.card.pool.upload(array.as_slice().unwrap_or(&copy))?;
        DeviceArray::new(array.raw_dim(), |_| Ok(Storage::new(&self.card, buffer)))
    }

    /// A row-major array of zeros.
    ///
    /// # Errors
    /// As [`upload`](Self::upload).
    pub fn zeros<T: Scalar, Shape: IntoDimension>(&self, shape: Shape) -> Result<DeviceArray<T, Shape::Dim>> {
        DeviceArray::zeros(&self.card, shape.into_dimension())
    }

    /// Waits until all that is queued has run.
    ///
    /// # Errors
    /// A failure of the card.
    pub fn synchronize(&self) -> Result<()> {
        self.card.synchronize()
    }

    /// Waits likewise, and gives the memory that its pool keeps for reuse back to the driver.
    ///
    /// # Errors
    /// Likewise.
    pub fn release_memory(&self) -> Result<()> {
        self.card.pool.release()
    }

    /// From now on, lets cuBLAS round the operands of single-precision products to TF32's 11 bits, which is faster.
    ///
    /// # Errors
    /// A refusal by cuBLAS.
    pub fn allow_tf32(&self) -> Result<()> {
        self.card.allow_tf32()
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Device").field("ordinal", &self.stream().context().ordinal()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_missing_library_or_card_is_an_error() {
        let error = super::Device::new(1000).unwrap_err().to_string();
        assert!(error.contains("is not installed") || error.contains("no GPU number 1000"), "{error}");
    }
}
