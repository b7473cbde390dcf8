//! Contraction orders and layouts for `einsmith`. Pure: no tokens, no `unsafe`, no array data.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod cost;
mod explain;
mod layout;
mod network;
mod path;
mod search;
mod subscripts;

pub use explain::{Explanation, description};
pub use layout::{Step, steps};
pub use network::{Label, Network, Order};
pub use path::PathError;
pub use search::{EXACT_LIMIT, MOST_SLICES, Rearrange, Reuse, Size, Sliced};
pub use subscripts::{SubscriptError, Subscripts, Term};
