//! Functions of matrices, and the labels that make a tensor a batch of matrices.

use alloc::vec::Vec;

/// A function of square matrices.
#[derive(Clone, Copy, PartialEq)]
pub enum MatrixFunction {
    /// `det`
    Determinant,
    /// `inv`
    Inverse,
    /// `expm`
    Exponential,
    /// The derivative of `det`.
    Cofactors,
    /// The adjoint of a matrix, from its inverse and the adjoint of that.
    InverseAdjoint,
    /// The adjoint of a matrix, from itself and the adjoint of its exponential.
    ExponentialAdjoint,
}

impl MatrixFunction {
    /// Those that a statement can name.
    pub const WRITTEN: [Self; 3] = [Self::Determinant, Self::Inverse, Self::Exponential];

    /// Its spelling, or that of the function which it differentiates.
    pub fn name(self) -> &'static str {
        match self {
            Self::Determinant | Self::Cofactors => "det",
            Self::Inverse | Self::InverseAdjoint => "inv",
            Self::Exponential | Self::ExponentialAdjoint => "expm",
        }
    }
}

/// The labels of some matrices: those of the batch, of the rows, and of the columns.
#[derive(Clone)]
pub struct Sides<L> {
    /// All of them, in that order.
    pub labels: Vec<L>,
    /// How many the batch has, and how many the rows.
    counts: [usize; 2],
}

impl<L: Clone> Sides<L> {
    /// From its three parts.
    pub fn new(batch: &[L], rows: &[L], columns: &[L]) -> Self {
        Self { labels: [batch, rows, columns].concat(), counts: [batch.len(), rows.len()] }
    }

    /// The same split of other labels, one for each.
    pub fn with<Other>(&self, labels: Vec<Other>) -> Sides<Other> {
        assert_eq!(labels.len(), self.labels.len());
        Sides { labels, counts: self.counts }
    }

    /// The labels that tell the matrices apart.
    pub fn batch(&self) -> &[L] {
        &self.labels[..self.counts[0]]
    }

    /// The labels of the rows, and then those of the columns.
    pub fn matrix(&self) -> &[L] {
        &self.labels[self.counts[0]..]
    }

    /// The labels of the rows.
    pub fn rows(&self) -> &[L] {
        &self.matrix()[..self.counts[1]]
    }

    /// The labels of the columns.
    pub fn columns(&self) -> &[L] {
        &self.matrix()[self.counts[1]..]
    }
}
