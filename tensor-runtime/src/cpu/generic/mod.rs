//! Loops for any [`Scalar`], in a cache-friendly order, on one thread and with no heap.
//!
//! They hold no state outside their own frames, so a user's arithmetic may panic or run another
//! statement. The scale is applied to each finished sum exactly once.

mod rows;

use super::{Axis, Groups};
use crate::scalar::Scalar;
use crate::scalar::form::{Form, product};
use crate::scalar::scale::Scale;
use crate::scalar::write::Write;
use rows::{ROW, Rows};

/// Writes `scale(sum over k of a * b)` to `c`.
///
/// # Safety
/// The contract in [`super`].
pub(crate) unsafe fn gemm<T: Scalar, A: Form, B: Form, W: Write>(
    groups: Groups<'_>,
    scale: impl Scale<T>,
    a: *const A::Stored<T>,
    b: *const B::Stored<T>,
    c: *mut T,
) {
    let kept = [groups.batch, groups.m, groups.n];
    // SAFETY: the caller's contract; `sum` passes only the offsets of elements.
    unsafe { sum::<T, W>(kept, groups.k, scale, c, |i, j| product::<T, A, B>(*a.offset(i), *b.offset(j))) }
}

/// The sum of `a * b` along one axis.
///
/// # Safety
/// The contract in [`super`].
pub(crate) unsafe fn dot<T: Scalar, A: Form, B: Form>(k: Axis, a: *const A::Stored<T>, b: *const B::Stored<T>) -> T {
    // SAFETY: the offsets are those of elements, by the contract.
    let term = |i: isize| unsafe { product::<T, A, B>(*a.offset(i * k.a), *b.offset(i * k.b)) };
    (0..k.extent as isize).fold(T::zero(), |sum, i| sum + term(i))
}

/// Writes `scale(sum of a over summed)` to `c`.
///
/// # Safety
/// The contract in [`super`].
pub(crate) unsafe fn trace<T: Scalar, A: Form, W: Write>(
    kept: &mut [Axis],
    summed: &mut [Axis],
    scale: impl Scale<T>,
    a: *const A::Stored<T>,
    c: *mut T,
) {
    // SAFETY: the caller's contract; `sum` passes only the offsets of elements.
    unsafe { sum::<T, W>([&mut [], kept, &mut []], summed, scale, c, |i, _| A::load::<T>(*a.offset(i))) }
}

/// Writes `scale(a)` to `c`, which may be `a` itself.
///
/// # Safety
/// The contract in [`super`].
pub(crate) unsafe fn permute<T: Scalar, A: Form, W: Write>(
    axes: &mut [Axis],
    scale: impl Scale<T>,
    a: *const A::Stored<T>,
    c: *mut T,
) {
    // SAFETY: the offsets are those of elements, by the contract.
    each(axes, |i, j| unsafe { put::<T, W>(c.offset(j), scale.apply(A::load::<T>(*a.offset(i)))) });
}

/// Writes zero to `c`.
///
/// # Safety
/// The contract in [`super`].
pub(crate) unsafe fn zero<T: Scalar>(axes: &mut [Axis], c: *mut T) {
    // SAFETY: the offsets are those of elements, by the contract.
    each(axes, |_, j| unsafe { c.offset(j).write(T::zero()) });
}

/// # Safety
/// `c` is writable, and initialised if `W` accumulates.
#[inline(always)]
unsafe fn put<T: Scalar, W: Write>(c: *mut T, value: T) {
    // SAFETY: the caller's contract.
    unsafe { c.write(if W::ACCUMULATES { *c + value } else { value }) }
}

/// Calls `visit` with the offsets in the first operand and the destination of every element.
#[inline(always)]
fn each(axes: &mut [Axis], visit: impl Fn(isize, isize)) {
    let Some(rows) = Rows::new([&mut [], axes, &mut []], &mut []) else { return };
    rows.for_each(&mut |[a, _, c], row| {
        for i in 0..row.extent as isize {
            visit(a + i * row.a, c + i * row.c);
        }
    });
}

/// Writes the scaled sum of `term`, which takes an offset in each operand, for every kept index.
///
/// # Safety
/// The contract in [`super`], for `c`.
#[inline(always)]
unsafe fn sum<T: Scalar, W: Write>(
    kept: [&mut [Axis]; 3],
    summed: &mut [Axis],
    scale: impl Scale<T>,
    c: *mut T,
    term: impl Fn(isize, isize) -> T,
) {
    let Some(rows) = Rows::new(kept, summed) else { return };
    let empty = rows.sum_is_empty();
    rows.for_each(&mut |start, row| {
        let mut sums = [T::zero(); ROW];
        let sums = &mut sums[..row.extent];
        if !empty {
            rows.for_each_summed(start, &mut |[a, b, _], k| {
                for step in 0..k.extent as isize {
                    let (a, b) = (a + step * k.a, b + step * k.b);
                    for (sum, i) in sums.iter_mut().zip(0..) {
                        *sum = *sum + term(a + i * row.a, b + i * row.b);
                    }
                }
            });
        }
        for (&sum, i) in sums.iter().zip(0..) {
            // SAFETY: the offset is that of an element, by the contract.
            unsafe { put::<T, W>(c.offset(start[2] + i * row.c), if empty { sum } else { scale.apply(sum) }) }
        }
    });
}
