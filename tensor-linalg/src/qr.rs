//! The thin QR factorisation of one matrix.

use crate::element::Element;
use crate::factors::{Cut, Factors};
use crate::householder::Reflections;
use crate::input::{multiply, scaled_copy};
use crate::orthonormal::polish;
use crate::results::append;
use crate::vector::rotate;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::MatRef;

/// Appends `q` and `r`, whose diagonal is real and not negative. Only the rank of the cut has a meaning.
pub(crate) fn qr<T: Element>(cx: &Context<'_>, a: MatRef<'_, T>, out: &mut Factors<T>) -> Result<Cut, Fault> {
    let cut = Cut { rank: a.nrows().min(a.ncols()), discarded: 0.0, norm: 0.0 };
    if cut.rank == 0 {
        return Ok(cut);
    }
    let (mut r, unit) = scaled_copy(cx, "qr", a)?;
    let mut q = Reflections::factorise(cx, &mut r)?.isometry(cx)?;
    polish(cx, q.as_mut())?;
    if unit.0 != 1.0 {
        multiply(&mut r, unit.0);
    }
    let start = out.right.len();
    append(cx, &mut out.right, r.as_ref().subrows(0, cut.rank))?;
    for (index, row) in out.right[start..].chunks_exact_mut(a.ncols()).enumerate() {
        let phase = row[index].phase();
        rotate(q.column_mut(index), phase);
        rotate(&mut row[index + 1..], phase.conj());
        row[index] = T::from_real(row[index].abs());
    }
    append(cx, &mut out.left, q.as_ref())?;
    Ok(cut)
}
