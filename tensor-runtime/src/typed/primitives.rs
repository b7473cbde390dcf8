//! The calls that an expansion is made of. Each picks its route from its types.

use super::groups::Groups;
use super::signature::{LabelsOf, Route, Signature, StepLabels, Untyped};
use super::target::Target;
use super::{Like, Resources, inline, library};
use crate::cpu::backend::Backend;
use crate::cpu::context::Context;
use crate::scalar::Scalar;
use crate::scalar::form::{Form, Plain};
use crate::scalar::scale::{One, Scale};
use crate::scalar::write::Write;
use crate::typed::label::Labels;
use crate::typed::view::{Strided, Temporary, View, ViewMut};

/// Whether form `C` can store a result that is, or is not, known to be real.
const fn holds<C: Form>(real: bool) -> bool {
    !C::IS_CONJ && (real || !C::IS_REAL)
}

const fn gemm_route<T: Scalar, A: Form, B: Form, C: Form, W: Write, S: Scale<T>, E: Backend, L: StepLabels>()
-> (Route<S>, &'static Signature) {
    assert!(holds::<C>(A::IS_REAL && B::IS_REAL && S::IS_REAL));
    let route: Route<S> = match L::SIGNATURE.groups {
        groups if inline::suits_vectors::<T, A, B, C, E>(&groups) => inline::batch::<T, A, B, W, S, L>,
        groups if inline::takes(&groups) => inline::gemm::<T, A, B, C, W, S, L>,
        _ if C::IS_REAL => library::real_gemm::<T, W, S, E>,
        [[], [], [], [_]] => library::dot::<T, A, B, W, S, E, L>,
        [[], [] | [_], [] | [_], [_]] => library::matrix_product::<T, A, B, W, S, E, L>,
        _ => library::gemm::<T, A, B, W, S, E>,
    };
    (route, L::SIGNATURE)
}

const fn trace_route<T: Scalar, A: Form, C: Form, W: Write, S: Scale<T>, E: Backend, L: StepLabels>()
-> (Route<S>, &'static Signature) {
    assert!(holds::<C>(A::IS_REAL && S::IS_REAL));
    let route: Route<S> = match L::SIGNATURE.groups {
        groups if inline::takes(&groups) => inline::trace::<T, A, C, W, S, L>,
        _ if C::IS_REAL => library::real_trace::<T, W, S, E>,
        [.., []] => library::trace::<T, A, W, S, E, false>,
        _ => library::trace::<T, A, W, S, E, true>,
    };
    (route, L::SIGNATURE)
}

const fn update_route<T: Scalar, A: Form, W: Write, S: Scale<T>, E: Backend, L: StepLabels>()
-> (Route<S>, &'static Signature) {
    assert!(!A::IS_REAL);
    let route: Route<S> = match inline::takes(&L::SIGNATURE.groups) {
        true => inline::trace::<T, A, Plain, W, S, L>,
        false => library::update::<T, A, W, S, E>,
    };
    (route, L::SIGNATURE)
}

const fn zero_route<T: Scalar, C: Form, L: StepLabels>() -> (Route<One>, &'static Signature) {
    let route: Route<One> = match inline::takes(&L::SIGNATURE.groups) {
        true => inline::zero::<T, C, One, L>,
        false => library::zero::<C::Stored<T>, One>,
    };
    (route, L::SIGNATURE)
}

/// Writes `scale(sum over k of a * b)` to `target`.
#[inline(always)]
pub fn gemm<T, E, C, S, A, B, LA, LB, Batch, M, N, K>(
    resources: &Resources<'_, E>,
    mut target: C,
    scale: S,
    a: &View<'_, T, A, LA>,
    b: &View<'_, T, B, LB>,
    _: Groups<Batch, M, N, K>,
) -> C::Written
where
    T: Scalar,
    E: Backend,
    C: Target<T, A::With<B>>,
    S: Scale<T>,
    A: Form,
    B: Form,
    LA: Labels,
    LB: Labels,
    Batch: Labels,
    M: Labels,
    N: Labels,
    K: Labels,
{
    let (route, signature) =
        const { gemm_route::<T, A, B, C::Form, C::Write, S, E, LabelsOf<LA, LB, C::Labels, Batch, M, N, K>>() };
    let c = target.open();
    // SAFETY: the route is picked for these arrays, and borrows keep the target apart from the
    // views. Every route checks that its loops walk exactly their axes, so it writes the whole target.
    unsafe {
        route(&resources.context, signature, scale, Untyped::of(&a.array), Untyped::of(&b.array), Untyped::of(&c));
        target.close(c)
    }
}

