//! Small products of any rank, with no blocks and no heap: tables that cover the whole product, then the tiles.

use super::indexed::{Indexed, Lanes};
use super::machine::{Machine, for_rows};
use super::pack::{Panel, Strip};
use super::tile::{Column, Row, Term, latest_start};
use crate::cpu::axis::{Axis, Groups, Offsets, Walk, volume};
use crate::cpu::context::Preparation;
use crate::cpu::scratch::with_stack_buffer;
use crate::cpu::step::Step;
use crate::cpu::table::Room;
use crate::cpu::tuning::TUNING;

/// The rows of a product that has only one.
const LONE: Axis = Axis { extent: 1, a: 1, b: 0, c: 1 };

#[derive(Clone, Copy)]
pub(crate) struct Small<'a> {
    machine: &'static Machine,
    batch: &'a [Axis],
    rows: &'a [Row],
    columns: &'a [Column],
    terms: &'a [Term],
    lanes: Lanes,
    /// How the first operand is copied, if it is not contiguous along the destination's rows.
    copy: Option<&'a Panel<'a>>,
}

impl<'a> Small<'a> {
    /// Takes normalised groups, of these `volumes` and little work, whose destination has contiguous rows that mostly
    /// fill their vectors.
    #[inline(always)]
    pub fn new(step: &mut Preparation<'_, 'a>, groups: &Groups<'_>, volumes: [usize; 4]) -> Option<&'a Self> {
        let ([batch, in_m, in_n, depth], swaps) = (volumes, groups.n.last().is_some_and(|axis| axis.c == 1));
        let (m, width, mode) =
            if swaps { (&*groups.n, in_m, step.mode.swapped()) } else { (&*groups.m, in_n, step.mode) };
        let (run, outer) = m.split_last().filter(|(run, _)| run.c == 1 && !mode.widens())?;
        let (runs, shift) = (outer.iter().map(|axis| axis.extent).product::<usize>(), mode.a.shift());
        if runs.max(depth) > TUNING.small_side || width > TUNING.small_columns {
            return None;
        }
        let (lanes, lane_bytes) = (run.extent << shift, mode.precision.bytes());
        let machine = Machine::of(for_rows(step.host.isa, lanes * lane_bytes), mode.precision);
        let (vectors, copies) = (machine.vectors(lanes), (if swaps { run.b } else { run.a }) != 1);
        let (height, padded) = (runs * vectors, runs * vectors * machine.lanes);
        let fits = height <= TUNING.small_side
            && padded * depth * lane_bytes <= if copies { TUNING.small_copied_bytes } else { TUNING.small_bytes }
            && (!copies || padded >> shift <= TUNING.small_side);
        if !fits || 3 * runs * lanes < 2 * padded && height * width * depth * batch > TUNING.small_sparse_work {
            return None;
        }
        Some(Self::list(step, groups, swaps, machine, [height, width, depth]))
    }

    /// Takes a block of any size whose last row axis, if it has one, is contiguous in `a` and the destination.
    #[inline(never)]
    pub fn along_rows(step: &mut Preparation<'_, 'a>, groups: &Groups<'_>) -> &'a Self {
        let ((run, outer), mode) = (groups.m.split_last().unwrap_or((&LONE, &[])), step.mode);
        let lanes = run.extent << mode.a.shift();
        let machine = Machine::of(for_rows(step.host.isa, lanes * mode.precision.bytes()), mode.precision);
        Self::list(
            step,
            groups,
            false,
            machine,
            [volume(outer) * machine.vectors(lanes), volume(groups.n), volume(groups.k)],
        )
    }

    /// The most that [`Small::along_rows`] takes of its room.
    pub const fn room_bytes(vectors: usize, columns: usize, terms: usize, axes: usize) -> usize {
        let tables = vectors * size_of::<Row>() + columns * size_of::<Column>() + terms * size_of::<Term>();
        tables + axes * size_of::<Axis>() + size_of::<Self>()
    }

    /// Makes the tables, which have these lengths. If it `swaps`, the rows are the N group.
    #[inline(always)]
    fn list(
        step: &mut Preparation<'_, 'a>,
        groups: &Groups<'_>,
        swaps: bool,
        machine: &'static Machine,
        [height, width, depth]: [usize; 3],
    ) -> &'a Self {
        let (m, n, mode) =
            if swaps { (&*groups.n, &*groups.m, step.mode.swapped()) } else { (&*groups.m, &*groups.n, step.mode) };
        let ((run, outer), shift, room) = (m.split_last().unwrap_or((&LONE, &[])), mode.a.shift(), &mut *step.room);
        let lanes = run.extent << shift;
        let (vectors, copies) = (machine.vectors(lanes), (if swaps { run.b } else { run.a }) != 1);
        let in_lanes = |at: Offsets| mode.in_lanes(if swaps { Offsets { a: at.b, b: at.a, c: at.c } } else { at });
        let (mut rows, mut columns, mut terms) = (room.table(height), room.table(width), room.table(depth));
        columns.push(Column { b: 0, c: 0 });
        for axis in n.iter().rev() {
            let Offsets { b, c, .. } = in_lanes(axis.at(1));
            columns.repeat(axis.extent, Column { b, c });
        }
        terms.push(Term { a: 0, b: 0 });
        for axis in groups.k.iter().rev() {
            let Offsets { a, b, .. } = in_lanes(axis.at(1));
            terms.repeat(axis.extent, Term { a, b });
        }
        let row = |at: Offsets, lanes| Row { a: in_lanes(at).a, c: at.c << shift, lanes };
        let last = ((vectors - 1) * machine.lanes).min(latest_start(lanes, machine.lanes, mode.accumulates));
        rows.push(row(run.at(0), machine.lanes));
        rows.repeat(vectors - 1, row(run.at(machine.lanes >> shift), 0));
        rows.push(row(run.at(last >> shift), lanes - last));
        for axis in outer.iter().rev() {
            rows.repeat(axis.extent, row(axis.at(1), 0));
        }

        let (rows, terms, batch) = (rows.into_slice(), terms.into_slice(), room.copy(groups.batch));
        let copy = copies.then(|| redirect(room, rows, terms, machine.lanes, in_lanes(run.at(1)).a, shift));
        if swaps {
            step.swap(batch);
        }
        let lanes = Lanes::new(lanes - last == machine.lanes, copies);
        step.room.keep(Self { machine, batch, rows, columns: columns.into_slice(), terms, lanes, copy })
    }

    pub fn name(&self) -> &'static str {
        if self.copy.is_some() { "packed register tiles" } else { "register tiles in place" }
    }

