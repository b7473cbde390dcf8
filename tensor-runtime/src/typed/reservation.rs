//! Gives slots their memory before any step runs.

use super::Like;
use super::blocks::{Block, HasAxes, Views, first_block};
use super::element::Element;
use super::label::{Label, Labels};
use super::view::{Slot, Temporary};
use crate::array::extent::Extent;
use crate::error::{Checked, Fault};
use crate::executor::binding::mismatch;
use crate::executor::seam::Pair;
use crate::scalar::Scalar;
use crate::scalar::form::Form;
use core::alloc::Layout;

/// The first refusal so far. A slot keeps what it gets, so the steps that follow ask for nothing more.
#[derive(Default)]
pub struct Reservation(Option<Fault>);

impl Reservation {
    /// Asks for a temporary in the form `F`.
    #[inline(always)]
    pub fn add<'s, 'a: 's, T: Scalar, F: Form, L: Labels>(
        &mut self,
        temporary: impl Into<Temporary<'s, 'a, L>>,
        _: Like<T, F>,
    ) {
        let mut temporary = temporary.into();
        let span = temporary.labels.dims().as_ref().iter().fold(1usize, |span, dim| span.saturating_mul(dim.extent));
        self.ask(temporary.slot(), Layout::new::<F::Stored<T>>(), span);
    }

    /// Asks for the temporaries of a table's rows, given which inputs are real, and each label's number and extent.
    #[inline(never)]
    pub fn add_pairs<T: Scalar, const SLOTS: usize>(
        &mut self,
        _: Element<T>,
        real_inputs: &[bool],
        extents: &[(usize, usize)],
        pairs: &[Pair],
        slots: [&mut Slot<'_>; SLOTS],
    ) {
        let extent = |label: &usize| extents.iter().find(|entry| entry.0 == *label).unwrap_or_else(|| mismatch()).1;
        let mut real_slots = [false; SLOTS];
        for &(a, b, slot, labels) in &pairs[..pairs.len() - 1] {
            let is_real = |tensor: usize| match tensor.checked_sub(real_inputs.len()) {
                Some(row) => real_slots[pairs[row].2],
                None => real_inputs[tensor],
            };
            real_slots[slot] = is_real(a) && is_real(b);
            let element = if real_slots[slot] { Layout::new::<T::Real>() } else { Layout::new::<T>() };
            self.ask(slots[slot], element, labels.iter().map(extent).fold(1, usize::saturating_mul));
        }
    }

    #[inline(always)]
    fn ask(&mut self, slot: &mut Slot<'_>, element: Layout, len: usize) {
        if self.0.is_none() {
            self.0 = slot.reserve(element, len).err();
        }
    }

    /// The first of the blocks that a term with these arrays runs in.
    #[inline(always)]
    pub fn first_block<V: Views<ID>, const ID: usize, X: Extent>(
        &self,
        result: &impl HasAxes,
        batch: Label<ID, X>,
        operands: V,
    ) -> Block<ID, X> {
        first_block(result, batch, operands)
    }

    /// The first refusal, if there was one.
    #[inline(always)]
    pub fn finish(self) -> Checked<()> {
        Checked(self.0.map_or(Ok(()), Err))
    }
}
