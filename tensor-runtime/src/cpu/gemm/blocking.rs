//! How to lay a product over the tiles: which operand fills the vectors, along which axes, what is
//! copied, and in which blocks. The number of threads plays no part, so it cannot change a result.

use super::buffers::{Buffers, SCATTERED_COLUMNS};
use super::machine::Machine;
use super::tile::NR;
use crate::cpu::axis::{Axis, Groups, Offsets, fuse, sort, volume};
use crate::cpu::context::Preparation;
use crate::cpu::step::{Mode, Storage};
use crate::cpu::table::Room;
use crate::cpu::threads::Needs;
use crate::cpu::traffic::LINE_BYTES;
use crate::cpu::tuning::TUNING;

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
    pub outer: &'a [Axis],
    pub run: &'a [Axis],
    /// The elements in a run.
    pub length: usize,
    /// The elements in the axes that were cut into runs, of which the last may be short. Otherwise `length`.
    pub limit: usize,
    /// How many runs they were cut into, and the positions of `outer` from one of those to the next.
    pub pieces: usize,
    pub piece_period: usize,
    pub runs: usize,
    pub vectors_per_run: usize,
    pub across: Option<Across>,
}

/// The extents of a block, in BLIS's words. `mc` counts vectors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Block {
    pub mc: usize,
    pub nc: usize,
    pub kc: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Blocking<'a> {
    pub(super) machine: &'static Machine,
    pub(super) mode: Mode,
    pub(super) batch: &'a [Axis],
    pub(super) rows: Rows<'a>,
    pub(super) n: &'a [Axis],
    pub(super) k: &'a [Axis],
    /// The whole product's extents.
    pub(super) whole: Block,
    pub(super) block: Block,
    pub(super) pack_a: bool,
    pub(super) pack_b: bool,
    pub(super) scatter: bool,
    /// Whether the destination is too large for the second-level cache.
    pub(super) far_c: bool,
    pub needs: Needs,
}

/// The volumes of the M, N and K groups.
#[derive(Clone, Copy)]
struct Volumes {
    m: usize,
    n: usize,
    k: usize,
}

#[derive(Clone, Copy)]
struct Estimate {
    along: Along,
    cycles: f32,
}

impl<'a> Blocking<'a> {
    /// For normalised groups.
    #[inline(never)]
    pub fn new(step: &mut Preparation<'_, 'a>, groups: &Groups<'_>) -> &'a Self {
        let machine = Machine::of(step.host.isa, step.mode.precision);
        let mut volumes = Volumes { m: volume(groups.m), n: volume(groups.n), k: volume(groups.k) };
        let (swaps, along) = orient(machine, groups, step.mode, volumes);
        let [batch, mut m, mut n, k] = groups.each().map(|axes| step.room.copy(axes));
        if swaps {
            step.swap(batch);
            m.iter_mut().chain(&mut *n).chain(&mut *k).for_each(|axis| *axis = axis.swapped());
            (m, n, volumes) = (n, m, Volumes { m: volumes.n, n: volumes.m, ..volumes });
        }
        let (mode, lane_bytes) = (step.mode, step.mode.precision.bytes());
        let Volumes { m: rows, n: columns, k: terms } = volumes;
        interleave(n, |axis| [axis.b, axis.c], [terms, rows]);
        interleave(k, |axis| [axis.a, axis.b], [rows, columns]);
        let bytes = |elements: usize, width: usize| elements.saturating_mul(width * lane_bytes);
        let (bytes_a, bytes_b) = (bytes(rows * terms, mode.a.width()), bytes(columns * terms, mode.b.width()));
        let far = |bytes: usize| bytes.saturating_mul(volume(batch)) > TUNING.second_level_bytes;
        let far_c = far(bytes(rows * columns, mode.c.width()));
        // How many tiles read each vector of the first operand.
        let passes = (columns * mode.b.width()).div_ceil(NR);
        let pack_a = match along {
            Along::Both | Along::Operand => {
                bytes_a > TUNING.in_place_bytes
                    && passes > if far(bytes_a) { TUNING.in_place_far_passes } else { TUNING.in_place_passes }
            }
            Along::Destination | Along::Neither => true,
        };
        let scatter = matches!(along, Along::Operand | Along::Neither);

        let mut most_kc = TUNING.panel_bytes / (NR * lane_bytes);
        let rows = cut_rows(machine, m, step.room, mode, along, volumes);
        if rows.across.is_some() {
            // A block must span enough runs to use whole cache lines.
            let runs = LINE_BYTES / bytes(1, mode.a.width());
            most_kc = most_kc.min(machine.block_bytes / bytes(runs * machine.mr, machine.lanes));
        }
        let whole = Block { mc: rows.runs * rows.vectors_per_run, nc: columns, kc: terms };
        let pack_b = bytes_b > TUNING.in_place_bytes
            && whole.mc > 2 * machine.mr
            && k.last().is_some_and(|axis| axis.b != 1 || whole.mc >= TUNING.block_rows);

        let kc = even_block(terms, most_kc, 8);
        // Read in place, a large operand may have strides that use only a few sets of the cache.
        let in_place = !pack_a && rows.across.is_none();
        let block_bytes = if in_place { TUNING.in_place_bytes } else { machine.block_bytes };
        let tiles = (block_bytes / bytes(kc, machine.lanes)).min(TUNING.block_rows) / machine.mr;
        let mc = even_block(whole.mc, tiles.max(1) * machine.mr, machine.mr);
        let nc = even_block(
            columns,
            (TUNING.column_block_bytes / bytes(kc, mode.b.width())).min(TUNING.block_columns),
            4 * NR,
        );
        let per_sum = terms.saturating_mul(mode.b.width()).saturating_add(4);
        let cycles = (volume(batch) * whole.mc).saturating_mul(columns).saturating_mul(per_sum);
        let (block, needs) = (Block { mc, nc, kc }, Needs { cycles, buffer_bytes: 0 });
        let mut blocking =
            Self { machine, mode, batch, rows, n, k, whole, block, pack_a, pack_b, scatter, far_c, needs };
        while blocking.measure() > TUNING.stack_buffer_bytes && !step.host.has_heap {
            let narrow = Block { mc: mc.min(machine.mr), nc: nc.min(SCATTERED_COLUMNS), kc: blocking.block.kc };
            blocking.block = if blocking.block == narrow { Block { kc: narrow.kc * 3 / 4, ..narrow } } else { narrow };
        }
        step.room.keep(blocking)
    }

    /// Notes the bytes in the buffers of a block, and returns them.
    fn measure(&mut self) -> usize {
        let mut room = Room::empty();
        Buffers::new(self, &mut room);
        self.needs.buffer_bytes = room.used();
        room.used()
    }

    pub fn name(&self) -> &'static str {
        if self.pack_a || self.pack_b { "packed blocks of register tiles" } else { "blocks of register tiles" }
    }
}

