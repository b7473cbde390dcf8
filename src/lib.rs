//! Tensor contractions in index notation, checked and planned at compile time.
//!
//! [`tensor!`] runs statements, and [`try_tensor!`] returns their errors. [`einsum!`] takes NumPy's
//! subscripts. [`grad!`] differentiates one block, and a `Tape` a whole program.
//!
#![cfg_attr(feature = "ndarray-0_17", doc = include_str!("../docs/notation.md"))]
//!
#![cfg_attr(feature = "ndarray-0_17", doc = include_str!("../docs/formulas.md"))]
//!
#![cfg_attr(feature = "linalg", doc = include_str!("../docs/factorisations.md"))]
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "linalg")]
pub use einsmith_linalg::Truncation;
#[cfg(feature = "alloc")]
pub use einsmith_runtime::Explanation;
/// Implement this to use a type of your own as an operand.
///
/// ```
/// use einsmith::{Array, tensor};
///
/// /// The square matrix whose element `[i, j]` is `values[i + j]`.
/// struct Hankel {
///     values: Vec<f64>,
/// }
///
/// // SAFETY: `i + j` is below `values.len()` for all indices, and a borrow keeps the `Vec` as it is.
/// unsafe impl Array for Hankel {
///     type Element = f64;
///     type Shape = (usize, usize);
///
///     fn rank(&self) -> usize { 2 }
///     fn extent(&self, _axis: usize) -> usize { self.values.len().div_ceil(2).min(1 << 15) }
///     fn stride(&self, _axis: usize) -> isize { 1 }
///     fn as_ptr(&self) -> *const f64 { self.values.as_ptr() }
/// }
///
/// let (h, v) = (Hankel { values: vec![1.0, 2.0, 3.0] }, [1.0, 10.0]);
/// assert_eq!(tensor!([i]: [f64; 2] = h[i,j] * v[j]), [21.0, 32.0]);
/// ```
///
pub use einsmith_runtime::array::Array;
pub use einsmith_runtime::array::{ArrayMut, NewArray, Shaped, ShapedMut};
pub use einsmith_runtime::cpu::scratch::Workspace;
pub use einsmith_runtime::error::Error;
#[cfg(feature = "ndarray-0_17")]
pub use einsmith_runtime::ndarray;
pub use einsmith_runtime::num_complex;
pub use einsmith_runtime::scalar::float::Float;
pub use einsmith_runtime::scalar::{Field, FromFloat, FromInteger, Scalar};
#[cfg(feature = "alloc")]
pub use einsmith_runtime::tape::{Gradients, Tape, Var};

#[cfg(feature = "alloc")]
#[cfg_attr(feature = "ndarray-0_17", doc = include_str!("../docs/gradients.md"))]
#[cfg_attr(not(feature = "ndarray-0_17"), doc = "The bounds of a [`Tape`]'s methods.")]
pub mod tape {
    pub use einsmith_runtime::tape::{Value, Vars};
}

#[cfg(feature = "symmetry")]
#[doc = include_str!("../docs/symmetry.md")]
pub mod symmetry {
    pub use einsmith_symmetry::{AnyTensor, BlockTensor, Charge, Leg, LegVector, Parity, U1, Zn, ncon};
}

#[cfg(feature = "cuda")]
#[doc = include_str!("../docs/gpu.md")]
pub mod cuda {
    pub use einsmith_cuda::{
        Borrowed, Device, DeviceArray, DeviceView, DeviceViewMut, Plan, Run, cudarc, einsum, ncon,
    };
}

/// The back ends that `#[backend(...)]` selects.
pub mod backend {
    #[cfg(feature = "alloc")]
    pub use einsmith_runtime::cpu::backend::MatrixMultiply;
    pub use einsmith_runtime::cpu::backend::{Backend, Loops, Native};
}

/// What an [`Array`]'s type says about its axes.
pub mod shape {
    pub use einsmith_runtime::array::extent::{Extent, Fixed};
    pub use einsmith_runtime::array::shape::{AnyRank, Shape};
}

