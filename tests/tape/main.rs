//! What `docs/gradients.md` promises of the tape. `formulas/gradients.rs` runs each kind of statement on one.
#![cfg(all(feature = "std", feature = "ndarray-0_17"))]

mod operands;
mod programs;
mod rules;
#[path = "../formulas/slopes.rs"]
mod slopes;
#[path = "../notation/support.rs"]
mod support;
