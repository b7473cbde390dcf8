//! Two-site DMRG for the open spin-1/2 Heisenberg chain.
//!
//! A short chain is checked against exact diagonalisation, and a long one against the Bethe ansatz.
//! `--by-hand` swaps the contractions for `ndarray` matrix products, to compare the time of a sweep.
//!
//!     cargo run --release --example dmrg [-- --by-hand]

mod by_hand;
#[path = "../common.rs"]
mod common;
mod contractions;
#[path = "../lanczos.rs"]
mod lanczos;
mod sweep;

use by_hand::ByHand;
use common::Stopwatch;
use contractions::{Contractions, Einsmith, Operator};
use einsmith::ndarray::Array2;
use einsmith::{Truncation, tensor};
use indicatif::ProgressIterator;
use sweep::Chain;

const SWEEPS: usize = 5;

/// The sum over neighbours of `Sz Sz + (S+ S- + S- S+) / 2`, as a matrix product operator.
fn heisenberg() -> Operator {
    let (one, z) = ([[1.0, 0.0], [0.0, 1.0]], [[0.5, 0.0], [0.0, -0.5]]);
    let (up, down) = (|x| [[0.0, x], [0.0, 0.0]], |x| [[0.0, 0.0], [x, 0.0]]);
    let mut w = Operator::default();
    [w[0][0], w[1][0], w[2][0], w[3][0]] = [one, up(1.0), down(1.0), z];
    [w[4][1], w[4][2], w[4][3], w[4][4]] = [down(0.5), up(0.5), z, one];
    w
}

fn ground_energy<C: Contractions>(length: usize, bond: usize) -> f64 {
    let (mut chain, keep) = (Chain::new::<C>(heisenberg(), length), Truncation::rank(bond));
    for _ in (1..SWEEPS).progress() {
        chain.sweep::<C>(keep, &mut Stopwatch::start());
    }
    let mut watch = Stopwatch::start();
    let energy = chain.sweep::<C>(keep, &mut watch);
    println!("{length} sites, bond {bond}: energy {energy:.10}; the last sweep took {}", watch.report());
    energy
}

/// Diagonalises the Hamiltonian among the states with half their spins up.
fn exact_energy(length: usize) -> f64 {
    let states: Vec<u32> = (0..1u32 << length).filter(|state| state.count_ones() as usize == length / 2).collect();
    let mut h = Array2::<f64>::zeros((states.len(), states.len()));
    for (row, state) in states.iter().enumerate() {
        for pair in (0..length - 1).map(|n| 0b11 << n) {
            if (state & pair).count_ones() == 1 {
                h[[row, row]] -= 0.25;
                h[[row, states.binary_search(&(state ^ pair)).unwrap()]] += 0.5;
            } else {
                h[[row, row]] += 0.25;
            }
        }
    }
    tensor! { let (levels[k], _states[i,k]) = eigh[i; j](h[i,j]); }
    levels[0]
}

fn run<C: Contractions>(short: usize, long: usize, bond: usize) {
    let (found, exact) = (ground_energy::<C>(short, 1 << (short / 2)), exact_energy(short));
    println!("exact diagonalisation: {exact:.10}");
    assert!((found - exact).abs() < 1e-9);

    // The ends cancel between two lengths, which leaves an error of about 0.4 / long^2.
    let per_bond = (ground_energy::<C>(long, bond) - ground_energy::<C>(long / 2, bond)) / (long / 2) as f64;
    let bethe = 0.25 - 2f64.ln();
    println!("energy per bond: {per_bond:.6}, against 1/4 - ln 2 = {bethe:.6}");
    assert!((per_bond - bethe).abs() < 0.5 / long.pow(2) as f64);
}

fn main() {
    match std::env::args().nth(1).as_deref() {
        None => run::<Einsmith>(12, 100, 48),
        Some("--by-hand") => run::<ByHand>(12, 100, 48),
        Some(other) => panic!("unknown argument `{other}`: the only one is `--by-hand`"),
    }
}

#[test]
fn finds_the_ground_state() {
    run::<Einsmith>(6, 12, 6);
}

#[test]
fn the_version_by_hand_finds_it_too() {
    assert!((ground_energy::<ByHand>(6, 8) - exact_energy(6)).abs() < 1e-9);
}
