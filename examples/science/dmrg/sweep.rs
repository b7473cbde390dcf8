//! Sweeps a matrix product state towards the ground state.

use crate::common::Stopwatch;
use crate::contractions::{Contractions, Environment, Operator, Pair, Site};
use crate::lanczos::{Vector, lanczos};
use einsmith::{Truncation, tensor};

/// The residual of an eigenvector that is good enough.
const TOLERANCE: f64 = 1e-6;

/// A state of an open chain, with the environments to the left and right of each site.
pub struct Chain {
    w: Operator,
    sites: Vec<Site>,
    left: Vec<Environment>,
    right: Vec<Environment>,
}

impl Chain {
    /// Starts from alternating spins. The Hamiltonian is row 4, column 0 of the product of the `w`s.
    pub fn new<C: Contractions>(w: Operator, length: usize) -> Self {
        let one_hot = |len, hot| Site::from_shape_fn((1, len, 1), |(_, at, _)| f64::from(at == hot));
        let sites: Vec<_> = (0..length).map(|n| one_hot(2, n % 2)).collect();
        let (left, mut right) = (vec![one_hot(5, 4); length], vec![one_hot(5, 0); length]);
        for n in (1..length).rev() {
            right[n - 1] = C::grow_right(&right[n], &w, &sites[n]);
        }
        Self { w, sites, left, right }
    }

    /// Optimises each pair of sites from left to right and back, and returns the energy.
    pub fn sweep<C: Contractions>(&mut self, keep: Truncation, watch: &mut Stopwatch) -> f64 {
        let (pairs, mut energy) = (0..self.sites.len() - 1, 0.0);
        for n in pairs.clone() {
            let (_, pair) = self.optimise::<C>(n, watch);
            tensor! { let (u[a,s,k], sv[k], v[k,t,b]) = svd(pair[a,s,t,b], keep); }
            self.left[n + 1] = watch.time(|| C::grow_left(&self.left[n], &self.w, &u));
            (self.sites[n], self.sites[n + 1]) = (u, tensor!([k,t,b] = sv[k] * v[k,t,b]));
        }
        for n in pairs.rev() {
            let pair;
            (energy, pair) = self.optimise::<C>(n, watch);
            tensor! { let (u[a,s,k], sv[k], v[k,t,b]) = svd(pair[a,s,t,b], keep); }
            self.right[n] = watch.time(|| C::grow_right(&self.right[n + 1], &self.w, &v));
            (self.sites[n], self.sites[n + 1]) = (tensor!([a,s,k] = u[a,s,k] * sv[k]), v);
        }
        energy
    }

    fn optimise<C: Contractions>(&self, n: usize, watch: &mut Stopwatch) -> (f64, Pair) {
        let guess = watch.time(|| C::join(&self.sites[n], &self.sites[n + 1]));
        lanczos(guess, TOLERANCE, |psi| watch.time(|| C::apply(&self.left[n], &self.w, &self.right[n + 1], psi)))
    }
}

impl Vector for Pair {
    fn dot(&self, other: &Self) -> f64 {
        tensor!(self[a,s,t,b] * other[a,s,t,b])
    }

    fn scale(&mut self, factor: f64) {
        *self *= factor;
    }

    fn add_scaled(&mut self, factor: f64, other: &Self) {
        tensor! { self[a,s,t,b] += factor * other[a,s,t,b]; }
    }
}
