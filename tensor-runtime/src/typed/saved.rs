//! A temporary that outlives its statement, for a tape's backward steps.

use super::Like;
use super::adjoint::{Contents, KeptSlot, contents};
use super::label::Labels;
use super::view::{Strided, View};
use crate::array::heap::try_with_capacity;
use crate::error::{Checked, Fault};
use crate::scalar::Scalar;
use crate::scalar::form::Form;
use alloc::vec::Vec;

/// A copy of what a [`KeptSlot`] last held.
#[derive(Default)]
pub struct SavedSlot {
    /// The elements lie in its spare capacity, from `offset` on.
    memory: Vec<u8>,
    offset: usize,
    filled: Option<Contents>,
}

impl KeptSlot<'_> {
    /// A copy of its temporary if that `is_needed`, and otherwise nothing. The slot's own memory goes back to its pool.
    #[inline(never)]
    pub fn save(&mut self, is_needed: bool) -> Checked<SavedSlot> {
        let Some(filled) = self.filled.filter(|_| is_needed) else { return Checked(Ok(SavedSlot::default())) };
        let (bytes, align) = (filled.len * filled.layout.size(), filled.layout.align().max(64));
        Checked(self.slot.reserve(filled.layout, filled.len).and_then(|start| {
            let mut memory = try_with_capacity::<u8>(bytes + align).ok_or(Fault::NoTemporary(bytes))?;
            let offset = memory.as_ptr().addr().wrapping_neg() % align;
            // SAFETY: a slot gives the same place for the same type and size, and the copy has room beyond the offset.
            unsafe { memory.as_mut_ptr().add(offset).copy_from_nonoverlapping(start, bytes) };
            Ok(SavedSlot { memory, offset, filled: self.filled })
        }))
    }
}

impl SavedSlot {
    /// The temporary. Panics unless it had this form and size.
    #[inline]
    pub fn recall<T: Scalar, F: Form, L: Labels>(&self, labels: L, _: Like<T, F>) -> View<'_, T, F, L> {
        let (mut dims, mut span) = (labels.dims(), 1isize);
        assert!(self.filled == contents::<F::Stored<T>>(dims.as_ref()), "a slot does not hold what is recalled");
        for dim in dims.as_mut().iter_mut().rev() {
            dim.stride = span;
            span = isize::try_from(dim.extent.max(1))
                .ok()
                .and_then(|extent| span.checked_mul(extent))
                .expect("it was stored");
        }
        // SAFETY: these are the row-major strides of as many elements as were copied, of this type and aligned.
        unsafe { View::new(Strided { start: self.memory.as_ptr().add(self.offset).cast_mut().cast(), dims }) }
    }
}
