//! Decides what each label means, and separates scalars from operands.

use super::mistakes;
use super::occurrences::{self, Occurrences};
use crate::ast::{self, Affine, AffineTerm, Assignment, Atom, Grouping, Head, Index, Name, Piece, Role, Sum, Symbol};
use crate::ast::{Target, Term, Use, names};
use crate::checked::{Alias, Axis, Call, Extents, Factor, Hints, Leaf, Number, Operand, Product, Region, Resources};
use crate::checked::{Stage, Statement, all_factors, labels_in, labels_of, leaves_in, open_labels};
use crate::rust::Rust;
use crate::suggest::nearest;
use einsmith_plan::Label;
use einsmith_plan::steps::{Exponent, MatrixFunction, Operation};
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
    if !matches!(parsed.target, Target::Existing(_, Assignment::Multiply | Assignment::Divide(_))) {
        resolver.check_broadcasts()?;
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

    fn operand(&mut self, rust: &Rust, indices: &[Index], is_index: bool) -> usize {
        let (axes, region) = (self.axes(indices), if is_index { self.new_region() } else { self.region });
        self.statement.operands.push(Operand { rust: rust.clone(), axes, alias: Alias::Separate, region, is_index });
        self.statement.operands.len() - 1
    }

    fn axes(&mut self, indices: &[Index]) -> Vec<Axis> {
        let axis = |index: &Index| match index {
            Index::Label(name) => Axis::Label(self.label(name), name.span),
            Index::Position(position) => Axis::Position(self.constant(position, Role::Position)),
            Index::Range(name, range) => Axis::Range(self.label(name), self.constant(range, Role::Borrowed), name.span),
            Index::Group(group) => Axis::Group(group.iter().map(|name| self.label(name)).collect()),
            Index::Affine(ends, Affine { terms, span }) => {
                let term = |AffineTerm { factor, constant, label }: &AffineTerm<Name, Rust>| AffineTerm {
                    factor: *factor,
                    constant: constant.as_ref().map(|rust| self.constant(rust, Role::Offset)),
                    label: label.as_ref().map(|name| self.label(name)),
                };
                Axis::Affine(*ends, Affine { terms: terms.iter().map(term).collect(), span: *span })
            }
            Index::Gather(rust, inner) => {
                let operand = self.operand(rust, inner, true);
                Axis::Gather(operand, labels_of(&self.statement.operands[operand].axes))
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

    /// Declares the labels that `term` sums. One that a delta ties to another becomes that other.
    fn declare_summed(&mut self, summed: &[&'a Name], meaning: Meaning, term: Option<&'a Term>) -> Vec<Label> {
        let (first, first_own) = (self.scope.len(), self.statement.labels.len());
        summed.iter().for_each(|name| _ = self.declare(name, meaning));
        let factor = |factor: &'a ast::Factor| if let ast::Factor::Times(atom) = factor { Some(atom) } else { None };
        let atoms: Vec<_> = term.iter().flat_map(|term| &term.factors).filter_map(factor).collect();
        while let Some((delta, gone, kept)) = self.removable_delta(&atoms, first_own) {
            self.scope[first..].iter_mut().filter(|entry| entry.1 == gone).for_each(|entry| entry.1 = kept);
            self.dropped.push(delta);
        }
        self.scope[first..].iter().map(|entry| entry.1).collect()
    }

    /// A delta among the factors `atoms`, a label of it that their term sums, and its other label. An operand must carry
    /// the first, or the sum would vanish with the delta.
    fn removable_delta(&self, atoms: &[&'a Atom], first_own: usize) -> Option<(&'a Atom, Label, Label)> {
        let operands = || atoms.iter().filter(|atom| matches!(atom, Atom::Operand(..))).flat_map(|atom| atom.names());
        let is_removable = |label: Label| label.0 >= first_own && operands().any(|name| self.label(name) == label);
        let removal = atoms.iter().filter(|&&atom| !self.is_dropped(atom)).find_map(|&atom| {
            let Atom::Symbol(Symbol::Delta, _, pair) = atom else { return None };
            let (first, second) = (self.label(&pair[0]), self.label(&pair[1]));
            [(atom, second, first), (atom, first, second)].into_iter().find(|removal| is_removable(removal.1))
        })?;
        // A matrix or a group needs its labels to stay apart.
        let keeps_apart = |atom: &Atom| match atom {
            Atom::Operand(_, indices) => indices.iter().any(|index| matches!(index, Index::Group(_))),
            other => matches!(other, Atom::Matrix(..)),
        };
        let mut everywhere = atoms.iter().flat_map(|&atom| atom.arguments().iter().flat_map(Sum::atoms).chain([atom]));
        (!everywhere.any(keeps_apart)).then_some(removal)
    }

    fn is_dropped(&self, atom: &Atom) -> bool {
        self.dropped.iter().any(|&dropped| std::ptr::eq(dropped, atom))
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
            let conjugated = conjugated != matches!(grouping, Grouping::Conj);
            atom.scoped().iter().try_for_each(|name| self.check_occurs(name, sum))?;
            atom.scoped().iter().for_each(|name| _ = self.declare(name, Meaning::Named));
            let factors = vec![Factor::Sum(self.terms(sum, conjugated)?)];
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
            Atom::Group(Grouping::Conj, sum) => self.parentheses(sum, !conjugated)?,
            Atom::Group(Grouping::SumOver(names), sum) => self.sum_over(names, sum, conjugated)?,
            Atom::Symbol(symbol, span, labels) => {
                Factor::Symbol(*symbol, *span, labels.iter().map(|name| self.label(name)).collect())
            }
            Atom::Counter(name) => Factor::Counter(self.label(name)),
            Atom::Apply(_, span, _) | Atom::Reduction(_, span, ..) | Atom::Matrix(_, span, ..) if conjugated => {
                let factors = vec![self.atom(atom, false)?];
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
                let (labels, terms) = self.scoped_terms(scoped, sum, |resolver, name| {
                    if *function == MatrixFunction::Determinant {
                        return resolver.declare(name, Meaning::Named);
                    }
                    resolver.scope.push((&name.spelling, resolver.label(name), Meaning::Named));
                    resolver.label(name)
                })?;
                Factor::Matrix(*function, *span, [labels[0], labels[1]], terms)
            }
        })
    }

    fn apply(&mut self, head: &'a Head, span: Span, arguments: &'a [Sum]) -> Result<Factor> {
        let outer = self.region;
        let operation = match head {
            Head::Operation(operation) => *operation,
            Head::Powi(power) => Operation::Powi(Exponent::Constant(self.constant(power, Role::Exponent))),
            Head::Enter(operation) => {
                self.region = self.new_region();
                *operation
            }
            Head::Call(pieces, taken_as) => {
                let (pieces, region) = (self.pieces(pieces), (*taken_as == Use::Number).then_some(outer));
                self.statement.calls.push(Call { pieces, region, span });
                Operation::Call(self.statement.calls.len() - 1)
            }
        };
        let arguments = arguments.iter().map(|argument| self.terms(argument, false)).collect::<Result<_>>()?;
        let (factor, inner) = (Factor::Apply(operation, span, arguments), std::mem::replace(&mut self.region, outer));
        if inner == outer {
            return Ok(factor);
        }
        let factors = vec![factor];
        Ok(Factor::Apply(
            Operation::Enter(inner),
            span,
            vec![vec![Product { open: self.labels_in(&factors), factors, span }]],
        ))
    }

    fn pieces(&mut self, pieces: &[Piece<(Rust, Role)>]) -> Vec<Piece<usize>> {
        let piece = |piece: &Piece<(Rust, Role)>| match piece {
            Piece::Text(text) => Piece::Text(text.clone()),
            Piece::Parentheses(inner) => Piece::Parentheses(self.pieces(inner)),
            Piece::Constant((rust, role)) => Piece::Constant(self.constant(rust, *role)),
            Piece::Hole => Piece::Hole,
        };
        pieces.iter().map(piece).collect()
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