/// Runs statements in index notation, separated by `;`.
///
/// ```
/// use einsmith::tensor;
///
/// let a = [[1.0, 2.0], [3.0, 4.0]];
/// let v = [1.0, 1.0];
/// tensor! {
///     let mut w[i] = a[i,j] * v[j];
///     w[i] += 2 * v[i];
/// }
/// assert_eq!(w, [5.0, 9.0]);
/// assert_eq!(tensor!(w[i] * v[i]), 14.0);
/// ```
///
/// # Panics
///
/// At the statement's line, before it writes anything, if run-time extents, ranks or indices do
/// not fit. [`try_tensor!`] returns an [`Error`] instead.
#[macro_export]
macro_rules! tensor {
    ($($statements:tt)*) => {
        $crate::__private::macros::tensor! { $crate; $($statements)* }
    };
}

/// Runs one statement without `let`, and returns `Result<_, `[`Error`]`>` where [`tensor!`] would panic.
///
/// ```
/// let (v, w) = (vec![1.0; 3], vec![1.0; 4]);
/// let error = einsmith::try_tensor!(v[k] * w[k]).unwrap_err();
/// assert_eq!(error.to_string(), "label `k` has extent 3 in `v` (axis 0) but 4 in `w` (axis 0)");
/// ```
#[macro_export]
macro_rules! try_tensor {
    ($($statement:tt)*) => {
        $crate::__private::macros::try_tensor! { $crate; $($statement)* }
    };
}

/// NumPy's subscripts, compiled like [`tensor!`]: a new array, or a number for rank 0.
///
/// The output may be explicit or implicit. There is no `...`, and an extent of 1 is not broadcast.
///
/// ```
/// use einsmith::einsum;
///
/// let a = [[1.0, 2.0], [3.0, 4.0]];
/// assert_eq!(einsum!("ij,kj->ik", a, a), [[5.0, 11.0], [11.0, 25.0]]);
/// assert_eq!(einsum!("ii", a), 5.0);
/// ```
#[macro_export]
macro_rules! einsum {
    ($($subscripts_and_operands:tt)*) => {
        $crate::__private::macros::einsum! { $crate; $($subscripts_and_operands)* }
    };
}

/// The plan of one statement for these operands, as an [`Explanation`]. Computes and writes nothing.
///
/// ```
/// let (a, v) = (vec![[1.0; 100]; 100], vec![1.0; 100]);
/// let plan = einsmith::explain!([i]: Vec<_> = a[i,j] * a[j,k] * v[k]);
/// assert_eq!(plan.multiplications(), 20_000.0);
/// println!("{plan}");
/// ```
///
/// # Panics
///
/// Where [`tensor!`] would.
#[cfg(feature = "alloc")]
#[macro_export]
macro_rules! explain {
    ($($statement:tt)*) => {
        $crate::__private::macros::explain! { $crate; $($statement)* }
    };
}

/// A number and its gradient for each named operand or scalar: `(value, d_first, d_second, ...)`.
///
/// `let`s may come before the closed expression, and are differentiated through. A gradient has the
/// shape and element type of its variable, and is a nested array if that is one. It is the gradient
/// of the value's real part; for a complex variable it is d/dRe + i d/dIm, so that a small step
/// against it lowers the value.
///
/// ```
/// let (h, v) = ([[2.0, 0.0], [0.0, 4.0]], [1.0, 1.0]);
/// let (quotient, dv) = einsmith::grad!(let norm = v[i] * v[i]; v[i] * h[i,j] * v[j] / norm; v);
/// assert_eq!((quotient, dv), (3.0, [-1.0, 1.0]));
/// ```
///
/// # Panics
///
/// Where [`tensor!`] would.
#[macro_export]
macro_rules! grad {
    ($($statements_and_variables:tt)*) => {
        $crate::__private::macros::grad! { $crate; $($statements_and_variables)* }
    };
}

/// The first block with the feature `linalg`, and the second without.
#[cfg(feature = "linalg")]
#[doc(hidden)]
#[macro_export]
macro_rules! __einsmith_if_linalg {
    ($with:tt else $without:tt) => {
        $with
    };
}

#[cfg(not(feature = "linalg"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __einsmith_if_linalg {
    ($with:tt else $without:tt) => {
        $without
    };
}

