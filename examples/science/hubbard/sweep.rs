//! Two-site DMRG for any conserved charge, on bosons or fermions.

use crate::lanczos::{Vector, lanczos};
use crate::operator::Operator;
use einsmith::symmetry::{BlockTensor, Charge, Leg};
use einsmith::{Truncation, tensor};

/// One site of the state: `[left, site, right]`, of which only `right` is a bra.
pub type Site<Q> = BlockTensor<f64, Q, 3>;
/// Two sites as one: `[left, site, site, right]`.
pub type Pair<Q> = BlockTensor<f64, Q, 4>;
/// All the sites on one side, with the Hamiltonian between two copies of them: `[out, operator, in]`.
pub type Environment<Q> = BlockTensor<f64, Q, 3>;

/// A discarded weight that is only rounding.
pub const CUTOFF: f64 = 1e-28;

/// A state of an open chain, with the environments to the left and right of each site.
pub struct Chain<Q> {
    pub w: Operator<Q>,
    pub sites: Vec<Site<Q>>,
    pub left: Vec<Environment<Q>>,
    pub right: Vec<Environment<Q>>,
    /// The residual of an eigenvector that is good enough.
    pub tolerance: f64,
}

#[derive(Default)]
pub struct Sweep {
    pub energy: f64,
    /// The most weight that one truncation dropped.
    pub discarded: f64,
    /// How often the effective Hamiltonian was applied.
    pub applications: usize,
}

impl<Q: Charge> Chain<Q> {
    /// Starts with site `n` in sector `states[n]`. A bond's charge is that of all the sites to its left.
    pub fn new(w: Operator<Q>, states: &[usize]) -> Self {
        let ([channels, _, site, _], length) = (w.legs(), states.len());
        let (bond, mut charge) = (|charge: &Q| Leg::new([(charge.clone(), 1)]), Q::ZERO);
        let mut sites = Vec::new();
        for &state in states {
            let before = bond(&charge);
            charge = charge.checked_add(&site.sectors()[state].0).expect("the total charge fits its type");
            sites.push(one_hot([before, site.clone(), bond(&charge).dual()], [0, state, 0]));
        }
        let (first, last) = (bond(&Q::ZERO), bond(&charge));
        let left = vec![one_hot([first.clone(), channels.dual(), first.dual()], [0, 0, 0]); length];
        // The identity is a ket and then a bra. Turned round, it has a sign if the total charge is odd.
        let end = one_hot([last.clone(), channels.clone(), last.dual()], [0, channels.extent() - 1, 0]);
        let mut right = vec![tensor!([b,z,d] = end[d,z,b]); length];
        for n in (1..length).rev() {
            right[n - 1] = grow_right(&right[n], &w, &sites[n]);
        }
        Self { w, sites, left, right, tolerance: 1e-10 }
    }

    /// Optimises each pair of sites from left to right and back, which leaves the norm on the first site.
    pub fn sweep(&mut self, bond: usize) -> Sweep {
        let (pairs, mut sweep) = (0..self.sites.len() - 1, Sweep::default());
        pairs.clone().for_each(|n| self.move_right(n, bond, &mut sweep));
        pairs.rev().for_each(|n| self.move_left(n, bond, &mut sweep));
        sweep
    }

    pub fn move_right(&mut self, n: usize, bond: usize, sweep: &mut Sweep) {
        let (pair, keep) = (self.optimise(n, sweep), Truncation::rank(bond).cutoff(CUTOFF));
        tensor! { let (u[a,s,k], sv[k], v[k,t,b], discarded) = svd(pair[a,s,t,b], keep); }
        self.left[n + 1] = grow_left(&self.left[n], &self.w, &u);
        (self.sites[n], self.sites[n + 1]) = (u, tensor!([k,t,b] = sv[k] * v[k,t,b]));
        sweep.discarded = sweep.discarded.max(discarded);
    }

    fn move_left(&mut self, n: usize, bond: usize, sweep: &mut Sweep) {
        let (pair, keep) = (self.optimise(n, sweep), Truncation::rank(bond).cutoff(CUTOFF));
        tensor! { let (u[a,s,k], sv[k], v[k,t,b], discarded) = svd(pair[a,s,t,b], keep); }
        self.right[n] = grow_right(&self.right[n + 1], &self.w, &v);
        (self.sites[n], self.sites[n + 1]) = (tensor!([a,s,k] = u[a,s,k] * sv[k]), v);
        sweep.discarded = sweep.discarded.max(discarded);
    }

    fn optimise(&self, n: usize, sweep: &mut Sweep) -> Pair<Q> {
        let (energy, pair) = lanczos(join(&self.sites[n], &self.sites[n + 1]), self.tolerance, |psi| {
            sweep.applications += 1;
            apply(&self.left[n], &self.w, &self.right[n + 1], psi)
        });
        sweep.energy = energy;
        pair
    }
}

fn one_hot<Q: Charge>(legs: [Leg<Q>; 3], sectors: [usize; 3]) -> BlockTensor<f64, Q, 3> {
    let mut tensor = BlockTensor::zeros(legs, Q::ZERO);
    tensor.block_mut(sectors).expect("the charges add up")[[0, 0, 0]] = 1.0;
    tensor
}

pub fn join<Q: Charge>(first: &Site<Q>, second: &Site<Q>) -> Pair<Q> {
    tensor!([a,s,t,b] = first[a,s,c] * second[c,t,b])
}

pub fn apply<Q: Charge>(l: &Environment<Q>, w: &Operator<Q>, r: &Environment<Q>, psi: &Pair<Q>) -> Pair<Q> {
    tensor!([a,s,t,b] = l[a,x,c] * psi[c,p,q,d] * w[x,y,s,p] * w[y,z,t,q] * r[b,z,d])
}

fn grow_left<Q: Charge>(l: &Environment<Q>, w: &Operator<Q>, site: &Site<Q>) -> Environment<Q> {
    tensor!([b,y,d] = l[a,x,c] * conj(site[a,s,b]) * w[x,y,s,p] * site[c,p,d])
}

fn grow_right<Q: Charge>(r: &Environment<Q>, w: &Operator<Q>, site: &Site<Q>) -> Environment<Q> {
    // From this side a ket meets its bra in the other order, which for an odd one gives a -1. The twist cancels it.
    let mut twisted = site.clone();
    twisted.twist(1);
    tensor!([a,x,c] = r[b,y,d] * conj(twisted[a,s,b]) * w[x,y,s,p] * site[c,p,d])
}

impl<Q: Charge> Vector for Pair<Q> {
    fn dot(&self, other: &Self) -> f64 {
        self.inner(other)
    }

    fn scale(&mut self, factor: f64) {
        tensor! { self[a,s,t,b] = factor * self[a,s,t,b]; }
    }

    fn add_scaled(&mut self, factor: f64, other: &Self) {
        tensor! { self[a,s,t,b] += factor * other[a,s,t,b]; }
    }
}
