//! How to lay a product over the tiles: which operand fills the vectors, along which axes, what is
//! copied, and in which blocks. The number of threads plays no part, so it cannot change a result.

use super::machine::{Machine, Tuned};
use super::problem::{Mode, swap_operands};
use super::tile::NR;
use crate::kernel::axis::{Axis, Groups, fuse, sort, volume};

/// The bytes of a cache line.
pub(super) const LINE: usize = 64;

/// An operand of at most this size is read in place whenever its strides allow.
const SMALL_BYTES: usize = 48 << 10;

/// The bytes of one tile's columns that are to stay in the first-level cache. Bounds `kc`.
const PANEL_BYTES: usize = 18 << 10;

/// The bytes of the second operand that are to stay in the last-level cache. Bounds `nc`.
const COLUMN_BLOCK_BYTES: usize = 4 << 20;

/// Bounds on `mc` and `nc` that keep their tables small.
const MOST_ROWS: usize = 128;
const MOST_COLUMNS: usize = 2048;

/// The axes of the first operand along which vectors lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Along {
    /// One axis that is contiguous in both the operand and the destination.
    Both,
    /// Axes that are contiguous in the destination. The operand is packed.
    Destination,
    /// Axes that are contiguous in the operand. The sums are scattered.
    Operand,
    /// All of them, with no spare lanes. The operand is packed and the sums are scattered.
    Neither,
}

/// The M group, cut into vectors: each position of `outer` starts a run, and no vector spans two.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    /// Where a long axis is cut into runs, the axis over the runs has their length as its `b` stride.
    pub outer: &'a [Axis],
    pub run: &'a [Axis],
    /// The elements in a run.
    pub length: usize,
    /// The elements in the axis that was cut, whose last run may be short. Otherwise `length`.
    pub limit: usize,
    pub runs: usize,
    pub vectors_per_run: usize,
}

/// The extents of a block, in BLIS's words. `mc` counts vectors.
#[derive(Clone, Copy)]
pub(super) struct Blocks {
    pub mc: usize,
    pub nc: usize,
    pub kc: usize,
}

pub(super) struct Plan<'a, R: 'static> {
    pub machine: &'a Machine<R>,
    /// Whether the operands have changed places. The other fields are as they stand afterwards.
    pub swapped: bool,
    pub mode: Mode,
    pub batch: &'a [Axis],
    pub rows: Rows<'a>,
    pub n: &'a [Axis],
    pub k: &'a [Axis],
    /// The whole product's extents.
    pub whole: Blocks,
    pub blocks: Blocks,
    pub pack_a: bool,
    pub pack_b: bool,
    pub scatter: bool,
}

/// The volumes of the M, N and K groups.
#[derive(Clone, Copy)]
struct Shape {
    m: usize,
    n: usize,
    k: usize,
}

#[derive(Clone, Copy)]
struct Choice {
    along: Along,
    cycles: f32,
}

impl<'a, R: Tuned> Plan<'a, R> {
    /// The plan for normalised groups. `spare` is room for the larger of M and N and one more axis,
    /// or empty for a product so small that the order of its loops does not matter.
    #[inline]
    pub fn new(machine: &'a Machine<R>, mut groups: Groups<'a>, mut mode: Mode, spare: &'a mut [Axis]) -> Self {
        let mut shape = Shape { m: volume(groups.m), n: volume(groups.n), k: volume(groups.k) };
        let (swapped, along) = orient(machine, &groups, mode, shape);
        if swapped {
            swap_operands(&mut groups);
            (mode, shape) = (mode.swapped(), Shape { m: shape.n, n: shape.m, ..shape });
        }
        let Groups { batch, m, n, k } = groups;
        let Shape { m: rows, n: columns, k: steps } = shape;
        interleave(n, |axis| [axis.b, axis.c], [steps, rows]);
        interleave(k, |axis| [axis.a, axis.b], [rows, columns]);
        let rows = cut_rows(machine, m, spare, mode, along, shape);
        let whole = Blocks { mc: rows.runs * rows.vectors_per_run, nc: columns, kc: steps };

        let bytes = |elements: usize, width: usize| elements.saturating_mul(width * size_of::<R>());
        let large_a = bytes(shape.m.saturating_mul(steps), mode.a.width()) > SMALL_BYTES;
        let large_b = bytes(columns.saturating_mul(steps), mode.b.width()) > SMALL_BYTES;
        let pack_a = match along {
            Along::Both | Along::Operand => large_a && columns * mode.b.width() > 8 * NR,
            Along::Destination | Along::Neither => true,
        };
        let pack_b = large_b && whole.mc > 2 * machine.mr && k.last().is_some_and(|axis| axis.b != 1);
        let scatter = matches!(along, Along::Operand | Along::Neither);

        let kc = even_block(steps, PANEL_BYTES / (NR * size_of::<R>()), 8);
        let blocks = if large_a || large_b || whole.mc > MOST_ROWS || columns > MOST_COLUMNS {
            let block_bytes = if columns * mode.b.width() > 8 * NR { machine.block_bytes } else { 24 << 10 };
            let mc = (block_bytes / bytes(kc, machine.lanes)).min(MOST_ROWS) / machine.mr;
            let nc = (COLUMN_BLOCK_BYTES / bytes(kc, mode.b.width())).min(MOST_COLUMNS);
            let mc = even_block(whole.mc, mc.max(1) * machine.mr, machine.mr);
            Blocks { mc, nc: even_block(columns, nc, 4 * NR), kc }
        } else {
            Blocks { kc, ..whole }
        };
        Self { machine, swapped, mode, batch, rows, n, k, whole, blocks, pack_a, pack_b, scatter }
    }
}

