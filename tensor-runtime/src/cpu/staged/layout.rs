//! Where a block's arrays lie while the kernel runs: along which axes its vectors go, and what is copied to have them.

use super::block::{BYTE_CYCLES, Extents, Model, Role};
use crate::cpu::axis::{Axis, MAX_AXES};
use crate::cpu::permute::shuffle::Shuffle;
use crate::cpu::simd::Isa;
use crate::cpu::table::{Table, uninit};
use crate::cpu::traffic::{Distance, LINE_BYTES};
use crate::cpu::tuning::TUNING;

/// The most axes that make up the lanes. Each has two positions at least.
const LANE_AXES: usize = 10;

/// Where the kernel finds an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Home {
    InPlace,
    /// In a buffer, with its axes in their own order.
    Copied,
    /// In a buffer, with the lanes fastest.
    Rearranged,
}

/// The numbers of some axes, fastest first.
#[derive(Clone, Copy, Default)]
pub(super) struct Lanes {
    indices: [u8; LANE_AXES],
    count: usize,
}

impl Lanes {
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.indices[..self.count].iter().map(|&index| index.into())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub role: Role,
    pub lanes: Lanes,
    pub homes: [Home; 3],
    /// Roughly what the whole step takes.
    pub cycles: f32,
}

/// The axes that move `array` in a block, fastest first.
fn own_order(axes: &[Axis], extents: &Extents, array: usize) -> impl Iterator<Item = usize> {
    let mut left = (0..axes.len())
        .filter(|&index| axes[index].stride(array) != 0 && extents[index] > 1)
        .fold(0u64, |left, index| left | 1 << index);
    core::iter::from_fn(move || {
        let index = (0..axes.len())
            .filter(|index| left >> index & 1 == 1)
            .min_by_key(|&index| axes[index].stride(array).unsigned_abs())?;
        left ^= 1 << index;
        Some(index)
    })
}

/// The strides of a block of `array` in a buffer: the `lanes` fastest, and then the other axes in their own order.
pub(super) fn buffer_strides(
    model: &Model,
    axes: &[Axis],
    extents: &Extents,
    array: usize,
    lanes: Lanes,
) -> [i32; MAX_AXES] {
    let (mut strides, mut next, mut follows, size) = ([0; MAX_AXES], 1, 1, model.sizes[array]);
    for index in lanes.iter().filter(|&index| axes[index].stride(array) != 0) {
        (strides[index], next, follows) = (next as i32, next * extents[index] as usize, 0);
    }
    // Register tiles take one item of a batch at a time, so an operand's lines should hold no other.
    let has_tiles = lanes.iter().any(|lane| matches!(Role::of(&axes[lane]), Role::Row | Role::Column));
    let is_last = |index: usize| has_tiles && array < 2 && Role::of(&axes[index]) == Role::Batch;
    let others = |last| own_order(axes, extents, array).filter(move |&index| is_last(index) == last);
    for index in others(false).chain(others(true)).filter(|&index| lanes.iter().all(|lane| lane != index)) {
        // Rows a large power of two apart would compete for the same sets of the cache. A run is kept whole.
        if axes[index].stride(array) != follows && (next * size).is_multiple_of(8 * LINE_BYTES) {
            next += LINE_BYTES / size;
        }
        strides[index] = next as i32;
        (next, follows) =
            (next * extents[index] as usize, axes[index].stride(array).wrapping_mul(extents[index] as isize));
    }
    strides
}

/// The bytes of a buffer for any block of so many `bytes` or fewer, with the gaps that [`buffer_strides`] leaves.
pub(super) fn buffer_bytes(bytes: usize) -> usize {
    // A gap adds an eighth at most, and the next comes only after three doublings.
    (0..bytes.ilog2().saturating_sub(6) / 3)
        .fold(bytes, |bytes, _| bytes + bytes.div_ceil(8))
        .next_multiple_of(LINE_BYTES)
        + LINE_BYTES
}

/// The loops of a copy of a block of `array`, with the strides that `from` and `to` give each axis.
pub(super) fn copy_loops(
    table: &mut Table<'_, Axis>,
    (axes, extents, array): (&[Axis], &Extents, usize),
    from: impl Fn(usize) -> isize,
    to: impl Fn(usize) -> isize,
) {
    table.clear();
    for index in (0..axes.len()).filter(|&index| axes[index].stride(array) != 0 && extents[index] > 1) {
        table.push(Axis { extent: extents[index] as usize, a: from(index), b: 0, c: to(index) });
    }
}

impl Layout {
    /// That of a step with no kernel, whose operand is rearranged straight into the destination's home.
    pub fn of_copy(model: &Model) -> Self {
        let homes = [Home::Rearranged, Home::InPlace, if model.writes_directly { Home::InPlace } else { Home::Copied }];
        Self { role: Role::Row, lanes: Lanes::default(), homes, cycles: 0.0 }
    }

