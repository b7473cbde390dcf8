//! Lowers an order to kernel calls over one arena.
//!
//! Steps run depth first. Results at even depths stack up from one end of the arena and those at odd depths from the
//! other, so a step's operands are always the top of one stack and its result the top of the other. Nothing fragments.

use super::labelling::{Labelling, Leg};
use crate::cpu::backend::Native;
use crate::cpu::scratch::ALIGNMENT;
use crate::cpu::{self, Axis, Groups};
use crate::error::network::NetworkFault as Fault;
use crate::scalar::Scalar;
use crate::scalar::form::Plain;
use alloc::{vec, vec::Vec};
use core::ops::Range;
use einsmith_plan::{Label, Network, Sliced};

/// No array has more than 62 axes longer than 1, and each loop of a step belongs to one of its two operands.
pub(super) const MOST_LOOPS: usize = 2 * cpu::MAX_GROUP_AXES;

/// What planning needs to know of an element type.
#[derive(Clone, Copy, Debug)]
pub(super) struct Kernels {
    /// At least 1, so that counts of elements fit wherever counts of bytes do.
    pub element_bytes: usize,
    /// The name of a product's route, and its scratch bytes on each thread.
    pub route: fn(Groups<'_>) -> (&'static str, usize),
}

impl Kernels {
    pub fn of<T: Scalar>() -> Self {
        let route = |groups: Groups<'_>| {
            let (route, bytes) = cpu::route::<T, Plain, Plain, Native>(groups);
            (route.name(), bytes)
        };
        Self { element_bytes: size_of::<T>().max(1), route }
    }
}

/// Where a step's array lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Operand(usize),
    /// This many elements from the start of the arena.
    Front(usize),
    /// This many elements before its end.
    Back(usize),
    Result,
}

/// One kernel call. With no `b` it is a trace or a copy, whose kept loops are in M.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub a: Place,
    pub b: Option<Place>,
    pub c: Place,
    /// Its part of [`Program::loops`]: batch, M, N, then K.
    pub loops: Range<usize>,
    /// The lengths of the first three groups.
    groups: [usize; 3],
    patches: Range<usize>,
}

impl Step {
    pub fn groups<'a>(&self, loops: &'a mut [Axis]) -> Groups<'a> {
        let (batch, rest) = loops.split_at_mut(self.groups[0]);
        let (m, rest) = rest.split_at_mut(self.groups[1]);
        let (n, k) = rest.split_at_mut(self.groups[2]);
        Groups { batch, m, n, k }
    }
}

/// A stride that only the caller's array can tell.
#[derive(Clone, Copy, Debug)]
struct Patch {
    /// 0 for `a`, 1 for `b` and 2 for `c`.
    array: usize,
    axis: usize,
    /// The loop, within its step, that moves along that axis.
    moved_by: usize,
}

/// A label whose position is a digit of the slice's number.
#[derive(Clone, Copy, Debug)]
pub(super) struct Digit {
    pub extent: usize,
    pub place_value: u64,
}

impl Digit {
    pub fn of(self, slice: u64) -> usize {
        (slice / self.place_value % self.extent as u64) as usize
    }
}

/// The steps of one slice. An empty network has none.
#[derive(Clone, Debug, Default)]
pub(super) struct Program {
    pub steps: Vec<Step>,
    /// With the strides of temporaries, and zero for the caller's arrays.
    loops: Vec<Axis>,
    /// The label of each of `loops`.
    pub loop_labels: Vec<Label>,
    patches: Vec<Patch>,
    /// In elements, and whole cache lines.
    pub arena: usize,
    /// Indexed by label, or empty if nothing is sliced. Summed labels are the lower digits.
    digits: Vec<Option<Digit>>,
    pub slices: u64,
    /// How many consecutive slices add to the same part of the result.
    pub slices_per_part: u64,
    /// The elements of one slice's part of the result, in whole cache lines. Zero if nothing is sliced.
    pub part: usize,
    /// Standard layout, as if the sliced axes of the result had extent 1.
    pub part_strides: Vec<isize>,
}

