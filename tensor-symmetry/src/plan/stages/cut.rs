//! Cuts the steps into jobs.
//!
//! All steps that have one open wire run on one sector of it at a time. Their temporaries then stay in the cache, and
//! the sectors are jobs for threads.

use super::Lowering;
use crate::plan::tuning::JOBS;

impl Lowering<'_> {
    /// The open wire that leaves the fewest elements to any one job.
    pub(super) fn best_cut(&self, inputs: usize) -> Option<usize> {
        let open = &self.nodes[self.nodes.len() - 1].wires;
        let largest = |&wire: &usize| {
            let (mut jobs, mut shared) = (vec![0usize; self.wiring.sectors(wire).count()], 0usize);
            for (number, node) in self.nodes.iter().enumerate().skip(inputs) {
                let Some(column) = node.column(wire) else {
                    shared = shared.saturating_add(self.size(number));
                    continue;
                };
                node.along(column)
                    .zip(&self.sizes[number])
                    .for_each(|(job, &size)| jobs[job] = jobs[job].saturating_add(size));
            }
            shared.saturating_add(jobs.into_iter().max().unwrap_or(0))
        };
        self.loops(open).into_iter().min_by_key(largest).or(open.first().copied())
    }

    /// The job of each block of `node`, and the number of jobs.
    pub(super) fn jobs(&self, node: usize) -> (Vec<u32>, usize) {
        let node = &self.nodes[node];
        match self.cut.and_then(|wire| Some((wire, node.column(wire)?))) {
            Some((wire, column)) => {
                (node.along(column).map(|job| job as u32).collect(), self.wiring.sectors(wire).count())
            }
            None => ((0..node.count).map(|block| (block * JOBS / node.count) as u32).collect(), JOBS),
        }
    }

    pub(super) fn is_cut(&self, node: usize) -> bool {
        self.cut.is_some_and(|wire| self.nodes[node].column(wire).is_some())
    }
}
