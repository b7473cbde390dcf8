//! A formula that only scales and adds tensors, as Krylov methods do. Its terms then need no temporaries.

use super::{Formula, FormulaInput};
use crate::blocks::Result;
use crate::term::{FEW, Factor, Term, Work};
use einsmith_runtime::executor::seam::Algebra;
use einsmith_runtime::num_complex::Complex64;
use smallvec::{SmallVec, smallvec};

/// Notes for each input whether `algebra` conjugates it, unless that is more than a sum which has each in one way.
fn note_uses(algebra: &Algebra, is_conjugated: bool, uses: &mut [Option<bool>]) -> Option<()> {
    let place = match *algebra {
        Algebra::Read(place) => place,
        Algebra::Old => uses.len() - 1,
        Algebra::Conj(inner) => return note_uses(inner, !is_conjugated, uses),
        Algebra::Added(inner) => return note_uses(inner, is_conjugated, uses),
        Algebra::Sum(terms) => return terms.iter().try_for_each(|term| note_uses(term, is_conjugated, uses)),
        Algebra::Product(_) | Algebra::Other => return None,
    };
    (*uses[place].get_or_insert(is_conjugated) == is_conjugated).then_some(())
}

/// An input, whether it is conjugated, and its scale.
type Multiple<'f> = (&'f Factor, bool, Complex64);

impl Formula<'_> {
    /// One for each input that is not zero.
    fn multiples(&self) -> Option<SmallVec<[Multiple<'_>; FEW]>> {
        let (mut uses, mut multiples): (SmallVec<[_; FEW]>, _) = (smallvec![None; self.inputs.len()], SmallVec::new());
        note_uses(self.algebra, false, &mut uses)?;
        for (place, input) in self.inputs.iter().enumerate() {
            let FormulaInput::Tensor(factor) = input else { return None };
            let Some(factor) = factor else { continue };
            let is_conjugated = uses[place].filter(|_| factor.stored.structure.is_graded())?;
            let scale = self.probe.map_or(Complex64::ONE, |probe| probe(place, Complex64::ONE));
            // A backward step may take a real part, which is no multiple.
            let turned = scale * if is_conjugated { -Complex64::I } else { Complex64::I };
            let is_complex = factor.stored.float().is_complex();
            if !scale.is_finite() || is_complex && self.probe.is_some_and(|probe| probe(place, Complex64::I) != turned)
            {
                return None;
            }
            multiples.push((factor, is_conjugated, scale));
        }
        Some(multiples).filter(|multiples| !multiples.is_empty())
    }
}

impl Work<'_> {
    /// Hands the terms of a formula that reduces nothing to `put`, each with whether it adds to an earlier one.
    pub(crate) fn map(&self, formula: &Formula<'_>, put: &mut dyn FnMut(Result<Option<Term>>, bool)) {
        let Some(multiples) = formula.multiples() else { return put(self.formula(formula), false) };
        for (place, (factor, is_conjugated, scale)) in multiples.into_iter().enumerate() {
            let mut term = Term::from(factor.clone());
            if is_conjugated {
                term.conjugate();
            }
            term.scale = scale;
            put(Ok(Some(term)), place > 0);
        }
    }
}
