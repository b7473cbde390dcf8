//! Levin and Nave's tensor renormalisation of the square-lattice Ising model, and Onsager's solution.

use einsmith::ndarray::Array4;
use einsmith::{Truncation, tensor};
use std::f64::consts::{PI, SQRT_2};

/// Each step halves the number of sites, so the lattice has a million.
const STEPS: i32 = 20;

/// Temperatures, as multiples of the critical one, where the method is least exact.
pub const RATIOS: [f64; 11] = [0.5, 0.65, 0.8, 0.9, 0.95, 1.0, 1.05, 1.1, 1.2, 1.35, 1.5];

pub const BOND: usize = 16;

pub fn critical_temperature() -> f64 {
    2.0 / (1.0 + SQRT_2).ln()
}

/// The tensor `t[up, right, down, left]` whose network is the partition function.
fn site_tensor(temperature: f64) -> Array4<f64> {
    let (even, odd) = (temperature.recip().cosh().sqrt(), temperature.recip().sinh().sqrt());
    let half_bond = [[even, odd], [even, -odd]];
    tensor!([u,r,d,l]: Array4<_> = sum[s](half_bond[s,u] * half_bond[s,r] * half_bond[s,d] * half_bond[s,l]))
}

/// Cuts the sites of the two sublattices along different diagonals, and joins the four halves around a plaquette.
fn coarsen(t: &Array4<f64>, keep: Truncation) -> Array4<f64> {
    tensor! {
        let (ur[u,r,k], even[k], dl[k,d,l]) = svd(t[u,r,d,l], keep);
        let (lu[l,u,k], odd[k], rd[k,r,d]) = svd(t[u,r,d,l], keep);
        let plaquette[u,r,d,l] = rd[u,a,e] * dl[r,b,a] * lu[c,b,d] * ur[e,c,l];
        let even[k] = sqrt(even[k]);
        let odd[k] = sqrt(odd[k]);
        [u,r,d,l] = plaquette[u,r,d,l] * odd[u] * even[r] * odd[d] * even[l]
    }
}

/// The free energy of one site.
pub fn free_energy(temperature: f64, bond: usize) -> f64 {
    let (mut t, mut log_z) = (site_tensor(temperature), 0.0);
    for step in 1..=STEPS {
        t = coarsen(&t, Truncation::rank(bond));
        tensor! {
            let trace = t[u,r,u,r];
            t[u,r,d,l] = t[u,r,d,l] / trace;
        }
        log_z += trace.ln() / 2f64.powi(step);
    }
    -temperature * log_z
}

/// Onsager's integral, by the midpoint rule.
pub fn exact_free_energy(temperature: f64) -> f64 {
    const POINTS: i32 = 10_000;
    let s = (2.0 / temperature).sinh().powi(2);
    let integrand = |angle: f64| (1.0 + s + (1.0 + s * s - 2.0 * s * (2.0 * angle).cos()).sqrt()).ln();
    let sum: f64 = (0..POINTS).map(|n| integrand(PI * (f64::from(n) + 0.5) / f64::from(POINTS))).sum();
    -temperature * (2f64.ln() + sum / f64::from(POINTS)) / 2.0
}
