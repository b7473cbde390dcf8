//! The Hermitian part of the gradient of `eigh` or `svd`, in the basis of their vectors.
//!
//! With `m[i,j]` the coefficient of vector `i` in the adjoint of vector `j`, it is
//! `(m[i,j] - conj(m[j,i])) / (2 * (w[j] - w[i]))`. That has no meaning for equal values, so consider a loss of
//! `x * f(w) * conj(x)`, whose adjoint in this basis is `b`. It gives `m[i,j] = 2 * b[i,j] * f(w[j])`, and the values
//! the adjoints `b[j,j] * f'(w[j])`. The limit is `b[i,j] * f'(w)`, so the two diagonals tell the factor that takes
//! `m` to it. A further loss of the values alone adds the same to the adjoints of equal ones.

use super::spectrum::Spectrum;
use super::vectors::Split;
use crate::element::{Element, Real};
use crate::wide::{least_normal, size};
use einsmith_runtime::num_complex::Complex64;
use einsmith_runtime::scalar::Scalar;

pub(super) struct Mixing<'m, 'a, T: Scalar> {
    spectrum: &'m Spectrum,
    /// The left vectors' adjoints, and for `svd` the right ones'. `m` is their sum.
    sides: &'m [Split<'a, T>],
    value_adjoints: Option<&'m [Real<T>]>,
    /// For each kept vector, the rounding error of its column of `m`.
    noise: Vec<f64>,
    /// For each kept vector, whether its adjoint is a multiple of its value, as it is if `f(w) = w`. It can then be
    /// divided by that value, even by one that is only rounding noise.
    pub is_proportional: Vec<bool>,
}

impl<'m, 'a, T: Element> Mixing<'m, 'a, T> {
    pub fn new(spectrum: &'m Spectrum, sides: &'m [Split<'a, T>], value_adjoints: Option<&'m [Real<T>]>) -> Self {
        let noise = |j: usize| spectrum.tolerances.noise * sides.iter().map(|side| side.lengths[j]).sum::<f64>();
        let noise = (0..spectrum.rank).map(noise).collect();
        let mut mixing = Self { spectrum, sides, value_adjoints, noise, is_proportional: Vec::new() };
        mixing.is_proportional = (0..spectrum.rank).map(|j| mixing.scales_with_value(j)).collect();
        mixing
    }

    #[inline]
    fn m(&self, i: usize, j: usize) -> Complex64 {
        self.sides.iter().map(|side| side.overlap(i, j)).sum()
    }

    fn value_adjoint(&self, j: usize) -> f64 {
        self.value_adjoints.map_or(0.0, |adjoints| adjoints[j].into())
    }

    /// Whether stretching vector `j` does to the loss what stretching its value does. The measure is the part of its
    /// adjoint that would be divided.
    fn scales_with_value(&self, j: usize) -> bool {
        let (spectrum, value) = (self.spectrum, self.spectrum.values[j]);
        if self.value_adjoints.is_none() || value.abs() < least_normal::<T>() {
            return false;
        }
        let divided = |side: &Split<'_, T>| {
            let equals = (0..spectrum.rank).filter(|&i| spectrum.is_noise(spectrum.values[i] - value));
            let outside = if spectrum.is_noise(value) { side.length_outside(j) } else { 0.0 };
            equals.map(|i| size(side.overlap(i, j))).sum::<f64>() + outside
        };
        let mismatch = (self.m(j, j).re - 2.0 * value * self.value_adjoint(j)).abs();
        mismatch + self.noise[j] <= spectrum.tolerances.agreement * self.sides.iter().map(divided).sum::<f64>()
    }

    /// The element in row `i` and column `j`, where `j` is kept.
    #[inline]
    pub fn element(&self, i: usize, j: usize) -> Complex64 {
        let spectrum = self.spectrum;
        if i == j {
            return self.value_adjoint(j).into();
        }
        let (rate, gap) = ((self.m(i, j) - self.m(j, i).conj()) * 0.5, spectrum.values[j] - spectrum.values[i]);
        if i < spectrum.rank && gap.abs() <= spectrum.tolerances.agreement * spectrum.scale {
            // Across a narrow gap the quotient has few digits. The limit has all, if it agrees with those few.
            let limit = self.limit(i, j);
            if spectrum.is_noise(gap) || size(rate - limit * gap) <= self.noise[i] + self.noise[j] {
                return limit;
            }
        }
        if spectrum.is_noise(gap) { Complex64::ZERO } else { rate / gap }
    }

    /// The element between two kept vectors whose values are equal.
    fn limit(&self, i: usize, j: usize) -> Complex64 {
        if self.is_proportional[i] && self.is_proportional[j] {
            return (self.m(i, j) / self.spectrum.values[j] + self.m(j, i).conj() / self.spectrum.values[i]) * 0.25;
        }
        let (between, first, second) = ((self.m(i, j) + self.m(j, i).conj()) * 0.5, self.m(i, i).re, self.m(j, j).re);
        let least = self.spectrum.tolerances.agreement * (size(between) + first.abs() + second.abs());
        // The difference cancels a loss of the values alone, so the sum is only for want of one.
        let sign =
            [-1.0, 1.0].into_iter().find(|sign| (first + sign * second).abs() > least + self.noise[i] + self.noise[j]);
        sign.map_or(Complex64::ZERO, |sign| {
            between / (first + sign * second) * (self.value_adjoint(i) + sign * self.value_adjoint(j))
        })
    }
}
