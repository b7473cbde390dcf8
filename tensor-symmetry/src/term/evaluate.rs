//! Computes a sum of terms.

use super::check::{Checked, Planned, Wanted};
use super::{FEW, FEW_LABELS, FEW_TERMS, Factor, Notes, Sum, Term};
use crate::blocks::{Elements, Result, Stored, Structure, spares};
use crate::plan::{Names, Scratch};
use einsmith_runtime::cpu::context::Context;
use smallvec::SmallVec;
use std::cell::RefCell;
use std::sync::Arc;

/// What computing a statement's terms needs.
#[derive(Clone, Copy)]
pub(crate) struct Work<'a> {
    pub context: Context<'a>,
    pub names: Names,
    /// Whether products keep the order of their steps.
    pub is_ordered: bool,
    /// Where `explain!` notes the steps. Then no element is computed.
    pub notes: Option<&'a RefCell<Notes>>,
}

impl Work<'_> {
    pub(crate) fn label(&self, label: usize) -> String {
        self.names.of(label).unwrap_or_default()
    }

    /// Writes the sum to `elements`, which have the blocks of `structure`, or adds it. An error changes none.
    pub(super) fn run(
        &self,
        sum: &Checked<'_>,
        structure: &Arc<Structure>,
        elements: &mut Arc<Elements>,
        mut accumulates: bool,
    ) -> Result<()> {
        if let Some(notes) = self.notes {
            sum.terms.iter().for_each(|own| notes.borrow_mut().product(self, &own.term, &own.plan, sum.float));
            return Ok(());
        }
        let (context, is_direct) = (&self.context, |own: &&Planned<'_>| own.plan.result.table == structure.table);
        let scratch = &mut Scratch::new(context, sum.terms.iter().map(|own| &*own.plan), sum.float)?;
        let mut run = |own: &Planned<'_>, result: (&mut Elements, bool)| {
            let inputs =
                SmallVec::<[_; FEW]>::from_iter(own.term.factors.iter().map(|factor| &*factor.stored.elements));
            own.plan.run(context, scratch, &inputs, result, own.scale);
        };
        let mut apart = SmallVec::<[_; FEW_TERMS]>::new();
        for own in sum.terms.iter().filter(|own| !is_direct(own)) {
            let structure = own.plan.result.clone();
            let mut result = Stored { elements: spares::take(sum.float, structure.table.size())?, structure };
            run(own, (result.elements_mut(), false));
            spares::keep(&result.elements);
            apart.push(result);
        }
        let (size, mut factors) = (structure.table.size(), sum.terms.iter().flat_map(|own| &own.term.factors));
        if factors.any(|factor| Arc::ptr_eq(&factor.stored.elements, elements)) {
            let mut new = spares::take(sum.float, size)?;
            if accumulates {
                Arc::make_mut(&mut new).copy_from(elements);
            }
            spares::keep(&std::mem::replace(elements, new));
        }
        match Arc::get_mut(elements).filter(|own| own.float() == sum.float) {
            _ if accumulates => {}
            Some(own) => own.resize(size)?,
            None => *elements = Arc::new(Elements::zeros(sum.float, size)?),
        }
        let elements = Arc::make_mut(elements);
        if !accumulates && apart.len() == sum.terms.len() {
            elements.set_to_zero();
        }
        for own in sum.terms.iter().filter(is_direct) {
            run(own, (elements, std::mem::replace(&mut accumulates, true)));
        }
        apart.iter().for_each(|own| own.add_to(&structure.table, elements));
        Ok(())
    }

    /// The sum of `terms`, of which there is one at least, as one tensor.
    pub(crate) fn evaluate(&self, terms: &[Term], wanted: Wanted<'_>) -> Result<Factor> {
        if let [only] = terms
            && let Some(whole) = only.whole(wanted.labels).filter(|whole| whole.is_ungrouped())
            && (wanted.like.is_none() && !wanted.is_twisted && (only.is_complex() || !wanted.is_complex))
        {
            return Ok(whole.clone());
        }
        let sum = self.check(terms, wanted)?;
        let mut stored = match self.notes {
            Some(_) => Stored::new(sum.structure.clone(), Elements::empty(sum.float)),
            None => Stored {
                structure: sum.structure.clone(),
                elements: spares::take(sum.float, sum.structure.table.size())?,
            },
        };
        self.run(&sum, &sum.structure, &mut stored.elements, false)?;
        spares::keep(&stored.elements);
        let factor = Factor { lineage: sum.lineage, ..Factor::new(stored, wanted.labels, terms[0].factors[0].name) };
        self.notes.inspect(|notes| notes.borrow_mut().made(&factor));
        Ok(factor)
    }

    /// The same, with those of `labels` that some term has.
    pub(crate) fn temporary(&self, terms: &[Term], labels: &[usize]) -> Result<Factor> {
        let is_first = |&place: &usize| !labels[..place].contains(&labels[place]);
        let distinct = (0..labels.len()).filter(is_first).map(|place| labels[place]);
        let labels = SmallVec::<[_; FEW_LABELS]>::from_iter(
            distinct.filter(|&label| terms.iter().any(|term| term.carries(label))),
        );
        self.evaluate(terms, Wanted::of(&labels))
    }

    /// What `sum` holds, as one term. Several are added up first, and so is a product if it must be `computed`.
    pub(crate) fn single(&self, sum: &RefCell<Sum>, labels: &[usize], is_computed: bool) -> Result<Option<Term>> {
        let mut sum = sum.borrow_mut();
        let terms = sum.0.as_mut().map_err(|error| error.clone())?;
        if terms.len() > 1 || is_computed && terms.iter().any(|only| only.whole(labels).is_none()) {
            let factor = self.temporary(terms, labels)?;
            terms.clear();
            terms.push(Factor { lineage: factor.lineage.settled(), ..factor }.into());
        }
        Ok(terms.first().cloned())
    }
}
