//! The kernels: everything that computes through raw pointers.
//!
//! # The contract of every entry point
//!
//! - If no extent is zero, then for each combination of indices below the extents, the offset it
//!   gives from each pointer is an element of that array. Extents may be zero or one, strides may
//!   be negative, and an operand's strides may be zero.
//! - Operands are initialised and overlap no element of the destination. Other memory between an
//!   array's elements may belong to someone else: it is neither read nor written.
//! - Distinct indices of the loops that are not summed give distinct elements of the destination,
//!   which is initialised if the step accumulates.
//! - No group has more than `MAX_GROUP_AXES` axes. The number of elements of each array, and so
//!   the product of any one group's extents, fits `isize`; the product over all groups may not.
//!
//! An empty sum is exactly zero, whatever the scale.

mod axis;
pub mod backend;
pub mod context;
mod gemm;
mod generic;
pub mod scratch;
mod simd;
mod stream;
#[cfg(test)]
mod testing;
pub(crate) mod threads;

pub(crate) use axis::{Axis, Groups, MAX_GROUP_AXES};
pub(crate) use gemm::{gemm, matmul, route};
#[cfg(feature = "alloc")]
pub(crate) use stream::permutation_scratch_bytes;
pub(crate) use stream::{TINY_EXTENT, dot, permute, tiny_products, trace, update, zero};
