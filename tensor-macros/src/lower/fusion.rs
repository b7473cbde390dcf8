//! Terms that share their labels, as one pass over the destination.

use super::formula::Planned;
use super::product::divides_early;
use super::{Lowering, Purpose};
use crate::ast::{Assignment, Target};
use crate::checked::{Factor, Leaf, Product, all_factors, leaves_in, open_labels};
use crate::program::{Formula, Holds, Input, Output, Source, Step, TensorId, Write};
use einsmith_plan::Label;
use einsmith_plan::steps::{MatrixFunction, Operation, Reduction};
use proc_macro2::Span;
use syn::Result;

/// A term, and the steps that make the temporaries which it reads.
struct Part {
    before: Vec<Step>,
    planned: Planned,
    reads_destination: bool,
}

impl Lowering<'_> {
    /// Whether `terms` hold more than sums and products of views, or take fewer passes when fused.
    pub(super) fn fuses(&self, terms: &[Product]) -> bool {
        let statement = self.statement;
        if statement.multiplies() || statement.scatters() || terms.iter().any(|term| !self.is_polynomial(&term.factors))
        {
            return true;
        }
        let is_directed = !statement.hints.order.is_empty()
            || statement.hints.sizes.is_some()
            || statement.resources.backend.is_some();
        let pointwise: Vec<_> = terms.iter().filter(|term| self.summed(term).is_empty()).collect();
        let gains = |term: &Product| {
            let leaves = leaves_in(&term.factors).operands;
            // The first pair of an outer product is much smaller than the result.
            let axes: usize = leaves.iter().map(|&leaf| self.tensors[TensorId(leaf)].labels.len()).sum();
            let (operands, is_outer) = (leaves.len(), axes == term.open.len());
            let is_pointwise = self.summed(term).is_empty();
            !self.is_product(&term.factors)
                || is_pointwise && (operands > 2 && !is_outer || operands > 1 && self.reads_destination(&term.factors))
                || !is_pointwise && self.streams(term)
        };
        let fits = |term: &Product| self.labels_in(&term.factors).len() <= crate::limits::MAX_RANK;
        self.purpose == Purpose::Value
            && !is_directed
            && terms.iter().all(|term| self.summed(term).is_empty() || !divides_early(&term.factors))
            && (pointwise.len() > 1 || terms.iter().any(|term| gains(term) && fits(term)))
    }

    /// Whether `terms` are multiples of single views, with four axes or more, and not all in the destination's order.
    pub(super) fn adds_permutations(&self, terms: &[Product]) -> bool {
        let (left, statement) = (&self.tensors[self.destination].labels, self.statement);
        let leaves: Vec<_> = terms.iter().map(|term| leaves_in(&term.factors).operands).collect();
        let is_view = |term: &Product| {
            self.is_product(&term.factors)
                && self.summed(term).is_empty()
                && !self.reads_destination(&term.factors)
                && !divides_early(&term.factors)
        };
        left.len() >= 4
            && self.purpose == Purpose::Value
            && !statement.scatters()
            && !statement.multiplies()
            && terms.iter().all(is_view)
            && leaves.iter().all(|own| own.len() == 1)
            && leaves.iter().any(|own| !self.tensors[TensorId(own[0])].labels.is_sorted())
    }

    /// Whether `factors` are sums, with equal labels, and products of views and scalars.
    fn is_polynomial(&self, factors: &[Factor]) -> bool {
        all_factors(factors).into_iter().all(|factor| match factor {
            Factor::Sum(terms) => terms.iter().all(|term| term.open.len() == open_labels(terms).len()),
            Factor::Group(_) => true,
            other => self.is_product(std::slice::from_ref(other)),
        })
    }

    /// Whether `factors` are a product of views and scalars.
    pub(super) fn is_product(&self, factors: &[Factor]) -> bool {
        all_factors(factors).into_iter().all(|factor| match factor {
            Factor::Leaf(leaf) => self.statement.operands.get(leaf.index).is_none_or(|operand| {
                let is_differentiated = self.purpose == Purpose::Gradient && super::may_repeat(&operand.axes);
                operand.axes.iter().all(|axis| axis.is_view()) && !is_differentiated
            }),
            other => matches!(other, Factor::Stage(_) | Factor::Group(_)),
        })
    }

    /// Whether a product of views would need a temporary as large as all its loops, pair by pair.
    pub(super) fn streams(&self, term: &Product) -> bool {
        let (operands, labels) = (leaves_in(&term.factors).operands, self.labels_in(&term.factors).len());
        let full = operands.iter().filter(|&&operand| self.tensors[TensorId(operand)].labels.len() == labels);
        operands.len() > 2 && full.count() > 1
    }

    /// Adds the steps of a statement whose destination is not borrowed under another spelling.
    pub(super) fn fused_statement(&mut self, terms: &[Product], write: Write) -> Result<()> {
        let (output, span) = (Output { tensor: self.destination, write }, self.statement.span);
        let (operation, span) = match self.statement.target {
            Target::Existing(_, Assignment::Multiply) => (Operation::Multiply, span),
            Target::Existing(_, Assignment::Divide(span)) => (Operation::Divide, span),
            _ => return self.sum_into(terms, output),
        };
        let formula = Formula::Old(None).then(operation, span, [self.formula(terms)?]);
        self.store(formula, output)
    }

    /// Adds the steps that write the sum of `terms`: one pass for all that sum nothing, and then the products.
    pub(super) fn sum_into(&mut self, terms: &[Product], mut output: Output) -> Result<()> {
        let is_destination = output.tensor == self.destination;
        let scatters = is_destination && self.statement.scatters();
        let readers = terms.iter().filter(|term| is_destination && self.reads_destination(&term.factors)).count();
        let (mut pointwise, mut others) = (Vec::new(), Vec::new());
        for term in terms {
            let (start, reads_destination) =
                (self.steps.len(), is_destination && self.reads_destination(&term.factors));
            let planned = self.plan(term)?;
            // A matrix function may refuse its argument, which it must do before anything is written.
            let may_refuse =
                Step::flatten(&self.steps[start..]).iter().any(|step| matches!(step, Step::Matrices { .. }));
            let is_direct = !scatters
                && match &planned {
                    Planned::Pointwise(_) => false,
                    Planned::Product(_) => !reads_destination || readers == 1,
                    Planned::Reduced(..) => !reads_destination,
                    Planned::Matrices((function, _), sides, _) => {
                        let own = if *function == MatrixFunction::Determinant { sides.batch() } else { &sides.labels };
                        let is_alone = terms.len() == 1 && self.purpose == Purpose::Value;
                        is_alone && !reads_destination && self.tensors[output.tensor].labels.len() == own.len()
                    }
                };
            if is_direct {
                let before = if may_refuse { Vec::new() } else { self.steps.split_off(start) };
                others.push(Part { before, planned, reads_destination });
            } else {
                pointwise.push((term, self.read(planned, term)?, reads_destination));
            }
        }
        // The kernels for one or two views are compiled already.
        if let [(term, _, false)] = pointwise[..]
            && !scatters
            && self.is_product(&term.factors)
            && self.summed(term).is_empty()
            && leaves_in(&term.factors).operands.len() <= 2
        {
            others.insert(
                0,
                Part { before: Vec::new(), planned: Planned::Product(term.clone()), reads_destination: false },
            );
            pointwise.clear();
        }
        let (first, later): (Vec<_>, Vec<_>) = others.into_iter().partition(|part| part.reads_destination);
        let formulas: Vec<_> = pointwise.into_iter().map(|part| part.1).collect();
        let fused = (!formulas.is_empty()).then(|| Planned::Pointwise(Formula::sum(formulas, terms[0].span)));
        let fused = fused.map(|planned| Part { before: Vec::new(), planned, reads_destination: false });
        for part in first.into_iter().chain(fused).chain(later) {
            self.steps.extend(part.before);
            self.write(part.planned, output, terms[0].span)?;
            output.write = Write::Accumulate;
        }
        Ok(())
    }

    pub(super) fn write(&mut self, planned: Planned, output: Output, span: Span) -> Result<()> {
        let steps = match planned {
            Planned::Pointwise(formula) => return self.store(formula, output),
            Planned::Product(product) => self.term(&product, output)?,
            Planned::Reduced(labels, formula) => {
                vec![self.reduction(output, &labels, (Reduction::Sum, span), formula)?]
            }
            Planned::Matrices(function, sides, input) => {
                vec![Step::Matrices { output, function, sides, inputs: vec![input] }]
            }
        };
        self.push(steps);
        Ok(())
    }

    pub(super) fn reduction(
        &mut self,
        output: Output,
        labels: &[Label],
        reduction: (Reduction, Span),
        mut formula: Formula,
    ) -> Result<Step> {
        let loops = [&self.tensors[output.tensor].labels, labels].concat();
        super::check_loops(&loops, reduction.1)?;
        self.settle_calls(&mut formula)?;
        self.hoist(&mut formula, &loops)?;
        Ok(Step::Map { output, loops, reduction: Some(reduction), formula })
    }

    pub(super) fn push(&mut self, steps: Vec<Step>) {
        self.origins.note(&self.tensors, &steps);
        self.steps.extend(steps);
    }

    /// A pass that reads the destination under its own labels does so in place. Any other such pass goes through a temporary.
    fn store(&mut self, mut formula: Formula, output: Output) -> Result<()> {
        let loops = self.tensors[output.tensor].labels.clone();
        if output.tensor == self.destination {
            let is_in_place = |input: Input| !self.is_destination_read(input.tensor) || self.is_own(input.tensor.0);
            if formula.reads().all(is_in_place) && !self.statement.left.iter().any(|axis| axis.may_repeat()) {
                self.read_in_place(&mut formula);
            } else if formula.reads().any(|input| self.is_destination_read(input.tensor)) {
                let read = match &mut formula {
                    Formula::Apply(_, _, arguments) if matches!(arguments[0], Formula::Old(None)) => &mut arguments[1],
                    whole => whole,
                };
                let planned = Planned::Pointwise(std::mem::replace(read, Formula::Zero));
                *read = Formula::Read(self.materialise(loops.clone(), self.statement.span, |this, output| {
                    this.write(planned, output, this.statement.span)
                })?);
            }
        }
        self.settle_calls(&mut formula)?;
        self.hoist(&mut formula, &loops)?;
        self.push(vec![Step::Map { output, loops, reduction: None, formula }]);
        Ok(())
    }

    fn read_in_place(&self, formula: &mut Formula) {
        match formula {
            Formula::Read(Input { tensor, conjugated }) if self.is_destination_read(*tensor) => {
                *formula = Formula::Old(Some(Leaf { index: tensor.0, conjugated: *conjugated }));
            }
            Formula::Apply(_, _, arguments) => arguments.iter_mut().for_each(|argument| self.read_in_place(argument)),
            _ => {}
        }
    }

    /// A term's value at each point, through a temporary unless it is pointwise.
    pub(super) fn read(&mut self, planned: Planned, term: &Product) -> Result<Formula> {
        if let Planned::Pointwise(formula) = planned {
            return Ok(formula);
        }
        let mut labels = term.open.clone();
        labels.sort();
        self.materialise(labels, term.span, |this, output| this.write(planned, output, term.span)).map(Formula::Read)
    }

    /// A temporary, which `fill` overwrites. It starts as zeros unless one step can make it.
    pub(super) fn materialise(
        &mut self,
        labels: Vec<Label>,
        span: Span,
        fill: impl FnOnce(&mut Self, Output) -> Result<()>,
    ) -> Result<Input> {
        let (tensor, start) = (self.temporary(labels, span)?, self.steps.len());
        fill(self, Output { tensor, write: Write::Overwrite })?;
        let writes =
            |step: &Step| Step::flatten(std::slice::from_ref(step)).iter().any(|step| step.writes() == Some(tensor));
        let first = start + self.steps[start..].iter().position(writes).expect("it is filled");
        let mut steps = self.steps.split_off(first);
        match &mut steps[..] {
            [Step::Contract { output, scale, .. }] if scale.is_empty() => output.write = Write::Create,
            [Step::Map { output, .. } | Step::Matrices { output, .. }] => output.write = Write::Create,
            _ => steps
                .insert(0, Step::Zeros(tensor, Holds::ValuesOf(self.origins.written(&self.tensors, &steps, tensor)))),
        }
        self.push(steps);
        Ok(Input::plain(tensor))
    }

    /// The argument of a factorisation: the operand itself if it is a view and nothing more, and else a temporary.
    pub(super) fn argument(&mut self, terms: &[Product]) -> Result<TensorId> {
        if let [only] = terms
            && let [Factor::Leaf(Leaf { index, conjugated: false })] = only.factors[..]
            && self.purpose == Purpose::Value
            && self.is_product(&only.factors)
            && self.summed(only).is_empty()
        {
            return Ok(TensorId(index));
        }
        let labels = self.tensors[self.destination].labels.clone();
        self.materialise(labels, self.statement.span, |this, output| this.sum_into(terms, output))
            .map(|input| input.tensor)
    }

    /// The right side in a temporary, for the statement to copy once its borrows have ended.
    pub(super) fn fused_aside(&mut self, terms: &[Product]) -> Result<TensorId> {
        let mut labels = self.tensors[self.destination].labels.clone();
        labels.retain(|label| open_labels(terms).contains(label));
        let tensor = self.tensors.add(Source::Temporary, labels);
        self.sum_into(terms, Output { tensor, write: Write::Overwrite })?;
        self.steps
            .insert(0, Step::Zeros(tensor, Holds::ValuesOf(self.origins.written(&self.tensors, &self.steps, tensor))));
        Ok(tensor)
    }
}
