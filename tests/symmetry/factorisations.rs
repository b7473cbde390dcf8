//! `svd`, `qr` and `eigh`, against the dense ones and by multiplying back.

use crate::dense::assert_close;
use crate::draw::{Complex, Mixed, bosons, draws, operands};
use crate::reference::ToModel;
use einsmith::symmetry::{BlockTensor, Charge, Leg, U1};
use einsmith::{Truncation, tensor, try_tensor};
use ndarray::{Array1, Array2};
use num_complex::Complex64;

/// The values that are not zero, from the largest down.
fn sorted<'a>(values: impl IntoIterator<Item = &'a f64>) -> Array1<f64> {
    let mut values = Vec::from_iter(values.into_iter().copied().filter(|value| value.abs() > 1e-9));
    values.sort_by(|first, second| second.total_cmp(first));
    values.into()
}

/// Checks that it has orthonormal columns along its last leg, which is a bra, and no charge.
#[track_caller]
fn assert_isometry(u: &Complex<3>) {
    assert_eq!((u.total(), u.legs()[2].is_ket()), (Mixed::ZERO, false));
    let (dense, _) = (u.to_dense(), u.model());
    assert_close(&tensor!([k,l] = conj(dense[a,s,k]) * dense[a,s,l]), &Array2::<f64>::eye(dense.dim().2));
}

#[test]
fn svd_multiplies_back_and_has_the_dense_values() {
    for mut draw in draws(36) {
        operands!(draw; t: complex(aTSb));
        tensor! {
            let (u[a,s,k], sv[k], v[k,b,t]) = svd(t[a,t,s,b]);
            let back[a,t,s,b] = sum[k](u[a,s,k] * sv[k] * v[k,b,t]);
            let permuted[a,s,b,t] = t[a,t,s,b];
            let (_[a,s,k], dense[k], _[k,b,t]) = svd(permuted.to_dense()[a,s,b,t]);
        }
        assert_close(&back, &t);
        assert_close(&sorted(&*sv), &sorted(&dense));
        assert_isometry(&u);
        assert_eq!((v.total(), &v.legs()[0], &sv.leg()), (t.total(), &u.legs()[2].dual(), &v.legs()[0]));
    }
}

#[test]
fn results_have_their_legs_in_the_order_written() {
    for mut draw in draws(18) {
        operands!(draw; a: real(iKs), b: complex(jKT));
        tensor! {
            let whole[i,s,j,t] = a[i,k,s] * conj(b[j,k,t]);
            let (u[t,k,i], sv[k], v[(j,s),k]) = svd(a[i,m,s] * conj(b[j,m,t]));
            let back[i,s,j,t] = sum[k](u[t,k,i] * sv[k] * v[(j,s),k]);
        }
        assert_close(&back, &whole);
    }
}

#[test]
fn qr_and_lq_multiply_back() {
    for mut draw in draws(36) {
        operands!(draw; t: complex(aSb));
        tensor! {
            let (q[a,s,k], r[k,b]) = qr(t[a,s,b]);
            let (p[k,s,b], l[a,k]) = qr(t[a,s,b]);
        }
        assert_close(&tensor!([a,s,b] = q[a,s,k] * r[k,b]), &t);
        assert_close(&tensor!([a,s,b] = l[a,k] * p[k,s,b]), &t);
        assert_isometry(&q);
        assert_isometry(&tensor!([s,b,k] = p[k,s,b]));
        assert_eq!((r.total(), l.total()), (t.total(), t.total()));
    }
}

#[test]
fn eigh_gives_the_hermitian_part() {
    for mut draw in draws(36) {
        operands!(draw; h: complex(aSAs));
        tensor! {
            let (w[k], x[a,s,k]) = eigh[a,s; b,t](h[a,s,b,t]);
            let back[a,s,b,t] = sum[k](x[a,s,k] * w[k] * conj(x[b,t,k]));
            let hermitian[a,s,b,t] = (h[a,s,b,t] + conj(h[b,t,a,s])) / 2;
        }
        assert_close(&back, &hermitian);
        assert_isometry(&x);
        assert_eq!(w.len(), h.legs()[0].extent() * h.legs()[1].extent());
    }
    for mut draw in bosons(12) {
        operands!(draw; h: real(aSAs));
        let (w, _) = tensor!(([k], [a,s,k]) = eigh[a,s; b,t](h[a,s,b,t]));
        let (dense, _) = tensor!(([k], [a,s,k]) = eigh[a,s; b,t](h.to_dense()[a,s,b,t]));
        assert_close(&sorted(&*w), &sorted(&dense));
    }
}

