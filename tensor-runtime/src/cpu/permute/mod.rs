//! Copies between any two layouts, with a scale.

mod blocks;
pub(super) mod copy;
pub(super) mod shuffle;
mod square;
mod transpose;
pub(super) mod zero;

use super::axis::{Axis, Offsets, fuse, sort, volume};
use super::context::{Context, Preparation};
use super::finish::Finish;
use super::simd::Isa;
use super::step::{Array, Mode};
use super::threads::{Refused, Team};
use super::traffic::LINE_BYTES;
use super::tuning::TUNING;
use blocks::Blocks;
use copy::{Patch, Run, Side};

/// A prepared copy of the first operand. That is the destination itself, with the same strides, or disjoint from it.
#[derive(Clone, Copy)]
pub(super) struct Permutation<'a> {
    /// Where the arrays start, once every loop runs forwards in the destination.
    start: Offsets,
    way: Way<'a>,
}

#[derive(Clone, Copy)]
enum Way<'a> {
    Run(Run),
    Small(&'a [Side<'a>; 3]),
    Blocks(&'a Blocks<'a>),
}

impl<'a> Permutation<'a> {
    /// Whether a large copy goes straight from array to array about as fast as memory allows.
    ///
    /// Arrays with the same strides count too, because they may be one and the same.
    #[inline(never)]
    pub fn is_fast(mode: Mode, axes: &[Axis]) -> bool {
        let size = mode.float(mode.c).size();
        let is_dense = |array| axes.iter().any(|axis| axis.stride(array) == 1 && axis.extent * size >= LINE_BYTES / 2);
        match axes.iter().find(|axis| axis.c == 1 && matches!(axis.a, 0 | 1)) {
            _ if axes.iter().all(|axis| axis.a == axis.c) => true,
            Some(run) => run.extent * size >= 2 * LINE_BYTES,
            None => is_dense(0) && is_dense(2) && volume(axes).saturating_mul(size) <= TUNING.transposed_bytes,
        }
    }

    /// No axis is empty.
    pub fn new(step: &mut Preparation<'_, 'a>, axes: &mut [Axis]) -> Self {
        let (elements, size, mut start) = (volume(axes), step.mode.float(step.mode.c).size(), Offsets::default());
        for axis in axes.iter_mut().filter(|axis| axis.c < 0) {
            start = start + axis.reverse();
        }
        sort(axes, |axis| axis.c as usize);
        let (axes, cycles) = (&*fuse(axes), elements / 8 * size);
        let most = if step.mode.is_plain() { TUNING.small_copy } else { TUNING.small_permutation };
        let is_short = |axis: &Axis| axis.extent <= TUNING.small_permutation_side && axis.a != 0;
        if matches!(axes.len(), 0 | 2 | 3) && elements <= most && axes.iter().all(is_short) {
            let mut sides = [Side::POINT; 3];
            for (side, &Axis { extent, a, c, .. }) in sides.iter_mut().zip(axes.iter().rev()) {
                *side = Side { from: step.room.multiples(extent, a), to: step.room.multiples(extent, c) };
            }
            return Self { start, way: Way::Small(step.room.keep(sides)) };
        }
        // Part of a vector cannot be read back while its neighbour is still being stored.
        let shortest = TUNING.least_lanes.max(if step.mode.accumulates { LINE_BYTES / size } else { 0 });
        let (run, rest) = match axes {
            [rest @ .., last] if last.c == 1 && matches!(last.a, 0 | 1) && last.extent >= shortest => (*last, rest),
            all => (Axis::UNIT, all),
        };
        if rest.is_empty() && run.extent > 1 && cycles < TUNING.thread_cycles {
            return Self { start, way: Way::Run(Run { length: run.extent, repeats: run.a == 0 }) };
        }
        let blocks = Blocks::new(step, run, rest, cycles);
        Self { start, way: Way::Blocks(step.room.keep(blocks)) }
    }

    pub fn name(&self) -> &'static str {
        match self.way {
            Way::Run(_) => "one run",
            Way::Small(_) => "one block",
            Way::Blocks(blocks) => blocks.name(),
        }
    }

    /// Finishes each element of `a` into `c`.
    ///
    /// # Safety
    /// That of [`Prepared::run`](super::Prepared::run).
    #[inline(never)]
    pub unsafe fn run(
        &self,
        context: &Context<'_>,
        isa: Isa,
        a: Array,
        c: Array,
        finish: &Finish,
    ) -> Result<(), Refused> {
        let (from, to) = (a.at(self.start.a), c.at(self.start.c));
        let line = Patch { from, to, outer: Side::POINT, inner: Side::POINT };
        // SAFETY: the caller's contract, and blocks share no element of the destination.
        unsafe {
            match self.way {
                Way::Run(run) => line.runs(isa, run, finish),
                Way::Small(&sides) => copy::block(isa, from, to, sides, finish),
                Way::Blocks(blocks) => match (Team::gather(context, blocks.needs)?, blocks.whole) {
                    (Team { threads: 1, .. }, Some(run)) => line.runs(isa, run, finish),
                    (team, _) => {
                        team.for_ranges(blocks.count(), &|_, range| blocks.run(isa, [from, to], finish, range))
                    }
                },
            }
        }
        Ok(())
    }
}
