//! Reads statements, and multiplies them out. So the summed labels of nested sums must not clash.

use super::model::Model;
use super::rules::{Factor, contract};
use num_complex::Complex64;
use std::collections::BTreeMap;

/// A sum of products.
type Terms = Vec<Vec<Factor>>;

/// The labels of each leg.
type Indices = Vec<Vec<String>>;

struct Reader<'a> {
    rest: &'a str,
    known: BTreeMap<String, Model>,
    /// How many axes each label stands for.
    widths: BTreeMap<String, usize>,
}

/// What the last of `statements` writes.
pub fn evaluate(statements: &str, operands: &[(&str, Model)]) -> Model {
    let text = String::from_iter(statements.split_whitespace().filter(|word| *word != "let"));
    let known = operands.iter().map(|(name, model)| ((*name).to_owned(), model.clone())).collect();
    let mut reader = Reader { rest: &text, known, widths: BTreeMap::new() };
    loop {
        let written = reader.statement();
        if !reader.take(";") || reader.rest.is_empty() {
            assert_eq!(reader.rest, "", "in {statements}");
            return written;
        }
    }
}

fn number(value: f64) -> Terms {
    vec![vec![Factor { labels: Vec::new(), model: Model::number(value.into()) }]]
}

fn times(first: &Terms, second: &Terms) -> Terms {
    first.iter().flat_map(|first| second.iter().map(move |second| [&first[..], second].concat())).collect()
}

/// A term that lacks a label is broadcast.
fn added(terms: &Terms, output: &[String]) -> Factor {
    let ones = |label: &String| {
        let mut axes = terms.iter().flatten().flat_map(|factor| factor.labels.iter().zip(&factor.model.axes));
        let mut axis = axes.find(|own| own.0 == label).unwrap().1.clone();
        axis.is_ket = None;
        let elements = (0..axis.are_odd.len()).map(|at| (vec![at], Complex64::ONE)).collect();
        Factor { labels: vec![label.clone()], model: Model { axes: vec![axis], elements, ..Model::number(0.0.into()) } }
    };
    let whole = |term: &Vec<Factor>| {
        let lacking = output.iter().filter(|label| !term.iter().any(|factor| factor.labels.contains(label)));
        contract(&Vec::from_iter(term.iter().cloned().chain(lacking.map(ones))), output)
    };
    let add = |mut sum: Factor, term: Factor| {
        assert_eq!(sum.model.axes, term.model.axes);
        term.model.elements.into_iter().for_each(|(index, z)| *sum.model.elements.entry(index).or_default() += z);
        sum
    };
    terms.iter().map(whole).reduce(add).unwrap()
}

/// `function` of a number or a vector, whose labels are those that no leg has.
fn applied(function: fn(Complex64) -> Complex64, argument: &Terms) -> Terms {
    let axes = || argument.iter().flatten().flat_map(|factor| factor.labels.iter().zip(&factor.model.axes));
    let label = axes().map(|own| own.0).find(|&label| axes().all(|own| own.0 != label || own.1.is_ket.is_none()));
    let mut value = added(argument, Vec::from_iter(label.cloned()).as_slice());
    let indices =
        value.model.axes.first().map_or(vec![vec![]], |own| (0..own.are_odd.len()).map(|at| vec![at]).collect());
    value.model.elements = indices.into_iter().map(|index| (index.clone(), function(value.model.at(&index)))).collect();
    vec![vec![value]]
}

impl Reader<'_> {
    fn take(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) {
        assert!(self.take(token), "no `{token}` at `{}`", self.rest);
    }

    fn word(&mut self) -> String {
        let end = self.rest.find(|own: char| !own.is_alphanumeric() && !"._".contains(own)).unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(end);
        self.rest = rest;
        word.to_owned()
    }

    fn list<V>(&mut self, end: &str, item: fn(&mut Self) -> V) -> Vec<V> {
        let mut items = Vec::new();
        while !self.take(end) {
            items.push(item(self));
            self.take(",");
        }
        items
    }

    fn label(&mut self) -> String {
        format!("{}{}", if self.take("-") { "-" } else { "" }, self.word())
    }

    fn indices(&mut self) -> Indices {
        let index = |this: &mut Self| if this.take("(") { this.list(")", Self::label) } else { vec![this.label()] };
        if self.take("[") { self.list("]", index) } else { Vec::new() }
    }

    /// One label for each axis of a leg.
    fn spread(&self, leg: &[String]) -> Vec<String> {
        leg.iter().flat_map(|label| (0..self.widths[label]).map(move |part| format!("{label}/{part}"))).collect()
    }

    fn operand(&mut self, name: &str, indices: &Indices) -> Terms {
        let model = self.known[name].clone();
        for (leg, &width) in indices.iter().zip(&model.widths) {
            let width = if leg[0] == ".." { model.axes.len() } else { width / leg.len() };
            self.widths.extend(leg.iter().map(|label| (label.clone(), width)));
        }
        self.widths.entry("..".to_owned()).or_default();
        vec![vec![Factor { labels: indices.iter().flat_map(|leg| self.spread(leg)).collect(), model }]]
    }

    fn statement(&mut self) -> Model {
        while self.take("#") {
            self.rest = self.rest.split_once(")]").unwrap().1;
        }
        let has_left = self.rest.split(';').next().unwrap().contains('=');
        let (name, indices) = if has_left { (self.word(), self.indices()) } else { Default::default() };
        let operator = ["=", "+=", "-=", "*=", "/="].into_iter().find(|operator| self.take(operator));
        let right = self.sum();
        let terms = match operator {
            Some("+=") => [self.operand(&name, &indices), right].concat(),
            Some("-=") => [self.operand(&name, &indices), times(&number(-1.0), &right)].concat(),
            Some("*=") => times(&self.operand(&name, &indices), &right),
            Some("/=") => times(&self.operand(&name, &indices), &applied(|z| z.inv(), &right)),
            _ => right,
        };
        let legs = Vec::from_iter(indices.iter().map(|leg| self.spread(leg)));
        let mut written = added(&terms, &legs.concat()).model;
        if indices != [[".."]] {
            written.widths = legs.iter().map(Vec::len).collect();
        }
        self.known.insert(name, written.clone());
        written
    }

    fn sum(&mut self) -> Terms {
        let mut terms = self.product();
        while self.take("+") || self.rest.starts_with('-') {
            terms.extend(self.product());
        }
        terms
    }

    fn product(&mut self) -> Terms {
        let mut terms = self.factor();
        while let Some(operator) = ["*", "/"].into_iter().find(|operator| self.take(operator)) {
            let factor = self.factor();
            terms = times(&terms, &if operator == "*" { factor } else { applied(|z| z.inv(), &factor) });
        }
        terms
    }

    fn factor(&mut self) -> Terms {
        if self.take("-") {
            return times(&number(-1.0), &self.factor());
        }
        let (word, indices) = (self.word(), self.indices());
        if !self.take("(") {
            return word.parse().map_or_else(|_| self.operand(&word, &indices), number);
        }
        let inside = self.sum();
        self.expect(")");
        match &*word {
            "" | "sum" => inside,
            "conj" => inside.iter().map(|term| term.iter().rev().map(Factor::conj).collect()).collect(),
            "exp" => applied(Complex64::exp, &inside),
            "sqrt" => applied(Complex64::sqrt, &inside),
            "abs" => applied(|z| z.norm().into(), &inside),
            _ => panic!("`{word}` is no known function"),
        }
    }
}
