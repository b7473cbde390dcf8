//! What the notation promises, sentence by sentence, against plain loops and known values.
#![cfg(all(feature = "std", feature = "ndarray-0_17"))]

mod aliasing;
mod attributes;
mod errors;
mod hygiene;
mod labels;
mod limits;
mod nan;
mod numbers;
mod operands;
mod order;
mod pitfalls;
mod scalars;
mod statements;
mod support;
