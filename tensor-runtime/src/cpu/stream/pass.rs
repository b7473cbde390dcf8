//! Any product in one pass over its largest array, a block at a time.

use super::kernels::Block;
use super::lanes::{self, Lie};
use super::lookahead::Lookahead;
use super::pattern::{Kernel, Pattern};
use super::sizing::{COLUMNS, DEPTH, LANES, ROWS, Sizing, largest, pitch};
use crate::cpu::axis::{Axis, Offsets, sort, volume};
use crate::cpu::context::{Context, Preparation};
use crate::cpu::finish::Finish;
use crate::cpu::nest::{Cursor, Cut};
use crate::cpu::permute::copy::{self, Side};
use crate::cpu::permute::zero::Zeros;
use crate::cpu::scratch::with_stack_buffer;
use crate::cpu::simd::Lane;
use crate::cpu::step::{Array, Precision, Step};
use crate::cpu::table::{DENSE, Room, uninit};
use crate::cpu::threads::{Needs, Refused, Team};
use crate::cpu::traffic::LINE_BYTES;
use crate::cpu::tuning::TUNING;
use core::ops::Range;

#[derive(Clone, Copy)]
pub(crate) struct Pass<'a> {
    /// Where the arrays start, once every loop runs forwards in the largest.
    start: Offsets,
    sizing: Sizing,
    kernel: Kernel,
    nest: Cut<'a>,
    parts: [Part<'a>; 3],
    /// The offsets in `b` along whichever of the rows and columns its part lacks.
    other_b: &'a [isize],
    /// The destination, where it must be cleared first.
    zeros: Option<Zeros<'a>>,
    /// How many pieces each sum is split into, at places that the shape alone decides.
    pieces: usize,
    /// If it is split, the offset of each element of the destination. Each piece goes to a dense array of its own.
    results: &'a [isize],
    pub needs: Needs,
}

