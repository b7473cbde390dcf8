//! Cutting a step's loops into blocks.
//!
//! A block is the product of a few *spans*. A span is some axes taken as one, fastest first, and is
//! addressed through a table of offsets, so that ten axes of extent 2 cost what one long axis does.
//! Only its slowest axis is cut, so a short block at an edge uses the start of the same table.

use super::list::List;
use crate::cpu::axis::{Axis, Offsets};
use crate::cpu::context::Context;
use crate::cpu::threads;
use core::ops::Range;

/// More axes than this, each of extent 2 or more, are more work than `usize` can count.
pub(super) const MAX_AXES: usize = usize::BITS as usize;

/// The most spans in a block.
const SPANS: usize = 4;

/// The axes of a step that move.
pub(super) type Axes = List<Axis, MAX_AXES>;

#[derive(Clone, Copy)]
struct Loop {
    axis: Axis,
    span: usize,
    /// How many of the axis's positions one block takes.
    block: usize,
}

/// The loops of a step, each with its share of a block. An axis is summed if it stands still in `c`.
pub(super) struct Nest {
    loops: List<Loop, MAX_AXES>,
    /// The length of each span in a whole block.
    pub lengths: [usize; SPANS],
}

impl Nest {
    #[inline(always)]
    pub fn new() -> Self {
        Self { loops: List::new(), lengths: [1; SPANS] }
    }

    /// Adds as much of `axis` to `span` as keeps it within `limit`, and tells whether that is all
    /// of it. If it is not, the span must take no more. Pieces are even, and where they can be,
    /// multiples of `multiple`.
    #[inline]
    pub fn extend(&mut self, span: usize, axis: Axis, limit: usize, multiple: usize) -> bool {
        let length = self.lengths[span];
        let mut block = axis.extent;
        if block.saturating_mul(length) > limit {
            let room = (limit / length).max(1);
            let multiple = multiple >> length.trailing_zeros().min(multiple.trailing_zeros());
            let even = axis.extent.div_ceil(axis.extent.div_ceil(room));
            block = even.next_multiple_of(multiple).min(room);
        }
        self.loops.push(Loop { axis, span, block });
        self.lengths[span] *= block;
        block == axis.extent
    }

    /// Makes `span` from the leading `axes`, up to `limit`. The others run outside the block.
    #[inline]
    pub fn fill(&mut self, span: usize, axes: &[Axis], mut limit: usize, multiple: usize) {
        for &axis in axes {
            if !self.extend(span, axis, limit, multiple) {
                limit = 0;
            }
        }
    }

    /// Adds an axis that runs outside the block.
    #[inline]
    pub fn outside(&mut self, axis: Axis) {
        self.loops.push(Loop { axis, span: 0, block: 1 });
    }

    /// Fills `table` with the offsets of `span`'s positions, in the array that `stride` picks.
    #[inline]
    pub fn table<const N: usize>(&self, span: usize, stride: impl Fn(&Axis) -> isize, table: &mut List<isize, N>) {
        table.ramp(1, 0);
        for each in self.loops.iter().filter(|each| each.span == span && each.block > 1) {
            table.repeat(each.block, stride(&each.axis));
        }
    }

    /// The axes of a whole block.
    pub fn block(&self) -> impl Iterator<Item = Axis> {
        self.loops.iter().filter(|each| each.block > 1).map(|each| Axis { extent: each.block, ..each.axis })
    }

    /// Whether the array that `stride` picks moves along `span` within a block.
    pub fn moves(&self, span: usize, stride: impl Fn(&Axis) -> isize) -> bool {
        self.loops.iter().any(|each| each.span == span && each.block > 1 && stride(&each.axis) != 0)
    }

    /// How many blocks the kept axes make, and how many the summed axes make within each.
    #[inline]
    pub fn counts(&self) -> [usize; 2] {
        let mut counts = [1; 2];
        for each in self.loops.iter().filter(|each| each.block < each.axis.extent) {
            counts[usize::from(each.axis.c == 0)] *= each.count();
        }
        counts
    }

