//! LIBXSMM's just-in-time compiled kernels, where the build found the library.

use crate::gemm::Product;
use ndarray::Array2;
use num_complex::{Complex32, Complex64};

/// A kernel for one column-major shape: `(a, b, c)`.
pub type Kernel<T> = unsafe extern "C" fn(*const T, *const T, *mut T, ...);

/// An element type that LIBXSMM may have kernels for. It has none for complex numbers.
pub trait Libxsmm: Copy {
    fn dispatch(_m: i32, _n: i32, _k: i32) -> Option<Kernel<Self>> {
        None
    }
}

impl Libxsmm for Complex32 {}
impl Libxsmm for Complex64 {}

/// Compiles the kernel once, outside the returned call.
pub fn prepare<T: Libxsmm>(product: Product<T>) -> Option<impl Fn(&mut Array2<T>)> {
    let Product { a, b, m, n, k } = product;
    let kernel = T::dispatch(n.try_into().ok()?, m.try_into().ok()?, k.try_into().ok()?)?;
    Some(move |c: &mut Array2<T>| {
        // SAFETY: the kernel was compiled for these extents, without gaps, alignment or prefetch arguments.
        unsafe { kernel(b.as_ptr(), a.as_ptr(), product.destination(c).as_mut_ptr()) }
    })
}

pub use library::version;

#[cfg(libxsmm)]
mod library {
    use super::{Kernel, Libxsmm};
    use std::ffi::{CStr, c_char};
    use std::ptr::null;

    unsafe extern "C" {
        safe fn libxsmm_init();
        safe fn libxsmm_get_target_arch() -> *const c_char;
    }

    /// The version, and the instruction set that it compiles for.
    pub fn version() -> anyhow::Result<String> {
        libxsmm_init();
        // SAFETY: the library returns a static C string.
        let target = unsafe { CStr::from_ptr(libxsmm_get_target_arch()) };
        Ok(format!("{}, target {}", env!("LIBXSMM_VERSION"), target.to_str()?))
    }

    macro_rules! dispatch {
        ($type:ty, $function:ident) => {
            impl Libxsmm for $type {
                fn dispatch(m: i32, n: i32, k: i32) -> Option<Kernel<Self>> {
                    unsafe extern "C" {
                        fn $function(
                            m: i32,
                            n: i32,
                            k: i32,
                            lda: *const i32,
                            ldb: *const i32,
                            ldc: *const i32,
                            alpha: &$type,
                            beta: &$type,
                            flags: &i32,
                            prefetch: &i32,
                        ) -> Option<Kernel<$type>>;
                    }
                    // SAFETY: the signature is that of LIBXSMM 1.x, where a null leading dimension means no gaps.
                    unsafe { $function(m, n, k, null(), null(), null(), &1.0, &0.0, &0, &0) }
                }
            }
        };
    }

    dispatch!(f32, libxsmm_smmdispatch);
    dispatch!(f64, libxsmm_dmmdispatch);
}

#[cfg(not(libxsmm))]
mod library {
    impl super::Libxsmm for f32 {}
    impl super::Libxsmm for f64 {}

    /// Why there is no version.
    pub fn version() -> anyhow::Result<String> {
        anyhow::bail!("pkg-config did not find version 1.17 at build time")
    }
}
