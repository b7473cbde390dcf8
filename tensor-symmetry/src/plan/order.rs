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
    if count <= 2 {
        return Vec::from_iter((count == 2).then_some((0, 1)));
    }
    let (extents, shares) = measure(request, wiring);
    if count > MOST_SEARCHED || extents.len() > u128::BITS as usize {
        return by_extents(wiring, &extents);
    }
    let set = |ends: &[(usize, _)]| ends.iter().fold(0u128, |set, end| set | 1 << end.0);
    let (output, all) = (set(&wiring.output), (1 << count) - 1);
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
            let density = (size / volume(carried[own])).min(1.0);
            subsets[own] = Subset {
                wires,
                size: if wires == carried[own] { size } else { size.min(volume(wires)) },
                density,
                ..Subset::default()
            };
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

/// For each wire, its extent in the sectors that hold a block at every end, and the share of all pairs of elements at
/// its two ends that meet.
fn measure(request: &Request<'_>, wiring: &Wiring) -> (Vec<usize>, Vec<f64>) {
    // For each end, the share of its tensor that lies in each sector.
    let mut ends = vec![Vec::new(); wiring.wires.len()];
    for (input, own) in request.inputs.iter().zip(&wiring.inputs) {
        let table = &input.structure.table;
        let unit = 1.0 / table.size().max(1) as f64;
        for (leg, &(wire, _)) in own.iter().enumerate() {
            let (mut shares, sectors) = (vec![0.0; wiring.sectors(wire).count()], table.sectors.iter().skip(leg));
            for (&sector, ends) in sectors.step_by(table.width).zip(table.offsets.windows(2)) {
                shares[sector as usize] += (ends[1] - ends[0]) as f64 * unit;
            }
            ends[wire].push(shares);
        }
    }
    let measure = |(wire, ends): (usize, &Vec<Vec<f64>>)| {
        let sectors = wiring.sectors(wire).extents.iter().enumerate();
        let held = sectors.filter(|&(sector, _)| ends.iter().all(|shares| shares[sector] > 0.0));
        let extent = held.clone().map(|(_, extent)| extent).sum::<usize>().max(1);
        let [first, second] = &ends[..] else { return (extent, 1.0 / extent as f64) };
        (extent, held.map(|(sector, &extent)| first[sector] * second[sector] / extent as f64).sum())
    };
    ends.iter().enumerate().map(measure).unzip()
}

fn by_extents(wiring: &Wiring, extents: &[usize]) -> Vec<(usize, usize)> {
    let labels = |ends: &Vec<(usize, _)>| {
        let is_first = |&place: &usize| ends[..place].iter().all(|earlier| earlier.0 != ends[place].0);
        (0..ends.len()).filter(is_first).map(|place| Label(ends[place].0)).collect()
    };
    let network = Network { inputs: wiring.inputs.iter().map(labels).collect(), output: labels(&wiring.output) };
    network.order_for(extents, Reuse::Once).pairs
}
