//! What `einsmith`'s expansions call: scalars, views, scratch, the primitives and their kernels.
//!
//! Depend on `einsmith` instead: this crate's interface changes without notice.
#![no_std]
#![cfg_attr(
    not(all(feature = "rayon", feature = "ndarray-0_17")),
    allow(
        dead_code,
        unused_imports,
        reason = "threads, plans and networks use parts of the kernels that nothing else does"
    )
)]
#![deny(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

#[allow(unsafe_code)]
pub mod array;
#[allow(unsafe_code)]
pub mod cpu;
pub mod error;
#[allow(unsafe_code)]
pub mod executor;
#[cfg(feature = "ndarray-0_17")]
pub mod network;
pub mod scalar;
#[cfg(feature = "alloc")]
pub mod tape;
#[allow(unsafe_code)]
pub mod typed;

#[cfg(feature = "alloc")]
pub use einsmith_plan::Explanation;
#[cfg(feature = "ndarray-0_17")]
pub use ndarray;
pub use num_complex;

mod sealed {
    pub trait Sealed {}
}
