//! `grad!` and the tape through random statements, against central differences of the plain loops and against
//! dual numbers, along a random direction.
//!
//! `generated_gradients.rs` holds the expressions, and is rewritten as `generated.rs` is.

use crate::generator;
use crate::probe::{Variable, loss, values, variables};
use crate::statement::{Assignment, Statement};

const STATEMENTS: usize = 16;

/// The gradients come from `grad!` or from a tape, for both would take long to compile.
fn body(statement: &Statement, on_tape: bool) -> String {
    let loss = loss(statement);
    let names: Vec<_> = variables(statement).into_iter().map(Variable::name).collect();
    let gradients = names.iter().map(|name| format!("d{name}")).collect::<Vec<_>>().join(", ");
    let flat = names.iter().enumerate().map(|(place, name)| format!("probe.flatten({place}, d{name})"));
    let duals = values(statement).into_iter().map(|(value, _)| match value {
        Variable::Array(place) => format!("let a{place} = probe.array({place}); "),
        scalar => format!("let {0} = probe.{0}(); ", scalar.name()),
    });
    let each = |pattern: &str| names.iter().map(|name| pattern.replace('@', name)).collect::<Vec<_>>().join(", ");
    let differentiate = if on_tape {
        format!(
            "{{ let tape = Tape::new(); let ({}) = ({}); let loss = tensor!(#![tape(&tape)] {loss}); \
             let gradients = tape.gradients(&loss); (*loss.value(), {}) }}",
            each("@"),
            each("tape.variable(@)"),
            each("gradients.of(&@).to_owned()")
        )
    } else {
        format!("grad!({loss}; {})", each("@"))
    };
    format!(
        "    let inputs = &probe.at; {}\n    let (value, {gradients}) = {differentiate};\n    {}\n    \
         probe.check(value, tensor!({loss}), &[{}]);\n",
        statement.body().lines().next().unwrap().trim(),
        duals.collect::<String>().trim_end(),
        flat.collect::<Vec<_>>().join(", ")
    )
}

#[test]
fn the_generated_gradients_are_current() {
    let mut source = String::from(
        "//! Written by `the_generated_gradients_are_current`. Do not edit.\n\
         #![allow(unused_imports)]\n\n\
         use crate::arrays::{Own, Repeated};\n\
         use einsmith::backend::{Loops, MatrixMultiply};\n\
         use einsmith::{Tape, Workspace, grad, tensor};\n\
         use num_complex::Complex64;\n",
    );
    let suits = |statement: &Statement| {
        let is_precise_field = ["f64", "Own"].contains(&statement.element.real);
        statement.assignment == Assignment::New && is_precise_field && variables(statement).len() > 1
    };
    let statements = (0..).map(|seed| (seed, generator::statement(seed))).filter(|(_, statement)| suits(statement));
    for (seed, statement) in statements.take(STATEMENTS) {
        let body = body(&statement, seed % 2 == 1);
        source += &format!("\n#[test]\nfn seed_{seed}() {{ crate::probe::run({seed}, |probe| {{\n{body}}}) }}\n");
    }
    expect_test::expect_file!["generated_gradients.rs"].assert_eq(&source);
}
