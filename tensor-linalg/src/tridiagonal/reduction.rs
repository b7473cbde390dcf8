//! From a Hermitian matrix to a real tridiagonal one, and from the latter's eigenvectors back.

use super::Tridiagonal;
use super::planar::reduce;
use crate::element::Element;
use crate::householder::Reflections;
use crate::scratch::{Leased, Work, lease_zeros};
use crate::wide::narrow;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use einsmith_runtime::num_complex::Complex64;

/// A Hermitian matrix as `Q D T D† Q†`, where `D` is a diagonal of phases.
pub(crate) struct Reduction<'a, T> {
    pub tridiagonal: Tridiagonal<'a>,
    pub(super) phases: Leased<'a, T>,
    pub(super) reflections: Reflections<'a, T>,
}

impl<'a, T: Element> Reduction<'a, T> {
    /// Reads the lower triangle, whose weight is moderate.
    pub fn new(cx: &Context<'a>, mut matrix: Work<'a, T>) -> Result<Self, Fault> {
        let side = matrix.as_ref().nrows();
        let mut band = lease_zeros(cx, 2 * side)?;
        let band = band.as_chunks_mut().0;
        if T::IS_REAL { reduce::<T, 1>(cx, &mut matrix, band) } else { reduce::<T, 2>(cx, &mut matrix, band) }?;
        let tridiagonal = Tridiagonal::new(cx, side, |row| (band[row][0].re, band[row][1].norm_sqr().sqrt()))?;
        let (mut phases, mut phase) = (lease_zeros(cx, side)?, Complex64::ONE);
        for (slot, [_, below]) in phases.iter_mut().zip(band) {
            (*slot, phase) = (narrow(phase), (*below * phase).phase());
        }
        matrix.keep_columns(side - 1);
        Ok(Self { tridiagonal, phases, reflections: Reflections::new(cx, matrix, 1)? })
    }

    /// The eigenvectors of these values, as columns, unless they fail their check.
    pub fn vectors(&self, cx: &Context<'a>, values: &[f64]) -> Result<Option<Work<'a, T>>, Fault> {
        let Some(real) = self.tridiagonal.vectors(cx, values)? else { return Ok(None) };
        let mut transposed = Work::<T>::zeros(cx, values.len(), self.phases.len())?;
        for (row, phase) in self.phases.iter().enumerate() {
            let elements = transposed.column_mut(row).iter_mut().zip(real.column(row));
            elements.for_each(|(element, &real)| *element = phase.mul_real(T::Lane::from_f64(real)));
        }
        let mut vectors = Work::copy_of(cx, transposed.as_ref().transpose())?;
        self.reflections.apply(cx, vectors.as_mut())?;
        Ok(Some(vectors))
    }
}
