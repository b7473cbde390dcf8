//! What `einsmith`'s expansions call: scalars, views, scratch, the primitives and their kernels.
//!
//! Depend on `einsmith` instead: this crate's interface changes without notice.
#![no_std]
#![deny(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

pub mod backend;
pub mod context;
pub mod form;
#[allow(unsafe_code)]
pub mod kernel;
pub mod scalar;
pub mod scale;
pub mod write;

mod sealed {
    pub trait Sealed {}
}
