//! Orthonormal bases for columns, each of which keeps the span of the columns up to it.

use crate::element::Element;
use crate::householder::Reflections;
use crate::product::{copy, lower_gram};
use crate::results::rotate;
use crate::scratch::{Work, lease_zeros, with_stack};
use crate::wide::rounding;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::triangular_solve::solve_lower_triangular_in_place;
use faer::{MatMut, Par};

/// If the squared cosines between columns add up to no more, their condition number is under 2.
const SLIGHT_SKEW: f64 = 0.1;

/// What one pass of Cholesky's QR has done.
pub(crate) struct Pass<'a, T> {
    /// In its lower triangle, the adjoint of `r`.
    pub lower: Work<'a, T>,
    /// Whether the columns were so nearly orthogonal that they are now orthonormal to a few roundings.
    pub is_exact: bool,
}

/// Sets `x` to the `q` of `x = q r`, at the speed of products. Gives `None`, and leaves `x`, if a column is so near the
/// span of those before it that half its digits would be lost.
pub(crate) fn cholesky_pass<'a, T: Element>(cx: &Context<'a>, x: MatMut<'_, T>) -> Result<Option<Pass<'a, T>>, Fault> {
    let (count, mut lower) = (x.ncols(), lower_gram(cx, x.as_ref())?);
    let mut reciprocals = lease_zeros::<f64>(cx, count)?;
    let mut skew = 0.0;
    for index in (0..count).rev() {
        let column = &lower.column(index)[index..];
        reciprocals[index] = column[0].re().into().recip();
        let overlaps = column[1..].iter().zip(&reciprocals[index + 1..]);
        skew += reciprocals[index] * overlaps.map(|(overlap, reciprocal)| square(*overlap) * reciprocal).sum::<f64>();
    }
    let need = cholesky_in_place_scratch::<T>(count, Par::Seq, Default::default());
    let factorise =
        |stack: &mut _| cholesky_in_place(lower.as_mut(), Default::default(), Par::Seq, stack, Default::default());
    let is_definite = with_stack(cx, need, factorise)?.is_ok();
    let stands_out = |index: usize| square(lower.column(index)[index]) * reciprocals[index] > rounding::<T>().sqrt();
    if !(is_definite && (0..count).all(stands_out)) {
        return Ok(None);
    }
    solve_lower_triangular_in_place(lower.as_ref().conjugate(), x.transpose_mut(), Par::Seq);
    Ok(Some(Pass { lower, is_exact: skew <= SLIGHT_SKEW }))
}

/// The square of the magnitude, which `f32` itself could not hold.
#[inline(always)]
pub(crate) fn square<T: Element>(element: T) -> f64 {
    let [re, im]: [f64; 2] = [element.re().into(), element.im().into()];
    re * re + im * im
}

/// Makes any columns orthonormal to a few roundings. Each keeps its phase, unless it depends on those before it.
pub(crate) fn orthonormalise<T: Element>(cx: &Context<'_>, mut x: MatMut<'_, T>) -> Result<(), Fault> {
    for _ in 0..2 {
        match cholesky_pass(cx, x.as_mut())? {
            Some(Pass { is_exact: true, .. }) => return Ok(()),
            Some(_) => {}
            None => break,
        }
    }
    let mut r = Work::copy_of(cx, x.as_ref())?;
    let mut q = Reflections::factorise(cx, &mut r)?.isometry(cx)?;
    for index in 0..x.ncols() {
        let phase = r.column(index)[index].phase();
        rotate(q.column_mut(index), phase);
    }
    copy(cx, x, q.as_ref());
    Ok(())
}
