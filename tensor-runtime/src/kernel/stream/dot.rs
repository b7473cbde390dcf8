//! Sums along one axis, with as little as possible between the call and the loop.

use super::array::{Array, product_of};
use super::finish::{Finish, Precision, parts};
use super::pair::{Pair, with_parts};
use super::product::{LEAST_SPLIT, Product};
use crate::context::Context;
use crate::kernel::axis::Axis;
use crate::kernel::simd::{Isa, Vector, with_vector};
use crate::scalar::Float;

/// The real and imaginary parts of a sum, in registers.
pub(super) struct Sum(pub f64, pub f64);

/// The types of two operands, and whether the first is conjugated if both are complex.
#[derive(Clone, Copy)]
pub(super) struct Kinds {
    pub a: Float,
    pub b: Float,
    pub conjugates_a: bool,
}

/// The sum of the products of `length` neighbouring elements.
///
/// # Safety
/// They are readable, and of the types in `kinds`.
#[inline(never)]
pub(super) unsafe fn dense(kinds: Kinds, length: usize, a: *mut u8, b: *mut u8) -> Sum {
    type Kernel = unsafe fn(bool, usize, *mut u8, *mut u8) -> Sum;
    let isa = Isa::current();
    let kernel: Kernel = with_parts!((kinds.a, kinds.b), R, A, B => with_vector!(isa, R, V => Pair::<V, A, B>::dense));
    // SAFETY: the caller's contract, and the CPU has the current set.
    unsafe { kernel(kinds.conjugates_a, length, a, b) }
}

impl<V: Vector<Lane: Precision>, const A: usize, const B: usize> Pair<V, A, B> {
    unsafe fn dense(conjugates_a: bool, length: usize, a: *mut u8, b: *mut u8) -> Sum {
        // SAFETY: the contract of `dense`.
        unsafe {
            V::enter(
                #[inline(always)]
                move || {
                    let signs = Self::signs(conjugates_a);
                    let [[re, im]] = Self::dot_rows::<1, 4>([a.cast()], b.cast(), [&[0], &[0]], length, signs);
                    Sum(re.into(), im.into())
                },
            )
        }
    }
}

/// The sum of the products along `k`, of any length and with any strides.
///
/// # Safety
/// The contract in [`crate::kernel`].
#[inline(never)]
pub(super) unsafe fn any(context: &Context<'_>, conjugates_a: bool, k: Axis, a: Array, b: Array) -> Sum {
    // SAFETY: the caller's contract, and `sum` has room for an element of any type.
    unsafe {
        if k.extent < LEAST_SPLIT {
            return strided(conjugates_a, &k, a, b);
        }
        let mut sum = [0f64; 2];
        let c = Array { start: sum.as_mut_ptr().cast(), float: product_of(a.float, b.float) };
        Product { a, b, c, conjugates_a, finish: Finish::COPY }.run(context, Isa::current(), &mut [Axis { c: 0, ..k }]);
        let [re, im] = c.read();
        Sum(re, im)
    }
}

/// The sum of the products along `k`, an element at a time.
///
/// # Safety
/// The contract in [`crate::kernel`].
#[inline(never)]
pub(super) unsafe fn strided(conjugates_a: bool, k: &Axis, a: Array, b: Array) -> Sum {
    // SAFETY: the caller's contract.
    with_parts!((a.float, b.float), R, A, B => unsafe { by_element::<R, A, B>(conjugates_a, k, a.start.cast(), b.start.cast()) })
}

#[inline(always)]
unsafe fn by_element<R: Precision, const A: usize, const B: usize>(
    conjugates_a: bool,
    k: &Axis,
    a: *const [R; A],
    b: *const [R; B],
) -> Sum {
    // Real sums run in several chains, so that no addition waits for the last.
    let chains = 4 / (A * B);
    let mut sums = [[[R::zero(); 2]; 2]; 4];
    let mut add = |chain: usize, index: usize| {
        let at = k.at(index);
        // SAFETY: the offsets are those of elements, by the contract of `strided`.
        let (x, y) = unsafe { (parts::<R>(A, a.offset(at.a).cast()), parts::<R>(B, b.offset(at.b).cast())) };
        for i in 0..A {
            for j in 0..B {
                sums[chain][i][j] = sums[chain][i][j] + x[i] * y[j];
            }
        }
    };
    for round in 0..k.extent / chains {
        (0..chains).for_each(|chain| add(chain, round * chains + chain));
    }
    (k.extent / chains * chains..k.extent).for_each(|index| add(0, index));
    let total = |i: usize, j: usize| sums[1..chains].iter().fold(sums[0][i][j], |sum, chain| sum + chain[i][j]);
    let (re, im) = match (A * B, conjugates_a) {
        (1, _) => (total(0, 0), R::zero()),
        (2, _) => (total(0, 0), total(A - 1, B - 1)),
        (_, false) => (total(0, 0) - total(1, 1), total(0, 1) + total(1, 0)),
        (_, true) => (total(0, 0) + total(1, 1), total(0, 1) - total(1, 0)),
    };
    Sum(re.into(), im.into())
}
