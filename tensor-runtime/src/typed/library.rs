//! The routes that leave the caller's function for the kernels.
//!
//! Each function here is a [`Route`](super::signature::Route), under its contract. All but the two shortcuts are
//! generic over types and not over labels, so a statement's steps share them.

use super::groups::TypedLoops;
use super::signature::{Ids, StepLabels, Untyped};
use crate::cpu::backend::{Backend, Kind};
use crate::cpu::context::Context;
use crate::cpu::{self, Matrix, Mode, Primitive, Step};
use crate::executor::calls::{self, Arrays};
use crate::scalar::Scalar;
use crate::scalar::form::Form;
use crate::scalar::scale::{One, Scale};
use crate::scalar::write::Write;

macro_rules! routes {
    ($($name:ident<$($parameter:ident: $bound:path),*>($scale:ty);)*) => {$(
        #[inline(never)]
        pub(super) unsafe fn $name<$($parameter: $bound),*>(
            context: &Context<'_>, ids: Ids, scale: $scale, a: Untyped, b: Untyped, c: Untyped,
        ) {
            // SAFETY: the contract of a route.
            unsafe {
                let layouts = [a.layout(ids[0]), b.layout(ids[1]), c.layout(ids[2])];
                calls::$name::<$($parameter),*>(context, scale, &Arrays { layouts, starts: [a.start(), b.start(), c.start()] });
            }
        }
    )*};
}

routes! {
    gemm<T: Scalar, A: Form, B: Form, W: Write, S: Scale<T>, E: Backend>(S);
    real_gemm<T: Scalar, W: Write, S: Scale<T>, E: Backend>(S);
    trace<T: Scalar, A: Form, W: Write, S: Scale<T>, E: Backend>(S);
    real_trace<T: Scalar, W: Write, S: Scale<T>, E: Backend>(S);
    zero<T: Scalar>(One);
}

/// A product into `T`s with no batch and at most one label in each other group. If it is small, its few strides are
/// all that `prepare` would make, and they go straight to the tiles that it would pick.
#[inline(always)]
pub(super) unsafe fn matrix_product<T: Scalar, A: Form, B: Form, W: Write, S: Scale<T>, E: Backend, L: StepLabels>(
    context: &Context<'_>,
    _: Ids,
    scale: S,
    a: Untyped,
    b: Untyped,
    c: Untyped,
) {
    // SAFETY: the contract of a route; `TypedLoops` checks that the loops walk exactly the arrays.
    unsafe {
        let [batch, m, n, k] = TypedLoops::<L>::new(a, b, c).first_of_each_group();
        let (a, b, c) = (a.start(), b.start(), c.start::<u8>());
        if let (Some(mode), Kind::Native) = const { (Mode::of::<T, A, B, W, S, E>(Primitive::Product), E::KIND) }
            && let Some(matrix) = Matrix::along_columns(mode, &m, &n, &k)
            && matrix.run_if_small(Step::new::<T>(mode, scale, a, b, c.cast()).swapped())
        {
            return;
        }
        calls::gemm_along::<T, A, B, W, S, E>(context, scale, &[batch, m, n, k], [a, b, c]);
    }
}

/// A product into one `T`, over one label. If both operands are dense, there is nothing to prepare.
#[inline(always)]
pub(super) unsafe fn dot<T: Scalar, A: Form, B: Form, W: Write, S: Scale<T>, E: Backend, L: StepLabels>(
    context: &Context<'_>,
    _: Ids,
    scale: S,
    a: Untyped,
    b: Untyped,
    c: Untyped,
) {
    // SAFETY: as in `matrix_product`.
    unsafe {
        let [batch, m, n, k] = TypedLoops::<L>::new(a, b, c).first_of_each_group();
        let (a, b, c) = (a.start::<u8>(), b.start::<u8>(), c.start::<T>());
        let sum = match const { Mode::of::<T, A, B, W, S, E>(Primitive::Product) } {
            Some(mode) if cpu::is_dense_dot(k) => cpu::dense_dot::<T>(mode, k.extent, a, b),
            Some(_) => {
                return calls::gemm_along::<T, A, B, W, S, E>(context, scale, &[batch, m, n, k], [a, b, c.cast()]);
            }
            None => cpu::generic::dot::<T, A, B>(k, a.cast(), b.cast()),
        };
        let value = if k.extent == 0 { T::zero() } else { scale.apply(sum) };
        c.write(if const { W::ACCUMULATES } { *c + value } else { value });
    }
}
