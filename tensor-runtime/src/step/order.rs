//! Picks the cheapest of the orders that an expansion holds: while compiling if the fixed
//! extents decide it, else on each run.

use crate::label::{Label, Labels, Tag};
use crate::shape::Dim;
use crate::tuples::MAX_RANK;
use core::marker::PhantomData;

/// For each order and step, the labels on either operand, as places in a list of extents.
pub type OrderTable = &'static [&'static [&'static [u16]]];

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
        None => cheapest_for(O::STEPS, labels.dims().as_ref()),
    };
    Choice(index, PhantomData)
}

/// As [`cheapest`], for more labels than a tuple holds.
#[inline(always)]
pub fn cheapest_of_many<O: Orders, const N: usize>(_: O, extents: [usize; N]) -> Choice<O, (Label<0, usize>,)> {
    Choice(cheapest_for(O::STEPS, &extents.map(|extent| Dim { extent, stride: 0 })), PhantomData)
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
    cheapest_for(orders, &dims)
}

/// The first order with the fewest multiplications.
#[inline(never)]
const fn cheapest_for(orders: OrderTable, dims: &[Dim]) -> usize {
    let (mut best, mut least) = (0, f64::INFINITY);
    let mut order = 0;
    while order < orders.len() {
        let (mut steps, mut cost) = (orders[order], 0.0);
        while let [step, rest @ ..] = steps {
            let (mut labels, mut work) = (*step, 1.0);
            while let [label, others @ ..] = labels {
                work *= dims[*label as usize].extent as isize as f64;
                labels = others;
            }
            cost += work;
            steps = if cost < least { rest } else { &[] };
        }
        if cost < least {
            (best, least) = (order, cost);
        }
        order += 1;
    }
    best
}
