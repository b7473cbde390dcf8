//! A step as a value: what will run, and what it will take.

use super::axis::{Groups, Loops};
use super::context::{Context, Host};
use super::finish::Finish;
use super::gemm::{Blocking, Matrices, Small};
use super::permute::Permutation;
use super::permute::zero::Zeros;
use super::prepare::{ROOM_BYTES, prepare};
use super::simd::Isa;
use super::staged::Staged;
use super::step::{Step, Storage};
use super::stream::dot::ByResult;
use super::stream::{Lines, Pass, Tiny};
use super::table::{Room, uninit};
use super::threads::Refused;
use core::fmt;

/// A step with its route and its tables, for any arrays of the extents and strides that it was prepared for.
///
/// It displays as the name of its route.
#[derive(Clone, Copy)]
pub(crate) struct Prepared<'a> {
    pub(super) route: Route<'a>,
    /// Whether the route takes the operands in the other order.
    pub(super) swapped: bool,
    pub(super) isa: Isa,
}

#[derive(Clone, Copy)]
pub(super) enum Route<'a> {
    /// The destination is empty, or an empty sum is added to it.
    Nothing,
    Zeros(Zeros<'a>),
    Permutation(Permutation<'a>),
    /// A product with no sum whose second operand is one number.
    Multiple(Permutation<'a>),
    ByResult(ByResult<'a>),
    Tiny(Tiny<'a>),
    Lines(&'a Lines<'a>),
    Pass(&'a Pass<'a>),
    Matrices(Matrices<'a>),
    Small(&'a Small<'a>),
    Blocking(&'a Blocking<'a>),
    Staged(&'a Staged<'a>),
    #[cfg(feature = "alloc")]
    External(super::gemm::External<'a>),
}

impl Prepared<'_> {
    /// The most heap that a run takes on each thread.
    pub fn scratch_bytes(&self) -> usize {
        match &self.route {
            Route::Pass(pass) => pass.needs.heap_bytes(),
            Route::Blocking(blocking) => blocking.needs.heap_bytes(),
            Route::Staged(staged) => staged.needs.heap_bytes(),
            #[cfg(feature = "alloc")]
            Route::External(external) => external.heap_bytes,
            Route::Nothing | Route::Zeros(_) | Route::ByResult(_) | Route::Tiny(_) | Route::Lines(_) => 0,
            Route::Permutation(_) | Route::Multiple(_) | Route::Matrices(_) | Route::Small(_) => 0,
        }
    }

    /// Runs the step, unless its buffer is refused. Then nothing is written.
    ///
    /// # Safety
    /// The contract in [`super`], for the mode and the loops that were prepared, and the CPU has the host's set.
    #[inline(always)]
    pub unsafe fn run(&self, context: &Context<'_>, step: &Step) -> Result<(), Refused> {
        let step = &if self.swapped { step.swapped() } else { *step };
        let permute = |permutation: &Permutation<'_>, scale| {
            let ([a, _, c], conjugates) = (step.arrays(), step.mode.a == Storage::Conjugate);
            // SAFETY: the caller's contract.
            unsafe {
                permutation.run(
                    context,
                    self.isa,
                    a,
                    c,
                    &Finish { scale, conjugates, accumulates: step.mode.accumulates },
                )
            }
        };
        // SAFETY: the caller's contract.
        unsafe {
            match &self.route {
                Route::Nothing => {}
                Route::Zeros(zeros) => zeros.run(step.arrays()[2]),
                Route::Permutation(permutation) => return permute(permutation, step.scale),
                Route::Multiple(permutation) => return permute(permutation, scale_times_b(step)),
                Route::ByResult(results) => results.run(self.isa, step),
                Route::Tiny(tiny) => return tiny.run(context, step),
                Route::Lines(lines) => lines.run(step),
                Route::Pass(pass) => return pass.run(context, step),
                Route::Matrices(matrices) => matrices.run(step),
                Route::Small(small) => small.run(step),
                Route::Blocking(blocking) => return blocking.run(context, step),
                Route::Staged(staged) if staged.multiplies() => return staged.run(context, step),
                Route::Staged(staged) => return staged.run(context, &Step { scale: scale_times_b(step), ..*step }),
                #[cfg(feature = "alloc")]
                Route::External(external) => external.run(step),
            }
        }
        Ok(())
    }
}

/// A real factor must not turn an infinite part into NaN, so it is kept real.
///
/// # Safety
/// The first element of `b` is readable.
unsafe fn scale_times_b(step: &Step) -> [f64; 2] {
    // SAFETY: the caller's contract.
    let ([re, im], [x, y]) = (step.scale, unsafe { step.arrays()[1].read() });
    let y = if step.mode.b == Storage::Conjugate { -y } else { y };
    match (step.mode.b, im == 0.0) {
        (Storage::Real, true) => [re * x, 0.0],
        (Storage::Real, false) => [re * x, im * x],
        (_, true) => [re * x, re * y],
        (_, false) => [re * x - im * y, re * y + im * x],
    }
}

impl fmt::Display for Prepared<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match &self.route {
            Route::Nothing => "nothing",
            Route::Zeros(_) => "zeros",
            Route::Permutation(permutation) | Route::Multiple(permutation) => permutation.name(),
            Route::ByResult(results) => results.name(),
            Route::Tiny(_) => "tiny products in a row",
            Route::Lines(lines) => lines.name(),
            Route::Pass(pass) => return pass.name().iter().try_for_each(|words| out.write_str(words)),
            Route::Matrices(_) => "register tiles by strides",
            Route::Small(small) => small.name(),
            Route::Blocking(blocking) => blocking.name(),
            Route::Staged(staged) => staged.name(),
            #[cfg(feature = "alloc")]
            Route::External(_) => "matrixmultiply",
        })
    }
}

/// Writes a step's loops afresh, since preparing rearranges them.
pub(crate) type Gather<'f> = &'f dyn Fn(&mut Loops) -> Groups<'_>;

/// [`prepare`], in a frame whose loops are gone before the step runs.
#[inline(never)]
pub(super) fn prepare_gathered<'a>(
    host: Host,
    mode: super::Mode,
    gather: Gather<'_>,
    room: &mut Room<'a>,
) -> &'a Prepared<'a> {
    prepare(host, mode, gather(&mut Loops::new()), room)
}

/// Prepares a step on the stack, and runs it. If its buffer is refused, it takes a route that needs none.
///
/// # Safety
/// The contract in [`super`], and the CPU has the host's set.
#[inline(never)]
pub(crate) unsafe fn run_once(context: &Context<'_>, mut host: Host, gather: Gather<'_>, step: &Step) {
    let mut memory = uninit::<_, { ROOM_BYTES / size_of::<u64>() }>();
    // SAFETY: the caller's contract.
    while unsafe { prepare_gathered(host, step.mode, gather, &mut Room::over(&mut memory)).run(context, step) }.is_err()
    {
        assert!(core::mem::replace(&mut host.has_heap, false), "a step that was prepared for no heap asks for none");
    }
}

/// Lets `read` see a step as it would be prepared on this CPU.
#[cfg(feature = "alloc")]
pub(crate) fn inspect<V>(mode: super::Mode, gather: Gather<'_>, read: impl FnOnce(&Prepared<'_>) -> V) -> V {
    let mut memory = uninit::<_, { ROOM_BYTES / size_of::<u64>() }>();
    read(prepare_gathered(Host::current(), mode, gather, &mut Room::over(&mut memory)))
}
