//! Loops for any [`Scalar`], in a cache-friendly order, on one thread and with no heap.
//!
//! They hold no state outside their own frames, so a user's arithmetic may panic or run another
//! statement. The scale is applied to each finished sum exactly once.

mod crossed;
mod rows;
mod terms;
mod tiles;
mod window;

use super::axis::{Offsets, volume};
use super::backend::{Backend, Kind};
use super::tuning::TUNING;
use super::{Axis, Groups};
use crate::scalar::Scalar;
use crate::scalar::form::Form;
use crate::scalar::scale::Scale;
use crate::scalar::write::Write;
use core::mem::MaybeUninit;
use rows::{ROW, Rows};
use terms::{Elements, Products, Terms};
use window::Window;

/// Writes `scale(sum over k of a * b)` to `c`.
///
/// # Safety
/// The contract in [`super`].
pub(crate) unsafe fn gemm<T: Scalar, A: Form, B: Form, W: Write, E: Backend>(
    mut groups: Groups<'_>,
    scale: impl Scale<T>,
    a: *const A::Stored<T>,
    b: *const B::Stored<T>,
    c: *mut T,
) {
    // SAFETY: the caller's contract, and a row of a block lies in the destination.
    unsafe {
        if const { !matches!(E::KIND, Kind::Loops) } {
            let store_row = |sums: &[T], start: isize, columns: &Window<'_>| {
                let (c, scale, offsets) = (c.offset(start), scale, columns.of(2));
                if columns.is_dense[2] {
                    store::<T, W>(sums, scale, c.offset(offsets[0]), 1);
                } else {
                    sums.iter().zip(offsets).for_each(|(&sum, &at)| put::<T, W>(c.offset(at), scale.apply(sum)));
                }
            };
            if tiles::try_multiply::<T, A, B>(&mut groups, [a.cast(), b.cast()], &store_row) {
                return;
            }
        }
        sum::<T, W>([groups.batch, groups.m, groups.n], groups.k, scale, c, Products::<T, A, B>(a, b));
    }
}

/// The sum of `a * b` along one axis.
///
/// # Safety
/// The contract in [`super`].
pub(crate) unsafe fn dot<T: Scalar, A: Form, B: Form>(k: Axis, a: *const A::Stored<T>, b: *const B::Stored<T>) -> T {
    let (terms, mut sum) = (Products::<T, A, B>(a, b), [T::zero()]);
    // SAFETY: the offsets are those of elements, by the contract.
    unsafe {
        if (k.a, k.b) != (1, 1) || k.extent < TUNING.generic_dense_dot {
            return (0..k.extent as isize).fold(T::zero(), |sum, i| sum + terms.at(i * k.a, i * k.b));
        }
        terms.add(&mut sum, [0, 0], Axis::UNIT, k);
    }
    sum[0]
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
    // SAFETY: the caller's contract.
    unsafe { sum::<T, W>([&mut [], kept, &mut []], summed, scale, c, Elements::<T, A>(a)) }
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
    let copy = move |i, j| unsafe { put::<T, W>(c.offset(j), scale.apply(A::load::<T>(*a.offset(i)))) };
    let block = |start: Offsets, rows: &Window<'_>, columns: &Window<'_>| {
        // A copy, which no store can change.
        let (copy, sources, targets) = (copy, columns.of(0), columns.of(2));
        for (&i, &j) in rows.of(0).iter().zip(rows.of(2)) {
            let (i, j) = (start.a + i, start.c + j);
            if columns.is_dense[2] {
                sources.iter().zip(j + targets[0]..).for_each(|(&k, l)| copy(i + k, l));
            } else {
                sources.iter().zip(targets).for_each(|(&k, &l)| copy(i + k, j + l));
            }
        }
    };
    if volume(axes) < TUNING.generic_tiled_work || !crossed::try_blocks(axes, &block) {
        each(axes, copy);
    }
}

/// Writes zero to `c`.
///
/// # Safety
/// The contract in [`super`].
pub(crate) unsafe fn zero<T: Scalar>(axes: &mut [Axis], c: *mut T) {
    // SAFETY: the offsets are those of elements, by the contract.
    each(axes, move |_, j| unsafe { c.offset(j).write(T::zero()) });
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
fn each(axes: &mut [Axis], visit: impl Fn(isize, isize) + Copy) {
    let Some(rows) = Rows::new([&mut [], axes, &mut []], &mut [], usize::MAX) else { return };
    rows.for_each(&mut move |[a, _, c], row| {
        // A copy, which no store can change.
        let visit = visit;
        if (row.a, row.c) == (1, 1) {
            (0..row.extent as isize).for_each(|i| visit(a + i, c + i));
        } else {
            (0..row.extent as isize).for_each(|i| visit(a + i * row.a, c + i * row.c));
        }
    });
}

/// Room for a piece of a row.
#[repr(C, align(64))]
union Piece<T: Copy> {
    short: [T; ROW],
    long: [u8; TUNING.generic_row_bytes],
}

/// Writes the scaled sum of `terms` for every kept index.
///
/// # Safety
/// The contract in [`super`].
#[inline(always)]
unsafe fn sum<T: Scalar, W: Write>(
    kept: [&mut [Axis]; 3],
    summed: &mut [Axis],
    scale: impl Scale<T>,
    c: *mut T,
    terms: impl Terms<T>,
) {
    let longest = size_of::<Piece<T>>().checked_div(size_of::<T>()).unwrap_or(ROW);
    let Some(rows) = Rows::new(kept, summed, longest) else { return };
    let empty = rows.sum_is_empty();
    rows.for_each(&mut |start, row| {
        let mut piece = MaybeUninit::<Piece<T>>::uninit();
        // SAFETY: the piece is no longer than its room, and is written before it is a slice. The offsets are those of
        // elements, by the contract.
        unsafe {
            let (first, c) = (piece.as_mut_ptr().cast::<T>(), c.offset(start[2]));
            (0..row.extent).for_each(|i| first.add(i).write(T::zero()));
            let sums = core::slice::from_raw_parts_mut(first, row.extent);
            if empty {
                return (0..row.extent as isize).for_each(|i| put::<T, W>(c.offset(i * row.c), T::zero()));
            }
            rows.for_each_summed(start, &mut |[a, b, _], k| terms.add(sums, [a, b], row, k));
            store::<T, W>(sums, scale, c, row.c);
        }
    });
}

/// Writes finished sums, `stride` elements apart.
///
/// # Safety
/// That of [`put`], for each.
#[inline(always)]
unsafe fn store<T: Scalar, W: Write>(sums: &[T], scale: impl Scale<T>, c: *mut T, stride: isize) {
    // SAFETY: the caller's contract.
    sums.iter().zip(0..).for_each(|(&sum, i)| unsafe { put::<T, W>(c.offset(i * stride), scale.apply(sum)) });
}
