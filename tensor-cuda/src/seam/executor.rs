//! The executor of one statement.

use super::element;
use super::slots::Slot;
use super::views::ViewMut;
use crate::Result;
use crate::driver::Card;
use crate::program::Value;
use crate::queue::{Memory, Output, Place, Queue, Storage};
use einsmith_runtime::array::extent::Extent;
use einsmith_runtime::cpu::backend::Native;
use einsmith_runtime::error::{Checked, Error};
use einsmith_runtime::executor::resources::resources;
use einsmith_runtime::executor::seam::{Blocks, Choose, Commit, Executor, Mirror, Restrict, Reverse};
use einsmith_runtime::scalar::Scalar;
use einsmith_runtime::scalar::form::Form;
use einsmith_runtime::typed::label::{Label, Labels};
use einsmith_runtime::typed::shared::{NoReservation, Whole};
use einsmith_runtime::typed::steps::Dense;
use einsmith_runtime::typed::view as dense;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

/// Runs one statement on a GPU.
#[derive(Clone)]
pub struct Cuda(Rc<State>);

struct State {
    queue: RefCell<Queue>,
    /// Where the steps write a destination that is a number on the host.
    number: Cell<Option<Storage>>,
    /// Then no commit follows, so each step is queued at once.
    is_backward: Cell<bool>,
}

/// Adds the steps that write an output.
pub(super) type Steps<'s> = &'s mut dyn FnMut(&mut Queue, Output<'_>);

impl Cuda {
    pub(super) fn new(card: Option<Arc<Card>>) -> Self {
        Self(Rc::new(State {
            queue: RefCell::new(Queue::new(card)),
            number: Cell::new(None),
            is_backward: Cell::new(false),
        }))
    }

    pub(super) fn queue(&self) -> std::cell::RefMut<'_, Queue> {
        self.0.queue.borrow_mut()
    }

    pub(super) fn is_backward(&self) -> bool {
        self.0.is_backward.get()
    }

    pub(super) fn write(&self, output: Output<'_>, steps: Steps<'_>) {
        steps(&mut self.queue(), output);
        if self.is_backward() {
            Checked(self.queue().commit()).or_panic();
        }
    }

    /// The same for a number on the host, whose value goes to the device first.
    pub(super) fn write_number<T: Scalar, F: Form>(
        &self,
        number: &mut dense::ViewMut<'_, T, F, ()>,
        accumulates: bool,
        steps: Steps<'_>,
    ) {
        let (held, element) = (self.0.number.take(), element::<F::Stored<T>>());
        let (is_new, storage) = (held.is_none(), held.map_or_else(|| self.queue().zeros(&mut [], element), Ok));
        let storage = self.queue().noting(storage);
        let place = Place::new(storage.as_ref().map_or(Memory::Absent, Memory::Stored), element, 0, []);
        // A new number is zero, as the buffer is.
        if let Some(value) = Value::of(F::store(number.view().get())).filter(|value| is_new && value.1 != [0; 2]) {
            self.queue().product(Output::over(&place), &[Place::value(value)], None);
        }
        self.write(Output { place: &place, accumulates }, steps);
        drop(place);
        self.0.number.set(storage);
        if self.is_backward() {
            self.commit(number).or_panic();
        }
    }
}

impl Executor for Cuda {
    type Slot = Slot;
    type KeptSlot = Slot;
    type Reservation = NoReservation;
    /// A tape takes no array on a device.
    type Picker = <Dense<'static, Native> as Executor>::Picker;

    fn slot(&self, _: u16) -> Slot {
        Slot::new(self, false)
    }

    fn kept_slot(&self, _: u16) -> Slot {
        Slot::new(self, true)
    }

    fn reservation(&self) -> NoReservation {
        NoReservation
    }
}

impl<T, F, L: Labels, X> Commit<ViewMut<'_, T, F, L, X>> for Cuda {
    type Output = Checked<(), Error>;

    fn commit(&self, _: &mut ViewMut<'_, T, F, L, X>) -> Self::Output {
        Checked(self.queue().commit())
    }
}

impl<T: Scalar, F: Form> Commit<dense::ViewMut<'_, T, F, ()>> for Cuda {
    type Output = Checked<(), Error>;

    fn commit(&self, number: &mut dense::ViewMut<'_, T, F, ()>) -> Self::Output {
        let mut download = |storage: Storage| -> Result<()> {
            storage.buffer.download(0, 1).map(|value| number.set(F::load(value[0])))
        };
        Checked(self.queue().commit().and_then(|()| self.0.number.take().map_or(Ok(()), &mut download)))
    }
}

impl<A> Reverse<A> for Cuda {
    type Output = A;

    fn reverse(&self, adjoint: A) -> A {
        self.0.is_backward.set(true);
        adjoint
    }
}

impl<Adjoint, Value> Mirror<Adjoint, Value> for Cuda {}

impl<Uses> Restrict<Uses> for Cuda {}

impl<O, L, Summed> Choose<O, L, Summed> for Cuda
where
    Dense<'static, Native>: Choose<O, L, Summed>,
{
    type Output = <Dense<'static, Native> as Choose<O, L, Summed>>::Output;

    fn cheapest(&self, orders: O, labels: L, summed: Summed) -> Self::Output {
        Dense::new(resources()).cheapest(orders, labels, summed)
    }
}

impl<'a, T, F, L: Labels, X: Copy, E: Extent, Operands, Body, const ID: usize>
    Blocks<ViewMut<'a, T, F, L, X>, Label<ID, E>, Operands, Body> for Cuda
where
    Body: FnOnce(Self, Whole<Label<ID, E>>, ViewMut<'a, T, F, L, X>),
{
    type Output = ();

    fn blocks(&self, result: &mut ViewMut<'a, T, F, L, X>, batch: Label<ID, E>, _: Operands, steps: Body) {
        let start = self.queue().mark();
        steps(self.clone(), Whole::of_label(batch), ViewMut(result.0));
        self.queue().end_batch(start, ID);
    }
}
