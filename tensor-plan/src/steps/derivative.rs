//! The chain rule on a [`Formula`], in the convention of `reverse.rs`.
//!
//! The adjoint of a real value may have an imaginary part, which counts for nothing. A rule that would mix it into the
//! real part takes the real part first.

use super::{Formula, Function, Operation};
use alloc::{vec, vec::Vec};

/// The adjoint of the leaves of `formula` that `is_wanted` accepts, added up, given the adjoint of the whole. It says
/// whether a leaf is conjugated.
pub(super) fn pull_back<P: Copy>(
    formula: &Formula<P>,
    adjoint: &Formula<P>,
    is_wanted: &dyn Fn(&Formula<P>) -> Option<bool>,
    place: P,
) -> Option<Formula<P>> {
    let Formula::Apply(operation, place, arguments) = formula else {
        let conjugate = || adjoint.clone().then(Operation::Conjugate, place, []);
        return is_wanted(formula).map(|conjugated| if conjugated { conjugate() } else { adjoint.clone() });
    };
    let (operation, rule) = (*operation, Rule { place: *place, value: formula, arguments, adjoint });
    let holds_wanted = |argument: &Formula<P>| argument.nodes().into_iter().any(|node| is_wanted(node).is_some());
    let through = |(which, argument): (usize, &Formula<P>)| {
        (operation.is_differentiable(which) && holds_wanted(argument))
            .then(|| pull_back(argument, &rule.adjoint_of(operation, which), is_wanted, *place))?
            .map(|inner| rule.guarded(operation, which, inner))
    };
    let parts: Vec<_> = arguments.iter().enumerate().filter_map(through).collect();
    (!parts.is_empty()).then(|| Formula::sum(parts, *place))
}

/// One operation, with its value and that value's adjoint.
struct Rule<'a, P> {
    place: P,
    value: &'a Formula<P>,
    arguments: &'a [Formula<P>],
    adjoint: &'a Formula<P>,
}

impl<P: Copy> Rule<'_, P> {
    fn adjoint_of(&self, operation: Operation, which: usize) -> Formula<P> {
        use Operation::{Add, Compare, Conjugate, Divide, Imaginary, Multiply, Negate, Powf, PowiSlope, Select};
        let place = self.place;
        let (adjoint, value, argument) =
            (self.adjoint.clone(), || self.value.clone(), |at: usize| self.arguments[at].clone());
        let call = |function, of: Formula<P>| of.then(Operation::Function(function), place, []);
        let times = |a: Formula<P>, b| a.then(Multiply, place, [b]);
        let over = |a: Formula<P>, b| a.then(Divide, place, [b]);
        let minus = |a: Formula<P>| a.then(Negate, place, []);
        let whole = |value| Formula::whole(value, place);
        let unless_zero = |test: Formula<P>, slope| {
            test.then(Compare("=="), place, [Formula::Zero]).then(Select, place, [Formula::Zero, slope])
        };
        let slope = match (operation, which) {
            (Add | Select | Operation::Extreme(_) | Operation::Signed { .. }, _) => return adjoint,
            (Negate | Conjugate, _) => return adjoint.then(operation, place, []),
            (Multiply, _) => argument(1 - which),
            (Divide, 0) => return over(adjoint, argument(1).then(Conjugate, place, [])),
            (Divide, _) => minus(over(value(), argument(1))),
            (Operation::Powi(exponent), _) => argument(0).then(PowiSlope(exponent), place, []),
            (Powf, 0) => {
                let lower = argument(1).then(Add, place, [minus(whole(1))]);
                unless_zero(argument(1), times(argument(1), argument(0).then(Powf, place, [lower])))
            }
            (Powf, _) => unless_zero(argument(0), times(value(), call(Function::Ln, argument(0)))),
            (Operation::Function(function), _) => match function {
                Function::Exp => value(),
                Function::Ln => call(Function::Recip, argument(0)),
                Function::Sqrt => call(Function::Recip, times(whole(2), value())),
                Function::Sin => call(Function::Cos, argument(0)),
                Function::Cos => minus(call(Function::Sin, argument(0))),
                Function::Tanh => whole(1).then(Add, place, [minus(times(value(), value()))]),
                Function::Recip => minus(times(value(), value())),
                Function::Re => return call(Function::Re, adjoint),
                Function::Im => return adjoint.then(Imaginary, place, []),
                Function::NormSqr => return times(times(whole(2), call(Function::Re, adjoint)), argument(0)),
                Function::Abs => {
                    return times(call(Function::Re, adjoint), unless_zero(argument(0), over(argument(0), value())));
                }
            },
            _ => unreachable!("no gradient goes through it"),
        };
        times(adjoint, slope.then(Conjugate, place, []))
    }

    /// `inner`, where the argument counts. The test comes last, so that a NaN in a branch not taken is dropped.
    fn guarded(&self, operation: Operation, which: usize, inner: Formula<P>) -> Formula<P> {
        let (test, holds) = match operation {
            Operation::Select => (self.arguments[0].clone(), which == 1),
            Operation::Extreme(extreme) => {
                (Formula::Apply(Operation::Yields(extreme), self.place, self.arguments.to_vec()), which == 1)
            }
            Operation::Signed { .. } => {
                return Formula::Apply(operation, self.place, [&self.arguments[..which], &vec![inner][..]].concat());
            }
            _ => return inner,
        };
        test.then(Operation::Select, self.place, if holds { [inner, Formula::Zero] } else { [Formula::Zero, inner] })
    }
}
