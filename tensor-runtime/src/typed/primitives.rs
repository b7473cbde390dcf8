//! The primitives on dense arrays. Each picks its route from its types.

use super::groups::Groups;
use super::signature::{Ids, LabelsOf, Route, StepLabels, Untyped};
use super::target::Target;
use super::{Dense, Like, inline, library};
use crate::cpu::backend::Backend;
use crate::cpu::context::Context;
use crate::executor::seam::{Clear, Gemm, Permute, Trace, Update, Zeros};
use crate::scalar::Scalar;
use crate::scalar::form::{Form, Plain};
use crate::scalar::scale::{One, Scale};
use crate::scalar::write::Write;
use crate::typed::label::Labels;
use crate::typed::view::{Strided, Temporary, View, ViewMut};

/// Whether form `C` can store a result that is, or is not, known to be real.
pub(super) const fn holds<C: Form>(real: bool) -> bool {
    !C::IS_CONJ && (real || !C::IS_REAL)
}

const fn gemm_route<T: Scalar, A: Form, B: Form, C: Form, W: Write, S: Scale<T>, E: Backend, L: StepLabels>()
-> (Route<S>, Ids) {
    assert!(holds::<C>(A::IS_REAL && B::IS_REAL && S::IS_REAL));
    let route: Route<S> = match L::SIGNATURE.groups {
        groups if inline::suits_vectors::<T, A, B, C, E>(&groups) => inline::batch::<T, A, B, W, S, E, L>,
        groups if inline::takes(&groups) => inline::gemm::<T, A, B, C, W, S, L>,
        _ if C::IS_REAL => library::real_gemm::<T, W, S, E>,
        [[], [], [], [_]] => library::dot::<T, A, B, W, S, E, L>,
        [[], [] | [_], [] | [_], [_]] => library::matrix_product::<T, A, B, W, S, E, L>,
        _ => library::gemm::<T, A, B, W, S, E>,
    };
    (route, L::IDS)
}

const fn trace_route<T: Scalar, A: Form, C: Form, W: Write, S: Scale<T>, E: Backend, L: StepLabels>() -> (Route<S>, Ids)
{
    assert!(holds::<C>(A::IS_REAL && S::IS_REAL));
    let route: Route<S> = match L::SIGNATURE.groups {
        groups if inline::takes(&groups) => inline::trace::<T, A, C, W, S, L>,
        _ if C::IS_REAL => library::real_trace::<T, W, S, E>,
        _ => library::trace::<T, A, W, S, E>,
    };
    (route, L::IDS)
}

const fn update_route<T: Scalar, A: Form, W: Write, S: Scale<T>, E: Backend, L: StepLabels>() -> (Route<S>, Ids) {
    assert!(!A::IS_REAL);
    let route: Route<S> = match inline::takes(&L::SIGNATURE.groups) {
        true => inline::trace::<T, A, Plain, W, S, L>,
        false => library::trace::<T, A, W, S, E>,
    };
    (route, L::IDS)
}

const fn zero_route<T: Scalar, C: Form, L: StepLabels>() -> (Route<One>, Ids) {
    let route: Route<One> = match inline::takes(&L::SIGNATURE.groups) {
        true => inline::zero::<T, C, One, L>,
        false => library::zero::<C::Stored<T>>,
    };
    (route, L::IDS)
}

impl<T, E, C, S, A, B, LA, LB, Batch, M, N, K>
    Gemm<C, S, View<'_, T, A, LA>, View<'_, T, B, LB>, Groups<Batch, M, N, K>> for Dense<'_, E>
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
    type Output = C::Written;

    #[inline(always)]
    fn gemm(
        &self,
        mut target: C,
        scale: S,
        a: &View<'_, T, A, LA>,
        b: &View<'_, T, B, LB>,
        _: Groups<Batch, M, N, K>,
    ) -> C::Written {
        let (route, ids) =
            const { gemm_route::<T, A, B, C::Form, C::Write, S, E, LabelsOf<LA, LB, C::Labels, Batch, M, N, K>>() };
        let c = target.open();
        // SAFETY: the route is picked for these arrays, and borrows keep the target apart from the
        // views. Every route checks that its loops walk exactly their axes, so it writes the whole target.
        unsafe {
            route(&self.context, ids, scale, Untyped::of(&a.array), Untyped::of(&b.array), Untyped::of(&c));
            target.close(c)
        }
    }
}

