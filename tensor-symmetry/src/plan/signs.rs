//! The fermionic sign of a step, as a function of which of its wires are odd.
//!
//! SU(2) would put a real coefficient where this puts a sign.

use super::wiring::End;
use crate::blocks::Arrow;

/// A quadratic form over the bits of at most 64 wires: the sign is −1 to its value.
pub(super) struct Signs {
    /// For each wire, those that it is exchanged with. Its own bit is a twist.
    rows: Vec<u64>,
}

impl Signs {
    /// That of rearranging `ends` into `kept`, and summing the others in pairs. `bit` numbers the wires below `count`.
    pub fn new(ends: &[End], kept: &[End], count: usize, bit: impl Fn(usize) -> usize) -> Self {
        // Pairs go after what is kept, each as a bra and then a ket.
        let place = |end: &End| {
            let summed = kept.len() + 2 * bit(end.0) + usize::from(end.1 == Arrow::Ket);
            kept.iter().position(|own| own == end).unwrap_or(summed)
        };
        let (places, mut rows) = (Vec::from_iter(ends.iter().map(place)), vec![0; count]);
        for (later, end) in ends.iter().enumerate() {
            for earlier in (0..later).filter(|&earlier| places[earlier] > places[later]) {
                rows[bit(end.0)] ^= 1 << bit(ends[earlier].0);
            }
        }
        Self { rows }
    }

    /// Adds a −1 for when this wire is odd.
    pub fn twist(&mut self, bit: usize) {
        self.rows[bit] ^= 1 << bit;
    }

    /// For the wires that are `odd`, those that each exchange with an odd number of them. This is linear in `odd`.
    #[inline]
    pub fn exchanged(&self, mut odd: u64) -> u64 {
        let mut exchanged = 0;
        while odd != 0 {
            exchanged ^= self.rows[odd.trailing_zeros() as usize];
            odd &= odd - 1;
        }
        exchanged
    }
}
