//! The route for everything else: out of the caller's function, and into the kernels.
//!
//! These functions are generic over types but not over labels, so a statement's steps share them.

use super::groups::{GroupTags, Loops};
use crate::backend::Backend;
use crate::context::Context;
use crate::form::{Form, Plain};
use crate::kernel;
use crate::scalar::Scalar;
use crate::scale::{OnReal, Scale};
use crate::view::Layout;
use crate::write::Write;
use core::marker::PhantomData;

/// # Safety
/// Each pointer and its layout must be those of a view, and `c` those of an open target written in
/// mode `W`. If `C` is real, so must `A` and `B` be.
#[inline(never)]
pub(super) unsafe fn gemm<T: Scalar, A: Form, B: Form, C: Form, W: Write, E: Backend>(
    context: &Context<'_>,
    groups: &GroupTags,
    layouts: &[Layout<'_>; 3],
    scale: impl Scale<T>,
    (a, b, c): (*const A::Stored<T>, *const B::Stored<T>, *mut C::Stored<T>),
) {
    let mut loops = Loops::UNINIT;
    let groups = loops.gather(groups, layouts);
    // SAFETY: `gather` checks that the loops walk the views, and each form stores the type cast to.
    unsafe {
        if const { C::IS_REAL } {
            let scale = OnReal(scale, PhantomData);
            kernel::gemm::<T::Real, Plain, Plain, W, E>(context, groups, scale, a.cast(), b.cast(), c.cast());
        } else {
            kernel::gemm::<T, A, B, W, E>(context, groups, scale, a, b, c.cast());
        }
    }
}

/// # Safety
/// As for [`gemm`], with no second operand.
#[inline(never)]
pub(super) unsafe fn permute<T: Scalar, A: Form, C: Form, W: Write, E: Backend>(
    context: &Context<'_>,
    groups: &GroupTags,
    layouts: &[Layout<'_>; 3],
    scale: impl Scale<T>,
    (a, c): (*const A::Stored<T>, *mut C::Stored<T>),
) {
    let mut loops = Loops::UNINIT;
    let kept = loops.gather(groups, layouts).m;
    // SAFETY: as in `gemm`.
    unsafe {
        if const { C::IS_REAL } {
            kernel::permute::<T::Real, Plain, W, E>(context, kept, OnReal(scale, PhantomData), a.cast(), c.cast());
        } else {
            kernel::permute::<T, A, W, E>(context, kept, scale, a, c.cast());
        }
    }
}

/// # Safety
/// As for [`gemm`], with no second operand.
#[inline(never)]
pub(super) unsafe fn trace<T: Scalar, A: Form, C: Form, W: Write, E: Backend>(
    context: &Context<'_>,
    groups: &GroupTags,
    layouts: &[Layout<'_>; 3],
    scale: impl Scale<T>,
    (a, c): (*const A::Stored<T>, *mut C::Stored<T>),
) {
    let mut loops = Loops::UNINIT;
    let kernel::Groups { m, k, .. } = loops.gather(groups, layouts);
    // SAFETY: as in `gemm`.
    unsafe {
        if const { C::IS_REAL } {
            kernel::trace::<T::Real, Plain, W, E>(context, m, k, OnReal(scale, PhantomData), a.cast(), c.cast());
        } else {
            kernel::trace::<T, A, W, E>(context, m, k, scale, a, c.cast());
        }
    }
}

/// # Safety
/// `c` and its layout must be those of a mutable view.
#[inline(never)]
pub(super) unsafe fn update<T: Scalar, A: Form, W: Write, E: Backend>(
    context: &Context<'_>,
    groups: &GroupTags,
    layout: Layout<'_>,
    scale: impl Scale<T>,
    c: *mut T,
) {
    let mut loops = Loops::UNINIT;
    let axes = loops.gather(groups, &[Layout::NONE, Layout::NONE, layout]).m;
    // SAFETY: as in `gemm`.
    unsafe { kernel::update::<T, A, W, E>(context, axes, scale, c) }
}

/// # Safety
/// `c` and its layout must be those of an open target.
#[inline(never)]
pub(super) unsafe fn zero<T: Scalar>(groups: &GroupTags, layout: Layout<'_>, c: *mut T) {
    let mut loops = Loops::UNINIT;
    let axes = loops.gather(groups, &[Layout::NONE, Layout::NONE, layout]).m;
    // SAFETY: as in `gemm`.
    unsafe { kernel::zero(axes, c) }
}
