//! What a statement means, as plain loops over every label.

use crate::statement::{Assignment, Axis, Factor, Statement, Term};
use num_complex::Complex64;

/// One draw of a statement's extents and values.
pub struct Inputs<'a> {
    pub statement: &'a Statement,
    /// One for each label.
    pub extents: Vec<usize>,
    /// The elements of each array, in row-major order.
    pub arrays: Vec<Vec<Complex64>>,
    pub x: Complex64,
    pub y: Complex64,
    /// Decides the strides.
    pub seed: u64,
}

/// A value, and the sum of the magnitudes that went into it, which bounds its rounding error.
#[derive(Clone, Copy, Default)]
pub struct Bounded {
    pub value: Complex64,
    pub magnitude: f64,
}

impl Bounded {
    fn of(value: Complex64) -> Self {
        Self { value, magnitude: value.re.abs() + value.im.abs() }
    }

    fn add(&mut self, sign: f64, other: Self) {
        self.value += other.value * sign;
        self.magnitude += other.magnitude;
    }
}

/// How many products the loops for `terms` form, for one value of their open labels.
pub fn work(terms: &[Term], extents: &[usize]) -> f64 {
    let count = |labels: &[usize]| labels.iter().map(|&label| extents[label].max(1) as f64).product::<f64>();
    let of_factor = |factor: &Factor| match factor {
        Factor::Parentheses(terms) | Factor::Conj(terms) => work(terms, extents),
        Factor::SumOver(labels, terms) => count(labels) * work(terms, extents),
        _ => 1.0,
    };
    terms.iter().map(|term| count(&term.paired) * term.factors.iter().map(of_factor).sum::<f64>()).sum()
}

impl Inputs<'_> {
    pub fn shape(&self, array: usize) -> Vec<usize> {
        self.statement.arrays[array].axes.iter().map(|axis| self.extents[axis.label()]).collect()
    }

    /// The destination after the statement.
    pub fn expected(&self) -> Vec<Bounded> {
        let Statement { assignment, left, right, .. } = self.statement;
        let old = |&value| if *assignment == Assignment::New { Bounded::default() } else { Bounded::of(value) };
        let mut result: Vec<_> = self.arrays[0].iter().map(old).collect();
        let mut outputs: Vec<_> = (0..self.extents.len()).collect();
        outputs.retain(|&label| left.contains(&Axis::Label(label)));
        self.for_each(&outputs, &mut vec![0; self.extents.len()], &mut |at| {
            let (sum, element) = (self.sum(right, at), &mut result[self.offset(left, at)]);
            match assignment {
                Assignment::Overwrite | Assignment::New => *element = sum,
                Assignment::Add => element.add(1.0, sum),
                Assignment::Subtract => element.add(-1.0, sum),
            }
        });
        result
    }

    fn for_each(&self, labels: &[usize], at: &mut [usize], visit: &mut dyn FnMut(&mut [usize])) {
        let [label, rest @ ..] = labels else { return visit(at) };
        for index in 0..self.extents[*label] {
            at[*label] = index;
            self.for_each(rest, at, visit);
        }
    }

    fn offset(&self, axes: &[Axis], at: &[usize]) -> usize {
        axes.iter().fold(0, |offset, axis| match *axis {
            Axis::Label(label) => offset * self.extents[label] + at[label],
            Axis::Position(position, label) => offset * self.extents[label] + position,
        })
    }

    fn sum(&self, terms: &[Term], at: &mut [usize]) -> Bounded {
        let mut sum = Bounded::default();
        for term in terms {
            self.for_each(&term.paired, at, &mut |at| {
                let mut product = Bounded::of(1.0.into());
                for factor in &term.factors {
                    let factor = self.factor(factor, at);
                    product.value *= factor.value;
                    product.magnitude *= factor.magnitude;
                }
                sum.add(if term.negated { -1.0 } else { 1.0 }, product);
            });
        }
        sum
    }

    fn factor(&self, factor: &Factor, at: &mut [usize]) -> Bounded {
        match factor {
            Factor::Operand(array, axes) => Bounded::of(self.arrays[*array][self.offset(axes, at)]),
            Factor::HiddenDestination(axes) => Bounded::of(self.arrays[0][self.offset(axes, at)]),
            Factor::Times(number) => Bounded::of(number.1(self.x, self.y)),
            Factor::Over(number) => Bounded::of(number.1(self.x, self.y).inv()),
            Factor::Parentheses(terms) => self.sum(terms, at),
            Factor::Conj(terms) => {
                let sum = self.sum(terms, at);
                Bounded { value: sum.value.conj(), ..sum }
            }
            Factor::SumOver(labels, terms) => {
                let mut sum = Bounded::default();
                self.for_each(labels, at, &mut |at| sum.add(1.0, self.sum(terms, at)));
                sum
            }
        }
    }
}
