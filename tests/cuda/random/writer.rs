//! Writes `generated.rs`.

use crate::generator;
use crate::probe::{Variable, loss, values, variables};
use crate::shared::formulas::{generator::formula, tree};
use crate::statement::{Assignment, Container, Statement};

const STATEMENTS: usize = 60;
const GRADIENTS: usize = 8;
const FORMULAS: usize = 36;

/// Those in floats.
fn statements() -> impl Iterator<Item = (u64, Statement)> {
    (0..).map(|seed| (seed, generator::statement(seed))).filter(|(_, own)| own.element.real.starts_with('f'))
}

/// Binds its scalars, and views of its arrays.
fn bindings(statement: &Statement) -> String {
    let mut text = String::new();
    for (place, array) in statement.arrays.iter().enumerate().skip(usize::from(statement.assignment == Assignment::New))
    {
        let (element, rank) = (array.element, array.axes.len());
        let rank = if array.container == Container::NdarrayOfAnyRank || rank > 6 {
            "Dyn".to_owned()
        } else {
            rank.to_string()
        };
        text += &match place {
            0 if is_number(statement) => format!("let mut a0: {element} = inputs.array(0); "),
            0 => format!(
                "let mut w0: Scrambled<{element}, ndarray::Ix{rank}> = inputs.array(0); let mut a0 = w0.view_mut(); "
            ),
            _ => format!(
                "let w{place}: Scrambled<{element}, ndarray::Ix{rank}> = inputs.array({place}); let a{place} = w{place}.view(); "
            ),
        };
    }
    let (x, y) = (statement.element.full, statement.element.real);
    text + &format!("let (x, y): ({x}, {y}) = (inputs.x(), inputs.y());")
}

fn is_number(statement: &Statement) -> bool {
    statement.left.is_empty() && statement.arrays[0].container == Container::Nested
}

fn statement_test((seed, statement): (u64, Statement)) -> String {
    let result = if statement.assignment == Assignment::New || is_number(&statement) { "a0" } else { "w0" };
    format!(
        "fn statement_{seed}() {{ run_statement({seed}, |inputs| {{\n    {}\n    tensor! {{ {statement} }}\n    inputs.check({result});\n",
        bindings(&statement)
    )
}

fn gradient_test((seed, statement): (u64, Statement)) -> String {
    let names = Vec::from_iter(variables(&statement).into_iter().map(Variable::name));
    let each = |pattern: &str| {
        let items =
            names.iter().enumerate().map(|(place, name)| pattern.replace('@', name).replace('%', &place.to_string()));
        items.collect::<Vec<_>>().join(", ")
    };
    format!(
        "fn gradient_{seed}() {{ probe::run({seed}, |probe| {{\n    let inputs = &probe.at; {}\n    let (value, {}) = grad!({}; {});\n    \
         probe.check_by_differences(value, &[{}]);\n",
        bindings(&statement),
        each("d@"),
        loss(&statement),
        each("@"),
        each("probe.flatten(%, d@)")
    )
}

fn formula_test((seed, formula): (u64, tree::Formula)) -> String {
    let (text, is_new) = (formula.text(), formula.assignment == tree::Assignment::New);
    let array = |(place, array): (usize, &(bool, _))| match (place, array.0) {
        (0, _) => "let mut a0 = upload(&inputs.arrays[0]); ".to_owned(),
        (_, true) => format!("let a{place} = upload(&inputs.arrays[{place}]); "),
        (_, false) => format!("let a{place} = upload(&inputs.real({place})); "),
    };
    let arrays: String = formula.arrays.iter().enumerate().skip(usize::from(is_new)).map(array).collect();
    let mut test = format!(
        "fn formula_{seed}() {{ run_formula({seed}, |inputs| {{\n    {arrays}\
         let (n, tables) = (&inputs.extents, Vec::from_iter(inputs.tables.iter().map(|table| upload(&aview1(table)))));\n    \
         tensor! {{ {text} }}\n    inputs.check(widened(a0));\n"
    );
    if is_new {
        let each = |pattern: &str| {
            Vec::from_iter((1..formula.arrays.len()).map(|place| pattern.replace('@', &place.to_string()))).join(", ")
        };
        let (left, [gradients, variables, widened]) = (formula.brackets(0), ["d@", "a@", "widened(d@)"].map(each));
        test += &format!(
            "    let (_, {gradients}) = grad!({text} sum{left}(re(a0{left}) + norm_sqr(a0{left})); {variables});\n    \
             inputs.check_gradients(&[{widened}]);\n"
        );
    }
    test
}

#[test]
fn the_generated_file_is_current() {
    let has_gradients = |(_, own): &(u64, Statement)| {
        own.assignment == Assignment::New && own.element.real == "f64" && values(own).len() > 1
    };
    let is_built_in = |(_, own): &(u64, tree::Formula)| !own.text().contains("own(") && !own.text().contains("atan");
    let tests = (statements().take(STATEMENTS).map(statement_test))
        .chain(statements().filter(has_gradients).take(GRADIENTS).map(gradient_test))
        .chain((0..).map(|seed| (seed, formula(seed))).filter(is_built_in).take(FORMULAS).map(formula_test));
    let mut source = String::from(
        "//! Written by `the_generated_file_is_current`. Do not edit.\n\
         #![allow(unused_variables)]\n\n\
         use super::{Scrambled, run_formula, run_statement, widened};\n\
         use crate::{probe, support::upload};\n\
         use einsmith::backend::{Loops, MatrixMultiply};\n\
         use einsmith::{Workspace, grad, tensor};\n\
         use ndarray::aview1;\n\
         use num_complex::{Complex32, Complex64};\n\
         use std::convert::identity;\n",
    );
    source.extend(tests.map(|test| format!("\n#[test]\n{test}}}) }}\n")));
    for form in
        ["wrap(", "pad(", " in 2..", "tables[", "#delta", "#epsilon", "det[", "inv[", "argm", "prod[", "max[", "if "]
    {
        assert!(source.contains(form), "no formula has `{form}`");
    }
    // The binary may be far from the file.
    if source != include_str!("generated.rs") {
        expect_test::expect_file!["generated.rs"].assert_eq(&source);
    }
}