#[test]
fn eigenvectors_of_an_operator_on_kets_solve_its_equation() {
    for mut draw in draws(18) {
        operands!(draw; t: complex(asB));
        tensor! {
            let density[a,s,c,r] = t[a,s,b] * conj(t[c,r,b]);
            let (w[k], x[a,s,k]) = eigh[a,s; c,r](density[a,s,c,r]);
        }
        assert_close(&tensor!([a,s,k] = density[a,s,c,r] * x[c,r,k]), &tensor!([a,s,k] = x[a,s,k] * w[k]));
        assert_close(&w.iter().sum::<f64>(), &t.norm().powi(2));
    }
}

#[test]
fn truncation_is_over_all_sectors_at_once() {
    let rules =
        [Truncation::rank(1), Truncation::rank(3), Truncation::ALL.cutoff(0.1), Truncation::rank(4).cutoff(0.02)];
    for (mut draw, keep) in draws(48).zip(rules.into_iter().cycle().skip(1)) {
        let (t, h): (Complex<3>, Complex<2>) = (draw.full("aSb"), draw.full("aA"));
        tensor! {
            let (u[a,s,k], sv[k], v[k,b], lost) = svd(t[a,s,b], keep);
            let (x[a,s,k], dense[k], y[k,b], dense_lost) = svd(t.to_dense()[a,s,b], keep);
        }
        assert_close(
            &tensor!([a,s,b] = sum[k](u[a,s,k] * sv[k] * v[k,b])),
            &tensor!([a,s,b] = sum[k](x[a,s,k] * dense[k] * y[k,b])),
        );
        assert_close(&sorted(&*sv), &sorted(&dense));
        assert_close(&lost, &dense_lost);
        assert_isometry(&u);
        tensor! {
            let (w[k], _[a,k], lost) = eigh[a; b](h[a,b], keep);
            let (dense[k], _[a,k], dense_lost) = eigh[a; b](h.to_dense()[a,b], keep);
        }
        assert_close(&sorted(&*w), &sorted(&dense));
        assert_close(&lost, &dense_lost);
    }
}

/// With one value in each sector.
fn diagonal(values: &[f64]) -> BlockTensor<f64, U1, 2> {
    let leg = Leg::new((0..values.len()).map(|charge| (U1(charge as i32), 1)));
    BlockTensor::from_fn([leg.clone(), leg.dual()], U1(0), |[i, _]| values[i])
}

#[test]
fn a_multiplet_may_span_sectors() {
    let t = diagonal(&[1.0, 3.0, -2.0, 2.0]);
    let kept = |keep| tensor!(([i,k], [k], [k,j]) = svd(t[i,j], keep)).1;
    assert_eq!(kept(Truncation::rank(2)).len(), 2);
    assert_eq!(kept(Truncation::rank(2).whole_multiplets(1e-9)).leg().sectors(), [(U1(1), 1)]);
    assert_eq!(*kept(Truncation::rank(3).whole_multiplets(1e-9)), [3.0, 2.0, 2.0]);
    assert_eq!(*kept(Truncation::ALL.cutoff(2.0)), [3.0]);
}

#[test]
fn extreme_arguments() {
    for scale in [1e-300, 1e300] {
        let (_, values, _, lost) =
            tensor!(([i,k], [k], [k,j], []) = svd(diagonal(&[3.0 * scale, 4.0 * scale])[i,j], Truncation::rank(1)));
        assert_close(&Complex64::new(values[0] / scale, lost), &Complex64::new(4.0, 0.36));
    }
    let t = diagonal(&[1.0, f64::NAN]);
    assert!(try_tensor!(([i,k], [k], [k,j]) = svd(t[i,j])).is_err());
    assert!(try_tensor!(([i,k], [k,j]) = qr(t[i,j])).is_err());
    assert!(try_tensor!(([k], [i,k]) = eigh[i; j](t[i,j])).is_err());
}

#[test]
fn a_chain_of_factorisations_keeps_the_state() {
    for mut draw in draws(18) {
        operands!(draw; t: real(astB));
        tensor! {
            let (first[a,k], rest[k,s,t,b]) = qr(t[a,s,t,b]);
            let (second[k,s,l], sv[l], third[l,t,b]) = svd(rest[k,s,t,b]);
            let centre[k,s,l] = second[k,s,l] * sv[l];
            let (second[m,s,l], weights[k,m]) = qr(centre[k,s,l]);
        }
        assert_close(&tensor!([a,s,t,b] = first[a,k] * weights[k,m] * second[m,s,l] * third[l,t,b]), &t);
    }
}
