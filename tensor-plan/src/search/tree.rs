//! A contraction tree that can be rearranged, and the two ways of improving one.
//!
//! Annealing rotates single steps at random (Kalachev, Panteleev and Yung, arXiv:2108.05665). Refining replaces small
//! subtrees by their optimum.

use super::exact::{Edge, Optimum, Toll};
use super::random::{Random, rough_log2};
use super::{Frontier, Graph};
use crate::Order;
use crate::sort::sort_by_key;
use alloc::{vec, vec::Vec};

/// Sizes of sets of edges, which are bit sets. Bits are sorted by size, so most words need only a count of their bits.
pub(crate) struct Scales {
    /// A sliced edge, which has size 1, has no bit.
    bit_of_edge: Vec<Option<usize>>,
    size_of_bit: Vec<f64>,
    /// For each word, the powers 0 to 64 of the size of its edges, or zeros where the sizes differ.
    powers: Vec<f64>,
    words: usize,
    /// The mean logarithm of the sizes, which sets the scale of temperatures.
    typical_log: f64,
    toll: Toll,
}

impl Scales {
    pub fn new(sizes: &[f64], toll: Toll) -> Self {
        let mut edges: Vec<usize> = (0..sizes.len()).filter(|&edge| sizes[edge] != 1.0).collect();
        sort_by_key(&mut edges, |edge| sizes[edge].to_bits());
        let mut bit_of_edge = vec![None; sizes.len()];
        for (bit, &edge) in edges.iter().enumerate() {
            bit_of_edge[edge] = Some(bit);
        }
        let size_of_bit: Vec<f64> = edges.iter().map(|&edge| sizes[edge]).collect();
        let mut powers = Vec::new();
        for word in size_of_bit.chunks(64) {
            let first = if word[0] == word[word.len() - 1] { 1.0 } else { 0.0 };
            powers.extend(core::iter::successors(Some(first), |power| Some(power * word[0])).take(65));
        }
        let typical_log = (size_of_bit.iter().map(|&size| rough_log2(size)).sum::<f64>() / edges.len() as f64).max(1.0);
        Self { bit_of_edge, size_of_bit, powers, words: edges.len().div_ceil(64), typical_log, toll }
    }

    fn size(&self, bits: impl Fn(usize) -> u64) -> f64 {
        let size = |(word, bits)| if bits == 0 { 1.0 } else { word_size(&self.powers, &self.size_of_bit, word, bits) };
        (0..self.words).map(bits).enumerate().map(size).product()
    }

    /// The work of trying one rotation, in the units of [`Optimum::work`].
    pub fn rotation_work(&self) -> u64 {
        let mixed_words = self.powers.chunks(65).filter(|powers| powers[0] == 0.0).count();
        (12 + 4 * self.words + 12 * mixed_words.min(3)) as u64
    }
}

/// The size of the edges `bits` of one word.
fn word_size(powers: &[f64], size_of_bit: &[f64], word: usize, mut bits: u64) -> f64 {
    if powers[65 * word] != 0.0 {
        return powers[65 * word + bits.count_ones() as usize];
    }
    let mut size = 1.0;
    while bits != 0 {
        size *= size_of_bit[64 * word + bits.trailing_zeros() as usize];
        bits &= bits - 1;
    }
    size
}

/// A binary tree over at least two inputs. Nodes are the inputs, then the steps, with the root last.
#[derive(Clone)]
pub(crate) struct Tree<'a> {
    scales: &'a Scales,
    inputs: usize,
    children: Vec<[usize; 2]>,
    /// The edges of each node's tensor, `scales.words` words each.
    edges: Vec<u64>,
    /// The multiplications of each node's own step.
    costs: Vec<f64>,
    /// The toll on each node's tensor. The root pays none.
    tolls: Vec<f64>,
}

