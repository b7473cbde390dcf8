//! Picks the cheapest of the orders that an expansion holds: while compiling if the fixed
//! extents decide it, else on each run.

use crate::array::shape::Dim;
use crate::array::tuples::MAX_RANK;
use crate::cpu::tuning::TUNING;
use crate::executor::seam::{Choose, Pair};
use crate::typed::Dense;
use crate::typed::label::{Label, Labels, Tag};
use core::marker::PhantomData;

/// For each order, the labels on either operand of each step in turn. A step has a number for every
/// `GROUP` labels, with one bit for each of those.
pub type OrderTable = &'static [&'static [u8]];

/// The labels whose products are all worked out beforehand, so that a step takes one factor for them.
const GROUP: usize = 4;

/// The product of each subset of a group's extents.
type Products = [f64; 1 << GROUP];

/// The orders of one product.
pub trait Orders {
    /// The labels of their steps.
    const STEPS: OrderTable;
    /// The rows of the last orders. Those before them are written out as calls.
    const TABLED: &'static [&'static [Pair]];
}

/// One bit for each of a product's labels that is summed.
pub struct Summed<const BITS: u32>;

/// The order of `O` to run, for the labels `L`.
pub struct Choice<O, L, const SUMMED: u32>(usize, PhantomData<(O, L)>);

impl<E, O: Orders, L: Labels, const SUMMED: u32> Choose<O, L, Summed<SUMMED>> for Dense<'_, E> {
    type Output = Choice<O, L, SUMMED>;

    #[inline(always)]
    fn cheapest(&self, _: O, labels: L, _: Summed<SUMMED>) -> Choice<O, L, SUMMED> {
        let index = match const { Choice::<O, L, SUMMED>::FIXED } {
            Some(index) => index,
            None => cheapest_of_few(O::STEPS, labels.dims().as_ref()).0,
        };
        Choice(index, PhantomData)
    }
}

/// Labels whose types decide nothing.
type RunTimeLabels = (Label<0, usize>, Label<1, usize>);

/// The cheapest order for bare extents, which may be more than a tuple holds. The last group is filled up with anything.
#[inline(always)]
pub fn cheapest_of_many<O: Orders, const N: usize>(_: O, groups: [[usize; GROUP]; N]) -> Choice<O, RunTimeLabels, 0> {
    Choice(cheapest_for(O::STEPS, &groups.map(products)).0, PhantomData)
}

impl<O: Orders, L: Labels, const SUMMED: u32> Choice<O, L, SUMMED> {
    const TYPED: usize = O::STEPS.len() - O::TABLED.len();

    const FIXED: Option<usize> = match L::RUN_TIME {
        // Costs are linear in one extent, so an order that wins at both ends wins between them.
        0 | 1 => match [Self::with(1), Self::with(1 << 30)] {
            [few, many] if few == many => Some(few),
            _ => None,
        },
        _ => None,
    };

    /// The order if each extent that is not fixed is `run_time`. No tabled order is inlined, so it must save much.
    const fn with(run_time: usize) -> usize {
        let (index, least) = cheapest_with(O::STEPS, L::TAGS, run_time);
        let first = cheapest_with(O::STEPS.split_at(1).0, L::TAGS, run_time).1;
        let is_close = first <= TUNING.inline_detour as f64 * least;
        if index >= Self::TYPED && is_close && is_inlined(O::STEPS[0], L::TAGS, SUMMED) { 0 } else { index }
    }

    /// Runs `steps` on the rows of the chosen order, if it has rows. If it cannot have, they are not compiled.
    #[inline(always)]
    pub fn run_tabled(&self, steps: impl FnOnce(&'static [Pair])) {
        if const { !matches!(Self::FIXED, Some(index) if index < Self::TYPED) } && self.0 >= Self::TYPED {
            steps(O::TABLED[self.0 - Self::TYPED]);
        }
    }

    /// Runs `steps` if they are those of the chosen order. If they cannot be, they are not compiled.
    #[inline(always)]
    pub fn run<const INDEX: usize>(&self, steps: impl FnOnce()) {
        if const { !matches!(Self::FIXED, Some(index) if index != INDEX) } && self.0 == INDEX {
            steps();
        }
    }
}

/// Whether each of these steps is small enough to inline, for each item of a run-time label that is not summed.
const fn is_inlined(mut steps: &[u8], tags: &[Tag], summed: u32) -> bool {
    while let Some((step, rest)) = steps.split_at_checked(tags.len().div_ceil(GROUP))
        && !step.is_empty()
    {
        let (mut label, mut work) = (0, 1usize);
        while label < tags.len() {
            match tags[label].fixed {
                Some(extent) if step[label / GROUP] >> (label % GROUP) & 1 == 1 => work = work.saturating_mul(extent),
                None if summed >> label & 1 == 1 => return false,
                _ => {}
            }
            label += 1;
        }
        if work > TUNING.inline_work {
            return false;
        }
        steps = rest;
    }
    true
}

/// The cheapest order and its cost, if each extent that is not fixed is `run_time`.
const fn cheapest_with(orders: OrderTable, tags: &[Tag], run_time: usize) -> (usize, f64) {
    let mut dims = [Dim { extent: 0, stride: 0 }; MAX_RANK];
    let mut label = 0;
    while label < tags.len() {
        dims[label].extent = match tags[label].fixed {
            Some(extent) => extent,
            None => run_time,
        };
        label += 1;
    }
    cheapest_of_few(orders, dims.split_at(tags.len()).0)
}

#[inline(never)]
const fn cheapest_of_few(orders: OrderTable, dims: &[Dim]) -> (usize, f64) {
    let mut table = [[0.0; 1 << GROUP]; MAX_RANK / GROUP];
    let mut groups = 0;
    while groups * GROUP < dims.len() {
        let (mut extents, mut label) = ([1; GROUP], 0);
        while label < GROUP && groups * GROUP + label < dims.len() {
            extents[label] = dims[groups * GROUP + label].extent;
            label += 1;
        }
        table[groups] = products(extents);
        groups += 1;
    }
    cheapest_for(orders, table.split_at(groups).0)
}

#[inline]
const fn products([a, b, c, d]: [usize; GROUP]) -> Products {
    let [a, b, c, d] = [a as isize as f64, b as isize as f64, c as isize as f64, d as isize as f64];
    let (ab, cd) = (a * b, c * d);
    [1.0, a, b, ab, c, a * c, b * c, ab * c, d, a * d, b * d, ab * d, cd, a * cd, b * cd, ab * cd]
}

/// The first order with the fewest multiplications, and their number.
#[inline]
const fn cheapest_for(orders: OrderTable, groups: &[Products]) -> (usize, f64) {
    let (mut best, mut least) = (0, f64::INFINITY);
    let mut order = 0;
    while order < orders.len() {
        let (mut steps, mut cost) = (orders[order], 0.0);
        while let Some((step, rest)) = steps.split_at_checked(groups.len())
            && !step.is_empty()
            && cost < least
        {
            let (mut work, mut group) = (groups[0][step[0] as usize % (1 << GROUP)], 1);
            while group < groups.len() {
                work *= groups[group][step[group] as usize % (1 << GROUP)];
                group += 1;
            }
            (cost, steps) = (cost + work, rest);
        }
        if cost < least {
            (best, least) = (order, cost);
        }
        order += 1;
    }
    (best, least)
}
