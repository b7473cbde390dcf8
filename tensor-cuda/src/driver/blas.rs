//! Matrix products by cuBLAS.

use super::{Card, lock};
use crate::Result;
use crate::plan::Gemm;
use crate::program::Type;
use cudarc::cublas::result::CublasError;
use cudarc::cublas::{CudaBlas, sys};
use cudarc::driver::CudaStream;
use einsmith_runtime::error::{Error, worded};
use std::sync::Arc;

/// The first release with 64-bit extents.
const LEAST_VERSION: i32 = 12_00_00;

fn failed(action: &'static str) -> impl Fn(CublasError) -> Error {
    move |CublasError(code)| worded(format_args!("cuBLAS could not {action}: {code:?}"))
}

/// A new handle uses neither TF32 nor atomic sums.
pub(super) fn open(stream: Arc<CudaStream>) -> Result<CudaBlas> {
    let (blas, mut version) = (CudaBlas::new(stream).map_err(failed("start"))?, 0);
    // SAFETY: the handle is alive.
    unsafe { sys::cublasGetVersion_v2(*blas.handle(), &mut version) }.result().map_err(failed("tell its version"))?;
    if version < LEAST_VERSION {
        return Err(worded(format_args!("cuBLAS {} is installed, but 12 or later is needed", version / 1_00_00)));
    }
    Ok(blas)
}

impl Card {
    pub fn allow_tf32(&self) -> Result<()> {
        let state = lock(&self.state);
        // SAFETY: the handle is alive, and no other thread has it.
        let status =
            unsafe { sys::cublasSetMathMode(*state.0.handle(), sys::cublasMath_t::CUBLAS_TF32_TENSOR_OP_MATH) };
        status.result().map_err(failed("turn to TF32"))
    }
}

/// Queues `c = scale * a * b`, or adds that. With a `beta` of zero, cuBLAS does not read `c`.
///
/// # Safety
/// The matrices of `gemm` lie at these addresses, and the stream's context is current.
pub(super) unsafe fn gemm(blas: &CudaBlas, gemm: &Gemm, addresses: [u64; 3], scale: [f64; 2]) -> Result<()> {
    use sys::cublasOperation_t::{CUBLAS_OP_C, CUBLAS_OP_N, CUBLAS_OP_T};
    let ([a, b, c], [m, n, k, count]) = (&gemm.matrices, gemm.extents.map(|extent| extent as i64));
    let [op_a, op_b] = [a, b].map(|matrix| match (matrix.is_transposed, matrix.access.is_conjugated) {
        (false, _) => CUBLAS_OP_N,
        (true, false) => CUBLAS_OP_T,
        (true, true) => CUBLAS_OP_C,
    });
    let (handle, beta) = (*blas.handle(), [f64::from(gemm.accumulates), 0.0]);
    let [(lda, next_a), (ldb, next_b), (ldc, next_c)] = [a, b, c].map(|matrix| (matrix.leading, matrix.batch_stride));
    macro_rules! call {
        ($single:ident, $batched:ident, $number:expr) => {{
            let (alpha, beta, [a, b, c]) = ($number(scale), $number(beta), addresses.map(|own| own as *mut _));
            // SAFETY: the caller's contract. The two numbers are read before the call returns.
            unsafe {
                match count {
                    // cuBLAS may pick other kernels for a batch of one.
                    1 => sys::$single(handle, op_a, op_b, m, n, k, &alpha, a, lda, b, ldb, &beta, c, ldc),
                    _ => sys::$batched(
                        handle, op_a, op_b, m, n, k, &alpha, a, lda, next_a, b, ldb, next_b, &beta, c, ldc, next_c,
                        count,
                    ),
                }
            }
        }};
    }
    let single_complex = |[x, y]: [f64; 2]| sys::cuComplex { x: x as f32, y: y as f32 };
    let complex = |[x, y]: [f64; 2]| sys::cuDoubleComplex { x, y };
    let status = match c.access.element {
        Type::F32 => call!(cublasSgemm_v2_64, cublasSgemmStridedBatched_64, |[re, _]: [f64; 2]| re as f32),
        Type::F64 => call!(cublasDgemm_v2_64, cublasDgemmStridedBatched_64, |[re, _]: [f64; 2]| re),
        Type::C32 => call!(cublasCgemm_v2_64, cublasCgemmStridedBatched_64, single_complex),
        Type::C64 => call!(cublasZgemm_v2_64, cublasZgemmStridedBatched_64, complex),
        other => unreachable!("cuBLAS has no {other:?}"),
    };
    status.result().map_err(failed("multiply"))
}
