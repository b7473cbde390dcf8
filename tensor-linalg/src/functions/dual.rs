//! A square matrix with its derivative along one direction, so that one algorithm gives a function and its derivative.

use super::{square, square_mut};
use crate::element::Element;
use crate::product::{add_product, product};
use crate::scratch::{Leased, lease_zeros};
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;

/// Both parts are row-major.
pub(super) struct Dual<'a, T> {
    pub side: usize,
    pub value: Leased<'a, T>,
    pub slope: Option<Leased<'a, T>>,
}

impl<'a, T: Element> Dual<'a, T> {
    pub fn zeros_like(cx: &Context<'a>, other: &Self) -> Result<Self, Fault> {
        let zeros = || lease_zeros(cx, other.value.len());
        Ok(Self { side: other.side, value: zeros()?, slope: other.slope.as_ref().map(|_| zeros()).transpose()? })
    }

    pub fn parts(&self) -> impl Iterator<Item = &[T]> {
        [&*self.value].into_iter().chain(self.slope.as_deref())
    }

    pub fn parts_mut(&mut self) -> impl Iterator<Item = &mut [T]> {
        [&mut *self.value].into_iter().chain(self.slope.as_deref_mut())
    }

    pub fn diagonal_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.value.iter_mut().step_by(self.side + 1)
    }

    /// `self = a * b`
    pub fn set_product(&mut self, cx: &Context<'_>, a: &Self, b: &Self) {
        let side = self.side;
        let (a_value, b_value) = (square(side, &a.value), square(side, &b.value));
        product(cx, square_mut(side, &mut self.value), a_value, b_value);
        if let (Some(slope), Some(a_slope), Some(b_slope)) = (&mut self.slope, &a.slope, &b.slope) {
            product(cx, square_mut(side, slope), square(side, a_slope), b_value);
            add_product(cx, square_mut(side, slope), 1.0, a_value, square(side, b_slope));
        }
    }

    /// `self += factor * other`
    pub fn add(&mut self, factor: f64, other: &Self) {
        let factor = T::Lane::from_f64(factor);
        for (sums, terms) in self.parts_mut().zip(other.parts()) {
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term.mul_real(factor));
        }
    }
}

pub(super) fn scale<T: Element>(elements: &mut [T], factor: f64) {
    let factor = T::Lane::from_f64(factor);
    elements.iter_mut().for_each(|element| *element = element.mul_real(factor));
}
