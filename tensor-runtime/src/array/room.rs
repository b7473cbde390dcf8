//! The memory of a new array whose elements are not written yet.

use super::nested::Nested;
use crate::scalar::Scalar;
use core::mem::MaybeUninit;

/// An array with uninitialised elements.
///
/// # Safety
/// `elements` gives the same memory for as long as the room does not move, keeps what was written there, and is all
/// that `assume_init` needs written.
pub unsafe trait Room: Sized {
    /// The element type.
    type Element: Scalar;
    /// The array that it becomes.
    type Filled;

    /// `None` if the allocator refuses. A fixed extent ignores what is asked for.
    fn new(extents: &[usize]) -> Option<Self>;

    /// The elements, in row-major order.
    fn elements(&mut self) -> &mut [MaybeUninit<Self::Element>];

    /// # Safety
    /// Every element is written.
    unsafe fn assume_init(self) -> Self::Filled;
}

/// A type of result that is on the heap, and so may be large enough for a pass of zeros to show.
pub trait HasRoom {
    /// It, before it is written.
    type Room: Room;
    /// What its type says about its axes.
    type Shape;
}

/// Room for the nest `X`, with `T`s in it.
pub struct NestedRoom<X: Nested, T: Scalar>(MaybeUninit<X::With<T>>);

// SAFETY: the nest is `LEN` elements and nothing else.
unsafe impl<X: Nested, T: Scalar> Room for NestedRoom<X, T> {
    type Element = T;
    type Filled = X::With<T>;

    #[inline(always)]
    fn new(_: &[usize]) -> Option<Self> {
        Some(Self(MaybeUninit::uninit()))
    }

    #[inline(always)]
    fn elements(&mut self) -> &mut [MaybeUninit<T>] {
        const { assert!(size_of::<X::With<T>>() == X::LEN * size_of::<T>()) };
        // SAFETY: as above.
        unsafe { core::slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), X::LEN) }
    }

    #[inline(always)]
    unsafe fn assume_init(self) -> X::With<T> {
        // SAFETY: the caller's contract.
        unsafe { self.0.assume_init() }
    }
}

#[cfg(feature = "alloc")]
mod on_the_heap {
    use super::{HasRoom, MaybeUninit, Nested, Room};
    use crate::array::shape::Prepend;
    use alloc::vec::Vec;

    impl<X: Nested<Shape: Prepend>> HasRoom for Vec<X> {
        type Room = Vec<MaybeUninit<X>>;
        type Shape = <X::Shape as Prepend>::With<usize>;
    }

    // SAFETY: each item is `LEN` elements and nothing else.
    unsafe impl<X: Nested> Room for Vec<MaybeUninit<X>> {
        type Element = X::Element;
        type Filled = Vec<X>;

        #[inline]
        fn new(extents: &[usize]) -> Option<Self> {
            let mut items = crate::array::heap::try_with_capacity(extents[0])?;
            // SAFETY: there is room for them, and they need no value.
            unsafe { items.set_len(extents[0]) };
            Some(items)
        }

        #[inline(always)]
        fn elements(&mut self) -> &mut [MaybeUninit<X::Element>] {
            // SAFETY: as above. The count saturates only if elements take no memory.
            unsafe { core::slice::from_raw_parts_mut(self.as_mut_ptr().cast(), self.len().saturating_mul(X::LEN)) }
        }

        #[inline(always)]
        unsafe fn assume_init(self) -> Vec<X> {
            let mut items = core::mem::ManuallyDrop::new(self);
            // SAFETY: the caller's contract, and both types of item have one layout.
            unsafe { Vec::from_raw_parts(items.as_mut_ptr().cast(), items.len(), items.capacity()) }
        }
    }
}
