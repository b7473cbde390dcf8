//! The melting of Néel order in the open spin-1/2 Heisenberg chain, by time-evolving block decimation.
//!
//! After every step, each spin is checked against the exact evolution of the whole state vector.
//!
//!     cargo run --release --example tebd

mod chain;
mod exact;

use chain::{Chain, half_step};
use einsmith::Truncation;
use exact::StateVector;
use indicatif::ProgressBar;

const DT: f64 = 0.05;
const STEPS_PER_ROW: u64 = 10;

/// The order parameter: 1/2 at first.
fn staggered(magnetisations: &[f64]) -> f64 {
    magnetisations.iter().zip([1.0, -1.0].iter().cycle()).map(|(m, sign)| m * sign).sum::<f64>()
        / magnetisations.len() as f64
}

/// Returns the largest error of any spin at any time.
fn run(length: usize, bond: usize, steps: u64) -> f64 {
    let (gate, keep) = (half_step(DT), Truncation::rank(bond).cutoff(1e-14));
    let (mut chain, mut exact) = (Chain::neel(length), StateVector::neel(length));
    let (bar, mut error) = (ProgressBar::new(steps), 0.0);
    println!("{length} spins\ntime  staggered Sz       exact  bond  discarded");
    for step in bar.wrap_iter(1..=steps) {
        chain.step(&gate, keep);
        exact.step(DT);
        let (found, expected) = (chain.magnetisations(), exact.magnetisations());
        let errors = found.iter().zip(&expected).map(|(found, expected)| (found - expected).abs());
        error = errors.chain([error]).max_by(f64::total_cmp).expect("there is a spin");
        if step % STEPS_PER_ROW == 0 {
            let (time, found, expected) = (step as f64 * DT, staggered(&found), staggered(&expected));
            let (bond, discarded) = (chain.widest_bond(), chain.discarded);
            bar.suspend(|| println!("{time:4.1} {found:13.6} {expected:11.6} {bond:5} {discarded:10.1e}"));
        }
    }
    bar.finish_and_clear();
    error
}

fn main() {
    let error = run(16, 64, 100);
    println!("the largest error of any spin was {error:.1e}");
    assert!(error < 2e-4);
}

#[test]
fn follows_the_exact_evolution() {
    assert!(run(8, 12, 30) < 2e-4);
}

#[test]
fn a_narrow_bond_does_not() {
    assert!(run(8, 2, 30) > 2e-3);
}
