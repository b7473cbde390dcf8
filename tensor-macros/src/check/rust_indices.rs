//! Refuses labels that stand inside plain Rust, which would look for variables of those names.

use crate::ast::{Atom, Index, Statement, Target, names};
use crate::rust::{Rust, unraw};
use std::collections::BTreeSet;
use syn::{Error, Result};

pub(super) fn check(parsed: &Statement, left: &[Index]) -> Result<()> {
    let labels: BTreeSet<_> = names(left).into_iter().chain(parsed.right.names()).map(|name| &name.spelling).collect();
    let destination = match &parsed.target {
        Target::Existing(place, _) => Some((place, true)),
        _ => None,
    };
    let leaves = parsed.right.atoms().into_iter().filter_map(|atom| match atom {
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
    match (has_labels, rust.is_parenthesised()) {
        (true, true) => "parentheses around operands take no labels, so remove those after them",
        (true, false) => "put all labels in the last brackets, as in `a[i,j]`",
        (false, _) => "a macro or a closure's body is plain Rust, so pass the element to a function",
    }
}
