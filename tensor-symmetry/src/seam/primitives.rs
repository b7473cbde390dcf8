//! The steps of products and sums, each of which only joins terms.

use super::Symmetric;
use super::slots::{Temporary, Zeroed};
use super::views::{Outer, Read, Source, SymmetricView, ViewMut, Write, zero};
use crate::blocks::{Result, float_of, to_complex};
use crate::charge::Charge;
use crate::term::{Term, Work};
use einsmith_runtime::error::{Checked, Error};
use einsmith_runtime::executor::resources::resources;
use einsmith_runtime::executor::seam::*;
use einsmith_runtime::scalar::Scalar;
use einsmith_runtime::scalar::form::{Form, Plain};
use einsmith_runtime::scalar::scale::Scale;
use einsmith_runtime::scalar::write;
use einsmith_runtime::typed::label::Labels;
use einsmith_runtime::typed::shared::Whole;
use einsmith_runtime::typed::shared::{Existing, Gradient, Like};
use einsmith_runtime::typed::steps::{Dense, Groups};
use einsmith_runtime::typed::view as dense;

/// Where a step puts a term of `T`s, whose form is `Natural`.
pub trait Target<Q, T, Natural>: Sized {
    type Written;

    /// How many of `loops` it has, which come first.
    fn kept(&self, loops: &[usize]) -> usize;

    /// Takes a term, which `follows` others of the same step or is its first.
    fn put(&mut self, cx: &Symmetric<'_, Q>, term: Result<Option<Term>>, follows: bool);

    fn written(self) -> Self::Written;

    /// Takes a step's only term.
    fn take(mut self, cx: &Symmetric<'_, Q>, term: Result<Option<Term>>) -> Self::Written {
        self.put(cx, term, false);
        self.written()
    }
}

impl<'s, Q, T, Natural, L: Labels> Target<Q, T, Natural> for Temporary<'s, Q, L> {
    type Written = SymmetricView<'s, T, Natural, Q>;

    fn kept(&self, _: &[usize]) -> usize {
        L::IDS.len()
    }

    fn put(&mut self, _: &Symmetric<'_, Q>, term: Result<Option<Term>>, follows: bool) {
        self.0.sum.get_mut().put(term.map(|term| term.map(Term::settled)), follows);
    }

    fn written(self) -> Self::Written {
        SymmetricView::new(Source::Temporary(&self.0.sum, L::IDS))
    }
}

impl<Q, T, Natural, V: Write<Q, Element = T>, W: write::Write> Target<Q, T, Natural> for Existing<'_, V, W> {
    type Written = ();

    fn kept(&self, loops: &[usize]) -> usize {
        loops.iter().filter(|label| self.0.labels().contains(label)).count()
    }

    fn put(&mut self, cx: &Symmetric<'_, Q>, term: Result<Option<Term>>, follows: bool) {
        self.0.put(cx, term, W::ACCUMULATES || follows);
    }

    fn written(self) {}
}

impl<Q, T, Natural, V: Write<Q, Element = T>, Spare> Target<Q, T, Natural> for Gradient<V, Spare> {
    type Written = ();

    fn kept(&self, loops: &[usize]) -> usize {
        loops.iter().filter(|label| self.0.labels().contains(label)).count()
    }

    fn put(&mut self, cx: &Symmetric<'_, Q>, term: Result<Option<Term>>, _: bool) {
        self.0.put(cx, term, true);
    }

    fn written(self) {}
}

/// Each label and its extent.
pub(super) fn entries<L: Labels>(labels: L) -> impl Iterator<Item = (usize, usize)> {
    (0..L::IDS.len()).map(move |place| (L::IDS[place], labels.extents().as_ref()[place] as usize))
}

/// `term`, scaled and summed over some labels.
pub(super) fn scaled<T: Scalar>(
    mut term: Result<Option<Term>>,
    scale: impl Scale<T>,
    summed: impl Labels,
) -> Result<Option<Term>> {
    if let Ok(Some(term)) = &mut term {
        term.scale_by(to_complex(scale.apply(T::one())));
        term.sum_over(&mut entries(summed));
    }
    term
}

impl<Q, C, S, A, B, Batch, M, N, K> Gemm<C, S, A, B, Groups<Batch, M, N, K>> for Symmetric<'_, Q>
where
    A: Read<Q>,
    B: Read<Q, Element = A::Element>,
    S: Scale<A::Element>,
    K: Labels,
    C: Target<Q, A::Element, <A::Form as Form>::With<B::Form>>,
{
    type Output = C::Written;

    fn gemm(&self, target: C, scale: S, a: &A, b: &B, groups: Groups<Batch, M, N, K>) -> C::Written {
        let work = &self.work();
        target.take(self, scaled(Term::product(a.term(work, false), b.term(work, false)), scale, groups.k))
    }
}

impl<Q, C, S, A, Kept, Summed: Labels> Trace<C, S, A, Kept, Summed> for Symmetric<'_, Q>
where
    A: Read<Q>,
    S: Scale<A::Element>,
    C: Target<Q, A::Element, <A::Form as Form>::Unconjugated>,
{
    type Output = C::Written;

    fn trace(&self, target: C, scale: S, a: &A, _: Kept, summed: Summed) -> C::Written {
        target.take(self, scaled(a.term(&self.work(), false), scale, summed))
    }
}

