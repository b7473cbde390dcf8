//! One matrix product through each Rust library.

use faer::{Accum, MatMut, MatRef, Par};
use ndarray::Array2;
use num_complex::{Complex32, Complex64};

/// The product of two row-major matrices, `m` by `k` and `k` by `n`.
///
/// Column-major libraries are given the transposed problem, which is the same memory in the layout
/// that they are fastest on.
#[derive(Clone, Copy)]
pub struct Product<'a, T> {
    pub(crate) a: &'a [T],
    pub(crate) b: &'a [T],
    pub(crate) m: usize,
    pub(crate) n: usize,
    pub(crate) k: usize,
}

impl<'a, T> Product<'a, T> {
    pub fn new(a: &'a Array2<T>, b: &'a Array2<T>) -> Self {
        assert_eq!(a.ncols(), b.nrows());
        assert!(!a.is_empty() && !b.is_empty());
        let row_major = |matrix: &'a Array2<T>| matrix.as_slice().expect("operands are row-major");
        Self { a: row_major(a), b: row_major(b), m: a.nrows(), n: b.ncols(), k: a.ncols() }
    }

    /// The `m * n` elements of `c`, for less than `as_slice_mut` costs: a small product takes nanoseconds.
    #[inline(always)]
    pub(crate) fn destination<'c>(&self, c: &'c mut Array2<T>) -> &'c mut [T] {
        assert!(c.dim() == (self.m, self.n) && c.strides()[0] == self.n as isize && c.strides()[1] == 1);
        // SAFETY: `c` is `m` by `n` and row-major without gaps, as just checked.
        unsafe { std::slice::from_raw_parts_mut(c.as_mut_ptr(), self.m * self.n) }
    }
}

/// An element type that the Rust libraries multiply.
pub trait Gemm: Copy {
    fn faer(product: &Product<Self>, c: &mut Array2<Self>);

    fn matrixmultiply(product: &Product<Self>, c: &mut Array2<Self>);

    fn ndarray(a: &Array2<Self>, b: &Array2<Self>, c: &mut Array2<Self>);

    /// Plans once, outside the returned call.
    fn nano_gemm(product: Product<Self>) -> impl Fn(&mut Array2<Self>);
}

macro_rules! gemm {
    ($type:ty, $plan:ident, $matrixmultiply:ident($($option:expr),*), $one:expr, $zero:expr) => {
        impl Gemm for $type {
            #[inline(never)]
            fn faer(product: &Product<Self>, c: &mut Array2<Self>) {
                let &Product { a, b, m, n, k } = product;
                faer::linalg::matmul::matmul(
                    MatMut::from_column_major_slice_mut(product.destination(c), n, m),
                    Accum::Replace,
                    MatRef::from_column_major_slice(b, n, k),
                    MatRef::from_column_major_slice(a, k, m),
                    Self::from(1.0),
                    Par::Seq,
                );
            }

            #[inline(never)]
            fn matrixmultiply(product: &Product<Self>, c: &mut Array2<Self>) {
                let &Product { a, b, m, n, k } = product;
                let (a, b, c) = (a.as_ptr().cast(), b.as_ptr().cast(), product.destination(c).as_mut_ptr().cast());
                let (a_row, row) = (k as isize, n as isize);
                // SAFETY: the three slices hold row-major matrices of these extents.
                unsafe {
                    matrixmultiply::$matrixmultiply($($option,)* m, k, n, $one, a, a_row, 1, b, row, 1, $zero, c, row, 1)
                }
            }

            #[inline(never)]
            fn ndarray(a: &Array2<Self>, b: &Array2<Self>, c: &mut Array2<Self>) {
                ndarray::linalg::general_mat_mul(Self::from(1.0), a, b, Self::from(0.0), c);
            }

            fn nano_gemm(product: Product<Self>) -> impl Fn(&mut Array2<Self>) {
                let Product { a, b, m, n, k } = product;
                let plan = nano_gemm::Plan::$plan(n, m, k);
                move |c| {
                    let (a, b, c) = (a.as_ptr(), b.as_ptr(), product.destination(c).as_mut_ptr());
                    let (a_row, row, zero, one) = (k as isize, n as isize, Self::from(0.0), Self::from(1.0));
                    // SAFETY: the plan was made for these extents and unit row strides, which the slices have.
                    unsafe { plan.execute_unchecked(n, m, k, c, 1, row, b, 1, row, a, 1, a_row, zero, one, false, false) }
                }
            }
        }
    };
}

const PLAIN: matrixmultiply::CGemmOption = matrixmultiply::CGemmOption::Standard;

gemm!(f32, new_colmajor_lhs_and_dst_f32, sgemm(), 1.0, 0.0);
gemm!(f64, new_colmajor_lhs_and_dst_f64, dgemm(), 1.0, 0.0);
gemm!(Complex32, new_colmajor_lhs_and_dst_c32, cgemm(PLAIN, PLAIN), [1.0, 0.0], [0.0; 2]);
gemm!(Complex64, new_colmajor_lhs_and_dst_c64, zgemm(PLAIN, PLAIN), [1.0, 0.0], [0.0; 2]);
