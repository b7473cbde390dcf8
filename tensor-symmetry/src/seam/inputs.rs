//! What the closure of a fused step reads.

use super::views::{Read, SymmetricView};
use crate::blocks::{Elements, Result, from_complex};
use crate::charge::Charge;
use crate::term::{FormulaInput, FormulaInputs, Work};
use einsmith_runtime::num_complex::Complex64;
use einsmith_runtime::scalar::Scalar;
use einsmith_runtime::scalar::form::Form;
use einsmith_runtime::typed::label::{AnyLabel, Labels};
use einsmith_runtime::typed::number::Number;
use einsmith_runtime::typed::shared::Counter;
use einsmith_runtime::typed::view as dense;
use std::borrow::Cow;

/// What a formula gets at each point, or several in pairs of pairs.
pub trait Value: Sized {
    /// One buffer for each, converted if need be.
    type Buffers<'e>;
    type Slices<'s>: Copy;

    fn buffers<'e>(elements: &mut std::slice::Iter<'_, &'e Elements>) -> Self::Buffers<'e>;
    fn slices<'s>(buffers: &'s Self::Buffers<'_>, size: usize) -> Self::Slices<'s>;
    fn at(slices: Self::Slices<'_>, point: usize) -> Self;

    /// With the next of `numbers` for each.
    fn of(numbers: &mut dyn FnMut() -> Complex64) -> Self;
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
            fn of(numbers: &mut dyn FnMut() -> Complex64) -> Self {
                $new(from_complex(numbers()))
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

    fn buffers(_: &mut std::slice::Iter<'_, &Elements>) {}
    fn slices(_: &(), _: usize) {}
    fn at((): (), _: usize) {}
    fn of(_: &mut dyn FnMut() -> Complex64) {}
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
    fn of(numbers: &mut dyn FnMut() -> Complex64) -> Self {
        (First::of(numbers), Second::of(numbers))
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

    fn collect(&self, work: &Work<'_>, inputs: &mut FormulaInputs) -> Result<()>;
}

macro_rules! views {
    ($($view:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Scalar, F: Form, Q: Charge> Inputs<Q> for $view {
            type Value = Number<T, F>;

            fn collect(&self, work: &Work<'_>, inputs: &mut FormulaInputs) -> Result<()> {
                Read::<Q>::term(self, work, true).map(|term| inputs.push(term.into()))
            }
        }
    )*};
}

views!(SymmetricView<'_, T, F, Q>, dense::View<'_, T, F, ()>);

#[diagnostic::do_not_recommend]
impl<Q, A: AnyLabel> Inputs<Q> for Counter<A> {
    type Value = usize;

    fn collect(&self, _: &Work<'_>, inputs: &mut FormulaInputs) -> Result<()> {
        inputs.push(FormulaInput::Counter(<(A,)>::IDS[0]));
        Ok(())
    }
}

#[diagnostic::do_not_recommend]
impl<Q> Inputs<Q> for () {
    type Value = ();

    fn collect(&self, _: &Work<'_>, _: &mut FormulaInputs) -> Result<()> {
        Ok(())
    }
}

impl<Q, First: Inputs<Q>, Second: Inputs<Q>> Inputs<Q> for (First, Second) {
    type Value = (First::Value, Second::Value);

    fn collect(&self, work: &Work<'_>, inputs: &mut FormulaInputs) -> Result<()> {
        self.0.collect(work, inputs).and_then(|()| self.1.collect(work, inputs))
    }
}
