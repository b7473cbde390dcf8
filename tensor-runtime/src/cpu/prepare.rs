//! Group, fuse, sort, then route: the one place where a step's kernel is chosen.

use super::axis::{Axis, Groups, MAX_AXES, fuse, sort, volume};
use super::context::{Host, Preparation};
use super::gemm::{Blocking, Matrices, Small};
use super::permute::Permutation;
use super::permute::zero::Zeros;
use super::prepared::{Prepared, Route};
use super::staged::Staged;
use super::step::{Mode, Primitive};
use super::stream::dot::ByResult;
use super::stream::{self, Lines, Pass, Tiny};
use super::table::{Room, Table, uninit};
use super::tuning::TUNING;
use core::mem::MaybeUninit;

/// The most that [`prepare`] takes of its room. A streamed product takes most.
pub(crate) const ROOM_BYTES: usize = stream::PASS_ROOM_BYTES;

/// Chooses the route of a step with these loops, and makes its tables in `room`. Reads no array.
#[inline(never)]
pub(crate) fn prepare<'a>(host: Host, mode: Mode, groups: Groups<'_>, room: &mut Room<'a>) -> &'a Prepared<'a> {
    let mut step = Preparation { host, mode, swapped: false, room };
    let route = route(&mut step, groups);
    step.room.keep(Prepared { route, swapped: step.swapped, isa: host.isa })
}

#[inline(always)]
fn route<'a>(step: &mut Preparation<'_, 'a>, mut groups: Groups<'_>) -> Route<'a> {
    let (mode, is_product) = (step.mode, step.mode.primitive == Primitive::Product);
    let volumes @ [batch, m, n, k] = [
        normalise(&mut groups.batch, |axis| axis.c),
        normalise(&mut groups.m, |axis| axis.c),
        normalise(&mut groups.n, |axis| axis.c),
        normalise(&mut groups.k, |axis| axis.a),
    ];
    let kept = batch.saturating_mul(m).saturating_mul(n);
    let work = kept.saturating_mul(k);
    if work == 0 || mode.primitive == Primitive::Zero {
        let is_cleared = kept > 0 && !mode.accumulates;
        return if is_cleared {
            Route::Zeros(Zeros::new(step.room, groups.each().into_iter().flatten()))
        } else {
            Route::Nothing
        };
    }
    if !is_product {
        let permutes = k == 1 && kept == m;
        return if permutes { permuted(step, groups.m, Route::Permutation) } else { streamed(step, &groups) };
    }
    if kept == 1 && groups.k.len() == 1 && k < TUNING.split_work {
        return Route::ByResult(ByResult::new(step.room, groups.k));
    }
    #[cfg(feature = "alloc")]
    if mode.backend == super::backend::Kind::MatrixMultiply && kept > 1 {
        return Route::External(super::gemm::External::new(step.room, mode, groups));
    }
    if batch == 1
        && let Some(matrices) = Matrices::new(step, &groups)
    {
        return Route::Matrices(matrices);
    }
    let is_roomy = batch == 1 && m.min(n).min(k) > TUNING.tiny_extent && kept > TUNING.thin_results;
    if !is_roomy
        && work < usize::MAX
        && let Some(route) = thin(step, &groups, volumes)
    {
        return route;
    }
    if work <= TUNING.small_work {
        if batch > 1
            && let Some(matrices) = Matrices::new(step, &groups)
        {
            return Route::Matrices(matrices);
        }
        if let Some(small) = Small::new(step, &groups, volumes) {
            return Route::Small(small);
        }
    }
    large(step, &groups, work)
}

/// The route of a large product that has rows, columns and a sum.
#[inline(never)]
fn large<'a>(step: &mut Preparation<'_, 'a>, groups: &Groups<'_>, work: usize) -> Route<'a> {
    let mut memory = uninit();
    let axes = listed(&mut memory, groups);
    let sizes = stream::sizes(axes);
    let reuse = work / sizes.into_iter().fold(0, usize::saturating_add);
    if reuse < TUNING.staged_reuse && !stream::may_split_sums(step.mode, sizes[2]) && Staged::takes(step, axes) {
        Route::Staged(Staged::new(step, axes))
    } else {
        Route::Blocking(Blocking::new(step, groups))
    }
}

