//! Decides what each label means, and separates scalars from operands.

mod calls;
mod deltas;
mod operands;

use super::mistakes;
use super::occurrences::{self, Occurrences};
use crate::ast::{self, Atom, Grouping, Index, Name, Role, Sum, Target, Term, names};
use crate::checked::{Extents, Factor, Hints, Leaf, Number, Product, Region, Resources, Stage, Statement};
use crate::checked::{all_factors, labels_in, labels_of, leaves_in, open_labels};
use crate::rust::Rust;
use crate::suggest::nearest;
use einsmith_plan::Label;
use einsmith_plan::steps::{MatrixFunction, Operation};
use proc_macro2::Span;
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
        constants: Vec::new(),
        calls: Vec::new(),
        regions: 1,
        terms: Vec::new(),
        extents: Extents::default(),
        hints: Hints::default(),
        resources,
        tape: None,
    };
    let mut resolver = Resolver { statement, scope: Vec::new(), region: Region(0), dropped: Vec::new() };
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
    if !resolver.statement.multiplies() {
        resolver.check_broadcasts()?;
    }
    if let Target::Factors(factorisation) = &parsed.target {
        let open = open_labels(&resolver.statement.terms);
        check_open(&factorisation.sides.labels, &labels_of(&resolver.statement.left), &open)?;
        factorisation.truncation.iter().for_each(|rust| _ = resolver.constant(rust, Role::Truncation));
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
    region: Region,
    /// The deltas whose two labels have become one.
    dropped: Vec<&'a Atom>,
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

    fn label(&self, name: &Name) -> Label {
        self.find(name).expect("its term declares each label")
    }

    fn labels_in(&self, factors: &[Factor]) -> Vec<Label> {
        labels_in(factors, &|operand| labels_of(&self.statement.operands[operand].axes))
    }

    fn constant(&mut self, rust: &Rust, role: Role) -> usize {
        self.statement.constants.push((rust.clone(), role));
        self.statement.constants.len() - 1
    }

    fn new_region(&mut self) -> Region {
        self.statement.regions += 1;
        Region(self.statement.regions - 1)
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
                    all[0].text(),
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
            // The message names the output labels that the term lacks.
            for name in &lone {
                self.declare(name, Meaning::Paired);
            }
            let product = self.product(term, &labels, false)?;
            return Err(self.lone_label(&lone, term, &product));
        }
        self.product(term, &labels, false)
    }

    fn check_broadcasts(&self) -> Result<()> {
        let terms = &self.statement.terms;
        if terms.iter().any(|term| self.missing_outputs(term).is_empty()) {
            return Ok(());
        }
        terms.iter().find(|term| !term.open.is_empty() && !self.is_lone_operand(term)).map_or(Ok(()), |term| {
            let label = self.statement.labels[self.missing_outputs(term)[0].0].text();
            let fix = format!("add `{label}`, or bind the term with `let` first");
            Err(Error::new(term.span, format!("this term lacks the output label `{label}`, and is broadcast only beside a term that has them all: {fix}")))
        })
    }

    fn missing_outputs(&self, product: &Product) -> Vec<Label> {
        labels_of(&self.statement.left).into_iter().filter(|label| !product.open.contains(label)).collect()
    }

    fn lone_label(&self, lone: &[&Name], term: &Term, product: &Product) -> Error {
        let missing: Vec<_> = self.missing_outputs(product).into_iter().map(|label| self.spelling(label)).collect();
        mistakes::lone_label(lone, term, &missing, self.statement.is_number)
    }

    fn is_lone_operand(&self, product: &Product) -> bool {
        let is_plain = |factor: &&Factor| matches!(factor, Factor::Leaf(_) | Factor::Stage(_) | Factor::Group(_));
        let [only] = leaves_in(&product.factors).operands[..] else { return false };
        let labelled: usize = self.statement.operands[only].axes.iter().map(|axis| axis.labels().len()).sum();
        labelled == product.open.len() && all_factors(&product.factors).iter().all(is_plain)
    }

    /// A term with its own summed labels. Those that occur once belong to the term around it.
    fn product(&mut self, term: &'a Term, labels: &[Occurrences<'a>], conjugated: bool) -> Result<Product> {
        let (outside, first_own) = (self.scope.len(), self.statement.labels.len());
        let paired: Vec<_> = labels.iter().filter(|label| label.0.len() == 2).map(Occurrences::first).collect();
        self.declare_summed(&paired, Meaning::Paired, Some(term));
        let factors = self.factors(term, conjugated)?;
        self.scope.truncate(outside);
        let mut open = self.labels_in(&factors);
        open.retain(|label| label.0 < first_own);
        Ok(Product { factors, open, span: term.span })
    }

    fn factors(&mut self, term: &'a Term, conjugated: bool) -> Result<Vec<Factor>> {
        let mut factors = Vec::new();
        for factor in &term.factors {
            let factor = match factor {
                ast::Factor::Minus(span) => Factor::Stage(Stage::Minus(*span)),
                ast::Factor::Times(atom) if self.is_dropped(atom) => continue,
                ast::Factor::Over(span, divisor) if !is_number(divisor) => {
                    let terms = match divisor {
                        Atom::Group(Grouping::Plain, sum) => self.terms(sum, conjugated)?,
                        _ => vec![self.sole_factor(divisor, *span, conjugated)?],
                    };
                    Factor::Over(*span, terms)
                }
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
            let carried = self.labels_in(factors);
            named.retain(|label| carried.contains(label));
        }
        named
    }

    fn divisor(&mut self, divisor: &'a Atom, conjugated: bool) -> Result<Number> {
        match self.atom(divisor, conjugated)? {
            Factor::Stage(Stage::Times(number)) => Ok(number),
            _ => unreachable!("an atom with no operand is a number"),
        }
    }

    /// A divisor that is one atom, as a term that sums the labels which it pairs.
    fn sole_factor(&mut self, atom: &'a Atom, span: Span, conjugated: bool) -> Result<Product> {
        let (outside, first_own) = (self.scope.len(), self.statement.labels.len());
        if let Atom::Group(grouping, sum) = atom {
            let is_conj = matches!(grouping, Grouping::Conj);
            atom.scoped().iter().try_for_each(|name| self.check_occurs(name, sum))?;
            atom.scoped().iter().for_each(|name| _ = self.declare(name, Meaning::Named));
            let factors = vec![Factor::Sum(self.reversing(is_conj, |this| this.terms(sum, conjugated != is_conj))?)];
            self.scope.truncate(outside);
            let open = self.labels_in(&factors).into_iter().filter(|label| label.0 < first_own).collect();
            return Ok(Product { factors, open, span });
        }
        let factors = vec![self.atom(atom, conjugated)?];
        Ok(Product { open: self.labels_in(&factors), factors, span })
    }

    fn atom(&mut self, atom: &'a Atom, conjugated: bool) -> Result<Factor> {
        let times = |number| Factor::Stage(Stage::Times(number));
        Ok(match atom {
            Atom::Literal(value, span) => times(Number::Literal(*value, *span)),
            Atom::Scalar(rust) => {
                self.statement.scalars.push((rust.clone(), self.region));
                times(Number::Scalar(Leaf { index: self.statement.scalars.len() - 1, conjugated }))
            }
            Atom::Operand(rust, indices) => {
                Factor::Leaf(Leaf { index: self.operand(rust, indices, false), conjugated })
            }
            Atom::Group(Grouping::Plain, sum) => self.parentheses(sum, conjugated)?,
            Atom::Group(Grouping::Conj, sum) => self.reversing(true, |this| this.parentheses(sum, !conjugated))?,
            Atom::Group(Grouping::SumOver(names), sum) => self.sum_over(names, sum, conjugated)?,
            Atom::Symbol(symbol, span, labels) => {
                Factor::Symbol(*symbol, *span, labels.iter().map(|name| self.label(name)).collect())
            }
            Atom::Counter(name) => Factor::Counter(self.label(name)),
            Atom::Apply(_, span, _) | Atom::Reduction(_, span, ..) | Atom::Matrix(_, span, ..) if conjugated => {
                // The `conj` stays outside, so it must not reverse what is inside.
                let factors = vec![self.reversing(true, |this| this.atom(atom, false))?];
                Factor::Apply(
                    Operation::Conjugate,
                    *span,
                    vec![vec![Product { open: self.labels_in(&factors), factors, span: *span }]],
                )
            }
            Atom::Apply(head, span, arguments) => self.apply(head, *span, arguments)?,
            Atom::Reduction(reduction, span, scoped, sum) => {
                let (labels, terms) =
                    self.scoped_terms(scoped, sum, |resolver, name| resolver.declare(name, Meaning::Named))?;
                Factor::Reduction(*reduction, *span, labels, terms)
            }
            Atom::Matrix(function, span, scoped, sum) => {
                let (labels, terms) = self.scoped_terms(&scoped.labels, sum, |resolver, name| {
                    if *function == MatrixFunction::Determinant {
                        return resolver.declare(name, Meaning::Named);
                    }
                    resolver.scope.push((&name.spelling, resolver.label(name), Meaning::Named));
                    resolver.label(name)
                })?;
                Factor::Matrix(*function, *span, scoped.with(labels), terms)
            }
        })
    }

    /// The terms of a reduction or a matrix function, and the labels that `declare` gives to its names.
    fn scoped_terms(
        &mut self,
        scoped: &'a [Name],
        sum: &'a Sum,
        declare: impl Fn(&mut Self, &'a Name) -> Label,
    ) -> Result<(Vec<Label>, Vec<Product>)> {
        scoped.iter().try_for_each(|name| self.check_occurs(name, sum))?;
        let outside = self.scope.len();
        let labels: Vec<_> = scoped.iter().map(|name| declare(self, name)).collect();
        let terms = self.terms(sum, false)?;
        self.scope.truncate(outside);
        check_open(scoped, &labels, &open_labels(&terms))?;
        Ok((labels, terms))
    }

    fn check_occurs(&self, name: &Name, sum: &Sum) -> Result<()> {
        if sum.names().any(|inner| inner.spelling == name.spelling) {
            return Ok(());
        }
        let is_free =
            |spelling: &&str| self.scope.iter().all(|entry| entry.0 != *spelling || entry.2 == Meaning::Paired);
        let near = nearest(&name.spelling, sum.names().map(Name::text).filter(is_free));
        let fix = near.map_or("remove it".to_owned(), |near| format!("did you mean `{near}`?"));
        Err(Error::new(name.span, format!("label `{}` does not occur in these parentheses: {fix}", name.text())))
    }

    fn sum_over(&mut self, summed: &'a [Name], sum: &'a Sum, conjugated: bool) -> Result<Factor> {
        summed.iter().try_for_each(|name| self.check_occurs(name, sum))?;
        let (outside, only) = (self.scope.len(), sum.0.first().filter(|_| sum.0.len() == 1));
        let labels = self.declare_summed(&Vec::from_iter(summed), Meaning::Named, only);
        let factor = self.parentheses(sum, conjugated)?;
        self.scope.truncate(outside);
        check_open(summed, &labels, &self.labels_in(std::slice::from_ref(&factor)))?;
        // The group keeps the sum's label away from the factors around it.
        Ok(if matches!(factor, Factor::Sum(_)) { Factor::Group(vec![factor]) } else { factor })
    }

    /// Terms that each sum the labels which they pair.
    fn terms(&mut self, sum: &'a Sum, conjugated: bool) -> Result<Vec<Product>> {
        sum.0.iter().map(|term| self.product(term, &self.unnamed_labels(term)?, conjugated)).collect()
    }

    fn parentheses(&mut self, sum: &'a Sum, conjugated: bool) -> Result<Factor> {
        let number = |factors: &[Factor]| stages(factors).map(Number::Product);
        if let [only] = &sum.0[..] {
            let factors = self.factors(only, conjugated)?;
            return Ok(number(&factors).map_or(Factor::Group(factors), |number| Factor::Stage(Stage::Times(number))));
        }
        let terms = self.terms(sum, conjugated)?;
        let numbers: Option<Vec<_>> = terms.iter().map(|term| number(&term.factors)).collect();
        Ok(numbers.map_or(Factor::Sum(terms), |numbers| Factor::Stage(Stage::Times(Number::Sum(numbers)))))
    }
}

fn check_open(scoped: &[Name], labels: &[Label], open: &[Label]) -> Result<()> {
    scoped.iter().zip(labels).find(|(_, label)| !open.contains(label)).map_or(Ok(()), |(name, _)| {
        Err(Error::new(name.span, format!("label `{}` is already summed inside: remove it here", name.text())))
    })
}

/// Whether it is made of nothing but scalars.
fn is_number(atom: &Atom) -> bool {
    let inner = atom.arguments().iter().flat_map(Sum::atoms);
    [atom].into_iter().chain(inner).all(|atom| matches!(atom, Atom::Scalar(_) | Atom::Literal(..) | Atom::Group(..)))
}

/// The factors as stages, if they hold no operand.
fn stages(factors: &[Factor]) -> Option<Vec<Stage>> {
    let holds_none = factors.iter().all(|factor| matches!(factor, Factor::Stage(_)));
    holds_none.then(|| factors.iter().cloned().filter_map(Factor::into_stage).collect())
}
