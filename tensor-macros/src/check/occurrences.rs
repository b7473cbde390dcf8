//! Counts how often each label occurs in a term, which decides whether it is summed.

use super::names;
use crate::ast::{Atom, Factor, Grouping, Name, Term};
use std::collections::BTreeMap;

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
        match factor {
            Factor::Times(Atom::Operand(_, indices)) => {
                all.extend(names(indices).filter(|name| !bound.contains(&name.spelling.as_str())));
            }
            Factor::Times(Atom::Group(grouping, sum)) => {
                let outside = bound.len();
                if let Grouping::SumOver(summed) = grouping {
                    bound.extend(summed.iter().map(|name| name.spelling.as_str()));
                }
                match &sum.0[..] {
                    [only] => collect(only, bound, all),
                    // A sum counts as one factor, with the open labels that all its terms must share.
                    several => {
                        let once = in_term(&several[0], bound).into_iter().filter(|label| label.0.len() == 1);
                        all.extend(once.map(|label| label.first()));
                    }
                }
                bound.truncate(outside);
            }
            _ => {}
        }
    }
}
