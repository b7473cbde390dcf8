//! Products of two arrays.

use super::stream::for_each;
use super::{Axis, Groups};
use crate::backend::Backend;
use crate::context::Context;
use crate::form::{Form, product};
use crate::scalar::Scalar;
use crate::scale::Scale;
use crate::write::Write;

/// The kernel that a product goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    Loops,
}

impl Route {
    /// The name that `explain!` shows.
    pub(crate) fn name(self) -> &'static str {
        "loops"
    }
}

/// The route that [`gemm`] takes, and the most scratch bytes it leases on each thread.
pub(crate) fn route<T: Scalar, A: Form, B: Form, E: Backend>(_groups: Groups<'_>) -> (Route, usize) {
    (Route::Loops, 0)
}

/// Writes `scale(sum over k of a * b)` to `c`.
///
/// # Safety
/// The contract in [`super`].
pub(crate) unsafe fn gemm<T: Scalar, A: Form, B: Form, W: Write, E: Backend>(
    _context: &Context<'_>,
    groups: Groups<'_>,
    scale: impl Scale<T>,
    a: *const A::Stored<T>,
    b: *const B::Stored<T>,
    c: *mut T,
) {
    let empty = groups.k.iter().any(|axis| axis.extent == 0);
    for_each(groups.batch, [0; 3], &mut |at| {
        for_each(groups.m, at, &mut |at| {
            // SAFETY: the offsets are those of elements, by the contract.
            for_each(groups.n, at, &mut |at| unsafe {
                let mut sum = T::zero();
                for_each(groups.k, at, &mut |at| sum = sum + product::<T, A, B>(*a.offset(at[0]), *b.offset(at[1])));
                let value = if empty { sum } else { scale.apply(sum) };
                let c = c.offset(at[2]);
                c.write(if W::ACCUMULATES { *c + value } else { value });
            })
        })
    });
}

/// [`gemm`] with no batch and one axis in each of M, N and K.
///
/// # Safety
/// The contract in [`super`].
#[inline(always)]
pub(crate) unsafe fn matmul<T: Scalar, A: Form, B: Form, W: Write, E: Backend>(
    context: &Context<'_>,
    [m, n, k]: [Axis; 3],
    scale: impl Scale<T>,
    a: *const A::Stored<T>,
    b: *const B::Stored<T>,
    c: *mut T,
) {
    let groups = Groups { batch: &mut [], m: &mut [m], n: &mut [n], k: &mut [k] };
    // SAFETY: the caller's contract.
    unsafe { gemm::<T, A, B, W, E>(context, groups, scale, a, b, c) }
}
