//! All the values of `svd` or `eigh`, and which of them rounding tells apart.

use super::Tolerances;
use crate::element::{Element, Real};
use crate::factors::Cut;
use crate::wide::least_normal;

pub(super) struct Spectrum {
    /// Those that are kept come first.
    pub values: Vec<f64>,
    pub rank: usize,
    /// The largest magnitude.
    pub scale: f64,
    pub tolerances: Tolerances,
}

impl Spectrum {
    /// Appends the first `rank` values to `out`. `length` is that of the longest vectors.
    ///
    /// An exact zero becomes a tiny positive number, unless all are zero. Otherwise `u * sv * v` would give its vectors
    /// adjoints of zero, from which no gradient can be had, and `sv.sqrt()` would give it an infinite one.
    pub fn keep<T: Element>(mut values: Vec<f64>, rank: usize, length: usize, out: &mut Vec<Real<T>>) -> Self {
        let (magnitudes, tolerances) = (values.iter().map(|value| value.abs()), Tolerances::new::<T>(length));
        let scale = magnitudes.clone().fold(0.0, f64::max);
        // No larger than any other, to keep the order.
        let stand_in = magnitudes.filter(|&magnitude| magnitude > 0.0).fold(scale * tolerances.stand_in, f64::min);
        if stand_in >= least_normal::<T>() {
            let stand_in = T::Lane::from_f64(stand_in).into();
            values[..rank].iter_mut().filter(|value| **value == 0.0).for_each(|value| *value = stand_in);
        }
        out.extend(values[..rank].iter().map(|&value| T::Lane::from_f64(value)));
        Self { values, rank, scale, tolerances }
    }

    /// Whether a value, or a difference of two, is lost in rounding.
    pub fn is_noise(&self, value: f64) -> bool {
        value.abs() <= self.tolerances.noise * self.scale
    }

    /// The adjoints of all the values that come from that of the discarded weight.
    pub fn weight_adjoints(&self, (adjoint, cut): (f64, Cut)) -> Vec<f64> {
        let of_value = |(index, value): (usize, &f64)| {
            let share = if index < self.rank { -cut.discarded } else { 1.0 - cut.discarded };
            if cut.norm > 0.0 { 2.0 * adjoint * share * (value / cut.norm) / cut.norm } else { 0.0 }
        };
        self.values.iter().enumerate().map(of_value).collect()
    }
}
