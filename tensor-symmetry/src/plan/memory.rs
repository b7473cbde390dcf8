//! Gives each temporary a slot, which a later one reuses.

use super::Place;
use crate::blocks::Result;
use einsmith_runtime::error::Fault;

/// Slots start at multiples of so many real numbers, which fill a cache line or two.
const ALIGNMENT: usize = 16;

/// The size of each slot of one kind, in real numbers, and whether it is free.
#[derive(Default)]
pub(super) struct Slots(Vec<(usize, bool)>);

impl Slots {
    pub fn take(&mut self, size: usize) -> usize {
        let free = (0..self.0.len()).filter(|&slot| self.0[slot].1);
        let slot = free.min_by_key(|&slot| self.0[slot].0.abs_diff(size)).unwrap_or_else(|| {
            self.0.push((0, true));
            self.0.len() - 1
        });
        self.0[slot] = (self.0[slot].0.max(size), false);
        slot
    }

    pub fn free(&mut self, slot: usize) {
        self.0[slot].1 = true;
    }

    fn starts(&self) -> Result<Vec<usize>> {
        let mut starts = vec![0usize];
        for &(size, _) in &self.0 {
            let end =
                size.checked_next_multiple_of(ALIGNMENT).and_then(|size| size.checked_add(starts[starts.len() - 1]));
            starts.push(end.filter(|&end| end <= isize::MAX as usize / 16).ok_or(Fault::NoTemporary(usize::MAX))?);
        }
        Ok(starts)
    }
}

/// Where each slot starts, and then where the last ends. Each thread's own slots come after the shared ones.
pub(super) struct Layout {
    shared: Vec<usize>,
    own: Vec<usize>,
}

impl Layout {
    pub fn new(shared: &Slots, own: &Slots) -> Result<Self> {
        Ok(Self { shared: shared.starts()?, own: own.starts()? })
    }

    /// The real numbers that so many threads need, saturated.
    pub fn size(&self, threads: usize) -> usize {
        self.own[self.own.len() - 1].saturating_mul(threads).saturating_add(self.shared[self.shared.len() - 1])
    }

    /// Where `place` starts for a thread, if it is a slot.
    pub fn start(&self, place: Place, thread: usize) -> Option<usize> {
        match place {
            Place::Shared(slot) => Some(self.shared[slot]),
            Place::Own(slot) => Some(self.size(thread) + self.own[slot]),
            _ => None,
        }
    }
}
