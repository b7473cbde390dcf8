//! The ways to see a product as a batch of column-major matrices, and what each must copy first.

use super::loops::{continues, slowest_first};
use super::tuning::{BATCHED_SIDE, SMALL_PRODUCT, THIN_PRODUCT};
use crate::program::{Access, Body, Loop, Loops, Step, points};

/// An array as cuBLAS takes it.
pub(crate) struct Matrix {
    pub access: Access,
    pub is_transposed: bool,
    pub leading: i64,
    pub batch_stride: i64,
}

pub(crate) struct Gemm {
    /// The two operands and the result, all of one type.
    pub matrices: [Matrix; 3],
    /// The rows, the columns, the terms and the batch.
    pub extents: [usize; 4],
    /// The place of a value.
    pub scale: Option<usize>,
    pub accumulates: bool,
}

/// The loops of a product in four groups, each slowest first. The result is fastest along the rows.
#[derive(Clone)]
pub(super) struct Choice {
    /// The input that has the rows.
    pub first: usize,
    pub groups: [Loops; 4],
}

pub(super) const ROWS: usize = 0;
pub(super) const COLUMNS: usize = 1;
pub(super) const TERMS: usize = 2;
pub(super) const BATCH: usize = 3;

/// The two sides of each operand and of the result. An array that is not transposed is fastest along the first.
pub(super) const SIDES: [[usize; 2]; 3] = [[ROWS, TERMS], [TERMS, COLUMNS], [ROWS, COLUMNS]];

/// The stride of the one loop that `loops` amount to, if they do.
fn stride(access: &Access, loops: &[Loop]) -> Option<i64> {
    let fuses = loops.windows(2).all(|pair| continues(&access.strides, pair[0], pair[1]));
    fuses.then(|| loops.last().map_or(0, |last| access.strides.of(last.label) as i64))
}

impl Choice {
    pub fn array<'s>(&self, step: &'s Step, array: usize) -> &'s Access {
        if array == 2 { &step.output } else { &step.inputs[self.first ^ array] }
    }

    /// `access` in the place of one of the three arrays, if cuBLAS can take it as it lies.
    pub fn matrix(&self, step: &Step, array: usize, access: &Access) -> Option<Matrix> {
        let [fast, slow] = SIDES[array].map(|side| &self.groups[side]);
        let (along, across) = (stride(access, fast)?, stride(access, slow)?);
        let (is_transposed, leading) = match (along, across) {
            (1, _) if across >= points(fast) as i64 && !access.is_conjugated => (false, across),
            (_, 1) if along >= points(slow) as i64 && array < 2 => (true, along),
            _ => return None,
        };
        let batch_stride = stride(access, &self.groups[BATCH]).filter(|&stride| stride >= 0)?;
        let fits = access.element == step.element && access.shift == 0;
        fits.then(|| Matrix { access: access.clone(), is_transposed, leading, batch_stride })
    }

    /// The elements that are copied, where the arrays that `is_free` are laid out to suit.
    pub fn cost(&self, step: &Step, is_free: &dyn Fn(&Access) -> bool) -> usize {
        let copied = |array: usize| {
            let access = self.array(step, array);
            if is_free(access) || self.matrix(step, array, access).is_some() { 0 } else { step.reach(access) }
        };
        (0..3).map(copied).fold(0, usize::saturating_add)
    }

    /// The layouts that the result may have, slowest first.
    pub fn layouts(&self) -> impl Iterator<Item = Loops> {
        let orders = [[BATCH, COLUMNS, ROWS], [COLUMNS, BATCH, ROWS]]
            .into_iter()
            .take(1 + usize::from(!self.groups[BATCH].is_empty()));
        orders.map(|order| order.iter().flat_map(|&group| self.groups[group].clone()).collect())
    }
}

/// The groups of a product that is worth cuBLAS, with the rows on its first input.
fn groups(step: &Step) -> Option<[Loops; 4]> {
    let ([a, b], Body::Product) = (&step.inputs[..], &step.body) else { return None };
    let mut groups = [Loops::new(), Loops::new(), step.reduced.clone(), Loops::new()];
    for &own in &step.kept {
        groups[match (a.moves_with(own.label), b.moves_with(own.label)) {
            (true, true) => BATCH,
            (false, true) => COLUMNS,
            _ => ROWS,
        }]
        .push(own);
    }
    let mut extents = [ROWS, COLUMNS, TERMS].map(|group| points(&groups[group]));
    extents.sort_unstable();
    let thinnest = extents[0].saturating_mul(extents[1]);
    let is_worth = extents[0] > 1 && thinnest > THIN_PRODUCT && thinnest.saturating_mul(extents[2]) > SMALL_PRODUCT;
    (is_worth && step.element.is_float() && [a, b, &step.output].iter().all(|own| own.is_view())).then_some(groups)
}

/// Each group as one of its arrays or of the `wishes` orders it. The simplest come first. None, if cuBLAS is no gain.
pub(super) fn choices(step: &Step, wishes: &[Access]) -> Vec<Choice> {
    let Some(groups) = groups(step) else { return Vec::new() };
    let orders = |group: usize, arrays: [&Access; 2]| {
        let mut orders = Vec::<Loops>::new();
        for access in arrays.into_iter().chain(wishes.iter().filter(|_| group != TERMS)) {
            let order = slowest_first(&groups[group], access);
            orders.extend((!orders.contains(&order)).then_some(order));
        }
        orders
    };
    let (a, b, c) = (&step.inputs[0], &step.inputs[1], &step.output);
    let mut all = vec![groups.clone()];
    for (group, arrays) in [(ROWS, [a, c]), (COLUMNS, [b, c]), (TERMS, [a, b]), (BATCH, [a, c])] {
        let orders = orders(group, arrays);
        let with = |groups: &[Loops; 4], order: &Loops| {
            std::array::from_fn(|own| if own == group { order } else { &groups[own] }.clone())
        };
        all = all.iter().flat_map(|groups| orders.iter().map(|order| with(groups, order))).collect();
    }
    // The slower labels of one side may be a batch, along which the other operand stays where it is.
    for place in (0..all.len()).filter(|_| groups[BATCH].is_empty()) {
        for (side, count) in
            [ROWS, COLUMNS].into_iter().flat_map(|side| (1..groups[side].len()).map(move |count| (side, count)))
        {
            let mut batched = all[place].clone();
            batched[BATCH] = batched[side].drain(..count).collect();
            all.extend((points(&batched[side]) >= BATCHED_SIDE).then_some(batched));
        }
    }
    let both_ways = |groups: [Loops; 4]| {
        let mut swapped = groups.clone();
        swapped.swap(ROWS, COLUMNS);
        [Choice { first: 1, groups: swapped }, Choice { first: 0, groups }]
    };
    all.into_iter().flat_map(both_ways).collect()
}
