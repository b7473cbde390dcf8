//! The four contractions of two-site DMRG.

use einsmith::ndarray::{Array3, Array4};
use einsmith::tensor;

/// One site of the Hamiltonian: `[left, right, bra, ket]`.
pub type Operator = [[[[f64; 2]; 2]; 5]; 5];
/// One site of the state: `[left, spin, right]`.
pub type Site = Array3<f64>;
/// Two sites as one: `[left, spin, spin, right]`.
pub type Pair = Array4<f64>;
/// All the sites on one side, with the Hamiltonian between bra and ket: `[bra, operator, ket]`.
pub type Environment = Array3<f64>;

/// A trait only so that `--by-hand` can swap them for a comparison.
pub trait Contractions {
    fn join(first: &Site, second: &Site) -> Pair;
    fn apply(l: &Environment, w: &Operator, r: &Environment, psi: &Pair) -> Pair;
    fn grow_left(l: &Environment, w: &Operator, site: &Site) -> Environment;
    fn grow_right(r: &Environment, w: &Operator, site: &Site) -> Environment;
}

pub struct Einsmith;

impl Contractions for Einsmith {
    fn join(first: &Site, second: &Site) -> Pair {
        tensor!([a,s,t,b] = first[a,s,c] * second[c,t,b])
    }

    fn apply(l: &Environment, w: &Operator, r: &Environment, psi: &Pair) -> Pair {
        tensor!([a,s,t,b] = l[a,x,c] * psi[c,p,q,d] * w[x,y,s,p] * w[y,z,t,q] * r[b,z,d])
    }

    fn grow_left(l: &Environment, w: &Operator, site: &Site) -> Environment {
        tensor!([b,y,d] = l[a,x,c] * site[a,s,b] * w[x,y,s,p] * site[c,p,d])
    }

    fn grow_right(r: &Environment, w: &Operator, site: &Site) -> Environment {
        tensor!([a,x,c] = r[b,y,d] * site[a,s,b] * w[x,y,s,p] * site[c,p,d])
    }
}
