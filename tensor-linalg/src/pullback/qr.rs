//! The gradient of `qr`.
//!
//! It is `q * adjoint(r)`, plus in its first columns the `z` that solves `z * square.adjoint() = moves`. Here `square`
//! is those columns of `r`, and `moves` is what the loss gains as each column of `q` turns to later ones or leaves
//! their span.

use super::substitution::substitute;
use super::vectors::{Split, copy_adjoint, length};
use super::{Kind, Pullback, Tolerances};
use crate::element::Element;
use crate::factors::{Adjoints, Cut, Factors};
use crate::product::add_product;
use crate::results::append;
use crate::scratch::Work;
use crate::wide::{least_normal, narrow, rounding, size, widen};
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::{MatMut, MatRef};

pub(super) struct Qr<T> {
    q: Vec<T>,
    r: Vec<T>,
}

pub(crate) fn qr<T: Element>(
    cx: &Context<'_>,
    a: MatRef<'_, T>,
    out: &mut Factors<T>,
) -> Result<(Cut, Pullback<T>), Fault> {
    let ((rows, columns), mut whole) = (a.shape(), Factors::default());
    let cut = crate::qr::qr(cx, a, &mut whole)?;
    if rows > columns {
        lift_pivots(&mut whole.right, columns);
    }
    append(cx, &mut out.left, MatRef::from_row_major_slice(&whole.left, rows, cut.rank))?;
    append(cx, &mut out.right, MatRef::from_row_major_slice(&whole.right, cut.rank, columns))?;
    Ok((cut, Pullback { rows, columns, kind: Kind::Qr(Qr { q: whole.left, r: whole.right }) }))
}

/// Replaces each pivot that is exactly zero by at most a rounding of its column. Otherwise the adjoints that `q * r`
/// gives the columns of `q` would lack a direction.
fn lift_pivots<T: Element>(r: &mut [T], side: usize) {
    let least = stand_in(r);
    let mut r = MatMut::from_row_major_slice_mut(r, side, side);
    for j in 0..side {
        if r[(j, j)] == T::default() {
            let (row, column) = (length(r.as_ref().row(j).transpose()), length(r.as_ref().col(j)));
            r[(j, j)] = T::from_f64(row.min(rounding::<T>() * column).max(least));
        }
    }
}

fn stand_in<T: Element>(r: &[T]) -> f64 {
    r.iter().map(|&element| size(widen(element))).fold(0.0, f64::max) * Tolerances::new::<T>(0).stand_in
}

impl<T: Element> Qr<T> {
    pub fn add_to(
        &self,
        cx: &Context<'_>,
        adjoints: Adjoints<'_, T>,
        mut gradient: MatMut<'_, T>,
    ) -> Result<(), Fault> {
        let (rows, columns) = gradient.shape();
        let (rank, tolerances) = (rows.min(columns), Tolerances::new::<T>(rows.max(columns)));
        let q = MatRef::from_row_major_slice(&self.q, rows, rank);
        let r = MatRef::from_row_major_slice(&self.r, rank, columns);
        let mut left = Split::new(cx, q, copy_adjoint(cx, adjoints.left, rows, rank)?)?;
        let row_lengths: Vec<f64> = r.transpose().col_iter().map(length).collect();
        let mut adjoint_lengths = vec![0.0; rank];
        if let Some(right) = adjoints.right.map(|right| MatRef::from_row_major_slice(right, rank, columns)) {
            add_product(cx, gradient.as_mut(), 1.0, q, right);
            add_product(cx, left.inside.as_mut(), -1.0, right, r.adjoint());
            adjoint_lengths = right.transpose().col_iter().map(length).collect();
        }
        let noise = |i: usize, j: usize| tolerances.noise * (left.lengths[j] + adjoint_lengths[i] * row_lengths[j]);

        let stand_in = widen(T::from_f64(stand_in(&self.r))).re;
        let (mut turns, mut lost) = (Work::<T>::zeros(cx, rank, rank)?, Vec::new());
        for j in 0..rank {
            let pivot = widen(r[(j, j)]).re;
            let stands_out = |length: f64| pivot > tolerances.noise * length && pivot >= least_normal::<T>();
            if pivot > stand_in && stands_out(length(r.col(j).subrows(0, j + 1))) {
                for i in j..rank {
                    let turn = left.overlap(i, j) - left.overlap(j, i).conj();
                    // A loss that ignores the basis leaves only noise, which a small pivot would magnify.
                    let is_noise = turn.l1_norm() <= noise(i, j) + noise(j, i);
                    if !is_noise {
                        turns.as_mut()[(i, j)] = narrow(if i == j { turn * 0.5 } else { turn });
                    }
                }
                continue;
            }
            // If the adjoint of a column is a multiple of its row of `r`, then that row serves even if it is all noise.
            let is_proportional =
                size(left.overlap(j, j)) + noise(j, j) <= tolerances.agreement * left.length_outside(j);
            if !(left.outside.is_some() && is_proportional && stands_out(row_lengths[j])) {
                lost.push(j);
            }
        }
        let mut moves = left.outside.map_or_else(|| Work::zeros(cx, rows, rank), Ok)?;
        add_product(cx, moves.as_mut(), 1.0, q, turns.as_ref());
        substitute(cx, r.subcols(0, rank), &lost, tolerances, moves.as_mut())?;
        faer::zip!(gradient.subcols_mut(0, rank), moves.as_ref()).for_each(|faer::unzip!(sum, term)| *sum += *term);
        Ok(())
    }
}
