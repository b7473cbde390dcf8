//! Which orders a product gets, by the notation's priorities.

use crate::checked::{Leaves, Statement};
use crate::program::{Input, Tensors};
use einsmith_plan::{Label, Network, Order};
use std::rc::Rc;

/// A factor of a product: a tensor, or parentheses that are contracted first.
pub(super) enum Node {
    Leaf(Input),
    Group { children: Vec<Node>, open: Vec<Label>, leaves: Leaves },
}

impl Node {
    pub(super) fn labels<'a>(&'a self, tensors: &'a Tensors) -> &'a [Label] {
        match self {
            Self::Leaf(input) => &tensors[input.tensor].labels,
            Self::Group { open, .. } => open,
        }
    }
}

/// One complete way to contract a product, parentheses included.
#[derive(Clone)]
pub(super) enum Tree {
    Leaf(Input),
    Pair(Rc<[Tree; 2]>),
}

impl Tree {
    pub(super) fn join(children: &[Self], order: &Order) -> Self {
        let mut trees = children.to_vec();
        for &(left, right) in &order.pairs {
            trees.push(Self::Pair(Rc::new([trees[left].clone(), trees[right].clone()])));
        }
        trees.pop().expect("a product has a factor")
    }

    /// Its tensors, in the order in which they came into being.
    pub(super) fn leaves(&self) -> Vec<Input> {
        let (mut leaves, mut pending) = (Vec::new(), vec![self]);
        while let Some(tree) = pending.pop() {
            match tree {
                Self::Leaf(input) => leaves.push(*input),
                Self::Pair(pair) => pending.extend(pair.iter()),
            }
        }
        leaves.sort_by_key(|input| input.tensor);
        leaves
    }

    /// The tree as pairs, with its tensors numbered as in `leaves`.
    pub(super) fn order(&self, leaves: &[Input]) -> Order {
        let mut order = Order { pairs: Vec::new() };
        self.add_pairs(leaves, &mut order);
        order
    }

    fn add_pairs(&self, leaves: &[Input], order: &mut Order) -> usize {
        match self {
            Self::Leaf(input) => leaves.iter().position(|leaf| leaf.tensor == input.tensor).expect("its own leaf"),
            Self::Pair(pair) => {
                let numbers = (pair[0].add_pairs(leaves, order), pair[1].add_pairs(leaves, order));
                order.pairs.push(numbers);
                leaves.len() + order.pairs.len() - 1
            }
        }
    }
}

/// The orders for the factors between one pair of parentheses.
pub(super) fn choose(network: &Network, statement: &Statement, most: usize) -> Vec<Order> {
    if network.inputs.len() <= 2 {
        return vec![Order { pairs: Vec::from_iter((network.inputs.len() == 2).then_some((0, 1))) }];
    }
    let is_shared = |label: &Label| network.inputs.iter().filter(|input| input.contains(label)).nth(1).is_some();
    if statement.hints.order.iter().any(is_shared) {
        return vec![network.order_by_labels(&statement.hints.order)];
    }
    if let Some(sizes) = &statement.hints.sizes {
        return vec![network.cheapest_order(sizes)];
    }
    let summed = network.inputs.iter().flatten().filter(|label| !network.output.contains(label));
    let number = |&label: &Label| Some((statement.labels[label.0].integer().filter(|&number| number > 0)?, label));
    match summed.map(number).collect::<Option<std::collections::BTreeSet<_>>>() {
        Some(numbered) if !numbered.is_empty() => {
            vec![network.order_by_labels(&numbered.into_iter().map(|(_, label)| label).collect::<Vec<_>>())]
        }
        _ => network.portfolio(most),
    }
}
