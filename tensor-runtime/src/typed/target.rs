//! Where a step writes: over an array, onto it, or into a new temporary.

use crate::scalar::Scalar;
use crate::scalar::form::Form;
use crate::scalar::write::{Accumulate, Overwrite, Write};
use crate::sealed::Sealed;
use crate::typed::label::Labels;
use crate::typed::view::{Strided, Temporary, View, ViewMut};

/// The destination of a step whose operands' product has form `Natural`.
#[diagnostic::on_unimplemented(
    message = "a statement on dense arrays on the host cannot write this destination",
    note = "the first operand decides who runs a statement: `Device::upload` takes arrays to a GPU, and `from_dense` makes symmetric tensors"
)]
pub trait Target<T: Scalar, Natural: Form>: Sealed {
    /// How it stores values: [`Plain`](crate::scalar::form::Plain) or [`Real`](crate::scalar::form::Real).
    type Form: Form;
    /// Its labels.
    type Labels: Labels;
    /// Whether it is read.
    type Write: Write;
    /// What the step returns.
    type Written;

    /// Its elements, which are initialised if `Write` accumulates.
    fn open(&mut self) -> Opened<T, Self::Form, Self::Labels>;

    /// # Safety
    /// `open` must have come from [`Self::open`] on this target, and the step must have written every element
    /// that its labels reach.
    unsafe fn close(self, open: Opened<T, Self::Form, Self::Labels>) -> Self::Written;
}

/// A target while its step runs.
pub(super) type Opened<T, F, L> = Strided<<F as Form>::Stored<T>, <L as Labels>::Dims>;

/// An existing array, written in mode `W`.
pub struct Existing<'v, V, W>(pub &'v mut V, pub W);

/// The target that replaces the elements of `array`, which are not read.
#[inline(always)]
pub fn overwrite<V>(array: &mut V) -> Existing<'_, V, Overwrite> {
    Existing(array, Overwrite)
}

/// The target that adds to the elements of `array`.
#[inline(always)]
pub fn accumulate<V>(array: &mut V) -> Existing<'_, V, Accumulate> {
    Existing(array, Accumulate)
}

impl<V, W> Sealed for Existing<'_, V, W> {}

impl<T: Scalar, Natural: Form, F: Form, L: Labels, W: Write> Target<T, Natural>
    for Existing<'_, ViewMut<'_, T, F, L>, W>
{
    type Form = F;
    type Labels = L;
    type Write = W;
    type Written = ();

    #[inline(always)]
    fn open(&mut self) -> Opened<T, F, L> {
        self.0.array
    }

    #[inline(always)]
    unsafe fn close(self, _: Opened<T, F, L>) {}
}

impl<L> Sealed for Temporary<'_, '_, L> {}

impl<'s, T: Scalar, Natural: Form, L: Labels> Target<T, Natural> for Temporary<'s, '_, L> {
    type Form = Natural;
    type Labels = L;
    type Write = Overwrite;
    type Written = View<'s, T, Natural, L>;

    #[inline(always)]
    fn open(&mut self) -> Opened<T, Natural, L> {
        self.place()
    }

    #[inline(always)]
    unsafe fn close(self, open: Opened<T, Natural, L>) -> Self::Written {
        // SAFETY: distinct labels reach every element, and the slot stays borrowed for `'s`.
        unsafe { View::new(open) }
    }
}
