//! The tables and panels of one block, carved from one piece of memory.

use super::blocking::{Block, Blocking};
use super::pack::Strip;
use super::tile::{Column, NR, Row, Term};
use crate::cpu::table::{Room, Table};
use crate::cpu::traffic::LINE_BYTES;

/// How many columns of sums are finished before they are scattered.
pub(super) const SCATTERED_COLUMNS: usize = 4 * NR;

/// Where the elements of a block lie in an operand that is packed, and where its copy goes.
pub(super) struct Packed<'a> {
    pub strips: Table<'a, Strip>,
    pub elements: Table<'a, isize>,
    pub lines: Table<'a, isize>,
    pub copy: *mut u8,
    /// The lanes from one row, or one column, of the copy to the next.
    pub stride: usize,
}

/// Where the sums of a block wait, and where they go. Each pair of tables holds those two offsets, in elements.
pub(super) struct Scattered<'a> {
    pub rows: [Table<'a, isize>; 2],
    /// Room to put one of `rows` in another order.
    pub turned: Table<'a, isize>,
    pub columns: [Table<'a, isize>; 2],
    pub sums: *mut u8,
    /// The lanes from one column of sums to the next.
    pub stride: usize,
}

pub(super) struct Buffers<'a> {
    pub rows: Table<'a, Row>,
    pub columns: Table<'a, Column>,
    pub terms: Table<'a, Term>,
    pub a: Option<Packed<'a>>,
    pub b: Option<Packed<'a>>,
    pub c: Option<Scattered<'a>>,
}

impl<'a> Buffers<'a> {
    #[inline(always)]
    pub fn new(blocking: &Blocking<'_>, room: &mut Room<'a>) -> Self {
        let (lanes, lane_bytes, Block { mc, nc, kc }) =
            (blocking.machine.lanes, blocking.mode.precision.bytes(), blocking.block);
        let (rows, columns, terms) = (room.table(mc), room.table(nc), room.table(kc));
        // An odd number of cache lines apart, rows and columns do not compete for the same sets.
        let spread = |lanes: usize| {
            (((lanes * lane_bytes).div_ceil(LINE_BYTES) | 1) * LINE_BYTES) >> lane_bytes.trailing_zeros()
        };
        let mut packed = |strips: usize, elements, lines, stride: usize, copies: usize| Packed {
            strips: room.table(strips),
            elements: room.table(elements),
            lines: room.table(lines),
            copy: room.panel(copies * stride * lane_bytes),
            stride,
        };
        let a = blocking.pack_a.then(|| packed(mc, mc * lanes, kc, spread(kc * lanes), mc));
        let b = blocking.pack_b.then(|| {
            let strips = blocking.machine.vectors(kc * blocking.mode.b.width());
            packed(strips, kc, nc, spread(strips * lanes), nc)
        });
        let c = blocking.scatter.then(|| Scattered {
            rows: [room.table(mc * lanes), room.table(mc * lanes)],
            turned: room.table(if blocking.rows.across.is_some() { mc * lanes } else { 0 }),
            columns: [room.table(nc), room.table(nc)],
            sums: room.panel(nc.min(SCATTERED_COLUMNS) * spread(mc * lanes) * lane_bytes),
            stride: spread(mc * lanes),
        });
        Self { rows, columns, terms, a, b, c }
    }
}
