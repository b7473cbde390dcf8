//! Gives each step a kernel, and each temporary a layout.
//!
//! A wire whose sectors have one element needs no loop, and counts in no layout.

mod cut;
mod entries;
mod routes;

use super::join::{Node, Pair, Tree};
use super::memory::{Layout, Slots};
use super::wiring::Wiring;
use super::{Array, Phase, Place, Plan, Request, Stage, Summary};
use crate::blocks::{Result, Structure, Table};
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
}
