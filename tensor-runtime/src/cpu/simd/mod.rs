//! One thin layer over `core::arch`, so that each kernel is written once for every instruction set.
//!
//! A kernel is a function generic over a [`Vector`]. It enters the instruction set through
//! [`Vector::enter`], and everything that it calls from there with vectors must be
//! `#[inline(always)]`, closures included: a function that is not inlined is compiled without
//! the set, and runs many times slower.
//!
//! ```text
//! with_vector!(Isa::current(), f64, V => unsafe { V::enter(#[inline(always)] || body::<V>(..)) })
//! ```

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod avx2;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod avx512;
mod isa;
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod neon;
mod portable;
#[cfg(test)]
mod tests;

use crate::scalar::Scalar;
use core::fmt::Debug;
use core::ops::{Neg, Range, Sub};

pub(crate) use isa::Isa;

/// `f32` or `f64`, with its vector in each instruction set.
pub(crate) trait Lane:
    Scalar<Real = Self> + Neg<Output = Self> + Sub<Output = Self> + PartialEq + Debug + From<i8> + Into<f64>
{
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    type Avx2: Vector<Lane = Self>;
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    type Avx512: Vector<Lane = Self>;
    #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
    type Neon: Vector<Lane = Self>;
    type Portable: Vector<Lane = Self>;

    /// The nearest lane to `value`. Scales and lone results travel as `f64`.
    fn narrowed(value: f64) -> Self;
}

macro_rules! lane {
    ($type:ty, $vector:ident) => {
        impl Lane for $type {
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            type Avx2 = avx2::$vector;
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            type Avx512 = avx512::$vector;
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            type Neon = neon::$vector;
            type Portable = portable::$vector;

            #[inline(always)]
            fn narrowed(value: f64) -> Self {
                value as Self
            }
        }
    };
}

lane!(f32, F32);
lane!(f64, F64);

/// Evaluates `$body` with `$vector` naming the [`Vector`] of `$lane` in the set `$isa`.
macro_rules! with_vector {
    ($isa:expr, $lane:ty, $vector:ident => $body:expr) => {
        match $isa {
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            $crate::cpu::simd::Isa::Avx512 => {
                type $vector = <$lane as $crate::cpu::simd::Lane>::Avx512;
                $body
            }
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            $crate::cpu::simd::Isa::Avx2 => {
                type $vector = <$lane as $crate::cpu::simd::Lane>::Avx2;
                $body
            }
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            $crate::cpu::simd::Isa::Neon => {
                type $vector = <$lane as $crate::cpu::simd::Lane>::Neon;
                $body
            }
            $crate::cpu::simd::Isa::Portable => {
                type $vector = <$lane as $crate::cpu::simd::Lane>::Portable;
                $body
            }
        }
    };
}
pub(crate) use with_vector;

/// A loop over two ranges, for [`Vector::call`].
pub(crate) trait Routine<V> {
    type Data;

    /// The body, which must be `#[inline(always)]`.
    ///
    /// # Safety
    /// The CPU has `V`'s instruction set, and whatever else the routine states.
    unsafe fn run(data: &Self::Data, first: Range<usize>, second: Range<usize>);
}

/// A register of floats. Complex numbers lie in it as pairs of lanes, real part first.
///
/// # Safety of the methods
/// Every `unsafe` function needs a CPU with [`Vector::ISA`], and a pointer valid for the lanes that
/// it names, at any alignment that suits a lane. Only those functions make a vector from nothing, so
/// a vector proves that the CPU has the set, and methods on it are safe.
pub(crate) trait Vector: Copy + 'static {
    type Lane: Lane;
    /// A choice of leading lanes.
    type Mask: Copy;

    const ISA: Isa;
    /// A power of two, at least 2.
    const LANES: usize;
    /// How many vector registers the set has.
    const REGISTERS: usize;

    /// Calls `body`, which must be `#[inline(always)]`, in a function of its own compiled for the set.
    unsafe fn enter<O>(body: impl FnOnce() -> O) -> O;

    /// Runs `K`, compiled for the set. Unlike [`Vector::enter`], it suits a table of functions, and
    /// passes its arguments in registers.
    unsafe fn call<K: Routine<Self>>(data: &K::Data, first: Range<usize>, second: Range<usize>);

    unsafe fn splat(value: Self::Lane) -> Self;

    /// `even` in the even lanes and `odd` in the others.
    unsafe fn splat_pair(even: Self::Lane, odd: Self::Lane) -> Self;

    #[inline(always)]
    unsafe fn zero() -> Self {
        // SAFETY: the caller's contract.
        unsafe { Self::splat(Scalar::zero()) }
    }

    unsafe fn load(from: *const Self::Lane) -> Self;

    unsafe fn store(self, to: *mut Self::Lane);

    /// The first `count` lanes, which may be none or all, but not more.
    unsafe fn first(count: usize) -> Self::Mask;

    /// Reads only the lanes in `mask`. The others are zero.
    unsafe fn load_masked(from: *const Self::Lane, mask: Self::Mask) -> Self;

    /// Writes only the lanes in `mask`.
    unsafe fn store_masked(self, to: *mut Self::Lane, mask: Self::Mask);

    fn add(self, other: Self) -> Self;

    fn mul(self, other: Self) -> Self;

    /// `self * factor + addend`, rounded once in every set but the portable one.
    fn mul_add(self, factor: Self, addend: Self) -> Self;

    /// Asks the compiler to compute the vector before it loads anything else. Takes no instruction.
    #[inline(always)]
    fn settle(self) {}

    /// Negates the lanes in which `signs` is `-0.0`. Its other lanes must be `0.0`.
    fn flip_signs(self, signs: Self) -> Self;

    /// Swaps each even lane with the next.
    fn swap_pairs(self) -> Self;

    /// Interleaves lanes: `[a0, b0, a1, b1, ..]`, continued in the second vector.
    fn zip(self, other: Self) -> [Self; 2];

    /// Swaps the odd blocks of `self` with the even blocks of `other`. A block is `BLOCK` lanes, a
    /// power of two below [`Vector::LANES`].
    fn exchange<const BLOCK: usize>(self, other: Self) -> [Self; 2];
}

