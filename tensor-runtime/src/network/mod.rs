//! Networks that are known only at run time. No expansion of `tensor!` comes here.
//!
//! Shapes and labels are checked into a `Labelling`, searched and sliced by the builder, and lowered to a `Program`,
//! which `bound` runs on arrays. The gradients of a plan are a second recipe, which `gradients` finds and `backward` runs.

mod backward;
mod blocks;
#[allow(unsafe_code)]
mod bound;
mod builder;
#[cfg(feature = "omeco-0_2")]
mod deep;
#[cfg(feature = "mpi-0_8")]
mod distributed;
mod explain;
mod footprint;
mod gradients;
mod labelling;
pub mod listing;
mod plan;
mod program;
mod ranks;
mod run;
mod slices;

pub use builder::Network;
#[cfg(feature = "mpi-0_8")]
pub use distributed::Reducible;
#[cfg(feature = "mpi-0_8")]
pub use mpi;
pub use plan::Plan;
pub use run::{Progress, Run};

use crate::cpu::context::Context;
use crate::error::Error;
use crate::scalar::Scalar;
use alloc::vec::Vec;
use blocks::Whole;
use einsmith_plan::{Label, Order, Reuse, Sliced};
use labelling::Labelling;
use ndarray::{ArrayD, ArrayViewD};
use program::{Kernels, Program};

/// Contracts `operands` as `numpy.einsum` does, in a cheap order.
///
/// All of NumPy's rules apply: an implicit output, `...`, repeated labels, spaces, and broadcasting of extent 1. Labels
/// may also be digits, or characters beyond ASCII. The result is a new array in standard layout.
///
/// # Errors
/// Malformed subscripts, a wrong number of operands or labels, unequal extents, or too little memory.
pub fn einsum<T: Scalar>(subscripts: &str, operands: &[ArrayViewD<'_, T>]) -> Result<ArrayD<T>, Error> {
    let labelling = Labelling::from_subscripts(subscripts, &shapes(operands))?;
    once(&labelling, operands, einsum_order)
}

/// Contracts a network in NCON numbering.
///
/// Each positive label occurs twice and is summed. The labels `-1` to `-n` are the axes of the result. The order is
/// that of the positive labels, unless the search finds a cheaper one. A negative label that occurs several times is one
/// axis of the result, as a repeated output label is in `einsum`.
///
/// # Errors
/// A label that breaks those rules, a wrong number of operands or labels, unequal extents, or too little memory.
pub fn ncon<T: Scalar>(operands: &[ArrayViewD<'_, T>], labels: &[impl AsRef<[i32]>]) -> Result<ArrayD<T>, Error> {
    let labels: Vec<&[i32]> = labels.iter().map(AsRef::as_ref).collect();
    once(&Labelling::from_ncon(&shapes(operands), &labels)?, operands, ncon_order)
}

/// The labels of the result of [`ncon`] on operands of these ranks, for another executor.
///
/// # Errors
/// Those of `ncon` that its labels show.
pub fn ncon_output(ranks: &[usize], labels: &[&[i32]]) -> Result<Vec<i32>, Error> {
    labelling::check_ranks(ranks.iter().copied(), labels)?;
    Ok(labelling::open_in_ncon(labels)?)
}

/// Finds the order of a network with these extents.
type Search = fn(&einsmith_plan::Network, &[usize]) -> Order;

fn einsum_order(network: &einsmith_plan::Network, extents: &[usize]) -> Order {
    network.order_for(extents, Reuse::Once)
}

/// Labels are numbered in rising order of the user's integers.
fn ncon_order(network: &einsmith_plan::Network, extents: &[usize]) -> Order {
    let found = einsum_order(network, extents);
    if network.inputs.len() <= 8 {
        return found;
    }
    let summed: Vec<Label> = (0..extents.len()).map(Label).filter(|label| !network.output.contains(label)).collect();
    let numbered = network.order_by_labels(&summed);
    let cost = |order| network.multiplications(order, extents);
    if cost(&found) < cost(&numbered) { found } else { numbered }
}

fn shapes<'a, T>(operands: &'a [ArrayViewD<'_, T>]) -> Vec<&'a [usize]> {
    operands.iter().map(|operand| operand.shape()).collect()
}

/// The order and the steps of a network that runs once, with no slices.
fn plan_once(labelling: &Labelling, element_bytes: usize, search: Search) -> Result<(Sliced, Program), Error> {
    labelling.result_bytes(element_bytes)?;
    let sliced = Sliced { order: search(&labelling.network, &labelling.extents), labels: Vec::new() };
    let program = Program::new(labelling, &sliced, element_bytes)?;
    Ok((sliced, program))
}

fn once<T: Scalar>(labelling: &Labelling, operands: &[ArrayViewD<'_, T>], search: Search) -> Result<ArrayD<T>, Error> {
    let element_bytes = Kernels::of::<T>().element_bytes;
    let (sliced, program) = plan_once(labelling, element_bytes, search)?;
    let strides = &|operand: usize| operands[operand].strides();
    if let Some(blocks) = (Whole { labelling, program: &program, strides, element_bytes }).blocks() {
        return Ok(blocks.run(labelling, &sliced, operands)?);
    }
    Ok(bound::Bound::new(labelling, &program, operands)?.to_new(&Context::POOL, None)?)
}
