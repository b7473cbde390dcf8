//! The calls that an expansion is made of. Each picks its route from its types.

use super::groups::{Groups, is_partition, mismatch};
use super::inline::{self, Arrays};
use super::target::{Open, Target};
use super::{Resources, library};
use crate::backend::Backend;
use crate::form::{Form, Plain, product};
use crate::kernel;
use crate::label::Labels;
use crate::scalar::Scalar;
use crate::scale::Scale;
use crate::view::{Layout, Temporary, View, ViewMut};
use crate::write::{Overwrite, Write};

impl<T: Scalar, F: Form, L: Labels> Open<T, F, L> {
    #[inline(always)]
    fn layout(&self) -> Layout<'_> {
        Layout { tags: L::TAGS, dims: self.dims.as_ref() }
    }

    /// The inlined route, for a step whose operands have the labels `A` and `B`.
    ///
    /// # Safety
    /// The target must be initialised if `W` accumulates.
    #[inline(always)]
    unsafe fn inline<W: Write, A: Labels, B: Labels>(
        &self,
        (a, b): (&A::Dims, &B::Dims),
        groups: Groups<impl Labels, impl Labels, impl Labels, impl Labels>,
        scale: impl Scale<T>,
        term: impl Fn([isize; 3]) -> T,
    ) {
        let c = self.start;
        Arrays::<A, B, L>(a, b, &self.dims).run::<T, W, _, _, _, _>(
            groups,
            scale,
            term,
            // SAFETY: `run` gives the offsets of elements, and loads only to accumulate.
            #[inline(always)]
            |at| F::load(unsafe { *c.offset(at) }),
            // SAFETY: `run` gives the offsets of elements.
            #[inline(always)]
            |at, value| unsafe { c.offset(at).write(F::store(value)) },
        );
    }
}

/// Whether form `C` can store a result that is, or is not, known to be real.
const fn holds<C: Form>(real: bool) -> bool {
    !C::IS_CONJ && (real || !C::IS_REAL)
}

/// The extent of a group's only label, or 1 if it has none.
#[inline(always)]
fn sole_extent(group: impl Labels) -> usize {
    match group.dims().as_ref() {
        [dim] => dim.extent,
        _ => 1,
    }
}

/// Writes `scale(sum over k of a * b)` to `target`.
#[inline(always)]
pub fn gemm<T, E, C, S, A, B, LA, LB, Batch, M, N, K>(
    resources: &Resources<'_, E>,
    target: C,
    scale: S,
    a: &View<'_, T, A, LA>,
    b: &View<'_, T, B, LB>,
    groups: Groups<Batch, M, N, K>,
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
    const { assert!(holds::<C::Form>(A::IS_REAL && B::IS_REAL && S::IS_REAL)) };
    let c = target.open();
    let context = &resources.context;
    // SAFETY: the views and the target vouch for their elements, and borrows keep them apart.
    // Each route checks that its loops walk exactly their axes, and so writes the whole target.
    unsafe {
        if const { inline::takes::<Batch, M, N, K>() } {
            let (start_a, start_b) = (a.start, b.start);
            c.inline::<C::Write, LA, LB>(
                (&a.dims, &b.dims),
                groups,
                scale,
                #[inline(always)]
                |at| product::<T, A, B>(*start_a.offset(at[0]), *start_b.offset(at[1])),
            );
        } else if const {
            Batch::TAGS.is_empty()
                && M::TAGS.len() <= 1
                && N::TAGS.len() <= 1
                && K::TAGS.len() == 1
                && !C::Form::IS_REAL
        } {
            matrix_product::<T, E, C::Write, _, _, _, _, _, _, _, _, _>(
                resources,
                &c,
                scale,
                a,
                b,
                (groups.m, groups.n, groups.k),
            );
        } else {
            library::gemm::<T, A, B, C::Form, C::Write, E>(
                context,
                &[Batch::TAGS, M::TAGS, N::TAGS, K::TAGS],
                &[a.layout(), b.layout(), c.layout()],
                scale,
                (a.start, b.start, c.start),
            );
        }
        C::close(c)
    }
}

