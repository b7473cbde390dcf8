//! The typed steps of an expansion: the safe face of the kernels.

mod adjoint;
mod blocks;
pub mod element;
mod groups;
mod inline;
pub mod label;
mod library;
mod like;
pub mod number;
mod order;
mod primitives;
#[cfg(feature = "alloc")]
mod recorder;
mod resources;
pub mod result;
pub mod scales;
mod signature;
mod target;
pub mod view;

pub(crate) use steps::{Like, Resources, zeros};

/// The names that an expansion imports for its steps.
pub mod steps {
    pub use super::adjoint::gradient;
    pub use super::blocks::{Block, blocks};
    pub use super::groups::Groups;
    pub use super::like::{Like, like, plain};
    pub use super::order::{OrderTable, Orders, cheapest, cheapest_of_many};
    pub use super::primitives::{clear, gemm, permute, trace, update, zeros};
    pub use super::resources::{Resources, resources};
    pub use super::target::{accumulate, overwrite};
    #[cfg(feature = "alloc")]
    pub use {super::recorder::recorder, einsmith_plan::description::Obstacle};
}
