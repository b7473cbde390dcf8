//! The routes that leave the caller's function for the kernels.
//!
//! Each public function here is a [`Route`](super::signature::Route), under its contract. All but
//! [`matrix_product`] are generic over types and not over labels, so a statement's steps share them.

use super::groups::Arrays;
use super::signature::{Signature, StepLabels, Untyped};
use crate::cpu;
use crate::cpu::backend::Backend;
use crate::cpu::context::Context;
use crate::executor::binding::Loops;
use crate::scalar::Scalar;
use crate::scalar::form::{Form, Plain};
use crate::scalar::scale::{OnReal, Scale};
use crate::scalar::write::Write;
use crate::typed::label::Labels;
use core::marker::PhantomData;

/// A product into `T`s.
#[inline(never)]
pub(super) unsafe fn gemm<T: Scalar, A: Form, B: Form, W: Write, S: Scale<T>, E: Backend>(
    context: &Context<'_>,
    signature: &'static Signature,
    scale: S,
    a: Untyped,
    b: Untyped,
    c: Untyped,
) {
    let mut loops = Loops::UNINIT;
    // SAFETY: the contract of a route; `gather` checks that the loops walk exactly the arrays.
    unsafe {
        cpu::gemm::<T, A, B, W, E>(
            context,
            loops.gather(signature, dims(signature, [a, b, c])),
            scale,
            a.start(),
            b.start(),
            c.start(),
        )
    }
}

/// A product in which everything is real.
#[inline(always)]
pub(super) unsafe fn real_gemm<T: Scalar, W: Write, S: Scale<T>, E: Backend>(
    context: &Context<'_>,
    signature: &'static Signature,
    scale: S,
    a: Untyped,
    b: Untyped,
    c: Untyped,
) {
    // SAFETY: the contract of a route; all three arrays store `T::Real`.
    unsafe { gemm::<T::Real, Plain, Plain, W, _, E>(context, signature, OnReal(scale, PhantomData), a, b, c) }
}

/// A product into `T`s with no batch and at most one label in each other group, whose few strides
/// go straight to the kernel.
#[inline(always)]
pub(super) unsafe fn matrix_product<T: Scalar, A: Form, B: Form, W: Write, S: Scale<T>, E: Backend, L: StepLabels>(
    context: &Context<'_>,
    _: &'static Signature,
    scale: S,
    a: Untyped,
    b: Untyped,
    c: Untyped,
) {
    // SAFETY: the contract of a route; `Arrays` checks that the loops walk exactly the arrays.
    unsafe {
        let arrays = Arrays::<L>::new(a, b, c);
        let axes = [
            arrays.axis::<<L::M as Labels>::Head>(),
            arrays.axis::<<L::N as Labels>::Head>(),
            arrays.axis::<<L::K as Labels>::Head>(),
        ];
        cpu::matmul::<T, A, B, W, E>(context, axes, scale, a.start(), b.start(), c.start());
    }
}

/// A product into one `T`, over one label.
#[inline(always)]
pub(super) unsafe fn dot<T: Scalar, A: Form, B: Form, W: Write, S: Scale<T>, E: Backend, L: StepLabels>(
    context: &Context<'_>,
    _: &'static Signature,
    scale: S,
    a: Untyped,
    b: Untyped,
    c: Untyped,
) {
    // SAFETY: as in `matrix_product`.
    unsafe {
        let k = Arrays::<L>::new(a, b, c).axis::<<L::K as Labels>::Head>();
        let sum = cpu::dot::<T, A, B, E>(context, k, a.start(), b.start());
        let (c, value) = (c.start::<T>(), if k.extent == 0 { T::zero() } else { scale.apply(sum) });
        c.write(if const { W::ACCUMULATES } { *c + value } else { value });
    }
}

/// A trace or a permutation into `T`s.
#[inline(never)]
pub(super) unsafe fn trace<T: Scalar, A: Form, W: Write, S: Scale<T>, E: Backend, const SUMS: bool>(
    context: &Context<'_>,
    signature: &'static Signature,
    scale: S,
    a: Untyped,
    b: Untyped,
    c: Untyped,
) {
    let mut loops = Loops::UNINIT;
    // SAFETY: as in `gemm`.
    unsafe {
        let cpu::Groups { m, k, .. } = loops.gather(signature, dims(signature, [a, b, c]));
        if SUMS {
            cpu::trace::<T, A, W, E>(context, m, k, scale, a.start(), c.start());
        } else {
            cpu::permute::<T, A, W, E>(context, m, scale, a.start(), c.start());
        }
    }
}

/// A trace or a permutation in which everything is real.
#[inline(always)]
pub(super) unsafe fn real_trace<T: Scalar, W: Write, S: Scale<T>, E: Backend>(
    context: &Context<'_>,
    signature: &'static Signature,
    scale: S,
    a: Untyped,
    b: Untyped,
    c: Untyped,
) {
    let scale = OnReal(scale, PhantomData);
    // SAFETY: the contract of a route; both arrays store `T::Real`.
    unsafe {
        match signature.groups[super::groups::SUMMED] {
            [] => trace::<T::Real, Plain, W, _, E, false>(context, signature, scale, a, b, c),
            _ => trace::<T::Real, Plain, W, _, E, true>(context, signature, scale, a, b, c),
        }
    }
}

/// Scales `c`, which is also `a`.
#[inline(never)]
pub(super) unsafe fn update<T: Scalar, A: Form, W: Write, S: Scale<T>, E: Backend>(
    context: &Context<'_>,
    signature: &'static Signature,
    scale: S,
    a: Untyped,
    b: Untyped,
    c: Untyped,
) {
    let mut loops = Loops::UNINIT;
    // SAFETY: as in `gemm`.
    unsafe {
        cpu::update::<T, A, W, E>(context, loops.gather(signature, dims(signature, [a, b, c])).m, scale, c.start())
    }
}

/// Writes zero over `c`, which stores `X`s.
#[inline(never)]
pub(super) unsafe fn zero<X: Scalar, S>(
    _: &Context<'_>,
    signature: &'static Signature,
    _: S,
    a: Untyped,
    b: Untyped,
    c: Untyped,
) {
    let mut loops = Loops::UNINIT;
    // SAFETY: as in `gemm`.
    unsafe { cpu::zero::<X>(loops.gather(signature, dims(signature, [a, b, c])).m, c.start()) }
}

/// # Safety
/// The arrays must have the signature's labels, and live for `'a`.
#[inline(always)]
unsafe fn dims<'a>(signature: &Signature, arrays: [Untyped; 3]) -> [&'a [crate::array::shape::Dim]; 3] {
    // SAFETY: the caller's contract.
    [0, 1, 2].map(|array| unsafe { arrays[array].layout(signature.arrays[array]) }.dims)
}
