//! Eigenvectors by inverse iteration from random starts, which are then made orthonormal and verified.

use super::{NEGLIGIBLE, Tridiagonal};
use crate::noise::Noise;
use crate::orthonormal::orthonormalise;
use crate::scratch::{Work, lease_zeros};
use crate::vector::vectorised;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use std::array::from_fn;

pub(super) const LANES: usize = 8;
type Lanes = [f64; LANES];

/// Values nearer than this many roundings form a cluster.
const CLUSTER_ROUNDINGS: f64 = 8.0;

/// The most that all residuals together may be, in roundings of the matrix's norm.
const RESIDUAL_ROUNDINGS: f64 = 16.0;

/// A cluster's vectors start far from orthogonal, and need a second round. The third is for those that need luck.
const ROUNDS: usize = 3;

/// One row of `T - shift = P L U`, with partial pivoting.
pub(super) struct Row;

impl Row {
    const SWAPS: usize = 0;
    const MULTIPLIER: usize = 1;
    const RECIPROCAL: usize = 2;
    const NEXT: usize = 3;
    const SECOND_NEXT: usize = 4;
    pub const FIELDS: usize = 5;
}

impl Tridiagonal<'_> {
    /// The eigenvectors of these values, as rows. Values that are nearly equal must be neighbours.
    pub fn vectors<'c>(&self, cx: &Context<'c>, values: &[f64]) -> Result<Option<Work<'c, f64>>, Fault> {
        let (side, count) = (self.side(), values.len());
        let mut vectors = Work::zeros(cx, count, side)?;
        let mut shifts = lease_zeros(cx, count.next_multiple_of(LANES))?;
        let mut memory = lease_zeros::<f64>(cx, side * LANES * (Row::FIELDS + 1))?;
        let (x, rows) = memory.as_chunks_mut::<LANES>().0.split_at_mut(side);
        let (rows, mut noise) = (rows.as_chunks_mut::<{ Row::FIELDS }>().0, Noise::default());
        for round in 0..ROUNDS {
            // Small values of a graded matrix are exact relative to themselves. If not, the first round fails.
            self.place_shifts(values, if round == 0 { NEGLIGIBLE / f64::EPSILON } else { 0.25 }, &mut shifts);
            for (start, shifts) in (0..count).step_by(LANES).zip(shifts.as_chunks::<LANES>().0) {
                let width = LANES.min(count - start);
                for (row, x) in x.iter_mut().enumerate() {
                    *x = if round == 0 { from_fn(|_| noise.draw()) } else { [1.0; LANES] };
                    if round > 0 {
                        x[..width].copy_from_slice(&vectors.column(row)[start..][..width]);
                    }
                }
                vectorised(
                    #[inline(always)]
                    || {
                        self.factorise(shifts, rows);
                        solve(rows, x);
                        solve(rows, x);
                    },
                );
                for (row, x) in x.iter().enumerate() {
                    match vectors.column_mut(row)[start..].first_chunk_mut() {
                        Some(whole) => *whole = *x,
                        None => vectors.column_mut(row)[start..].copy_from_slice(&x[..width]),
                    }
                }
            }
            orthonormalise(cx, vectors.as_mut().transpose_mut())?;
            if self.are_eigenpairs(values, &vectors) {
                return Ok(Some(vectors));
            }
        }
        Ok(None)
    }

    /// A value alone is its own shift. A cluster shares one outside it, which favours none of its vectors by much.
    fn place_shifts(&self, values: &[f64], least_size: f64, shifts: &mut [f64]) {
        let tolerance = |value: f64| CLUSTER_ROUNDINGS * f64::EPSILON * value.abs().max(least_size * self.unit);
        let mut shifts = shifts.iter_mut();
        for cluster in values.chunk_by(|&first, &second| (first - second).abs() <= tolerance(first)) {
            let (first, last) = (cluster[0], cluster[cluster.len() - 1]);
            let offset = if cluster.len() == 1 { 0.0 } else { (first - last).abs() + tolerance(first) / 2.0 };
            shifts.by_ref().take(cluster.len()).for_each(|shift| *shift = (first.max(last) + offset) / self.unit);
        }
    }

    #[inline(always)]
    pub(super) fn factorise(&self, shifts: &Lanes, rows: &mut [[Lanes; Row::FIELDS]]) {
        // A pivot that is zero would do as well if it were a rounding of what it came from.
        let least = shifts.map(|shift| (shift.abs() * f64::EPSILON / 4.0).max(NEGLIGIBLE));
        let (mut pivot, mut beside) = (shifts.map(|shift| self.diagonal[0] - shift), [self.couplings[1]; LANES]);
        for (index, row) in rows.iter_mut().enumerate() {
            let (below, diagonal) = (self.couplings[index + 1], self.diagonal.get(index + 1).unwrap_or(&0.0));
            let further = *self.couplings.get(index + 2).unwrap_or(&0.0);
            let mut found = [[0.0; LANES]; Row::FIELDS];
            for lane in 0..LANES {
                let lifted = if pivot[lane].abs() < least[lane] { least[lane] } else { pivot[lane] };
                let (upper, lower) = ([lifted, beside[lane], 0.0], [below, diagonal - shifts[lane], further]);
                let swaps = below > lifted.abs();
                let pick = |first: f64, second: f64| if swaps { second } else { first };
                let kept = [pick(upper[0], lower[0]), pick(upper[1], lower[1]), pick(upper[2], lower[2])];
                let reciprocal = 1.0 / kept[0];
                let multiplier = pick(lower[0], upper[0]) * reciprocal;
                pivot[lane] = pick(lower[1], upper[1]) - multiplier * kept[1];
                beside[lane] = pick(lower[2], upper[2]) - multiplier * kept[2];
                (found[Row::SWAPS][lane], found[Row::MULTIPLIER][lane]) = (pick(0.0, 1.0), multiplier);
                found[Row::RECIPROCAL][lane] = reciprocal;
                (found[Row::NEXT][lane], found[Row::SECOND_NEXT][lane]) = (kept[1], kept[2]);
            }
            *row = found;
        }
    }

    fn are_eigenpairs(&self, values: &[f64], vectors: &Work<'_, f64>) -> bool {
        let (last, reciprocal) = (self.side() - 1, self.unit.recip());
        let mut sums = [0.0; LANES];
        vectorised(
            #[inline(always)]
            || {
                for (row, diagonal) in self.diagonal.iter().enumerate() {
                    let (before, after) = (self.couplings[row], self.couplings[row + 1]);
                    let [up, own, down] =
                        [row.saturating_sub(1), row, last.min(row + 1)].map(|row| vectors.column(row));
                    let residual = |up: f64, own: f64, down: f64, value: f64| {
                        (before * up + (diagonal - value * reciprocal) * own + after * down).powi(2)
                    };
                    let [a, b, c, d] = [up, own, down, values].map(|slice| slice.as_chunks::<LANES>().0);
                    for (((a, b), c), d) in a.iter().zip(b).zip(c).zip(d) {
                        for lane in 0..LANES {
                            sums[lane] += residual(a[lane], b[lane], c[lane], d[lane]);
                        }
                    }
                    (d.len() * LANES..values.len())
                        .for_each(|at| sums[0] += residual(up[at], own[at], down[at], values[at]));
                }
            },
        );
        let weight: f64 = self.diagonal.iter().zip(&*self.couplings).map(|(d, c)| d * d + 2.0 * c * c).sum();
        sums.iter().sum::<f64>() <= (RESIDUAL_ROUNDINGS * f64::EPSILON).powi(2) * weight
    }
}

