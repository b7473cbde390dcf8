//! Factorises a block-diagonal matrix, with one truncation over all its blocks.

#[cfg(test)]
mod tests;
mod truncated;

use crate::factors::{Adjoints, Cut, Factors};
use crate::kernels::{self, Backward, Factored, Matrices};
use crate::method::{Factorisation, Method};
use crate::truncation::Truncation;
use crate::tuning::SVD_CYCLES;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use einsmith_runtime::executor::listed::{share, thread_count};
use einsmith_runtime::scalar::float::Float;
use einsmith_runtime::scalar::{FromFloat, Scalar};
use einsmith_runtime::typed::matrices::Major;
use std::cmp::Reverse;
use std::sync::OnceLock;

/// A row-major matrix that is not empty.
pub struct Block<T> {
    /// Row by row.
    pub elements: Vec<T>,
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub columns: usize,
}

/// The row-major factors of one block, or their adjoints. Those that a factorisation lacks are empty.
#[derive(Default)]
pub struct BlockFactors<T: Scalar> {
    /// Rows by rank.
    pub left: Vec<T>,
    /// One for each of the rank.
    pub values: Vec<T::Real>,
    /// Rank by columns.
    pub right: Vec<T>,
}

/// What a factorisation has kept of each block.
pub struct Kept<T: Scalar> {
    /// They may be zero.
    pub ranks: Vec<usize>,
    cut: Cut,
    /// If it is differentiated, what each block's gradient needs, or the block itself if none of it is kept.
    backward: Vec<Result<Box<dyn Backward<T>>, Vec<T>>>,
}

impl<T: Float> Block<T> {
    fn side(&self) -> usize {
        self.rows.min(self.columns)
    }

    fn factorise(&self, cx: &Context<'_>, method: Method) -> Result<Factored<T>, Fault> {
        let mut factored = Factored { factors: Factors::default(), cuts: Vec::new(), backward: Vec::new() };
        let matrices =
            Matrices { elements: &self.elements, rows: self.rows, columns: self.columns, major: Major::Rows };
        kernels::of().expect("a float").factorise(cx, method, matrices, &mut factored).map(|()| factored)
    }
}

/// `task` of each block at `places`, in that order. Threads take the largest first.
fn each<T: Float, V: Send + Sync>(
    cx: &Context<'_>,
    blocks: &[Block<T>],
    places: &[usize],
    task: impl Fn(&Context<'_>, usize) -> Result<V, Fault> + Sync,
) -> Result<Vec<V>, Fault> {
    let cycles = |&place: &usize| blocks[place].elements.len().saturating_mul(SVD_CYCLES * blocks[place].side());
    let threads = thread_count(cx, places.iter().map(cycles).fold(0, usize::saturating_add)).min(places.len());
    if threads <= 1 {
        return places.iter().map(|&place| task(cx, place)).collect();
    }
    let (mut order, results) =
        (Vec::from_iter(0..places.len()), Vec::from_iter(places.iter().map(|_| OnceLock::new())));
    order.sort_by_key(|&turn| Reverse(cycles(&places[turn])));
    share(cx, threads, places.len(), &|cx, turn| {
        _ = results[order[turn]].get_or_init(|| task(cx, places[order[turn]]))
    });
    results.into_iter().map(|result| result.into_inner().expect("each task has run")).collect()
}

/// The factors of each block, and what is kept.
pub fn factorise<T: Float>(
    cx: &Context<'_>,
    method: Method,
    blocks: Vec<Block<T>>,
) -> Result<(Vec<BlockFactors<T>>, Kept<T>), Fault> {
    method.most_values(0, 0, false).map_err(Fault::Matrix)?;
    let (mut factored, ranks, whole);
    if let Some(keep) = method.truncation {
        (factored, ranks, whole) = truncated::factorise(cx, method.differentiated(false), &blocks, keep)?;
        if method.is_differentiated {
            let kept = Vec::from_iter((0..blocks.len()).filter(|&place| ranks[place] > 0));
            let again = |cx: &Context<'_>, place: usize| {
                blocks[place].factorise(cx, method.truncated(Truncation::rank(ranks[place])))
            };
            kept.iter().zip(each(cx, &blocks, &kept, again)?).for_each(|(&place, own)| factored[place] = own);
        }
    } else {
        factored =
            each(cx, &blocks, &Vec::from_iter(0..blocks.len()), |cx, place| blocks[place].factorise(cx, method))?;
        (ranks, whole) = (blocks.iter().map(Block::side).collect(), Truncation::ALL.cut(&[]));
    }
    let (mut factors, mut backward) = (Vec::new(), Vec::new());
    for ((mut factored, block), &rank) in factored.into_iter().zip(blocks).zip(&ranks) {
        let Factors { left, mut values, mut right } = factored.factors;
        let found = left.len() / block.rows;
        let left =
            if found == rank { left } else { left.chunks_exact(found).flat_map(|row| &row[..rank]).copied().collect() };
        values.truncate(rank);
        right.truncate(rank * block.columns);
        factors.push(BlockFactors { left, values, right });
        let whole = || if method.kind == Factorisation::Eigh { hermitian_part(&block) } else { block.elements };
        backward.extend(method.is_differentiated.then(|| factored.backward.pop().ok_or_else(whole)));
    }
    Ok((factors, Kept { ranks, cut: whole, backward }))
}

fn hermitian_part<T: Float>(Block { elements, rows, .. }: &Block<T>) -> Vec<T> {
    let half = T::Real::from_float(0.5);
    (0..elements.len())
        .map(|at| (elements[at] + elements[at % rows * rows + at / rows].conj()).mul_real(half))
        .collect()
}

impl<T: Float> Kept<T> {
    /// The discarded weight of all blocks together.
    pub fn discarded(&self) -> f64 {
        self.cut.discarded
    }

    /// Adds the adjoint of a block to `gradient`, given those of its factors and of the discarded weight.
    pub fn add_adjoint(
        &self,
        cx: &Context<'_>,
        block: usize,
        own: &BlockFactors<T>,
        discarded: f64,
        gradient: &mut [T],
    ) -> Result<(), Fault> {
        fn given<X>(adjoint: &[X]) -> Option<&[X]> {
            (!adjoint.is_empty()).then_some(adjoint)
        }
        let discarded = (discarded != 0.0 && self.cut.norm > 0.0).then_some((discarded, self.cut));
        match (&self.backward[block], discarded) {
            (Ok(backward), _) => {
                let adjoints = Adjoints {
                    left: given(&own.left),
                    values: given(&own.values),
                    right: given(&own.right),
                    discarded,
                };
                return backward.add_to(cx, adjoints, gradient);
            }
            (Err(dropped), Some((adjoint, cut))) => {
                let slope = T::Real::from_float(2.0 * adjoint * (1.0 - cut.discarded) / cut.norm / cut.norm);
                gradient.iter_mut().zip(dropped).for_each(|(gradient, element)| *gradient += element.mul_real(slope));
            }
            _ => {}
        }
        Ok(())
    }
}
