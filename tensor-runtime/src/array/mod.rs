//! The traits that make a type an operand, a destination or a result, and their implementations.

pub mod alike;
pub mod deferred;
#[cfg(feature = "alloc")]
pub(crate) mod elements;
pub mod extent;
#[cfg(feature = "faer-0_24")]
mod faer;
#[cfg(feature = "alloc")]
pub(crate) mod heap;
#[cfg(feature = "mdarray-0_8")]
mod mdarray;
#[cfg(feature = "nalgebra-0_35")]
mod nalgebra;
#[cfg(feature = "ndarray-0_17")]
mod ndarray;
pub(crate) mod nested;
#[cfg(feature = "ndarray-0_17")]
pub mod refusal;
pub(crate) mod room;
pub mod shape;
mod shaped;
#[cfg(feature = "alloc")]
pub(crate) mod snapshot;
pub mod tuples;
#[cfg(feature = "ndarray-0_17")]
pub mod wrapped;

#[cfg(feature = "ndarray-0_17")]
pub use self::ndarray::{Axes, Ranked};
pub use shaped::{Shaped, ShapedMut};

use crate::array::shape::Shape;
use crate::scalar::Scalar;

/// An array that statements can read: elements at a pointer, with a stride for each axis.
///
/// Statements reach an operand by a method call, so whatever dereferences to an `Array` works too.
///
/// # Safety
///
/// While the array is borrowed, the methods must keep their values, and:
///
/// - for all indices `i[axis] < extent(axis)`, the element at `as_ptr()` offset by the sum of
///   `i[axis] * stride(axis)` must be initialised, aligned, inside one allocation, and not written
///   by anyone else;
/// - the product of the non-zero extents must fit `isize`;
/// - unless `Shape` is [`AnyRank`](crate::array::shape::AnyRank), `rank()` must be its length, and each
///   [`Fixed`](crate::array::extent::Fixed) axis must have that extent.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an array that `einsmith` can use",
    label = "labels follow this expression, so it must be an array",
    note = "use an `ndarray` array, a nested array, a slice or `Vec` of numbers or nested arrays, or implement `einsmith::Array`"
)]
pub unsafe trait Array {
    /// The element type.
    type Element: Scalar;
    /// What the type says about the axes.
    type Shape: Shape;

    /// The number of axes.
    fn rank(&self) -> usize;

    /// The length of an axis. Called only with `axis < rank()`.
    fn extent(&self, axis: usize) -> usize;

    /// The distance in elements between neighbours along an axis. May be zero or negative.
    fn stride(&self, axis: usize) -> isize;

    /// The address of the element whose indices are all zero.
    fn as_ptr(&self) -> *const Self::Element;
}

/// An array that statements can write.
///
/// # Safety
///
/// `as_mut_ptr` must leave the extents and strides as they were, and return a pointer through
/// which the elements that they describe can be read and written, and by nobody else, while the
/// array is mutably borrowed. Distinct indices must give distinct elements.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an array that `einsmith` can write",
    label = "this is the destination",
    note = "use a mutable array or view, or bind a new array with `let`"
)]
pub unsafe trait ArrayMut: Array {
    /// The address of the element whose indices are all zero.
    fn as_mut_ptr(&mut self) -> *mut Self::Element;
}

/// A type that can be named as a result of rank `RANK`, as in `let c[i,j]: Type = ...`.
///
/// It must be an [`ArrayMut`] or dereference to one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot hold a new array of rank {RANK}",
    label = "the type named for the result",
    note = "name an owned array type with one axis for each label, such as `Array2<_>` or `[[f64; 3]; 3]` for two"
)]
pub trait NewArray<const RANK: usize> {
    /// The element type.
    type Element: Scalar;

    /// An array of zeros. A fixed extent ignores what is asked for; the statement then reports the
    /// mismatch.
    fn zeros(extents: [usize; RANK]) -> Self;

    /// The extent that the type gives an axis, if it does.
    #[doc(hidden)]
    #[inline(always)]
    fn fixed_extent(_axis: usize) -> Option<usize> {
        None
    }

    /// As `zeros`, unless the allocator refuses. The bytes of the elements fit `isize`.
    #[doc(hidden)]
    #[inline(always)]
    fn try_zeros(extents: [usize; RANK]) -> Option<Self>
    where
        Self: Sized,
    {
        // `zeros` would abort, so a large allocation is tried first.
        let bytes = extents.iter().fold(size_of::<Self::Element>(), |bytes, &extent| bytes.saturating_mul(extent));
        (bytes <= size_of::<Self>().max(1 << 20) || can_allocate(bytes)).then(|| Self::zeros(extents))
    }
}

#[inline(never)]
fn can_allocate(_bytes: usize) -> bool {
    #[cfg(feature = "alloc")]
    return core::hint::black_box(heap::try_with_capacity::<u8>(_bytes)).is_some();
    #[cfg(not(feature = "alloc"))]
    true
}

/// The product of the non-zero extents, if it fits `isize`.
#[inline(always)]
pub(crate) fn span(extents: impl IntoIterator<Item = usize>) -> Option<usize> {
    let span = extents.into_iter().try_fold(1usize, |span, extent| span.checked_mul(extent.max(1)))?;
    (span <= isize::MAX as usize).then_some(span)
}

/// Refuses extents that [`Array`] does not allow. Other crates allow them in empty and repeating views.
#[cfg(any(feature = "faer-0_24", feature = "mdarray-0_8", feature = "nalgebra-0_35"))]
#[inline(always)]
pub(crate) fn check_addressable(extents: impl IntoIterator<Item = usize>) {
    assert!(span(extents).is_some(), "the product of an array's non-zero extents must fit `isize`");
}

/// Finds the array behind any depth of references and smart pointers, by auto-deref.
pub trait AsOperand {
    /// The array itself.
    #[inline(always)]
    fn as_einsmith_operand(&self) -> &Self {
        self
    }
}

impl<A: Array + ?Sized> AsOperand for A {}

/// As [`AsOperand`], for a destination.
pub trait AsDestination {
    /// The array itself.
    #[inline(always)]
    fn as_einsmith_destination(&mut self) -> &mut Self {
        self
    }
}

impl<A: ArrayMut + ?Sized> AsDestination for A {}