/// A vector of 32-bit words, whatever they hold.
pub(crate) trait Words: Vector<Lane = f32> {
    /// Fills each lane from the one that `order` names for it, modulo their number.
    fn reorder(self, order: &[u32; MAX_LANES]) -> Self;
}

/// Defines [`Vector::enter`] and [`Vector::call`], for a set with these features beyond the target's.
macro_rules! entries {
    ($($features:literal)?) => {
        #[inline(never)]
        $(#[target_feature(enable = $features)])?
        unsafe fn enter<O>(body: impl FnOnce() -> O) -> O {
            body()
        }

        #[inline(never)]
        $(#[target_feature(enable = $features)])?
        unsafe fn call<K: super::Routine<Self>>(
            data: &K::Data,
            first: core::ops::Range<usize>,
            second: core::ops::Range<usize>,
        ) {
            // SAFETY: the caller's contract.
            unsafe { K::run(data, first, second) }
        }
    };
}
use entries;

/// Defines [`Vector`] methods whose bodies are intrinsics. The trait's contract is their safety.
macro_rules! intrinsics {
    (unsafe: $(fn $name:ident($($parameters:tt)*) $(-> $output:ty)? $body:block)*) => {$(
        #[inline(always)]
        #[allow(unused_unsafe)]
        unsafe fn $name($($parameters)*) $(-> $output)? {
            // SAFETY: the caller vouches for the instruction set and for the lanes named.
            unsafe { $body }
        }
    )*};
    ($(fn $name:ident $(<const $constant:ident: usize>)? ($($parameters:tt)*) $(-> $output:ty)? $body:block)*) => {$(
        #[inline(always)]
        #[allow(unused_unsafe)]
        fn $name $(<const $constant: usize>)? ($($parameters)*) $(-> $output)? {
            // SAFETY: `self` proves that the CPU has the instruction set.
            unsafe { $body }
        }
    )*};
}
use intrinsics;

/// Lets a closure be `#[inline(always)]`, for it takes attributes only as an argument.
#[inline(always)]
pub(crate) fn inlined<F>(closure: F) -> F {
    closure
}

/// The most lanes in any vector.
pub(crate) const MAX_LANES: usize = 16;

/// Transposes the square matrix in the first `V::LANES / WIDTH` of `rows`, whose elements are
/// `WIDTH` lanes wide: 1 for real numbers, 2 for complex ones.
#[inline(always)]
pub(crate) fn transpose<V: Vector, const WIDTH: usize>(rows: &mut [V; MAX_LANES]) {
    macro_rules! rounds {
        ($($block:literal)*) => {$(
            if const { WIDTH <= $block && $block < V::LANES } {
                let distance = $block / WIDTH;
                let mut pair = 0;
                while pair < V::LANES / WIDTH / 2 {
                    let row = pair / distance * 2 * distance + pair % distance;
                    [rows[row], rows[row + distance]] = rows[row].exchange::<$block>(rows[row + distance]);
                    pair += 1;
                }
            }
        )*};
    }
    rounds!(1 2 4 8);
}

/// Hints that the cache line at `address`, which need not be valid, will soon be used.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(all(all(target_arch = "x86_64", target_feature = "sse2"), target_feature = "sse"))]
    // SAFETY: the target has SSE, and a prefetch never faults.
    unsafe {
        core::arch::x86_64::_mm_prefetch::<{ core::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(all(target_arch = "aarch64", not(miri)))]
    // SAFETY: a prefetch never faults, and changes no register or memory.
    unsafe {
        core::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

/// Asks for the line at `address`, which need not be valid, to be brought to the second cache.
/// That one can wait for many more lines at once than the first.
#[inline(always)]
pub(crate) fn prefetch_to_l2<T>(address: *const T) {
    #[cfg(all(all(target_arch = "x86_64", target_feature = "sse2"), target_feature = "sse"))]
    // SAFETY: the target has SSE, and a prefetch never faults.
    unsafe {
        core::arch::x86_64::_mm_prefetch::<{ core::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
    #[cfg(all(target_arch = "aarch64", not(miri)))]
    // SAFETY: a prefetch never faults, and changes no register or memory.
    unsafe {
        core::arch::asm!("prfm pldl2keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}
