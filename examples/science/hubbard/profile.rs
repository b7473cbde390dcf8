//! Measures a state along its chain.

use crate::sweep::Site;
use einsmith::ndarray::{Array2, aview1};
use einsmith::symmetry::{BlockTensor, Charge};
use einsmith::tensor;

pub struct Profile {
    /// On each site.
    pub densities: Vec<f64>,
    /// The von Neumann entropy of a cut at each bond.
    pub entropies: Vec<f64>,
}

/// The first of the `sites` must hold the norm, as it does after a sweep.
pub fn profile<Q: Charge>(sites: &[Site<Q>], occupations: &[f64]) -> Profile {
    let (site, diagonal) = (&sites[0].legs()[1], Array2::from_diag(&aview1(occupations)));
    let number = BlockTensor::from_dense([site.clone(), site.dual()], Q::ZERO, &diagonal).expect("it is diagonal");
    let density =
        |centre: &Site<Q>| centre.inner(&tensor!([a,s,b] = number[s,p] * centre[a,p,b])) / centre.inner(centre);
    let mut centre = sites[0].clone();
    let (mut densities, mut entropies) = (vec![density(&centre)], Vec::new());
    for next in &sites[1..] {
        tensor! { let (_[a,s,k], sv[k], v[k,b]) = svd(centre[a,s,b]); }
        let norm = sv.norm();
        let weights = sv.iter().map(|value| (value / norm).powi(2)).filter(|&weight| weight > 0.0);
        entropies.push(weights.map(|weight| -weight * weight.ln()).sum());
        centre = tensor!([k,t,c] = sv[k] * v[k,b] * next[b,t,c]);
        densities.push(density(&centre));
    }
    Profile { densities, entropies }
}
