//! Picks the cheapest of the orders that an expansion holds: while compiling if the fixed
//! extents decide it, else on each run.

use crate::array::shape::Dim;
use crate::array::tuples::MAX_RANK;
use crate::executor::signature::Tag;
use crate::typed::label::{Label, Labels};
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
}

/// The order of `O` to run, for the labels `L`.
pub struct Choice<O, L>(usize, PhantomData<(O, L)>);

/// The cheapest order for these labels.
#[inline(always)]
pub fn cheapest<O: Orders, L: Labels>(_: O, labels: L) -> Choice<O, L> {
    let index = match const { Choice::<O, L>::FIXED } {
        Some(index) => index,
        None => cheapest_of_few(O::STEPS, labels.dims().as_ref()),
    };
    Choice(index, PhantomData)
}

/// Labels whose types decide nothing.
type RunTimeLabels = (Label<0, usize>, Label<1, usize>);

/// As [`cheapest`], for more labels than a tuple holds. The last group is filled up with anything.
#[inline(always)]
pub fn cheapest_of_many<O: Orders, const N: usize>(_: O, groups: [[usize; GROUP]; N]) -> Choice<O, RunTimeLabels> {
    Choice(cheapest_for(O::STEPS, &groups.map(products)), PhantomData)
}

impl<O: Orders, L: Labels> Choice<O, L> {
    const FIXED: Option<usize> = match L::RUN_TIME {
        0 => Some(cheapest_with(O::STEPS, L::TAGS, 0)),
        // Costs are linear in one extent, so an order that wins at both ends wins between them.
        1 => match [cheapest_with(O::STEPS, L::TAGS, 1), cheapest_with(O::STEPS, L::TAGS, 1 << 30)] {
            [few, many] if few == many => Some(few),
            _ => None,
        },
        _ => None,
    };

    /// Runs `steps` if they are those of the chosen order. If they cannot be, they are not compiled.
    #[inline(always)]
    pub fn run<const INDEX: usize>(&self, steps: impl FnOnce()) {
        if const { !matches!(Self::FIXED, Some(index) if index != INDEX) } && self.0 == INDEX {
            steps();
        }
    }
}

/// The cheapest order if each extent that is not fixed is `run_time`.
const fn cheapest_with(orders: OrderTable, tags: &[Tag], run_time: usize) -> usize {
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
const fn cheapest_of_few(orders: OrderTable, dims: &[Dim]) -> usize {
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

/// The first order with the fewest multiplications.
#[inline]
const fn cheapest_for(orders: OrderTable, groups: &[Products]) -> usize {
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
    best
}
