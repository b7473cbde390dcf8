//! The terms that a temporary or a destination has been given.

use super::Term;
use crate::blocks::Result;
use std::cell::RefCell;

/// The most empty lists that a thread keeps, and the most terms that each has room for.
const MOST_LISTS: usize = 16;
const MOST_TERMS: usize = 8;

// Terms are too large for the stack of a function with many statements.
thread_local!(static LISTS: RefCell<Vec<Vec<Term>>> = const { RefCell::new(Vec::new()) });

/// Terms, or the first mistake in them. With no term it is zero, whatever its legs.
pub(crate) struct Sum(pub Result<Vec<Term>>);

impl Default for Sum {
    fn default() -> Self {
        Self(Ok(Vec::new()))
    }
}

impl Sum {
    /// Adds `term`, or replaces all by it. A mistake stays.
    pub fn put(&mut self, term: Result<Option<Term>>, accumulates: bool) {
        self.0.iter_mut().filter(|_| !accumulates).for_each(Vec::clear);
        match (&mut self.0, term) {
            (Ok(terms), Ok(Some(term))) => {
                if terms.capacity() == 0 {
                    *terms = LISTS.try_with(|lists| lists.borrow_mut().pop()).ok().flatten().unwrap_or_default();
                }
                terms.push(term);
            }
            (Ok(_), Err(error)) => self.0 = Err(error),
            _ => {}
        }
    }
}

impl Drop for Sum {
    fn drop(&mut self) {
        let Ok(terms) = &mut self.0 else { return };
        if (1..=MOST_TERMS).contains(&terms.capacity()) {
            terms.clear();
            _ = LISTS.try_with(|lists| {
                let mut lists = lists.borrow_mut();
                lists.push(std::mem::take(terms));
                lists.truncate(MOST_LISTS);
            });
        }
    }
}
