//! Cuts the spectra of all blocks together.
//!
//! A truncated `svd` is faster, but needs its rank first. So rough spectra share the rank out, with some to spare. A block
//! that then keeps all the values found might have kept more, and is factorised again in full.

use super::{Block, each};
use crate::factors::{Cut, Leading};
use crate::kernels::{self, Factored};
use crate::method::{Factorisation, Method};
use crate::truncation::Truncation;
use crate::tuning::{GRAM_SIDE, estimated_values, with_spare_values};
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use einsmith_runtime::scalar::float::Float;
use faer::MatRef;

/// How many values of each spectrum `keep` takes, and the cut of all together.
fn cut(spectra: &[Leading], keep: Truncation) -> (Vec<usize>, Cut) {
    let values =
        spectra.iter().enumerate().flat_map(|(place, own)| own.values.iter().map(move |&value| (value, place)));
    let (mut values, rest) = (Vec::from_iter(values), spectra.iter().map(|own| own.rest).fold(0.0, f64::hypot));
    values.sort_by(|first, second| second.0.total_cmp(&first.0));
    let cut = keep.cut_leading(&Vec::from_iter(values.iter().map(|value| value.0)), rest);
    let mut ranks = vec![0; spectra.len()];
    values[..cut.rank].iter().for_each(|value| ranks[value.1] += 1);
    (ranks, cut)
}

fn spectrum<T: Float>(factored: &Factored<T>) -> Leading {
    let values = factored.factors.values.iter().map(|&value| Into::<f64>::into(value).abs()).collect();
    Leading { values, rest: factored.cuts[0].discarded.sqrt() * factored.cuts[0].norm }
}

/// At least as many leading factors of each block as it keeps, how many that is, and the cut of all together.
type Truncated<T> = (Vec<Factored<T>>, Vec<usize>, Cut);

pub(super) fn factorise<T: Float>(
    cx: &Context<'_>,
    method: Method,
    blocks: &[Block<T>],
    keep: Truncation,
) -> Result<Truncated<T>, Fault> {
    let may_gain = method.kind == Factorisation::Svd && keep != Truncation::ALL;
    let (mut large, mut whole): (Vec<_>, Vec<_>) =
        (0..blocks.len()).partition(|&place| may_gain && blocks[place].side() >= GRAM_SIDE);
    let (mut factored, mut spectra): (Vec<_>, Vec<_>) = blocks.iter().map(|_| (None, Leading::default())).unzip();
    // With any truncation, eigenvalues too fall in magnitude.
    let mut find = |places: &[usize], spectra: &mut [Leading], rank: &(dyn Fn(usize) -> usize + Sync)| {
        let task = |cx: &Context<'_>, place: usize| {
            blocks[place].factorise(cx, method.truncated(Truncation::rank(rank(place))))
        };
        for (&place, own) in places.iter().zip(each(cx, blocks, places, task)?) {
            (spectra[place], factored[place]) = (spectrum(&own), Some(own));
        }
        Ok::<_, Fault>(())
    };
    find(&whole, &mut spectra, &|_| usize::MAX)?;
    if !large.is_empty() {
        let rough = each(cx, blocks, &large, |cx, place| {
            let block @ Block { elements, rows, columns } = &blocks[place];
            let count = estimated_values(block.side()).min(keep.rank.saturating_add(1));
            kernels::of().expect("a float").estimate(cx, MatRef::from_row_major_slice(elements, *rows, *columns), count)
        })?;
        large.iter().zip(rough).for_each(|(&place, own)| spectra[place] = own);
        let rank =
            |(rank, own): (usize, &Leading)| if rank < own.values.len() { with_spare_values(rank) } else { usize::MAX };
        let ranks = Vec::from_iter(cut(&spectra, keep).0.into_iter().zip(&spectra).map(rank));
        find(&large, &mut spectra, &|place| ranks[place])?;
    }
    loop {
        let (ranks, cut) = cut(&spectra, keep);
        let is_used_up =
            |&place: &usize| ranks[place] == spectra[place].values.len() && ranks[place] < blocks[place].side();
        (whole, large) = large.into_iter().partition(is_used_up);
        if whole.is_empty() {
            return Ok((factored.into_iter().flatten().collect(), ranks, cut));
        }
        find(&whole, &mut spectra, &|_| usize::MAX)?;
    }
}
