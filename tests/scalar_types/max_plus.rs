use crate::check_chain;
use crate::steps::{check_permutations, check_sums};
use einsmith::{Scalar, tensor};
use std::ops::{Add, Mul};

/// A sum is the greater value and a product is the sum, so there is no negative and no literal.
#[derive(Clone, Copy, Debug, PartialEq)]
struct MaxPlus(f64);

impl Add for MaxPlus {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }
}

impl Mul for MaxPlus {
    type Output = Self;

    #[expect(clippy::suspicious_arithmetic_impl)]
    fn mul(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Scalar for MaxPlus {
    type Real = Self;

    fn zero() -> Self {
        Self(f64::NEG_INFINITY)
    }
    fn one() -> Self {
        Self(0.0)
    }
    fn conj(self) -> Self {
        self
    }
    fn from_real(real: Self) -> Self {
        real
    }
    fn real(self) -> Self {
        self
    }
}

#[test]
fn negative_weights_show_any_zero_made_of_zero_bits() {
    check_chain(|rng| MaxPlus(f64::from(rng.i32(-9999..0))));
}

#[test]
fn large_steps() {
    check_sums(|rng| MaxPlus(f64::from(rng.i32(-9999..0))));
    check_permutations(|rng| MaxPlus(f64::from(rng.i32(..))));
}

#[test]
fn the_heaviest_triangle_of_a_graph() {
    let none = f64::NEG_INFINITY;
    let edges = [[none, 1.0, 5.0], [2.0, none, 3.0], [4.0, 7.0, none]].map(|row| row.map(MaxPlus));
    assert_eq!(tensor!(edges[i,j] * edges[j,k] * edges[k,i]), MaxPlus(14.0));
}

#[test]
fn empty_sums_and_fresh_elements_are_its_zero() {
    let (empty, v) = (Vec::<MaxPlus>::new(), [MaxPlus(2.0), MaxPlus(3.0)]);
    assert_eq!(tensor!(empty[i] * empty[i]), MaxPlus::zero());
    assert_eq!(tensor!([i, i] = v[i]), [[v[0], MaxPlus::zero()], [MaxPlus::zero(), v[1]]]);
}
