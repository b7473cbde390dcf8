//! The limits that `docs/gpu.md` states.

/// The most prepared statements that a device keeps.
pub(crate) const CACHED_STATEMENTS: usize = 1024;

/// The most bytes in their tables for scatters.
pub(crate) const CACHED_TABLE_BYTES: usize = 1 << 30;

/// The most kernels that it keeps besides theirs.
pub(crate) const CACHED_KERNELS: usize = 4096;

/// The most free buffers in its pool.
pub(crate) const FREE_BUFFERS: usize = 64;
