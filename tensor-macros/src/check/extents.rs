//! Decides where each label's extent comes from.

use super::{axes, mistakes};
use crate::ast::{Attributes, Ends, Factorisation, Method, Role, Symbol, Target};
use crate::checked::{Array, Axis, Extents, Factor, Given, Rule, Site, Statement, all_factors, labels_of};
use einsmith_plan::Label;
use einsmith_plan::steps::Reduction;
use std::collections::{BTreeMap, BTreeSet};
use syn::{Error, Result};

pub(super) fn resolve(statement: &mut Statement, own: &Attributes, block: &Attributes) -> Result<()> {
    let mut extents = Extents { given: attributes(statement, own, block), ..Extents::default() };
    let (mut equal, mut used) = (Vec::new(), BTreeSet::new());
    for factor in statement.terms.iter().flat_map(|term| all_factors(&term.factors)) {
        match factor {
            Factor::Counter(label) => _ = used.insert(*label),
            Factor::Symbol(Symbol::Epsilon, _, labels) => {
                extents.given.extend(labels.iter().map(|&label| (label, Given::Literal(labels.len(), "#epsilon"))));
            }
            Factor::Symbol(Symbol::Delta, _, labels) => {
                used.extend(labels);
                equal.push((labels[0], labels[1], "#delta"));
            }
            Factor::Matrix(function, _, sides, _) => {
                used.extend(&sides.labels);
                extents.square.push((*function, sides.clone()));
                if let [row, column] = *sides.matrix() {
                    equal.push((row, column, function.name()));
                }
            }
            Factor::Reduction(reduction, _, labels, _) if *reduction != Reduction::Prod => {
                extents.filled.extend(labels.iter().map(|&label| (label, *reduction)));
            }
            _ => {}
        }
    }
    if let Target::Factors(Factorisation { method: Method::Eigh, sides, .. }) = &statement.target
        && sides.rows().len() == sides.columns().len()
    {
        let sides = sides.with(labels_of(&statement.left));
        equal.extend(sides.rows().iter().zip(sides.columns()).map(|(&row, &column)| (row, column, "eigh")));
    }
    let exists = matches!(statement.target, Target::Existing(..));
    let arrays = (0..statement.operands.len())
        .map(Array::Operand)
        .chain((exists && !statement.overlaps()).then_some(Array::Destination));
    let axes = arrays
        .flat_map(|array| statement.axes(array).iter().enumerate().map(move |(place, axis)| ((array, place), axis)));
    let mut solver = Solver { axes: axes.collect(), known: BTreeMap::new(), rules: Vec::new(), equal };
    for &(label, given) in &extents.given {
        solver.learn(label, matches!(given, Given::Literal(..)));
    }
    for (_, axis) in solver.axes.clone() {
        used.extend(axis.labels());
        if let Axis::Label(label, _) | Axis::Range(label, ..) = axis {
            solver.learn(*label, matches!(axis, Axis::Label(..)));
        }
    }
    let new_labels = if exists { Vec::new() } else { labels_of(&statement.left) };
    let names_type =
        matches!(statement.target, Target::Let { named_type: Some(_), .. } | Target::Value { named_type: Some(_) });
    let on_named_axes: Vec<_> = statement
        .left
        .iter()
        .filter(|axis| names_type && matches!(axis, Axis::Label(..)))
        .flat_map(Axis::labels)
        .collect();
    while solver.equal()
        || solver.quotient()
        || solver.bounded()
        || solver.whole()
        || solver.named(&on_named_axes)
        || solver.parts()
    {}
    if let Some(label) = used.into_iter().chain(new_labels).find(|label| !solver.known.contains_key(label)) {
        return Err(mistakes::no_extent(&statement.labels[label.0], &statement.scalars));
    }
    if let Some(span) = own.interior.or(block.interior.filter(|_| exists)) {
        if !exists || statement.overlaps() {
            let new = "`#[interior]` covers a part of an existing array: name one, or shift the indices so that the least is 0";
            return Err(Error::new(span, if exists { axes::OVERLAP } else { new }));
        }
        extents.interior = solver.interior(statement)?;
    }
    let is_typed = |axis: &Axis| matches!(axis, Axis::Label(label, _) if solver.known.get(label) == Some(&true));
    (extents.are_typed, extents.rules) = (statement.left.iter().all(is_typed), solver.rules);
    statement.extents = extents;
    Ok(())
}

/// A statement's own `#[extent]` comes before the block's.
fn attributes(statement: &mut Statement, own: &Attributes, block: &Attributes) -> Vec<(Label, Given)> {
    let (mut given, mut seen) = (Vec::new(), BTreeSet::new());
    for (name, rust) in [own, block].into_iter().flat_map(|attributes| attributes.extents.iter().flatten()) {
        let labels = (0..statement.labels.len()).filter(|&label| statement.labels[label].spelling == name.spelling);
        let labels: Vec<_> = labels.map(Label).collect();
        if !labels.is_empty() && seen.insert(&name.spelling) {
            let extent =
                rust.spelling().parse().map(|literal| Given::Literal(literal, "#[extent]")).unwrap_or_else(|_| {
                    statement.constants.push((rust.clone(), Role::Position));
                    Given::Constant(statement.constants.len() - 1)
                });
            given.extend(labels.into_iter().map(|label| (label, extent)));
        }
    }
    given
}

