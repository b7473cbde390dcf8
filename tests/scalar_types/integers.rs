use crate::check_chain;
use einsmith::num_complex::Complex;
use einsmith::tensor;

#[test]
fn signed_unsigned_and_gaussian() {
    check_chain(|rng| rng.i64(-200_000..200_000));
    check_chain(|rng| rng.u32(..200));
    check_chain(|rng| Complex::new(rng.i32(-99..99), rng.i32(-99..99)));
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
