//! The arrays behind `einsmith`'s feature `cuda`, and their executor.
//!
//! Depend on `einsmith` instead: this crate's interface changes without notice.
#![deny(unsafe_code)]

mod array;
mod borrowed;
mod device;
#[allow(unsafe_code)]
mod driver;
mod limits;
mod network;
mod plan;
mod program;
mod queue;
#[allow(
    private_interfaces,
    private_bounds,
    reason = "expansions use its types, but only this crate can name its traits"
)]
mod seam;
mod source;

pub use array::{DeviceArray, DeviceView, DeviceViewMut};
pub use borrowed::Borrowed;
pub use cudarc;
pub use device::Device;
pub use network::{Plan, Run, einsum, ncon};

type Result<V> = std::result::Result<V, einsmith_runtime::error::Error>;
