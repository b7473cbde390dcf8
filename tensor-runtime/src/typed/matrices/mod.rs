//! Tensors as batches of matrices: `det`, `inv` and `expm`, and the argument of a factorisation.

#[cfg(feature = "ndarray-0_17")]
mod argument;
mod functions;
mod library;
mod primitive;

#[cfg(feature = "ndarray-0_17")]
pub use argument::Major;
pub use functions::{MOST_ROWS, MatrixFunction};
pub use library::{Batch, FunctionKind, Library};

use super::label::{AnyLabel, Label, Labels};
use crate::array::extent::{Extent, Measure};
use crate::error::{Checked, Fault, MatrixFault};

/// The names that an expansion imports.
pub mod names {
    pub use super::Sides;
    pub use super::functions::{Cofactors, Determinant, Exponential, ExponentialAdjoint, Inverse, InverseAdjoint};
    pub use super::library::NO_LIBRARY;
}

/// The labels of the batch, of the rows, and of the columns.
#[derive(Clone, Copy)]
pub struct Sides<B, R, C>(pub B, pub R, pub C);

/// The product of the extents, saturated.
#[inline(always)]
fn count(labels: impl Labels) -> usize {
    labels.dims().as_ref().iter().fold(1, |count, dim| count.saturating_mul(dim.extent))
}

impl<B: Labels, R: Labels, C: Labels> Sides<B, R, C> {
    /// The number of matrices, of rows, and of columns.
    #[inline(always)]
    pub fn counts(self) -> [usize; 3] {
        [count(self.0), count(self.1), count(self.2)]
    }

    /// Refuses matrices that the function `name` cannot take.
    #[inline(always)]
    pub fn check_square<L: Library>(self, name: &'static str, _: L) -> Checked<()> {
        Checked(match self.counts() {
            _ if <R::Head as AnyLabel>::Extent::IS_DEFERRED => Ok(()),
            [_, rows, columns] if rows != columns => Err(Fault::Matrix(MatrixFault::NotSquare(name, rows, columns))),
            [_, rows, _] if rows > MOST_ROWS && !L::EXISTS => Err(Fault::Matrix(MatrixFault::NoLibrary(name, rows))),
            _ => Ok(()),
        })
    }
}

impl<const ID: usize, E: Measure> Label<ID, E> {
    /// Whether so many rows have no closed form.
    #[inline(always)]
    pub fn is_large(self) -> bool {
        self.extent() > MOST_ROWS
    }
}
