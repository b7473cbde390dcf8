//! What the feature `linalg` adds to the closed forms. It lives in a crate above this one, so expansions pass it in.

use crate::cpu::context::Context;
use crate::error::{Fault, MatrixFault};
use crate::scalar::Scalar;

/// A function of matrices, as a value.
#[derive(Clone, Copy, PartialEq)]
#[expect(missing_docs, reason = "each is named after its type")]
pub enum FunctionKind {
    Determinant,
    Inverse,
    Exponential,
    Cofactors,
    InverseAdjoint,
    ExponentialAdjoint,
}

impl FunctionKind {
    /// Its spelling, or that of the function which it differentiates.
    pub fn name(self) -> &'static str {
        match self {
            Self::Determinant | Self::Cofactors => "det",
            Self::Inverse | Self::InverseAdjoint => "inv",
            Self::Exponential | Self::ExponentialAdjoint => "expm",
        }
    }
}

/// A function of `count` square matrices, each row-major after the one before.
pub struct Batch<'a, X> {
    /// The function.
    pub kind: FunctionKind,
    /// The number of matrices.
    pub count: usize,
    /// The number of rows.
    pub side: usize,
    /// Writes the arguments. The second is empty unless the function takes two.
    pub fill: &'a mut dyn FnMut([&mut [X]; 2]),
    /// Takes the results.
    pub take: &'a mut dyn FnMut(&[X]),
}

/// Computes the functions that have no closed form.
pub trait Library: Copy {
    /// Whether it computes anything.
    const EXISTS: bool = true;

    /// Whether a closed form neither overflows nor underflows on a matrix with these elements, and none is NaN.
    fn suits_closed_form<X: Scalar>(elements: &[X]) -> bool;

    /// Calls `batch.take` once, unless it fails.
    fn apply<X: Scalar>(context: &Context<'_>, batch: Batch<'_, X>) -> Result<(), Fault>;
}

/// Leaves only the closed forms.
#[derive(Clone, Copy)]
pub struct NoLibrary;

/// Its one value.
pub const NO_LIBRARY: NoLibrary = NoLibrary;

impl Library for NoLibrary {
    const EXISTS: bool = false;

    fn suits_closed_form<X: Scalar>(_: &[X]) -> bool {
        true
    }

    fn apply<X: Scalar>(_: &Context<'_>, batch: Batch<'_, X>) -> Result<(), Fault> {
        Err(Fault::Matrix(MatrixFault::NoLibrary(batch.kind.name(), batch.side)))
    }
}
