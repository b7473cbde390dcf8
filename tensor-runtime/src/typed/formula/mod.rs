//! What expansions call for a formula: indices, extents that follow from them, and the fused primitives.

pub(super) mod all_axes;
mod extents;
mod functions;
pub mod indexed;
pub mod lookup;
pub(super) mod nest;
mod primitives;
pub(crate) mod route;
mod types;
pub mod walk;
pub mod window;

/// The names that an expansion imports.
pub mod names {
    pub use super::extents::{Bounds, fixed, group_extent, interior, merged_extent, part_of, range_of};
    pub use super::functions::{Branch, levi_civita};
    pub use super::indexed::Edges;
    pub use super::lookup::{NoPositions as _, Positions as _, lookup, offset};
    pub use super::route::{Cheap, Costly, Sparse, Weight};
    pub use super::types::{INDEX, returned};
    pub use super::walk::counter;
    pub use super::window::{Index, Indices};
    pub use crate::cpu::map::fold::{ARG_MAX, ARG_MIN, Max, Min, Prod, Sum};
}
