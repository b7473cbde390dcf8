//! Plans the terms of a sum, and checks that they fit each other.

use super::{FEW, FEW_TERMS, Factor, Lineage, NUMBER, Term, Work, derived};
use crate::blocks::{AnyLeg, Result, Stored, Structure};
use crate::plan::{Input, Plan, Request, Site, mismatch};
use einsmith_runtime::error::{Error, worded};
use einsmith_runtime::num_complex::Complex64;
use einsmith_runtime::scalar::FloatKind;
use smallvec::SmallVec;
use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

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

impl<'w> Wanted<'w> {
    pub fn of(labels: &'w [usize]) -> Self {
        Self { labels, like: None, is_complex: false, is_twisted: false }
    }
}

pub(super) struct Planned<'t> {
    pub term: Cow<'t, Term>,
    pub plan: Rc<Plan>,
    pub scale: Complex64,
}

/// What has fixed the legs and the total of a sum.
#[derive(Clone, Copy)]
enum Known<'k> {
    Destination(&'k Structure, &'k str),
    Term(&'k Planned<'k>),
}

/// A sum that is certain to fit.
pub(super) struct Checked<'t> {
    pub terms: SmallVec<[Planned<'t>; FEW_TERMS]>,
    /// With the blocks of all terms.
    pub structure: Arc<Structure>,
    pub float: FloatKind,
    pub lineage: Lineage,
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

    /// The leg that `label` stands on, or else a vector.
    fn site(&self, label: usize) -> Site<'static> {
        let carriers =
            self.factors.iter().filter_map(|own| Some((own, own.labels().iter().position(|&own| own == label)?)));
        let (factor, place) = carriers.min_by_key(|own| !own.0.stored.structure.is_graded()).expect("it is broadcast");
        Site(factor.name, factor.labelling.axis(place), factor.is_conjugated)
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

    /// The refusal to broadcast a term along a leg.
    pub(super) fn lacks(&self, term: Option<&Term>, label: usize) -> Error {
        let term = term.map(Term::spelling).filter(|spelling| spelling != NUMBER);
        let (term, label) = (term.map_or("a term".to_owned(), |own| format!("the term of `{own}`")), self.label(label));
        worded(format_args!("{term} lacks the label `{label}`, and a broadcast breaks the symmetry"))
    }

    /// `term` with a vector of ones along each label that it lacks.
    fn broadcast<'t>(&self, term: &'t Term, others: &[Term], wanted: Wanted<'_>) -> Result<Cow<'t, Term>> {
        let mut whole = Cow::Borrowed(term);
        for (place, &label) in wanted.labels.iter().enumerate().filter(|(_, label)| !term.carries(**label)) {
            let known = wanted.like.map(|like| Ok(like.0.legs[place].clone()));
            let leg = known.or_else(|| others.iter().find_map(|other| other.leg(label).transpose())).transpose()?;
            let Some(leg) = leg.filter(|leg| !leg.has_arrows()) else {
                return Err(self.lacks(Some(term), label));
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
        let (mut planned, mut lineage) = (SmallVec::<[Planned<'t>; FEW_TERMS]>::new(), terms[0].sorted().0);
        for term in terms {
            let (term, (own, is_negated)) = (self.broadcast(term, terms, wanted)?, term.sorted());
            let (plan, scale) = (self.plan(&term, wanted)?, if is_negated { -term.scale } else { term.scale });
            let known = wanted.like.map(|(like, name)| Known::Destination(like, name));
            if let Some(known) = known.or(planned.first().map(Known::Term)) {
                self.check_term(&term, &plan.result, wanted.labels, known)?;
            }
            lineage.add(&own);
            planned.push(Planned { term, plan, scale });
        }
        let structure = blocks_of(&planned, wanted.like.map(|like| like.0))?;
        let float = terms[0].factors[0].stored.float().with_parts(wanted.is_complex);
        Ok(Checked { terms: planned, structure, float, lineage })
    }

    /// Compares `term`, whose structure is `own`, with what is `known`.
    fn check_term(&self, term: &Term, own: &Structure, labels: &[usize], known: Known<'_>) -> Result<()> {
        let like = match known {
            Known::Destination(like, _) => like,
            Known::Term(first) => &*first.plan.result,
        };
        let mut differing = labels.iter().zip(like.legs.iter().zip(&own.legs)).filter(|(_, legs)| legs.0 != legs.1);
        if let Some((label, texts)) =
            differing.find_map(|(&label, legs)| Some((label, legs.0.difference_with_arrows(legs.1)?)))
        {
            let site = match known {
                Known::Destination(_, name) => Site(name, None, false),
                Known::Term(first) => first.term.site(label),
            };
            let (sites, place) = ([site, term.site(label)], labels.iter().take_while(|&&own| own != label).count());
            return Err(match [like, own].map(|structure| structure.legs[place].has_arrows()) {
                [first, second] if first == second => mismatch(self.names.of(label), texts, sites),
                [_, second] => worded(format_args!(
                    "label `{}` stands on a leg of {}, but on none elsewhere, which breaks the symmetry",
                    self.label(label),
                    sites[usize::from(second)]
                )),
            });
        }
        if own.total == like.total {
            return Ok(());
        }
        let first = match known {
            // A closed network whose total is not zero is the number 0.
            Known::Term(_) if !own.is_graded() => return Ok(()),
            Known::Destination(..) if !own.is_graded() && like.total == like.total.zero() => return Ok(()),
            Known::Term(first) => first.term.spelling(),
            Known::Destination(_, name) => name.to_owned(),
        };
        let second = term.spelling();
        Err(worded(format_args!("the total charge is {} in `{first}`, but {} in `{second}`", like.total, own.total)))
    }
}

/// The structure of the sum of `terms`, which fit each other and the destination `like`.
fn blocks_of(terms: &[Planned<'_>], like: Option<&Arc<Structure>>) -> Result<Arc<Structure>> {
    let (first, mut others) = (&terms[0].plan.result, terms[1..].iter().map(|own| &own.plan.result));
    if first.is_graded() {
        return others.try_fold(first.clone(), |all, own| derived::union(&all, own));
    }
    let total = match like {
        Some(like) => like.total.clone(),
        None if others.all(|own| own.total == first.total) => first.total.clone(),
        None => first.total.zero(),
    };
    // Functions apply to a vector, and need not take zero to zero.
    let is_full = first.table.size() == first.legs.iter().map(AnyLeg::extent).fold(1, usize::saturating_mul);
    if is_full && total == first.total { Ok(first.clone()) } else { Structure::full(first.legs.clone(), total) }
}
