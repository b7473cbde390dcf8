//! The allocations of new arrays, which report a refusal.

use crate::scalar::Scalar;
use alloc::vec::Vec;

/// An empty vector with room for `len` items, unless the allocator refuses.
#[inline]
pub(crate) fn try_with_capacity<X>(len: usize) -> Option<Vec<X>> {
    let layout = core::alloc::Layout::array::<X>(len).ok()?;
    if layout.size() == 0 {
        return Some(Vec::new());
    }
    // SAFETY: the layout is a vector's, and not empty.
    unsafe { Some(Vec::from_raw_parts(advised(alloc::alloc::alloc(layout), layout.size())?.cast(), 0, len)) }
}

/// A vector of `len` copies of `zero`, which consists of nothing but zeros of `T`, unless the allocator refuses.
#[inline]
pub(crate) fn try_zeroed<T: Scalar, X: Clone>(len: usize, zero: X) -> Option<Vec<X>> {
    let layout = core::alloc::Layout::array::<X>(len).ok()?;
    if T::NATIVE.float().is_none() || layout.size() == 0 {
        let mut items = try_with_capacity(len)?;
        items.resize(len, zero);
        return Some(items);
    }
    // SAFETY: the layout is a vector's, and not empty. A float's zero has no bit set, and fresh pages need no writing.
    unsafe { Some(Vec::from_raw_parts(advised(alloc::alloc::alloc_zeroed(layout), layout.size())?.cast(), len, len)) }
}

/// The start of a new allocation, unless it is null.
#[inline(always)]
pub(crate) fn advised(start: *mut u8, _bytes: usize) -> Option<*mut u8> {
    #[cfg(all(feature = "std", target_os = "linux", not(miri)))]
    if _bytes >= HUGE_PAGE_BYTES && !start.is_null() {
        ask_for_huge_pages(start, _bytes);
    }
    (!start.is_null()).then_some(start)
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
