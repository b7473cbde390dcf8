//! Writes a sum to a destination.

use super::{Factor, Term, Wanted, Work, derived};
use crate::blocks::{Arrow, Elements, Result, Stored, Structure};
use crate::plan::{Grouping, Labelling};
use einsmith_runtime::error::worded;
use einsmith_runtime::scalar::FloatKind;
use std::sync::Arc;

/// What a destination's type says of its legs.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Blocks,
    Vector,
    /// A temporary.
    Either,
}

/// A tensor that a statement writes.
pub(crate) struct Written<'w> {
    /// A new one is `None`, and takes the legs and the total of the terms.
    pub stored: &'w mut Option<Stored>,
    pub labelling: Labelling,
    pub float: FloatKind,
    pub kind: Kind,
    pub name: &'static str,
}

impl Written<'_> {
    /// Its structure, with one leg for each label.
    pub(super) fn by_labels(&self) -> Result<Option<Arc<Structure>>> {
        self.stored.as_ref().map(|own| derived::split(&own.structure, &self.labelling, self.name)).transpose()
    }

    /// The other way round.
    fn by_axes(&self, structure: &Arc<Structure>) -> Result<Arc<Structure>> {
        match &*self.stored {
            Some(old) if old.structure.table == structure.table => Ok(old.structure.clone()),
            _ => derived::merged(structure, &self.labelling),
        }
    }
}

impl Work<'_> {
    /// Writes `terms` over `to`, or adds them. After an error it is as it was.
    pub(crate) fn write(&self, terms: &[Term], to: Written<'_>, accumulates: bool) -> Result<()> {
        let labels = &to.labelling.labels;
        if let Some(place) = (0..labels.len()).find(|&place| labels[..place].contains(&labels[place])) {
            let (label, name) = (self.label(labels[place]), to.name);
            return Err(worded(format_args!(
                "label `{label}` stands twice on `{name}`, but a symmetric tensor is written whole"
            )));
        }
        // Zero is the one number that the symmetry lets fill a tensor.
        let is_zero = |own: &Factor| own.stored.number() == 0.0.into();
        let is_cleared = to.stored.is_some() && matches!(terms, [only] if only.whole(&[]).is_some_and(is_zero));
        self.write_twisted(if is_cleared { &[] } else { terms }, to, accumulates, false)
    }

    /// Plans and checks `terms`, as writing them to a tensor with `labels` would, or to the one that is there `before`.
    pub(crate) fn rehearse(&self, terms: &[Term], labels: &[usize], before: Option<&Factor>) -> Result<()> {
        let Some(first) = terms.first() else { return Ok(()) };
        let (stored, float) = (&mut before.map(|own| own.stored.clone()), first.factors[0].stored.float());
        let float = float.with_parts(terms.iter().any(Term::is_complex));
        let (labelling, name) =
            before.map_or((Labelling::plain(labels), "the result"), |own| (own.labelling.clone(), own.name));
        self.write(terms, Written { stored, labelling, float, kind: Kind::Either, name }, false)
    }

    pub(super) fn write_twisted(
        &self,
        terms: &[Term],
        to: Written<'_>,
        accumulates: bool,
        is_twisted: bool,
    ) -> Result<()> {
        if terms.is_empty() {
            let cleared = to.stored.as_mut().filter(|_| !accumulates);
            return cleared
                .map_or(Ok(()), |old| Stored::zeros(old.structure.clone(), to.float).map(|zeros| *old = zeros));
        }
        let (like, labels) = (to.by_labels()?, &to.labelling.labels[..]);
        let wanted = Wanted {
            labels,
            like: like.as_ref().map(|like| (like, to.name)),
            is_complex: to.float.is_complex(),
            is_twisted,
        };
        let sum = self.check(terms, wanted)?;
        if sum.float != to.float {
            // The real part of a gradient, or of a number that is real but for its type.
            let mut whole = self.evaluate(terms, wanted)?;
            whole.stored = Stored::new(whole.stored.structure, whole.stored.elements.converted(to.float)?);
            return self.write_twisted(&[whole.into()], to, accumulates, false);
        }
        if like.is_none() {
            self.check_kind(&sum.structure, &to)?;
        }
        let kept = like.as_ref().filter(|_| accumulates);
        let structure =
            to.by_axes(&kept.map_or(Ok(sum.structure.clone()), |kept| derived::union(kept, &sum.structure))?)?;
        match to.stored {
            Some(old) if !accumulates || old.structure.table == structure.table => {
                self.run(&sum, &structure, &mut old.elements, accumulates)?;
                old.structure = structure;
            }
            old => {
                let mut new = match old {
                    Some(old) if self.notes.is_none() => old.within(&structure)?,
                    _ => Stored::new(structure.clone(), Elements::empty(to.float)),
                };
                self.run(&sum, &structure, &mut new.elements, old.is_some())?;
                *old = Some(new);
            }
        }
        Ok(())
    }

    /// Checks the legs that a new tensor is about to get.
    fn check_kind(&self, structure: &Structure, to: &Written<'_>) -> Result<()> {
        for (leg, &label) in structure.legs.iter().zip(&to.labelling.labels) {
            let is_wrong = |arrow| to.kind != Kind::Either && (arrow == Arrow::Neither) != (to.kind == Kind::Vector);
            if leg.simples().iter().any(|leg| is_wrong(leg.arrow)) {
                return Err(worded(format_args!(
                    "label `{}` of the result breaks the symmetry: it must stand on exactly one leg, besides vectors",
                    self.label(label)
                )));
            }
        }
        if let Grouping::Groups(_) = to.labelling.grouping {
            to.labelling.merge(&structure.legs).iter().try_for_each(|leg| leg.check_charges(&*structure.total.0))?;
        }
        Ok(())
    }
}
