//! cuBLAS's plain product, with nothing around it.

use crate::case::Number;
use anyhow::{Result, ensure};
use einsmith::cuda::DeviceArray;
use einsmith::cuda::cudarc::cublas::{CudaBlas, sys};
use einsmith::cuda::cudarc::driver::{DevicePtr, DevicePtrMut};
use ndarray::IxDyn;

/// Queues `c = a * b` on the stream of `blas`, which is that of the arrays.
pub fn multiply<T: Number>(
    blas: &CudaBlas,
    [a, b]: [&DeviceArray<T, IxDyn>; 2],
    c: &mut DeviceArray<T, IxDyn>,
) -> Result<()> {
    let (device, [rows, terms, columns]) = (c.device(), [a.shape()[0], a.shape()[1], b.shape()[1]]);
    ensure!(
        [a.shape(), b.shape(), c.shape()] == [[rows, terms], [terms, columns], [rows, columns]],
        "the shapes differ"
    );
    let (stream, plain) = (device.stream(), sys::cublasOperation_t::CUBLAS_OP_N);
    let (m, n, k) = (columns.try_into()?, rows.try_into()?, terms.try_into()?);
    let [a, b] = [a.as_cuda_view()?.device_ptr(stream).0, b.as_cuda_view()?.device_ptr(stream).0];
    let c = c.as_cuda_view_mut()?.device_ptr_mut(stream).0;
    macro_rules! call {
        ($function:ident, $one:expr, $zero:expr) => {
            // SAFETY: the shapes are checked, and in column-major order the arrays are the transposes.
            unsafe {
                sys::$function(*blas.handle(), plain, plain, m, n, k, &$one, b as _, m, a as _, k, &$zero, c as _, m)
            }
        };
    }
    let complex = |x| sys::cuDoubleComplex { x, y: 0.0 };
    let status =
        if T::IS_COMPLEX { call!(cublasZgemm_v2, complex(1.0), complex(0.0)) } else { call!(cublasDgemm_v2, 1.0, 0.0) };
    Ok(status.result()?)
}
