//! The kernels for the CPU: everything that computes through raw pointers.
//!
//! A step on floats is a `Step` and some loops. `prepare.rs` turns the loops into a `Prepared`, which runs in one of
//! four families: `permute/`, `stream/`, `gemm/` and `staged/`. Each may use those before it, and the other files here.
//! Other element types go to `generic/`, and fused formulas to `map/`.
//!
//! # The contract of every kernel
//!
//! - If no extent is zero, then for each combination of indices below the extents, the offset it
//!   gives from each pointer is an element of that array. Extents may be zero or one, strides may
//!   be negative, and an operand's strides may be zero.
//! - Operands are initialised and overlap no element of the destination. Other memory between an
//!   array's elements may belong to someone else: it is neither read nor written.
//! - Distinct indices of the loops that are not summed give distinct elements of the destination,
//!   which is initialised if the step accumulates.
//! - No group has more than `MAX_AXES` axes. The number of elements of each array, and so
//!   the product of any one group's extents, fits `isize`; the product over all groups may not.
//!
//! An empty sum is exactly zero, whatever the scale.

mod axis;
pub mod backend;
pub mod context;
#[cfg(feature = "rayon")]
mod crew;
mod finish;
mod gemm;
pub(crate) mod generic;
#[cfg(feature = "std")]
pub(crate) mod listed;
pub mod map;
mod nest;
mod permute;
mod prepare;
mod prepared;
pub mod scratch;
mod simd;
mod staged;
mod step;
mod stream;
pub(crate) mod table;
#[cfg(test)]
mod tests;
pub(crate) mod threads;
mod traffic;
pub(crate) mod tuning;

pub(crate) use axis::{Axis, Groups, Loops, MAX_AXES};
pub(crate) use gemm::Matrix;
pub(crate) use prepare::{ROOM_BYTES, prepare};
#[cfg(feature = "alloc")]
pub(crate) use prepared::inspect;
pub(crate) use prepared::{Prepared, run_once};
pub(crate) use step::{Mode, Primitive, Step};
pub(crate) use stream::dot::{dense as dense_dot, is_dense as is_dense_dot};
pub(crate) use stream::has_tiny_kernels;
