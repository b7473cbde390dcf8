//! The errors for misused labels, which guess at what was meant.

use crate::ast::{Atom, Factor, Grouping, Name, Term};
use crate::checked::Region;
use crate::rust::Rust;
use crate::suggest::nearest;
use syn::Error;

/// For `lone` labels that occur once in `term`, which lacks the output labels `missing`.
pub(super) fn lone_label(lone: &[&Name], term: &Term, missing: &[&str], is_number: bool) -> Error {
    let error = |name: &Name, fix: String| {
        Error::new(
            name.span,
            format!("label `{}` occurs once in its term and is not on the left: {fix}", name.spelling),
        )
    };
    if let Some(name) = lone.iter().find(|name| name.is_of_all_axes()) {
        return Error::new(
            name.span,
            "`[..]` occurs once in its term and is not on the left: put it there, or write `sum[..](...)`",
        );
    }
    if let Some(name) = lone.iter().find(|name| is_summed_in(term, name)) {
        return error(name, format!("`sum[{}]` covers only its parentheses, so move this inside", name.spelling));
    }
    if let Some((name, letters)) = lone.iter().find_map(|name| Some((name, run_together(name, missing)?))) {
        return error(name, format!("if these are several labels, write `{letters}`"));
    }
    let for_output = lone.iter().find_map(|name| Some((name, nearest(&name.spelling, missing.iter().copied())?)));
    let for_partner = lone.iter().enumerate().find_map(|(place, name)| {
        // In a number, two lone letters are more often open than one of them is mistyped.
        let earlier = lone[..place].iter().map(|earlier| earlier.spelling.as_str());
        let may_be_slip = !is_number || name.spelling.trim_start_matches('-').chars().count() > 2;
        Some((name, nearest(&name.spelling, earlier.rev().take(NEIGHBOURS)).filter(|_| may_be_slip)?))
    });
    if let Some((name, meant)) = for_output.or(for_partner) {
        return error(name, format!("did you mean `{meant}`? To sum over it, write `sum[{}](...)`", name.spelling));
    }
    let label = &lone[0].spelling;
    let otherwise = format!("sum over it with `sum[{label}](...)`, or write `{{{label}}}` for a position");
    if !is_number {
        return error(lone[0], format!("add it there, {otherwise}"));
    }
    let open = lone.iter().map(|name| name.spelling.as_str()).collect::<Vec<_>>().join(",");
    let message =
        format!("label `{label}` is open, but the result is a number: put `[{open}]` on the left, {otherwise}");
    Error::new(lone[0].span, message)
}

/// How far back to look for a mistyped label's partner, so that the search is not quadratic.
const NEIGHBOURS: usize = 64;

fn is_summed_in(term: &Term, name: &Name) -> bool {
    term.factors.iter().any(|factor| {
        matches!(factor, Factor::Times(Atom::Group(Grouping::SumOver(summed), _))
            if summed.iter().any(|summed| summed.spelling == name.spelling))
    })
}

/// `i,k` for `ik`, if one of its letters is a missing output label.
fn run_together(name: &Name, missing: &[&str]) -> Option<String> {
    let letters: Vec<_> = name.spelling.chars().map(String::from).collect();
    let is_subscripts = (2..=4).contains(&letters.len()) && name.spelling.chars().all(char::is_alphabetic);
    (is_subscripts && letters.iter().any(|letter| missing.contains(&letter.as_str()))).then(|| letters.join(","))
}

/// For a label whose extent does not follow from the statement.
pub(super) fn no_extent(name: &Name, scalars: &[(Rust, Region)]) -> Error {
    let label = &name.spelling;
    for (scalar, _) in scalars {
        if let Some((array, arguments)) = scalar.spelling().strip_suffix(')').and_then(|call| call.rsplit_once('('))
            && arguments.split(", ").any(|argument| argument == label)
        {
            return scalar
                .error(format!("labels go in square brackets: write `{array}[{}]`", arguments.replace(' ', "")));
        }
    }
    let fix = format!("let it stand alone on some axis, or write `#[extent({label} = ...)]`");
    Error::new(name.span, format!("nothing gives label `{label}` its extent: {fix}"))
}
