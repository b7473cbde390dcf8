//! Finds which blocks each step of an order multiplies, and which it makes.

use super::Request;
use super::signs::Signs;
use super::wiring::{End, Wiring};
use crate::blocks::{Arrow, Result, radices, too_many_blocks};
use crate::limits::{MOST_BLOCKS, MOST_PAIRS};
use einsmith_runtime::error::worded;
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// An input, a temporary or the result.
pub(super) struct Node<'a> {
    pub wires: Vec<usize>,
    /// For each block, its sector on each wire.
    pub sectors: Cow<'a, [u32]>,
    pub count: usize,
    /// The ends that have an arrow, in the order that its elements are meant for.
    graded: Vec<End>,
    /// The wires that are still to be twisted.
    twisted: Vec<usize>,
    /// The odd inputs in it.
    odd_inputs: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Pair {
    /// A block of the first operand, of the second, and of the result.
    pub blocks: [u32; 3],
    pub is_negated: bool,
}

/// Makes the next node.
pub(super) struct Step {
    pub first: usize,
    pub second: Option<usize>,
    pub pairs: Vec<Pair>,
}

pub(super) struct Tree<'a> {
    /// The inputs, then the result of each step. The last has its blocks in order.
    pub nodes: Vec<Node<'a>>,
    pub steps: Vec<Step>,
    pub is_negated: bool,
    /// For each wire, how many of the output and the nodes not yet contracted have it.
    carriers: Vec<usize>,
}

impl Node<'_> {
    /// The neutral factor: one block with no wire.
    const ONE: Self = Self {
        wires: Vec::new(),
        sectors: Cow::Borrowed(&[]),
        count: 1,
        graded: Vec::new(),
        twisted: Vec::new(),
        odd_inputs: Vec::new(),
    };

    pub fn column(&self, wire: usize) -> Option<usize> {
        self.wires.iter().position(|&own| own == wire)
    }

    /// The sector of each block on the wire in `column`.
    pub fn along(&self, column: usize) -> impl Iterator<Item = usize> {
        self.sectors.chunks_exact(self.wires.len()).map(move |sectors| sectors[column] as usize)
    }

    /// For each block, the sum of `value` of its sector on each of `wires` that it has, given that wire's place.
    fn sums(&self, wires: &[usize], value: impl Fn(usize, usize) -> u64) -> Vec<u64> {
        let mut sums = vec![0; self.count];
        for (place, column) in wires.iter().enumerate().filter_map(|(place, &wire)| Some((place, self.column(wire)?))) {
            sums.iter_mut().zip(self.along(column)).for_each(|(sum, sector)| *sum += value(place, sector));
        }
        sums
    }

    fn distinct_wires(&self) -> impl Iterator<Item = usize> {
        (0..self.wires.len())
            .filter(|&column| self.column(self.wires[column]) == Some(column))
            .map(|column| self.wires[column])
    }

    /// Whether a block has one sector on both ends of each wire that it has twice.
    fn is_diagonal(&self, block: usize) -> bool {
        let sectors = &self.sectors[block * self.wires.len()..];
        self.wires
            .iter()
            .zip(sectors)
            .all(|(&wire, &sector)| self.column(wire).is_some_and(|first| sectors[first] == sector))
    }
}

/// Numbers keys in the order in which they come.
struct Numbers(FxHashMap<u64, u32>);

impl Numbers {
    fn new(expected: usize) -> Self {
        Self(FxHashMap::with_capacity_and_hasher(expected, Default::default()))
    }

    #[inline]
    fn add(&mut self, key: u64) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(key).or_insert(next)
    }

    #[inline]
    fn get(&self, key: u64) -> Option<u32> {
        self.0.get(&key).copied()
    }
}

/// For each of `count` groups, where it starts among `groups` once they are sorted, and then where the last ends.
pub(super) fn group_starts(groups: impl Iterator<Item = usize>, count: usize) -> Vec<u32> {
    let mut starts = vec![0; count + 1];
    groups.for_each(|group| starts[group + 1] += 1);
    (0..count).for_each(|group| starts[group + 1] += starts[group]);
    starts
}

/// The places of `groups`, sorted by group, and where each group starts.
pub(super) fn grouped(groups: &[u32], count: usize) -> (Vec<u32>, Vec<u32>) {
    let starts = group_starts(groups.iter().map(|&group| group as usize), count);
    let (mut next, mut sorted) = (starts.clone(), vec![0; groups.len()]);
    for (place, &group) in (0..).zip(groups) {
        sorted[next[group as usize] as usize] = place;
        next[group as usize] += 1;
    }
    (sorted, starts)
}

