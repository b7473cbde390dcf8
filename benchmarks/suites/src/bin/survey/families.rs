//! Seeded random steps, by family.

use crate::shape::Shape;
use fastrand::Rng;
use std::ops::RangeInclusive;

/// The most bytes in one array.
pub const ARRAY_BYTES: usize = 512 << 20;

/// The elements in the largest array, unless all extents are 2. Smaller steps belong to the suites of small work.
const LARGEST: RangeInclusive<usize> = 1 << 19..=1 << 24;

const MOST_POINTS: f64 = 1e9;

/// Which of the first operand, the second and the destination have a label.
type Role = [bool; 3];

const BATCH: Role = [true, true, true];
const ROW: Role = [true, false, true];
const COLUMN: Role = [false, true, true];
const SUMMED: Role = [true, true, false];
const REDUCED: Role = [true, false, false];

#[derive(Clone, Copy)]
pub enum Family {
    General,
    LongBatches,
    PowersOfTwo,
    BinaryPermutations,
    Gates,
    BinaryProducts,
    Reductions,
    ShortSums,
}

impl Family {
    pub const ALL: [Self; 8] = [
        Self::General,
        Self::LongBatches,
        Self::PowersOfTwo,
        Self::BinaryPermutations,
        Self::Gates,
        Self::BinaryProducts,
        Self::Reductions,
        Self::ShortSums,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::General => "general",
            Self::LongBatches => "long batches",
            Self::PowersOfTwo => "powers of two",
            Self::BinaryPermutations => "extents of 2: permutations",
            Self::Gates => "extents of 2: gates",
            Self::BinaryProducts => "extents of 2: products",
            Self::Reductions => "reductions",
            Self::ShortSums => "short sums",
        }
    }

    /// A step whose arrays, of elements with so many `bytes`, are neither small nor huge.
    pub fn draw(self, random: &mut Rng, bytes: usize) -> Shape {
        loop {
            let shape = self.propose(random);
            let largest = shape.terms.iter().map(|term| shape.elements(term)).fold(0, usize::max);
            let is_binary = matches!(self, Self::BinaryPermutations | Self::Gates | Self::BinaryProducts);
            let fits = if is_binary { largest <= ARRAY_BYTES / bytes } else { LARGEST.contains(&largest) };
            if fits && shape.points() <= MOST_POINTS && shape.operands().iter().all(|term| !term.is_empty()) {
                return shape;
            }
        }
    }

    fn propose(self, random: &mut Rng) -> Shape {
        let mut axes = Axes { random, list: Vec::new() };
        match self {
            Self::General | Self::PowersOfTwo => {
                let extent = if matches!(self, Self::General) { any_extent } else { power_of_two };
                [(BATCH, 0..=1), (ROW, 1..=2), (COLUMN, 1..=2), (SUMMED, 1..=2)]
                    .into_iter()
                    .for_each(|(role, count)| axes.add(role, count, extent));
                axes.shuffled()
            }
            Self::LongBatches => {
                for (role, count) in [(ROW, 0..=2), (COLUMN, 0..=1), (SUMMED, 1..=2)] {
                    axes.add(role, count, |random| random.usize(2..=9));
                }
                let mut shape = axes.shuffled();
                shape.terms.iter_mut().for_each(|term| term.insert(0, 'n'));
                shape.extents.insert('n', log_uniform(random, 10_000..=500_000));
                shape
            }
            Self::BinaryPermutations => {
                axes.add(ROW, 20..=26, |_| 2);
                axes.shuffled()
            }
            Self::Gates => {
                let (state, width): (String, _) =
                    (('a'..='z').take(random.usize(20..=26)).collect(), random.usize(1..=3));
                let old = random.choose_multiple(state.chars(), width);
                let new: Vec<_> = ('A'..='Z').take(width).collect();
                let renamed = |label| old.iter().position(|&each| each == label).map_or(label, |place| new[place]);
                let terms = vec![new.iter().chain(&old).collect(), state.clone(), state.chars().map(renamed).collect()];
                Shape { terms, extents: state.chars().chain(new).map(|label| (label, 2)).collect() }
            }
            Self::BinaryProducts => {
                let (rank, summed, columns) =
                    (axes.random.usize(20..=26), axes.random.usize(1..=6), axes.random.usize(1..=6));
                for (role, count) in [(ROW, rank - summed.max(columns)), (COLUMN, columns), (SUMMED, summed)] {
                    axes.add(role, count..=count, |_| 2);
                }
                axes.shuffled()
            }
            Self::Reductions => {
                axes.add(ROW, 0..=3, any_extent);
                axes.add(REDUCED, 1..=2, any_extent);
                axes.shuffled()
            }
            Self::ShortSums => {
                for (role, count) in [(BATCH, 0..=1), (ROW, 1..=2), (COLUMN, 1..=2)] {
                    axes.add(role, count, any_extent);
                }
                axes.add(SUMMED, 1..=1, |random| random.usize(2..=8));
                axes.shuffled()
            }
        }
    }
}

struct Axes<'a> {
    random: &'a mut Rng,
    list: Vec<(Role, usize)>,
}

impl Axes<'_> {
    fn add(&mut self, role: Role, count: RangeInclusive<usize>, extent: fn(&mut Rng) -> usize) {
        for _ in 0..self.random.usize(count) {
            self.list.push((role, extent(self.random)));
        }
    }

    /// The step in which each array has its axes in an order of its own.
    fn shuffled(self) -> Shape {
        let labelled: Vec<_> = ('a'..='z').chain('A'..='Z').zip(self.list).collect();
        let mut term = |array: usize| {
            let mut labels: Vec<_> = labelled.iter().filter(|(_, (role, _))| role[array]).map(|axis| axis.0).collect();
            self.random.shuffle(&mut labels);
            String::from_iter(labels)
        };
        let mut terms = vec![term(0), term(1), term(2)];
        if terms[1].is_empty() {
            terms.remove(1);
        }
        Shape { terms, extents: labelled.into_iter().map(|(label, (_, extent))| (label, extent)).collect() }
    }
}

fn log_uniform(random: &mut Rng, range: RangeInclusive<usize>) -> usize {
    let (least, most) = (*range.start() as f64, *range.end() as f64);
    (least * (most / least).powf(random.f64())).round() as usize
}

fn any_extent(random: &mut Rng) -> usize {
    log_uniform(random, 2..=1200)
}

fn power_of_two(random: &mut Rng) -> usize {
    1 << random.u32(1..=10)
}
