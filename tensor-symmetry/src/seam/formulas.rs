//! The fused steps, whose closures run along flat buffers, and the functions of matrices.

use super::Symmetric;
use super::primitives::{Target, entries};
use super::views::{Read, View, Write, zero};
use crate::blocks::{Elements, Result, float_of};
use crate::charge::Charge;
use crate::matrix::Split;
use crate::term::{Formula, FormulaInput, Term, Work};
use einsmith_runtime::cpu::map::fold::{Reduction, Sum};
use einsmith_runtime::error::{Checked, Error, Fault};
use einsmith_runtime::executor::seam::{Algebra, Locate, Map, Matrices, Modify, Reduce};
use einsmith_runtime::scalar::Scalar;
use einsmith_runtime::scalar::elementary::Math;
use einsmith_runtime::scalar::form::{Form, Plain};
use einsmith_runtime::typed::label::{AnyLabel, Labels};
use einsmith_runtime::typed::matrices::{MatrixFunction, Sides};
use einsmith_runtime::typed::number::Number;
use einsmith_runtime::typed::shared::{Counter, Loops};
use einsmith_runtime::typed::view as dense;
use std::any::TypeId;
use std::borrow::Cow;
use std::marker::PhantomData;

/// What a formula gets at each point, or several in pairs of pairs.
pub trait Value: Sized {
    /// One buffer for each, converted if need be.
    type Buffers<'e>;
    type Slices<'s>: Copy;

    fn buffers<'e>(elements: &mut std::slice::Iter<'_, &'e Elements>) -> Self::Buffers<'e>;
    fn slices<'s>(buffers: &'s Self::Buffers<'_>, size: usize) -> Self::Slices<'s>;
    fn at(slices: Self::Slices<'_>, point: usize) -> Self;
}

macro_rules! values {
    ($([$($generics:tt)*] $value:ty: $stored:ty, $new:expr;)*) => {$(
        impl<$($generics)*> Value for $value {
            type Buffers<'e> = Cow<'e, [$stored]>;
            type Slices<'s> = &'s [$stored];

            fn buffers<'e>(elements: &mut std::slice::Iter<'_, &'e Elements>) -> Self::Buffers<'e> {
                elements.next().expect("each input has a buffer").read()
            }
            #[inline(always)]
            fn slices<'s>(buffers: &'s Self::Buffers<'_>, size: usize) -> Self::Slices<'s> {
                &buffers[..size]
            }
            #[inline(always)]
            fn at(slices: Self::Slices<'_>, point: usize) -> Self {
                $new(slices[point])
            }
        }
    )*};
}

values! {
    [T: Scalar, F: Form] Number<T, F>: F::Stored<T>, Number::stored;
    [] usize: usize, std::convert::identity;
}

impl Value for () {
    type Buffers<'e> = ();
    type Slices<'s> = ();

    fn buffers<'e>(_: &mut std::slice::Iter<'_, &'e Elements>) {}
    fn slices(_: &(), _: usize) {}
    fn at((): (), _: usize) {}
}

impl<First: Value, Second: Value> Value for (First, Second) {
    type Buffers<'e> = (First::Buffers<'e>, Second::Buffers<'e>);
    type Slices<'s> = (First::Slices<'s>, Second::Slices<'s>);

    fn buffers<'e>(elements: &mut std::slice::Iter<'_, &'e Elements>) -> Self::Buffers<'e> {
        (First::buffers(elements), Second::buffers(elements))
    }
    #[inline(always)]
    fn slices<'s>(buffers: &'s Self::Buffers<'_>, size: usize) -> Self::Slices<'s> {
        (First::slices(&buffers.0, size), Second::slices(&buffers.1, size))
    }
    #[inline(always)]
    fn at(slices: Self::Slices<'_>, point: usize) -> Self {
        (First::at(slices.0, point), Second::at(slices.1, point))
    }
}

/// What a formula reads, or several in pairs of pairs.
#[diagnostic::on_unimplemented(
    message = "this operand cannot share a statement with symmetric tensors of the charge `{Q}`",
    label = "a dense array, or another type of charge, would break the symmetry",
    note = "convert it with `BlockTensor::from_dense` or `LegVector::from_fn`, or the others with `to_dense`"
)]
pub trait Inputs<Q> {
    type Value: Value;

