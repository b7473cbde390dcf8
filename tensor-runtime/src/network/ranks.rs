//! The processes that share a run: one, unless the caller gives a communicator.

use super::plan::Recipe;
use crate::error::network::NetworkFault as Fault;

/// Every method but `place` is collective: all ranks call it, in the same sequence.
pub(super) trait Ranks<T> {
    /// This rank's number, and how many there are.
    fn place(&self) -> (u64, u64);

    /// Fails unless all ranks have this plan.
    fn check_same(&self, recipe: &Recipe) -> Result<(), Fault>;

    /// Runs `work`, and fails on all ranks if it fails on any.
    fn together(&self, work: &mut dyn FnMut() -> Result<(), Fault>) -> Result<(), Fault>;

    /// The greatest of the ranks' values.
    fn most(&self, value: u64) -> u64;

    /// Replaces `elements` by their sum over the ranks.
    fn sum(&self, elements: &mut [T]);
}

impl<T> dyn Ranks<T> + '_ {
    /// [`Ranks::together`], for work that has a value.
    pub fn agree<V>(&self, work: impl FnOnce() -> Result<V, Fault>) -> Result<V, Fault> {
        let (mut work, mut value) = (Some(work), None);
        self.together(&mut || work.take().map_or(Ok(()), |work| work().map(|made| value = Some(made))))?;
        Ok(value.expect("work that succeeds has a value"))
    }
}

pub(super) struct Alone;

impl<T> Ranks<T> for Alone {
    fn place(&self) -> (u64, u64) {
        (0, 1)
    }

    fn check_same(&self, _: &Recipe) -> Result<(), Fault> {
        Ok(())
    }

    fn together(&self, work: &mut dyn FnMut() -> Result<(), Fault>) -> Result<(), Fault> {
        work()
    }

    fn most(&self, value: u64) -> u64 {
        value
    }

    fn sum(&self, _: &mut [T]) {}
}
