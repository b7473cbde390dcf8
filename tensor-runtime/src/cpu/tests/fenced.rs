//! Arrays that a kernel cannot overrun unnoticed.

use crate::scalar::FloatKind;
use fastrand::Rng;
use num_complex::{Complex32, Complex64};
use std::vec::Vec;

/// An array of floats that touches an unreadable page at one end.
pub(super) struct Fenced {
    mapping: (*mut u8, usize),
    pub first: *mut u8,
    pub length: usize,
    float: FloatKind,
}

impl Fenced {
    /// An array of NaNs, whose bits are all ones.
    pub fn new(random: &mut Rng, float: FloatKind, length: usize) -> Self {
        /// A multiple of every page size in use.
        const PAGE: usize = 64 << 10;
        let bytes = length * [4, 8, 8, 16][float as usize];
        let inside = bytes.next_multiple_of(PAGE);
        // SAFETY: the pages opened lie within the new mapping, and the array within them.
        let (start, first) = unsafe {
            let start = Self::map(inside + 2 * PAGE, PAGE..PAGE + inside);
            (start, start.add(PAGE + if random.bool() { 0 } else { inside - bytes }))
        };
        // SAFETY: those bytes are open.
        unsafe { first.write_bytes(0xff, bytes) };
        Self { mapping: (start, inside + 2 * PAGE), first, length, float }
    }

    #[cfg(all(unix, not(miri)))]
    unsafe fn map(bytes: usize, open: core::ops::Range<usize>) -> *mut u8 {
        // SAFETY: the mapping is new, and `open` lies within it.
        unsafe {
            let start =
                libc::mmap(core::ptr::null_mut(), bytes, libc::PROT_NONE, libc::MAP_PRIVATE | libc::MAP_ANON, -1, 0);
            assert_ne!(start, libc::MAP_FAILED);
            assert_eq!(libc::mprotect(start.add(open.start), open.len(), libc::PROT_READ | libc::PROT_WRITE), 0);
            start.cast()
        }
    }

    #[cfg(not(all(unix, not(miri))))]
    unsafe fn map(bytes: usize, _: core::ops::Range<usize>) -> *mut u8 {
        // SAFETY: the size is not zero.
        unsafe { std::alloc::alloc(std::alloc::Layout::from_size_align(bytes, 64).unwrap()) }
    }

    pub fn get(&self, index: usize) -> Complex64 {
        assert!(index < self.length);
        // SAFETY: the element is within the array, which has this type.
        unsafe {
            match self.float {
                FloatKind::F32 => f64::from(*self.first.cast::<f32>().add(index)).into(),
                FloatKind::F64 => (*self.first.cast::<f64>().add(index)).into(),
                FloatKind::C32 => {
                    let value = *self.first.cast::<Complex32>().add(index);
                    Complex64::new(value.re.into(), value.im.into())
                }
                FloatKind::C64 => *self.first.cast::<Complex64>().add(index),
            }
        }
    }

    pub fn set(&mut self, index: usize, value: Complex64) {
        assert!(index < self.length);
        // SAFETY: the element is within the array, which has this type.
        unsafe {
            match self.float {
                FloatKind::F32 => *self.first.cast::<f32>().add(index) = value.re as f32,
                FloatKind::F64 => *self.first.cast::<f64>().add(index) = value.re,
                FloatKind::C32 => {
                    *self.first.cast::<Complex32>().add(index) = Complex32::new(value.re as f32, value.im as f32)
                }
                FloatKind::C64 => *self.first.cast::<Complex64>().add(index) = value,
            }
        }
    }

    pub fn values(&self) -> Vec<Complex64> {
        (0..self.length).map(|index| self.get(index)).collect()
    }
}

impl Drop for Fenced {
    fn drop(&mut self) {
        let (start, bytes) = self.mapping;
        // SAFETY: `map` made this mapping, and nothing else holds it.
        unsafe {
            #[cfg(all(unix, not(miri)))]
            libc::munmap(start.cast(), bytes);
            #[cfg(not(all(unix, not(miri))))]
            std::alloc::dealloc(start, std::alloc::Layout::from_size_align(bytes, 64).unwrap());
        }
    }
}
