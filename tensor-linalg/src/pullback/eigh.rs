//! The gradient of `eigh`.

use super::mixing::Mixing;
use super::spectrum::Spectrum;
use super::vectors::{Split, add_phase_rule, add_weighted, copy_adjoint};
use super::{Kind, Pullback, Tolerances};
use crate::eigh::{Reduced, eigh_and_reduction};
use crate::element::Element;
use crate::factors::{Adjoints, Cut, Factors};
use crate::input::multiply;
use crate::product::{add_product, product};
use crate::results::append;
use crate::scratch::Work;
use crate::tridiagonal::Resolvent;
use crate::truncation::Truncation;
use crate::wide::narrow;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::{MatMut, MatRef};

/// A resolvent cannot leave out a discarded value that equals a kept one, so it needs a gap this far above the noise.
const CLEAR_GAP: f64 = 100.0;

pub(super) struct Eigh<T> {
    /// Those of the spectrum.
    vectors: Vec<T>,
    spectrum: Spectrum,
    /// With it, the spectrum holds only what is kept.
    pub resolvent: Option<Resolvent<T>>,
}

pub(crate) fn eigh<T: Element>(
    cx: &Context<'_>,
    a: MatRef<'_, T>,
    keep: Option<Truncation>,
    out: &mut Factors<T>,
) -> Result<(Cut, Pullback<T>), Fault> {
    let (side, mut found) = (a.nrows(), Factors::default());
    let (mut cut, reduced) = eigh_and_reduction(cx, a, keep, &mut found)?;
    let resolvent = reduced.filter(|reduced| has_clear_gap(reduced, cut.rank));
    let resolvent = resolvent.map(|reduced| Resolvent::new(&reduced.reduction, reduced.unit)).transpose()?;
    if let Some(keep) = keep.filter(|_| cut.rank < side && resolvent.is_none()) {
        found = Factors::default();
        crate::eigh::eigh(cx, a, Some(Truncation::ALL), &mut found)?;
        cut = keep.cut(&found.values.iter().map(|&value| value.into().abs()).collect::<Vec<_>>());
    }
    let values: Vec<f64> = found.values.iter().map(|&value| value.into()).collect();
    append(cx, &mut out.left, MatRef::from_row_major_slice(&found.left, side, values.len()).subcols(0, cut.rank))?;
    let spectrum = Spectrum::keep::<T>(values, cut.rank, side, &mut out.values);
    let kind = Kind::Eigh(Eigh { vectors: found.left, spectrum, resolvent });
    Ok((cut, Pullback { rows: side, columns: side, kind }))
}

/// Whether some values are discarded, and all of them are far from all that are kept.
fn has_clear_gap<T: Element>(Reduced { values, .. }: &Reduced<'_, T>, rank: usize) -> bool {
    let least = CLEAR_GAP * Tolerances::new::<T>(values.len()).noise * values[0].abs();
    values.get(rank).is_some_and(|next| values[rank - 1].abs() - next.abs() > least)
}

impl<T: Element> Eigh<T> {
    pub fn add_to(
        &self,
        cx: &Context<'_>,
        adjoints: Adjoints<'_, T>,
        mut gradient: MatMut<'_, T>,
    ) -> Result<(), Fault> {
        let (side, count, rank) = (gradient.nrows(), self.spectrum.values.len(), self.spectrum.rank);
        let vectors = MatRef::from_row_major_slice(&self.vectors, side, count);
        let mut left = copy_adjoint(cx, adjoints.left, side, rank)?;
        add_phase_rule(vectors, left.as_mut(), |_| 0.0);
        let sides = [Split::new(cx, vectors, left)?];
        let mixing = Mixing::new(&self.spectrum, &sides, adjoints.values);

        // The gradient is `moves * kept.adjoint()` plus its conjugate transpose. That counts the kept block twice.
        let mut columns = Work::<T>::zeros(cx, count, rank)?;
        for j in 0..rank {
            for (i, element) in columns.column_mut(j).iter_mut().enumerate() {
                *element = narrow(mixing.element(i, j) * if i < rank { 0.5 } else { 1.0 });
            }
        }
        let [Split { mut inside, outside, .. }] = sides;
        let mut moves = outside.map_or_else(|| Work::zeros(cx, side, rank), Ok)?;
        if let Some(resolvent) = self.resolvent.as_ref().filter(|_| adjoints.left.is_some()) {
            resolvent.divide(cx, &self.spectrum.values, &mut moves)?;
            multiply(&mut moves, 0.5);
            product(cx, inside.as_mut(), vectors.adjoint(), moves.as_ref());
            add_product(cx, moves.as_mut(), -1.0, vectors, inside.as_ref());
        }
        add_product(cx, moves.as_mut(), 1.0, vectors, columns.as_ref());
        let kept = vectors.subcols(0, rank);
        add_product(cx, gradient.as_mut(), 1.0, moves.as_ref(), kept.adjoint());
        add_product(cx, gradient.as_mut(), 1.0, kept, moves.as_ref().adjoint());
        adjoints.discarded.map_or(Ok(()), |weight| self.add_weight_adjoint(cx, weight, vectors, gradient))
    }

    fn add_weight_adjoint(
        &self,
        cx: &Context<'_>,
        (adjoint, cut): (f64, Cut),
        vectors: MatRef<'_, T>,
        mut gradient: MatMut<'_, T>,
    ) -> Result<(), Fault> {
        let Some(resolvent) = &self.resolvent else {
            let weights = self.spectrum.weight_adjoints((adjoint, cut));
            return add_weighted(cx, gradient, vectors, &weights, vectors.adjoint());
        };
        // As if every value were discarded, and then the difference for those that are kept.
        let factor = T::from_f64(2.0 * adjoint * (1.0 - cut.discarded) / cut.norm);
        let matrix = resolvent.matrix_over(cx, cut.norm)?;
        faer::zip!(gradient.as_mut(), matrix.as_ref()).for_each(|faer::unzip!(sum, term)| *sum += *term * factor);
        let weights = self.spectrum.weight_adjoints((adjoint, Cut { discarded: 1.0, ..cut }));
        add_weighted(cx, gradient, vectors, &weights, vectors.adjoint())
    }
}
