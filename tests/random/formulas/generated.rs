//! Written by `the_generated_formulas_are_current`. Do not edit.
#![allow(unused_variables)]

use super::{own, run, widened};
use einsmith::{Tape, grad, tensor};

#[test]
fn seed_0() { run(0, |inputs| {
    let a1 = inputs.real(1); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l0 = n[0])] let a0[l0, l1, l2] = (-det[l3; l4](a1[l3, l1, l2, l4, l0 in 2..] / 8 + #delta[l3,l4])); }
    inputs.check(widened(a0));
    let (_, d1) = grad!(#[extent(l0 = n[0])] let a0[l0, l1, l2] = (-det[l3; l4](a1[l3, l1, l2, l4, l0 in 2..] / 8 + #delta[l3,l4])); sum[l0, l1, l2](re(a0[l0, l1, l2]) + norm_sqr(a0[l0, l1, l2])); a1);
    inputs.check_gradients(&[widened(d1)]);
}) }

#[test]
fn seed_1() { run(1, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = inputs.real(1); let a2 = inputs.real(2); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { a0[pad(1 + l0), l1] += max(re(det[l2; l3](a1[l2, l1, l0, l3] / 8 + #delta[l2,l3])), re(exp(a2[l1, pad(1 + l0)] / 16)) + 0.013); }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_2() { run(2, |inputs| {
    let a1 = inputs.real(1); let a2 = &inputs.arrays[2]; let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l1 = n[1])] let a0[l0, l1] = #delta[l2,l3] * recip(1 + norm_sqr(a1[l2, tables[1][l1]])).powf(0.7) * (-a2[pad(1 + l1), l3, l0]); }
    inputs.check(widened(a0));
    let tape = Tape::new(); let (a1, a2,) = (tape.variable(a1.to_owned()), tape.variable(a2.to_owned()),);
    let gradients = tape.gradients(&tensor!(#![tape(&tape)] #[extent(l1 = n[1])] let a0[l0, l1] = #delta[l2,l3] * recip(1 + norm_sqr(a1[l2, tables[1][l1]])).powf(0.7) * (-a2[pad(1 + l1), l3, l0]); sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])))); let (d1, d2,) = (gradients.of(&a1).clone(), gradients.of(&a2).clone(),);
    inputs.check_gradients(&[widened(d1), widened(d2)]);
}) }

#[test]
fn seed_3() { run(3, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = inputs.real(1); let a2 = inputs.real(2); let a3 = inputs.real(3); let a4 = inputs.real(4); let a5 = inputs.real(5); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { a0[l0, l1] = ((a1[wrap(l0 + -1), l1] / (2 + norm_sqr(a2[l1, l2] * a3[l0, l2]))) + recip(1 + norm_sqr(a4[l3])).powf(0.7) * a5[l3, l0]); }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_4() { run(4, |inputs| {
    let a1 = inputs.real(1); let a2 = inputs.real(2); let a3 = inputs.real(3); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l4 = n[4])] let a0[l0, l1] = re(a1[l0, wrap(l2 + -2), l1 in 2..] * a2[pad(-1 + l1), l2]).min(0.017 + re(det[l3; l4](a3[l3, pad(-1 + l4), l1] / 8 + #delta[l3,l4]))); }
    inputs.check(widened(a0));
    let (_, d1, d2, d3) = grad!(#[extent(l4 = n[4])] let a0[l0, l1] = re(a1[l0, wrap(l2 + -2), l1 in 2..] * a2[pad(-1 + l1), l2]).min(0.017 + re(det[l3; l4](a3[l3, pad(-1 + l4), l1] / 8 + #delta[l3,l4]))); sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])); a1, a2, a3);
    inputs.check_gradients(&[widened(d1), widened(d2), widened(d3)]);
}) }

#[test]
fn seed_5() { run(5, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = inputs.real(1); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l3 = n[3])] a0[l0, l1] *= det[l2; l3](a1[l3 in 2.., l1, l2, l0] / 8 + #delta[l2,l3]); }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_6() { run(6, |inputs| {
    let a1 = inputs.real(1); let a2 = inputs.real(2); let a3 = inputs.real(3); let a4 = inputs.real(4); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l1 = n[1], l3 = n[3])] let a0[l0] = max(re(max(re(cos(max[l1](re((a1[2*l0 + l1 + 1] + (#l1 as f64) / 1021))) / 8)), re((#l0 as f64) * inv[l2; l3](a2[l3 in 2.., l0, l2] / 8 + #delta[l2,l3]) * a3[tables[2][l2], wrap(l3 + -2), l0]) + 0.013)), re((1 - a4[tables[0][l0]])) + 0.013); }
    inputs.check(widened(a0));
    let tape = Tape::new(); let (a1, a2, a3, a4,) = (tape.variable(a1.to_owned()), tape.variable(a2.to_owned()), tape.variable(a3.to_owned()), tape.variable(a4.to_owned()),);
    let gradients = tape.gradients(&tensor!(#![tape(&tape)] #[extent(l1 = n[1], l3 = n[3])] let a0[l0] = max(re(max(re(cos(max[l1](re((a1[2*l0 + l1 + 1] + (#l1 as f64) / 1021))) / 8)), re((#l0 as f64) * inv[l2; l3](a2[l3 in 2.., l0, l2] / 8 + #delta[l2,l3]) * a3[tables[2][l2], wrap(l3 + -2), l0]) + 0.013)), re((1 - a4[tables[0][l0]])) + 0.013); sum[l0](re(a0[l0]) + norm_sqr(a0[l0])))); let (d1, d2, d3, d4,) = (gradients.of(&a1).clone(), gradients.of(&a2).clone(), gradients.of(&a3).clone(), gradients.of(&a4).clone(),);
    inputs.check_gradients(&[widened(d1), widened(d2), widened(d3), widened(d4)]);
}) }

#[test]
fn seed_7() { run(7, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = inputs.real(1); let a2 = &inputs.arrays[2]; let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { a0[pad(-1 + l0), l1, tables[2][l2]] += conj((a1[pad(1 + l3), l2, l1, l0] / 2).powi(2) * (3 * a2[l2, l3])); }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_8() { run(8, |inputs| {
    let a1 = inputs.real(1); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l2 = n[2], l3 = n[3])] let a0[l0, l1] = sum[l2](det[l3; l4](a1[l4, l1, tables[2][l2], {n[3] - 1} - l3, l0] / 8 + #delta[l3,l4])); }
    inputs.check(widened(a0));
    let (_, d1) = grad!(#[extent(l2 = n[2], l3 = n[3])] let a0[l0, l1] = sum[l2](det[l3; l4](a1[l4, l1, tables[2][l2], {n[3] - 1} - l3, l0] / 8 + #delta[l3,l4])); sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])); a1);
    inputs.check_gradients(&[widened(d1)]);
}) }

#[test]
fn seed_9() { run(9, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = inputs.real(1); let a2 = inputs.real(2); let a3 = &inputs.arrays[3]; let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[interior] a0[l0] = (inv[l1; l2](a1[l1, l2, l0] / 8 + #delta[l1,l2]) * a2[l1, l2, l0] + prod[l3](1 + tanh(re((a3[l0, l3] + (#l3 as f64) / 1021))) / 8)); }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_10() { run(10, |inputs| {
    let a1 = &inputs.arrays[1]; let a2 = inputs.real(2); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l1 = n[1], l2 = n[2])] let a0[l0, l1] = #delta[l2,l3] * sin(im(a1[wrap(l1 + -1), l0, {n[2] - 1} - l2]) + 1) * a2[l3, pad(-2 + l1), l0]; }
    inputs.check(widened(a0));
    let tape = Tape::new(); let (a1, a2,) = (tape.variable(a1.to_owned()), tape.variable(a2.to_owned()),);
    let gradients = tape.gradients(&tensor!(#![tape(&tape)] #[extent(l1 = n[1], l2 = n[2])] let a0[l0, l1] = #delta[l2,l3] * sin(im(a1[wrap(l1 + -1), l0, {n[2] - 1} - l2]) + 1) * a2[l3, pad(-2 + l1), l0]; sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])))); let (d1, d2,) = (gradients.of(&a1).clone(), gradients.of(&a2).clone(),);
    inputs.check_gradients(&[widened(d1), widened(d2)]);
}) }

#[test]
fn seed_11() { run(11, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = inputs.real(1); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { a0[l1, l0] += (#l0 as f64) * sum[l2](recip(1 + norm_sqr(a1[2*l1 + l0 + 1, l2])).powf(0.7)); }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_12() { run(12, |inputs| {
    let a1 = inputs.real(1); let a2 = inputs.real(2); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l1 = n[1], l5 = n[5])] let a0[l0, l1, l2] = #epsilon[l3,l4,l5] * a1[l4, l0, l3, l2] * a2[(l5, l1), l0]; }
    inputs.check(widened(a0));
    let (_, d1, d2) = grad!(#[extent(l1 = n[1], l5 = n[5])] let a0[l0, l1, l2] = #epsilon[l3,l4,l5] * a1[l4, l0, l3, l2] * a2[(l5, l1), l0]; sum[l0, l1, l2](re(a0[l0, l1, l2]) + norm_sqr(a0[l0, l1, l2])); a1, a2);
    inputs.check_gradients(&[widened(d1), widened(d2)]);
}) }

#[test]
fn seed_13() { run(13, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = inputs.real(1); let a2 = inputs.real(2); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l4 = n[4])] a0[l0, l1, l2] = #epsilon[l3,l4,l5] * recip(1 + norm_sqr(a1[l3, l2 in 2.., 2*l4 + l0 + 1])).powf(0.7) * a2[l5, l1, l2 in 2..]; }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_14() { run(14, |inputs| {
    let a1 = inputs.real(1); let a2 = &inputs.arrays[2]; let a3 = inputs.real(3); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l2 = n[2], l3 = n[3])] let a0[l0, l1] = (det[l2; l3](a1[l0, wrap(l3 + -1), pad(1 + l1), wrap(l2 + -2)] / 8 + #delta[l2,l3]) / (2 + norm_sqr(a2[l1, l0] * (argmax[l4](re((a3[l4] + (#l4 as f64) / 1021))) as f64)))); }
    inputs.check(widened(a0));
    let tape = Tape::new(); let (a1, a2, a3,) = (tape.variable(a1.to_owned()), tape.variable(a2.to_owned()), tape.variable(a3.to_owned()),);
    let gradients = tape.gradients(&tensor!(#![tape(&tape)] #[extent(l2 = n[2], l3 = n[3])] let a0[l0, l1] = (det[l2; l3](a1[l0, wrap(l3 + -1), pad(1 + l1), wrap(l2 + -2)] / 8 + #delta[l2,l3]) / (2 + norm_sqr(a2[l1, l0] * (argmax[l4](re((a3[l4] + (#l4 as f64) / 1021))) as f64)))); sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])))); let (d1, d2, d3,) = (gradients.of(&a1).clone(), gradients.of(&a2).clone(), gradients.of(&a3).clone(),);
    inputs.check_gradients(&[widened(d1), widened(d2), widened(d3)]);
}) }

#[test]
fn seed_15() { run(15, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = inputs.real(1); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { a0[l0, l1] *= det[l2; l3](a1[l1, l0, l2, l3] / 8 + #delta[l2,l3]); }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_16() { run(16, |inputs| {
    let a1 = &inputs.arrays[1]; let a2 = inputs.real(2); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l2 = n[2])] let a0[l0, l1, l2] = a1[2*l0 + l2 + 1, l1, l3] * a2[l0, l3]; }
    inputs.check(widened(a0));
    let (_, d1, d2) = grad!(#[extent(l2 = n[2])] let a0[l0, l1, l2] = a1[2*l0 + l2 + 1, l1, l3] * a2[l0, l3]; sum[l0, l1, l2](re(a0[l0, l1, l2]) + norm_sqr(a0[l0, l1, l2])); a1, a2);
    inputs.check_gradients(&[widened(d1), widened(d2)]);
}) }

#[test]
fn seed_17() { run(17, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = inputs.real(1); let a2 = inputs.real(2); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { a0[2*l0 + l1 + 1, l2] += a1[l1, tables[0][l0], l3, l2] * (1 - a2[l3, l0]); }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_18() { run(18, |inputs| {
    let a1 = &inputs.arrays[1]; let a2 = &inputs.arrays[2]; let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l0 = n[0])] let a0[l0, l1] = a1[(l2, l0), l1] * a2[l2, {n[0] - 1} - l0]; }
    inputs.check(widened(a0));
    let tape = Tape::new(); let (a1, a2,) = (tape.variable(a1.to_owned()), tape.variable(a2.to_owned()),);
    let gradients = tape.gradients(&tensor!(#![tape(&tape)] #[extent(l0 = n[0])] let a0[l0, l1] = a1[(l2, l0), l1] * a2[l2, {n[0] - 1} - l0]; sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])))); let (d1, d2,) = (gradients.of(&a1).clone(), gradients.of(&a2).clone(),);
    inputs.check_gradients(&[widened(d1), widened(d2)]);
}) }

#[test]
fn seed_19() { run(19, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = &inputs.arrays[1]; let a2 = inputs.real(2); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[interior] a0[l0] = #delta[l1,l2] * (3 * a1[l1]) * a2[l2, l0 + -2]; }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_20() { run(20, |inputs| {
    let a1 = inputs.real(1); let a2 = &inputs.arrays[2]; let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { let a0[l0] = inv[l1; l2](a1[{n[1] - 1} - l1, l2, l0] / 8 + #delta[l1,l2]) * a2[l2, l1]; }
    inputs.check(widened(a0));
    let (_, d1, d2) = grad!(let a0[l0] = inv[l1; l2](a1[{n[1] - 1} - l1, l2, l0] / 8 + #delta[l1,l2]) * a2[l2, l1]; sum[l0](re(a0[l0]) + norm_sqr(a0[l0])); a1, a2);
    inputs.check_gradients(&[widened(d1), widened(d2)]);
}) }

#[test]
fn seed_21() { run(21, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = inputs.real(1); let a2 = inputs.real(2); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { a0[l1, tables[2][l2], l0] += a1[tables[1][l1], wrap(l3 + -1)] * a2[l2, l1, pad(1 + l0), l3]; }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_22() { run(22, |inputs| {
    let a1 = inputs.real(1); let a2 = inputs.real(2); let a3 = &inputs.arrays[3]; let a4 = &inputs.arrays[4]; let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l2 = n[2], l3 = n[3])] let a0[l0, l1] = max[l2](re((#delta[l3,l4] * (1 - a1[pad(1 + l3), wrap(l1 + -2), l0]) * sin(im(a2[{n[2] - 1} - l2, l1 in 2.., l4]) + 1) + (#l2 as f64) / 1021))) * max(re(a3[l1]), re(a4[wrap(l1 + -2), l0]) + 0.013); }
    inputs.check(widened(a0));
    let tape = Tape::new(); let (a1, a2, a3, a4,) = (tape.variable(a1.to_owned()), tape.variable(a2.to_owned()), tape.variable(a3.to_owned()), tape.variable(a4.to_owned()),);
    let gradients = tape.gradients(&tensor!(#![tape(&tape)] #[extent(l2 = n[2], l3 = n[3])] let a0[l0, l1] = max[l2](re((#delta[l3,l4] * (1 - a1[pad(1 + l3), wrap(l1 + -2), l0]) * sin(im(a2[{n[2] - 1} - l2, l1 in 2.., l4]) + 1) + (#l2 as f64) / 1021))) * max(re(a3[l1]), re(a4[wrap(l1 + -2), l0]) + 0.013); sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])))); let (d1, d2, d3, d4,) = (gradients.of(&a1).clone(), gradients.of(&a2).clone(), gradients.of(&a3).clone(), gradients.of(&a4).clone(),);
    inputs.check_gradients(&[widened(d1), widened(d2), widened(d3), widened(d4)]);
}) }

#[test]
fn seed_23() { run(23, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = inputs.real(1); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { a0[l0, l1] = cos(sum[l2](a1[l0, l2, l1]) / 8); }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_24() { run(24, |inputs| {
    let a1 = inputs.real(1); let a2 = inputs.real(2); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { let a0[l0] = (1 + abs((sin(im(a1[l0]) + 1) * exp(a2[{n[0] - 1} - l0] / 16)))).sqrt(); }
    inputs.check(widened(a0));
    let (_, d1, d2) = grad!(let a0[l0] = (1 + abs((sin(im(a1[l0]) + 1) * exp(a2[{n[0] - 1} - l0] / 16)))).sqrt(); sum[l0](re(a0[l0]) + norm_sqr(a0[l0])); a1, a2);
    inputs.check_gradients(&[widened(d1), widened(d2)]);
}) }

#[test]
fn seed_25() { run(25, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = &inputs.arrays[1]; let a2 = &inputs.arrays[2]; let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { a0[l0, l1] *= tanh(((-inv[l2; l3](a1[(l2, l3), 2*l0 + l1 + 1] / 8 + #delta[l2,l3]) * a2[l3, l2])).re); }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_26() { run(26, |inputs| {
    let a1 = inputs.real(1); let a2 = inputs.real(2); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { let a0[l0, l1] = sum[l2](sin(im(a1[pad(-2 + l0), wrap(l3 + -2), l1, l2]) + 1) * (-a2[l0, l3, tables[2][l2]])); }
    inputs.check(widened(a0));
    let tape = Tape::new(); let (a1, a2,) = (tape.variable(a1.to_owned()), tape.variable(a2.to_owned()),);
    let gradients = tape.gradients(&tensor!(#![tape(&tape)] let a0[l0, l1] = sum[l2](sin(im(a1[pad(-2 + l0), wrap(l3 + -2), l1, l2]) + 1) * (-a2[l0, l3, tables[2][l2]])); sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])))); let (d1, d2,) = (gradients.of(&a1).clone(), gradients.of(&a2).clone(),);
    inputs.check_gradients(&[widened(d1), widened(d2)]);
}) }

#[test]
fn seed_27() { run(27, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = &inputs.arrays[1]; let a2 = inputs.real(2); let a3 = inputs.real(3); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l0 = n[0])] a0[l1, wrap(l0 + -1)] += tanh((((a0[l1, wrap(l0 + -1)] / (2 + norm_sqr(a1[tables[0][l0]]))) / (2 + norm_sqr(sum[l2](a2[l2])))) * own(a3[l0 in 2..], 0.5)).re); }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_28() { run(28, |inputs| {
    let a1 = &inputs.arrays[1]; let a2 = inputs.real(2); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { let a0[l0] = re(inv[l1; l2](a1[l0, pad(-1 + l1), l2] / 8 + #delta[l1,l2]) * a2[l2 in 2.., l0, l1]).atan(); }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_29() { run(29, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = &inputs.arrays[1]; let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[interior] a0[l0] = (argmin[l1](re(((#l1 as f64) * a1[l0 + -1, l1] + (#l1 as f64) / 1021))) as f64); }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_30() { run(30, |inputs| {
    let a1 = inputs.real(1); let a2 = inputs.real(2); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { let a0[l0, l1] = exp(inv[l2; l3](a1[l0, {n[3] - 1} - l3, l1, tables[2][l2]] / 8 + #delta[l2,l3]) * a2[l2, l3] / 16); }
    inputs.check(widened(a0));
    let tape = Tape::new(); let (a1, a2,) = (tape.variable(a1.to_owned()), tape.variable(a2.to_owned()),);
    let gradients = tape.gradients(&tensor!(#![tape(&tape)] let a0[l0, l1] = exp(inv[l2; l3](a1[l0, {n[3] - 1} - l3, l1, tables[2][l2]] / 8 + #delta[l2,l3]) * a2[l2, l3] / 16); sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])))); let (d1, d2,) = (gradients.of(&a1).clone(), gradients.of(&a2).clone(),);
    inputs.check_gradients(&[widened(d1), widened(d2)]);
}) }

#[test]
fn seed_31() { run(31, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = inputs.real(1); let a2 = &inputs.arrays[2]; let a3 = &inputs.arrays[3]; let a4 = inputs.real(4); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l2 = n[2], l4 = n[4], l5 = n[5])] a0[l1, l0] += tanh((prod[l2](1 + tanh(re((#epsilon[l3,l4,l5] * (3 * a1[(l0, l4), wrap(l2 + -1), l3]) * a2[wrap(l1 + -2), tables[5][l5], (l2, l0)] + (#l2 as f64) / 1021))) / 8)).re) * a3[l0, l6] * a4[{n[0] - 1} - l0, l6]; }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_32() { run(32, |inputs| {
    let a1 = inputs.real(1); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l2 = n[2])] let a0[l0, l1] = (#l1 as f64) * (argmin[l2](re((a1[pad(-2 + l2), l1, l0] + (#l2 as f64) / 1021))) as f64); }
    inputs.check(widened(a0));
    let (_, d1) = grad!(#[extent(l2 = n[2])] let a0[l0, l1] = (#l1 as f64) * (argmin[l2](re((a1[pad(-2 + l2), l1, l0] + (#l2 as f64) / 1021))) as f64); sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])); a1);
    inputs.check_gradients(&[widened(d1)]);
}) }

#[test]
fn seed_33() { run(33, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = inputs.real(1); let a2 = inputs.real(2); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { a0[l0] = #delta[l1,l2] * a1[l1] * (1 - a2[l2, l0]); }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_34() { run(34, |inputs| {
    let a1 = &inputs.arrays[1]; let a2 = &inputs.arrays[2]; let a3 = inputs.real(3); let a4 = &inputs.arrays[4]; let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l0 = n[0])] let a0[l0, l1] = (if re((a1[l1, 2*l0 + 1] * a2[pad(-1 + l1)])) > 0.11 { (#l0 as f64) * inv[l2; l3](a3[l3, l2] / 8 + #delta[l2,l3]) * a4[l2, l3] } else { 0.5 }); }
    inputs.check(widened(a0));
    let tape = Tape::new(); let (a1, a2, a3, a4,) = (tape.variable(a1.to_owned()), tape.variable(a2.to_owned()), tape.variable(a3.to_owned()), tape.variable(a4.to_owned()),);
    let gradients = tape.gradients(&tensor!(#![tape(&tape)] #[extent(l0 = n[0])] let a0[l0, l1] = (if re((a1[l1, 2*l0 + 1] * a2[pad(-1 + l1)])) > 0.11 { (#l0 as f64) * inv[l2; l3](a3[l3, l2] / 8 + #delta[l2,l3]) * a4[l2, l3] } else { 0.5 }); sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])))); let (d1, d2, d3, d4,) = (gradients.of(&a1).clone(), gradients.of(&a2).clone(), gradients.of(&a3).clone(), gradients.of(&a4).clone(),);
    inputs.check_gradients(&[widened(d1), widened(d2), widened(d3), widened(d4)]);
}) }

#[test]
fn seed_35() { run(35, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = inputs.real(1); let a2 = &inputs.arrays[2]; let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l3 = n[3])] a0[l0, l1, l2] *= (argmin[l3](re((max(re(sin(im(a1[2*l3 + l2 + 1, l1, l0]) + 1)), re(a2[l2, l0]) + 0.013) + (#l3 as f64) / 1021))) as f64); }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_36() { run(36, |inputs| {
    let a1 = &inputs.arrays[1]; let a2 = inputs.real(2); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l0 = n[0], l3 = n[3])] let a0[l0, l1, l2] = re((#l1 as f64) * a1[l0 in 2.., l1, l2]).min(0.017 + re(sum[l3]((#l0 as f64) * a2[pad(-1 + l3), l1]))); }
    inputs.check(widened(a0));
    let (_, d1, d2) = grad!(#[extent(l0 = n[0], l3 = n[3])] let a0[l0, l1, l2] = re((#l1 as f64) * a1[l0 in 2.., l1, l2]).min(0.017 + re(sum[l3]((#l0 as f64) * a2[pad(-1 + l3), l1]))); sum[l0, l1, l2](re(a0[l0, l1, l2]) + norm_sqr(a0[l0, l1, l2])); a1, a2);
    inputs.check_gradients(&[widened(d1), widened(d2)]);
}) }

#[test]
fn seed_37() { run(37, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = &inputs.arrays[1]; let a2 = inputs.real(2); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l1 = n[1], l2 = n[2], l4 = n[4])] a0[l0, tables[2][l2], wrap(l1 + -1)] += inv[l3; l4](a1[wrap(l1 + -2), wrap(l4 + 1), l3, l0, tables[2][l2]] / 8 + #delta[l3,l4]) * a2[l0, l3, pad(1 + l4)]; }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_38() { run(38, |inputs| {
    let a1 = inputs.real(1); let a2 = inputs.real(2); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { let a0[l0] = tanh((inv[l1; l2](a1[l2, l0, l1 in 2..] / 8 + #delta[l1,l2]) * a2[l2, l1, {n[0] - 1} - l0]).re); }
    inputs.check(widened(a0));
    let tape = Tape::new(); let (a1, a2,) = (tape.variable(a1.to_owned()), tape.variable(a2.to_owned()),);
    let gradients = tape.gradients(&tensor!(#![tape(&tape)] let a0[l0] = tanh((inv[l1; l2](a1[l2, l0, l1 in 2..] / 8 + #delta[l1,l2]) * a2[l2, l1, {n[0] - 1} - l0]).re); sum[l0](re(a0[l0]) + norm_sqr(a0[l0])))); let (d1, d2,) = (gradients.of(&a1).clone(), gradients.of(&a2).clone(),);
    inputs.check_gradients(&[widened(d1), widened(d2)]);
}) }

#[test]
fn seed_39() { run(39, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = inputs.real(1); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[interior] a0[l0] = (#l0 as f64) * (argmax[l1](re((a1[l1, l0 + -2] + (#l1 as f64) / 1021))) as f64); }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_40() { run(40, |inputs| {
    let a1 = inputs.real(1); let a2 = inputs.real(2); let a3 = inputs.real(3); let a4 = inputs.real(4); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { let a0[l0, l1] = (inv[l2; l3](a1[l2, l0, l3, l1] / 8 + #delta[l2,l3]) * a2[l2, l3] / (2 + norm_sqr(#delta[l4,l5] * a3[l1, l4] * sin(im(a4[l0 in 2.., l5, l1]) + 1)))); }
    inputs.check(widened(a0));
    let (_, d1, d2, d3, d4) = grad!(let a0[l0, l1] = (inv[l2; l3](a1[l2, l0, l3, l1] / 8 + #delta[l2,l3]) * a2[l2, l3] / (2 + norm_sqr(#delta[l4,l5] * a3[l1, l4] * sin(im(a4[l0 in 2.., l5, l1]) + 1)))); sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])); a1, a2, a3, a4);
    inputs.check_gradients(&[widened(d1), widened(d2), widened(d3), widened(d4)]);
}) }

#[test]
fn seed_41() { run(41, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = inputs.real(1); let a2 = &inputs.arrays[2]; let a3 = inputs.real(3); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { a0[l1, 2*l0 + 1] += (-max[l2](re((a1[l1 in 2.., l2 in 2.., pad(-1 + l0)] * a2[tables[3][l3], tables[0][l0]] * tanh((a3[l0, l3, l1, l2]).re) + (#l2 as f64) / 1021)))); }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_42() { run(42, |inputs| {
    let a1 = inputs.real(1); let a2 = inputs.real(2); let a3 = inputs.real(3); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { let a0[l0, l1] = exp((a1[l1, l0] * a2[l0, tables[2][l2]] * a3[l0, l2] / 2).powi(2) / 16); }
    inputs.check(widened(a0));
    let tape = Tape::new(); let (a1, a2, a3,) = (tape.variable(a1.to_owned()), tape.variable(a2.to_owned()), tape.variable(a3.to_owned()),);
    let gradients = tape.gradients(&tensor!(#![tape(&tape)] let a0[l0, l1] = exp((a1[l1, l0] * a2[l0, tables[2][l2]] * a3[l0, l2] / 2).powi(2) / 16); sum[l0, l1](re(a0[l0, l1]) + norm_sqr(a0[l0, l1])))); let (d1, d2, d3,) = (gradients.of(&a1).clone(), gradients.of(&a2).clone(), gradients.of(&a3).clone(),);
    inputs.check_gradients(&[widened(d1), widened(d2), widened(d3)]);
}) }

#[test]
fn seed_43() { run(43, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = inputs.real(1); let a2 = &inputs.arrays[2]; let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l1 = n[1])] a0[l0] = max(re(a1[l0]), re(tanh((a0[l0]).re)) + 0.013) * max[l1](re((a2[pad(-2 + l1)] + (#l1 as f64) / 1021))); }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_44() { run(44, |inputs| {
    let a1 = inputs.real(1); let a2 = inputs.real(2); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l0 = n[0], l2 = n[2])] let a0[l0, l1, l2] = a1[l3, l1, tables[2][l2]] * exp(a2[l3, 2*l0 + 1] / 16); }
    inputs.check(widened(a0));
    let (_, d1, d2) = grad!(#[extent(l0 = n[0], l2 = n[2])] let a0[l0, l1, l2] = a1[l3, l1, tables[2][l2]] * exp(a2[l3, 2*l0 + 1] / 16); sum[l0, l1, l2](re(a0[l0, l1, l2]) + norm_sqr(a0[l0, l1, l2])); a1, a2);
    inputs.check_gradients(&[widened(d1), widened(d2)]);
}) }

#[test]
fn seed_45() { run(45, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = inputs.real(1); let a2 = inputs.real(2); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { a0[l0, l1] *= #delta[l2,l3] * a1[l1, l2] * a2[l3, {n[0] - 1} - l0]; }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_46() { run(46, |inputs| {
    let a1 = inputs.real(1); let a2 = inputs.real(2); let a3 = &inputs.arrays[3]; let a4 = &inputs.arrays[4]; let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l2 = n[2], l3 = n[3], l5 = n[5], l6 = n[6])] let a0[l0, l1, l2] = max[l3](re((a1[l1, l0, 2*l2 + l3 + 1] + (#l3 as f64) / 1021))) * (if re(max[l4](re((a2[tables[2][l2], l4, {n[0] - 1} - l0] + (#l4 as f64) / 1021)))) > 0.11 { #delta[l5,l6] * a3[l1, l0, pad(-2 + l5)] * (-a4[(l6, l2)]) } else { 0.5 }); }
    inputs.check(widened(a0));
    let tape = Tape::new(); let (a1, a2, a3, a4,) = (tape.variable(a1.to_owned()), tape.variable(a2.to_owned()), tape.variable(a3.to_owned()), tape.variable(a4.to_owned()),);
    let gradients = tape.gradients(&tensor!(#![tape(&tape)] #[extent(l2 = n[2], l3 = n[3], l5 = n[5], l6 = n[6])] let a0[l0, l1, l2] = max[l3](re((a1[l1, l0, 2*l2 + l3 + 1] + (#l3 as f64) / 1021))) * (if re(max[l4](re((a2[tables[2][l2], l4, {n[0] - 1} - l0] + (#l4 as f64) / 1021)))) > 0.11 { #delta[l5,l6] * a3[l1, l0, pad(-2 + l5)] * (-a4[(l6, l2)]) } else { 0.5 }); sum[l0, l1, l2](re(a0[l0, l1, l2]) + norm_sqr(a0[l0, l1, l2])))); let (d1, d2, d3, d4,) = (gradients.of(&a1).clone(), gradients.of(&a2).clone(), gradients.of(&a3).clone(), gradients.of(&a4).clone(),);
    inputs.check_gradients(&[widened(d1), widened(d2), widened(d3), widened(d4)]);
}) }

#[test]
fn seed_47() { run(47, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = &inputs.arrays[1]; let a2 = inputs.real(2); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l0 = n[0], l4 = n[4])] a0[2*l0 + l1 + 1] += #epsilon[l2,l3,l4] * a1[l1, l3, l2] * (1 + abs(a2[l1, pad(-1 + l4), {n[0] - 1} - l0])).sqrt(); }
    inputs.check(widened(a0));
}) }

#[test]
fn seed_48() { run(48, |inputs| {
    let a1 = inputs.real(1); let a2 = inputs.real(2); let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[extent(l1 = n[1])] let a0[l0, l1, l2] = inv[l3; l4](a1[l2, l0, {n[3] - 1} - l3, (l1, l4)] / 8 + #delta[l3,l4]) * a2[{n[0] - 1} - l0, l3, l4]; }
    inputs.check(widened(a0));
    let (_, d1, d2) = grad!(#[extent(l1 = n[1])] let a0[l0, l1, l2] = inv[l3; l4](a1[l2, l0, {n[3] - 1} - l3, (l1, l4)] / 8 + #delta[l3,l4]) * a2[{n[0] - 1} - l0, l3, l4]; sum[l0, l1, l2](re(a0[l0, l1, l2]) + norm_sqr(a0[l0, l1, l2])); a1, a2);
    inputs.check_gradients(&[widened(d1), widened(d2)]);
}) }

#[test]
fn seed_49() { run(49, |inputs| {
    let mut a0 = inputs.arrays[0].clone(); let a1 = &inputs.arrays[1]; let a2 = &inputs.arrays[2]; let (n, tables) = (&inputs.extents, &inputs.tables);
    tensor! { #[interior] a0[l0] = a1[l0, l1] * a2[l1, l0]; }
    inputs.check(widened(a0));
}) }
