//! The thin QR factorisation of one matrix.

use crate::element::Element;
use crate::factors::{Cut, Factors};
use crate::householder::Reflections;
use crate::input::scaled_copy;
use crate::orthonormal::polish;
use crate::results::append;
use crate::vector::rotate;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use faer::MatRef;

/// Appends `q` and `r`, whose diagonal is real and not negative. Only the rank of the cut has a meaning.
pub(crate) fn qr<T: Element>(cx: &Context<'_>, a: MatRef<'_, T>, out: &mut Factors<T>) -> Result<Cut, Fault> {
    let cut = Cut { rank: a.nrows().min(a.ncols()), discarded: 0.0, norm: 0.0 };
    if cut.rank == 0 {
        return Ok(cut);
    }
    let (mut r, unit) = scaled_copy(cx, "qr", a)?;
    let mut q = Reflections::factorise(cx, &mut r)?.isometry(cx)?;
    polish(cx, q.as_mut())?;
    let start = out.right.len();
    append(cx, &mut out.right, r.as_ref().subrows(0, cut.rank))?;
    for (index, row) in out.right[start..].chunks_exact_mut(a.ncols()).enumerate() {
        let phase = row[index].phase();
        rotate(q.column_mut(index), phase);
        rotate(&mut row[index + 1..], phase.conj());
        row[index] = T::from_real(row[index].abs());
    }
    let unit = T::Lane::from_f64(unit.0);
    out.right[start..].iter_mut().for_each(|element| *element = element.mul_real(unit));
    append(cx, &mut out.left, q.as_ref())?;
    Ok(cut)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plain::{Plain, for_types};
    use crate::specimens::{CX, SPECTRA, assert_isometry, assert_small, awkward, scales, with_input, with_spectrum};
    use einsmith_runtime::error::MatrixFault;
    use einsmith_runtime::num_complex::{Complex32, Complex64};
    use fastrand::Rng;

    for_types! {
        rebuilds_every_shape_and_spectrum: [f32], [f64], [Complex32], [Complex64];
        keeps_small_remainders: [f64], [Complex32];
        takes_any_scale_but_no_nan: [f32], [Complex64];
    }

    fn check<T: Element>(a: &Plain, scale: f64) {
        let mut out = Factors::<T>::default();
        let rank = with_input(&a.scaled(scale), |a| qr(CX, a, &mut out)).unwrap().rank;
        let (q, r) = (Plain::of(a.rows, rank, &out.left), Plain::of(rank, a.columns, &out.right).scaled(scale.recip()));
        assert_eq!(rank, a.rows.min(a.columns));
        assert_isometry::<T>(&q);
        assert_small::<T>(&q.times(&r).plus(-1.0, a), a, 0.0);
        for row in 0..rank {
            assert!(r.at(row, row).re >= 0.0 && r.at(row, row).im == 0.0);
            assert!((0..row).all(|column| r.at(row, column) == Complex64::ZERO));
        }
    }

    fn rebuilds_every_shape_and_spectrum<T: Element>() {
        let rng = &mut Rng::with_seed(1);
        for (rows, columns) in [(0, 3), (3, 0), (1, 1), (1, 5), (8, 8), (9, 20), (70, 9), (1100, 2), (36, 35)] {
            check::<T>(&Plain::random::<T>(rng, rows, columns), 1.0);
        }
        SPECTRA.into_iter().for_each(|spectrum| check::<T>(&with_spectrum::<T>(rng, 13, 11, spectrum).0, 1.0));
        awkward(26).iter().for_each(|a| check::<T>(a, 1.0));
    }

    /// `faer`'s own QR would drop the second column's.
    fn keeps_small_remainders<T: Element>() {
        let (rng, size) = (&mut Rng::with_seed(2), 1000.0 * crate::wide::rounding::<T>());
        let parts = Plain::random::<T>(rng, 200, 2);
        check::<T>(&Plain::from_fn(200, 2, |i, j| parts.at(i, 0) + parts.at(i, 1) * size * j as f64), 1.0);
    }

    fn takes_any_scale_but_no_nan<T: Element>() {
        let (mut a, _) = with_spectrum::<T>(&mut Rng::with_seed(3), 9, 7, |place| 0.02f64.powi(place as i32));
        scales::<T>().into_iter().for_each(|scale| check::<T>(&a, scale));
        a.elements[11].re = f64::NAN;
        let found = with_input::<T, _>(&a, |a| qr(CX, a, &mut Factors::default()));
        assert_eq!(found.unwrap_err(), Fault::Matrix(MatrixFault::NotFinite("qr")));
    }
}
