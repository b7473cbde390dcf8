//! Written by `the_generated_file_is_current`. Do not edit.
#![allow(unused_variables)]

use super::{Scrambled, run_formula, run_statement, widened};
use crate::{probe, support::upload};
use einsmith::backend::{Loops, MatrixMultiply};
use einsmith::{Workspace, grad, tensor};
use ndarray::aview1;
use num_complex::{Complex32, Complex64};
use std::convert::identity;

#[test]
fn statement_0() { run_statement(0, |inputs| {
    let mut w0: Scrambled<f64, ndarray::Ix3> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<f64, ndarray::IxDyn> = inputs.array(1); let a1 = w1.view(); let (x, y): (f64, f64) = (inputs.x(), inputs.y());
    tensor! { a0[-1,-2,-3] = -a1[-1,-2,{0},-3]; }
    inputs.check(w0);
}) }

#[test]
fn statement_1() { run_statement(1, |inputs| {
    let mut w0: Scrambled<Complex64, ndarray::Ix1> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<Complex64, ndarray::Ix2> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix2> = inputs.array(2); let a2 = w2.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    tensor! { #[backend(Loops)] a0[-1] = (y / x) * a0[-1] + {x + x} * 2 * (y - 7) + (y - 7) * a1[2,-1] * a2[-1,2]; }
    inputs.check(w0);
}) }

#[test]
fn statement_2() { run_statement(2, |inputs| {
    let mut w0: Scrambled<f32, ndarray::Ix2> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<f32, ndarray::Ix2> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f32, ndarray::Ix3> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f32, ndarray::Ix4> = inputs.array(3); let a3 = w3.view(); let (x, y): (f32, f32) = (inputs.x(), inputs.y());
    tensor! { #[backend(MatrixMultiply)] a0[-2,-1] += -a3[3,3,-2,-1] / x + a1[-2,3] * -x / (y / x) * a2[-1,-2,3]; }
    inputs.check(w0);
}) }

#[test]
fn statement_3() { run_statement(3, |inputs| {
    let mut w0: Scrambled<Complex32, ndarray::Ix2> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<Complex32, ndarray::Ix1> = inputs.array(1); let a1 = w1.view(); let (x, y): (Complex32, f32) = (inputs.x(), inputs.y());
    tensor! { #[sizes(j = chi, _ = 3)] a0[j,i] -= a1[i]; }
    inputs.check(w0);
}) }

#[test]
fn statement_5() { run_statement(5, |inputs| {
    let w1: Scrambled<Complex64, ndarray::Ix4> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<Complex64, ndarray::Ix5> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<Complex64, ndarray::Ix2> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<f64, ndarray::Ix4> = inputs.array(4); let a4 = w4.view(); let w5: Scrambled<f64, ndarray::Ix3> = inputs.array(5); let a5 = w5.view(); let w6: Scrambled<f64, ndarray::Ix3> = inputs.array(6); let a6 = w6.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    tensor! { let a0[k,j,i,l] = a1[k,m,j,i] * a2[i,p,l,m,n] * a3[l,n] * a4[l,k,j,p] + (y - 7) * a5[j,i,m] * a6[l,k,m]; }
    inputs.check(a0);
}) }

#[test]
fn statement_7() { run_statement(7, |inputs| {
    let mut w0: Scrambled<f64, ndarray::Ix3> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<f64, ndarray::Ix5> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix6> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f64, ndarray::Ix5> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<f64, ndarray::Ix2> = inputs.array(4); let a4 = w4.view(); let w5: Scrambled<f64, ndarray::Ix4> = inputs.array(5); let a5 = w5.view(); let w6: Scrambled<f64, ndarray::Ix5> = inputs.array(6); let a6 = w6.view(); let w7: Scrambled<f64, ndarray::Ix4> = inputs.array(7); let a7 = w7.view(); let w8: Scrambled<f64, ndarray::Ix3> = inputs.array(8); let a8 = w8.view(); let (x, y): (f64, f64) = (inputs.x(), inputs.y());
    tensor! { a0[k,j,i] = x * -x * a5[i,m,l,m] * conj(a6[{0},j,j,l,k]) + a1[m,n,n,k,l] * a2.view()[i,l,j,k,i,i] * conj(-a3.view()[m,k,{1},p,j] * a4[p,j] / (1/2)) + a0[l,m,i] * a7[{0},n,i,l] * a0[m,i,j] * -x * a8[k,n,k] / x; }
    inputs.check(w0);
}) }

#[test]
fn statement_8() { run_statement(8, |inputs| {
    let w1: Scrambled<f64, ndarray::IxDyn> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix1> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f64, ndarray::Ix2> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<f64, ndarray::IxDyn> = inputs.array(4); let a4 = w4.view(); let (x, y): (f64, f64) = (inputs.x(), inputs.y());
    tensor! { #[backend(Loops)] let a0[j,i] = a4[k,j,i,k] + 2 * a2[i] * a3[j,i] + a1[{1},i,i,j]; }
    inputs.check(a0);
}) }

#[test]
fn statement_9() { run_statement(9, |inputs| {
    let w1: Scrambled<Complex64, ndarray::Ix3> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix2> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<Complex64, ndarray::Ix3> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<Complex64, ndarray::Ix2> = inputs.array(4); let a4 = w4.view(); let w5: Scrambled<Complex64, ndarray::Ix3> = inputs.array(5); let a5 = w5.view(); let w6: Scrambled<f64, ndarray::Ix1> = inputs.array(6); let a6 = w6.view(); let w7: Scrambled<f64, ndarray::IxDyn> = inputs.array(7); let a7 = w7.view(); let w8: Scrambled<Complex64, ndarray::Ix5> = inputs.array(8); let a8 = w8.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    tensor! { let a0[j,k,k,i] = a1[k,j,i] / (y / x) + conj(a2[p,m] * a3[m,n,k] * (-conj(a4[l,q]) / (y / x) * a5[q,p,n] * a6.view()[i] + a7[i,l,n,p] / y)) / -x * conj(a8.view()[j,j,k,l,i]); }
    inputs.check(a0);
}) }

#[test]
fn statement_10() { run_statement(10, |inputs| {
    let mut w0: Scrambled<f32, ndarray::Ix3> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<f32, ndarray::IxDyn> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f32, ndarray::Ix3> = inputs.array(2); let a2 = w2.view(); let (x, y): (f32, f32) = (inputs.x(), inputs.y());
    tensor! { #[backend(MatrixMultiply)] a0[i,i,j] += x * y * a2[j,{1},i] + a1[i,j] / (1/2) / {x + x}; }
    inputs.check(w0);
}) }

#[test]
fn statement_11() { run_statement(11, |inputs| {
    let mut w0: Scrambled<Complex32, ndarray::Ix4> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<f32, ndarray::Ix4> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f32, ndarray::Ix6> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f32, ndarray::Ix2> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<Complex32, ndarray::Ix2> = inputs.array(4); let a4 = w4.view(); let (x, y): (Complex32, f32) = (inputs.x(), inputs.y());
    tensor! { #[backend(Loops)] a0[j,i,l,k] = -a2[n,k,m,l,j,{1}] * conj(a3[m,i]) * a4[n,l] + a1[i,k,l,j] / 0.25; }
    inputs.check(w0);
}) }

#[test]
fn statement_13() { run_statement(13, |inputs| {
    let mut w0: Scrambled<Complex64, ndarray::Ix3> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<Complex64, ndarray::IxDyn> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<Complex64, ndarray::Ix4> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<Complex64, ndarray::IxDyn> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<Complex64, ndarray::Ix5> = inputs.array(4); let a4 = w4.view(); let w5: Scrambled<f64, ndarray::Ix4> = inputs.array(5); let a5 = w5.view(); let w6: Scrambled<Complex64, ndarray::Ix1> = inputs.array(6); let a6 = w6.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    tensor! { #[order(13)] a0[-1,-2,-3] -= -conj(a1[4,-1,6,6,-3]) * 2 * sum[7,8](--x * a2[10,-2,8,9] * a3[4,8,7,9,-2,10,5] + a4[-2,8,12,7,11] * a0[-2,11,4] * (-y * a5[5,12,13,13])) * a6[5] + {x + x} * a0[-1,-2,-3]; }
    inputs.check(w0);
}) }

#[test]
fn statement_15() { run_statement(15, |inputs| {
    let w1: Scrambled<f64, ndarray::Ix3> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix2> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f64, ndarray::Ix3> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<f64, ndarray::Ix2> = inputs.array(4); let a4 = w4.view(); let w5: Scrambled<f64, ndarray::Ix2> = inputs.array(5); let a5 = w5.view(); let w6: Scrambled<f64, ndarray::Ix2> = inputs.array(6); let a6 = w6.view(); let w7: Scrambled<f64, ndarray::Ix1> = inputs.array(7); let a7 = w7.view(); let w8: Scrambled<f64, ndarray::Ix2> = inputs.array(8); let a8 = w8.view(); let (x, y): (f64, f64) = (inputs.x(), inputs.y());
    tensor! { #[workspace(&mut Workspace::new())] let a0[i] = a1[j,k,l] * sum[m](a2[n,p] * a3[n,m,j] / (1/2) / {x + x} * conj(a4[p,m]) + {x + x} * conj(a5.view()[j,q]) * a6[m,q]) * a7[k] * a8[i,l]; }
    inputs.check(a0);
}) }

#[test]
fn statement_16() { run_statement(16, |inputs| {
    let mut w0: Scrambled<f64, ndarray::Ix3> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<f64, ndarray::Ix5> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix2> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f64, ndarray::IxDyn> = inputs.array(3); let a3 = w3.view(); let (x, y): (f64, f64) = (inputs.x(), inputs.y());
    tensor! { #[workspace(&mut Workspace::new())] a0[-3,-1,-2] = -a1[4,-2,5,-1,-2] / y * a2[4,-3] * a3[5] / y + a0[-3,-1,-2] / 2; }
    inputs.check(w0);
}) }

#[test]
fn statement_17() { run_statement(17, |inputs| {
    let mut w0: Scrambled<Complex64, ndarray::Ix3> = inputs.array(0); let mut a0 = w0.view_mut(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    tensor! { a0[j,i,k] = conj(x); }
    inputs.check(w0);
}) }

#[test]
fn statement_18() { run_statement(18, |inputs| {
    let mut w0: Scrambled<f32, ndarray::Ix4> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<f32, ndarray::Ix2> = inputs.array(1); let a1 = w1.view(); let (x, y): (f32, f32) = (inputs.x(), inputs.y());
    tensor! { #[backend(Loops)] a0[-4,-2,-1,-3] = 0.25 * a1[-4,-1]; }
    inputs.check(w0);
}) }

#[test]
fn statement_19() { run_statement(19, |inputs| {
    let mut w0: Scrambled<Complex32, ndarray::Ix3> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<Complex32, ndarray::Ix2> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<Complex32, ndarray::Ix3> = inputs.array(2); let a2 = w2.view(); let (x, y): (Complex32, f32) = (inputs.x(), inputs.y());
    tensor! { a0[i,{1},j] += a1.view()[i,k] * a2.view()[k,j,{0}] * y; }
    inputs.check(w0);
}) }

#[test]
fn statement_21() { run_statement(21, |inputs| {
    let w1: Scrambled<f64, ndarray::Ix3> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix3> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<Complex64, ndarray::Ix2> = inputs.array(3); let a3 = w3.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    tensor! { #[sizes(m = chi, _ = 3)] let a0[i,j] = -sum[k,l](a1[k,m,l] * a2[k,m,i]) * a3[i,j]; }
    inputs.check(a0);
}) }

#[test]
fn statement_23() { run_statement(23, |inputs| {
    let mut w0: Scrambled<f64, ndarray::Ix1> = inputs.array(0); let mut a0 = w0.view_mut(); let (x, y): (f64, f64) = (inputs.x(), inputs.y());
    tensor! { #[backend(MatrixMultiply)] a0[{0}] = -conj(a0[i]) * a0[i] / x * -x; }
    inputs.check(w0);
}) }

#[test]
fn statement_24() { run_statement(24, |inputs| {
    let mut w0: Scrambled<f64, ndarray::Ix2> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<f64, ndarray::Ix3> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix3> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f64, ndarray::Ix4> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<f64, ndarray::Ix3> = inputs.array(4); let a4 = w4.view(); let w5: Scrambled<f64, ndarray::Ix5> = inputs.array(5); let a5 = w5.view(); let w6: Scrambled<f64, ndarray::Ix2> = inputs.array(6); let a6 = w6.view(); let (x, y): (f64, f64) = (inputs.x(), inputs.y());
    tensor! { a0[j,i] = sum[k](a1[l,j,m] * sum[n](a2[i,n,p] * conj(a3[p,n,i,l]) - 2 * a4[q,i,l] * a5[n,q,n,i,n]) * a6[k,m] * conj(x)) / x; }
    inputs.check(w0);
}) }

#[test]
fn statement_25() { run_statement(25, |inputs| {
    let mut w0: Scrambled<Complex64, ndarray::Ix1> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<Complex64, ndarray::Ix4> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix2> = inputs.array(2); let a2 = w2.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    tensor! { #[backend(Loops)] a0[i] += conj(a1[j,k,i,k]) * a2[i,j]; }
    inputs.check(w0);
}) }

#[test]
fn statement_26() { run_statement(26, |inputs| {
    let mut w0: Scrambled<f32, ndarray::Ix2> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<f32, ndarray::IxDyn> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f32, ndarray::Ix3> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f32, ndarray::Ix3> = inputs.array(3); let a3 = w3.view(); let (x, y): (f32, f32) = (inputs.x(), inputs.y());
    tensor! { #[order(m)] a0[i,j] -= a3[j,i,j] / y + 2 * sum[k](a1[k,i,k,m,m,l,k] * a2[i,l,j]); }
    inputs.check(w0);
}) }

#[test]
fn statement_27() { run_statement(27, |inputs| {
    let w1: Scrambled<Complex32, ndarray::IxDyn> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f32, ndarray::Ix2> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<Complex32, ndarray::Ix4> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<f32, ndarray::Ix4> = inputs.array(4); let a4 = w4.view(); let w5: Scrambled<f32, ndarray::Ix2> = inputs.array(5); let a5 = w5.view(); let w6: Scrambled<Complex32, ndarray::Ix1> = inputs.array(6); let a6 = w6.view(); let w7: Scrambled<f32, ndarray::Ix2> = inputs.array(7); let a7 = w7.view(); let w8: Scrambled<Complex32, ndarray::IxDyn> = inputs.array(8); let a8 = w8.view(); let (x, y): (Complex32, f32) = (inputs.x(), inputs.y());
    tensor! { let a0[i] = (1/2) * conj(a3[k,m,i,j]) * (conj(a4[p,n,q,q]) * a5[n,j] * a6[p]) * a7[l,k] * a8[m,l] - a1[j] * a2[j,i]; }
    inputs.check(a0);
}) }

#[test]
fn statement_29() { run_statement(29, |inputs| {
    let w1: Scrambled<f64, ndarray::Ix3> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix6> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<Complex64, ndarray::IxDyn> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<Complex64, ndarray::Ix3> = inputs.array(4); let a4 = w4.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    tensor! { let a0[-1,-1] = a1[-1,{0},2] * sum[3](a2[4,2,3,3,4,-1] + y * a3[5,3,{1},6,2,6,-1] / {x + x} * a4[5,3,-1]); }
    inputs.check(a0);
}) }

#[test]
fn statement_31() { run_statement(31, |inputs| {
    let w1: Scrambled<f64, ndarray::Ix4> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix2> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f64, ndarray::Ix2> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<f64, ndarray::Ix1> = inputs.array(4); let a4 = w4.view(); let w5: Scrambled<f64, ndarray::Ix3> = inputs.array(5); let a5 = w5.view(); let w6: Scrambled<f64, ndarray::Ix0> = inputs.array(6); let a6 = w6.view(); let w7: Scrambled<f64, ndarray::Ix2> = inputs.array(7); let a7 = w7.view(); let (x, y): (f64, f64) = (inputs.x(), inputs.y());
    tensor! { #[order(6)] let a0[-1] = 2 * a1[-1,4,2,4] * x * (conj(y * x * a2[5,6] * a3[6,{0}] + 0.25 * a4[5]) * conj(a5[2,3,5]) * conj(a6[])) * a7[-1,3]; }
    inputs.check(a0);
}) }

#[test]
fn statement_32() { run_statement(32, |inputs| {
    let mut a0: f64 = inputs.array(0); let w1: Scrambled<f64, ndarray::Ix0> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix0> = inputs.array(2); let a2 = w2.view(); let (x, y): (f64, f64) = (inputs.x(), inputs.y());
    tensor! { #[workspace(&mut Workspace::new())] a0 += (y / x) * a2[] / (1/2) + (y / x) * a1[]; }
    inputs.check(a0);
}) }

#[test]
fn statement_33() { run_statement(33, |inputs| {
    let mut a0: Complex64 = inputs.array(0); let w1: Scrambled<Complex64, ndarray::Ix2> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix1> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f64, ndarray::IxDyn> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<Complex64, ndarray::Ix0> = inputs.array(4); let a4 = w4.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    tensor! { a0 += conj(a1[i,j]) * a2[i] * a3[j] * conj(a4[]); }
    inputs.check(a0);
}) }

#[test]
fn statement_34() { run_statement(34, |inputs| {
    let mut w0: Scrambled<f32, ndarray::IxDyn> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<f32, ndarray::Ix3> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f32, ndarray::Ix4> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f32, ndarray::Ix2> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<f32, ndarray::Ix4> = inputs.array(4); let a4 = w4.view(); let (x, y): (f32, f32) = (inputs.x(), inputs.y());
    tensor! { #[sizes(p = chi, _ = 3)] a0[i,j] -= a1.view()[k,i,m] * a2[m,l,j,k] * sum[n](conj(a3[n,p]) * conj(a4[i,l,p,n]) * (y - 7)) + {x + x} * (y - 7); }
    inputs.check(w0);
}) }

#[test]
fn statement_35() { run_statement(35, |inputs| {
    let w1: Scrambled<f32, ndarray::Ix3> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<Complex32, ndarray::Ix1> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<Complex32, ndarray::IxDyn> = inputs.array(3); let a3 = w3.view(); let (x, y): (Complex32, f32) = (inputs.x(), inputs.y());
    tensor! { #[sizes(3 = chi, _ = 3)] let a0[-1] = -a1.view()[-1,3,2] * a2[2] * a3[3]; }
    inputs.check(a0);
}) }

#[test]
fn statement_37() { run_statement(37, |inputs| {
    let w1: Scrambled<Complex64, ndarray::Ix2> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<Complex64, ndarray::Ix5> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<Complex64, ndarray::Ix4> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<Complex64, ndarray::Ix3> = inputs.array(4); let a4 = w4.view(); let w5: Scrambled<Complex64, ndarray::Ix3> = inputs.array(5); let a5 = w5.view(); let w6: Scrambled<f64, ndarray::IxDyn> = inputs.array(6); let a6 = w6.view(); let w7: Scrambled<Complex64, ndarray::Ix2> = inputs.array(7); let a7 = w7.view(); let w8: Scrambled<Complex64, ndarray::Ix3> = inputs.array(8); let a8 = w8.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    tensor! { #[order(n)] let a0[j,k,i] = -(y - 7) * a4[j,i,l] * a5[m,n,l] * a6[m] * a7.view()[n,k] * (y / x) - a8[k,i,j] * 0.25 * 2 + (y - 7) * conj(a1[l,i]) * a2[m,i,j,l,k] * sum[n,p](conj(x) * a3[i,m,p,n]); }
    inputs.check(a0);
}) }

#[test]
fn statement_39() { run_statement(39, |inputs| {
    let mut w0: Scrambled<f64, ndarray::Ix1> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<f64, ndarray::Ix3> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix2> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f64, ndarray::Ix3> = inputs.array(3); let a3 = w3.view(); let (x, y): (f64, f64) = (inputs.x(), inputs.y());
    tensor! { #[order(l)] a0[i] += 2 * a0[i] + conj(conj(a1[i,j,j]) / (1/2) * -x + a2[l,k] * a3[k,{1},i] * a0[l]) * conj(x); }
    inputs.check(w0);
}) }

#[test]
fn statement_40() { run_statement(40, |inputs| {
    let w1: Scrambled<f64, ndarray::Ix4> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix3> = inputs.array(2); let a2 = w2.view(); let (x, y): (f64, f64) = (inputs.x(), inputs.y());
    tensor! { let a0[i,j,l,k] = a1[{1},m,k,i] * conj(x) * a2[j,l,m]; }
    inputs.check(a0);
}) }

#[test]
fn statement_41() { run_statement(41, |inputs| {
    let mut w0: Scrambled<Complex64, ndarray::Ix1> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<f64, ndarray::Ix1> = inputs.array(1); let a1 = w1.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    tensor! { #[backend(Loops)] a0[i] += a1[i]; }
    inputs.check(w0);
}) }

#[test]
fn statement_42() { run_statement(42, |inputs| {
    let mut a0: f32 = inputs.array(0); let w1: Scrambled<f32, ndarray::Ix1> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f32, ndarray::Ix1> = inputs.array(2); let a2 = w2.view(); let (x, y): (f32, f32) = (inputs.x(), inputs.y());
    tensor! { #[workspace(&mut Workspace::new())] a0 = conj(a1[i]) * a2[i] + a0[]; }
    inputs.check(a0);
}) }

#[test]
fn statement_43() { run_statement(43, |inputs| {
    let mut w0: Scrambled<Complex32, ndarray::Ix2> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<Complex32, ndarray::Ix1> = inputs.array(1); let a1 = w1.view(); let (x, y): (Complex32, f32) = (inputs.x(), inputs.y());
    tensor! { a0[{0},-1] = --x + a1.view()[-1]; }
    inputs.check(w0);
}) }

#[test]
fn statement_45() { run_statement(45, |inputs| {
    let mut w0: Scrambled<Complex64, ndarray::Ix4> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<Complex64, ndarray::IxDyn> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<Complex64, ndarray::Ix5> = inputs.array(2); let a2 = w2.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    tensor! { a0[j,k,l,i] += (y / x) * a1[k,l,m,j] * a2[i,j,m,l,k] * (y - 7); }
    inputs.check(w0);
}) }

#[test]
fn statement_47() { run_statement(47, |inputs| {
    let w1: Scrambled<f64, ndarray::IxDyn> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix2> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f64, ndarray::Ix4> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<f64, ndarray::IxDyn> = inputs.array(4); let a4 = w4.view(); let w5: Scrambled<f64, ndarray::Ix3> = inputs.array(5); let a5 = w5.view(); let w6: Scrambled<f64, ndarray::Ix2> = inputs.array(6); let a6 = w6.view(); let w7: Scrambled<f64, ndarray::Ix4> = inputs.array(7); let a7 = w7.view(); let w8: Scrambled<f64, ndarray::Ix5> = inputs.array(8); let a8 = w8.view(); let w9: Scrambled<f64, ndarray::Ix2> = inputs.array(9); let a9 = w9.view(); let (x, y): (f64, f64) = (inputs.x(), inputs.y());
    tensor! { let a0[-3,-1,-2] = a7[-1,4,6,6] * conj(a8[-1,5,-3,4,-3]) / 0.25 * a9[5,-2] * -x + conj(x) * 0.25 * a1[-1,{1},5,4,-3] * a2[4,-3] * a3.view()[-2,-2,-2,5] + 2 * {x + x} * a4[-2,4] * a5[-1,4,-2] * a6[-3,-2]; }
    inputs.check(a0);
}) }

#[test]
fn statement_48() { run_statement(48, |inputs| {
    let w1: Scrambled<f64, ndarray::IxDyn> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::IxDyn> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f64, ndarray::Ix2> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<f64, ndarray::Ix3> = inputs.array(4); let a4 = w4.view(); let w5: Scrambled<f64, ndarray::Ix4> = inputs.array(5); let a5 = w5.view(); let w6: Scrambled<f64, ndarray::IxDyn> = inputs.array(6); let a6 = w6.view(); let w7: Scrambled<f64, ndarray::Ix1> = inputs.array(7); let a7 = w7.view(); let (x, y): (f64, f64) = (inputs.x(), inputs.y());
    tensor! { #[workspace(&mut Workspace::new())] let a0[i] = conj(sum[l,m](-a1[n,k,j,n,m,i,l] - {x + x} * a2[j,p,m,p,l,i,k]) * {x + x} * a3[k,{0}] * {x + x} + a4[i,s,q] * a5[i,r,j,q] * conj(a6[r,s])) * a7[j]; }
    inputs.check(a0);
}) }

#[test]
fn statement_49() { run_statement(49, |inputs| {
    let mut a0: Complex64 = inputs.array(0); let w1: Scrambled<f64, ndarray::IxDyn> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<Complex64, ndarray::Ix1> = inputs.array(2); let a2 = w2.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    tensor! { #[serial] a0 = -a1[i,j,j] * a2[i]; }
    inputs.check(a0);
}) }

#[test]
fn statement_50() { run_statement(50, |inputs| {
    let w1: Scrambled<f32, ndarray::Ix4> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f32, ndarray::Ix1> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f32, ndarray::IxDyn> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<f32, ndarray::Ix2> = inputs.array(4); let a4 = w4.view(); let (x, y): (f32, f32) = (inputs.x(), inputs.y());
    tensor! { #[sizes(k = chi, _ = 3)] let a0[i,j] = a3[j,i,k] * a4[k,i] - a1[k,j,j,i] * conj(a2[k]); }
    inputs.check(a0);
}) }

#[test]
fn statement_51() { run_statement(51, |inputs| {
    let mut w0: Scrambled<Complex32, ndarray::Ix4> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<Complex32, ndarray::Ix1> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f32, ndarray::Ix3> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<Complex32, ndarray::Ix5> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<Complex32, ndarray::Ix0> = inputs.array(4); let a4 = w4.view(); let (x, y): (Complex32, f32) = (inputs.x(), inputs.y());
    tensor! { a0[j,{0},i,k] = -a1[j] * (y / x) + 0.25 * a4[] + a2[i,k,l] * a3[j,j,j,k,l]; }
    inputs.check(w0);
}) }

#[test]
fn statement_53() { run_statement(53, |inputs| {
    let w1: Scrambled<Complex64, ndarray::Ix4> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<Complex64, ndarray::IxDyn> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<Complex64, ndarray::Ix3> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<f64, ndarray::Ix3> = inputs.array(4); let a4 = w4.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    tensor! { let a0[k,i,j] = a1[l,p,k,p] * sum[q,r](2 * a2[l,n,s,s,q,m,r]) * a3.view()[m,j,i] * a4[n,{1},k]; }
    inputs.check(a0);
}) }

#[test]
fn statement_55() { run_statement(55, |inputs| {
    let w1: Scrambled<f64, ndarray::Ix5> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix4> = inputs.array(2); let a2 = w2.view(); let (x, y): (f64, f64) = (inputs.x(), inputs.y());
    tensor! { let a0[j,i,k,i] = {x + x} * 0.25 * a1[j,m,l,m,i] * conj(a2[l,k,j,i]); }
    inputs.check(a0);
}) }

#[test]
fn statement_56() { run_statement(56, |inputs| {
    let mut w0: Scrambled<f64, ndarray::IxDyn> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<f64, ndarray::Ix3> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix1> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f64, ndarray::Ix2> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<f64, ndarray::Ix3> = inputs.array(4); let a4 = w4.view(); let w5: Scrambled<f64, ndarray::Ix2> = inputs.array(5); let a5 = w5.view(); let w6: Scrambled<f64, ndarray::Ix2> = inputs.array(6); let a6 = w6.view(); let w7: Scrambled<f64, ndarray::Ix4> = inputs.array(7); let a7 = w7.view(); let (x, y): (f64, f64) = (inputs.x(), inputs.y());
    tensor! { a0[i] = a3.view()[j,k] * a4[i,{0},j] * sum[l](a5[k,m] * (1/2) / x * a6[m,l] + a7.view()[n,l,k,n]) - (1/2) / -x * a1[j,j,i] + a2[i]; }
    inputs.check(w0);
}) }

#[test]
fn statement_57() { run_statement(57, |inputs| {
    let mut w0: Scrambled<Complex64, ndarray::Ix3> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<Complex64, ndarray::Ix1> = inputs.array(1); let a1 = w1.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    tensor! { a0[j,j,i] += conj(a0[k,i,j]) * conj(a1[k]); }
    inputs.check(w0);
}) }

#[test]
fn statement_58() { run_statement(58, |inputs| {
    let mut w0: Scrambled<f32, ndarray::Ix4> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<f32, ndarray::Ix5> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f32, ndarray::Ix4> = inputs.array(2); let a2 = w2.view(); let (x, y): (f32, f32) = (inputs.x(), inputs.y());
    tensor! { a0[l,j,i,k] -= a0[l,j,i,k] / 2 * -x + conj(a1[l,k,j,i,m]) * a2[k,l,m,i] / conj(x); }
    inputs.check(w0);
}) }

#[test]
fn statement_59() { run_statement(59, |inputs| {
    let mut w0: Scrambled<Complex32, ndarray::Ix3> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<Complex32, ndarray::Ix5> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f32, ndarray::Ix2> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<Complex32, ndarray::Ix4> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<f32, ndarray::Ix5> = inputs.array(4); let a4 = w4.view(); let w5: Scrambled<f32, ndarray::Ix3> = inputs.array(5); let a5 = w5.view(); let w6: Scrambled<Complex32, ndarray::Ix2> = inputs.array(6); let a6 = w6.view(); let w7: Scrambled<Complex32, ndarray::Ix2> = inputs.array(7); let a7 = w7.view(); let w8: Scrambled<Complex32, ndarray::IxDyn> = inputs.array(8); let a8 = w8.view(); let w9: Scrambled<Complex32, ndarray::Ix2> = inputs.array(9); let a9 = w9.view(); let w10: Scrambled<f32, ndarray::IxDyn> = inputs.array(10); let a10 = w10.view(); let w11: Scrambled<f32, ndarray::Ix2> = inputs.array(11); let a11 = w11.view(); let (x, y): (Complex32, f32) = (inputs.x(), inputs.y());
    tensor! { a0[j,i,i] += -sum[m](a1[j,q,k,n,p] * a2[n,m] * sum[r](a3[l,p,q,r] * x)) * sum[s,t](-(y / x) * a4[s,k,t,u,u] * conj(x) - a5[t,s,v] * a6[v,k] / (y - 7)) * a7.view()[l,i] + a8[j,k,n,n] * a9.view()[k,l] * y * conj(x) * a10[m,j,l,i] * a11[j,m]; }
    inputs.check(w0);
}) }

#[test]
fn statement_61() { run_statement(61, |inputs| {
    let w1: Scrambled<Complex64, ndarray::Ix1> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<Complex64, ndarray::Ix1> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f64, ndarray::IxDyn> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<Complex64, ndarray::Ix4> = inputs.array(4); let a4 = w4.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    tensor! { let a0[i,i] = a1[i] / y * a2[i] + y * 0.25 * sum[j,k](a3[i,l,{0}] * a4[l,i,k,j]); }
    inputs.check(a0);
}) }

#[test]
fn statement_63() { run_statement(63, |inputs| {
    let w1: Scrambled<f64, ndarray::Ix2> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::IxDyn> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f64, ndarray::Ix4> = inputs.array(3); let a3 = w3.view(); let (x, y): (f64, f64) = (inputs.x(), inputs.y());
    tensor! { #[workspace(&mut Workspace::new())] let a0[-1,-1,-3,-2] = -a1[4,6] * (a2[-1,5,-3,7,4,-2,7]) * (1/2) * a3[5,6,-2,-1]; }
    inputs.check(a0);
}) }

#[test]
fn statement_64() { run_statement(64, |inputs| {
    let mut w0: Scrambled<f64, ndarray::IxDyn> = inputs.array(0); let mut a0 = w0.view_mut(); let (x, y): (f64, f64) = (inputs.x(), inputs.y());
    tensor! { a0[] -= -x * a0[] - a0[]; }
    inputs.check(w0);
}) }

#[test]
fn statement_65() { run_statement(65, |inputs| {
    let w1: Scrambled<f64, ndarray::IxDyn> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<Complex64, ndarray::Ix3> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<Complex64, ndarray::Ix3> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<Complex64, ndarray::Ix3> = inputs.array(4); let a4 = w4.view(); let w5: Scrambled<f64, ndarray::Ix4> = inputs.array(5); let a5 = w5.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    tensor! { #[backend(Loops)] let a0[i,j,k] = a1[j,i,l,k] * a2.view()[l,i,k] - conj(a3[l,{0},n]) * (y / x) * a4[k,l,m] * a5[i,j,n,m]; }
    inputs.check(a0);
}) }

#[test]
fn statement_66() { run_statement(66, |inputs| {
    let mut w0: Scrambled<f32, ndarray::Ix2> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<f32, ndarray::Ix4> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f32, ndarray::Ix3> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f32, ndarray::IxDyn> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<f32, ndarray::Ix2> = inputs.array(4); let a4 = w4.view(); let w5: Scrambled<f32, ndarray::Ix1> = inputs.array(5); let a5 = w5.view(); let w6: Scrambled<f32, ndarray::Ix4> = inputs.array(6); let a6 = w6.view(); let w7: Scrambled<f32, ndarray::Ix1> = inputs.array(7); let a7 = w7.view(); let w8: Scrambled<f32, ndarray::Ix3> = inputs.array(8); let a8 = w8.view(); let (x, y): (f32, f32) = (inputs.x(), inputs.y());
    tensor! { a0[i,j] += {x + x} * (y / x) * sum[l](-(1/2) * x * a1[i,j,l,k] + conj(a2[l,i,m]) * sum[n,p](conj(a3[k,n,m,l,p,i,j]) * (y - 7)) / y) * a4[k,i] - conj(0.25 * (y - 7) * a5[k]) * a6[l,k,i,j] * a7[l] + a8[i,j,i]; }
    inputs.check(w0);
}) }

#[test]
fn statement_67() { run_statement(67, |inputs| {
    let mut w0: Scrambled<Complex32, ndarray::Ix2> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<Complex32, ndarray::Ix3> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f32, ndarray::Ix1> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<Complex32, ndarray::Ix1> = inputs.array(3); let a3 = w3.view(); let (x, y): (Complex32, f32) = (inputs.x(), inputs.y());
    tensor! { #[serial] a0[j,i] -= a1[j,k,{1}] * a2[k] * a3[i]; }
    inputs.check(w0);
}) }

#[test]
fn statement_69() { run_statement(69, |inputs| {
    let mut w0: Scrambled<Complex64, ndarray::Ix2> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<f64, ndarray::Ix3> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<Complex64, ndarray::Ix5> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f64, ndarray::Ix2> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<Complex64, ndarray::Ix1> = inputs.array(4); let a4 = w4.view(); let w5: Scrambled<Complex64, ndarray::Ix3> = inputs.array(5); let a5 = w5.view(); let w6: Scrambled<Complex64, ndarray::Ix4> = inputs.array(6); let a6 = w6.view(); let w7: Scrambled<Complex64, ndarray::Ix2> = inputs.array(7); let a7 = w7.view(); let w8: Scrambled<Complex64, ndarray::Ix2> = inputs.array(8); let a8 = w8.view(); let w9: Scrambled<Complex64, ndarray::IxDyn> = inputs.array(9); let a9 = w9.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    tensor! { a0[i,i] = -x * a7[j,k] * a8[j,i] * (1/2) * a9[k] + -x * sum[l](a1.view()[l,k,j] + 0.25 * conj(a2[m,k,j,m,l]) * x) * a3[i,j] * conj(a4.view()[n] * a5[n,{1},k] + a6[p,{1},k,p]); }
    inputs.check(w0);
}) }

#[test]
fn statement_71() { run_statement(71, |inputs| {
    let mut w0: Scrambled<f64, ndarray::Ix3> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<f64, ndarray::Ix3> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix4> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f64, ndarray::Ix3> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<f64, ndarray::Ix4> = inputs.array(4); let a4 = w4.view(); let (x, y): (f64, f64) = (inputs.x(), inputs.y());
    tensor! { a0[k,j,i] = a3[i,k,l] * conj(a4[i,j,l,j]) + y * (y / x) + x * {x + x} * conj(a1[l,k,i]) * conj(conj(a2[m,l,j,m])); }
    inputs.check(w0);
}) }

#[test]
fn statement_72() { run_statement(72, |inputs| {
    let w1: Scrambled<f64, ndarray::Ix4> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix3> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f64, ndarray::Ix3> = inputs.array(3); let a3 = w3.view(); let (x, y): (f64, f64) = (inputs.x(), inputs.y());
    tensor! { let a0[-1] = -a2[-1,2,3] / conj(x) * a3.view()[3,-1,2] + a1[2,-1,-1,2]; }
    inputs.check(a0);
}) }

#[test]
fn statement_73() { run_statement(73, |inputs| {
    let mut w0: Scrambled<Complex64, ndarray::Ix4> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<f64, ndarray::Ix2> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<Complex64, ndarray::Ix3> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<Complex64, ndarray::Ix3> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<Complex64, ndarray::Ix5> = inputs.array(4); let a4 = w4.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    tensor! { a0[i,k,j,{0}] = ((y - 7) * a1[m,l]) * a2[{1},l,k] * conj(a3[m,n,i]) * a4[j,{1},n,j,j]; }
    inputs.check(w0);
}) }

#[test]
fn statement_74() { run_statement(74, |inputs| {
    let mut w0: Scrambled<f32, ndarray::Ix2> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<f32, ndarray::IxDyn> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f32, ndarray::Ix5> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f32, ndarray::Ix1> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<f32, ndarray::Ix1> = inputs.array(4); let a4 = w4.view(); let (x, y): (f32, f32) = (inputs.x(), inputs.y());
    tensor! { #[order(p)] a0[j,i] += (a1[i,l,n,n,k]) * (a2.view()[k,p,i,j,p]) * y * identity(&a0)[m,l] * (-x * (y - 7) * a3[m] + a4[m] * conj(x)); }
    inputs.check(w0);
}) }

#[test]
fn statement_75() { run_statement(75, |inputs| {
    let w1: Scrambled<f32, ndarray::Ix4> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<Complex32, ndarray::Ix3> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<Complex32, ndarray::Ix5> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<Complex32, ndarray::Ix4> = inputs.array(4); let a4 = w4.view(); let (x, y): (Complex32, f32) = (inputs.x(), inputs.y());
    tensor! { let a0[-2,-1,-2,-4,-3] = -conj(x) * a4[-2,-1,-4,-3] + conj(a1[5,-4,-1,-1]) * a2[6,5,-4] * a3[-2,6,{0},-3,-4]; }
    inputs.check(a0);
}) }

#[test]
fn statement_77() { run_statement(77, |inputs| {
    let mut w0: Scrambled<Complex64, ndarray::Ix4> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<f64, ndarray::Ix6> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix2> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<Complex64, ndarray::Ix3> = inputs.array(3); let a3 = w3.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    tensor! { #[backend(Loops)] a0[j,l,i,k] = -(y / x) * a1[m,j,l,l,i,l] * a2[k,m] + a3[k,i,l] - a0[j,l,i,k] * y; }
    inputs.check(w0);
}) }

#[test]
fn statement_79() { run_statement(79, |inputs| {
    let mut w0: Scrambled<f64, ndarray::Ix1> = inputs.array(0); let mut a0 = w0.view_mut(); let w1: Scrambled<f64, ndarray::Ix1> = inputs.array(1); let a1 = w1.view(); let (x, y): (f64, f64) = (inputs.x(), inputs.y());
    tensor! { a0[i] = a1[{1}]; }
    inputs.check(w0);
}) }

#[test]
fn gradient_5() { probe::run(5, |probe| {
    let inputs = &probe.at; let w1: Scrambled<Complex64, ndarray::Ix4> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<Complex64, ndarray::Ix5> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<Complex64, ndarray::Ix2> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<f64, ndarray::Ix4> = inputs.array(4); let a4 = w4.view(); let w5: Scrambled<f64, ndarray::Ix3> = inputs.array(5); let a5 = w5.view(); let w6: Scrambled<f64, ndarray::Ix3> = inputs.array(6); let a6 = w6.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    let (value, da1, da2, da3, da4, da5, da6, dy) = grad!(let a0[k,j,i,l] = a1[k,m,j,i] * a2[i,p,l,m,n] * a3[l,n] * a4[l,k,j,p] + (y - 7) * a5[j,i,m] * a6[l,k,m]; a0[o0,o1,o2,o3] * (a0[o0,o1,o2,o3] + 2 * conj(a0[o0,o1,o2,o3])); a1, a2, a3, a4, a5, a6, y);
    probe.check_by_differences(value, &[probe.flatten(0, da1), probe.flatten(1, da2), probe.flatten(2, da3), probe.flatten(3, da4), probe.flatten(4, da5), probe.flatten(5, da6), probe.flatten(6, dy)]);
}) }

#[test]
fn gradient_8() { probe::run(8, |probe| {
    let inputs = &probe.at; let w1: Scrambled<f64, ndarray::IxDyn> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix1> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f64, ndarray::Ix2> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<f64, ndarray::IxDyn> = inputs.array(4); let a4 = w4.view(); let (x, y): (f64, f64) = (inputs.x(), inputs.y());
    let (value, da1, da2, da3, da4) = grad!(#[backend(Loops)] let a0[j,i] = a4[k,j,i,k] + 2 * a2[i] * a3[j,i] + a1[{1},i,i,j]; a0[o0,o1] * (a0[o0,o1] + 2 * conj(a0[o0,o1])); a1, a2, a3, a4);
    probe.check_by_differences(value, &[probe.flatten(0, da1), probe.flatten(1, da2), probe.flatten(2, da3), probe.flatten(3, da4)]);
}) }

#[test]
fn gradient_9() { probe::run(9, |probe| {
    let inputs = &probe.at; let w1: Scrambled<Complex64, ndarray::Ix3> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix2> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<Complex64, ndarray::Ix3> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<Complex64, ndarray::Ix2> = inputs.array(4); let a4 = w4.view(); let w5: Scrambled<Complex64, ndarray::Ix3> = inputs.array(5); let a5 = w5.view(); let w6: Scrambled<f64, ndarray::Ix1> = inputs.array(6); let a6 = w6.view(); let w7: Scrambled<f64, ndarray::IxDyn> = inputs.array(7); let a7 = w7.view(); let w8: Scrambled<Complex64, ndarray::Ix5> = inputs.array(8); let a8 = w8.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    let (value, da1, da2, da3, da4, da5, da7, dx, dy) = grad!(let a0[j,k,k,i] = a1[k,j,i] / (y / x) + conj(a2[p,m] * a3[m,n,k] * (-conj(a4[l,q]) / (y / x) * a5[q,p,n] * a6.view()[i] + a7[i,l,n,p] / y)) / -x * conj(a8.view()[j,j,k,l,i]); a0[o0,o1,o2,o3] * (a0[o0,o1,o2,o3] + 2 * conj(a0[o0,o1,o2,o3])); a1, a2, a3, a4, a5, a7, x, y);
    probe.check_by_differences(value, &[probe.flatten(0, da1), probe.flatten(1, da2), probe.flatten(2, da3), probe.flatten(3, da4), probe.flatten(4, da5), probe.flatten(5, da7), probe.flatten(6, dx), probe.flatten(7, dy)]);
}) }

#[test]
fn gradient_15() { probe::run(15, |probe| {
    let inputs = &probe.at; let w1: Scrambled<f64, ndarray::Ix3> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix2> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f64, ndarray::Ix3> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<f64, ndarray::Ix2> = inputs.array(4); let a4 = w4.view(); let w5: Scrambled<f64, ndarray::Ix2> = inputs.array(5); let a5 = w5.view(); let w6: Scrambled<f64, ndarray::Ix2> = inputs.array(6); let a6 = w6.view(); let w7: Scrambled<f64, ndarray::Ix1> = inputs.array(7); let a7 = w7.view(); let w8: Scrambled<f64, ndarray::Ix2> = inputs.array(8); let a8 = w8.view(); let (x, y): (f64, f64) = (inputs.x(), inputs.y());
    let (value, da1, da2, da3, da4, da6, da7, da8) = grad!(#[workspace(&mut Workspace::new())] let a0[i] = a1[j,k,l] * sum[m](a2[n,p] * a3[n,m,j] / (1/2) / {x + x} * conj(a4[p,m]) + {x + x} * conj(a5.view()[j,q]) * a6[m,q]) * a7[k] * a8[i,l]; a0[o0] * (a0[o0] + 2 * conj(a0[o0])); a1, a2, a3, a4, a6, a7, a8);
    probe.check_by_differences(value, &[probe.flatten(0, da1), probe.flatten(1, da2), probe.flatten(2, da3), probe.flatten(3, da4), probe.flatten(4, da6), probe.flatten(5, da7), probe.flatten(6, da8)]);
}) }

#[test]
fn gradient_21() { probe::run(21, |probe| {
    let inputs = &probe.at; let w1: Scrambled<f64, ndarray::Ix3> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix3> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<Complex64, ndarray::Ix2> = inputs.array(3); let a3 = w3.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    let (value, da1, da2, da3) = grad!(#[sizes(m = chi, _ = 3)] let a0[i,j] = -sum[k,l](a1[k,m,l] * a2[k,m,i]) * a3[i,j]; a0[o0,o1] * (a0[o0,o1] + 2 * conj(a0[o0,o1])); a1, a2, a3);
    probe.check_by_differences(value, &[probe.flatten(0, da1), probe.flatten(1, da2), probe.flatten(2, da3)]);
}) }

#[test]
fn gradient_29() { probe::run(29, |probe| {
    let inputs = &probe.at; let w1: Scrambled<f64, ndarray::Ix3> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix6> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<Complex64, ndarray::IxDyn> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<Complex64, ndarray::Ix3> = inputs.array(4); let a4 = w4.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    let (value, da1, da2, da3, da4, dy) = grad!(let a0[-1,-1] = a1[-1,{0},2] * sum[3](a2[4,2,3,3,4,-1] + y * a3[5,3,{1},6,2,6,-1] / {x + x} * a4[5,3,-1]); a0[o0,o1] * (a0[o0,o1] + 2 * conj(a0[o0,o1])); a1, a2, a3, a4, y);
    probe.check_by_differences(value, &[probe.flatten(0, da1), probe.flatten(1, da2), probe.flatten(2, da3), probe.flatten(3, da4), probe.flatten(4, dy)]);
}) }

#[test]
fn gradient_31() { probe::run(31, |probe| {
    let inputs = &probe.at; let w1: Scrambled<f64, ndarray::Ix4> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<f64, ndarray::Ix2> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<f64, ndarray::Ix2> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<f64, ndarray::Ix1> = inputs.array(4); let a4 = w4.view(); let w5: Scrambled<f64, ndarray::Ix3> = inputs.array(5); let a5 = w5.view(); let w6: Scrambled<f64, ndarray::Ix0> = inputs.array(6); let a6 = w6.view(); let w7: Scrambled<f64, ndarray::Ix2> = inputs.array(7); let a7 = w7.view(); let (x, y): (f64, f64) = (inputs.x(), inputs.y());
    let (value, da1, da2, da3, da4, da5, da6, da7, dx, dy) = grad!(#[order(6)] let a0[-1] = 2 * a1[-1,4,2,4] * x * (conj(y * x * a2[5,6] * a3[6,{0}] + 0.25 * a4[5]) * conj(a5[2,3,5]) * conj(a6[])) * a7[-1,3]; a0[o0] * (a0[o0] + 2 * conj(a0[o0])); a1, a2, a3, a4, a5, a6, a7, x, y);
    probe.check_by_differences(value, &[probe.flatten(0, da1), probe.flatten(1, da2), probe.flatten(2, da3), probe.flatten(3, da4), probe.flatten(4, da5), probe.flatten(5, da6), probe.flatten(6, da7), probe.flatten(7, dx), probe.flatten(8, dy)]);
}) }

#[test]
fn gradient_37() { probe::run(37, |probe| {
    let inputs = &probe.at; let w1: Scrambled<Complex64, ndarray::Ix2> = inputs.array(1); let a1 = w1.view(); let w2: Scrambled<Complex64, ndarray::Ix5> = inputs.array(2); let a2 = w2.view(); let w3: Scrambled<Complex64, ndarray::Ix4> = inputs.array(3); let a3 = w3.view(); let w4: Scrambled<Complex64, ndarray::Ix3> = inputs.array(4); let a4 = w4.view(); let w5: Scrambled<Complex64, ndarray::Ix3> = inputs.array(5); let a5 = w5.view(); let w6: Scrambled<f64, ndarray::IxDyn> = inputs.array(6); let a6 = w6.view(); let w7: Scrambled<Complex64, ndarray::Ix2> = inputs.array(7); let a7 = w7.view(); let w8: Scrambled<Complex64, ndarray::Ix3> = inputs.array(8); let a8 = w8.view(); let (x, y): (Complex64, f64) = (inputs.x(), inputs.y());
    let (value, da1, da2, da3, da4, da5, da6, da8, dx, dy) = grad!(#[order(n)] let a0[j,k,i] = -(y - 7) * a4[j,i,l] * a5[m,n,l] * a6[m] * a7.view()[n,k] * (y / x) - a8[k,i,j] * 0.25 * 2 + (y - 7) * conj(a1[l,i]) * a2[m,i,j,l,k] * sum[n,p](conj(x) * a3[i,m,p,n]); a0[o0,o1,o2] * (a0[o0,o1,o2] + 2 * conj(a0[o0,o1,o2])); a1, a2, a3, a4, a5, a6, a8, x, y);
    probe.check_by_differences(value, &[probe.flatten(0, da1), probe.flatten(1, da2), probe.flatten(2, da3), probe.flatten(3, da4), probe.flatten(4, da5), probe.flatten(5, da6), probe.flatten(6, da8), probe.flatten(7, dx), probe.flatten(8, dy)]);
}) }

#[test]
fn formula_0() { run_formula(0, |inputs| {
    let a1 = upload(&inputs.real(1)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { #[extent(l0 = n[0])] let a0[l0, l1, l2] = (-det[l3; l4](a1[l3, l1, l2, l4, l0 in 2..] / 8 + #delta[l3,l4])); }
    inputs.check(widened(a0));
    let (_, d1) = grad!(#[extent(l0 = n[0])] let a0[l0, l1, l2] = (-det[l3; l4](a1[l3, l1, l2, l4, l0 in 2..] / 8 + #delta[l3,l4])); sum[l0, l1, l2](re(a0[l0, l1, l2]) + norm_sqr(a0[l0, l1, l2])); a1);
    inputs.check_gradients(&[widened(d1)]);
}) }

#[test]
fn formula_1() { run_formula(1, |inputs| {
    let mut a0 = upload(&inputs.arrays[0]); let a1 = upload(&inputs.real(1)); let a2 = upload(&inputs.real(2)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { a0[pad(1 + l0), l1] += max(re(det[l2; l3](a1[l2, l1, l0, l3] / 8 + #delta[l2,l3])), re(exp(a2[l1, pad(1 + l0)] / 16)) + 0.013); }
    inputs.check(widened(a0));
}) }

#[test]
fn formula_2() { run_formula(2, |inputs| {
    let a1 = upload(&inputs.real(1)); let a2 = upload(&inputs.arrays[2]); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { #[extent(l1 = n[1])] let a0[l0, l1] = #delta[l2,l3] * recip(1 + norm_sqr(a1[l2, tables[1][l1]])).powf(0.7) * (-a2[pad(1 + l1), l3, l0]); }
    inputs.check(widened(a0));
    let (_, d1, d2) = grad!(#[extent(l1 = n[1])] let a0[l0, l1] = #delta[l2,l3] * recip(1 + norm_sqr(a1[l2, tables[1][l1]])).powf(0.7) * (-a2[pad(1 + l1), l3, l0]); sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])); a1, a2);
    inputs.check_gradients(&[widened(d1), widened(d2)]);
}) }

#[test]
fn formula_3() { run_formula(3, |inputs| {
    let mut a0 = upload(&inputs.arrays[0]); let a1 = upload(&inputs.real(1)); let a2 = upload(&inputs.real(2)); let a3 = upload(&inputs.real(3)); let a4 = upload(&inputs.real(4)); let a5 = upload(&inputs.real(5)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { a0[l0, l1] = ((a1[wrap(l0 + -1), l1] / (2 + norm_sqr(a2[l1, l2] * a3[l0, l2]))) + recip(1 + norm_sqr(a4[l3])).powf(0.7) * a5[l3, l0]); }
    inputs.check(widened(a0));
}) }

#[test]
fn formula_4() { run_formula(4, |inputs| {
    let a1 = upload(&inputs.real(1)); let a2 = upload(&inputs.real(2)); let a3 = upload(&inputs.real(3)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { #[extent(l4 = n[4])] let a0[l0, l1] = re(a1[l0, wrap(l2 + -2), l1 in 2..] * a2[pad(-1 + l1), l2]).min(0.017 + re(det[l3; l4](a3[l3, pad(-1 + l4), l1] / 8 + #delta[l3,l4]))); }
    inputs.check(widened(a0));
    let (_, d1, d2, d3) = grad!(#[extent(l4 = n[4])] let a0[l0, l1] = re(a1[l0, wrap(l2 + -2), l1 in 2..] * a2[pad(-1 + l1), l2]).min(0.017 + re(det[l3; l4](a3[l3, pad(-1 + l4), l1] / 8 + #delta[l3,l4]))); sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])); a1, a2, a3);
    inputs.check_gradients(&[widened(d1), widened(d2), widened(d3)]);
}) }

#[test]
fn formula_5() { run_formula(5, |inputs| {
    let mut a0 = upload(&inputs.arrays[0]); let a1 = upload(&inputs.real(1)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { #[extent(l3 = n[3])] a0[l0, l1] *= det[l2; l3](a1[l3 in 2.., l1, l2, l0] / 8 + #delta[l2,l3]); }
    inputs.check(widened(a0));
}) }

#[test]
fn formula_6() { run_formula(6, |inputs| {
    let a1 = upload(&inputs.real(1)); let a2 = upload(&inputs.real(2)); let a3 = upload(&inputs.real(3)); let a4 = upload(&inputs.real(4)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { #[extent(l1 = n[1], l3 = n[3])] let a0[l0] = max(re(max(re(cos(max[l1](re((a1[2*l0 + l1 + 1] + (#l1 as f64) / 1021))) / 8)), re((#l0 as f64) * inv[l2; l3](a2[l3 in 2.., l0, l2] / 8 + #delta[l2,l3]) * a3[tables[2][l2], wrap(l3 + -2), l0]) + 0.013)), re((1 - a4[tables[0][l0]])) + 0.013); }
    inputs.check(widened(a0));
    let (_, d1, d2, d3, d4) = grad!(#[extent(l1 = n[1], l3 = n[3])] let a0[l0] = max(re(max(re(cos(max[l1](re((a1[2*l0 + l1 + 1] + (#l1 as f64) / 1021))) / 8)), re((#l0 as f64) * inv[l2; l3](a2[l3 in 2.., l0, l2] / 8 + #delta[l2,l3]) * a3[tables[2][l2], wrap(l3 + -2), l0]) + 0.013)), re((1 - a4[tables[0][l0]])) + 0.013); sum[l0](re(a0[l0]) + norm_sqr(a0[l0])); a1, a2, a3, a4);
    inputs.check_gradients(&[widened(d1), widened(d2), widened(d3), widened(d4)]);
}) }

#[test]
fn formula_7() { run_formula(7, |inputs| {
    let mut a0 = upload(&inputs.arrays[0]); let a1 = upload(&inputs.real(1)); let a2 = upload(&inputs.arrays[2]); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { a0[pad(-1 + l0), l1, tables[2][l2]] += conj((a1[pad(1 + l3), l2, l1, l0] / 2).powi(2) * (3 * a2[l2, l3])); }
    inputs.check(widened(a0));
}) }

#[test]
fn formula_8() { run_formula(8, |inputs| {
    let a1 = upload(&inputs.real(1)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { #[extent(l2 = n[2], l3 = n[3])] let a0[l0, l1] = sum[l2](det[l3; l4](a1[l4, l1, tables[2][l2], {n[3] - 1} - l3, l0] / 8 + #delta[l3,l4])); }
    inputs.check(widened(a0));
    let (_, d1) = grad!(#[extent(l2 = n[2], l3 = n[3])] let a0[l0, l1] = sum[l2](det[l3; l4](a1[l4, l1, tables[2][l2], {n[3] - 1} - l3, l0] / 8 + #delta[l3,l4])); sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])); a1);
    inputs.check_gradients(&[widened(d1)]);
}) }

#[test]
fn formula_9() { run_formula(9, |inputs| {
    let mut a0 = upload(&inputs.arrays[0]); let a1 = upload(&inputs.real(1)); let a2 = upload(&inputs.real(2)); let a3 = upload(&inputs.arrays[3]); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { #[interior] a0[l0] = (inv[l1; l2](a1[l1, l2, l0] / 8 + #delta[l1,l2]) * a2[l1, l2, l0] + prod[l3](1 + tanh(re((a3[l0, l3] + (#l3 as f64) / 1021))) / 8)); }
    inputs.check(widened(a0));
}) }

#[test]
fn formula_10() { run_formula(10, |inputs| {
    let a1 = upload(&inputs.arrays[1]); let a2 = upload(&inputs.real(2)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { #[extent(l1 = n[1], l2 = n[2])] let a0[l0, l1] = #delta[l2,l3] * sin(im(a1[wrap(l1 + -1), l0, {n[2] - 1} - l2]) + 1) * a2[l3, pad(-2 + l1), l0]; }
    inputs.check(widened(a0));
    let (_, d1, d2) = grad!(#[extent(l1 = n[1], l2 = n[2])] let a0[l0, l1] = #delta[l2,l3] * sin(im(a1[wrap(l1 + -1), l0, {n[2] - 1} - l2]) + 1) * a2[l3, pad(-2 + l1), l0]; sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])); a1, a2);
    inputs.check_gradients(&[widened(d1), widened(d2)]);
}) }

#[test]
fn formula_11() { run_formula(11, |inputs| {
    let mut a0 = upload(&inputs.arrays[0]); let a1 = upload(&inputs.real(1)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { a0[l1, l0] += (#l0 as f64) * sum[l2](recip(1 + norm_sqr(a1[2*l1 + l0 + 1, l2])).powf(0.7)); }
    inputs.check(widened(a0));
}) }

#[test]
fn formula_12() { run_formula(12, |inputs| {
    let a1 = upload(&inputs.real(1)); let a2 = upload(&inputs.real(2)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { #[extent(l1 = n[1], l5 = n[5])] let a0[l0, l1, l2] = #epsilon[l3,l4,l5] * a1[l4, l0, l3, l2] * a2[(l5, l1), l0]; }
    inputs.check(widened(a0));
    let (_, d1, d2) = grad!(#[extent(l1 = n[1], l5 = n[5])] let a0[l0, l1, l2] = #epsilon[l3,l4,l5] * a1[l4, l0, l3, l2] * a2[(l5, l1), l0]; sum[l0, l1, l2](re(a0[l0, l1, l2]) + norm_sqr(a0[l0, l1, l2])); a1, a2);
    inputs.check_gradients(&[widened(d1), widened(d2)]);
}) }

#[test]
fn formula_13() { run_formula(13, |inputs| {
    let mut a0 = upload(&inputs.arrays[0]); let a1 = upload(&inputs.real(1)); let a2 = upload(&inputs.real(2)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { #[extent(l4 = n[4])] a0[l0, l1, l2] = #epsilon[l3,l4,l5] * recip(1 + norm_sqr(a1[l3, l2 in 2.., 2*l4 + l0 + 1])).powf(0.7) * a2[l5, l1, l2 in 2..]; }
    inputs.check(widened(a0));
}) }

#[test]
fn formula_14() { run_formula(14, |inputs| {
    let a1 = upload(&inputs.real(1)); let a2 = upload(&inputs.arrays[2]); let a3 = upload(&inputs.real(3)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { #[extent(l2 = n[2], l3 = n[3])] let a0[l0, l1] = (det[l2; l3](a1[l0, wrap(l3 + -1), pad(1 + l1), wrap(l2 + -2)] / 8 + #delta[l2,l3]) / (2 + norm_sqr(a2[l1, l0] * (argmax[l4](re((a3[l4] + (#l4 as f64) / 1021))) as f64)))); }
    inputs.check(widened(a0));
    let (_, d1, d2, d3) = grad!(#[extent(l2 = n[2], l3 = n[3])] let a0[l0, l1] = (det[l2; l3](a1[l0, wrap(l3 + -1), pad(1 + l1), wrap(l2 + -2)] / 8 + #delta[l2,l3]) / (2 + norm_sqr(a2[l1, l0] * (argmax[l4](re((a3[l4] + (#l4 as f64) / 1021))) as f64)))); sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])); a1, a2, a3);
    inputs.check_gradients(&[widened(d1), widened(d2), widened(d3)]);
}) }

#[test]
fn formula_15() { run_formula(15, |inputs| {
    let mut a0 = upload(&inputs.arrays[0]); let a1 = upload(&inputs.real(1)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { a0[l0, l1] *= det[l2; l3](a1[l1, l0, l2, l3] / 8 + #delta[l2,l3]); }
    inputs.check(widened(a0));
}) }

#[test]
fn formula_16() { run_formula(16, |inputs| {
    let a1 = upload(&inputs.arrays[1]); let a2 = upload(&inputs.real(2)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { #[extent(l2 = n[2])] let a0[l0, l1, l2] = a1[2*l0 + l2 + 1, l1, l3] * a2[l0, l3]; }
    inputs.check(widened(a0));
    let (_, d1, d2) = grad!(#[extent(l2 = n[2])] let a0[l0, l1, l2] = a1[2*l0 + l2 + 1, l1, l3] * a2[l0, l3]; sum[l0, l1, l2](re(a0[l0, l1, l2]) + norm_sqr(a0[l0, l1, l2])); a1, a2);
    inputs.check_gradients(&[widened(d1), widened(d2)]);
}) }

#[test]
fn formula_17() { run_formula(17, |inputs| {
    let mut a0 = upload(&inputs.arrays[0]); let a1 = upload(&inputs.real(1)); let a2 = upload(&inputs.real(2)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { a0[2*l0 + l1 + 1, l2] += a1[l1, tables[0][l0], l3, l2] * (1 - a2[l3, l0]); }
    inputs.check(widened(a0));
}) }

#[test]
fn formula_18() { run_formula(18, |inputs| {
    let a1 = upload(&inputs.arrays[1]); let a2 = upload(&inputs.arrays[2]); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { #[extent(l0 = n[0])] let a0[l0, l1] = a1[(l2, l0), l1] * a2[l2, {n[0] - 1} - l0]; }
    inputs.check(widened(a0));
    let (_, d1, d2) = grad!(#[extent(l0 = n[0])] let a0[l0, l1] = a1[(l2, l0), l1] * a2[l2, {n[0] - 1} - l0]; sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])); a1, a2);
    inputs.check_gradients(&[widened(d1), widened(d2)]);
}) }

#[test]
fn formula_19() { run_formula(19, |inputs| {
    let mut a0 = upload(&inputs.arrays[0]); let a1 = upload(&inputs.arrays[1]); let a2 = upload(&inputs.real(2)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { #[interior] a0[l0] = #delta[l1,l2] * (3 * a1[l1]) * a2[l2, l0 + -2]; }
    inputs.check(widened(a0));
}) }

#[test]
fn formula_20() { run_formula(20, |inputs| {
    let a1 = upload(&inputs.real(1)); let a2 = upload(&inputs.arrays[2]); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { let a0[l0] = inv[l1; l2](a1[{n[1] - 1} - l1, l2, l0] / 8 + #delta[l1,l2]) * a2[l2, l1]; }
    inputs.check(widened(a0));
    let (_, d1, d2) = grad!(let a0[l0] = inv[l1; l2](a1[{n[1] - 1} - l1, l2, l0] / 8 + #delta[l1,l2]) * a2[l2, l1]; sum[l0](re(a0[l0]) + norm_sqr(a0[l0])); a1, a2);
    inputs.check_gradients(&[widened(d1), widened(d2)]);
}) }

#[test]
fn formula_21() { run_formula(21, |inputs| {
    let mut a0 = upload(&inputs.arrays[0]); let a1 = upload(&inputs.real(1)); let a2 = upload(&inputs.real(2)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { a0[l1, tables[2][l2], l0] += a1[tables[1][l1], wrap(l3 + -1)] * a2[l2, l1, pad(1 + l0), l3]; }
    inputs.check(widened(a0));
}) }

#[test]
fn formula_22() { run_formula(22, |inputs| {
    let a1 = upload(&inputs.real(1)); let a2 = upload(&inputs.real(2)); let a3 = upload(&inputs.arrays[3]); let a4 = upload(&inputs.arrays[4]); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { #[extent(l2 = n[2], l3 = n[3])] let a0[l0, l1] = max[l2](re((#delta[l3,l4] * (1 - a1[pad(1 + l3), wrap(l1 + -2), l0]) * sin(im(a2[{n[2] - 1} - l2, l1 in 2.., l4]) + 1) + (#l2 as f64) / 1021))) * max(re(a3[l1]), re(a4[wrap(l1 + -2), l0]) + 0.013); }
    inputs.check(widened(a0));
    let (_, d1, d2, d3, d4) = grad!(#[extent(l2 = n[2], l3 = n[3])] let a0[l0, l1] = max[l2](re((#delta[l3,l4] * (1 - a1[pad(1 + l3), wrap(l1 + -2), l0]) * sin(im(a2[{n[2] - 1} - l2, l1 in 2.., l4]) + 1) + (#l2 as f64) / 1021))) * max(re(a3[l1]), re(a4[wrap(l1 + -2), l0]) + 0.013); sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])); a1, a2, a3, a4);
    inputs.check_gradients(&[widened(d1), widened(d2), widened(d3), widened(d4)]);
}) }

#[test]
fn formula_23() { run_formula(23, |inputs| {
    let mut a0 = upload(&inputs.arrays[0]); let a1 = upload(&inputs.real(1)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { a0[l0, l1] = cos(sum[l2](a1[l0, l2, l1]) / 8); }
    inputs.check(widened(a0));
}) }

#[test]
fn formula_24() { run_formula(24, |inputs| {
    let a1 = upload(&inputs.real(1)); let a2 = upload(&inputs.real(2)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { let a0[l0] = (1 + abs((sin(im(a1[l0]) + 1) * exp(a2[{n[0] - 1} - l0] / 16)))).sqrt(); }
    inputs.check(widened(a0));
    let (_, d1, d2) = grad!(let a0[l0] = (1 + abs((sin(im(a1[l0]) + 1) * exp(a2[{n[0] - 1} - l0] / 16)))).sqrt(); sum[l0](re(a0[l0]) + norm_sqr(a0[l0])); a1, a2);
    inputs.check_gradients(&[widened(d1), widened(d2)]);
}) }

#[test]
fn formula_25() { run_formula(25, |inputs| {
    let mut a0 = upload(&inputs.arrays[0]); let a1 = upload(&inputs.arrays[1]); let a2 = upload(&inputs.arrays[2]); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { a0[l0, l1] *= tanh(((-inv[l2; l3](a1[(l2, l3), 2*l0 + l1 + 1] / 8 + #delta[l2,l3]) * a2[l3, l2])).re); }
    inputs.check(widened(a0));
}) }

#[test]
fn formula_26() { run_formula(26, |inputs| {
    let a1 = upload(&inputs.real(1)); let a2 = upload(&inputs.real(2)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { let a0[l0, l1] = sum[l2](sin(im(a1[pad(-2 + l0), wrap(l3 + -2), l1, l2]) + 1) * (-a2[l0, l3, tables[2][l2]])); }
    inputs.check(widened(a0));
    let (_, d1, d2) = grad!(let a0[l0, l1] = sum[l2](sin(im(a1[pad(-2 + l0), wrap(l3 + -2), l1, l2]) + 1) * (-a2[l0, l3, tables[2][l2]])); sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])); a1, a2);
    inputs.check_gradients(&[widened(d1), widened(d2)]);
}) }

#[test]
fn formula_29() { run_formula(29, |inputs| {
    let mut a0 = upload(&inputs.arrays[0]); let a1 = upload(&inputs.arrays[1]); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { #[interior] a0[l0] = (argmin[l1](re(((#l1 as f64) * a1[l0 + -1, l1] + (#l1 as f64) / 1021))) as f64); }
    inputs.check(widened(a0));
}) }

#[test]
fn formula_30() { run_formula(30, |inputs| {
    let a1 = upload(&inputs.real(1)); let a2 = upload(&inputs.real(2)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { let a0[l0, l1] = exp(inv[l2; l3](a1[l0, {n[3] - 1} - l3, l1, tables[2][l2]] / 8 + #delta[l2,l3]) * a2[l2, l3] / 16); }
    inputs.check(widened(a0));
    let (_, d1, d2) = grad!(let a0[l0, l1] = exp(inv[l2; l3](a1[l0, {n[3] - 1} - l3, l1, tables[2][l2]] / 8 + #delta[l2,l3]) * a2[l2, l3] / 16); sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])); a1, a2);
    inputs.check_gradients(&[widened(d1), widened(d2)]);
}) }

#[test]
fn formula_31() { run_formula(31, |inputs| {
    let mut a0 = upload(&inputs.arrays[0]); let a1 = upload(&inputs.real(1)); let a2 = upload(&inputs.arrays[2]); let a3 = upload(&inputs.arrays[3]); let a4 = upload(&inputs.real(4)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { #[extent(l2 = n[2], l4 = n[4], l5 = n[5])] a0[l1, l0] += tanh((prod[l2](1 + tanh(re((#epsilon[l3,l4,l5] * (3 * a1[(l0, l4), wrap(l2 + -1), l3]) * a2[wrap(l1 + -2), tables[5][l5], (l2, l0)] + (#l2 as f64) / 1021))) / 8)).re) * a3[l0, l6] * a4[{n[0] - 1} - l0, l6]; }
    inputs.check(widened(a0));
}) }

#[test]
fn formula_32() { run_formula(32, |inputs| {
    let a1 = upload(&inputs.real(1)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { #[extent(l2 = n[2])] let a0[l0, l1] = (#l1 as f64) * (argmin[l2](re((a1[pad(-2 + l2), l1, l0] + (#l2 as f64) / 1021))) as f64); }
    inputs.check(widened(a0));
    let (_, d1) = grad!(#[extent(l2 = n[2])] let a0[l0, l1] = (#l1 as f64) * (argmin[l2](re((a1[pad(-2 + l2), l1, l0] + (#l2 as f64) / 1021))) as f64); sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])); a1);
    inputs.check_gradients(&[widened(d1)]);
}) }

#[test]
fn formula_33() { run_formula(33, |inputs| {
    let mut a0 = upload(&inputs.arrays[0]); let a1 = upload(&inputs.real(1)); let a2 = upload(&inputs.real(2)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { a0[l0] = #delta[l1,l2] * a1[l1] * (1 - a2[l2, l0]); }
    inputs.check(widened(a0));
}) }

#[test]
fn formula_34() { run_formula(34, |inputs| {
    let a1 = upload(&inputs.arrays[1]); let a2 = upload(&inputs.arrays[2]); let a3 = upload(&inputs.real(3)); let a4 = upload(&inputs.arrays[4]); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { #[extent(l0 = n[0])] let a0[l0, l1] = (if re((a1[l1, 2*l0 + 1] * a2[pad(-1 + l1)])) > 0.11 { (#l0 as f64) * inv[l2; l3](a3[l3, l2] / 8 + #delta[l2,l3]) * a4[l2, l3] } else { 0.5 }); }
    inputs.check(widened(a0));
    let (_, d1, d2, d3, d4) = grad!(#[extent(l0 = n[0])] let a0[l0, l1] = (if re((a1[l1, 2*l0 + 1] * a2[pad(-1 + l1)])) > 0.11 { (#l0 as f64) * inv[l2; l3](a3[l3, l2] / 8 + #delta[l2,l3]) * a4[l2, l3] } else { 0.5 }); sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])); a1, a2, a3, a4);
    inputs.check_gradients(&[widened(d1), widened(d2), widened(d3), widened(d4)]);
}) }

#[test]
fn formula_35() { run_formula(35, |inputs| {
    let mut a0 = upload(&inputs.arrays[0]); let a1 = upload(&inputs.real(1)); let a2 = upload(&inputs.arrays[2]); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { #[extent(l3 = n[3])] a0[l0, l1, l2] *= (argmin[l3](re((max(re(sin(im(a1[2*l3 + l2 + 1, l1, l0]) + 1)), re(a2[l2, l0]) + 0.013) + (#l3 as f64) / 1021))) as f64); }
    inputs.check(widened(a0));
}) }

#[test]
fn formula_36() { run_formula(36, |inputs| {
    let a1 = upload(&inputs.arrays[1]); let a2 = upload(&inputs.real(2)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { #[extent(l0 = n[0], l3 = n[3])] let a0[l0, l1, l2] = re((#l1 as f64) * a1[l0 in 2.., l1, l2]).min(0.017 + re(sum[l3]((#l0 as f64) * a2[pad(-1 + l3), l1]))); }
    inputs.check(widened(a0));
    let (_, d1, d2) = grad!(#[extent(l0 = n[0], l3 = n[3])] let a0[l0, l1, l2] = re((#l1 as f64) * a1[l0 in 2.., l1, l2]).min(0.017 + re(sum[l3]((#l0 as f64) * a2[pad(-1 + l3), l1]))); sum[l0, l1, l2](re(a0[l0, l1, l2]) + norm_sqr(a0[l0, l1, l2])); a1, a2);
    inputs.check_gradients(&[widened(d1), widened(d2)]);
}) }

#[test]
fn formula_37() { run_formula(37, |inputs| {
    let mut a0 = upload(&inputs.arrays[0]); let a1 = upload(&inputs.arrays[1]); let a2 = upload(&inputs.real(2)); let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));
    tensor! { #[extent(l1 = n[1], l2 = n[2], l4 = n[4])] a0[l0, tables[2][l2], wrap(l1 + -1)] += inv[l3; l4](a1[wrap(l1 + -2), wrap(l4 + 1), l3, l0, tables[2][l2]] / 8 + #delta[l3,l4]) * a2[l0, l3, pad(1 + l4)]; }
    inputs.check(widened(a0));
}) }
