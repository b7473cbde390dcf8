//! Steps that pass over their largest array once: permutations, traces, dot, outer and
//! matrix-vector products, and batches of small products.
//!
//! The functions here are all that a user's crate compiles. They turn types into values and call
//! kernels that are compiled once, or for scalars other than floats, the [`generic`] loops.
#![allow(clippy::needless_range_loop, reason = "arrays of vectors stay in registers only if loops over them are plain")]

mod ahead;
mod array;
mod blocked;
mod copy;
mod direct;
mod dot;
mod far;
mod finish;
mod lanes;
mod list;
mod nest;
mod pair;
mod permute;
mod product;
mod route;
mod staged;
#[cfg(test)]
mod tests;
mod tile;
mod tiny;
mod transpose;

use super::{Axis, Groups, generic};
use crate::cpu::backend::{Backend, Kind};
use crate::cpu::context::Context;
use crate::scalar::form::Form;
use crate::scalar::scale::Scale;
use crate::scalar::write::Write;
use crate::scalar::{Float, Scalar};
use array::{Array, is_complex};
use dot::{Kinds, Sum};
use finish::Finish;
use product::Product;

#[cfg(feature = "alloc")]
pub(crate) use permute::permutation_scratch_bytes;
pub(crate) use route::{StreamRoute, takes};

/// The sum of `a * b` along one axis.
///
/// # Safety
/// The contract in [`super`].
#[inline]
pub(crate) unsafe fn dot<T: Scalar, A: Form, B: Form, E: Backend>(
    context: &Context<'_>,
    k: Axis,
    a: *const A::Stored<T>,
    b: *const B::Stored<T>,
) -> T {
    // SAFETY: the caller's contract.
    unsafe {
        if const { has_kernels::<T, E>() } {
            let (conjugates_a, conjugates) = const { conjugations::<T, A, B>() };
            let (a, b) = (array(a), array(b));
            let Sum(re, im) = if k.a == 1 && k.b == 1 && k.extent < product::LEAST_SPLIT {
                dot::dense(Kinds { a: a.float, b: b.float, conjugates_a }, k.extent, a.start, b.start)
            } else {
                dot::any(context, conjugates_a, k, a, b)
            };
            // Kernels sum from minus zero, and an empty sum is plain zero.
            from_parts([re + 0.0, if conjugates { 0.0 - im } else { im + 0.0 }])
        } else {
            generic::dot::<T, A, B>(k, a, b)
        }
    }
}

/// Writes `scale(a)` to `c`. A zero stride in `a` broadcasts.
///
/// # Safety
/// The contract in [`super`].
#[inline]
pub(crate) unsafe fn permute<T: Scalar, A: Form, W: Write, E: Backend>(
    context: &Context<'_>,
    axes: &mut [Axis],
    scale: impl Scale<T>,
    a: *const A::Stored<T>,
    c: *mut T,
) {
    // SAFETY: the caller's contract.
    unsafe {
        if const { has_kernels::<T, E>() } {
            permute::permute(context, axes, array(a), array(c), &finish::<T, W>(scale, A::IS_CONJ));
        } else {
            generic::permute::<T, A, W>(axes, scale, a, c);
        }
    }
}

/// Writes `scale(sum of a over summed)` to `c`.
///
/// # Safety
/// The contract in [`super`].
#[inline]
pub(crate) unsafe fn trace<T: Scalar, A: Form, W: Write, E: Backend>(
    context: &Context<'_>,
    kept: &mut [Axis],
    summed: &mut [Axis],
    scale: impl Scale<T>,
    a: *const A::Stored<T>,
    c: *mut T,
) {
    // SAFETY: the caller's contract.
    unsafe {
        if const { has_kernels::<T, E>() } {
            product::trace(context, kept, summed, array(a), array(c), &finish::<T, W>(scale, A::IS_CONJ));
        } else {
            generic::trace::<T, A, W>(kept, summed, scale, a, c);
        }
    }
}

/// Writes `scale(c)`, or `scale(conj(c))` if `A` conjugates, to `c` itself, which is initialised.
///
/// # Safety
/// The contract in [`super`].
#[inline]
pub(crate) unsafe fn update<T: Scalar, A: Form, W: Write, E: Backend>(
    context: &Context<'_>,
    axes: &mut [Axis],
    scale: impl Scale<T>,
    c: *mut T,
) {
    // SAFETY: the caller's contract.
    unsafe {
        if const { has_kernels::<T, E>() } {
            axes.iter_mut().for_each(|axis| axis.a = axis.c);
            permute::permute(context, axes, array(c), array(c), &finish::<T, W>(scale, A::IS_CONJ));
        } else {
            generic::update::<T, A, W>(axes, scale, c);
        }
    }
}

