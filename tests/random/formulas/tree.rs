//! A formula as a tree, and its text. Labels and arrays go by number, and array 0 is the destination.

use num_complex::Complex64;

#[derive(Clone, PartialEq)]
pub enum Index {
    Label(usize),
    /// `2*i + k + 1`, or without `k`.
    Affine(usize, Option<usize>),
    /// `{last} - i`
    Reversed(usize),
    Wrap(usize, isize),
    Pad(usize, isize),
    /// `i in 2..`
    Range(usize),
    Group(usize, usize),
    /// Through the table of this label.
    Gather(usize),
    /// Under `#[interior]`.
    Shifted(usize, isize),
}

/// Its text, with `@` for each argument, and its value.
#[derive(Clone, Copy)]
pub struct Function(pub &'static str, pub fn(&[Complex64]) -> Complex64);

#[derive(Clone, Copy, PartialEq)]
pub enum Reduction {
    /// The label occurs twice, and is not named.
    Paired,
    Sum,
    Prod,
    Max,
    Min,
    ArgMax,
    ArgMin,
}

pub enum Node {
    Operand(usize),
    Counter(usize),
    Delta(usize, usize),
    Epsilon([usize; 3]),
    Apply(Function, Vec<Node>),
    Reduce(Reduction, usize, Box<Node>),
    /// Of `node / 8` plus the identity, over these rows and columns.
    Det([usize; 2], Box<Node>),
    Inv([usize; 2], Box<Node>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Assignment {
    New,
    Overwrite,
    Interior,
    Add,
    Multiply,
}

pub struct Formula {
    pub assignment: Assignment,
    pub right: Node,
    /// Whether each is complex, and its indices.
    pub arrays: Vec<(bool, Vec<Index>)>,
    /// The extent that a symbol or a matrix gives each label.
    pub labels: Vec<Option<usize>>,
}

fn name(label: usize) -> String {
    format!("l{label}")
}

impl Formula {
    pub fn brackets(&self, array: usize) -> String {
        let index = |index: &Index| match *index {
            Index::Label(i) => name(i),
            Index::Affine(i, k) => format!("2*l{i} + {}1", k.map_or(String::new(), |k| format!("l{k} + "))),
            Index::Reversed(i) => format!("{{n[{i}] - 1}} - l{i}"),
            Index::Wrap(i, shift) => format!("wrap(l{i} + {shift})"),
            Index::Pad(i, shift) => format!("pad({shift} + l{i})"),
            Index::Range(i) => format!("l{i} in 2.."),
            Index::Group(i, k) => format!("(l{i}, l{k})"),
            Index::Gather(i) => format!("tables[{i}][l{i}]"),
            Index::Shifted(i, shift) => format!("l{i} + {shift}"),
        };
        format!("[{}]", self.arrays[array].1.iter().map(index).collect::<Vec<_>>().join(", "))
    }

    fn node(&self, node: &Node) -> String {
        match node {
            Node::Operand(array) => format!("a{array}{}", self.brackets(*array)),
            Node::Counter(i) => format!("(#l{i} as f64)"),
            Node::Delta(i, j) => format!("#delta[l{i},l{j}]"),
            Node::Epsilon([i, j, k]) => format!("#epsilon[l{i},l{j},l{k}]"),
            Node::Apply(function, arguments) => {
                let arguments = arguments.iter().map(|argument| self.node(argument)).chain([String::new()]);
                function.0.split('@').zip(arguments).map(|(text, argument)| text.to_owned() + &argument).collect()
            }
            Node::Reduce(reduction, i, inner) => match (reduction, self.node(inner)) {
                (Reduction::Paired, inner) => inner,
                (Reduction::Sum, inner) => format!("sum[l{i}]({inner})"),
                (Reduction::Prod, inner) => format!("prod[l{i}](1 + tanh(re({inner})) / 8)"),
                (Reduction::Max, inner) => format!("max[l{i}](re({inner}))"),
                (Reduction::Min, inner) => format!("min[l{i}](re({inner}))"),
                (Reduction::ArgMax, inner) => format!("(argmax[l{i}](re({inner})) as f64)"),
                (Reduction::ArgMin, inner) => format!("(argmin[l{i}](re({inner})) as f64)"),
            },
            Node::Det([i, j], inner) => format!("det[l{i}; l{j}]({} / 8 + #delta[l{i},l{j}])", self.node(inner)),
            Node::Inv([i, j], inner) => format!("inv[l{i}; l{j}]({} / 8 + #delta[l{i},l{j}])", self.node(inner)),
        }
    }

    /// A label that stands alone nowhere is given its extent.
    pub fn text(&self) -> String {
        let arrays = &self.arrays[usize::from(self.assignment == Assignment::New)..];
        let is_alone = |label| arrays.iter().any(|array| array.1.contains(&Index::Label(label)));
        let given =
            (0..self.labels.len()).filter(|&label| !is_alone(label)).map(|label| format!("l{label} = n[{label}]"));
        let given = Some(given.collect::<Vec<_>>().join(", ")).filter(|list| !list.is_empty());
        let (before, operator) = match self.assignment {
            Assignment::New => ("let ", "="),
            Assignment::Overwrite => ("", "="),
            Assignment::Interior => ("#[interior] ", "="),
            Assignment::Add => ("", "+="),
            Assignment::Multiply => ("", "*="),
        };
        let attribute = given.map_or(String::new(), |list| format!("#[extent({list})] "));
        format!("{attribute}{before}a0{} {operator} {};", self.brackets(0), self.node(&self.right))
    }
}
