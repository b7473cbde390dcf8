//! Generic code, integers, and users' own number types.

use crate::support::{assert_each, complex, real, sum};
use einsmith::{Field, FromFloat, FromInteger, Scalar, tensor};
use ndarray::{Array2, array};
use num_complex::Complex64;
use std::ops::{Add, Div, Mul, Neg, Sub};

fn generic<T: Field>(a: &Array2<T>, r: &Array2<T::Real>, x: T::Real, z: T) -> Array2<T> {
    tensor! {
        let gram[i,j] = r[i,k] * r[j,k] / x;
        let mut c[i,j] = -(1/2) * x * gram[i,k] * conj(a[k,j]) / z;
        c[i,j] -= a[i,j] / x * (z + 0.25);
        c[i,j] += gram[i,i] * r[i,{0}] * r[{0},j];
    }
    c
}

fn expected(a: &Array2<Complex64>, r: &Array2<f64>, x: f64, z: Complex64, (i, j): (usize, usize)) -> Complex64 {
    let gram = |i, j| sum(3, |k| r[[i, k]] * r[[j, k]]) / x;
    -0.5 * x * sum(2, |k| gram(i, k) * a[[k, j]].conj()) / z - a[[i, j]] / x * (z + 0.25)
        + gram(i, i) * r[[i, 0]] * r[[0, j]]
}

#[test]
fn any_statement_works_for_any_field() {
    let (a, r, x, z) = (complex((2, 3)), real((2, 3)), 1.5, Complex64::new(0.5, 2.0));
    assert_each(&generic(&a, &r, x, z), &[2, 3], |at| expected(&a, &r, x, z, at));
    assert_each(&generic(&r, &r, x, x), &[2, 3], |at| expected(&r.mapv(Into::into), &r, x, x.into(), at).re);
    let own = generic(&a.mapv(Cartesian), &r, x, Cartesian(z));
    assert_each(&own.mapv(|number| number.0), &[2, 3], |at| expected(&a, &r, x, z, at));
}

#[test]
fn sums_and_products_need_only_a_scalar() {
    fn cube<T: Scalar, const N: usize>(a: &[[T; N]; N]) -> T {
        tensor!(a[i,j] * conj(a[j,k]) * a[k,i] + a[i,i])
    }
    assert_eq!(cube(&[[1u8, 2], [0, 3]]), 32);
    assert_eq!(cube(&[[MaxPlus(1.0), MaxPlus(5.0)], [MaxPlus(2.0), MaxPlus(0.0)]]), MaxPlus(8.0));
}

#[test]
fn integers_are_exact_beyond_what_floats_hold() {
    let (large, ones) = (array![[(1i64 << 60) + 1, 2], [3, 4]], array![1, 1]);
    assert_eq!(tensor!([i] = large[i,j] * ones[j] - 1), array![(1 << 60) + 2, 6]);
    let gaussian = [num_complex::Complex::new(1i32, 2)];
    assert_eq!(tensor!(3 * conj(gaussian[i]) * gaussian[i]), 15.into());
}

#[test]
fn max_plus_numbers_find_the_longest_path() {
    let (first, second, third) = (real((7, 30)), real((30, 20)), real((20, 9)));
    let [a, b, c] = [&first, &second, &third].map(|weights| weights.mapv(MaxPlus));
    let toll = MaxPlus(-1.0);
    let best = tensor!([i,l] = toll * a[i,j] * b[j,k] * c[k,l]);
    assert_each(&best.mapv(|number| number.0), &[7, 9], |(i, l)| {
        let paths = ndarray::indices((30, 20)).into_iter().map(|(j, k)| first[[i, j]] + second[[j, k]] + third[[k, l]]);
        paths.fold(f64::NEG_INFINITY, f64::max) - 1.0
    });
    assert_eq!(tensor!([i, i] = [toll; 2][i]), [[toll, MaxPlus::zero()], [MaxPlus::zero(), toll]]);
    assert_eq!(tensor!(sum[i](Vec::<MaxPlus>::new()[i])), MaxPlus::zero());
}

#[test]
fn literals_reach_a_type_through_its_own_conversions() {
    assert_eq!(tensor!([i] = 2 * [MaxPlus(1.0), MaxPlus(-9.0)][i] + 0.5), [MaxPlus(3.0), MaxPlus(0.5)]);
}

/// Has no negation and no division, and its zero is not all zero bits.
#[derive(Clone, Copy, Debug, PartialEq)]
struct MaxPlus(f64);

/// Is complex, with a built-in type as its real type.
#[derive(Clone, Copy)]
struct Cartesian(Complex64);

macro_rules! operators {
    ($($type:ident: $operator:ident $method:ident $function:expr;)*) => {$(
        impl $operator for $type {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self($function(self.0, other.0))
            }
        }
    )*};
}

operators! {
    MaxPlus: Add add f64::max;
    MaxPlus: Mul mul f64::add;
    Cartesian: Add add Add::add;
    Cartesian: Sub sub Sub::sub;
    Cartesian: Mul mul Mul::mul;
    Cartesian: Div div Div::div;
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

impl FromInteger for MaxPlus {
    fn from_integer(literal: u128) -> Self {
        Self(literal as f64)
    }
}

impl FromFloat for MaxPlus {
    fn from_float(literal: f64) -> Self {
        Self(literal)
    }
}

impl Neg for Cartesian {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Scalar for Cartesian {
    type Real = f64;

    fn zero() -> Self {
        Self(Complex64::ZERO)
    }
    fn one() -> Self {
        Self(Complex64::ONE)
    }
    fn conj(self) -> Self {
        Self(self.0.conj())
    }
    fn from_real(real: f64) -> Self {
        Self(real.into())
    }
    fn real(self) -> f64 {
        self.0.re
    }
}
