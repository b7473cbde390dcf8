//! The factorisations and matrix functions behind `einsmith`'s feature `linalg`.
//!
//! Depend on `einsmith` instead: this crate's interface changes without notice.
#![forbid(unsafe_code)]

mod eigh;
mod element;
mod factors;
mod functions;
mod product;
mod pullback;
mod qr;
mod results;
mod scratch;
mod svd;
mod truncation;
mod wide;

pub use truncation::Truncation;
