//! Factorises a block-diagonal matrix, with one truncation over all its blocks.

use crate::factors::{Adjoints, Cut, Factors};
use crate::kernels::{self, Factored, Matrices};
use crate::method::{Factorisation, Method};
use crate::truncation::Truncation;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use einsmith_runtime::executor::listed::{share, thread_count};
use einsmith_runtime::scalar::float::Float;
use einsmith_runtime::scalar::{FromFloat, Scalar};
use einsmith_runtime::typed::matrices::Major;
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
    /// If it is differentiated, each block's factorisation, or the block itself if none of it is kept.
    backward: Vec<Result<Factored<T>, Vec<T>>>,
}

/// About the cycles of an SVD for each element, over the shorter side.
const CYCLES: usize = 4;

/// Each block by its own method, or not at all. Threads take the largest first.
fn each<T: Float>(
    cx: &Context<'_>,
    blocks: &[Block<T>],
    method: &(dyn Fn(usize) -> Option<Method> + Sync),
) -> Result<Vec<Option<Factored<T>>>, Fault> {
    let cycles = |block: &Block<T>| block.elements.len().saturating_mul(CYCLES * block.rows.min(block.columns));
    let (mut order, results) =
        (Vec::from_iter(0..blocks.len()), Vec::from_iter(blocks.iter().map(|_| OnceLock::new())));
    order.sort_by_key(|&place| std::cmp::Reverse(cycles(&blocks[place])));
    let run = |cx: &Context<'_>, turn: usize| {
        let (place, Block { elements, rows, columns }) = (order[turn], &blocks[order[turn]]);
        let Some(method) = method(place) else { return };
        let mut factored = Factored { factors: Factors::default(), cuts: Vec::new(), backward: Vec::new() };
        let matrices = Matrices { elements, rows: *rows, columns: *columns, major: Major::Rows };
        results[place].get_or_init(|| {
            kernels::of().expect("a float").factorise(cx, method, matrices, &mut factored).map(|()| factored)
        });
    };
    match thread_count(cx, blocks.iter().map(cycles).fold(0, usize::saturating_add)).min(blocks.len()) {
        ..=1 => (0..blocks.len()).for_each(|turn| run(cx, turn)),
        threads => share(cx, threads, blocks.len(), &run),
    }
    results.into_iter().map(|result| result.into_inner().transpose()).collect()
}

/// How many leading values of each spectrum `keep` takes, and the cut of all together.
fn cut<T: Float>(spectra: &[Option<Factored<T>>], keep: Truncation) -> (Vec<usize>, Cut) {
    let values = spectra.iter().enumerate().flat_map(|(block, own)| {
        own.iter().flat_map(move |own| own.factors.values.iter().map(move |&value| (value, block)))
    });
    let mut values = Vec::from_iter(values.map(|(value, block)| (Into::<f64>::into(value).abs(), block)));
    values.sort_by(|first, second| second.0.total_cmp(&first.0));
    let (cut, mut ranks) = (keep.cut(&Vec::from_iter(values.iter().map(|value| value.0))), vec![0; spectra.len()]);
    values[..cut.rank].iter().for_each(|value| ranks[value.1] += 1);
    (ranks, cut)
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
        // With any truncation, eigenvalues fall in magnitude.
        let all = Method { truncation: Some(Truncation::ALL), is_differentiated: false, ..method };
        factored = each(cx, &blocks, &|_| Some(all))?;
        (ranks, whole) = cut(&factored, keep);
        if method.is_differentiated {
            factored = each(cx, &blocks, &|block| {
                (ranks[block] > 0).then(|| method.truncated(Truncation::rank(ranks[block])))
            })?;
        }
    } else {
        factored = each(cx, &blocks, &|_| Some(method))?;
        ranks = blocks.iter().map(|block| block.rows.min(block.columns)).collect();
        whole = Cut { rank: 0, discarded: 0.0, norm: 0.0 };
    }
    let (mut factors, mut backward) = (Vec::new(), Vec::new());
    for ((mut factored, block), &rank) in factored.into_iter().zip(blocks).zip(&ranks) {
        let Factors { left, mut values, mut right } =
            factored.as_mut().map(|own| std::mem::take(&mut own.factors)).unwrap_or_default();
        let found = left.len() / block.rows;
        let left =
            if found == rank { left } else { left.chunks_exact(found).flat_map(|row| &row[..rank]).copied().collect() };
        values.truncate(rank);
        right.truncate(rank * block.columns);
        factors.push(BlockFactors { left, values, right });
        let whole = || if method.kind == Factorisation::Eigh { hermitian_part(&block) } else { block.elements };
        backward.extend(method.is_differentiated.then(|| factored.ok_or_else(whole)));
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
            (Ok(factored), _) => {
                let adjoints = Adjoints {
                    left: given(&own.left),
                    values: given(&own.values),
                    right: given(&own.right),
                    discarded,
                };
                return factored.backward[0].add_to(cx, adjoints, gradient);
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
