//! Decides what each label means, and separates scalars from operands.

use super::mistakes::{self, unshared_label};
use super::occurrences::{self, Occurrences};
use super::{atoms, names, names_in};
use crate::ast::{self, Atom, Grouping, Index, Name, Sum, Target, Term};
use crate::checked::{
    Alias, Axis, Factor, Hints, Leaf, Number, Operand, Product, Resources, Stage, Statement, labels_in, labels_of,
    leaves_in,
};
use crate::suggest::nearest;
use einsmith_plan::Label;
use syn::{Error, Result};

pub(super) fn statement(parsed: &ast::Statement, left: &[Index], resources: Resources) -> Result<Statement> {
    let statement = Statement {
        span: parsed.span,
        target: parsed.target.clone(),
        left: Vec::new(),
        is_number: parsed.indices.is_none(),
        labels: Vec::new(),
        operands: Vec::new(),
        scalars: Vec::new(),
        positions: Vec::new(),
        terms: Vec::new(),
        hints: Hints::default(),
        resources,
    };
    let mut resolver = Resolver { statement, scope: Vec::new() };
    for name in names(left) {
        if resolver.find(name).is_none() {
            resolver.declare(name, Meaning::Named);
        }
    }
    resolver.statement.left = resolver.axes(left);
    for term in &parsed.right.0 {
        let product = resolver.top_level_term(term)?;
        resolver.statement.terms.push(product);
    }
    if !matches!(parsed.target, Target::Existing(..)) {
        resolver.check_extents_are_known()?;
    }
    Ok(resolver.statement)
}

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    /// On the left, or named by `sum`: it may occur any number of times.
    Named,
    /// Summed because it occurs twice.
    Paired,
}

struct Resolver<'a> {
    statement: Statement,
    /// The labels in force, innermost last.
    scope: Vec<(&'a str, Label, Meaning)>,
}

impl<'a> Resolver<'a> {
    fn find(&self, name: &Name) -> Option<Label> {
        self.scope.iter().rev().find(|entry| entry.0 == name.spelling).map(|entry| entry.1)
    }

    fn declare(&mut self, name: &'a Name, meaning: Meaning) -> Label {
        let label = Label(self.statement.labels.len());
        self.statement.labels.push(name.clone());
        self.scope.push((&name.spelling, label, meaning));
        label
    }

    fn spelling(&self, label: Label) -> &str {
        &self.statement.labels[label.0].spelling
    }

    fn axes(&mut self, indices: &[Index]) -> Vec<Axis> {
        let axis = |index: &Index| match index {
            Index::Label(name) => Axis::Label(self.find(name).expect("its term declares each label"), name.span),
            Index::Position(position) => {
                self.statement.positions.push(position.clone());
                Axis::Position(self.statement.positions.len() - 1)
            }
        };
        indices.iter().map(axis).collect()
    }

