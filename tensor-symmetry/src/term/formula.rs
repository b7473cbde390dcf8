//! A fused step. It is linear in each tensor that has arrows, and anything in vectors and numbers.
//!
//! Products lay all inputs out like the result, with their signs. The step's closure then runs along flat buffers.

use super::evaluate::{Wanted, Work};
use super::{Factor, Lineage, Term};
use crate::blocks::{Arrow, Elements, Result, Stored, Structure, Total, each_index};
use einsmith_runtime::error::worded;
use einsmith_runtime::executor::seam::Algebra;
use einsmith_runtime::num_complex::Complex64;
use einsmith_runtime::scalar::FloatKind;
use std::sync::Arc;

/// The values of a formula at so many points, from one buffer for each input.
pub(crate) type Kernel<'k> = &'k dyn Fn(&[&Elements], usize) -> Result<Elements>;

pub(crate) enum FormulaInput {
    /// `None` is zero.
    Tensor(Option<Factor>),
    /// The value of this label.
    Counter(usize),
}

impl From<Option<Term>> for FormulaInput {
    /// The term is one factor.
    fn from(term: Option<Term>) -> Self {
        Self::Tensor(term.map(|mut term| term.factors.swap_remove(0)))
    }
}

pub(crate) struct Formula<'f> {
    pub algebra: &'static Algebra,
    /// The element that the step replaces comes last.
    pub inputs: Vec<FormulaInput>,
    /// The labels that the step does not reduce.
    pub kept: &'f [usize],
    /// The type of its values.
    pub float: FloatKind,
    pub zero: fn() -> Total,
    pub kernel: Kernel<'f>,
}

/// The inputs with arrows that one term multiplies, and whether it conjugates each.
type Monomial = Vec<(usize, bool)>;

/// The most terms that multiplying a formula out may give.
const MOST_MONOMIALS: usize = 1 << 12;

struct Inputs {
    factors: Vec<Option<Factor>>,
    /// The ones that the order of odd factors gives a −1.
    are_negated: Vec<bool>,
}

impl Inputs {
    fn place(&self, algebra: &Algebra) -> Option<usize> {
        match *algebra {
            Algebra::Read(place) => Some(place),
            Algebra::Old => Some(self.factors.len() - 1),
            _ => None,
        }
    }

    /// Visits each input that `algebra` is linear in, and whether it is conjugated.
    fn each(&self, algebra: &Algebra, is_conjugated: bool, visit: &mut dyn FnMut(usize, bool)) {
        match algebra {
            Algebra::Conj(inner) => self.each(inner, !is_conjugated, visit),
            Algebra::Added(inner) => self.each(inner, is_conjugated, visit),
            Algebra::Sum(parts) | Algebra::Product(parts) => {
                parts.iter().for_each(|part| self.each(part, is_conjugated, visit))
            }
            leaf => self.place(leaf).into_iter().for_each(|place| visit(place, is_conjugated)),
        }
    }

    fn is_graded(&self, place: usize) -> bool {
        self.factors[place].as_ref().is_some_and(|factor| factor.stored.structure.is_graded())
    }

    fn monomials(&self, algebra: &Algebra, is_conjugated: bool) -> Result<Vec<Monomial>> {
        let mut all = match (algebra, self.place(algebra)) {
            (_, Some(place)) if self.factors[place].is_none() => Vec::new(),
            (_, Some(place)) if self.is_graded(place) => vec![vec![(place, is_conjugated)]],
            (Algebra::Conj(inner), _) => self.monomials(inner, !is_conjugated)?,
            (Algebra::Added(inner), _) => self.monomials(inner, is_conjugated)?,
            (Algebra::Sum(terms), _) => {
                terms.iter().map(|term| self.monomials(term, is_conjugated)).collect::<Result<Vec<_>>>()?.concat()
            }
            (Algebra::Product(factors), _) => {
                factors.iter().try_fold(vec![Vec::new()], |earlier: Vec<Monomial>, factor| {
                    let later = self.monomials(factor, is_conjugated)?;
                    if earlier.len() * later.len() > MOST_MONOMIALS {
                        return Err(worded(format_args!(
                            "a formula multiplies out to over {MOST_MONOMIALS} terms: split it with `let`"
                        )));
                    }
                    Ok(earlier
                        .iter()
                        .flat_map(|first| later.iter().map(move |second| [&first[..], second].concat()))
                        .collect())
                })?
            }
            _ => vec![Vec::new()],
        };
        all.sort();
        all.dedup();
        Ok(all)
    }

