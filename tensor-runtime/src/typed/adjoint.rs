//! What `grad!` and a tape add to the steps: temporaries that last until the backward pass, and a target
//! that keeps the real part for a real variable.

use super::Like;
use super::primitives::zeros;
use super::target::{Opened, Target};
use crate::array::shape::Dim;
use crate::scalar::Scalar;
use crate::scalar::form::{Form, Plain};
use crate::scalar::write::{Accumulate, Overwrite};
use crate::sealed::Sealed;
use crate::typed::label::Labels;
use crate::typed::view::{Slot, Strided, Temporary, View, ViewMut};
use core::alloc::Layout;
use core::any::TypeId;

/// A slot whose temporary can be read again after its view is gone.
pub struct KeptSlot<'a> {
    pub(super) slot: Slot<'a>,
    /// What was last written in full.
    pub(super) filled: Option<Contents>,
}

/// A temporary that the next step will fill, in a [`KeptSlot`].
pub struct KeptTemporary<'s, 'a, L> {
    temporary: Temporary<'s, 'a, L>,
    filled: &'s mut Option<Contents>,
}

/// The elements of a temporary.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Contents {
    element: TypeId,
    pub layout: Layout,
    pub len: usize,
}

#[inline(always)]
pub(super) fn contents<X: 'static>(dims: &[Dim]) -> Option<Contents> {
    let len = dims.iter().fold(1usize, |len, dim| len.saturating_mul(dim.extent));
    Some(Contents { element: TypeId::of::<X>(), layout: Layout::new::<X>(), len })
}

impl<'a> KeptSlot<'a> {
    #[inline(always)]
    pub(super) fn new(slot: Slot<'a>) -> Self {
        Self { slot, filled: None }
    }

    /// A row-major temporary with these labels.
    #[inline(always)]
    pub fn temporary<L: Labels>(&mut self, labels: L) -> KeptTemporary<'_, 'a, L> {
        KeptTemporary { temporary: self.slot.temporary(labels), filled: &mut self.filled }
    }

    /// A temporary of zeros in the form `F`.
    #[inline(always)]
    pub fn zeros<T: Scalar, F: Form, L: Labels>(&mut self, labels: L, _: Like<T, F>) -> ViewMut<'_, T, F, L> {
        self.filled = None;
        let view = zeros::<T, F, L>(self.slot.temporary(labels));
        self.filled = contents::<F::Stored<T>>(view.array.dims.as_ref());
        view
    }

    /// The temporary that it last held. Panics unless that had this form and size.
    #[inline(always)]
    pub fn recall<T: Scalar, F: Form, L: Labels>(&mut self, labels: L, _: Like<T, F>) -> View<'_, T, F, L> {
        assert!(
            self.filled == contents::<F::Stored<T>>(labels.dims().as_ref()),
            "a slot does not hold what is recalled"
        );
        // SAFETY: a slot gives the same place for the same type and size, and all of it was written.
        unsafe { View::new(self.slot.temporary(labels).place()) }
    }
}

impl<'s, 'a, L> From<KeptTemporary<'s, 'a, L>> for Temporary<'s, 'a, L> {
    #[inline(always)]
    fn from(kept: KeptTemporary<'s, 'a, L>) -> Self {
        *kept.filled = None;
        kept.temporary
    }
}

impl<L> Sealed for KeptTemporary<'_, '_, L> {}

impl<'s, T: Scalar, Natural: Form, L: Labels> Target<T, Natural> for KeptTemporary<'s, '_, L> {
    type Form = Natural;
    type Labels = L;
    type Write = Overwrite;
    type Written = View<'s, T, Natural, L>;

    #[inline(always)]
    fn open(&mut self) -> Opened<T, Natural, L> {
        *self.filled = None;
        self.temporary.place()
    }

    #[inline(always)]
    unsafe fn close(self, open: Opened<T, Natural, L>) -> Self::Written {
        *self.filled = contents::<Natural::Stored<T>>(open.dims.as_ref());
        // SAFETY: distinct labels reach every element, and the slot stays borrowed for `'s`.
        unsafe { View::new(open) }
    }
}

/// The gradient of a variable, and room for what a step gives it if that is real.
pub struct Gradient<V, Spare>(pub V, pub Spare);

/// The target that adds to `array`: the real part only, if it is real.
#[inline(always)]
pub fn gradient<V, Spare>(array: V, spare: Spare) -> Gradient<V, Spare> {
    Gradient(array, spare)
}

impl<V, Spare> Sealed for Gradient<V, Spare> {}

impl<T: Scalar, Natural: Form, F: Form, L: Labels> Target<T, Natural>
    for Gradient<ViewMut<'_, T, F, L>, Temporary<'_, '_, ()>>
{
    type Form = Plain;
    type Labels = L;
    type Write = Accumulate;
    type Written = ();

    #[inline(always)]
    fn open(&mut self) -> Opened<T, Plain, L> {
        if !F::IS_REAL {
            return self.0.array.cast();
        }
        let mut dims = self.0.array.dims;
        let start = self.1.slot().place_any(Layout::new::<T>(), dims.as_mut()).cast::<T>();
        for offset in 0..dims.as_ref().iter().map(|dim| dim.extent).product() {
            // SAFETY: the slot has room for this many.
            unsafe { start.add(offset).write(T::zero()) };
        }
        Strided { start, dims }
    }

    #[inline(always)]
    unsafe fn close(self, open: Opened<T, Plain, L>) {
        if F::IS_REAL && open.dims.as_ref().iter().all(|dim| dim.extent > 0) {
            let array = self.0.array;
            // SAFETY: both arrays are initialised and have the same extents, and `F` stores `T::Real`.
            unsafe { add_real_parts(open.start, open.dims.as_ref(), array.start.cast(), array.dims.as_ref()) }
        }
    }
}

/// # Safety
/// Each pointer and its dims must be those of an array, not empty, and the extents equal.
unsafe fn add_real_parts<T: Scalar>(from: *const T, from_dims: &[Dim], to: *mut T::Real, to_dims: &[Dim]) {
    // SAFETY: each offset is that of an element.
    unsafe {
        let ([from_dim, from_rest @ ..], [to_dim, to_rest @ ..]) = (from_dims, to_dims) else {
            return to.write(*to + (*from).real());
        };
        for index in 0..from_dim.extent as isize {
            add_real_parts(from.offset(index * from_dim.stride), from_rest, to.offset(index * to_dim.stride), to_rest);
        }
    }
}
