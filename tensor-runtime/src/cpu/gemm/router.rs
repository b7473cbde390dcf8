//! Group, fuse, sort, then route: the choice of kernel for a product of floats.

use super::direct::{Loops, Strided};
use super::machine::{Machine, Tuned};
use super::plan::Plan;
use super::problem::{Mode, Problem, Storage};
use super::small::Small;
use super::{blocked, parallel};
use crate::cpu::axis::{Axis, Groups, MAX_GROUP_AXES, Walk, fuse, sort, volume};
use crate::cpu::backend::Kind;
use crate::cpu::context::Context;
use crate::cpu::simd::{Isa, inlined};
use crate::cpu::stream::{self, StreamRoute};
use crate::scalar::Float;

/// The multiplications up to which all arrays are taken to be in cache, and one thread to be enough.
const SMALL: usize = 1 << 19;

/// The kernel that a product goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    Loops,
    /// The destination is empty, or the sum is.
    Empty,
    Stream(StreamRoute),
    InPlace,
    Packed,
    #[cfg(feature = "alloc")]
    MatrixMultiply,
}

impl Route {
    /// The name that `explain!` shows.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Loops => "loops",
            Self::Empty => "empty",
            Self::Stream(route) => route.name(),
            Self::InPlace => "register tiles in place",
            Self::Packed => "packed register tiles",
            #[cfg(feature = "alloc")]
            Self::MatrixMultiply => "matrixmultiply",
        }
    }
}

/// The functions that a user's crate calls. None is generic, so they are compiled in this crate.
pub(super) trait Entry: Sized {
    /// Computes the product, or leaves it to a streaming kernel with `groups` normalised.
    ///
    /// # Safety
    /// The contract in [`crate::cpu`].
    unsafe fn gemm(
        context: &Context<'_>,
        groups: &mut Groups<'_>,
        problem: &Problem<Self>,
        backend: Kind,
    ) -> Option<StreamRoute>;

    /// Computes the product if it is small, and says whether it did.
    ///
    /// # Safety
    /// The contract in [`crate::cpu`].
    unsafe fn direct(grid: &Strided<Self>) -> bool;

