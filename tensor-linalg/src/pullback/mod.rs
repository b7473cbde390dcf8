//! The gradients of the factorisations. An adjoint is `d/dRe + i d/dIm` of a real loss.
//!
//! The textbook formulas divide by the gaps between values, by singular values, or by the diagonal of `r`. Where one of
//! those is lost in rounding, a loss that does not depend on the choice of basis gives `0 / 0`. `mixing` and `qr` take
//! that limit from what the adjoints still tell, and otherwise drop the term.

mod eigh;
mod mixing;
mod qr;
mod spectrum;
mod substitution;
mod svd;
#[cfg(test)]
mod tests;
mod vectors;

pub(crate) use {eigh::eigh, qr::qr, svd::svd};

use crate::element::Element;
use crate::factors::Adjoints;
use crate::wide::rounding;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::MatMut;

/// What the gradient of one factorisation needs.
pub(crate) struct Pullback<T> {
    rows: usize,
    columns: usize,
    kind: Kind<T>,
}

enum Kind<T> {
    Svd(svd::Svd<T>),
    Eigh(eigh::Eigh<T>),
    Qr(qr::Qr<T>),
}

impl<T: Element> Pullback<T> {
    /// Adds the adjoint of the argument to `gradient`, which is row-major.
    pub fn add_to(&self, cx: &Context<'_>, adjoints: Adjoints<'_, T>, gradient: &mut [T]) -> Result<(), Fault> {
        if gradient.is_empty() {
            return Ok(());
        }
        let gradient = MatMut::from_row_major_slice_mut(gradient, self.rows, self.columns);
        match &self.kind {
            Kind::Svd(svd) => svd.add_to(cx, adjoints, gradient),
            Kind::Eigh(eigh) => eigh.add_to(cx, adjoints, gradient),
            Kind::Qr(qr) => qr.add_to(cx, adjoints, gradient),
        }
    }
}

/// Sizes at which rounding decides, each relative to a norm.
#[derive(Clone, Copy)]
struct Tolerances {
    /// The error of a computed value, or of a product with a computed vector.
    noise: f64,
    /// Two numbers that agree to this, which is half their digits, do not do so by chance.
    agreement: f64,
    /// What stands in for a result that is exactly zero, so that products with it keep their other factor.
    stand_in: f64,
}

impl Tolerances {
    /// For vectors of this length, along which rounding errors add up at random.
    fn new<T: Element>(length: usize) -> Self {
        let rounding = rounding::<T>();
        let noise = (4.0 + (length as f64).sqrt()) * rounding;
        Self { noise, agreement: rounding.sqrt(), stand_in: rounding * rounding }
    }
}
