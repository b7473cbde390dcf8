//! BLIS's five loops, over groups of any strides.
//!
//! Each block lists its rows, columns and steps in small tables of offsets, so the permutation is
//! folded into the tiles' addresses, or into packing and write-back where the plan asks for those.

use super::buffers::{Buffers, Packed, SCATTERED_COLUMNS, Scattered};
use super::dense;
use super::machine::Tuned;
use super::pack::{Panel, Strip};
use super::plan::{Across, Blocks, Plan};
use super::problem::{Problem, Storage};
use super::scatter::{Move, scatter};
use super::tabled::{Lanes, Tabled};
use super::tile::{Column, NR, Row, Step};
use crate::cpu::axis::{Offsets, Walk};
use crate::cpu::context::Context;
use crate::cpu::scratch::Shelf;
use core::mem::MaybeUninit;
use core::ops::Range;

/// The most bytes of tables and panels that go on the stack.
const STACK_BYTES: usize = 16 << 10;

#[repr(C, align(64))]
struct Stack([u8; STACK_BYTES]);

/// A part of the destination, by positions in the plan's batch, rows and columns.
#[derive(Clone)]
pub(super) struct Part {
    pub batch: Range<usize>,
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

fn bytes<R: Tuned>(plan: &Plan<'_, R>, blocks: Blocks) -> usize {
    // SAFETY: nothing is put in the buffers.
    unsafe { Buffers::new(plan, blocks, core::ptr::null_mut()) }.bytes
}

/// The most bytes that [`run`] leases.
pub(super) fn scratch_bytes<R: Tuned>(plan: &Plan<'_, R>) -> usize {
    Some(bytes(plan, plan.blocks)).filter(|&bytes| bytes > STACK_BYTES).unwrap_or(0)
}

/// Computes one part on this thread.
///
/// # Safety
/// The contract in [`crate::cpu`], with the operands in the plan's order, on a CPU that has its machine.
pub(super) unsafe fn run<R: Tuned>(context: &Context<'_>, plan: &Plan<'_, R>, problem: &Problem<R>, part: &Part) {
    let (mut stack, mut lease, mut blocks) = (MaybeUninit::<Stack>::uninit(), None, plan.blocks);
    let mut start = stack.as_mut_ptr().cast();
    let buffers = loop {
        // SAFETY: the loop ends only when the stack or the lease has room.
        let buffers = unsafe { Buffers::new(plan, blocks, start) };
        if buffers.bytes <= STACK_BYTES || lease.is_some() {
            break buffers;
        }
        lease = context.scratch.lease(Shelf::kernel(0), buffers.bytes);
        match &mut lease {
            Some(lease) => start = lease.start().as_ptr(),
            None => blocks = shrunk(plan, blocks),
        }
    };
    let mut worker = Worker { plan, buffers, dense: false };
    // The tables serve every batch, so they are made again only for another block.
    let mut listed = [usize::MAX; 3];
    let mut is_new =
        |table: usize, range: &Range<usize>| core::mem::replace(&mut listed[table], range.start) != range.start;
    for batch in Walk::new(plan.batch, part.batch.clone()) {
        let mut problem = problem.at(batch);
        let accumulate = problem.mode.accumulate;
        for columns in pieces(&part.columns, blocks.nc) {
            if is_new(0, &columns) {
                worker.list_columns(columns);
            }
            for steps in pieces(&(0..plan.whole.kc), blocks.kc) {
                problem.mode.accumulate = accumulate || steps.start > 0;
                if is_new(1, &steps) {
                    worker.list_steps(steps);
                }
                // SAFETY: the caller's contract, and the tables list this block.
                unsafe { worker.pack_b(problem.b) };
                for rows in pieces(&part.rows, blocks.mc) {
                    if is_new(2, &rows) {
                        worker.list_rows(rows);
                    }
                    // SAFETY: as above.
                    unsafe { worker.multiply(&problem) };
                }
            }
        }
    }
}

/// Blocks that fit the stack, for when there is no heap.
#[cold]
fn shrunk<R: Tuned>(plan: &Plan<'_, R>, Blocks { mc, nc, kc }: Blocks) -> Blocks {
    let mut blocks = Blocks { mc: mc.min(plan.machine.mr), nc: nc.min(SCATTERED_COLUMNS), kc };
    while bytes(plan, blocks) > STACK_BYTES {
        blocks.kc = blocks.kc * 3 / 4;
    }
    blocks
}

#[inline(always)]
fn pieces(range: &Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> + use<> {
    let Range { mut start, end } = *range;
    core::iter::from_fn(move || {
        let piece = start..end.min(start + size);
        start = piece.end;
        (!piece.is_empty()).then_some(piece)
    })
}

struct Worker<'a, R: 'static> {
    plan: &'a Plan<'a, R>,
    buffers: Buffers<'a, R>,
    /// Whether the listed steps suit the [`dense`] tiles.
    dense: bool,
}

impl<R: Tuned> Worker<'_, R> {
    fn list_columns(&mut self, range: Range<usize>) {
        let (mode, Buffers { columns, b, c, .. }) = (self.plan.mode, &mut self.buffers);
        columns.list(self.plan.n, range, |at| mode.in_lanes(at), |Offsets { b, c, .. }| Column { b, c });
        if let Some(packed) = b {
            packed.lines.fill(columns.iter().map(|column| column.b));
            columns.iter_mut().enumerate().for_each(|(index, column)| column.b = (index * packed.stride) as isize);
        }
        if let Some(scattered) = c {
            scattered.columns.fill(columns.iter_mut().enumerate().map(|(index, column)| {
                let from = (index % SCATTERED_COLUMNS * scattered.stride) as isize;
                Move { from, to: core::mem::replace(&mut column.c, from) }
            }));
        }
    }

    fn list_steps(&mut self, range: Range<usize>) {
        let (mode, lanes, Buffers { steps, a, b, .. }) = (self.plan.mode, self.plan.machine.lanes, &mut self.buffers);
        steps.list(self.plan.k, range, |at| mode.in_lanes(at), |Offsets { a, b, .. }| Step { a, b });
        if let Some(packed) = a {
            let indexed = steps.iter_mut().enumerate();
            packed.lines.fill(indexed.map(|(index, step)| core::mem::replace(&mut step.a, (index * lanes) as isize)));
        }
        if let Some(Packed { elements, strips, .. }) = b {
            let indexed = steps.iter_mut().enumerate();
            elements
                .fill(indexed.map(|(index, step)| core::mem::replace(&mut step.b, (index * mode.b.width()) as isize)));
            strips.clear();
            for own in pieces(&(0..elements.len()), lanes >> mode.b.shift()) {
                strips.push(Strip::new(&elements[..own.end], own.start, mode.b.width()));
            }
        }
        self.dense = a.is_some() && dense::suits(steps, mode.b.width());
    }

    fn list_rows(&mut self, range: Range<usize>) {
        let (mode, lanes, cut) = (self.plan.mode, self.plan.machine.lanes, &self.plan.rows);
        let Buffers { rows, a, c, .. } = &mut self.buffers;
        let (shift, side) = (mode.a.shift(), lanes >> mode.a.shift());
        rows.clear();
        if let Some(packed) = a {
            packed.strips.clear();
            packed.elements.clear();
        }
        if let Some(scattered) = c {
            scattered.rows.clear();
        }
        let per_run = cut.vectors_per_run;
        let (first_run, mut skipped) =
            if range.start == 0 { (0, 0) } else { (range.start / per_run, range.start % per_run) };
        let mut left = range.len();
        for start in Walk::new(cut.outer, first_run..cut.runs) {
            let vectors = left.min(per_run - skipped);
            let end = cut.length.min(cut.limit - start.b as usize).min((skipped + vectors) * side);
            let own = (skipped * side).min(end)..end;
            if a.is_none() && c.is_none() {
                for piece in pieces(&own, side) {
                    let first = piece.start as isize;
                    rows.push(Row {
                        a: (start.a + first) << shift,
                        c: (start.c + first) << shift,
                        lanes: piece.len() << shift,
                    });
                }
            } else {
                let mut walk = Walk::new(cut.run, own.clone());
                for piece in pieces(&own, side) {
                    let (index, mut row) = (rows.len(), Row { a: 0, c: 0, lanes: piece.len() << shift });
                    for (element, at) in walk.by_ref().take(piece.len()).enumerate() {
                        let (in_a, in_c) = ((start.a + at.a) << shift, (start.c + at.c) << mode.c.shift());
                        if element == 0 {
                            (row.a, row.c) = (in_a, (start.c + at.c) << shift);
                        }
                        if let Some(packed) = a {
                            packed.elements.push(in_a);
                        }
                        if let Some(scattered) = c {
                            scattered.rows.push(Move { from: (index * lanes + (element << shift)) as isize, to: in_c });
                        }
                    }
                    if let Some(Packed { strips, elements, stride, .. }) = a {
                        strips.push(Strip::new(elements, elements.len() - piece.len(), mode.a.width()));
                        row.a = (index * *stride) as isize;
                    }
                    if c.is_some() {
                        row.c = (index * lanes) as isize;
                    }
                    rows.push(row);
                }
            }
            (left, skipped) = (left - vectors, 0);
            if left == 0 {
                break;
            }
        }
        if let Some(Scattered { rows, turned, .. }) = c
            && cut.across == Some(Across::Destination)
        {
            // Going from run to run first, the scatter fills each cache line in one go.
            turned.clear();
            (0..cut.length)
                .for_each(|first| rows.iter().skip(first).step_by(cut.length).for_each(|row| turned.push(*row)));
            core::mem::swap(rows, turned);
        }
    }

    /// # Safety
    /// `source` is the second operand of the block that the tables list.
    #[inline(always)]
    unsafe fn pack_b(&self, source: *const R) {
        if let Some(packed) = &self.buffers.b {
            // SAFETY: the caller's contract. Each column of the copy holds all the strips.
            unsafe { self.pack(self.plan.mode.b, packed, source, [self.plan.machine.lanes, packed.stride], None) }
        }
    }

    #[inline(always)]
    unsafe fn pack(
        &self,
        storage: Storage,
        packed: &Packed<'_, R>,
        source: *const R,
        strides: [usize; 2],
        period: Option<usize>,
    ) {
        let (Packed { strips, elements, lines, copy, .. }, [strip_stride, line_stride]) = (packed, strides);
        let panel = Panel { source, strips, elements, lines, target: *copy, strip_stride, line_stride, period };
        // SAFETY: the caller's contract.
        unsafe { self.plan.machine.pack[storage.shift() as usize](&panel) }
    }

    /// Computes all rows of some `columns`.
    ///
    /// # Safety
    /// That of [`Worker::multiply`], for which `grid` was made.
    unsafe fn tiles(&self, grid: &Tabled<R>, mut columns: Range<usize>) {
        let (machine, shift, rows) = (self.plan.machine, self.plan.mode.b.shift(), self.buffers.rows.len());
        let width = NR >> shift;
        // SAFETY: the caller's contract. A packed operand is padded.
        unsafe {
            if self.dense && rows >= machine.mr && columns.len() >= 3 * width {
                // The columns left over are enough for tiles that are not thin.
                let spare = match columns.len() % width {
                    spare if 0 < spare && 3 * spare < 2 * width => spare + width,
                    spare => spare,
                };
                let (down, across) = (rows - rows % machine.mr, columns.end - spare);
                machine.dense[shift as usize](grid, 0..down, columns.start..across);
                if down < rows {
                    machine.tabled.run(grid, down..rows, columns.start..across);
                }
                columns.start = across;
            }
            if !columns.is_empty() {
                machine.tabled.run(grid, 0..rows, columns);
            }
        }
    }

    /// The two innermost loops.
    ///
    /// # Safety
    /// The tables list a block of `problem`, and the second operand's copy is of that block.
    unsafe fn multiply(&self, problem: &Problem<R>) {
        let (machine, Buffers { rows, columns, steps, a, b, c, .. }) = (self.plan.machine, &self.buffers);
        if rows.is_empty() {
            return;
        }
        // SAFETY: the caller's contract. Where an array is copied, the tables point into the copy.
        unsafe {
            let (mut tiled, lanes) =
                (*problem, Lanes::new(rows.iter().all(|row| row.lanes == machine.lanes), a.is_some()));
            if let Some(packed) = a {
                let period = (self.plan.rows.across == Some(Across::Operand)).then_some(self.plan.rows.vectors_per_run);
                self.pack(problem.mode.a, packed, problem.a, [packed.stride, machine.lanes], period);
                tiled.a = packed.copy;
            }
            if let Some(packed) = b {
                tiled.b = packed.copy;
            }
            let Some(scattered) = c else {
                let mut grid = Tabled::new(tiled, rows, columns, steps, lanes);
                grid.far = self.plan.far_c;
                return self.tiles(&grid, 0..columns.len());
            };
            (tiled.c, tiled.mode.accumulate) = (scattered.sums, false);
            if problem.mode.widens() {
                (tiled.scale, tiled.mode.scaled) = ([R::one(), R::zero()], false);
            }
            let grid = Tabled::new(tiled, rows, columns, steps, lanes);
            let gap = |moves: &[Move]| moves.get(1).map_or(usize::MAX, |second| second.to.abs_diff(moves[0].to));
            for columns in pieces(&(0..columns.len()), SCATTERED_COLUMNS) {
                self.tiles(&grid, columns.clone());
                let (rows, columns) = (&*scattered.rows, &scattered.columns[columns]);
                let (outer, inner) = if gap(columns) < gap(rows) { (rows, columns) } else { (columns, rows) };
                scatter(problem, scattered.sums, outer, inner, self.plan.far_c);
            }
        }
    }
}
