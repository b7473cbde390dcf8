//! The energy of an infinite PEPS with the square's symmetry, by the corner transfer matrix renormalisation group.
//!
//! Every statement is on a tape, so the energy can be differentiated through all the steps.

use einsmith::ndarray::{Array1, Array2, Array3, Array4, Array5, Array6, array};
use einsmith::{Tape, Truncation, Var, tensor};

/// The Heisenberg bond `h[s,p; t,q]`, with every other spin turned by 180° about y, so that one tensor serves all sites.
pub fn heisenberg_bond() -> Array4<f64> {
    let x = array![[0.0, 0.5], [0.5, 0.0]];
    let iy = array![[0.0, 0.5], [-0.5, 0.0]];
    let z = array![[0.5, 0.0], [0.0, -0.5]];
    tensor!([s,p,t,q] = -x[s,t] * x[p,q] - iy[s,t] * iy[p,q] - z[s,t] * z[p,q])
}

/// The site `a[spin, up, left, down, right]`, made invariant under the mirrors of the square, and so under its turns.
fn symmetrise(tape: &Tape, a: &Var<Array5<f64>>) -> Var<Array5<f64>> {
    tensor! {
        #![tape(tape)]
        let a[s,u,l,d,r] = a[s,u,l,d,r] + a[s,u,r,d,l];
        let a[s,u,l,d,r] = a[s,u,l,d,r] + a[s,d,l,u,r];
        let a[s,u,l,d,r] = a[s,u,l,d,r] + a[s,l,u,r,d];
        let norm = a[s,u,l,d,r] * a[s,u,l,d,r];
        [s,u,l,d,r] = a[s,u,l,d,r] / norm.sqrt()
    }
}

/// What stands for the rest of the lattice: four equal corners and four equal edges around a site.
struct Environment {
    /// The diagonal of the corner transfer matrix.
    corner: Var<Array1<f64>>,
    /// Its middle label points at the site.
    edge: Var<Array3<f64>>,
}

impl Environment {
    /// A boundary that joins each bond of the ket to that of the bra.
    fn boundary(tape: &Tape, bond: usize) -> Self {
        let identity = Array2::eye(bond).into_shape_with_order((1, bond * bond, 1)).expect("the sizes match");
        Self { corner: tape.constant(array![1.0]), edge: tape.constant(identity) }
    }

    /// Absorbs a row and a column of sites on every side, and keeps the corner's `chi` largest eigenvalues.
    ///
    /// ```text
    /// corner --c-- edge -- a
    ///   |c          |u
    ///  edge --l--- bulk -- r
    ///   |b          |d
    /// ```
    fn grow(&self, tape: &Tape, bulk: &Var<Array4<f64>>, chi: usize) -> Self {
        let (Self { corner, edge }, keep) = (self, Truncation::rank(chi));
        tensor! {
            #![tape(tape)]
            let (corner[k], x[a,r,k]) = eigh[a,r; b,d](sum[c](corner[c] * edge[c,u,a] * edge[c,l,b]) * bulk[u,l,d,r], keep);
            let edge[j,d,k] = x[a,l,j] * edge[a,u,b] * bulk[u,l,d,r] * x[b,r,k];
            let corner[k] = corner[k] / sum[j](corner[j] * corner[j]).sqrt();
            let edge[j,d,k] = edge[j,d,k] / sum[a,u,b](edge[a,u,b] * edge[a,u,b]).sqrt();
        }
        Self { corner, edge }
    }

    /// The expectation of `h` on two neighbours. The right half of their density matrix mirrors the left.
    fn expect(&self, tape: &Tape, site: &Var<Array6<f64>>, h: &Array4<f64>) -> Var<f64> {
        let Self { corner, edge } = self;
        tensor! {
            #![tape(tape)]
            let side[a,l,b] = corner[a] * edge[a,l,b] * corner[b];
            let half[s,t,x,r,y] = side[a,l,b] * edge[a,u,x] * edge[b,d,y] * site[s,t,u,l,d,r];
            let rho[s,p,t,q] = half[s,t,x,r,y] * half[p,q,x,r,y];
            let trace = rho[s,p,s,p];
            rho[s,p,t,q] * h[s,p,t,q] / trace
        }
    }
}

/// The energy per site, after so many `steps` with an environment of bond `chi`.
pub fn energy(tape: &Tape, parameters: &Var<Array5<f64>>, h: &Array4<f64>, chi: usize, steps: usize) -> Var<f64> {
    let a = symmetrise(tape, parameters);
    tensor! {
        #![tape(tape)]
        let site[s,t,(u,u2),(l,l2),(d,d2),(r,r2)] = a[s,u,l,d,r] * a[t,u2,l2,d2,r2];
        let bulk[u,l,d,r] = site[s,s,u,l,d,r];
    }
    let mut environment = Environment::boundary(tape, a.value().dim().1);
    for _ in 0..steps {
        environment = environment.grow(tape, &bulk, chi);
    }
    let bond_energy = environment.expect(tape, &site, h);
    tensor!(#![tape(tape)] 2 * bond_energy)
}
