//! Random formulas against plain loops, and their gradients against central differences of those.
//!
//! `generated.rs` holds them, and is rewritten as the one for statements is.

mod checks;
#[rustfmt::skip]
mod generated;
mod generator;
mod loops;
mod tree;

use loops::Inputs;
use ndarray::{Array, ArrayD, Dimension};
use num_complex::Complex64;
use std::ops::Range;
use tree::{Assignment, Formula};

pub const SEEDS: Range<u64> = 0..50;
const DRAWS: u64 = 4;

fn run(seed: u64, compiled: fn(&Inputs)) {
    let formula = generator::formula(seed);
    (0..DRAWS).for_each(|draw| compiled(&Inputs::draw(&formula, seed * DRAWS + draw)));
}

/// A function of the user's.
fn own<T: einsmith::Float<Part = f64>>(value: T, shift: f64) -> T {
    value + T::from_real(shift)
}

fn widened<T: Copy + Into<Complex64>, D: Dimension>(array: Array<T, D>) -> ArrayD<Complex64> {
    array.mapv(Into::into).into_dyn()
}

/// Each formula's gradients come from `grad!` or from a tape, for both would take long to compile.
fn body(formula: &Formula, on_tape: bool) -> String {
    let (text, is_new) = (formula.text(), formula.assignment == Assignment::New);
    let array = |(place, array): (usize, &(bool, _))| match (place, array.0) {
        (0, _) => "let mut a0 = inputs.arrays[0].clone(); ".to_owned(),
        (_, true) => format!("let a{place} = &inputs.arrays[{place}]; "),
        (_, false) => format!("let a{place} = inputs.real({place}); "),
    };
    let arrays: String = formula.arrays.iter().enumerate().skip(usize::from(is_new)).map(array).collect();
    let mut body = format!("    {arrays}let (n, tables) = (&inputs.extents, &inputs.tables);\n");
    body += &format!("    tensor! {{ {text} }}\n    inputs.check(widened(a0));\n");
    if is_new && !text.contains("own(") && !text.contains("atan") {
        let each = |pattern: &str| {
            (1..formula.arrays.len())
                .map(|place| pattern.replace('@', &place.to_string()))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let left = formula.brackets(0);
        let loss = format!("{text} sum{left}(re(a0{left}) + norm_sqr(a0{left}))");
        body += &if on_tape {
            format!(
                "    let tape = Tape::new(); let ({},) = ({},);\n    \
                 let gradients = tape.gradients(&tensor!(#![tape(&tape)] {loss})); let ({},) = ({},);\n",
                each("a@"),
                each("tape.variable(a@.to_owned())"),
                each("d@"),
                each("gradients.of(&a@).clone()")
            )
        } else {
            format!("    let (_, {}) = grad!({loss}; {});\n", each("d@"), each("a@"))
        };
        body += &format!("    inputs.check_gradients(&[{}]);\n", each("widened(d@)"));
    }
    body
}

#[test]
fn the_generated_formulas_are_current() {
    let mut source = String::from(
        "//! Written by `the_generated_formulas_are_current`. Do not edit.\n\
         #![allow(unused_variables)]\n\n\
         use super::{own, run, widened};\n\
         use einsmith::{Tape, grad, tensor};\n",
    );
    for seed in SEEDS {
        source += &format!(
            "\n#[test]\nfn seed_{seed}() {{ run({seed}, |inputs| {{\n{}}}) }}\n",
            body(&generator::formula(seed), seed % 4 >= 2)
        );
    }
    for form in [
        "wrap(", "pad(", " in 2..", "tables[", "#delta", "#epsilon", "det[", "inv[", "argm", "prod[", "max[", "min[",
        "if ", "own(", "grad!", "#![tape",
    ] {
        assert!(source.contains(form), "no formula has `{form}`");
    }
    expect_test::expect_file!["generated.rs"].assert_eq(&source);
}