/// Writes zero to `c`.
///
/// # Safety
/// The contract in [`super`].
#[inline]
pub(crate) unsafe fn zero<T: Scalar>(axes: &mut [Axis], c: *mut T) {
    // SAFETY: the caller's contract.
    unsafe {
        if const { T::NATIVE.float().is_some() } {
            permute::zero(&Context::SERIAL, axes, array(c));
        } else {
            generic::zero(axes, c);
        }
    }
}

/// Writes `scale(sum over k of a * b)` to `c`, for groups that [`takes`] gave `route`.
///
/// # Safety
/// The contract in [`super`].
#[inline]
pub(crate) unsafe fn product<T: Scalar, A: Form, B: Form, W: Write>(
    context: &Context<'_>,
    route: StreamRoute,
    groups: Groups<'_>,
    scale: impl Scale<T>,
    a: *const A::Stored<T>,
    b: *const B::Stored<T>,
    c: *mut T,
) {
    let (conjugates_a, conjugates) = const { conjugations::<T, A, B>() };
    let finish = finish::<T, W>(scale, conjugates);
    // SAFETY: the caller's contract.
    unsafe { Product { a: array(a), b: array(b), c: array(c), conjugates_a, finish }.follow(context, route, groups) }
}

/// The most columns and summed terms that [`tiny_products`] takes.
pub(crate) const TINY_EXTENT: usize = tiny::MOST;

/// Runs a batch of products of floats, none of them real beside a complex one, if the CPU has
/// kernels for that. Tells whether it did.
///
/// # Safety
/// The contract in [`super`]. No extent is zero, `n` is dense in `c`, and neither `n` nor `k` is
/// longer than [`TINY_EXTENT`].
#[inline(always)]
pub(crate) unsafe fn tiny_products<T: Scalar, A: Form, B: Form, W: Write>(
    context: &Context<'_>,
    [batch, rows, columns, depth]: [Axis; 4],
    scale: impl Scale<T>,
    a: *const A::Stored<T>,
    b: *const B::Stored<T>,
    c: *mut T,
) -> bool {
    let (conjugates_a, conjugates) = const { conjugations::<T, A, B>() };
    let product =
        Product { a: array(a), b: array(b), c: array(c), conjugates_a, finish: finish::<T, W>(scale, conjugates) };
    // SAFETY: the caller's contract.
    unsafe { tiny::run(context, &product, &[], &tiny::Shape { batch, rows, columns, depth }) }
}

const fn has_kernels<T: Scalar, E: Backend>() -> bool {
    T::NATIVE.float().is_some() && !matches!(E::KIND, Kind::Loops)
}

const fn float<T: Scalar>() -> Float {
    T::NATIVE.float().expect("only floats reach the vector kernels")
}

/// Whether to conjugate the first operand, and whether then to conjugate the product.
const fn conjugations<T: Scalar, A: Form, B: Form>() -> (bool, bool) {
    match T::NATIVE.float() {
        Some(Float::C32 | Float::C64) if !A::IS_REAL && !B::IS_REAL => (A::IS_CONJ != B::IS_CONJ, B::IS_CONJ),
        Some(Float::C32 | Float::C64) => (false, A::IS_CONJ || B::IS_CONJ),
        _ => (false, false),
    }
}

#[inline(always)]
fn array<T: Scalar>(start: *const T) -> Array {
    Array { start: start.cast_mut().cast(), float: float::<T>() }
}

#[inline(always)]
fn finish<T: Scalar, W: Write>(scale: impl Scale<T>, conjugates: bool) -> Finish {
    let scale = scale.apply(T::one());
    // SAFETY: the array is `scale`.
    let scale = unsafe { array(&raw const scale).read() };
    Finish { scale, conjugates: conjugates && is_complex(float::<T>()), accumulates: W::ACCUMULATES }
}

#[inline(always)]
fn from_parts<T: Scalar>(parts: [f64; 2]) -> T {
    let mut value = T::zero();
    // SAFETY: the array is `value`.
    unsafe { array(&raw mut value).write(parts) };
    value
}
