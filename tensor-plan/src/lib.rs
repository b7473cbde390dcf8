//! Contraction orders, and the steps that they become, for `einsmith`. Pure: no tokens, no `unsafe`, no array data.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod cost;
mod explain;
mod network;
mod path;
mod search;
mod sort;
pub mod steps;
mod subscripts;

pub use explain::{Explanation, description};
pub use network::{Label, Network, Order};
pub use path::PathError;
pub use search::{EXACT_LIMIT, MOST_ORDERS, Size};
#[cfg(feature = "run-time")]
pub use search::{MOST_SLICES, Rearrange, Reuse, Sliced};
pub use subscripts::{SubscriptError, Subscripts, Term};
