//! One term of a formula: what is fused, and what goes to the kernels for products.

use super::product::{divides, summed_later};
use super::{Lowering, Purpose};
use crate::ast::Symbol;
use crate::checked::{Factor, Leaf, Product, Stage, leaves_in, open_labels};
use crate::program::{Formula, Input, Output, Step, TensorId};
use einsmith_plan::Label;
use einsmith_plan::steps::{Chain, MatrixFunction, Operation, Reduction, Sides};
use proc_macro2::Span;
use std::slice::from_ref;
use syn::Result;

/// What is left to do for a term, once the temporaries that it reads have their steps.
pub(super) enum Planned {
    Pointwise(Formula),
    /// The sum of a formula over some labels.
    Reduced(Vec<Label>, Formula),
    /// A product of views, temporaries and scalars.
    Product(Product),
    Matrices((MatrixFunction, Span), Sides<Label>, Input),
}

fn is_stage(factor: &Factor) -> bool {
    matches!(factor, Factor::Stage(_))
}

fn is_division(factor: &Factor) -> bool {
    matches!(factor, Factor::Over(..) | Factor::Stage(Stage::Over(..)))
}

impl Lowering<'_> {
    /// The value of `terms` at each point of their open labels.
    pub(super) fn formula(&mut self, terms: &[Product]) -> Result<Formula> {
        let each = terms.iter().map(|term| {
            let planned = if self.is_product(&term.factors) && !self.summed(term).is_empty() {
                self.apart(term)?
            } else {
                self.plan(term)?
            };
            self.read(planned, term)
        });
        Ok(Formula::sum(each.collect::<Result<_>>()?, terms[0].span))
    }

    pub(super) fn summed(&self, term: &Product) -> Vec<Label> {
        self.labels_in(&term.factors).into_iter().filter(|label| !term.open.contains(label)).collect()
    }

    /// `factors` as a term that leaves `kept` open.
    fn term_of(&self, factors: &[Factor], kept: &[Label], span: Span) -> Product {
        let open = self.labels_in(factors).into_iter().filter(|label| kept.contains(label)).collect();
        Product { factors: factors.to_vec(), open, span }
    }

    /// The factor at `place`, as a term that sums the labels which no other carries.
    fn alone(&self, term: &Product, place: usize) -> Product {
        let beside = [&term.factors[..place], &term.factors[place + 1..]].map(|factors| self.labels_in(factors));
        self.term_of(&term.factors[place..=place], &[&term.open[..], &beside.concat()].concat(), term.span)
    }

    /// A product of views, with its scalars left to the formula that reads it, so that one step can make its temporary.
    fn apart(&mut self, term: &Product) -> Result<Planned> {
        if !term.factors.iter().any(is_stage) || divides(&term.factors) {
            self.plan(term)
        } else {
            self.by_components(term, false)
        }
    }

    pub(super) fn plan(&mut self, term: &Product) -> Result<Planned> {
        match &term.factors[..] {
            [Factor::Group(factors)] => return self.plan(&Product { factors: factors.clone(), ..term.clone() }),
            [Factor::Matrix(function, span, sides, terms)] if self.summed(term).is_empty() => {
                return self.matrices((*function, *span), sides, terms);
            }
            _ => {}
        }
        let summed = self.summed(term);
        if summed.is_empty() {
            return self.chain(Vec::new(), term).map(Planned::Pointwise);
        }
        if self.is_product(&term.factors) && (!self.streams(term) || divides(&term.factors[..term.factors.len() - 1])) {
            return Ok(Planned::Product(term.clone()));
        }
        // A division with factors to its right divides what is to its left, once that is summed.
        let last = term.factors.iter().rposition(|factor| !is_stage(factor) && !is_division(factor)).unwrap_or(0);
        if let Some(place) = term.factors[..last].iter().rposition(is_division) {
            let kept = [&term.open[..], &self.labels_in(&term.factors[place + 1..])].concat();
            let dividend = self.term_of(&term.factors[..=place], &kept, term.span);
            let factors =
                [Factor::Sum(vec![dividend])].into_iter().chain(term.factors[place + 1..].iter().cloned()).collect();
            return self.plan(&Product { factors, ..term.clone() });
        }
        self.by_components(term, true)
    }

    /// The product of `first` and the factors, each of which sums the labels that are its alone.
    fn chain(&mut self, first: Vec<Formula>, term: &Product) -> Result<Formula> {
        let (mut chain, mut symbols) = (Chain::new(term.span), Vec::new());
        first.into_iter().for_each(|factor| chain.times(factor));
        for (place, factor) in term.factors.iter().enumerate() {
            let alone = self.alone(term, place);
            match factor {
                Factor::Stage(stage) => chain.stage(stage),
                Factor::Over(span, divisor) => chain.over(*span, self.formula(divisor)?),
                Factor::Symbol(..) => symbols.push(factor.clone()),
                _ if !self.summed(&alone).is_empty() => chain.times(self.formula(&[alone])?),
                _ => chain.times(self.factor(factor, &alone)?),
            }
        }
        Ok(masked(chain.finish(), &symbols, false))
    }

    /// A factor that sums nothing, and is all of `alone`.
    fn factor(&mut self, factor: &Factor, alone: &Product) -> Result<Formula> {
        match factor {
            Factor::Leaf(leaf) => {
                Ok(Formula::Read(Input { tensor: TensorId(leaf.index), conjugated: leaf.conjugated }))
            }
            Factor::Counter(label) => Ok(Formula::Counter(*label)),
            Factor::Sum(terms) => self.formula(terms),
            Factor::Apply(operation, span, arguments) => {
                let outer = if let Operation::Enter(region) = operation { self.enter(*region) } else { self.region };
                let arguments = arguments.iter().map(|terms| self.formula(terms)).collect::<Result<_>>()?;
                self.enter(outer);
                Ok(Formula::Apply(*operation, *span, arguments))
            }
            Factor::Reduction(reduction, span, labels, terms) => self.reduce((*reduction, *span), labels, terms),
            _ => self.plan(alone).and_then(|planned| self.read(planned, alone)),
        }
    }

    fn reduce(&mut self, reduction: (Reduction, Span), labels: &[Label], terms: &[Product]) -> Result<Formula> {
        let (mut formula, mut kept) = (self.formula(terms)?, open_labels(terms));
        kept.sort();
        // A backward pass finds the best position along one label at a time.
        let is_nested = self.purpose == Purpose::Gradient && matches!(reduction.0, Reduction::Extreme(_));
        for labels in labels.rchunks(if is_nested { 1 } else { labels.len() }) {
            kept.retain(|label| !labels.contains(label));
            formula = Formula::Read(self.materialise(kept.clone(), reduction.1, |this, output| {
                this.reduction(output, labels, reduction, formula).map(|step| this.push(vec![step]))
            })?);
        }
        Ok(formula)
    }

    fn matrices(
        &mut self,
        function: (MatrixFunction, Span),
        sides: &Sides<Label>,
        terms: &[Product],
    ) -> Result<Planned> {
        let mut batch: Vec<_> = open_labels(terms).into_iter().filter(|label| !sides.labels.contains(label)).collect();
        batch.sort();
        let sides = Sides::new(&batch, sides.rows(), sides.columns());
        super::check_loops(&sides.labels, function.1)?;
        let input = match self.formula(terms)? {
            Formula::Read(input) => input,
            formula => self.materialise(sides.labels.clone(), function.1, |this, output| {
                this.write(Planned::Pointwise(formula), output, function.1)
            })?,
        };
        Ok(Planned::Matrices(function, sides, input))
    }

    /// Sums each set of factors that summed labels connect, and multiplies the results. Divisions come last in the term.
    /// If `keeps_scalars`, a lone set takes the scalars with it where it can.
    fn by_components(&mut self, term: &Product, keeps_scalars: bool) -> Result<Planned> {
        let (summed, span) = (self.summed(term), term.span);
        let carried = |factor: &Factor| {
            let labels = [&self.labels_in(from_ref(factor)), summed_later(factor)].concat();
            labels.into_iter().filter(|label| summed.contains(label)).collect::<Vec<_>>()
        };
        let (mut sets, mut rest) = (Vec::<(Vec<Label>, Vec<usize>)>::new(), Vec::new());
        let inside = term.factors.iter().rposition(|factor| is_division(factor) && !carried(factor).is_empty());
        for (place, factor) in term.factors.iter().enumerate() {
            // A division inside the sum divides all that comes before it.
            let mut own =
                (if inside.is_some_and(|last| place <= last) { summed.clone() } else { carried(factor) }, vec![place]);
            if own.0.is_empty() {
                rest.push(factor.clone());
                continue;
            }
            for (labels, places) in
                sets.extract_if(.., |set| set.0.iter().any(|label| own.0.contains(label))).collect::<Vec<_>>()
            {
                own.0.extend(labels);
                own.1.extend(places);
            }
            own.1.sort_unstable();
            sets.push(own);
        }
        let mut results = Vec::new();
        for (_, places) in &sets {
            let factors: Vec<_> = places.iter().map(|&place| term.factors[place].clone()).collect();
            let component = self.term_of(&factors, &term.open, span);
            match self.contraction(&component)? {
                planned if rest.is_empty() && sets.len() == 1 => return Ok(planned),
                Planned::Product(mut product) if keeps_scalars && sets.len() == 1 && rest.iter().all(is_stage) => {
                    product.factors.append(&mut rest);
                    return Ok(Planned::Product(product));
                }
                Planned::Reduced(labels, formula)
                    if sets.len() == 1 && rest.iter().all(|factor| is_stage(factor) && !is_division(factor)) =>
                {
                    return Ok(Planned::Reduced(labels, self.chain(vec![formula], &self.term_of(&rest, &[], span))?));
                }
                planned => results.push(self.read(planned, &component)?),
            }
        }
        let product = self.chain(results, &self.term_of(&rest, &term.open, span))?;
        Ok(Planned::Pointwise(Formula::IsEmpty(summed).then(Operation::Select, span, [Formula::Zero, product])))
    }

    /// The sum of a connected set of factors.
    fn contraction(&mut self, term: &Product) -> Result<Planned> {
        let (summed, span) = (self.summed(term), term.span);
        if matches!(term.factors[..], [Factor::Group(_)]) {
            return self.plan(term);
        }
        if self.is_product(&term.factors) && !self.streams(term) {
            return Ok(Planned::Product(term.clone()));
        }
        let (symbols, others): (Vec<_>, Vec<_>) =
            term.factors.iter().cloned().partition(|factor| matches!(factor, Factor::Symbol(..)));
        if !symbols.is_empty() {
            let own = self.labels_in(&symbols);
            let formula = self.formula(&[self.term_of(&others, &[&term.open[..], &own].concat(), span)])?;
            return Ok(Planned::Reduced(
                own.into_iter().filter(|label| summed.contains(label)).collect(),
                masked(formula, &symbols, true),
            ));
        }
        if let Some(terms) = self.distributed(term) {
            return self.formula(&terms).map(Planned::Pointwise);
        }
        // The labels that a factor sums by itself do not count, unless that is a division or all there is.
        let is_whole = |place: usize| term.factors.len() == 1 || is_division(&term.factors[place]);
        let shown: Vec<_> = (0..term.factors.len())
            .map(|place| {
                if is_whole(place) {
                    self.labels_in(&term.factors[place..=place])
                } else {
                    self.alone(term, place).open
                }
            })
            .collect();
        let later = term.factors.iter().flat_map(summed_later).filter(|label| summed.contains(label));
        let loops = crate::checked::distinct(shown.concat().into_iter().chain(later.copied()));
        let fused = Product { open: loops.clone(), ..term.clone() };
        let reduced: Vec<_> = loops.iter().copied().filter(|label| summed.contains(label)).collect();
        if shown.iter().any(|labels| labels.len() == loops.len()) {
            return Ok(Planned::Reduced(reduced, self.chain(Vec::new(), &fused)?));
        }
        if !term.factors.iter().any(is_division) {
            return self.with_temporaries(term).map(Planned::Product);
        }
        self.divided_product(term, &fused, &reduced).map(|input| Planned::Pointwise(Formula::Read(input)))
    }

    /// A product with a division inside its sum. Floats multiply by the reciprocal, at the kernels' speed.
    fn divided_product(&mut self, term: &Product, fused: &Product, reduced: &[Label]) -> Result<Input> {
        let (span, mut labels) = (term.span, term.open.clone());
        labels.sort();
        let reciprocal = |factor: &Factor| match factor {
            Factor::Over(..) => Factor::Sum(vec![self.term_of(from_ref(factor), &fused.open, span)]),
            other => other.clone(),
        };
        let multiplied = Product { factors: term.factors.iter().map(reciprocal).collect(), ..term.clone() };
        self.materialise(labels, span, |this, output: Output| {
            let start = this.steps.len();
            let product = this.with_temporaries(&multiplied)?;
            this.write(Planned::Product(product), output, span)?;
            if this.purpose == Purpose::Value {
                let float = this.steps.split_off(start);
                let formula = this.chain(Vec::new(), fused)?;
                this.write(Planned::Reduced(reduced.to_vec(), formula), output, span)?;
                let otherwise = this.steps.split_off(start);
                this.steps.push(Step::IfFloat { float, otherwise });
            }
            Ok(())
        })
    }

    /// `term`, with each factor that is no view put in a temporary.
    fn with_temporaries(&mut self, term: &Product) -> Result<Product> {
        let mut factors = term.factors.clone();
        for (place, factor) in
            factors.iter_mut().enumerate().filter(|(_, factor)| !self.is_product(from_ref(factor))).collect::<Vec<_>>()
        {
            let alone = self.alone(term, place);
            let mut labels = alone.open.clone();
            labels.sort();
            // A product's fastest label stays the fastest, beside the others that only this factor brings.
            if term.open.iter().max().is_some_and(|last| labels.contains(last)) {
                let others = self.labels_in(&[&term.factors[..place], &term.factors[place + 1..]].concat());
                labels.sort_by_key(|label| (!others.contains(label), !term.open.contains(label)));
            }
            let terms = match &*factor {
                Factor::Sum(terms) if self.summed(&alone).is_empty() => terms.clone(),
                _ => vec![alone],
            };
            let input = self.materialise(labels, term.span, |this, output| this.sum_into(&terms, output))?;
            *factor = Factor::Leaf(Leaf { index: input.tensor.0, conjugated: false });
        }
        Ok(Product { factors, ..term.clone() })
    }

    /// `term` multiplied out, if a sum in it would take a temporary that is larger than any of the new terms needs: it holds
    /// a product and has all the labels, or each of its terms lacks some of its labels.
    fn distributed(&self, term: &Product) -> Option<Vec<Product>> {
        let mut sums = term.factors.iter().enumerate().filter(|(_, factor)| !self.is_product(from_ref(factor)));
        let (Some((place, Factor::Sum(terms))), None) = (sums.next(), sums.next()) else { return None };
        let (labels, all) = (open_labels(terms).len(), self.labels_in(&term.factors).len());
        let is_contraction =
            |inner: &Product| leaves_in(&inner.factors).operands.len() > 1 && !self.summed(inner).is_empty();
        let pays = labels == all && terms.iter().any(is_contraction)
            || labels < all && terms.iter().all(|inner| inner.open.len() < labels);
        let multiplied = terms.iter().map(|inner| {
            let factors = [&term.factors[..place], &inner.factors, &term.factors[place + 1..]].concat();
            self.term_of(&factors, &term.open, inner.span)
        });
        let multiplied: Vec<_> = multiplied.collect();
        let is_exact = |new: &Product| {
            !divides(&new.factors)
                && self.is_product(&new.factors)
                && self.summed(term).iter().all(|label| self.summed(new).contains(label))
        };
        (pays && term.factors.len() > 1 && multiplied.iter().all(is_exact)).then_some(multiplied)
    }
}

/// `formula` times some deltas and epsilons, as a branch.
fn masked(formula: Formula, symbols: &[Factor], is_term: bool) -> Formula {
    symbols.iter().fold(formula, |formula, symbol| {
        let Factor::Symbol(symbol, span, labels) = symbol else { unreachable!("a symbol") };
        let counters = labels.iter().map(|&label| Formula::Counter(label));
        match symbol {
            Symbol::Delta => Formula::Apply(Operation::Coincide, *span, counters.collect()).then(
                Operation::Select,
                *span,
                [formula, Formula::Zero],
            ),
            Symbol::Epsilon => {
                Formula::Apply(Operation::Signed { is_term }, *span, counters.chain([formula]).collect())
            }
        }
    })
}
