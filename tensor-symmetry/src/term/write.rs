//! Writes a sum to a destination, or adds it to a gradient.

use super::evaluate::{Wanted, Work};
use super::{Factor, Term};
use crate::blocks::{AnyLeg, Arrow, Elements, Result, Stored, Structure, each_float, from_complex};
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
    fn by_labels(&self) -> Result<Option<Arc<Structure>>> {
        let Some(Stored { structure, .. }) = &*self.stored else { return Ok(None) };
        if self.labelling.grouping == Grouping::Plain {
            return Ok(Some(structure.clone()));
        }
        structure.with_legs(self.labelling.split(&structure.legs, self.name)?).map(Some)
    }

    /// The other way round.
    fn by_axes(&self, structure: &Arc<Structure>) -> Result<Arc<Structure>> {
        match &*self.stored {
            Some(old) if old.structure.table == structure.table => Ok(old.structure.clone()),
            _ if self.labelling.grouping == Grouping::Plain => Ok(structure.clone()),
            _ => structure.with_legs(self.labelling.merge(&structure.legs)),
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
        self.write_twisted(terms, to, accumulates, false)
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

    fn write_twisted(&self, terms: &[Term], to: Written<'_>, accumulates: bool, is_twisted: bool) -> Result<()> {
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
        let structure = to.by_axes(&kept.map_or(Ok(sum.structure.clone()), |kept| kept.union(&sum.structure))?)?;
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
                let (label, name) = (self.label(label), to.name);
                return Err(worded(format_args!(
                    "label `{label}` of `{name}` breaks the symmetry: it must stand on exactly one leg of each term, besides vectors"
                )));
            }
        }
        if let Grouping::Groups(_) = to.labelling.grouping {
            to.labelling.merge(&structure.legs).iter().try_for_each(|leg| leg.check_charges(&*structure.total.0))?;
        }
        Ok(())
    }

    /// Adds `term` to the gradient of the operand at `place`.
    pub(crate) fn add_gradient(&self, mut term: Term, mut to: Written<'_>, place: usize) -> Result<()> {
        let (lineage, is_odd) =
            (term.sorted().0, term.factors.iter().filter(|own| own.stored.structure.is_odd).count() % 2 == 1);
        if is_odd && lineage.negates_gradient(place) {
            term.scale = -term.scale;
        }
        let labels = to.labelling.labels.clone();
        let traces = (0..labels.len())
            .filter_map(|later| Some([labels[..later].iter().position(|&own| own == labels[later])?, later]));
        for [earlier, later] in traces {
            let legs = to.by_labels()?.expect("a traced operand's gradient has legs");
            to.labelling.labels[later] = usize::MAX - later;
            let ends = [earlier, later].map(|place| (legs.legs[place].clone(), to.labelling.labels[place]));
            term.multiply(identity(ends, &legs, to.float)?.into());
        }
        self.write_twisted(&[term], to, true, true)
    }
}

/// The unit of contraction between two dual legs, with their labels: the adjoint of their trace.
fn identity(ends: [(AnyLeg, usize); 2], like: &Structure, float: FloatKind) -> Result<Factor> {
    let (leg, width) = (&ends[0].0, ends[0].0.width());
    let along = Structure::full(vec![leg.with_arrows(&mut |_| Arrow::Neither)], like.total.zero())?;
    let blocks = Vec::from_iter(along.table.blocks().map(|sectors| sectors.repeat(2)));
    let structure = Structure::of_blocks(
        ends.iter().map(|end| end.0.clone()).collect(),
        like.total.zero(),
        blocks.iter().map(Vec::as_slice),
    )?;
    let mut unit = Stored::zeros(structure.clone(), float.with_parts(false))?;
    for (block, sectors) in along.table.blocks().enumerate() {
        // Each ket must come just before its bra.
        let odd = || {
            structure.simples[..width]
                .iter()
                .zip(sectors)
                .filter(|(leg, sector)| leg.sectors.are_odd[**sector as usize])
        };
        let exchanges = odd().count() * odd().count().saturating_sub(1) / 2
            + odd().filter(|(leg, _)| leg.arrow == Arrow::Bra).count();
        let (one, side) = (if exchanges % 2 == 0 { 1.0 } else { -1.0 }, along.table.range(block).len());
        each_float!(unit.elements_mut(), own => own[structure.table.range(block)].iter_mut().step_by(side + 1).for_each(|own| *own = from_complex(one.into())));
    }
    Ok(Factor::new(unit, &ends.map(|end| end.1), "a trace"))
}
