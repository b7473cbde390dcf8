//! Gives each step a kernel, and each temporary a layout.
//!
//! All steps that have one open wire run on one sector of it at a time. Their temporaries then stay in the cache, and
//! the sectors are jobs for threads. A wire whose sectors have one element needs no loop, and counts in no layout.

use super::join::{Node, Pair, Step, Tree, grouped};
use super::memory::{Layout, Slots};
use super::tuning::{ENTRY_CYCLES, JOBS, ONE_COLUMN_WORK, PACKED_WORK, WORK_PER_CYCLE};
use super::wiring::Wiring;
use super::{Array, Kernel, Phase, Place, Plan, Request, Stage, Summary};
use crate::blocks::{Result, Structure, Table};
use einsmith_runtime::executor::listed::Entry;
use std::borrow::Cow;
use std::sync::Arc;

/// A node, as it lies in memory.
struct Placed<'a> {
    node: usize,
    array: Array,
    /// The wires that have loops, slowest first.
    loops: Vec<usize>,
    offsets: Cow<'a, [usize]>,
}

/// The rows, the columns and the terms of a matrix product.
struct Matrices {
    is_swapped: bool,
    wires: [Vec<usize>; 3],
    /// The elements that must be copied first.
    copied: usize,
}

struct Lowering<'a> {
    wiring: &'a Wiring,
    nodes: &'a [Node<'a>],
    /// The elements in each block of each node.
    sizes: Vec<Vec<usize>>,
    /// The wire whose sectors are jobs.
    cut: Option<usize>,
    result: &'a Table,
    is_complex: bool,
    shared: Slots,
    own: Slots,
    /// Each with the cycles of its jobs. The last has the stages along the cut.
    phases: Vec<(Vec<Stage>, Vec<usize>)>,
}

pub(super) fn lower(
    request: &Request<'_>,
    wiring: &Wiring,
    Tree { nodes, steps, is_negated, .. }: Tree<'_>,
) -> Result<Plan> {
    let last = &nodes[nodes.len() - 1];
    let table = |legs: &_| Table::new(legs, last.count, last.sectors.to_vec()).map(Arc::new);
    let result = Structure::new(wiring.legs.clone(), wiring.total.clone(), table)?;
    let result =
        request.inputs.iter().map(|input| input.structure).find(|&own| *own == result).cloned().unwrap_or(result);
    let (shared, own, phases, is_complex) =
        (Slots::default(), Slots::default(), vec![Default::default()], request.is_complex);
    let mut lowering = Lowering {
        wiring,
        nodes: &nodes,
        sizes: Vec::new(),
        cut: None,
        result: &result.table,
        is_complex,
        shared,
        own,
        phases,
    };
    lowering.sizes = nodes.iter().map(|node| lowering.volumes(node, &lowering.loops(&node.wires))).collect();
    lowering.cut = lowering.best_cut(request.inputs.len());
    let input = |(node, input): (usize, &super::Input<'_>)| {
        let array =
            Array { place: Place::Input(node), is_complex: input.is_complex, is_conjugated: input.is_conjugated };
        Some(Placed {
            node,
            array,
            loops: lowering.loops(&nodes[node].wires),
            offsets: input.structure.table.offsets.clone().into(),
        })
    };
    let (mut placed, mut summaries) = (Vec::from_iter(request.inputs.iter().enumerate().map(input)), Vec::new());
    for step in &steps {
        let mut take = |node: usize| placed[node].take().expect("a node is contracted once");
        let (first, second) = (take(step.first), step.second.map(take));
        let (made, route, multiplications) = lowering.step(step, first, second, placed.len());
        let mut labels = Vec::from_iter(nodes[made.node].wires.iter().map(|&wire| wiring.wires[wire].1));
        labels.dedup();
        let inputs = [step.first].into_iter().chain(step.second).collect();
        summaries.push(Summary { inputs, labels, route, pairs: step.pairs.len(), multiplications });
        placed.push(Some(made));
    }
    let memory = Layout::new(&lowering.shared, &lowering.own)?;
    let phases = lowering.phases.into_iter().filter(|phase| !phase.0.is_empty()).map(phase).collect();
    let inputs = request.inputs.iter().map(|input| (input.structure.table.size(), input.is_complex));
    let arrays = inputs.chain([(result.table.size(), is_complex)]).collect();
    Ok(Plan { result, summaries, is_negated, arrays, phases, memory })
}