    /// # Safety
    /// That of [`Prepared::run`](crate::cpu::Prepared::run).
    #[inline(always)]
    pub unsafe fn run(&self, step: &Step) {
        // SAFETY: the caller's contract, and `new` saw that the copy has room.
        unsafe {
            match self.copy {
                None if self.batch.is_empty() => self.multiply(*step),
                None => Walk::all(self.batch).for_each(|at| self.multiply(step.at(at))),
                Some(panel) => with_stack_buffer(&|target| {
                    for step in Walk::all(self.batch).map(|at| step.at(at)) {
                        self.machine.pack[step.mode.a.shift() as usize](&Panel { source: step.a, target, ..*panel });
                        self.multiply(Step { a: target, ..step });
                    }
                }),
            }
        }
    }

    #[inline(always)]
    unsafe fn multiply(&self, step: Step) {
        // SAFETY: the contract of `run`.
        unsafe {
            let grid = Indexed::new(step, self.rows, self.columns, self.terms, self.lanes);
            self.machine.indexed.run(&grid, 0..self.rows.len(), 0..self.columns.len());
        }
    }
}

/// Points `rows` and `terms` into a copy of the first operand, whose elements are `stride` lanes apart along a row.
#[inline(never)]
fn redirect<'a>(
    room: &mut Room<'a>,
    rows: &mut [Row],
    terms: &mut [Term],
    lanes: usize,
    stride: isize,
    shift: u32,
) -> &'a Panel<'a> {
    const { assert!(TUNING.small_copied_bytes <= TUNING.stack_buffer_bytes) };
    let line_stride = rows.len() * lanes;
    let (mut strips, mut elements, mut lines) =
        (room.table(rows.len()), room.table(line_stride >> shift), room.table(terms.len()));
    for (index, row) in rows.iter_mut().enumerate() {
        let first = elements.len();
        elements.extend((0..row.lanes >> shift).map(|element| row.a + element as isize * stride));
        strips.push(Strip::new(&elements, first, 1 << shift));
        row.a = (index * lanes) as isize;
    }
    let indexed = terms.iter_mut().enumerate();
    lines.extend(indexed.map(|(index, term)| core::mem::replace(&mut term.a, (index * line_stride) as isize)));
    let (strips, elements, lines) = (strips.into_slice(), elements.into_slice(), lines.into_slice());
    let (source, target) = (core::ptr::null(), core::ptr::null_mut());
    room.keep(Panel { source, strips, elements, lines, target, strip_stride: lanes, line_stride, period: None })
}
