//! Who runs a step, and how its labels become loops.

pub(crate) mod binding;
pub mod signature;
