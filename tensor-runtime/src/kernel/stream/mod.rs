//! Steps that pass over each array once.

use super::{Axis, Groups, generic};
use crate::backend::Backend;
use crate::context::Context;
use crate::form::Form;
use crate::scalar::Scalar;
use crate::scale::Scale;
use crate::write::Write;

pub(super) fn for_each(axes: &[Axis], mut at: [isize; 3], visit: &mut impl FnMut([isize; 3])) {
    let Some((axis, rest)) = axes.split_first() else { return visit(at) };
    for _ in 0..axis.extent {
        for_each(rest, at, visit);
        at = [at[0].wrapping_add(axis.a), at[1].wrapping_add(axis.b), at[2].wrapping_add(axis.c)];
    }
}

/// The sum of `a * b` along one axis.
///
/// # Safety
/// The contract in [`super`].
pub(crate) unsafe fn dot<T: Scalar, A: Form, B: Form, E: Backend>(
    _context: &Context<'_>,
    k: Axis,
    a: *const A::Stored<T>,
    b: *const B::Stored<T>,
) -> T {
    // SAFETY: the caller's contract.
    unsafe { generic::dot::<T, A, B>(k, a, b) }
}

/// Writes `scale(a)` to `c`. A zero stride in `a` broadcasts.
///
/// # Safety
/// The contract in [`super`].
pub(crate) unsafe fn permute<T: Scalar, A: Form, W: Write, E: Backend>(
    _context: &Context<'_>,
    axes: &mut [Axis],
    scale: impl Scale<T>,
    a: *const A::Stored<T>,
    c: *mut T,
) {
    // SAFETY: the caller's contract.
    unsafe { generic::permute::<T, A, W>(axes, scale, a, c) }
}

/// Writes `scale(sum of a over summed)` to `c`.
///
/// # Safety
/// The contract in [`super`].
pub(crate) unsafe fn trace<T: Scalar, A: Form, W: Write, E: Backend>(
    _context: &Context<'_>,
    kept: &mut [Axis],
    summed: &mut [Axis],
    scale: impl Scale<T>,
    a: *const A::Stored<T>,
    c: *mut T,
) {
    // SAFETY: the caller's contract.
    unsafe { generic::trace::<T, A, W>(kept, summed, scale, a, c) }
}

/// Writes `scale(c)`, or `scale(conj(c))` if `A` conjugates, to `c` itself, which is initialised.
///
/// # Safety
/// The contract in [`super`].
pub(crate) unsafe fn update<T: Scalar, A: Form, W: Write, E: Backend>(
    _context: &Context<'_>,
    axes: &mut [Axis],
    scale: impl Scale<T>,
    c: *mut T,
) {
    // SAFETY: the caller's contract.
    unsafe { generic::update::<T, A, W>(axes, scale, c) }
}

/// Writes zero to `c`.
///
/// # Safety
/// The contract in [`super`].
pub(crate) unsafe fn zero<T: Scalar>(axes: &mut [Axis], c: *mut T) {
    // SAFETY: the caller's contract.
    unsafe { generic::zero(axes, c) }
}

/// The streaming kernel that a product goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StreamRoute {
    /// No operand element is used twice in the same batch.
    MatrixVector,
    /// Nothing is summed.
    Outer,
}

impl StreamRoute {
    /// The name that `explain!` shows.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::MatrixVector => "streamed matrix-vector",
            Self::Outer => "streamed outer product",
        }
    }
}

/// The streaming route of a product of floats, if that beats a register tile. It leases no scratch.
///
/// The groups are normalised: no axis has extent 0 or 1, and axes that can be fused are.
pub(crate) fn takes(groups: &Groups<'_>, _float: crate::scalar::Float) -> Option<StreamRoute> {
    if groups.k.is_empty() {
        Some(StreamRoute::Outer)
    } else {
        (groups.m.is_empty() || groups.n.is_empty()).then_some(StreamRoute::MatrixVector)
    }
}

/// Writes `scale(sum over k of a * b)` to `c`, for groups that [`takes`] gave `route`.
///
/// # Safety
/// The contract in [`super`].
pub(crate) unsafe fn product<T: Scalar, A: Form, B: Form, W: Write>(
    _context: &Context<'_>,
    _route: StreamRoute,
    groups: Groups<'_>,
    scale: impl Scale<T>,
    a: *const A::Stored<T>,
    b: *const B::Stored<T>,
    c: *mut T,
) {
    // SAFETY: the caller's contract.
    unsafe { generic::gemm::<T, A, B, W>(groups, scale, a, b, c) }
}
