//! The optimal order, by dynamic programming over subsets of tensors.
//!
//! Joining subsets `A` and `B` involves every edge that touches either, except those already summed inside one of
//! them. So the step costs `touching(A + B) / (inside(A) * inside(B))`, whatever the number of edges, and outer
//! products and edges on many tensors need no case of their own.

use super::Graph;
use crate::Order;
use alloc::{vec, vec::Vec};

/// The most tensors that are searched exactly.
pub const EXACT_LIMIT: usize = 12;

/// A split must beat the best by more than rounding error, so that ties go left to right.
const CLEAR_GAIN: f64 = 1.0 - 2e-15;

/// An edge among a few tensors.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    /// One bit for each tensor that carries it.
    pub carriers: usize,
    pub open: bool,
}

/// A charge on large temporaries, in multiplications.
#[derive(Clone, Copy)]
pub(crate) struct Toll {
    /// The most elements in a tensor that pays nothing.
    pub free: f64,
    /// The charge for each element of a larger one.
    pub rate: f64,
}

impl Toll {
    pub const NONE: Self = Self { free: f64::INFINITY, rate: 0.0 };

    pub fn on(self, size: f64) -> f64 {
        if size > self.free { self.rate * size } else { 0.0 }
    }
}

impl Graph {
    /// The edges of a graph of at most [`EXACT_LIMIT`] tensors.
    pub(crate) fn edges(&self) -> Vec<Edge> {
        let mut edges: Vec<Edge> = self.open.iter().map(|&open| Edge { carriers: 0, open }).collect();
        for (tensor, carried) in self.inputs.iter().enumerate() {
            for &edge in carried {
                edges[edge].carriers |= 1 << tensor;
            }
        }
        edges
    }
}

/// The best way to split each subset of some tensors.
pub(crate) struct Optimum {
    tensors: usize,
    /// The part of each subset that goes left.
    left_part: Vec<usize>,
    pub cost: f64,
}

impl Optimum {
    /// The number of splits that [`Self::search`] looks at.
    pub fn work(tensors: usize) -> u64 {
        3u64.pow(tensors as u32) / 2 + ((tensors as u64) << tensors) / 2 + 50
    }

    /// Every result but the last pays the `toll`.
    pub fn search(tensors: usize, edges: &[Edge], sizes: &[f64], toll: Toll) -> Self {
        let subsets = 1 << tensors;
        let all = subsets - 1;
        let mut tables = vec![1.0; 3 * subsets];
        let (confined, tables) = tables.split_at_mut(subsets);
        let (inside, best) = tables.split_at_mut(subsets);
        for (edge, size) in edges.iter().zip(sizes) {
            confined[edge.carriers] *= size;
            if !edge.open {
                inside[edge.carriers] *= size;
            }
        }
        multiply_over_subsets(confined, inside);

        let mut left_part = vec![0; subsets];
        let left_parts = &mut left_part[..];
        let (mut set, mut last) = (1, 1);
        best[0] = 0.0;
        while set <= all {
            if set & (set - 1) == 0 {
                (best[set], last) = (0.0, set);
            } else {
                let touching = confined[all] / confined[all ^ set];
                let others = set ^ last;
                let (mut left, mut bound) = (others, f64::INFINITY);
                (best[set], left_parts[set]) = (bound, left);
                while left != 0 {
                    let parts = best[left] + best[set ^ left];
                    if parts < bound {
                        let cost = parts + touching / (inside[left] * inside[set ^ left]);
                        if cost < bound {
                            (best[set], left_parts[set], bound) = (cost, left, cost * CLEAR_GAIN);
                        }
                    }
                    left = (left - 1) & others;
                }
                if touching > toll.free && set != all {
                    best[set] += toll.on(touching / inside[set]);
                }
            }
            set += 1;
        }
        Self { tensors, left_part, cost: best[all] }
    }

    pub fn order(&self) -> Order {
        let mut pairs = Vec::with_capacity(self.tensors);
        if self.tensors > 1 {
            self.emit((1 << self.tensors) - 1, &mut pairs);
        }
        Order { pairs }
    }

    fn emit(&self, set: usize, pairs: &mut Vec<(usize, usize)>) -> usize {
        if set & (set - 1) == 0 {
            return set.trailing_zeros() as usize;
        }
        let left = self.left_part[set];
        let pair = (self.emit(left, pairs), self.emit(set ^ left, pairs));
        pairs.push(pair);
        self.tensors + pairs.len() - 1
    }
}

/// Replaces each entry of both tables by the product of the entries of its subsets.
fn multiply_over_subsets(first: &mut [f64], second: &mut [f64]) {
    let (subsets, mut bit) = (first.len(), 1);
    while bit < subsets {
        let mut set = bit;
        while set < subsets {
            first[set] *= first[set ^ bit];
            second[set] *= second[set ^ bit];
            set = (set + 1) | bit;
        }
        bit <<= 1;
    }
}
