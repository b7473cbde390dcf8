//! Writing a finished block from its buffer to the destination, a run of neighbouring elements at a time.

use crate::cpu::axis::{Axis, Walk, fuse, sort};
use crate::cpu::finish::Finish;
use crate::cpu::permute::copy::{Patch, Run, Side};
use crate::cpu::simd::Isa;
use crate::cpu::step::Array;
use crate::cpu::table::Room;
use crate::cpu::traffic::{self, Distance};
use crate::cpu::tuning::TUNING;

/// How many runs of the destination are asked for before they are written.
const LEAD: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Runs<'a> {
    length: usize,
    outer: &'a [Axis],
}

impl<'a> Runs<'a> {
    /// `loops` go from the buffer, as `a`, to the destination.
    pub fn new(room: &mut Room<'a>, loops: &mut [Axis]) -> Self {
        sort(loops, |axis| axis.c.unsigned_abs());
        match &*room.copy(fuse(loops)) {
            [outer @ .., Axis { extent, a: 1, c: 1, .. }] => Self { length: *extent, outer },
            outer => Self { length: 1, outer },
        }
    }

    /// Finishes a block from its buffer, which it may change, into the destination.
    ///
    /// # Safety
    /// The runs walk both, and [`traffic::settle`] comes before any other use of a far destination.
    #[inline(never)]
    pub unsafe fn write(&self, isa: Isa, buffer: Array, destination: Array, finish: &Finish, distance: Distance) {
        let (run, bytes) = (Run { length: self.length, repeats: false }, self.length * destination.size());
        let (sends, mut coming) = (distance == Distance::Far && !finish.accumulates, Walk::all(self.outer).skip(LEAD));
        for at in Walk::all(self.outer) {
            let (from, to) = (buffer.at(at.a), destination.at(at.c));
            let line = Patch { from, to, outer: Side::POINT, inner: Side::POINT };
            match coming.next().map(|at| destination.at(at.c).start) {
                Some(start) if sends => traffic::fetch_ends(start, bytes),
                Some(start) if bytes < TUNING.foreseen_bytes => traffic::fetch(start, bytes),
                _ => {}
            }
            // SAFETY: the caller's contract.
            unsafe {
                if !sends {
                    line.runs(isa, run, finish);
                    continue;
                }
                if !finish.is_copy() {
                    Patch { to: from, ..line }.runs(isa, run, finish);
                }
                traffic::send(from.start, to.start, bytes);
            }
        }
    }
}
