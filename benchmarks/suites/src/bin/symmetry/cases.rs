//! The two chains, and einsmith's runs on them.

use crate::model::{Electrons, hubbard, spread};
use crate::operator::{Coupling, Operator, operator};
use crate::structure::Structure;
use crate::sweep::{Chain, Sweep, apply, join};
use einsmith::symmetry::{Charge, Leg, U1};
use ndarray::{Array2, array};

/// After so many sweeps from a Néel state, the bonds are full and the energies have settled.
pub const SETTLING_SWEEPS: u32 = 5;

pub trait Model {
    type Charge: Charge;
    const NAME: &str;
    const SITES: usize;
    /// Hubbard's U. Spins have none.
    const REPULSION: Option<f64>;
    /// What [`Self::numbers`] are.
    const CHARGE_NAMES: &[&str];

    fn numbers(charge: &Self::Charge) -> Vec<i32>;
    fn operator() -> Operator<Self::Charge>;
    /// The sector of each site in a Néel state.
    fn neel() -> Vec<usize>;
}

pub struct Heisenberg;

impl Model for Heisenberg {
    type Charge = U1;
    const NAME: &str = "heisenberg";
    const SITES: usize = 32;
    const REPULSION: Option<f64> = None;
    const CHARGE_NAMES: &[&str] = &["2*Sz"];

    fn numbers(spin: &U1) -> Vec<i32> {
        vec![spin.0]
    }

    fn operator() -> Operator<U1> {
        let (z, raise) = (array![[-0.5, 0.0], [0.0, 0.5]], array![[0.0, 0.0], [1.0, 0.0]]);
        let lower = raise.t().to_owned();
        let couplings = [(&raise, &lower, 2, 0.5), (&lower, &raise, -2, 0.5), (&z, &z, 0, 1.0)];
        let couplings = couplings.map(|(first, second, spin, strength)| Coupling {
            first: first.clone(),
            second: second.clone(),
            charge: U1(spin),
            strengths: vec![strength],
        });
        operator(&Leg::new([(U1(-1), 1), (U1(1), 1)]), &Array2::zeros((2, 2)), &couplings)
    }

    fn neel() -> Vec<usize> {
        (0..Self::SITES).map(|n| n % 2).collect()
    }
}

pub struct Hubbard;

const REPULSION: f64 = 4.0;

impl Model for Hubbard {
    type Charge = Electrons;
    const NAME: &str = "hubbard";
    const SITES: usize = 16;
    const REPULSION: Option<f64> = Some(REPULSION);
    const CHARGE_NAMES: &[&str] = &["N", "2*Sz"];

    fn numbers((number, spin, _): &Electrons) -> Vec<i32> {
        vec![number.0, spin.0]
    }

    fn operator() -> Operator<Electrons> {
        hubbard(&[1.0], REPULSION)
    }

    fn neel() -> Vec<usize> {
        spread(Self::SITES, Self::SITES / 2, Self::SITES / 2)
    }
}

/// A run at one bond.
pub struct Case<M: Model> {
    pub name: String,
    pub bond: usize,
    pub chain: Chain<M::Charge>,
    sweeps: u32,
}

impl<M: Model> Case<M> {
    pub fn new(bond: usize) -> Self {
        Self { name: format!("{}_{bond}", M::NAME), bond, chain: Chain::new(M::operator(), &M::neel()), sweeps: 0 }
    }

    pub fn sweep(&mut self) -> Sweep {
        self.sweeps += 1;
        self.chain.sweep(self.bond)
    }

    /// The sectors of each bond.
    pub fn bonds(&self) -> Vec<Vec<(M::Charge, usize)>> {
        self.chain.sites.iter().map(|site| site.legs()[0].sectors()).collect()
    }

    /// The effective Hamiltonian and its vectors in the middle of the chain, once the run has settled.
    pub fn middle_bond(&mut self) -> Structure {
        while self.sweeps < SETTLING_SWEEPS {
            self.sweep();
        }
        let middle = M::SITES / 2 - 1;
        (0..middle).for_each(|n| self.chain.move_right(n, self.bond, &mut Sweep::default()));
        let Chain { w, sites, left, right, .. } = &self.chain;
        let (l, r) = (&left[middle], &right[middle + 1]);
        // Only the guess lacks the blocks that truncation emptied.
        Structure::of::<M>(l, w, r, &apply(l, w, r, &join(&sites[middle], &sites[middle + 1])))
    }
}
