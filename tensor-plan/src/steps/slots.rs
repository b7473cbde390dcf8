//! Gives each temporary a slot, which the next one reuses once it is dead. This needs no extents.

use super::{Step, TensorId};
use alloc::collections::{BTreeMap, BTreeSet};
use core::ops::Range;

/// The slot of each temporary.
#[derive(Clone, Default)]
pub struct Slots {
    of: BTreeMap<TensorId, u16>,
    count: u16,
    /// The slots that a backward pass reads again.
    kept: Range<u16>,
}

impl Slots {
    /// Numbers slots from zero.
    pub fn assign<P>(steps: &[Step<P>]) -> Self {
        let mut slots = Self::default();
        slots.walk(steps, &mut BTreeSet::new());
        slots
    }

    /// Numbers slots from `count` on. The temporaries of `forward` stay where they are.
    pub fn for_gradient<P>(forward: &[Step<P>], backward: &[Step<P>], count: &mut u16) -> Self {
        let mut slots = Self::default();
        slots.count = slots.keep(forward, *count);
        slots.kept = *count..slots.count;
        slots.walk(backward, &mut BTreeSet::new());
        *count = slots.count;
        slots
    }

    /// Gives out slots from `next` on, which only branches that exclude each other share, and returns the next free one.
    fn keep<P>(&mut self, steps: &[Step<P>], mut next: u16) -> u16 {
        for step in steps {
            if let Some(tensor) = step.creates() {
                self.of.insert(tensor, next);
                next += 1;
            }
            next = step.bodies().into_iter().map(|body| self.keep(body, next)).max().unwrap_or(next);
        }
        next
    }

    /// Whether a backward pass reads the slot again.
    pub fn is_kept(&self, slot: u16) -> bool {
        self.kept.contains(&slot)
    }

    /// The slot of a temporary.
    pub fn of(&self, tensor: TensorId) -> u16 {
        self.of[&tensor]
    }

    /// The slots that `steps` need from the scope around them. Blocks declare their own, since
    /// they may run on other threads.
    pub fn used_by<P>(&self, steps: &[Step<P>]) -> BTreeSet<u16> {
        let inner = steps.iter().filter(|step| !matches!(step, Step::Blocks { .. })).flat_map(Step::bodies);
        let own = steps.iter().filter_map(Step::creates).map(|tensor| self.of(tensor));
        own.chain(inner.flat_map(|body| self.used_by(body))).collect()
    }

    fn walk<P>(&mut self, steps: &[Step<P>], free: &mut BTreeSet<u16>) {
        let mut last_use: BTreeMap<_, _> = steps.iter().filter_map(Step::creates).map(|tensor| (tensor, 0)).collect();
        for (place, step) in steps.iter().enumerate() {
            for tensor in step.tensors() {
                last_use.entry(tensor).and_modify(|last| *last = place);
            }
        }
        for (place, step) in steps.iter().enumerate() {
            if let Some(tensor) = step.creates() {
                let slot = free.pop_first().unwrap_or(self.count);
                self.count = self.count.max(slot + 1);
                self.of.insert(tensor, slot);
            }
            match step {
                Step::Blocks { steps, .. } => self.walk(steps, &mut BTreeSet::new()),
                _ => step.bodies().into_iter().for_each(|body| self.walk(body, free)),
            }
            free.extend(last_use.iter().filter(|&(_, &last)| last == place).map(|(&tensor, _)| self.of(tensor)));
        }
    }
}