impl<Q, C, S, A, Kept> Permute<C, S, A, Kept> for Symmetric<'_, Q>
where
    A: Read<Q>,
    S: Scale<A::Element>,
    C: Target<Q, A::Element, <A::Form as Form>::Unconjugated>,
{
    type Output = C::Written;

    fn permute(&self, target: C, scale: S, a: &A, kept: Kept) -> C::Written {
        self.trace(target, scale, a, kept, ())
    }
}

impl<Q, W: write::Write, C: Write<Q>, S: Scale<C::Element>, F: Form, Kept> Update<W, C, S, F, Kept>
    for Symmetric<'_, Q>
{
    type Output = ();

    fn update(&self, _: W, array: &mut C, scale: S, _: F, _: Kept) {
        let mut old = array.old(self);
        old.iter_mut().flatten().filter(|_| F::IS_CONJ).for_each(Term::conjugate);
        array.put(self, scaled(old, scale, ()), W::ACCUMULATES);
    }
}

impl<Q, C: Write<Q>, Kept> Clear<C, Kept> for Symmetric<'_, Q> {
    type Output = ();

    fn clear(&self, array: &mut C, _: Kept) {
        array.put(self, Ok(None), false);
    }
}

impl<'s, Q, T, F, L> Zeros<Temporary<'s, Q, L>, Like<T, F>> for Symmetric<'_, Q> {
    type Output = Zeroed<'s, T, F, Q, L>;

    fn zeros(&self, temporary: Temporary<'s, Q, L>, _: Like<T, F>) -> Self::Output {
        temporary.zeroed()
    }
}

/// A plan picks its own order, unless the user has asked for one. Then the extents pick among what that leaves open.
impl<Q, O, L, Summed> Choose<O, L, Summed> for Symmetric<'_, Q>
where
    Dense<'static, einsmith_runtime::cpu::backend::Native>: Choose<O, L, Summed>,
{
    type Output = <Dense<'static, einsmith_runtime::cpu::backend::Native> as Choose<O, L, Summed>>::Output;

    fn cheapest(&self, orders: O, labels: L, summed: Summed) -> Self::Output {
        Dense::new(resources()).cheapest(orders, labels, summed)
    }
}

/// References to views, in pairs of pairs.
pub trait Factors<Q> {
    type Element: Scalar;
    const COUNT: usize;

    fn term(&self, work: &Work<'_>, place: usize) -> Result<Option<Term>>;
}

impl<Q, A: Read<Q>> Factors<Q> for &A {
    type Element = A::Element;
    const COUNT: usize = 1;

    fn term(&self, work: &Work<'_>, _: usize) -> Result<Option<Term>> {
        A::term(self, work, false)
    }
}

impl<Q, First: Factors<Q>, Second: Factors<Q, Element = First::Element>> Factors<Q> for (First, Second) {
    type Element = First::Element;
    const COUNT: usize = First::COUNT + Second::COUNT;

    fn term(&self, work: &Work<'_>, place: usize) -> Result<Option<Term>> {
        if place < First::COUNT { self.0.term(work, place) } else { self.1.term(work, place - First::COUNT) }
    }
}

impl<Q, C, S, Inputs, Slots> ContractPairs<C, S, Inputs, Slots> for Symmetric<'_, Q>
where
    Inputs: Factors<Q>,
    S: Scale<Inputs::Element>,
    C: Target<Q, Inputs::Element, Plain, Written = ()>,
{
    type Output = ();

    fn contract_pairs(&self, target: C, scale: S, inputs: Inputs, pairs: &'static [Pair], _: Slots) {
        let work = &self.work();
        let product = Term::of_pairs(&|place| inputs.term(work, place), Inputs::COUNT, pairs);
        target.take(self, scaled(product, scale, ()));
    }
}

impl<T, F, Q, L: Copy, Operands, Steps> Blocks<ViewMut<'_, T, F, Q>, L, Operands, Steps> for Symmetric<'_, Q>
where
    Steps: FnOnce(Symmetric<'_, Q>, Whole<L>, ViewMut<'_, T, F, Q>),
{
    type Output = ();

    fn blocks(&self, result: &mut ViewMut<'_, T, F, Q>, batch: L, _: Operands, steps: Steps) {
        steps(self.inner(), Whole::of_label(batch), result.reborrow());
    }
}

impl<Q, C: Outer<Q>> Commit<C> for Symmetric<'_, Q> {
    type Output = Checked<(), Error>;

    fn commit(&self, destination: &mut C) -> Self::Output {
        Checked(self.pending().commit(&mut |terms, accumulates| destination.write(&self.work(), terms, accumulates)))
    }
}

impl<'v, T, F, Q> Reverse<SymmetricView<'v, T, F, Q>> for Symmetric<'_, Q> {
    type Output = SymmetricView<'v, T, F, Q>;

    fn reverse(&self, adjoint: Self::Output) -> Self::Output {
        self.is_backward.set(true);
        adjoint
    }
}

impl<T: Scalar, F: Form, Q: Charge> Reverse<dense::View<'_, T, F, ()>> for Symmetric<'_, Q> {
    type Output = SymmetricView<'static, T, F, Q>;

    fn reverse(&self, adjoint: dense::View<'_, T, F, ()>) -> Self::Output {
        self.reverse(SymmetricView::new(Source::Seed(float_of::<F::Stored<T>>(), to_complex(adjoint.get()), zero::<Q>)))
    }
}