/// Each method applies one kind of rule if it can, and says whether it did.
struct Solver<'a> {
    axes: Vec<(Site, &'a Axis)>,
    /// For each label with an extent, whether that has the type of an axis's or a literal's.
    known: BTreeMap<Label, bool>,
    rules: Vec<Rule>,
    /// The pairs that still await their rule.
    equal: Vec<(Label, Label, &'static str)>,
}

impl Solver<'_> {
    fn learn(&mut self, label: Label, is_typed: bool) {
        *self.known.entry(label).or_default() |= is_typed;
    }

    /// The axes of one kind on which just one label is unknown, with that label.
    fn candidates(&self, is_kind: impl Fn(&Axis) -> bool) -> Vec<(Label, Site)> {
        let candidate = |&(site, axis): &(Site, &Axis)| {
            let unknown: Vec<_> = axis.labels().into_iter().filter(|label| !self.known.contains_key(label)).collect();
            (unknown.len() == 1 && is_kind(axis)).then(|| (unknown[0], site))
        };
        self.axes.iter().filter_map(candidate).collect()
    }

    fn equal(&mut self) -> bool {
        let has_known = |pair: &(Label, Label, _)| self.known.contains_key(&pair.0) || self.known.contains_key(&pair.1);
        let Some((first, second, by)) = self.equal.iter().position(has_known).map(|place| self.equal.remove(place))
        else {
            return false;
        };
        let (from, to) = if self.known.contains_key(&first) { (first, second) } else { (second, first) };
        self.learn(to, self.known[&from]);
        self.rules.push(Rule::Equal(from, to, by));
        true
    }

    fn quotient(&mut self) -> bool {
        let Some(&(label, site)) = self.candidates(|axis| matches!(axis, Axis::Group(_))).first() else { return false };
        self.learn(label, false);
        self.rules.push(Rule::Quotient(label, site));
        true
    }

    fn parts(&mut self) -> bool {
        let groups = self.axes.iter().filter(|(_, axis)| matches!(axis, Axis::Group(_)));
        let mut parts = groups.flat_map(|&(site, axis)| axis.labels().into_iter().map(move |label| (label, site)));
        let Some((label, site)) = parts.find(|(label, _)| !self.known.contains_key(label)) else { return false };
        self.learn(label, false);
        self.rules.push(Rule::Part(label, site));
        true
    }

    fn bounded(&mut self) -> bool {
        let candidates = self.candidates(|axis| matches!(axis, Axis::Affine(Ends::Error, _)));
        let Some(&(label, _)) = candidates.first() else { return false };
        self.learn(label, false);
        self.rules.push(Rule::Bounded(
            label,
            candidates.iter().filter(|other| other.0 == label).map(|other| other.1).collect(),
        ));
        true
    }

    fn whole(&mut self) -> bool {
        let candidates = self.candidates(|axis| matches!(axis, Axis::Affine(Ends::Wrap | Ends::Pad, _)));
        let Some(&(label, _)) = candidates.first() else { return false };
        self.learn(label, true);
        self.rules.extend(
            candidates.into_iter().filter(|other| other.0 == label).map(|(label, site)| Rule::Whole(label, site)),
        );
        true
    }

    /// Leaves a label to the named type alone.
    fn named(&mut self, labels: &[Label]) -> bool {
        let Some(&label) = labels.iter().find(|label| !self.known.contains_key(label)) else { return false };
        self.learn(label, false);
        self.rules.push(Rule::Bounded(label, Vec::new()));
        true
    }

    fn interior(&self, statement: &Statement) -> Result<Vec<(Label, Vec<Site>)>> {
        let (left, mut narrowed) = (labels_of(&statement.left), BTreeMap::<Label, Vec<Site>>::new());
        let is_grouped = |label: &Label| {
            self.axes.iter().any(|(_, axis)| matches!(axis, Axis::Group(group) if group.contains(label)))
        };
        for &(site, axis) in &self.axes {
            let Axis::Affine(Ends::Error, affine) = axis else { continue };
            match axis.labels().into_iter().filter(|label| left.contains(label)).collect::<Vec<_>>()[..] {
                [] => {}
                [label] if !is_grouped(&label) => narrowed.entry(label).or_default().push(site),
                _ => {
                    let message = "`#[interior]` covers a box, so an index may hold only one label of the left side, and none of a group: use `pad(...)` instead";
                    return Err(Error::new(affine.span, message));
                }
            }
        }
        Ok(narrowed.into_iter().collect())
    }
}
