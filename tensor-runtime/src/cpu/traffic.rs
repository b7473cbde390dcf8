//! Memory that is far beyond the caches: asking for it early, and writing it without reading it.

use super::simd::prefetch_to_l2;
use super::tuning::TUNING;

/// The bytes in a cache line.
pub(super) const LINE_BYTES: usize = 64;

/// Asks for each line that holds one of `bytes` bytes from `start` on.
#[inline(always)]
pub(super) fn fetch(start: *const u8, bytes: usize) {
    let mut line = start.map_addr(|address| address & !(LINE_BYTES - 1));
    while line < start.wrapping_add(bytes) {
        prefetch_to_l2(line);
        line = line.wrapping_add(LINE_BYTES);
    }
}

/// Asks for the only lines that [`send`] must read: those at the ends, which other memory shares.
#[inline(always)]
pub(super) fn fetch_ends(start: *const u8, bytes: usize) {
    prefetch_to_l2(start);
    prefetch_to_l2(start.wrapping_add(bytes - 1));
}

/// Asks for the `bytes` bytes that a stream now at `address` will need shortly.
#[inline(always)]
pub(super) fn fetch_ahead<T>(address: *const T, bytes: usize) {
    const LEAD: usize = 1024;
    for line in 0..bytes.div_ceil(LINE_BYTES) {
        prefetch_to_l2(address.wrapping_byte_add(LEAD + line * LINE_BYTES));
    }
}

/// Copies one line straight to memory, which spares reading what it replaces.
///
/// # Safety
/// That of [`core::ptr::copy_nonoverlapping`], `to` starts a line, and [`settle`] comes before any
/// other use of that line.
#[inline(always)]
unsafe fn send_line(from: *const u8, to: *mut u8) {
    // SAFETY: the caller's contract.
    unsafe {
        #[cfg(all(all(target_arch = "x86_64", target_feature = "sse2"), target_feature = "sse2", not(miri)))]
        for at in [0, 16, 32, 48] {
            use core::arch::x86_64::{_mm_loadu_si128, _mm_stream_si128};
            _mm_stream_si128(to.add(at).cast(), _mm_loadu_si128(from.add(at).cast()));
        }
        #[cfg(not(all(all(target_arch = "x86_64", target_feature = "sse2"), target_feature = "sse2", not(miri))))]
        to.copy_from_nonoverlapping(from, LINE_BYTES);
    }
}

/// Copies `bytes` bytes, the whole lines among them by [`send_line`].
///
/// # Safety
/// That of [`send_line`], at any alignment.
#[inline]
pub(super) unsafe fn send(from: *const u8, to: *mut u8, bytes: usize) {
    let head = bytes.min(to.addr().wrapping_neg() % LINE_BYTES);
    let tail = bytes - (bytes - head) % LINE_BYTES;
    // SAFETY: the caller's contract; the three pieces make up the whole, and the second is aligned.
    unsafe {
        if head > 0 {
            to.copy_from_nonoverlapping(from, head);
        }
        (head..tail).step_by(LINE_BYTES).for_each(|line| send_line(from.add(line), to.add(line)));
        if tail < bytes {
            to.add(tail).copy_from_nonoverlapping(from.add(tail), bytes - tail);
        }
    }
}

/// Waits until all the lines that this thread sent can be seen.
#[inline(always)]
pub(super) fn settle() {
    #[cfg(all(all(target_arch = "x86_64", target_feature = "sse2"), target_feature = "sse2", not(miri)))]
    // SAFETY: the target has SSE.
    unsafe {
        core::arch::x86_64::_mm_sfence();
    }
}

/// How far from the CPU an array must be expected to lie.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Distance {
    Near,
    /// Too large to stay in a cache: worth asking for early, and writing with [`send`].
    Far,
}

impl Distance {
    #[inline(always)]
    pub fn of(bytes: usize) -> Self {
        if bytes < TUNING.far_bytes { Self::Near } else { Self::Far }
    }
}
