//! Random numbers and logarithms that are the same on every machine, so that plans are too.

/// The SplitMix64 generator.
pub(crate) struct Random(pub u64);

impl Random {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// Uniform between 0 and 1.
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn below(&mut self, end: usize) -> usize {
        (self.bits() % end as u64) as usize
    }

    /// Between `low` and `high`, with a nearly uniform logarithm.
    pub fn log_uniform(&mut self, low: f64, high: f64) -> f64 {
        f64::from_bits(low.to_bits() + self.bits() % (high.to_bits() - low.to_bits()))
    }
}

/// The binary logarithm of a positive number: exact at powers of two, and linear between them.
pub(crate) fn rough_log2(value: f64) -> f64 {
    value.to_bits() as i64 as f64 / (1u64 << 52) as f64 - 1023.0
}
