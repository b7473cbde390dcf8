//! What expansions call: the typed, safe half of the executor for dense arrays.

mod adjoint;
mod blocks;
mod dense;
pub mod element;
pub mod formula;
mod groups;
mod inline;
pub mod label;
mod library;
mod like;
pub mod matrices;
mod model;
pub mod number;
mod order;
mod pairs;
mod primitives;
#[cfg(feature = "alloc")]
mod recorder;
mod reservation;
pub mod result;
mod rows;
#[cfg(feature = "alloc")]
mod saved;
pub mod scales;
mod signature;
mod target;
pub mod view;
mod whole;

use dense::Dense;
use like::Like;

/// The names that an expansion imports for its steps.
pub mod steps {
    pub use super::adjoint::gradient;
    pub use super::blocks::{Chain, OfFormula, Planned};
    pub use super::dense::Dense;
    pub use super::formula::names::*;
    pub use super::groups::Groups;
    pub use super::like::{like, plain};
    pub use super::matrices::names::*;
    pub use super::model::Model;
    pub use super::order::{OrderTable, Orders, Summed, cheapest_of_many};
    pub use super::target::{accumulate, overwrite};
    pub use crate::executor::resources::resources;
    pub use crate::executor::seam::*;
    #[cfg(feature = "alloc")]
    pub use einsmith_plan::description::Obstacle;
}

/// What another executor may take over from this one.
pub mod shared {
    pub use super::adjoint::Gradient;
    pub use super::formula::all_axes::{AllAxes, Dims, RUNS};
    pub use super::formula::route::Loops;
    pub use super::formula::walk::Counter;
    pub use super::like::{HasForm, Like};
    pub use super::order::Choice;
    pub use super::rows::{Input, Row, rows};
    pub use super::target::Existing;
    pub use super::whole::{NoReservation, Whole};
}
