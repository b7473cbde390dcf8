//! One step of the reduction: a pass over a Hermitian matrix that applies one reflection and prepares the next.
//!
//! Real and imaginary parts lie in planes of their own, so a complex product needs no shuffle.

use faer::traits::pulp::{Simd, WithSimd};

/// Rows come in multiples of this, the most lanes in a vector. Diagonal blocks of this side hold both triangles.
pub(super) const BLOCK: usize = 8;

/// Subtracts `u w† + w u†` from the columns from `start` on, and then adds their product with `v` to `z`.
///
/// Each array is its `PLANES` planes, with `rows` elements for each column. `v` is zero before `start`, and `z` is
/// meaningless there.
pub(super) struct Sweep<'a, const PLANES: usize> {
    pub matrix: [&'a mut [f64]; PLANES],
    pub rows: usize,
    pub start: usize,
    pub end: usize,
    pub u: [&'a [f64]; PLANES],
    pub w: [&'a [f64]; PLANES],
    pub v: [&'a [f64]; PLANES],
    pub z: [&'a mut [f64]; PLANES],
    /// Set to what the upper triangle, outside the diagonal blocks, would add to `z`.
    pub mirrored: [&'a mut [f64]; PLANES],
}

/// `sum + a * b`
#[inline(always)]
fn add_product<S: Simd, const PLANES: usize>(
    simd: S,
    mut sum: [S::f64s; PLANES],
    a: [S::f64s; PLANES],
    b: [S::f64s; PLANES],
) -> [S::f64s; PLANES] {
    sum[0] = simd.mul_add_e_f64s(a[0], b[0], sum[0]);
    if PLANES > 1 {
        sum[0] = simd.negate_mul_add_e_f64s(a[1], b[1], sum[0]);
        sum[1] = simd.mul_add_e_f64s(a[1], b[0], simd.mul_add_e_f64s(a[0], b[1], sum[1]));
    }
    sum
}

/// `sum + conj(a) * b`
#[inline(always)]
fn add_overlap<S: Simd, const PLANES: usize>(
    simd: S,
    mut sum: [S::f64s; PLANES],
    a: [S::f64s; PLANES],
    b: [S::f64s; PLANES],
) -> [S::f64s; PLANES] {
    sum[0] = simd.mul_add_e_f64s(a[0], b[0], sum[0]);
    if PLANES > 1 {
        sum[0] = simd.mul_add_e_f64s(a[1], b[1], sum[0]);
        sum[1] = simd.negate_mul_add_e_f64s(a[1], b[0], simd.mul_add_e_f64s(a[0], b[1], sum[1]));
    }
    sum
}

/// An array with one element for each plane. Closures would be compiled without the CPU's features.
macro_rules! planes {
    (|$plane:ident| $value:expr) => {{
        let first = {
            let $plane = 0;
            $value
        };
        let mut all = [first; PLANES];
        if PLANES > 1 {
            let $plane = 1;
            all[$plane] = $value;
        }
        all
    }};
}

impl<const PLANES: usize> WithSimd for Sweep<'_, PLANES> {
    type Output = ();

    /// Two columns at a time, so that the vectors are loaded half as often.
    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let (rows, block) = (self.rows, S::F64_LANES.max(2));
        for column in (self.start & !1..self.end).step_by(2) {
            let top = column / block * block;
            let length = (rows - top) / S::F64_LANES;
            let u = planes!(|plane| &S::as_simd_f64s(&self.u[plane][top..]).0[..length]);
            let w = planes!(|plane| &S::as_simd_f64s(&self.w[plane][top..]).0[..length]);
            let v = planes!(|plane| &S::as_simd_f64s(&self.v[plane][top..]).0[..length]);
            let z = self.z.each_mut().map(
                #[inline(always)]
                |z| &mut S::as_mut_simd_f64s(&mut z[top..]).0[..length],
            );
            let columns = self.matrix.each_mut().map(
                #[inline(always)]
                |plane| {
                    let (first, second) = plane[column * rows..].split_at_mut(rows);
                    [
                        &mut S::as_mut_simd_f64s(&mut first[top..]).0[..length],
                        &mut S::as_mut_simd_f64s(&mut second[top..]).0[..length],
                    ]
                },
            );
            let zero = [simd.splat_f64s(0.0); PLANES];
            let (mut by_u, mut by_w, mut by_v, mut overlaps) = ([zero; 2], [zero; 2], [zero; 2], [zero; 2]);
            for next in 0..2 {
                const NEGATED_CONJUGATE: [f64; 2] = [-1.0, 1.0];
                by_u[next] = planes!(|plane| simd.splat_f64s(NEGATED_CONJUGATE[plane] * self.w[plane][column + next]));
                by_w[next] = planes!(|plane| simd.splat_f64s(NEGATED_CONJUGATE[plane] * self.u[plane][column + next]));
                by_v[next] = planes!(|plane| simd.splat_f64s(self.v[plane][column + next]));
            }
            macro_rules! rows {
                ($rows:expr, mirrored: $is_mirrored:literal) => {
                    for row in $rows {
                        let mut sum = planes!(|plane| z[plane][row]);
                        for next in 0..2 {
                            let mut element = planes!(|plane| columns[plane][next][row]);
                            element = add_product(simd, element, planes!(|plane| u[plane][row]), by_u[next]);
                            element = add_product(simd, element, planes!(|plane| w[plane][row]), by_w[next]);
                            for plane in 0..PLANES {
                                columns[plane][next][row] = element[plane];
                            }
                            sum = add_product(simd, sum, element, by_v[next]);
                            if $is_mirrored {
                                overlaps[next] =
                                    add_overlap(simd, overlaps[next], element, planes!(|plane| v[plane][row]));
                            }
                        }
                        for plane in 0..PLANES {
                            z[plane][row] = sum[plane];
                        }
                    }
                };
            }
            rows!(0..block / S::F64_LANES, mirrored: false);
            rows!(block / S::F64_LANES..length, mirrored: true);
            for (next, overlap) in overlaps.into_iter().enumerate() {
                for (mirrored, part) in self.mirrored.iter_mut().zip(overlap) {
                    mirrored[column + next] = simd.reduce_sum_f64s(part);
                }
            }
        }
    }
}
