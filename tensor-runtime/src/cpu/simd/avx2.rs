//! Vectors of 256 bits, with AVX2 and FMA.

use super::{Isa, MAX_LANES, Vector, Words, entries, intrinsics};
use core::arch::x86_64::*;

/// Stores go by `words`, in pieces, because AMD cores before Zen 4 microcode the masked store.
#[derive(Clone, Copy)]
pub(crate) struct Mask {
    bits: __m256i,
    /// How many 32-bit words are chosen.
    words: usize,
}

impl Mask {
    #[inline(always)]
    unsafe fn of_words(words: usize) -> Self {
        static WINDOW: [i32; 16] = [-1, -1, -1, -1, -1, -1, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0];
        // SAFETY: the CPU has AVX2 and `words` is at most 8, by the contract of `Vector::first`.
        Self { bits: unsafe { _mm256_loadu_si256(WINDOW.as_ptr().add(8 - words).cast()) }, words }
    }
}

#[inline(always)]
unsafe fn store_words(vector: __m256, mut to: *mut f32, words: usize) {
    // SAFETY: the pieces add up to `words`, for which the caller of `Vector::store_masked` vouches.
    unsafe {
        if words == 8 {
            return _mm256_storeu_ps(to, vector);
        }
        let mut rest = _mm256_castps256_ps128(vector);
        if words & 4 != 0 {
            _mm_storeu_ps(to, rest);
            (rest, to) = (_mm256_extractf128_ps::<1>(vector), to.add(4));
        }
        if words & 2 != 0 {
            _mm_storeu_si64(to.cast(), _mm_castps_si128(rest));
            (rest, to) = (_mm_movehl_ps(rest, rest), to.add(2));
        }
        if words & 1 != 0 {
            _mm_store_ss(to, rest);
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct F64(__m256d);

impl Vector for F64 {
    type Lane = f64;
    type Mask = Mask;

    const ISA: Isa = Isa::Avx2;
    const LANES: usize = 4;
    const REGISTERS: usize = 16;

    entries!("avx2,fma");

    intrinsics! {
        unsafe:
        fn splat(value: f64) -> Self {
            Self(_mm256_set1_pd(value))
        }
        fn splat_pair(even: f64, odd: f64) -> Self {
            Self(_mm256_setr_pd(even, odd, even, odd))
        }
        fn load(from: *const f64) -> Self {
            Self(_mm256_loadu_pd(from))
        }
        fn store(self, to: *mut f64) {
            _mm256_storeu_pd(to, self.0)
        }
        fn first(count: usize) -> Mask {
            Mask::of_words(2 * count)
        }
        fn load_masked(from: *const f64, mask: Mask) -> Self {
            Self(_mm256_maskload_pd(from, mask.bits))
        }
        fn store_masked(self, to: *mut f64, mask: Mask) {
            store_words(_mm256_castpd_ps(self.0), to.cast(), mask.words & !1)
        }
    }

    intrinsics! {
        fn add(self, other: Self) -> Self {
            Self(_mm256_add_pd(self.0, other.0))
        }
        fn mul(self, other: Self) -> Self {
            Self(_mm256_mul_pd(self.0, other.0))
        }
        fn mul_add(self, factor: Self, addend: Self) -> Self {
            Self(_mm256_fmadd_pd(self.0, factor.0, addend.0))
        }
        fn flip_signs(self, signs: Self) -> Self {
            Self(_mm256_xor_pd(self.0, signs.0))
        }
        fn swap_pairs(self) -> Self {
            Self(_mm256_permute_pd::<0b0101>(self.0))
        }
        fn zip(self, other: Self) -> [Self; 2] {
            let [even, odd] = self.exchange::<1>(other);
            even.exchange::<2>(odd)
        }
        fn exchange<const BLOCK: usize>(self, other: Self) -> [Self; 2] {
            let (a, b) = (self.0, other.0);
            match BLOCK {
                1 => [Self(_mm256_unpacklo_pd(a, b)), Self(_mm256_unpackhi_pd(a, b))],
                _ => [Self(_mm256_permute2f128_pd::<0x20>(a, b)), Self(_mm256_permute2f128_pd::<0x31>(a, b))],
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct F32(__m256);

impl Vector for F32 {
    type Lane = f32;
    type Mask = Mask;

    const ISA: Isa = Isa::Avx2;
    const LANES: usize = 8;
    const REGISTERS: usize = 16;

    entries!("avx2,fma");

    intrinsics! {
        unsafe:
        fn splat(value: f32) -> Self {
            Self(_mm256_set1_ps(value))
        }
        fn splat_pair(even: f32, odd: f32) -> Self {
            Self(_mm256_setr_ps(even, odd, even, odd, even, odd, even, odd))
        }
        fn load(from: *const f32) -> Self {
            Self(_mm256_loadu_ps(from))
        }
        fn store(self, to: *mut f32) {
            _mm256_storeu_ps(to, self.0)
        }
        fn first(count: usize) -> Mask {
            Mask::of_words(count)
        }
        fn load_masked(from: *const f32, mask: Mask) -> Self {
            Self(_mm256_maskload_ps(from, mask.bits))
        }
        fn store_masked(self, to: *mut f32, mask: Mask) {
            store_words(self.0, to, mask.words)
        }
    }

    intrinsics! {
        fn add(self, other: Self) -> Self {
            Self(_mm256_add_ps(self.0, other.0))
        }
        fn mul(self, other: Self) -> Self {
            Self(_mm256_mul_ps(self.0, other.0))
        }
        fn mul_add(self, factor: Self, addend: Self) -> Self {
            Self(_mm256_fmadd_ps(self.0, factor.0, addend.0))
        }
        fn flip_signs(self, signs: Self) -> Self {
            Self(_mm256_xor_ps(self.0, signs.0))
        }
        fn swap_pairs(self) -> Self {
            Self(_mm256_permute_ps::<0b10_11_00_01>(self.0))
        }
        fn zip(self, other: Self) -> [Self; 2] {
            Self(_mm256_unpacklo_ps(self.0, other.0)).exchange::<4>(Self(_mm256_unpackhi_ps(self.0, other.0)))
        }
        fn exchange<const BLOCK: usize>(self, other: Self) -> [Self; 2] {
            let (a, b) = (self.0, other.0);
            match BLOCK {
                1 => [
                    Self(_mm256_blend_ps::<0b1010_1010>(a, _mm256_moveldup_ps(b))),
                    Self(_mm256_blend_ps::<0b1010_1010>(_mm256_movehdup_ps(a), b)),
                ],
                2 => [Self(_mm256_shuffle_ps::<0b01_00_01_00>(a, b)), Self(_mm256_shuffle_ps::<0b11_10_11_10>(a, b))],
                _ => [Self(_mm256_permute2f128_ps::<0x20>(a, b)), Self(_mm256_permute2f128_ps::<0x31>(a, b))],
            }
        }
    }
}

impl Words for F32 {
    intrinsics! {
        fn reorder(self, order: &[u32; MAX_LANES]) -> Self {
            Self(_mm256_permutevar8x32_ps(self.0, _mm256_loadu_si256(order.as_ptr().cast())))
        }
    }
}
