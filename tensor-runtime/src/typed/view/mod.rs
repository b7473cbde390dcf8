//! Borrowed arrays with labelled axes, and the memory of temporaries.

mod blank;
#[cfg(feature = "faer-0_24")]
mod conjugated;
mod operand;
mod slot;

pub use blank::Blank;
pub use operand::{Destination, Operand, cut, unchecked_labels};
pub use slot::{Slot, Temporary};

use crate::array::{Array, ArrayMut};
use crate::executor::binding::Layout;
use crate::scalar::Scalar;
use crate::scalar::form::{Form, Plain};
use crate::typed::element::{HasElement, StoredAs};
use crate::typed::label::Labels;
use crate::typed::number::Number;
use core::marker::PhantomData;

/// Where an array's elements are. It promises nothing: the views around it do.
#[repr(C)]
pub struct Strided<X, Dims> {
    pub(crate) start: *mut X,
    pub(crate) dims: Dims,
}

impl<X, Dims: Copy> Clone for Strided<X, Dims> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<X, Dims: Copy> Copy for Strided<X, Dims> {}

impl<X, Dims> Strided<X, Dims> {
    #[inline(always)]
    pub(crate) fn cast<Y>(self) -> Strided<Y, Dims> {
        Strided { start: self.start.cast(), dims: self.dims }
    }
}

/// A shared borrow of an array whose elements stand for `T`s in form `F`, with the labels `L`.
///
/// Invariant: `array` meets the contract of [`Array`], and each
/// fixed label has its extent there.
#[derive(Clone, Copy)]
pub struct View<'a, T: Scalar, F: Form, L: Labels> {
    pub(crate) array: Strided<F::Stored<T>, L::Dims>,
    borrow: PhantomData<&'a T>,
}

// SAFETY: a view is a shared borrow of elements that are `Sync`.
unsafe impl<T: Scalar, F: Form, L: Labels> Sync for View<'_, T, F, L> {}

impl<'a, T: Scalar, F: Form, L: Labels> View<'a, T, F, L> {
    /// # Safety
    /// The invariant of [`View`] must hold for `'a`.
    #[inline(always)]
    pub(crate) unsafe fn new(array: Strided<F::Stored<T>, L::Dims>) -> Self {
        Self { array, borrow: PhantomData }
    }

    /// The same elements, conjugated as they are read.
    #[inline(always)]
    pub fn conj(&self) -> View<'a, T, F::Conjugate, L> {
        // SAFETY: a form and its conjugate store the same type.
        unsafe { View::new(self.array.cast()) }
    }

    /// The same elements as an array of their own type, which is real if the form is.
    #[inline(always)]
    pub fn stored(self) -> View<'a, F::Stored<T>, Plain, L> {
        const { assert!(!F::IS_CONJ) };
        // SAFETY: the elements and labels are the same.
        unsafe { View::new(self.array) }
    }

    /// Itself, as a [`ViewMut`] gives.
    #[inline(always)]
    pub fn view(&self) -> Self {
        *self
    }

    #[inline(always)]
    pub(crate) fn layout(&self) -> Layout<'_> {
        Layout { labels: L::IDS, dims: self.array.dims.as_ref() }
    }
}

impl<'a, X: Scalar, L: Labels> View<'a, X, Plain, L> {
    /// The same elements, in a statement of type `T` that may since have found extents to be fixed.
    #[inline(always)]
    pub fn widen<T: Scalar, F: Form, Now>(self, _: StoredAs<T, F, X>, labels: Now) -> View<'a, T, F, Now>
    where
        Now: Labels<Dims = L::Dims>,
    {
        if !labels.fit(&self.array.dims) {
            operand::unchecked_labels();
        }
        // SAFETY: `StoredAs` proves that the element types are one, and `fit` vouches for the labels.
        unsafe { View::new(self.array.cast()) }
    }
}

impl<T: Scalar, F: Form, L: Labels> HasElement for View<'_, T, F, L> {
    type Element = F::Stored<T>;
}

/// An exclusive borrow of an array: as [`View`], under the contract of
/// [`ArrayMut`].
pub struct ViewMut<'a, T: Scalar, F: Form, L: Labels> {
    pub(crate) array: Strided<F::Stored<T>, L::Dims>,
    borrow: PhantomData<&'a mut T>,
}

impl<'a, T: Scalar, F: Form, L: Labels> ViewMut<'a, T, F, L> {
    /// # Safety
    /// The invariant of [`ViewMut`] must hold for `'a`.
    #[inline(always)]
    pub(crate) unsafe fn new(array: Strided<F::Stored<T>, L::Dims>) -> Self {
        Self { array, borrow: PhantomData }
    }

    /// The same elements, to read.
    #[inline(always)]
    pub fn view(&self) -> View<'_, T, F, L> {
        // SAFETY: nothing can write through `self` while it is borrowed.
        unsafe { View::new(self.array) }
    }

    /// The same elements, to read for as long as they are borrowed.
    #[inline(always)]
    pub fn finish(self) -> View<'a, T, F, L> {
        // SAFETY: the only way to write is consumed.
        unsafe { View::new(self.array) }
    }
}

// SAFETY: the invariant of a view. It lets a temporary stand for a `let` inside `grad!`.
unsafe impl<T: Scalar, L: Labels> Array for ViewMut<'_, T, Plain, L> {
    type Element = T;
    type Shape = L::Shape;

    #[inline(always)]
    fn rank(&self) -> usize {
        L::TAGS.len()
    }
    #[inline(always)]
    fn extent(&self, axis: usize) -> usize {
        self.array.dims.as_ref()[axis].extent
    }
    #[inline(always)]
    fn stride(&self, axis: usize) -> isize {
        self.array.dims.as_ref()[axis].stride
    }
    #[inline(always)]
    fn as_ptr(&self) -> *const T {
        self.array.start
    }
}

// SAFETY: the invariant of a mutable view.
unsafe impl<T: Scalar, L: Labels> ArrayMut for ViewMut<'_, T, Plain, L> {
    #[inline(always)]
    fn as_mut_ptr(&mut self) -> *mut T {
        self.array.start
    }
}

impl<T: Scalar, F: Form> View<'_, T, F, ()> {
    /// Its one element.
    #[inline(always)]
    pub fn get(&self) -> T {
        // SAFETY: the invariant of a view.
        F::load(unsafe { *self.array.start })
    }
}

impl<T: Scalar, F: Form> ViewMut<'_, T, F, ()> {
    /// Replaces its one element.
    #[inline(always)]
    pub fn set(&mut self, value: T) {
        // SAFETY: the invariant of a mutable view.
        unsafe { self.array.start.write(F::store(value)) }
    }
}

impl<T: Scalar, F: Form> Number<T, F> {
    /// The number as an array of rank 0.
    #[inline(always)]
    pub fn view(&self) -> View<'_, T, F, ()> {
        // SAFETY: one borrowed element.
        unsafe { View::new(Strided { start: (&raw const self.0).cast_mut(), dims: [] }) }
    }
}

#[inline(always)]
pub(crate) fn same_type<T: Scalar, F: Form, X: Scalar>(value: X, _: StoredAs<T, F, X>) -> F::Stored<T> {
    // SAFETY: the two types are one, which `StoredAs` proves.
    unsafe { *(&raw const value).cast() }
}
