//! The tables and panels of one block, carved from one piece of memory.

use super::machine::Tuned;
use super::pack::Strip;
use super::plan::{Blocks, LINE, Plan};
use super::scatter::Move;
use super::table::Table;
use super::tile::{Column, NR, Row, Step};

/// How many columns of sums are finished before they are scattered.
pub(super) const SCATTERED_COLUMNS: usize = 4 * NR;

/// Where the elements of a block lie in an operand that is packed, and where its copy goes.
pub(super) struct Packed<'a, R> {
    pub strips: Table<'a, Strip>,
    pub elements: Table<'a, isize>,
    pub lines: Table<'a, isize>,
    pub copy: *mut R,
    /// The lanes from one row, or one column, of the copy to the next.
    pub stride: usize,
}

/// Where the sums of a block wait, and where they go.
pub(super) struct Scattered<'a, R> {
    pub rows: Table<'a, Move>,
    /// Room to put `rows` in another order.
    pub turned: Table<'a, Move>,
    pub columns: Table<'a, Move>,
    pub sums: *mut R,
    /// The lanes from one column of sums to the next.
    pub stride: usize,
}

pub(super) struct Buffers<'a, R> {
    pub rows: Table<'a, Row>,
    pub columns: Table<'a, Column>,
    pub steps: Table<'a, Step>,
    pub a: Option<Packed<'a, R>>,
    pub b: Option<Packed<'a, R>>,
    pub c: Option<Scattered<'a, R>>,
    /// The bytes that all of them take.
    pub bytes: usize,
}

struct Carver {
    start: *mut u8,
    bytes: usize,
}

impl Carver {
    #[inline(always)]
    fn table<'a, T>(&mut self, capacity: usize) -> Table<'a, T> {
        const { assert!(size_of::<T>().is_multiple_of(align_of::<isize>())) };
        let start = self.start.wrapping_add(self.bytes).cast();
        self.bytes += capacity * size_of::<T>();
        // SAFETY: the contract of `Buffers::new`, the only maker of a carver.
        unsafe { Table::at(start, capacity) }
    }

    #[inline(always)]
    fn panel<R>(&mut self, lanes: usize) -> *mut R {
        let start = self.bytes.next_multiple_of(LINE);
        self.bytes = start + lanes * size_of::<R>();
        self.start.wrapping_add(start).cast()
    }
}

impl<R: Tuned> Buffers<'_, R> {
    /// # Safety
    /// Before anything is put in the buffers, `start` must be aligned to a cache line and be the
    /// caller's own for [`Buffers::bytes`] bytes, for as long as they are used.
    #[inline(always)]
    pub unsafe fn new(plan: &Plan<'_, R>, Blocks { mc, nc, kc }: Blocks, start: *mut u8) -> Self {
        let (lanes, mut carver) = (plan.machine.lanes, Carver { start, bytes: 0 });
        let (rows, columns, steps) = (carver.table(mc), carver.table(nc), carver.table(kc));
        let line = LINE / size_of::<R>();
        // An odd number of cache lines apart, rows and columns do not compete for the same sets.
        let spread = |lanes: usize| (lanes.div_ceil(line) | 1) * line;
        let mut packed = |strips: usize, elements, lines, stride: usize, copies: usize| Packed {
            strips: carver.table(strips),
            elements: carver.table(elements),
            lines: carver.table(lines),
            copy: carver.panel(copies * stride),
            stride,
        };
        let a = plan.pack_a.then(|| packed(mc, mc * lanes, kc, spread(kc * lanes), mc));
        let b = plan.pack_b.then(|| {
            let strips = plan.machine.vectors(kc * plan.mode.b.width());
            packed(strips, kc, nc, spread(strips * lanes), nc)
        });
        let c = plan.scatter.then(|| Scattered {
            rows: carver.table(mc * lanes),
            turned: carver.table(if plan.rows.across.is_some() { mc * lanes } else { 0 }),
            columns: carver.table(nc),
            sums: carver.panel(nc.min(SCATTERED_COLUMNS) * spread(mc * lanes)),
            stride: spread(mc * lanes),
        });
        Self { rows, columns, steps, a, b, c, bytes: carver.bytes }
    }
}
