//! Orders that sweep across a network from one end to the other. Lattices and circuits want these, and neither a greedy
//! search nor annealing finds them readily.

use super::Graph;
use super::random::Random;
use crate::Order;
use crate::sort::sort_by_key;
use alloc::{vec, vec::Vec};

/// These slopes, and their perpendiculars, are tried in the plane of two coordinates.
const SLOPES: [f64; 8] = [-1.0, -0.7, -0.4, -0.2, 0.0, 0.2, 0.4, 0.7];

impl Graph {
    /// The cheapest of a few sweeps along directions in which the network is long, or in the order given.
    pub(super) fn sweep(&self, sizes: &[f64], work: u64, random: &mut Random) -> Option<Order> {
        let (tensors, carriers) = (self.inputs.len(), self.carrier_counts());
        let legs: usize = carriers.iter().sum();
        let rounds = (work / (16 * (legs + tensors) as u64)).min(2 * tensors as u64);
        let x = self.coordinate(&carriers, &vec![0.0; tensors], rounds, random);
        let y = self.coordinate(&carriers, &x, rounds, random);

        let given: Vec<usize> = (0..tensors).collect();
        let along = |(dx, dy): (f64, f64)| {
            let mut sequence = given.clone();
            // The distance from the least integer is unsigned, and in the same order.
            sort_by_key(&mut sequence, |tensor| (((dx * x[tensor] + dy * y[tensor]) * 1e12) as i64).abs_diff(i64::MIN));
            sequence
        };
        let directions = SLOPES.into_iter().flat_map(|slope| [(1.0, slope), (-slope, 1.0)]);
        let priced = |sequence: Vec<usize>| (self.sweep_cost(&sequence, &carriers, sizes), sequence);
        let (cost, sequence) =
            directions.map(along).chain([given.clone()]).map(priced).min_by_key(|best| best.0.to_bits())?;
        cost.is_finite().then(|| one_by_one(&sequence))
    }

    /// The order that takes in the tensors as they were given and its cost, if that is below `bound`.
    ///
    /// Its tensors may have any rank, so it is priced without making them.
    pub(super) fn given_order(&self, sizes: &[f64], bound: f64) -> Option<(Order, f64)> {
        let given: Vec<usize> = (0..self.inputs.len()).collect();
        let cost = self.sweep_cost(&given, &self.carrier_counts(), sizes);
        (cost < bound).then(|| (one_by_one(&given), cost))
    }

    fn carrier_counts(&self) -> Vec<usize> {
        let mut carriers = vec![0; self.labels.len()];
        self.inputs.iter().flatten().for_each(|&edge| carriers[edge] += 1);
        carriers
    }

    /// The multiplications of taking in the tensors one by one.
    fn sweep_cost(&self, sequence: &[usize], carriers: &[usize], sizes: &[f64]) -> f64 {
        let (mut cost, mut front, mut met) = (0.0, 1.0, vec![0; sizes.len()]);
        for &tensor in sequence {
            let mut summed = 1.0;
            for &edge in &self.inputs[tensor] {
                met[edge] += 1;
                front *= if met[edge] == 1 { sizes[edge] } else { 1.0 };
                summed *= if met[edge] == carriers[edge] && !self.open[edge] { sizes[edge] } else { 1.0 };
            }
            cost += if tensor == sequence[0] { 0.0 } else { front };
            front /= summed;
        }
        cost
    }

    /// A position for each tensor that varies slowly along edges and is independent of `other`. Averaging noise over
    /// neighbours leaves the lowest modes of the graph's Laplacian.
    fn coordinate(&self, carriers: &[usize], other: &[f64], rounds: u64, random: &mut Random) -> Vec<f64> {
        let mut positions: Vec<f64> = self.inputs.iter().map(|_| random.unit()).collect();
        let mut centres = vec![0.0; self.labels.len()];
        for round in (0..rounds).rev() {
            centres.fill(0.0);
            for (edges, position) in self.inputs.iter().zip(&positions) {
                edges.iter().for_each(|&edge| centres[edge] += position / carriers[edge] as f64);
            }
            for (edges, position) in self.inputs.iter().zip(&mut positions) {
                *position = edges.iter().map(|&edge| centres[edge]).sum::<f64>() / edges.len().max(1) as f64;
            }
            if round % 8 == 0 {
                normalise(&mut positions, other);
            }
        }
        positions
    }
}

fn one_by_one(sequence: &[usize]) -> Order {
    let products = [sequence[0]].into_iter().chain(sequence.len()..);
    Order { pairs: products.zip(sequence[1..].iter().copied()).collect() }
}

/// Removes the mean and any part along `other`, and scales what is left to at most 1.
fn normalise(positions: &mut [f64], other: &[f64]) {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mean = positions.iter().sum::<f64>() / positions.len() as f64;
    let overlap = dot(positions, other) / dot(other, other).max(f64::MIN_POSITIVE);
    positions.iter_mut().zip(other).for_each(|(position, other)| *position -= mean + overlap * other);
    let reach = positions.iter().fold(f64::MIN_POSITIVE, |reach, position| position.abs().max(reach));
    positions.iter_mut().for_each(|position| *position /= reach);
}
