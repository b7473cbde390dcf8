//! The block-sparse tensors behind `einsmith`'s feature `symmetry`, and their executor.
//!
//! Depend on `einsmith` instead: this crate's interface changes without notice.
#![deny(unsafe_code)]

mod arrays;
mod blocks;
mod charge;
mod leg;
mod limits;
mod matrix;
mod ncon;
mod plan;
#[allow(
    private_interfaces,
    private_bounds,
    reason = "expansions use its types, but only this crate can name its traits"
)]
mod seam;
mod tensor;
mod term;
mod vector;

pub use charge::{Charge, Parity, U1, Zn};
pub use leg::Leg;
pub use ncon::{AnyTensor, ncon};
pub use tensor::BlockTensor;
pub use vector::LegVector;
