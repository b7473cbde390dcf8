//! Picks the order of a product by the blocks that are stored.
//!
//! A pair costs the product of its sizes, times a share for each label that joins it. Between two inputs that share is
//! exact: it follows from how much of each lies in each sector. So the search need not list the blocks of a temporary.

use super::Request;
use super::tuning::{ELEMENT_COST, MOST_SEARCHED};
use super::wiring::Wiring;
use einsmith_plan::{Label, Network, Reuse};

/// A set of inputs, once contracted.
#[derive(Clone, Copy, Default)]
struct Subset {
    /// One bit for each wire that leaves it.
    wires: u128,
    /// The elements stored, and their share of the dense array's.
    size: f64,
    density: f64,
    cost: f64,
    /// One of the two sets that it is best made of.
    half: usize,
}

fn bits(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(bit)
    })
}

pub(super) fn cheapest(request: &Request<'_>, wiring: &Wiring) -> Vec<(usize, usize)> {
    let count = request.inputs.len();
    let extents = Vec::from_iter(wiring.wires.iter().map(|wire| wire.0.extent().max(1)));
    if count <= 2 {
        return Vec::from_iter((count == 2).then_some((0, 1)));
    } else if count > MOST_SEARCHED || extents.len() > u128::BITS as usize {
        return by_extents(wiring, &extents);
    }
    let set = |ends: &[(usize, _)]| ends.iter().fold(0u128, |set, end| set | 1 << end.0);
    let (shares, output, all) = (shares(request, wiring), set(&wiring.output), (1 << count) - 1);
    let volume = |wires| bits(wires).map(|wire| extents[wire] as f64).product::<f64>();
    let mut carried = vec![0; all + 1];
    (1..=all).for_each(|own: usize| {
        carried[own] = carried[own & (own - 1)] | set(&wiring.inputs[own.trailing_zeros() as usize])
    });
    let mut subsets = vec![Subset::default(); all + 1];
    for own in 1..=all {
        let wires = carried[own] & (output | carried[all ^ own]);
        if own.is_power_of_two() {
            let size = request.inputs[own.trailing_zeros() as usize].structure.table.size() as f64;
            let density = size / volume(carried[own]);
            subsets[own] =
                Subset { wires, size: size.min(density.max(1.0) * volume(wires)), density, ..Subset::default() };
            continue;
        }
        let (dense, mut half) = (volume(wires), own & (own - 1));
        let rest = half;
        while half > 0 {
            let (first, second) = (subsets[half], subsets[own ^ half]);
            let shared = first.wires & second.wires;
            let mut work = first.size * second.size * bits(shared).map(|wire| shares[wire]).product::<f64>();
            if shared.count_ones() > 1 {
                // Conservation makes sectors agree on one wire if they do on the others.
                work = work.max(first.size.min(second.size));
            }
            let size = work.min(dense * first.density.max(second.density));
            let cost = first.cost + second.cost + work + if own == all { 0.0 } else { ELEMENT_COST * size };
            if subsets[own].half == 0 || cost < subsets[own].cost {
                subsets[own] = Subset { wires, size, density: size / dense, cost, half };
            }
            half = (half - 1) & rest;
        }
    }
    let mut pairs = Vec::new();
    add_pairs(&subsets, all, count, &mut pairs);
    pairs
}

/// Adds the pairs that contract the set `own`, and gives its number.
fn add_pairs(subsets: &[Subset], own: usize, count: usize, pairs: &mut Vec<(usize, usize)>) -> usize {
    if own.is_power_of_two() {
        return own.trailing_zeros() as usize;
    }
    let half = subsets[own].half;
    let pair = (add_pairs(subsets, own ^ half, count, pairs), add_pairs(subsets, half, count, pairs));
    pairs.push(pair);
    count + pairs.len() - 1
}

/// For each wire, the share of all pairs of elements at its two ends that meet.
fn shares(request: &Request<'_>, wiring: &Wiring) -> Vec<f64> {
    let mut ends = vec![Vec::new(); wiring.wires.len()];
    for (input, own) in request.inputs.iter().zip(&wiring.inputs) {
        own.iter().enumerate().for_each(|(leg, end)| ends[end.0].push((&*input.structure.table, leg)));
    }
    let share = |(wire, ends): (usize, &Vec<_>)| {
        let extents = &wiring.sectors(wire).extents;
        let &[first, second] = &ends[..] else { return 1.0 / wiring.sectors(wire).extent().max(1) as f64 };
        let [first, second] = [first, second].map(|(table, leg): (&crate::blocks::Table, usize)| {
            let mut sizes = vec![0; extents.len()];
            let sectors = table.sectors.iter().skip(leg).step_by(table.width);
            sectors
                .zip(table.offsets.windows(2))
                .for_each(|(&sector, ends)| sizes[sector as usize] += ends[1] - ends[0]);
            (sizes, table.size().max(1) as f64)
        });
        let meeting = |sector: usize| first.0[sector] as f64 * second.0[sector] as f64 / extents[sector].max(1) as f64;
        (0..extents.len()).map(meeting).sum::<f64>() / (first.1 * second.1)
    };
    ends.iter().enumerate().map(share).collect()
}

fn by_extents(wiring: &Wiring, extents: &[usize]) -> Vec<(usize, usize)> {
    let labels = |ends: &Vec<(usize, _)>| {
        let is_first = |&place: &usize| ends[..place].iter().all(|earlier| earlier.0 != ends[place].0);
        (0..ends.len()).filter(is_first).map(|place| Label(ends[place].0)).collect()
    };
    let network = Network { inputs: wiring.inputs.iter().map(labels).collect(), output: labels(&wiring.output) };
    network.order_for(extents, Reuse::Once).pairs
}