    /// The labels of `term` that are not named, after refusing any that occurs more than twice.
    fn unnamed_labels(&self, term: &'a Term) -> Result<Vec<Occurrences<'a>>> {
        let named: Vec<_> = self.scope.iter().filter(|entry| entry.2 == Meaning::Named).map(|entry| entry.0).collect();
        let labels = occurrences::in_term(term, &named);
        match labels.iter().find(|label| label.0.len() > 2) {
            Some(Occurrences(all)) => Err(Error::new(
                all[2].span,
                format!(
                    "label `{0}` occurs {1} times in this term, but a summed label occurs twice: \
                     rename it, or write `sum[{0}](...)` if one sum runs over all {1}",
                    all[0].spelling,
                    all.len()
                ),
            )),
            None => Ok(labels),
        }
    }

    fn top_level_term(&mut self, term: &'a Term) -> Result<Product> {
        let labels = self.unnamed_labels(term)?;
        let lone: Vec<_> = labels.iter().filter(|label| label.0.len() == 1).map(Occurrences::first).collect();
        if !lone.is_empty() {
            // A sum whose terms disagree is the real mistake, and it hides which labels are open.
            for name in &lone {
                self.declare(name, Meaning::Paired);
            }
            let product = self.product(term, &labels, false)?;
            return Err(self.lone_label(&lone, term, &product));
        }
        let product = self.product(term, &labels, false)?;
        match self.missing_outputs(&product).first() {
            Some(&missing) if !self.broadcasts(&product) => {
                let label = self.spelling(missing);
                Err(Error::new(
                    term.span,
                    format!(
                        "this term lacks the output label `{label}`, and only a lone operand with no repeated or summed \
                         label is broadcast: add `{label}`, or bind the term with `let` first"
                    ),
                ))
            }
            _ => Ok(product),
        }
    }

    fn missing_outputs(&self, product: &Product) -> Vec<Label> {
        labels_of(&self.statement.left).into_iter().filter(|label| !product.open.contains(label)).collect()
    }

    fn lone_label(&self, lone: &[&Name], term: &Term, product: &Product) -> Error {
        let missing: Vec<_> = self.missing_outputs(product).into_iter().map(|label| self.spelling(label)).collect();
        mistakes::lone_label(lone, term, &missing, self.statement.is_number)
    }

    fn broadcasts(&self, product: &Product) -> bool {
        fn has_sum(factors: &[Factor]) -> bool {
            factors.iter().any(|factor| {
                matches!(factor, Factor::Sum(_)) || matches!(factor, Factor::Group(inner) if has_sum(inner))
            })
        }
        match leaves_in(&product.factors).operands[..] {
            [] => true,
            [only] => {
                let axes = &self.statement.operands[only].axes;
                let labelled = axes.iter().filter(|axis| matches!(axis, Axis::Label(..))).count();
                labelled == product.open.len() && !has_sum(&product.factors)
            }
            _ => false,
        }
    }

    fn check_extents_are_known(&self) -> Result<()> {
        let is_known = |label: &Label| self.statement.terms.iter().any(|term| term.open.contains(label));
        match labels_of(&self.statement.left).into_iter().find(|label| !is_known(label)) {
            Some(label) => Err(mistakes::no_extent(&self.statement.labels[label.0], &self.statement.scalars)),
            None => Ok(()),
        }
    }

    /// A term with its own summed labels. Those that occur once belong to the term around it.
    fn product(&mut self, term: &'a Term, labels: &[Occurrences<'a>], conjugated: bool) -> Result<Product> {
        let (outside, first_own) = (self.scope.len(), self.statement.labels.len());
        for label in labels.iter().filter(|label| label.0.len() == 2) {
            self.declare(label.first(), Meaning::Paired);
        }
        let factors = self.factors(term, conjugated)?;
        self.scope.truncate(outside);
        let mut open = labels_in(&factors, &self.statement.operands);
        open.retain(|label| label.0 < first_own);
        Ok(Product { factors, open, span: term.span })
    }

    fn factors(&mut self, term: &'a Term, conjugated: bool) -> Result<Vec<Factor>> {
        let mut factors = Vec::new();
        for factor in &term.factors {
            let factor = match factor {
                ast::Factor::Minus(span) => Factor::Stage(Stage::Minus(*span)),
                ast::Factor::Times(atom) => self.atom(atom, conjugated)?,
                ast::Factor::Over(span, divisor) => {
                    let stage = Stage::Over(*span, self.divisor(divisor, conjugated)?, self.summed_later(&factors));
                    match stages(&factors) {
                        Some(mut scalars) => {
                            factors.clear();
                            // Flat, so that a long run of divisions is not a deep one.
                            if let Some(Stage::Times(Number::Product(earlier))) = scalars.first().cloned() {
                                scalars.splice(..1, earlier);
                            }
                            scalars.push(stage);
                            Factor::Stage(Stage::Times(Number::Product(scalars)))
                        }
                        None => Factor::Stage(stage),
                    }
                }
            };
            factors.push(factor);
        }
        Ok(factors)
    }

    /// The labels of `factors` that an enclosing `sum` names.
    fn summed_later(&self, factors: &[Factor]) -> Vec<Label> {
        let named = self.scope.iter().skip(labels_of(&self.statement.left).len());
        let mut named: Vec<_> = named.filter(|entry| entry.2 == Meaning::Named).map(|entry| entry.1).collect();
        if !named.is_empty() {
            let carried = labels_in(factors, &self.statement.operands);
            named.retain(|label| carried.contains(label));
        }
        named
    }

    fn divisor(&mut self, divisor: &'a Atom, conjugated: bool) -> Result<Number> {
        let inner = match divisor {
            Atom::Group(_, sum) => atoms(sum),
            atom => vec![atom],
        };
        if let Some(Atom::Operand(rust, _)) = inner.into_iter().find(|atom| matches!(atom, Atom::Operand(..))) {
            return Err(rust.error(
                "a divisor cannot hold an operand: bind a number with `let` and divide by that, \
                 write `{x[n]}` for one element, or multiply by an array of reciprocals",
            ));
        }
        match self.atom(divisor, conjugated)? {
            Factor::Stage(Stage::Times(number)) => Ok(number),
            _ => unreachable!("an atom with no operand is a number"),
        }
    }