/// The size of the fewest equal blocks of about `most` that cover `total`: all, or a multiple of `unit`.
#[inline]
fn even_block(total: usize, most: usize, unit: usize) -> usize {
    if total <= most { total } else { total.div_ceil(total.div_ceil(most)).next_multiple_of(unit) }
}

/// Whether the operands should change places, and where the vectors then lie.
#[inline]
fn orient<R: Tuned>(machine: &Machine<R>, groups: &Groups<'_>, mode: Mode, shape: Shape) -> (bool, Along) {
    // Most small products are laid out for this, and cannot afford the comparison below.
    let fills_vectors = |axes: &[Axis], stride: fn(&Axis) -> isize, mode: Mode| {
        axes.last().is_some_and(|axis| {
            let lanes = axis.extent << mode.a.shift();
            let full = 10 * (machine.vectors(lanes) * machine.lanes - lanes) <= lanes.saturating_mul(4);
            axis.c == 1 && stride(axis) == 1 && mode.a.width() == mode.c.width() && full
        })
    };
    if fills_vectors(groups.m, |axis| axis.a, mode) {
        return (false, Along::Both);
    }
    if fills_vectors(groups.n, |axis| axis.b, mode.swapped()) {
        return (true, Along::Both);
    }
    let straight = cheapest(machine, groups.m, groups.k, |axis| axis.a, mode, shape);
    let turned = Shape { m: shape.n, n: shape.m, ..shape };
    let swapped = cheapest(machine, groups.n, groups.k, |axis| axis.b, mode.swapped(), turned);
    if !mode.suits_vectors() || swapped.cycles < straight.cycles {
        (true, swapped.along)
    } else {
        (false, straight.along)
    }
}

/// The best way to hold in vectors the operand that has the free axes `m` and the strides `stride`.
///
/// The model counts cycles of a core that does one multiply-add of vectors in each.
#[inline(always)]
fn cheapest<R: Tuned>(
    machine: &Machine<R>,
    m: &[Axis],
    k: &[Axis],
    stride: impl Fn(&Axis) -> isize + Copy,
    mode: Mode,
    shape: Shape,
) -> Choice {
    if !mode.suits_vectors() {
        return Choice { along: Along::Neither, cycles: f32::INFINITY };
    }
    let [rows, columns, steps] = [shape.m, shape.n, shape.k].map(|count| count as isize as f32);
    let side = (machine.lanes >> mode.a.shift()) as isize as f32;
    let real_columns = columns * mode.b.width() as f32;
    // A tile of one row waits for its loads and for the latency of its sums.
    let tiles = |vectors: f32| vectors.max(1.3) * (steps * real_columns + 1.5 * columns);
    let in_runs =
        |length: usize| rows / length as isize as f32 * machine.vectors(length << mode.a.shift()) as isize as f32;
    let (in_operand, in_sum) = (contiguous(m, stride), contiguous(k, stride));
    let both = m.last().filter(|axis| axis.c == 1 && stride(axis) == 1).map_or(1, |axis| axis.extent);
    let pack = |vectors: f32, copies: bool| {
        let transposes = 4.0 * in_sum as isize as f32 > side;
        let per_vector = match (copies, transposes) {
            (true, _) => 2.0,
            (false, true) => 2.0 + side / 2.0,
            (false, false) => 2.0 + side * 1.5,
        };
        100.0 + 2.0 * rows + vectors * steps * per_vector
    };
    let scatter = 100.0 + rows * (2.0 + 2.0 * columns);

    let dense = in_runs(shape.m);
    let mut best = Choice { along: Along::Neither, cycles: tiles(dense) + pack(dense, in_operand >= 32) + scatter };
    let mut consider = |along, cycles| {
        if cycles < best.cycles {
            best = Choice { along, cycles };
        }
    };
    consider(Along::Operand, tiles(in_runs(in_operand)) + scatter);
    if !mode.widens() {
        let length = contiguous(m, |axis| axis.c);
        let vectors = in_runs(length);
        consider(Along::Destination, tiles(vectors) + pack(vectors, both >= 32));
        consider(Along::Both, tiles(in_runs(both)));
    }
    best
}