/// A tensor of the contraction tree.
struct Node<'a> {
    labels: &'a [Label],
    children: [Option<usize>; 2],
    /// Rounded up to whole cache lines. Zero for an operand.
    elements: f64,
    /// The arena that computing it takes.
    need: f64,
    place: Place,
}

impl Program {
    /// The sliced labels must be distinct, and have at most `MOST_SLICES` positions between them.
    pub fn new(labelling: &Labelling, sliced: &Sliced, element_bytes: usize) -> Result<Self, Fault> {
        let mut program = Self { slices: 1, slices_per_part: 1, ..Self::default() };
        if labelling.is_empty() {
            return Ok(program);
        }
        let within_slice;
        let network = if sliced.labels.is_empty() {
            &labelling.network
        } else {
            program.number_slices(labelling, &sliced.labels);
            within_slice = without(&labelling.network, &sliced.labels);
            &within_slice
        };
        let traced = traced(network, labelling.extents.len());
        let reduced = traced.as_ref().unwrap_or(network);
        let pairs = einsmith_plan::steps(reduced, &sliced.order);

        let mut tree = Tree { nodes: Vec::with_capacity(3 * network.inputs.len()), labelling, element_bytes };
        let mut node_of = Vec::with_capacity(2 * network.inputs.len());
        for (operand, (all, kept)) in network.inputs.iter().zip(&reduced.inputs).enumerate() {
            let node = tree.operand(operand, all);
            node_of.push(match pairs[..] {
                [] => tree.step(&network.output, node, None),
                _ if kept.len() < all.len() => tree.step(kept, node, None),
                _ => node,
            });
        }
        for pair in &pairs {
            node_of.push(tree.step(&pair.result, node_of[pair.left], Some(node_of[pair.right])));
        }
        tree.check_size()?;
        program.emit(&mut tree);
        if program.slices > 1 {
            let extent = |leg: &Leg| if sliced.labels.contains(&leg.label) { 1 } else { leg.extent };
            program.part = tree.nodes[tree.nodes.len() - 1].elements as usize;
            program.part_strides = standard_strides(labelling.output.iter().map(extent));
        }
        Ok(program)
    }

    fn number_slices(&mut self, labelling: &Labelling, labels: &[Label]) {
        self.digits = vec![None; labelling.extents.len()];
        for open in [false, true] {
            self.slices_per_part = self.slices;
            for label in labels.iter().filter(|label| labelling.network.output.contains(label) == open) {
                let extent = labelling.extents[label.0];
                self.digits[label.0] = Some(Digit { extent, place_value: self.slices });
                self.slices *= extent as u64;
            }
        }
    }

    /// Places and emits every step, children first.
    fn emit(&mut self, tree: &mut Tree<'_>) {
        let (steps, root) = (tree.nodes.len() - tree.labelling.operands.len(), tree.nodes.len() - 1);
        self.steps.reserve_exact(steps);
        let axes = tree.nodes.iter().map(|node| node.labels.len()).sum();
        self.loops.reserve(axes);
        self.loop_labels.reserve(axes);
        self.patches.reserve(axes);
        let mut heights = [0; 2];
        let mut pending = Vec::with_capacity(8);
        pending.push((root, 0, false));
        while let Some((node, stack, ready)) = pending.pop() {
            let Node { children: children @ [Some(a), b], elements, .. } = tree.nodes[node] else { continue };
            if !ready {
                let [first, second] = tree.greediest_first(children);
                pending.push((node, stack, true));
                pending.extend([second, first].into_iter().flatten().map(|child| (child, 1 - stack, false)));
                continue;
            }
            if node != root {
                let start = heights[stack];
                heights[stack] += elements as usize;
                tree.nodes[node].place = if stack == 0 { Place::Front(start) } else { Place::Back(heights[1]) };
            }
            self.arena = self.arena.max(heights[0] + heights[1]);
            heights[1 - stack] -=
                children.iter().flatten().map(|&child| tree.nodes[child].elements as usize).sum::<usize>();
            self.push_step(tree.labelling, &tree.nodes[a], b.map(|b| &tree.nodes[b]), &tree.nodes[node]);
        }
    }

