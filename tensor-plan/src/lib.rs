//! Contraction orders and layouts for `einsmith`. Pure: no tokens, no `unsafe`, no array data.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod layout;
mod network;

pub use layout::{Step, steps};
pub use network::{Label, Network, Order};
