//! Writing zero over an array.

use crate::cpu::axis::{Axis, Walk, fuse, sort};
use crate::cpu::step::Array;
use crate::cpu::table::Room;
use crate::scalar::FloatKind;

/// The destination's loops, slowest first.
#[derive(Clone, Copy)]
pub(crate) struct Zeros<'a>(&'a [Axis]);

impl<'a> Zeros<'a> {
    /// For those of `axes` that move the destination. None of them is empty.
    pub fn new<'g>(room: &mut Room<'a>, axes: impl Iterator<Item = &'g Axis> + Clone) -> Self {
        let kept = axes.filter(|axis| axis.extent > 1 && axis.c != 0);
        let mut table = room.table(kept.clone().count());
        kept.for_each(|&axis| table.push(Axis { a: 0, b: 0, ..axis }));
        sort(&mut table, |axis| axis.c.unsigned_abs());
        Self(fuse(table.into_slice()))
    }

    /// # Safety
    /// The contract in [`crate::cpu`].
    #[inline(never)]
    pub unsafe fn run(&self, c: Array) {
        let (row, outer) = self.0.split_last().unwrap_or((&Axis::UNIT, &[]));
        for start in Walk::all(outer).map(|at| c.at(at.c)) {
            let places = (0..row.extent).map(|index| start.at(row.at(index).c).start);
            // SAFETY: those are elements of the destination, and zero bits are the float zero.
            unsafe {
                match c.float {
                    _ if row.c == 1 => start.start.write_bytes(0, row.extent * c.size()),
                    FloatKind::F32 => places.for_each(|place| place.write_bytes(0, 4)),
                    FloatKind::F64 | FloatKind::C32 => places.for_each(|place| place.write_bytes(0, 8)),
                    FloatKind::C64 => places.for_each(|place| place.write_bytes(0, 16)),
                }
            }
        }
    }
}