/// How many elements lie side by side along some of `axes`.
#[inline(always)]
fn contiguous(axes: &[Axis], stride: impl Fn(&Axis) -> isize) -> usize {
    let mut length = 1;
    while let Some(axis) = axes.iter().find(|axis| stride(axis) == length as isize) {
        length *= axis.extent;
    }
    length
}

/// Moves the axes that [`contiguous`] finds to the end, slowest first, and counts them.
#[inline(always)]
fn gather_run(axes: &mut [Axis], stride: impl Fn(&Axis) -> isize) -> usize {
    let (mut length, mut end) = (1, axes.len());
    while let Some(index) = axes[..end].iter().rposition(|axis| stride(axis) == length as isize) {
        length *= axes[index].extent;
        (index + 1..end).for_each(|next| axes.swap(next - 1, next));
        end -= 1;
    }
    axes.len() - end
}

/// Orders axes so that neighbouring positions are close in two arrays, and closest in the larger.
#[inline(always)]
fn interleave(axes: &mut [Axis], strides: impl Fn(&Axis) -> [isize; 2], sizes: [usize; 2]) {
    if axes.len() > 1 {
        sort(axes, |axis| {
            let [first, second] = strides(axis).map(isize::unsigned_abs);
            first.saturating_mul(sizes[1]).min(second.saturating_mul(sizes[0]))
        });
    }
}

#[inline]
fn cut_rows<'a, R: Tuned>(
    machine: &Machine<R>,
    mut m: &'a mut [Axis],
    spare: &'a mut [Axis],
    mode: Mode,
    along: Along,
    shape: Shape,
) -> Rows<'a> {
    let by_locality = |axes: &mut [Axis]| interleave(axes, |axis| [axis.a, axis.c], [shape.k, shape.n]);
    let run_axes = match along {
        Along::Both => usize::from(m.last().is_some_and(|axis| axis.a == 1 && axis.c == 1)),
        Along::Destination => gather_run(m, |axis| axis.c),
        Along::Operand => gather_run(m, |axis| axis.a),
        Along::Neither => {
            by_locality(m);
            m = fuse(m);
            m.len()
        }
    };
    let (outer, run) = m.split_at_mut(m.len() - run_axes);
    by_locality(outer);
    let length = volume(run);
    let rows = |outer: &'a [Axis], run, length: usize, limit| Rows {
        outer,
        run,
        length,
        limit,
        runs: volume(outer),
        vectors_per_run: machine.vectors(length << mode.a.shift()),
    };

    // Where the other array is contiguous along an outer axis, a long run would use one element
    // from each of its cache lines. Cut the run short, and take that axis next.
    if let (Some(slowest), false) = (run.first().copied(), spare.is_empty()) {
        let other = |axis: &Axis| if along == Along::Operand { axis.c } else { axis.a }.unsigned_abs();
        let tile = (machine.mr * machine.lanes) >> mode.a.shift();
        let tiles = if along == Along::Operand { (machine.block_bytes / 2 / LINE / tile / shape.n).max(1) } else { 1 };
        let inner = length / slowest.extent;
        let piece = (tile * tiles).div_ceil(inner);
        let near = (0..outer.len()).min_by_key(|&index| other(&outer[index]));
        let near = near.filter(|&index| run.iter().all(|axis| other(&outer[index]) < other(axis)));
        if let Some(near) = near.filter(|_| slowest.extent >= 2 * piece) {
            let piece = piece.next_multiple_of(tile >> inner.trailing_zeros().min(tile.trailing_zeros()));
            let step = slowest.at(piece);
            let cut =
                Axis { extent: slowest.extent.div_ceil(piece), a: step.a, b: (piece * inner) as isize, c: step.c };
            let spare = &mut spare[..=outer.len()];
            spare[..outer.len()].copy_from_slice(outer);
            spare[outer.len()] = core::mem::replace(&mut spare[near], cut);
            by_locality(&mut spare[..outer.len()]);
            run[0].extent = piece;
            return rows(spare, run, piece * inner, length);
        }
    }
    rows(outer, run, length, length)
}
