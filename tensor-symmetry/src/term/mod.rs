//! A statement's values, as sums of products that are not yet computed.
//!
//! Steps only gather factors. So a whole product is planned at once, and every term is checked before any is written.

mod check;
mod derived;
mod evaluate;
mod formula;
mod gradient;
mod lineage;
mod notes;
mod sum;
mod write;

pub(crate) use check::Wanted;
pub(crate) use evaluate::Work;
pub(crate) use formula::{Formula, FormulaInput, FormulaInputs};
pub(crate) use lineage::Lineage;
pub(crate) use notes::Notes;
pub(crate) use sum::Sum;
pub(crate) use write::{Kind, Written};

use crate::blocks::{Elements, Result, Stored, Structure, Total};
use crate::plan::{Grouping, Labelling};
use einsmith_runtime::executor::seam::Pair;
use einsmith_runtime::num_complex::Complex64;
use einsmith_runtime::scalar::FloatKind;
use smallvec::SmallVec;
use std::sync::Arc;

/// So many factors of a product need no allocation.
const FEW: usize = 8;

/// Nor do so many terms of a sum, and so many labels, which `[..]` has.
const FEW_TERMS: usize = 8;
const FEW_LABELS: usize = einsmith_runtime::typed::shared::RUNS;

/// The name of a factor that is no operand's.
const NUMBER: &str = "a number";

/// A tensor under its labels.
#[derive(Clone)]
pub(crate) struct Factor {
    pub stored: Stored,
    pub labelling: Labelling,
    pub is_conjugated: bool,
    /// Whether its odd bras count −1.
    pub is_twisted: bool,
    pub lineage: Lineage,
    /// Its spelling, or that of its first operand.
    pub name: &'static str,
    /// The values that it is a reduction of, whose legs its gradient needs.
    pub reduced: Option<Arc<Self>>,
}

impl Factor {
    pub fn new(stored: Stored, labels: &[usize], name: &'static str) -> Self {
        Self {
            stored,
            labelling: Labelling::plain(labels),
            is_conjugated: false,
            is_twisted: false,
            lineage: Lineage::NONE,
            name,
            reduced: None,
        }
    }

    /// One element for each stored one of `structure`.
    pub fn filled(structure: Arc<Structure>, labels: &[usize], float: FloatKind, value: Complex64) -> Result<Self> {
        let elements = Elements::filled(float, structure.table.size(), value)?;
        Ok(Self::new(Stored::new(structure, elements), labels, NUMBER))
    }

    pub fn number(zero: Total, float: FloatKind, value: Complex64) -> Result<Self> {
        Self::filled(Structure::of_blocks(Vec::new(), zero, [&[][..]])?, &[], float, value)
    }

    pub fn conjugate(&mut self) {
        self.is_conjugated ^= true;
        self.lineage.conjugate();
    }

    fn is_ungrouped(&self) -> bool {
        self.labelling.grouping == Grouping::Plain
    }

    pub fn labels(&self) -> &[usize] {
        &self.labelling.labels
    }
}

/// A scaled product. Its factors stand in the order of their lineages, whatever that of the list.
#[derive(Clone)]
pub(crate) struct Term {
    pub factors: SmallVec<[Factor; FEW]>,
    /// The order that the steps have taken, as in an `Order`.
    pairs: SmallVec<[(usize, usize); FEW]>,
    pub scale: Complex64,
    /// The labels that a formula has summed already.
    summed: Vec<usize>,
}

impl From<Factor> for Term {
    fn from(factor: Factor) -> Self {
        Self { factors: smallvec::smallvec![factor], pairs: SmallVec::new(), scale: Complex64::ONE, summed: Vec::new() }
    }
}

impl Term {
    /// The product of `factors`, for work that picks its own order.
    pub fn unordered(factors: impl Iterator<Item = Factor>) -> Self {
        Self { factors: factors.collect(), pairs: SmallVec::new(), scale: Complex64::ONE, summed: Vec::new() }
    }

