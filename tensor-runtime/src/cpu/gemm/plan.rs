//! How to lay a product over the tiles: which operand fills the vectors, along which axes, what is
//! copied, and in which blocks. The number of threads plays no part, so it cannot change a result.

use super::machine::{Machine, Tuned};
use super::problem::{Mode, swap_operands};
use super::tile::NR;
use crate::cpu::axis::{Axis, Groups, Offsets, fuse, sort, volume};

/// The bytes of a cache line.
pub(super) const LINE: usize = 64;

/// An operand of at most this size is read in place whenever its strides allow.
const SMALL_BYTES: usize = 48 << 10;

/// The bytes of one tile's columns that are to stay in the first-level cache. Bounds `kc`.
const PANEL_BYTES: usize = 18 << 10;

/// The bytes of the second operand that are to stay in the last-level cache. Bounds `nc`.
const COLUMN_BLOCK_BYTES: usize = 4 << 20;

/// An array above this size is not expected to be in the second-level cache.
const FAR_BYTES: usize = 1 << 20;

/// So many rows repay packing even contiguous columns, whose strides may crowd a few sets of the cache.
const MANY_ROWS: usize = 128;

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

/// The array that is contiguous from one run to the next, rather than along the runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Across {
    Operand,
    Destination,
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
    pub across: Option<Across>,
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
    /// Whether the destination is too large for the second-level cache.
    pub far_c: bool,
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
    /// The plan for normalised groups. `spare` is room for the larger of M and N and one more axis.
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
        let bytes = |elements: usize, width: usize| elements.saturating_mul(width * size_of::<R>());
        let (bytes_a, bytes_b) = (bytes(rows * steps, mode.a.width()), bytes(columns * steps, mode.b.width()));
        let far = |bytes: usize| bytes.saturating_mul(volume(batch)) > FAR_BYTES;
        let far_c = far(bytes(rows * columns, mode.c.width()));
        // How many tiles read each vector of the first operand.
        let passes = (columns * mode.b.width()).div_ceil(NR);
        let pack_a = match along {
            Along::Both | Along::Operand => bytes_a > SMALL_BYTES && passes > if far(bytes_a) { 2 } else { 8 },
            Along::Destination | Along::Neither => true,
        };
        let scatter = matches!(along, Along::Operand | Along::Neither);

        let mut most_kc = PANEL_BYTES / (NR * size_of::<R>());
        let rows = cut_rows(machine, m, spare, mode, along, shape);
        if rows.across.is_some() {
            // A block must span enough runs to use whole cache lines.
            let runs = LINE / bytes(1, mode.a.width());
            most_kc = most_kc.min(machine.block_bytes / bytes(runs * machine.mr, machine.lanes));
        }
        let whole = Blocks { mc: rows.runs * rows.vectors_per_run, nc: columns, kc: steps };
        let pack_b = bytes_b > SMALL_BYTES
            && whole.mc > 2 * machine.mr
            && k.last().is_some_and(|axis| axis.b != 1 || whole.mc >= MANY_ROWS);

        let kc = even_block(steps, most_kc, 8);
        // Read in place, a large operand may have strides that use only a few sets of the cache.
        let in_place = !pack_a && rows.across.is_none();
        let block_bytes = if in_place { SMALL_BYTES } else { machine.block_bytes };
        let tiles = (block_bytes / bytes(kc, machine.lanes)).min(MOST_ROWS) / machine.mr;
        let mc = even_block(whole.mc, tiles.max(1) * machine.mr, machine.mr);
        let nc = even_block(columns, (COLUMN_BLOCK_BYTES / bytes(kc, mode.b.width())).min(MOST_COLUMNS), 4 * NR);
        let blocks = Blocks { mc, nc, kc };
        Self { machine, swapped, mode, batch, rows, n, k, whole, blocks, pack_a, pack_b, scatter, far_c }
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
    // Nothing beats copying nothing.
    let fills_vectors = |axes: &[Axis], stride: fn(&Axis) -> isize, mode: Mode| {
        axes.last().is_some_and(|axis| {
            let lanes = axis.extent << mode.a.shift();
            let full = 10 * (machine.vectors(lanes) * machine.lanes - lanes) <= lanes.saturating_mul(4);
            axis.c == 1 && stride(axis) == 1 && !mode.widens() && full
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
    if swapped.cycles < straight.cycles { (true, swapped.along) } else { (false, straight.along) }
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
        let transposes = 4.0 * in_sum.max(if both == 1 { in_operand } else { 1 }) as isize as f32 > side;
        let per_vector = match (copies, transposes) {
            (true, _) => 2.0,
            (false, true) => 2.0 + side / 2.0,
            (false, false) => 2.0 + side * 1.5,
        };
        100.0 + 2.0 * rows + vectors * steps * per_vector
    };
    let scatter = if mode.can_scatter() { 100.0 + rows * (2.0 + 2.0 * columns) } else { f32::INFINITY };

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
    let mut outer_axes = m.len() - run_axes;
    by_locality(&mut m[..outer_axes]);
    let rows = |outer: &'a [Axis], run: &'a [Axis], limit, across| {
        let length = volume(run);
        let vectors_per_run = machine.vectors(length << mode.a.shift());
        Rows { outer, run, length, limit, runs: volume(outer), vectors_per_run, across }
    };

    // Where the other array is contiguous along an outer axis, a long run would use one element
    // from each of its cache lines. So keep the run short, and take that axis next.
    let (across, stride): (_, fn(&Axis) -> isize) = match along {
        Along::Operand => (Across::Destination, |axis| axis.c),
        _ => (Across::Operand, |axis| axis.a),
    };
    let Some(near) = m[..outer_axes].iter().position(|axis| stride(axis) == 1) else {
        let (outer, run) = m.split_at(outer_axes);
        return rows(outer, run, volume(run), None);
    };
    let tile = (machine.mr * machine.lanes) >> mode.a.shift();
    let vectors = (machine.block_bytes / (machine.lanes * size_of::<R>()) / shape.k).min(MOST_ROWS);
    let wanted = tile * (vectors / (16 * machine.mr)).max(1);
    while outer_axes < m.len() && volume(&m[outer_axes + 1..]) >= wanted {
        outer_axes += 1;
    }
    let (outer, run) = m.split_at_mut(outer_axes);
    let limit = volume(run);
    let mut cut = Axis::UNIT;
    if let Some(slowest) = run.first_mut() {
        let inner = limit / slowest.extent;
        // A whole number of tiles.
        let piece = wanted.div_ceil(inner).next_multiple_of(tile >> inner.trailing_zeros().min(tile.trailing_zeros()));
        if 2 * slowest.extent > 3 * piece {
            let Offsets { a, c, .. } = slowest.at(piece);
            cut = Axis { extent: slowest.extent.div_ceil(piece), a, b: (piece * inner) as isize, c };
            slowest.extent = piece;
        }
    }
    let spare = &mut spare[..=outer_axes];
    spare[..outer_axes].copy_from_slice(outer);
    spare[outer_axes] = core::mem::replace(&mut spare[near], cut);
    by_locality(&mut spare[..outer_axes]);
    rows(spare, run, limit, Some(across))
}