    fn collect(&self, work: &Work<'_>, inputs: &mut Vec<FormulaInput>) -> Result<()>;
}

macro_rules! views {
    ($($view:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Scalar, F: Form, Q: Charge> Inputs<Q> for $view {
            type Value = Number<T, F>;

            fn collect(&self, work: &Work<'_>, inputs: &mut Vec<FormulaInput>) -> Result<()> {
                Read::<Q>::term(self, work, true).map(|term| inputs.push(term.into()))
            }
        }
    )*};
}

views!(View<'_, T, F, Q>, dense::View<'_, T, F, ()>);

#[diagnostic::do_not_recommend]
impl<Q, A: AnyLabel> Inputs<Q> for Counter<A> {
    type Value = usize;

    fn collect(&self, _: &Work<'_>, inputs: &mut Vec<FormulaInput>) -> Result<()> {
        inputs.push(FormulaInput::Counter(<(A,)>::IDS[0]));
        Ok(())
    }
}

#[diagnostic::do_not_recommend]
impl<Q> Inputs<Q> for () {
    type Value = ();

    fn collect(&self, _: &Work<'_>, _: &mut Vec<FormulaInput>) -> Result<()> {
        Ok(())
    }
}

impl<Q, First: Inputs<Q>, Second: Inputs<Q>> Inputs<Q> for (First, Second) {
    type Value = (First::Value, Second::Value);

    fn collect(&self, work: &Work<'_>, inputs: &mut Vec<FormulaInput>) -> Result<()> {
        self.0.collect(work, inputs).and_then(|()| self.1.collect(work, inputs))
    }
}

/// One fused step on the inputs `I`, and on an `old` element if that is given.
struct Step<'s, Q, I> {
    cx: &'s Symmetric<'s, Q>,
    inputs: I,
    old: Option<Result<Option<Term>>>,
    algebra: &'static Algebra,
    charge: PhantomData<Q>,
}

impl<Q: Charge> Symmetric<'_, Q> {
    fn step<I>(&self, inputs: I, algebra: &'static Algebra) -> Step<'_, Q, I> {
        Step { cx: self, inputs, old: None, algebra, charge: PhantomData }
    }
}

impl<Q: Charge, I: Inputs<Q>> Step<'_, Q, I> {
    fn run<V: Value, T: Scalar, G: Form>(
        self,
        kept: &[usize],
        formula: impl Fn(&Math, V) -> Number<T, G>,
    ) -> Result<Option<Term>> {
        let (work, mut inputs) = (self.cx.work(), Vec::new());
        self.inputs.collect(&work, &mut inputs)?;
        inputs.extend(self.old.transpose()?.map(FormulaInput::from));
        let kernel = &|elements: &[&Elements], size: usize| {
            let (buffers, mut values) = (V::buffers(&mut elements.iter()), Vec::new());
            values.try_reserve_exact(size).map_err(|_| Fault::NoTemporary(size * size_of::<G::Stored<T>>()))?;
            let (slices, math) = (V::slices(&buffers, size), Math::scalar());
            values.extend((0..size).map(|point| G::store(formula(&math, V::at(slices, point)).get())));
            Ok(Elements::of(values))
        };
        let formula =
            Formula { algebra: self.algebra, inputs, kept, float: float_of::<G::Stored<T>>(), zero: zero::<Q>, kernel };
        work.formula(formula)
    }

    /// Reduces by `R` over the loops after the first `kept`.
    fn fold<T: Scalar, G: Form, R: Reduction<G::Stored<T>>, L: Labels>(
        self,
        kept: usize,
        formula: impl Fn(&Math, I::Value) -> Number<T, G>,
    ) -> Result<Option<Term>> {
        let lines = &|elements: &Elements, count: usize| {
            let (values, length) = (elements.read::<G::Stored<T>>(), elements.size() / count.max(1));
            let line = |line: usize| {
                if length == 0 { R::empty() } else { R::finish(R::of_line(&values[line * length..][..length], 0)) }
            };
            Elements::of((0..count).map(line).collect())
        };
        self.run(L::IDS, formula)?.map(|values| values.reduced(&L::IDS[..kept], lines)).transpose()
    }
}

