//! Spreads a step that our own kernels run over threads.

use super::tuning::{BUSY_THREADS, LEAST_TRANSPOSED, LINE_BYTES, LONG_SUM, THREAD_TERMS, THREADS, WARP};
use super::{Planner, Work, loops};
use crate::program::{Access, Body, Loop, Reduction, Step, points};

/// The label of the parts of a reduction. No statement has so many labels.
const PART: usize = usize::MAX - 1;

#[derive(Clone, Copy)]
pub(crate) struct Spread {
    /// The threads that share the terms of one element: 1, a warp, or a block.
    pub lanes: usize,
    /// Whether the slowest kept loop counts parts, which take the terms in turn.
    pub has_parts: bool,
    /// Whether a sum keeps its total in double precision.
    pub is_wide: bool,
}

/// Whether a plain kernel would use little of each line of the input that it reads.
fn transposes(step: &Step) -> bool {
    let ([input], Body::Copy, []) = (&step.inputs[..], &step.body, &step.reduced[..]) else { return false };
    let order = loops::slowest_first(&step.kept, input);
    let shared = step.kept.iter().rev().zip(order.iter().rev()).take_while(|loops| loops.0 == loops.1);
    let run = shared.fold(input.element.size(), |bytes, own| bytes.saturating_mul(own.0.extent));
    let is_plain = input.is_view() && step.output.is_view() && step.kept.iter().all(|own| input.moves_with(own.label));
    is_plain && run < 2 * LINE_BYTES && points(&step.kept) >= LEAST_TRANSPOSED
}

/// The lanes for each element, and the parts.
fn lanes_and_parts(step: &Step) -> (usize, usize) {
    let (elements, terms) = (points(&step.kept), points(&step.reduced));
    if step.reduction == Reduction::Replace || terms < 2 * WARP {
        return (1, 1);
    }
    let is_along_terms = |input: &Access| {
        let fastest =
            step.loops().filter(|own| input.moves_with(own.label)).min_by_key(|own| input.distance(own.label));
        fastest.is_some_and(|own| step.reduced.contains(&own))
    };
    let lanes = match step.largest_input().is_some_and(is_along_terms) || elements < WARP {
        false => 1,
        true if terms >= THREADS * THREAD_TERMS / 2 && elements < BUSY_THREADS / WARP => THREADS,
        true => WARP,
    };
    let parts = (BUSY_THREADS / elements.saturating_mul(lanes)).min(terms / (lanes * THREAD_TERMS));
    let may_split = parts >= 4 && !matches!(step.reduction, Reduction::Position { .. });
    (lanes, if may_split { parts } else { 1 })
}

impl Planner {
    /// Adds the kernels of a step that is not empty, and names their route.
    pub(super) fn by_kernel(&mut self, mut step: Step) -> &'static str {
        loops::simplify(&mut step);
        if transposes(&step) {
            self.works.push(Work::Transpose(step.into()));
            return "tiled transpose";
        }
        let (lanes, parts) = lanes_and_parts(&step);
        let is_wide = step.reduction == Reduction::Sum && points(&step.reduced) >= LONG_SUM;
        if parts == 1 || !self.may_add {
            let route = match (step.scattered.is_empty(), lanes) {
                (false, _) => "scatter by a sorted table",
                (_, 1) => "a thread for each element",
                _ => "threads share each element",
            };
            self.works.push(Work::Nest(step.into(), Spread { lanes, has_parts: false, is_wide }));
            return route;
        }
        let (part, element) =
            (Loop { label: PART, extent: parts }, if is_wide { step.element.widened() } else { step.element });
        let kept = [part].into_iter().chain(step.kept.clone()).collect::<crate::program::Loops>();
        let partial = self.add(&kept, element);
        let first = Step { kept, output: partial.clone(), element, scale: None, accumulates: false, ..step.clone() };
        let last = Step { reduced: [part][..].into(), inputs: smallvec::smallvec![partial], body: Body::Copy, ..step };
        let last_lanes = lanes_and_parts(&last).0;
        self.works.push(Work::Nest(first.into(), Spread { lanes, has_parts: true, is_wide }));
        self.works.push(Work::Nest(last.into(), Spread { lanes: last_lanes, has_parts: false, is_wide }));
        "reduction in two passes"
    }
}
