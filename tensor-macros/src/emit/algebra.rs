//! How a formula adds and multiplies its inputs, for an executor whose tensors are more than their elements.

use super::formula::inputs;
use crate::program::{Formula, TensorId, Write};
use einsmith_plan::steps::{Function, Operation};
use proc_macro2::{Literal, TokenStream};

/// The runtime's `Algebra` of a step that writes `formula`.
pub(super) fn algebra(formula: &Formula, write: Write) -> TokenStream {
    let own = of(formula, &inputs(formula).0).unwrap_or(code!(Algebra::Other));
    match (write, formula.nodes().into_iter().any(|node| matches!(node, Formula::Old(_)))) {
        (Write::Accumulate, true) => code!(Algebra::Sum(&[Algebra::Old, #own])),
        (Write::Accumulate, false) => code!(Algebra::Added(&#own)),
        _ => own,
    }
}

/// `None` stands for `Other`.
fn of(formula: &Formula, tensors: &[TensorId]) -> Option<TokenStream> {
    let conjugate = |inner, conjugated| if conjugated { code!(Algebra::Conj(&#inner)) } else { inner };
    let sum = |terms: &[Formula]| {
        let terms: Vec<_> = terms.iter().map(|term| of(term, tensors)).collect();
        let each = terms.iter().map(|term| term.clone().unwrap_or(code!(Algebra::Other)));
        terms.iter().any(Option::is_some).then(|| code!(Algebra::Sum(&[#(#each),*])))
    };
    match formula {
        Formula::Read(input) => {
            let place = Literal::usize_unsuffixed(tensors.partition_point(|&tensor| tensor < input.tensor));
            Some(conjugate(code!(Algebra::Read(#place)), input.conjugated))
        }
        Formula::Old(leaf) => Some(conjugate(code!(Algebra::Old), leaf.is_some_and(|leaf| leaf.conjugated))),
        Formula::Zero => Some(code!(Algebra::Sum(&[]))),
        Formula::Apply(operation, _, arguments) => match operation {
            Operation::Add => sum(arguments),
            Operation::Select => sum(&arguments[1..]),
            Operation::Multiply => match [0, 1].map(|side| of(&arguments[side], tensors)) {
                [Some(first), Some(second)] => Some(code!(Algebra::Product(&[#first, #second]))),
                [first, second] => first.or(second),
            },
            Operation::Conjugate => of(&arguments[0], tensors).map(|inner| conjugate(inner, true)),
            // A backward pass takes parts of adjoints, which is linear over the reals.
            Operation::Divide | Operation::Negate | Operation::Imaginary | Operation::Function(Function::Re) => {
                of(&arguments[0], tensors)
            }
            _ => None,
        },
        _ => None,
    }
}
