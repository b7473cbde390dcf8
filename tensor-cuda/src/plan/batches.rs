//! Makes one kernel of the steps on a long batch of small tensors.

use super::tuning::{ITEM_BYTES, ITEM_POINTS, LEAST_ITEMS};
use super::{Planner, Work, temporary};
use crate::program::{Step, points};
use std::ops::Range;

impl Planner {
    /// Adds one launch for all `steps`, if each item along `label` suits one thread.
    pub(super) fn fuse(&mut self, steps: Range<usize>, label: usize) -> bool {
        let all = &self.steps[steps.clone()];
        let Some(items) = all.iter().flat_map(Step::loops).find(|own| own.label == label) else { return false };
        let (mut private, mut work, mut bytes) = (Vec::new(), 0usize, 0usize);
        for (place, step) in steps.clone().zip(all) {
            let is_batched = step.kept.contains(&items);
            let size = points(&step.kept) / if is_batched { items.extent.max(1) } else { 1 };
            match self.made_by(place).filter(|&made| self.uses[made].iter().all(|user| steps.contains(user))) {
                Some(made) => {
                    private.push((made, step.output.element, size));
                    bytes = bytes.saturating_add(size.saturating_mul(step.output.element.size()));
                }
                None if is_batched => {}
                None => return false,
            }
            if size == 0 || !step.scattered.is_empty() || !is_batched && step.loops().any(|own| own.label == label) {
                return false;
            }
            work = work.saturating_add(size.saturating_mul(points(&step.reduced).max(1)));
        }
        if all.len() < 2 || items.extent < LEAST_ITEMS || work > ITEM_POINTS || bytes > ITEM_BYTES {
            return false;
        }
        let mut steps = all.to_vec();
        for step in &mut steps {
            step.kept.retain(|own| *own != items);
            step.each_access_mut(&mut |access| {
                let along = access.strides.of(label);
                if along != 0 && private.iter().any(|own| temporary(access) == Some(own.0)) {
                    // A temporary is row-major, so only its axes outside the batch's shrink.
                    let within = |(own, stride): (usize, isize)| {
                        (own, if stride > along { stride / items.extent as isize } else { stride })
                    };
                    access.strides = access.strides.iter().filter(|own| own.0 != label).map(within).collect();
                }
            });
        }
        self.works.push(Work::Batch { items, steps, private });
        true
    }
}
