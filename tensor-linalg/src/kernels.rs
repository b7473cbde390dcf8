//! Every kernel over a batch of matrices, compiled here once for each of the four float types.

use crate::element::Element;
use crate::factors::{Adjoints, Cut, Factors, Leading};
use crate::method::{Factorisation, Method};
use crate::scratch::lease_zeros;
use crate::truncation::Truncation;
use crate::{eigh, functions, pullback, qr, svd};
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use einsmith_runtime::num_complex::{Complex32, Complex64};
use einsmith_runtime::scalar::Scalar;
use einsmith_runtime::typed::matrices::{Batch, FunctionKind, Major};
use faer::MatRef;
use std::any::Any;

/// What one matrix's factorisation leaves for its gradient.
pub(crate) trait Backward<T: Scalar>: Send + Sync {
    /// Adds the matrix's adjoint to `gradient`.
    fn add_to(&self, cx: &Context<'_>, adjoints: Adjoints<'_, T>, gradient: &mut [T]) -> Result<(), Fault>;
}

impl<T: Element> Backward<T> for pullback::Pullback<T> {
    fn add_to(&self, cx: &Context<'_>, adjoints: Adjoints<'_, T>, gradient: &mut [T]) -> Result<(), Fault> {
        self.add_to(cx, adjoints, gradient)
    }
}

/// The factorisations of a batch.
pub(crate) struct Factored<T: Scalar> {
    pub factors: Factors<T>,
    /// One for each matrix.
    pub cuts: Vec<Cut>,
    /// Likewise, if they are differentiated.
    pub backward: Vec<Box<dyn Backward<T>>>,
}

/// Matrices that are not empty, one after the other.
pub(crate) struct Matrices<'a, T> {
    pub elements: &'a [T],
    pub rows: usize,
    pub columns: usize,
    pub major: Major,
}

pub(crate) trait Kernels<T: Scalar>: Sync {
    fn factorise(
        &self,
        cx: &Context<'_>,
        method: Method,
        matrices: Matrices<'_, T>,
        out: &mut Factored<T>,
    ) -> Result<(), Fault>;

    fn estimate(&self, cx: &Context<'_>, matrix: MatRef<'_, T>, count: usize) -> Result<Leading, Fault>;

    fn apply(&self, cx: &Context<'_>, batch: Batch<'_, T>) -> Result<(), Fault>;
}

struct Compiled;

/// Statics, since a generic function would be compiled again in each user's crate.
static F32: &dyn Kernels<f32> = &Compiled;
static F64: &dyn Kernels<f64> = &Compiled;
static C32: &dyn Kernels<Complex32> = &Compiled;
static C64: &dyn Kernels<Complex64> = &Compiled;

/// Those for `T`, if it is a float.
#[inline]
pub(crate) fn of<T: Scalar>() -> Option<&'static dyn Kernels<T>> {
    let all: [&dyn Any; 4] = [&F64, &C64, &F32, &C32];
    all.into_iter().find_map(|kernels| kernels.downcast_ref().copied())
}

impl<T: Element> Kernels<T> for Compiled {
    fn factorise(
        &self,
        cx: &Context<'_>,
        method: Method,
        matrices: Matrices<'_, T>,
        out: &mut Factored<T>,
    ) -> Result<(), Fault> {
        let (Matrices { elements, rows, columns, major }, keep) = (matrices, method.truncation);
        for matrix in elements.chunks_exact(rows * columns) {
            let (factors, a) = match major {
                Major::Rows => (&mut out.factors, MatRef::from_row_major_slice(matrix, rows, columns)),
                Major::Columns => (&mut out.factors, MatRef::from_column_major_slice(matrix, rows, columns)),
            };
            out.cuts.push(if method.is_differentiated {
                let (cut, backward) = match method.kind {
                    Factorisation::Svd => pullback::svd(cx, a, keep.unwrap_or(Truncation::ALL), factors),
                    Factorisation::Qr => pullback::qr(cx, a, factors),
                    Factorisation::Eigh => pullback::eigh(cx, a, keep, factors),
                }?;
                out.backward.push(Box::new(backward));
                cut
            } else {
                match method.kind {
                    Factorisation::Svd => svd::svd(cx, a, keep.unwrap_or(Truncation::ALL), factors),
                    Factorisation::Qr => qr::qr(cx, a, factors),
                    Factorisation::Eigh => eigh::eigh(cx, a, keep, factors),
                }?
            });
        }
        Ok(())
    }

    fn estimate(&self, cx: &Context<'_>, matrix: MatRef<'_, T>, count: usize) -> Result<Leading, Fault> {
        svd::estimate(cx, matrix, count)
    }

    fn apply(&self, cx: &Context<'_>, Batch { kind, count, side, fill, take }: Batch<'_, T>) -> Result<(), Fault> {
        let size = side.saturating_mul(side);
        let second_size =
            if matches!(kind, FunctionKind::InverseAdjoint | FunctionKind::ExponentialAdjoint) { size } else { 0 };
        let result_size = if kind == FunctionKind::Determinant { 1 } else { size };
        let lease = |size: usize| lease_zeros::<T>(cx, count.saturating_mul(size));
        let (mut first, mut second, mut results) = (lease(size)?, lease(second_size)?, lease(result_size)?);
        if size > 0 {
            fill([&mut first, &mut second]);
        }
        for (place, out) in results.chunks_exact_mut(result_size.max(1)).enumerate() {
            let (a, adjoint) = (&first[place * size..][..size], &second[place * second_size..][..second_size]);
            match kind {
                FunctionKind::Determinant => functions::determinant(cx, side, a, out),
                FunctionKind::Inverse => functions::inverse(cx, side, a, out),
                FunctionKind::Exponential => functions::exponential(cx, side, a, out),
                FunctionKind::Cofactors => functions::cofactors(cx, side, a, out),
                FunctionKind::InverseAdjoint => functions::inverse_adjoint(cx, side, a, adjoint, out),
                FunctionKind::ExponentialAdjoint => functions::exponential_adjoint(cx, side, a, adjoint, out),
            }?;
        }
        take(&results);
        Ok(())
    }
}
