//! Networks of symmetric tensors that are known only at run time.

use crate::blocks::{Stored, float_of};
use crate::charge::Charge;
use crate::plan::{Labelling, Names};
use crate::tensor::BlockTensor;
use crate::term::{Factor, Kind, Term, Work, Written};
use crate::vector::LegVector;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::{Error, worded};
use einsmith_runtime::network::ncon_output;
use einsmith_runtime::scalar::float::Float;

mod sealed {
    pub trait Sealed {
        fn untyped(&self) -> &crate::blocks::Stored;
    }
}

/// An operand of [`ncon`]: a [`BlockTensor`] of any rank, or a [`LegVector`]. Sealed.
pub trait AnyTensor<T, Q>: sealed::Sealed {}

impl<T: Float, Q, const R: usize> sealed::Sealed for BlockTensor<T, Q, R> {
    fn untyped(&self) -> &Stored {
        self.stored()
    }
}

impl<T: Float, Q> sealed::Sealed for LegVector<T, Q> {
    fn untyped(&self) -> &Stored {
        self.stored()
    }
}

impl<T: Float, Q: Charge, const R: usize> AnyTensor<T, Q> for BlockTensor<T, Q, R> {}
impl<T: Float, Q: Charge> AnyTensor<T, Q> for LegVector<T, Q> {}

/// Contracts a network in NCON numbering, in a cheap order.
///
/// Each positive label occurs twice and is summed. The labels `-1` to `-R` are the legs of the result. A vector shares its
/// negative label with a leg. For fermions, the operands stand in the order given.
///
/// # Errors
/// A label that breaks those rules, a wrong number of operands or labels, legs that do not fit, or too little memory.
pub fn ncon<T: Float, Q: Charge, const R: usize>(
    operands: &[&dyn AnyTensor<T, Q>],
    labels: &[impl AsRef<[i32]>],
) -> Result<BlockTensor<T, Q, R>, Error> {
    let (operands, labels) =
        (Vec::from_iter(operands.iter().map(|own| own.untyped())), Vec::from_iter(labels.iter().map(AsRef::as_ref)));
    contract(&operands, &labels, R, float_of::<T>()).map(BlockTensor::of)
}

fn contract(
    operands: &[&Stored],
    labels: &[&[i32]],
    rank: usize,
    float: einsmith_runtime::scalar::FloatKind,
) -> Result<Option<Stored>, Error> {
    let output = ncon_output(&Vec::from_iter(operands.iter().map(|own| own.structure.legs.len())), labels)?;
    if output.len() != rank {
        return Err(worded(format_args!(
            "the network has {} open labels, but the result's type has {rank} legs",
            output.len()
        )));
    }
    let numbers = |labels: &[i32]| Vec::from_iter(labels.iter().map(|&label| label as u32 as usize));
    let factors = operands.iter().zip(labels).map(|(&own, labels)| Factor::new(own.clone(), &numbers(labels), ""));
    let (work, mut result) =
        (Work { context: Context::POOL, names: Names::Numbered, is_ordered: false, notes: None }, None);
    let to = Written {
        stored: &mut result,
        labelling: Labelling::plain(&numbers(&output)),
        float,
        kind: Kind::Blocks,
        name: "the result",
    };
    work.write(&[Term::unordered(factors)], to, false)?;
    Ok(result)
}
