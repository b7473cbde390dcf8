//! Which factorisation a statement asks for.

use crate::truncation::Truncation;
use einsmith_runtime::error::MatrixFault;
use std::borrow::Borrow;

/// A factorisation without its options.
#[derive(Clone, Copy, PartialEq)]
#[expect(missing_docs, reason = "each is named after its function")]
pub enum Factorisation {
    Svd,
    Qr,
    Eigh,
}

impl Factorisation {
    /// Its spelling.
    pub fn name(self) -> &'static str {
        ["svd", "qr", "eigh"][self as usize]
    }
}

/// A factorisation and its options.
#[derive(Clone, Copy)]
pub struct Method {
    /// Which it is.
    pub kind: Factorisation,
    pub(crate) truncation: Option<Truncation>,
    pub(crate) is_differentiated: bool,
}

/// `svd`
pub const SVD: Method = Method { kind: Factorisation::Svd, truncation: None, is_differentiated: false };
/// `qr`
pub const QR: Method = Method { kind: Factorisation::Qr, ..SVD };
/// `eigh`
pub const EIGH: Method = Method { kind: Factorisation::Eigh, ..SVD };

/// A [`Truncation`], or a reference to one.
#[diagnostic::on_unimplemented(
    message = "the second argument of a factorisation is a `Truncation`, not `{Self}`",
    note = "to keep at most `n` values, write `Truncation::rank(n)`"
)]
pub trait Truncates: Borrow<Truncation> {}

impl Truncates for Truncation {}
impl Truncates for &Truncation {}

impl Method {
    /// With a second argument.
    #[inline]
    pub fn truncated(self, truncation: impl Truncates) -> Self {
        Self { truncation: Some(*truncation.borrow()), ..self }
    }

    /// Whether to keep what a gradient needs.
    #[inline]
    pub fn differentiated(self, is_differentiated: bool) -> Self {
        Self { is_differentiated, ..self }
    }

    /// The most values that matrices of this size can give, unless it cannot take them.
    pub(crate) fn most_values(self, rows: usize, columns: usize, is_batch: bool) -> Result<usize, MatrixFault> {
        let name = self.kind.name();
        let Truncation { rank, cutoff, multiplets } = self.truncation.unwrap_or_default();
        if self.kind == Factorisation::Eigh && rows != columns {
            Err(MatrixFault::NotSquare(name, rows, columns))
        } else if [cutoff, multiplets].into_iter().flatten().any(|bound| bound.is_nan() || bound < 0.0) {
            Err(MatrixFault::Truncation(name))
        } else if is_batch && cutoff.or(multiplets).is_some() {
            Err(MatrixFault::RaggedBatch(name))
        } else {
            Ok(rank.min(rows).min(columns))
        }
    }
}
