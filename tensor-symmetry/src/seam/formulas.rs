//! The fused steps, whose closures run along flat buffers, and the functions of matrices.

use super::Symmetric;
use super::inputs::{Inputs, Value};
use super::primitives::{Target, entries};
use super::refusals::IsNone;
use super::views::{Write, zero};
use crate::blocks::{Elements, Result, float_of, to_complex};
use crate::charge::Charge;
use crate::matrix::Split;
use crate::term::{Formula, FormulaInput, FormulaInputs, Term, Work};
use einsmith_runtime::cpu::map::fold::{Reduction, Sum};
use einsmith_runtime::error::{Checked, Error, Fault};
use einsmith_runtime::executor::seam::{Algebra, Locate, Map, Matrices, Modify, Reduce};
use einsmith_runtime::num_complex::Complex64;
use einsmith_runtime::scalar::Scalar;
use einsmith_runtime::scalar::elementary::Math;
use einsmith_runtime::scalar::form::{Form, Plain};
use einsmith_runtime::typed::label::Labels;
use einsmith_runtime::typed::matrices::{MatrixFunction, Sides};
use einsmith_runtime::typed::number::Number;
use einsmith_runtime::typed::shared::Loops;
use std::any::TypeId;
use std::marker::PhantomData;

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
    /// What `action` makes of the step, once that has no types.
    fn untyped<V: Value, T: Scalar, G: Form, Made>(
        self,
        kept: &[usize],
        formula: impl Fn(&Math, V) -> Number<T, G>,
        action: impl FnOnce(&Work<'_>, &Formula<'_>) -> Result<Made>,
    ) -> Result<Made> {
        let (work, mut inputs, math) = (self.cx.work(), FormulaInputs::new(), Math::scalar());
        self.inputs.collect(&work, &mut inputs)?;
        inputs.extend(self.old.transpose()?.map(FormulaInput::from));
        let kernel = &|elements: &[&Elements], size: usize| {
            let (buffers, mut values) = (V::buffers(&mut elements.iter()), Vec::new());
            values.try_reserve_exact(size).map_err(|_| Fault::NoTemporary(size * size_of::<G::Stored<T>>()))?;
            let slices = V::slices(&buffers, size);
            values.extend((0..size).map(|point| G::store(formula(&math, V::at(slices, point)).get())));
            Ok(Elements::of(values))
        };
        let probe = &|place: usize, number: Complex64| {
            let mut places = 0..;
            let values = V::of(&mut || if places.next() == Some(place) { number } else { Complex64::ZERO });
            to_complex(G::store(formula(&math, values).get()))
        };
        let (algebra, float) = (self.algebra, float_of::<G::Stored<T>>());
        action(&work, &Formula { algebra, inputs, kept, float, zero: zero::<Q>, kernel, probe: Some(probe) })
    }

    fn run<T: Scalar, G: Form>(
        self,
        kept: &[usize],
        formula: impl Fn(&Math, I::Value) -> Number<T, G>,
    ) -> Result<Option<Term>> {
        self.untyped(kept, formula, |work, formula| work.formula(formula))
    }

    /// As [`Work::map`].
    fn map<V: Value, T: Scalar, G: Form>(
        self,
        labels: &[usize],
        formula: impl Fn(&Math, V) -> Number<T, G>,
        put: &mut dyn FnMut(Result<Option<Term>>, bool),
    ) {
        let done = self.untyped(labels, formula, |work, formula| {
            work.map(formula, put);
            Ok(())
        });
        done.unwrap_or_else(|error| put(Err(error), false));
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

impl<Q: Charge, C, S: Loops, I: Inputs<Q>, T: Scalar, G: Form, Text, F> Map<C, S, I, Text, F> for Symmetric<'_, Q>
where
    F: Fn(&Math, I::Value) -> Number<T, G>,
    C: Target<Q, T, G>,
{
    type Output = C::Written;

    fn map(&self, mut target: C, _: S, inputs: I, (algebra, _): (&'static Algebra, Text), formula: F) -> C::Written {
        self.step(inputs, algebra).map(<S::Labels>::IDS, formula, &mut |term, follows| target.put(self, term, follows));
        target.written()
    }
}

impl<Q: Charge, C: Write<Q>, S: Loops, I: Inputs<Q>, G: Form, Text, F> Modify<C, S, I, Text, F> for Symmetric<'_, Q>
where
    F: Fn(&Math, (Number<C::Element, <C::Form as Form>::Unconjugated>, I::Value)) -> Number<C::Element, G>,
{
    type Output = ();

    fn modify(&self, array: &mut C, _: S, inputs: I, (algebra, _): (&'static Algebra, Text), formula: F) {
        let accumulates = matches!(algebra, Algebra::Added(_));
        let step =
            Step { old: Some(if accumulates { Ok(None) } else { array.old(self) }), ..self.step(inputs, algebra) };
        let put = &mut |term, follows: bool| array.put(self, term, accumulates || follows);
        step.map(<S::Labels>::IDS, |math, (values, old)| formula(math, (old, values)), put);
    }
}

impl<Q: Charge, C, R, S: Loops, I: Inputs<Q>, T: Scalar, G: Form, Text, F> Reduce<C, R, S, I, Text, F>
    for Symmetric<'_, Q>
where
    F: Fn(&Math, I::Value) -> Number<T, G>,
    C: Target<Q, T, G>,
    R: Reduction<G::Stored<T>> + 'static,
{
    type Output = C::Written;

    fn reduce(
        &self,
        target: C,
        _: R,
        loops: S,
        inputs: I,
        (algebra, _): (&'static Algebra, Text),
        formula: F,
    ) -> C::Written {
        let (step, kept) = (self.step(inputs, algebra), target.kept(<S::Labels>::IDS));
        if TypeId::of::<R>() != TypeId::of::<Sum>() {
            return target.take(self, step.fold::<T, G, R, S::Labels>(kept, formula));
        }
        let mut term = step.run(&<S::Labels>::IDS[..kept], formula);
        term.iter_mut().flatten().for_each(|term| term.sum_over(&mut entries(loops.labels()).skip(kept)));
        target.take(self, term)
    }
}

impl<Q: Charge, C, R, S: Loops, I: Inputs<Q>, T: Scalar, G: Form, Text, F> Locate<C, R, S, I, Text, F>
    for Symmetric<'_, Q>
where
    F: Fn(&Math, I::Value) -> Number<T, G>,
    C: Target<Q, usize, Plain>,
    R: Reduction<G::Stored<T>, Result = usize>,
{
    type Output = C::Written;

    fn locate(
        &self,
        target: C,
        _: R,
        _: S,
        inputs: I,
        (algebra, _): (&'static Algebra, Text),
        formula: F,
    ) -> C::Written {
        let kept = target.kept(<S::Labels>::IDS);
        target.take(self, self.step(inputs, algebra).fold::<T, G, R, S::Labels>(kept, formula))
    }
}

impl<Q: Charge, C, M, L, Batch: IsNone, Rows: Labels, Columns: Labels, I: Inputs<Q>, Library>
    Matrices<C, M, L, Sides<Batch, Rows, Columns>, I, Library> for Symmetric<'_, Q>
where
    M: MatrixFunction<I::Value>,
    C: Target<Q, M::Element, M::Form>,
{
    type Output = Checked<C::Written, Error>;

    fn matrices(&self, target: C, _: M, _: L, _: Sides<Batch, Rows, Columns>, inputs: I, _: Library) -> Self::Output {
        let (work, mut arguments) = (self.work(), FormulaInputs::new());
        let is_complex = float_of::<<M::Form as Form>::Stored<M::Element>>().is_complex();
        let term = inputs
            .collect(&work, &mut arguments)
            .and_then(|()| work.function(M::KIND, arguments, Split(Rows::IDS, Columns::IDS), is_complex));
        Checked(term.map(|term| target.take(self, Ok(term))))
    }
}
