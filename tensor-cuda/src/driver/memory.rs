//! Device memory, its pool, and copies to and from the host.

use super::{failed, lock};
use crate::Result;
use crate::limits::FREE_BUFFERS;
use crate::program::{Positions, Type};
use cudarc::driver::sys::CUresult;
use cudarc::driver::{
    CudaSlice, CudaStream, CudaView, CudaViewMut, DevicePtr, DevicePtrMut, DeviceRepr, DriverError, result,
};
use einsmith_runtime::error::{Fault, worded};
use std::any::Any;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

/// The driver aligns to as much.
const GRANULE: usize = 256;

/// The buffers of one stream.
pub(crate) struct Pool {
    pub stream: Arc<CudaStream>,
    /// With their addresses, from the longest unused.
    free: Mutex<VecDeque<(CudaSlice<u8>, u64)>>,
}

enum Owner {
    Pool(CudaSlice<u8>),
    /// A user's `CudaSlice`.
    User(Box<dyn Any + Send + Sync>),
    /// It has been given back.
    Nobody,
}

pub(crate) struct Buffer {
    pub pool: Arc<Pool>,
    owner: Owner,
    address: u64,
    bytes: usize,
    contents: Mutex<Contents>,
}

/// What the host knows of a buffer.
enum Contents {
    Unknown,
    /// Zeros that are not written yet, since the next step may overwrite them all.
    Blank,
    /// From when it is first used as such until it is written.
    Positions(Positions),
}

impl Pool {
    pub(super) fn new(stream: Arc<CudaStream>) -> Arc<Self> {
        Arc::new(Self { stream, free: Mutex::default() })
    }

    /// It holds whatever it last held.
    pub fn take(self: &Arc<Self>, bytes: usize) -> Result<Buffer> {
        let wanted = bytes.max(1).checked_next_multiple_of(GRANULE).ok_or(Fault::TooLarge)?;
        let (slice, address) = self.reuse(wanted).map_or_else(|| self.allocate(wanted), Ok)?;
        Ok(self.buffer(Owner::Pool(slice), address, bytes))
    }

    fn buffer(self: &Arc<Self>, owner: Owner, address: u64, bytes: usize) -> Buffer {
        Buffer { pool: self.clone(), owner, address, bytes, contents: Mutex::new(Contents::Unknown) }
    }

    /// The smallest that wastes at most an eighth.
    fn reuse(&self, bytes: usize) -> Option<(CudaSlice<u8>, u64)> {
        let mut free = lock(&self.free);
        let fits = |&place: &usize| free[place].0.len().checked_sub(bytes).is_some_and(|waste| waste <= bytes / 8);
        let place = (0..free.len()).rev().filter(fits).min_by_key(|&place| free[place].0.len())?;
        free.remove(place)
    }

    fn allocate(&self, bytes: usize) -> Result<(CudaSlice<u8>, u64)> {
        const FULL: DriverError = DriverError(CUresult::CUDA_ERROR_OUT_OF_MEMORY);
        // SAFETY: any bits are a byte.
        let allocate = || unsafe { self.stream.alloc::<u8>(bytes) };
        let mut slice = allocate();
        if slice.as_ref().is_err_and(|error| *error == FULL) {
            self.release()?;
            slice = allocate();
        }
        let slice = slice.map_err(|error| match error {
            FULL => worded(format_args!("the GPU is out of memory: it has no room for {bytes} more bytes")),
            other => failed("allocate")(other),
        })?;
        let address = slice.device_ptr(&self.stream).0;
        Ok((slice, address))
    }

    /// Gives the free buffers back to the driver, which lets go of them once the stream is idle.
    pub fn release(&self) -> Result<()> {
        self.stream.context().bind_to_thread().map_err(failed("take this thread"))?;
        lock(&self.free).clear();
        self.stream.synchronize().map_err(failed("finish its work"))
    }

    /// A buffer with a copy of `elements`.
    pub fn upload<X: Copy>(self: &Arc<Self>, elements: &[X]) -> Result<Buffer> {
        let buffer = self.take(size_of_val(elements))?;
        self.stream.context().bind_to_thread().map_err(failed("take this thread"))?;
        if !elements.is_empty() {
            // SAFETY: the buffer is as large, and `elements` outlive the wait, before which the driver may still read them.
            unsafe { result::memcpy_htod_async(buffer.address, elements, self.stream.cu_stream()) }
                .map_err(failed("upload"))?;
            self.stream.synchronize().map_err(failed("upload"))?;
        }
        Ok(buffer)
    }

    pub fn zeros(self: &Arc<Self>, bytes: usize) -> Result<Buffer> {
        self.take(bytes).inspect(|buffer| *lock(&buffer.contents) = Contents::Blank)
    }

    /// Takes over a user's slice, after the work that other streams have on it.
    pub fn adopt<X: 'static>(self: &Arc<Self>, home: &mut CudaSlice<X>) -> Result<Buffer> {
        let mut slice = std::mem::replace(home, self.stream.null().map_err(failed("allocate"))?);
        let bytes = slice.num_bytes();
        let address = slice.device_ptr_mut(&self.stream).0;
        Ok(self.buffer(Owner::User(Box::new(slice)), address, bytes))
    }
}

