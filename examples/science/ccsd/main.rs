//! Hartree-Fock, the four-index transform and coupled-cluster singles and doubles on a Hubbard chain.
//!
//! CCSD is exact for two electrons, so there it must match exact diagonalisation to 1e-8.
//!
//!     cargo run --release --example ccsd

mod amplitudes;
#[path = "../common.rs"]
mod common;
mod hubbard;

use common::Stopwatch;
use einsmith::ndarray::{Array1, Array2, Array4};
use einsmith::tensor;

/// Restricted Hartree-Fock: the energy, the orbital energies, and the orbitals as columns.
fn hartree_fock(h: &Array2<f64>, eri: &Array4<f64>, pairs: usize) -> (f64, Array1<f64>, Array2<f64>) {
    let mut density = Array2::<f64>::zeros(h.dim());
    for _ in 0..1000 {
        tensor! {
            let fock[p,q] = h[p,q] + density[r,s] * (2 * eri[p,q,r,s] - eri[p,r,q,s]);
            let (levels[i], orbitals[p,i]) = eigh[p; q](fock[p,q]);
            let step[p,q] = orbitals[p, i in ..pairs] * orbitals[q, i in ..pairs] - density[p,q];
        }
        if tensor!(sqrt(step[p,q] * step[p,q])) < 1e-12 {
            return (tensor!(density[p,q] * (h[p,q] + fock[p,q])), levels, orbitals);
        }
        tensor! { density[p,q] += 0.7 * step[p,q]; }
    }
    panic!("Hartree-Fock did not converge");
}

/// The Hartree-Fock and CCSD energies.
fn energies(sites: usize, electrons: usize, watch: &mut Stopwatch) -> (f64, f64) {
    let (h, eri) = hubbard::integrals(sites);
    let (reference, levels, c) = hartree_fock(&h, &eri, electrons / 2);

    // The planner finds the four quarter transforms: n^5 multiplications each, where one loop nest takes n^8.
    let eri = watch.time(|| tensor!([p,q,r,s] = c[a,p] * c[b,q] * c[e,r] * c[f,s] * eri[a,b,e,f]));

    // A spin orbital is an orbital and a spin, `m` or `n`.
    tensor! {
        #![extent(m = 2, n = 2)]
        let levels[(p,m)] = levels[p];
        let coulomb[(p,m), (q,n), (r,m_), (s,n_)] = #delta[m,m_] * #delta[n,n_] * eri[p,r,q,s];
    }
    let g = watch.time(|| tensor!([p,q,r,s] = coulomb[p,q,r,s] - coulomb[p,q,s,r]));
    (reference, reference + amplitudes::correlation_energy(&levels, &g, electrons, watch))
}

fn run(sites: usize, electrons: usize) {
    let mut watch = Stopwatch::start();
    let (reference, ccsd) = energies(sites, electrons, &mut watch);
    println!("{electrons} electrons on {sites} sites: {}", watch.report());
    let exact = hubbard::exact_energy(sites, electrons / 2);
    println!("  Hartree-Fock {reference:.10}, CCSD {ccsd:.10}, exact {exact:.10}");
    let tolerance = if electrons == 2 { 1e-8 } else { 0.03 * (reference - exact) };
    assert!((ccsd - exact).abs() < tolerance);
}

fn main() {
    for (sites, electrons) in [(6, 2), (10, 2), (6, 6), (8, 4)] {
        run(sites, electrons);
    }
}

#[test]
fn is_exact_for_two_electrons() {
    run(6, 2);
}

#[test]
fn recovers_the_correlation_of_four() {
    run(4, 4);
}
