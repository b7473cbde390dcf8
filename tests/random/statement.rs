//! A statement as a tree that says outright which labels are summed where, and its text.

use num_complex::Complex64;
use std::fmt::{self, Display, Formatter};

pub struct Statement {
    pub attribute: Option<String>,
    pub assignment: Assignment,
    pub left: Vec<Axis>,
    pub right: Vec<Term>,
    /// The destination, then each operand.
    pub arrays: Vec<Array>,
    pub labels: Vec<Label>,
    pub extents: Vec<Extent>,
    pub element: Element,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Assignment {
    Overwrite,
    Add,
    Subtract,
    New,
}

pub struct Label {
    pub spelling: String,
    /// A place in [`Statement::extents`].
    pub extent: usize,
}

#[derive(Clone, Copy)]
pub enum Extent {
    Fixed(usize),
    AtLeast(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    Label(usize),
    /// A position, and a label that occurs nowhere else but gives the axis its extent.
    Position(usize, usize),
}

impl Axis {
    pub fn label(self) -> usize {
        let (Self::Label(label) | Self::Position(_, label)) = self;
        label
    }
}

pub struct Array {
    pub axes: Vec<Axis>,
    pub element: &'static str,
    pub container: Container,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    Nested,
    Vec,
    Ndarray,
    NdarrayOfAnyRank,
    /// A view with a stride of zero.
    Repeated,
}

/// The names of an element type and of its real type.
#[derive(Clone, Copy)]
pub struct Element {
    pub full: &'static str,
    pub real: &'static str,
}

pub struct Term {
    pub negated: bool,
    /// The labels that occur twice in it.
    pub paired: Vec<usize>,
    pub factors: Vec<Factor>,
}

pub enum Factor {
    Operand(usize, Vec<Axis>),
    /// The destination, behind a call that hides that it is.
    HiddenDestination(Vec<Axis>),
    Times(Number),
    Over(Number),
    Parentheses(Vec<Term>),
    Conj(Vec<Term>),
    SumOver(Vec<usize>, Vec<Term>),
}

/// The text of a scalar, and its value from those of `x`, of the element type, and `y`, of its real type.
#[derive(Clone, Copy)]
pub struct Number(pub &'static str, pub fn(Complex64, Complex64) -> Complex64);

fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(",")
}

impl Statement {
    pub fn extent_of(&self, axis: Axis) -> Extent {
        self.extents[self.labels[axis.label()].extent]
    }

    fn brackets(&self, axes: &[Axis]) -> String {
        let axes = list(axes.iter().map(|axis| match *axis {
            Axis::Label(label) => self.labels[label].spelling.clone(),
            Axis::Position(position, _) => format!("{{{position}}}"),
        }));
        format!("[{axes}]")
    }

    fn sum(&self, terms: &[Term]) -> String {
        let mut text = String::new();
        for term in terms {
            text += match (text.is_empty(), term.negated) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            for (place, factor) in term.factors.iter().enumerate() {
                text += match factor {
                    Factor::Over(_) => " / ",
                    _ if place > 0 => " * ",
                    _ => "",
                };
                text += &self.factor(factor);
            }
        }
        text
    }

    fn factor(&self, factor: &Factor) -> String {
        match factor {
            Factor::Operand(array, axes) => {
                let view = if self.arrays[*array].container == Container::Repeated { ".view()" } else { "" };
                format!("a{array}{view}{}", self.brackets(axes))
            }
            Factor::HiddenDestination(axes) => format!("identity(&a0){}", self.brackets(axes)),
            Factor::Times(number) | Factor::Over(number) => number.0.to_owned(),
            Factor::Parentheses(terms) => format!("({})", self.sum(terms)),
            Factor::Conj(terms) => format!("conj({})", self.sum(terms)),
            Factor::SumOver(labels, terms) => {
                let labels = list(labels.iter().map(|&label| self.labels[label].spelling.clone()));
                format!("sum[{labels}]({})", self.sum(terms))
            }
        }
    }

    fn type_of(&self, array: &Array) -> String {
        let element = array.element;
        let nest = |axes: &[Axis]| {
            axes.iter().rfold(element.to_owned(), |inner, &axis| match self.extent_of(axis) {
                Extent::Fixed(extent) => format!("[{inner}; {extent}]"),
                Extent::AtLeast(_) => unreachable!("a nested array has fixed extents"),
            })
        };
        match array.container {
            Container::Nested => nest(&array.axes),
            Container::Vec => format!("Vec<{}>", nest(&array.axes[1..])),
            Container::Ndarray => format!("ndarray::Array{}<{element}>", array.axes.len()),
            Container::NdarrayOfAnyRank => format!("ndarray::ArrayD<{element}>"),
            Container::Repeated => format!("Repeated<{element}>"),
        }
    }

    /// The body of a function that takes its `inputs`, runs the statement and checks the result.
    pub fn body(&self) -> String {
        let text = self.to_string();
        let mut body = String::new();
        for (place, array) in self.arrays.iter().enumerate().skip(usize::from(self.assignment == Assignment::New)) {
            let mutability = if place == 0 { "mut " } else { "" };
            body += &format!("let {mutability}a{place}: {} = inputs.array({place}); ", self.type_of(array));
        }
        for (name, element) in [('x', self.element.full), ('y', self.element.real)] {
            if self.sum(&self.right).replace("identity", "").contains(name) {
                body += &format!("let {name}: {element} = inputs.{name}(); ");
            }
        }
        format!("    {}\n    tensor! {{ {text} }}\n    inputs.check(a0);\n", body.trim_end())
    }
}

impl Display for Statement {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        if let Some(attribute) = &self.attribute {
            write!(formatter, "#[{attribute}] ")?;
        }
        let (binding, operator) = match self.assignment {
            Assignment::Overwrite => ("", "="),
            Assignment::Add => ("", "+="),
            Assignment::Subtract => ("", "-="),
            Assignment::New => ("let ", "="),
        };
        let is_number = self.left.is_empty() && self.arrays[0].container == Container::Nested;
        let left = if is_number { String::new() } else { self.brackets(&self.left) };
        write!(formatter, "{binding}a0{left} {operator} {};", self.sum(&self.right))
    }
}
