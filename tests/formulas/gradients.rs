//! `grad!` and the tape through formulas, against central differences of `tensor!`.

use crate::slopes::{COMPLEX, REAL, check};
use crate::support::{complex, real};
use einsmith::grad;
use ndarray::array;
use num_complex::Complex64;

#[test]
fn through_functions_divisions_and_branches() {
    let (x, w, z) = (real((4, 3)), real((3, 5)), complex(5));
    check!(x, REAL, sum[n,j](tanh(x[n,i] * w[i,j]).powi(3) / (2 + sin(x[n,{0}])) + max(x[n,{1}], w[{0},j])));
    check!(x, REAL, sum[n,i](if x[n,i] > 0 { ln(x[n,i]) * sqrt(x[n,i]) } else { abs(x[n,i]).powf(1.5 + x[n,{0}]) }));
    check!(z, COMPLEX, sum[j](exp(z[j]) * conj(cos(z[j])) / (3 + z[j]) + recip(z[j]) * im(z[j] * z[j]) + ln(z[j]) * w[{0},j]));
    check!(z, COMPLEX, let r[i] = abs(w[i,j] * z[j]); r[i] * r[i].powf(0.5) + sum[j](norm_sqr(z[j]) * z[j].re));
    check!(w, REAL, sum[i](abs(w[i,j] * z[j]) * (#i as f64 + 1.0).floor()));
}

#[test]
fn through_reductions_symbols_and_matrices() {
    let (f, v, z) = (real((2, 3, 3)), real(3), complex((3, 3)));
    check!(f, REAL, sum[n](max[i,j](f[n,i,j] * v[j]) * min[i](prod[j](f[n,i,j] + 1))));
    check!(f, REAL, let j[n] = det[i; k](f[n,i,k] + 3 * #delta[i,k]); sum[n](ln(j[n]) * #epsilon[a,b,c] * f[n,a,b] * v[c]));
    check!(z, COMPLEX, v[i] * inv[i; j](conj(z[i,j])) * z[j,k] * v[k] + det[i; j](z[j,i]));
}

#[test]
fn through_indices() {
    let (x, w, at) = (real((6, 4)), real(3), array![[0, 5], [5, 2], [5, 5]]);
    check!(x, REAL, let y[i,j] = x[i+k, j] * w[k]; y[i,j] * y[i,j] + x[wrap(m+1), n] * x[m, pad(n-1)]);
    check!(w, REAL, let y[(i,j)] = x[i+k, j in 1..] * w[k]; y[m] * exp(y[m]));
    check!(x, REAL, sum[e,a](x[at[e,a], d] * x[at[e,{0}], d] * w[e]) + x[(i,k), j] * w[k] * x[2*i + 1, j]);
    check!(x, REAL, let y[..] = exp(x[..]) - 1; y[..] * x[..]);
}

#[test]
fn ties_zeros_and_branches_not_taken() {
    let (x, y) = ([[1.0, 5.0], [5.0, 5.0]], [2.0, 0.0, 3.0]);
    assert_eq!(grad!(max[i,j](x[i,j]); x).1, [[0.0, 1.0], [0.0, 0.0]]);
    assert_eq!(grad!(sum[i](min(x[{1},i], x[i,{1}])); x).1, [[0.0, 0.0], [1.0, 1.0]]);
    assert_eq!(grad!(prod[i](y[i]); y), (0.0, [0.0, 6.0, 0.0]));
    assert_eq!(grad!(sum[i](if y[i] > 0 { ln(y[i]) } else { 0 } + abs(y[i])); y).1, [1.5, 0.0, 1.0 + 1.0 / 3.0]);
    assert_eq!(grad!(let best = argmax[i](y[i]); y[i] * y[i] * argmax[j](y[j]) as f64; y).1, [8.0, 0.0, 12.0]);
}

#[test]
fn what_only_a_condition_reads_has_no_gradient() {
    let (a, v, z) = ([[1.0, f64::INFINITY]], [2.0], [Complex64::I]);
    let (_, dv, dz) = grad!(sum[i](if sum[j](a[i,j]) * v[i] > 0 { re(v[i] * z[i] * z[i]) } else { 0 }); v, z);
    assert_eq!((dv, dz), ([-1.0], [Complex64::new(0.0, -4.0)]));
}

#[test]
fn built_in_methods_on_numbers_count_and_a_variable_may_be_an_item() {
    let (mps, beta) = (vec![array![3.0, 4.0], array![1.0, 1.0]], 2.0);
    let (value, first, by_beta) =
        grad!(let norm = mps[0][i] * mps[0][i]; norm.sqrt() * beta.powi(2) + mps[0][i] * mps[1][i]; mps[0], beta);
    assert_eq!((value, by_beta), (27.0, 20.0));
    crate::support::assert_each(&first, &[2], |i| [3.4, 4.2][i]);
    let z = [Complex64::new(1.0, 2.0)];
    assert_eq!(grad!(let e = z[i] * z[i]; e.re; z), (-3.0, [Complex64::new(2.0, -4.0)]));
    assert_eq!(grad!(if beta > 1.0 { beta * beta } else { beta }; beta), (4.0, 4.0));
}
