//! The limits that `docs/symmetry.md` states.

/// The most blocks in a tensor or a temporary.
pub(crate) const MOST_BLOCKS: usize = 1 << 24;

/// The most pairs of blocks that one step multiplies.
pub(crate) const MOST_PAIRS: usize = 1 << 26;

/// The most legs of a tensor or a temporary, where each part of a group counts.
pub(crate) const MOST_LEGS: usize = einsmith_runtime::array::tuples::MAX_RANK;

/// The most bytes in the plans that a thread keeps.
pub(crate) const CACHE_BYTES: usize = 16 << 20;

/// The most plans that it keeps.
pub(crate) const CACHE_PLANS: usize = 512;

/// The most bytes in the buffers that a thread keeps for sums, and for destinations that are operands too.
pub(crate) const SPARE_BYTES: usize = 32 << 20;

/// The most such buffers.
pub(crate) const SPARE_BUFFERS: usize = 16;
