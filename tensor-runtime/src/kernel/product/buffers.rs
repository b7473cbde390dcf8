//! The tables and panels of one block, carved from one piece of memory.

use super::machine::Tuned;
use super::pack::Strip;
use super::plan::{Blocks, LINE, Plan};
use super::scatter::Move;
use super::tile::{Column, NR, Row, Step};

/// How many columns of sums are finished before they are scattered.
pub(super) const SCATTERED_COLUMNS: usize = 4 * NR;

/// Room for values, filled from the front.
pub(super) struct Table<T> {
    start: *mut T,
    length: usize,
    capacity: usize,
}

impl<T> Table<T> {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.length = 0;
    }

    #[inline(always)]
    pub fn push(&mut self, value: T) {
        assert!(self.length < self.capacity);
        // SAFETY: `Buffers::new` gave the table room for `capacity` values.
        unsafe { self.start.add(self.length).write(value) };
        self.length += 1;
    }

    /// Replaces the contents with `values`, of which there must be room for all.
    #[inline(always)]
    pub fn fill(&mut self, values: impl Iterator<Item = T>) {
        let mut table = Self { length: 0, ..*self };
        values.for_each(|value| table.push(value));
        self.length = table.length;
    }
}

impl<T> core::ops::Deref for Table<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `push` initialised that many values, in memory that outlives the buffers.
        unsafe { core::slice::from_raw_parts(self.start, self.length) }
    }
}

impl<T> core::ops::DerefMut for Table<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and no two tables overlap.
        unsafe { core::slice::from_raw_parts_mut(self.start, self.length) }
    }
}

/// Where the elements of a block lie in an operand that is packed, and where its copy goes.
pub(super) struct Packed<R> {
    pub strips: Table<Strip>,
    pub elements: Table<isize>,
    pub lines: Table<isize>,
    pub copy: *mut R,
    /// The lanes from one row, or one column, of the copy to the next.
    pub stride: usize,
}

/// Where the sums of a block wait, and where they go.
pub(super) struct Scattered<R> {
    pub rows: Table<Move>,
    pub columns: Table<Move>,
    pub sums: *mut R,
    /// The lanes from one column of sums to the next.
    pub stride: usize,
}

pub(super) struct Buffers<R> {
    pub rows: Table<Row>,
    pub columns: Table<Column>,
    pub steps: Table<Step>,
    pub a: Option<Packed<R>>,
    pub b: Option<Packed<R>>,
    pub c: Option<Scattered<R>>,
    /// The bytes that all of them take.
    pub bytes: usize,
}

struct Carver {
    start: *mut u8,
    bytes: usize,
}

impl Carver {
    #[inline(always)]
    fn table<T>(&mut self, capacity: usize) -> Table<T> {
        const { assert!(size_of::<T>().is_multiple_of(align_of::<isize>())) };
        let start = self.start.wrapping_add(self.bytes).cast();
        self.bytes += capacity * size_of::<T>();
        Table { start, length: 0, capacity }
    }

    #[inline(always)]
    fn panel<R>(&mut self, lanes: usize) -> *mut R {
        let start = self.bytes.next_multiple_of(LINE);
        self.bytes = start + lanes * size_of::<R>();
        self.start.wrapping_add(start).cast()
    }
}

impl<R: Tuned> Buffers<R> {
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
            columns: carver.table(nc),
            sums: carver.panel(nc.min(SCATTERED_COLUMNS) * spread(mc * lanes)),
            stride: spread(mc * lanes),
        });
        Self { rows, columns, steps, a, b, c, bytes: carver.bytes }
    }
}