impl<'a> Tree<'a> {
    pub fn new(graph: &Graph, order: &Order, scales: &'a Scales) -> Self {
        let inputs = graph.inputs.len();
        let mut frontier = Frontier::new(graph);
        let mut children = vec![[0; 2]; inputs];
        for &(left, right) in &order.pairs {
            frontier.contract(left, right);
            children.push([left, right]);
        }
        let mut edges = vec![0; children.len() * scales.words];
        for (node, carried) in frontier.tensors.iter().enumerate() {
            for &edge in carried {
                if let Some(bit) = scales.bit_of_edge[edge] {
                    edges[node * scales.words + bit / 64] |= 1 << (bit % 64);
                }
            }
        }
        let (costs, tolls) = (vec![0.0; children.len()], vec![0.0; children.len()]);
        let mut tree = Self { scales, inputs, children, edges, costs, tolls };
        for node in inputs..tree.children.len() {
            tree.update_cost(node);
        }
        tree
    }

    pub fn cost(&self) -> f64 {
        self.costs.iter().sum::<f64>() + self.tolls.iter().sum::<f64>()
    }

    /// The steps, depth first.
    pub fn order(&self) -> Order {
        let mut steps = Vec::new();
        let mut pending = vec![self.children.len() - 1];
        while let Some(node) = pending.pop() {
            if node >= self.inputs {
                steps.push(node);
                pending.extend(self.children[node]);
            }
        }
        let mut number: Vec<usize> = (0..self.children.len()).collect();
        let mut pairs = Vec::with_capacity(steps.len());
        for &node in steps.iter().rev() {
            let [left, right] = self.children[node];
            number[node] = self.inputs + pairs.len();
            pairs.push((number[left], number[right]));
        }
        Order { pairs }
    }

    fn update_cost(&mut self, node: usize) {
        let ([left, right], bits) = (self.children[node], |node, word| self.edges[node * self.scales.words + word]);
        self.costs[node] = self.scales.size(|word| bits(left, word) | bits(right, word));
        let may_pay = self.costs[node] > self.scales.toll.free && node + 1 < self.children.len();
        self.tolls[node] = if may_pay { self.scales.toll.on(self.scales.size(|word| bits(node, word))) } else { 0.0 };
    }

    /// Tries a rotation at every step, `passes` times, while the inverse temperature rises through `coldness`.
    pub fn anneal(&mut self, passes: u64, coldness: [f64; 2], random: &mut Random) {
        for pass in 0..passes {
            let coldness = coldness[0] + (coldness[1] - coldness[0]) * (pass + 1) as f64 / passes as f64;
            self.pass(self.scales.typical_log / coldness, random);
        }
    }

    /// Turns `(a b) c` into `(a c) b` wherever the Metropolis rule allows it, judging by those two steps alone.
    fn pass(&mut self, temperature: f64, random: &mut Random) {
        let (powers, size_of_bit, words) = (&self.scales.powers[..], &self.scales.size_of_bit[..], self.scales.words);
        let (children, edges, costs) = (&mut self.children[..], &mut self.edges[..], &mut self.costs[..]);
        let (tolls, free) = (&mut self.tolls[..], self.scales.toll.free);
        let mut outer = children.len();
        while outer > self.inputs {
            outer -= 1;
            let choice = random.bits();
            let mut side = (choice & 1) as usize;
            if children[outer][side] < self.inputs {
                side ^= 1;
            }
            let (inner, c) = (children[outer][side], children[outer][side ^ 1]);
            if inner < self.inputs {
                continue;
            }
            let stays = (choice >> 1 & 1) as usize;
            let (a, b) = (children[inner][stays], children[inner][stays ^ 1]);
            let (at_a, at_b, at_c, at_outer) = (a * words, b * words, c * words, outer * words);

            let (mut inner_cost, mut outer_cost, mut word) = (1.0, 1.0, 0);
            while word < words {
                let (joined, last) = (edges[at_a + word] | edges[at_c + word], edges[at_b + word]);
                if joined | last != 0 {
                    inner_cost *= word_size(powers, size_of_bit, word, joined);
                    outer_cost *= word_size(powers, size_of_bit, word, joined & edges[at_outer + word] | last);
                }
                word += 1;
            }
            let mut toll = 0.0;
            if inner_cost > free {
                let carried = |first: usize, second: usize, word: usize| edges[first + word] | edges[second + word];
                let size = self.scales.size(|word| carried(at_a, at_c, word) & carried(at_b, at_outer, word));
                toll = self.scales.toll.on(size);
            }
            let growth = (inner_cost + outer_cost + toll) / (costs[inner] + costs[outer] + tolls[inner]);
            if growth <= 1.0 || rough_log2(growth) < temperature * (32.0 - rough_log2((choice >> 32) as f64)) {
                (children[inner][stays ^ 1], children[outer][side ^ 1]) = (c, b);
                (costs[inner], costs[outer], tolls[inner]) = (inner_cost, outer_cost, toll);
                while word > 0 {
                    word -= 1;
                    edges[inner * words + word] =
                        (edges[at_a + word] | edges[at_c + word]) & (edges[at_b + word] | edges[at_outer + word]);
                }
            }
        }
    }

