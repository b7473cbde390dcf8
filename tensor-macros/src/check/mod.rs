//! [`ast`] to [`checked`]: every mistake that the tokens can show.

mod alias;
mod axes;
mod extents;
mod hints;
mod mistakes;
mod occurrences;
mod resolve;
mod rust_indices;
mod variables;

use crate::ast::{self, Assignment, Atom, Index, LeftIndices, Name, Sum, Target};
use crate::checked::{self, Resources};
use crate::limits::{MAX_FACTORS, MAX_OPERANDS, MAX_RANK};
use crate::parse::all;
use proc_macro2::Span;
use syn::{Error, Result};
pub(crate) use variables::{Active, Activity, activities, inside_calls};

/// Checks each statement, and reports the first mistake in each.
pub(crate) fn block(block: &ast::Block) -> Result<checked::Block> {
    let statements = all(block.statements.iter().map(|parsed| statement(parsed, &block.attributes)))?;
    hints::check_all_match(&block.attributes, statements.iter().flat_map(|statement| &statement.labels))?;
    Ok(checked::Block { statements, tuple: block.tuple.clone() })
}

fn statement(parsed: &ast::Statement, block: &ast::Attributes) -> Result<checked::Statement> {
    check_size(parsed)?;
    let left = left_indices(parsed)?;
    let own = &parsed.attributes;
    let resources = Resources {
        workspace: own.workspace.as_ref().or(block.workspace.as_ref()).cloned(),
        backend: own.backend.as_ref().or(block.backend.as_ref()).cloned(),
        serial: own.serial || block.serial,
    };
    rust_indices::check(parsed, &left)?;
    let mut statement = resolve::statement(parsed, &left, resources)?;
    statement.tape = own.tape.as_ref().or(block.tape.as_ref()).cloned();
    if let (Some(_), Target::Existing(place, _)) = (&statement.tape, &statement.target) {
        return Err(place.error(
            "a tape cannot record a write to an existing array or number: bind a new one with `let`, \
             or assign the macro's value, as in `v = tensor!(#![tape(&tape)] [i] = ...)`",
        ));
    }
    let block = if parsed.rearranges { &ast::Attributes::default() } else { block };
    statement.hints = hints::resolve(own, block, &statement.labels)?;
    alias::classify(&mut statement);
    axes::check(&statement)?;
    extents::resolve(&mut statement, own, block)?;
    Ok(statement)
}

fn check_size(parsed: &ast::Statement) -> Result<()> {
    let atoms = parsed.right.atoms();
    let operands = atoms.iter().filter(|atom| matches!(atom, Atom::Operand(..))).count();
    let (what, count, most) = if operands > MAX_OPERANDS {
        ("operands", operands, MAX_OPERANDS)
    } else {
        ("factors", atoms.len(), MAX_FACTORS)
    };
    if count > most {
        let message =
            format!("a statement may have at most {most} {what}, and this one has {count}: split it with `let`");
        return Err(Error::new(parsed.span, message));
    }
    Ok(())
}

/// The indices on the left, with `[..]` written out.
fn left_indices(parsed: &ast::Statement) -> Result<Vec<Index>> {
    Ok(match &parsed.indices {
        None => Vec::new(),
        Some(LeftIndices::Listed(indices)) => indices.clone(),
        Some(LeftIndices::Dots(span)) => {
            let (ncon, mut labels) = (ncon_output(&parsed.right, *span)?, parsed.right.names().peekable());
            let is_update = match parsed.target {
                Target::Existing(_, Assignment::Multiply | Assignment::Divide(_)) => true,
                Target::Existing(..) => labels.peek().is_none(),
                _ => false,
            };
            let is_all = ncon.is_empty() && (is_update || labels.any(Name::is_of_all_axes));
            if is_all { Name::all_axes(*span).into_iter().map(Index::Label).collect() } else { ncon }
        }
    })
}

fn ncon_output(right: &Sum, span: Span) -> Result<Vec<Index>> {
    let mut open: Vec<_> = right.names().filter_map(|name| Some((-name.integer().filter(|&n| n < 0)?, name))).collect();
    open.sort_by_key(|&(place, _)| place);
    open.dedup_by_key(|&mut (place, _)| place);
    if let Some((missing, (_, name))) = (1..).zip(&open).find(|(expected, (place, _))| expected != place) {
        let message = format!(
            "`[..]` stands for the labels `-1` to `-n` without gaps, but there is `{}` and no `-{missing}`",
            name.spelling
        );
        return Err(Error::new(name.span, message));
    }
    if open.len() > MAX_RANK {
        return Err(Error::new(
            span,
            format!("an array may have at most {MAX_RANK} axes, and this one has {}", open.len()),
        ));
    }
    Ok(open.into_iter().map(|(_, name)| Index::Label(Name { spelling: name.spelling.clone(), span })).collect())
}
