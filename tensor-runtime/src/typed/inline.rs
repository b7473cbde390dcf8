//! The inlined route: for tiny fixed extents, the loops a user would write, in the user's function.
//!
//! Each public function here is a [`Route`](super::signature::Route), under its contract.

use super::groups::TypedLoops;
use super::signature::{Ids, StepLabels, Untyped};
use crate::cpu::backend::{Backend, Kind};
use crate::cpu::context::Context;
use crate::cpu::tuning::TUNING;
use crate::cpu::{Axis, has_tiny_kernels};
use crate::executor::calls::gemm_along;
use crate::scalar::Scalar;
use crate::scalar::form::{Form, Plain, product};
use crate::scalar::scale::Scale;
use crate::scalar::write::Write;
use crate::typed::label::{AnyLabel, Labels, Tag};

/// Whether a step with these groups of labels takes this route.
pub(crate) const fn takes(groups: &[&[Tag]; 4]) -> bool {
    let mut batched = false;
    let (mut work, mut loops) = (1usize, 0);
    let mut group = groups.len();
    while group > 0 {
        group -= 1;
        let mut labels = groups[group];
        loops += labels.len();
        while let [label, rest @ ..] = labels {
            match label.fixed {
                Some(extent) => work = work.saturating_mul(extent),
                None if group == super::groups::SUMMED || batched => return false,
                None => batched = true,
            }
            labels = rest;
        }
    }
    let most =
        if batched || !groups[super::groups::SUMMED].is_empty() { TUNING.inline_work } else { TUNING.inline_elements };
    (batched as usize) < work && work <= most && loops <= TUNING.inline_loops
}

/// Whether a step is a run-time batch of matrix products that [`batch`] speeds up: those whose rows
/// are longer than the vectors that the default target lets inlined code use.
pub(crate) const fn suits_vectors<T: Scalar, A: Form, B: Form, C: Form, E: Backend>(groups: &[&[Tag]; 4]) -> bool {
    let [
        [Tag { fixed: None, .. }],
        [Tag { fixed: Some(m), .. }],
        [Tag { fixed: Some(n), .. }],
        [Tag { fixed: Some(k), .. }],
    ] = *groups
    else {
        return false;
    };
    let one_type = size_of::<A::Stored<T>>() == size_of::<T>()
        && size_of::<B::Stored<T>>() == size_of::<T>()
        && size_of::<C::Stored<T>>() == size_of::<T>();
    let fits = *n <= TUNING.tiny_extent && *k <= TUNING.tiny_extent && *n * size_of::<T>() > 16 && *m >= *n && *k >= *n;
    T::NATIVE.float().is_some() && matches!(E::KIND, Kind::Native) && one_type && fits && takes(groups)
}

/// Whether a step that [suits vectors](suits_vectors) has these loops long enough to repay a call.
#[inline(always)]
pub(super) fn pays_for_call([batch, m, n, k]: [Axis; 4], element_bytes: usize) -> bool {
    batch.extent > TUNING.inline_batch_bytes / (m.extent * n.extent * k.extent * element_bytes)
        && n.c == 1
        && has_tiny_kernels()
}

/// [`gemm`], except that a long batch goes to the vector kernels.
#[inline(always)]
pub(super) unsafe fn batch<T: Scalar, A: Form, B: Form, W: Write, S: Scale<T>, E: Backend, L: StepLabels>(
    context: &Context<'_>,
    ids: Ids,
    scale: S,
    a: Untyped,
    b: Untyped,
    c: Untyped,
) {
    // SAFETY: the contract of a route, which `suits_vectors` picked: the result stores `T`s, and
    // each group has one label.
    unsafe {
        let axes = TypedLoops::<L>::new(a, b, c).first_of_each_group();
        if pays_for_call(axes, size_of::<T>()) {
            gemm_along::<T, A, B, W, S, E>(context, scale, &{ axes }, [a.start(), b.start(), c.start()]);
        } else {
            gemm::<T, A, B, Plain, W, S, L>(context, ids, scale, a, b, c);
        }
    }
}

