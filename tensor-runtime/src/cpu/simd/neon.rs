//! Vectors of 128 bits, with NEON. It has no masks, so partial loads and stores branch on a count.

use super::{Isa, MAX_LANES, Vector, Words, entries, intrinsics};
use core::arch::aarch64::*;

#[derive(Clone, Copy)]
pub(crate) struct F64(float64x2_t);

impl Vector for F64 {
    type Lane = f64;
    type Mask = usize;

    const ISA: Isa = Isa::Neon;
    const LANES: usize = 2;
    const REGISTERS: usize = 32;

    entries!();

    intrinsics! {
        unsafe:
        fn splat(value: f64) -> Self {
            Self(vdupq_n_f64(value))
        }
        fn splat_pair(even: f64, odd: f64) -> Self {
            Self::load([even, odd].as_ptr())
        }
        fn load(from: *const f64) -> Self {
            Self(vld1q_f64(from))
        }
        fn store(self, to: *mut f64) {
            vst1q_f64(to, self.0)
        }
        fn first(count: usize) -> usize {
            count
        }
        fn load_masked(from: *const f64, count: usize) -> Self {
            match count {
                0 => Self::zero(),
                1 => Self::splat_pair(*from, 0.0),
                _ => Self::load(from),
            }
        }
        fn store_masked(self, to: *mut f64, count: usize) {
            match count {
                0 => {}
                1 => vst1q_lane_f64::<0>(to, self.0),
                _ => self.store(to),
            }
        }
    }

    intrinsics! {
        fn add(self, other: Self) -> Self {
            Self(vaddq_f64(self.0, other.0))
        }
        fn mul(self, other: Self) -> Self {
            Self(vmulq_f64(self.0, other.0))
        }
        fn mul_add(self, factor: Self, addend: Self) -> Self {
            Self(vfmaq_f64(addend.0, self.0, factor.0))
        }
        fn flip_signs(self, signs: Self) -> Self {
            Self(vreinterpretq_f64_u64(veorq_u64(vreinterpretq_u64_f64(self.0), vreinterpretq_u64_f64(signs.0))))
        }
        fn swap_pairs(self) -> Self {
            Self(vextq_f64::<1>(self.0, self.0))
        }
        fn zip(self, other: Self) -> [Self; 2] {
            [Self(vzip1q_f64(self.0, other.0)), Self(vzip2q_f64(self.0, other.0))]
        }
        fn exchange<const BLOCK: usize>(self, other: Self) -> [Self; 2] {
            [Self(vtrn1q_f64(self.0, other.0)), Self(vtrn2q_f64(self.0, other.0))]
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct F32(float32x4_t);

impl Vector for F32 {
    type Lane = f32;
    type Mask = usize;

    const ISA: Isa = Isa::Neon;
    const LANES: usize = 4;
    const REGISTERS: usize = 32;

    entries!();

    intrinsics! {
        unsafe:
        fn splat(value: f32) -> Self {
            Self(vdupq_n_f32(value))
        }
        fn splat_pair(even: f32, odd: f32) -> Self {
            Self::load([even, odd, even, odd].as_ptr())
        }
        fn load(from: *const f32) -> Self {
            Self(vld1q_f32(from))
        }
        fn store(self, to: *mut f32) {
            vst1q_f32(to, self.0)
        }
        fn first(count: usize) -> usize {
            count
        }
        fn load_masked(from: *const f32, count: usize) -> Self {
            if count == 4 {
                return Self::load(from);
            }
            let zero = vdup_n_f32(0.0);
            let odd = if count & 1 == 0 { zero } else { vld1_lane_f32::<0>(from.add(count - 1), zero) };
            Self(if count < 2 { vcombine_f32(odd, zero) } else { vcombine_f32(vld1_f32(from), odd) })
        }
        fn store_masked(self, to: *mut f32, count: usize) {
            match count {
                0 => {}
                1 => vst1q_lane_f32::<0>(to, self.0),
                2 => vst1_f32(to, vget_low_f32(self.0)),
                3 => {
                    vst1_f32(to, vget_low_f32(self.0));
                    vst1q_lane_f32::<2>(to.add(2), self.0);
                }
                _ => self.store(to),
            }
        }
    }

    intrinsics! {
        fn add(self, other: Self) -> Self {
            Self(vaddq_f32(self.0, other.0))
        }
        fn mul(self, other: Self) -> Self {
            Self(vmulq_f32(self.0, other.0))
        }
        fn mul_add(self, factor: Self, addend: Self) -> Self {
            Self(vfmaq_f32(addend.0, self.0, factor.0))
        }
        fn flip_signs(self, signs: Self) -> Self {
            Self(vreinterpretq_f32_u32(veorq_u32(vreinterpretq_u32_f32(self.0), vreinterpretq_u32_f32(signs.0))))
        }
        fn swap_pairs(self) -> Self {
            Self(vrev64q_f32(self.0))
        }
        fn zip(self, other: Self) -> [Self; 2] {
            [Self(vzip1q_f32(self.0, other.0)), Self(vzip2q_f32(self.0, other.0))]
        }
        fn exchange<const BLOCK: usize>(self, other: Self) -> [Self; 2] {
            if BLOCK == 1 {
                return [Self(vtrn1q_f32(self.0, other.0)), Self(vtrn2q_f32(self.0, other.0))];
            }
            let (a, b) = (vreinterpretq_f64_f32(self.0), vreinterpretq_f64_f32(other.0));
            [Self(vreinterpretq_f32_f64(vtrn1q_f64(a, b))), Self(vreinterpretq_f32_f64(vtrn2q_f64(a, b)))]
        }
    }
}

impl Words for F32 {
    intrinsics! {
        fn reorder(self, order: &[u32; MAX_LANES]) -> Self {
            let lanes = vandq_u32(vld1q_u32(order.as_ptr()), vdupq_n_u32(3));
            let bytes = vreinterpretq_u8_u32(vmlaq_n_u32(vdupq_n_u32(0x0302_0100), lanes, 0x0404_0404));
            Self(vreinterpretq_f32_u8(vqtbl1q_u8(vreinterpretq_u8_f32(self.0), bytes)))
        }
    }
}
