//! Block-sparse tensors without their types, so that all which works on them is compiled once, here.

mod allowed;
mod charges;
mod dense;
mod elements;
mod legs;
pub(crate) mod spares;
mod stored;
mod structure;
mod table;

pub(crate) use allowed::{allowed_blocks, is_allowed};
pub(crate) use charges::{Charges, Id, Total, select};
pub(crate) use dense::{BlockWalk, each_index};
pub(crate) use elements::{Elements, each_float, float_of, from_complex, to_complex};
pub(crate) use legs::{AnyLeg, Arrow, Sectors, Simple};
pub use stored::Stored;
pub(crate) use structure::Structure;
pub(crate) use table::{Table, radices, too_many_blocks};

pub(crate) type Result<V> = std::result::Result<V, einsmith_runtime::error::Error>;

fn hash_of(value: impl std::hash::Hash) -> u64 {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, value)
}
