//! [`checked`](crate::checked) to [`program`](crate::program).

mod blocks;
mod formula;
mod fusion;
mod hoist;
mod order;
mod product;
mod settle;

use crate::ast::{Affine, Assignment, Ends, Target};
use crate::checked::{
    Alias, Axis, Factor, Leaf, Product, Region, Stage, Statement, labels_in, labels_of, leaves_in, open_labels,
};
use crate::limits::MAX_RANK;
use crate::program::{
    BlockKind, ExtentTest, Holds, Input, Origins, Output, Program, Regions, Source, Step, TensorId, Tensors, Write,
};
use einsmith_plan::Label;
use proc_macro2::Span;
use syn::{Error, Result};

/// What the steps are for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Value,
    /// A backward pass will read them: no temporary is overwritten or cut into blocks, and the
    /// element type is a field, so divisions may move.
    Gradient,
}

/// Fails only if a temporary or a fused step would pass the greatest rank.
pub(crate) fn statement(statement: &Statement, purpose: Purpose) -> Result<(Program, Regions)> {
    let mut tensors = einsmith_plan::steps::Tensors(Vec::new());
    for (index, operand) in statement.operands.iter().enumerate() {
        tensors.add(Source::Operand(index), labels_of(&operand.axes));
    }
    let destination = tensors.add(Source::Destination, labels_of(&statement.left));
    let (steps, origins, regions, region) = Default::default();
    let mut lowering = Lowering { statement, purpose, tensors, destination, steps, origins, regions, region };
    let (steps, result) = lowering.statement()?;
    Ok((Program { tensors: lowering.tensors, steps, destination, result }, lowering.regions))
}

/// Whether `axes` might name one element twice, so that a gradient must be added to them one element at a time.
pub(crate) fn may_repeat(axes: &[Axis]) -> bool {
    let has_free_step = |axis: &Axis| match axis {
        Axis::Affine(Ends::Error, affine) => {
            let steps = || affine.terms.iter().filter(|term| term.label.is_some());
            steps().count() > 1 || steps().any(|term| term.constant.is_some() || term.factor == 0)
        }
        other => !other.is_view(),
    };
    axes.iter().any(has_free_step)
}

fn check_loops(loops: &[Label], span: Span) -> Result<()> {
    let message =
        format!("this runs over {} labels at once, and the most is {MAX_RANK}: split it with `let`", loops.len());
    if loops.len() > MAX_RANK { Err(Error::new(span, message)) } else { Ok(()) }
}

/// How a statement writes its destination, and the sign that `-=` gives its terms.
pub(crate) fn assignment(statement: &Statement) -> (Write, Option<Stage>) {
    match statement.target {
        Target::Existing(_, Assignment::Add) => (Write::Accumulate, None),
        Target::Existing(_, Assignment::Subtract(span)) => (Write::Accumulate, Some(Stage::Minus(span))),
        _ => (Write::Overwrite, None),
    }
}

struct Lowering<'a> {
    statement: &'a Statement,
    purpose: Purpose,
    /// The operands come first, so that their places are their numbers.
    tensors: Tensors,
    destination: TensorId,
    /// A formula's steps so far, and what their temporaries hold.
    steps: Vec<Step>,
    origins: Origins,
    /// Those of the tensors up to the last change of `region`.
    regions: Regions,
    region: Region,
}

