//! Picks the kernel for each step, and copies an operand whose layout does not suit it.

use super::{Lowering, Placed, only};
use crate::plan::join::{Node, Pair, Step};
use crate::plan::tuning::{ONE_COLUMN_WORK, PACKED_WORK};
use crate::plan::{Array, Kernel};
use std::borrow::Cow;

/// The rows, the columns and the terms of a matrix product.
struct Matrices {
    is_swapped: bool,
    wires: [Vec<usize>; 3],
    /// The elements that must be copied first.
    copied: usize,
}

fn is_joined(whole: &[usize], first: &[usize], second: &[usize]) -> bool {
    whole.strip_prefix(first) == Some(second)
}

fn swapped(pairs: &[Pair]) -> Vec<Pair> {
    pairs.iter().map(|&pair| Pair { blocks: [pair.blocks[1], pair.blocks[0], pair.blocks[2]], ..pair }).collect()
}

impl<'a> Lowering<'a> {
    /// The result of a step, and the name of its route, and its multiplications.
    pub(super) fn step(
        &mut self,
        step: &Step,
        a: Placed<'a>,
        b: Option<Placed<'a>>,
        node: usize,
    ) -> (Placed<'a>, &'static str, f64) {
        let is_last = node + 1 == self.nodes.len();
        let is_complex = a.array.is_complex || b.as_ref().is_some_and(|b| b.array.is_complex);
        let widens = is_last && self.is_complex && !is_complex;
        let (kept, b_loops) = (self.loops(&self.nodes[node].wires), b.as_ref().map_or(Vec::new(), |b| b.loops.clone()));
        let own = only(&b_loops, |wire| !a.loops.contains(wire));
        let columns = b.as_ref().map_or(vec![1], |b| self.volumes(&self.nodes[b.node], &own));
        let work =
            |pair: &Pair| self.sizes[a.node][pair.blocks[0] as usize] as f64 * columns[pair.blocks[1] as usize] as f64;
        let multiplications = if b.is_some() { step.pairs.iter().map(work).sum() } else { 0.0 };
        let average = multiplications / step.pairs.len().max(1) as f64;
        let fits = |placed: &Placed<'_>| self.sizes[placed.node].iter().all(|&size| size <= u32::MAX as usize);
        let is_listed = !widens && fits(&a) && b.as_ref().is_none_or(fits);

        let is_multiple = |own: &Placed<'_>, other: &[usize]| {
            let is_in_order = if is_last { own.loops == kept } else { own.loops.len() == kept.len() };
            is_listed && other.is_empty() && is_in_order && own.array.is_complex == is_complex
        };
        let matrices = b.as_ref().filter(|_| is_listed).and_then(|b| self.as_matrices(&a, b, &kept, is_last, average));
        let (made, route) = match b {
            _ if is_multiple(&a, &b_loops) => (self.multiples(&step.pairs, a, b, node), "multiples of blocks"),
            Some(b) if is_multiple(&b, &a.loops) => {
                (self.multiples(&swapped(&step.pairs), b, Some(a), node), "multiples of blocks")
            }
            Some(b) if matrices.is_some() => {
                let Matrices { is_swapped, wires, .. } = matrices.expect("it is some");
                let (pairs, a, b) =
                    if is_swapped { (Cow::from(swapped(&step.pairs)), b, a) } else { (Cow::from(&step.pairs), a, b) };
                (self.products(&pairs, a, b, wires, node), "matrix products")
            }
            b => {
                let mut loops = only(&[&a.loops[..], &own].concat(), |wire| kept.contains(wire));
                if is_last || loops.len() > kept.len() {
                    loops = kept;
                }
                let made = self.place(node, loops, is_complex, &step.pairs);
                self.prepared(&step.pairs, &a, b.as_ref(), &made);
                [Some(a), b].into_iter().flatten().for_each(|read| self.free(&read, node));
                (made, "prepared steps")
            }
        };
        (made, route, multiplications)
    }

    /// The way to take a step as matrix products that copies least, if any suits it.
    fn as_matrices(
        &self,
        a: &Placed<'_>,
        b: &Placed<'_>,
        kept: &[usize],
        is_last: bool,
        average: f64,
    ) -> Option<Matrices> {
        if kept.iter().any(|wire| a.loops.contains(wire) && b.loops.contains(wire)) {
            return None;
        }
        let option = |(is_swapped, terms_by_first): (bool, bool)| {
            let (first, second) = if is_swapped { (b, a) } else { (a, b) };
            let [rows, columns] = [first, second].map(|own| match is_last {
                true => only(kept, |wire| own.loops.contains(wire)),
                false => only(&own.loops, |wire| kept.contains(wire)),
            });
            let terms = only(if terms_by_first { &first.loops } else { &second.loops }, |wire| !kept.contains(wire));
            let first_fits = is_joined(&first.loops, &rows, &terms) || is_joined(&first.loops, &terms, &rows);
            let unless = |fits, own: &Placed<'_>| if fits { 0 } else { self.size(own.node).max(1) };
            let copied =
                unless(first_fits, first).saturating_add(unless(is_joined(&second.loops, &terms, &columns), second));
            let is_thin = columns.is_empty() && !rows.is_empty() && average > ONE_COLUMN_WORK;
            let is_wasted = copied > 0
                && (average > PACKED_WORK || (rows.is_empty() || columns.is_empty()) && average > ONE_COLUMN_WORK);
            (!is_thin && !is_wasted && (!is_last || is_joined(kept, &rows, &columns))).then_some(Matrices {
                is_swapped,
                wires: [rows, columns, terms],
                copied,
            })
        };
        [(false, true), (false, false), (true, true), (true, false)]
            .into_iter()
            .filter_map(option)
            .min_by_key(|own| own.copied)
    }

    fn multiples(&mut self, pairs: &[Pair], a: Placed<'a>, b: Option<Placed<'a>>, node: usize) -> Placed<'a> {
        let (made, sizes) =
            (self.place(node, a.loops.clone(), a.array.is_complex, pairs), std::mem::take(&mut self.sizes[a.node]));
        self.add(Kernel::Multiples, pairs, (&a, b.as_ref(), &made), |[first, _, _], _| [1, sizes[first], 1]);
        [Some(a), b].into_iter().flatten().for_each(|read| self.free(&read, node));
        made
    }

    fn products(
        &mut self,
        pairs: &[Pair],
        a: Placed<'a>,
        b: Placed<'a>,
        [rows, columns, terms]: [Vec<usize>; 3],
        node: usize,
    ) -> Placed<'a> {
        let is_transposed = !is_joined(&a.loops, &rows, &terms) && is_joined(&a.loops, &terms, &rows);
        let a = if is_transposed { a } else { self.copied(a, [&rows, &terms], pairs, 0) };
        let b = self.copied(b, [&terms, &columns], pairs, 1);
        let made = self.place(node, [&rows[..], &columns].concat(), a.array.is_complex || b.array.is_complex, pairs);
        let [rows, columns, terms] =
            [(&a, rows), (&b, columns), (&a, terms)].map(|(own, wires)| self.volumes(&self.nodes[own.node], &wires));
        let extents = |[first, second, _]: [usize; 3], _: &mut _| [rows[first], columns[second], terms[first]];
        self.add(Kernel::Products { is_transposed }, pairs, (&a, Some(&b), &made), extents);
        [a, b].iter().for_each(|read| self.free(read, node));
        made
    }

    /// The blocks of `own` that `pairs` read on one `side`, with the loops of `wanted`.
    fn copied(&mut self, own: Placed<'a>, wanted: [&[usize]; 2], pairs: &[Pair], side: usize) -> Placed<'a> {
        let loops = wanted.concat();
        if own.loops == loops {
            return own;
        }
        let mut is_read = vec![false; self.nodes[own.node].count];
        pairs.iter().for_each(|pair| is_read[pair.blocks[side] as usize] = true);
        let read = (0..).zip(is_read).filter(|block| block.1);
        let copies = Vec::from_iter(read.map(|(block, _)| Pair { blocks: [block, 0, block], is_negated: false }));
        let mut copy = self.place(own.node, loops, own.array.is_complex, &copies);
        let (is_conjugated, own) =
            (own.array.is_conjugated, Placed { array: Array { is_conjugated: false, ..own.array }, ..own });
        let split = (1..own.loops.len()).find(|&at| is_joined(&own.loops, &copy.loops[at..], &copy.loops[..at]));
        if let Some(at) = split {
            let [rows, columns] =
                [&copy.loops[..at], &copy.loops[at..]].map(|wires| self.volumes(&self.nodes[own.node], wires));
            self.add(Kernel::Transposes, &copies, (&own, None, &copy), |[block, _, _], _| {
                [rows[block], columns[block], 1]
            });
        } else {
            self.prepared(&copies, &own, None, &copy);
        }
        self.free(&own, own.node);
        copy.array.is_conjugated = is_conjugated;
        copy
    }

    fn prepared(&mut self, pairs: &[Pair], a: &Placed<'_>, b: Option<&Placed<'_>>, made: &Placed<'_>) {
        let (nodes, wiring, mut sources) = (self.nodes, self.wiring, Vec::<(usize, usize, &Node<'_>, usize)>::new());
        for (side, own) in [Some(a), b].into_iter().flatten().enumerate() {
            for &wire in &own.loops {
                if sources.iter().all(|source| source.0 != wire) {
                    sources.push((wire, side, &nodes[own.node], nodes[own.node].column(wire).expect("its own wire")));
                }
            }
        }
        let label = |&wire: &usize| sources.iter().position(|source| source.0 == wire).expect("an operand has it");
        let labels =
            [Some(a), b, Some(made)].map(|own| own.map_or(Vec::new(), |own| own.loops.iter().map(label).collect()));
        let kernel = Kernel::Prepared { labels, width: sources.len(), extents: Vec::new() };
        self.add(kernel, pairs, (a, b, made), |blocks, extents| {
            let first = extents.len();
            extents.extend(sources.iter().map(|&(wire, side, node, column)| {
                wiring.sectors(wire).extents[node.sectors[blocks[side] * node.wires.len() + column] as usize]
            }));
            [extents[first..].iter().copied().fold(1, usize::saturating_mul), 1, 1]
        });
    }
}
