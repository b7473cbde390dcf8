//! What can go wrong in a factorisation or a matrix function.

use core::fmt;

/// Each holds the name of the function first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatrixFault {
    /// Its argument holds a NaN or an infinity.
    NotFinite(&'static str),
    /// Every method has failed.
    NoConvergence(&'static str),
    /// So many rows, and so many columns.
    NotSquare(&'static str, usize, usize),
    /// There is no closed form for so many rows, and the feature `linalg` is off.
    NoLibrary(&'static str, usize),
    /// Likewise, but the elements are no floats.
    NoFloats(&'static str),
    /// A cutoff or a tolerance is negative or NaN.
    Truncation(&'static str),
    /// Matrices of one batch could end with different ranks.
    RaggedBatch(&'static str),
}

impl fmt::Display for MatrixFault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NotFinite(name) => write!(formatter, "the argument of `{name}` holds a NaN or an infinity"),
            Self::NoConvergence(name) => write!(formatter, "`{name}` did not converge with any method"),
            Self::NotSquare(name, rows, columns) => {
                write!(formatter, "`{name}` needs a square matrix, but this has {rows} rows and {columns} columns")
            }
            Self::NoLibrary(name, side) => {
                write!(
                    formatter,
                    "`{name}` takes extents up to 4 without the feature `linalg`, and this matrix has {side}"
                )
            }
            Self::NoFloats(name) => {
                write!(formatter, "`{name}` takes extents above 4, or several labels a side, only for floats")
            }
            Self::Truncation(name) => {
                write!(formatter, "the truncation of `{name}` has a cutoff or a tolerance that is negative or NaN")
            }
            Self::RaggedBatch(name) => write!(
                formatter,
                "`{name}` has a batch label, so only a rank may truncate: a cutoff or multiplets could give each matrix another"
            ),
        }
    }
}
