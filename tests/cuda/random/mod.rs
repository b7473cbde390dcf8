//! The seeded random statements, formulas and gradients of `tests/random`, on a device and against the same plain loops.
//!
//! `generated.rs` holds them. Rewrite it with `UPDATE_EXPECT=1 cargo test --features cuda --test cuda current`.

#[rustfmt::skip]
mod generated;
mod scrambled;
mod writer;

pub use scrambled::Scrambled;

use crate::shared::formulas::{generator::formula, loops::Inputs as FormulaInputs};
use crate::{generator, loops::Inputs};
use einsmith::Scalar;
use einsmith::cuda::DeviceArray;
use ndarray::{ArrayD, Dimension};
use num_complex::Complex64;

/// Each draw has other strides, and so mostly other kernels.
const DRAWS: u64 = 3;

fn run_statement(seed: u64, compiled: fn(&Inputs)) {
    let statement = generator::statement(seed);
    (0..DRAWS).for_each(|draw| compiled(&Inputs::draw(&statement, seed * DRAWS + draw)));
}

fn run_formula(seed: u64, compiled: fn(&FormulaInputs)) {
    let formula = formula(seed);
    (1..DRAWS).for_each(|draw| compiled(&FormulaInputs::draw(&formula, seed * DRAWS + draw)));
}

fn widened<T: Scalar + Into<Complex64>, D: Dimension>(array: DeviceArray<T, D>) -> ArrayD<Complex64> {
    array.download().unwrap().mapv(Into::into).into_dyn()
}
