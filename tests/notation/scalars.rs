//! Scalar factors, literals, division, conjugation, and real with complex.

use crate::support::{assert_each, assert_near, complex, real, sum};
use einsmith::tensor;
use num_complex::{Complex32, Complex64};
use std::f64::consts::PI;

#[test]
fn any_factor_without_labels_is_a_scalar() {
    let (v, coef, pair, n) = ([1.0, 2.0], [3.0, 4.0], (5.0f64, 0), 4usize);
    let reference = &&6.0f64;
    assert_eq!(tensor!([i] = 2.5e1 * v[i] * 2f64), [50.0, 100.0]);
    assert_eq!(tensor!([i] = std::f64::consts::PI * v[i]), [PI, 2.0 * PI]);
    assert_eq!(tensor!([i] = v[i] * pair.0 * reference * **reference), [180.0, 360.0]);
    assert_eq!(tensor!([i] = f64::sqrt(4.0) * pair.0.powi(2) * v[i]), [50.0, 100.0]);
    assert_eq!(tensor!([i] = (pair.0 - 1) * (pair.0 % 3.0) * (pair.0 + 4.0).sqrt() * v[i]), [24.0, 48.0]);
    assert_eq!(tensor!([i] = { coef[0] } * v[i] * coef[{ 1 }]), [12.0, 24.0]);
    assert_eq!(tensor!([i] = v[i] / n as f64 + v[i] / (n as f64) * (n - 1) as f64), v);
}

#[test]
fn scalars_and_signs_stand_anywhere() {
    let (a, v, x) = ([[1, 2], [3, 4]], [1, 10], 3);
    let results = [
        tensor!([i] = -x * a[i,j] * v[j]),
        tensor!([i] = a[i,j] * -x * v[j]),
        tensor!([i] = a[i,j] * -(v[j] * x)),
        tensor!([i] = - - -a[i,j] * v[j] * x),
        tensor!([i] = a[i,j] * v[j] - -(-4) * a[i,j] * v[j]),
    ];
    assert_eq!(results, [[-63, -129]; 5]);
}

#[test]
fn a_literal_has_the_real_type_of_the_operands_or_else_of_the_destination() {
    let (single, z) = ([1.0f32, 2.0], [Complex32::new(2.0, 4.0)]);
    assert_eq!(tensor!([i] = (1 / 2) * single[i] + 3), [3.5, 4.0]);
    assert_eq!(tensor!([i] = z[i] / 2 * 0.5), [Complex32::new(0.5, 1.0)]);
    assert_eq!(tensor!(sum[i](0.1 * single[i])), 0.1f32 * 3.0);
    let (mut floats, mut integers, mut large) = ([0.0f32; 2], [0u8; 2], 0u64);
    tensor! {
        floats[i] = 7 / 2;
        integers[i] = 7 / 2;
        large = 18_446_744_073_709_551_615;
    }
    assert_eq!((floats, integers, large), ([3.5; 2], [3; 2], u64::MAX));
}

#[test]
fn division_takes_the_product_to_its_left_after_its_sums() {
    let (v, w, a) = ([3, 5], [1, 3], [[1, 2], [3, 4]]);
    assert_eq!(tensor!(v[i] * v[i] / 4), 8);
    assert_eq!(tensor!(v[i] / 2 * w[i]), 7);
    assert_eq!(tensor!(v[i] * (w[i] / 2)), 5);
    assert_eq!(tensor!([i] = 3 * v[i] / 2), [4, 7]);
    assert_eq!(tensor!([i] = v[i] / 2 * 3), [3, 6]);
    assert_eq!(tensor!([i] = 3 / 2 * v[i]), [3, 5]);
    assert_eq!(tensor!([i] = -v[i] / 2 / 2), [0, -1]);
    assert_eq!(tensor!([i] = (v[i] + w[i]) / 2 + v[i] / 2 + w[i] / 2), [3, 7]);
    assert_eq!(tensor!(a[i,j] * v[j] / 2 * w[i]), 48);
    assert_eq!(tensor!(sum[i](v[i]) / 2), 4);
    let mut c = [7, 9];
    tensor! { c[i] -= c[i] / 2 * 3; }
    assert_eq!(c, [-2, -3]);
}

#[test]
fn division_inside_sum_comes_before_that_sum() {
    let (v, a) = ([3, 5], [[1, 2], [3, 4]]);
    assert_eq!(tensor!(sum[i](v[i] / 2)), 3);
    assert_eq!(tensor!(sum[i](a[i,j] * v[j] / 2)), 20);
    assert_eq!(tensor!(sum[i](2 * (v[i] / 2)) * sum[i](sum[j](a[i,j]) / 2)), 24);
    assert_eq!(tensor!([i] = sum[j](a[i,j] * v[j] / 2)), [6, 14]);
    assert_eq!(tensor!(sum[i]([3.0, 5.0][i] / 2)), 4.0);
}

#[test]
fn conj_covers_any_subexpression() {
    let (a, b, v, z) = (complex((2, 3)), complex((2, 3)), complex(3), Complex64::new(0.5, -2.0));
    let got = tensor!([i] = conj(z * (a[i,j] - conj(b[i,j])) * v[j] / (z + 1)) * conj(z));
    assert_each(&got, &[2], |i| (z * sum(3, |j| (a[[i, j]] - b[[i, j]].conj()) * v[j]) / (z + 1.0)).conj() * z.conj());
    assert_eq!(tensor!([j] = conj(conj(v[j]))), v);
    assert_eq!(tensor!([i] = conj(-2 * [1, 2][i])), [-2, -4]);
}

#[test]
fn real_mixes_with_complex_in_any_place() {
    let (r, z, x) = (real((2, 3)), complex((3, 4)), 0.25);
    let product = |i, j| sum(3, |k| r[[i, k]] * z[[k, j]]);
    assert_each(&tensor!([i,j] = x * r[i,k] * z[k,j]), &[2, 4], |(i, j)| x * product(i, j));
    assert_each(&tensor!([i,j] = conj(z[k,j]) * r[i,k] + r[i,{0}]), &[2, 4], |(i, j)| product(i, j).conj() + r[[i, 0]]);
    assert_near(tensor!(r[i,k] * r[i,k] * Complex64::I), Complex64::I * (&r * &r).sum());
}

#[test]
fn a_real_result_may_go_into_a_complex_destination() {
    let (r, mut c) = (real((2, 3)), complex((2, 2)));
    let old = c.clone();
    let gram = |i, j| sum(3, |k| r[[i, k]] * r[[j, k]]);
    tensor! { c[i,j] += r[i,k] * r[j,k]; }
    assert_each(&c, &[2, 2], |(i, j)| old[[i, j]] + gram(i, j));
    tensor! { c[i,j] = r[i,k] * r[j,k]; }
    assert_each(&c, &[2, 2], |(i, j)| gram(i, j).into());
}

#[test]
fn numbers_of_a_type_not_yet_inferred_take_that_of_the_rest() {
    let (x, v, single) = (2.0, [1.0, 2.0], [Complex32::new(1.0, 1.0); 2]);
    assert_eq!(tensor!(x * v[i] * single[i]), Complex32::new(6.0, 6.0));
}

#[test]
fn a_real_divisor_of_any_size_divides_a_complex_number() {
    let (z, huge) = (vec![Complex64::new(1e300, -2e300); 20], 1e300);
    assert_each(&tensor!([i] = z[i] / huge), &[20], |_| Complex64::new(1.0, -2.0));
}
