//! The typed steps of an expansion: the safe face of the kernels.

mod adjoint;
mod blocks;
mod groups;
mod inline;
mod library;
mod like;
mod loops;
mod order;
mod primitives;
#[cfg(feature = "alloc")]
mod recorder;
mod resources;
mod signature;
mod target;

pub use adjoint::gradient;
pub use blocks::{Block, blocks};
pub use groups::Groups;
pub(crate) use groups::axes_with;
pub use like::{Like, like, plain};
pub use order::{OrderTable, Orders, cheapest, cheapest_of_many};
pub use primitives::{clear, gemm, permute, trace, update, zeros};
pub use resources::{Resources, resources};
pub use target::{accumulate, overwrite};
#[cfg(feature = "alloc")]
pub use {einsmith_plan::description::Obstacle, recorder::recorder};