fn phase((stages, cycles): (Vec<Stage>, Vec<usize>)) -> Phase {
    let mut jobs = Vec::from_iter((0..cycles.len() as u32).filter(|&job| cycles[job as usize] > 0));
    jobs.sort_by_key(|&job| std::cmp::Reverse(cycles[job as usize]));
    let longest_cycles = cycles.iter().copied().max().unwrap_or(0);
    Phase { stages, jobs, cycles: cycles.into_iter().fold(0, usize::saturating_add), longest_cycles }
}

fn only(wires: &[usize], is_kept: impl Fn(&usize) -> bool) -> Vec<usize> {
    wires.iter().copied().filter(is_kept).collect()
}

fn is_joined(whole: &[usize], first: &[usize], second: &[usize]) -> bool {
    whole.strip_prefix(first) == Some(second)
}

impl<'a> Lowering<'a> {
    fn loops(&self, wires: &[usize]) -> Vec<usize> {
        only(wires, |&wire| !self.wiring.sectors(wire).is_unit)
    }

    /// For each block, the product of its extents along `wires`, saturated.
    fn volumes(&self, node: &Node<'_>, wires: &[usize]) -> Vec<usize> {
        let mut volumes = vec![1usize; node.count];
        for &wire in wires {
            let (extents, sectors) =
                (&self.wiring.sectors(wire).extents, node.along(node.column(wire).expect("its own wire")));
            volumes
                .iter_mut()
                .zip(sectors)
                .for_each(|(volume, sector)| *volume = volume.saturating_mul(extents[sector]));
        }
        volumes
    }

    fn size(&self, node: usize) -> usize {
        self.sizes[node].iter().copied().fold(0, usize::saturating_add)
    }

    /// The open wire that leaves the fewest elements to any one job.
    fn best_cut(&self, inputs: usize) -> Option<usize> {
        let open = &self.nodes[self.nodes.len() - 1].wires;
        let largest = |&wire: &usize| {
            let (mut jobs, mut shared) = (vec![0usize; self.wiring.sectors(wire).count()], 0usize);
            for (number, node) in self.nodes.iter().enumerate().skip(inputs) {
                let Some(column) = node.column(wire) else {
                    shared = shared.saturating_add(self.size(number));
                    continue;
                };
                node.along(column)
                    .zip(&self.sizes[number])
                    .for_each(|(job, &size)| jobs[job] = jobs[job].saturating_add(size));
            }
            shared.saturating_add(jobs.into_iter().max().unwrap_or(0))
        };
        self.loops(open).into_iter().min_by_key(largest).or(open.first().copied())
    }

    /// The job of each block of `node`, and the number of jobs.
    fn jobs(&self, node: usize) -> (Vec<u32>, usize) {
        let node = &self.nodes[node];
        match self.cut.and_then(|wire| Some((wire, node.column(wire)?))) {
            Some((wire, column)) => {
                (node.along(column).map(|job| job as u32).collect(), self.wiring.sectors(wire).count())
            }
            None => ((0..node.count).map(|block| (block * JOBS / node.count) as u32).collect(), JOBS),
        }
    }

    fn is_cut(&self, node: usize) -> bool {
        self.cut.is_some_and(|wire| self.nodes[node].column(wire).is_some())
    }

    /// The result of a step, and the name of its route, and its multiplications.
    fn step(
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

    /// Finds room for the blocks of `node` that `pairs` make.
    fn place(&mut self, node: usize, loops: Vec<usize>, is_complex: bool, pairs: &[Pair]) -> Placed<'a> {
        let array = |place, is_complex| Array { place, is_complex, is_conjugated: false };
        if node + 1 == self.nodes.len() {
            return Placed {
                node,
                array: array(Place::Result, self.is_complex),
                loops,
                offsets: Cow::from(&self.result.offsets),
            };
        }
        let mut offsets = vec![0; self.nodes[node].count];
        pairs.iter().for_each(|pair| offsets[pair.blocks[2] as usize] = 1);
        let (jobs, count) = if self.is_cut(node) { self.jobs(node) } else { (vec![0; offsets.len()], 1) };
        let mut ends = vec![0usize; count];
        for ((offset, job), size) in offsets.iter_mut().zip(jobs).zip(&self.sizes[node]) {
            let end = ends[job as usize].saturating_add(*offset * size);
            *offset = std::mem::replace(&mut ends[job as usize], end);
        }
        let size = ends.into_iter().max().unwrap_or(0).saturating_mul(1 + usize::from(is_complex));
        let place =
            if self.is_cut(node) { Place::Own(self.own.take(size)) } else { Place::Shared(self.shared.take(size)) };
        Placed { node, array: array(place, is_complex), loops, offsets: offsets.into() }
    }

