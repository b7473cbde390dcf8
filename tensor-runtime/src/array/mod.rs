//! The traits that make a type an operand, a destination or a result, and their implementations.

pub mod alike;
pub mod extent;
#[cfg(feature = "faer-0_24")]
mod faer;
#[cfg(feature = "mdarray-0_8")]
mod mdarray;
#[cfg(feature = "nalgebra-0_35")]
mod nalgebra;
#[cfg(feature = "ndarray-0_17")]
mod ndarray;
pub(crate) mod nested;
#[cfg(feature = "ndarray-0_17")]
pub mod refusal;
pub mod shape;
mod shaped;
pub mod tuples;
#[cfg(feature = "ndarray-0_17")]
pub mod wrapped;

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
    return core::hint::black_box(try_filled(0, _bytes, 0u8)).is_some();
    #[cfg(not(feature = "alloc"))]
    true
}

/// A vector of `len` copies of `value` with this capacity, unless the allocator refuses.
#[cfg(feature = "alloc")]
#[inline]
fn try_filled<X: Clone>(len: usize, capacity: usize, value: X) -> Option<alloc::vec::Vec<X>> {
    let mut elements = alloc::vec::Vec::new();
    elements.try_reserve_exact(capacity).ok()?;
    elements.resize(len, value);
    Some(elements)
}

/// A vector of `len` copies of `zero`, which consists of nothing but zeros of `T`, unless the allocator refuses.
#[cfg(feature = "alloc")]
#[inline]
fn try_zeroed<T: Scalar, X: Clone>(len: usize, zero: X) -> Option<alloc::vec::Vec<X>> {
    let layout = core::alloc::Layout::array::<X>(len).ok()?;
    if T::NATIVE.float().is_none() || layout.size() == 0 {
        return try_filled(len, len, zero);
    }
    // SAFETY: the layout is a vector's, and not empty. A float's zero has no bit set, and fresh pages need no writing.
    unsafe {
        let start = core::ptr::NonNull::new(alloc::alloc::alloc_zeroed(layout))?;
        #[cfg(all(feature = "std", target_os = "linux", not(miri)))]
        if layout.size() >= HUGE_PAGE_BYTES {
            ask_for_huge_pages(start.as_ptr(), layout.size());
        }
        Some(alloc::vec::Vec::from_raw_parts(start.as_ptr().cast(), len, len))
    }
}

/// A new array of this size asks Linux for huge pages, as NumPy's do.
#[cfg(all(feature = "std", target_os = "linux", not(miri)))]
const HUGE_PAGE_BYTES: usize = 4 << 20;

/// Faults on small pages take longer than most formulas that fill them.
#[cfg(all(feature = "std", target_os = "linux", not(miri)))]
#[inline(never)]
fn ask_for_huge_pages(start: *mut u8, bytes: usize) {
    const LARGEST_SMALL_PAGE: usize = 64 << 10;
    let skipped = start.align_offset(LARGEST_SMALL_PAGE);
    // SAFETY: this advice changes no contents, and a refusal does no harm.
    unsafe { libc::madvise(start.wrapping_add(skipped).cast(), bytes - skipped, libc::MADV_HUGEPAGE) };
}

/// The product of the non-zero extents, if it fits `isize`.
#[inline(always)]
fn span(extents: impl IntoIterator<Item = usize>) -> Option<usize> {
    let span = extents.into_iter().try_fold(1usize, |span, extent| span.checked_mul(extent.max(1)))?;
    (span <= isize::MAX as usize).then_some(span)
}

/// Refuses extents that [`Array`] does not allow. Other crates allow them in empty and repeating views.
#[cfg(any(feature = "faer-0_24", feature = "mdarray-0_8", feature = "nalgebra-0_35"))]
#[inline(always)]
fn check_addressable(extents: impl IntoIterator<Item = usize>) {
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
