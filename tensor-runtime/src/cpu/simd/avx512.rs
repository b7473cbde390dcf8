//! Vectors of 512 bits, with AVX-512.

use super::{Isa, MAX_LANES, Vector, Words, entries, intrinsics};
use core::arch::x86_64::*;

/// The two vectors whose lanes, in turn, are lane `$index` of `$a` followed by `$b`.
macro_rules! shuffle {
    ($permute:ident, $integer:ty, $a:expr, $b:expr, |$lane:ident| $index:expr) => {{
        let [low, high] = const {
            let mut indices = [0; 128 / size_of::<$integer>()];
            let mut $lane = 0;
            while $lane < indices.len() {
                indices[$lane] = $index as $integer;
                $lane += 1;
            }
            core::mem::transmute::<[$integer; 128 / size_of::<$integer>()], [__m512i; 2]>(indices)
        };
        [Self($permute($a.0, low, $b.0)), Self($permute($a.0, high, $b.0))]
    }};
}

const fn zipped(lane: usize, lanes: usize) -> usize {
    lane % 2 * lanes + lane / 2
}

const fn exchanged(lane: usize, lanes: usize, block: usize) -> usize {
    if (lane & block == 0) == (lane & lanes == 0) { lane } else { lane ^ block ^ lanes }
}

#[inline]
#[target_feature(enable = "avx512f")]
fn settle(vector: __m512) {
    // SAFETY: there is no instruction.
    unsafe { core::arch::asm!("/* {} */", in(zmm_reg) vector, options(nomem, nostack, preserves_flags)) }
}

#[derive(Clone, Copy)]
pub(crate) struct F64(__m512d);

impl Vector for F64 {
    type Lane = f64;
    type Mask = __mmask8;

    const ISA: Isa = Isa::Avx512;
    const LANES: usize = 8;
    const REGISTERS: usize = 32;

    entries!("avx2,fma,avx512f,avx512vl,avx512dq");

    intrinsics! {
        unsafe:
        fn splat(value: f64) -> Self {
            Self(_mm512_set1_pd(value))
        }
        fn splat_pair(even: f64, odd: f64) -> Self {
            Self(_mm512_setr4_pd(even, odd, even, odd))
        }
        fn load(from: *const f64) -> Self {
            Self(_mm512_loadu_pd(from))
        }
        fn store(self, to: *mut f64) {
            _mm512_storeu_pd(to, self.0)
        }
        fn first(count: usize) -> __mmask8 {
            ((1u32 << count) - 1) as __mmask8
        }
        fn load_masked(from: *const f64, mask: __mmask8) -> Self {
            Self(_mm512_maskz_loadu_pd(mask, from))
        }
        fn store_masked(self, to: *mut f64, mask: __mmask8) {
            _mm512_mask_storeu_pd(to, mask, self.0)
        }
    }

    intrinsics! {
        fn add(self, other: Self) -> Self {
            Self(_mm512_add_pd(self.0, other.0))
        }
        fn mul(self, other: Self) -> Self {
            Self(_mm512_mul_pd(self.0, other.0))
        }
        fn mul_add(self, factor: Self, addend: Self) -> Self {
            Self(_mm512_fmadd_pd(self.0, factor.0, addend.0))
        }
        fn settle(self) {
            settle(_mm512_castpd_ps(self.0))
        }
        fn flip_signs(self, signs: Self) -> Self {
            Self(_mm512_xor_pd(self.0, signs.0))
        }
        fn swap_pairs(self) -> Self {
            Self(_mm512_permute_pd::<0b0101_0101>(self.0))
        }
        fn zip(self, other: Self) -> [Self; 2] {
            shuffle!(_mm512_permutex2var_pd, i64, self, other, |lane| zipped(lane, 8))
        }
        fn exchange<const BLOCK: usize>(self, other: Self) -> [Self; 2] {
            shuffle!(_mm512_permutex2var_pd, i64, self, other, |lane| exchanged(lane, 8, BLOCK))
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct F32(__m512);

impl Vector for F32 {
    type Lane = f32;
    type Mask = __mmask16;

    const ISA: Isa = Isa::Avx512;
    const LANES: usize = 16;
    const REGISTERS: usize = 32;

    entries!("avx2,fma,avx512f,avx512vl,avx512dq");

    intrinsics! {
        unsafe:
        fn splat(value: f32) -> Self {
            Self(_mm512_set1_ps(value))
        }
        fn splat_pair(even: f32, odd: f32) -> Self {
            Self(_mm512_setr4_ps(even, odd, even, odd))
        }
        fn load(from: *const f32) -> Self {
            Self(_mm512_loadu_ps(from))
        }
        fn store(self, to: *mut f32) {
            _mm512_storeu_ps(to, self.0)
        }
        fn first(count: usize) -> __mmask16 {
            ((1u32 << count) - 1) as __mmask16
        }
        fn load_masked(from: *const f32, mask: __mmask16) -> Self {
            Self(_mm512_maskz_loadu_ps(mask, from))
        }
        fn store_masked(self, to: *mut f32, mask: __mmask16) {
            _mm512_mask_storeu_ps(to, mask, self.0)
        }
    }

    intrinsics! {
        fn add(self, other: Self) -> Self {
            Self(_mm512_add_ps(self.0, other.0))
        }
        fn mul(self, other: Self) -> Self {
            Self(_mm512_mul_ps(self.0, other.0))
        }
        fn mul_add(self, factor: Self, addend: Self) -> Self {
            Self(_mm512_fmadd_ps(self.0, factor.0, addend.0))
        }
        fn settle(self) {
            settle(self.0)
        }
        fn flip_signs(self, signs: Self) -> Self {
            Self(_mm512_xor_ps(self.0, signs.0))
        }
        fn swap_pairs(self) -> Self {
            Self(_mm512_permute_ps::<0b10_11_00_01>(self.0))
        }
        fn zip(self, other: Self) -> [Self; 2] {
            shuffle!(_mm512_permutex2var_ps, i32, self, other, |lane| zipped(lane, 16))
        }
        fn exchange<const BLOCK: usize>(self, other: Self) -> [Self; 2] {
            shuffle!(_mm512_permutex2var_ps, i32, self, other, |lane| exchanged(lane, 16, BLOCK))
        }
    }
}

impl Words for F32 {
    intrinsics! {
        fn reorder(self, order: &[u32; MAX_LANES]) -> Self {
            Self(_mm512_permutexvar_ps(_mm512_loadu_si512(order.as_ptr().cast()), self.0))
        }
    }
}
