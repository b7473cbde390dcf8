//! What `docs/factorisations.md` promises, against plain loops.
#![cfg(feature = "linalg")]

mod errors;
mod functions;
mod gradients;
mod notation;
mod random;
#[path = "../formulas/slopes.rs"]
mod slopes;
#[path = "../notation/support.rs"]
mod support;