    /// Solves subtrees of `width` tensors exactly, dearest first, until none improves or `work` is spent.
    pub fn refine(&mut self, width: usize, work: u64, random: &mut Random) {
        let mut attempts = work / (Optimum::work(width) + 400 + 20 * self.scales.words as u64);
        let mut idle_passes = 0;
        while idle_passes < 2 && attempts > 0 {
            let mut steps: Vec<usize> = (self.inputs..self.children.len()).collect();
            sort_by_key(&mut steps, |node| !self.costs[node].to_bits());
            steps.truncate(attempts.min(steps.len() as u64) as usize);
            attempts -= steps.len() as u64;
            idle_passes += 1;
            for node in steps {
                if self.solve_subtree(node, width, random) {
                    idle_passes = 0;
                }
            }
        }
    }

    /// Returns whether the subtree became cheaper.
    fn solve_subtree(&mut self, root: usize, width: usize, random: &mut Random) -> bool {
        let (mut leaves, mut steps) = (self.children[root].to_vec(), vec![root]);
        while leaves.len() < width {
            let openable = (0..leaves.len()).filter(|&at| leaves[at] >= self.inputs);
            let appeal = |at: usize| rough_log2(self.costs[leaves[at]]) + 8.0 * self.scales.typical_log * random.unit();
            let Some((_, at)) = openable.clone().map(appeal).map(f64::to_bits).zip(openable).max() else { break };
            let node = leaves.swap_remove(at);
            leaves.extend(self.children[node]);
            steps.push(node);
        }

        let words = self.scales.words;
        let (mut edges, mut sizes, mut bits) = (Vec::new(), Vec::new(), Vec::new());
        for word in 0..words {
            let carried: Vec<u64> = leaves.iter().map(|leaf| self.edges[leaf * words + word]).collect();
            let mut rest = carried.iter().fold(0, |all, bits| all | bits);
            while rest != 0 {
                let bit = rest.trailing_zeros() as usize;
                rest &= rest - 1;
                let carriers = carried.iter().rfold(0, |carriers, bits| carriers << 1 | (bits >> bit & 1) as usize);
                edges.push(Edge { carriers, open: self.edges[root * words + word] >> bit & 1 == 1 });
                sizes.push(self.scales.size_of_bit[64 * word + bit]);
                bits.push(64 * word + bit);
            }
        }
        let optimum = Optimum::search(leaves.len(), &edges, &sizes, self.scales.toll);
        let tolls: f64 = steps[1..].iter().map(|&node| self.tolls[node]).sum();
        let to_beat = (steps.iter().map(|&node| self.costs[node]).sum::<f64>() + tolls) * (1.0 - 1e-14);
        if optimum.cost >= to_beat {
            return false;
        }
        let pairs = optimum.order().pairs;
        let mut covered: Vec<usize> = (0..leaves.len()).map(|leaf| 1 << leaf).collect();
        pairs.iter().for_each(|&(left, right)| covered.push(covered[left] | covered[right]));
        let carries = |edge: &Edge, set: usize| edge.carriers & set != 0 && (edge.open || edge.carriers & !set != 0);

        let mut nodes = leaves;
        for ((left, right), node) in pairs.into_iter().zip(steps.into_iter().rev()) {
            let set = covered[left] | covered[right];
            self.children[node] = [nodes[left], nodes[right]];
            self.edges[node * words..][..words].fill(0);
            for (edge, bit) in edges.iter().zip(&bits) {
                if carries(edge, set) {
                    self.edges[node * words + bit / 64] |= 1 << (bit % 64);
                }
            }
            self.update_cost(node);
            nodes.push(node);
        }
        true
    }
}
