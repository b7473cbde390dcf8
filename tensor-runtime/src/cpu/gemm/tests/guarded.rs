//! Memory with an unreadable page on either side.

use crate::cpu::simd::Lane;

pub struct Guarded<R> {
    mapping: (*mut u8, usize),
    lanes: *mut [R],
}

impl<R: Lane> Guarded<R> {
    /// A copy of `values` that touches the page after it if `at_end`, and the page before it if not.
    pub fn new(values: &[R], at_end: bool) -> Self {
        use libc::{MAP_ANONYMOUS, MAP_FAILED, MAP_PRIVATE, PROT_NONE, PROT_READ, PROT_WRITE};
        // SAFETY: the copy lies in the part of a fresh mapping that was just made writable.
        unsafe {
            let page = libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let open = size_of_val(values).next_multiple_of(page).max(page);
            let start =
                libc::mmap(core::ptr::null_mut(), open + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            assert_ne!(start, MAP_FAILED);
            assert_eq!(libc::mprotect(start.add(page), open, PROT_READ | PROT_WRITE), 0);
            let first = start.add(if at_end { page + open - size_of_val(values) } else { page }).cast::<R>();
            first.copy_from(values.as_ptr(), values.len());
            Self {
                mapping: (start.cast(), open + 2 * page),
                lanes: core::ptr::slice_from_raw_parts_mut(first, values.len()),
            }
        }
    }

    pub fn start(&self) -> *mut R {
        self.lanes.cast()
    }

    pub fn lanes(&self) -> &[R] {
        // SAFETY: `new` initialised them, and no kernel is running.
        unsafe { &*self.lanes }
    }
}

impl<R> Drop for Guarded<R> {
    fn drop(&mut self) {
        // SAFETY: the mapping is this value's own.
        unsafe { libc::munmap(self.mapping.0.cast(), self.mapping.1) };
    }
}
