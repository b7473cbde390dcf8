//! Each type of charge, through code that is generic over it and over the elements.

use crate::draw::{Draw, Element, parity, u1, z3};
use crate::reference::{ToModel, evaluate};
use einsmith::symmetry::{BlockTensor, Charge, Parity, U1, Zn};
use einsmith::{Float, tensor};
use fastrand::Rng;
use num_complex::{Complex32, Complex64};

/// An irreducible representation of a point group, as quantum chemistry has them. It is neither `Copy` nor ordered.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Irrep(u8);

impl Charge for Irrep {
    const ZERO: Self = Self(0);

    fn checked_add(&self, other: &Self) -> Option<Self> {
        Some(Self(self.0 ^ other.0))
    }

    fn checked_neg(&self) -> Option<Self> {
        Some(self.clone())
    }
}

/// A number of fermions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Electrons(i8);

impl Charge for Electrons {
    const ZERO: Self = Self(0);

    fn checked_add(&self, other: &Self) -> Option<Self> {
        self.0.checked_add(other.0).map(Self)
    }

    fn checked_neg(&self) -> Option<Self> {
        self.0.checked_neg().map(Self)
    }

    fn is_odd(&self) -> bool {
        self.0 % 2 != 0
    }
}

/// Goes through a factorisation and back.
fn updated<T: Float, Q: Charge>(a: &BlockTensor<T, Q, 3>, b: &BlockTensor<T, Q, 2>) -> BlockTensor<T, Q, 3> {
    tensor! {
        let (u[i,k], s[k], v[k,j,l]) = svd(a[i,m,l] * conj(b[j,m]) / 2);
        [l,j,i] = sum[k](u[i,k] * s[k] * v[k,j,l])
    }
}

fn check<T: Element, Q: Charge>(charge: fn(&mut Rng) -> Q) {
    for seed in 0..16 {
        let mut draw = Draw::new(seed, charge);
        let (a, b) = (draw.tensor::<T, 3>("imL"), draw.tensor("Jm"));
        let expected = evaluate("[l,j,i] = a[i,m,l] * conj(b[j,m]) / 2", &[("a", a.model()), ("b", b.model())]);
        let got = updated(&a, &b);
        got.model().assert_is(&expected, &format!("draw {seed}"));
        assert_eq!(got.total().checked_add(&b.total()), Some(a.total()));
    }
}

#[test]
fn the_built_in_charges() {
    check::<f64, _>(u1);
    check::<Complex64, _>(z3);
    check::<f32, _>(parity);
}

#[test]
fn tuples() {
    check::<Complex32, _>(|rng| (u1(rng), z3(rng)));
    check::<f64, _>(|rng| ((parity(rng), parity(rng)), u1(rng)));
}

#[test]
fn the_users_own() {
    check::<f64, _>(|rng| Irrep(rng.u8(..4)));
    check::<f64, _>(|rng| Electrons(rng.i8(0..3)));
}

#[test]
fn remainders_are_reduced() {
    assert_eq!([Zn::<3>::new(7), Zn::new(-2), Zn::new(1usize), Zn::new(i64::MIN)].map(Zn::get), [1; 4]);
    assert_eq!(Zn::<3>::new(2).checked_add(&Zn::new(2)), Some(Zn::new(1)));
    assert_eq!([Zn::<3>::new(0), Zn::new(1)].map(|own| own.checked_neg().unwrap().get()), [0, 2]);
}

#[test]
fn only_a_parity_makes_a_charge_odd() {
    assert!(!U1(1).is_odd() && !Zn::<2>::new(1).is_odd() && !(Parity::Odd, Parity::Odd).is_odd());
    assert!((U1(0), Parity::Odd).is_odd());
}
