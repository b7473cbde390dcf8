//! The thin QR factorisation of one matrix.

use crate::element::Element;
use crate::factors::{Cut, Factors};
use crate::results::append;
use crate::scratch::{Work, with_stack};
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::{Fault, MatrixFault};
use faer::linalg::householder::apply_block_householder_sequence_on_the_left_in_place_with_conj as reflect;
use faer::linalg::qr::no_pivoting::factor;
use faer::{Conj, MatRef, Par};

pub(crate) fn qr<T: Element>(cx: &Context<'_>, a: MatRef<'_, T>, out: &mut Factors<T>) -> Result<Cut, Fault> {
    if !a.is_all_finite() {
        return Err(Fault::Matrix(MatrixFault::NotFinite("qr")));
    }
    let ((rows, columns), rank) = (a.shape(), a.nrows().min(a.ncols()));
    let block = factor::recommended_block_size::<T>(rows, columns);
    let (mut r, mut factors, mut q) =
        (Work::copy_of(cx, a)?, Work::zeros(cx, block, rank)?, Work::zeros(cx, rows, rank)?);
    q.as_mut().diagonal_mut().fill(T::from_f64(1.0));
    with_stack(cx, factor::qr_in_place_scratch::<T>(rows, columns, block, Par::Seq, Default::default()), |stack| {
        factor::qr_in_place(r.as_mut(), factors.as_mut(), Par::Seq, stack, Default::default());
        reflect(r.as_ref().subcols(0, rank), factors.as_ref(), Conj::No, q.as_mut(), Par::Seq, stack);
    })?;
    let mut q = append(cx, &mut out.left, q.as_ref())?;
    let mut r = append(cx, &mut out.right, r.as_ref().subrows(0, rank))?;
    for index in 0..rank {
        let (diagonal, length) = (r[(index, index)], T::from_real(r[(index, index)].abs()));
        let phase = if length == T::default() { T::from_f64(1.0) } else { diagonal / length };
        q.as_mut().col_mut(index).iter_mut().for_each(|element| *element *= phase);
        r.as_mut().row_mut(index).iter_mut().for_each(|element| *element *= phase.conj());
        r.as_mut().row_mut(index).subcols_mut(0, index).fill(T::default());
        r[(index, index)] = length;
    }
    Ok(Cut { rank, discarded: 0.0, norm: 0.0 })
}