    /// The product of two terms, either of which may be zero or a mistake.
    pub fn product(mut first: Result<Option<Self>>, second: Result<Option<Self>>) -> Result<Option<Self>> {
        match (&mut first, second) {
            (Ok(Some(first)), Ok(Some(second))) => first.multiply(second),
            (Ok(_), other @ (Ok(None) | Err(_))) => return other,
            _ => {}
        }
        first
    }

    /// The product of `count` inputs, in the order of a table's rows.
    pub fn of_pairs(
        input: &dyn Fn(usize) -> Result<Option<Self>>,
        count: usize,
        pairs: &[Pair],
    ) -> Result<Option<Self>> {
        fn tensor(
            input: &dyn Fn(usize) -> Result<Option<Term>>,
            count: usize,
            pairs: &[Pair],
            number: usize,
        ) -> Result<Option<Term>> {
            let Some(row) = number.checked_sub(count) else { return input(number) };
            Term::product(
                tensor(input, count, &pairs[..row], pairs[row].0),
                tensor(input, count, &pairs[..row], pairs[row].1),
            )
        }
        tensor(input, count, pairs, count + pairs.len() - 1)
    }

    /// Sums it over labels of these extents. A plan does that, but for those that the term is constant along.
    pub fn sum_over(&mut self, labels: &mut dyn Iterator<Item = (usize, usize)>) {
        let constant = labels.filter(|&(label, _)| !self.carries(label) && !self.summed.contains(&label));
        let count: f64 = constant.map(|(_, extent)| extent as f64).product();
        self.scale_by(count.into());
    }

    /// As a temporary holds it.
    pub fn settled(mut self) -> Self {
        if let [only] = &mut self.factors[..] {
            only.lineage = only.lineage.settled();
        }
        self
    }

    /// Reduces a formula's values over all labels but the first, which are `kept`. `lines` takes them and their number.
    pub fn reduced(self, kept: &[usize], lines: &dyn Fn(&Elements, usize) -> Elements) -> Result<Self> {
        let values = &self.factors[0];
        let (structure, count) =
            (&values.stored.structure, values.labels().iter().filter(|label| kept.contains(label)).count());
        let result = Structure::full(structure.legs[..count].to_vec(), structure.total.clone())?;
        let stored = Stored::from_dense(result.clone(), &lines(&values.stored.to_dense()?, result.table.size()))?;
        let (labelling, reduced) = (Labelling::plain(&values.labels()[..count]), Some(Arc::new(values.clone())));
        Ok(Factor { stored, labelling, reduced, ..values.clone() }.into())
    }

    /// Contracts it with `other`.
    pub fn multiply(&mut self, other: Self) {
        let (own, added, steps) = (self.factors.len(), other.factors.len(), self.pairs.len());
        let first = |number| if number < own { number } else { number + added };
        let second = |number| if number < added { number + own } else { number + own + steps };
        let last = (first(own + steps - 1), second(added + other.pairs.len() - 1));
        self.pairs.iter_mut().for_each(|pair| *pair = (first(pair.0), first(pair.1)));
        self.pairs.extend(other.pairs.iter().map(|pair| (second(pair.0), second(pair.1))).chain([last]));
        self.factors.extend(other.factors);
        self.scale_by(other.scale);
    }

    /// A real scale stays real, even if it is infinite.
    pub fn scale_by(&mut self, scale: Complex64) {
        self.scale = if scale.im == 0.0 && self.scale.im == 0.0 {
            (scale.re * self.scale.re).into()
        } else {
            self.scale * scale
        };
    }

    pub fn conjugate(&mut self) {
        self.factors.iter_mut().for_each(Factor::conjugate);
        self.scale = self.scale.conj();
    }

    pub fn carries(&self, label: usize) -> bool {
        self.factors.iter().any(|factor| factor.labels().contains(&label))
    }

    /// Its one factor, if that is all of it and has these labels.
    fn whole(&self, labels: &[usize]) -> Option<&Factor> {
        let [only] = &self.factors[..] else { return None };
        (self.scale == Complex64::ONE && !only.is_conjugated && !only.is_twisted && only.labels() == labels)
            .then_some(only)
    }
}
