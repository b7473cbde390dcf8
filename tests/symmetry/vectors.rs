//! Vectors along a leg: as factors, as divisors and under functions.

use crate::check::check;
use crate::dense::check_as_dense;

#[test]
fn a_factor_on_an_open_leg() {
    check!(v: vector(k), t: real(kiJ) => [k,i,j] = v[k] * t[k,i,j]);
    check!(v: complex_vector(k), t: real(iKj) => [j,k,i] = t[i,k,j] * conj(v[k]));
    check!(v: vector(i), w: vector(j), t: complex(iJk) => [i,j,k] = v[i] * conj(t[i,j,k]) * w[j]);
    check!(v: vector(i), a: real(iK), b: real(kJ) => [i,j] = v[i] * a[i,k] * b[k,j]);
    check!(v: vector(i), a: real(iK), b: real(J) => [i,j,k] = a[i,k] * v[i] * b[j]);
}

#[test]
fn a_factor_on_a_summed_leg() {
    check!(u: real(iK), s: vector(k), v: real(kJ) => [i,j] = sum[k](u[i,k] * s[k] * v[k,j]));
    check!(u: complex(ijK), s: vector(k) => [i,j,l,m] = sum[k](u[i,j,k] * exp(-s[k]) * conj(u[l,m,k])));
    check!(a: real(kiK), s: vector(k) => [i] = sum[k](a[k,i,k] * s[k]));
    check!(a: real(iK), b: real(kI), s: vector(k), w: vector(i) => sum[i,k](w[i] * a[i,k] * s[k] * s[k] * b[k,i]));
    check!(u: real(iK), s: vector(k), v: real(kL), w: real(lJ)
        => [i,j] = sum[k](v[k,l] * w[l,j] * sqrt(s[k]) * u[i,k]));
}

#[test]
fn a_divisor() {
    check!(v: vector(j), t: complex(iJ) => [i,j] = t[i,j] / v[j]);
    check!(v: vector(j), w: complex_vector(i), t: real(iJk) => [k,j,i] = t[i,j,k] / (v[j] + 1) / w[i]);
    check!(v: vector(j), a: real(iK), b: real(kJ) => [i,j] = a[i,k] * b[k,j] / sqrt(v[j]));
    check!(v: vector(k), a: real(iK), b: real(kJ) => [i,j] = sum[k](b[k,j] * a[i,k] / v[k]));
    check!(v: vector(j), t: real(iJ) -> t => t[i,j] /= v[j];);
    check!(v: vector(i), t: complex(iJ) -> t => t[i,j] *= exp(v[i]););
}

#[test]
fn in_sums() {
    check!(v: vector(i), w: vector(j), a: real(iJ), b: real(Ji) => [i,j] = v[i] * a[i,j] - b[j,i] * sqrt(w[j]));
    check!(v: vector(i), w: vector(j), a: real(iJ) => [i,j] = (v[i] - w[j] + 2) * a[i,j]);
    check!(v: vector(i), a: real(iJ), b: complex(Ij) => [i,j] = v[i] * (a[i,j] + conj(b[i,j])));
    check!(v: vector(i), a: real(iI) => [i,j] = v[i] * a[i,j] - a[i,j] * v[j]);
    check!(v: vector(i), a: complex(iI) => [i,j] = v[i] * a[i,j] + conj(a[j,i]) / v[j]);
    check!(v: vector(i), a: real(iJ), c: real(iJ) -> c => c[i,j] -= a[i,j] / v[i];);
}

#[test]
fn vectors_make_vectors_and_numbers() {
    check!(v: vector(k), w: complex_vector(k) => [k] = v[k] * conj(w[k]) - 2 / v[k] + 1);
    check!(v: vector(k) => [k] = 3 * v[k]);
    check!(v: vector(k), w: vector(k) -> v => v[k] += sqrt(v[k] * w[k]););
    check!(v: vector(k) -> v => v[k] -= 2;);
    check!(v: vector(k), w: complex_vector(k) => v[k] * w[k]);
    check!(v: vector(k) => sum[k](v[k]));
}

#[test]
fn functions_and_reductions_are_those_of_dense_vectors() {
    let clamp = |x: f64| x.clamp(0.7, 1.2);
    check_as_dense!(s: vector(k) => -sum[k](s[k].powi(2) * ln(s[k].powi(2))));
    check_as_dense!(s: vector(k) => [k] = s[k] / sum[l](s[l] * s[l]).sqrt());
    check_as_dense!(s: vector(k), t: real(iK) => [i,k] = t[i,k] * if s[k] > 1.0 { s[k].recip() } else { 0.0 });
    check_as_dense!(s: vector(k), t: complex(kI) => [k,i] = clamp(s[k]) * t[k,i] / max[l](s[l]));
    check_as_dense!(s: vector(k), w: complex_vector(k)
        => [k] = abs(w[k]) * (#k + 1) as f64 + prod[l](s[l]) - min[l](s[l]));
    check_as_dense!(s: vector(k) => argmax[k](s[k]));
    check_as_dense!(s: vector(k) => sum[k]((100 * s[k]) as i32) as f64);
    check_as_dense!(s: vector(k) => let n[k] = (9 * s[k]) as u8; [k] = n[k] as f64);
    check_as_dense!(s: vector(k), w: vector(l) => [k] = sum[l](exp(s[k] * w[l])));
    check_as_dense!(v: vector(i), w: vector(j), t: real(iJ) => [i,j] = t[i,j] / (v[i] + w[j]));
}
