//! Eigenvalues by bisection on Sturm's counts, and by Newton's method once an interval holds only one.

use super::{NEGLIGIBLE, Tridiagonal};
use crate::scratch::{Leased, lease_zeros, with_stack};
use crate::vector::vectorised;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::dyn_stack::StackReq;

/// Enough independent divisions to keep the divider busy.
const LANES: usize = 16;

/// No eigenvalue is this large, by Gershgorin's theorem.
const BOUND: f64 = 8.0;

/// Newton's next step would be this much smaller again, relative to the distance to other eigenvalues.
const CONVERGED: f64 = 1.0 / (1u64 << 30) as f64;

/// An interval that holds the eigenvalues `first..end`, counted from the largest.
#[derive(Clone, Copy, Default)]
struct Search {
    low: f64,
    high: f64,
    first: usize,
    end: usize,
    /// Where to count next.
    point: f64,
    /// The widest interval known to hold no other eigenvalues.
    alone: [f64; 2],
    /// Each of Newton's steps must halve the one before, so that every search ends.
    step: f64,
}

impl Search {
    fn new(low: f64, high: f64, first: usize, end: usize) -> Self {
        Self { low, high, first, end, point: middle(low, high), alone: [low, high], step: f64::INFINITY }
    }

    /// The eigenvalue, if no number is left between the ends.
    fn collapsed(&self) -> Option<f64> {
        let is_open = self.low < self.point && self.point < self.high && self.high - self.low > NEGLIGIBLE;
        (!is_open).then_some(self.point)
    }

    /// Narrows the search for one eigenvalue, from how many lie above its point and Newton's step there.
    fn narrow(mut self, above: usize, step: f64) -> Self {
        *(if above > self.first { &mut self.low } else { &mut self.high }) = self.point;
        let (next, room) = (self.point + step, (self.point - self.alone[0]).min(self.alone[1] - self.point));
        if step.abs() <= CONVERGED * room {
            (self.low, self.high, self.point) = (next, next, next);
        } else if self.low < next && next < self.high && step.abs() < self.step / 2.0 {
            (self.point, self.step) = (next, step.abs());
        } else {
            (self.point, self.step) = (middle(self.low, self.high), f64::INFINITY);
        }
        self
    }
}

/// Halves the orders of magnitude first, so that small eigenvalues are told apart as well as large ones.
fn middle(low: f64, high: f64) -> f64 {
    let (near, far) = (low.abs().min(high.abs()), low.abs().max(high.abs()));
    if near == 0.0 {
        (low + high) / 16.0
    } else if far > 4.0 * near {
        (near * far).sqrt().copysign(low)
    } else {
        (low + high) / 2.0
    }
}

impl Tridiagonal<'_> {
    /// The `count` largest eigenvalues, falling.
    pub fn largest_values<'c>(&self, cx: &Context<'c>, count: usize) -> Result<Leased<'c, f64>, Fault> {
        let mut values = lease_zeros(cx, count)?;
        with_stack(cx, StackReq::new::<Search>(count), |stack| {
            // Open searches never share a wanted eigenvalue, so there is room for all.
            self.search(&mut values, &mut stack.make_with(count, |_| Search::default()).0);
        })?;
        Ok(values)
    }

    fn search(&self, values: &mut [f64], open: &mut [Search]) {
        let positive = self.count_above(&[NEGLIGIBLE.powi(2); LANES]).0[0];
        let mut length = 0;
        let mut file = |open: &mut [Search], length: &mut usize, search: Search| {
            let wanted = search.first..search.end.min(values.len());
            match search.collapsed() {
                _ if wanted.is_empty() => {}
                Some(value) => values[wanted].fill(value * self.unit),
                None => (open[*length], *length) = (search, *length + 1),
            }
        };
        file(open, &mut length, Search::new(0.0, BOUND, 0, positive));
        file(open, &mut length, Search::new(-BOUND, 0.0, positive, self.side()));
        while length > 0 {
            let (mut batch, taken) = ([Search::default(); LANES], length.min(LANES));
            length -= taken;
            batch[..taken].copy_from_slice(&open[length..][..taken]);
            let (counts, steps) = self.count_above(&batch.map(|search| search.point));
            for (lane, search) in batch[..taken].iter().enumerate() {
                let above = counts[lane].clamp(search.first, search.end);
                if search.end - search.first == 1 {
                    file(open, &mut length, search.narrow(above, steps[lane]));
                } else {
                    file(open, &mut length, Search::new(search.point, search.high, search.first, above));
                    file(open, &mut length, Search::new(search.low, search.point, above, search.end));
                }
            }
        }
    }

    /// For each point, the number of eigenvalues above it, and Newton's step towards a zero of the determinant.
    fn count_above(&self, points: &[f64; LANES]) -> ([usize; LANES], [f64; LANES]) {
        let (negatives, slopes) = vectorised(
            #[inline(always)]
            || {
                // Of the last pivot: its reciprocal, and its derivative over itself. A zero pivot counts rightly.
                let (mut reciprocals, mut rates) = ([0.0; LANES], [0.0; LANES]);
                let (mut negatives, mut slopes) = ([0; LANES], [0.0; LANES]);
                for (diagonal, coupling) in self.diagonal.iter().zip(&*self.couplings) {
                    let square = coupling * coupling;
                    for lane in 0..LANES {
                        let pull = square * reciprocals[lane];
                        let pivot = (diagonal - points[lane]) - pull;
                        negatives[lane] += pivot.to_bits() >> 63;
                        reciprocals[lane] = 1.0 / pivot;
                        rates[lane] = (pull * rates[lane] - 1.0) * reciprocals[lane];
                        slopes[lane] += rates[lane];
                    }
                }
                (negatives, slopes)
            },
        );
        (negatives.map(|below| self.side() - below as usize), slopes.map(|slope| -1.0 / slope))
    }
}