/// One array's part of a block: the lanes and two more spans.
#[derive(Clone, Copy)]
struct Part<'a> {
    spans: [usize; 2],
    /// Along those spans, where the kernel finds the part.
    offsets: [&'a [isize]; 2],
    /// If that is in the buffer, its first byte there, and the array's own offsets along the lanes and both spans.
    /// The buffer holds one position of a span that does not move the array.
    copy: Option<(usize, [&'a [isize]; 3])>,
}

impl<'a> Pass<'a> {
    /// Whether a large step is mostly one read of one operand, in long lanes where it lies. It may reorder `axes`.
    #[inline(never)]
    pub fn is_fast(step: &Preparation<'_, '_>, axes: &mut [Axis]) -> bool {
        let (sizes, element) = (super::sizes(axes), step.mode.term().size());
        let (lane_axes, lies) = lanes::choose(axes, step.host.isa.vector_bytes() / element);
        let is_slight = |array: usize| sizes[array] <= sizes[largest(sizes)] / TUNING.slight_share;
        let is_dense = (0..2).all(|array| lies[array] != Lie::Scattered || is_slight(array));
        let is_one_read = is_slight(2) && volume(axes) == sizes[largest(sizes)];
        let is_long = volume(&axes[..lane_axes]) * element >= LINE_BYTES;
        is_dense && (is_one_read && is_long || super::may_split_sums(step.mode, sizes[2]))
    }

    /// No axis has extent 0 or 1.
    #[inline(never)]
    pub fn new(step: &mut Preparation<'_, 'a>, axes: &mut [Axis]) -> &'a Self {
        let (mut sizes, work, element) = (super::sizes(axes), volume(axes), step.mode.term().size());
        let result_bytes = sizes[2].saturating_mul(step.mode.float(step.mode.c).size());
        let (mut pieces, mut results, mut start) = (1, &[][..], Offsets::default());
        if cfg!(feature = "rayon")
            && step.host.has_heap
            && work >= TUNING.split_work
            && super::may_split_sums(step.mode, sizes[2])
        {
            pieces =
                (work / (TUNING.split_work / 4)).min(TUNING.split_pieces).min(TUNING.stack_buffer_bytes / result_bytes);
            results = make_dense(step.room, axes);
        }
        for axis in axes.iter_mut().filter(|axis| axis.stride(largest(sizes)) < 0) {
            start = start + axis.reverse();
        }
        let swapped = step.swapped;
        let sizing = Sizing::new(step, axes, step.mode.widens() && results.is_empty());
        if step.swapped != swapped {
            (start.a, start.b, sizes) = (start.b, start.a, sizing.sizes);
        }
        let (mode, room) = (step.mode, &mut *step.room);
        let nest = sizing.cut(room, axes, pieces);
        pieces = pieces.min(nest.counts()[1]);
        if sizing.buffered[2] {
            // Each piece empties the buffer, an element at a time.
            let buffered = nest.counts()[0] * nest.lengths[..DEPTH].iter().product::<usize>();
            pieces = pieces.min(work / buffered / TUNING.span).max(1);
        }

        // A buffered `b` moves along the rows or the columns, never both.
        let b_span = if sizing.buffered[1] && nest.moves(ROWS, 1) { ROWS } else { COLUMNS };
        let mut buffer_bytes = 0;
        let mut part = |array, spans, size| Part::new(room, &nest, &sizing, array, spans, size, &mut buffer_bytes);
        let [a, b] = [mode.a, mode.b].map(|storage| mode.float(storage).size());
        let parts = [part(0, [DEPTH, ROWS], a), part(1, [DEPTH, b_span], b), part(2, [COLUMNS, ROWS], element)];
        let other_b = nest.table(room, ROWS + COLUMNS - b_span, 1);
        let zeros = (sizing.sums_lanes && !mode.accumulates).then(|| Zeros::new(room, axes.iter()));

        let visits = sizes.into_iter().fold(0, usize::saturating_add);
        let cycles = (if results.is_empty() { visits / 8 + work / 32 } else { work / 8 }).saturating_mul(element);
        // The pieces take the stack's buffer.
        let least = if results.is_empty() || buffer_bytes == 0 { 0 } else { TUNING.stack_buffer_bytes + 1 };
        let (kernel, needs) =
            (sizing.pattern.kernel(step.host.isa, mode), Needs { cycles, buffer_bytes: buffer_bytes.max(least) });
        room.keep(Self { start, sizing, kernel, nest, parts, other_b, zeros, pieces, results, needs })
    }

    pub fn name(&self) -> [&'static str; 2] {
        [self.kernel.pattern.name(), if self.results.is_empty() { " in blocks" } else { ", with split sums" }]
    }

    /// The work on the operands of `step`, with this destination and finish.
    #[inline(always)]
    fn job(&self, step: &Step, c: Array, finish: Finish) -> Job<'_> {
        let ([a, b, _], start, conjugates_a) = (step.arrays(), self.start, super::pair::finish(step).0);
        let finish = if self.sizing.sums_lanes { finish.adding() } else { finish };
        Job { pass: self, arrays: [a.at(start.a), b.at(start.b), c.at(start.c)], conjugates_a, finish }
    }

    /// Runs a pass that was prepared for no heap on this thread, with `buffer` in place of the stack's.
    ///
    /// # Safety
    /// That of [`Pass::run`], and `buffer` is as large and as aligned as the stack's.
    pub unsafe fn run_with(&self, step: &Step, buffer: *mut u8) {
        let job = self.job(step, step.arrays()[2], super::pair::finish(step).1);
        // SAFETY: the caller's contract, and without a heap no sum is split.
        unsafe {
            self.zeros.iter().for_each(|zeros| zeros.run(job.arrays[2]));
            job.run(&self.nest, 0..self.nest.counts()[0], buffer);
        }
    }

    /// # Safety
    /// That of [`Prepared::run`](crate::cpu::Prepared::run).
    #[inline(never)]
    pub unsafe fn run(&self, context: &Context<'_>, step: &Step) -> Result<(), Refused> {
        let (team, (_, finish)) = (Team::gather(context, self.needs)?, super::pair::finish(step));
        let ([.., c], start, team) = (step.arrays(), self.start, core::cell::Cell::new(Some(team)));
        let run = |c: Array, finish: Finish| {
            // SAFETY: the caller's contract.
            team.take().into_iter().for_each(|team| unsafe { self.job(step, c, finish).share(team) });
        };
        // SAFETY: the caller's contract, and `new` saw that the pieces fit the stack's buffer.
        unsafe {
            if self.results.is_empty() {
                self.zeros.iter().for_each(|zeros| zeros.run(c.at(start.c)));
                run(c, finish);
                return Ok(());
            }
            with_stack_buffer(&|start| {
                let (sums, count) = (Array { start, float: step.mode.term() }, self.results.len());
                if self.sizing.sums_lanes {
                    start.write_bytes(0, self.pieces * count * sums.size());
                }
                run(sums, Finish::COPY);
                match step.mode.precision {
                    Precision::Single => add_up(start.cast::<f32>(), count * sums.float.width(), self.pieces),
                    Precision::Double => add_up(start.cast::<f64>(), count * sums.float.width(), self.pieces),
                }
                let line = Side { from: &DENSE[..count], to: self.results };
                copy::block(self.kernel.isa, sums, c, [line, Side::POINT, Side::POINT], &finish);
            });
        }
        Ok(())
    }
}