/// The expression with the feature `cuda`, and nothing without.
#[cfg(feature = "cuda")]
#[doc(hidden)]
#[macro_export]
macro_rules! __einsmith_if_cuda {
    ($($with:tt)*) => {
        $($with)*
    };
}

#[cfg(not(feature = "cuda"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __einsmith_if_cuda {
    ($($with:tt)*) => {
        ()
    };
}

/// The statements in a build with another executor than the dense one, and nothing without.
#[cfg(any(feature = "cuda", feature = "symmetry"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __einsmith_if_executors {
    ($($with:tt)*) => {
        $($with)*
    };
}

#[cfg(not(any(feature = "cuda", feature = "symmetry")))]
#[doc(hidden)]
#[macro_export]
macro_rules! __einsmith_if_executors {
    ($($with:tt)*) => {};
}

/// What expansions call. It changes without notice.
#[doc(hidden)]
pub mod __private {
    pub use crate::__einsmith_if_cuda as if_cuda;
    pub use crate::__einsmith_if_executors as if_executors;
    pub use crate::__einsmith_if_linalg as if_linalg;
    #[cfg(feature = "linalg")]
    pub use einsmith_linalg::{EIGH, LIBRARY, QR, SVD};
    pub use einsmith_macros as macros;
    pub use einsmith_runtime::error::{Error, NO_AXIS};
    pub use einsmith_runtime::scalar::form::{Conj, Plain};
    pub use einsmith_runtime::scalar::scale::One;
    pub use einsmith_runtime::scalar::write::{Accumulate, Finishing, Overwrite};
    #[cfg(feature = "alloc")]
    pub use einsmith_runtime::tape::{operand::Held, operand::Taped, refusal::refuse_var};
    pub use einsmith_runtime::typed::element::{LITERALS, element_of, element_of_array};
    pub use einsmith_runtime::typed::label::{POSITION, label};
    pub use einsmith_runtime::typed::number::{float, integer, one};
    pub use einsmith_runtime::typed::result::{MixedOperands, Rank, named_type, operand_types};
    pub use einsmith_runtime::typed::scales::{Then, minus, over};
    #[cfg(not(feature = "linalg"))]
    pub use einsmith_runtime::typed::steps::NO_LIBRARY as LIBRARY;
    pub use einsmith_runtime::typed::steps::*;

    /// Brings no name into scope, so that it may stand before the user's expressions.
    pub mod methods {
        pub use super::shared_methods::*;
        #[cfg(feature = "alloc")]
        pub use einsmith_runtime::tape::refusal::RefusedVar as _;
    }

    /// The same, for a statement on a tape.
    #[cfg(feature = "alloc")]
    pub mod tape_methods {
        pub use super::shared_methods::*;
        pub use einsmith_runtime::tape::operand::{AsTapedOperand as _, AsTapedScalar as _};
    }

    mod shared_methods {
        #[cfg(feature = "ndarray-0_17")]
        pub use einsmith_runtime::array::refusal::Refused as _;
        #[cfg(feature = "ndarray-0_17")]
        pub use einsmith_runtime::array::wrapped::{AsAnyDestination as _, AsAnyOperand as _};
        pub use einsmith_runtime::array::{AsDestination as _, AsOperand as _};
        pub use einsmith_runtime::typed::number::AsScalar as _;
        pub use einsmith_runtime::typed::result::StartsAsZeros as _;
    }
}

/// The version of the `mpi` crate that the `mpi-0_8` feature works with.
#[cfg(feature = "mpi-0_8")]
pub use einsmith_runtime::network::mpi;
#[cfg(feature = "ndarray-0_17")]
pub use einsmith_runtime::network::{einsum, ncon};

#[cfg(feature = "ndarray-0_17")]
#[doc = include_str!("../docs/networks.md")]
pub mod network {
    #[cfg(feature = "mpi-0_8")]
    pub use einsmith_runtime::network::Reducible;
    pub use einsmith_runtime::network::{Network, Plan, Progress, Run};
}

#[cfg(all(doctest, feature = "ndarray-0_17"))]
#[doc = include_str!("../docs/guide.md")]
struct Guide;

#[cfg(all(doctest, feature = "linalg"))]
#[doc = include_str!("../README.md")]
struct Readme;
