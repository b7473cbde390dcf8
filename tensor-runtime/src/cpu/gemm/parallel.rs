//! Sharing a product among threads. Each takes whole sums, and packs for itself, so none waits.

use super::blocked::{self, Part};
use super::blocking::Blocking;
use super::tile::NR;
use crate::cpu::axis::volume;
use crate::cpu::context::Context;
use crate::cpu::step::Step;
use crate::cpu::threads::{Refused, Team};
use crate::cpu::tuning::TUNING;

impl Blocking<'_> {
    /// Runs the whole product, on as many threads as pay.
    ///
    /// # Safety
    /// That of [`Prepared::run`](crate::cpu::Prepared::run).
    #[inline(never)]
    pub unsafe fn run(&self, context: &Context<'_>, step: &Step) -> Result<(), Refused> {
        let team = Team::gather(context, self.needs)?;
        // SAFETY: the caller's contract.
        unsafe {
            if team.threads == 1 {
                let all = Part { batch: 0..volume(self.batch), rows: 0..self.whole.mc, columns: 0..self.whole.nc };
                team.for_each(1, &|buffer, _| blocked::run(self, step, buffer, &all));
            } else {
                share(team, self, step);
            }
        }
        Ok(())
    }
}

/// One of the three ways in which the destination can be cut.
#[derive(Clone, Copy)]
struct Edge {
    length: usize,
    /// Parts begin at multiples of this.
    unit: usize,
    /// The elements in one position.
    weight: usize,
    parts: usize,
}

impl Edge {
    fn units(self) -> usize {
        self.length.div_ceil(self.unit)
    }

    /// The elements along a part's edge after a further cut into `factor`, less what is lost when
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
unsafe fn share(team: Team<'_>, blocking: &Blocking<'_>, step: &Step) {
    let edge = |length, unit, weight| Edge { length, unit, weight, parts: 1 };
    let mut edges = [
        edge(volume(blocking.batch), 1, 4 * TUNING.ample_side),
        edge(blocking.whole.mc, blocking.machine.mr, blocking.machine.lanes >> blocking.mode.a.shift()),
        edge(blocking.whole.nc, NR, 1),
    ];
    let mut cut = |factor: usize, least: usize| {
        if let Some(edge) = edges.iter_mut().max_by_key(|edge| edge.appeal(factor)) {
            edge.parts *= if edge.appeal(factor) >= least { factor } else { 1 };
        }
    };
    let mut left = team.threads;
    for factor in 2..=team.threads {
        while left.is_multiple_of(factor) {
            cut(factor, 1);
            left /= factor;
        }
    }
    // More parts than threads, where they are nearly free, even out cores of unequal speed.
    (0..3).for_each(|_| cut(2, TUNING.ample_side));

    let [batch, rows, columns] = edges;
    let task = |buffer, task: usize| {
        let part = Part {
            batch: batch.range(task / columns.parts / rows.parts),
            rows: rows.range(task / columns.parts % rows.parts),
            columns: columns.range(task % columns.parts),
        };
        // SAFETY: the caller's contract.
        unsafe { blocked::run(blocking, step, buffer, &part) }
    };
    // SAFETY: parts share no element of the destination, and only read the rest.
    unsafe { team.for_each(batch.parts * rows.parts * columns.parts, &task) }
}
