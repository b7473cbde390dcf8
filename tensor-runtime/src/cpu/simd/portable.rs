//! Vectors as plain arrays.

use super::{Isa, Lane, Routine, Vector};
use core::array::from_fn;
use core::ops::Range;

#[derive(Clone, Copy)]
pub(crate) struct Array<R, const N: usize>([R; N]);

impl<R: Lane, const N: usize> Array<R, N> {
    /// The vector whose lane `i` is lane `index(i)` of `self` followed by `other`.
    #[inline(always)]
    fn pick(self, other: Self, index: impl Fn(usize) -> usize) -> Self {
        let both = [self.0, other.0];
        Self(from_fn(|lane| both.as_flattened()[index(lane)]))
    }
}

impl<R: Lane, const N: usize> Vector for Array<R, N> {
    type Lane = R;
    type Mask = usize;

    const ISA: Isa = Isa::Portable;
    const LANES: usize = N;
    const REGISTERS: usize = 16;

    #[inline(never)]
    unsafe fn enter<O>(body: impl FnOnce() -> O) -> O {
        body()
    }

    #[inline(never)]
    unsafe fn call<K: Routine<Self>>(data: &K::Data, first: Range<usize>, second: Range<usize>) {
        // SAFETY: the caller's contract.
        unsafe { K::run(data, first, second) }
    }
    #[inline]
    unsafe fn splat(value: R) -> Self {
        Self([value; N])
    }
    #[inline]
    unsafe fn splat_pair(even: R, odd: R) -> Self {
        Self(from_fn(|lane| if lane % 2 == 0 { even } else { odd }))
    }
    #[inline]
    unsafe fn load(from: *const R) -> Self {
        // SAFETY: the caller's contract.
        Self(unsafe { *from.cast() })
    }
    #[inline]
    unsafe fn store(self, to: *mut R) {
        // SAFETY: the caller's contract.
        unsafe { *to.cast() = self.0 }
    }
    #[inline]
    unsafe fn first(count: usize) -> usize {
        count
    }
    #[inline]
    unsafe fn load_masked(from: *const R, count: usize) -> Self {
        // SAFETY: the caller's contract covers the first `count` lanes.
        Self(from_fn(|lane| if lane < count { unsafe { *from.add(lane) } } else { R::zero() }))
    }
    #[inline]
    unsafe fn store_masked(self, to: *mut R, count: usize) {
        for lane in 0..N {
            if lane < count {
                // SAFETY: the caller's contract covers the first `count` lanes.
                unsafe { *to.add(lane) = self.0[lane] }
            }
        }
    }
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(from_fn(|lane| self.0[lane] + other.0[lane]))
    }
    #[inline]
    fn mul(self, other: Self) -> Self {
        Self(from_fn(|lane| self.0[lane] * other.0[lane]))
    }
    #[inline]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        self.mul(factor).add(addend)
    }
    #[inline]
    fn flip_signs(self, signs: Self) -> Self {
        Self(from_fn(|lane| self.0[lane].flip_sign(signs.0[lane])))
    }
    #[inline]
    fn swap_pairs(self) -> Self {
        self.pick(self, |lane| lane ^ 1)
    }
    #[inline]
    fn zip(self, other: Self) -> [Self; 2] {
        let index = |lane| lane % 2 * N + lane / 2;
        [self.pick(other, index), self.pick(other, |lane| index(lane) + N / 2)]
    }
    #[inline]
    fn exchange<const BLOCK: usize>(self, other: Self) -> [Self; 2] {
        let index = |lane| if lane & BLOCK == 0 { lane } else { N + lane - BLOCK };
        [self.pick(other, index), self.pick(other, |lane| index(lane) + BLOCK)]
    }
}