    /// The lineage of `algebra`, and inputs whose negation negates it if it has odd factors. Sorts those factors.
    fn sort(&mut self, algebra: &Algebra, is_conjugated: bool, is_falling: bool) -> (Lineage, Vec<usize>) {
        match (algebra, self.place(algebra)) {
            (_, Some(place)) => (self.lineage(place, is_conjugated), vec![place]),
            (Algebra::Conj(inner), _) => self.sort(inner, !is_conjugated, is_falling),
            (Algebra::Added(inner), _) => self.sort(inner, is_conjugated, is_falling),
            (Algebra::Sum(terms), _) => {
                let filled = terms.iter().filter(|term| !matches!(term, Algebra::Sum([])));
                let each = Vec::from_iter(filled.map(|term| self.sort(term, is_conjugated, is_falling)));
                let added = each.into_iter().reduce(|(mut lineage, handles), (other, more)| {
                    lineage.add(&other);
                    (lineage, [handles, more].concat())
                });
                added.unwrap_or((Lineage::NONE, Vec::new()))
            }
            (Algebra::Product(factors), _) => {
                let (mut lineage, mut handles) = (Lineage::NONE, Vec::new());
                for factor in *factors {
                    let (later, mut own) = self.sort(factor, is_conjugated, is_falling);
                    own.sort_unstable();
                    own.dedup();
                    if lineage.multiply(&later, is_falling) {
                        own.iter().for_each(|&place| self.are_negated[place] ^= true);
                    }
                    handles = if later.has_odd() { own } else { handles };
                }
                (lineage, handles)
            }
            _ => (Lineage::NONE, Vec::new()),
        }
    }

    fn lineage(&self, place: usize, is_conjugated: bool) -> Lineage {
        let mut lineage = self.factors[place].as_ref().map_or(Lineage::NONE, |factor| factor.lineage);
        if is_conjugated {
            lineage.conjugate();
        }
        lineage
    }

    /// An input as a term of its own, whose order is settled.
    fn term(&self, place: usize, is_conjugated: bool) -> Term {
        let mut term =
            Term::from(Factor { lineage: Lineage::NONE, ..self.factors[place].clone().expect("it is not zero") });
        if is_conjugated {
            term.conjugate();
        }
        term.scale = if self.are_negated[place] { -Complex64::ONE } else { Complex64::ONE };
        term
    }
}