/// Gives the destination dense strides, and returns its true offsets in that order.
fn make_dense<'a>(room: &mut Room<'a>, axes: &mut [Axis]) -> &'a [isize] {
    sort(axes, |axis| axis.c.unsigned_abs());
    let mut offsets = room.table(super::sizes(axes)[2]);
    offsets.push(0);
    for axis in axes.iter_mut().rev().filter(|axis| axis.c != 0) {
        let stride = core::mem::replace(&mut axis.c, offsets.len() as isize);
        offsets.repeat(axis.extent, stride);
    }
    offsets.into_slice()
}

/// Adds to the first of so many neighbouring `pieces` of `length` lanes, which are initialised, each of the others.
unsafe fn add_up<R: Lane>(start: *mut R, length: usize, pieces: usize) {
    // SAFETY: the caller's contract.
    let (total, others) = unsafe { core::slice::from_raw_parts_mut(start, length * pieces) }.split_at_mut(length);
    for piece in others.chunks_exact(length) {
        total.iter_mut().zip(piece).for_each(|(total, &part)| *total = *total + part);
    }
}

impl<'a> Part<'a> {
    /// The part of `array`. If that is buffered, as elements of `size` bytes, it takes room after `buffer_bytes`.
    fn new(
        room: &mut Room<'a>,
        nest: &Cut<'_>,
        sizing: &Sizing,
        array: usize,
        spans: [usize; 2],
        size: usize,
        buffer_bytes: &mut usize,
    ) -> Self {
        let mut own = spans.map(|span| nest.table(room, span, array));
        if !sizing.buffered[array] {
            return Self { spans, offsets: own, copy: None };
        }
        let (mut offsets, mut bytes) = (own, pitch(nest.lengths[LANES], size));
        for side in 0..2 {
            if nest.moves(spans[side], array) {
                offsets[side] = room.multiples(own[side].len(), (bytes / size) as isize);
                bytes *= own[side].len();
            } else {
                own[side] = &own[side][..1];
            }
            if side == 0 && sizing.pattern == Pattern::Square {
                // The rows of a square must not all compete for the same sets of the cache.
                bytes += LINE_BYTES;
            }
        }
        *buffer_bytes += bytes;
        Self { spans, offsets, copy: Some((*buffer_bytes - bytes, [nest.table(room, LANES, array), own[0], own[1]])) }
    }

    /// The offsets that a kernel uses along each span.
    #[inline(always)]
    fn tables(&self, lengths: &[usize; 4]) -> [&[isize]; 2] {
        [&self.offsets[0][..lengths[self.spans[0]]], &self.offsets[1][..lengths[self.spans[1]]]]
    }

    /// The way to the buffer from an array with these `own` offsets.
    fn sides(&self, own: [&'a [isize]; 3], lengths: &[usize; 4]) -> [Side<'a>; 3] {
        let side = |from: &'a [isize], to: &'a [isize], span: usize| {
            let length = from.len().min(lengths[span]);
            Side { from: &from[..length], to: &to[..length] }
        };
        [
            side(own[0], &DENSE, LANES),
            side(own[1], self.offsets[0], self.spans[0]),
            side(own[2], self.offsets[1], self.spans[1]),
        ]
    }
}

struct Job<'a> {
    pass: &'a Pass<'a>,
    arrays: [Array; 3],
    conjugates_a: bool,
    finish: Finish,
}

