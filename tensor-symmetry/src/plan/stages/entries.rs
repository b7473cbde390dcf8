//! Lists the pairs of a step, job by job and block by block.

use super::{Lowering, Placed};
use crate::plan::join::{Pair, grouped};
use crate::plan::tuning::{ENTRY_CYCLES, WORK_PER_CYCLE};
use crate::plan::{Kernel, Stage};
use einsmith_runtime::executor::listed::Entry;

impl Lowering<'_> {
    /// Adds a stage. `extents` gives those of a pair's entry, and may add to those of a prepared kernel.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        mut kernel: Kernel,
        pairs: &[Pair],
        (a, b, made): (&Placed<'_>, Option<&Placed<'_>>, &Placed<'_>),
        mut extents: impl FnMut([usize; 3], &mut Vec<usize>) -> [usize; 3],
    ) {
        let (jobs, count) = self.jobs(made.node);
        let (blocks, job_starts) = grouped(&jobs, count);
        let (sorted, block_starts) = grouped(&Vec::from_iter(pairs.iter().map(|pair| pair.blocks[2])), jobs.len());
        let is_cut = self.is_cut(made.node);
        let phase = self.phases.len() - 1;
        if !is_cut {
            self.phases.insert(phase, Default::default());
        }
        let (stages, cycles) = &mut self.phases[phase];
        cycles.resize(count, 0);
        let (mut entries, mut starts, mut listed) = (Vec::<Entry>::with_capacity(pairs.len()), vec![0], Vec::new());
        let (a_offsets, b_offsets, made_offsets) = (&*a.offsets, b.map_or(&[0][..], |b| &b.offsets), &*made.offsets);
        for (job, cycles) in job_starts.windows(2).zip(cycles) {
            let first_entry = entries.len();
            for &block in &blocks[job[0] as usize..job[1] as usize] {
                let own = &sorted[block_starts[block as usize] as usize..block_starts[block as usize + 1] as usize];
                for (place, pair) in own.iter().map(|&pair| pairs[pair as usize]).enumerate() {
                    let blocks = pair.blocks.map(|block| block as usize);
                    let extents = extents(blocks, &mut listed);
                    let work = extents[0].saturating_mul(extents[1]).saturating_mul(extents[2]);
                    *cycles = cycles.saturating_add(work / WORK_PER_CYCLE + ENTRY_CYCLES);
                    let offsets = [a_offsets[blocks[0]], b_offsets[blocks[1]], made_offsets[blocks[2]]];
                    let extents = extents.map(|extent| extent as u32);
                    let entry = Entry { offsets, extents, is_negated: pair.is_negated, accumulates: place > 0 };
                    if !entries[first_entry..].last_mut().is_some_and(|last| kernel.merge(last, &entry)) {
                        entries.push(entry);
                    }
                }
            }
            starts.push(entries.len() as u32);
        }
        if let Kernel::Prepared { extents, .. } = &mut kernel {
            *extents = listed;
        }
        entries.shrink_to_fit();
        stages.push(Stage { kernel, first: a.array, second: b.map(|b| b.array), result: made.array, entries, starts });
    }
}

impl Kernel {
    /// Makes `entry` do the work of `next` too, if that goes on where it ends: as a longer run, or a longer dot product.
    #[inline(always)]
    fn merge(&self, entry: &mut Entry, next: &Entry) -> bool {
        let (grown, moves) = match (self, entry.extents, next.extents) {
            (Self::Multiples, ..) if entry.accumulates == next.accumulates => (1, [1, 0, 1]),
            (Self::Products { .. }, [1, 1, _], [1, 1, _]) => (2, [1, 1, 0]),
            _ => return false,
        };
        let goes_on = (0..3).all(|array| {
            entry.offsets[array].wrapping_add(moves[array] * entry.extents[grown] as usize) == next.offsets[array]
        });
        let merged = entry.extents[grown]
            .checked_add(next.extents[grown])
            .filter(|_| goes_on && entry.is_negated == next.is_negated);
        merged.map(|merged| entry.extents[grown] = merged).is_some()
    }
}
