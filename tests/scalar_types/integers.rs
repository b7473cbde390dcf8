use crate::check_chain;
use crate::steps::{check_permutations, check_sums};
use einsmith::ndarray::Array2;
use einsmith::num_complex::Complex;
use einsmith::tensor;

#[test]
fn signed_unsigned_and_gaussian() {
    check_chain(|rng| rng.i64(-200_000..200_000));
    check_chain(|rng| rng.u32(..200));
    check_chain(|rng| Complex::new(rng.i32(-99..99), rng.i32(-99..99)));
}

#[test]
fn sums_at_every_width_of_tile() {
    check_sums(|rng| rng.i16(-3..=3));
    check_sums(|rng| rng.i32(-99..99));
    check_sums(|rng| rng.i64(-200_000..200_000));
    check_sums(|rng| Complex::new(rng.i64(-9999..9999), rng.i64(-9999..9999)));
}

#[test]
fn permutations_keep_every_bit() {
    // As floats, half of these are NaNs, signalling ones included.
    check_permutations(|rng| rng.i32(..) | if rng.bool() { 0xFF << 23 } else { 0 });
    check_permutations(|rng| rng.i64(..) | if rng.bool() { 0x7FF << 52 } else { 0 });
    check_permutations(|rng| rng.i16(..));
}

#[test]
fn a_scaled_or_added_permutation_is_integer_arithmetic() {
    let a = Array2::from_shape_fn((37, 70), |(i, j)| 100 * i as i32 - j as i32);
    let mut c = tensor!([j, i] = 3 * a[i, j]);
    tensor! { c[j,i] += a[i,j]; }
    assert_eq!(c, &a.t() * 4);
}

#[test]
fn values_past_the_precision_of_floats_stay_exact() {
    let v: &[_] = &[(1i128 << 60) + 1, 3];
    assert_eq!(tensor!(v[i] * v[i]), (1 << 120) + (1 << 61) + 10);
}

#[test]
fn division_comes_after_the_sum() {
    let (ones, v) = (vec![1; 3], vec![1, 1, 3]);
    assert_eq!(tensor!(ones[i] * v[i] / 2), 2);
}

#[test]
#[should_panic(expected = "the literal 300 does not fit `u8`")]
fn a_literal_must_fit() {
    let v = [0u8; 2];
    tensor!([i] = 300 * v[i]);
}
