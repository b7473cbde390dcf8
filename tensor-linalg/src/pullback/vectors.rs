//! The adjoints of orthonormal vectors, split into their parts inside and outside a basis.

use crate::element::Element;
use crate::product::{add_product, product};
use crate::results::pivot;
use crate::scratch::Work;
use crate::wide::{narrow, widen};
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use einsmith_runtime::num_complex::Complex64;
use faer::{ColRef, MatMut, MatRef};

/// Copies a row-major adjoint. `None` stands for zeros.
pub(super) fn copy_adjoint<'a, T: Element>(
    cx: &Context<'a>,
    adjoint: Option<&[T]>,
    rows: usize,
    columns: usize,
) -> Result<Work<'a, T>, Fault> {
    match adjoint {
        Some(adjoint) => Work::copy_of(cx, MatRef::from_row_major_slice(adjoint, rows, columns)),
        None => Work::zeros(cx, rows, columns),
    }
}

pub(super) fn length<T: Element>(vector: ColRef<'_, T>) -> f64 {
    vector.norm_l2().into()
}

/// Adds `left * diagonal * right`.
pub(super) fn add_weighted<T: Element>(
    cx: &Context<'_>,
    sum: MatMut<'_, T>,
    left: MatRef<'_, T>,
    diagonal: &[f64],
    right: MatRef<'_, impl faer::traits::Conjugate<Canonical = T>>,
) -> Result<(), Fault> {
    let mut weighted = Work::copy_of(cx, left)?;
    for (column, &weight) in weighted.as_mut().col_iter_mut().zip(diagonal) {
        column.iter_mut().for_each(|element| *element = element.mul_real(T::Lane::from_f64(weight)));
    }
    add_product(cx, sum, 1.0, weighted.as_ref(), right);
    Ok(())
}

/// How fast the loss changes as the phase of `vector` turns.
pub(super) fn phase_adjoint<T: Element>(vector: ColRef<'_, T>, adjoint: ColRef<'_, T>) -> f64 {
    vector.iter().zip(adjoint.iter()).map(|(&vector, &adjoint)| widen(vector.conj() * adjoint).im).sum()
}

/// Adds the derivative of the rule that turns each vector until its pivot is real. `partners` has the rate of what
/// turns with it. Afterwards the adjoints are those of a loss that ignores phases.
pub(super) fn add_phase_rule<T: Element>(
    vectors: MatRef<'_, T>,
    adjoints: MatMut<'_, T>,
    partners: impl Fn(usize) -> f64,
) {
    if T::IS_REAL {
        return;
    }
    for (index, (vector, mut adjoint)) in vectors.col_iter().zip(adjoints.col_iter_mut()).enumerate() {
        let rate = phase_adjoint(vector, adjoint.as_ref()) + partners(index);
        let pivot = pivot(&vector.iter().copied().collect::<Vec<_>>());
        adjoint[pivot] -= narrow::<T>(Complex64::new(0.0, rate / widen(vector[pivot]).re));
    }
}

/// The adjoints of the first vectors of a basis, a column for each.
pub(super) struct Split<'a, T> {
    /// Their coefficients in the basis.
    pub inside: Work<'a, T>,
    /// What remains, unless the basis is complete.
    pub outside: Option<Work<'a, T>>,
    pub lengths: Vec<f64>,
}

impl<'a, T: Element> Split<'a, T> {
    pub fn new(cx: &Context<'a>, basis: MatRef<'_, T>, mut adjoints: Work<'a, T>) -> Result<Self, Fault> {
        let lengths: Vec<f64> = adjoints.as_ref().col_iter().map(length).collect();
        let mut inside = Work::zeros(cx, basis.ncols(), lengths.len())?;
        product(cx, inside.as_mut(), basis.adjoint(), adjoints.as_ref());
        let outside = (basis.nrows() > basis.ncols()).then(|| {
            add_product(cx, adjoints.as_mut(), -1.0, basis, inside.as_ref());
            adjoints
        });
        Ok(Self { inside, outside, lengths })
    }

    /// The coefficient of one vector in the adjoint of another. A discarded vector's adjoint is zero.
    #[inline]
    pub fn overlap(&self, vector: usize, adjoint: usize) -> Complex64 {
        if adjoint < self.lengths.len() { widen(self.inside.as_ref()[(vector, adjoint)]) } else { Complex64::ZERO }
    }

    pub fn length_outside(&self, adjoint: usize) -> f64 {
        self.outside.as_ref().map_or(0.0, |outside| length(outside.as_ref().col(adjoint)))
    }
}