    fn atom(&mut self, atom: &'a Atom, conjugated: bool) -> Result<Factor> {
        let times = |number| Factor::Stage(Stage::Times(number));
        Ok(match atom {
            Atom::Literal(value, span) => times(Number::Literal(*value, *span)),
            Atom::Scalar(rust) => {
                self.statement.scalars.push(rust.clone());
                times(Number::Scalar(Leaf { index: self.statement.scalars.len() - 1, conjugated }))
            }
            Atom::Operand(rust, indices) => {
                let axes = self.axes(indices);
                self.statement.operands.push(Operand { rust: rust.clone(), axes, alias: Alias::Separate });
                Factor::Leaf(Leaf { index: self.statement.operands.len() - 1, conjugated })
            }
            Atom::Group(Grouping::Plain, sum) => self.parentheses(sum, conjugated)?,
            Atom::Group(Grouping::Conj, sum) => self.parentheses(sum, !conjugated)?,
            Atom::Group(Grouping::SumOver(names), sum) => self.sum_over(names, sum, conjugated)?,
        })
    }

    fn sum_over(&mut self, summed: &'a [Name], sum: &'a Sum, conjugated: bool) -> Result<Factor> {
        let absent = |name: &Name| {
            let near = nearest(
                &name.spelling,
                names_in(sum).map(|name| name.spelling.as_str()).filter(|spelling| {
                    self.scope.iter().all(|entry| entry.0 != *spelling || entry.2 == Meaning::Paired)
                }),
            );
            let fix = near.map_or("remove it".to_owned(), |near| format!("did you mean `{near}`?"));
            Error::new(name.span, format!("label `{}` does not occur in these parentheses: {fix}", name.spelling))
        };
        if let Some(name) = summed.iter().find(|name| names_in(sum).all(|inner| inner.spelling != name.spelling)) {
            return Err(absent(name));
        }
        let outside = self.scope.len();
        let labels: Vec<_> = summed.iter().map(|name| self.declare(name, Meaning::Named)).collect();
        let factor = self.parentheses(sum, conjugated)?;
        self.scope.truncate(outside);
        let inside = labels_in(std::slice::from_ref(&factor), &self.statement.operands);
        match summed.iter().zip(labels).find(|(_, label)| !inside.contains(label)) {
            Some((name, _)) => Err(Error::new(
                name.span,
                format!("label `{}` is already summed inside: remove it here", name.spelling),
            )),
            // The group keeps the sum's label away from the factors around it.
            None => Ok(if matches!(factor, Factor::Sum(_)) { Factor::Group(vec![factor]) } else { factor }),
        }
    }

    fn parentheses(&mut self, sum: &'a Sum, conjugated: bool) -> Result<Factor> {
        let number = |factors: &[Factor]| stages(factors).map(Number::Product);
        if let [only] = &sum.0[..] {
            let factors = self.factors(only, conjugated)?;
            return Ok(number(&factors).map_or(Factor::Group(factors), |number| Factor::Stage(Stage::Times(number))));
        }
        let mut terms: Vec<Product> = Vec::new();
        for term in &sum.0 {
            let labels = self.unnamed_labels(term)?;
            let mut lone = labels.iter().filter(|label| label.0.len() == 1).map(Occurrences::first);
            let is_open_in_first = |name: &Name| {
                terms.first().is_none_or(|first| self.find(name).is_some_and(|label| first.open.contains(&label)))
            };
            if let Some(name) = lone.find(|name| !is_open_in_first(name)) {
                return Err(unshared_label(name.span, &name.spelling, "this term but not in the first"));
            }
            let product = self.product(term, &labels, conjugated)?;
            if let Some(first) = terms.first() {
                let only_in = |a: &Product, b: &Product| a.open.iter().copied().find(|label| !b.open.contains(label));
                if let Some(label) = only_in(&product, first) {
                    return Err(unshared_label(term.span, self.spelling(label), "this term but not in the first"));
                }
                if let Some(label) = only_in(first, &product) {
                    return Err(unshared_label(term.span, self.spelling(label), "the first term but not in this one"));
                }
            }
            terms.push(product);
        }
        let numbers: Option<Vec<_>> = terms.iter().map(|term| number(&term.factors)).collect();
        Ok(numbers.map_or(Factor::Sum(terms), |numbers| Factor::Stage(Stage::Times(Number::Sum(numbers)))))
    }
}

/// The factors as stages, if they hold no operand.
fn stages(factors: &[Factor]) -> Option<Vec<Stage>> {
    let holds_none = factors.iter().all(|factor| matches!(factor, Factor::Stage(_)));
    holds_none.then(|| factors.iter().cloned().filter_map(Factor::into_stage).collect())
}
