//! Large steps whose time goes into moving memory, a block at a time through buffers in the second-level cache.
//!
//! Memory is fast only in long runs, and kernels only along vectors, and the axes that give one need not give the other.
//! So a block is cut to have long runs in every array, and is rearranged in registers on its way in and out. In between
//! it is a small step with the layout that its kernel likes best. A permutation is a block with no kernel.

mod block;
mod layout;
mod runs;
mod stages;

use super::axis::{Axis, MAX_AXES, Offsets, sort, volume};
use super::context::{Context, Preparation};
use super::finish::Finish;
use super::gemm::Small;
use super::permute::shuffle::Shuffle;
use super::simd::Isa;
use super::step::{Array, Mode, Step, Storage};
use super::stream::PASS_ROOM_BYTES;
use super::table::{Room, Table};
use super::threads::{Needs, Refused, Team};
use super::traffic::{self, Distance};
use super::tuning::TUNING;
use crate::scalar::FloatKind;
use block::{Extents, Model, Role};
use core::ops::Range;
use layout::{Home, Layout, buffer_bytes};
use stages::Stages;

/// How many kinds of block a thread keeps the stages of, at most.
const KINDS: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Staged<'a> {
    /// Where the arrays start, once every loop runs forwards in the destination.
    start: Offsets,
    /// Blocks follow each other fastest along the first.
    axes: &'a [Axis],
    extents: &'a Extents,
    isa: Isa,
    model: Model,
    layout: Layout,
    /// The bytes in the buffers of `a`, `b`, the kernel's result, that in the destination's order, and the kernel's own.
    buffers: [usize; 5],
    /// The most that the stages of one kind of block take.
    stage_bytes: usize,
    pub needs: Needs,
}

/// A block, by where it starts and by the axes along which it is the short last one.
#[derive(Clone, Copy)]
struct Place {
    origin: Offsets,
    short: u64,
}

impl<'a> Staged<'a> {
    /// Whether a step with these loops can be staged, and is large enough to gain by it.
    #[inline(always)]
    pub fn takes(step: &Preparation<'_, '_>, axes: &[Axis]) -> bool {
        // A small step's first call should not wait for the code here to load.
        volume(axes) >= TUNING.staged_step_bytes / (3 * FloatKind::C64.size()) && Self::takes_large(step, axes)
    }

    #[inline(never)]
    fn takes_large(step: &Preparation<'_, '_>, axes: &[Axis]) -> bool {
        let Model { bytes, sizes, multiplies, .. } = Model::new(step.mode, axes, step.host.isa.vector_bytes());
        step.host.has_heap
            && if multiplies { !step.mode.widens() } else { sizes[0] == sizes[2] }
            && bytes.into_iter().fold(0, usize::saturating_add) >= TUNING.staged_step_bytes
            && axes.iter().any(|axis| axis.c.unsigned_abs() == 1)
    }

    /// No axis has extent 0 or 1, and the step is one that it [takes](Self::takes).
    #[inline(never)]
    pub fn new(step: &mut Preparation<'_, 'a>, axes: &mut [Axis]) -> &'a Self {
        let (isa, mut start) = (step.host.isa, Offsets::default());
        for axis in axes.iter_mut().filter(|axis| if axis.c == 0 { axis.a < 0 } else { axis.c < 0 }) {
            start = start + axis.reverse();
        }
        let mut model = Model::new(step.mode, axes, isa.vector_bytes());
        sort(axes, |axis| {
            !((usize::from(axis.c != 0) << (usize::BITS - 1)) | axis.stride(model.larger_operand()).unsigned_abs())
        });
        let extents = model.block(axes, TUNING.staged_bytes * if isa.vector_bytes() == 64 { 2 } else { 1 });
        let mut layout =
            if model.multiplies { Layout::choose(isa, &model, axes, &extents) } else { Layout::of_copy(&model) };
        if layout.role == Role::Column {
            step.swap(axes);
            (model, layout.role) = (Model::new(step.mode, axes, isa.vector_bytes()), Role::Row);
            (start.a, start.b) = (start.b, start.a);
            layout.homes.swap(0, 1);
        }

