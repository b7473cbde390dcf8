//! Calls, methods, casts and `if`.

use crate::support::{assert_each, assert_near, complex, real, sum};
use einsmith::{explain, tensor};
use ndarray::{Array1, Array2, array};
use num_complex::Complex64;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

fn relu(x: f64) -> f64 {
    x.max(0.0)
}

#[test]
fn a_function_of_a_product_runs_block_by_block_at_the_kernels_speed() {
    for rows in [3, 5000] {
        let (x, w, bias) = (real((rows, 7)), real((7, 19)), real(19));
        let y = tensor!([n,j] = relu(x[n,i] * w[i,j] + bias[j]));
        assert_each(&y, &[rows, 19], |(n, j)| relu(sum(7, |i| x[[n, i]] * w[[i, j]]) + bias[j]));
        let plan = explain!([n,j] = relu(x[n,i] * w[i,j] + bias[j]));
        assert!(plan.to_string().contains("gemm") && plan.scratch_bytes() < 8 * 19 * 1000, "{plan}");
    }
}

#[test]
fn a_function_may_be_a_factor_of_a_product() {
    let (s, v, z) = (real((40, 23)), real((23, 17)), complex((23, 5)));
    assert_each(&tensor!([n,d] = exp(s[n,j]) * v[j,d] / 2), &[40, 17], |(n, d)| {
        sum(23, |j| s[[n, j]].exp() * v[[j, d]]) / 2.0
    });
    assert_each(&tensor!([n,d] = relu(s[n,j]) * conj(z[j,d].exp())), &[40, 5], |(n, d)| {
        sum(23, |j| relu(s[[n, j]]) * z[[j, d]].exp().conj())
    });
}

#[test]
fn a_call_without_labels_stays_plain_rust() {
    let (v, k, table) = (array![3.0, 4.0], 1, [9.0f64, 16.0]);
    assert_eq!(tensor!([i] = v[i] * table[k].sqrt()), array![12.0, 16.0]);
    assert_eq!(tensor!(sum[i](v[i] * v[i]).sqrt()), 5.0);
    assert_eq!(tensor!(sqrt(ndarray::arr0(4.0)[])), 2.0);
    assert_eq!(tensor!([i] = max(v[i], table[k] / 4.5 - 0.0).min(3.75)), array![16.0 / 4.5, 3.75]);
    assert_eq!(tensor!([i] = v[i] * if k > 0 { table[k] } else { 0.0 }), array![48.0, 64.0]);
}

#[test]
fn a_closure_or_a_negative_index_stays_plain_rust() {
    let (v, table, map) = ([3.0, 4.0], [1.0, 2.0, 4.0], Periodic([16.0]));
    assert_eq!(tensor!([k] = v[k] * (0..2).map(|k| table[k + 1]).sum::<f64>()), [18.0, 24.0]);
    assert_eq!(tensor!([k] = v[k] * map[-1].sqrt()), [12.0, 16.0]);
}

struct Periodic([f64; 1]);

impl std::ops::Index<i32> for Periodic {
    type Output = f64;

    fn index(&self, place: i32) -> &f64 {
        &self.0[place.rem_euclid(1) as usize]
    }
}

#[test]
fn plain_arguments_are_evaluated_once() {
    let (calls, x) = (AtomicUsize::new(0), real(500));
    let next = || calls.fetch_add(1, Relaxed) as f64 + 2.0;
    let scaled = |x: f64, by: f64, table: &[f64]| x * by + table[1];
    let table = vec![0.0, 5.0];
    assert_each(&tensor!([i] = scaled(x[i], next(), &table)), &[500], |i| 2.0 * x[i] + 5.0);
    assert_each(&tensor!([i] = abs(x[i]).powf(next())), &[500], |i| x[i].abs().powi(3));
    assert_eq!(calls.into_inner(), 2);
}

