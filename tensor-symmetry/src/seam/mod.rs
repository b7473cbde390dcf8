//! The executor: what expansions call when the first operand is a symmetric tensor.
//!
//! These types only carry the statement's types to `term`, which has none. Steps cannot fail, so a mistake travels with
//! the terms until the statement commits them.

mod arrays;
mod executor;
mod factors;
mod formulas;
mod holders;
mod inputs;
mod primitives;
mod recorder;
mod refusals;
mod results;
mod slots;
mod tape;
mod views;

use executor::Symmetric;

/// Names some types, and holds none of them.
type Types<List> = std::marker::PhantomData<fn() -> List>;