/// The size of the fewest equal blocks of about `most` that cover `total`: all, or a multiple of `unit`.
#[inline]
fn even_block(total: usize, most: usize, unit: usize) -> usize {
    if total <= most { total } else { total.div_ceil(total.div_ceil(most)).next_multiple_of(unit) }
}

/// Whether the operands should change places, and where the vectors then lie.
#[inline]
fn orient(machine: &Machine, groups: &Groups<'_>, mode: Mode, volumes: Volumes) -> (bool, Along) {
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
    let straight = cheapest(machine, groups.m, groups.k, |axis| axis.a, mode, volumes);
    let turned = Volumes { m: volumes.n, n: volumes.m, ..volumes };
    let swapped = cheapest(machine, groups.n, groups.k, |axis| axis.b, mode.swapped(), turned);
    if swapped.cycles < straight.cycles { (true, swapped.along) } else { (false, straight.along) }
}

/// The best way to hold in vectors the operand that has the free axes `m` and the strides `stride`.
///
/// The model counts cycles of a core that does one multiply-add of vectors in each.
#[inline(always)]
fn cheapest(
    machine: &Machine,
    m: &[Axis],
    k: &[Axis],
    stride: impl Fn(&Axis) -> isize + Copy,
    mode: Mode,
    volumes: Volumes,
) -> Estimate {
    let [rows, columns, terms] = [volumes.m, volumes.n, volumes.k].map(|count| count as isize as f32);
    let side = (machine.lanes >> mode.a.shift()) as isize as f32;
    let real_columns = columns * mode.b.width() as f32;
    // A tile of one row waits for its loads and for the latency of its sums.
    let tiles = |vectors: f32| vectors.max(1.3) * (terms * real_columns + 1.5 * columns);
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
        100.0 + 2.0 * rows + vectors * terms * per_vector
    };
    // Sums of a real first operand and a complex second one are wider than the vectors of a buffer.
    let scatter = if mode.a != Storage::Real || mode.b == Storage::Real {
        100.0 + rows * (2.0 + 2.0 * columns)
    } else {
        f32::INFINITY
    };

    let dense = in_runs(volumes.m);
    let mut best = Estimate { along: Along::Neither, cycles: tiles(dense) + pack(dense, in_operand >= 32) + scatter };
    let mut consider = |along, cycles| {
        if cycles < best.cycles {
            best = Estimate { along, cycles };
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
fn cut_rows<'a>(
    machine: &Machine,
    mut m: &'a mut [Axis],
    room: &mut Room<'a>,
    mode: Mode,
    along: Along,
    volumes: Volumes,
) -> Rows<'a> {
    let by_locality = |axes: &mut [Axis]| interleave(axes, |axis| [axis.a, axis.c], [volumes.k, volumes.n]);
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
        Rows { outer, run, length, limit, pieces: 1, piece_period: 1, runs: volume(outer), vectors_per_run, across }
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
    let vectors = (machine.block_bytes / (machine.lanes * mode.precision.bytes()) / volumes.k).min(TUNING.block_rows);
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
            cut = Axis { extent: slowest.extent.div_ceil(piece), a, b: 0, c };
            slowest.extent = piece;
        }
    }
    let mut table = room.table(outer_axes + 1);
    table.extend(outer.iter().copied());
    table.push(outer[near]);
    let outer = table.into_slice();
    outer[near] = cut;
    by_locality(&mut outer[..outer_axes]);
    // No other axis has this stride in the destination.
    let faster = outer.iter().position(|axis| *axis == cut).map_or(&[][..], |index| &outer[index + 1..]);
    Rows { pieces: cut.extent, piece_period: volume(faster), ..rows(outer, run, limit, Some(across)) }
}