/// Writes `scale(a)` to `target`, whose labels are `kept`. Those that `a` lacks broadcast.
#[inline(always)]
pub fn permute<T: Scalar, E: Backend, C: Target<T, A::Unconjugated>, S: Scale<T>, A: Form, L: Labels, Kept: Labels>(
    resources: &Resources<'_, E>,
    target: C,
    scale: S,
    a: &View<'_, T, A, L>,
    kept: Kept,
) -> C::Written {
    trace(resources, target, scale, a, kept, ())
}

/// Writes `scale(sum of a over summed)` to `target`, whose labels are `kept`.
#[inline(always)]
pub fn trace<T, E, C, S, A, L, Kept, Summed>(
    resources: &Resources<'_, E>,
    mut target: C,
    scale: S,
    a: &View<'_, T, A, L>,
    _kept: Kept,
    _summed: Summed,
) -> C::Written
where
    T: Scalar,
    E: Backend,
    C: Target<T, A::Unconjugated>,
    S: Scale<T>,
    A: Form,
    L: Labels,
    Kept: Labels,
    Summed: Labels,
{
    let (route, signature) =
        const { trace_route::<T, A, C::Form, C::Write, S, E, LabelsOf<L, (), C::Labels, (), Kept, (), Summed>>() };
    let c = target.open();
    // SAFETY: as in `gemm`.
    unsafe {
        route(&resources.context, signature, scale, Untyped::of(&a.array), Untyped::NONE, Untyped::of(&c));
        target.close(c)
    }
}

/// Writes `scale(array)`, read in form `A`, back to `array` in mode `W`. Its labels are `kept`.
#[inline(always)]
pub fn update<T: Scalar, E: Backend, W: Write, S: Scale<T>, A: Form, L: Labels, Kept: Labels>(
    resources: &Resources<'_, E>,
    _: W,
    array: &mut ViewMut<'_, T, Plain, L>,
    scale: S,
    _: A,
    _kept: Kept,
) {
    let (route, signature) = const { update_route::<T, A, W, S, E, LabelsOf<L, (), L, (), Kept, (), ()>>() };
    let c = Untyped::of(&array.array);
    // SAFETY: as in `gemm`; both routes read each element just before they write it.
    unsafe { route(&resources.context, signature, scale, c, Untyped::NONE, c) }
}

/// Writes zero over `array`, whose labels are `kept`.
#[inline(always)]
pub fn clear<T: Scalar, F: Form, L: Labels, Kept: Labels>(array: &mut ViewMut<'_, T, F, L>, _kept: Kept) {
    // SAFETY: the view is writable.
    unsafe { write_zeros::<T, F, L, Kept>(&array.array) }
}

/// A temporary of zeros in the form `F`, for steps to write to.
#[inline(always)]
pub fn zeros<'s, T: Scalar, F: Form, L: Labels>(
    temporary: Temporary<'s, '_, L>,
    _: Like<T, F>,
) -> ViewMut<'s, T, F, L> {
    let c = temporary.slot.place(temporary.labels);
    // SAFETY: every element is written, and the slot stays borrowed for `'s`.
    unsafe {
        write_zeros::<T, F, L, L>(&c);
        ViewMut::new(c)
    }
}

/// # Safety
/// `c` must be writable, with the labels `L`.
#[inline(always)]
unsafe fn write_zeros<T: Scalar, F: Form, L: Labels, Kept: Labels>(c: &Strided<F::Stored<T>, L::Dims>) {
    let (route, signature) = const { zero_route::<T, F, LabelsOf<(), (), L, (), Kept, (), ()>>() };
    // SAFETY: as in `gemm`.
    unsafe { route(&Context::SERIAL, signature, One, Untyped::NONE, Untyped::NONE, Untyped::of(c)) }
}
