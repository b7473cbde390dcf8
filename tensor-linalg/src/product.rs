//! Our own matrix product, on `faer`'s views. An operand may be `a`, `a.transpose()`, `a.adjoint()` or `a.conjugate()`.

use crate::element::Element;
use crate::scratch::Work;
use crate::tuning::strip_width;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use einsmith_runtime::executor::matrix;
use faer::traits::Conjugate;
use faer::{Accum, Conj, MatMut, MatRef};

pub(crate) use matrix::copy;

/// Sets `c` to `scale * a * b`, or adds that to it.
#[inline]
pub(crate) fn scaled_product<T: Element, A: Conjugate<Canonical = T>, B: Conjugate<Canonical = T>>(
    cx: &Context<'_>,
    c: MatMut<'_, T>,
    accum: Accum,
    scale: T,
    a: MatRef<'_, A>,
    b: MatRef<'_, B>,
) {
    matrix::multiply(cx, (c, accum), scale, (a.canonical(), Conj::get::<A>()), (b.canonical(), Conj::get::<B>()));
}

/// `c = a * b`
#[inline]
pub(crate) fn product<T: Element, A: Conjugate<Canonical = T>, B: Conjugate<Canonical = T>>(
    cx: &Context<'_>,
    c: MatMut<'_, T>,
    a: MatRef<'_, A>,
    b: MatRef<'_, B>,
) {
    scaled_product(cx, c, Accum::Replace, T::from_f64(1.0), a, b);
}

/// `c += scale * a * b`
#[inline]
pub(crate) fn add_product<T: Element, A: Conjugate<Canonical = T>, B: Conjugate<Canonical = T>>(
    cx: &Context<'_>,
    c: MatMut<'_, T>,
    scale: f64,
    a: MatRef<'_, A>,
    b: MatRef<'_, B>,
) {
    scaled_product(cx, c, Accum::Add, T::from_f64(scale), a, b);
}

/// `a * b`, in scratch.
pub(crate) fn new_product<'a, T: Element, A: Conjugate<Canonical = T>, B: Conjugate<Canonical = T>>(
    cx: &Context<'a>,
    a: MatRef<'_, A>,
    b: MatRef<'_, B>,
) -> Result<Work<'a, T>, Fault> {
    let mut c = Work::zeros(cx, a.nrows(), b.ncols())?;
    product(cx, c.as_mut(), a, b);
    Ok(c)
}

/// The lower triangle of `a.adjoint() * a`, in scratch. The rest holds some of the upper triangle, and zeros.
pub(crate) fn lower_gram<'a, T: Element>(cx: &Context<'a>, a: MatRef<'_, T>) -> Result<Work<'a, T>, Fault> {
    let side = a.ncols();
    let mut gram = Work::zeros(cx, side, side)?;
    let width = strip_width(side);
    for start in (0..side).step_by(width) {
        let (width, rest) = (width.min(side - start), a.get(.., start..));
        product(cx, gram.as_mut().get_mut(start.., start..start + width), rest.adjoint(), rest.subcols(0, width));
    }
    Ok(gram)
}
