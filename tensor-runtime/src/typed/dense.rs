//! The executor for arrays in the host's memory.

use super::adjoint::KeptSlot;
use super::reservation::Reservation;
use super::view::{Destination, Operand, Slot};
use crate::cpu::backend::Backend;
use crate::cpu::context::Context;
use crate::executor::resources::Resources;
use crate::executor::seam::{Executor, Pick};
use core::marker::PhantomData;

/// Runs one statement on dense arrays, with the back end `E`.
#[derive(Clone, Copy)]
pub struct Dense<'a, E> {
    pub(super) context: Context<'a>,
    backend: PhantomData<E>,
}

impl<'a, E> Dense<'a, E> {
    /// It also serves a statement that has no array to pick one.
    #[inline(always)]
    pub fn new(resources: Resources<'a, E>) -> Self {
        Self::within(resources.context)
    }

    #[inline(always)]
    pub(super) fn within(context: Context<'a>) -> Self {
        Self { context, backend: PhantomData }
    }
}

macro_rules! picks_dense {
    ($($opened:ident),*) => {$(
        impl<X, Extents, const R: usize> Pick for $opened<'_, X, Extents, R> {
            type Executor<'a, E: Backend> = Dense<'a, E>;

            #[inline(always)]
            fn executor<'a, E: Backend>(&self, resources: Resources<'a, E>) -> Dense<'a, E> {
                Dense::new(resources)
            }
        }
    )*};
}

picks_dense!(Operand, Destination);

impl<'a, E> Executor for Dense<'a, E> {
    type Slot = Slot<'a>;
    type KeptSlot = KeptSlot<'a>;
    type Reservation = Reservation;

    #[inline(always)]
    fn slot(&self, index: u16) -> Slot<'a> {
        Slot::new(self.context.scratch, index)
    }

    #[inline(always)]
    fn kept_slot(&self, index: u16) -> KeptSlot<'a> {
        KeptSlot::new(self.slot(index))
    }

    #[inline(always)]
    fn reservation(&self) -> Reservation {
        Reservation::default()
    }
}