#[test]
fn calls_methods_fields_and_casts_may_change_the_type() {
    struct Model(f32);
    impl Model {
        fn act(&self, x: f64) -> (f32, bool) {
            (x as f32 * self.0, x > 0.0)
        }
    }
    let (x, model, counts) = (real(1300), Model(2.0), array![1u8, 2, 255]);
    assert_eq!(tensor!([i] = model.act(x[i]).0 + 1), x.mapv(|x| x as f32 * 2.0 + 1.0));
    assert_eq!(tensor!([i] = (10 * x[i]).floor() as i32 * 2), x.mapv(|x| (10.0 * x).floor() as i32 * 2));
    assert_eq!(tensor!(sum[i]((x[i] > 0.0) as usize)), x.iter().filter(|&&x| x > 0.0).count());
    assert_eq!(tensor!([i] = counts[i] as f64 / 2), array![0.5, 1.0, 127.5]);
    assert_each(&tensor!([i] = Complex64::new(x[i], 2 * x[i]) * x[i]), &[1300], |i| {
        Complex64::new(x[i], 2.0 * x[i]) * x[i]
    });
    assert_eq!(tensor!([i] = f64::atan2(x[i], 0.5)), x.mapv(|x| x.atan2(0.5)));
}

#[test]
fn a_users_names_do_not_meet_the_expansions() {
    fn gradient(x: f64) -> f64 {
        x + 1.0
    }
    let (one, math, old, x) = (|x: f64| 2.0 * x, 3.0, 1usize, array![1.0, 2.0]);
    assert_eq!(tensor!([i] = one(gradient(x[i])) * math + (#i + old) as f64), array![13.0, 20.0]);
}

#[test]
fn abs_and_the_parts_are_real() {
    let (z, w, mut r) = (complex((9, 31)), real(31), Array1::<f64>::zeros(9));
    let parts: Array2<f64> = tensor!([i,j] = z[i,j].re - 2 * im(z[i,j]) + norm_sqr(z[i,j]));
    assert_each(&parts, &[9, 31], |(i, j)| z[[i, j]].re - 2.0 * z[[i, j]].im + z[[i, j]].norm_sqr());
    tensor! { r[i] = abs(z[i,j]) * w[j] + abs(z[i,j] * w[j]); }
    assert_each(&r, &[9], |i| sum(31, |j| z[[i, j]].norm() * w[j]) + sum(31, |j| z[[i, j]] * w[j]).norm());
    let norm: f64 = tensor!(sum[i,j](z[i,j].norm_sqr()).sqrt());
    assert_near(norm, z.iter().map(|z| z.norm_sqr()).sum::<f64>().sqrt());
    let (unsuffixed, integers) = ([-1.0, 2.0], [-3, 4]);
    assert_eq!(tensor!(sum[i](abs(unsuffixed[i]))), 3.0);
    assert_eq!(tensor!([i] = max(abs(integers[i]), 4) + integers[i].powi(2)), [13, 20]);
}

#[test]
fn the_branch_not_taken_has_no_effect() {
    let (a, s) = (real(700), real((33, 33)));
    assert_each(&tensor!([i] = if a[i] > 0.0 { ln(a[i]) } else { 0 }), &[700], |i| {
        if a[i] > 0.0 { a[i].ln() } else { 0.0 }
    });
    let causal = tensor!([i,j] = if #j <= #i { s[i,j] } else { f64::NEG_INFINITY });
    assert_eq!(causal, Array2::from_shape_fn((33, 33), |(i, j)| if j <= i { s[[i, j]] } else { f64::NEG_INFINITY }));
    let (n, d) = ([6, 7, 8], [2, 0, 4]);
    assert_eq!(
        tensor!([i] = if d[i] != 0 && n[i] / d[i] > 2 { n[i] / d[i] } else if #i % 2 == 1 { -1 } else { 0 }),
        [3, -1, 0]
    );
    let holes = [1.0, f64::NAN];
    assert_eq!(tensor!(sum[i](if !holes[i].is_nan() { holes[i] } else { 0 })), 1.0);
}

#[test]
fn a_label_has_a_value_in_every_block() {
    let (x, w) = (real((9000, 5)), real((5, 11)));
    let y = tensor!([n,j] = tanh(x[n,k] * w[k,j]) + (#n * 100 + #j) as f64);
    assert_each(&y, &[9000, 11], |(n, j)| sum(5, |k| x[[n, k]] * w[[k, j]]).tanh() + (n * 100 + j) as f64);
    assert_eq!(tensor!(#[extent(i = 3)] [i] = #i), [0, 1, 2]);
    assert_eq!(tensor!([i]: [f64; 3] = #i as f64 / 2), [0.0, 0.5, 1.0]);
}