        let ([a, b, c], [home_a, home_b, home_c]) = (model.parts(axes, &extents), layout.homes);
        let is_used = [
            home_a != Home::InPlace && model.multiplies,
            home_b != Home::InPlace,
            home_c != Home::InPlace,
            home_c == Home::Rearranged && !model.writes_directly,
        ];
        let [a, b, sums, ordered] =
            [0, 1, 2, 3].map(|index| if is_used[index] { buffer_bytes([a, b, c, c][index]) } else { 0 });
        let buffers = [a, b, sums, ordered, if model.multiplies { TUNING.stack_buffer_bytes } else { 0 }];
        let [_, rows, columns, depth] = Model::volumes(axes, &extents).map(|volume| volume as usize);
        let lanes: usize = layout.lanes.iter().map(|index| extents[index] as usize).product();
        // A short block may have few lanes left, but no more runs.
        let vectors = rows / lanes * (lanes * model.sizes[0]).div_ceil(16);
        let tables = if layout.role == Role::Row && columns > 1 {
            Small::room_bytes(vectors, columns, depth, axes.len())
        } else {
            0
        };
        let stage_bytes = 3 * Shuffle::room_bytes(axes.len())
            + size_of_val(axes)
            + size_of::<Stages<'_>>()
            + tables.max(PASS_ROOM_BYTES);
        let traffic = model.bytes.into_iter().fold(0, usize::saturating_add) / 8;
        let needs = Needs {
            cycles: traffic.max(layout.cycles as usize),
            buffer_bytes: buffers.iter().sum::<usize>() + stage_bytes + TUNING.staged_spare_bytes,
        };
        let (axes, extents) = (&*step.room.copy(axes), step.room.keep(extents));
        step.room.keep(Self { start, axes, extents, isa, model, layout, buffers, stage_bytes, needs })
    }

    /// Whether the step is a product or a sum, and not a copy of its first operand.
    pub fn multiplies(&self) -> bool {
        self.model.multiplies
    }

    pub fn name(&self) -> &'static str {
        match self.layout.role {
            _ if !self.multiplies() => "staged copies",
            Role::Batch => "staged blocks, with vectors across the batch",
            Role::Summed => "staged blocks, with vectors along the sum",
            Role::Row | Role::Column => "staged blocks",
        }
    }

    /// How many blocks the kept axes make, and how many the summed axes make within each.
    fn counts(&self) -> [usize; 2] {
        let mut counts = [1; 2];
        for (axis, &extent) in self.axes.iter().zip(self.extents) {
            counts[usize::from(axis.c == 0)] *= axis.extent.div_ceil(extent as usize);
        }
        counts
    }

    /// The block at this position. After the last comes the first.
    fn place(&self, mut position: usize) -> Place {
        let mut place = Place { origin: self.start, short: 0 };
        for (index, (axis, extent)) in self.axes.iter().zip(self.extents.map(|extent| extent as usize)).enumerate() {
            if extent < axis.extent {
                let count = axis.extent.div_ceil(extent);
                let first = position % count * extent;
                place.short |= u64::from(first + extent > axis.extent) << index;
                (place.origin, position) = (place.origin + axis.at(first), position / count);
            }
        }
        place
    }

    /// # Safety
    /// That of [`Prepared::run`](super::Prepared::run).
    #[inline(never)]
    pub unsafe fn run(&self, context: &Context<'_>, step: &Step) -> Result<(), Refused> {
        let team = Team::gather(context, self.needs)?;
        // SAFETY: the caller's contract, and no two tasks share an element of the destination.
        unsafe { team.for_ranges(self.counts()[0], &|buffer, tasks| self.run_tasks(step, buffer, tasks)) };
        Ok(())
    }

    /// Each task is a block of the destination, with all its sums.
    ///
    /// # Safety
    /// That of [`Staged::run`], and `buffer` is as its needs describe it.
    #[inline(never)]
    unsafe fn run_tasks(&self, step: &Step, mut buffer: *mut u8, tasks: Range<usize>) {
        let [buffer_a, buffer_b, sums, ordered, for_kernel] = self.buffers.map(|bytes| {
            buffer = buffer.wrapping_add(bytes);
            buffer.wrapping_sub(bytes)
        });
        // SAFETY: the caller's contract.
        let mut kinds = unsafe { Kinds::new(self, buffer) };
        let (homes, depth, distance) = (self.layout.homes, self.counts()[1], Distance::of(self.model.bytes[2]));
        let mut held = [None; 2];
        let finish = match (self.multiplies(), step.mode) {
            (true, Mode { accumulates, .. }) => Finish { accumulates, ..Finish::COPY },
            (false, Mode { a, accumulates, .. }) => {
                Finish { scale: step.scale, conjugates: a == Storage::Conjugate, accumulates }
            }
        };
        let mut next = self.place(tasks.start * depth);
        for position in tasks.start * depth..tasks.end * depth {
            let Place { origin, short } = core::mem::replace(&mut next, self.place(position + 1));
            let (mut block, coming) = (step.at(origin), step.at(next.origin));
            block.mode.accumulates = position % depth > 0 || step.mode.accumulates && homes[2] == Home::InPlace;
            let (stages, destination) = (kinds.stages(short, block.mode), block.arrays()[2]);
            block.c = if homes[2] == Home::InPlace { block.c } else { sums };
            let buffers = [if self.multiplies() { buffer_a } else { block.c }, buffer_b];
            for (array, (start, coming)) in [(&mut block.a, coming.a), (&mut block.b, coming.b)].into_iter().enumerate()
            {
                let Some(fetch) = stages.fetches[array] else { continue };
                // Writing a copy out may change its buffer.
                if held[array].replace((*start, short)) != Some((*start, short)) || !self.multiplies() {
                    let is_far = Distance::of(self.model.bytes[array]) == Distance::Far;
                    let ahead = if is_far { coming.addr().wrapping_sub(start.addr()) as isize } else { 0 };
                    // SAFETY: the caller's contract, and the stages are those of this block.
                    unsafe { fetch.run(*start, buffers[array], ahead) };
                }
                *start = buffers[array];
            }
            // SAFETY: as above. The kernel has written all of `sums` by the last block of a task.
            unsafe {
                stages.kernel.run(&block, for_kernel);
                if (position + 1).is_multiple_of(depth) {
                    let target = if stages.runs.is_some() { ordered } else { destination.start };
                    let start =
                        stages.rearrangement.inspect(|shuffle| shuffle.run(sums, target, 0)).map_or(sums, |_| target);
                    stages.runs.inspect(|runs| {
                        runs.write(self.isa, Array { start, ..destination }, destination, &finish, distance)
                    });
                }
            }
        }
        traffic::settle();
    }
}

