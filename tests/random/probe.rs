//! The gradient of a random statement along a random direction, by central differences and by dual numbers.

use crate::arrays::Container;
use crate::dual::Dual;
use crate::generator;
use crate::loops::Inputs;
use crate::statement::{self, Statement};
use ndarray::ArrayD;
use num_complex::Complex64;

const DRAWS: u64 = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Variable {
    Array(usize),
    X,
    Y,
}

impl Variable {
    pub fn name(self) -> String {
        match self {
            Self::Array(place) => format!("a{place}"),
            Self::X => "x".to_owned(),
            Self::Y => "y".to_owned(),
        }
    }
}

/// The arrays and scalars that occur, and whether each may be differentiated.
pub fn values(statement: &Statement) -> Vec<(Variable, bool)> {
    let text = statement.to_string();
    let right = &text[text.rfind('=').unwrap()..];
    let arrays = statement.arrays.iter().enumerate().skip(1);
    let arrays =
        arrays.map(|(place, array)| (Variable::Array(place), array.container != statement::Container::Repeated));
    let scalars = [(Variable::X, !right.contains("{x")), (Variable::Y, true)];
    arrays.chain(scalars.into_iter().filter(|(scalar, _)| right.contains(&scalar.name()))).collect()
}

pub fn variables(statement: &Statement) -> Vec<Variable> {
    values(statement).into_iter().filter_map(|(value, is_variable)| is_variable.then_some(value)).collect()
}

/// The number that is differentiated, after the statement.
pub fn loss(statement: &Statement) -> String {
    let labels = (0..statement.left.len()).map(|axis| format!("o{axis}")).collect::<Vec<_>>().join(",");
    format!("{statement} a0[{labels}] * (a0[{labels}] + 2 * conj(a0[{labels}]))")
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
        let (slope, size) = self.check_by_differences(value, gradients);
        let (expected, Inputs { statement, seed, .. }) = (dual.slope.re, &self.at);
        assert!(
            (slope - expected).abs() <= 1e-12 * size,
            "{slope}, but {expected} by dual numbers, for {statement} in draw {seed}"
        );
    }

    /// Returns the slope that `gradients` give, and the size of the loss.
    pub fn check_by_differences(&self, value: impl Container, gradients: &[Vec<Complex64>]) -> (f64, f64) {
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
        assert!((slope - difference).abs() <= 1e-8 * size, "{slope}, but {difference} by differences, for {context}");
        (slope, size)
    }
}
