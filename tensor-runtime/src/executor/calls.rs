//! A step on dense arrays, generic over its types and not over its labels, so that statements and networks share it.
//!
//! Floats are prepared for the vector kernels, and anything else goes to generic loops. Integers that are only
//! copied pass for floats.

use super::binding::{Layout, gather, mismatch};
use crate::array::shape::Dim;
use crate::cpu::backend::{Backend, Kind, Native};
use crate::cpu::context::{Context, Host};
use crate::cpu::{self, Axis, Groups, Loops, Mode, Primitive, Step, generic};
use crate::scalar::form::{Conj, Form, FormKind, Plain, Real};
use crate::scalar::scale::{OnReal, One, Scale};
use crate::scalar::write::{Finishing, Overwrite, Write};
use crate::scalar::{FloatKind, Scalar};
use core::marker::PhantomData;

/// The first operand, the second, and the destination.
pub(crate) struct Arrays<'a> {
    pub layouts: [Layout<'a>; 3],
    pub starts: [*mut u8; 3],
}

/// A way to run a step with the scale `S`.
///
/// # Safety
/// The arrays have the element types that it was picked for, and no more than `MAX_AXES` axes. The operands meet the
/// contract of `Array`. The destination meets that of `ArrayMut`, except that it may be uninitialised if it is not read.
pub(crate) type Call<S> = unsafe fn(&Context<'_>, S, &Arrays<'_>);

/// # Safety
/// That of a [`Call`].
#[inline(never)]
pub(super) unsafe fn run(context: &Context<'_>, arrays: &[Layout<'_>; 3], step: &Step) {
    // SAFETY: the caller's contract, and `gather` checks that its loops walk exactly the arrays.
    unsafe {
        #[cfg(feature = "std")]
        if super::cache::run(context, arrays, step) {
            return;
        }
        cpu::run_once(context, Host::current(), &|loops| gather(arrays, loops), step);
    }
}

/// Calls `action` with the loops, which are gathered in one place for every element type.
#[inline(never)]
fn with_loops(arrays: &Arrays<'_>, action: &dyn Fn(Groups<'_>)) {
    action(gather(&arrays.layouts, &mut Loops::new()));
}

/// A product into `T`s.
#[inline(always)]
pub(crate) unsafe fn gemm<T: Scalar, A: Form, B: Form, W: Write, S: Scale<T>, E: Backend>(
    context: &Context<'_>,
    scale: S,
    arrays: &Arrays<'_>,
) {
    let [a, b, c] = arrays.starts;
    // SAFETY: the contract of a call.
    unsafe {
        if const { Mode::of::<T, A, B, W, S, E>(Primitive::Product).is_none() } {
            with_loops(arrays, &|groups| generic::gemm::<T, A, B, W, E>(groups, scale, a.cast(), b.cast(), c.cast()));
        } else if let Some(mode) = const { Mode::of::<T, A, B, W, S, E>(Primitive::Product) } {
            run(context, &arrays.layouts, &Step::new::<T>(mode, scale, a, b, c.cast()));
        }
    }
}

/// A trace or a permutation into `T`s. With the same layout, the operand may be the destination.
#[inline(always)]
pub(crate) unsafe fn trace<T: Scalar, A: Form, W: Write, S: Scale<T>, E: Backend>(
    context: &Context<'_>,
    scale: S,
    arrays: &Arrays<'_>,
) {
    let [a, b, c] = arrays.starts;
    // SAFETY: the contract of a call.
    unsafe {
        if const { Mode::of::<T, A, Plain, W, S, E>(Primitive::Sum).is_none() } {
            let finishing = const { Finishing { scaled: !S::IS_ONE, accumulates: W::ACCUMULATES } };
            if let Some(mode) = copy_mode(const { T::NATIVE.copied_as() }, E::KIND, finishing, &arrays.layouts) {
                return run(context, &arrays.layouts, &Step::new::<f32>(mode, One, a, b, c.cast()));
            }
            with_loops(arrays, &|groups| match groups {
                Groups { m, k: [], .. } => generic::permute::<T, A, W>(m, scale, a.cast(), c.cast()),
                Groups { m, k, .. } => generic::trace::<T, A, W>(m, k, scale, a.cast(), c.cast()),
            });
        } else if let Some(mode) = const { Mode::of::<T, A, Plain, W, S, E>(Primitive::Sum) } {
            run(context, &arrays.layouts, &Step::new::<T>(mode, scale, a, b, c.cast()));
        }
    }
}