impl<'a> Tree<'a> {
    pub fn new(request: &Request<'a>, wiring: &Wiring, order: &[(usize, usize)]) -> Result<Self> {
        let mut tree =
            Self { nodes: Vec::new(), steps: Vec::new(), is_negated: false, carriers: vec![0; wiring.wires.len()] };
        for (number, (input, ends)) in request.inputs.iter().zip(&wiring.inputs).enumerate() {
            let mut graded = Vec::from_iter(ends.iter().copied().filter(|end| end.1 != Arrow::Neither));
            let bra = if input.is_conjugated { Arrow::Ket } else { Arrow::Bra };
            let twisted = graded.iter().filter(|end| input.is_twisted && end.1 == bra).map(|end| end.0).collect();
            if input.is_conjugated {
                graded.reverse();
            }
            let (table, odd_inputs) =
                (&input.structure.table, Vec::from_iter(input.structure.is_odd.then_some(number)));
            let (wires, sectors) = (ends.iter().map(|end| end.0).collect(), Cow::from(&table.sectors));
            tree.nodes.push(Node { wires, sectors, count: table.count(), graded, twisted, odd_inputs });
        }
        let carried = tree.nodes.iter().flat_map(Node::distinct_wires).chain(wiring.output.iter().map(|end| end.0));
        carried.for_each(|wire| tree.carriers[wire] += 1);
        let last = Some(request.is_twisted);
        if order.is_empty() {
            tree.step(wiring, 0, None, last)?;
        }
        let mut numbers = Vec::new();
        for input in (0..request.inputs.len()).filter(|_| !order.is_empty()) {
            let node = &tree.nodes[input];
            let sums_alone = node.distinct_wires().filter(|&wire| tree.carriers[wire] > 1).count() < node.wires.len();
            numbers.push(if sums_alone { tree.step(wiring, input, None, None)? } else { input });
        }
        for (place, &(first, second)) in order.iter().enumerate() {
            numbers.push(tree.step(
                wiring,
                numbers[first],
                Some(numbers[second]),
                last.filter(|_| place + 1 == order.len()),
            )?);
        }
        tree.drop_unused();
        Ok(tree)
    }

    /// Adds a step, and gives the number of its result. The `last` says whether the product's result is twisted.
    fn step(&mut self, wiring: &Wiring, first: usize, second: Option<usize>, last: Option<bool>) -> Result<usize> {
        let one = Node::ONE;
        let (a, b) = (&self.nodes[first], second.map_or(&one, |second| &self.nodes[second]));
        a.distinct_wires().chain(b.distinct_wires()).for_each(|wire| self.carriers[wire] -= 1);
        let all = Vec::from_iter(a.distinct_wires().chain(b.distinct_wires().filter(|&wire| a.column(wire).is_none())));
        let ends = [&a.graded[..], &b.graded].concat();
        let (wires, graded): (Vec<_>, Vec<_>) = if last.is_some() {
            let graded = wiring.output.iter().copied().filter(|end| end.1 != Arrow::Neither);
            (wiring.output.iter().map(|end| end.0).collect(), graded.collect())
        } else {
            let open = ends.iter().copied().filter(|&(wire, arrow)| !ends.contains(&(wire, arrow.flipped())));
            (all.iter().copied().filter(|&wire| self.carriers[wire] > 0).collect(), open.collect())
        };
        wires.iter().for_each(|&wire| self.carriers[wire] += 1);

        let (mut pairs, mut makers) = pair_up(wiring, a, b, &wires)?;
        if all.iter().any(|&wire| wiring.sectors(wire).are_odd.contains(&true)) {
            let bit = |wire| all.iter().position(|&own| own == wire).expect("the step has the wire");
            let mut signs = Signs::new(&ends, &graded, all.len(), bit);
            let bras = graded.iter().filter(|end| last == Some(true) && end.1 == Arrow::Bra).map(|end| &end.0);
            a.twisted.iter().chain(&b.twisted).chain(bras).for_each(|&wire| signs.twist(bit(wire)));
            // Each wire counts in the first operand that has it.
            let [of_a, of_b] = [(a, 0), (b, a.distinct_wires().count())].map(|(node, skipped)| {
                let is_odd = |place, sector: usize| wiring.sectors(all[skipped + place]).are_odd[sector];
                let odd =
                    node.sums(&all[skipped..], |place, sector| u64::from(is_odd(place, sector)) << (skipped + place));
                Vec::from_iter(odd.into_iter().map(|odd| (odd, signs.exchanged(odd))))
            });
            for pair in &mut pairs {
                let (first, second) = (of_a[pair.blocks[0] as usize], of_b[pair.blocks[1] as usize]);
                pair.is_negated = ((first.0 | second.0) & (first.1 ^ second.1)).count_ones() % 2 == 1;
            }
        }
        if last.is_some() {
            let (mut order, mut places) = (Vec::from_iter(0..makers.len()), vec![0; makers.len()]);
            order.sort_unstable_by_key(|&block| makers[block].0);
            (0..).zip(&order).for_each(|(place, &block)| places[block] = place);
            pairs.iter_mut().for_each(|pair| pair.blocks[2] = places[pair.blocks[2] as usize]);
            makers = order.into_iter().map(|block| makers[block]).collect();
        }
        let mut sectors = vec![0; makers.len() * wires.len()];
        for (column, &wire) in wires.iter().enumerate() {
            let (side, node) = if a.column(wire).is_some() { (0, a) } else { (1, b) };
            let (own, width) = (
                &node.sectors[node.column(wire).expect("an operand has it").min(node.sectors.len())..],
                node.wires.len(),
            );
            for (sectors, maker) in sectors.chunks_exact_mut(wires.len()).zip(&makers) {
                sectors[column] = own[maker.1[side] as usize * width];
            }
        }
        let exchanges = a.odd_inputs.iter().map(|earlier| b.odd_inputs.iter().filter(|&later| earlier > later).count());
        self.is_negated ^= exchanges.sum::<usize>() % 2 == 1;
        let (count, odd_inputs) = (makers.len(), [&a.odd_inputs[..], &b.odd_inputs].concat());
        self.nodes.push(Node { wires, sectors: sectors.into(), count, graded, twisted: Vec::new(), odd_inputs });
        self.steps.push(Step { first, second, pairs });
        Ok(self.nodes.len() - 1)
    }

