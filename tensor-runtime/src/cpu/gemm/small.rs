//! Small products of any rank, with no plan and no heap: whole tables on the stack, then the tiles.

use super::machine::{Machine, Tuned};
use super::pack::{Panel, Strip};
use super::problem::{Mode, Problem};
use super::table::Table;
use super::tabled::{Lanes, Tabled};
use super::tile::{Column, Row, Step, latest_start};
use crate::cpu::axis::{Axis, Groups, Offsets, Walk};
use crate::cpu::simd::inlined;
use core::mem::MaybeUninit;

const MOST_ROWS: usize = 128;
const MOST_COLUMNS: usize = 160;
const MOST_STEPS: usize = 128;

/// The most bytes in the first operand, which may be read again for every few columns.
const MOST_BYTES: usize = 96 << 10;

/// Bounds on an operand that is copied because it is not contiguous along the destination's rows.
const MOST_COPIED_BYTES: usize = 12 << 10;
const MOST_COPIED_ELEMENTS: usize = 128;

/// Up to this many multiply-adds of vectors, empty lanes cost less than a plan to fill them.
const TOO_FEW_TO_PLAN: usize = 800;

#[repr(C, align(64))]
struct Panels([u8; MOST_COPIED_BYTES]);

/// A product that goes this way.
#[derive(Clone, Copy)]
pub(super) struct Small {
    /// Whether it is the second operand that fills the vectors.
    swapped: bool,
    pub copies: bool,
}

/// The groups with the operand that fills the vectors first. Their strides are not exchanged.
#[inline(always)]
fn sides<'a>(groups: &'a Groups<'_>, swapped: bool) -> (&'a [Axis], &'a [Axis]) {
    if swapped { (groups.n, groups.m) } else { (groups.m, groups.n) }
}

impl Small {
    /// Takes normalised groups, of these `volumes` and little work, whose destination has contiguous rows that mostly fill their vectors.
    #[inline(always)]
    pub fn new<R: Tuned>(machine: &Machine<R>, groups: &Groups<'_>, volumes: [usize; 4], mode: Mode) -> Option<Self> {
        let [batch, in_m, in_n, steps] = volumes;
        let swapped = groups.n.last().is_some_and(|axis| axis.c == 1);
        let (m, columns, mode) = if swapped { (&*groups.n, in_m, mode.swapped()) } else { (&*groups.m, in_n, mode) };
        let (run, outer) = m.split_last().filter(|(run, _)| run.c == 1 && !mode.widens())?;
        let (runs, lanes) = (outer.iter().map(|axis| axis.extent).product::<usize>(), run.extent << mode.a.shift());
        if runs.max(steps) > MOST_STEPS || columns > MOST_COLUMNS {
            return None;
        }
        let machine = machine.narrowed_to(lanes);
        let (rows, copies) = (runs * machine.vectors(lanes), (if swapped { run.b } else { run.a }) != 1);
        let fits = rows <= MOST_ROWS
            && rows * machine.lanes * steps * size_of::<R>() <= if copies { MOST_COPIED_BYTES } else { MOST_BYTES }
            && (!copies || (rows * machine.lanes) >> mode.a.shift() <= MOST_COPIED_ELEMENTS);
        let full = || 3 * runs * lanes >= 2 * rows * machine.lanes;
        (fits && (full() || rows * columns * steps * batch <= TOO_FEW_TO_PLAN)).then_some(Self { swapped, copies })
    }

    /// # Safety
    /// The contract in [`crate::cpu`], for the arguments of [`Small::new`], on a CPU that has `machine`.
    #[inline(always)]
    pub unsafe fn run<R: Tuned>(self, machine: &Machine<R>, groups: &Groups<'_>, problem: &Problem<R>) {
        // SAFETY: the caller's contract.
        unsafe {
            if self.swapped {
                run::<R, true>(machine, groups, &problem.swapped(), self.copies)
            } else {
                run::<R, false>(machine, groups, problem, self.copies)
            }
        }
    }
}

