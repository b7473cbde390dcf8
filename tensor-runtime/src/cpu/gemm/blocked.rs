//! BLIS's five loops, over groups of any strides.
//!
//! Each block lists its rows, columns and terms in small tables of offsets, so the permutation is
//! folded into the tiles' addresses, or into packing and write-back where the blocking asks for those.

use super::blocking::{Across, Blocking};
use super::buffers::{Buffers, Packed, SCATTERED_COLUMNS, Scattered};
use super::dense;
use super::indexed::{Indexed, Lanes};
use super::pack::{Panel, Strip};
use super::tile::{Column, NR, Row, Term};
use crate::cpu::axis::{Offsets, Walk};
use crate::cpu::finish::Finish;
use crate::cpu::permute::copy::{Patch, Side};
use crate::cpu::simd::prefetch;
use crate::cpu::step::{Array, Step, Storage};
use crate::cpu::table::Room;
use crate::cpu::tuning::TUNING;
use core::ops::Range;

/// A part of the destination, by positions in the batch, rows and columns.
#[derive(Clone)]
pub(super) struct Part {
    pub batch: Range<usize>,
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

/// Computes one part on this thread.
///
/// # Safety
/// That of [`Blocking::run`], and `buffer` is as its needs describe it.
pub(super) unsafe fn run(blocking: &Blocking<'_>, step: &Step, buffer: *mut u8, part: &Part) {
    // SAFETY: the caller's contract.
    let (buffers, block) =
        (Buffers::new(blocking, &mut unsafe { Room::at(buffer, blocking.needs.buffer_bytes) }), blocking.block);
    let mut worker = Worker { blocking, buffers, dense: false };
    // The tables serve every batch, so they are made again only for another block.
    let mut listed = [usize::MAX; 3];
    let mut is_new =
        |table: usize, range: &Range<usize>| core::mem::replace(&mut listed[table], range.start) != range.start;
    for batch in Walk::new(blocking.batch, part.batch.clone()) {
        let mut step = step.at(batch);
        let accumulates = step.mode.accumulates;
        for columns in pieces(&part.columns, block.nc) {
            if is_new(0, &columns) {
                worker.list_columns(columns);
            }
            for terms in pieces(&(0..blocking.whole.kc), block.kc) {
                step.mode.accumulates = accumulates || terms.start > 0;
                if is_new(1, &terms) {
                    worker.list_terms(terms);
                }
                // SAFETY: the caller's contract, and the tables list this block.
                unsafe { worker.pack_b(step.b) };
                for rows in pieces(&part.rows, block.mc) {
                    if is_new(2, &rows) {
                        worker.list_rows(rows);
                    }
                    // SAFETY: as above.
                    unsafe { worker.multiply(&step) };
                }
            }
        }
    }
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

struct Worker<'a> {
    blocking: &'a Blocking<'a>,
    buffers: Buffers<'a>,
    /// Whether the listed terms suit the [`dense`] tiles.
    dense: bool,
}

impl Worker<'_> {
    fn list_columns(&mut self, range: Range<usize>) {
        let (mode, Buffers { columns, b, c, .. }) = (self.blocking.mode, &mut self.buffers);
        columns.list(self.blocking.n, range, |at| mode.in_lanes(at), |Offsets { b, c, .. }| Column { b, c });
        if let Some(packed) = b {
            packed.lines.fill(columns.iter().map(|column| column.b));
            columns.iter_mut().enumerate().for_each(|(index, column)| column.b = (index * packed.stride) as isize);
        }
        if let Some(scattered) = c {
            scattered.columns[1].fill(columns.iter().map(|column| column.c >> mode.c.shift()));
            scattered.columns[0].fill(columns.iter_mut().enumerate().map(|(index, column)| {
                column.c = (index % SCATTERED_COLUMNS * scattered.stride) as isize;
                column.c >> mode.a.shift()
            }));
        }
    }

    fn list_terms(&mut self, range: Range<usize>) {
        let (mode, lanes, Buffers { terms, a, b, .. }) =
            (self.blocking.mode, self.blocking.machine.lanes, &mut self.buffers);
        terms.list(self.blocking.k, range, |at| mode.in_lanes(at), |Offsets { a, b, .. }| Term { a, b });
        if let Some(packed) = a {
            let indexed = terms.iter_mut().enumerate();
            packed.lines.fill(indexed.map(|(index, term)| core::mem::replace(&mut term.a, (index * lanes) as isize)));
        }
        if let Some(Packed { elements, strips, .. }) = b {
            let indexed = terms.iter_mut().enumerate();
            elements
                .fill(indexed.map(|(index, term)| core::mem::replace(&mut term.b, (index * mode.b.width()) as isize)));
            strips.clear();
            for own in pieces(&(0..elements.len()), lanes >> mode.b.shift()) {
                strips.push(Strip::new(&elements[..own.end], own.start, mode.b.width()));
            }
        }
        self.dense = a.is_some() && dense::suits(terms, mode.b.width());
    }

