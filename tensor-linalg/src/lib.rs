//! The factorisations and matrix functions behind `einsmith`'s feature `linalg`.
//!
//! Depend on `einsmith` instead: this crate's interface changes without notice.
#![forbid(unsafe_code)]

mod eigh;
mod element;
mod factors;
mod product;
mod qr;
mod results;
mod scratch;
mod svd;
mod truncation;

pub use truncation::Truncation;