#[inline(never)]
unsafe fn run<R: Tuned, const SWAPPED: bool>(
    machine: &Machine<R>,
    groups: &Groups<'_>,
    problem: &Problem<R>,
    copies: bool,
) {
    let (mode, (m, n)) = (problem.mode, sides(groups, SWAPPED));
    let Some((run, outer)) = m.split_last() else { return };
    let shift = mode.a.shift();
    let turned = |at: Offsets| if SWAPPED { Offsets { a: at.b, b: at.a, c: at.c } } else { at };
    let in_lanes = |at: Offsets| mode.in_lanes(turned(at));
    let machine = machine.narrowed_to(run.extent << shift);

    let mut room = (
        [MaybeUninit::uninit(); MOST_ROWS],
        [MaybeUninit::uninit(); MOST_COLUMNS],
        [MaybeUninit::uninit(); MOST_STEPS],
    );
    let (mut rows, mut columns, mut steps) =
        (Table::over(&mut room.0), Table::over(&mut room.1), Table::over(&mut room.2));
    columns.push(Column { b: 0, c: 0 });
    for axis in n.iter().rev() {
        let Offsets { b, c, .. } = in_lanes(axis.at(1));
        columns.repeat(axis.extent, Column { b, c });
    }
    steps.push(Step { a: 0, b: 0 });
    for axis in groups.k.iter().rev() {
        let Offsets { a, b, .. } = in_lanes(axis.at(1));
        steps.repeat(axis.extent, Step { a, b });
    }
    let row = |at: Offsets, lanes| Row { a: in_lanes(at).a, c: at.c << shift, lanes };
    let (lanes, vectors) = (run.extent << shift, machine.vectors(run.extent << shift));
    let last = ((vectors - 1) * machine.lanes).min(latest_start(lanes, machine.lanes, mode.accumulate));
    rows.push(row(run.at(0), machine.lanes));
    rows.repeat(vectors - 1, row(run.at(machine.lanes >> shift), 0));
    rows.push(row(run.at(last >> shift), lanes - last));
    outer.iter().rev().for_each(|axis| rows.repeat(axis.extent, row(axis.at(1), 0)));

    let mut room = (
        [MaybeUninit::uninit(); MOST_ROWS],
        [MaybeUninit::uninit(); MOST_COPIED_ELEMENTS],
        [MaybeUninit::uninit(); MOST_STEPS],
    );
    let (mut strips, mut elements, mut lines) =
        (Table::over(&mut room.0), Table::over(&mut room.1), Table::over(&mut room.2));
    let mut copy = MaybeUninit::<Panels>::uninit();
    let (target, line_stride, strip_stride) = (copy.as_mut_ptr().cast(), rows.len() * machine.lanes, machine.lanes);
    if copies {
        let stride = in_lanes(run.at(1)).a;
        for (index, row) in rows.iter_mut().enumerate() {
            let first = elements.len();
            (0..row.lanes >> shift).for_each(|element| elements.push(row.a + element as isize * stride));
            strips.push(Strip::new(&elements, first, mode.a.width()));
            row.a = (index * strip_stride) as isize;
        }
        let indexed = steps.iter_mut().enumerate();
        lines.fill(indexed.map(|(index, step)| core::mem::replace(&mut step.a, (index * line_stride) as isize)));
    }

    let multiply = inlined(
        #[inline(always)]
        |mut problem: Problem<R>| {
            // SAFETY: the caller's contract, and `Small::new` saw that the copy has room.
            unsafe {
                if copies {
                    let (source, strips, elements, lines) = (problem.a, &*strips, &*elements, &*lines);
                    let panel =
                        Panel { source, strips, elements, lines, target, strip_stride, line_stride, period: None };
                    machine.pack[shift as usize](&panel);
                    problem.a = target;
                }
                let grid =
                    Tabled::new(problem, &rows, &columns, &steps, Lanes::new(lanes - last == machine.lanes, copies));
                machine.tabled.run(&grid, 0..rows.len(), 0..columns.len());
            }
        },
    );
    if groups.batch.is_empty() {
        multiply(*problem)
    } else {
        Walk::all(groups.batch).for_each(|at| multiply(problem.at(turned(at))))
    }
}