/// The mode of a step on integers, if it only copies them. The kernels of `float` then move their bits unchanged.
#[inline(always)]
pub(crate) fn copy_mode(
    float: Option<FloatKind>,
    backend: Kind,
    finishing: Finishing,
    [a, _, c]: &[Layout<'_>; 3],
) -> Option<Mode> {
    let mode = Mode::new(float, backend, Primitive::Sum, [FormKind::Plain; 3], finishing)?;
    // An axis of extent 1 has no loop, so it keeps no label.
    let keeps = |label| c.labels.iter().zip(c.dims).any(|(kept, dim)| kept == label && dim.extent != 1);
    (mode.is_plain() && a.labels.iter().zip(a.dims).all(|(label, dim)| dim.extent == 1 || keeps(label))).then_some(mode)
}

/// Writes zeros over `T`s.
#[inline(always)]
pub(crate) unsafe fn zero<T: Scalar>(context: &Context<'_>, _: One, arrays: &Arrays<'_>) {
    let [a, b, c] = arrays.starts;
    // SAFETY: the contract of a call.
    unsafe {
        if const { T::NATIVE.float().is_none() } {
            with_loops(arrays, &|groups| generic::zero::<T>(groups.m, c.cast()));
        } else if let Some(mode) = const { Mode::of::<T, Plain, Plain, Overwrite, One, Native>(Primitive::Zero) } {
            run(context, &arrays.layouts, &Step::new::<T>(mode, One, a, b, c.cast()));
        }
    }
}

/// A product in which everything is real.
#[inline(always)]
pub(crate) unsafe fn real_gemm<T: Scalar, W: Write, S: Scale<T>, E: Backend>(
    context: &Context<'_>,
    scale: S,
    arrays: &Arrays<'_>,
) {
    // SAFETY: the contract of a call; all three arrays store `T::Real`.
    unsafe { gemm::<T::Real, Plain, Plain, W, _, E>(context, OnReal(scale, PhantomData), arrays) }
}

/// A trace or a permutation in which everything is real.
#[inline(always)]
pub(crate) unsafe fn real_trace<T: Scalar, W: Write, S: Scale<T>, E: Backend>(
    context: &Context<'_>,
    scale: S,
    arrays: &Arrays<'_>,
) {
    // SAFETY: the contract of a call; both arrays store `T::Real`.
    unsafe { trace::<T::Real, Plain, W, _, E>(context, OnReal(scale, PhantomData), arrays) }
}

/// A product with one loop in each of batch, M, N and K.
#[inline(never)]
pub(crate) unsafe fn gemm_along<T: Scalar, A: Form, B: Form, W: Write, S: Scale<T>, E: Backend>(
    context: &Context<'_>,
    scale: S,
    &[batch, m, n, k]: &[Axis; 4],
    starts: [*mut u8; 3],
) {
    let dims = |array, axes: [Axis; 3]| axes.map(|axis| Dim { extent: axis.extent, stride: axis.stride(array) });
    let (a, b, c) = (&dims(0, [batch, m, k]), &dims(1, [batch, k, n]), &dims(2, [batch, m, n]));
    let layouts = [(&[0, 1, 3], a), (&[0, 3, 2], b), (&[0, 1, 2], c)].map(|(labels, dims)| Layout { labels, dims });
    // SAFETY: the contract of a call, for the arrays that these loops walk.
    unsafe { gemm::<T, A, B, W, S, E>(context, scale, &Arrays { layouts, starts }) }
}

/// The product for each pair of operands' forms, indexed by [`FormKind`].
pub(crate) type Products<S> = [[Call<S>; 3]; 3];

/// Only pairs of the forms marked in `forms` are compiled. Two real operands give a real result if `stays_real`.
pub(crate) const fn products<T: Scalar, W: Write, S: Scale<T>, E: Backend>(
    forms: [bool; 3],
    stays_real: bool,
) -> Products<S> {
    const fn row<T: Scalar, A: Form, W: Write, S: Scale<T>, E: Backend>() -> [Call<S>; 3] {
        [gemm::<T, A, Plain, W, S, E>, gemm::<T, A, Conj, W, S, E>, gemm::<T, A, Real, W, S, E>]
    }
    let mut table = [row::<T, Plain, W, S, E>(), row::<T, Conj, W, S, E>(), row::<T, Real, W, S, E>()];
    if stays_real {
        table[FormKind::Real as usize][FormKind::Real as usize] = real_gemm::<T, W, S, E>;
    }
    let mut pair = 0;
    while pair < 9 {
        if !(forms[pair / 3] && forms[pair % 3]) {
            table[pair / 3][pair % 3] = |_, _, _| mismatch();
        }
        pair += 1;
    }
    table
}

/// The heap that a step takes on each thread. With no mode, it goes to plain loops.
#[cfg(feature = "alloc")]
pub(crate) fn scratch_bytes(mode: Option<Mode>, arrays: &[Layout<'_>; 3]) -> usize {
    mode.map_or(0, |mode| cpu::inspect(mode, &|loops| gather(arrays, loops), |prepared| prepared.scratch_bytes()))
}

/// The name of its route.
#[cfg(feature = "alloc")]
pub(crate) fn route_name(mode: Option<Mode>, arrays: &[Layout<'_>; 3]) -> alloc::string::String {
    let name = |mode| cpu::inspect(mode, &|loops| gather(arrays, loops), |prepared| alloc::format!("{prepared}"));
    mode.map_or("loops".into(), name)
}
