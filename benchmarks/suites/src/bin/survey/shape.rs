//! One step on row-major arrays, and its value by plain loops.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Add, Mul};

#[derive(Clone)]
pub struct Shape {
    /// The labels of each operand, then those of the destination.
    pub terms: Vec<String>,
    pub extents: BTreeMap<char, usize>,
}

impl Shape {
    pub fn operands(&self) -> &[String] {
        &self.terms[..self.terms.len() - 1]
    }

    pub fn result(&self) -> &str {
        &self.terms[self.terms.len() - 1]
    }

    pub fn subscripts(&self) -> String {
        format!("{}->{}", self.operands().join(","), self.result())
    }

    pub fn dimensions(&self, term: &str) -> Vec<usize> {
        term.chars().map(|label| self.extents[&label]).collect()
    }

    pub fn elements(&self, term: &str) -> usize {
        self.dimensions(term).into_iter().fold(1, usize::saturating_mul)
    }

    /// The points of the whole loop nest.
    pub fn points(&self) -> f64 {
        self.extents.values().map(|&extent| extent as f64).product()
    }

    /// The extent of each of `labels`, and its stride in each operand.
    pub fn loops(&self, labels: impl Iterator<Item = char>) -> Vec<(usize, Vec<usize>)> {
        let stride = |term: &String, label| term.find(label).map_or(0, |place| self.elements(&term[place + 1..]));
        labels
            .map(|label| (self.extents[&label], self.operands().iter().map(|term| stride(term, label)).collect()))
            .collect()
    }

    pub fn summed(&self) -> impl Iterator<Item = char> {
        self.extents.keys().copied().filter(|&label| !self.result().contains(label))
    }

    /// The element of the result at this place in memory. It is added up in pairs, so that long sums stay accurate.
    pub fn element<T: Copy + Add<Output = T> + Mul<Output = T>>(&self, operands: &[&[T]], mut place: usize) -> T {
        let mut operands = operands.to_vec();
        for (extent, strides) in self.loops(self.result().chars().rev()) {
            operands
                .iter_mut()
                .zip(strides)
                .for_each(|(operand, stride)| *operand = &operand[place % extent * stride..]);
            place /= extent;
        }
        let loops = self.loops(self.summed());
        let term = |mut index: usize| {
            let mut offsets = [0; 3];
            for (extent, strides) in &loops {
                offsets.iter_mut().zip(strides).for_each(|(offset, stride)| *offset += index % extent * stride);
                index /= extent;
            }
            operands.iter().zip(offsets).map(|(operand, offset)| operand[offset]).reduce(T::mul).expect("an operand")
        };
        pairwise(0, loops.iter().map(|(extent, _)| extent).product(), &term)
    }
}

fn pairwise<T: Add<Output = T>>(first: usize, count: usize, term: &impl Fn(usize) -> T) -> T {
    if count == 1 {
        term(first)
    } else {
        pairwise(first, count / 2, term) + pairwise(first + count / 2, count - count / 2, term)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}`", self.subscripts())?;
        if self.extents.values().all(|&extent| extent == 2) {
            return write!(out, " all 2");
        }
        self.extents.iter().try_for_each(|(label, extent)| write!(out, " {label}={extent}"))
    }
}
