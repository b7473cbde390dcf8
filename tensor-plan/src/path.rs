//! Orders in `opt_einsum`'s path format.
//!
//! Each entry of a path holds positions in the list of tensors that remain. Those are removed, and their product is
//! appended.

use crate::Order;
use alloc::{vec, vec::Vec};
use core::fmt;

/// A path that does not contract its network to one tensor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PathError {
    /// An entry is empty, repeats a position, or has one past the end.
    Entry {
        /// Which entry.
        entry: usize,
        /// What it holds.
        positions: Vec<usize>,
        /// How many tensors remain before it.
        remaining: usize,
    },
    /// This many tensors remain at the end.
    Unfinished(usize),
}

impl fmt::Display for PathError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entry { entry, positions, remaining } => {
                write!(
                    out,
                    "entry {entry} of the path is {positions:?}, but must hold distinct positions below {remaining}"
                )
            }
            Self::Unfinished(remaining) => write!(out, "the path leaves {remaining} tensors, not one"),
        }
    }
}

impl Order {
    /// The order that `path` gives `inputs` tensors. An entry of more than two is contracted from left to right.
    pub fn from_path(inputs: usize, path: &[Vec<usize>]) -> Result<Self, PathError> {
        let (mut remaining, mut pairs): (Vec<usize>, _) = ((0..inputs).collect(), Vec::new());
        for (entry, positions) in path.iter().enumerate() {
            let mut sorted = positions.clone();
            sorted.sort_unstable();
            if !sorted.is_sorted_by(|a, b| a < b) || sorted.last().is_none_or(|&last| last >= remaining.len()) {
                return Err(PathError::Entry { entry, positions: positions.clone(), remaining: remaining.len() });
            }
            let mut product = remaining[positions[0]];
            for &position in &positions[1..] {
                pairs.push((product, remaining[position]));
                product = inputs + pairs.len() - 1;
            }
            for &position in sorted.iter().rev() {
                remaining.remove(position);
            }
            remaining.push(product);
        }
        if remaining.len() > 1 { Err(PathError::Unfinished(remaining.len())) } else { Ok(Self { pairs }) }
    }

    /// This order as a path. That of a single tensor is `[[0]]`, as in `opt_einsum`.
    pub fn to_path(&self) -> Vec<Vec<usize>> {
        if self.pairs.is_empty() {
            return vec![vec![0]];
        }
        let inputs = self.pairs.len() + 1;
        let mut remaining: Vec<usize> = (0..inputs).collect();
        let entry = |(&pair, result): (&(usize, usize), usize)| {
            let [a, b] = <[usize; 2]>::from(pair).map(|tensor| remaining.partition_point(|&other| other < tensor));
            remaining.remove(a.max(b));
            remaining.remove(a.min(b));
            remaining.push(result);
            vec![a, b]
        };
        self.pairs.iter().zip(inputs..).map(entry).collect()
    }
}
