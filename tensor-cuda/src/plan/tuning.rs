//! The thresholds that only affect speed and rounding. They follow from the sizes of warps and caches, and are not measured.

/// Up to so many multiplications, a matrix product leaves most of a tile of cuBLAS idle.
pub(super) const SMALL_PRODUCT: usize = 4096;

/// If the two shorter extents multiply to no more, memory is the limit, and a copy would only add to that.
pub(super) const THIN_PRODUCT: usize = 64;

/// The least extent of a side of the matrices that are left when its slower labels become a batch.
pub(super) const BATCHED_SIDE: usize = 32;

/// So many threads keep a card busy. It is no property of the card, so that all cards round alike.
pub(super) const BUSY_THREADS: usize = 1 << 17;

/// The threads that run in step, and read memory together.
pub(crate) const WARP: usize = 32;

/// The threads in each block.
pub(crate) const THREADS: usize = 256;

/// The least terms for each thread, where a reduction is split among blocks.
pub(super) const THREAD_TERMS: usize = 16;

/// From so many terms on, a sum in single precision keeps its total in double.
pub(super) const LONG_SUM: usize = 256;

/// The most elements in a tile of a transpose. That is 33 KiB of the largest, and a block may have 48.
pub(crate) const TILE_ELEMENTS: usize = 2048;

/// A smaller transpose is over before its tiles are laid out.
pub(super) const LEAST_TRANSPOSED: usize = 4096;

/// The bytes that a card reads at once.
pub(super) const LINE_BYTES: usize = 128;

/// The least items that are worth one thread each, and a kernel for their extents.
pub(super) const LEAST_ITEMS: usize = 256;

/// The most bytes in the temporaries of an item, which are to stay in registers.
pub(super) const ITEM_BYTES: usize = 1024;

/// The most points in all steps of an item, which are unrolled.
pub(super) const ITEM_POINTS: usize = 1024;