    /// Halves blocks along kept axes, in the first of `spans` that allows it, until there are
    /// `wanted` of them. No sum changes its order.
    pub fn divide(&mut self, spans: &[usize], wanted: usize) {
        for &span in spans {
            while self.counts()[0] < wanted {
                let slowest = self.loops.iter_mut().rfind(|each| each.span == span && each.block > 1);
                let Some(each) = slowest.filter(|each| each.axis.c != 0) else { break };
                let half = each.block.div_ceil(2);
                self.lengths[span] = self.lengths[span] / each.block * half;
                each.block = half;
            }
        }
    }
}

impl Loop {
    #[inline(always)]
    fn count(&self) -> usize {
        if self.block == 1 { self.axis.extent } else { self.axis.extent.div_ceil(self.block) }
    }
}

/// One loop over blocks.
#[derive(Clone, Copy)]
struct Wheel {
    /// From block to block.
    axis: Axis,
    index: usize,
    span: usize,
    /// The span's length in a whole block and in the last, if they differ.
    edge: Option<[usize; 2]>,
}

/// A position among the blocks of a [`Nest`]. Summed axes turn fastest.
pub(super) struct Cursor {
    wheels: List<Wheel, MAX_AXES>,
    /// Where this block starts.
    pub origin: Offsets,
    /// The length of each span in this block.
    pub lengths: [usize; SPANS],
}

impl Cursor {
    #[inline(always)]
    pub fn new(nest: &Nest) -> Self {
        Self { wheels: List::new(), origin: Offsets::default(), lengths: nest.lengths }
    }

    /// Moves a new cursor to block `position`. Steps between blocks with a lower `key` turn faster.
    #[inline]
    pub fn start(&mut self, nest: &Nest, key: impl Fn(&Axis) -> usize, mut position: usize) {
        for each in nest.loops.iter().filter(|each| each.block < each.axis.extent) {
            let (extent, Offsets { a, b, c }) = (each.count(), each.axis.at(each.block));
            let (whole, last) = (nest.lengths[each.span], each.axis.extent - (extent - 1) * each.block);
            let edge = (last != each.block).then(|| [whole, whole / each.block * last]);
            self.wheels.push(Wheel { axis: Axis { extent, a, b, c }, index: 0, span: each.span, edge });
            let rank = |wheel: &Wheel| (wheel.axis.c != 0, key(&wheel.axis));
            for index in (1..self.wheels.len()).rev() {
                if rank(&self.wheels[index - 1]) > rank(&self.wheels[index]) {
                    self.wheels.swap(index - 1, index);
                }
            }
        }
        for wheel in self.wheels.iter_mut() {
            if position == 0 {
                break;
            }
            (wheel.index, position) = (position % wheel.axis.extent, position / wheel.axis.extent);
            self.origin = self.origin + wheel.axis.at(wheel.index);
            wheel.measure(&mut self.lengths);
        }
    }

    /// Moves to the next block, or from the last to the first.
    #[inline]
    pub fn advance(&mut self) {
        for wheel in self.wheels.iter_mut() {
            let wraps = wheel.index + 1 == wheel.axis.extent;
            self.origin = self.origin + wheel.axis.at(if wraps { wheel.index.wrapping_neg() } else { 1 });
            wheel.index = if wraps { 0 } else { wheel.index + 1 };
            wheel.measure(&mut self.lengths);
            if !wraps {
                break;
            }
        }
    }
}

impl Wheel {
    #[inline(always)]
    fn measure(&self, lengths: &mut [usize; SPANS]) {
        if let Some(edge) = self.edge {
            lengths[self.span] = edge[usize::from(self.index + 1 == self.axis.extent)];
        }
    }
}

/// Calls `task` with ranges that cover `0..blocks`, on `threads` threads.
#[inline]
pub(super) fn share(
    context: &Context<'_>,
    threads: usize,
    blocks: usize,
    task: &(dyn Fn(&Context<'_>, Range<usize>) + Sync),
) {
    if threads == 1 {
        return task(context, 0..blocks);
    }
    // A few ranges for each thread make up for one that starts late.
    let size = blocks.div_ceil(8 * threads);
    threads::for_each(context, threads, blocks.div_ceil(size), &|context, index| {
        task(context, index * size..blocks.min((index + 1) * size));
    });
}
