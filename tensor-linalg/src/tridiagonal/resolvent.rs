//! A reduction that outlives its statement. With it, a gradient needs no vectors but those that were kept.

use super::vectors::{LANES, Row, solve};
use super::{Reduction, Tridiagonal};
use crate::element::Element;
use crate::householder::Reflections;
use crate::input::Unit;
use crate::scratch::{Work, lease_zeros};
use crate::vector::vectorised;
use crate::wide::{narrow, rounding, widen};
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use einsmith_runtime::num_complex::Complex64;
use std::array::from_fn;

/// A shift lies this many roundings off its eigenvalue, so that what rounding leaves of that vector stays moderate.
const SHIFT_ROUNDINGS: f64 = 2.0;

/// A Hermitian matrix in half its memory, as a [`Reduction`].
pub(crate) struct Resolvent<T> {
    /// Each row's diagonal element, and the one after it.
    band: Vec<(f64, f64)>,
    phases: Vec<T>,
    /// The vectors of the reflections, each from its head down.
    reflections: Vec<T>,
    unit: Unit,
}

impl<T: Element> Resolvent<T> {
    /// From the reduction of the matrix over `unit`.
    pub fn new(reduction: &Reduction<'_, T>, unit: Unit) -> Result<Self, Fault> {
        let (Tridiagonal { diagonal, couplings, unit: own }, side) = (&reduction.tridiagonal, reduction.phases.len());
        let band =
            diagonal.iter().zip(&couplings[1..]).map(|(diagonal, after)| (diagonal * own, after * own)).collect();
        let (mut reflections, length) = (Vec::new(), side * (side - 1) / 2);
        reflections.try_reserve_exact(length).map_err(|_| Fault::NoTemporary(length * size_of::<T>()))?;
        (1..side).for_each(|head| reflections.extend_from_slice(&reduction.reflections.vector(head - 1)[head..]));
        Ok(Self { band, phases: reduction.phases.to_vec(), reflections, unit })
    }

    fn reflections<'a>(&self, cx: &Context<'a>) -> Result<Reflections<'a, T>, Fault> {
        let (side, mut rest) = (self.phases.len(), &self.reflections[..]);
        let mut vectors = Work::zeros(cx, side, side - 1)?;
        for head in 1..side {
            let vector = rest.split_off(..side - head).expect("each was stored");
            vectors.column_mut(head - 1)[head..].copy_from_slice(vector);
        }
        Reflections::new(cx, vectors, 1)
    }

    /// Divides each column of `x` by its eigenvalue less the matrix.
    ///
    /// The columns must be orthogonal to the vectors of all these values, and the results have to be made so again.
    pub fn divide(&self, cx: &Context<'_>, values: &[f64], x: &mut Work<'_, T>) -> Result<(), Fault> {
        let (side, reflections) = (self.phases.len(), self.reflections(cx)?);
        let tridiagonal = Tridiagonal::new(cx, side, |row| self.band[row])?;
        let mut memory = lease_zeros::<f64>(cx, side * LANES * (Row::FIELDS + 2))?;
        let (parts, rows) = memory.as_chunks_mut::<LANES>().0.split_at_mut(2 * side);
        let ((re, im), rows) = (parts.split_at_mut(side), rows.as_chunks_mut::<{ Row::FIELDS }>().0);
        // Both are powers of two, whose product may be out of range.
        let (outer, inner) = (self.unit.0.recip(), tridiagonal.unit.recip());
        let offset = 1.0 + SHIFT_ROUNDINGS * rounding::<T>();

        reflections.undo(cx, x.as_mut())?;
        for (start, values) in (0..).step_by(LANES).zip(values.chunks(LANES)) {
            let shifts = from_fn(|lane| values[lane % values.len()] * outer * inner * offset);
            for lane in 0..values.len() {
                for (row, (&element, phase)) in x.column(start + lane).iter().zip(&self.phases).enumerate() {
                    let element = widen(phase.conj() * element) * outer * inner;
                    (re[row][lane], im[row][lane]) = (element.re, element.im);
                }
            }
            let (re_sizes, im_sizes) = vectorised(
                #[inline(always)]
                || {
                    tridiagonal.factorise(&shifts, rows);
                    (solve(rows, re), if T::IS_REAL { [0.0; LANES] } else { solve(rows, im) })
                },
            );
            for lane in 0..values.len() {
                for (row, (element, &phase)) in x.column_mut(start + lane).iter_mut().zip(&self.phases).enumerate() {
                    let solution = Complex64::new(re[row][lane] * re_sizes[lane], im[row][lane] * im_sizes[lane]);
                    *element = phase * narrow::<T>(-solution);
                }
            }
        }
        reflections.apply(cx, x.as_mut())
    }

    /// The matrix over `norm`.
    pub fn matrix_over<'a>(&self, cx: &Context<'a>, norm: f64) -> Result<Work<'a, T>, Fault> {
        let (side, reflections, factor) = (self.phases.len(), self.reflections(cx)?, self.unit.0 / norm);
        let (mut half, mut whole) = (Work::<T>::zeros(cx, side, side)?, Work::zeros(cx, side, side)?);
        for (row, &(diagonal, after)) in self.band.iter().enumerate() {
            half.column_mut(row)[row] = T::from_f64(diagonal * factor);
            if let Some(&next) = self.phases.get(row + 1) {
                let below = next * self.phases[row].conj() * T::from_f64(after * factor);
                half.column_mut(row)[row + 1] = below;
                half.column_mut(row + 1)[row] = below.conj();
            }
        }
        reflections.apply(cx, half.as_mut())?;
        whole.as_mut().copy_from(half.as_ref().adjoint());
        reflections.apply(cx, whole.as_mut())?;
        Ok(whole)
    }
}