    /// The cheapest of the lanes that follow one array along the axes of one role.
    pub fn choose(isa: Isa, model: &Model, axes: &[Axis], extents: &Extents) -> Self {
        let (volumes, (blocks, moves)) = (Model::volumes(axes, extents), model.moves(axes, extents));
        let (mut best, parts) = (Self { cycles: f32::INFINITY, ..Self::of_copy(model) }, model.parts(axes, extents));
        for (role, lead) in Role::ALL.into_iter().flat_map(|role| [2, 0, 1].map(|lead| (role, lead))) {
            let (mut lanes, mut length, mut is_own_order) = (Lanes::default(), 1, true);
            let mut order = own_order(axes, extents, lead).peekable();
            while let Some(index) = order.next() {
                if Role::of(&axes[index]) != role {
                    is_own_order = false;
                    continue;
                }
                (lanes.indices[lanes.count], length) = (index as u8, length * extents[index] as usize);
                lanes.count += 1;
                let is_last = lanes.count == LANE_AXES
                    || length * model.sizes[lead] >= TUNING.staged_lane_bytes
                    || length as f32 == volumes[role as usize];
                let ends_own_order = is_own_order && order.peek().is_some_and(|&next| Role::of(&axes[next]) != role);
                let mut cycles = blocks * model.kernel_cycles(volumes, role, length);
                if (is_last || ends_own_order) && cycles < best.cycles {
                    let homes = [0, 1, 2].map(|array| home(model, axes, extents, array, lanes));
                    for array in 0..3 {
                        let copy = parts[array] as f32 * BYTE_CYCLES / 2.0;
                        cycles += moves[array]
                            * match homes[array] {
                                Home::InPlace => 0.0,
                                Home::Copied => copy,
                                Home::Rearranged => {
                                    rearranging_cycles(isa, model, (axes, extents, array), lanes)
                                        + if array == 2 && !model.writes_directly { copy } else { 0.0 }
                                }
                            };
                    }
                    best = if cycles < best.cycles { Self { role, lanes, homes, cycles } } else { best };
                }
                if is_last {
                    break;
                }
            }
        }
        best
    }
}

fn home(model: &Model, axes: &[Axis], extents: &Extents, array: usize, lanes: Lanes) -> Home {
    let own_lanes = || lanes.iter().filter(|&index| axes[index].stride(array) != 0);
    if !own_lanes().zip(own_order(axes, extents, array)).all(|(lane, own)| lane == own) {
        return Home::Rearranged;
    }
    let (part, run) = (model.parts(axes, extents)[array], model.run_bytes(axes, extents, array));
    let is_dense = run >= own_lanes().map(|index| extents[index] as usize).product::<usize>() * model.sizes[array];
    let is_foreseen = match Distance::of(model.bytes[array]) {
        Distance::Near => run >= TUNING.stream_bytes,
        Distance::Far => run >= TUNING.foreseen_bytes && part / run <= TUNING.staged_streams,
    };
    let is_foreseen = is_foreseen && !is_crowded(model, axes, extents, array);
    if is_dense && (model.bytes[array] <= TUNING.in_place_bytes || part == run || is_foreseen) {
        Home::InPlace
    } else {
        Home::Copied
    }
}

/// Whether the kernel reads a block of `array` several times, from lines that compete for the same sets of the cache.
fn is_crowded(model: &Model, axes: &[Axis], extents: &Extents, array: usize) -> bool {
    /// A common first-level cache has so many ways, of so many bytes.
    const WAYS: usize = 8;
    const WAY_BYTES: usize = 4096;
    let (mut rivals, mut uses) = (1, 1);
    for (axis, &extent) in axes.iter().zip(extents) {
        match axis.stride(array).unsigned_abs() * model.sizes[array] {
            0 => uses *= extent as usize,
            bytes if bytes.is_multiple_of(WAY_BYTES) => rivals *= extent as usize,
            _ => {}
        }
    }
    array < 2 && rivals > WAYS && uses > 4
}

#[inline(never)]
fn rearranging_cycles(
    isa: Isa,
    model: &Model,
    block @ (axes, extents, array): (&[Axis], &Extents, usize),
    lanes: Lanes,
) -> f32 {
    let (strides, mut memory) = (buffer_strides(model, axes, extents, array, lanes), uninit::<_, MAX_AXES>());
    let mut loops = Table::over(&mut memory);
    copy_loops(&mut loops, block, |index| axes[index].stride(array), |index| strides[index] as isize);
    Shuffle::cycles(isa, &loops, model.sizes[array])
}
