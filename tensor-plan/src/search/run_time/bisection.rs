//! Cuts a hypergraph in two across few edges: pairs up its vertices, cuts the coarser graph, and improves that cut by
//! the moves of Fiduccia and Mattheyses.

use crate::search::greedy::Candidates;
use crate::search::random::Random;
use alloc::{vec, vec::Vec};
use core::cmp::Reverse;

/// A graph of so few vertices is cut directly, several times over.
const COARSEST: usize = 24;
const COARSEST_TRIES: usize = 3;

/// An edge on more vertices says little about which belong together, and would make pairing quadratic.
const MOST_PINS_TO_PAIR: usize = 64;

/// A round of moves ends after this many that have found no better cut.
const MOST_IDLE_MOVES: usize = 50;
const MOST_ROUNDS: usize = 6;

pub(super) struct Hypergraph {
    /// The tensors in each vertex.
    masses: Vec<usize>,
    /// The edges of each vertex.
    edges: Vec<Vec<usize>>,
    /// The vertices of each edge.
    pins: Vec<Vec<usize>>,
    weights: Vec<i64>,
}

impl Hypergraph {
    pub fn new(edges: &[Vec<usize>], weights: &[i64]) -> Self {
        let mut pins = vec![Vec::new(); weights.len()];
        for (vertex, edges) in edges.iter().enumerate() {
            edges.iter().for_each(|&edge| pins[edge].push(vertex));
        }
        Self { masses: vec![1; edges.len()], edges: edges.to_vec(), pins, weights: weights.to_vec() }
    }

    /// Merges the vertices that get the same number, and drops those that get none.
    ///
    /// Their edges go too: an edge that leaves a part is on its result, so to cut it again costs nothing.
    pub fn renumbered(&self, numbers: &[Option<usize>], count: usize) -> Self {
        let mut new =
            Self { masses: vec![0; count], edges: vec![Vec::new(); count], pins: Vec::new(), weights: Vec::new() };
        for (&number, mass) in numbers.iter().zip(&self.masses) {
            number.into_iter().for_each(|number| new.masses[number] += mass);
        }
        for (old, &weight) in self.pins.iter().zip(&self.weights) {
            let first = numbers[old[0]];
            if old.iter().any(|&pin| numbers[pin].is_none()) || old.iter().all(|&pin| numbers[pin] == first) {
                continue;
            }
            let (edge, mut pins) = (new.pins.len(), Vec::with_capacity(old.len()));
            for pin in old.iter().filter_map(|&pin| numbers[pin]) {
                if new.edges[pin].last() != Some(&edge) {
                    new.edges[pin].push(edge);
                    pins.push(pin);
                }
            }
            new.pins.push(pins);
            new.weights.push(weight);
        }
        new
    }

    /// The side, 0 or 1, of each vertex. Each side has a mass of at least `least`, as far as the vertices allow.
    pub fn bisect(&self, least: usize, random: &mut Random) -> Vec<usize> {
        let vertices = self.masses.len();
        if vertices > COARSEST {
            let (numbers, count) = self.pair_up(random);
            if count < vertices - vertices / 8 {
                let coarse = self.renumbered(&numbers, count).bisect(least, random);
                let sides = numbers.iter().flatten().map(|&number| coarse[number]).collect();
                return Cut::improved(self, sides, least, random).sides;
            }
        }
        let mut grown = || {
            let mut sides = vec![0; vertices];
            sides[random.below(vertices)] = 1;
            Cut::improved(self, sides, least, random)
        };
        let mut best = grown();
        for _ in 1..COARSEST_TRIES {
            let cut = grown();
            if cut.badness() < best.badness() {
                best = cut;
            }
        }
        best.sides
    }

    /// Numbers the vertices so that each shares its number with the free neighbour that it is most tied to.
    fn pair_up(&self, random: &mut Random) -> (Vec<Option<usize>>, usize) {
        let vertices = self.masses.len();
        let heaviest = 2 * self.masses.iter().sum::<usize>() / COARSEST;
        let (mut numbers, mut count) = (vec![None; vertices], 0);
        let (mut ties, mut neighbours) = (vec![0.0; vertices], Vec::new());
        let mut waiting: Vec<usize> = (0..vertices).collect();
        while !waiting.is_empty() {
            let vertex = waiting.swap_remove(random.below(waiting.len()));
            if numbers[vertex].is_some() {
                continue;
            }
            numbers[vertex] = Some(count);
            for &edge in self.edges[vertex].iter().filter(|&&edge| self.pins[edge].len() <= MOST_PINS_TO_PAIR) {
                for &other in self.pins[edge].iter().filter(|&&other| numbers[other].is_none()) {
                    ties[other] += self.weights[edge] as f64 / (self.pins[edge].len() - 1) as f64;
                    neighbours.push(other);
                }
            }
            let (mut partner, mut strongest) = (vertex, 0.0);
            while let Some(other) = neighbours.pop() {
                let tie = core::mem::take(&mut ties[other]) / self.masses[other] as f64;
                if tie > strongest && self.masses[vertex] + self.masses[other] <= heaviest {
                    (partner, strongest) = (other, tie);
                }
            }
            numbers[partner] = Some(count);
            count += 1;
        }
        (numbers, count)
    }
}

