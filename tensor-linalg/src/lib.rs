//! The factorisations and matrix functions behind `einsmith`'s feature `linalg`.
//!
//! Depend on `einsmith` instead: this crate's interface changes without notice.
#![forbid(unsafe_code)]

mod element;
mod factors;
mod truncation;

pub use truncation::Truncation;
