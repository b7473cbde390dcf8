//! Trades arithmetic for memory: a sliced label is fixed at each of its positions in turn, so no temporary has it.

use super::budget::{Budget, MOST_WORK, Reuse};
use super::drift::Confined;
use super::simplify::Simplified;
use super::survey::Survey;
use crate::cost::volume;
use crate::search::exact::{EXACT_LIMIT, Optimum, Toll};
use crate::search::{Graph, LEAST_SIZE};
use crate::{Label, Network, Order};
use alloc::vec::Vec;

/// More slices than this would take years.
pub const MOST_SLICES: u64 = 1 << 40;

/// The search for an order that suits the slices may be so many times longer than that for an order alone.
const SLICING_FACTOR: u64 = 4;

/// How many slices it is worth fitting at once, what that may cost, and the multiplications that each must keep.
const ROOM: f64 = 16.0;
const ROOM_OVERHEAD: f64 = 1.15;
const LEAST_SLICE: f64 = 1e7;

/// The labels to slice, and the order for each slice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sliced {
    /// The order of every slice.
    pub order: Order,
    /// The sliced labels.
    pub labels: Vec<Label>,
}

/// Whether slicing may change the order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rearrange {
    /// Wherever that saves arithmetic.
    Freely,
    /// The order was the user's.
    Never,
}

impl Network {
    /// Slices labels until `peak` is within `limit`, adding as little arithmetic as it can.
    ///
    /// # Errors
    /// The lowest peak that it reached with at most [`MOST_SLICES`] slices.
    pub fn slice(
        &self,
        extents: &[usize],
        order: &Order,
        rearrange: Rearrange,
        limit: f64,
        peak: &dyn Fn(&Sliced) -> f64,
    ) -> Result<Sliced, f64> {
        let slicer = Slicer { graph: Graph::new(self), extents, limit, peak };
        let whole = Sliced { order: order.clone(), labels: Vec::new() };
        let mut best = slicer.fit(whole.clone(), &mut |_| {});
        if rearrange == Rearrange::Freely {
            best = slicer.improve(&whole, best);
        }
        best.map(|plan| slicer.make_room(plan))
    }
}

struct Slicer<'a> {
    graph: Graph,
    extents: &'a [usize],
    limit: f64,
    peak: &'a dyn Fn(&Sliced) -> f64,
}

impl Slicer<'_> {
    /// Looks for an order that suits the slices better than that of the `whole` network does.
    fn improve(&self, whole: &Sliced, mut best: Result<Sliced, f64>) -> Result<Sliced, f64> {
        let (tensors, sizes) = (self.graph.inputs.len(), self.sizes(whole));
        if tensors <= EXACT_LIMIT {
            let mut solve = |plan: &mut Sliced| {
                plan.order = Optimum::search(tensors, &self.graph.edges(), &self.sizes(plan), Toll::NONE).order();
            };
            best = self.better(best, self.fit(whole.clone(), &mut solve));
        } else if self.graph.fits_a_tree() {
            best = self.anneal(whole, best);
        }
        let to_beat = best.as_ref().map_or(f64::INFINITY, |best| self.cost(best));
        match self.graph.given_order(&sizes, to_beat) {
            Some((order, _)) => self.better(best, self.fit(Sliced { order, labels: Vec::new() }, &mut |_| {})),
            None => best,
        }
    }

    fn anneal(&self, whole: &Sliced, mut best: Result<Sliced, f64>) -> Result<Sliced, f64> {
        // A merged tensor is a temporary, so it must be small beside the limit too.
        let simplified = Simplified::new(&self.graph, &self.sizes(whole), self.cost(whole).min(self.limit));
        let Simplified { graph, sizes, .. } = &simplified;
        let mut budget = Budget::new(Reuse::Often, SLICING_FACTOR * graph.useful_work().min(MOST_WORK));
        while graph.inputs.len() > 2 {
            let known = best.as_ref().unwrap_or(whole);
            let Some(work) = budget.next_for(self.cost(known)) else { break };
            let need = Survey::new(&self.graph, &known.order, &self.sizes(known)).need;
            let room = (need * self.limit / (self.peak)(known)).max(1.0).min(self.limit);
            let orders = [simplified.restrict(&whole.order), simplified.restrict(&known.order)];
            let found = Confined { graph, sizes, room }.tournament(&orders, work);

            let mut plan = Sliced { order: simplified.expand(&found.order), labels: Vec::new() };
            for edge in (0..sizes.len()).filter(|&edge| found.sizes[edge] != sizes[edge]) {
                if volume(&plan.labels, self.extents) * sizes[edge] <= MOST_SLICES as f64 {
                    plan.labels.push(graph.labels[edge]);
                }
            }
            best = self.better(best, self.fit(plan, &mut |_| {}));
        }
        best
    }

    fn better(&self, old: Result<Sliced, f64>, new: Result<Sliced, f64>) -> Result<Sliced, f64> {
        match (old, new) {
            (Ok(old), Ok(new)) => Ok(if self.cost(&new) < self.cost(&old) { new } else { old }),
            (Err(old), Err(new)) => Err(old.min(new)),
            (old, new) => old.or(new),
        }
    }

    /// Slices one label after another until the plan fits.
    fn fit(&self, mut plan: Sliced, rearrange: &mut dyn FnMut(&mut Sliced)) -> Result<Sliced, f64> {
        let mut lowest = f64::INFINITY;
        loop {
            lowest = lowest.min((self.peak)(&plan));
            if lowest <= self.limit {
                break;
            }
            plan.labels.push(self.best_label(&plan).ok_or(lowest)?);
            rearrange(&mut plan);
        }
        // A later choice may have made an earlier one needless.
        for label in plan.labels.clone() {
            let mut fewer = plan.clone();
            fewer.labels.retain(|&other| other != label);
            if (self.peak)(&fewer) <= self.limit {
                plan = fewer;
            }
        }
        Ok(plan)
    }

    /// Slices further while that is nearly free, so that several slices fit at once.
    fn make_room(&self, mut best: Sliced) -> Sliced {
        let affordable = ROOM_OVERHEAD * self.cost(&best);
        let (mut plan, mut lowest) = (best.clone(), (self.peak)(&best));
        while lowest * ROOM > self.limit {
            let Some(label) = self.best_label(&plan) else { break };
            plan.labels.push(label);
            let cost = self.cost(&plan);
            if cost > affordable || cost < LEAST_SLICE * volume(&plan.labels, self.extents) {
                break;
            }
            let peak = (self.peak)(&plan);
            if peak < 0.8 * lowest {
                (best, lowest) = (plan.clone(), peak);
            }
        }
        best
    }

    /// The sizes within one slice.
    fn sizes(&self, plan: &Sliced) -> Vec<f64> {
        let mut sizes = self.graph.sizes(self.extents);
        for (size, label) in sizes.iter_mut().zip(&self.graph.labels) {
            if plan.labels.contains(label) {
                *size = LEAST_SIZE;
            }
        }
        sizes
    }

    fn cost(&self, plan: &Sliced) -> f64 {
        self.graph.cost(&plan.order, &self.sizes(plan)) * volume(&plan.labels, self.extents)
    }

    fn best_label(&self, plan: &Sliced) -> Option<Label> {
        let sizes = self.sizes(plan);
        let most_size = MOST_SLICES as f64 / volume(&plan.labels, self.extents);
        let edge = Survey::new(&self.graph, &plan.order, &sizes).best_edge(&sizes, most_size);
        edge.map(|edge| self.graph.labels[edge])
    }
}
