//! `grad!`, on bosons and on fermions.

use crate::dense::assert_close;
use crate::draw::{draws, operands};
use crate::slopes::check_slopes;
use einsmith::{Truncation, grad, tensor};

#[test]
fn of_products() {
    check_slopes!(grad; a: real(iJ), b: real(Ij) => a[i,j] * b[i,j]);
    check_slopes!(grad; a: complex(iJk) => conj(a[i,j,k]) * a[i,j,k]);
    check_slopes!(grad; a: complex(iJm), b: real(jK), c: complex(mKi), z: complex_number()
        => z * a[i,j,m] * b[j,k] * conj(c[m,k,i]));
    check_slopes!(grad; a: complex(iJ), b: complex(jK), c: real(kL), d: complex(iL)
        => conj(a[i,j] * b[j,k]) * conj(c[k,l]) * d[i,l]);
    check_slopes!(grad; a: real(i), b: real(j), c: real(I), d: real(J) => (a[i] * b[j]) * (c[i] * d[j]));
}

#[test]
fn of_traces() {
    check_slopes!(grad; a: real(iI) => a[i,i]);
    check_slopes!(grad; a: complex(Kiljk), b: complex(LIJ) => b[l,i,j] * a[k,i,l,j,k]);
    check_slopes!(grad; a: complex(iJkIj), b: real(k) => conj(a[i,j,k,i,j]) * b[k]);
    check_slopes!(grad; a: complex(iJ), b: real(jI) => let p[i,k] = a[i,j] * b[j,k]; p[i,i]);
}

#[test]
fn of_sums_and_lets() {
    check_slopes!(grad; a: complex(iJ), b: real(Ji), c: real(jI) => (a[i,j] - 2 * b[j,i]) * c[j,i]);
    check_slopes!(grad; a: real(iK), x: complex(kJ), b: complex(iJ)
        => let r[j,i] = a[i,k] * x[k,j] - b[i,j]; conj(r[j,i]) * r[j,i]);
    check_slopes!(grad; a: real(iK), b: real(kJ), c: real(iJ), d: real(jI) => d[j,i] * (a[i,k] * b[k,j] + c[i,j]));
    check_slopes!(grad; x: complex(ij), h: real(iI) => conj(x[i,j]) * h[i,k] * x[k,j] / (1 + conj(x[l,m]) * x[l,m]));
    check_slopes!(grad; a: complex(iJ), b: complex(jI) => let n = a[i,j] * b[j,i]; abs(n + 3) * n);
}

#[test]
fn of_groups_and_all_axes() {
    check_slopes!(grad; t: complex(aSb), u: real(BAs) => let g[b,(s,a)] = t[a,s,b]; g[b,(s,a)] * u[b,a,s]);
    check_slopes!(grad; t: complex(aSb) => let g[(b,a),s] = t[a,s,b]; conj(g[m,s]) * g[m,s]);
    check_slopes!(grad; a: complex(iJk), b: real(iJk) => let d[..] = a[..] - 2 * b[..]; conj(d[..]) * a[..]);
}

#[test]
fn of_vectors() {
    check_slopes!(grad; a: real(iK), s: vector(k), b: complex(kI) => sum[k](a[i,k] * s[k] * b[k,i]));
    check_slopes!(grad; a: complex(iK), s: complex_vector(k), b: real(iK)
        => let c[i,k] = conj(a[i,k]) / s[k].sqrt(); b[i,k] * c[i,k]);
    check_slopes!(grad; a: real(iJ), b: real(Ji), v: vector(i), c: real(Ij)
        => let d[i,j] = exp(v[i]) * a[i,j] - b[j,i]; c[i,j] * d[i,j]);
    check_slopes!(grad; s: vector(k), x: number() => sum[k](s[k] * ln(x * s[k])) + max[k](s[k]));
    check_slopes!(grad; s: vector(k), t: complex(kI)
        => let n[k,i] = t[k,i] * s[k] / min[l](s[l]); conj(t[k,i]) * n[k,i] * prod[l](s[l]));
}

#[test]
fn of_factorisations() {
    let keep = Truncation::rank(2);
    check_slopes!(grad; t: filled(aSb) => let (_[a,s,k], sv[k], _[k,b]) = svd(t[a,s,b]); sum[k](sv[k].powi(3)));
    check_slopes!(grad; t: filled(aSb), w: complex(AsB)
        => let (u[s,k,a], sv[k], v[b,k], lost) = svd(t[a,s,b], keep); sum[k](w[a,s,b] * u[s,k,a] * sv[k].sqrt() * v[b,k]) + lost);
    check_slopes!(grad; t: filled(aSb), w: complex(AsB), o: real(bB)
        => let (q[a,s,k], r[k,b]) = qr(t[a,s,b]); w[a,s,b] * q[a,s,k] * r[k,c] * o[b,c] + conj(r[k,b]) * r[k,b]);
    check_slopes!(grad; h: filled(aSAs), w: complex(AsaS)
        => let (e[k], x[a,s,k]) = eigh[a,s; b,t](h[a,s,b,t]); sum[k](x[a,s,k] * exp(e[k]) * conj(x[b,t,k])) * w[a,s,b,t]);
}

#[test]
fn of_matrix_functions() {
    check_slopes!(grad; h: complex(sTSt), w: complex(StsT) => expm[s,t; p,q](h[s,t,p,q]) * w[s,t,p,q]);
    check_slopes!(grad; h: real(Ii), w: real(iI) => let g[i,j] = expm[i; j](h[i,j]); inv[i; j](g[i,j]) * w[i,j]);
    check_slopes!(grad; h: complex(sTSt) => det[s,t; p,q](h[s,t,p,q]));
}

#[test]
fn a_gradient_has_the_legs_and_the_total_of_its_variable() {
    for mut draw in draws(12) {
        operands!(draw; a: complex(iJ), b: complex(jI), other_total: charged(jI));
        let (loss, da, db) = grad!(a[i,j] * other_total[j,i] + 0 * b[j,i] * a[i,j]; a, b);
        assert_close(&loss, &tensor!(a[i,j] * other_total[j,i]));
        assert_eq!(
            (da.legs(), da.total(), db.legs(), db.total(), db.norm()),
            (a.legs(), a.total(), b.legs(), b.total(), 0.0)
        );
        tensor! { a[..] -= 0.1 * da[..]; }
    }
}

/// The terms with `d` are zero wherever its total differs from that of `c`, whether they come first or last.
#[test]
fn a_let_in_a_network_whose_total_is_not_zero() {
    check_slopes!(grad; a: real(iK), b: real(kJ), c: real(jI), d: charged(jI)
        => let p[i,j] = a[i,k] * b[k,j]; p[i,j] * d[j,i] + p[i,j] * c[j,i] + 2 * p[i,j] * d[j,i]);
    check_slopes!(grad; a: complex(iJ), c: real(jI), d: charged(jI)
        => let p[..] = 2 * a[..]; p[i,j] * d[j,i] + p[i,j] * c[j,i] + 2 * p[i,j] * d[j,i]);
    check_slopes!(grad; a: real(iJ), d: charged(jI), s: vector(k), x: number()
        => let v[k] = s[k] * a[i,j] * d[j,i]; let w[k] = x * exp(v[k]); sum[k](w[k] * s[k]));
}
