//! A few leading triplets of a spectrum that falls fast, by subspace iteration from a random start.

use super::{SUBTRACTED_ROUNDINGS, Triplets, full, remainder};
use crate::element::Element;
use crate::householder::Reflections;
use crate::input::weight;
use crate::noise::Noise;
use crate::orthonormal::{cholesky_pass, orthonormalise};
use crate::product::new_product;
use crate::scratch::{Work, lease_zeros};
use crate::truncation::Truncation;
use crate::tuning::{SUBSPACE_SIDE, subspace_budget, subspace_width};
use crate::vector::square;
use crate::wide;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::MatRef;

/// How far the square of a kept value, and the squared error, may be from the true ones, as a fraction. The contract
/// allows 2e-4, so an estimate of the gap that is wrong a thousandfold does no harm.
const EXCESS: f64 = 1e-8;

/// A residual of this many roundings of the norm is as good as none, and so are all together up to the second number.
const RESIDUAL_ROUNDINGS: [f64; 2] = [2.0, 30.0];

pub(super) fn decompose<'a, T: Element>(
    cx: &Context<'a>,
    a: MatRef<'_, T>,
    keep: Truncation,
) -> Result<Option<Triplets<'a, T>>, Fault> {
    let (side, total) = (a.ncols(), weight(a));
    let deciding = keep.deciding(side);
    let width = subspace_width(deciding);
    if side < SUBSPACE_SIDE || 3 * width > side {
        return Ok(None);
    }
    let goal = Goal { keep, deciding, total, rounding: wide::rounding::<T>() * total.sqrt() };
    let mut budget = subspace_budget(side, width);

    // Each diagonal element of the sketch's `r` is about the norm of the spectrum from there on.
    let mut sketch = new_product(cx, a, Noise::default().matrix::<T>(cx, side, width)?.as_ref())?;
    let reflections = Reflections::factorise(cx, &mut sketch)?;
    let Some(mut products) = goal.first_forecast(&sketch).filter(|&products| products <= budget) else {
        return Ok(None);
    };
    let mut left = reflections.isometry(cx)?;
    drop((reflections, sketch));
    loop {
        // The last pair of products is that of `ritz`.
        for _ in 1..(products / 2.0).round() as usize {
            let mut right = new_product(cx, a.adjoint(), left.as_ref())?;
            condition(cx, &mut right)?;
            left = new_product(cx, a, right.as_ref())?;
            condition(cx, &mut left)?;
        }
        if products >= 3.0 {
            orthonormalise(cx, left.as_mut())?;
        }
        let mut triplets = ritz(cx, a, &left)?;
        left = new_product(cx, a, triplets.right.as_ref())?;
        let shortfall = goal.judge(cx, a, &mut triplets, &left)?;
        if shortfall <= 1.0 {
            return Ok(Some(Triplets::new(triplets.left, triplets.values, triplets.right, triplets.cut)));
        }
        let rate = triplets.values[width - 1] / triplets.values[goal.checked(&triplets) - 1];
        budget -= products.max(2.0) + 2.0;
        products = shortfall.ln() / (2.0 * rate.recip().ln()) + 1.0;
        if !(0.0..=budget).contains(&products) {
            return Ok(None);
        }
        orthonormalise(cx, left.as_mut())?;
    }
}

/// Keeps the columns from all turning towards the first. They need not be orthonormal to the last digit.
fn condition<'a, T: Element>(cx: &Context<'a>, x: &mut Work<'a, T>) -> Result<(), Fault> {
    if cholesky_pass(cx, x.as_mut())?.is_none() {
        *x = Reflections::factorise(cx, x)?.isometry(cx)?;
    }
    Ok(())
}

/// The whole decomposition of `a` projected on the orthonormal columns of `basis`.
fn ritz<'a, T: Element>(cx: &Context<'a>, a: MatRef<'_, T>, basis: &Work<'_, T>) -> Result<Triplets<'a, T>, Fault> {
    let mut image = new_product(cx, a.adjoint(), basis.as_ref())?;
    let (reflections, (side, width)) = (Reflections::factorise(cx, &mut image)?, image.as_ref().shape());
    let small = full::decompose(cx, image.as_ref().subrows(0, width), Truncation::ALL)?;
    let mut right = Work::zeros(cx, side, width)?;
    right.as_mut().subrows_mut(0, width).copy_from(small.left.as_ref());
    reflections.apply(cx, right.as_mut())?;
    Ok(Triplets { left: new_product(cx, basis.as_ref(), small.right.as_ref())?, right, ..small })
}

