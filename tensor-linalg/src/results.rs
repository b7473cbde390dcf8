//! From vectors in work matrices to the rows of `Factors`.

use crate::element::Element;
use crate::product::copy;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::{MatMut, MatRef};

/// Appends `matrix`, row by row, and gives the copy.
pub(crate) fn append<'o, T: Element>(
    cx: &Context<'_>,
    out: &'o mut Vec<T>,
    matrix: MatRef<'_, T>,
) -> Result<MatMut<'o, T>, Fault> {
    let (start, length) = (out.len(), matrix.nrows() * matrix.ncols());
    out.try_reserve(length).map_err(|_| Fault::NoResult(length.saturating_mul(size_of::<T>())))?;
    out.resize(start + length, T::default());
    let mut appended = MatMut::from_row_major_slice_mut(&mut out[start..], matrix.nrows(), matrix.ncols());
    copy(cx, appended.as_mut(), matrix);
    Ok(appended)
}
