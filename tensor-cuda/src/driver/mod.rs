//! Every call of the driver, of cuBLAS and of NVRTC. Only a card can prove this code, so it decides nothing.
//!
//! All work goes to one stream, in order. So a buffer may be reused as soon as its last use is queued.
//!
//! This crate makes all kernels and products from steps whose accesses stay inside their arrays, and that is what the
//! calls here rely on. Kernels read no pointer but those that they are given, and any bits are a valid element.

mod blas;
mod compile;
mod memory;
mod run;

pub(crate) use memory::{Buffer, Pool};
pub(crate) use run::{Binding, Bindings};

use crate::Result;
use cudarc::cublas::CudaBlas;
use cudarc::driver::sys::{CUdevice_attribute, CUresult};
use cudarc::driver::{CudaContext, CudaStream, DriverError};
use einsmith_runtime::error::{Error, worded};
use run::Cache;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Enough blocks for each multiprocessor to keep it busy to the end. Kernels loop over the rest.
const BLOCKS_EACH: usize = 32;

/// One stream on one card.
pub(crate) struct Card {
    pub pool: Arc<Pool>,
    /// Its compute capability.
    capability: (i32, i32),
    most_blocks: usize,
    /// Held while a statement is queued, for a cuBLAS handle serves one thread at a time.
    state: Mutex<(CudaBlas, Cache)>,
}

/// Names what the driver was asked to do.
fn failed(action: &'static str) -> impl Fn(DriverError) -> Error {
    move |DriverError(code)| worded(format_args!("the GPU could not {action}: {code:?}"))
}

/// No state here is left half changed by a panic.
fn lock<V>(mutex: &Mutex<V>) -> MutexGuard<'_, V> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Refuses unless all libraries can be loaded, since `cudarc` would panic.
fn check_libraries() -> Result<()> {
    /// Where another crate has the libraries linked, `cudarc` lacks this function, and this one is found.
    mod linked {
        #[allow(dead_code)]
        pub unsafe fn is_culib_present() -> bool {
            true
        }
    }
    #[allow(unused_imports)]
    use linked::*;
    macro_rules! check {
        ($($module:ident: $library:literal;)*) => {$({
            #[allow(unused_imports)]
            use cudarc::$module::sys::*;
            // SAFETY: it only loads NVIDIA's library.
            if !unsafe { is_culib_present() } {
                return Err(worded(concat!($library, " is not installed, or is not on the path of shared libraries")));
            }
        })*};
    }
    check! {
        driver: "NVIDIA's driver (libcuda)";
        nvrtc: "NVRTC 12 or 13 (libnvrtc)";
        cublas: "cuBLAS 12 or 13 (libcublas)";
    }
    Ok(())
}

impl Card {
    /// The default stream of the card with this number.
    pub fn open(ordinal: usize) -> Result<Self> {
        check_libraries()?;
        let count = match CudaContext::device_count() {
            Err(DriverError(CUresult::CUDA_ERROR_NO_DEVICE)) => 0,
            count => count.map_err(failed("start its driver"))? as usize,
        };
        if ordinal >= count {
            return Err(worded(format_args!("there is no GPU number {ordinal}: NVIDIA's driver sees {count}")));
        }
        Self::on(CudaContext::new(ordinal).map_err(failed("open a context"))?.default_stream())
    }

    pub fn on(stream: Arc<CudaStream>) -> Result<Self> {
        check_libraries()?;
        let context = stream.context();
        if stream.cu_stream() == context.per_thread_stream().cu_stream() {
            return Err(worded("a device needs one stream for all threads, not the stream of each"));
        }
        let capability = context.compute_capability().map_err(failed("tell its compute capability"))?;
        let multiprocessors = context.attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
        let most_blocks = multiprocessors.map_err(failed("count its multiprocessors"))?.max(1) as usize * BLOCKS_EACH;
        let state = Mutex::new((blas::open(stream.clone())?, Cache::default()));
        Ok(Self { pool: Pool::new(stream), capability, most_blocks, state })
    }

    pub fn synchronize(&self) -> Result<()> {
        self.pool.stream.synchronize().map_err(failed("finish its work"))
    }
}
