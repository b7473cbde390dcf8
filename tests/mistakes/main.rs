//! One file for each mistake, beside the errors that it must get and no others.
//!
//! Rewrite the snapshots with `TRYBUILD=overwrite cargo test --test mistakes`.
#![cfg(all(feature = "std", feature = "ndarray-0_17"))]

#[test]
fn each_mistake_gets_its_message() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/mistakes/notation/*.rs");
    // These hold rustc's own wording, which changes between releases.
    if rustversion::cfg!(stable(1.95)) {
        cases.compile_fail("tests/mistakes/types/*.rs");
    }
}
