//! Trades arithmetic for memory: a sliced label is fixed at each of its positions in turn, so no temporary has it.

use super::effort::{MOST_WORK, work_worth};
use super::exact::EXACT_LIMIT;
use super::random::{Random, rough_log2};
use super::tree::{Scales, Tree};
use super::{Frontier, Graph, LEAST_SIZE, TREE_LIMIT};
use crate::cost::{product, volume};
use crate::{Label, Network, Order};
use alloc::{vec, vec::Vec};

/// More slices than this would take years.
pub const MOST_SLICES: u64 = 1 << 40;

/// Bounds on the search for a better choice of labels.
const MOST_ROUNDS: usize = 64;
const MOST_RESTORED: usize = 6;
const LEAST_WORK: u64 = 1 << 24;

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
    /// Slices and anneals in turn, many times. The outcome varies widely, so half the work goes to fresh starts from
    /// the `whole` network, and the rest to the best plan with a few labels restored.
    fn improve(&self, whole: &Sliced, mut best: Result<Sliced, f64>) -> Result<Sliced, f64> {
        let (random, mut spent) = (&mut Random(0), 0);
        let rounds = if self.graph.inputs.len() <= EXACT_LIMIT { 1 } else { MOST_ROUNDS };
        for _ in 0..rounds {
            let cost = self.cost(best.as_ref().unwrap_or(whole));
            let budget = work_worth(cost).clamp(LEAST_WORK, 2 * MOST_WORK);
            let mut start = match &best {
                _ if spent < budget / 2 => whole.clone(),
                Ok(best) if spent < budget => best.clone(),
                _ => break,
            };
            for _ in 0..start.labels.len().min(1 + random.below(MOST_RESTORED)) {
                start.labels.swap_remove(random.below(start.labels.len()));
            }
            let mut rearrange = |plan: &mut Sliced| {
                let work = (budget / 512).max(1 << 20);
                (plan.order, spent) = (self.rearranged(plan, work, random), spent + work);
            };
            rearrange(&mut start);
            best = match (best, self.fit(start, &mut rearrange)) {
                (Ok(old), Ok(new)) => Ok(if self.cost(&new) < cost { new } else { old }),
                (Err(old), Err(new)) => Err(old.min(new)),
                (old, new) => old.or(new),
            };
        }
        best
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

    /// The elements in the largest temporary.
    fn largest(&self, plan: &Sliced) -> f64 {
        let (sizes, mut frontier) = (self.sizes(plan), Frontier::new(&self.graph));
        let size = |&(left, right): &(usize, usize)| {
            let result = frontier.contract(left, right);
            product(&frontier.tensors[result], &sizes)
        };
        plan.order.pairs.iter().map(size).fold(1.0, f64::max)
    }

    fn cost(&self, plan: &Sliced) -> f64 {
        self.graph.cost(&plan.order, &self.sizes(plan)) * volume(&plan.labels, self.extents)
    }

    /// The label that shrinks the largest tensors most for the arithmetic that it adds.
    fn best_label(&self, plan: &Sliced) -> Option<Label> {
        let sizes = self.sizes(plan);
        let (mut cost, mut cost_with) = (0.0, vec![0.0; sizes.len()]);
        let (mut bulk, mut bulk_with) = (0.0, vec![0.0; sizes.len()]);
        let mut frontier = Frontier::new(&self.graph);
        for &(left, right) in &plan.order.pairs {
            let edges = frontier.union(left, right);
            let step = product(&edges, &sizes).min(1e300);
            cost += step;
            edges.iter().for_each(|&edge| cost_with[edge] += step);
            frontier.contract(left, right);
        }
        // Inputs take no memory of ours, but traced and packed copies of them do.
        for (tensor, edges) in frontier.tensors.iter().enumerate() {
            let weight = if tensor < self.graph.inputs.len() { 1e-6 } else { 1.0 };
            let size = product(edges, &sizes).min(1e150);
            bulk += weight * size * size;
            edges.iter().for_each(|&edge| bulk_with[edge] += weight * size * size);
        }

        let room = MOST_SLICES as f64 / volume(&plan.labels, self.extents);
        let price = |&edge: &usize| {
            let size = sizes[edge];
            let overhead = if cost > 0.0 { size - (size - 1.0) * cost_with[edge] / cost } else { 1.0 };
            // Of two labels that add no arithmetic, the shorter leaves the kernels more to work on.
            ((rough_log2(overhead.max(1.0)) + 0.02 * rough_log2(size)) * bulk / bulk_with[edge]).to_bits()
        };
        let edges = (0..sizes.len()).filter(|&edge| sizes[edge] >= 2.0 && sizes[edge] <= room);
        edges.min_by_key(price).map(|edge| self.graph.labels[edge])
    }

    /// An order that suits the sizes within a slice, and the limit.
    fn rearranged(&self, plan: &Sliced, work: u64, random: &mut Random) -> Order {
        let (sizes, tensors) = (self.sizes(plan), self.graph.inputs.len());
        if tensors <= EXACT_LIMIT {
            return self.graph.search(&sizes, 0, random);
        }
        if tensors.saturating_mul(sizes.len()) > TREE_LIMIT {
            return plan.order.clone();
        }
        let mut scales = Scales::new(&sizes);
        // Judged by arithmetic alone, annealing would grow the tensors back that slicing has just shrunk.
        scales.ceiling = (self.largest(plan) * self.limit / (self.peak)(plan)).max(1.0);
        let mut kept = Tree::new(&self.graph, &plan.order, &scales);
        let mut annealed = kept.clone();
        annealed.anneal(work / (tensors as u64 * scales.rotation_work()), [1.5 + 3.0 * random.unit(), 14.0], random);
        for tree in [&mut kept, &mut annealed] {
            tree.refine(8, work / 8, random);
        }
        if annealed.cost() < kept.cost() { annealed.order() } else { kept.order() }
    }
}
