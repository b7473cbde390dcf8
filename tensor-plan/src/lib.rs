//! Contraction orders and layouts for `einsmith`. Pure: no tokens, no `unsafe`, no array data.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod cost;
mod layout;
mod network;
mod search;

pub use layout::{Step, steps};
pub use network::{Label, Network, Order};
pub use search::Size;
