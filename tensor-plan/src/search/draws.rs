//! Plausible extents for a network whose real ones are unknown.

use super::Graph;
use super::random::Random;
use alloc::collections::BTreeMap;
use alloc::{vec, vec::Vec};

impl Graph {
    /// Sets of sizes, indexed by edge. The first is all equal.
    #[inline]
    pub(super) fn draws(&self, count: usize, random: &mut Random) -> Vec<Vec<f64>> {
        let roles = self.roles();
        let draw = |number: usize| {
            let mut each = |low, high| (0..roles.len()).map(|_| random.log_uniform(low, high)).collect::<Vec<_>>();
            match number % 8 {
                _ if number == 0 => vec![16.0; roles.len()],
                1 | 3 | 5 => each(2.0, 128.0),
                2 | 4 | 6 => {
                    let palette = [(); 3].map(|()| random.log_uniform(2.0, 128.0));
                    roles.iter().map(|_| palette[random.below(3)]).collect()
                }
                _ => {
                    // As far apart as a physical, an operator and a bond dimension.
                    let palette = [(2.0, 8.0), (4.0, 64.0), (32.0, 2048.0)].map(|(a, b)| random.log_uniform(a, b));
                    let sizes: Vec<f64> = roles.iter().map(|_| palette[random.below(3)]).collect();
                    if number.is_multiple_of(8) { sizes } else { roles.iter().map(|&role| sizes[role]).collect() }
                }
            }
        };
        (0..count).map(draw).collect()
    }

    /// For each edge, the first that joins tensors of the same ranks. In real networks such edges tend to be equal.
    #[inline]
    fn roles(&self) -> Vec<usize> {
        let mut ranks: Vec<Vec<usize>> = self.open.iter().map(|&open| vec![0; usize::from(open)]).collect();
        for edges in &self.inputs {
            edges.iter().for_each(|&edge| ranks[edge].push(edges.len()));
        }
        let mut first = BTreeMap::new();
        let role = |(edge, mut ranks): (usize, Vec<usize>)| {
            ranks.sort_unstable();
            *first.entry(ranks).or_insert(edge)
        };
        ranks.into_iter().enumerate().map(role).collect()
    }
}
