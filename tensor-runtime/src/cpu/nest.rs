//! Cutting a step's loops into blocks.
//!
//! A block is the product of a few *spans*. A span is some axes taken as one, fastest first, and is
//! addressed through a table of offsets, so that ten axes of extent 2 cost what one long axis does.
//! Only its slowest axis is cut, so a short block at an edge uses the start of the same table.

use super::axis::{Axis, MAX_AXES, Offsets};
use super::table::{Room, Table};
use core::mem::MaybeUninit;

/// The most spans in a block.
const SPANS: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Loop {
    axis: Axis,
    span: usize,
    /// How many of the axis's positions one block takes.
    block: usize,
}

/// The loops of a step, each with its share of a block. An axis is summed if it stands still in `c`.
#[derive(Clone, Copy)]
pub(super) struct Nest<L> {
    loops: L,
    /// The length of each span in a whole block.
    pub lengths: [usize; SPANS],
}

/// A nest that is still being cut.
pub(super) type Cutting<'a> = Nest<Table<'a, Loop>>;

/// A nest that is complete.
pub(super) type Cut<'a> = Nest<&'a [Loop]>;

impl<'a> Cutting<'a> {
    /// A nest with room for so many `loops`.
    #[inline(always)]
    pub fn new(room: &mut Room<'a>, loops: usize) -> Self {
        Self { loops: room.table(loops), lengths: [1; SPANS] }
    }

    #[inline(always)]
    pub fn finish(self) -> Cut<'a> {
        Nest { loops: self.loops.into_slice(), lengths: self.lengths }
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
}

impl Cut<'_> {
    /// The offsets of `span`'s positions in `a`, `b` or `c`.
    pub fn table<'a>(&self, room: &mut Room<'a>, span: usize, array: usize) -> &'a [isize] {
        let mut loops = self.loops.iter().filter(|each| each.span == span && each.block > 1);
        let (first, length) = (loops.next().map_or(0, |first| first.axis.stride(array)), self.lengths[span]);
        if loops.next().is_none() || !self.moves(span, array) {
            return room.multiples(length, first);
        }
        let mut table = room.table(length);
        table.push(0);
        for each in self.loops.iter().filter(|each| each.span == span && each.block > 1) {
            table.repeat(each.block, each.axis.stride(array));
        }
        table.into_slice()
    }

    /// The axes of a whole block.
    pub fn block(&self) -> impl Iterator<Item = Axis> {
        self.loops.iter().filter(|each| each.block > 1).map(|each| Axis { extent: each.block, ..each.axis })
    }

    /// Whether `a`, `b` or `c` moves along `span` within a block.
    pub fn moves(&self, span: usize, array: usize) -> bool {
        self.loops.iter().any(|each| each.span == span && each.block > 1 && each.axis.stride(array) != 0)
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

    /// A copy in `memory` whose blocks are halved along kept axes, in the first of `spans` that allows it, until there
    /// are `wanted` of them. No sum changes its order, and each table is still right as far as it is used.
    pub fn divided<'m>(
        &self,
        memory: &'m mut [MaybeUninit<Loop>; MAX_AXES],
        spans: &[usize],
        wanted: usize,
    ) -> Cut<'m> {
        let (mut loops, mut lengths) = (Table::over(memory), self.lengths);
        loops.extend(self.loops.iter().copied());
        for &span in spans {
            while (Nest { loops: &*loops, lengths }).counts()[0] < wanted {
                let slowest = loops.iter_mut().rfind(|each| each.span == span && each.block > 1);
                let Some(each) = slowest.filter(|each| each.axis.c != 0) else { break };
                let half = each.block.div_ceil(2);
                lengths[span] = lengths[span] / each.block * half;
                each.block = half;
            }
        }
        Nest { loops: loops.into_slice(), lengths }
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
pub(super) struct Wheel {
    /// From block to block.
    axis: Axis,
    index: usize,
    span: usize,
    /// The span's length in a whole block and in the last, if they differ.
    edge: Option<[usize; 2]>,
}

/// A position among the blocks of a [`Nest`]. Summed axes turn fastest.
pub(super) struct Cursor<'a> {
    wheels: Table<'a, Wheel>,
    /// Where this block starts.
    pub origin: Offsets,
    /// The length of each span in this block.
    pub lengths: [usize; SPANS],
}

impl<'a> Cursor<'a> {
    /// A cursor at block `position`. Moves between blocks turn faster the shorter they are in `a`, `b` or `c`.
    #[inline]
    pub fn new(
        memory: &'a mut [MaybeUninit<Wheel>; MAX_AXES],
        nest: &Cut<'_>,
        array: usize,
        mut position: usize,
    ) -> Self {
        let (mut wheels, mut origin, mut lengths) = (Table::over(memory), Offsets::default(), nest.lengths);
        for each in nest.loops.iter().filter(|each| each.block < each.axis.extent) {
            let (extent, Offsets { a, b, c }) = (each.count(), each.axis.at(each.block));
            let (whole, last) = (nest.lengths[each.span], each.axis.extent - (extent - 1) * each.block);
            let edge = (last != each.block).then(|| [whole, whole / each.block * last]);
            wheels.push(Wheel { axis: Axis { extent, a, b, c }, index: 0, span: each.span, edge });
            let rank = |wheel: &Wheel| (wheel.axis.c != 0, wheel.axis.stride(array).unsigned_abs());
            for index in (1..wheels.len()).rev() {
                if rank(&wheels[index - 1]) > rank(&wheels[index]) {
                    wheels.swap(index - 1, index);
                }
            }
        }
        for wheel in wheels.iter_mut() {
            if position == 0 {
                break;
            }
            (wheel.index, position) = (position % wheel.axis.extent, position / wheel.axis.extent);
            origin = origin + wheel.axis.at(wheel.index);
            wheel.measure(&mut lengths);
        }
        Self { wheels, origin, lengths }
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
