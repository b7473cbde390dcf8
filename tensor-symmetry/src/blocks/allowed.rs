//! The blocks that a total allows.

use super::{Id, Result, Simple, Table, Total, radices, too_many_blocks};
use crate::limits::MOST_BLOCKS;
use rustc_hash::FxHashMap;

/// Up to so many sums on the last leg are all formed, so that any overflow is reported. Beyond, the total tells its charge.
const MOST_TRIED: usize = 1 << 16;

/// Whether the charges of the block with these sectors add up to `total`.
pub(crate) fn is_allowed(legs: &[Simple], total: &Total, sectors: &[u32]) -> Result<bool> {
    let (mut calculator, mut sum) = (total.0.calculator(), Id::ZERO);
    for (leg, &sector) in legs.iter().zip(sectors) {
        let flow = calculator.flows(leg)?[sector as usize];
        sum = calculator.add(sum, flow)?;
    }
    Ok(sum == calculator.total(total))
}

/// The sum of the charges so far, at one leg.
#[derive(Default)]
struct Sum {
    /// Each sector of the leg, and the place of the sum that it leads to.
    ways: Vec<(u32, usize)>,
    /// The blocks that it leads to, saturated.
    blocks: usize,
}

/// All that are not empty. They are counted first, so that too many are refused at once.
pub(crate) fn allowed_blocks(legs: &[Simple], total: &Total) -> Result<Table> {
    radices(legs.iter().map(|leg| leg.sectors.count()))?;
    let (mut calculator, mut charges, mut levels) = (total.0.calculator(), vec![Id::ZERO], Vec::new());
    let (wanted, mut work) = (calculator.total(total), 0usize);
    for (place, leg) in legs.iter().enumerate() {
        let flows = calculator.flows(leg)?;
        let filled = || (0..).zip(&flows).filter(|&(sector, _)| leg.sectors.extents[sector as usize] > 0);
        let (mut places, mut next, mut level) = (FxHashMap::default(), Vec::new(), Vec::new());
        if place + 1 == legs.len() {
            let mut by_flow = FxHashMap::<Id, Vec<(u32, usize)>>::default();
            filled().for_each(|(sector, &flow)| by_flow.entry(flow).or_default().push((sector, 0)));
            let distinct = Vec::from_iter(by_flow.keys().copied());
            for &charge in &charges {
                let last = if charges.len().saturating_mul(distinct.len()) <= MOST_TRIED {
                    calculator.completion(charge, &distinct, wanted)?
                } else {
                    let negative = calculator.negate(charge)?;
                    Some(calculator.add(wanted, negative)?)
                };
                level.push(Sum {
                    ways: last.and_then(|last| by_flow.get(&last)).cloned().unwrap_or_default(),
                    blocks: 0,
                });
            }
            next.push(wanted);
        } else {
            work = work.saturating_add(charges.len().saturating_mul(flows.len()));
            if work > MOST_BLOCKS {
                return Err(too_many_blocks());
            }
            for &charge in &charges {
                let mut sum = Sum::default();
                for (sector, &flow) in filled() {
                    let reached = calculator.add(charge, flow)?;
                    let place = *places.entry(reached).or_insert_with(|| {
                        next.push(reached);
                        next.len() - 1
                    });
                    sum.ways.push((sector, place));
                }
                level.push(sum);
            }
        }
        levels.push(level);
        charges = next;
    }
    let mut counts = vec![usize::from(charges[..] == [wanted])];
    for level in levels.iter_mut().rev() {
        for sum in level.iter_mut() {
            sum.ways.retain(|way| counts[way.1] > 0);
            sum.blocks = sum.ways.iter().map(|way| counts[way.1]).fold(0, usize::saturating_add);
        }
        counts = level.iter().map(|sum| sum.blocks).collect();
    }
    if counts[0] > MOST_BLOCKS {
        return Err(too_many_blocks());
    }
    let mut sectors = Vec::with_capacity(counts[0] * legs.len());
    list(&levels, 0, &mut Vec::new(), &mut sectors);
    Table::new(legs, counts[0], sectors)
}

fn list(levels: &[Vec<Sum>], sum: usize, first: &mut Vec<u32>, sectors: &mut Vec<u32>) {
    let Some((level, later)) = levels.split_first() else { return sectors.extend_from_slice(first) };
    for &(sector, next) in &level[sum].ways {
        first.push(sector);
        list(later, next, first, sectors);
        first.pop();
    }
}
