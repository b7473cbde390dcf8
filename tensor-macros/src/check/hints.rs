//! Matches `#[order]` and `#[sizes]` with a statement's labels.

use crate::ast::{Attributes, Name, Pattern, SizeHint};
use crate::checked::Hints;
use crate::suggest::nearest;
use einsmith_plan::{Label, Size};
use proc_macro2::Span;
use syn::{Error, Result};

/// A statement's own order replaces the block's, and its own sizes come before the block's.
pub(super) fn resolve(own: &Attributes, block: &Attributes, labels: &[Name]) -> Result<Hints> {
    check_all_match(own, labels)?;
    let listed = own.order.as_ref().or(block.order.as_ref()).into_iter().flatten();
    let order = listed.flat_map(|name| (0..labels.len()).filter(|&label| labels[label].spelling == name.spelling));
    let size = |name: &Name| {
        [&own.sizes, &block.sizes].into_iter().flatten().find_map(|hints| size_of(name, hints)).ok_or_else(|| {
            let label = name.text();
            Error::new(name.span, format!("label `{label}` has no size: add `{label} = ...` or `_ = ...` to `sizes`"))
        })
    };
    let has_sizes = own.sizes.is_some() || block.sizes.is_some();
    let sizes = has_sizes.then(|| labels.iter().map(size).collect()).transpose()?;
    Ok(Hints { order: order.map(Label).collect(), sizes })
}

/// The most specific hint wins: the label itself, then the longest prefix, then `_`.
fn size_of(name: &Name, hints: &[SizeHint]) -> Option<Size> {
    let specificity = |hint: &SizeHint| match &hint.pattern {
        Pattern::Exact(spelling) => (*spelling == name.spelling).then_some(usize::MAX),
        Pattern::Prefix(prefix) => name.spelling.starts_with(prefix).then_some(prefix.len()),
        Pattern::Rest => Some(0),
    };
    hints.iter().filter_map(|hint| Some((specificity(hint)?, hint.size))).max_by_key(|hit| hit.0).map(|hit| hit.1)
}

/// Refuses a hint that matches none of `labels`.
pub(super) fn check_all_match<'a>(attributes: &Attributes, labels: impl IntoIterator<Item = &'a Name>) -> Result<()> {
    let spellings: Vec<_> = labels.into_iter().map(|name| name.spelling.as_str()).collect();
    let check = |spelling: &str, span: Span| {
        if spellings.contains(&spelling) {
            return Ok(());
        }
        let fix = nearest(spelling, spellings.iter().copied())
            .filter(|_| spelling.chars().count() > 1)
            .map_or("remove it".to_owned(), |near| format!("did you mean `{near}`?"));
        Err(Error::new(span, format!("there is no label `{spelling}` for this hint to cover: {fix}")))
    };
    for name in attributes.order.iter().flatten() {
        check(&name.spelling, name.span)?;
    }
    for (name, _) in attributes.extents.iter().flatten() {
        check(&name.spelling, name.span)?;
    }
    for hint in attributes.sizes.iter().flatten() {
        match &hint.pattern {
            Pattern::Exact(spelling) => check(spelling, hint.span)?,
            Pattern::Prefix(prefix) if !spellings.iter().any(|spelling| spelling.starts_with(prefix)) => {
                return Err(Error::new(hint.span, format!("no label starts with `{prefix}`: remove this hint")));
            }
            Pattern::Prefix(_) | Pattern::Rest => {}
        }
    }
    Ok(())
}
