//! The structures that a thread has lately made from others, so that a repeated statement makes none.

use crate::blocks::{Result, Structure};
use crate::plan::{Grouping, Labelling};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;

const MOST_KEPT: usize = 32;

/// A larger one is not kept. Making it costs little beside a pass over its blocks.
const MOST_BYTES: usize = 1 << 17;

#[derive(PartialEq)]
enum Change {
    Split(Labelling),
    Merged(Labelling),
    UnitedWith(Arc<Structure>),
}

struct Kept {
    from: Arc<Structure>,
    change: Change,
    made: Arc<Structure>,
}

thread_local!(static KEPT: RefCell<VecDeque<Kept>> = const { RefCell::new(VecDeque::new()) });

/// A thread that is ending, or a user's `Charge` that runs a statement, does without them.
fn with_kept<V>(action: impl FnOnce(&mut VecDeque<Kept>) -> Option<V>) -> Option<V> {
    KEPT.try_with(|kept| action(&mut *kept.try_borrow_mut().ok()?)).ok()?
}

fn find_or(from: &Arc<Structure>, change: Change, make: &dyn Fn() -> Result<Arc<Structure>>) -> Result<Arc<Structure>> {
    let is_wanted = |own: &&Kept| own.from == *from && own.change == change;
    if let Some(made) = with_kept(|kept| Some(kept.iter().find(is_wanted)?.made.clone())) {
        return Ok(made);
    }
    let made = make()?;
    with_kept(|kept| {
        (made.bytes() <= MOST_BYTES).then(|| {
            kept.truncate(MOST_KEPT - 1);
            kept.push_front(Kept { from: from.clone(), change, made: made.clone() });
        })
    });
    Ok(made)
}

/// The structure of the tensor `name`, with one leg for each label.
pub(super) fn split(structure: &Arc<Structure>, labelling: &Labelling, name: &str) -> Result<Arc<Structure>> {
    if labelling.grouping == Grouping::Plain {
        return Ok(structure.clone());
    }
    let make = || structure.with_legs(labelling.split(&structure.legs, name)?);
    find_or(structure, Change::Split(labelling.clone()), &make)
}

/// The other way round.
pub(super) fn merged(structure: &Arc<Structure>, labelling: &Labelling) -> Result<Arc<Structure>> {
    if labelling.grouping == Grouping::Plain {
        return Ok(structure.clone());
    }
    find_or(structure, Change::Merged(labelling.clone()), &|| structure.with_legs(labelling.merge(&structure.legs)))
}

/// `first`, with the blocks of `second` too.
pub(super) fn union(first: &Arc<Structure>, second: &Arc<Structure>) -> Result<Arc<Structure>> {
    if first.table == second.table {
        return Ok(first.clone());
    }
    find_or(first, Change::UnitedWith(second.clone()), &|| first.union(second))
}
