//! The two innermost loops of a sum, with the strides of dense arrays as constants so that the compiler vectorises them.

use crate::cpu::axis::Axis;
use crate::cpu::simd::{Isa, Vector, with_vector};
use crate::cpu::tuning::TUNING;
use crate::scalar::Scalar;
use crate::scalar::form::{Form, product};

/// What is summed.
///
/// # Safety of the methods
/// Every offset that their arguments give is that of an element of its operand.
pub(super) trait Terms<T: Scalar>: Copy {
    /// The stride of a dense loop in the second operand, which is zero if there is none.
    const DENSE: isize;

    unsafe fn at(self, a: isize, b: isize) -> T;

    /// Adds the terms along `k` to the sums, which lie along `row`.
    #[inline(always)]
    unsafe fn add(self, sums: &mut [T], start: [isize; 2], row: Axis, k: Axis) {
        // SAFETY: the caller's contract.
        unsafe {
            if sums.len().max(k.extent) < TUNING.generic_dense_loop {
                self.by_rows(sums, start, [row.a, row.b], k);
            } else {
                self.add_many(sums, start, row, k);
            }
        }
    }

    #[inline(never)]
    unsafe fn add_many(self, sums: &mut [T], [a, b]: [isize; 2], row: Axis, k: Axis) {
        let is_dot = (k.a, k.b) == (1, Self::DENSE) && k.extent >= TUNING.generic_dense_loop;
        // SAFETY: the caller's contract, and the CPU has its own set.
        unsafe {
            with_vector!(Isa::current(), f32, V => V::enter(#[inline(always)] move || match (row.a, row.b) {
                _ if is_dot => {
                    for (sum, i) in sums.iter_mut().zip(0..) {
                        *sum = *sum + self.dense_sum(a + i * row.a, b + i * row.b, k.extent as isize);
                    }
                }
                (1, 0) => self.by_rows(sums, [a, b], [1, 0], k),
                (1, 1) if Self::DENSE == 1 => self.by_rows(sums, [a, b], [1, 1], k),
                (0, 1) if Self::DENSE == 1 => self.by_rows(sums, [a, b], [0, 1], k),
                _ => self.by_rows(sums, [a, b], [row.a, row.b], k),
            }));
        }
    }

    #[inline(always)]
    unsafe fn by_rows(self, sums: &mut [T], [a, b]: [isize; 2], strides: [isize; 2], k: Axis) {
        for step in 0..k.extent as isize {
            let (a, b) = (a + step * k.a, b + step * k.b);
            for (sum, i) in sums.iter_mut().zip(0..) {
                // SAFETY: the caller's contract.
                *sum = *sum + unsafe { self.at(a + i * strides[0], b + i * strides[1]) };
            }
        }
    }

    /// The sum of `len` neighbouring terms.
    #[inline(always)]
    unsafe fn dense_sum(self, a: isize, b: isize, len: isize) -> T {
        const LANES: isize = 8;
        let (mut sum, mut done) = (T::zero(), 0);
        // The compiler regroups a sum by itself only if it is one of integers.
        if !T::NATIVE.is_integer() && len >= 2 * LANES {
            let mut lanes = [sum; LANES as usize];
            while len - done >= LANES {
                for (lane, i) in lanes.iter_mut().zip(done..) {
                    // SAFETY: the caller's contract.
                    *lane = *lane + unsafe { self.at(a + i, b + i * Self::DENSE) };
                }
                done += LANES;
            }
            let [p, q, r, s, t, u, v, w] = lanes;
            sum = ((p + t) + (r + v)) + ((q + u) + (s + w));
        }
        for i in done..len {
            // SAFETY: the caller's contract.
            sum = sum + unsafe { self.at(a + i, b + i * Self::DENSE) };
        }
        sum
    }
}

/// The products of two operands' elements.
#[derive(Clone, Copy)]
pub(super) struct Products<T: Scalar, A: Form, B: Form>(pub *const A::Stored<T>, pub *const B::Stored<T>);

impl<T: Scalar, A: Form, B: Form> Terms<T> for Products<T, A, B> {
    const DENSE: isize = 1;

    #[inline(always)]
    unsafe fn at(self, a: isize, b: isize) -> T {
        // SAFETY: the caller's contract.
        unsafe { product::<T, A, B>(*self.0.offset(a), *self.1.offset(b)) }
    }
}

/// The elements of one operand.
#[derive(Clone, Copy)]
pub(super) struct Elements<T: Scalar, A: Form>(pub *const A::Stored<T>);

impl<T: Scalar, A: Form> Terms<T> for Elements<T, A> {
    const DENSE: isize = 0;

    #[inline(always)]
    unsafe fn at(self, a: isize, _: isize) -> T {
        // SAFETY: the caller's contract.
        A::load::<T>(unsafe { *self.0.offset(a) })
    }
}
