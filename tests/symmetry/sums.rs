//! Sums of terms that store different blocks, and scalars.

use crate::check::check;

#[test]
fn terms_of_one_operand() {
    check!(a: real(iJk), b: real(iJk) => [i,j,k] = a[i,j,k] + b[i,j,k]);
    check!(a: real(iJk), b: complex(kiJ), c: complex(jKI) => [j,k,i] = 2 * a[i,j,k] - b[k,i,j] / 4 + conj(c[j,k,i]));
    check!(a: complex(iI) => [i,j] = (a[i,j] + conj(a[j,i])) / 2);
    check!(a: real(ii) => [i,j] = a[i,j] - a[j,i] * 0.5);
    check!(a: complex(iJ), b: real(iJ), x: number(), z: complex_number() => [i,j] = -(a[i,j] * x - b[i,j]) / z);
}

#[test]
fn terms_that_are_products() {
    check!(a: real(iK), b: real(kJ), c: real(Ji) => [i,j] = a[i,k] * b[k,j] - 3 * c[j,i]);
    check!(a: real(iK), b: real(kJ), c: complex(Lj), d: real(Li) => [i,j] = a[i,k] * b[k,j] + conj(c[k,j]) * d[k,i]);
    check!(a: real(i), b: real(J), c: real(iJ), d: real(kiKJ) => [j,i] = b[j] * a[i] + c[i,j] - d[k,i,k,j]);
    check!(a: real(i), b: real(J), c: real(i), d: real(J) => [i,j] = a[i] * b[j] + d[j] * c[i]);
    check!(a: charged(iI), b: charged(iI) => [i,k] = a[i,j] * b[j,k] - 2 * b[i,j] * a[j,k]);
    check!(a: real(iJ), b: real(jI), c: real(kK), x: number() => a[i,j] * b[j,i] - x * c[k,k] + 1);
}

#[test]
fn sums_in_parentheses() {
    check!(a: real(iK), b: real(Ki), c: real(kJ) => [i,j] = (a[i,k] - 2 * b[k,i]) * c[k,j]);
    check!(a: real(iK), b: real(kJ), c: complex(iJ), d: real(jL) => [l,i] = d[j,l] * (a[i,k] * b[k,j] + c[i,j]));
    check!(a: complex(iK), b: real(iK), c: real(Kj), d: real(Kj) => [i,j] = conj(a[i,k] + b[i,k]) * (c[k,j] - d[k,j]));
    check!(a: real(i), b: real(J), c: real(iJ), d: real(k) => [k,j,i] = d[k] * (c[i,j] + b[j] * a[i]));
    check!(a: real(iK), b: real(kL), c: real(iL), d: real(lJ), e: real(jM)
        => [m,i] = d[l,j] * (a[i,k] * b[k,l] + c[i,l]) * e[j,m]);
    check!(a: complex(iJ), b: complex(iJ) => conj(a[i,j] - b[i,j]) * (a[i,j] - b[i,j]));
}

#[test]
fn a_closed_network_is_a_scalar_of_another() {
    check!(a: real(iJ), b: real(jI), c: real(kL) => [k,l] = a[i,j] * c[k,l] * b[j,i]);
    check!(v: complex(iJ), w: complex(iJ) => [i,j] = w[i,j] - conj(v[k,l]) * w[k,l] * v[i,j]);
    check!(a: complex(ij) => [i,j] = a[i,j] / sqrt(1 + conj(a[k,l]) * a[k,l]));
    check!(a: real(iJ), b: real(jI), c: real(kL) => [l,k] = exp(a[i,j] * b[j,i]) * c[k,l]);
    check!(a: charged(iI), b: real(jK) => [j,k] = exp(a[i,i]) * b[j,k]);
    check!(a: charged(iI) => exp(a[i,i]));
    check!(a: real(iJ), b: complex(jI) => abs(a[i,j] * b[j,i]));
}

#[test]
fn all_axes() {
    check!(a: real(iJk), b: complex(iJk), z: complex_number() => [..] = z * a[..] - b[..] / 2);
    check!(a: complex(iJk) => [..] = conj(a[..]));
    check!(a: complex(iJk), b: complex(iJk) => conj(a[..]) * b[..]);
    check!(a: real(iJk), b: real(iJk), x: number() -> a => a[..] -= x * b[..];);
    check!(a: real(iJk), b: real(iJk) -> a => a[..] = b[..] - 2 * a[..];);
    check!(a: complex(iJ), x: number() -> a => a[..] /= x;);
    check!(a: complex(ij) => [..] = a[..] / sqrt(1 + sum[..](conj(a[..]) * a[..])));
    check!(v: vector(k), w: vector(k) => [..] = sqrt(v[..]) * w[..] + 1);
}
