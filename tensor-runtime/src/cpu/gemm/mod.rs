//! Products of two arrays.
//!
//! For a product of floats, a user's crate instantiates only this file.
//! It lowers the types to a [`Problem`], for kernels that are compiled here, once.

mod blocked;
mod buffers;
mod cover;
mod dense;
mod direct;
#[cfg(feature = "alloc")]
mod external;
mod machine;
mod pack;
mod parallel;
mod plan;
mod problem;
mod router;
mod scatter;
mod small;
mod table;
mod tabled;
#[cfg(all(test, unix))]
mod tests;
mod tile;

use super::{Axis, Groups, generic, stream};
use crate::cpu::backend::{Backend, Kind};
use crate::cpu::context::Context;
use crate::scalar::form::Form;
use crate::scalar::scale::Scale;
use crate::scalar::write::Write;
use crate::scalar::{Float, Scalar};
use core::slice::from_mut;
use direct::{Loops, Strided};
use problem::{Mode, Problem, Storage};
use router::{Entry, Route};

/// Whether the product goes to plain loops, whatever its shape.
const fn loops<T: Scalar, E: Backend>() -> bool {
    T::NATIVE.float().is_none() || matches!(E::KIND, Kind::Loops)
}

const fn is_double<T: Scalar>() -> bool {
    matches!(T::NATIVE.float(), Some(Float::F64 | Float::C64))
}

const fn mode<T: Scalar, A: Form, B: Form>(scaled: bool, accumulate: bool) -> Mode {
    let complex = matches!(T::NATIVE.float(), Some(Float::C32 | Float::C64));
    let c = if complex { Storage::Complex } else { Storage::Real };
    Mode { a: Storage::of::<A>(complex), b: Storage::of::<B>(complex), c, scaled, accumulate }
}

/// # Safety
/// `T` is `R` or `Complex<R>`.
#[inline(always)]
unsafe fn problem<R: Scalar, T: Scalar, A: Form, B: Form, W: Write, S: Scale<T>>(
    scale: S,
    a: *const A::Stored<T>,
    b: *const B::Stored<T>,
    c: *mut T,
) -> Problem<R> {
    let (mut parts, mode) = ([R::zero(); 2], const { mode::<T, A, B>(!S::IS_ONE, W::ACCUMULATES) });
    // SAFETY: by the caller's contract, a `T` is one `R` or two.
    unsafe { parts.as_mut_ptr().cast::<T>().write(scale.apply(T::one())) };
    Problem { a: a.cast(), b: b.cast(), c: c.cast(), scale: parts, mode }
}

/// The route that [`gemm`] takes, and the most scratch bytes it leases on each thread.
pub(crate) fn route<T: Scalar, A: Form, B: Form, E: Backend>(groups: Groups<'_>) -> (Route, usize) {
    if const { loops::<T, E>() } {
        (Route::Loops, 0)
    } else if const { is_double::<T>() } {
        f64::route(groups, mode::<T, A, B>(false, false), E::KIND)
    } else {
        f32::route(groups, mode::<T, A, B>(false, false), E::KIND)
    }
}

/// Writes `scale(sum over k of a * b)` to `c`.
///
/// # Safety
/// The contract in [`super`].
#[inline]
pub(crate) unsafe fn gemm<T: Scalar, A: Form, B: Form, W: Write, E: Backend>(
    context: &Context<'_>,
    mut groups: Groups<'_>,
    scale: impl Scale<T>,
    a: *const A::Stored<T>,
    b: *const B::Stored<T>,
    c: *mut T,
) {
    // SAFETY: the caller's contract, and `T::NATIVE` proves which float `T` is.
    unsafe {
        if const { loops::<T, E>() } {
            generic::gemm::<T, A, B, W>(groups, scale, a, b, c)
        } else {
            let left = if const { is_double::<T>() } {
                f64::gemm(context, &mut groups, &problem::<_, T, A, B, W, _>(scale, a, b, c), E::KIND)
            } else {
                f32::gemm(context, &mut groups, &problem::<_, T, A, B, W, _>(scale, a, b, c), E::KIND)
            };
            if let Some(route) = left {
                stream::product::<T, A, B, W>(context, route, groups, scale, a, b, c)
            }
        }
    }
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
    // SAFETY: the caller's contract, and `T::NATIVE` proves which float `T` is.
    unsafe {
        if const { !loops::<T, E>() && matches!(E::KIND, Kind::Native) }
            && let Some(loops) = Loops::along_columns(const { mode::<T, A, B>(false, false) }, &m, &n, &k)
            && if const { is_double::<T>() } {
                f64::direct(&Strided::new(problem::<_, T, A, B, W, _>(scale, a, b, c).swapped(), loops))
            } else {
                f32::direct(&Strided::new(problem::<_, T, A, B, W, _>(scale, a, b, c).swapped(), loops))
            }
        {
            return;
        }
        any_matmul::<T, A, B, W, E>(context, &mut [m, n, k], scale, a, b, c)
    }
}

#[inline(never)]
unsafe fn any_matmul<T: Scalar, A: Form, B: Form, W: Write, E: Backend>(
    context: &Context<'_>,
    [m, n, k]: &mut [Axis; 3],
    scale: impl Scale<T>,
    a: *const A::Stored<T>,
    b: *const B::Stored<T>,
    c: *mut T,
) {
    let groups = Groups { batch: &mut [], m: from_mut(m), n: from_mut(n), k: from_mut(k) };
    // SAFETY: the contract of `matmul`.
    unsafe { gemm::<T, A, B, W, E>(context, groups, scale, a, b, c) }
}