/// Sets `x` to the solution for `x`, over its largest element, and gives that.
#[inline(always)]
pub(super) fn solve(rows: &[[Lanes; Row::FIELDS]], x: &mut [Lanes]) -> Lanes {
    let mut carried = x[0];
    for (index, row) in rows.iter().enumerate() {
        let next = x.get(index + 1).copied().unwrap_or_default();
        let mut kept = [0.0; LANES];
        for lane in 0..LANES {
            let swaps = row[Row::SWAPS][lane] != 0.0;
            kept[lane] = if swaps { next[lane] } else { carried[lane] };
            carried[lane] = if swaps { carried[lane] } else { next[lane] } - row[Row::MULTIPLIER][lane] * kept[lane];
        }
        x[index] = kept;
    }
    let (mut next, mut second_next, mut largest) = ([0.0; LANES], [0.0; LANES], [f64::MIN_POSITIVE; LANES]);
    for (row, x) in rows.iter().zip(&mut *x).rev() {
        let mut found = *x;
        for lane in 0..LANES {
            let known = found[lane] - row[Row::SECOND_NEXT][lane] * second_next[lane];
            found[lane] = (known - row[Row::NEXT][lane] * next[lane]) * row[Row::RECIPROCAL][lane];
            largest[lane] = if found[lane].abs() > largest[lane] { found[lane].abs() } else { largest[lane] };
        }
        (*x, second_next, next) = (found, next, found);
    }
    let factors = largest.map(f64::recip);
    for x in x {
        for lane in 0..LANES {
            x[lane] *= factors[lane];
        }
    }
    largest
}
