//! The gradient of `eigh`.

use super::mixing::Mixing;
use super::spectrum::Spectrum;
use super::vectors::{Split, add_phase_rule, add_weighted, copy_adjoint};
use super::{Kind, Pullback};
use crate::element::Element;
use crate::factors::{Adjoints, Cut, Factors};
use crate::product::product;
use crate::results::append;
use crate::scratch::Work;
use crate::truncation::Truncation;
use crate::wide::narrow;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::{MatMut, MatRef};

pub(super) struct Eigh<T> {
    /// The discarded ones too.
    vectors: Vec<T>,
    spectrum: Spectrum,
}

pub(crate) fn eigh<T: Element>(
    cx: &Context<'_>,
    a: MatRef<'_, T>,
    keep: Option<Truncation>,
    out: &mut Factors<T>,
) -> Result<(Cut, Pullback<T>), Fault> {
    let (side, mut whole) = (a.nrows(), Factors::default());
    let uncut = crate::eigh::eigh(cx, a, keep.map(|_| Truncation::ALL), &mut whole)?;
    let values: Vec<f64> = whole.values.iter().map(|&value| value.into()).collect();
    let cut = keep.map_or(uncut, |keep| keep.cut(&values.iter().map(|value| value.abs()).collect::<Vec<_>>()));
    append(cx, &mut out.left, MatRef::from_row_major_slice(&whole.left, side, side).subcols(0, cut.rank))?;
    let spectrum = Spectrum::keep::<T>(values, cut.rank, side, &mut out.values);
    Ok((cut, Pullback { rows: side, columns: side, kind: Kind::Eigh(Eigh { vectors: whole.left, spectrum }) }))
}

impl<T: Element> Eigh<T> {
    pub fn add_to(&self, cx: &Context<'_>, adjoints: Adjoints<'_, T>, gradient: MatMut<'_, T>) -> Result<(), Fault> {
        let (side, rank) = (gradient.nrows(), self.spectrum.rank);
        let vectors = MatRef::from_row_major_slice(&self.vectors, side, side);
        let mut left = copy_adjoint(cx, adjoints.left, side, rank)?;
        add_phase_rule(vectors, left.as_mut(), |_| 0.0);
        let sides = [Split::new(cx, vectors, left)?];
        let mixing = Mixing::new(&self.spectrum, &sides, adjoints.values);

        // The gradient is `half` plus its conjugate transpose, which counts the block of kept vectors twice.
        let mut columns = Work::<T>::zeros(cx, side, rank)?;
        for (j, column) in columns.as_mut().col_iter_mut().enumerate() {
            for (i, element) in column.iter_mut().enumerate() {
                *element = narrow(mixing.element(i, j) * if i < rank { 0.5 } else { 1.0 });
            }
        }
        let (mut mixed, mut half) = (Work::zeros(cx, side, rank)?, Work::zeros(cx, side, side)?);
        product(cx, mixed.as_mut(), vectors, columns.as_ref());
        product(cx, half.as_mut(), mixed.as_ref(), vectors.subcols(0, rank).adjoint());
        if let Some((adjoint, cut)) = adjoints.discarded {
            let weights = self.spectrum.weight_adjoints((adjoint / 2.0, cut));
            add_weighted(cx, half.as_mut(), vectors, &weights, vectors.adjoint())?;
        }
        faer::zip!(gradient, half.as_ref(), half.as_ref().transpose())
            .for_each(|faer::unzip!(sum, half, mirrored)| *sum += *half + mirrored.conj());
        Ok(())
    }
}
