//! One file for each mistake, beside the errors that it must get and no others.
//!
//! Rewrite the snapshots with `TRYBUILD=overwrite cargo test --test mistakes`.
#![cfg(all(feature = "std", feature = "ndarray-0_17"))]

#[test]
fn each_mistake_in_the_notation_gets_its_message() {
    trybuild::TestCases::new().compile_fail("tests/mistakes/notation/*.rs");
}

#[rustversion::attr(not(stable(1.95)), ignore = "these snapshots hold the wording of rustc 1.95")]
#[test]
fn each_mistake_in_the_types_gets_its_message() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/mistakes/types/*.rs");
    cases.compile_fail(if cfg!(feature = "linalg") {
        "tests/mistakes/linalg/*.rs"
    } else {
        "tests/mistakes/no_linalg/*.rs"
    });
    if cfg!(feature = "symmetry") {
        cases.compile_fail("tests/mistakes/symmetry/*.rs");
    }
}

#[cfg(all(feature = "cuda", feature = "linalg"))]
#[rustversion::attr(not(stable(1.95)), ignore = "these snapshots hold the wording of rustc 1.95")]
#[test]
fn each_mistake_on_a_gpu_gets_its_message() {
    trybuild::TestCases::new().compile_fail("tests/mistakes/cuda/*.rs");
}
