//! A fused step. It is linear in each tensor that has arrows, and anything in vectors and numbers.

mod linear;
mod monomials;
mod pass;

use super::{FEW, Factor, Term, Wanted, Work};
use crate::blocks::{Arrow, Elements, Result, Stored, Structure, Total, each_index};
use einsmith_runtime::error::worded;
use einsmith_runtime::executor::seam::Algebra;
use einsmith_runtime::num_complex::Complex64;
use einsmith_runtime::scalar::FloatKind;
use monomials::Inputs;
use smallvec::SmallVec;

/// The values of a formula at so many points, from one buffer for each input.
pub(crate) type Kernel<'k> = &'k dyn Fn(&[&Elements], usize) -> Result<Elements>;

/// The value of a formula if the input at some place is this number, and the others are zero.
pub(crate) type Probe<'k> = &'k dyn Fn(usize, Complex64) -> Complex64;

pub(crate) type FormulaInputs = SmallVec<[FormulaInput; FEW]>;

#[allow(clippy::large_enum_variant, reason = "a box would allocate")]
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
    pub inputs: FormulaInputs,
    /// The labels that the step does not reduce.
    pub kept: &'f [usize],
    /// The type of its values.
    pub float: FloatKind,
    pub zero: fn() -> Total,
    pub kernel: Kernel<'f>,
    /// `explain!` has none.
    pub probe: Option<Probe<'f>>,
}

impl Work<'_> {
    /// The formula's value at each point of its kept labels and of its vectors' labels. It is summed over the others.
    pub(crate) fn formula(&self, formula: &Formula<'_>) -> Result<Option<Term>> {
        let factors = formula.inputs.iter().map(|input| match input {
            FormulaInput::Tensor(factor) => factor.clone().map(without_charge).transpose(),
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
            .map(|pass| self.pass(formula, &inputs, pass, &points).map(Term::from))
            .collect::<Result<Vec<_>>>()?;
        let sum = (!terms.is_empty()).then(|| self.evaluate(&terms, Wanted::of(&points))).transpose()?;
        let summed = present().flat_map(|own| own.1.labels()).copied().filter(|label| !points.contains(label));
        Ok(sum.map(|sum| Term { summed: summed.collect(), ..Factor { lineage, ..sum }.into() }))
    }

    /// The vector of a label's values, along the leg that another input has or was reduced over.
    fn counter(&self, label: usize, inputs: &[FormulaInput]) -> Result<Factor> {
        let tensors = inputs
            .iter()
            .filter_map(|input| if let FormulaInput::Tensor(factor) = input { factor.as_ref() } else { None });
        let mut tensors = tensors.flat_map(|factor| [factor].into_iter().chain(factor.reduced.as_deref()));
        let Some(along) = tensors.find(|factor| factor.labels().contains(&label)) else {
            return Err(worded(format_args!(
                "a `#` name on label `{}` breaks the symmetry, unless its formula has a vector along that label",
                self.label(label)
            )));
        };
        let leg = Term::from(along.clone()).leg(label)?.expect("it has the label").with_arrows(&mut |_| Arrow::Neither);
        let (structure, mut values) = (Structure::full(vec![leg], along.stored.structure.total.zero())?, Vec::new());
        each_index(&structure, &mut |index| values.push(index[0]));
        let values = Elements::of(values).converted(along.stored.float().with_parts(false))?;
        Ok(Factor::new(Stored::new(structure, values), &[label], "a label"))
    }
}

/// A closed network whose total is not zero stores nothing, but a function of it needs its zero.
fn without_charge(factor: Factor) -> Result<Factor> {
    let structure = &factor.stored.structure;
    if structure.is_graded() || structure.table.count() > 0 {
        return Ok(factor);
    }
    let stored =
        Stored::zeros(Structure::full(structure.legs.clone(), structure.total.zero())?, factor.stored.float())?;
    Ok(Factor { stored, ..factor })
}