impl<T, E, C, S, A, L, Kept, Summed> Trace<C, S, View<'_, T, A, L>, Kept, Summed> for Dense<'_, E>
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
    type Output = C::Written;

    #[inline(always)]
    fn trace(&self, mut target: C, scale: S, a: &View<'_, T, A, L>, _: Kept, _: Summed) -> C::Written {
        let (route, ids) =
            const { trace_route::<T, A, C::Form, C::Write, S, E, LabelsOf<L, (), C::Labels, (), Kept, (), Summed>>() };
        let c = target.open();
        // SAFETY: as in `gemm`.
        unsafe {
            route(&self.context, ids, scale, Untyped::of(&a.array), Untyped::NONE, Untyped::of(&c));
            target.close(c)
        }
    }
}

impl<E, C, S, A, Kept> Permute<C, S, A, Kept> for Dense<'_, E>
where
    Self: Trace<C, S, A, Kept, ()>,
{
    type Output = <Self as Trace<C, S, A, Kept, ()>>::Output;

    #[inline(always)]
    fn permute(&self, target: C, scale: S, a: &A, kept: Kept) -> <Self as Trace<C, S, A, Kept, ()>>::Output {
        self.trace(target, scale, a, kept, ())
    }
}

impl<T: Scalar, E: Backend, W: Write, S: Scale<T>, A: Form, L: Labels, Kept: Labels>
    Update<W, ViewMut<'_, T, Plain, L>, S, A, Kept> for Dense<'_, E>
{
    type Output = ();

    #[inline(always)]
    fn update(&self, _: W, array: &mut ViewMut<'_, T, Plain, L>, scale: S, _: A, _: Kept) {
        let (route, ids) = const { update_route::<T, A, W, S, E, LabelsOf<L, (), L, (), Kept, (), ()>>() };
        let c = Untyped::of(&array.array);
        // SAFETY: as in `gemm`; both routes read each element just before they write it.
        unsafe { route(&self.context, ids, scale, c, Untyped::NONE, c) }
    }
}

impl<T: Scalar, E, F: Form, L: Labels, Kept: Labels> Clear<ViewMut<'_, T, F, L>, Kept> for Dense<'_, E> {
    type Output = ();

    #[inline(always)]
    fn clear(&self, array: &mut ViewMut<'_, T, F, L>, _: Kept) {
        // SAFETY: the view is writable.
        unsafe { write_zeros::<T, F, L, Kept>(&array.array) }
    }
}

impl<'s, 'a, T: Scalar, E, F: Form, L: Labels> Zeros<Temporary<'s, 'a, L>, Like<T, F>> for Dense<'_, E> {
    type Output = ViewMut<'s, T, F, L>;

    #[inline(always)]
    fn zeros(&self, temporary: Temporary<'s, 'a, L>, _: Like<T, F>) -> ViewMut<'s, T, F, L> {
        zeros(temporary)
    }
}

#[inline(always)]
pub(super) fn zeros<'s, T: Scalar, F: Form, L: Labels>(mut temporary: Temporary<'s, '_, L>) -> ViewMut<'s, T, F, L> {
    let c = temporary.place();
    // SAFETY: every element is written, and the slot stays borrowed for `'s`.
    unsafe {
        write_zeros::<T, F, L, L>(&c);
        ViewMut::new(c)
    }
}

/// # Safety
/// `c` must be writable, with the labels `L`.
#[inline(always)]
pub(super) unsafe fn write_zeros<T: Scalar, F: Form, L: Labels, Kept: Labels>(c: &Strided<F::Stored<T>, L::Dims>) {
    let (route, ids) = const { zero_route::<T, F, LabelsOf<(), (), L, (), Kept, (), ()>>() };
    // SAFETY: as in `gemm`.
    unsafe { route(&Context::SERIAL, ids, One, Untyped::NONE, Untyped::NONE, Untyped::of(c)) }
}
