//! Products lay a formula's inputs out like its result, with their signs. Its closure then runs along flat buffers.

use super::Formula;
use super::monomials::{Inputs, Monomial};
use crate::blocks::{Elements, Result, Stored, Structure, Total};
use crate::term::{Factor, Lineage, NUMBER, Term, Wanted, Work};
use einsmith_runtime::num_complex::Complex64;
use einsmith_runtime::scalar::FloatKind;
use std::sync::Arc;

impl Work<'_> {
    /// The formula with only these monomials. Each is in one of its inputs, and its others are ones.
    pub(super) fn pass(
        &self,
        formula: &Formula<'_>,
        inputs: &Inputs,
        monomials: &[Monomial],
        points: &[usize],
    ) -> Result<Factor> {
        let present =
            || inputs.factors.iter().enumerate().filter_map(|(place, factor)| Some((place, factor.as_ref()?)));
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
        let name = products.first().map(|own| &own.1).or(legs.first().map(|own| &own.factors[0]));
        let name = name.map_or(NUMBER, |own| own.name);
        let structure = self.common_structure(&legs, vectors.len(), points, formula.zero)?;
        if self.notes.is_none() {
            let ones = |float: FloatKind| {
                let ones = Factor::filled(structure.clone(), points, float.with_parts(false), Complex64::ONE);
                ones.map(|ones| Factor { name, ..ones })
            };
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
            vectors
                .iter()
                .find_map(|vector| vector.leg(label).transpose())
                .unwrap_or_else(|| Err(self.lacks(None, label)))
        };
        Structure::full(points.iter().map(leg).collect::<Result<_>>()?, zero())
    }
}
