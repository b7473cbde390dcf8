//! `grad!` and the tape through random statements, against central differences of the plain loops and against
//! dual numbers, along a random direction.
//!
//! `generated_gradients.rs` holds the expressions, and is rewritten as `generated.rs` is.

use crate::arrays::Container;
use crate::dual::Dual;
use crate::generator;
use crate::loops::Inputs;
use crate::statement::{self, Assignment, Statement};
use ndarray::ArrayD;
use num_complex::Complex64;

const STATEMENTS: usize = 16;
const DRAWS: u64 = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Variable {
    Array(usize),
    X,
    Y,
}

impl Variable {
    fn name(self) -> String {
        match self {
            Self::Array(place) => format!("a{place}"),
            Self::X => "x".to_owned(),
            Self::Y => "y".to_owned(),
        }
    }
}

/// The arrays and scalars that occur, and whether each may be differentiated.
fn values(statement: &Statement) -> Vec<(Variable, bool)> {
    let text = statement.to_string();
    let right = &text[text.rfind('=').unwrap()..];
    let arrays = statement.arrays.iter().enumerate().skip(1);
    let arrays =
        arrays.map(|(place, array)| (Variable::Array(place), array.container != statement::Container::Repeated));
    let scalars = [(Variable::X, !right.contains("{x")), (Variable::Y, true)];
    arrays.chain(scalars.into_iter().filter(|(scalar, _)| right.contains(&scalar.name()))).collect()
}

fn variables(statement: &Statement) -> Vec<Variable> {
    values(statement).into_iter().filter_map(|(value, is_variable)| is_variable.then_some(value)).collect()
}

/// The gradients come from `grad!` or from a tape, for both would take long to compile.
fn body(statement: &Statement, on_tape: bool) -> String {
    let labels = (0..statement.left.len()).map(|axis| format!("o{axis}")).collect::<Vec<_>>().join(",");
    let loss = format!("{statement} a0[{labels}] * (a0[{labels}] + 2 * conj(a0[{labels}]))");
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
        source += &format!("\n#[test]\nfn seed_{seed}() {{ crate::gradients::run({seed}, |probe| {{\n{body}}}) }}\n");
    }
    expect_test::expect_file!["generated_gradients.rs"].assert_eq(&source);
}

pub fn run(seed: u64, compiled: fn(&Probe)) {
    let statement = generator::statement(seed);
    for draw in 0..DRAWS {
        let at = Inputs::draw(&statement, seed * DRAWS + draw);
        compiled(&Probe { at, variables: variables(&statement) });
    }
}

/// A point, and a direction from it in which only the variables change.
pub struct Probe<'a> {
    pub at: Inputs<'a>,
    variables: Vec<Variable>,
}

impl Probe<'_> {
    fn duals(&self, variable: Variable) -> Vec<Dual> {
        let element = self.at.statement.element;
        let (values, element, stream) = match variable {
            Variable::Array(place) => (&self.at.arrays[place][..], self.at.statement.arrays[place].element, place + 2),
            Variable::X => (std::slice::from_ref(&self.at.x), element.full, 0),
            Variable::Y => (std::slice::from_ref(&self.at.y), element.real, 1),
        };
        let mut rng = fastrand::Rng::with_seed(self.at.seed * 64 + stream as u64);
        let moves = self.variables.contains(&variable);
        // Relative to the value, so that a small divisor takes a small step.
        let mut part = |moves: bool, value: Complex64| if moves { (rng.f64() - 0.5) * value.norm() } else { 0.0 };
        let dual = |&value| Dual {
            value,
            slope: Complex64::new(part(moves, value), part(moves && element == "Complex64", value)),
        };
        values.iter().map(dual).collect()
    }

    pub fn array(&self, place: usize) -> ArrayD<Dual> {
        ArrayD::from_shape_vec(self.at.shape(place), self.duals(Variable::Array(place))).unwrap()
    }

    pub fn x(&self) -> Dual {
        self.duals(Variable::X)[0]
    }

    pub fn y(&self) -> Dual {
        self.duals(Variable::Y)[0]
    }

    pub fn flatten(&self, variable: usize, gradient: impl Container) -> Vec<Complex64> {
        match self.variables[variable] {
            Variable::Array(place) => gradient.into_values(&self.at.shape(place)),
            Variable::X | Variable::Y => gradient.into_values(&[]),
        }
    }

    /// The loss by plain loops, `step` along the direction, and the size of what went into it.
    fn loss(&self, step: f64) -> (Complex64, f64) {
        let moved =
            |variable| self.duals(variable).iter().map(|dual| dual.value + dual.slope * step).collect::<Vec<_>>();
        let arrays = (0..self.at.arrays.len()).map(|place| moved(Variable::Array(place))).collect();
        let (x, y) = (moved(Variable::X)[0], moved(Variable::Y)[0]);
        let result = Inputs { arrays, x, y, extents: self.at.extents.clone(), ..self.at }.expected();
        let loss = result.iter().map(|element| element.value * (element.value + 2.0 * element.value.conj())).sum();
        (loss, result.iter().map(|element| element.magnitude.powi(2)).sum())
    }

    pub fn check(&self, value: impl Container, dual: Dual, gradients: &[Vec<Complex64>]) {
        const STEP: f64 = 1e-6;
        let pairs = self
            .variables
            .iter()
            .zip(gradients)
            .flat_map(|(&variable, gradient)| self.duals(variable).into_iter().zip(gradient));
        let slope: f64 = pairs.map(|(dual, gradient)| (gradient.conj() * dual.slope).re).sum();
        let ((loss, size), difference) = (self.loss(0.0), (self.loss(STEP).0 - self.loss(-STEP).0).re / (2.0 * STEP));
        let context = format!("{} in draw {}", self.at.statement, self.at.seed);
        assert!((value.into_values(&[])[0] - loss).norm() <= 1e-12 * size, "the value of {context}");
        assert!(
            (slope - dual.slope.re).abs() <= 1e-12 * size,
            "{slope}, but {} by dual numbers, for {context}",
            dual.slope.re
        );
        assert!((slope - difference).abs() <= 1e-8 * size, "{slope}, but {difference} by differences, for {context}");
    }
}
