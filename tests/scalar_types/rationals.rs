use crate::check_chain;
use einsmith::num_complex::Complex;
use einsmith::{FromFloat, tensor};
use fastrand::Rng;
use num_rational::{Ratio, Rational64};
use std::panic::catch_unwind;

fn fraction(rng: &mut Rng) -> Rational64 {
    Ratio::new(rng.i64(-9..10), rng.i64(1..5))
}

#[test]
fn real_and_complex_fractions() {
    check_chain(fraction);
    check_chain(|rng| Complex::new(fraction(rng), fraction(rng)));
}

#[test]
fn literals_and_division_are_exact() {
    let v = [Rational64::new(1, 3), Rational64::new(-2, 7)];
    assert_eq!(tensor!([i] = 0.1 * v[i] - (1 / 2) * v[i] / 3), v.map(|x| x * Ratio::new(-1, 15)));
    let z = v.map(|x| Complex::new(x, x + 1));
    assert_eq!(tensor!([i] = 0.3 * v[i] * conj(z[i]) / 7), z.map(|z| z.conj() * z.re * Ratio::new(3, 70)));
}

#[test]
fn every_decimal_of_fifteen_digits_is_read_as_written() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..2000 {
        let (length, places) = (rng.u32(1..=15), rng.u32(0..24));
        let digits = rng.i128(0..10i128.pow(length));
        let literal: f64 = format!("{digits}e-{places}").parse().unwrap();
        assert_eq!(Ratio::new(digits, 10i128.pow(places)), FromFloat::from_float(literal));
    }
    assert_eq!(Ratio::new(1u8, 128), FromFloat::from_float(0.0078125));
    assert_eq!(Ratio::new(25 * 10i128.pow(29), 1), FromFloat::from_float(2.5e30));
}

#[test]
fn other_decimals_are_refused() {
    for literal in [1e-19, 1e19, 1e300, 5e-324, 0.1234567890123456] {
        let panic = catch_unwind(|| <Rational64 as FromFloat>::from_float(literal)).unwrap_err();
        assert!(panic.downcast_ref::<String>().unwrap().contains("cannot be read exactly as a `Ratio<i64>`"));
    }
}
