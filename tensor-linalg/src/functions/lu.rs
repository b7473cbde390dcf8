//! Elimination with row exchanges, of a matrix whose largest elements are near one.

use crate::element::Element;
use crate::scratch::{Work, with_stack};
use crate::wide::{LongProduct, least_normal, size, widen};
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use einsmith_runtime::num_complex::Complex64;
use faer::Par;
use faer::linalg::lu::partial_pivoting::{factor, inverse};
use faer::perm::PermRef;

pub(super) struct Lu<'a, T> {
    triangles: Work<'a, T>,
    /// The order of the rows, then the inverse of that.
    orders: Vec<usize>,
    exchanges: usize,
}

impl<'a, T: Element> Lu<'a, T> {
    pub fn new(cx: &Context<'_>, mut triangles: Work<'a, T>) -> Result<Self, Fault> {
        let side = triangles.as_ref().nrows();
        let mut orders = vec![0; 2 * side];
        let (forward, backward) = orders.split_at_mut(side);
        let need = factor::lu_in_place_scratch::<usize, T>(side, side, Par::Seq, Default::default());
        let exchanges = with_stack(cx, need, |stack| {
            let (info, _) =
                factor::lu_in_place(triangles.as_mut(), forward, backward, Par::Seq, stack, Default::default());
            info.transposition_count
        })?;
        Ok(Self { triangles, orders, exchanges })
    }

    fn pivots(&self) -> impl Iterator<Item = Complex64> {
        self.triangles.as_ref().diagonal().column_vector().iter().map(|&pivot| widen(pivot))
    }

    pub fn has_pivot_below(&self, least: f64) -> bool {
        self.pivots().any(|pivot| size(pivot) < least)
    }

    /// `faer` multiplies by the reciprocal of each pivot, so all that follows one that has none is NaN.
    pub fn is_singular(&self) -> bool {
        self.has_pivot_below(least_normal::<T>())
    }

    pub fn determinant(&self) -> LongProduct {
        if self.is_singular() {
            return LongProduct::ONE.times(Complex64::ZERO);
        }
        let sign = if self.exchanges.is_multiple_of(2) { 1.0 } else { -1.0 };
        self.pivots().fold(LongProduct::ONE.times(sign.into()), LongProduct::times)
    }

    pub fn inverse<'c>(&self, cx: &Context<'c>) -> Result<Work<'c, T>, Fault> {
        let (triangles, side) = (self.triangles.as_ref(), self.orders.len() / 2);
        let order = PermRef::new_checked(&self.orders[..side], &self.orders[side..], side);
        let mut out = Work::zeros(cx, side, side)?;
        with_stack(cx, inverse::inverse_scratch::<usize, T>(side, Par::Seq), |stack| {
            inverse::inverse(out.as_mut(), triangles, triangles, order, Par::Seq, stack);
        })?;
        Ok(out)
    }
}
