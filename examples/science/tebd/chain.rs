//! A chain of spins 1/2 as a matrix product state, and its steps in time.

use einsmith::ndarray::{Array2, Array3, Array4};
use einsmith::num_complex::Complex64;
use einsmith::{Truncation, tensor};

/// An operator on two neighbours: `[bra, bra, ket, ket]`.
pub type Gate = Array4<Complex64>;

/// A spin is 0 for up and 1 for down.
const SZ: [f64; 2] = [0.5, -0.5];

/// `exp(-i h dt / 2)`, where `h = Sz Sz + (S+ S- + S- S+) / 2` is one bond of the Heisenberg chain.
pub fn half_step(dt: f64) -> Gate {
    let (z, raise) = ([[0.5, 0.0], [0.0, -0.5]], [[0.0, 1.0], [0.0, 0.0]]);
    let exponent = -Complex64::I * dt / 2.0;
    tensor! {
        let h[s,t,p,q] = z[s,p] * z[t,q] + (raise[s,p] * raise[q,t] + raise[p,s] * raise[t,q]) / 2;
        [s,t,p,q]: Gate = expm[s,t; p,q](exponent * h[s,t,p,q])
    }
}

/// Between steps, all sites but the first are isometries towards the right, so that each truncation is the best.
#[derive(Clone)]
pub struct Chain {
    /// Each is `[left, spin, right]`.
    sites: Vec<Array3<Complex64>>,
    /// The sum of the weights that truncation has dropped.
    pub discarded: f64,
}

impl Chain {
    /// Alternating spins, of which the first is up.
    pub fn neel(length: usize) -> Self {
        let site = |n: usize| Array3::from_shape_fn((1, 2, 1), |(_, spin, _)| f64::from(spin == n % 2).into());
        Self { sites: (0..length).map(site).collect(), discarded: 0.0 }
    }

    /// A Trotter step of second order: half a step on each bond from left to right, and another on the way back.
    pub fn step(&mut self, gate: &Gate, keep: Truncation) {
        let bonds = 0..self.sites.len() - 1;
        for n in bonds.clone() {
            let (left, right) = (&self.sites[n], &self.sites[n + 1]);
            tensor! { let (u[a,s,k], sv[k], v[k,t,b], lost) = svd(gate[s,t,p,q] * left[a,p,c] * right[c,q,b], keep); }
            (self.sites[n], self.sites[n + 1]) = (u, tensor!([k,t,b] = sv[k] * v[k,t,b]));
            self.discarded += lost;
        }
        for n in bonds.rev() {
            let (left, right) = (&self.sites[n], &self.sites[n + 1]);
            tensor! { let (u[a,s,k], sv[k], v[k,t,b], lost) = svd(gate[s,t,p,q] * left[a,p,c] * right[c,q,b], keep); }
            (self.sites[n], self.sites[n + 1]) = (tensor!([a,s,k] = u[a,s,k] * sv[k]), v);
            self.discarded += lost;
        }
    }

    pub fn widest_bond(&self) -> usize {
        self.sites.iter().map(|site| site.dim().2).fold(1, usize::max)
    }

    /// The mean of `Sz` on each site.
    pub fn magnetisations(&self) -> Vec<f64> {
        let mut environment = Array2::<Complex64>::ones((1, 1));
        let measure = |site: &Array3<Complex64>| {
            tensor! { let density[s,b,d] = environment[a,c] * conj(site[a,s,b]) * site[c,s,d]; }
            environment = tensor!([b,d] = sum[s](density[s,b,d]));
            (tensor!(SZ[s] * density[s,b,b]) / tensor!(environment[b,b])).re
        };
        self.sites.iter().map(measure).collect()
    }
}
