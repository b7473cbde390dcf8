//! Refuses labels that stand inside plain Rust, which would look for variables of those names.

use super::{atoms, names, names_in};
use crate::ast::{Atom, Index, Statement, Target};
use crate::rust::{Rust, unraw};
use std::collections::BTreeSet;
use syn::{Error, Result};

pub(super) fn check(parsed: &Statement, left: &[Index]) -> Result<()> {
    let labels: BTreeSet<_> = names(left).chain(names_in(&parsed.right)).map(|name| &name.spelling).collect();
    let destination = match &parsed.target {
        Target::Existing(place, _) => Some((place, true)),
        _ => None,
    };
    let leaves = atoms(&parsed.right).into_iter().filter_map(|atom| match atom {
        Atom::Operand(rust, _) => Some((rust, true)),
        Atom::Scalar(rust) => Some((rust, false)),
        _ => None,
    });
    for (rust, has_labels) in destination.into_iter().chain(leaves) {
        let mut indices = rust.lone_indices().into_iter();
        let Some(index) = indices.find(|index| index.is_listed || labels.contains(&unraw(&index.name))) else {
            continue;
        };
        let mut message = format!("label `{}` would be a Rust index here: {}", index.name, fix(rust, has_labels));
        if !index.is_listed {
            message += &format!("; if `{}` is a variable, write `{{{}}}`", index.name, rust.spelling());
        }
        return Err(Error::new(index.name.span(), message));
    }
    Ok(())
}

fn fix(rust: &Rust, has_labels: bool) -> &'static str {
    let spelling = rust.spelling();
    if has_labels && rust.is_parenthesised() {
        "parentheses around operands take no labels, so remove those after them"
    } else if has_labels {
        "put all labels in the last brackets, as in `a[i,j]`"
    } else if spelling.starts_with("sum(") || spelling.ends_with(".sum()") {
        "name the labels to sum, as in `sum[j](a[i,j])`"
    } else if spelling.ends_with(".conj()") {
        "conjugate with `conj(a[i,j])`"
    } else {
        "a statement only adds and multiplies, so apply other functions before or after it"
    }
}
