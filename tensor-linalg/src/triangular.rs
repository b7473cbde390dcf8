//! The inverse of a small, well-conditioned triangle, so that solving with it is one of our products.

use crate::element::Element;
use crate::product::{new_product, scaled_product};
use crate::tuning::ELEMENTWISE_SIDE;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::{Accum, MatMut};

/// Inverts the upper triangle, whose diagonal is real and positive, and clears the rest.
pub(crate) fn invert_upper<T: Element>(cx: &Context<'_>, mut matrix: MatMut<'_, T>) -> Result<(), Fault> {
    let side = matrix.nrows();
    if side > ELEMENTWISE_SIDE {
        let half = side.next_power_of_two() / 2;
        let (mut first, corner, mut below, mut second) = matrix.split_at_mut(half, half);
        invert_upper(cx, first.as_mut())?;
        invert_upper(cx, second.as_mut())?;
        below.fill(T::default());
        let halfway = new_product(cx, first.as_ref(), corner.as_ref())?;
        scaled_product(cx, corner, Accum::Replace, T::from_f64(-1.0), halfway.as_ref(), second.as_ref());
        return Ok(());
    }
    let mut inverse = [[T::default(); ELEMENTWISE_SIDE]; ELEMENTWISE_SIDE];
    for column in 0..side {
        let mut found = [T::default(); ELEMENTWISE_SIDE];
        for (known, &element) in inverse.iter().zip(matrix.as_ref().col(column).iter()).take(column) {
            found.iter_mut().zip(known).for_each(|(found, &known)| *found -= known * element);
        }
        found[column] = T::from_f64(1.0);
        let reciprocal = T::Lane::from_f64(1.0) / matrix[(column, column)].re();
        inverse[column] = found.map(|element| element.mul_real(reciprocal));
        matrix.as_mut().col_mut(column).iter_mut().zip(inverse[column]).for_each(|(element, found)| *element = found);
    }
    Ok(())
}
