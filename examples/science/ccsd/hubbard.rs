//! The open Hubbard chain, with a hopping of one: its integrals, and its exact energy.

use crate::common::eigh;
use einsmith::ndarray::{Array2, Array4};
use einsmith::tensor;

/// The energy of two electrons on one site.
const U: f64 = 2.0;

/// The one-electron integrals, and the two-electron integrals `(pq|rs)` in chemists' order.
pub fn integrals(sites: usize) -> (Array2<f64>, Array4<f64>) {
    let hopping = Array2::from_shape_fn((sites, sites), |(p, q)| -f64::from(p.abs_diff(q) == 1));
    let mut repulsion = Array4::zeros([sites; 4]);
    tensor! { repulsion[p,p,p,p] = U; }
    (hopping, repulsion)
}

/// Diagonalises the Hamiltonian among the states with `pairs` electrons of each spin.
pub fn exact_energy(sites: usize, pairs: usize) -> f64 {
    let fillings: Vec<u32> = (0..1u32 << sites).filter(|filling| filling.count_ones() as usize == pairs).collect();
    let n = fillings.len();
    // A hop between neighbours passes no electron, so it has no fermionic sign.
    let is_hop = |moved: u32| moved != 0 && moved >> moved.trailing_zeros() == 0b11;
    let hop = Array2::from_shape_fn((n, n), |(a, b)| -f64::from(is_hop(fillings[a] ^ fillings[b])));
    let h = Array2::from_shape_fn((n * n, n * n), |(row, column)| match (row / n, row % n, column / n, column % n) {
        (up, down, ..) if row == column => U * f64::from((fillings[up] & fillings[down]).count_ones()),
        (up, down, up_, down_) if up == up_ => hop[[down, down_]],
        (up, down, up_, down_) if down == down_ => hop[[up, up_]],
        _ => 0.0,
    });
    eigh(&h).0[0]
}
