//! The open Hubbard chain, with a hopping of one: its integrals, and its exact energy.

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
    let shared = Array2::from_shape_fn((n, n), |(up, down)| f64::from((fillings[up] & fillings[down]).count_ones()));
    // The fillings of spin up are `a` and `c`, and those of spin down `b` and `d`.
    tensor! {
        let h[a,b,c,d] = hop[a,c] * #delta[b,d] + #delta[a,c] * hop[b,d] + U * shared[a,b] * #delta[a,c] * #delta[b,d];
        let (levels[k], _states[a,b,k]) = eigh[a,b; c,d](h[a,b,c,d]);
    }
    levels[0]
}