impl Job<'_> {
    /// # Safety
    /// That of [`Pass::run`].
    unsafe fn share(&self, team: Team<'_>) {
        let (Pass { nest, sizing, pieces, .. }, mut memory) = (self.pass, uninit());
        // The length of the lanes decides how a buffered destination is finished, and so its rounding.
        let spans = &[ROWS, COLUMNS, LANES][..3 - usize::from(sizing.buffered[2])];
        let nest = &if team.threads > 1 {
            nest.divided(&mut memory, spans, (2 * team.threads).div_ceil(*pieces))
        } else {
            *nest
        };
        // SAFETY: the caller's contract, and no two tasks share an element of the destination.
        unsafe { team.for_ranges(nest.counts()[0] * pieces, &|buffer, tasks| self.run(nest, tasks, buffer)) }
    }

    /// Each task is one piece of the sums of a block along the kept axes.
    ///
    /// # Safety
    /// That of [`Pass::run`], and `buffer` is as its needs describe it.
    #[inline(never)]
    unsafe fn run(&self, nest: &Cut<'_>, tasks: Range<usize>, buffer: *mut u8) {
        let (&Pass { ref sizing, kernel, parts: [ref a, ref b, ref c], other_b, pieces, results, .. }, arrays) =
            (self.pass, self.arrays);
        let (mut memory, depth) = ((uninit(), uninit()), nest.counts()[1]);
        let lookahead = Lookahead::new(&mut memory.0, nest, sizing, arrays, pieces);
        let position = |task: usize| {
            if pieces == 1 { task * depth } else { task / pieces * depth + task % pieces * depth / pieces }
        };
        let mut cursor = Cursor::new(&mut memory.1, nest, largest(sizing.sizes), position(tasks.start));
        let term = if arrays[0].float.is_complex() { arrays[0].float } else { arrays[1].float };

        // What the buffer holds of each operand.
        let mut held = [None; 2];
        let mut fetch = |array: usize, part: &Part<'_>, origin: isize, lengths: &[usize; 4]| {
            let Some((start, own)) = part.copy else { return arrays[array].at(origin) };
            let copy = Array { start: buffer.wrapping_add(start), ..arrays[array] };
            let wanted = Some((origin, [lengths[LANES], lengths[part.spans[0]], lengths[part.spans[1]]]));
            if core::mem::replace(&mut held[array], wanted) != wanted {
                // SAFETY: the caller's contract, and the part is a block of the operand.
                unsafe {
                    copy::block(kernel.isa, arrays[array].at(origin), copy, part.sides(own, lengths), &Finish::COPY)
                };
            }
            copy
        };
        for task in tasks {
            let piece = if pieces == 1 { 0 } else { task % pieces * results.len() };
            let target = arrays[2].at(cursor.origin.c + piece as isize);
            let sums = c.copy.map_or(target, |(start, _)| Array { start: buffer.wrapping_add(start), float: term });
            let fresh = if c.copy.is_some() { Finish::COPY } else { self.finish };
            let flush = |lengths: &[usize; 4]| {
                let Some((_, own)) = c.copy else { return };
                // SAFETY: the caller's contract, and the kernels have written that much of the buffer.
                unsafe {
                    copy::block(kernel.isa, sums, target, c.sides(own, lengths).map(Side::reversed), &self.finish)
                }
            };
            let (mut written, mut finish) = (cursor.lengths, fresh);
            for _ in position(task)..position(task + 1) {
                let (origin, lengths) = (cursor.origin, &{ cursor.lengths });
                cursor.advance();
                if sizing.sums_lanes && lengths[LANES] > written[LANES] {
                    // This piece began on the short last block of the lanes.
                    flush(&written);
                    (written, finish) = (*lengths, fresh);
                }
                let (left, right) = (fetch(0, a, origin.a, lengths), fetch(1, b, origin.b, lengths));
                let ([depth_a, rows_a], [depth_b, own_b], [columns_c, rows_c]) =
                    (a.tables(lengths), b.tables(lengths), c.tables(lengths));
                let other_b = &other_b[..lengths[ROWS + COLUMNS - b.spans[1]]];
                let (rows_b, columns_b) = if b.spans[1] == ROWS { (own_b, other_b) } else { (other_b, own_b) };
                // A few rows at a time, so that the requests for the next block are spread over this one.
                let height = if lookahead.is_idle() { lengths[ROWS] } else { 4 };
                for top in (0..lengths[ROWS]).step_by(height) {
                    let end = lengths[ROWS].min(top + height);
                    lookahead.fetch(arrays, [origin, cursor.origin], top..end, lengths[ROWS]);
                    // SAFETY: the caller's contract. The tables name this block's elements, or those of the buffer.
                    unsafe {
                        kernel.run(&Block {
                            a: left,
                            b: right,
                            c: sums,
                            lanes: lengths[LANES],
                            rows: [&rows_a[top..end], &rows_b[top..end], &rows_c[top..end]],
                            columns: [columns_b, columns_c],
                            depth: [depth_a, depth_b],
                            far: lookahead.is_left_to_kernel,
                            conjugates_a: self.conjugates_a,
                            finish,
                        });
                    }
                }
                finish = finish.adding();
            }
            flush(&written);
        }
    }
}
