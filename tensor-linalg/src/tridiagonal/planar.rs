//! Householder's reduction of a Hermitian matrix, in `f64`, with one pass over the matrix for each column.

use super::NEGLIGIBLE;
use super::sweep::{BLOCK, Sweep};
use crate::element::Element;
use crate::input::weight;
use crate::scratch::{Work, lease_zeros};
use crate::vector::vectorised;
use crate::wide::{narrow, widen};
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;
use einsmith_runtime::num_complex::Complex64;
use faer::traits::pulp::Arch;
use std::array::from_fn;

/// A vector or a matrix as its real parts and, if there are two planes, its imaginary ones.
struct Planar<'a, const PLANES: usize>([&'a mut [f64]; PLANES]);

impl<'a, const PLANES: usize> Planar<'a, PLANES> {
    fn take(memory: &mut &'a mut [f64], length: usize) -> Self {
        Self(from_fn(|_| memory.split_off_mut(..length).expect("there is room for every array")))
    }

    #[inline(always)]
    fn get(&self, at: usize) -> Complex64 {
        Complex64::new(self.0[0][at], if PLANES > 1 { self.0[1][at] } else { 0.0 })
    }

    #[inline(always)]
    fn set(&mut self, at: usize, value: Complex64) {
        (0..PLANES).for_each(|plane| self.0[plane][at] = [value.re, value.im][plane]);
    }

    #[inline(always)]
    fn planes(&self) -> [&[f64]; PLANES] {
        self.0.each_ref().map(|plane| &**plane)
    }

    #[inline(always)]
    fn planes_mut(&mut self) -> [&mut [f64]; PLANES] {
        self.0.each_mut().map(|plane| &mut **plane)
    }

    /// Adds `factor * other`, from `start` on.
    #[inline(always)]
    fn add(&mut self, start: usize, factor: Complex64, other: &Self) {
        for plane in 0..PLANES {
            for (part, factor) in
                [(plane, factor.re), (1 - plane, [-factor.im, factor.im][plane])].into_iter().take(PLANES)
            {
                for (element, other) in self.0[plane][start..].iter_mut().zip(&other.0[part][start..]) {
                    *element += factor * other;
                }
            }
        }
    }

    /// The real part of the inner product, from `start` on, which is a whole number of blocks.
    #[inline(always)]
    fn overlap(&self, start: usize, other: &Self) -> f64 {
        let mut sums = [0.0; BLOCK];
        for plane in 0..PLANES {
            let [own, other] = [self, other].map(|vector| vector.0[plane][start..].as_chunks::<BLOCK>().0);
            for (own, other) in own.iter().zip(other) {
                for lane in 0..BLOCK {
                    sums[lane] += own[lane] * other[lane];
                }
            }
        }
        sums.iter().sum()
    }

    #[inline(always)]
    fn clear(&mut self, range: std::ops::Range<usize>) {
        self.0.iter_mut().for_each(|plane| plane[range.clone()].fill(0.0));
    }
}

/// Reads the lower triangle, and leaves in each column the vector of its reflection, or zeros. `band` gets each
/// column's element on the diagonal and the one below it.
pub(super) fn reduce<T: Element, const PLANES: usize>(
    cx: &Context<'_>,
    a: &mut Work<'_, T>,
    band: &mut [[Complex64; 2]],
) -> Result<(), Fault> {
    let side = a.as_ref().nrows();
    let rows = side.next_multiple_of(BLOCK);
    // One more block keeps the planes from a distance that is a power of two.
    let mut memory = lease_zeros(cx, PLANES * (rows * (rows + 5) + BLOCK))?;
    let memory = &mut &mut *memory;
    let mut matrix = Planar::<PLANES>::take(memory, rows * rows + BLOCK);
    let [mut u, mut w, mut v, mut z, mut mirrored] = from_fn(|_| Planar::<PLANES>::take(memory, rows));
    for column in 0..side {
        for (row, &element) in a.column(column).iter().enumerate().skip(column) {
            matrix.set(column * rows + row, widen(element));
        }
        (column / BLOCK * BLOCK..column)
            .for_each(|row| matrix.set(column * rows + row, widen(a.column(row)[column]).conj()));
    }
    // Without this, what is left of a matrix of low rank would sink to subnormal numbers.
    let negligible = NEGLIGIBLE * NEGLIGIBLE * weight(a.as_ref());
    for (column, band) in band.iter_mut().enumerate() {
        let (start, top) = (column + 1, column / BLOCK * BLOCK);
        let tau = vectorised(
            #[inline(always)]
            || {
                (0..PLANES)
                    .for_each(|plane| v.0[plane][top..].copy_from_slice(&matrix.0[plane][column * rows..][top..rows]));
                v.add(top, -w.get(column).conj(), &u);
                v.add(top, -u.get(column).conj(), &w);
                *band = [v.get(column), if start < side { v.get(start) } else { Complex64::ZERO }];
                v.clear(top..side.min(start + 1));
                let (head, tail) = (band[1], v.overlap(top, &v));
                if tail <= negligible {
                    v.clear(top..rows);
                    return 1.0;
                }
                band[1] = -head.phase() * (head.norm_sqr() + tail).sqrt();
                v.set(start, head - band[1]);
                v.overlap(top, &v) / 2.0
            },
        );
        let (vector, length) = (a.column_mut(column), (2.0 * tau).sqrt().recip());
        vector[..start].fill(T::default());
        vector.iter_mut().enumerate().skip(start).for_each(|(row, element)| *element = narrow(v.get(row) * length));

        z.clear(top..rows);
        let (matrix, [z_planes, mirrored_planes]) = (matrix.planes_mut(), [z.planes_mut(), mirrored.planes_mut()]);
        let [u_planes, w_planes, v_planes] = [&u, &w, &v].map(Planar::planes);
        Arch::new().dispatch(Sweep {
            matrix,
            rows,
            start,
            end: side,
            u: u_planes,
            w: w_planes,
            v: v_planes,
            z: z_planes,
            mirrored: mirrored_planes,
        });
        vectorised(
            #[inline(always)]
            || {
                z.add(top, Complex64::ONE, &mirrored);
                z.clear(top..start);
                w.clear(top..rows);
                w.add(top, tau.recip().into(), &z);
                let along = -v.overlap(top, &w) / (2.0 * tau);
                w.add(top, along.into(), &v);
            },
        );
        std::mem::swap(&mut u, &mut v);
    }
    Ok(())
}
