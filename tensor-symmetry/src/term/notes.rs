//! What `explain!` gathers while terms are planned and not run.

use super::{Factor, Term, Work};
use crate::blocks::Elements;
use crate::plan::Plan;
use einsmith_plan::Label;
use einsmith_plan::description::{Call, Description, NamedTensor};
use einsmith_runtime::scalar::FloatKind;
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Notes {
    pub description: Description,
    /// Each tensor that a step has made, by its elements, and its place in the description.
    made: Vec<(Arc<Elements>, usize)>,
    /// The results of products that are not yet known as one tensor.
    pending: Vec<usize>,
    temporaries: usize,
}

impl Notes {
    fn add(&mut self, name: Option<&str>, labels: &[usize]) -> usize {
        self.temporaries += usize::from(name.is_none());
        let name = name.map_or_else(|| format!("t{}", self.temporaries), str::to_owned);
        let mut labels = Vec::from_iter(labels.iter().copied().map(Label));
        // The first label of `[..]` has all legs.
        labels.dedup_by(|later, first| [later, first].iter().all(|own| self.description.labels[own.0].name == ".."));
        self.description.tensors.push(NamedTensor { name, labels });
        self.description.tensors.len() - 1
    }

    fn find(&mut self, factor: &Factor) -> usize {
        let known = self.made.iter().find(|made| Arc::ptr_eq(&made.0, &factor.stored.elements)).map(|made| made.1);
        let legs = factor.labelling.split(&factor.stored.structure.legs, factor.name).unwrap_or_default();
        factor.labels().iter().zip(legs).for_each(|(&label, leg)| self.description.labels[label].extent = leg.extent());
        known.unwrap_or_else(|| self.add(Some(factor.name), factor.labels()))
    }

    pub(super) fn product(&mut self, work: &Work<'_>, term: &Term, plan: &Plan, float: FloatKind) {
        let mut tensors = Vec::from_iter(term.factors.iter().map(|factor| self.find(factor)));
        let scratch_bytes = plan.scratch_bytes(&work.context, float);
        for (place, summary) in plan.summaries.iter().enumerate() {
            let (inputs, is_last) =
                (Vec::from_iter(summary.inputs.iter().map(|&input| tensors[input])), place + 1 == plan.summaries.len());
            let result =
                self.pending.first().copied().filter(|_| is_last).unwrap_or_else(|| self.add(None, &summary.labels));
            let sums = self.description.tensors[inputs[0]].labels.iter().any(|own| !summary.labels.contains(&own.0));
            self.description.steps.push(Call {
                primitive: if inputs.len() == 2 {
                    "gemm"
                } else if sums {
                    "trace"
                } else {
                    "permute"
                },
                inputs,
                result,
                fused_products: None,
                multiplications: Some(summary.multiplications),
                route: format!("{}: {}", summary.route, summary.pairs),
                scratch_bytes: if place == 0 { scratch_bytes } else { 0 },
            });
            tensors.push(result);
        }
        self.pending.extend(tensors.last());
        self.description.scratch_bytes = self.description.scratch_bytes.max(scratch_bytes);
    }

    /// Notes that the last products add up to `sum`.
    pub(super) fn made(&mut self, sum: &Factor) {
        self.made.extend(self.pending.drain(..).next().map(|tensor| (sum.stored.elements.clone(), tensor)));
    }

    /// Notes a step that takes each block in turn.
    pub fn pass<'f>(&mut self, primitive: &'static str, inputs: impl Iterator<Item = &'f Factor>, made: &Factor) {
        let (inputs, result) = (Vec::from_iter(inputs.map(|input| self.find(input))), self.add(None, made.labels()));
        let route = format!("blocks, whose work is not counted: {}", made.stored.structure.table.count());
        let (fused_products, multiplications) = (Some(0), None);
        self.description.steps.push(Call {
            primitive,
            inputs,
            result,
            fused_products,
            multiplications,
            route,
            scratch_bytes: 0,
        });
        self.made.push((made.stored.elements.clone(), result));
    }

    /// Gives the result of the last step the destination's name.
    pub fn name_result(&mut self, name: &str) {
        self.description.steps.last().inspect(|last| self.description.tensors[last.result].name = name.to_owned());
    }
}
