//! The thresholds that only affect speed, measured in `f64` and `Complex64` on one thread of an AMD EPYC with AVX2.

/// Triangles up to this side are inverted, and so many columns are reflected, by plain loops.
pub(crate) const ELEMENTWISE_SIDE: usize = 8;

/// How many of `count` reflections are applied at once. A block costs its square to prepare.
pub(crate) fn reflection_block(count: usize) -> usize {
    match count {
        ..=32 => 8,
        33..=128 => 16,
        129..=400 => 32,
        _ => 64,
    }
}

/// The width of the strips in which a triangle is multiplied: whole register tiles, and little of the other triangle.
pub(crate) fn strip_width(side: usize) -> usize {
    (side / 12).max(1).next_multiple_of(24)
}

/// `faer` divides blocks down to this side. Its own 128 is 5 to 13% slower from side 128 on.
pub(crate) const FAER_RECURSION: usize = 48;

/// From this side on, inverse iteration beats `faer`'s QR iteration, even for all vectors.
pub(crate) const INVERSE_ITERATION_SIDE: usize = 12;

/// Whether a QR first saves time. It does from 6 rows for each of 32 columns, and from 2 for each of 256.
pub(crate) fn is_tall(rows: usize, columns: usize) -> bool {
    rows as f64 >= 1.6 * columns as f64 + 128.0
}

/// Below this side, the Gram matrix saves too little to risk its refusal. With no rank to keep to, twice this.
pub(crate) const GRAM_SIDE: usize = 48;

/// Below this side, a subspace is not much smaller than the matrix.
pub(crate) const SUBSPACE_SIDE: usize = 64;

/// The columns of a subspace that is to find `count` vectors.
pub(crate) fn subspace_width(count: usize) -> usize {
    (count + (count / 3).max(8)).next_multiple_of(4)
}

/// How many products with a subspace take as long as the route by the Gram matrix.
pub(crate) fn subspace_budget(side: usize, width: usize) -> f64 {
    2.0 * side as f64 / width as f64
}

/// How many of a block's values are estimated. To keep more, the full decomposition is as fast.
pub(crate) fn estimated_values(side: usize) -> usize {
    2 * side / 3
}

/// The values to find in a block that is estimated to keep `rank`.
pub(crate) fn with_spare_values(rank: usize) -> usize {
    rank + rank / 12 + 3
}

/// About the cycles of an SVD for each element, over the shorter side.
pub(crate) const SVD_CYCLES: usize = 4;
