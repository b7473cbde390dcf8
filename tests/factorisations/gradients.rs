//! `grad!` and the tape through factorisations, against central differences.

use crate::slopes::{COMPLEX, REAL, check};
use crate::support::{complex, real};
use einsmith::{Tape, Truncation, tensor};
use ndarray::Array2;

#[test]
fn through_svd() {
    let (x, z, w, keep) = (real((2, 3, 4)), complex((3, 2, 5)), complex((3, 2, 5)), Truncation::rank(2));
    check!(x, REAL, let (u[a,k,s], sv[k], v[k,b]) = svd(x[a,s,b]); sum[k](sv[k].ln() * u[{1},k,{2}] * v[k,{0}].powi(3)));
    check!(x, REAL, let (_[a,k], _[k], _[k,s,b], weight) = svd(x[a,s,b] * x[a,s,b], Truncation::rank(1)); weight.sqrt());
    check!(z, COMPLEX, let (u[a,k], sv[k], v[k,s,b], lost) = svd(conj(z[a,s,b]), keep); sum[k](u[a,k] * sv[k] * v[k,s,b]) * w[a,s,b] + lost);
    check!(z, COMPLEX, let (u[(a,s),k], _[k], _[k,b]) = svd(z[a,s,b], keep); sum[m,k](u[m,k] * u[m,k]));
    check!(x, REAL, let (u[a,k], _[k], _[k,c]) = svd(x[s,a,b] * w[{0},s,c] * x[{0},{1},b]); sum[a,k](abs(u[a,k])));
}

#[test]
fn through_qr() {
    let (x, z) = (real((2, 3, 4)), complex((2, 3, 4)));
    check!(x, REAL, let (q[a,s,k], r[k,b]) = qr(x[a,s,b]); sum[a,s,b](sin(q[a,s,b])) + sum[k,b](exp(r[k,b])));
    check!(z, COMPLEX, let (q[k,a], l[s,b,k]) = qr(z[a,s,b]); sum[k,a](sin(q[k,a])) + x[k,s,b] * l[s,b,k]);
}

#[test]
fn through_eigh() {
    let (x, z, keep) = (real((2, 2, 2, 2)), complex((4, 4)), Truncation::rank(2));
    check!(x, REAL, let (w[k], v[a,s,k]) = eigh[a,s; b,t](x[a,s,b,t]); w[{0}] + sum[k](exp(w[k]) * v[{0},{1},k].powi(2)));
    check!(z, COMPLEX, let (w[k], v[k,i], lost) = eigh[i; j](z[i,j], keep); sum[k](v[k,i] * w[k] * conj(v[k,j])) * z[j,i] * lost);
}

#[test]
fn through_batches() {
    let (x, c, keep) = (real((3, 2, 4)), real(2), Truncation::rank(2));
    check!(x, REAL, let (u[i,n,k], s[n,k], _[n,k,j], each[n]) = svd(x[i,n,j], keep); c[n] * each[n] + sum[i,n,k](u[i,n,k] * s[n,k]));
    check!(x, REAL, let (_[n,i,k], _[n,k], _[n,k,j], total) = svd(x[i,n,j], keep); total);
}

#[test]
fn through_matrix_functions() {
    let (x, z, w) = (real((2, 5, 5)), complex((2, 3, 2, 3)), complex((2, 3, 2, 3)));
    check!(x, REAL, let g[n,i,j] = inv[i; j](x[n,i,j] + 3 * #delta[i,j]); g[n,i,j] * g[n,j,i] + sum[n](det[i; j](x[n,i,j])));
    check!(x, REAL, let g[i,j] = inv[i; j](x[{0}, i in ..3, j in ..3]); sum[i,j](sin(g[i,j])));
    check!(x, REAL, sum[n](expm[i; j](x[n,i,j]) * x[n,j,i] * w[{0},{0},{1},{2}]));
    check!(z, COMPLEX, expm[a,b; c,d](conj(z[a,b,c,d])) * w[a,b,c,d] + det[a,b; c,d](z[a,b,c,d]));
    check!(z, COMPLEX, let g[a,b,c,d] = inv[a,b; c,d](z[a,b,c,d] + w[a,b,c,d]); g[a,b,c,d] * w[a,b,c,d]);
}

#[test]
fn equal_and_zero_values_give_the_gradient_of_a_loss_that_has_one() {
    for diagonal in [[1.0; 3], [2.0, 0.0, 0.0], [0.0; 3]] {
        let x = Array2::from_diag(&ndarray::arr1(&diagonal));
        check!(x, REAL, let (_[i,k], s[k], _[k,j]) = svd(x[i,j]); sum[k](s[k].powi(2) + s[k].powi(4)));
        check!(x, REAL, let (w[k], _[i,k]) = eigh[i; j](x[i,j]); sum[k](exp(w[k])));
        check!(x, REAL, det[i; j](x[i,j]) + sum[i,j](expm[i; j](x[i,j])));
    }
}

#[test]
fn a_factorisation_on_a_tape_is_a_tuple_of_vars() {
    let (tape, start) = (Tape::new(), real((4, 3)));
    let (x, fixed) = (tape.variable(start.clone()), tape.constant(start.clone()));
    let (q, r) = tensor!(#![tape(&tape)] ([k,i], [k,j]) = qr(x[i,j]));
    let (_, s, _) =
        einsmith::try_tensor!(#![tape(&tape)] ([i,k], [k], [k,j]) = svd(fixed[i,j] + 0 * start[i,j])).unwrap();
    let loss = tensor!(#![tape(&tape)] s[{0}] * q[k,i] * r[k,j] * start[i,j]);
    crate::support::assert_each(tape.gradients(&loss).of(&x), &[4, 3], |at| s.value()[0] * start[at]);
}