/// The stages of the kinds of block that a thread has met. When they fill their memory, all are forgotten.
struct Kinds<'a> {
    staged: &'a Staged<'a>,
    memory: *mut u8,
    room: Room<'a>,
    known: Table<'a, (u64, Mode, &'a Stages<'a>)>,
}

impl<'a> Kinds<'a> {
    /// # Safety
    /// `memory` is what follows the buffers, and is the caller's own during `'a`.
    unsafe fn new(staged: &'a Staged<'a>, memory: *mut u8) -> Self {
        // SAFETY: the caller's contract.
        let mut room = unsafe { Room::at(memory, staged.stage_bytes + TUNING.staged_spare_bytes) };
        Self { staged, memory, known: room.table(KINDS), room }
    }

    fn stages(&mut self, short: u64, mode: Mode) -> &Stages<'_> {
        if let Some(&(.., stages)) = self.known.iter().find(|known| (known.0, known.1) == (short, mode)) {
            return stages;
        }
        if self.known.len() == KINDS || self.room.used() > TUNING.staged_spare_bytes {
            // SAFETY: the contract of `new`, and no stages outlive a borrow of `self`.
            *self = unsafe { Self::new(self.staged, self.memory) };
        }
        let mut extents = *self.staged.extents;
        for index in (0..MAX_AXES).filter(|index| short >> index & 1 == 1) {
            extents[index] = (self.staged.axes[index].extent % extents[index] as usize) as u32;
        }
        let stages = Stages::new(&mut self.room, self.staged, &extents, mode);
        let stages = self.room.keep(stages);
        self.known.push((short, mode, stages));
        stages
    }
}
