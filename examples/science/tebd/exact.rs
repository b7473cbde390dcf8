//! The same evolution on all 2^n amplitudes, with no Trotter error and no truncation.

use einsmith::num_complex::Complex64;

/// Enough for full precision while `dt` times the energy is below 1.
const TAYLOR_TERMS: u32 = 18;

/// Bit `n` of an amplitude's position is set if spin `n` is down.
pub struct StateVector(Vec<Complex64>);

impl StateVector {
    pub fn neel(length: usize) -> Self {
        let odd_spins_down: usize = (1..length).step_by(2).map(|n| 1 << n).sum();
        Self((0..1 << length).map(|state| f64::from(state == odd_spins_down).into()).collect())
    }

    pub fn step(&mut self, dt: f64) {
        let mut term = self.0.clone();
        for order in 1..=TAYLOR_TERMS {
            let factor = -Complex64::I * dt / f64::from(order);
            term = (0..term.len()).map(|state| factor * hamiltonian_row(state, &term)).collect();
            self.0.iter_mut().zip(&term).for_each(|(sum, term)| *sum += term);
        }
    }

    pub fn magnetisations(&self) -> Vec<f64> {
        let down = |n| self.0.iter().enumerate().filter(move |(state, _)| state >> n & 1 == 1);
        (0..self.0.len().ilog2()).map(|n| 0.5 - down(n).map(|(_, x)| x.norm_sqr()).sum::<f64>()).collect()
    }
}

/// One amplitude of `H psi`. A bond's term is half the exchange of its spins, less a quarter.
fn hamiltonian_row(state: usize, psi: &[Complex64]) -> Complex64 {
    let exchanged = |n: u32| state ^ (((state >> n ^ state >> (n + 1)) & 1) * 0b11) << n;
    (0..psi.len().ilog2() - 1).map(|n| psi[exchanged(n)] / 2.0 - psi[state] / 4.0).sum()
}
