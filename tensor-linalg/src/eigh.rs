//! The eigendecomposition of one matrix's Hermitian part.

use crate::element::Element;
use crate::factors::{Cut, Factors};
use crate::results::append;
use crate::scratch::{Work, with_stack};
use crate::truncation::Truncation;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::{Fault, MatrixFault};
use faer::linalg::evd::{self, ComputeEigenvectors::Yes};
use faer::{MatRef, Par};

pub(crate) fn eigh<T: Element>(
    cx: &Context<'_>,
    a: MatRef<'_, T>,
    keep: Option<Truncation>,
    out: &mut Factors<T>,
) -> Result<Cut, Fault> {
    if !a.is_all_finite() {
        return Err(Fault::Matrix(MatrixFault::NotFinite("eigh")));
    }
    let side = a.nrows();
    if side == 0 {
        return Ok(Truncation::ALL.cut(&[]));
    }
    let (mut h, mut w, mut x) =
        (Work::zeros(cx, side, side)?, Work::<T>::zeros(cx, side, 1)?, Work::zeros(cx, side, side)?);
    faer::zip!(h.as_mut(), a, a.transpose()).for_each(|faer::unzip!(h, a, b)| *h = (*a + b.conj()) * T::from_f64(0.5));
    with_stack(cx, evd::self_adjoint_evd_scratch::<T>(side, Yes, Par::Seq, Default::default()), |stack| {
        let w = w.as_mut().col_mut(0).as_diagonal_mut();
        evd::self_adjoint_evd(h.as_ref(), w, Some(x.as_mut()), Par::Seq, stack, Default::default())
    })?
    .map_err(|_| Fault::Matrix(MatrixFault::NoConvergence("eigh")))?;
    let magnitude = |index: &usize| -> f64 { w.as_ref()[(*index, 0)].abs().into() };
    let mut order: Vec<usize> = (0..side).rev().collect();
    order.sort_by(|first, second| magnitude(second).total_cmp(&magnitude(first)));
    let cut = keep.unwrap_or_default().cut(&order.iter().map(magnitude).collect::<Vec<_>>());
    if keep.is_none() {
        order.sort_unstable();
    }
    for (place, &index) in order[..cut.rank].iter().enumerate() {
        out.values.push(w.as_ref()[(index, 0)].re());
        h.as_mut().col_mut(place).copy_from(x.as_ref().col(index));
    }
    append(cx, &mut out.left, h.as_ref().subcols(0, cut.rank))?;
    Ok(cut)
}
