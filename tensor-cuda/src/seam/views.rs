//! Arrays under their labels: what steps read, and what they write.

use super::executor::Steps;
use super::indices::Indexing;
use super::{Cuda, element};
use crate::program::Value;
use crate::queue::{Memory, Output, Place};
use einsmith_runtime::scalar::Scalar;
use einsmith_runtime::scalar::form::{Form, Plain};
use einsmith_runtime::typed::element::{HasElement, StoredAs};
use einsmith_runtime::typed::formula::lookup::Integer;
use einsmith_runtime::typed::label::Labels;
use einsmith_runtime::typed::shared::HasForm;
use einsmith_runtime::typed::view::{self as dense, unchecked_labels};
use std::marker::PhantomData;

/// An array whose elements stand for `T`s in the form `F`. `X` has the indices that strides cannot stand for.
pub struct View<'a, T, F, L: Labels, X = ()> {
    pub(super) memory: Memory<'a>,
    pub(super) offset: isize,
    pub(super) dims: L::Dims,
    indexing: X,
    types: PhantomData<fn() -> (T, F)>,
}

/// The same, to write.
pub struct ViewMut<'a, T, F, L: Labels, X = ()>(pub(super) View<'a, T, F, L, X>);

impl<T, F, L: Labels, X: Copy> Clone for View<'_, T, F, L, X> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, F, L: Labels, X: Copy> Copy for View<'_, T, F, L, X> {}

impl<'a, T, F, L: Labels, X: Copy> View<'a, T, F, L, X> {
    /// The caller has checked that all points of the labels lie in `memory`, whose elements are `F::Stored<T>`s.
    pub(super) fn new(memory: Memory<'a>, offset: isize, dims: L::Dims, indexing: X) -> Self {
        Self { memory, offset, dims, indexing, types: PhantomData }
    }

    fn retyped<U, G>(self) -> View<'a, U, G, L, X> {
        View::new(self.memory, self.offset, self.dims, self.indexing)
    }

    pub fn view(&self) -> Self {
        *self
    }
}

impl<'a, T: Scalar, F: Form, L: Labels, X: Copy> View<'a, T, F, L, X> {
    pub fn conj(&self) -> View<'a, T, F::Conjugate, L, X> {
        self.retyped()
    }

    pub fn stored(self) -> View<'a, F::Stored<T>, Plain, L, X> {
        self.retyped()
    }
}

impl<'a, S, L: Labels> View<'a, S, Plain, L> {
    pub fn widen<T, F, Now: Labels<Dims = L::Dims>>(self, _: StoredAs<T, F, S>, labels: Now) -> View<'a, T, F, Now> {
        if !labels.fit(&self.dims) {
            unchecked_labels();
        }
        View::new(self.memory, self.offset, self.dims, ())
    }
}

impl<I: Integer, L: Labels, X> View<'_, I, Plain, L, X> {
    pub fn checked_positions(self) -> Self {
        self
    }
}

impl<'a, T, F, L: Labels> ViewMut<'a, T, F, L> {
    pub fn view(&self) -> View<'_, T, F, L> {
        self.0
    }

    pub fn finish(self) -> View<'a, T, F, L> {
        self.0
    }
}

impl<T: Scalar, F: Form, L: Labels, X> HasElement for View<'_, T, F, L, X> {
    type Element = F::Stored<T>;
}

impl<T, F: Form, L: Labels, X> HasForm for View<'_, T, F, L, X> {
    type Form = F;
}

/// What a step on a GPU can read.
#[diagnostic::on_unimplemented(
    message = "this operand is on the host, but the statement runs on a GPU",
    label = "all arrays of a statement must be on one device",
    note = "copy it there with `Device::upload`, or the others to the host with `download`"
)]
pub trait Read {
    type Element: Scalar;
    type Form: Form;

    fn place(&self) -> Place<'_>;
}

#[diagnostic::do_not_recommend]
impl<T: Scalar, F: Form, L: Labels, X: Indexing> Read for View<'_, T, F, L, X> {
    type Element = T;
    type Form = F;

    fn place(&self) -> Place<'_> {
        let axes = L::IDS.iter().copied().zip(self.dims.as_ref().iter().copied());
        let mut place = Place::new(self.memory, element::<F::Stored<T>>(), self.offset, axes);
        self.indexing.add_to(&mut place);
        place.conjugated(F::IS_CONJ)
    }
}

/// A term with no operand.
#[diagnostic::do_not_recommend]
impl<T: Scalar, F: Form> Read for dense::View<'_, T, F, ()> {
    type Element = T;
    type Form = F;

    fn place(&self) -> Place<'_> {
        Place::value(if F::IS_REAL { value(self.get().real()) } else { value(self.get()) })
    }
}

pub(super) fn value<X: 'static>(value: X) -> Value {
    element::<X>();
    Value::of(value).expect("it has a type")
}

/// What a step on a GPU can write.
#[diagnostic::on_unimplemented(
    message = "this destination is on the host, but the statement runs on a GPU",
    label = "all arrays of a statement must be on one device",
    note = "bind the result with `let`, and copy it to the host with `download`"
)]
pub trait Write {
    type Element: Scalar;
    type Form: Form;

    fn write(&mut self, cx: &Cuda, accumulates: bool, steps: Steps<'_>);
}

#[diagnostic::do_not_recommend]
impl<T: Scalar, F: Form, L: Labels, X: Indexing> Write for ViewMut<'_, T, F, L, X> {
    type Element = T;
    type Form = F;

    fn write(&mut self, cx: &Cuda, accumulates: bool, steps: Steps<'_>) {
        cx.write(Output { place: &self.0.place(), accumulates }, steps);
    }
}

#[diagnostic::do_not_recommend]
impl<T: Scalar, F: Form> Write for dense::ViewMut<'_, T, F, ()> {
    type Element = T;
    type Form = F;

    fn write(&mut self, cx: &Cuda, accumulates: bool, steps: Steps<'_>) {
        cx.write_number(self, accumulates, steps);
    }
}