    fn push_step(&mut self, labelling: &Labelling, a: &Node<'_>, b: Option<&Node<'_>>, c: &Node<'_>) {
        let (start, first_patch) = (self.loops.len(), self.patches.len());
        let b_labels = b.map_or(&[][..], |b| b.labels);
        let groups = [(true, true), (true, false), (false, true)].map(|carriers| {
            let before = self.loop_labels.len();
            let in_group = |label: &&Label| (a.labels.contains(label), b_labels.contains(label)) == carriers;
            self.loop_labels.extend(c.labels.iter().filter(in_group));
            self.loop_labels.len() - before
        });
        self.loop_labels.extend(a.labels.iter().filter(|label| !c.labels.contains(label)));
        let labels = &self.loop_labels[start..];
        self.loops.extend(labels.iter().map(|label| Axis { extent: labelling.extents[label.0], ..Axis::UNIT }));

        let loop_of = |label: Label| labels.iter().position(|&other| other == label);
        for (array, node) in [Some(a), b, Some(c)].into_iter().enumerate() {
            let Some(node) = node else { continue };
            if let Some(legs) = legs(labelling, node.place) {
                let long = legs.iter().enumerate().filter(|(_, leg)| leg.extent > 1);
                let patch = |(axis, leg): (usize, &Leg)| Some(Patch { array, axis, moved_by: loop_of(leg.label)? });
                self.patches.extend(long.filter_map(patch));
                continue;
            }
            let mut stride = 1;
            for &label in node.labels.iter().rev() {
                let axis = &mut self.loops[start + loop_of(label).expect("a step has a loop for each label")];
                *stride_mut(axis, array) = stride;
                stride *= axis.extent as isize;
            }
        }
        let (loops, patches) = (start..self.loops.len(), first_patch..self.patches.len());
        self.steps.push(Step { a: a.place, b: b.map(|b| b.place), c: c.place, loops, groups, patches });
    }

    /// The loops of `step`, before [`Self::patch`].
    #[inline]
    pub fn loops(&self, step: &Step) -> &[Axis] {
        &self.loops[step.loops.clone()]
    }

    /// Completes a copy of a step's loops with the strides of those of `a`, `b` and `c` that are the caller's.
    #[inline]
    pub fn patch(&self, step: &Step, loops: &mut [Axis], strides: [&[isize]; 3]) {
        for patch in &self.patches[step.patches.clone()] {
            // The axes of a diagonal add up.
            *stride_mut(&mut loops[patch.moved_by], patch.array) += strides[patch.array][patch.axis];
        }
    }

    /// The sliced axes among `legs`.
    pub fn sliced_axes<'a>(&'a self, legs: &'a [Leg]) -> impl Iterator<Item = (usize, Digit)> + 'a {
        let digit = |leg: &Leg| self.digits.get(leg.label.0).copied().flatten().filter(|_| leg.extent > 1);
        legs.iter().enumerate().filter_map(move |(axis, leg)| Some((axis, digit(leg)?)))
    }

    /// The loops of `step`, taking standard layout for each of the caller's arrays whose strides are not `known`.
    pub fn full_loops(&self, labelling: &Labelling, step: &Step, known: KnownStrides<'_, '_>) -> Vec<Axis> {
        let strides = |place: Place| match (known(place), legs(labelling, place)) {
            (Some(strides), _) => strides.to_vec(),
            _ if place == Place::Result && self.slices > 1 => self.part_strides.clone(),
            (_, legs) => standard_strides(legs.unwrap_or_default().iter().map(|leg| leg.extent)),
        };
        let mut loops = self.loops(step).to_vec();
        self.patch(step, &mut loops, [&strides(step.a), &step.b.map(strides).unwrap_or_default(), &strides(step.c)]);
        loops
    }

    /// The scratch of the greediest kernel, on one thread.
    pub fn kernel_bytes(&self, labelling: &Labelling, kernels: Kernels, known: KnownStrides<'_, '_>) -> usize {
        let bytes = |step: &Step| (kernels.route)(step.groups(&mut self.full_loops(labelling, step, known))).1;
        self.steps.iter().filter(|step| step.b.is_some()).map(bytes).max().unwrap_or(0)
    }
}

