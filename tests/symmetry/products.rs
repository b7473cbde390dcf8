//! Products, traces and permutations, of bosons and of fermions.

use crate::check::check;

#[test]
fn permutations() {
    check!(a: real(iJ) => [i,j] = a[i,j]);
    check!(a: real(iJk) => [k,i,j] = a[i,j,k]);
    check!(a: complex(iJKl) => [l,j,i,k] = -2 * a[i,j,k,l]);
    check!(a: complex(iJk) => [i,j,k] = conj(a[i,j,k]));
    check!(a: real(iJk) => [j,k,i] = conj(a[i,j,k]) / 3);
    check!(a: real(iJkLmNo) => [o,i,n,k,j,m,l] = a[i,j,k,l,m,n,o]);
}

#[test]
fn traces() {
    check!(a: real(iI) => a[i,i]);
    check!(a: complex(Iji) => [j] = a[i,j,i]);
    check!(a: complex(iJkIj) => [k] = conj(a[i,j,k,i,j]));
    check!(a: real(kiJKl), b: real(Lmj) => [m,i] = a[k,i,j,k,l] * b[l,m,j]);
    check!(a: real(iKk), b: complex(lJL) => [j,i] = a[i,k,k] * conj(b[l,j,l]));
}

#[test]
fn two_factors() {
    check!(a: real(iK), b: real(kJ) => [i,j] = a[i,k] * b[k,j]);
    check!(a: real(kiL), b: real(jlK) => [j,i] = a[k,i,l] * b[j,l,k]);
    check!(a: real(iJ), b: real(Kl) => [k,i,l,j] = a[i,j] * b[k,l]);
    check!(a: real(iKj), b: real(k) => [j,i] = a[i,k,j] * b[k]);
    check!(a: complex(ikJ), b: complex(lkM) => [m,i,l,j] = conj(a[i,k,j]) * b[l,k,m]);
    check!(a: charged(iI) => [i,k] = a[i,j] * a[j,k]);
    check!(a: charged(iI), b: charged(iI) => [i,k] = b[j,k] * conj(a[j,i]));
}

#[test]
fn three_to_five_factors() {
    check!(a: real(iJ), b: real(jKm), c: real(kL) => [l,m,i] = a[i,j] * b[j,k,m] * c[k,l]);
    check!(e: complex(awA), t: complex(asB), o: real(WsSv)
        => [d,v,c] = e[a,w,b] * t[b,s,c] * o[w,r,s,v] * conj(t[a,r,d]));
    check!(l: real(aXC), t: real(cpqD), w: real(xYsP), v: real(yZtQ), r: real(Bzd)
        => [a,s,t,b] = l[a,x,c] * t[c,p,q,d] * w[x,y,s,p] * v[y,z,t,q] * r[b,z,d]);
    check!(a: real(iK), b: real(j), c: real(kL) => [j,l,i] = a[i,k] * b[j] * c[k,l]);
    check!(a: real(iK), b: real(kLm), c: real(lJ) => [-1,-2,-3] = a[-2,2] * b[2,1,-3] * c[1,-1]);
}

#[test]
fn full_contractions_are_numbers() {
    check!(a: real(iJ), b: real(Ij) => a[i,j] * b[i,j]);
    check!(a: complex(iJk) => conj(a[i,j,k]) * a[i,j,k]);
    check!(a: complex(iJ), o: real(iI) => conj(a[k,j]) * o[k,i] * a[i,j]);
    check!(a: real(iJm), b: real(jK), c: complex(MkL), d: real(lI) => 2 * a[i,j,m] * b[j,k] * c[m,k,l] * d[l,i]);
    check!(a: charged(iI), b: charged(iI) => a[i,j] * b[j,i] + conj(b[i,j]) * b[i,j]);
}

#[test]
fn a_tensor_may_have_no_legs() {
    check!(z: complex(), a: real(iJ) => [j,i] = conj(z[]) * a[i,j]);
    check!(z: real(), y: complex() => z[] * y[]);
    check!(a: real(iJ), b: real(jI), z: real() -> z => z[] += a[i,j] * b[j,i];);
}

#[test]
fn real_mixes_with_complex() {
    check!(a: real(iK), b: complex(kJ) => [j,i] = a[i,k] * b[k,j]);
    check!(a: complex(IkL), b: real(kJ) => [j,i,l] = conj(a[i,k,l]) * b[k,j]);
    check!(a: real(iK), b: real(kJ), z: complex_number() => [i,j] = z * a[i,k] * b[k,j]);
    check!(a: real(iK), b: real(kL), c: complex(lJ), z: complex_number() => [i,j] = conj(z) * a[i,k] * b[k,l] * c[l,j]);
    check!(a: real(iK), b: real(kJ), c: complex(Ji) -> c => c[j,i] = a[i,k] * b[k,j];);
}

#[test]
fn single_precision() {
    check!(a: single(iKl), b: single(JkL) => [j,i] = 0.5 * a[i,k,l] * b[j,k,l] + a[i,m,n] * b[j,m,n]);
    check!(a: single(iK), b: single_complex(Kj) => [j,i] = a[i,k] * conj(b[k,j]));
    check!(a: single(iJ) => conj(a[i,j]) * a[i,j]);
}

#[test]
fn every_order_gives_the_same() {
    macro_rules! in_orders {
        ($a:ident $b:ident $c:ident $d:ident: $({ $($statement:tt)* })*) => {$(
            check!($a: real(iJm), $b: real(jK), $c: real(MkL), $d: real(lN) => $($statement)*);
        )*};
    }
    in_orders! {
        a b c d:
        { [n,i] = ((a[i,j,m] * b[j,k]) * c[m,k,l]) * d[l,n] }
        { [n,i] = a[i,j,m] * (b[j,k] * c[m,k,l]) * d[l,n] }
        { [n,i] = (d[l,n] * a[i,j,m]) * (c[m,k,l] * b[j,k]) }
        { #[order(m, l, j, k)] [n,i] = a[i,j,m] * b[j,k] * c[m,k,l] * d[l,n] }
        { #[order(l, j, k, m)] [n,i] = b[j,k] * d[l,n] * a[i,j,m] * c[m,k,l] }
        { #[sizes(j = 2, _ = chi)] [n,i] = c[m,k,l] * a[i,j,m] * d[l,n] * b[j,k] }
        { let x[k,l,j,i] = a[i,j,m] * c[m,k,l]; let y[n,k,j,l] = b[j,k] * d[l,n]; [n,i] = x[k,l,j,i] * y[n,k,j,l] }
    }
}

#[test]
fn conj_of_a_product_is_its_adjoint() {
    check!(a: complex(iK), b: complex(kJ) => [i,j] = conj(a[i,k] * b[k,j]));
    check!(a: complex(iK), b: real(kL), c: complex(jL) => [i,j] = conj(a[i,k] * b[k,l]) * c[j,l]);
    check!(a: complex(iK), b: complex(Lk), c: complex(Lj) => [i,j] = conj(a[i,k] * conj(c[l,j] * conj(b[l,k]))));
}
