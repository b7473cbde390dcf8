//! The executor of one statement.

use super::slots::Slot;
use crate::blocks::Result;
use crate::charge::Charge;
use crate::plan::Names;
use crate::term::{Sum, Term, Work};
use einsmith_runtime::cpu::backend::Backend;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::executor::resources::Resources;
use einsmith_runtime::executor::seam::{Executor, Outline, Pick};
use einsmith_runtime::typed::shared::NoReservation;
use std::cell::{Cell, RefCell};
use std::marker::PhantomData;

/// Runs one statement on tensors with the charge `Q`.
pub struct Symmetric<'a, Q> {
    context: Context<'a>,
    outline: &'static Outline,
    own: Pending,
    /// That of the executor which this one stands in for.
    outer: Option<&'a Pending>,
    /// Then all that is written is a gradient, and is written at once.
    pub(super) is_backward: Cell<bool>,
    charge: PhantomData<Q>,
}

/// What the destination is to become.
#[derive(Default)]
pub(super) struct Pending {
    sum: RefCell<Sum>,
    overwrites: Cell<bool>,
}

impl Pending {
    pub fn put(&self, term: Result<Option<Term>>, accumulates: bool) {
        self.overwrites.set(self.overwrites.get() || !accumulates);
        self.sum.borrow_mut().put(term, accumulates);
    }

    /// The destination as it is to be so far, given what it `held` and its labels.
    pub fn old(&self, work: &Work<'_>, held: Result<Option<Term>>, labels: &[usize]) -> Result<Option<Term>> {
        if !self.overwrites.replace(true) {
            self.sum.borrow_mut().put(held, true);
        }
        work.single(&self.sum, labels, true)
    }

    /// Hands the terms to `write`, with whether they add.
    pub fn commit(&self, write: &mut dyn FnMut(&[Term], bool) -> Result<()>) -> Result<()> {
        let written =
            self.sum.borrow().0.as_ref().map_err(Clone::clone).and_then(|terms| write(terms, !self.overwrites.take()));
        self.sum.borrow_mut().put(Ok(None), false);
        written
    }
}

impl<'a, Q> Symmetric<'a, Q> {
    pub(super) fn new(context: Context<'a>, outline: &'static Outline) -> Self {
        Self {
            context,
            outline,
            own: Pending::default(),
            outer: None,
            is_backward: Cell::new(false),
            charge: PhantomData,
        }
    }

    /// One for steps that need an executor of their own.
    pub(super) fn inner(&self) -> Symmetric<'_, Q> {
        Symmetric { outer: Some(self.pending()), ..Symmetric::new(self.context, self.outline) }
    }

    pub(super) fn pending(&self) -> &Pending {
        self.outer.unwrap_or(&self.own)
    }

    pub(super) fn work(&self) -> Work<'a> {
        Work {
            context: self.context,
            names: Names::Listed(self.outline.labels),
            is_ordered: self.outline.is_ordered,
            notes: None,
        }
    }
}

/// Picks a [`Symmetric`] where no tensor is at hand.
pub struct Picker<Q>(PhantomData<Q>);

impl<Q> Clone for Picker<Q> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Q> Copy for Picker<Q> {}

impl<Q> Default for Picker<Q> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<Q: Charge> Pick for Picker<Q> {
    type Executor<'a, E: Backend> = Symmetric<'a, Q>;

    fn executor<'a, E: Backend>(&self, resources: Resources<'a, E>, outline: &'static Outline) -> Symmetric<'a, Q> {
        Symmetric::new(resources.context(), outline)
    }
}

impl<Q: Charge> Executor for Symmetric<'_, Q> {
    type Slot = Slot<Q>;
    type KeptSlot = Slot<Q>;
    type Reservation = NoReservation;
    type Picker = Picker<Q>;

    fn slot(&self, _: u16) -> Slot<Q> {
        Slot::default()
    }

    fn kept_slot(&self, _: u16) -> Slot<Q> {
        Slot::default()
    }

    fn reservation(&self) -> NoReservation {
        NoReservation
    }
}
