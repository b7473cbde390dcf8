//! For an executor that plans a whole statement, and so needs neither reservations nor blocks.

use super::label::Label;
use crate::array::extent::Extent;
use crate::error::Checked;

/// It has nothing to do, since nothing is written before the statement commits.
pub struct NoReservation;

#[expect(missing_docs, reason = "they are those of the reservation for dense arrays")]
impl NoReservation {
    pub fn add<Room, Form>(&mut self, _: Room, _: Form) {}

    pub fn add_pairs<Element, Pair, Slots>(
        &mut self,
        _: Element,
        _: &[bool],
        _: &[(usize, usize)],
        _: &[Pair],
        _: Slots,
    ) {
    }

    pub fn first_block<C, L: Copy, Operands>(&self, _: &C, batch: L, _: Operands) -> Whole<L> {
        Whole::of_label(batch)
    }

    pub fn finish(self) -> Checked<()> {
        Checked(Ok(()))
    }
}

/// All of a batch label as one block.
#[derive(Clone, Copy)]
pub struct Whole<L> {
    /// The label within the block.
    pub label: L,
    /// The same.
    pub whole: L,
}

impl<L: Copy> Whole<L> {
    /// All of `batch`.
    pub fn of_label(batch: L) -> Self {
        Self { label: batch, whole: batch }
    }
}

impl<const ID: usize, X: Extent> Whole<Label<ID, X>> {
    /// The block of `view`.
    pub fn of<V: Copy>(self, view: &V) -> V {
        *view
    }

    /// Where the block starts.
    pub fn first(self) -> usize {
        0
    }
}
