//! Functions, reductions and indices, against the same formulas on the host.

use crate::support::{as_on_host, assert_same, complex, drawn, real, single, single_complex, upload};
use einsmith::tensor;
use ndarray::array;

#[test]
fn every_built_in_function() {
    macro_rules! check {
        ($($x:expr),*) => {$(
            let (x, power) = ($x, 3);
            as_on_host!(x => tensor!([i] = exp(x[i]) + 2 * ln(x[i] + 2) + 3 * sqrt(x[i] + 2) + 4 * sin(x[i]) + 5 * cos(x[i]) + 6 * tanh(x[i])));
            as_on_host!(x => tensor!([i] = abs(x[i]) + 2 * norm_sqr(x[i]) + 3 * x[i].re + 4 * im(x[i]) + max(re(x[i]), 0.25) + min(im(x[i]), 0.5)));
            as_on_host!(x => tensor!([i] = recip(x[i] - 2) + x[i].powi(power) + (x[i] + 2).powi(-2) + (x[i] + 2).powf(0.7) / (3 - conj(x[i]))));
        )*};
    }
    check!(real(40), complex(40), single(40), single_complex(40));
    let z = complex(40);
    as_on_host!(z => tensor!([i] = sqrt(z[i]) + 2 * ln(z[i])));
}

#[test]
fn infinities_and_nan() {
    let x = array![0.0, -0.0, 1.0, f64::INFINITY, f64::NAN, -1.0, f64::NEG_INFINITY, f64::NAN];
    as_on_host!(x => tensor!([i,j] = max(x[i], x[j])));
    as_on_host!(x => tensor!([i] = if x[i] > 0.0 { ln(x[i]) } else { exp(x[i]) }));
    as_on_host!(x => (tensor!(max[i](x[i])), tensor!(argmax[i](x[i])), tensor!(argmin[i](x[i in ..4]))));
    as_on_host!(x => tensor!([i] = (1e3 * x[i]) as u8));
}

#[test]
fn softmax_and_nearest_centres() {
    let (s, centre) = (real((7, 90)), real((5, 90)));
    as_on_host!(s => tensor! {
        let top[n] = max[j](s[n,j]);
        let e[n,j] = exp(s[n,j] - top[n]);
        [n,j] = e[n,j] / sum[k](e[n,k])
    });
    as_on_host!(s, centre => tensor!([n] = argmin[c](sum[d]((s[n,d] - centre[c,d]).powi(2)))));
}

#[test]
fn ties_go_to_the_first_position() {
    let x = drawn((3, 5000), |random| f64::from(random.u8(..200)));
    as_on_host!(x => (tensor!([n] = argmax[j](x[n,j])), tensor!([j] = argmin[n](x[n,j]))));
}

#[test]
fn labels_conditions_and_casts() {
    let (w, limit) = (real((4, 6)), 2usize);
    as_on_host!(w => tensor!([i,j] = if #j <= #i && #j % 2 == 0 || #i == limit { w[i,j] * (#i + 1) as f64 } else { 7.0 }));
    as_on_host!(w => tensor!([i,j] = (w[i,j] * 9) as i32));
    as_on_host!(w => tensor!([i,j] = w[i,j] as f32));
}

#[test]
fn updates_and_all_axes() {
    let (x, y, v) = (complex((3, 4, 5)), real((3, 4, 5)), real(4));
    as_on_host!(y, v -> x => tensor! { x[..] *= y[..] + 2; x[i,j,k] /= v[j] + 3; x[..] = x[..] * x[..] - y[..]; });
    as_on_host!(x => tensor!([..] = x[..] / sum[..](norm_sqr(x[..])).sqrt()));
}

#[test]
fn symbols_and_small_matrices() {
    let (x, y) = (real((6, 3)), complex((6, 3)));
    as_on_host!(x, y => tensor!([n,i] = #epsilon[i,j,k] * x[n,j] * y[n,k]));
    for side in 1..=4 {
        let f = complex((300, side, side));
        as_on_host!(f => tensor!([n,i,j] = det[k; l](f[n,k,l]) * inv[i; j](f[n,i,j] + 4 * #delta[i,j]) + #delta[i,j]));
    }
}

#[test]
fn shifts_edges_ranges_and_groups() {
    let (x, w, u) = (real((9, 12, 15)), real((14, 9, 2, 5)), real((12, 15)));
    as_on_host!(x, w => tensor!([o,i,j] = w[o,c,p,q] * x[c, i+p, 2*j + q]));
    as_on_host!(x, w => tensor!([o,i,j] = w[o,c,p,q] * x[c, pad(i + p - 1), wrap(j - q)]));
    as_on_host!(x -> u => tensor! { #[interior] u[i,j] = x[{0},i-1,j] - 2 * x[{1},i,j] + x[{2},i,j+1]; });
    as_on_host!(x => tensor!([(j,c),i] = x[c in 2.., i in ..7, j]));
    as_on_host!(u => tensor!(#[extent(k = 3)] [i,j] = max[k](u[i,(j,k)])));
    as_on_host!(w -> u => tensor! { u[c + p, wrap(3 * q + o)] += w[o,c,p,q]; });
}

#[test]
fn gathers_and_scatters() {
    let (x, corners, k) = (real((30, 3)), drawn((400, 4), |random| random.u32(..30)), real((400, 4, 4)));
    as_on_host!(x, corners => tensor!([e,d] = sum[a](x[corners[e,a],d])));
    let forces = real((30, 3));
    as_on_host!(x, corners, k -> forces => tensor! { forces[corners[e,a],d] -= k[e,a,b] * x[corners[e,b],d]; });
    let degree = drawn(30, |random| random.i64(..9));
    as_on_host!(corners -> degree => tensor! { degree[corners[e,a]] += 1; });
}

#[test]
fn positions_that_a_statement_wrote_are_read_afresh() {
    let (x, mut sums) = (real((6, 5)), real(5));
    let (on_x, mut on_sums, mut at) = (upload(&x), upload(&sums), upload(&drawn(6, |_| 0usize)));
    for sign in [1.0, -1.0] {
        tensor! {
            at[n] = argmax[j](sign * on_x[n,j]);
            on_sums[at[n]] += on_x[n,at[n]];
            let best[n] = argmax[j](sign * x[n,j]);
            sums[best[n]] += x[n,best[n]];
        }
    }
    assert_same(&on_sums, &sums);
}
