//! Plans the terms of a sum, checks that they fit each other, and adds them up.

use super::{FEW, Factor, Lineage, Notes, Sum, Term};
use crate::blocks::{AnyLeg, Arrow, Elements, Result, Stored, Structure};
use crate::plan::{Input, Names, Plan, Request, Scratch, Site, mismatch};
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::worded;
use einsmith_runtime::num_complex::Complex64;
use einsmith_runtime::scalar::FloatKind;
use smallvec::SmallVec;
use std::cell::RefCell;
use std::rc::Rc;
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

/// What a sum is to be.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'w> {
    /// Distinct. A term that lacks one is broadcast, if the label has no arrow.
    pub labels: &'w [usize],
    /// The legs of the labels and the total, if something has fixed them, and its name.
    pub like: Option<(&'w Arc<Structure>, &'w str)>,
    pub is_complex: bool,
    pub is_twisted: bool,
}

pub(super) struct Planned<'t> {
    term: std::borrow::Cow<'t, Term>,
    plan: Rc<Plan>,
    scale: Complex64,
}

/// A sum that is certain to fit.
pub(super) struct Checked<'t> {
    terms: SmallVec<[Planned<'t>; 2]>,
    /// With the blocks of all terms.
    pub structure: Arc<Structure>,
    pub float: FloatKind,
    pub lineage: Lineage,
}

/// Refuses unequal legs. `names` spells the label on each axis.
pub(crate) fn check_alike(tensors: [(&[AnyLeg], &str); 2], names: &dyn Fn(usize) -> Option<String>) -> Result<()> {
    let differing = tensors[0].0.iter().zip(tensors[1].0).enumerate().filter(|(_, legs)| legs.0 != legs.1);
    match { differing }.find_map(|(axis, legs)| Some((axis, legs.0.difference_with_arrows(legs.1)?))) {
        Some((axis, texts)) => {
            let label = names(axis);
            let sites = tensors.map(|(_, name)| Site(name, label.is_none().then_some(axis), false));
            Err(mismatch(label, texts, sites))
        }
        None => Ok(()),
    }
}

impl Term {
    /// Its lineage, and whether its list of factors has the opposite sign.
    pub(super) fn sorted(&self) -> (Lineage, bool) {
        let (mut lineage, is_falling) = (Lineage::NONE, self.factors.iter().any(|factor| factor.lineage.is_falling()));
        let is_negated =
            self.factors.iter().fold(false, |sign, factor| sign ^ lineage.multiply(&factor.lineage, is_falling));
        (lineage, is_negated)
    }

    pub(super) fn is_complex(&self) -> bool {
        self.scale.im != 0.0 || self.factors.iter().any(|factor| factor.stored.float().is_complex())
    }

    /// The operand that brings `label`, or else the first.
    fn name(&self, label: Option<usize>) -> &'static str {
        let carrier = self.factors.iter().find(|factor| label.is_some_and(|label| factor.labels().contains(&label)));
        carrier.unwrap_or(&self.factors[0]).name
    }

    fn spelling(&self) -> String {
        let each = |factor: &Factor| {
            if factor.is_conjugated { format!("conj({})", factor.name) } else { factor.name.to_owned() }
        };
        Vec::from_iter(self.factors.iter().map(each)).join(" * ")
    }

    /// The leg of `label` in the first factor that has it.
    pub(crate) fn leg(&self, label: usize) -> Result<Option<AnyLeg>> {
        let place = |factor: &'_ Factor| factor.labels().iter().position(|&own| own == label);
        let Some((factor, place)) = self.factors.iter().find_map(|factor| Some((factor, place(factor)?))) else {
            return Ok(None);
        };
        Ok(Some(factor.labelling.split(&factor.stored.structure.legs, factor.name)?.swap_remove(place)))
    }
}

