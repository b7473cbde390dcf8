//! The OpenBLAS that NumPy's wheel bundles, called directly. It is far newer than most distributions'.

use crate::gemm::Product;
use anyhow::Result;
use libloading::Library;
use ndarray::Array2;
use num_complex::{Complex32, Complex64};
use std::ffi::{CStr, c_char};
use std::path::Path;

const ROW_MAJOR: i32 = 101;
const PLAIN: i32 = 111;
const TRANSPOSED: i32 = 112;

type Gemm<T, S> = unsafe extern "C" fn(i32, i32, i32, i64, i64, i64, S, *const T, i64, *const T, i64, S, *mut T, i64);
type Gemv<T, S> = unsafe extern "C" fn(i32, i32, i64, i64, S, *const T, i64, *const T, i64, S, *mut T, i64);

/// An element type of CBLAS.
///
/// # Safety
/// The routines that start with `PREFIX` must take arrays of `Self`, and factors of type `Factor`.
pub unsafe trait Blas: Copy {
    /// Real factors go by value, complex ones by address.
    type Factor: Copy;
    const PREFIX: char;
    const ZERO: Self::Factor;
    const ONE: Self::Factor;
}

macro_rules! blas {
    ($type:ty, $prefix:literal, $factor:ty, $zero:expr, $one:expr) => {
        // SAFETY: as `cblas.h` declares them.
        unsafe impl Blas for $type {
            type Factor = $factor;
            const PREFIX: char = $prefix;
            const ZERO: $factor = $zero;
            const ONE: $factor = $one;
        }
    };
}

blas!(f32, 's', f32, 0.0, 1.0);
blas!(f64, 'd', f64, 0.0, 1.0);
blas!(Complex32, 'c', &'static Self, &Self::ZERO, &Self::ONE);
blas!(Complex64, 'z', &'static Self, &Self::ZERO, &Self::ONE);

pub struct OpenBlas(Library);

impl OpenBlas {
    /// # Safety
    /// `path` must be a `scipy-openblas64` library.
    pub unsafe fn load(path: &Path) -> Result<Self> {
        // SAFETY: the caller vouches for the library, whose initialisers are sound.
        Ok(Self(unsafe { Library::new(path) }?))
    }

    /// The version, and the CPU whose kernels it chose.
    pub fn version(&self) -> Result<String> {
        // SAFETY: both routines take nothing and return a static C string.
        let text = |name: &str| unsafe {
            let routine = self.0.get::<unsafe extern "C" fn() -> *const c_char>(name.as_bytes())?;
            anyhow::Ok(CStr::from_ptr(routine()).to_str()?)
        };
        let version = text("scipy_openblas_get_config64_")?.split(' ').nth(1).unwrap_or_default();
        Ok(format!("{version}, {} kernels", text("scipy_openblas_get_corename64_")?))
    }

    /// Calls `gemv` where one side is a vector, and `gemm` otherwise.
    pub fn prepare<'a, T: Blas>(&'a self, product: Product<'a, T>) -> Result<impl Fn(&mut Array2<T>)> {
        let name = |routine| format!("scipy_cblas_{}{routine}64_", T::PREFIX);
        // SAFETY: these are the CBLAS signatures with 64-bit extents, and the call borrows the library.
        let (gemm, gemv) = unsafe {
            (
                *self.0.get::<Gemm<T, T::Factor>>(name("gemm").as_bytes())?,
                *self.0.get::<Gemv<T, T::Factor>>(name("gemv").as_bytes())?,
            )
        };
        Ok(move |c: &mut Array2<T>| {
            let (a, b, c) = (product.a.as_ptr(), product.b.as_ptr(), product.destination(c).as_mut_ptr());
            let (m, n, k) = (product.m as i64, product.n as i64, product.k as i64);
            // SAFETY: the three slices hold row-major matrices of these extents.
            unsafe {
                match (m, n) {
                    (_, 1) => gemv(ROW_MAJOR, PLAIN, m, k, T::ONE, a, k, b, 1, T::ZERO, c, 1),
                    (1, _) => gemv(ROW_MAJOR, TRANSPOSED, k, n, T::ONE, b, n, a, 1, T::ZERO, c, 1),
                    _ => gemm(ROW_MAJOR, PLAIN, PLAIN, m, n, k, T::ONE, a, k, b, n, T::ZERO, c, n),
                }
            }
        })
    }
}
