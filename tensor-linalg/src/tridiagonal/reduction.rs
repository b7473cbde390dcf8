//! From a Hermitian matrix to a real tridiagonal one, and from the latter's eigenvectors back.

use super::{Parts, Tridiagonal};
use crate::element::Element;
use crate::householder::Reflections;
use crate::scratch::{Leased, Work, lease_zeros, with_stack};
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::Par;
use faer::linalg::evd::tridiag::{tridiag_in_place, tridiag_in_place_scratch};

/// A Hermitian matrix as `Q D T D† Q†`, where `D` is a diagonal of phases.
pub(crate) struct Reduction<'a, T> {
    pub tridiagonal: Tridiagonal<'a>,
    phases: Leased<'a, T>,
    reflections: Reflections<'a, T>,
}

impl<'a, T: Element> Reduction<'a, T> {
    /// Reads the lower triangle. `None` if `faer` gives a NaN.
    pub fn new(cx: &Context<'a>, mut matrix: Work<'a, T>) -> Result<Option<Self>, Fault> {
        let side = matrix.as_ref().nrows();
        let mut taus = Work::zeros(cx, 1, side - 1)?;
        with_stack(cx, tridiag_in_place_scratch::<T>(side, Par::Seq, Default::default()), |stack| {
            tridiag_in_place(matrix.as_mut(), taus.as_mut(), Par::Seq, stack, Default::default());
        })?;
        let below = |index: usize| matrix.column(index).get(index + 1).copied().unwrap_or_default();
        let row = |index: usize| (matrix.column(index)[index].re().into(), below(index).abs().into());
        let Some(tridiagonal) = Tridiagonal::new(cx, side, row)? else { return Ok(None) };
        let mut phases = lease_zeros(cx, side)?;
        phases[0] = T::from_f64(1.0);
        (1..side).for_each(|index| phases[index] = (below(index - 1) * phases[index - 1]).phase());
        Ok(Some(Self { tridiagonal, phases, reflections: Reflections::unpack(cx, matrix, 1, taus.as_ref())? }))
    }

    /// The eigenvectors of these values, as columns, unless they fail their check.
    pub fn vectors(&self, cx: &Context<'a>, values: &[f64]) -> Result<Option<Work<'a, T>>, Fault> {
        let Some(real) = self.tridiagonal.vectors(cx, values, Parts::Whole)? else { return Ok(None) };
        let rows = self.phases.iter().enumerate().map(|(row, &phase)| (phase, real.column(row)));
        lift(cx, &self.reflections, (self.phases.len(), values.len()), rows).map(Some)
    }
}

/// `Q D Z`, from each phase of `D` with its row of the real matrix `Z`. The rows that are not given are zero.
pub(crate) fn lift<'a, 'z, T: Element>(
    cx: &Context<'a>,
    reflections: &Reflections<'_, T>,
    (rows, columns): (usize, usize),
    real_rows: impl Iterator<Item = (T, &'z [f64])>,
) -> Result<Work<'a, T>, Fault> {
    let mut transposed = Work::<T>::zeros(cx, columns, rows)?;
    for (row, (phase, real)) in real_rows.enumerate() {
        let elements = transposed.column_mut(row).iter_mut().zip(real);
        elements.for_each(|(element, &real)| *element = phase.mul_real(T::Lane::from_f64(real)));
    }
    let mut lifted = Work::copy_of(cx, transposed.as_ref().transpose())?;
    reflections.apply(cx, lifted.as_mut())?;
    Ok(lifted)
}