/// The route of a copy of the first operand, which is `direct` unless it is staged.
#[inline(always)]
fn permuted<'a>(
    step: &mut Preparation<'_, 'a>,
    axes: &mut [Axis],
    direct: fn(Permutation<'a>) -> Route<'a>,
) -> Route<'a> {
    if Staged::takes(step, axes) && !Permutation::is_fast(step.mode, axes) {
        Route::Staged(Staged::new(step, axes))
    } else {
        direct(Permutation::new(step, axes))
    }
}

/// The axes of all groups in one list.
fn listed<'m>(memory: &'m mut [MaybeUninit<Axis>; MAX_AXES], groups: &Groups<'_>) -> &'m mut [Axis] {
    let mut axes = Table::over(memory);
    groups.each().into_iter().for_each(|group| axes.extend(group.iter().copied()));
    axes.into_slice()
}

/// Sorts and fuses a group, unless an extent is zero, and returns its volume. No axis of extent 1 is left.
#[inline(always)]
fn normalise(group: &mut &mut [Axis], stride: impl Fn(&Axis) -> isize) -> usize {
    match group {
        [] => 1,
        [only @ Axis { extent: 2.., .. }] => only.extent,
        [outer @ Axis { extent: 2..=0xffff, .. }, inner @ Axis { extent: 2..=0xffff, .. }] => {
            if stride(outer).unsigned_abs() < stride(inner).unsigned_abs() {
                core::mem::swap(outer, inner);
            }
            let extent = outer.extent * inner.extent;
            if outer.continues(*inner) {
                (*outer, inner.extent) = (Axis::UNIT, extent);
                *group = &mut core::mem::take(group)[1..];
            }
            extent
        }
        _ => {
            let volume = volume(group);
            if volume > 0 {
                sort(group, |axis| if axis.extent == 1 { usize::MAX } else { stride(axis).unsigned_abs() });
                *group = fuse(core::mem::take(group));
            }
            volume
        }
    }
}

/// The route of a product that has a batch or a short group, if streaming it beats register tiles.
#[inline(never)]
fn thin<'a>(step: &mut Preparation<'_, 'a>, groups: &Groups<'_>, [batch, m, n, k]: [usize; 4]) -> Option<Route<'a>> {
    let is_dense_in =
        |array: usize| groups.batch.iter().any(|axis| axis.stride(array) == 1 && axis.extent >= TUNING.least_lanes);
    // Then neighbours in memory belong to different items of the batch.
    let is_interleaved = (0..3).filter(|&array| is_dense_in(array)).count() >= 2;
    if !is_interleaved && let Some(tiny) = Tiny::new(step, groups) {
        return Some(Route::Tiny(tiny));
    }
    // A register tile needs several rows and columns, in few enough axes to be stored as vectors.
    let is_thin = m.min(n) == 2 && k > 2
        || m * n <= TUNING.thin_results && k >= TUNING.thin_depth
        || k == 2 && groups.m.len() + groups.n.len() > 2;
    let bytes = (batch * m * n * k).saturating_mul(step.mode.float(step.mode.c).size());
    let streams = k == 1
        || m.min(n) == 1
        || is_interleaved && m.min(n) <= TUNING.across_batch_side
        || is_thin && bytes >= TUNING.thin_bytes;
    streams.then(|| streamed(step, groups))
}

#[inline(never)]
fn streamed<'a>(step: &mut Preparation<'_, 'a>, groups: &Groups<'_>) -> Route<'a> {
    let mut memory = uninit();
    let axes = listed(&mut memory, groups);
    let work = volume(axes);
    if work.saturating_mul(step.mode.float(step.mode.c).size()) <= TUNING.lines_bytes
        && let Some(lines) = Lines::new(step, axes)
    {
        return Route::Lines(lines);
    }
    let [a, b, c] = stream::sizes(axes);
    if b > a {
        step.swap(axes);
    }
    if a.min(b) == 1 && c == work {
        step.mode.scaled = true;
        permuted(step, axes, Route::Multiple)
    } else if work.saturating_add(c.saturating_mul(TUNING.result_cycles)) <= TUNING.by_element_cycles {
        Route::ByResult(ByResult::new(step.room, axes))
    } else if Staged::takes(step, axes) && !Pass::is_fast(step, axes) {
        Route::Staged(Staged::new(step, axes))
    } else {
        Route::Pass(Pass::new(step, axes))
    }
}
