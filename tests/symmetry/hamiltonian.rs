//! The operands of an effective Hamiltonian, at any size.

use crate::draw::Element;
use einsmith::symmetry::{BlockTensor, Leg, Parity, U1};
use einsmith::tensor;
use fastrand::Rng;

/// A number of fermions.
pub type Number = (U1, Parity);

pub type State = BlockTensor<f64, Number, 4>;

pub struct Hamiltonian {
    left: BlockTensor<f64, Number, 3>,
    site: BlockTensor<f64, Number, 4>,
    right: BlockTensor<f64, Number, 3>,
}

/// Its charges rise from `lowest`.
fn leg(lowest: i32, extents: &[usize]) -> Leg<Number> {
    let charge = |count: i32| (U1(count), if count % 2 == 0 { Parity::Even } else { Parity::Odd });
    Leg::new((lowest..).map(charge).zip(extents.iter().copied()))
}

fn random<const R: usize>(legs: [Leg<Number>; R], rng: &mut Rng) -> BlockTensor<f64, Number, R> {
    BlockTensor::from_fn(legs, (U1(0), Parity::Even), |_| f64::draw(rng))
}

impl Hamiltonian {
    /// With a state, whose bonds have sectors of these extents.
    pub fn new(bond: &[usize]) -> (Self, State) {
        let (a, b, s, x, rng) =
            (leg(0, bond), leg(1, bond), leg(0, &[1, 1]), leg(-1, &[1, 2, 1]), &mut Rng::with_seed(3));
        let left = random([a.clone(), x.dual(), a.dual()], rng);
        let site = random([x.clone(), x.dual(), s.clone(), s.dual()], rng);
        let right = random([b.dual(), x, b.clone()], rng);
        (Self { left, site, right }, random([a, s.clone(), s, b.dual()], rng))
    }

    pub fn apply(&self, theta: &State, next: &mut State) {
        let Self { left: l, site: w, right: r } = self;
        tensor! { next[a,s,t,b] = l[a,x,c] * theta[c,p,q,d] * w[x,y,s,p] * w[y,z,t,q] * r[b,z,d]; }
    }
}
