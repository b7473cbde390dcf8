//! Counts how often each label occurs in a term, which decides whether it is summed.

use crate::ast::{Atom, Factor, Name, Term};
use std::collections::{BTreeMap, BTreeSet};

/// The occurrences of one label that is neither on the left nor named by an enclosing `sum`.
pub(super) struct Occurrences<'a>(pub Vec<&'a Name>);

impl<'a> Occurrences<'a> {
    pub(super) fn first(&self) -> &'a Name {
        self.0[0]
    }
}

/// Those of each label in `term` that is not in `bound`, in order of first appearance.
pub(super) fn in_term<'a>(term: &'a Term, bound: &[&'a str]) -> Vec<Occurrences<'a>> {
    let mut all = Vec::new();
    collect(term, &mut bound.to_vec(), &mut all);
    let mut places = BTreeMap::new();
    let mut grouped = Vec::new();
    for name in all {
        let place = *places.entry(&name.spelling).or_insert(grouped.len());
        if place == grouped.len() {
            grouped.push(Occurrences(Vec::new()));
        }
        grouped[place].0.push(name);
    }
    grouped
}

fn collect<'a>(term: &'a Term, bound: &mut Vec<&'a str>, all: &mut Vec<&'a Name>) {
    for factor in &term.factors {
        let (Factor::Times(atom) | Factor::Over(_, atom)) = factor else { continue };
        let is_free = |bound: &[&str], name: &Name| !bound.contains(&name.spelling.as_str());
        all.extend(atom.names().into_iter().filter(|name| is_free(bound, name)));
        let outside = bound.len();
        bound.extend(atom.scoped().iter().map(|name| name.spelling.as_str()));
        match (factor, atom) {
            (Factor::Times(_), Atom::Group(_, sum)) if sum.0.len() == 1 => collect(&sum.0[0], bound, all),
            // A sum, a divisor or a call is one factor, which holds once each label that a term in it leaves open.
            _ => {
                let terms = atom.arguments().iter().flat_map(|argument| &argument.0);
                let open = terms.flat_map(|term| in_term(term, bound)).filter(|label| label.0.len() == 1);
                let mut seen = BTreeSet::new();
                all.extend(open.map(|label| label.first()).filter(|name| seen.insert(&name.spelling)));
            }
        }
        bound.truncate(outside);
    }
}
