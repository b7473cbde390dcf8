//! Temporaries. Most last only until the commit, so that the plan is free to lay them out, or to keep them in registers.

use super::executor::Steps;
use super::views::{Read, View, ViewMut};
use super::{Cuda, element, loops};
use crate::program::Type;
use crate::queue::{Memory, Output, Storage, row_major};
use einsmith_runtime::scalar::Scalar;
use einsmith_runtime::scalar::form::Form;
use einsmith_runtime::typed::label::Labels;
use einsmith_runtime::typed::shared::Like;

pub struct Slot {
    cx: Cuda,
    /// Whether a backward pass reads it.
    is_kept: bool,
    /// The last temporary that has a buffer of its own, and its type.
    stored: Option<(Storage, Type)>,
}

/// A temporary that the next step will fill.
pub struct Temporary<'s, L>(&'s mut Slot, L);

impl Slot {
    pub(super) fn new(cx: &Cuda, is_kept: bool) -> Self {
        Self { cx: cx.clone(), is_kept, stored: None }
    }

    pub fn temporary<L: Labels>(&mut self, labels: L) -> Temporary<'_, L> {
        Temporary(self, labels)
    }

    pub fn zeros<T: Scalar, F: Form, L: Labels>(&mut self, labels: L, _: Like<T, F>) -> ViewMut<'_, T, F, L> {
        self.temporary(labels).zeros()
    }

    /// The temporary that it last held. Panics unless that had this form and size.
    pub fn recall<T: Scalar, F: Form, L: Labels>(&self, labels: L, _: Like<T, F>) -> View<'_, T, F, L> {
        let (mut dims, element) = (labels.dims(), element::<F::Stored<T>>());
        let bytes = row_major(dims.as_mut().iter_mut(), element).ok();
        let held =
            self.stored.as_ref().filter(|(storage, own)| *own == element && Some(storage.buffer.bytes()) == bytes);
        View::new(Memory::Stored(&held.expect("a slot does not hold what is recalled").0), 0, dims, ())
    }
}

impl<'s, L: Labels> Temporary<'s, L> {
    pub(super) fn zeros<T: Scalar, F: Form>(self) -> ViewMut<'s, T, F, L> {
        let (Self(slot, labels), element) = (self, element::<F::Stored<T>>());
        let (mut dims, mut queue) = (labels.dims(), slot.cx.queue());
        let storage = queue.zeros(dims.as_mut(), element);
        slot.stored = queue.noting(storage).map(|storage| (storage, element));
        ViewMut(View::new(slot.stored.as_ref().map_or(Memory::Absent, |own| Memory::Stored(&own.0)), 0, dims, ()))
    }

    pub(super) fn filled<T: Scalar, F: Form>(self, cx: &Cuda, steps: Steps<'_>) -> View<'s, T, F, L> {
        let view = if self.0.is_kept || cx.is_backward() {
            self.zeros().0
        } else {
            let (made, mut dims) = (cx.queue().temporary(loops(self.1), element::<F::Stored<T>>()), self.1.dims());
            dims.as_mut().iter_mut().zip(&made.axes).for_each(|(dim, axis)| *dim = axis.1);
            View::new(made.memory, 0, dims, ())
        };
        cx.write(Output::over(&view.place()), steps);
        view
    }
}