#[inline(always)]
pub(super) unsafe fn gemm<T: Scalar, A: Form, B: Form, C: Form, W: Write, S: Scale<T>, L: StepLabels>(
    _: &Context<'_>,
    _: Ids,
    scale: S,
    a: Untyped,
    b: Untyped,
    c: Untyped,
) {
    // SAFETY: the contract of a route; `run` gives the offsets of elements.
    unsafe {
        let (first, second) = (a.start::<A::Stored<T>>(), b.start::<B::Stored<T>>());
        TypedLoops::<L>::new(a, b, c).run::<T, C, W>(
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
    _: Ids,
    scale: S,
    a: Untyped,
    b: Untyped,
    c: Untyped,
) {
    // SAFETY: the contract of a route; `run` gives the offsets of elements, and reads each
    // element's terms before it writes that element.
    unsafe {
        let first = a.start::<A::Stored<T>>();
        TypedLoops::<L>::new(a, b, c).run::<T, C, W>(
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
    _: Ids,
    scale: S,
    a: Untyped,
    b: Untyped,
    c: Untyped,
) {
    // SAFETY: the contract of a route.
    unsafe {
        TypedLoops::<L>::new(a, b, c).run::<T, C, crate::scalar::write::Overwrite>(c.start(), scale, |_| T::zero())
    }
}

/// Offsets in the first operand, the second, and the result.
type At = [isize; 3];

impl<L: StepLabels> TypedLoops<L> {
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

    /// Visits every element of one item of the result.
    #[inline(always)]
    fn kept_loops(&self, at: At, visit: &mut impl FnMut(At)) {
        self.fixed_loops::<L::Batch>(
            at,
            &mut inlined(
                #[inline(always)]
                |at| {
                    self.fixed_loops::<L::M>(
                        at,
                        &mut inlined(
                            #[inline(always)]
                            |at| self.fixed_loops::<L::N>(at, visit),
                        ),
                    );
                },
            ),
        );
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
        let value = pure(
            #[inline(always)]
            |at: At| {
                scale.apply(if const { <L::K>::TAGS.is_empty() } {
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
                })
            },
        );
        // SAFETY: the loops walk exactly the result's axes, and it is initialised if read.
        let (old, put) = unsafe {
            (|at: At| C::load::<T>(*c.offset(at[2])), |at: At, value: T| c.offset(at[2]).write(C::store(value)))
        };
        let result = pure(
            #[inline(always)]
            |at| if const { W::ACCUMULATES } { old(at) + value(at) } else { value(at) },
        );
        let outer = self.run_time_loop::<L::Batch>(self.run_time_loop::<L::M>(self.run_time_loop::<L::N>(Axis::UNIT)));
        let mut item = 0;
        while item < outer.extent {
            let start = advance([0; 3], outer, item);
            if const { <L::C>::RUN_TIME > 0 && <L::C>::FIXED_WORK <= TUNING.inline_held && size_of::<T>() <= 16 } {
                // Behind the pointers of a batch the optimiser cannot tell the arrays apart, and
                // would load each operand again after each store.
                let (mut held, mut count) = ([T::zero(); TUNING.inline_held], 0);
                self.kept_loops(
                    start,
                    &mut inlined(
                        #[inline(always)]
                        |at| (held[count], count) = (result(at), count + 1),
                    ),
                );
                count = 0;
                self.kept_loops(
                    start,
                    &mut inlined(
                        #[inline(always)]
                        |at| {
                            put(at, held[count]);
                            count += 1;
                        },
                    ),
                );
            } else {
                self.kept_loops(
                    start,
                    &mut inlined(
                        #[inline(always)]
                        |at| put(at, result(at)),
                    ),
                );
            }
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
fn pure<T, V: Fn(At) -> T>(compute: V) -> V {
    compute
}

#[inline(always)]
fn advance([a, b, c]: At, axis: Axis, index: usize) -> At {
    let index = index as isize;
    [a + index * axis.a, b + index * axis.b, c + index * axis.c]
}
