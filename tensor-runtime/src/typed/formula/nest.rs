//! Plain loops over labels, in the caller's function.

use crate::cpu::context::Context;
use crate::cpu::threads::{self, Shared};
use crate::cpu::tuning::TUNING;
use crate::typed::label::{Labels, Tag, axes_with};
use core::marker::PhantomData;

/// Some neighbours among the loops `L`.
pub(crate) trait Span<L: Labels> {
    const FROM: usize;
    const TO: usize;
}

/// The first loops, which are exactly those over the labels of `C`.
pub(crate) struct Kept<C>(PhantomData<C>);

/// The others.
pub(crate) struct Reduced<C>(PhantomData<C>);

/// The last loops, as far as they are fixed and few enough for their values to be held back.
pub(crate) struct Held;

/// The others.
pub(crate) struct AroundHeld;

/// All but the last two.
pub(crate) struct Batch;

impl<L: Labels, C: Labels> Span<L> for Kept<C> {
    const FROM: usize = 0;
    const TO: usize = kept(L::TAGS, C::TAGS);
}

impl<L: Labels, C: Labels> Span<L> for Reduced<C> {
    const FROM: usize = kept(L::TAGS, C::TAGS);
    const TO: usize = L::TAGS.len();
}

impl<L: Labels> Span<L> for Held {
    const FROM: usize = {
        let (mut rest, mut points) = (L::TAGS, 1);
        while let [outer @ .., Tag { fixed: Some(extent @ 1..), .. }] = rest
            && *extent <= TUNING.inline_held / points
        {
            (rest, points) = (outer, points * *extent);
        }
        rest.len()
    };
    const TO: usize = L::TAGS.len();
}

impl<L: Labels> Span<L> for AroundHeld {
    const FROM: usize = 0;
    const TO: usize = <Held as Span<L>>::FROM;
}

impl<L: Labels> Span<L> for Batch {
    const FROM: usize = 0;
    const TO: usize = L::TAGS.len() - 2;
}

/// The number of loops over the labels of a target. They must come first, and each once.
pub(crate) const fn kept(loops: &[Tag], target: &[Tag]) -> usize {
    let (mut count, mut place) = (0, 0);
    while place < loops.len() {
        assert!(axes_with(loops, loops[place].id).is_power_of_two() && !loops[place].is_position());
        if axes_with(target, loops[place].id) != 0 {
            assert!(count == place, "the kept loops come first");
            count += 1;
        }
        place += 1;
    }
    count
}

/// Beyond so many loops, a counter with a digit for each compiles faster.
const MOST_NESTED: usize = 6;

/// Visits each point that differs from `at` in the loops `S`. The first loop starts where `at` is.
#[inline(always)]
pub(crate) fn each<L: Labels, S: Span<L>>(ends: &L::Numbers, at: L::Numbers, visit: &mut impl FnMut(&L::Numbers)) {
    if const { S::TO - S::FROM <= MOST_NESTED || L::RUN_TIME <= 1 } {
        return nested::<L, L, S>(ends, at, visit);
    }
    let (ends, mut point) = (ends.as_ref(), at);
    if (S::FROM..S::TO).any(|place| at.as_ref()[place] >= ends[place]) {
        return;
    }
    loop {
        visit(&point);
        let digits = point.as_mut();
        let Some(place) = (S::FROM..S::TO).rfind(|&place| digits[place] + 1 < ends[place]) else { return };
        digits[place] += 1;
        digits[place + 1..S::TO].fill(0);
    }
}

/// `Rest` are the labels from this loop on.
#[inline(always)]
fn nested<L: Labels, Rest: Labels, S: Span<L>>(
    ends: &L::Numbers,
    mut at: L::Numbers,
    visit: &mut impl FnMut(&L::Numbers),
) {
    if const { L::TAGS.len() - Rest::TAGS.len() >= S::TO } {
        visit(&at);
    } else if const { L::TAGS.len() - Rest::TAGS.len() < S::FROM } {
        nested::<L, Rest::Tail, S>(ends, at, visit);
    } else {
        let place = const { L::TAGS.len() - Rest::TAGS.len() };
        while at.as_ref()[place] < ends.as_ref()[place] {
            nested::<L, Rest::Tail, S>(ends, at, visit);
            at.as_mut()[place] += 1;
        }
    }
}

/// Visits every point.
#[inline(always)]
pub(crate) fn all<L: Labels>(extents: &L::Numbers, mut visit: impl FnMut(&L::Numbers)) {
    struct All;

    impl<L: Labels> Span<L> for All {
        const FROM: usize = 0;
        const TO: usize = L::TAGS.len();
    }
    each::<L, All>(extents, L::ZEROS, &mut visit);
}

/// As [`each`] from the origin, with the first loop shared among threads if `cycles` pay for them.
///
/// # Safety
/// Visits that differ in the first loop may run at once.
#[inline(always)]
pub(crate) unsafe fn shared<L: Labels, S: Span<L>>(
    context: &Context<'_>,
    labels: L,
    cycles: usize,
    mut visit: impl Fn(&L::Numbers) + Copy,
) {
    if const { cfg!(feature = "rayon") && S::TO > 0 && L::RUN_TIME > 0 } && cycles >= 2 * TUNING.thread_cycles {
        let threads = threads::count(context, cycles);
        if threads > 1 {
            // SAFETY: the caller's contract.
            return unsafe { on_threads::<L, S>(context, threads, labels, visit) };
        }
    }
    each::<L, S>(&labels.extents(), L::ZEROS, &mut visit);
}

#[inline(never)]
unsafe fn on_threads<L: Labels, S: Span<L>>(
    context: &Context<'_>,
    threads: usize,
    labels: L,
    visit: impl Fn(&L::Numbers) + Copy,
) {
    let extent = labels.extents().as_ref()[0] as usize;
    let length = extent.div_ceil(threads * TUNING.thread_ranges);
    // SAFETY: the caller's contract.
    let visit = unsafe { Shared::new(visit) };
    threads::for_each(context, threads, extent.div_ceil(length), &|_, task| {
        let (mut start, mut ends) = (L::ZEROS, labels.extents());
        (start.as_mut()[0], ends.as_mut()[0]) = ((task * length) as isize, extent.min((task + 1) * length) as isize);
        each::<L, S>(&ends, start, &mut { *visit.get() });
    });
}
