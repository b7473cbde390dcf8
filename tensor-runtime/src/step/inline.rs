//! The inlined route: for tiny fixed extents, the loops a user would write, in the user's function.

use super::groups::{Groups, is_partition, mismatch, typed_axis};
use crate::extent::Extent;
use crate::kernel::Axis;
use crate::label::{AnyLabel, Labels};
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

/// Whether a step takes this route.
pub(crate) const fn takes<Batch: Labels, M: Labels, N: Labels, K: Labels>() -> bool {
    let run_time = Batch::RUN_TIME + M::RUN_TIME + N::RUN_TIME;
    let work =
        Batch::FIXED_WORK.saturating_mul(M::FIXED_WORK).saturating_mul(N::FIXED_WORK).saturating_mul(K::FIXED_WORK);
    let loops = Batch::TAGS.len() + M::TAGS.len() + N::TAGS.len() + K::TAGS.len();
    fits(run_time, K::RUN_TIME, work, loops)
}

/// Whether a step with these numbers of kept and summed run-time extents takes this route.
pub(crate) const fn fits(kept_run_time: usize, summed_run_time: usize, fixed_work: usize, loops: usize) -> bool {
    let most = match (kept_run_time, summed_run_time) {
        (0, 0) => MAX_WORK,
        (1, 0) if fixed_work > 1 => MAX_ITEM_WORK,
        _ => 0,
    };
    0 < fixed_work && fixed_work <= most && loops <= MAX_LOOPS
}

/// The dims of a step's two operands and its result.
pub(crate) struct Arrays<'d, A: Labels, B: Labels, C: Labels>(pub &'d A::Dims, pub &'d B::Dims, pub &'d C::Dims);

/// Offsets in the first operand, the second, and the result.
type At = [isize; 3];

impl<A: Labels, B: Labels, C: Labels> Arrays<'_, A, B, C> {
    #[inline(always)]
    pub(crate) fn axis<G: AnyLabel>(&self, extent: usize) -> Axis {
        typed_axis::<G, A, B, C>(extent, self.0, self.1, self.2)
    }

    /// Visits every combination of the fixed labels of `G`: one loop of constant length for each.
    #[inline(always)]
    fn fixed_loops<G: Labels>(&self, at: At, visit: &mut impl FnMut(At)) {
        if const { G::TAGS.is_empty() } {
            visit(at);
        } else if const { <G::Head>::TAG.fixed.is_none() } {
            self.fixed_loops::<G::Tail>(at, visit);
        } else {
            let extent = <G::Head as AnyLabel>::Extent::new(0).get();
            let axis = self.axis::<G::Head>(extent);
            let mut index = 0;
            while index < extent {
                self.fixed_loops::<G::Tail>(advance(at, axis, index), visit);
                index += 1;
            }
        }
    }

    /// Replaces `axis` with the loop over the run-time label of `G`, if it has one.
    #[inline(always)]
    fn run_time_loop<G: Labels>(&self, dims: &[crate::shape::Dim], axis: &mut Axis) {
        if const { G::RUN_TIME == 0 } {
        } else if const { <G::Head>::TAG.fixed.is_none() } {
            *axis = self.axis::<G::Head>(dims[0].extent);
        } else {
            self.run_time_loop::<G::Tail>(&dims[1..], axis);
        }
    }

    /// Writes `scale(sum over k of term(offsets))` to each element of the result, through
    /// `load` and `store` at its offset. The step must be one that [`takes`] accepts.
    #[inline(always)]
    pub(crate) fn run<T: Scalar, W: Write, Batch: Labels, M: Labels, N: Labels, K: Labels>(
        &self,
        groups: Groups<Batch, M, N, K>,
        scale: impl Scale<T>,
        term: impl Fn(At) -> T,
        load: impl Fn(isize) -> T,
        store: impl Fn(isize, T),
    ) {
        if const { !is_partition([Batch::TAGS, M::TAGS, N::TAGS, K::TAGS], [A::TAGS, B::TAGS, C::TAGS]) } {
            mismatch();
        }
        let mut outer = Axis::UNIT;
        self.run_time_loop::<Batch>(groups.batch.dims().as_ref(), &mut outer);
        self.run_time_loop::<M>(groups.m.dims().as_ref(), &mut outer);
        self.run_time_loop::<N>(groups.n.dims().as_ref(), &mut outer);
        let element = &mut inlined(
            #[inline(always)]
            |at: At| {
                let sum = if const { K::TAGS.is_empty() } {
                    term(at)
                } else {
                    let mut sum = T::sum_start();
                    self.fixed_loops::<K>(
                        at,
                        &mut inlined(
                            #[inline(always)]
                            |at| sum = sum + term(at),
                        ),
                    );
                    sum
                };
                let value = scale.apply(sum);
                store(at[2], if const { W::ACCUMULATES } { load(at[2]) + value } else { value });
            },
        );
        let mut item = 0;
        while item < outer.extent {
            self.fixed_loops::<Batch>(
                advance([0; 3], outer, item),
                &mut inlined(
                    #[inline(always)]
                    |at| {
                        self.fixed_loops::<M>(
                            at,
                            &mut inlined(
                                #[inline(always)]
                                |at| self.fixed_loops::<N>(at, element),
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
