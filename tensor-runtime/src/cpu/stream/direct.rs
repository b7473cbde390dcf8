//! Small steps of at most three axes, which reach their kernels with no planning.

use super::array::{Array, product_of};
use super::copy::{self, DENSE, Side};
use super::finish::Finish;
use super::list::List;
use super::product::Product;
use super::tile::{Block, Tile};
use crate::cpu::axis::Axis;
use crate::cpu::simd::Isa;

/// The most bytes that a product reads if it is not worth a plan.
pub(super) const MOST_BYTES: usize = if cfg!(test) { 16 << 10 } else { 1 << 20 };

/// The most positions of an axis that one call of a kernel takes.
const SIDE: usize = 64;

type Table = List<isize, SIDE>;

/// The first `count` multiples of `stride`, written to `table` unless they are at hand.
#[inline(always)]
fn multiples(table: &mut Table, count: usize, stride: isize) -> &[isize] {
    static ZEROS: [isize; SIDE] = [0; SIDE];
    match stride {
        0 => &ZEROS[..count],
        1 => &DENSE[..count],
        _ => table.ramp(count, stride),
    }
}

/// Runs a permutation if it is that simple, and tells whether it did. `axes` are slowest first.
///
/// # Safety
/// The contract in [`crate::cpu`], and the CPU has `isa`.
#[inline(always)]
pub(super) unsafe fn permute(isa: Isa, axes: &[Axis], a: Array, c: Array, finish: &Finish) -> bool {
    if axes.len() > 3 || axes.iter().any(|axis| axis.extent > SIDE / 2 || axis.a == 0) {
        return false;
    }
    let mut tables = [[Table::new(), Table::new()], [Table::new(), Table::new()], [Table::new(), Table::new()]];
    let mut sides = [Side::POINT; 3];
    for ((side, [from, to]), axis) in sides.iter_mut().zip(&mut tables).zip(axes.iter().rev()) {
        *side = Side { from: multiples(from, axis.extent, axis.a), to: multiples(to, axis.extent, axis.c) };
    }
    // SAFETY: the caller's contract.
    unsafe { copy::block(isa, a, c, sides, finish) };
    true
}

/// Runs a product if it has lanes that need no buffer, and at most one more kept axis and one more
/// summed axis. Tells whether it did.
///
/// # Safety
/// The contract in [`crate::cpu`], and the CPU has `isa`.
#[inline(always)]
pub(super) unsafe fn product(isa: Isa, product: &mut Product, axes: &mut [Axis]) -> bool {
    let widens = product.c.float != product_of(product.a.float, product.b.float);
    let suits = |axis: &Axis| {
        matches!((axis.a, axis.b, axis.c, widens), (1, 1, 0, _) | (1, 0 | 1, 1, false) | (0, 1, 1, false))
    };
    let Some(index) = (0..axes.len()).filter(|&index| suits(&axes[index])).max_by_key(|&index| axes[index].extent)
    else {
        return false;
    };
    axes.swap(0, index);
    let (lanes, rows, depth) = match *axes {
        [lanes] => (lanes, Axis::UNIT, Axis::UNIT),
        [lanes, depth] if depth.c == 0 => (lanes, Axis::UNIT, depth),
        [lanes, rows] => (lanes, rows, Axis::UNIT),
        [lanes, rows, depth] | [lanes, depth, rows] if depth.c == 0 && rows.c != 0 => (lanes, rows, depth),
        _ => return false,
    };
    if (lanes.extent < 4 || lanes.c == 0 && lanes.extent < 32 && depth.extent > 1) && rows.extent * depth.extent > SIDE
    {
        return false;
    }
    let mut loops = [lanes, rows, depth];
    if lanes.a == 0 || lanes.c == 0 && rows.a == 0 {
        product.swap(&mut loops);
    }
    let [lanes, rows, depth] = loops;
    let tile = match (lanes.b, lanes.c) {
        (_, 0) => Tile::for_dots(if rows.b == 0 { rows.extent } else { 1 }, rows.extent),
        (0, _) => Tile::for_multiples(lanes.extent * product.a.size(), depth.extent),
        _ => Tile::Line,
    };
    let kernel = tile.kernel(isa, product.a.float, product.b.float);
    let [rows_a, rows_b, rows_c, depth_a, depth_b] =
        [&mut Table::new(), &mut Table::new(), &mut Table::new(), &mut Table::new(), &mut Table::new()];

    let (height, length) = (rows.extent.min(SIDE), depth.extent.min(SIDE));
    let (rows_a, rows_b, rows_c) =
        (multiples(rows_a, height, rows.a), multiples(rows_b, height, rows.b), multiples(rows_c, height, rows.c));
    let (depth_a, depth_b) = (multiples(depth_a, length, depth.a), multiples(depth_b, length, depth.b));
    for top in (0..rows.extent).step_by(SIDE) {
        for start in (0..depth.extent).step_by(SIDE) {
            let (at, height, length) =
                (rows.at(top) + depth.at(start), SIDE.min(rows.extent - top), SIDE.min(depth.extent - start));
            // SAFETY: the caller's contract.
            unsafe {
                kernel.run(&Block {
                    a: product.a.at(at.a),
                    b: product.b.at(at.b),
                    c: product.c.at(at.c),
                    lanes: lanes.extent,
                    rows: [&rows_a[..height], &rows_b[..height], &rows_c[..height]],
                    columns: [&[0]; 2],
                    depth: [&depth_a[..length], &depth_b[..length]],
                    far: false,
                    conjugates_a: product.conjugates_a,
                    finish: if start == 0 { product.finish } else { product.finish.adding() },
                });
            }
        }
    }
    true
}
