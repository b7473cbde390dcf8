//! What `docs/formulas.md` promises, against plain loops.
#![cfg(all(feature = "std", feature = "ndarray-0_17"))]

mod built_ins;
mod functions;
mod gradients;
mod indices;
mod plans;
mod reductions;
mod slopes;
mod spellings;
#[path = "../notation/support.rs"]
mod support;
mod symbols;
mod types;
mod updates;
