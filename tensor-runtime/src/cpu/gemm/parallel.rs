//! Sharing a product among threads. Each takes whole sums, and packs for itself, so none waits.

use super::blocked::{self, Part};
use super::machine::Tuned;
use super::plan::Plan;
use super::problem::Problem;
use super::tile::NR;
use crate::cpu::axis::volume;
use crate::cpu::context::Context;
use crate::cpu::threads::{self, Shared};

/// The side of a part, in elements, above which packing its operands once more costs next to nothing.
const AMPLE_SIDE: usize = 1024;

/// Runs the whole plan, on as many threads as pay.
///
/// # Safety
/// That of [`blocked::run`].
#[inline]
pub(super) unsafe fn run<R: Tuned>(context: &Context<'_>, plan: &Plan<'_, R>, problem: &Problem<R>) {
    let (batch, whole) = (volume(plan.batch), plan.whole);
    let per_sum = whole.kc.saturating_mul(plan.mode.b.width()).saturating_add(4);
    let threads = threads::count(context, (batch * whole.mc).saturating_mul(whole.nc).saturating_mul(per_sum));
    // SAFETY: the caller's contract.
    unsafe {
        if threads == 1 {
            blocked::run(context, plan, problem, &Part { batch: 0..batch, rows: 0..whole.mc, columns: 0..whole.nc })
        } else {
            share(context, threads, plan, problem)
        }
    }
}

/// One of the three ways in which the destination can be cut.
#[derive(Clone, Copy)]
struct Side {
    length: usize,
    /// Parts begin at multiples of this.
    unit: usize,
    /// The elements in one position.
    weight: usize,
    parts: usize,
}

impl Side {
    fn units(self) -> usize {
        self.length.div_ceil(self.unit)
    }

    /// The elements along a part's side after a further cut into `factor`, less what is lost when
    /// the parts come out unequal.
    fn appeal(self, factor: usize) -> usize {
        let (units, parts) = (self.units(), self.parts * factor);
        let weight = if units.is_multiple_of(parts) || units >= 8 * parts { self.weight } else { 1 };
        (units / parts * self.unit).saturating_mul(weight)
    }

    fn range(self, part: usize) -> core::ops::Range<usize> {
        let (each, extra) = (self.units() / self.parts, self.units() % self.parts);
        let bound = |part: usize| self.length.min((part * each + part.min(extra)) * self.unit);
        bound(part)..bound(part + 1)
    }
}

#[inline(never)]
unsafe fn share<R: Tuned>(context: &Context<'_>, threads: usize, plan: &Plan<'_, R>, problem: &Problem<R>) {
    let side = |length, unit, weight| Side { length, unit, weight, parts: 1 };
    let mut sides = [
        side(volume(plan.batch), 1, 4 * AMPLE_SIDE),
        side(plan.whole.mc, plan.machine.mr, plan.machine.lanes >> plan.mode.a.shift()),
        side(plan.whole.nc, NR, 1),
    ];
    let mut cut = |factor: usize, least: usize| {
        if let Some(side) = sides.iter_mut().max_by_key(|side| side.appeal(factor)) {
            side.parts *= if side.appeal(factor) >= least { factor } else { 1 };
        }
    };
    let mut left = threads;
    for factor in 2..=threads {
        while left.is_multiple_of(factor) {
            cut(factor, 1);
            left /= factor;
        }
    }
    // More parts than threads, where they are nearly free, even out cores of unequal speed.
    (0..3).for_each(|_| cut(2, AMPLE_SIDE));

    let [batch, rows, columns] = sides;
    // SAFETY: parts share no element of the destination, and only read the rest.
    let shared = unsafe { Shared::new((plan, problem)) };
    threads::for_each(context, threads, batch.parts * rows.parts * columns.parts, &|context, task| {
        let (plan, problem) = *shared.get();
        let part = Part {
            batch: batch.range(task / columns.parts / rows.parts),
            rows: rows.range(task / columns.parts % rows.parts),
            columns: columns.range(task % columns.parts),
        };
        // SAFETY: the caller's contract.
        unsafe { blocked::run(context, plan, problem, &part) }
    });
}