    /// Frees the slot of `read`, once the stage that makes `reader` has it. The stages along the cut run last.
    fn free(&mut self, read: &Placed<'_>, reader: usize) {
        match read.array.place {
            Place::Own(slot) => self.own.free(slot),
            Place::Shared(slot) if !self.is_cut(reader) => self.shared.free(slot),
            _ => {}
        }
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

    /// Adds a stage. `extents` gives those of a pair's entry, and may add to those of a prepared kernel.
    #[inline(always)]
    fn add(
        &mut self,
        mut kernel: Kernel,
        pairs: &[Pair],
        (a, b, made): (&Placed<'_>, Option<&Placed<'_>>, &Placed<'_>),
        mut extents: impl FnMut([usize; 3], &mut Vec<usize>) -> [usize; 3],
    ) {
        let (jobs, count) = self.jobs(made.node);
        let (blocks, job_starts) = grouped(&jobs, count);
        let (sorted, block_starts) = grouped(&Vec::from_iter(pairs.iter().map(|pair| pair.blocks[2])), jobs.len());
        let is_cut = self.is_cut(made.node);
        let phase = self.phases.len() - 1;
        if !is_cut {
            self.phases.insert(phase, Default::default());
        }
        let (stages, cycles) = &mut self.phases[phase];
        cycles.resize(count, 0);
        let (mut entries, mut starts, mut listed) = (Vec::<Entry>::with_capacity(pairs.len()), vec![0], Vec::new());
        let (a_offsets, b_offsets, made_offsets) = (&*a.offsets, b.map_or(&[0][..], |b| &b.offsets), &*made.offsets);
        for (job, cycles) in job_starts.windows(2).zip(cycles) {
            let first_entry = entries.len();
            for &block in &blocks[job[0] as usize..job[1] as usize] {
                let own = &sorted[block_starts[block as usize] as usize..block_starts[block as usize + 1] as usize];
                for (place, pair) in own.iter().map(|&pair| pairs[pair as usize]).enumerate() {
                    let blocks = pair.blocks.map(|block| block as usize);
                    let extents = extents(blocks, &mut listed);
                    let work = extents[0].saturating_mul(extents[1]).saturating_mul(extents[2]);
                    *cycles = cycles.saturating_add(work / WORK_PER_CYCLE + ENTRY_CYCLES);
                    let offsets = [a_offsets[blocks[0]], b_offsets[blocks[1]], made_offsets[blocks[2]]];
                    let extents = extents.map(|extent| extent as u32);
                    let entry = Entry { offsets, extents, is_negated: pair.is_negated, accumulates: place > 0 };
                    if !entries[first_entry..].last_mut().is_some_and(|last| kernel.merge(last, &entry)) {
                        entries.push(entry);
                    }
                }
            }
            starts.push(entries.len() as u32);
        }
        if let Kernel::Prepared { extents, .. } = &mut kernel {
            *extents = listed;
        }
        entries.shrink_to_fit();
        stages.push(Stage { kernel, first: a.array, second: b.map(|b| b.array), result: made.array, entries, starts });
    }
}

fn swapped(pairs: &[Pair]) -> Vec<Pair> {
    pairs.iter().map(|&pair| Pair { blocks: [pair.blocks[1], pair.blocks[0], pair.blocks[2]], ..pair }).collect()
}

impl Kernel {
    /// Makes `entry` do the work of `next` too, if that goes on where it ends: as a longer run, or a longer dot product.
    #[inline(always)]
    fn merge(&self, entry: &mut Entry, next: &Entry) -> bool {
        let (grown, moves) = match (self, entry.extents, next.extents) {
            (Self::Multiples, ..) if entry.accumulates == next.accumulates => (1, [1, 0, 1]),
            (Self::Products { .. }, [1, 1, _], [1, 1, _]) => (2, [1, 1, 0]),
            _ => return false,
        };
        let goes_on = (0..3).all(|array| {
            entry.offsets[array].wrapping_add(moves[array] * entry.extents[grown] as usize) == next.offsets[array]
        });
        let merged = entry.extents[grown]
            .checked_add(next.extents[grown])
            .filter(|_| goes_on && entry.is_negated == next.is_negated);
        merged.map(|merged| entry.extents[grown] = merged).is_some()
    }
}
