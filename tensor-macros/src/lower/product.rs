//! One term to steps.

use super::order::{Node, Tree};
use super::{Lowering, Purpose, first_overwrites};
use crate::checked::{Alias, Factor, Leaves, Number, Product, Stage, distinct, leaves_in};
use crate::limits::{FEW_ORDERS, MAX_RANK, MAX_TYPED_ORDERS};
use crate::program::{ExtentTest, Holds, Input, Output, Source, Step, TensorId, Write};
use einsmith_plan::description::Obstacle;
use einsmith_plan::{Label, MOST_ORDERS, Network};
use proc_macro2::Span;
use syn::{Error, Result};

/// When a division happens that has operands to its right, or stands inside a `sum`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Division {
    /// With the term's other scalars, on its result.
    Last,
    /// On the product to its left, which goes to a temporary.
    AsWritten,
}

/// What lowering one term gathers on its way.
struct Term {
    division: Division,
    span: Span,
    steps: Vec<Step>,
    scale: Vec<Stage>,
    has_parentheses: bool,
}

impl Lowering<'_> {
    pub(super) fn term(&mut self, term: &Product, output: Output) -> Result<Vec<Step>> {
        let float = self.product(term, output, Division::Last)?;
        if self.purpose == Purpose::Gradient || !divides_early(&term.factors) {
            return Ok(float);
        }
        Ok(vec![Step::IfFloat { float, otherwise: self.product(term, output, Division::AsWritten)? }])
    }

    fn product(&mut self, product: &Product, output: Output, division: Division) -> Result<Vec<Step>> {
        if let Some(steps) = self.scaled_sum(product, output, division)? {
            return Ok(steps);
        }
        let mut term =
            Term { division, span: product.span, steps: Vec::new(), scale: Vec::new(), has_parentheses: false };
        let children = self.gather(&product.factors, &product.open, &mut term)?;
        if children.is_empty() {
            let number = self.tensors.add(Source::Number(Number::Product(term.scale)), Vec::new());
            return Ok(vec![Step::Contract { output, scale: Vec::new(), first: Input::plain(number), second: None }]);
        }
        let scale = std::mem::take(&mut term.scale);
        self.contract(children, &product.open, output, scale, &mut term)?;
        let mut summed = self.labels_in(&product.factors);
        summed.retain(|label| !product.open.contains(label));
        if summed.is_empty() || matches!(term.steps[..], [Step::Contract { .. }]) {
            return Ok(term.steps);
        }
        let empty = Vec::from_iter((output.write == Write::Overwrite).then_some(Step::Clear(output.tensor)));
        Ok(vec![Step::IfExtents { test: ExtentTest::AnyEmpty, labels: summed, then: empty, otherwise: term.steps }])
    }

    /// `c = x * (a + b)` needs no temporary: the sum goes to `c` and is scaled there.
    fn scaled_sum(&mut self, product: &Product, output: Output, division: Division) -> Result<Option<Vec<Step>>> {
        let mut others = product.factors.iter().filter(|factor| !matches!(factor, Factor::Stage(_)));
        let (Some(Factor::Sum(terms)), None) = (others.next(), others.next()) else { return Ok(None) };
        let overwrites_destination = output.tensor == self.destination && output.write == Write::Overwrite;
        if self.purpose == Purpose::Gradient
            || !overwrites_destination
            || terms[0].open.len() != product.open.len()
            || self.reads_destination(&product.factors)
        {
            return Ok(None);
        }
        let mut steps = self.add_up(terms, output.tensor, division)?;
        let scale = product.factors.iter().cloned().filter_map(Factor::into_stage).collect();
        steps.push(Step::Update { output, scale, conjugated: false });
        Ok(Some(steps))
    }

    fn add_up(&mut self, terms: &[Product], tensor: TensorId, division: Division) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        for (place, term) in terms.iter().enumerate() {
            steps.extend(self.product(term, Output { tensor, write: first_overwrites(place) }, division)?);
        }
        Ok(steps)
    }

    /// Evaluates `terms`, which are made of `factors`, into a temporary.
    fn evaluate(&mut self, terms: &[Product], factors: &[Factor], term: &mut Term) -> Result<Node> {
        let tensor = self.temporary(terms[0].open.clone(), term.span)?;
        term.steps.push(Step::Zeros(tensor, Holds::ValuesOf(self.leaves_of(factors))));
        term.steps.extend(self.add_up(terms, tensor, term.division)?);
        Ok(Node::Leaf(Input::plain(tensor)))
    }

    /// The operands, scalars and calls that `factors` are made of, through any temporaries among them.
    fn leaves_of(&self, factors: &[Factor]) -> Leaves {
        let mut leaves = leaves_in(factors);
        for leaf in std::mem::take(&mut leaves.operands) {
            leaves.extend(self.origins.leaves(&self.tensors, TensorId(leaf)));
        }
        leaves
    }

    pub(super) fn temporary(&mut self, labels: Vec<Label>, span: Span) -> Result<TensorId> {
        if labels.len() > MAX_RANK {
            return Err(too_many_axes(labels.len(), span));
        }
        Ok(self.tensors.add(Source::Temporary, labels))
    }

    /// The tensors among `factors`, of which the term around needs the labels `kept`. Scalars go to
    /// the term's scale, and parenthesised sums to temporaries.
    fn gather(&mut self, factors: &[Factor], kept: &[Label], term: &mut Term) -> Result<Vec<Node>> {
        let shown: Vec<_> = factors.iter().map(|factor| self.labels_in(std::slice::from_ref(factor))).collect();
        let needed_beside = |range: std::ops::Range<usize>| {
            let beside = [shown[..range.start].concat(), shown[range.end..].concat()].concat();
            let mut labels = distinct(shown[range].concat());
            labels.retain(|label| kept.contains(label) || beside.contains(label));
            labels
        };
        let as_written = term.division == Division::AsWritten;
        let mut nodes = Vec::new();
        let divided = if as_written { early_dividend_len(factors, kept) } else { 0 };
        if divided > 0 {
            let open = needed_beside(0..divided).into_iter().chain(summed_later(&factors[divided - 1]).iter().copied());
            let dividend = Product { factors: factors[..divided].to_vec(), open: distinct(open), span: term.span };
            nodes.push(self.evaluate(&[dividend], &factors[..divided], term)?);
        }
        for (place, factor) in factors.iter().enumerate().skip(divided) {
            let alone = &factors[place..=place];
            match factor {
                Factor::Stage(stage) => term.scale.push(stage.clone()),
                Factor::Leaf(leaf) => {
                    nodes.push(Node::Leaf(Input { tensor: TensorId(leaf.index), conjugated: leaf.conjugated }))
                }
                Factor::Sum(terms) => nodes.push(self.evaluate(terms, alone, term)?),
                Factor::Group(inner) if as_written && divides(inner) => {
                    let group =
                        Product { factors: inner.clone(), open: needed_beside(place..place + 1), span: term.span };
                    nodes.push(self.evaluate(&[group], alone, term)?);
                }
                Factor::Group(inner) => {
                    let open = needed_beside(place..place + 1);
                    let mut children = self.gather(inner, &open, term)?;
                    nodes.push(match children.len() {
                        1 => children.remove(0),
                        _ => Node::Group { children, open, leaves: self.leaves_of(inner) },
                    });
                }
                _ => unreachable!("a formula puts its other factors in temporaries"),
            }
        }
        Ok(nodes)
    }

    /// A table is one call that borrows all the inputs, and keeps no temporary for later.
    fn may_use_table(&self) -> bool {
        self.purpose == Purpose::Value && self.statement.operands.iter().all(|operand| operand.alias != Alias::Same)
    }

    /// Every way to contract `children` that the expansion will hold. A group whose own choices
    /// would make them too many chooses for itself, into a temporary.
    fn trees(&mut self, children: Vec<Node>, open: &[Label], term: &mut Term) -> Result<Vec<Tree>> {
        let inputs = children.iter().map(|child| child.labels(&self.tensors).to_vec()).collect();
        let most = if self.may_use_table() { MOST_ORDERS } else { MAX_TYPED_ORDERS };
        let orders = super::order::choose(&Network { inputs, output: open.to_vec() }, self.statement, most);
        let (inputs_len, mut combinations) = (children.len(), vec![Vec::new()]);
        for child in children {
            let choices = match child {
                Node::Leaf(input) => vec![Tree::Leaf(input)],
                Node::Group { children, open, leaves } => {
                    term.has_parentheses |= inputs_len > 1;
                    let choices = self.trees(children, &open, term)?;
                    if choices.len() * combinations.len() * orders.len() <= most {
                        choices
                    } else {
                        let tensor = self.temporary(open.clone(), term.span)?;
                        term.steps.push(Step::Zeros(tensor, Holds::ValuesOf(leaves)));
                        self.run_trees(&choices, &open, Output { tensor, write: Write::Overwrite }, &[], term)?;
                        vec![Tree::Leaf(Input::plain(tensor))]
                    }
                }
            };
            let extend = |earlier: &Vec<Tree>| {
                choices
                    .iter()
                    .map(|choice| [earlier.as_slice(), std::slice::from_ref(choice)].concat())
                    .collect::<Vec<_>>()
            };
            combinations = combinations.iter().flat_map(extend).collect();
        }
        Ok(orders.iter().flat_map(|order| combinations.iter().map(|trees| Tree::join(trees, order))).collect())
    }

    fn contract(
        &mut self,
        children: Vec<Node>,
        open: &[Label],
        output: Output,
        scale: Vec<Stage>,
        term: &mut Term,
    ) -> Result<()> {
        let trees = self.trees(children, open, term)?;
        self.run_trees(&trees, open, output, &scale, term)
    }

    /// Adds the steps of a product that may be contracted as any of `trees`.
    fn run_trees(
        &mut self,
        trees: &[Tree],
        open: &[Label],
        output: Output,
        scale: &[Stage],
        term: &mut Term,
    ) -> Result<()> {
        let leaves = trees[0].leaves();
        let mut inputs = leaves.clone();
        let mut network = Network {
            inputs: leaves.iter().map(|leaf| self.tensors[leaf.tensor].labels.clone()).collect(),
            output: self.tensors[output.tensor].labels.iter().copied().filter(|label| open.contains(label)).collect(),
        };
        if let Some(traced) = network.traced().filter(|_| leaves.len() > 1) {
            self.tensors.trace(&mut inputs, &traced, &mut term.steps);
            network = traced;
        }
        let mut orders = Vec::new();
        let mut least_rank = usize::MAX;
        for order in trees.iter().map(|tree| tree.order(&leaves)) {
            let mut steps = Vec::new();
            self.tensors.contract(&network, &order, &inputs, (output, scale.to_vec()), &mut steps);
            let ranks = steps.iter().filter_map(Step::creates).map(|tensor| self.tensors[tensor].labels.len());
            match ranks.into_iter().find(|&rank| rank > MAX_RANK) {
                Some(rank) => least_rank = least_rank.min(rank),
                None => orders.push((order, self.avoid_overlap(steps))),
            }
        }
        match (orders.len(), inputs.len()) {
            (0, _) => return Err(too_many_axes(least_rank, term.span)),
            (_, ..=2) => term.steps.append(&mut orders[0].1),
            _ => {
                let is_ordered =
                    network.inputs.iter().flatten().any(|label| self.statement.hints.order.contains(label));
                let obstacles = [(term.has_parentheses, Obstacle::Parentheses), (is_ordered, Obstacle::OrderAttribute)];
                let obstacles =
                    obstacles.into_iter().filter_map(|(applies, obstacle)| applies.then_some(obstacle)).collect();
                let typed = if orders.len() > FEW_ORDERS && self.may_use_table() { 1 } else { orders.len() };
                term.steps.push(Step::Orders { network, inputs, orders, typed, obstacles });
            }
        }
        Ok(())
    }

    /// If the last of `steps` reads the destination that it writes, it goes through a temporary.
    fn avoid_overlap(&mut self, mut steps: Vec<Step>) -> Vec<Step> {
        let Some(Step::Contract { output, scale, first, second }) = steps.pop() else {
            unreachable!("a product ends in a contraction")
        };
        let mut inputs = [Some(first), second].into_iter().flatten().map(|input| input.tensor);
        let mut labels = self.tensors[output.tensor].labels.clone();
        labels.retain(|label| inputs.clone().any(|tensor| self.tensors[tensor].labels.contains(label)));
        let overlaps = output.tensor == self.destination && inputs.any(|tensor| self.is_destination_read(tensor));
        let (first, second) =
            if overlaps { (self.tensors.create(labels, first, second, &mut steps), None) } else { (first, second) };
        steps.push(Step::Contract { output, scale, first, second });
        steps
    }
}

