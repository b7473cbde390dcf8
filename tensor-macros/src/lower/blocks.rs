//! Runs a formula's steps on one block of a label at a time, so that its temporaries stay in the cache.

use super::Lowering;
use crate::checked::has_closed_form;
use crate::program::{BlockKind, Step, TensorId};
use einsmith_plan::Label;
use std::slice::from_ref;

impl Lowering<'_> {
    /// `steps`, which write the destination without reading it under other labels, with those along some label in blocks.
    pub(super) fn in_blocks(&self, steps: Vec<Step>) -> Vec<Step> {
        let all = Step::flatten(&steps);
        if all
            .iter()
            .any(|step| matches!(step, Step::Matrices { function, sides, .. } if !has_closed_form(function.0, sides)))
        {
            return steps;
        }
        let carries = |tensor: TensorId, label: &Label| self.tensors[tensor].labels.contains(label);
        // A step's own temporaries, such as those of an order, go with it.
        let results: Vec<_> = steps.iter().filter_map(Step::creates).collect();
        let is_free = |label: &Label| {
            !all.iter().any(|step| matches!(step, Step::Matrices { sides, .. } if sides.matrix().contains(label)))
        };
        let is_batch = |label: &Label| {
            let contracted = all.iter().filter(|step| step.pair()[1].is_some()).flat_map(|step| step.inputs());
            all.iter().filter(|step| step.writes().is_some()).count() > 1 && { contracted }
                .all(|input| carries(input.tensor, label))
        };
        let carriers = |label: &Label| results.iter().filter(|&&tensor| carries(tensor, label)).count();
        let labels = self.tensors[self.destination].labels.iter().copied().filter(is_free).rev();
        let Some(label) = labels.filter(|label| carriers(label) > 0 || is_batch(label)).max_by_key(carriers) else {
            return steps;
        };

        let runs_along = |step: &Step| {
            let written = Step::flatten(from_ref(step)).into_iter().filter_map(Step::writes);
            { written }
                .any(|tensor| (tensor == self.destination || results.contains(&tensor)) && carries(tensor, &label))
        };
        let (inside, mut before): (Vec<_>, Vec<_>) = steps.into_iter().partition(runs_along);
        let all = Step::flatten(&inside);
        let repeats_work = all.iter().filter_map(|step| step.creates()).any(|tensor| !carries(tensor, &label));
        let is_costly = |step: &&Step| match step {
            Step::Map { formula, .. } => formula.is_costly(),
            other => matches!(other, Step::Orders { .. }),
        };
        let kind = match (repeats_work, all.iter().any(is_costly)) {
            (true, _) => BlockKind::Product,
            (_, true) => BlockKind::CostlyFormula,
            _ => BlockKind::Formula,
        };
        before.push(Step::Blocks { label, kind, steps: inside });
        before
    }
}