type KnownStrides<'f, 'a> = &'f dyn Fn(Place) -> Option<&'a [isize]>;

struct Tree<'a> {
    nodes: Vec<Node<'a>>,
    labelling: &'a Labelling,
    element_bytes: usize,
}

impl<'a> Tree<'a> {
    fn operand(&mut self, operand: usize, labels: &'a [Label]) -> usize {
        self.nodes.push(Node { labels, children: [None; 2], elements: 0.0, need: 0.0, place: Place::Operand(operand) });
        self.nodes.len() - 1
    }

    fn step(&mut self, labels: &'a [Label], a: usize, b: Option<usize>) -> usize {
        let extents = labels.iter().map(|label| self.labelling.extents[label.0]);
        let line = (ALIGNMENT / self.element_bytes).max(1);
        let exact = extents.clone().try_fold(1, usize::checked_mul).and_then(|all| all.checked_next_multiple_of(line));
        let elements = exact.map_or_else(|| extents.map(|extent| extent as f64).product(), |exact| exact as f64);
        let children = [Some(a), b];
        let (mut need, mut held) = (0.0f64, 0.0);
        for child in self.greediest_first(children).into_iter().flatten() {
            need = need.max(held + self.nodes[child].need);
            held += self.nodes[child].elements;
        }
        self.nodes.push(Node { labels, children, elements, need: need.max(held + elements), place: Place::Result });
        self.nodes.len() - 1
    }

    /// The child whose own temporaries take most goes while nothing else is held (Sethi and Ullman).
    fn greediest_first(&self, children: [Option<usize>; 2]) -> [Option<usize>; 2] {
        let [a, b] =
            children.map(|child| child.map_or(0.0, |child| self.nodes[child].need - self.nodes[child].elements));
        if b > a { [children[1], children[0]] } else { children }
    }

    /// Past this check, every count of elements is exact as an `f64`, and its bytes fit an `isize`.
    fn check_size(&self) -> Result<(), Fault> {
        let elements = self.nodes[self.nodes.len() - 1].need;
        let bytes = elements * self.element_bytes as f64;
        if elements < (1u64 << 53) as f64 && bytes < isize::MAX as f64 {
            Ok(())
        } else {
            Err(Fault::Unaddressable(bytes.into()))
        }
    }
}

fn legs(labelling: &Labelling, place: Place) -> Option<&[Leg]> {
    match place {
        Place::Operand(operand) => Some(&labelling.operands[operand].legs),
        Place::Result => Some(&labelling.output),
        Place::Front(_) | Place::Back(_) => None,
    }
}

#[inline]
fn stride_mut(axis: &mut Axis, array: usize) -> &mut isize {
    match array {
        0 => &mut axis.a,
        1 => &mut axis.b,
        _ => &mut axis.c,
    }
}

/// The strides of an array in standard layout.
pub(super) fn standard_strides(extents: impl DoubleEndedIterator<Item = usize>) -> Vec<isize> {
    let mut next = 1;
    let stride = |extent: usize| {
        let stride = next;
        next *= extent as isize;
        stride
    };
    let mut strides: Vec<isize> = extents.rev().map(stride).collect();
    strides.reverse();
    strides
}

pub(super) fn without(network: &Network, labels: &[Label]) -> Network {
    let keep = |tensor: &Vec<Label>| tensor.iter().copied().filter(|label| !labels.contains(label)).collect();
    Network { inputs: network.inputs.iter().map(keep).collect(), output: keep(&network.output) }
}

/// The network after each input's own labels are summed, if any has some.
pub(super) fn traced(network: &Network, labels: usize) -> Option<Network> {
    let mut uses = vec![0usize; labels];
    network.inputs.iter().flatten().chain(&network.output).for_each(|label| uses[label.0] += 1);
    let keep = |tensor: &Vec<Label>| tensor.iter().copied().filter(|label| uses[label.0] > 1).collect();
    uses.contains(&1)
        .then(|| Network { inputs: network.inputs.iter().map(keep).collect(), output: network.output.clone() })
}
