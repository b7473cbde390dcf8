//! The Hubbard chain.

use crate::operator::{Coupling, Operator, operator};
use einsmith::ndarray::{Array2, array};
use einsmith::symmetry::{Leg, Parity, U1};

/// The number of electrons, twice their spin along z, and the parity that makes them fermions.
pub type Electrons = (U1, U1, Parity);

fn electrons(number: i32, spin: i32) -> Electrons {
    (U1(number), U1(spin), if number % 2 == 0 { Parity::Even } else { Parity::Odd })
}

/// The states of a site: empty, up, down, and both, which is up created on down.
fn site() -> Leg<Electrons> {
    Leg::new([(0, 0), (1, 1), (1, -1), (2, 0)].map(|(number, spin)| (electrons(number, spin), 1)))
}

/// The electrons in each of those.
pub const OCCUPATIONS: [f64; 4] = [0.0, 1.0, 1.0, 2.0];

/// `repulsion` on each doubly occupied site, and `-hoppings[r] (c†[n] c[n+r+1] + h.c.)` for each site and spin.
pub fn hubbard(hoppings: &[f64], repulsion: f64) -> Operator<Electrons> {
    let mut create = [Array2::zeros((4, 4)), Array2::zeros((4, 4))];
    (create[0][[1, 0]], create[0][[3, 2]]) = (1.0, 1.0);
    (create[1][[2, 0]], create[1][[3, 1]]) = (1.0, -1.0);
    let mut couplings = Vec::new();
    for (create, spin) in create.into_iter().zip([1, -1]) {
        let destroy = create.t().to_owned();
        // The conjugate is `c†[m] c[n] = -c[n] c†[m]`.
        for (first, second, added) in [(-&create, destroy.clone(), 1), (destroy, create, -1)] {
            couplings.push(Coupling {
                first,
                second,
                charge: electrons(added, added * spin),
                strengths: hoppings.to_vec(),
            });
        }
    }
    operator(&site(), &Array2::from_diag(&array![0.0, 0.0, 0.0, repulsion]), &couplings)
}

/// The state of each site, with the electrons of each spin spread evenly, from opposite ends.
pub fn spread(sites: usize, up: usize, down: usize) -> Vec<usize> {
    let is_filled = |count: usize, n: usize| (n + 1) * count / sites - n * count / sites;
    (0..sites).map(|n| is_filled(up, n) + 2 * is_filled(down, sites - 1 - n)).collect()
}
