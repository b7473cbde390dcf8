//! Arrays whose element type is a value, so that the code that steers kernels is compiled once.

use crate::scalar::Float;
use core::mem::MaybeUninit;

/// An element of an array of floats, from which offsets count.
#[derive(Clone, Copy)]
pub(super) struct Array {
    pub start: *mut u8,
    pub float: Float,
}

impl Array {
    /// The same array, counted from another element.
    #[inline(always)]
    pub fn at(self, offset: isize) -> Self {
        Self { start: self.start.wrapping_offset(offset.wrapping_mul(self.size() as isize)), ..self }
    }

    /// The bytes in one element.
    #[inline(always)]
    pub fn size(self) -> usize {
        size(self.float)
    }

    /// The real and imaginary parts of the first element.
    ///
    /// # Safety
    /// It is readable.
    #[inline(always)]
    pub unsafe fn read(self) -> [f64; 2] {
        let (single, double) = (self.start.cast::<f32>(), self.start.cast::<f64>());
        // SAFETY: the caller's contract.
        unsafe {
            match self.float {
                Float::F32 => [(*single).into(), 0.0],
                Float::F64 => [*double, 0.0],
                Float::C32 => [(*single).into(), (*single.add(1)).into()],
                Float::C64 => [*double, *double.add(1)],
            }
        }
    }

    /// Sets the first element, or as much of it as the type has.
    ///
    /// # Safety
    /// It is writable.
    #[inline(always)]
    pub unsafe fn write(self, [re, im]: [f64; 2]) {
        // SAFETY: the caller's contract.
        unsafe {
            match self.float {
                Float::F32 => self.start.cast::<f32>().write(re as f32),
                Float::F64 => self.start.cast::<f64>().write(re),
                Float::C32 => self.start.cast::<[f32; 2]>().write([re as f32, im as f32]),
                Float::C64 => self.start.cast::<[f64; 2]>().write([re, im]),
            }
        }
    }

    /// An array that holds only the real number 1, in the precision of `float`.
    pub fn one(float: Float) -> Self {
        match float {
            Float::F32 | Float::C32 => Self { start: core::ptr::from_ref(&1f32).cast_mut().cast(), float: Float::F32 },
            Float::F64 | Float::C64 => Self { start: core::ptr::from_ref(&1f64).cast_mut().cast(), float: Float::F64 },
        }
    }

    /// An array that holds only zero.
    pub fn zero(float: Float) -> Self {
        Self { start: core::ptr::from_ref(&[0f64; 2]).cast_mut().cast(), float }
    }
}

#[inline(always)]
pub(super) const fn size(float: Float) -> usize {
    match float {
        Float::F32 => 4,
        Float::F64 | Float::C32 => 8,
        Float::C64 => 16,
    }
}

#[inline(always)]
pub(super) const fn is_complex(float: Float) -> bool {
    matches!(float, Float::C32 | Float::C64)
}

/// The type of the product of two elements of one precision.
#[inline(always)]
pub(super) const fn product_of(a: Float, b: Float) -> Float {
    if is_complex(a) { a } else { b }
}

/// The bytes of stack on which a block is rearranged. Without `std`, stacks may be small.
pub(super) const BUFFER_BYTES: usize = if cfg!(feature = "std") { 48 << 10 } else { 6 << 10 };

/// Room for the block in hand.
#[repr(C, align(64))]
pub(super) struct Buffer([MaybeUninit<u8>; BUFFER_BYTES]);

impl Buffer {
    /// Calls `action` with the start of a buffer, in a frame that steps without one never pay for.
    #[inline(never)]
    pub fn with(action: &mut dyn FnMut(*mut u8)) {
        action(MaybeUninit::<Self>::uninit().as_mut_ptr().cast());
    }
}
