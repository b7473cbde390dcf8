//! Permutations in blocks, each of which has the fastest axes of both arrays.

use super::window::Window;
use crate::cpu::axis::{Axis, Offsets, Walk, fuse, sort, volume};
use crate::cpu::tuning::TUNING;

/// Calls `visit` with each block's start, its side in the source and its side in the destination. Does nothing, and
/// says so, if both arrays run along one long axis. No axis is empty.
#[inline]
pub(super) fn try_blocks(axes: &mut [Axis], visit: &dyn Fn(Offsets, &Window<'_>, &Window<'_>)) -> bool {
    sort(axes, |axis| axis.c.unsigned_abs());
    let (axes, side) = (fuse(axes), TUNING.generic_side);
    if axes.last().is_none_or(|last| last.a.unsigned_abs() <= 1 && last.extent >= side) || axes.len() == 1 {
        return false;
    }
    // The axes are in three parts: those left, the outer side from `outer`, and the inner side from `inner`.
    let (mut outer, mut inner) = (axes.len(), axes.len());
    while outer > 0 {
        let lengths = [volume(&axes[outer..inner]), volume(&axes[inner..])];
        if lengths[1] < side && lengths[1] <= lengths[0] {
            axes[outer - 1..inner].rotate_left(1);
            inner -= 1;
        } else if lengths[0] < side {
            let fastest = (0..outer).min_by_key(|&index| axes[index].a.unsigned_abs()).unwrap_or(0);
            axes[fastest..outer].rotate_left(1);
        } else {
            break;
        }
        outer -= 1;
    }
    let (mut rows, mut columns) = (Window::new(&axes[outer..inner]), Window::new(&axes[inner..]));
    for start in Walk::all(&axes[..outer]) {
        for first_row in (0..rows.volume).step_by(2 * side) {
            rows.seek(first_row, 2 * side);
            for first_column in (0..columns.volume).step_by(side) {
                columns.seek(first_column, side);
                visit(start, &rows, &columns);
            }
        }
    }
    true
}