impl Lowering<'_> {
    /// Makes later temporaries those of `region`, and returns the one before.
    fn enter(&mut self, region: Region) -> Region {
        self.regions.0.resize(self.tensors.0.len(), self.region);
        std::mem::replace(&mut self.region, region)
    }

    /// A leaf may also be a temporary, by its number.
    fn labels_in(&self, factors: &[Factor]) -> Vec<Label> {
        labels_in(factors, &|leaf| self.tensors[TensorId(leaf)].labels.clone())
    }

    /// Whether an operand that is the destination has the destination's own indices.
    fn is_own(&self, operand: usize) -> bool {
        let is_same = |first: usize, second: usize| {
            self.statement.constants[first].0.is_same(&self.statement.constants[second].0)
        };
        let is_own = |pair: (&Axis, &Axis)| match pair {
            (Axis::Label(read, _), Axis::Label(written, _)) => read == written,
            (&Axis::Position(read), &Axis::Position(written)) => is_same(read, written),
            (Axis::Range(read, first, _), Axis::Range(written, second, _)) => {
                read == written && is_same(*first, *second)
            }
            (Axis::Group(read), Axis::Group(written)) => read == written,
            (
                Axis::Affine(Ends::Error, Affine { terms: read, .. }),
                Axis::Affine(Ends::Error, Affine { terms: written, .. }),
            ) => {
                read.len() == written.len()
                    && read.iter().zip(written).all(|(read, written)| {
                        (read.factor, read.label, read.constant.is_some())
                            == (written.factor, written.label, written.constant.is_some())
                            && read.constant.zip(written.constant).is_none_or(|(first, second)| is_same(first, second))
                    })
            }
            _ => false,
        };
        self.statement.operands[operand].axes.iter().zip(&self.statement.left).all(is_own)
    }

    fn fused(&mut self, terms: &[Product], write: Write) -> Result<(Vec<Step>, TensorId)> {
        if self.statement.overlaps() {
            return self.fused_aside(terms).map(|aside| (std::mem::take(&mut self.steps), aside));
        }
        self.fused_statement(terms, write)?;
        let steps = std::mem::take(&mut self.steps);
        if self.adds_permutations(terms) {
            let (labels, mut then) = (self.tensors[self.destination].labels.clone(), Vec::new());
            for (place, term) in terms.iter().enumerate() {
                then.extend(self.term(
                    term,
                    Output { tensor: self.destination, write: if place == 0 { write } else { Write::Accumulate } },
                )?);
            }
            return Ok((
                vec![Step::IfExtents { test: ExtentTest::AllShort, labels, then, otherwise: steps }],
                self.destination,
            ));
        }
        let may_block = self.purpose == Purpose::Value
            && !self.statement.scatters()
            && !steps.iter().flat_map(Step::tensors).any(|tensor| self.is_destination_read(tensor));
        Ok((if may_block { self.in_blocks(steps) } else { steps }, self.destination))
    }

    /// The steps, and the tensor that they leave the result in.
    fn statement(&mut self) -> Result<(Vec<Step>, TensorId)> {
        let (write, sign) = assignment(self.statement);
        let mut terms = Vec::new();
        for term in &self.statement.terms {
            open_parentheses(term.clone(), sign.iter().cloned().collect(), &mut terms);
        }
        if let Target::Factors(_) = self.statement.target {
            return self.argument(&terms).map(|argument| (std::mem::take(&mut self.steps), argument));
        }
        if self.fuses(&terms) {
            return self.fused(&terms, write);
        }
        if self.statement.overlaps() {
            return self.evaluate_aside(&terms);
        }
        // Terms that read the destination go first, before anything has written it.
        let (reading, others): (Vec<_>, Vec<_>) =
            terms.into_iter().partition(|term| self.reads_destination(&term.factors));
        let mut output = Output { tensor: self.destination, write };
        let mut steps = match &reading[..] {
            [] => Vec::new(),
            [term] => match self.in_place(term, output) {
                Some(update) => update,
                None => self.term(term, output)?,
            },
            several => {
                let (mut steps, aside) = self.evaluate_aside(several)?;
                steps.push(Step::Contract { output, scale: Vec::new(), first: Input::plain(aside), second: None });
                steps
            }
        };
        if !reading.is_empty() {
            output.write = Write::Accumulate;
        }
        let may_block = self.purpose == Purpose::Value
            && !steps.iter().flat_map(Step::tensors).any(|tensor| self.is_destination_read(tensor));
        if may_block && reading.is_empty() && others.len() > 1 && self.shares_batch_label(&others) {
            return self.fused(&others, write);
        }
        for term in &others {
            let own = self.term(term, output)?;
            match self.batch_label(term).filter(|_| may_block) {
                Some(label) => steps.push(Step::Blocks { label, kind: BlockKind::Product, steps: own }),
                None => steps.extend(own),
            }
            output.write = Write::Accumulate;
        }
        Ok((steps, self.destination))
    }

    fn is_destination_read(&self, tensor: TensorId) -> bool {
        matches!(self.tensors[tensor].source, Source::Operand(index) if self.statement.operands[index].alias == Alias::Same)
    }

    fn reads_destination(&self, factors: &[Factor]) -> bool {
        leaves_in(factors).operands.into_iter().any(|index| self.is_destination_read(TensorId(index)))
    }

    /// Adds `terms` up in a temporary.
    fn evaluate_aside(&mut self, terms: &[Product]) -> Result<(Vec<Step>, TensorId)> {
        let mut labels = self.tensors[self.destination].labels.clone();
        labels.retain(|label| terms.iter().any(|term| term.open.contains(label)));
        let aside = self.tensors.add(Source::Temporary, labels);
        let mut steps = vec![Step::Zeros(aside, Holds::Anything)];
        for (place, term) in terms.iter().enumerate() {
            steps.extend(self.term(term, Output { tensor: aside, write: first_overwrites(place) })?);
        }
        Ok((steps, aside))
    }

    /// The steps for a term that only scales the destination, under its own labels.
    fn in_place(&self, term: &Product, output: Output) -> Option<Vec<Step>> {
        let mut scale = Vec::new();
        let leaf = sole_leaf(&term.factors, &mut scale)?;
        let changes = !scale.is_empty() || leaf.conjugated || output.write == Write::Accumulate;
        let update = changes.then_some(Step::Update { output, scale, conjugated: leaf.conjugated });
        self.is_own(leaf.index).then(|| Vec::from_iter(update))
    }

    /// Whether `terms` multiply operands, all of which have the destination's slowest label.
    fn shares_batch_label(&self, terms: &[Product]) -> bool {
        let operands: Vec<_> = terms.iter().flat_map(|term| leaves_in(&term.factors).operands).collect();
        let is_on_all = |label| operands.iter().all(|&operand| self.tensors[TensorId(operand)].labels.contains(label));
        operands.len() > terms.len()
            && terms.iter().all(|term| self.is_product(&term.factors))
            && self.tensors[self.destination].labels.first().is_some_and(is_on_all)
    }

    /// An output label on several of the operands of a term that takes several steps.
    fn batch_label(&self, term: &Product) -> Option<Label> {
        let operands = leaves_in(&term.factors).operands;
        let carriers = |label: &Label| {
            operands.iter().filter(|&&operand| self.tensors[TensorId(operand)].labels.contains(label)).count()
        };
        let mut outputs = self.tensors[self.destination].labels.iter().copied();
        outputs.find(|label| carriers(label) > 1).filter(|_| operands.len() > 2)
    }
}

