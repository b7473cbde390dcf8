//! Turns an order into steps, choosing the axis order of each temporary.

use crate::{Label, Network, Order};
use alloc::vec::Vec;

/// One pairwise contraction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// The first operand, numbered as in [`Order`].
    pub left: usize,
    /// The second operand.
    pub right: usize,
    /// The labels of the result, slowest axis first. The last step has the network's output.
    pub result: Vec<Label>,
}

/// The steps that contract `network` in `order`, laid out for row-major inputs and output.
///
/// A label that only one input carries and the output lacks is in no step's result.
pub fn steps(network: &Network, order: &Order) -> Vec<Step> {
    let mut tensors = network.inputs.clone();
    let mut steps = Vec::new();
    for &(left, right) in &order.pairs {
        let mut labels = core::mem::take(&mut tensors[left]);
        labels.append(&mut tensors[right]);
        let mut result = Vec::new();
        for label in labels {
            let needed = network.output.contains(&label) || tensors.iter().any(|other| other.contains(&label));
            if needed && !result.contains(&label) {
                result.push(label);
            }
        }
        tensors.push(result.clone());
        steps.push(Step { left, right, result });
    }
    if let Some(last) = steps.last_mut() {
        last.result.clone_from(&network.output);
    }
    steps
}