/// A product with at most one label in each group, whose few strides go straight to the kernel.
///
/// # Safety
/// `c` must store `T`s, and be initialised if `W` accumulates.
#[inline(always)]
unsafe fn matrix_product<T, E, W, A, B, C, LA, LB, LC, M, N, K>(
    resources: &Resources<'_, E>,
    c: &Open<T, C, LC>,
    scale: impl Scale<T>,
    a: &View<'_, T, A, LA>,
    b: &View<'_, T, B, LB>,
    (m, n, k): (M, N, K),
) where
    T: Scalar,
    E: Backend,
    W: Write,
    A: Form,
    B: Form,
    C: Form,
    LA: Labels,
    LB: Labels,
    LC: Labels,
    M: Labels,
    N: Labels,
    K: Labels,
{
    if const { !is_partition([&[], M::TAGS, N::TAGS, K::TAGS], [LA::TAGS, LB::TAGS, LC::TAGS]) } {
        mismatch();
    }
    let arrays = Arrays::<LA, LB, LC>(&a.dims, &b.dims, &c.dims);
    let k = arrays.axis::<K::Head>(sole_extent(k));
    let c = c.start.cast::<T>();
    // SAFETY: the loops walk exactly the arrays' axes.
    unsafe {
        if const { M::TAGS.is_empty() && N::TAGS.is_empty() } {
            let sum = kernel::dot::<T, A, B, E>(&resources.context, k, a.start, b.start);
            let value = if k.extent == 0 { T::zero() } else { scale.apply(sum) };
            c.write(if const { W::ACCUMULATES } { *c + value } else { value });
        } else {
            let axes = [arrays.axis::<M::Head>(sole_extent(m)), arrays.axis::<N::Head>(sole_extent(n)), k];
            kernel::matmul::<T, A, B, W, E>(&resources.context, axes, scale, a.start, b.start, c);
        }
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
    target: C,
    scale: S,
    a: &View<'_, T, A, L>,
    kept: Kept,
    summed: Summed,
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
    const { assert!(holds::<C::Form>(A::IS_REAL && S::IS_REAL)) };
    let c = target.open();
    let (context, start) = (&resources.context, a.start);
    // SAFETY: as in `gemm`.
    unsafe {
        if const { inline::takes::<(), Kept, (), Summed>() } {
            c.inline::<C::Write, L, ()>(
                (&a.dims, &[]),
                Groups { batch: (), m: kept, n: (), k: summed },
                scale,
                #[inline(always)]
                |at| A::load(*start.offset(at[0])),
            );
        } else {
            let (groups, layouts) = (&[&[], Kept::TAGS, &[], Summed::TAGS], &[a.layout(), Layout::NONE, c.layout()]);
            if const { Summed::TAGS.is_empty() } {
                library::permute::<T, A, C::Form, C::Write, E>(context, groups, layouts, scale, (start, c.start));
            } else {
                library::trace::<T, A, C::Form, C::Write, E>(context, groups, layouts, scale, (start, c.start));
            }
        }
        C::close(c)
    }
}

/// Writes `scale(array)`, read in form `A`, back to `array` in mode `W`. Its labels are `kept`.
#[inline(always)]
pub fn update<T: Scalar, E: Backend, W: Write, A: Form, L: Labels, Kept: Labels>(
    resources: &Resources<'_, E>,
    _: W,
    array: &mut ViewMut<'_, T, Plain, L>,
    scale: impl Scale<T>,
    _: A,
    kept: Kept,
) {
    const { assert!(!A::IS_REAL) };
    let c = Open::<T, Plain, L> { start: array.start, dims: array.dims };
    let start = c.start;
    // SAFETY: as in `gemm`; each element is read just before it is written.
    unsafe {
        if const { inline::takes::<(), Kept, (), ()>() } {
            c.inline::<W, (), ()>(
                (&[], &[]),
                Groups { batch: (), m: kept, n: (), k: () },
                scale,
                #[inline(always)]
                |at| A::load(*start.offset(at[2]).cast()),
            );
        } else {
            library::update::<T, A, W, E>(&resources.context, &[&[], Kept::TAGS, &[], &[]], c.layout(), scale, start);
        }
    }
}

/// Writes zero over `array`, whose labels are `kept`.
#[inline(always)]
pub fn clear<T: Scalar, F: Form, L: Labels, Kept: Labels>(array: &mut ViewMut<'_, T, F, L>, kept: Kept) {
    write_zeros(&Open::<T, F, L> { start: array.start, dims: array.dims }, kept);
}

/// A temporary of zeros that can store any sum of values like `_like`, for steps to write to.
#[inline(always)]
pub fn zeros<'s, T: Scalar, F: Form, L: Labels>(
    temporary: Temporary<'s, '_, L>,
    _like: super::Like<T, F>,
) -> ViewMut<'s, T, F, L> {
    let labels = temporary.labels;
    let c = <Temporary<'s, '_, L> as Target<T, F>>::open(temporary);
    write_zeros(&c, labels);
    // SAFETY: every element is written, and the slot stays borrowed for `'s`.
    unsafe { ViewMut::new(c.start, c.dims) }
}

#[inline(always)]
fn write_zeros<T: Scalar, F: Form, L: Labels, Kept: Labels>(c: &Open<T, F, L>, kept: Kept) {
    // SAFETY: as in `gemm`.
    unsafe {
        if const { inline::takes::<(), Kept, (), ()>() } {
            let groups = Groups { batch: (), m: kept, n: (), k: () };
            c.inline::<Overwrite, (), ()>((&[], &[]), groups, crate::scale::One, |_| T::zero());
        } else {
            library::zero(&[&[], Kept::TAGS, &[], &[]], c.layout(), c.start);
        }
    }
}
