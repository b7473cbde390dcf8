//! The executor for arrays in the host's memory.

use super::adjoint::KeptSlot;
use super::reservation::Reservation;
use super::view::{Destination, Operand, Slot};
use crate::cpu::backend::{Backend, Native};
use crate::cpu::context::Context;
use crate::error::Checked;
use crate::executor::resources::Resources;
use crate::executor::seam::{Batched, Beside, Commit, Elementwise, Executor, Mirror, Outline, Pick, Restrict, Reverse};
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
    ($([$($generics:tt)*] $opened:ty;)*) => {$(
        impl<$($generics)*> Pick for $opened {
            type Executor<'a, E: Backend> = Dense<'a, E>;

            #[inline(always)]
            fn executor<'a, E: Backend>(&self, resources: Resources<'a, E>, _: &Outline) -> Dense<'a, E> {
                Dense::new(resources)
            }
        }
    )*};
}

/// Picks [`Dense`] where no array is at hand.
#[derive(Clone, Copy, Default)]
pub struct PicksDense;

picks_dense! {
    [] PicksDense;
    [X, Extents, const R: usize] Operand<'_, X, Extents, R>;
    [X, Extents, const R: usize] Destination<'_, X, Extents, R>;
}

/// Each step has written at once.
impl<E, C> Commit<C> for Dense<'_, E> {
    type Output = Checked<()>;

    #[inline(always)]
    fn commit(&self, _: &mut C) -> Checked<()> {
        Checked(Ok(()))
    }
}

impl<E, Adjoint, Value> Mirror<Adjoint, Value> for Dense<'_, E> {}

impl<E, A> Reverse<A> for Dense<'_, E> {
    type Output = A;

    #[inline(always)]
    fn reverse(&self, adjoint: A) -> A {
        adjoint
    }
}

/// The executor of dense arrays on the host.
#[diagnostic::on_unimplemented(
    message = "this operand cannot share a statement with dense arrays on the host",
    label = "the first operand is a dense array on the host, so all must be",
    note = "on a GPU, copy the others there with `Device::upload`, or this one to the host with `download`",
    note = "for a symmetric tensor, convert the others with `from_dense`, or this one with `to_dense`"
)]
pub trait IsDense {}

#[diagnostic::do_not_recommend]
impl<E> IsDense for Dense<'_, E> {}

impl<E, A: Pick<Executor<'static, Native>: IsDense>> Restrict<Beside<&A>> for Dense<'_, E> {}
impl<E, A> Restrict<Elementwise<A>> for Dense<'_, E> {}
impl<E, List> Restrict<Batched<List>> for Dense<'_, E> {}
impl<E, First, Second> Restrict<(First, Second)> for Dense<'_, E> {}

impl<'a, E> Executor for Dense<'a, E> {
    type Slot = Slot<'a>;
    type KeptSlot = KeptSlot<'a>;
    type Reservation = Reservation;
    type Picker = PicksDense;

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