fn too_many_axes(rank: usize, span: Span) -> Error {
    Error::new(
        span,
        format!(
            "this term needs a temporary with {rank} axes, and the most is {MAX_RANK}: give it another order, or use `einsmith::ncon`"
        ),
    )
}

fn is_division(factor: &Factor) -> bool {
    matches!(factor, Factor::Stage(Stage::Over(..)))
}

/// Whether the scalars of `factors` include a division.
pub(super) fn divides(factors: &[Factor]) -> bool {
    factors.iter().any(|factor| is_division(factor) || matches!(factor, Factor::Group(inner) if divides(inner)))
}

pub(super) fn summed_later(factor: &Factor) -> &[Label] {
    match factor {
        Factor::Stage(Stage::Over(.., labels)) => labels,
        _ => &[],
    }
}

/// The number of factors up to and including the last division that cannot wait for the result,
/// whose labels are `kept`: it has an operand to its right, or comes before a sum.
fn early_dividend_len(factors: &[Factor], kept: &[Label]) -> usize {
    let last_operand = factors.iter().rposition(|factor| !matches!(factor, Factor::Stage(_))).unwrap_or(0);
    let is_early = |(place, factor): (usize, &Factor)| {
        is_division(factor) && place < last_operand || summed_later(factor).iter().any(|label| !kept.contains(label))
    };
    factors.iter().enumerate().rposition(is_early).map_or(0, |place| place + 1)
}

/// Whether the two kinds of [`Division`] differ anywhere in `factors`.
pub(super) fn divides_early(factors: &[Factor]) -> bool {
    early_dividend_len(factors, &[]) > 0
        || factors.iter().any(|factor| match factor {
            Factor::Group(inner) => divides(inner) || divides_early(inner),
            Factor::Sum(terms) => terms.iter().any(|term| divides_early(&term.factors)),
            _ => false,
        })
}
