//! The order in which the generic loops visit a step. It does not depend on the element type, so
//! it is compiled once.

use crate::cpu::axis::{Axis, fuse, sort};

/// The most elements in one piece of a row that is not dense.
pub(super) const ROW: usize = 16;

/// Offsets in the first operand, the second, and the destination.
type Offsets = [isize; 3];

/// A step cut into short pieces of one kept axis, the row. The piece's sums stay in the nearest
/// cache while the summed axes run, and neighbouring pieces share their operands' cache lines.
pub(super) struct Rows<'a> {
    kept: [&'a [Axis]; 3],
    /// The kept axis that runs inside the loop over pieces.
    across: Axis,
    row: Axis,
    /// The most elements in a piece.
    piece: usize,
    summed: &'a [Axis],
}

impl<'a> Rows<'a> {
    /// `None` if the destination is empty. A piece of a dense row has up to `longest` elements, [`ROW`] at least.
    #[inline(never)]
    pub(super) fn new(mut kept: [&'a mut [Axis]; 3], summed: &'a mut [Axis], longest: usize) -> Option<Self> {
        if kept.iter().any(|group| group.iter().any(|axis| axis.extent == 0)) {
            return None;
        }
        let operands = |axis: &Axis| axis.a.unsigned_abs().saturating_add(axis.b.unsigned_abs());
        sort(summed, |axis| if axis.extent > 1 { operands(axis) } else { usize::MAX });
        for group in kept.iter_mut().filter(|group| group.len() > 1) {
            sort(group, |axis| axis.c.unsigned_abs());
            *group = fuse(core::mem::take(group));
        }
        let summed = if summed.len() > 1 { fuse(summed) } else { summed };
        let (row, across) = if summed.is_empty() {
            let row = take_least(&mut kept, |axis| axis.c.unsigned_abs());
            let transposes = row.a.unsigned_abs() > ROW;
            (row, if transposes { take_least(&mut kept, operands) } else { Axis::UNIT })
        } else {
            let row = take_least(&mut kept, operands);
            // An axis along which the row's operand stands still reuses the piece just read.
            let moved = |axis: &Axis| if row.a == 0 { axis.b } else { axis.a }.unsigned_abs();
            (row, take_least(&mut kept, moved))
        };
        let piece = if (row.a | row.b) & !1 == 0 && row.c == 1 { longest } else { ROW };
        Some(Self { kept: kept.map(|group| &*group), across, row, piece, summed })
    }

    pub(super) fn sum_is_empty(&self) -> bool {
        self.summed.iter().any(|axis| axis.extent == 0)
    }

    /// Calls `visit` with the start of each piece and its axis.
    #[inline(never)]
    pub(super) fn for_each(&self, visit: &mut dyn FnMut(Offsets, Axis)) {
        let [first, second, third] = self.kept;
        let mut pieces = |start: Offsets| {
            for done in (0..self.row.extent).step_by(self.piece) {
                let piece = Axis { extent: self.piece.min(self.row.extent - done), ..self.row };
                for index in 0..self.across.extent {
                    visit(advance(advance(start, self.row, done), self.across, index), piece);
                }
            }
        };
        walk(first, [0; 3], &mut |at| walk(second, at, &mut |at| walk(third, at, &mut pieces)));
    }

    /// Calls `visit` with the start of each run of the innermost summed axis, and that axis.
    #[inline(never)]
    pub(super) fn for_each_summed(&self, start: Offsets, visit: &mut dyn FnMut(Offsets, Axis)) {
        let (&inner, outer) = self.summed.split_last().unwrap_or((&Axis::UNIT, &[]));
        walk(outer, start, &mut |at| visit(at, inner));
    }
}

/// Removes the axis with the least `key` among those that move.
fn take_least(groups: &mut [&mut [Axis]; 3], key: impl Fn(&Axis) -> usize) -> Axis {
    let moving = groups.iter_mut().flat_map(|group| group.iter_mut()).filter(|axis| axis.extent > 1);
    moving.min_by_key(|axis| key(axis)).map_or(Axis::UNIT, |axis| core::mem::replace(axis, Axis::UNIT))
}

fn advance([a, b, c]: Offsets, axis: Axis, steps: usize) -> Offsets {
    let moved = |start: isize, stride: isize| start.wrapping_add(stride.wrapping_mul(steps as isize));
    [moved(a, axis.a), moved(b, axis.b), moved(c, axis.c)]
}

fn walk(axes: &[Axis], start: Offsets, visit: &mut dyn FnMut(Offsets)) {
    let Some((&axis, rest)) = axes.split_first() else { return visit(start) };
    for index in 0..axis.extent {
        walk(rest, advance(start, axis, index), visit);
    }
}