fn first_overwrites(place: usize) -> Write {
    if place == 0 { Write::Overwrite } else { Write::Accumulate }
}

/// The one operand among `factors`, whose stages go to `scale` in the order in which they apply.
fn sole_leaf(factors: &[Factor], scale: &mut Vec<Stage>) -> Option<Leaf> {
    let mut others = factors.iter().filter(|factor| !matches!(factor, Factor::Stage(_)));
    let leaf = match (others.next()?, others.next()) {
        (Factor::Leaf(leaf), None) => *leaf,
        (Factor::Group(inner), None) => sole_leaf(inner, scale)?,
        _ => return None,
    };
    scale.extend(factors.iter().cloned().filter_map(Factor::into_stage));
    Some(leaf)
}

/// Adds `term` to `terms`. Parentheses with at most a sign before them add their own terms.
fn open_parentheses(mut term: Product, mut signs: Vec<Stage>, terms: &mut Vec<Product>) {
    let (own_signs, rest): (Vec<_>, Vec<_>) =
        term.factors.iter().cloned().partition(|factor| matches!(factor, Factor::Stage(Stage::Minus(_))));
    let is_open = |labels: &[Label]| labels.iter().all(|label| term.open.contains(label));
    let inner = match &rest[..] {
        [Factor::Group(factors)] => vec![Product { factors: factors.clone(), ..term.clone() }],
        [Factor::Sum(inner)] if is_open(&open_labels(inner)) => inner.clone(),
        _ => {
            term.factors.splice(..0, signs.into_iter().map(Factor::Stage));
            return terms.push(term);
        }
    };
    signs.extend(own_signs.into_iter().filter_map(Factor::into_stage));
    for term in inner {
        open_parentheses(term, signs.clone(), terms);
    }
}
