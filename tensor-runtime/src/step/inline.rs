//! The inlined route: for tiny fixed extents, the loops a user would write, in the user's function.
//!
//! Each public function here is a [`Route`](super::signature::Route), under its contract.

use super::groups::Arrays;
use super::signature::{Signature, StepLabels, Untyped};
use crate::context::Context;
use crate::form::{Form, product};
use crate::kernel::Axis;
use crate::label::{AnyLabel, Labels, Tag};
use crate::scalar::Scalar;
use crate::scale::Scale;
use crate::write::Write;

/// The most multiplications that a step inlines. Above it the vector kernels win, and the
/// caller's code stops growing.
const MAX_WORK: usize = 256;

/// The same for each item, when the step also loops over one run-time extent.
const MAX_ITEM_WORK: usize = 81;

/// The most loops that a step inlines; only extents of 1 let a tiny step have more.
const MAX_LOOPS: usize = 16;

/// Whether a step with these groups of labels takes this route.
pub(crate) const fn takes(groups: &[&[Tag]; 4]) -> bool {
    let (mut most, mut least) = (MAX_WORK, 1);
    let (mut work, mut loops) = (1usize, 0);
    let mut group = groups.len();
    while group > 0 {
        group -= 1;
        let mut labels = groups[group];
        loops += labels.len();
        while let [label, rest @ ..] = labels {
            match label.fixed {
                Some(extent) => work = work.saturating_mul(extent),
                None if group == super::groups::SUMMED || most == MAX_ITEM_WORK => return false,
                None => (most, least) = (MAX_ITEM_WORK, 2),
            }
            labels = rest;
        }
    }
    least <= work && work <= most && loops <= MAX_LOOPS
}

#[inline(always)]
pub(super) unsafe fn gemm<T: Scalar, A: Form, B: Form, C: Form, W: Write, S: Scale<T>, L: StepLabels>(
    _: &Context<'_>,
    _: &'static Signature,
    scale: S,
    a: Untyped,
    b: Untyped,
    c: Untyped,
) {
    // SAFETY: the contract of a route; `run` gives the offsets of elements.
    unsafe {
        let (first, second) = (a.start::<A::Stored<T>>(), b.start::<B::Stored<T>>());
        Arrays::<L>::new(a, b, c).run::<T, C, W>(
            c.start(),
            scale,
            #[inline(always)]
            |at| product::<T, A, B>(*first.offset(at[0]), *second.offset(at[1])),
        );
    }
}

/// A trace or a permutation. With `a` the destination itself, an update.
#[inline(always)]
pub(super) unsafe fn trace<T: Scalar, A: Form, C: Form, W: Write, S: Scale<T>, L: StepLabels>(
    _: &Context<'_>,
    _: &'static Signature,
    scale: S,
    a: Untyped,
    b: Untyped,
    c: Untyped,
) {
    // SAFETY: the contract of a route; `run` gives the offsets of elements, and reads each
    // element's terms before it writes that element.
    unsafe {
        let first = a.start::<A::Stored<T>>();
        Arrays::<L>::new(a, b, c).run::<T, C, W>(
            c.start(),
            scale,
            #[inline(always)]
            |at| A::load(*first.offset(at[0])),
        );
    }
}

#[inline(always)]
pub(super) unsafe fn zero<T: Scalar, C: Form, S: Scale<T>, L: StepLabels>(
    _: &Context<'_>,
    _: &'static Signature,
    scale: S,
    a: Untyped,
    b: Untyped,
    c: Untyped,
) {
    // SAFETY: the contract of a route.
    unsafe { Arrays::<L>::new(a, b, c).run::<T, C, crate::write::Overwrite>(c.start(), scale, |_| T::zero()) }
}

/// Offsets in the first operand, the second, and the result.
type At = [isize; 3];

impl<L: StepLabels> Arrays<L> {
    /// Visits every combination of the fixed labels of `G`: one loop of constant length for each.
    #[inline(always)]
    fn fixed_loops<G: Labels>(&self, at: At, visit: &mut impl FnMut(At)) {
        if const { G::TAGS.is_empty() } {
            visit(at);
        } else if const { <G::Head>::TAG.fixed.is_none() } {
            self.fixed_loops::<G::Tail>(at, visit);
        } else {
            let axis = self.axis::<G::Head>();
            let mut index = 0;
            while index < axis.extent {
                self.fixed_loops::<G::Tail>(advance(at, axis, index), visit);
                index += 1;
            }
        }
    }

    /// The loop over the run-time label of `G`, or `otherwise` if it has none.
    #[inline(always)]
    fn run_time_loop<G: Labels>(&self, otherwise: Axis) -> Axis {
        if const { G::RUN_TIME == 0 } {
            otherwise
        } else if const { <G::Head>::TAG.fixed.is_none() } {
            self.axis::<G::Head>()
        } else {
            self.run_time_loop::<G::Tail>(otherwise)
        }
    }

    /// Writes `scale(sum over k of term(offsets))` to each element of the result.
    ///
    /// # Safety
    /// [`takes`] must accept the step, and `c` be the result's start.
    #[inline(always)]
    unsafe fn run<T: Scalar, C: Form, W: Write>(
        &self,
        c: *mut C::Stored<T>,
        scale: impl Scale<T>,
        term: impl Fn(At) -> T,
    ) {
        let element = &mut inlined(
            #[inline(always)]
            |at: At| {
                let sum = if const { <L::K>::TAGS.is_empty() } {
                    term(at)
                } else {
                    let mut sum = T::sum_start();
                    self.fixed_loops::<L::K>(
                        at,
                        &mut inlined(
                            #[inline(always)]
                            |at| sum = sum + term(at),
                        ),
                    );
                    sum
                };
                let value = scale.apply(sum);
                // SAFETY: the loops walk exactly the result's axes, and it is initialised if read.
                unsafe {
                    let c = c.offset(at[2]);
                    c.write(C::store(if const { W::ACCUMULATES } { C::load::<T>(*c) + value } else { value }));
                }
            },
        );
        let outer = self.run_time_loop::<L::Batch>(self.run_time_loop::<L::M>(self.run_time_loop::<L::N>(Axis::UNIT)));
        let mut item = 0;
        while item < outer.extent {
            self.fixed_loops::<L::Batch>(
                advance([0; 3], outer, item),
                &mut inlined(
                    #[inline(always)]
                    |at| {
                        self.fixed_loops::<L::M>(
                            at,
                            &mut inlined(
                                #[inline(always)]
                                |at| self.fixed_loops::<L::N>(at, element),
                            ),
                        );
                    },
                ),
            );
            item += 1;
        }
    }
}

/// A closure takes attributes only as an argument.
#[inline(always)]
fn inlined<V: FnMut(At)>(visit: V) -> V {
    visit
}

#[inline(always)]
fn advance([a, b, c]: At, axis: Axis, index: usize) -> At {
    let index = index as isize;
    [a + index * axis.a, b + index * axis.b, c + index * axis.c]
}
