//! Written by `the_generated_gradients_are_current`. Do not edit.
#![allow(unused_imports)]

use crate::arrays::{Own, Repeated};
use einsmith::backend::{Loops, MatrixMultiply};
use einsmith::{Tape, Workspace, grad, tensor};
use num_complex::Complex64;

#[test]
fn seed_5() { crate::probe::run(5, |probe| {
    let inputs = &probe.at; let a1: [[[[Complex64; 2]; 1]; 3]; 2] = inputs.array(1); let a2: [[[[[Complex64; 3]; 3]; 2]; 4]; 2] = inputs.array(2); let a3: [[Complex64; 3]; 2] = inputs.array(3); let a4: [[[[f64; 4]; 1]; 2]; 2] = inputs.array(4); let a5: [[[f64; 5]; 2]; 1] = inputs.array(5); let a6: [[[f64; 5]; 2]; 2] = inputs.array(6); let y: f64 = inputs.y();
    let (value, da1, da2, da3, da4, da5, da6, dy) = { let tape = Tape::new(); let (a1, a2, a3, a4, a5, a6, y) = (tape.variable(a1), tape.variable(a2), tape.variable(a3), tape.variable(a4), tape.variable(a5), tape.variable(a6), tape.variable(y)); let loss = tensor!(#![tape(&tape)] let a0[k,j,i,l] = a1[k,m,j,i] * a2[i,p,l,m,n] * a3[l,n] * a4[l,k,j,p] + (y - 7) * a5[j,i,m] * a6[l,k,m]; a0[o0,o1,o2,o3] * (a0[o0,o1,o2,o3] + 2 * conj(a0[o0,o1,o2,o3]))); let gradients = tape.gradients(&loss); (*loss.value(), gradients.of(&a1).to_owned(), gradients.of(&a2).to_owned(), gradients.of(&a3).to_owned(), gradients.of(&a4).to_owned(), gradients.of(&a5).to_owned(), gradients.of(&a6).to_owned(), gradients.of(&y).to_owned()) };
    let a1 = probe.array(1); let a2 = probe.array(2); let a3 = probe.array(3); let a4 = probe.array(4); let a5 = probe.array(5); let a6 = probe.array(6); let y = probe.y();
    probe.check(value, tensor!(let a0[k,j,i,l] = a1[k,m,j,i] * a2[i,p,l,m,n] * a3[l,n] * a4[l,k,j,p] + (y - 7) * a5[j,i,m] * a6[l,k,m]; a0[o0,o1,o2,o3] * (a0[o0,o1,o2,o3] + 2 * conj(a0[o0,o1,o2,o3]))), &[probe.flatten(0, da1), probe.flatten(1, da2), probe.flatten(2, da3), probe.flatten(3, da4), probe.flatten(4, da5), probe.flatten(5, da6), probe.flatten(6, dy)]);
}) }

#[test]
fn seed_6() { crate::probe::run(6, |probe| {
    let inputs = &probe.at; let a1: Own = inputs.array(1); let a2: ndarray::Array3<Own> = inputs.array(2); let a3: ndarray::Array2<Own> = inputs.array(3); let a4: ndarray::Array3<Own> = inputs.array(4); let a5: ndarray::Array3<Own> = inputs.array(5); let a6: ndarray::ArrayD<Own> = inputs.array(6); let a7: Repeated<Own> = inputs.array(7); let a8: Repeated<Own> = inputs.array(8); let a9: ndarray::ArrayD<Own> = inputs.array(9); let a10: ndarray::Array5<Own> = inputs.array(10); let a11: ndarray::Array2<Own> = inputs.array(11); let a12: ndarray::ArrayD<Own> = inputs.array(12); let a13: ndarray::Array2<Own> = inputs.array(13); let a14: ndarray::ArrayD<Own> = inputs.array(14); let x: Own = inputs.x(); let y: Own = inputs.y();
    let (value, da1, da2, da3, da4, da5, da6, da9, da10, da11, da12, da13, da14, dx, dy) = grad!(#[backend(MatrixMultiply)] let a0[j,j,i] = a13[i,k] * a14[k,{0},i,j] + a3[m,k] * sum[n,p]((a4[l,q,s] * a5[r,s,n] / -x + (y - 7) * a6[r,q,l,n,n]) * a7.view()[p,q,k] * a8.view()[j,r,p] - a9[u,u,t,n,p] * a10[j,t,n,l,k] / 0.25 / (1/2)) * a11[l,i] * conj(a12[i,m]) + a1[] * 2 * a2[j,i,j] / y; a0[o0,o1,o2] * (a0[o0,o1,o2] + 2 * conj(a0[o0,o1,o2])); a1, a2, a3, a4, a5, a6, a9, a10, a11, a12, a13, a14, x, y);
    let a1 = probe.array(1); let a2 = probe.array(2); let a3 = probe.array(3); let a4 = probe.array(4); let a5 = probe.array(5); let a6 = probe.array(6); let a7 = probe.array(7); let a8 = probe.array(8); let a9 = probe.array(9); let a10 = probe.array(10); let a11 = probe.array(11); let a12 = probe.array(12); let a13 = probe.array(13); let a14 = probe.array(14); let x = probe.x(); let y = probe.y();
    probe.check(value, tensor!(#[backend(MatrixMultiply)] let a0[j,j,i] = a13[i,k] * a14[k,{0},i,j] + a3[m,k] * sum[n,p]((a4[l,q,s] * a5[r,s,n] / -x + (y - 7) * a6[r,q,l,n,n]) * a7.view()[p,q,k] * a8.view()[j,r,p] - a9[u,u,t,n,p] * a10[j,t,n,l,k] / 0.25 / (1/2)) * a11[l,i] * conj(a12[i,m]) + a1[] * 2 * a2[j,i,j] / y; a0[o0,o1,o2] * (a0[o0,o1,o2] + 2 * conj(a0[o0,o1,o2]))), &[probe.flatten(0, da1), probe.flatten(1, da2), probe.flatten(2, da3), probe.flatten(3, da4), probe.flatten(4, da5), probe.flatten(5, da6), probe.flatten(6, da9), probe.flatten(7, da10), probe.flatten(8, da11), probe.flatten(9, da12), probe.flatten(10, da13), probe.flatten(11, da14), probe.flatten(12, dx), probe.flatten(13, dy)]);
}) }

#[test]
fn seed_8() { crate::probe::run(8, |probe| {
    let inputs = &probe.at; let a1: ndarray::ArrayD<f64> = inputs.array(1); let a2: ndarray::Array1<f64> = inputs.array(2); let a3: [[f64; 5]; 7] = inputs.array(3); let a4: ndarray::ArrayD<f64> = inputs.array(4);
    let (value, da1, da2, da3, da4) = grad!(#[backend(Loops)] let a0[j,i] = a4[k,j,i,k] + 2 * a2[i] * a3[j,i] + a1[{1},i,i,j]; a0[o0,o1] * (a0[o0,o1] + 2 * conj(a0[o0,o1])); a1, a2, a3, a4);
    let a1 = probe.array(1); let a2 = probe.array(2); let a3 = probe.array(3); let a4 = probe.array(4);
    probe.check(value, tensor!(#[backend(Loops)] let a0[j,i] = a4[k,j,i,k] + 2 * a2[i] * a3[j,i] + a1[{1},i,i,j]; a0[o0,o1] * (a0[o0,o1] + 2 * conj(a0[o0,o1]))), &[probe.flatten(0, da1), probe.flatten(1, da2), probe.flatten(2, da3), probe.flatten(3, da4)]);
}) }

#[test]
fn seed_9() { crate::probe::run(9, |probe| {
    let inputs = &probe.at; let a1: ndarray::Array3<Complex64> = inputs.array(1); let a2: ndarray::Array2<f64> = inputs.array(2); let a3: ndarray::Array3<Complex64> = inputs.array(3); let a4: ndarray::Array2<Complex64> = inputs.array(4); let a5: ndarray::Array3<Complex64> = inputs.array(5); let a6: Repeated<f64> = inputs.array(6); let a7: ndarray::ArrayD<f64> = inputs.array(7); let a8: Repeated<Complex64> = inputs.array(8); let x: Complex64 = inputs.x(); let y: f64 = inputs.y();
    let (value, da1, da2, da3, da4, da5, da7, dx, dy) = { let tape = Tape::new(); let (a1, a2, a3, a4, a5, a7, x, y) = (tape.variable(a1), tape.variable(a2), tape.variable(a3), tape.variable(a4), tape.variable(a5), tape.variable(a7), tape.variable(x), tape.variable(y)); let loss = tensor!(#![tape(&tape)] let a0[j,k,k,i] = a1[k,j,i] / (y / x) + conj(a2[p,m] * a3[m,n,k] * (-conj(a4[l,q]) / (y / x) * a5[q,p,n] * a6.view()[i] + a7[i,l,n,p] / y)) / -x * conj(a8.view()[j,j,k,l,i]); a0[o0,o1,o2,o3] * (a0[o0,o1,o2,o3] + 2 * conj(a0[o0,o1,o2,o3]))); let gradients = tape.gradients(&loss); (*loss.value(), gradients.of(&a1).to_owned(), gradients.of(&a2).to_owned(), gradients.of(&a3).to_owned(), gradients.of(&a4).to_owned(), gradients.of(&a5).to_owned(), gradients.of(&a7).to_owned(), gradients.of(&x).to_owned(), gradients.of(&y).to_owned()) };
    let a1 = probe.array(1); let a2 = probe.array(2); let a3 = probe.array(3); let a4 = probe.array(4); let a5 = probe.array(5); let a6 = probe.array(6); let a7 = probe.array(7); let a8 = probe.array(8); let x = probe.x(); let y = probe.y();
    probe.check(value, tensor!(let a0[j,k,k,i] = a1[k,j,i] / (y / x) + conj(a2[p,m] * a3[m,n,k] * (-conj(a4[l,q]) / (y / x) * a5[q,p,n] * a6.view()[i] + a7[i,l,n,p] / y)) / -x * conj(a8.view()[j,j,k,l,i]); a0[o0,o1,o2,o3] * (a0[o0,o1,o2,o3] + 2 * conj(a0[o0,o1,o2,o3]))), &[probe.flatten(0, da1), probe.flatten(1, da2), probe.flatten(2, da3), probe.flatten(3, da4), probe.flatten(4, da5), probe.flatten(5, da7), probe.flatten(6, dx), probe.flatten(7, dy)]);
}) }

#[test]
fn seed_15() { crate::probe::run(15, |probe| {
    let inputs = &probe.at; let a1: ndarray::Array3<f64> = inputs.array(1); let a2: ndarray::Array2<f64> = inputs.array(2); let a3: ndarray::Array3<f64> = inputs.array(3); let a4: ndarray::Array2<f64> = inputs.array(4); let a5: Repeated<f64> = inputs.array(5); let a6: ndarray::Array2<f64> = inputs.array(6); let a7: Vec<f64> = inputs.array(7); let a8: ndarray::Array2<f64> = inputs.array(8); let x: f64 = inputs.x();
    let (value, da1, da2, da3, da4, da6, da7, da8) = { let tape = Tape::new(); let (a1, a2, a3, a4, a6, a7, a8) = (tape.variable(a1), tape.variable(a2), tape.variable(a3), tape.variable(a4), tape.variable(a6), tape.variable(a7), tape.variable(a8)); let loss = tensor!(#![tape(&tape)] #[workspace(&mut Workspace::new())] let a0[i] = a1[j,k,l] * sum[m](a2[n,p] * a3[n,m,j] / (1/2) / {x + x} * conj(a4[p,m]) + {x + x} * conj(a5.view()[j,q]) * a6[m,q]) * a7[k] * a8[i,l]; a0[o0] * (a0[o0] + 2 * conj(a0[o0]))); let gradients = tape.gradients(&loss); (*loss.value(), gradients.of(&a1).to_owned(), gradients.of(&a2).to_owned(), gradients.of(&a3).to_owned(), gradients.of(&a4).to_owned(), gradients.of(&a6).to_owned(), gradients.of(&a7).to_owned(), gradients.of(&a8).to_owned()) };
    let a1 = probe.array(1); let a2 = probe.array(2); let a3 = probe.array(3); let a4 = probe.array(4); let a5 = probe.array(5); let a6 = probe.array(6); let a7 = probe.array(7); let a8 = probe.array(8); let x = probe.x();
    probe.check(value, tensor!(#[workspace(&mut Workspace::new())] let a0[i] = a1[j,k,l] * sum[m](a2[n,p] * a3[n,m,j] / (1/2) / {x + x} * conj(a4[p,m]) + {x + x} * conj(a5.view()[j,q]) * a6[m,q]) * a7[k] * a8[i,l]; a0[o0] * (a0[o0] + 2 * conj(a0[o0]))), &[probe.flatten(0, da1), probe.flatten(1, da2), probe.flatten(2, da3), probe.flatten(3, da4), probe.flatten(4, da6), probe.flatten(5, da7), probe.flatten(6, da8)]);
}) }

#[test]
fn seed_21() { crate::probe::run(21, |probe| {
    let inputs = &probe.at; let a1: [[[f64; 3]; 3]; 7] = inputs.array(1); let a2: [[[f64; 7]; 3]; 7] = inputs.array(2); let a3: [[Complex64; 3]; 7] = inputs.array(3);
    let (value, da1, da2, da3) = { let tape = Tape::new(); let (a1, a2, a3) = (tape.variable(a1), tape.variable(a2), tape.variable(a3)); let loss = tensor!(#![tape(&tape)] #[sizes(m = chi, _ = 3)] let a0[i,j] = -sum[k,l](a1[k,m,l] * a2[k,m,i]) * a3[i,j]; a0[o0,o1] * (a0[o0,o1] + 2 * conj(a0[o0,o1]))); let gradients = tape.gradients(&loss); (*loss.value(), gradients.of(&a1).to_owned(), gradients.of(&a2).to_owned(), gradients.of(&a3).to_owned()) };
    let a1 = probe.array(1); let a2 = probe.array(2); let a3 = probe.array(3);
    probe.check(value, tensor!(#[sizes(m = chi, _ = 3)] let a0[i,j] = -sum[k,l](a1[k,m,l] * a2[k,m,i]) * a3[i,j]; a0[o0,o1] * (a0[o0,o1] + 2 * conj(a0[o0,o1]))), &[probe.flatten(0, da1), probe.flatten(1, da2), probe.flatten(2, da3)]);
}) }

#[test]
fn seed_29() { crate::probe::run(29, |probe| {
    let inputs = &probe.at; let a1: [[[f64; 5]; 3]; 2] = inputs.array(1); let a2: [[[[[[f64; 2]; 1]; 5]; 5]; 5]; 1] = inputs.array(2); let a3: Vec<[[[[[[Complex64; 2]; 3]; 5]; 3]; 2]; 5]> = inputs.array(3); let a4: [[[Complex64; 2]; 5]; 2] = inputs.array(4); let x: Complex64 = inputs.x(); let y: f64 = inputs.y();
    let (value, da1, da2, da3, da4, dy) = { let tape = Tape::new(); let (a1, a2, a3, a4, y) = (tape.variable(a1), tape.variable(a2), tape.variable(a3), tape.variable(a4), tape.variable(y)); let loss = tensor!(#![tape(&tape)] let a0[-1,-1] = a1[-1,{0},2] * sum[3](a2[4,2,3,3,4,-1] + y * a3[5,3,{1},6,2,6,-1] / {x + x} * a4[5,3,-1]); a0[o0,o1] * (a0[o0,o1] + 2 * conj(a0[o0,o1]))); let gradients = tape.gradients(&loss); (*loss.value(), gradients.of(&a1).to_owned(), gradients.of(&a2).to_owned(), gradients.of(&a3).to_owned(), gradients.of(&a4).to_owned(), gradients.of(&y).to_owned()) };
    let a1 = probe.array(1); let a2 = probe.array(2); let a3 = probe.array(3); let a4 = probe.array(4); let x = probe.x(); let y = probe.y();
    probe.check(value, tensor!(let a0[-1,-1] = a1[-1,{0},2] * sum[3](a2[4,2,3,3,4,-1] + y * a3[5,3,{1},6,2,6,-1] / {x + x} * a4[5,3,-1]); a0[o0,o1] * (a0[o0,o1] + 2 * conj(a0[o0,o1]))), &[probe.flatten(0, da1), probe.flatten(1, da2), probe.flatten(2, da3), probe.flatten(3, da4), probe.flatten(4, dy)]);
}) }

#[test]
fn seed_31() { crate::probe::run(31, |probe| {
    let inputs = &probe.at; let a1: [[[[f64; 5]; 7]; 5]; 4] = inputs.array(1); let a2: [[f64; 7]; 2] = inputs.array(2); let a3: [[f64; 2]; 7] = inputs.array(3); let a4: [f64; 2] = inputs.array(4); let a5: [[[f64; 2]; 0]; 7] = inputs.array(5); let a6: ndarray::Array0<f64> = inputs.array(6); let a7: [[f64; 0]; 4] = inputs.array(7); let x: f64 = inputs.x(); let y: f64 = inputs.y();
    let (value, da1, da2, da3, da4, da5, da6, da7, dx, dy) = { let tape = Tape::new(); let (a1, a2, a3, a4, a5, a6, a7, x, y) = (tape.variable(a1), tape.variable(a2), tape.variable(a3), tape.variable(a4), tape.variable(a5), tape.variable(a6), tape.variable(a7), tape.variable(x), tape.variable(y)); let loss = tensor!(#![tape(&tape)] #[order(6)] let a0[-1] = 2 * a1[-1,4,2,4] * x * (conj(y * x * a2[5,6] * a3[6,{0}] + 0.25 * a4[5]) * conj(a5[2,3,5]) * conj(a6[])) * a7[-1,3]; a0[o0] * (a0[o0] + 2 * conj(a0[o0]))); let gradients = tape.gradients(&loss); (*loss.value(), gradients.of(&a1).to_owned(), gradients.of(&a2).to_owned(), gradients.of(&a3).to_owned(), gradients.of(&a4).to_owned(), gradients.of(&a5).to_owned(), gradients.of(&a6).to_owned(), gradients.of(&a7).to_owned(), gradients.of(&x).to_owned(), gradients.of(&y).to_owned()) };
    let a1 = probe.array(1); let a2 = probe.array(2); let a3 = probe.array(3); let a4 = probe.array(4); let a5 = probe.array(5); let a6 = probe.array(6); let a7 = probe.array(7); let x = probe.x(); let y = probe.y();
    probe.check(value, tensor!(#[order(6)] let a0[-1] = 2 * a1[-1,4,2,4] * x * (conj(y * x * a2[5,6] * a3[6,{0}] + 0.25 * a4[5]) * conj(a5[2,3,5]) * conj(a6[])) * a7[-1,3]; a0[o0] * (a0[o0] + 2 * conj(a0[o0]))), &[probe.flatten(0, da1), probe.flatten(1, da2), probe.flatten(2, da3), probe.flatten(3, da4), probe.flatten(4, da5), probe.flatten(5, da6), probe.flatten(6, da7), probe.flatten(7, dx), probe.flatten(8, dy)]);
}) }

#[test]
fn seed_37() { crate::probe::run(37, |probe| {
    let inputs = &probe.at; let a1: ndarray::Array2<Complex64> = inputs.array(1); let a2: ndarray::Array5<Complex64> = inputs.array(2); let a3: ndarray::Array4<Complex64> = inputs.array(3); let a4: ndarray::Array3<Complex64> = inputs.array(4); let a5: ndarray::Array3<Complex64> = inputs.array(5); let a6: ndarray::ArrayD<f64> = inputs.array(6); let a7: Repeated<Complex64> = inputs.array(7); let a8: ndarray::Array3<Complex64> = inputs.array(8); let x: Complex64 = inputs.x(); let y: f64 = inputs.y();
    let (value, da1, da2, da3, da4, da5, da6, da8, dx, dy) = { let tape = Tape::new(); let (a1, a2, a3, a4, a5, a6, a8, x, y) = (tape.variable(a1), tape.variable(a2), tape.variable(a3), tape.variable(a4), tape.variable(a5), tape.variable(a6), tape.variable(a8), tape.variable(x), tape.variable(y)); let loss = tensor!(#![tape(&tape)] #[order(n)] let a0[j,k,i] = -(y - 7) * a4[j,i,l] * a5[m,n,l] * a6[m] * a7.view()[n,k] * (y / x) - a8[k,i,j] * 0.25 * 2 + (y - 7) * conj(a1[l,i]) * a2[m,i,j,l,k] * sum[n,p](conj(x) * a3[i,m,p,n]); a0[o0,o1,o2] * (a0[o0,o1,o2] + 2 * conj(a0[o0,o1,o2]))); let gradients = tape.gradients(&loss); (*loss.value(), gradients.of(&a1).to_owned(), gradients.of(&a2).to_owned(), gradients.of(&a3).to_owned(), gradients.of(&a4).to_owned(), gradients.of(&a5).to_owned(), gradients.of(&a6).to_owned(), gradients.of(&a8).to_owned(), gradients.of(&x).to_owned(), gradients.of(&y).to_owned()) };
    let a1 = probe.array(1); let a2 = probe.array(2); let a3 = probe.array(3); let a4 = probe.array(4); let a5 = probe.array(5); let a6 = probe.array(6); let a7 = probe.array(7); let a8 = probe.array(8); let x = probe.x(); let y = probe.y();
    probe.check(value, tensor!(#[order(n)] let a0[j,k,i] = -(y - 7) * a4[j,i,l] * a5[m,n,l] * a6[m] * a7.view()[n,k] * (y / x) - a8[k,i,j] * 0.25 * 2 + (y - 7) * conj(a1[l,i]) * a2[m,i,j,l,k] * sum[n,p](conj(x) * a3[i,m,p,n]); a0[o0,o1,o2] * (a0[o0,o1,o2] + 2 * conj(a0[o0,o1,o2]))), &[probe.flatten(0, da1), probe.flatten(1, da2), probe.flatten(2, da3), probe.flatten(3, da4), probe.flatten(4, da5), probe.flatten(5, da6), probe.flatten(6, da8), probe.flatten(7, dx), probe.flatten(8, dy)]);
}) }

#[test]
fn seed_40() { crate::probe::run(40, |probe| {
    let inputs = &probe.at; let a1: [[[[f64; 3]; 7]; 5]; 2] = inputs.array(1); let a2: ndarray::Array3<f64> = inputs.array(2); let x: f64 = inputs.x();
    let (value, da1, da2, dx) = grad!(let a0[i,j,l,k] = a1[{1},m,k,i] * conj(x) * a2[j,l,m]; a0[o0,o1,o2,o3] * (a0[o0,o1,o2,o3] + 2 * conj(a0[o0,o1,o2,o3])); a1, a2, x);
    let a1 = probe.array(1); let a2 = probe.array(2); let x = probe.x();
    probe.check(value, tensor!(let a0[i,j,l,k] = a1[{1},m,k,i] * conj(x) * a2[j,l,m]; a0[o0,o1,o2,o3] * (a0[o0,o1,o2,o3] + 2 * conj(a0[o0,o1,o2,o3]))), &[probe.flatten(0, da1), probe.flatten(1, da2), probe.flatten(2, dx)]);
}) }

#[test]
fn seed_47() { crate::probe::run(47, |probe| {
    let inputs = &probe.at; let a1: ndarray::ArrayD<f64> = inputs.array(1); let a2: ndarray::Array2<f64> = inputs.array(2); let a3: Repeated<f64> = inputs.array(3); let a4: ndarray::ArrayD<f64> = inputs.array(4); let a5: ndarray::Array3<f64> = inputs.array(5); let a6: ndarray::Array2<f64> = inputs.array(6); let a7: ndarray::Array4<f64> = inputs.array(7); let a8: ndarray::Array5<f64> = inputs.array(8); let a9: ndarray::Array2<f64> = inputs.array(9); let x: f64 = inputs.x();
    let (value, da1, da2, da4, da5, da6, da7, da8, da9) = { let tape = Tape::new(); let (a1, a2, a4, a5, a6, a7, a8, a9) = (tape.variable(a1), tape.variable(a2), tape.variable(a4), tape.variable(a5), tape.variable(a6), tape.variable(a7), tape.variable(a8), tape.variable(a9)); let loss = tensor!(#![tape(&tape)] let a0[-3,-1,-2] = a7[-1,4,6,6] * conj(a8[-1,5,-3,4,-3]) / 0.25 * a9[5,-2] * -x + conj(x) * 0.25 * a1[-1,{1},5,4,-3] * a2[4,-3] * a3.view()[-2,-2,-2,5] + 2 * {x + x} * a4[-2,4] * a5[-1,4,-2] * a6[-3,-2]; a0[o0,o1,o2] * (a0[o0,o1,o2] + 2 * conj(a0[o0,o1,o2]))); let gradients = tape.gradients(&loss); (*loss.value(), gradients.of(&a1).to_owned(), gradients.of(&a2).to_owned(), gradients.of(&a4).to_owned(), gradients.of(&a5).to_owned(), gradients.of(&a6).to_owned(), gradients.of(&a7).to_owned(), gradients.of(&a8).to_owned(), gradients.of(&a9).to_owned()) };
    let a1 = probe.array(1); let a2 = probe.array(2); let a3 = probe.array(3); let a4 = probe.array(4); let a5 = probe.array(5); let a6 = probe.array(6); let a7 = probe.array(7); let a8 = probe.array(8); let a9 = probe.array(9); let x = probe.x();
    probe.check(value, tensor!(let a0[-3,-1,-2] = a7[-1,4,6,6] * conj(a8[-1,5,-3,4,-3]) / 0.25 * a9[5,-2] * -x + conj(x) * 0.25 * a1[-1,{1},5,4,-3] * a2[4,-3] * a3.view()[-2,-2,-2,5] + 2 * {x + x} * a4[-2,4] * a5[-1,4,-2] * a6[-3,-2]; a0[o0,o1,o2] * (a0[o0,o1,o2] + 2 * conj(a0[o0,o1,o2]))), &[probe.flatten(0, da1), probe.flatten(1, da2), probe.flatten(2, da4), probe.flatten(3, da5), probe.flatten(4, da6), probe.flatten(5, da7), probe.flatten(6, da8), probe.flatten(7, da9)]);
}) }

#[test]
fn seed_48() { crate::probe::run(48, |probe| {
    let inputs = &probe.at; let a1: ndarray::ArrayD<f64> = inputs.array(1); let a2: ndarray::ArrayD<f64> = inputs.array(2); let a3: [[f64; 3]; 7] = inputs.array(3); let a4: ndarray::Array3<f64> = inputs.array(4); let a5: [[[[f64; 2]; 5]; 2]; 2] = inputs.array(5); let a6: ndarray::ArrayD<f64> = inputs.array(6); let a7: ndarray::Array1<f64> = inputs.array(7); let x: f64 = inputs.x();
    let (value, da1, da2, da3, da4, da5, da6, da7) = grad!(#[workspace(&mut Workspace::new())] let a0[i] = conj(sum[l,m](-a1[n,k,j,n,m,i,l] - {x + x} * a2[j,p,m,p,l,i,k]) * {x + x} * a3[k,{0}] * {x + x} + a4[i,s,q] * a5[i,r,j,q] * conj(a6[r,s])) * a7[j]; a0[o0] * (a0[o0] + 2 * conj(a0[o0])); a1, a2, a3, a4, a5, a6, a7);
    let a1 = probe.array(1); let a2 = probe.array(2); let a3 = probe.array(3); let a4 = probe.array(4); let a5 = probe.array(5); let a6 = probe.array(6); let a7 = probe.array(7); let x = probe.x();
    probe.check(value, tensor!(#[workspace(&mut Workspace::new())] let a0[i] = conj(sum[l,m](-a1[n,k,j,n,m,i,l] - {x + x} * a2[j,p,m,p,l,i,k]) * {x + x} * a3[k,{0}] * {x + x} + a4[i,s,q] * a5[i,r,j,q] * conj(a6[r,s])) * a7[j]; a0[o0] * (a0[o0] + 2 * conj(a0[o0]))), &[probe.flatten(0, da1), probe.flatten(1, da2), probe.flatten(2, da3), probe.flatten(3, da4), probe.flatten(4, da5), probe.flatten(5, da6), probe.flatten(6, da7)]);
}) }

#[test]
fn seed_53() { crate::probe::run(53, |probe| {
    let inputs = &probe.at; let a1: [[[[Complex64; 2]; 2]; 2]; 1] = inputs.array(1); let a2: ndarray::ArrayD<Complex64> = inputs.array(2); let a3: Repeated<Complex64> = inputs.array(3); let a4: Vec<[[f64; 2]; 2]> = inputs.array(4);
    let (value, da1, da2, da4) = { let tape = Tape::new(); let (a1, a2, a4) = (tape.variable(a1), tape.variable(a2), tape.variable(a4)); let loss = tensor!(#![tape(&tape)] let a0[k,i,j] = a1[l,p,k,p] * sum[q,r](2 * a2[l,n,s,s,q,m,r]) * a3.view()[m,j,i] * a4[n,{1},k]; a0[o0,o1,o2] * (a0[o0,o1,o2] + 2 * conj(a0[o0,o1,o2]))); let gradients = tape.gradients(&loss); (*loss.value(), gradients.of(&a1).to_owned(), gradients.of(&a2).to_owned(), gradients.of(&a4).to_owned()) };
    let a1 = probe.array(1); let a2 = probe.array(2); let a3 = probe.array(3); let a4 = probe.array(4);
    probe.check(value, tensor!(let a0[k,i,j] = a1[l,p,k,p] * sum[q,r](2 * a2[l,n,s,s,q,m,r]) * a3.view()[m,j,i] * a4[n,{1},k]; a0[o0,o1,o2] * (a0[o0,o1,o2] + 2 * conj(a0[o0,o1,o2]))), &[probe.flatten(0, da1), probe.flatten(1, da2), probe.flatten(2, da4)]);
}) }

#[test]
fn seed_55() { crate::probe::run(55, |probe| {
    let inputs = &probe.at; let a1: ndarray::Array5<f64> = inputs.array(1); let a2: ndarray::Array4<f64> = inputs.array(2); let x: f64 = inputs.x();
    let (value, da1, da2) = { let tape = Tape::new(); let (a1, a2) = (tape.variable(a1), tape.variable(a2)); let loss = tensor!(#![tape(&tape)] let a0[j,i,k,i] = {x + x} * 0.25 * a1[j,m,l,m,i] * conj(a2[l,k,j,i]); a0[o0,o1,o2,o3] * (a0[o0,o1,o2,o3] + 2 * conj(a0[o0,o1,o2,o3]))); let gradients = tape.gradients(&loss); (*loss.value(), gradients.of(&a1).to_owned(), gradients.of(&a2).to_owned()) };
    let a1 = probe.array(1); let a2 = probe.array(2); let x = probe.x();
    probe.check(value, tensor!(let a0[j,i,k,i] = {x + x} * 0.25 * a1[j,m,l,m,i] * conj(a2[l,k,j,i]); a0[o0,o1,o2,o3] * (a0[o0,o1,o2,o3] + 2 * conj(a0[o0,o1,o2,o3]))), &[probe.flatten(0, da1), probe.flatten(1, da2)]);
}) }

#[test]
fn seed_61() { crate::probe::run(61, |probe| {
    let inputs = &probe.at; let a1: Vec<Complex64> = inputs.array(1); let a2: ndarray::Array1<Complex64> = inputs.array(2); let a3: ndarray::ArrayD<f64> = inputs.array(3); let a4: ndarray::Array4<Complex64> = inputs.array(4); let y: f64 = inputs.y();
    let (value, da1, da2, da3, da4, dy) = { let tape = Tape::new(); let (a1, a2, a3, a4, y) = (tape.variable(a1), tape.variable(a2), tape.variable(a3), tape.variable(a4), tape.variable(y)); let loss = tensor!(#![tape(&tape)] let a0[i,i] = a1[i] / y * a2[i] + y * 0.25 * sum[j,k](a3[i,l,{0}] * a4[l,i,k,j]); a0[o0,o1] * (a0[o0,o1] + 2 * conj(a0[o0,o1]))); let gradients = tape.gradients(&loss); (*loss.value(), gradients.of(&a1).to_owned(), gradients.of(&a2).to_owned(), gradients.of(&a3).to_owned(), gradients.of(&a4).to_owned(), gradients.of(&y).to_owned()) };
    let a1 = probe.array(1); let a2 = probe.array(2); let a3 = probe.array(3); let a4 = probe.array(4); let y = probe.y();
    probe.check(value, tensor!(let a0[i,i] = a1[i] / y * a2[i] + y * 0.25 * sum[j,k](a3[i,l,{0}] * a4[l,i,k,j]); a0[o0,o1] * (a0[o0,o1] + 2 * conj(a0[o0,o1]))), &[probe.flatten(0, da1), probe.flatten(1, da2), probe.flatten(2, da3), probe.flatten(3, da4), probe.flatten(4, dy)]);
}) }

#[test]
fn seed_62() { crate::probe::run(62, |probe| {
    let inputs = &probe.at; let a1: [[Own; 1]; 5] = inputs.array(1); let a2: [[Own; 5]; 3] = inputs.array(2);
    let (value, da1, da2) = grad!(#[backend(Loops)] let a0[j,i] = conj(a1[k,j]) * conj(a2[i,k]); a0[o0,o1] * (a0[o0,o1] + 2 * conj(a0[o0,o1])); a1, a2);
    let a1 = probe.array(1); let a2 = probe.array(2);
    probe.check(value, tensor!(#[backend(Loops)] let a0[j,i] = conj(a1[k,j]) * conj(a2[i,k]); a0[o0,o1] * (a0[o0,o1] + 2 * conj(a0[o0,o1]))), &[probe.flatten(0, da1), probe.flatten(1, da2)]);
}) }
