//! Seeded random statements, compiled and compared with plain loops over many extents and strides.
//!
//! `generated.rs` holds the statements. After a change to the generator or to `SEEDS`, rewrite it
//! with `UPDATE_EXPECT=1 cargo test --test random current`.
#![cfg(all(feature = "std", feature = "ndarray-0_17"))]

mod arrays;
mod draw;
mod dual;
mod formulas;
#[rustfmt::skip]
#[allow(clippy::type_complexity)]
mod generated;
#[rustfmt::skip]
#[allow(clippy::type_complexity)]
mod generated_gradients;
mod generator;
mod gradients;
mod loops;
mod probe;
mod statement;

use loops::Inputs;
use std::ops::Range;

const SEEDS: Range<u64> = 0..80;
const DRAWS: u64 = 12;

fn run(seed: u64, compiled: fn(&Inputs)) {
    let statement = generator::statement(seed);
    for draw in 0..DRAWS {
        compiled(&Inputs::draw(&statement, seed * DRAWS + draw));
    }
}

#[test]
fn the_generated_file_is_current() {
    let mut source = String::from(
        "//! Written by `the_generated_file_is_current`. Do not edit.\n\n\
         use crate::arrays::{Own, Repeated};\n\
         use einsmith::backend::{Loops, MatrixMultiply};\n\
         use einsmith::{Workspace, tensor};\n\
         use num_complex::{Complex32, Complex64};\n\
         use std::convert::identity;\n",
    );
    for seed in SEEDS {
        let body = generator::statement(seed).body();
        source += &format!("\n#[test]\nfn seed_{seed}() {{ crate::run({seed}, |inputs| {{\n{body}}}) }}\n");
    }
    expect_test::expect_file!["generated.rs"].assert_eq(&source);
}

/// A process picks its instruction set once, so each other set takes a process of its own.
fn run_all_on(instruction_set: &str) {
    let mut command = std::process::Command::new(std::env::current_exe().unwrap());
    let output = command.arg("generated::").env("EINSMITH_ISA", instruction_set).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && report.contains(&format!(" {} passed", SEEDS.count() + formulas::SEEDS.count())),
        "{report}"
    );
}

#[test]
fn on_the_portable_instruction_set() {
    run_all_on("portable");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn on_the_avx2_instruction_set_where_it_is_not_the_default() {
    if is_x86_feature_detected!("avx512f") {
        run_all_on("avx2");
    }
}
