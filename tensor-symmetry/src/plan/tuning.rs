//! The thresholds that only affect speed, measured in `f64` on one thread of an AMD EPYC with AVX2.

/// What writing and reading an element of a temporary costs, in multiplications.
pub(super) const ELEMENT_COST: f64 = 4.0;

/// The most tensors whose every order is tried. Larger networks go to the search for dense arrays.
pub(super) const MOST_SEARCHED: usize = 8;

/// From so many multiplications in an average pair of blocks, the kernels pack them anyway, and a copy gains nothing.
pub(super) const PACKED_WORK: f64 = (1 << 21) as f64;

/// From so many on, register tiles of one column lose to a prepared step.
pub(super) const ONE_COLUMN_WORK: f64 = 256.0;

/// The jobs in a stage that is not cut along a leg.
pub(super) const JOBS: usize = 16;

/// The cycles that an entry takes besides its arithmetic.
pub(super) const ENTRY_CYCLES: usize = 50;

/// The multiplications in one cycle.
pub(super) const WORK_PER_CYCLE: usize = 4;
