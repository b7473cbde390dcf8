//! Written by `the_generated_file_is_current`. Do not edit.

use crate::arrays::{Own, Repeated};
use einsmith::backend::{Loops, MatrixMultiply};
use einsmith::{Workspace, tensor};
use num_complex::{Complex32, Complex64};
use std::convert::identity;

#[test]
fn seed_0() { crate::run(0, |inputs| {
    let mut a0: ndarray::Array3<f64> = inputs.array(0); let a1: ndarray::ArrayD<f64> = inputs.array(1);
    tensor! { a0[-1,-2,-3] = -a1[-1,-2,{0},-3]; }
    inputs.check(a0);
}) }

#[test]
fn seed_1() { crate::run(1, |inputs| {
    let mut a0: Vec<Complex64> = inputs.array(0); let a1: ndarray::Array2<Complex64> = inputs.array(1); let a2: ndarray::Array2<f64> = inputs.array(2); let x: Complex64 = inputs.x(); let y: f64 = inputs.y();
    tensor! { #[backend(Loops)] a0[-1] = (y / x) * a0[-1] + {x + x} * 2 * (y - 7) + (y - 7) * a1[2,-1] * a2[-1,2]; }
    inputs.check(a0);
}) }

#[test]
fn seed_2() { crate::run(2, |inputs| {
    let mut a0: [[f32; 3]; 2] = inputs.array(0); let a1: [[f32; 3]; 2] = inputs.array(1); let a2: [[[f32; 3]; 2]; 3] = inputs.array(2); let a3: Vec<[[[f32; 3]; 2]; 5]> = inputs.array(3); let x: f32 = inputs.x(); let y: f32 = inputs.y();
    tensor! { #[backend(MatrixMultiply)] a0[-2,-1] += -a3[3,3,-2,-1] / x + a1[-2,3] * -x / (y / x) * a2[-1,-2,3]; }
    inputs.check(a0);
}) }

#[test]
fn seed_3() { crate::run(3, |inputs| {
    let mut a0: ndarray::Array2<Complex32> = inputs.array(0); let a1: Vec<Complex32> = inputs.array(1);
    tensor! { #[sizes(j = chi, _ = 3)] a0[j,i] -= a1[i]; }
    inputs.check(a0);
}) }

#[test]
fn seed_4() { crate::run(4, |inputs| {
    let a1: ndarray::Array1<i64> = inputs.array(1); let a2: ndarray::Array2<i64> = inputs.array(2); let a3: ndarray::Array2<i64> = inputs.array(3); let a4: ndarray::ArrayD<i64> = inputs.array(4); let a5: Repeated<i64> = inputs.array(5); let a6: ndarray::ArrayD<i64> = inputs.array(6); let x: i64 = inputs.x(); let y: i64 = inputs.y();
    tensor! { let a0 = a1[i] * a2[i,j] * sum[k](x * a3[k,l] * sum[n](-conj(x) * a4[n,m,q,k,l,q,p] * y * a5.view()[j,p]) * a6[m,k]); }
    inputs.check(a0);
}) }

#[test]
fn seed_5() { crate::run(5, |inputs| {
    let a1: [[[[Complex64; 2]; 1]; 3]; 2] = inputs.array(1); let a2: [[[[[Complex64; 3]; 3]; 2]; 4]; 2] = inputs.array(2); let a3: [[Complex64; 3]; 2] = inputs.array(3); let a4: [[[[f64; 4]; 1]; 2]; 2] = inputs.array(4); let a5: [[[f64; 5]; 2]; 1] = inputs.array(5); let a6: [[[f64; 5]; 2]; 2] = inputs.array(6); let y: f64 = inputs.y();
    tensor! { let a0[k,j,i,l] = a1[k,m,j,i] * a2[i,p,l,m,n] * a3[l,n] * a4[l,k,j,p] + (y - 7) * a5[j,i,m] * a6[l,k,m]; }
    inputs.check(a0);
}) }

#[test]
fn seed_6() { crate::run(6, |inputs| {
    let a1: Own = inputs.array(1); let a2: ndarray::Array3<Own> = inputs.array(2); let a3: ndarray::Array2<Own> = inputs.array(3); let a4: ndarray::Array3<Own> = inputs.array(4); let a5: ndarray::Array3<Own> = inputs.array(5); let a6: ndarray::ArrayD<Own> = inputs.array(6); let a7: Repeated<Own> = inputs.array(7); let a8: Repeated<Own> = inputs.array(8); let a9: ndarray::ArrayD<Own> = inputs.array(9); let a10: ndarray::Array5<Own> = inputs.array(10); let a11: ndarray::Array2<Own> = inputs.array(11); let a12: ndarray::ArrayD<Own> = inputs.array(12); let a13: ndarray::Array2<Own> = inputs.array(13); let a14: ndarray::ArrayD<Own> = inputs.array(14); let x: Own = inputs.x(); let y: Own = inputs.y();
    tensor! { #[backend(MatrixMultiply)] let a0[j,j,i] = a13[i,k] * a14[k,{0},i,j] + a3[m,k] * sum[n,p]((a4[l,q,s] * a5[r,s,n] / -x + (y - 7) * a6[r,q,l,n,n]) * a7.view()[p,q,k] * a8.view()[j,r,p] - a9[u,u,t,n,p] * a10[j,t,n,l,k] / 0.25 / (1/2)) * a11[l,i] * conj(a12[i,m]) + a1[] * 2 * a2[j,i,j] / y; }
    inputs.check(a0);
}) }

#[test]
fn seed_7() { crate::run(7, |inputs| {
    let mut a0: ndarray::Array3<f64> = inputs.array(0); let a1: ndarray::Array5<f64> = inputs.array(1); let a2: Repeated<f64> = inputs.array(2); let a3: Repeated<f64> = inputs.array(3); let a4: ndarray::Array2<f64> = inputs.array(4); let a5: ndarray::Array4<f64> = inputs.array(5); let a6: ndarray::Array5<f64> = inputs.array(6); let a7: ndarray::Array4<f64> = inputs.array(7); let a8: ndarray::Array3<f64> = inputs.array(8); let x: f64 = inputs.x();
    tensor! { a0[k,j,i] = x * -x * a5[i,m,l,m] * conj(a6[{0},j,j,l,k]) + a1[m,n,n,k,l] * a2.view()[i,l,j,k,i,i] * conj(-a3.view()[m,k,{1},p,j] * a4[p,j] / (1/2)) + a0[l,m,i] * a7[{0},n,i,l] * a0[m,i,j] * -x * a8[k,n,k] / x; }
    inputs.check(a0);
}) }

#[test]
fn seed_8() { crate::run(8, |inputs| {
    let a1: ndarray::ArrayD<f64> = inputs.array(1); let a2: ndarray::Array1<f64> = inputs.array(2); let a3: [[f64; 5]; 7] = inputs.array(3); let a4: ndarray::ArrayD<f64> = inputs.array(4);
    tensor! { #[backend(Loops)] let a0[j,i] = a4[k,j,i,k] + 2 * a2[i] * a3[j,i] + a1[{1},i,i,j]; }
    inputs.check(a0);
}) }

#[test]
fn seed_9() { crate::run(9, |inputs| {
    let a1: ndarray::Array3<Complex64> = inputs.array(1); let a2: ndarray::Array2<f64> = inputs.array(2); let a3: ndarray::Array3<Complex64> = inputs.array(3); let a4: ndarray::Array2<Complex64> = inputs.array(4); let a5: ndarray::Array3<Complex64> = inputs.array(5); let a6: Repeated<f64> = inputs.array(6); let a7: ndarray::ArrayD<f64> = inputs.array(7); let a8: Repeated<Complex64> = inputs.array(8); let x: Complex64 = inputs.x(); let y: f64 = inputs.y();
    tensor! { let a0[j,k,k,i] = a1[k,j,i] / (y / x) + conj(a2[p,m] * a3[m,n,k] * (-conj(a4[l,q]) / (y / x) * a5[q,p,n] * a6.view()[i] + a7[i,l,n,p] / y)) / -x * conj(a8.view()[j,j,k,l,i]); }
    inputs.check(a0);
}) }

#[test]
fn seed_10() { crate::run(10, |inputs| {
    let mut a0: [[[f32; 0]; 2]; 2] = inputs.array(0); let a1: ndarray::ArrayD<f32> = inputs.array(1); let a2: [[[f32; 2]; 2]; 0] = inputs.array(2); let x: f32 = inputs.x(); let y: f32 = inputs.y();
    tensor! { #[backend(MatrixMultiply)] a0[i,i,j] += x * y * a2[j,{1},i] + a1[i,j] / (1/2) / {x + x}; }
    inputs.check(a0);
}) }

#[test]
fn seed_11() { crate::run(11, |inputs| {
    let mut a0: [[[[Complex32; 7]; 2]; 3]; 4] = inputs.array(0); let a1: [[[[f32; 4]; 2]; 7]; 3] = inputs.array(1); let a2: [[[[[[f32; 2]; 4]; 2]; 2]; 7]; 5] = inputs.array(2); let a3: [[f32; 3]; 2] = inputs.array(3); let a4: [[Complex32; 2]; 5] = inputs.array(4);
    tensor! { #[backend(Loops)] a0[j,i,l,k] = -a2[n,k,m,l,j,{1}] * conj(a3[m,i]) * a4[n,l] + a1[i,k,l,j] / 0.25; }
    inputs.check(a0);
}) }

#[test]
fn seed_12() { crate::run(12, |inputs| {
    let mut a0: ndarray::Array2<i64> = inputs.array(0); let x: i64 = inputs.x(); let y: i64 = inputs.y();
    tensor! { a0[i,j] -= -x * y; }
    inputs.check(a0);
}) }

#[test]
fn seed_13() { crate::run(13, |inputs| {
    let mut a0: ndarray::Array3<Complex64> = inputs.array(0); let a1: ndarray::ArrayD<Complex64> = inputs.array(1); let a2: ndarray::Array4<Complex64> = inputs.array(2); let a3: ndarray::ArrayD<Complex64> = inputs.array(3); let a4: ndarray::Array5<Complex64> = inputs.array(4); let a5: ndarray::Array4<f64> = inputs.array(5); let a6: ndarray::Array1<Complex64> = inputs.array(6); let x: Complex64 = inputs.x(); let y: f64 = inputs.y();
    tensor! { #[order(13)] a0[-1,-2,-3] -= -conj(a1[4,-1,6,6,-3]) * 2 * sum[7,8](--x * a2[10,-2,8,9] * a3[4,8,7,9,-2,10,5] + a4[-2,8,12,7,11] * a0[-2,11,4] * (-y * a5[5,12,13,13])) * a6[5] + {x + x} * a0[-1,-2,-3]; }
    inputs.check(a0);
}) }

#[test]
fn seed_14() { crate::run(14, |inputs| {
    let mut a0: ndarray::Array3<Own> = inputs.array(0); let a1: ndarray::Array5<Own> = inputs.array(1); let a2: Vec<Own> = inputs.array(2); let a3: ndarray::Array5<Own> = inputs.array(3);
    tensor! { a0[i,j,{1}] = -a1[i,{1},i,k,l] * conj(a2[k]) * sum[m](conj(a0[n,m,p]) * a3[p,j,n,m,l]); }
    inputs.check(a0);
}) }

#[test]
fn seed_15() { crate::run(15, |inputs| {
    let a1: ndarray::Array3<f64> = inputs.array(1); let a2: ndarray::Array2<f64> = inputs.array(2); let a3: ndarray::Array3<f64> = inputs.array(3); let a4: ndarray::Array2<f64> = inputs.array(4); let a5: Repeated<f64> = inputs.array(5); let a6: ndarray::Array2<f64> = inputs.array(6); let a7: Vec<f64> = inputs.array(7); let a8: ndarray::Array2<f64> = inputs.array(8); let x: f64 = inputs.x();
    tensor! { #[workspace(&mut Workspace::new())] let a0[i] = a1[j,k,l] * sum[m](a2[n,p] * a3[n,m,j] / (1/2) / {x + x} * conj(a4[p,m]) + {x + x} * conj(a5.view()[j,q]) * a6[m,q]) * a7[k] * a8[i,l]; }
    inputs.check(a0);
}) }

#[test]
fn seed_16() { crate::run(16, |inputs| {
    let mut a0: ndarray::Array3<f64> = inputs.array(0); let a1: ndarray::Array5<f64> = inputs.array(1); let a2: ndarray::Array2<f64> = inputs.array(2); let a3: ndarray::ArrayD<f64> = inputs.array(3); let y: f64 = inputs.y();
    tensor! { #[workspace(&mut Workspace::new())] a0[-3,-1,-2] = -a1[4,-2,5,-1,-2] / y * a2[4,-3] * a3[5] / y + a0[-3,-1,-2] / 2; }
    inputs.check(a0);
}) }

#[test]
fn seed_17() { crate::run(17, |inputs| {
    let mut a0: ndarray::Array3<Complex64> = inputs.array(0); let x: Complex64 = inputs.x();
    tensor! { a0[j,i,k] = conj(x); }
    inputs.check(a0);
}) }

#[test]
fn seed_18() { crate::run(18, |inputs| {
    let mut a0: ndarray::Array4<f32> = inputs.array(0); let a1: ndarray::Array2<f32> = inputs.array(1);
    tensor! { #[backend(Loops)] a0[-4,-2,-1,-3] = 0.25 * a1[-4,-1]; }
    inputs.check(a0);
}) }

#[test]
fn seed_19() { crate::run(19, |inputs| {
    let mut a0: ndarray::Array3<Complex32> = inputs.array(0); let a1: Repeated<Complex32> = inputs.array(1); let a2: Repeated<Complex32> = inputs.array(2); let y: f32 = inputs.y();
    tensor! { a0[i,{1},j] += a1.view()[i,k] * a2.view()[k,j,{0}] * y; }
    inputs.check(a0);
}) }

#[test]
fn seed_20() { crate::run(20, |inputs| {
    let a1: ndarray::Array5<i64> = inputs.array(1); let x: i64 = inputs.x(); let y: i64 = inputs.y();
    tensor! { let a0[j,k,i] = -y * {x + x} * a1[i,l,k,j,l]; }
    inputs.check(a0);
}) }

#[test]
fn seed_21() { crate::run(21, |inputs| {
    let a1: [[[f64; 3]; 3]; 7] = inputs.array(1); let a2: [[[f64; 7]; 3]; 7] = inputs.array(2); let a3: [[Complex64; 3]; 7] = inputs.array(3);
    tensor! { #[sizes(m = chi, _ = 3)] let a0[i,j] = -sum[k,l](a1[k,m,l] * a2[k,m,i]) * a3[i,j]; }
    inputs.check(a0);
}) }

#[test]
fn seed_22() { crate::run(22, |inputs| {
    let mut a0: ndarray::ArrayD<Own> = inputs.array(0); let a1: ndarray::ArrayD<Own> = inputs.array(1); let a2: ndarray::Array3<Own> = inputs.array(2); let a3: ndarray::Array3<Own> = inputs.array(3); let a4: ndarray::ArrayD<Own> = inputs.array(4); let a5: ndarray::ArrayD<Own> = inputs.array(5); let a6: ndarray::Array4<Own> = inputs.array(6); let x: Own = inputs.x(); let y: Own = inputs.y();
    tensor! { #[backend(MatrixMultiply)] a0[j,l,i,k] = conj(a2[m,l,i]) / (y / x) * conj(a3[m,k,j]) + a1[j,k,i,l,i] * 2 / (1/2) - conj(x) * (1/2) * conj(a4[p,{1},n] * sum[q,r](a5[p,j,q,s,k,m,n,r,s]) * (y - 7)) * conj(a6[l,k,m,i]); }
    inputs.check(a0);
}) }

#[test]
fn seed_23() { crate::run(23, |inputs| {
    let mut a0: Vec<f64> = inputs.array(0); let x: f64 = inputs.x();
    tensor! { #[backend(MatrixMultiply)] a0[{0}] = -conj(a0[i]) * a0[i] / x * -x; }
    inputs.check(a0);
}) }

#[test]
fn seed_24() { crate::run(24, |inputs| {
    let mut a0: [[f64; 3]; 5] = inputs.array(0); let a1: [[[f64; 3]; 5]; 4] = inputs.array(1); let a2: [[[f64; 2]; 3]; 3] = inputs.array(2); let a3: [[[[f64; 4]; 3]; 3]; 2] = inputs.array(3); let a4: [[[f64; 4]; 3]; 0] = inputs.array(4); let a5: ndarray::Array5<f64> = inputs.array(5); let a6: [[f64; 3]; 2] = inputs.array(6); let x: f64 = inputs.x();
    tensor! { a0[j,i] = sum[k](a1[l,j,m] * sum[n](a2[i,n,p] * conj(a3[p,n,i,l]) - 2 * a4[q,i,l] * a5[n,q,n,i,n]) * a6[k,m] * conj(x)) / x; }
    inputs.check(a0);
}) }

#[test]
fn seed_25() { crate::run(25, |inputs| {
    let mut a0: Vec<Complex64> = inputs.array(0); let a1: ndarray::Array4<Complex64> = inputs.array(1); let a2: ndarray::Array2<f64> = inputs.array(2);
    tensor! { #[backend(Loops)] a0[i] += conj(a1[j,k,i,k]) * a2[i,j]; }
    inputs.check(a0);
}) }

#[test]
fn seed_26() { crate::run(26, |inputs| {
    let mut a0: ndarray::Array2<f32> = inputs.array(0); let a1: ndarray::ArrayD<f32> = inputs.array(1); let a2: ndarray::Array3<f32> = inputs.array(2); let a3: ndarray::Array3<f32> = inputs.array(3); let y: f32 = inputs.y();
    tensor! { #[order(m)] a0[i,j] -= a3[j,i,j] / y + 2 * sum[k](a1[k,i,k,m,m,l,k] * a2[i,l,j]); }
    inputs.check(a0);
}) }

#[test]
fn seed_27() { crate::run(27, |inputs| {
    let a1: ndarray::ArrayD<Complex32> = inputs.array(1); let a2: [[f32; 1]; 3] = inputs.array(2); let a3: [[[[Complex32; 7]; 1]; 7]; 2] = inputs.array(3); let a4: Vec<[[[f32; 1]; 1]; 1]> = inputs.array(4); let a5: [[f32; 7]; 1] = inputs.array(5); let a6: [Complex32; 5] = inputs.array(6); let a7: Vec<[f32; 2]> = inputs.array(7); let a8: ndarray::ArrayD<Complex32> = inputs.array(8);
    tensor! { let a0[i] = (1/2) * conj(a3[k,m,i,j]) * (conj(a4[p,n,q,q]) * a5[n,j] * a6[p]) * a7[l,k] * a8[m,l] - a1[j] * a2[j,i]; }
    inputs.check(a0);
}) }

#[test]
fn seed_28() { crate::run(28, |inputs| {
    let mut a0: [[[[i64; 7]; 1]; 3]; 2] = inputs.array(0); let a1: [[[[[i64; 1]; 7]; 2]; 2]; 3] = inputs.array(1); let a2: [[[[[[i64; 2]; 4]; 7]; 2]; 1]; 3] = inputs.array(2); let a3: [[[[[[[i64; 7]; 1]; 1]; 4]; 3]; 1]; 2] = inputs.array(3); let x: i64 = inputs.x();
    tensor! { #[order(p)] a0[l,k,j,i] += --x * sum[m,n](2 * conj(a2[k,n,l,i,p,m]) * a3[m,j,k,p,j,n,i] * 2) * {x + x} + a1[k,l,l,i,j]; }
    inputs.check(a0);
}) }

#[test]
fn seed_29() { crate::run(29, |inputs| {
    let a1: [[[f64; 5]; 3]; 2] = inputs.array(1); let a2: [[[[[[f64; 2]; 1]; 5]; 5]; 5]; 1] = inputs.array(2); let a3: Vec<[[[[[[Complex64; 2]; 3]; 5]; 3]; 2]; 5]> = inputs.array(3); let a4: [[[Complex64; 2]; 5]; 2] = inputs.array(4); let x: Complex64 = inputs.x(); let y: f64 = inputs.y();
    tensor! { let a0[-1,-1] = a1[-1,{0},2] * sum[3](a2[4,2,3,3,4,-1] + y * a3[5,3,{1},6,2,6,-1] / {x + x} * a4[5,3,-1]); }
    inputs.check(a0);
}) }

#[test]
fn seed_30() { crate::run(30, |inputs| {
    let mut a0: [[[[Own; 5]; 5]; 5]; 5] = inputs.array(0); let a1: [[[[[Own; 5]; 5]; 5]; 2]; 5] = inputs.array(1); let y: Own = inputs.y();
    tensor! { a0[-4,-2,-1,-3] = y * a1[-1,{0},5,-4,-2] * a0[-3,-1,5,-2] + a0[-4,-2,-1,-3]; }
    inputs.check(a0);
}) }

#[test]
fn seed_31() { crate::run(31, |inputs| {
    let a1: [[[[f64; 5]; 7]; 5]; 4] = inputs.array(1); let a2: [[f64; 7]; 2] = inputs.array(2); let a3: [[f64; 2]; 7] = inputs.array(3); let a4: [f64; 2] = inputs.array(4); let a5: [[[f64; 2]; 0]; 7] = inputs.array(5); let a6: ndarray::Array0<f64> = inputs.array(6); let a7: [[f64; 0]; 4] = inputs.array(7); let x: f64 = inputs.x(); let y: f64 = inputs.y();
    tensor! { #[order(6)] let a0[-1] = 2 * a1[-1,4,2,4] * x * (conj(y * x * a2[5,6] * a3[6,{0}] + 0.25 * a4[5]) * conj(a5[2,3,5]) * conj(a6[])) * a7[-1,3]; }
    inputs.check(a0);
}) }

#[test]
fn seed_32() { crate::run(32, |inputs| {
    let mut a0: f64 = inputs.array(0); let a1: f64 = inputs.array(1); let a2: f64 = inputs.array(2); let x: f64 = inputs.x(); let y: f64 = inputs.y();
    tensor! { #[workspace(&mut Workspace::new())] a0 += (y / x) * a2[] / (1/2) + (y / x) * a1[]; }
    inputs.check(a0);
}) }

#[test]
fn seed_33() { crate::run(33, |inputs| {
    let mut a0: Complex64 = inputs.array(0); let a1: ndarray::Array2<Complex64> = inputs.array(1); let a2: Vec<f64> = inputs.array(2); let a3: ndarray::ArrayD<f64> = inputs.array(3); let a4: Complex64 = inputs.array(4);
    tensor! { a0 += conj(a1[i,j]) * a2[i] * a3[j] * conj(a4[]); }
    inputs.check(a0);
}) }

#[test]
fn seed_34() { crate::run(34, |inputs| {
    let mut a0: ndarray::ArrayD<f32> = inputs.array(0); let a1: Repeated<f32> = inputs.array(1); let a2: ndarray::Array4<f32> = inputs.array(2); let a3: ndarray::Array2<f32> = inputs.array(3); let a4: ndarray::Array4<f32> = inputs.array(4); let x: f32 = inputs.x(); let y: f32 = inputs.y();
    tensor! { #[sizes(p = chi, _ = 3)] a0[i,j] -= a1.view()[k,i,m] * a2[m,l,j,k] * sum[n](conj(a3[n,p]) * conj(a4[i,l,p,n]) * (y - 7)) + {x + x} * (y - 7); }
    inputs.check(a0);
}) }

#[test]
fn seed_35() { crate::run(35, |inputs| {
    let a1: Repeated<f32> = inputs.array(1); let a2: Vec<Complex32> = inputs.array(2); let a3: ndarray::ArrayD<Complex32> = inputs.array(3);
    tensor! { #[sizes(3 = chi, _ = 3)] let a0[-1] = -a1.view()[-1,3,2] * a2[2] * a3[3]; }
    inputs.check(a0);
}) }

#[test]
fn seed_36() { crate::run(36, |inputs| {
    let mut a0: ndarray::Array4<i64> = inputs.array(0); let a1: ndarray::Array6<i64> = inputs.array(1); let a2: ndarray::Array3<i64> = inputs.array(2); let a3: ndarray::Array4<i64> = inputs.array(3); let a4: Repeated<i64> = inputs.array(4); let a5: ndarray::Array5<i64> = inputs.array(5); let a6: ndarray::Array4<i64> = inputs.array(6); let x: i64 = inputs.x(); let y: i64 = inputs.y();
    tensor! { #[backend(Loops)] a0[j,k,i,l] -= a2[l,m,n] * {x + x} * (y - 7) * conj(-a3[i,m,p,j]) * conj(a4.view()[i,n]) * a5[k,k,i,k,p] + a1[j,m,i,k,l,m] * 2 - a6[i,l,j,k]; }
    inputs.check(a0);
}) }

#[test]
fn seed_37() { crate::run(37, |inputs| {
    let a1: ndarray::Array2<Complex64> = inputs.array(1); let a2: ndarray::Array5<Complex64> = inputs.array(2); let a3: ndarray::Array4<Complex64> = inputs.array(3); let a4: ndarray::Array3<Complex64> = inputs.array(4); let a5: ndarray::Array3<Complex64> = inputs.array(5); let a6: ndarray::ArrayD<f64> = inputs.array(6); let a7: Repeated<Complex64> = inputs.array(7); let a8: ndarray::Array3<Complex64> = inputs.array(8); let x: Complex64 = inputs.x(); let y: f64 = inputs.y();
    tensor! { #[order(n)] let a0[j,k,i] = -(y - 7) * a4[j,i,l] * a5[m,n,l] * a6[m] * a7.view()[n,k] * (y / x) - a8[k,i,j] * 0.25 * 2 + (y - 7) * conj(a1[l,i]) * a2[m,i,j,l,k] * sum[n,p](conj(x) * a3[i,m,p,n]); }
    inputs.check(a0);
}) }

#[test]
fn seed_38() { crate::run(38, |inputs| {
    let mut a0: ndarray::Array4<Own> = inputs.array(0); let a1: ndarray::Array5<Own> = inputs.array(1); let a2: ndarray::Array4<Own> = inputs.array(2); let a3: ndarray::Array3<Own> = inputs.array(3); let a4: ndarray::Array2<Own> = inputs.array(4); let a5: ndarray::Array5<Own> = inputs.array(5);
    tensor! { a0[l,i,j,k] = conj(a4[i,j]) * conj(a5[k,l,l,l,j]) - (1/2) * a1[n,m,i,k,l] * a2[l,i,m,j] * a3[j,i,n]; }
    inputs.check(a0);
}) }

#[test]
fn seed_39() { crate::run(39, |inputs| {
    let mut a0: [f64; 5] = inputs.array(0); let a1: [[[f64; 5]; 5]; 5] = inputs.array(1); let a2: ndarray::Array2<f64> = inputs.array(2); let a3: Vec<[[f64; 5]; 2]> = inputs.array(3); let x: f64 = inputs.x();
    tensor! { #[order(l)] a0[i] += 2 * a0[i] + conj(conj(a1[i,j,j]) / (1/2) * -x + a2[l,k] * a3[k,{1},i] * a0[l]) * conj(x); }
    inputs.check(a0);
}) }

#[test]
fn seed_40() { crate::run(40, |inputs| {
    let a1: [[[[f64; 3]; 7]; 5]; 2] = inputs.array(1); let a2: ndarray::Array3<f64> = inputs.array(2); let x: f64 = inputs.x();
    tensor! { let a0[i,j,l,k] = a1[{1},m,k,i] * conj(x) * a2[j,l,m]; }
    inputs.check(a0);
}) }

#[test]
fn seed_41() { crate::run(41, |inputs| {
    let mut a0: [Complex64; 3] = inputs.array(0); let a1: [f64; 3] = inputs.array(1);
    tensor! { #[backend(Loops)] a0[i] += a1[i]; }
    inputs.check(a0);
}) }

#[test]
fn seed_42() { crate::run(42, |inputs| {
    let mut a0: f32 = inputs.array(0); let a1: Vec<f32> = inputs.array(1); let a2: Vec<f32> = inputs.array(2);
    tensor! { #[workspace(&mut Workspace::new())] a0 = conj(a1[i]) * a2[i] + a0[]; }
    inputs.check(a0);
}) }

#[test]
fn seed_43() { crate::run(43, |inputs| {
    let mut a0: ndarray::Array2<Complex32> = inputs.array(0); let a1: Repeated<Complex32> = inputs.array(1); let x: Complex32 = inputs.x();
    tensor! { a0[{0},-1] = --x + a1.view()[-1]; }
    inputs.check(a0);
}) }

#[test]
fn seed_44() { crate::run(44, |inputs| {
    let mut a0: ndarray::Array2<i64> = inputs.array(0); let a1: ndarray::Array2<i64> = inputs.array(1); let a2: ndarray::Array2<i64> = inputs.array(2);
    tensor! { a0[i,{0}] = 2 * conj(a1[i,j]) * a2[i,j]; }
    inputs.check(a0);
}) }

#[test]
fn seed_45() { crate::run(45, |inputs| {
    let mut a0: Vec<[[[Complex64; 3]; 7]; 2]> = inputs.array(0); let a1: ndarray::ArrayD<Complex64> = inputs.array(1); let a2: ndarray::Array5<Complex64> = inputs.array(2); let x: Complex64 = inputs.x(); let y: f64 = inputs.y();
    tensor! { a0[j,k,l,i] += (y / x) * a1[k,l,m,j] * a2[i,j,m,l,k] * (y - 7); }
    inputs.check(a0);
}) }

#[test]
fn seed_46() { crate::run(46, |inputs| {
    let mut a0: [[[[[Own; 5]; 7]; 4]; 2]; 4] = inputs.array(0); let a1: [[[[Own; 2]; 5]; 5]; 4] = inputs.array(1);
    tensor! { a0[k,j,k,{1},i] = 2 * a1[k,i,i,j]; }
    inputs.check(a0);
}) }

#[test]
fn seed_47() { crate::run(47, |inputs| {
    let a1: ndarray::ArrayD<f64> = inputs.array(1); let a2: ndarray::Array2<f64> = inputs.array(2); let a3: Repeated<f64> = inputs.array(3); let a4: ndarray::ArrayD<f64> = inputs.array(4); let a5: ndarray::Array3<f64> = inputs.array(5); let a6: ndarray::Array2<f64> = inputs.array(6); let a7: ndarray::Array4<f64> = inputs.array(7); let a8: ndarray::Array5<f64> = inputs.array(8); let a9: ndarray::Array2<f64> = inputs.array(9); let x: f64 = inputs.x();
    tensor! { let a0[-3,-1,-2] = a7[-1,4,6,6] * conj(a8[-1,5,-3,4,-3]) / 0.25 * a9[5,-2] * -x + conj(x) * 0.25 * a1[-1,{1},5,4,-3] * a2[4,-3] * a3.view()[-2,-2,-2,5] + 2 * {x + x} * a4[-2,4] * a5[-1,4,-2] * a6[-3,-2]; }
    inputs.check(a0);
}) }

#[test]
fn seed_48() { crate::run(48, |inputs| {
    let a1: ndarray::ArrayD<f64> = inputs.array(1); let a2: ndarray::ArrayD<f64> = inputs.array(2); let a3: [[f64; 3]; 7] = inputs.array(3); let a4: ndarray::Array3<f64> = inputs.array(4); let a5: [[[[f64; 2]; 5]; 2]; 2] = inputs.array(5); let a6: ndarray::ArrayD<f64> = inputs.array(6); let a7: ndarray::Array1<f64> = inputs.array(7); let x: f64 = inputs.x();
    tensor! { #[workspace(&mut Workspace::new())] let a0[i] = conj(sum[l,m](-a1[n,k,j,n,m,i,l] - {x + x} * a2[j,p,m,p,l,i,k]) * {x + x} * a3[k,{0}] * {x + x} + a4[i,s,q] * a5[i,r,j,q] * conj(a6[r,s])) * a7[j]; }
    inputs.check(a0);
}) }

#[test]
fn seed_49() { crate::run(49, |inputs| {
    let mut a0: Complex64 = inputs.array(0); let a1: ndarray::ArrayD<f64> = inputs.array(1); let a2: ndarray::Array1<Complex64> = inputs.array(2);
    tensor! { #[serial] a0 = -a1[i,j,j] * a2[i]; }
    inputs.check(a0);
}) }

#[test]
fn seed_50() { crate::run(50, |inputs| {
    let a1: ndarray::Array4<f32> = inputs.array(1); let a2: Vec<f32> = inputs.array(2); let a3: ndarray::ArrayD<f32> = inputs.array(3); let a4: ndarray::Array2<f32> = inputs.array(4);
    tensor! { #[sizes(k = chi, _ = 3)] let a0[i,j] = a3[j,i,k] * a4[k,i] - a1[k,j,j,i] * conj(a2[k]); }
    inputs.check(a0);
}) }

#[test]
fn seed_51() { crate::run(51, |inputs| {
    let mut a0: ndarray::Array4<Complex32> = inputs.array(0); let a1: ndarray::Array1<Complex32> = inputs.array(1); let a2: ndarray::Array3<f32> = inputs.array(2); let a3: ndarray::Array5<Complex32> = inputs.array(3); let a4: Complex32 = inputs.array(4); let x: Complex32 = inputs.x(); let y: f32 = inputs.y();
    tensor! { a0[j,{0},i,k] = -a1[j] * (y / x) + 0.25 * a4[] + a2[i,k,l] * a3[j,j,j,k,l]; }
    inputs.check(a0);
}) }

#[test]
fn seed_52() { crate::run(52, |inputs| {
    let mut a0: ndarray::Array4<i64> = inputs.array(0); let x: i64 = inputs.x(); let y: i64 = inputs.y();
    tensor! { a0[i,l,k,j] = a0[i,l,k,j] * y + conj(x); }
    inputs.check(a0);
}) }

#[test]
fn seed_53() { crate::run(53, |inputs| {
    let a1: [[[[Complex64; 2]; 2]; 2]; 1] = inputs.array(1); let a2: ndarray::ArrayD<Complex64> = inputs.array(2); let a3: Repeated<Complex64> = inputs.array(3); let a4: Vec<[[f64; 2]; 2]> = inputs.array(4);
    tensor! { let a0[k,i,j] = a1[l,p,k,p] * sum[q,r](2 * a2[l,n,s,s,q,m,r]) * a3.view()[m,j,i] * a4[n,{1},k]; }
    inputs.check(a0);
}) }

#[test]
fn seed_54() { crate::run(54, |inputs| {
    let mut a0: ndarray::ArrayD<Own> = inputs.array(0); let a1: ndarray::Array4<Own> = inputs.array(1); let a2: ndarray::Array2<Own> = inputs.array(2); let x: Own = inputs.x();
    tensor! { a0[-1,-2,-3,-2] += {x + x} * a1[-1,-2,-3,-3] + conj(x) * a2[-1,-3]; }
    inputs.check(a0);
}) }

#[test]
fn seed_55() { crate::run(55, |inputs| {
    let a1: ndarray::Array5<f64> = inputs.array(1); let a2: ndarray::Array4<f64> = inputs.array(2); let x: f64 = inputs.x();
    tensor! { let a0[j,i,k,i] = {x + x} * 0.25 * a1[j,m,l,m,i] * conj(a2[l,k,j,i]); }
    inputs.check(a0);
}) }

#[test]
fn seed_56() { crate::run(56, |inputs| {
    let mut a0: ndarray::ArrayD<f64> = inputs.array(0); let a1: ndarray::Array3<f64> = inputs.array(1); let a2: ndarray::Array1<f64> = inputs.array(2); let a3: Repeated<f64> = inputs.array(3); let a4: ndarray::Array3<f64> = inputs.array(4); let a5: ndarray::Array2<f64> = inputs.array(5); let a6: ndarray::Array2<f64> = inputs.array(6); let a7: Repeated<f64> = inputs.array(7); let x: f64 = inputs.x();
    tensor! { a0[i] = a3.view()[j,k] * a4[i,{0},j] * sum[l](a5[k,m] * (1/2) / x * a6[m,l] + a7.view()[n,l,k,n]) - (1/2) / -x * a1[j,j,i] + a2[i]; }
    inputs.check(a0);
}) }

#[test]
fn seed_57() { crate::run(57, |inputs| {
    let mut a0: ndarray::Array3<Complex64> = inputs.array(0); let a1: Vec<Complex64> = inputs.array(1);
    tensor! { a0[j,j,i] += conj(a0[k,i,j]) * conj(a1[k]); }
    inputs.check(a0);
}) }

#[test]
fn seed_58() { crate::run(58, |inputs| {
    let mut a0: ndarray::Array4<f32> = inputs.array(0); let a1: ndarray::Array5<f32> = inputs.array(1); let a2: ndarray::Array4<f32> = inputs.array(2); let x: f32 = inputs.x();
    tensor! { a0[l,j,i,k] -= a0[l,j,i,k] / 2 * -x + conj(a1[l,k,j,i,m]) * a2[k,l,m,i] / conj(x); }
    inputs.check(a0);
}) }

#[test]
fn seed_59() { crate::run(59, |inputs| {
    let mut a0: ndarray::Array3<Complex32> = inputs.array(0); let a1: ndarray::Array5<Complex32> = inputs.array(1); let a2: ndarray::Array2<f32> = inputs.array(2); let a3: ndarray::Array4<Complex32> = inputs.array(3); let a4: ndarray::Array5<f32> = inputs.array(4); let a5: ndarray::Array3<f32> = inputs.array(5); let a6: ndarray::Array2<Complex32> = inputs.array(6); let a7: Repeated<Complex32> = inputs.array(7); let a8: ndarray::ArrayD<Complex32> = inputs.array(8); let a9: Repeated<Complex32> = inputs.array(9); let a10: ndarray::ArrayD<f32> = inputs.array(10); let a11: ndarray::Array2<f32> = inputs.array(11); let x: Complex32 = inputs.x(); let y: f32 = inputs.y();
    tensor! { a0[j,i,i] += -sum[m](a1[j,q,k,n,p] * a2[n,m] * sum[r](a3[l,p,q,r] * x)) * sum[s,t](-(y / x) * a4[s,k,t,u,u] * conj(x) - a5[t,s,v] * a6[v,k] / (y - 7)) * a7.view()[l,i] + a8[j,k,n,n] * a9.view()[k,l] * y * conj(x) * a10[m,j,l,i] * a11[j,m]; }
    inputs.check(a0);
}) }

#[test]
fn seed_60() { crate::run(60, |inputs| {
    let a1: ndarray::Array2<i64> = inputs.array(1); let a2: ndarray::Array3<i64> = inputs.array(2); let a3: ndarray::Array4<i64> = inputs.array(3); let a4: ndarray::Array3<i64> = inputs.array(4); let x: i64 = inputs.x(); let y: i64 = inputs.y();
    tensor! { let a0[-2,-1] = y * conj(a1[3,-2]) * a2[-2,3,-1] * 2 - a3[-1,3,4,-2] * conj(x) * conj(x) * a4[4,-1,3]; }
    inputs.check(a0);
}) }

#[test]
fn seed_61() { crate::run(61, |inputs| {
    let a1: Vec<Complex64> = inputs.array(1); let a2: ndarray::Array1<Complex64> = inputs.array(2); let a3: ndarray::ArrayD<f64> = inputs.array(3); let a4: ndarray::Array4<Complex64> = inputs.array(4); let y: f64 = inputs.y();
    tensor! { let a0[i,i] = a1[i] / y * a2[i] + y * 0.25 * sum[j,k](a3[i,l,{0}] * a4[l,i,k,j]); }
    inputs.check(a0);
}) }

#[test]
fn seed_62() { crate::run(62, |inputs| {
    let a1: [[Own; 1]; 5] = inputs.array(1); let a2: [[Own; 5]; 3] = inputs.array(2);
    tensor! { #[backend(Loops)] let a0[j,i] = conj(a1[k,j]) * conj(a2[i,k]); }
    inputs.check(a0);
}) }

#[test]
fn seed_63() { crate::run(63, |inputs| {
    let a1: [[f64; 2]; 2] = inputs.array(1); let a2: ndarray::ArrayD<f64> = inputs.array(2); let a3: [[[[f64; 2]; 2]; 2]; 2] = inputs.array(3);
    tensor! { #[workspace(&mut Workspace::new())] let a0[-1,-1,-3,-2] = -a1[4,6] * (a2[-1,5,-3,7,4,-2,7]) * (1/2) * a3[5,6,-2,-1]; }
    inputs.check(a0);
}) }

#[test]
fn seed_64() { crate::run(64, |inputs| {
    let mut a0: ndarray::ArrayD<f64> = inputs.array(0); let x: f64 = inputs.x();
    tensor! { a0[] -= -x * a0[] - a0[]; }
    inputs.check(a0);
}) }

#[test]
fn seed_65() { crate::run(65, |inputs| {
    let a1: ndarray::ArrayD<f64> = inputs.array(1); let a2: Repeated<Complex64> = inputs.array(2); let a3: ndarray::Array3<Complex64> = inputs.array(3); let a4: ndarray::Array3<Complex64> = inputs.array(4); let a5: ndarray::Array4<f64> = inputs.array(5); let x: Complex64 = inputs.x(); let y: f64 = inputs.y();
    tensor! { #[backend(Loops)] let a0[i,j,k] = a1[j,i,l,k] * a2.view()[l,i,k] - conj(a3[l,{0},n]) * (y / x) * a4[k,l,m] * a5[i,j,n,m]; }
    inputs.check(a0);
}) }

#[test]
fn seed_66() { crate::run(66, |inputs| {
    let mut a0: Vec<[f32; 5]> = inputs.array(0); let a1: [[[[f32; 4]; 2]; 5]; 1] = inputs.array(1); let a2: [[[f32; 4]; 1]; 2] = inputs.array(2); let a3: [[[[[[[f32; 5]; 1]; 2]; 2]; 4]; 2]; 4] = inputs.array(3); let a4: [[f32; 1]; 4] = inputs.array(4); let a5: [f32; 3] = inputs.array(5); let a6: [[[[f32; 5]; 1]; 3]; 0] = inputs.array(6); let a7: [f32; 0] = inputs.array(7); let a8: [[[f32; 1]; 5]; 1] = inputs.array(8); let x: f32 = inputs.x(); let y: f32 = inputs.y();
    tensor! { a0[i,j] += {x + x} * (y / x) * sum[l](-(1/2) * x * a1[i,j,l,k] + conj(a2[l,i,m]) * sum[n,p](conj(a3[k,n,m,l,p,i,j]) * (y - 7)) / y) * a4[k,i] - conj(0.25 * (y - 7) * a5[k]) * a6[l,k,i,j] * a7[l] + a8[i,j,i]; }
    inputs.check(a0);
}) }

#[test]
fn seed_67() { crate::run(67, |inputs| {
    let mut a0: ndarray::Array2<Complex32> = inputs.array(0); let a1: ndarray::Array3<Complex32> = inputs.array(1); let a2: Vec<f32> = inputs.array(2); let a3: Vec<Complex32> = inputs.array(3);
    tensor! { #[serial] a0[j,i] -= a1[j,k,{1}] * a2[k] * a3[i]; }
    inputs.check(a0);
}) }

#[test]
fn seed_68() { crate::run(68, |inputs| {
    let a1: [[[i64; 7]; 2]; 2] = inputs.array(1); let a2: ndarray::Array2<i64> = inputs.array(2); let a3: [i64; 0] = inputs.array(3); let a4: Vec<[[i64; 0]; 0]> = inputs.array(4); let a5: ndarray::ArrayD<i64> = inputs.array(5); let a6: [[[i64; 2]; 2]; 2] = inputs.array(6); let a7: ndarray::ArrayD<i64> = inputs.array(7); let x: i64 = inputs.x();
    tensor! { #[sizes(8 = chi, _ = 3)] let a0[-1,-3,-2] = -a1[4,5,-1] * (conj(a2[4,-2]) * {x + x} * -x + a3[7] * a4[-2,7,8] * a5[8,4]) * a6[-3,6,5] * conj(a7[6]); }
    inputs.check(a0);
}) }

#[test]
fn seed_69() { crate::run(69, |inputs| {
    let mut a0: [[Complex64; 2]; 2] = inputs.array(0); let a1: Repeated<f64> = inputs.array(1); let a2: [[[[[Complex64; 3]; 4]; 3]; 3]; 4] = inputs.array(2); let a3: [[f64; 3]; 2] = inputs.array(3); let a4: Repeated<Complex64> = inputs.array(4); let a5: ndarray::Array3<Complex64> = inputs.array(5); let a6: ndarray::Array4<Complex64> = inputs.array(6); let a7: ndarray::Array2<Complex64> = inputs.array(7); let a8: [[Complex64; 2]; 3] = inputs.array(8); let a9: ndarray::ArrayD<Complex64> = inputs.array(9); let x: Complex64 = inputs.x();
    tensor! { a0[i,i] = -x * a7[j,k] * a8[j,i] * (1/2) * a9[k] + -x * sum[l](a1.view()[l,k,j] + 0.25 * conj(a2[m,k,j,m,l]) * x) * a3[i,j] * conj(a4.view()[n] * a5[n,{1},k] + a6[p,{1},k,p]); }
    inputs.check(a0);
}) }

#[test]
fn seed_70() { crate::run(70, |inputs| {
    let a1: [[[[[Own; 2]; 7]; 3]; 4]; 3] = inputs.array(1); let a2: [[[Own; 3]; 2]; 7] = inputs.array(2); let a3: [[[[[[Own; 1]; 1]; 7]; 2]; 4]; 1] = inputs.array(3); let a4: [[[[Own; 1]; 4]; 2]; 1] = inputs.array(4); let a5: [[Own; 2]; 1] = inputs.array(5); let x: Own = inputs.x();
    tensor! { #[workspace(&mut Workspace::new())] let a0[k,j,i] = sum[m,n](a1[p,j,m,n,k] * a2[l,{0},p] * {x + x} / conj(x)) * conj(conj(a3[i,j,k,l,q,q]) / 0.25) + 0.25 * a4[i,k,j,l] * a5[l,k]; }
    inputs.check(a0);
}) }

#[test]
fn seed_71() { crate::run(71, |inputs| {
    let mut a0: [[[f64; 4]; 4]; 3] = inputs.array(0); let a1: [[[f64; 4]; 3]; 2] = inputs.array(1); let a2: [[[[f64; 2]; 4]; 2]; 2] = inputs.array(2); let a3: [[[f64; 2]; 3]; 4] = inputs.array(3); let a4: [[[[f64; 4]; 2]; 4]; 4] = inputs.array(4); let x: f64 = inputs.x(); let y: f64 = inputs.y();
    tensor! { a0[k,j,i] = a3[i,k,l] * conj(a4[i,j,l,j]) + y * (y / x) + x * {x + x} * conj(a1[l,k,i]) * conj(conj(a2[m,l,j,m])); }
    inputs.check(a0);
}) }

#[test]
fn seed_72() { crate::run(72, |inputs| {
    let a1: ndarray::Array4<f64> = inputs.array(1); let a2: ndarray::Array3<f64> = inputs.array(2); let a3: Repeated<f64> = inputs.array(3); let x: f64 = inputs.x();
    tensor! { let a0[-1] = -a2[-1,2,3] / conj(x) * a3.view()[3,-1,2] + a1[2,-1,-1,2]; }
    inputs.check(a0);
}) }

#[test]
fn seed_73() { crate::run(73, |inputs| {
    let mut a0: [[[[Complex64; 3]; 2]; 3]; 4] = inputs.array(0); let a1: [[f64; 2]; 2] = inputs.array(1); let a2: Vec<[[Complex64; 3]; 2]> = inputs.array(2); let a3: [[[Complex64; 4]; 2]; 2] = inputs.array(3); let a4: [[[[[Complex64; 2]; 2]; 2]; 2]; 2] = inputs.array(4); let y: f64 = inputs.y();
    tensor! { a0[i,k,j,{0}] = ((y - 7) * a1[m,l]) * a2[{1},l,k] * conj(a3[m,n,i]) * a4[j,{1},n,j,j]; }
    inputs.check(a0);
}) }

#[test]
fn seed_74() { crate::run(74, |inputs| {
    let mut a0: Vec<[f32; 7]> = inputs.array(0); let a1: ndarray::ArrayD<f32> = inputs.array(1); let a2: Repeated<f32> = inputs.array(2); let a3: Vec<f32> = inputs.array(3); let a4: Vec<f32> = inputs.array(4); let x: f32 = inputs.x(); let y: f32 = inputs.y();
    tensor! { #[order(p)] a0[j,i] += (a1[i,l,n,n,k]) * (a2.view()[k,p,i,j,p]) * y * identity(&a0)[m,l] * (-x * (y - 7) * a3[m] + a4[m] * conj(x)); }
    inputs.check(a0);
}) }

#[test]
fn seed_75() { crate::run(75, |inputs| {
    let a1: [[[[f32; 2]; 2]; 7]; 4] = inputs.array(1); let a2: [[[Complex32; 7]; 4]; 3] = inputs.array(2); let a3: [[[[[Complex32; 7]; 3]; 2]; 3]; 2] = inputs.array(3); let a4: [[[[Complex32; 3]; 7]; 2]; 2] = inputs.array(4); let x: Complex32 = inputs.x();
    tensor! { let a0[-2,-1,-2,-4,-3] = -conj(x) * a4[-2,-1,-4,-3] + conj(a1[5,-4,-1,-1]) * a2[6,5,-4] * a3[-2,6,{0},-3,-4]; }
    inputs.check(a0);
}) }

#[test]
fn seed_76() { crate::run(76, |inputs| {
    let mut a0: ndarray::ArrayD<i64> = inputs.array(0); let a1: Vec<i64> = inputs.array(1); let y: i64 = inputs.y();
    tensor! { #[order(k)] a0[j,i,k] += a1[{0}] * y; }
    inputs.check(a0);
}) }

#[test]
fn seed_77() { crate::run(77, |inputs| {
    let mut a0: ndarray::Array4<Complex64> = inputs.array(0); let a1: ndarray::Array6<f64> = inputs.array(1); let a2: [[f64; 4]; 2] = inputs.array(2); let a3: [[[Complex64; 5]; 1]; 2] = inputs.array(3); let x: Complex64 = inputs.x(); let y: f64 = inputs.y();
    tensor! { #[backend(Loops)] a0[j,l,i,k] = -(y / x) * a1[m,j,l,l,i,l] * a2[k,m] + a3[k,i,l] - a0[j,l,i,k] * y; }
    inputs.check(a0);
}) }

#[test]
fn seed_78() { crate::run(78, |inputs| {
    let mut a0: ndarray::Array3<Own> = inputs.array(0); let a1: ndarray::Array4<Own> = inputs.array(1); let a2: ndarray::Array4<Own> = inputs.array(2); let a3: Vec<Own> = inputs.array(3); let a4: ndarray::ArrayD<Own> = inputs.array(4); let a5: ndarray::Array4<Own> = inputs.array(5); let a6: ndarray::ArrayD<Own> = inputs.array(6); let a7: ndarray::Array2<Own> = inputs.array(7); let a8: ndarray::Array3<Own> = inputs.array(8); let x: Own = inputs.x();
    tensor! { a0[{0},i,j] = a5[l,j,k,m] * conj(x) * conj(a6[k]) * a7[{0},l] * a8[i,j,m] + a1[i,k,j,n] * conj(a2[l,n,k,m]) / {x + x} * 2 * conj(a3[l]) * a4[m]; }
    inputs.check(a0);
}) }

#[test]
fn seed_79() { crate::run(79, |inputs| {
    let mut a0: Vec<f64> = inputs.array(0); let a1: Vec<f64> = inputs.array(1);
    tensor! { a0[i] = a1[{1}]; }
    inputs.check(a0);
}) }
