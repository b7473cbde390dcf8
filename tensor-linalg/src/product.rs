//! Our own matrix product, on `faer`'s views. An operand may be `a`, `a.transpose()`, `a.adjoint()` or `a.conjugate()`.

use crate::element::Element;
use einsmith_runtime::cpu::context::Context;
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
