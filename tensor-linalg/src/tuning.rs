//! The thresholds that only affect speed. Times are for one thread of an AMD EPYC with AVX2.

pub(crate) fn strip_width(side: usize) -> usize {
    (side / 12).max(1).next_multiple_of(24)
}
pub(crate) const ELEMENTWISE_SIDE: usize = 8;
pub(crate) fn reflection_block(count: usize) -> usize {
    match count {
        ..=32 => 8,
        33..=128 => 16,
        129..=400 => 32,
        _ => 64,
    }
}
pub(crate) const FAER_RECURSION: usize = 48;
pub(crate) const INVERSE_ITERATION_SIDE: usize = 12;
pub(crate) const TALL_RATIO: f64 = 1.6;
pub(crate) const BIDIAGONAL_SIDE: usize = 12;
pub(crate) const GRAM_SIDE: usize = 48;
pub(crate) const SUBSPACE_SIDE: usize = 64;
pub(crate) const OVERSAMPLING: usize = 8;
pub(crate) const SUBSPACE_BUDGET: f64 = 2.0;
