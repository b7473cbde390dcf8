//! How much of a spectrum to keep.

use crate::factors::Cut;

/// How many values `svd` or `eigh` keeps: the largest in magnitude, and one at least.
///
/// The discarded weight is the sum of the squares dropped over the sum of all squares.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Truncation {
    pub(crate) rank: usize,
    pub(crate) cutoff: Option<f64>,
    pub(crate) multiplets: Option<f64>,
}

impl Truncation {
    /// Keeps every value.
    pub const ALL: Self = Self::rank(usize::MAX);

    /// Keeps at most `rank` values.
    pub const fn rank(rank: usize) -> Self {
        Self { rank: if rank == 0 { 1 } else { rank }, cutoff: None, multiplets: None }
    }

    /// Also drops the smallest values, for as long as the discarded weight stays within `weight`.
    pub const fn cutoff(self, weight: f64) -> Self {
        Self { cutoff: Some(weight), ..self }
    }

    /// Does not cut between two values that differ by at most `tolerance` times the larger.
    ///
    /// It keeps the whole multiplet if the rank allows, and drops it if not. Only a first multiplet that is larger
    /// than the rank is cut.
    pub const fn whole_multiplets(self, tolerance: f64) -> Self {
        Self { multiplets: Some(tolerance), ..self }
    }

    /// Cuts a whole spectrum, whose magnitudes fall.
    pub(crate) fn cut(&self, magnitudes: &[f64]) -> Cut {
        self.cut_leading(magnitudes, 0.0)
    }

    /// How many leading values, of `count` in all, decide any cut.
    pub(crate) fn deciding(&self, count: usize) -> usize {
        self.rank.saturating_add(usize::from(self.multiplets.is_some())).min(count)
    }

    /// Cuts a spectrum from its leading magnitudes and the norm of the `rest`. The cut is that of the whole spectrum
    /// if it drops one of these, or if they are as many as [`Self::deciding`] asks.
    pub(crate) fn cut_leading(&self, magnitudes: &[f64], rest: f64) -> Cut {
        let Some(&largest) = magnitudes.first() else { return Cut { rank: 0, discarded: 0.0, norm: 0.0 } };
        // Relative to the largest and from the smallest up, so that nothing overflows and a small tail is exact.
        let square = |value: &f64| if largest > 0.0 { (value / largest).powi(2) } else { 0.0 };
        let tail =
            |rank: usize| magnitudes[rank..].iter().rev().map(square).fold(square(&rest), |sum, square| sum + square);
        let (total, most) = (tail(0), self.rank.min(magnitudes.len()));
        let mut rank = most;
        if let Some(weight) = self.cutoff {
            let mut dropped = tail(rank);
            while rank > 1 && (total == 0.0 || dropped + square(&magnitudes[rank - 1]) <= weight * total) {
                rank -= 1;
                dropped += square(&magnitudes[rank]);
            }
        }
        if let Some(tolerance) = self.multiplets.filter(|_| total > 0.0) {
            let is_gap = |&rank: &usize| {
                let last = magnitudes[rank - 1];
                magnitudes.get(rank).is_none_or(|next| last - next > tolerance * last)
            };
            rank = (rank..=most).chain((1..rank).rev()).find(is_gap).unwrap_or(most);
        }
        Cut { rank, discarded: if total > 0.0 { tail(rank) / total } else { 0.0 }, norm: largest * total.sqrt() }
    }
}

impl Default for Truncation {
    /// [`Truncation::ALL`].
    fn default() -> Self {
        Self::ALL
    }
}