impl Buffer {
    /// That of the element at `offset`.
    pub fn address(&self, offset: isize, element: Type) -> u64 {
        self.address.wrapping_add_signed((offset as i64).wrapping_mul(element.size() as i64))
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn is_blank(&self) -> bool {
        matches!(*lock(&self.contents), Contents::Blank)
    }

    /// Writes its zeros, if it is blank.
    pub fn settle(&self) -> Result<()> {
        let (mut contents, stream) = (lock(&self.contents), &self.pool.stream);
        if matches!(*contents, Contents::Blank) {
            stream.context().bind_to_thread().map_err(failed("take this thread"))?;
            // SAFETY: it has as many bytes, and at least one.
            unsafe { result::memset_d8_async(self.address, 0, self.bytes.max(1), stream.cu_stream()) }
                .map_err(failed("clear"))?;
            *contents = Contents::Unknown;
        }
        Ok(())
    }

    /// Notes that it is written: in full, or else after it has settled.
    pub fn touch(&self) {
        *lock(&self.contents) = Contents::Unknown;
    }

    /// Waits for the stream, and copies `count` elements from `offset` on. `X` is a type that kernels have, and not `bool`.
    pub fn download<X: 'static>(&self, offset: usize, count: usize) -> Result<Vec<X>> {
        let (element, stream) =
            (Type::of::<X>().filter(|&own| own != Type::Bool).expect("any bits are one"), &self.pool.stream);
        assert!(count == 0 || offset.checked_add(count).is_some_and(|end| end <= self.bytes / element.size()));
        self.settle()?;
        let mut elements = Vec::<X>::new();
        elements.try_reserve_exact(count).map_err(|_| Fault::NoResult(count * element.size()))?;
        stream.context().bind_to_thread().map_err(failed("take this thread"))?;
        if count > 0 {
            let (from, to) = (self.address(offset as isize, element), &mut elements.spare_capacity_mut()[..count]);
            // SAFETY: both ranges are checked above, and the host's outlives the wait below.
            unsafe { result::memcpy_dtoh_async(to, from, stream.cu_stream()) }.map_err(failed("download"))?;
        }
        stream.synchronize().map_err(failed("finish its work"))?;
        // SAFETY: the copy is done, and any bits are an `X`.
        unsafe { elements.set_len(count) };
        Ok(elements)
    }

    /// All its elements, which are integers. Only the first call after a write waits.
    pub fn positions(&self, element: Type) -> Result<Positions> {
        if let Contents::Positions(known) = &*lock(&self.contents) {
            return Ok(known.clone());
        }
        let known = Positions::new(element, self.download(0, self.bytes)?);
        *lock(&self.contents) = Contents::Positions(known.clone());
        Ok(known)
    }

    /// Its own memory, once settled, as `cudarc` takes it. `X` is a real type that kernels have.
    pub fn view<X: DeviceRepr + 'static>(&self) -> CudaView<'_, X> {
        match &self.owner {
            // SAFETY: any bits are an `X`, and the slice is aligned for all types.
            Owner::Pool(slice) => unsafe { slice.transmute(self.bytes / size_of::<X>()) }.expect("it is as large"),
            Owner::User(slice) => slice.downcast_ref::<CudaSlice<X>>().expect("it has its user's type").as_view(),
            Owner::Nobody => unreachable!("it is alive"),
        }
    }

    /// Likewise.
    pub fn view_mut<X: DeviceRepr + 'static>(&mut self) -> CudaViewMut<'_, X> {
        self.touch();
        match &mut self.owner {
            // SAFETY: as above.
            Owner::Pool(slice) => unsafe { slice.transmute_mut(self.bytes / size_of::<X>()) }.expect("it is as large"),
            Owner::User(slice) => slice.downcast_mut::<CudaSlice<X>>().expect("it has its user's type").as_view_mut(),
            Owner::Nobody => unreachable!("it is alive"),
        }
    }

    /// The slice that it has adopted, which other streams then know to wait for.
    pub fn give_back<X: 'static>(mut self) -> Option<CudaSlice<X>> {
        let Owner::User(slice) = std::mem::replace(&mut self.owner, Owner::Nobody) else { return None };
        let mut slice = *slice.downcast::<CudaSlice<X>>().ok()?;
        drop(slice.device_ptr_mut(&self.pool.stream));
        Some(slice)
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let Owner::Pool(slice) = std::mem::replace(&mut self.owner, Owner::Nobody) else { return };
        let mut free = lock(&self.pool.free);
        free.push_back((slice, self.address));
        if free.len() > FREE_BUFFERS {
            // Freeing needs the context, and `cudarc` keeps an error for the next call.
            let context = self.pool.stream.context();
            context.record_err(context.bind_to_thread());
            free.pop_front();
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        let context = self.stream.context();
        context.record_err(context.bind_to_thread());
        lock(&self.free).clear();
    }
}
