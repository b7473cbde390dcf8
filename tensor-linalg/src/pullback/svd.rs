//! The gradient of `svd`.
//!
//! In the bases of the singular vectors, its Hermitian part turns both sides together, and is that of `eigh`. The rest
//! turns them against each other, and is divided by sums of values. The longer side also moves out of its basis.

use super::mixing::Mixing;
use super::spectrum::Spectrum;
use super::vectors::{Split, add_phase_rule, add_weighted, copy_adjoint, phase_adjoint};
use super::{Kind, Pullback};
use crate::element::Element;
use crate::factors::{Adjoints, Cut, Factors};
use crate::product::{add_product, product};
use crate::results::append;
use crate::scratch::Work;
use crate::truncation::Truncation;
use crate::wide::{narrow, widen};
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use einsmith_runtime::num_complex::Complex64;
use faer::{MatMut, MatRef};

/// With the discarded vectors too.
pub(super) struct Svd<T> {
    u: Vec<T>,
    /// The conjugate of `v`, so that both sides are treated alike.
    conj_v: Vec<T>,
    spectrum: Spectrum,
}

pub(crate) fn svd<T: Element>(
    cx: &Context<'_>,
    a: MatRef<'_, T>,
    keep: Truncation,
    out: &mut Factors<T>,
) -> Result<(Cut, Pullback<T>), Fault> {
    let ((rows, columns), mut whole) = (a.shape(), Factors::default());
    let count = crate::svd::svd(cx, a, Truncation::ALL, &mut whole)?.rank;
    let values: Vec<f64> = whole.values.iter().map(|&value| value.into()).collect();
    let cut = keep.cut(&values);
    append(cx, &mut out.left, MatRef::from_row_major_slice(&whole.left, rows, count).subcols(0, cut.rank))?;
    append(cx, &mut out.right, MatRef::from_row_major_slice(&whole.right, count, columns).subrows(0, cut.rank))?;
    let spectrum = Spectrum::keep::<T>(values, cut.rank, rows.max(columns), &mut out.values);
    whole.right.iter_mut().for_each(|element| *element = element.conj());
    Ok((cut, Pullback { rows, columns, kind: Kind::Svd(Svd { u: whole.left, conj_v: whole.right, spectrum }) }))
}

impl<T: Element> Svd<T> {
    pub fn add_to(
        &self,
        cx: &Context<'_>,
        adjoints: Adjoints<'_, T>,
        mut gradient: MatMut<'_, T>,
    ) -> Result<(), Fault> {
        let ((rows, columns), count, rank) = (gradient.shape(), self.spectrum.values.len(), self.spectrum.rank);
        // The argument is `u * sv * y.adjoint()`.
        let u = MatRef::from_row_major_slice(&self.u, rows, count);
        let y = MatRef::from_column_major_slice(&self.conj_v, columns, count);
        let (mut left, mut right) = (copy_adjoint(cx, adjoints.left, rows, rank)?, Work::zeros(cx, columns, rank)?);
        if let Some(adjoint) = adjoints.right {
            right.as_mut().copy_from(MatRef::from_row_major_slice(adjoint, rank, columns).adjoint());
        }
        add_phase_rule(u, left.as_mut(), |j| phase_adjoint(y.col(j), right.as_ref().col(j)));
        let sides = [Split::new(cx, u, left)?, Split::new(cx, y, right)?];
        let mixing = Mixing::new(&self.spectrum, &sides, adjoints.values);

        // The kept columns, and the conjugate transpose of what the kept rows have besides.
        let (mut kept_columns, mut kept_rows) = (Work::zeros(cx, count, rank)?, Work::zeros(cx, count - rank, rank)?);
        for j in 0..rank {
            for i in 0..count {
                let (together, against) = (mixing.element(i, j), self.against(&sides, &mixing, i, j));
                kept_columns.as_mut()[(i, j)] = narrow(together + against);
                if i >= rank {
                    kept_rows.as_mut()[(i - rank, j)] = narrow(together - against);
                }
            }
        }
        let moved = self.moved(cx, u, kept_columns.as_ref(), &sides[0], &mixing)?;
        add_product(cx, gradient.as_mut(), 1.0, moved.as_ref(), y.subcols(0, rank).adjoint());
        if rank < columns {
            let moved = self.moved(cx, y.subcols(rank, count - rank), kept_rows.as_ref(), &sides[1], &mixing)?;
            add_product(cx, gradient.as_mut(), 1.0, u.subcols(0, rank), moved.as_ref().adjoint());
        }
        match adjoints.discarded {
            Some(weight) => add_weighted(cx, gradient, u, &self.spectrum.weight_adjoints(weight), y.adjoint()),
            None => Ok(()),
        }
    }

    /// An element of the part that is not Hermitian, where `j` is kept.
    #[inline]
    fn against(&self, [left, right]: &[Split<'_, T>; 2], mixing: &Mixing<'_, '_, T>, i: usize, j: usize) -> Complex64 {
        let difference = |i, j| left.overlap(i, j) - right.overlap(i, j);
        let sum = self.spectrum.values[i] + self.spectrum.values[j];
        let is_proportional = |index| mixing.is_proportional.get(index) == Some(&true);
        if self.spectrum.is_noise(sum) && !(is_proportional(i) && is_proportional(j)) {
            return Complex64::ZERO;
        }
        (difference(i, j) - difference(j, i).conj()) * 0.5 / sum
    }

    /// `basis * coefficients`, plus the adjoints' parts outside the whole basis over their values.
    fn moved<'a>(
        &self,
        cx: &Context<'a>,
        basis: MatRef<'_, T>,
        coefficients: MatRef<'_, T>,
        side: &Split<'_, T>,
        mixing: &Mixing<'_, '_, T>,
    ) -> Result<Work<'a, T>, Fault> {
        let mut moved = Work::zeros(cx, basis.nrows(), self.spectrum.rank)?;
        product(cx, moved.as_mut(), basis, coefficients);
        let Some(outside) = &side.outside else { return Ok(moved) };
        for (j, (sums, terms)) in moved.as_mut().col_iter_mut().zip(outside.as_ref().col_iter()).enumerate() {
            let value = self.spectrum.values[j];
            if !self.spectrum.is_noise(value) || mixing.is_proportional[j] {
                sums.iter_mut().zip(terms.iter()).for_each(|(sum, &term)| *sum += narrow::<T>(widen(term) / value));
            }
        }
        Ok(moved)
    }
}