    /// Drops the pairs that make a block which no later step reads.
    fn drop_unused(&mut self) {
        let inputs = self.nodes.len() - self.steps.len();
        for place in (0..self.steps.len()).rev() {
            let (earlier, [step, ..]) = self.steps.split_at_mut(place) else { continue };
            for (side, node) in [Some(step.first), step.second].into_iter().enumerate() {
                let Some(node) = node.filter(|&node| node >= inputs) else { continue };
                let mut is_read = vec![false; self.nodes[node].count];
                step.pairs.iter().for_each(|pair| is_read[pair.blocks[side] as usize] = true);
                if is_read.contains(&false) {
                    earlier[node - inputs].pairs.retain(|pair| is_read[pair.blocks[2] as usize]);
                }
            }
        }
    }
}

/// A block's key, and the first pair of blocks that makes it.
type Maker = (u64, [u32; 2]);

/// The pairs of blocks that agree on their shared wires, and the blocks that they make along `wires`.
fn pair_up(wiring: &Wiring, a: &Node<'_>, b: &Node<'_>, wires: &[usize]) -> Result<(Vec<Pair>, Vec<Maker>)> {
    let counts = |wires: &[usize]| radices(wires.iter().map(|&wire| wiring.sectors(wire).count()));
    let shared = Vec::from_iter(b.distinct_wires().filter(|&wire| a.column(wire).is_some()));
    let (by_shared, by_result) = (counts(&shared)?, counts(wires)?);
    let [a_shared, b_shared] = [a, b].map(|node| node.sums(&shared, |place, sector| by_shared[place] * sector as u64));
    let only_b = Vec::from_iter(
        wires.iter().zip(&by_result).map(|(wire, &radix)| if shared.contains(wire) { 0 } else { radix }),
    );
    let [a_keys, b_keys] =
        [(a, &by_result), (b, &only_b)].map(|(node, by)| node.sums(wires, |place, sector| by[place] * sector as u64));

    let mut groups = Numbers::new(b.count);
    let (partners, starts) = grouped(&Vec::from_iter(b_shared.iter().map(|&key| groups.add(key))), groups.0.len());
    let has_trace = a.distinct_wires().count() < a.wires.len();
    let partners_of =
        |(block, &key): (usize, &u64)| match groups.get(key).filter(|_| !has_trace || a.is_diagonal(block)) {
            Some(group) => &partners[starts[group as usize] as usize..starts[group as usize + 1] as usize],
            None => &[][..],
        };
    let partners = Vec::from_iter(a_shared.iter().enumerate().map(partners_of));
    let count = partners.iter().fold(0usize, |count, own| count.saturating_add(own.len()));
    if count > MOST_PAIRS {
        return Err(worded(format_args!(
            "a step would multiply {count} pairs of blocks, and the most is {MOST_PAIRS}"
        )));
    } else if count > MOST_BLOCKS && shared.is_empty() && wires.len() >= a.wires.len() + b.wires.len() {
        return Err(too_many_blocks());
    }
    let expected = count.min(8 * a.count.max(b.count));
    let (mut pairs, mut makers, mut blocks) =
        (Vec::with_capacity(count), Vec::with_capacity(expected), Numbers::new(expected));
    for ((first, partners), a_key) in (0..).zip(partners).zip(a_keys) {
        for &second in partners {
            let key = a_key + b_keys[second as usize];
            let block = blocks.add(key);
            if block as usize == makers.len() {
                makers.push((key, [first, second]));
            }
            pairs.push(Pair { blocks: [first, second, block], is_negated: false });
        }
        if makers.len() > MOST_BLOCKS {
            return Err(too_many_blocks());
        }
    }
    Ok((pairs, makers))
}
