//! The steps of products and sums.

use super::Cuda;
use super::executor::Steps;
use super::slots::Temporary;
use super::views::{Read, View, ViewMut, Write, value};
use crate::program::Value;
use crate::queue::Place;
use einsmith_runtime::executor::seam::{Clear, ContractPairs, Gemm, Pair, Permute, Trace, Update, Zeros};
use einsmith_runtime::scalar::Scalar;
use einsmith_runtime::scalar::form::{Form, Plain};
use einsmith_runtime::scalar::scale::Scale;
use einsmith_runtime::scalar::write;
use einsmith_runtime::typed::label::Labels;
use einsmith_runtime::typed::shared::{Existing, Gradient, Like};

/// Where a step puts `T`s whose form is `Natural`.
pub trait Target<T, Natural> {
    type Written;

    fn take(self, cx: &Cuda, steps: Steps<'_>) -> Self::Written;
}

impl<'s, T: Scalar, Natural: Form, L: Labels> Target<T, Natural> for Temporary<'s, L> {
    type Written = View<'s, T, Natural, L>;

    fn take(self, cx: &Cuda, steps: Steps<'_>) -> Self::Written {
        self.filled(cx, steps)
    }
}

impl<T, Natural, V: Write<Element = T>, W: write::Write> Target<T, Natural> for Existing<'_, V, W> {
    type Written = ();

    fn take(self, cx: &Cuda, steps: Steps<'_>) {
        self.0.write(cx, W::ACCUMULATES, steps);
    }
}

/// A kernel that stores a complex number in a real array takes its real part.
impl<T, Natural, V: Write<Element = T>, Spare> Target<T, Natural> for Gradient<V, Spare> {
    type Written = ();

    fn take(mut self, cx: &Cuda, steps: Steps<'_>) {
        self.0.write(cx, true, steps);
    }
}

fn factor<T: Scalar, S: Scale<T>>(scale: S) -> Option<Value> {
    (!S::IS_ONE)
        .then(|| scale.apply(T::one()))
        .map(|factor| if S::IS_REAL { value(factor.real()) } else { value(factor) })
}

impl<C, S, A, B, Groups> Gemm<C, S, A, B, Groups> for Cuda
where
    A: Read,
    B: Read<Element = A::Element>,
    S: Scale<A::Element>,
    C: Target<A::Element, <A::Form as Form>::With<B::Form>>,
{
    type Output = C::Written;

    fn gemm(&self, target: C, scale: S, a: &A, b: &B, _: Groups) -> C::Written {
        target.take(self, &mut |queue, output| queue.product(output, &[a.place(), b.place()], factor(scale)))
    }
}

impl<C, S, A, Kept, Summed> Trace<C, S, A, Kept, Summed> for Cuda
where
    A: Read,
    S: Scale<A::Element>,
    C: Target<A::Element, <A::Form as Form>::Unconjugated>,
{
    type Output = C::Written;

    fn trace(&self, target: C, scale: S, a: &A, _: Kept, _: Summed) -> C::Written {
        target.take(self, &mut |queue, output| queue.product(output, &[a.place()], factor(scale)))
    }
}

impl<C, S, A, Kept> Permute<C, S, A, Kept> for Cuda
where
    A: Read,
    S: Scale<A::Element>,
    C: Target<A::Element, <A::Form as Form>::Unconjugated>,
{
    type Output = C::Written;

    fn permute(&self, target: C, scale: S, a: &A, kept: Kept) -> C::Written {
        self.trace(target, scale, a, kept, ())
    }
}

impl<W: write::Write, C: Write, S: Scale<C::Element>, F: Form, Kept> Update<W, C, S, F, Kept> for Cuda {
    type Output = ();

    fn update(&self, _: W, array: &mut C, scale: S, _: F, _: Kept) {
        array.write(self, W::ACCUMULATES, &mut |queue, output| {
            queue.product(output, &[output.place.clone().conjugated(F::IS_CONJ)], factor(scale));
        });
    }
}

impl<C: Write, Kept> Clear<C, Kept> for Cuda {
    type Output = ();

    fn clear(&self, array: &mut C, _: Kept) {
        array.write(self, false, &mut |queue, output| {
            queue.product(output, &[Place::value(Value(output.place.element, [0; 2]))], None)
        });
    }
}

impl<'s, T: Scalar, F: Form, L: Labels> Zeros<Temporary<'s, L>, Like<T, F>> for Cuda {
    type Output = ViewMut<'s, T, F, L>;

    fn zeros(&self, temporary: Temporary<'s, L>, _: Like<T, F>) -> Self::Output {
        temporary.zeros()
    }
}

/// References to views, in pairs of pairs.
pub trait Factors {
    type Element: Scalar;

    fn collect<'p>(&'p self, places: &mut Vec<Place<'p>>);
}

impl<A: Read> Factors for &A {
    type Element = A::Element;

    fn collect<'p>(&'p self, places: &mut Vec<Place<'p>>) {
        places.push(A::place(self));
    }
}

impl<First: Factors, Second: Factors<Element = First::Element>> Factors for (First, Second) {
    type Element = First::Element;

    fn collect<'p>(&'p self, places: &mut Vec<Place<'p>>) {
        self.0.collect(places);
        self.1.collect(places);
    }
}

impl<C, S, Inputs, Slots> ContractPairs<C, S, Inputs, Slots> for Cuda
where
    Inputs: Factors,
    S: Scale<Inputs::Element>,
    C: Target<Inputs::Element, Plain, Written = ()>,
{
    type Output = ();

    fn contract_pairs(&self, target: C, scale: S, inputs: Inputs, pairs: &'static [Pair], _: Slots) {
        let mut places = Vec::new();
        inputs.collect(&mut places);
        target.take(self, &mut |queue, output| queue.pairs(output, std::mem::take(&mut places), pairs, factor(scale)));
    }
}