impl Work<'_> {
    /// The formula's value at each point of its kept labels and of its vectors' labels. It is summed over the others.
    pub(crate) fn formula(&self, formula: Formula<'_>) -> Result<Option<Term>> {
        let factors = formula.inputs.iter().map(|input| match input {
            FormulaInput::Tensor(factor) => Ok(factor.clone()),
            FormulaInput::Counter(label) => self.counter(*label, &formula.inputs).map(Some),
        });
        let mut inputs =
            Inputs { factors: factors.collect::<Result<_>>()?, are_negated: vec![false; formula.inputs.len()] };
        let (mut is_linear, mut is_falling) = (vec![false; inputs.factors.len()], false);
        inputs.each(formula.algebra, false, &mut |place, is_conjugated| {
            is_linear[place] = true;
            is_falling |= inputs.lineage(place, is_conjugated).is_falling();
        });
        if let Some(place) = (0..is_linear.len()).find(|&place| inputs.is_graded(place) && !is_linear[place]) {
            let name = inputs.factors[place].as_ref().map_or("", |factor| factor.name);
            return Err(worded(format_args!("a function of the elements of `{name}` breaks the symmetry")));
        }
        let mut lineage = inputs.sort(formula.algebra, false, is_falling).0;
        inputs.factors.iter().flatten().for_each(|factor| lineage.include(&factor.lineage));

        let present = || (0..inputs.factors.len()).filter_map(|place| Some((place, inputs.factors[place].as_ref()?)));
        let mut points = Vec::from_iter(
            formula.kept.iter().copied().filter(|label| present().any(|own| own.1.labels().contains(label))),
        );
        for &label in present().filter(|own| !inputs.is_graded(own.0)).flat_map(|own| own.1.labels()) {
            points.extend((!points.contains(&label)).then_some(label));
        }
        let monomials = inputs.monomials(formula.algebra, false)?;
        let is_one_pass = monomials
            .iter()
            .all(|own| own.len() == 1 && monomials.iter().filter(|other| other[0].0 == own[0].0).count() == 1);
        let passes = monomials.chunks(if is_one_pass { monomials.len().max(1) } else { 1 });
        let terms = passes
            .map(|pass| self.pass(&formula, &inputs, pass, &points).map(Term::from))
            .collect::<Result<Vec<_>>>()?;
        let sum = (!terms.is_empty()).then(|| self.evaluate(&terms, Wanted::of(&points))).transpose()?;
        let summed = present().flat_map(|own| own.1.labels()).copied().filter(|label| !points.contains(label));
        Ok(sum.map(|sum| Term { summed: summed.collect(), ..Factor { lineage, ..sum }.into() }))
    }

    /// The vector of a label's values, along the leg that another input has.
    fn counter(&self, label: usize, inputs: &[FormulaInput]) -> Result<Factor> {
        let tensors = inputs
            .iter()
            .filter_map(|input| if let FormulaInput::Tensor(factor) = input { factor.as_ref() } else { None });
        let Some(along) = { tensors }.find(|factor| factor.labels().contains(&label)) else {
            return Err(worded(format_args!(
                "the value of label `{}` needs a vector along it in the same formula",
                self.label(label)
            )));
        };
        let leg = Term::from(along.clone()).leg(label)?.expect("it has the label").with_arrows(&mut |_| Arrow::Neither);
        let (structure, mut values) = (Structure::full(vec![leg], along.stored.structure.total.zero())?, Vec::new());
        each_index(&structure, &mut |index| values.push(index[0]));
        let values = Elements::of(values).converted(along.stored.float().with_parts(false))?;
        Ok(Factor::new(Stored::new(structure, values), &[label], "a label"))
    }

    /// The formula with only these monomials. Each is in one of its inputs, and its others are ones.
    fn pass(&self, formula: &Formula<'_>, inputs: &Inputs, monomials: &[Monomial], points: &[usize]) -> Result<Factor> {
        let present =
            || inputs.factors.iter().enumerate().filter_map(|(place, factor)| Some((place, factor.as_ref()?)));
        let name = present().next().map_or("a number", |first| first.1.name);
        let (mut columns, mut products) = (vec![None; inputs.factors.len()], Vec::new());
        let vectors = Vec::from_iter(present().map(|own| own.0).filter(|&place| !inputs.is_graded(place)));
        let mut legs = Vec::from_iter(vectors.iter().map(|&place| inputs.term(place, false)));
        for monomial in monomials.iter().filter(|monomial| !monomial.is_empty()) {
            let mut factors = monomial.iter().map(|&(place, is_conjugated)| inputs.term(place, is_conjugated));
            let mut product = factors.next().expect("it is not empty");
            factors.for_each(|factor| product.multiply(factor));
            let is_complex = |own: &&(usize, bool)| {
                inputs.factors[own.0].as_ref().is_some_and(|own| own.stored.float().is_complex())
            };
            products.push((
                *monomial.iter().find(is_complex).unwrap_or(&monomial[0]),
                self.spread(product, &legs, points)?,
            ));
        }
        legs.extend(products.iter().map(|own| Term::from(own.1.clone())));
        let structure = self.common_structure(&legs, vectors.len(), points, formula.zero)?;
        if self.notes.is_none() {
            let ones =
                |float: FloatKind| Factor::filled(structure.clone(), points, float.with_parts(false), Complex64::ONE);
            for &(place, _) in monomials.iter().filter(|monomial| monomial.len() > 1).flatten() {
                columns[place] = Some(ones(formula.float)?.stored.elements);
            }
            for ((place, is_conjugated), product) in products {
                // The closure conjugates it again.
                let mut stored = product.stored.within(&structure)?;
                if is_conjugated && stored.float().is_complex() {
                    stored.elements_mut().conjugate();
                }
                columns[place] = Some(stored.elements);
            }
            for (&place, vector) in vectors.iter().zip(legs) {
                let mut spread = vector;
                if spread.factors[0].labels() != points || structure.is_graded() {
                    spread.multiply(ones(spread.factors[0].stored.float())?.into());
                }
                columns[place] =
                    Some(self.evaluate(&[spread], Wanted::of(points))?.stored.within(&structure)?.elements);
            }
        }
        let size = if self.notes.is_none() { structure.table.size() } else { 0 };
        let zeros = Elements::zeros(formula.float, if columns.iter().any(Option::is_none) { size } else { 0 })?;
        let values =
            (formula.kernel)(&Vec::from_iter(columns.iter().map(|own| own.as_deref().unwrap_or(&zeros))), size)?;
        let made = Factor::new(Stored::new(structure, values), points, name);
        self.notes.inspect(|notes| notes.borrow_mut().pass("map", present().map(|own| own.1), &made));
        Ok(made)
    }

    /// `product` at the points. It is constant along those that only `vectors` have.
    fn spread(&self, product: Term, vectors: &[Term], points: &[usize]) -> Result<Factor> {
        let mut terms = vec![product];
        for vector in vectors.iter().map(|vector| &vector.factors[0]) {
            if vector.labels().iter().any(|&label| !terms[0].carries(label)) {
                terms[0].multiply(self.ones_like(vector)?.into());
            }
        }
        self.evaluate(&terms, Wanted::of(points))
    }

    fn ones_like(&self, vector: &Factor) -> Result<Factor> {
        let ones = Factor::filled(
            vector.stored.structure.clone(),
            &[],
            vector.stored.float().with_parts(false),
            Complex64::ONE,
        )?;
        Ok(Factor { stored: ones.stored, lineage: Lineage::NONE, ..vector.clone() })
    }

    /// The blocks of the points: those of the products, which follow the first `vectors` of `terms`, or else all.
    fn common_structure(
        &self,
        terms: &[Term],
        vectors: usize,
        points: &[usize],
        zero: fn() -> Total,
    ) -> Result<Arc<Structure>> {
        let (vectors, products) = terms.split_at(vectors);
        if let [first, others @ ..] = products {
            let structure = &first.factors[0].stored.structure;
            let is_alike = others.iter().all(|other| other.factors[0].stored.structure == *structure);
            return if is_alike {
                Ok(structure.clone())
            } else {
                Ok(self.check(products, Wanted::of(points))?.structure)
            };
        }
        if let Some(whole) =
            vectors.iter().find(|vector| vector.factors[0].labels() == points && vector.factors[0].is_ungrouped())
        {
            return Ok(whole.factors[0].stored.structure.clone());
        }
        let leg = |&label: &usize| {
            let message = || {
                worded(format_args!(
                    "a term lacks the label `{}`, and a broadcast breaks the symmetry",
                    self.label(label)
                ))
            };
            vectors.iter().find_map(|vector| vector.leg(label).transpose()).unwrap_or_else(|| Err(message()))
        };
        Structure::full(points.iter().map(leg).collect::<Result<_>>()?, zero())
    }
}
