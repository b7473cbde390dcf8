//! The singular value decomposition of one matrix.

use crate::element::Element;
use crate::factors::{Cut, Factors};
use crate::results::append;
use crate::scratch::{Work, with_stack};
use crate::truncation::Truncation;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::{Fault, MatrixFault};
use faer::linalg::svd::{self, ComputeSvdVectors::Thin};
use faer::{MatRef, Par};

pub(crate) fn svd<T: Element>(
    cx: &Context<'_>,
    a: MatRef<'_, T>,
    keep: Truncation,
    out: &mut Factors<T>,
) -> Result<Cut, Fault> {
    if !a.is_all_finite() {
        return Err(Fault::Matrix(MatrixFault::NotFinite("svd")));
    }
    let ((rows, columns), side) = (a.shape(), a.nrows().min(a.ncols()));
    let (mut u, mut s, mut v) =
        (Work::zeros(cx, rows, side)?, Work::<T>::zeros(cx, side, 1)?, Work::zeros(cx, columns, side)?);
    with_stack(cx, svd::svd_scratch::<T>(rows, columns, Thin, Thin, Par::Seq, Default::default()), |stack| {
        let s = s.as_mut().col_mut(0).as_diagonal_mut();
        svd::svd(a, s, Some(u.as_mut()), Some(v.as_mut()), Par::Seq, stack, Default::default())
    })?
    .map_err(|_| Fault::Matrix(MatrixFault::NoConvergence("svd")))?;
    let values = s.as_ref().col(0);
    let cut = keep.cut(&values.iter().map(|value| value.re().into()).collect::<Vec<f64>>());
    out.values.extend(values.iter().take(cut.rank).map(|value| value.re()));
    append(cx, &mut out.left, u.as_ref().subcols(0, cut.rank))?;
    let right = append(cx, &mut out.right, v.as_ref().subcols(0, cut.rank).transpose())?;
    right.row_iter_mut().flat_map(|row| row.iter_mut()).for_each(|element| *element = element.conj());
    Ok(cut)
}