    fn list_rows(&mut self, range: Range<usize>) {
        let (mode, lanes, cut) = (self.blocking.mode, self.blocking.machine.lanes, &self.blocking.rows);
        let Buffers { rows, a, c, .. } = &mut self.buffers;
        let (shift, side) = (mode.a.shift(), lanes >> mode.a.shift());
        rows.clear();
        if let Some(packed) = a {
            packed.strips.clear();
            packed.elements.clear();
        }
        if let Some(scattered) = c {
            scattered.rows.iter_mut().for_each(|table| table.clear());
        }
        let per_run = cut.vectors_per_run;
        let (first_run, mut skipped) =
            if range.start == 0 { (0, 0) } else { (range.start / per_run, range.start % per_run) };
        let mut left = range.len();
        for (start, run) in Walk::new(cut.outer, first_run..cut.runs).zip(first_run..) {
            let before = if cut.pieces > 1 { run / cut.piece_period % cut.pieces * cut.length } else { 0 };
            let vectors = left.min(per_run - skipped);
            let end = cut.length.min(cut.limit - before).min((skipped + vectors) * side);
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
                        let (in_a, in_c) = ((start.a + at.a) << shift, start.c + at.c);
                        if element == 0 {
                            (row.a, row.c) = (in_a, in_c << shift);
                        }
                        if let Some(packed) = a {
                            packed.elements.push(in_a);
                        }
                        if let Some(scattered) = c {
                            scattered.rows[0].push((index * side + element) as isize);
                            scattered.rows[1].push(in_c);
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
            for rows in rows {
                turned.clear();
                (0..cut.length).for_each(|first| turned.extend(rows.iter().skip(first).step_by(cut.length).copied()));
                core::mem::swap(rows, turned);
            }
        }
    }

    /// # Safety
    /// `source` is the second operand of the block that the tables list.
    #[inline(always)]
    unsafe fn pack_b(&self, source: *const u8) {
        if let Some(packed) = &self.buffers.b {
            // SAFETY: the caller's contract. Each column of the copy holds all the strips.
            unsafe {
                self.pack(self.blocking.mode.b, packed, source, [self.blocking.machine.lanes, packed.stride], None)
            }
        }
    }

    #[inline(always)]
    unsafe fn pack(
        &self,
        storage: Storage,
        packed: &Packed<'_>,
        source: *const u8,
        strides: [usize; 2],
        period: Option<usize>,
    ) {
        let (Packed { strips, elements, lines, copy, .. }, [strip_stride, line_stride]) = (packed, strides);
        let panel = Panel { source, strips, elements, lines, target: *copy, strip_stride, line_stride, period };
        // SAFETY: the caller's contract.
        unsafe { self.blocking.machine.pack[storage.shift() as usize](&panel) }
    }

    /// Computes all rows of some `columns`.
    ///
    /// # Safety
    /// That of [`Worker::multiply`], for which `grid` was made.
    unsafe fn tiles(&self, grid: &Indexed, mut columns: Range<usize>) {
        let (machine, shift, rows) = (self.blocking.machine, self.blocking.mode.b.shift(), self.buffers.rows.len());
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
                    machine.indexed.run(grid, down..rows, columns.start..across);
                }
                columns.start = across;
            }
            if !columns.is_empty() {
                machine.indexed.run(grid, 0..rows, columns);
            }
        }
    }

    /// The two innermost loops.
    ///
    /// # Safety
    /// The tables list a block of `step`, and the second operand's copy is of that block.
    unsafe fn multiply(&self, step: &Step) {
        let (machine, Buffers { rows, columns, terms, a, b, c, .. }) = (self.blocking.machine, &self.buffers);
        if rows.is_empty() {
            return;
        }
        // SAFETY: the caller's contract. Where an array is copied, the tables point into the copy.
        unsafe {
            let (mut tiled, lanes) =
                (*step, Lanes::new(rows.iter().all(|row| row.lanes == machine.lanes), a.is_some()));
            if let Some(packed) = a {
                let period =
                    (self.blocking.rows.across == Some(Across::Operand)).then_some(self.blocking.rows.vectors_per_run);
                self.pack(step.mode.a, packed, step.a, [packed.stride, machine.lanes], period);
                tiled.a = packed.copy;
            }
            if let Some(packed) = b {
                tiled.b = packed.copy;
            }
            let Some(scattered) = c else {
                let mut grid = Indexed::new(tiled, rows, columns, terms, lanes);
                grid.far = self.blocking.far_c;
                return self.tiles(&grid, 0..columns.len());
            };
            (tiled.c, tiled.mode.accumulates) = (scattered.sums, false);
            // The tiles scale the sums, unless those are real and the destination is not.
            let mut finish = Finish { accumulates: step.mode.accumulates, ..Finish::COPY };
            if step.mode.widens() {
                (finish.scale, tiled.scale, tiled.mode.scaled) = (step.scale, Finish::COPY.scale, false);
            }
            let grid = Indexed::new(tiled, rows, columns, terms, lanes);
            let (from, [.., to]) = (Array { start: scattered.sums, float: step.mode.term() }, step.arrays());
            let [rows, all_columns] = [&scattered.rows, &scattered.columns].map(|[from, to]| Side { from, to });
            let gap = |side: Side<'_>| side.to.get(1).map_or(usize::MAX, |second| second.abs_diff(side.to[0]));
            for columns in pieces(&(0..columns.len()), SCATTERED_COLUMNS) {
                self.tiles(&grid, columns.clone());
                let columns = all_columns.part(columns);
                let (outer, inner) = if gap(columns) < gap(rows) { (rows, columns) } else { (columns, rows) };
                scatter(&Patch { from, to, outer, inner }, &finish, self.blocking.far_c);
            }
        }
    }
}

/// Writes finished sums one by one, where the destination does not suit vectors. A `far` one is fetched ahead.
unsafe fn scatter(patch: &Patch<'_>, finish: &Finish, far: bool) {
    let Patch { to, outer, inner, .. } = *patch;
    let at_once = if far { TUNING.scatter_lead.div_ceil(inner.to.len()) } else { outer.to.len() };
    for now in pieces(&(0..outer.to.len()), at_once) {
        for &later in outer.to[now.end..].iter().take(at_once) {
            inner.to.iter().for_each(|&offset| prefetch(to.at(later + offset).start));
        }
        // SAFETY: the contract of `Worker::multiply`.
        unsafe { Patch { outer: outer.part(now), ..*patch }.elements(finish) };
    }
}
