//! Multiplies a formula out in the inputs that have arrows, and finds the signs of their order.

use crate::blocks::Result;
use crate::term::{Factor, Lineage, Term};
use einsmith_runtime::error::worded;
use einsmith_runtime::executor::seam::Algebra;
use einsmith_runtime::num_complex::Complex64;

/// The inputs with arrows that one term multiplies, and whether it conjugates each.
pub(super) type Monomial = Vec<(usize, bool)>;

/// The most terms that multiplying a formula out may give.
const MOST_MONOMIALS: usize = 1 << 12;

pub(super) struct Inputs {
    pub factors: Vec<Option<Factor>>,
    /// The ones that the order of odd factors gives a −1.
    pub are_negated: Vec<bool>,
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
    pub fn each(&self, algebra: &Algebra, is_conjugated: bool, visit: &mut dyn FnMut(usize, bool)) {
        match algebra {
            Algebra::Conj(inner) => self.each(inner, !is_conjugated, visit),
            Algebra::Added(inner) => self.each(inner, is_conjugated, visit),
            Algebra::Sum(parts) | Algebra::Product(parts) => {
                parts.iter().for_each(|part| self.each(part, is_conjugated, visit))
            }
            leaf => self.place(leaf).into_iter().for_each(|place| visit(place, is_conjugated)),
        }
    }

    pub fn is_graded(&self, place: usize) -> bool {
        self.factors[place].as_ref().is_some_and(|factor| factor.stored.structure.is_graded())
    }

    pub fn monomials(&self, algebra: &Algebra, is_conjugated: bool) -> Result<Vec<Monomial>> {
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
    pub fn sort(&mut self, algebra: &Algebra, is_conjugated: bool, is_falling: bool) -> (Lineage, Vec<usize>) {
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

    pub fn lineage(&self, place: usize, is_conjugated: bool) -> Lineage {
        let mut lineage = self.factors[place].as_ref().map_or(Lineage::NONE, |factor| factor.lineage);
        if is_conjugated {
            lineage.conjugate();
        }
        lineage
    }

    /// An input as a term of its own, whose order is settled.
    pub fn term(&self, place: usize, is_conjugated: bool) -> Term {
        let mut term =
            Term::from(Factor { lineage: Lineage::NONE, ..self.factors[place].clone().expect("it is not zero") });
        if is_conjugated {
            term.conjugate();
        }
        term.scale = if self.are_negated[place] { -Complex64::ONE } else { Complex64::ONE };
        term
    }
}