impl Work<'_> {
    pub(crate) fn label(&self, label: usize) -> String {
        self.names.of(label).unwrap_or_default()
    }

    fn plan(&self, term: &Term, wanted: Wanted<'_>) -> Result<Rc<Plan>> {
        let inputs = SmallVec::<[_; FEW]>::from_iter(term.factors.iter().map(|factor| Input {
            structure: &factor.stored.structure,
            labelling: &factor.labelling,
            is_complex: factor.stored.float().is_complex(),
            is_conjugated: factor.is_conjugated,
            is_twisted: factor.is_twisted,
            name: factor.name,
        }));
        let (pairs, Wanted { labels, is_complex, is_twisted, .. }) =
            (self.is_ordered.then_some(&term.pairs[..]), wanted);
        Plan::of(&Request { inputs: &inputs, pairs, output: labels, is_complex, is_twisted }, self.names)
    }

    /// `term` with a vector of ones along each label that it lacks.
    fn broadcast<'t>(&self, term: &'t Term, others: &[Term], wanted: Wanted<'_>) -> Result<std::borrow::Cow<'t, Term>> {
        let mut whole = std::borrow::Cow::Borrowed(term);
        for (place, &label) in wanted.labels.iter().enumerate().filter(|(_, label)| !term.carries(**label)) {
            let known = wanted.like.map(|like| Ok(like.0.legs[place].clone()));
            let leg = known.or_else(|| others.iter().find_map(|other| other.leg(label).transpose())).transpose()?;
            let Some(leg) = leg.filter(|leg| leg.simples().iter().all(|leg| leg.arrow == Arrow::Neither)) else {
                let (term, label) = (term.spelling(), self.label(label));
                return Err(worded(format_args!(
                    "the term of `{term}` lacks the label `{label}`, and a broadcast breaks the symmetry"
                )));
            };
            let Stored { structure, elements } = &term.factors[0].stored;
            let along = Structure::full(vec![leg], structure.total.zero())?;
            whole
                .to_mut()
                .multiply(Factor::filled(along, &[label], elements.float().with_parts(false), Complex64::ONE)?.into());
        }
        Ok(whole)
    }

    /// `terms` are not empty.
    pub(super) fn check<'t>(&self, terms: &'t [Term], wanted: Wanted<'_>) -> Result<Checked<'t>> {
        let wanted = Wanted { is_complex: wanted.is_complex || terms.iter().any(Term::is_complex), ..wanted };
        let (mut planned, mut lineage) = (SmallVec::<[Planned<'t>; 2]>::new(), terms[0].sorted().0);
        for term in terms {
            let (term, (own, is_negated)) = (self.broadcast(term, terms, wanted)?, term.sorted());
            let (plan, scale) = (self.plan(&term, wanted)?, if is_negated { -term.scale } else { term.scale });
            match (wanted.like, planned.first()) {
                (Some((like, name)), _) => {
                    self.check_term(&term, &plan.result, wanted.labels, like, &|_| name.to_owned())?
                }
                (_, Some(first)) => {
                    let name = |label: Option<usize>| {
                        label.map_or_else(|| first.term.spelling(), |_| first.term.name(label).to_owned())
                    };
                    self.check_term(&term, &plan.result, wanted.labels, &first.plan.result, &name)?;
                }
                _ => {}
            }
            lineage.add(&own);
            planned.push(Planned { term, plan, scale });
        }
        let mut structure = planned[0].plan.result.clone();
        if structure.is_graded() {
            structure = planned[1..].iter().try_fold(structure, |all, own| all.union(&own.plan.result))?;
        } else if structure.table.size() < structure.legs.iter().map(AnyLeg::extent).fold(1, usize::saturating_mul) {
            // Functions apply to a vector, and need not take zero to zero.
            structure = Structure::full(structure.legs.clone(), structure.total.clone())?;
        }
        let float = terms[0].factors[0].stored.float().with_parts(wanted.is_complex);
        Ok(Checked { terms: planned, structure, float, lineage })
    }

    fn check_term(
        &self,
        term: &Term,
        own: &Structure,
        labels: &[usize],
        like: &Structure,
        name: &dyn Fn(Option<usize>) -> String,
    ) -> Result<()> {
        if let Some(place) = (0..labels.len()).find(|&place| own.legs[place] != like.legs[place]) {
            let (label, other) = (labels[place], name(Some(labels[place])));
            let legs = [(&like.legs[place..=place], &*other), (&own.legs[place..=place], term.name(Some(label)))];
            return check_alike(legs, &|_| self.names.of(label));
        }
        // A closed network of any other total is zero.
        if own.total != like.total && own.is_graded() {
            let (first, second) = (name(None), term.spelling());
            return Err(worded(format_args!(
                "the total charge is {} in `{first}`, but {} in `{second}`",
                like.total, own.total
            )));
        }
        Ok(())
    }

    /// Writes the sum to `elements`, which have the blocks of `structure`, or adds it. After an error they are as they were.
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
        let mut apart = Vec::new();
        for own in sum.terms.iter().filter(|own| !is_direct(own)) {
            let mut result = Stored::zeros(own.plan.result.clone(), sum.float)?;
            run(own, (result.elements_mut(), false));
            apart.push(result);
        }
        let is_overwritten = !accumulates && apart.len() < sum.terms.len();
        match Arc::get_mut(elements).filter(|own| own.float() == sum.float) {
            Some(own) if is_overwritten => own.resize(structure.table.size())?,
            _ if accumulates => {}
            _ => *elements = Arc::new(Elements::zeros(sum.float, structure.table.size())?),
        }
        let elements = Arc::make_mut(elements);
        for own in sum.terms.iter().filter(is_direct) {
            run(own, (elements, std::mem::replace(&mut accumulates, true)));
        }
        apart.iter().for_each(|own| own.add_to(&structure.table, elements));
        Ok(())
    }

    /// The sum of `terms`, of which there is one at least, as one tensor.
    pub(crate) fn evaluate(&self, terms: &[Term], wanted: Wanted<'_>) -> Result<Factor> {
        if let [only] = terms
            && only.is_plain(wanted.labels)
            && (wanted.like.is_none() && !wanted.is_twisted && (only.is_complex() || !wanted.is_complex))
        {
            return Ok(only.factors[0].clone());
        }
        let sum = self.check(terms, wanted)?;
        let mut stored = Stored::new(sum.structure.clone(), Elements::empty(sum.float));
        self.run(&sum, &sum.structure, &mut stored.elements, false)?;
        let factor = Factor { lineage: sum.lineage, ..Factor::new(stored, wanted.labels, terms[0].factors[0].name) };
        self.notes.inspect(|notes| notes.borrow_mut().made(&factor));
        Ok(factor)
    }

    /// The same, with those of `labels` that some term has.
    pub(crate) fn temporary(&self, terms: &[Term], labels: &[usize]) -> Result<Factor> {
        let is_first = |&place: &usize| !labels[..place].contains(&labels[place]);
        let distinct = (0..labels.len()).filter(is_first).map(|place| labels[place]);
        let labels =
            SmallVec::<[_; FEW]>::from_iter(distinct.filter(|&label| terms.iter().any(|term| term.carries(label))));
        self.evaluate(terms, Wanted::of(&labels))
    }

    /// What `sum` holds, as one term. Several are added up first, and so is a product if it must be `computed`.
    pub(crate) fn single(&self, sum: &RefCell<Sum>, labels: &[usize], is_computed: bool) -> Result<Option<Term>> {
        let mut sum = sum.borrow_mut();
        let terms = sum.0.as_mut().map_err(|error| error.clone())?;
        if terms.len() > 1 || is_computed && !terms.is_empty() {
            let factor = self.temporary(terms, labels)?;
            terms.clear();
            terms.push(Factor { lineage: factor.lineage.settled(), ..factor }.into());
        }
        Ok(terms.first().cloned())
    }
}

impl<'w> Wanted<'w> {
    pub fn of(labels: &'w [usize]) -> Self {
        Self { labels, like: None, is_complex: false, is_twisted: false }
    }
}
