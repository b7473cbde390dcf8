//! The deep search, by `omeco`.

use alloc::{vec, vec::Vec};
use einsmith_plan::{Label, Network, Order, Reuse};
use omeco::{EinCode, Initializer, NestedEinsum, ScoreFunction, TreeSA};

/// The cheaper of TreeSA's order and the default search's.
pub(super) fn order(network: &Network, extents: &[usize], trials: usize) -> Order {
    let default = network.order_for(extents, Reuse::Often);
    // Nothing so dear can run, and TreeSA panics on costs that overflow.
    let is_hopeless = network.multiplications(&default, extents) > 2f64.powi(256);
    if trials == 0 || network.inputs.len() <= einsmith_plan::EXACT_LIMIT || extents.contains(&0) || is_hopeless {
        return default;
    }
    let traced = network.traced();
    let Network { inputs, output } = traced.as_ref().unwrap_or(network);
    let numbers = |labels: &Vec<Label>| labels.iter().map(|label| label.0).collect::<Vec<_>>();
    let code = EinCode::new(inputs.iter().map(numbers).collect(), numbers(output));
    // Its greedy start differs from run to run; its random start is seeded.
    let (initializer, score) = (Initializer::Random, ScoreFunction::time_optimized());
    let settings = TreeSA { ntrials: trials, initializer, score, ..TreeSA::default() };
    let tree = omeco::optimize_treesa(&code, &extents.iter().copied().enumerate().collect(), &settings);
    let orders = [default].into_iter().chain(tree.map(|tree| flatten(&tree, inputs.len())));
    orders.min_by_key(|order| network.multiplications(order, extents).to_bits()).expect("there is the default order")
}

fn flatten(tree: &NestedEinsum<usize>, inputs: usize) -> Order {
    let (mut nodes, mut pending) = (Vec::new(), vec![tree]);
    while let Some(node) = pending.pop() {
        nodes.push(node);
        if let NestedEinsum::Node { args, .. } = node {
            pending.extend(args);
        }
    }
    let (mut pairs, mut made) = (Vec::new(), Vec::new());
    for node in nodes.into_iter().rev() {
        let tensor = match node {
            NestedEinsum::Leaf { tensor_index } => Some(*tensor_index),
            NestedEinsum::Node { args, .. } => made.drain(made.len() - args.len()..).reduce(|left, right| {
                pairs.push((left, right));
                inputs + pairs.len() - 1
            }),
        };
        made.extend(tensor);
    }
    Order { pairs }
}
