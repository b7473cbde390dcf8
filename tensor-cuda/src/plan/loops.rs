//! Sorts and fuses the loops of a step.

use crate::program::{Access, Loop, Loops, Step, Strides};
use std::cmp::Reverse;

/// In the order in which `access` stores them, and then those that it lacks.
pub(super) fn slowest_first(loops: &[Loop], access: &Access) -> Loops {
    let mut sorted = Loops::from(loops);
    sorted.sort_by_key(|own| Reverse(access.distance(own.label)));
    sorted
}

/// Whether `outer` goes on where `inner` ends.
pub(super) fn continues(strides: &Strides, outer: Loop, inner: Loop) -> bool {
    strides.of(inner.label).checked_mul(inner.extent as isize) == Some(strides.of(outer.label))
}

/// Orders the kept loops as the output is stored and the reduced ones as the largest input is, and fuses neighbours.
pub(super) fn simplify(step: &mut Step) {
    step.kept = slowest_first(&step.kept, &step.output);
    if let Some(input) = step.largest_input() {
        step.reduced = slowest_first(&step.reduced, input);
    }
    let (kept, reduced) = (std::mem::take(&mut step.kept), std::mem::take(&mut step.reduced));
    (step.kept, step.reduced) = (fused(step, kept), fused(step, reduced));
}

fn fused(step: &mut Step, loops: Loops) -> Loops {
    let mut fused = Loops::new();
    for mut inner in loops {
        if let Some(&outer) = fused.last()
            && let Some(extent) = outer.extent.checked_mul(inner.extent).filter(|&extent| extent <= isize::MAX as usize)
            && all_continue(step, outer, inner)
        {
            step.each_access_mut(&mut |access| {
                access.strides.remove(outer.label);
                access.edges.iter_mut().for_each(|edge| edge.steps.remove(outer.label));
            });
            (_, inner.extent) = (fused.pop(), extent);
        }
        fused.push(inner);
    }
    fused
}

fn all_continue(step: &Step, outer: Loop, inner: Loop) -> bool {
    let mut all = true;
    step.each_access(&mut |access| {
        all &= access
            .edges
            .iter()
            .map(|edge| &edge.steps)
            .chain([&access.strides])
            .all(|own| continues(own, outer, inner));
    });
    all
}
