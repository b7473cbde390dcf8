//! Steps that pass over each array once.

use super::Axis;
use crate::backend::Backend;
use crate::context::Context;
use crate::form::{Form, product};
use crate::scalar::Scalar;
use crate::scale::Scale;
use crate::write::Write;

pub(super) fn for_each(axes: &[Axis], mut at: [isize; 3], visit: &mut impl FnMut([isize; 3])) {
    let Some((axis, rest)) = axes.split_first() else { return visit(at) };
    for _ in 0..axis.extent {
        for_each(rest, at, visit);
        at = [at[0].wrapping_add(axis.a), at[1].wrapping_add(axis.b), at[2].wrapping_add(axis.c)];
    }
}

/// The sum of `a * b` along one axis.
///
/// # Safety
/// The contract in [`super`].
pub(crate) unsafe fn dot<T: Scalar, A: Form, B: Form, E: Backend>(
    _context: &Context<'_>,
    k: Axis,
    a: *const A::Stored<T>,
    b: *const B::Stored<T>,
) -> T {
    let mut sum = T::zero();
    // SAFETY: the offsets are those of elements, by the contract.
    for_each(&[k], [0; 3], &mut |at| sum = sum + unsafe { product::<T, A, B>(*a.offset(at[0]), *b.offset(at[1])) });
    sum
}

/// Writes `scale(a)` to `c`. A zero stride in `a` broadcasts.
///
/// # Safety
/// The contract in [`super`].
pub(crate) unsafe fn permute<T: Scalar, A: Form, W: Write, E: Backend>(
    context: &Context<'_>,
    axes: &mut [Axis],
    scale: impl Scale<T>,
    a: *const A::Stored<T>,
    c: *mut T,
) {
    // SAFETY: the caller's contract.
    unsafe { trace::<T, A, W, E>(context, axes, &mut [], scale, a, c) }
}

/// Writes `scale(sum of a over summed)` to `c`.
///
/// # Safety
/// The contract in [`super`].
pub(crate) unsafe fn trace<T: Scalar, A: Form, W: Write, E: Backend>(
    _context: &Context<'_>,
    kept: &mut [Axis],
    summed: &mut [Axis],
    scale: impl Scale<T>,
    a: *const A::Stored<T>,
    c: *mut T,
) {
    let empty = summed.iter().any(|axis| axis.extent == 0);
    // SAFETY: the offsets are those of elements, by the contract.
    for_each(kept, [0; 3], &mut |at| unsafe {
        let mut sum = T::zero();
        for_each(summed, at, &mut |at| sum = sum + A::load::<T>(*a.offset(at[0])));
        let value = if empty { sum } else { scale.apply(sum) };
        let c = c.offset(at[2]);
        c.write(if W::ACCUMULATES { *c + value } else { value });
    });
}

/// Writes `scale(c)`, or `scale(conj(c))` if `A` conjugates, to `c` itself, which is initialised.
///
/// # Safety
/// The contract in [`super`].
pub(crate) unsafe fn update<T: Scalar, A: Form, W: Write, E: Backend>(
    _context: &Context<'_>,
    axes: &mut [Axis],
    scale: impl Scale<T>,
    c: *mut T,
) {
    // SAFETY: the offsets are those of elements, by the contract.
    for_each(axes, [0; 3], &mut |at| unsafe {
        let c = c.offset(at[2]);
        let value = scale.apply(if A::IS_CONJ { (*c).conj() } else { *c });
        c.write(if W::ACCUMULATES { *c + value } else { value });
    });
}

/// Writes zero to `c`.
///
/// # Safety
/// The contract in [`super`].
pub(crate) unsafe fn zero<T: Scalar>(axes: &mut [Axis], c: *mut T) {
    // SAFETY: the offsets are those of elements, by the contract.
    for_each(axes, [0; 3], &mut |at| unsafe { c.offset(at[2]).write(T::zero()) });
}