struct Cut<'a> {
    graph: &'a Hypergraph,
    least: usize,
    sides: Vec<usize>,
    masses: [usize; 2],
    /// How many vertices of each edge are on each side.
    counts: Vec<[usize; 2]>,
    /// The weight of the edges that are cut.
    weight: i64,
}

impl<'a> Cut<'a> {
    fn improved(graph: &'a Hypergraph, sides: Vec<usize>, least: usize, random: &mut Random) -> Self {
        let (masses, counts) = ([graph.masses.iter().sum(), 0], graph.pins.iter().map(|pins| [pins.len(), 0]));
        let mut cut = Self { graph, least, sides: vec![0; sides.len()], masses, counts: counts.collect(), weight: 0 };
        (0..sides.len()).filter(|&vertex| sides[vertex] == 1).for_each(|vertex| cut.flip(vertex));
        for _ in 0..MOST_ROUNDS {
            let before = cut.badness();
            cut.move_each_once(random);
            if cut.badness() == before {
                break;
            }
        }
        cut
    }

    /// The mass that the lighter side lacks, then the weight.
    fn badness(&self) -> (usize, i64) {
        (self.least.saturating_sub(self.masses[0].min(self.masses[1])), self.weight)
    }

    /// The weight that is added by moving `vertex`.
    fn loss(&self, vertex: usize) -> i64 {
        let (side, mut loss) = (self.sides[vertex], 0);
        for &edge in &self.graph.edges[vertex] {
            let counts = self.counts[edge];
            loss += self.graph.weights[edge] * (i64::from(counts[1 - side] == 0) - i64::from(counts[side] == 1));
        }
        loss
    }

    fn flip(&mut self, vertex: usize) {
        let side = self.sides[vertex];
        self.weight += self.loss(vertex);
        self.sides[vertex] = 1 - side;
        self.masses[side] -= self.graph.masses[vertex];
        self.masses[1 - side] += self.graph.masses[vertex];
        for &edge in &self.graph.edges[vertex] {
            self.counts[edge][side] -= 1;
            self.counts[edge][1 - side] += 1;
        }
    }

    /// Always makes the best move left, even a bad one, and then goes back to the best cut on the way.
    fn move_each_once(&mut self, random: &mut Random) {
        let (graph, mut best) = (self.graph, self.badness());
        let mut candidates = [Candidates::new(), Candidates::new()];
        let (mut has_moved, mut since_best) = (vec![false; self.sides.len()], Vec::new());
        let is_cut = |&edge: &usize| self.counts[edge][0] > 0 && self.counts[edge][1] > 0;
        let may_help = |&vertex: &usize| best.0 > 0 || graph.edges[vertex].iter().any(is_cut);
        let mut touched: Vec<usize> = (0..self.sides.len()).filter(may_help).collect();
        while since_best.len() < MOST_IDLE_MOVES {
            while let Some(vertex) = touched.pop() {
                if !has_moved[vertex] {
                    let entry = (self.loss(vertex), random.bits() as u16 as usize, vertex);
                    candidates[self.sides[vertex]].push(Reverse(entry));
                }
            }
            let may_give = |side: usize| candidates[side].peek().filter(|_| self.masses[side] >= self.least);
            let side = usize::from(may_give(1) > may_give(0));
            if may_give(side).is_none() {
                break;
            }
            let Some(Reverse((loss, _, vertex))) = candidates[side].pop() else { break };
            if has_moved[vertex] || loss != self.loss(vertex) {
                continue;
            }
            self.flip(vertex);
            has_moved[vertex] = true;
            since_best.push(vertex);
            for &edge in &graph.edges[vertex] {
                // Otherwise the edge stays cut whichever of its vertices moves next.
                if self.counts[edge][side] <= 1 || self.counts[edge][1 - side] <= 2 {
                    touched.extend_from_slice(&graph.pins[edge]);
                }
            }
            if self.badness() < best {
                best = self.badness();
                since_best.clear();
            }
        }
        since_best.into_iter().for_each(|vertex| self.flip(vertex));
    }
}