    fn route(groups: Groups<'_>, mode: Mode, backend: Kind) -> (Route, usize);
}

macro_rules! entry {
    ($($type:ty),*) => {$(
        impl Entry for $type {
            #[inline(never)]
            unsafe fn gemm(
                context: &Context<'_>,
                groups: &mut Groups<'_>,
                problem: &Problem<Self>,
                backend: Kind,
            ) -> Option<StreamRoute> {
                // SAFETY: the caller's contract.
                unsafe { gemm(context, groups, problem, backend) }
            }

            #[inline(never)]
            unsafe fn direct(grid: &Strided<Self>) -> bool {
                // SAFETY: the caller's contract, and the CPU has the current set.
                grid.loops.are_small::<Self>().then(|| unsafe { grid.run(Self::machine(Isa::current())) }).is_some()
            }

            #[inline(never)]
            fn route(groups: Groups<'_>, mode: Mode, backend: Kind) -> (Route, usize) {
                route::<Self>(groups, mode, backend)
            }
        }
    )*};
}

entry!(f32, f64);

enum Choice {
    Nothing,
    Zero,
    Stream(StreamRoute),
    /// With whether the operands change places.
    Direct((Loops, bool)),
    Small(Small),
    Planned,
    #[cfg(feature = "alloc")]
    External,
}

/// Normalises `groups`, and chooses their kernel.
#[inline(always)]
fn choose<R: Tuned>(machine: &Machine<R>, groups: &mut Groups<'_>, mode: Mode, backend: Kind) -> Choice {
    let volumes @ [batch, m, n, k] = [
        normalise(&mut groups.batch, |axis| axis.c),
        normalise(&mut groups.m, |axis| axis.c),
        normalise(&mut groups.n, |axis| axis.c),
        normalise(&mut groups.k, |axis| axis.a),
    ];
    let kept = batch.saturating_mul(m).saturating_mul(n);
    let multiplications = kept.saturating_mul(k);
    if multiplications == 0 {
        return if kept == 0 { Choice::Nothing } else { Choice::Zero };
    }

    #[cfg(feature = "alloc")]
    if backend == Kind::MatrixMultiply {
        return Choice::External;
    }
    let matrix = inlined(
        #[inline(always)]
        || match (&*groups.m, &*groups.n, &*groups.k) {
            (m @ ([] | [_]), n @ ([] | [_]), [k]) => {
                Loops::of::<R>(mode, m.first().unwrap_or(&Axis::UNIT), n.first().unwrap_or(&Axis::UNIT), k)
            }
            _ => None,
        },
    );
    if batch == 1
        && let Some(direct) = matrix()
    {
        return Choice::Direct(direct);
    }
    let floats = [mode.a, mode.b, mode.c].map(|storage| match (size_of::<R>(), storage) {
        (4, Storage::Real) => Float::F32,
        (4, _) => Float::C32,
        (_, Storage::Real) => Float::F64,
        _ => Float::C64,
    });
    if let Some(route) = stream::takes(groups, volumes, floats) {
        return Choice::Stream(route);
    }
    #[cfg(feature = "alloc")]
    if machine.isa == Isa::Portable && super::external::pays(groups) {
        return Choice::External;
    }
    let (small, _, _) = (multiplications <= SMALL, machine, backend);
    if small
        && batch > 1
        && let Some(direct) = matrix()
    {
        Choice::Direct(direct)
    } else if small && let Some(small) = Small::new(machine, groups, volumes, mode) {
        Choice::Small(small)
    } else {
        Choice::Planned
    }
}

/// Sorts and fuses a group, unless an extent is zero, and returns its volume.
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

/// Calls `action` with the plan for normalised groups.
#[inline(always)]
fn with_plan<R: Tuned, O>(
    machine: &Machine<R>,
    Groups { batch, m, n, k }: &mut Groups<'_>,
    mode: Mode,
    action: impl FnOnce(&Plan<'_, R>) -> O,
) -> O {
    action(&Plan::new(machine, Groups { batch, m, n, k }, mode, &mut [Axis::UNIT; MAX_GROUP_AXES + 1]))
}

#[inline(always)]
unsafe fn gemm<R: Tuned>(
    context: &Context<'_>,
    groups: &mut Groups<'_>,
    problem: &Problem<R>,
    backend: Kind,
) -> Option<StreamRoute> {
    let machine = R::machine(Isa::current());
    // SAFETY: the caller's contract, and the CPU has the current set.
    unsafe {
        match choose(machine, groups, problem.mode, backend) {
            Choice::Nothing => {}
            Choice::Zero => empty_sum(groups, problem),
            Choice::Stream(route) => return Some(route),
            Choice::Direct((loops, swapped)) => {
                for problem in Walk::all(groups.batch).map(|at| problem.at(at)) {
                    Strided::new(if swapped { problem.swapped() } else { problem }, loops).run(machine);
                }
            }
            Choice::Small(small) => small.run(machine, groups, problem),
            Choice::Planned => planned(context, machine, groups, problem),
            #[cfg(feature = "alloc")]
            Choice::External => super::external::run(groups, problem),
        }
    }
    None
}

/// Out of line, so that small products do not set up its large frame.
#[inline(never)]
unsafe fn planned<R: Tuned>(
    context: &Context<'_>,
    machine: &Machine<R>,
    groups: &mut Groups<'_>,
    problem: &Problem<R>,
) {
    with_plan(machine, groups, problem.mode, |plan| {
        // SAFETY: the contract of `gemm`.
        unsafe { parallel::run(context, plan, &if plan.swapped { problem.swapped() } else { *problem }) }
    })
}

fn route<R: Tuned>(mut groups: Groups<'_>, mode: Mode, backend: Kind) -> (Route, usize) {
    let machine = R::machine(Isa::current());
    match choose(machine, &mut groups, mode, backend) {
        Choice::Nothing | Choice::Zero => (Route::Empty, 0),
        Choice::Stream(route) => (Route::Stream(route), route.scratch_bytes(&groups)),
        Choice::Direct(_) => (Route::InPlace, 0),
        Choice::Small(small) => (if small.copies { Route::Packed } else { Route::InPlace }, 0),
        Choice::Planned => with_plan(machine, &mut groups, mode, |plan| {
            (if plan.pack_a || plan.pack_b { Route::Packed } else { Route::InPlace }, blocked::scratch_bytes(plan))
        }),
        #[cfg(feature = "alloc")]
        Choice::External => (Route::MatrixMultiply, 0),
    }
}

/// # Safety
/// The contract in [`crate::cpu`].
#[cold]
unsafe fn empty_sum<R: Tuned>(groups: &Groups<'_>, problem: &Problem<R>) {
    if problem.mode.accumulate {
        return;
    }
    for batch in Walk::all(groups.batch) {
        for row in Walk::all(groups.m) {
            for column in Walk::all(groups.n) {
                // SAFETY: that is an element of the destination, and zero bits are the float zero.
                unsafe { problem.at(batch + row + column).c.write_bytes(0, problem.mode.c.width()) }
            }
        }
    }
}
