//! The factorisations and matrix functions behind `einsmith`'s feature `linalg`.
//!
//! Depend on `einsmith` instead: this crate's interface changes without notice.
#![forbid(unsafe_code)]

pub mod blocks;
mod dense;
mod eigh;
mod element;
mod factors;
mod functions;
mod householder;
mod input;
mod kernels;
mod library;
mod method;
mod noise;
mod orthonormal;
#[cfg(test)]
mod plain;
mod probe;
mod product;
mod pullback;
mod qr;
mod results;
mod scratch;
#[cfg(test)]
mod specimens;
mod svd;
mod triangular;
mod tridiagonal;
mod truncation;
mod tuning;
mod vector;
mod wide;

pub use library::LIBRARY;
pub use method::{EIGH, Factorisation, Method, QR, SVD};
pub use truncation::Truncation;