impl<Q: Charge, C, S: Loops, I: Inputs<Q>, T: Scalar, G: Form, F> Map<C, S, I, F> for Symmetric<'_, Q>
where
    F: Fn(&Math, I::Value) -> Number<T, G>,
    C: Target<Q, T, G>,
{
    type Output = C::Written;

    fn map(&self, target: C, _: S, inputs: I, algebra: &'static Algebra, formula: F) -> C::Written {
        target.take(self, self.step(inputs, algebra).run(<S::Labels>::IDS, formula))
    }
}

impl<Q: Charge, C: Write<Q>, S: Loops, I: Inputs<Q>, G: Form, F> Modify<C, S, I, F> for Symmetric<'_, Q>
where
    F: Fn(&Math, (Number<C::Element, <C::Form as Form>::Unconjugated>, I::Value)) -> Number<C::Element, G>,
{
    type Output = ();

    fn modify(&self, array: &mut C, _: S, inputs: I, algebra: &'static Algebra, formula: F) {
        let accumulates = matches!(algebra, Algebra::Added(_));
        let step =
            Step { old: Some(if accumulates { Ok(None) } else { array.old(self) }), ..self.step(inputs, algebra) };
        let term = step.run(<S::Labels>::IDS, |math, (values, old)| formula(math, (old, values)));
        array.put(self, term, accumulates);
    }
}

impl<Q: Charge, C, R, S: Loops, I: Inputs<Q>, T: Scalar, G: Form, F> Reduce<C, R, S, I, F> for Symmetric<'_, Q>
where
    F: Fn(&Math, I::Value) -> Number<T, G>,
    C: Target<Q, T, G>,
    R: Reduction<G::Stored<T>> + 'static,
{
    type Output = C::Written;

    fn reduce(&self, target: C, _: R, loops: S, inputs: I, algebra: &'static Algebra, formula: F) -> C::Written {
        let (step, kept) = (self.step(inputs, algebra), target.kept(<S::Labels>::IDS));
        if TypeId::of::<R>() != TypeId::of::<Sum>() {
            return target.take(self, step.fold::<T, G, R, S::Labels>(kept, formula));
        }
        let mut term = step.run(&<S::Labels>::IDS[..kept], formula);
        term.iter_mut().flatten().for_each(|term| term.sum_over(&mut entries(loops.labels()).skip(kept)));
        target.take(self, term)
    }
}

impl<Q: Charge, C, R, S: Loops, I: Inputs<Q>, T: Scalar, G: Form, F> Locate<C, R, S, I, F> for Symmetric<'_, Q>
where
    F: Fn(&Math, I::Value) -> Number<T, G>,
    C: Target<Q, usize, Plain>,
    R: Reduction<G::Stored<T>, Result = usize>,
{
    type Output = C::Written;

    fn locate(&self, target: C, _: R, _: S, inputs: I, algebra: &'static Algebra, formula: F) -> C::Written {
        let kept = target.kept(<S::Labels>::IDS);
        target.take(self, self.step(inputs, algebra).fold::<T, G, R, S::Labels>(kept, formula))
    }
}

impl<Q: Charge, C, M, L, Rows: Labels, Columns: Labels, I: Inputs<Q>, Library>
    Matrices<C, M, L, Sides<(), Rows, Columns>, I, Library> for Symmetric<'_, Q>
where
    M: MatrixFunction<I::Value>,
    C: Target<Q, M::Element, M::Form>,
{
    type Output = Checked<C::Written, Error>;

    fn matrices(&self, target: C, _: M, _: L, _: Sides<(), Rows, Columns>, inputs: I, _: Library) -> Self::Output {
        let (work, mut arguments) = (self.work(), Vec::new());
        let is_complex = float_of::<<M::Form as Form>::Stored<M::Element>>().is_complex();
        let term = inputs
            .collect(&work, &mut arguments)
            .and_then(|()| work.function(M::KIND, arguments, Split(Rows::IDS, Columns::IDS), is_complex));
        Checked(term.map(|term| target.take(self, Ok(term))))
    }
}