/// What the iteration must reach.
struct Goal {
    keep: Truncation,
    deciding: usize,
    total: f64,
    /// One rounding of the norm.
    rounding: f64,
}

impl Goal {
    /// About how many more products that takes, from the `r` of the sketch. `None` if the spectrum does not fall.
    fn first_forecast<T: Element>(&self, r: &Work<'_, T>) -> Option<f64> {
        let width = r.as_ref().ncols();
        let tail = |index: usize| square(r.column(index)[index]);
        let smoothed = |end: usize| (end.saturating_sub(3)..end).map(tail).sum::<f64>() / end.min(3) as f64;
        let allowed = self.keep.cutoff.filter(|_| self.keep.multiplets.is_none()).unwrap_or(0.0) * self.total;
        let count = (1..self.deciding).find(|&end| smoothed(end) < allowed).unwrap_or(self.deciding);
        let (kept, beyond) = (smoothed(count), smoothed(width));
        let noise = (RESIDUAL_ROUNDINGS[0] * self.rounding).powi(2);
        if beyond <= 16.0 * noise {
            return Some(2.0);
        }
        // Each product multiplies the squared residuals by `beyond / kept`.
        (beyond < kept).then(|| 1.0 + EXCESS.max(noise / beyond).ln() / (beyond / kept).ln())
    }

    /// The number of leading triplets that the cut depends on.
    fn checked<T>(&self, triplets: &Triplets<'_, T>) -> usize {
        if self.keep.multiplets.is_some() { self.deciding } else { triplets.cut.rank }
    }

    /// Cuts the triplets, and gives the factor by which their squared residuals are too large. `image` is `a * right`.
    fn judge<T: Element>(
        &self,
        cx: &Context<'_>,
        a: MatRef<'_, T>,
        triplets: &mut Triplets<'_, T>,
        image: &Work<'_, T>,
    ) -> Result<f64, Fault> {
        let (values, deciding) = (&triplets.values, self.deciding);
        let mut rest = self.total - weight(image.as_ref().subcols(0, deciding));
        if rest < SUBTRACTED_ROUNDINGS * wide::rounding::<T>() * self.total {
            let [image, right] = [image, &triplets.right].map(|work| work.as_ref().subcols(0, deciding));
            rest = weight(remainder(cx, a, image, right)?.as_ref());
        }
        let mut residuals = lease_zeros::<f64>(cx, deciding)?;
        for (index, residual) in residuals.iter_mut().enumerate() {
            let (value, pairs) =
                (T::Lane::from_f64(values[index]), image.column(index).iter().zip(triplets.left.column(index)));
            *residual = pairs.map(|(&image, left)| square(image - left.mul_real(value))).sum();
        }
        rest += residuals.iter().sum::<f64>();
        triplets.cut = self.keep.cut_leading(&values[..deciding], rest.sqrt());

        // The last value is about the largest that the subspace lacks, and the remainder is a bound on that.
        let outside = (2.0 * values[values.len() - 1].powi(2)).min(rest);
        let tolerance = self.keep.multiplets.map_or(EXCESS, |tolerance| EXCESS.min(tolerance / 10.0));
        let [each, all] = RESIDUAL_ROUNDINGS.map(|roundings| (roundings * self.rounding).powi(2));
        let (mut worst, mut excess) = (0.0f64, 0.0);
        for (&value, &residual) in values.iter().zip(&residuals[..self.checked(triplets)]) {
            if residual > each {
                // The square of the value is too small by at most this, at second order or at first.
                let gap = (value * value - outside).max(value * residual.sqrt());
                let error = if value > 0.0 { value * value * residual / gap } else { residual }.max(residual);
                worst = worst.max(error / (tolerance * value * value + all));
                excess += error;
            }
        }
        Ok(worst.max(excess / (EXCESS * triplets.cut.discarded * self.total + all)))
    }
}
