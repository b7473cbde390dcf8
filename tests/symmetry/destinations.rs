//! Statements that write an existing tensor or number.

use crate::check::check;
use crate::dense::assert_close;
use crate::draw::{Real, draws, operands};
use einsmith::tensor;

#[test]
fn each_assignment() {
    check!(a: real(iK), b: real(kJ), c: real(iJ) -> c => c[i,j] = a[i,k] * b[k,j];);
    check!(a: real(iKl), b: real(kJ), c: real(lJi) -> c => c[l,j,i] += a[i,k,l] * b[k,j];);
    check!(a: complex(Ik), b: real(kJ), c: complex(iJ), d: real(Ji) -> c => c[i,j] -= conj(a[i,k]) * b[k,j] - d[j,i];);
    check!(a: real(iK), b: real(kL), d: real(lJ), c: real(Ji) -> c => c[j,i] += a[i,k] * b[k,l] * d[l,j];);
    check!(c: complex(iJk), z: complex_number() -> c => c[i,j,k] *= z;);
    check!(c: real(iJ), a: real(Ji), b: real(iJ) -> c => c[i,j] = a[j,i] + 2 * b[i,j];);
    check!(c: real(iJ), a: real(Ji), b: real(iJ) -> c => c[i,j] -= a[j,i] + 2 * b[i,j];);
}

#[test]
fn a_number_as_the_destination() {
    check!(a: real(iJ), b: real(jI), x: number() -> x => x = a[i,j] * b[j,i];);
    check!(a: real(iJ), b: real(jI), z: complex_number() -> z => z -= a[i,j] * b[j,i] + 1;);
    check!(a: real(iJ), b: real(jI), x: number() -> x => x += x * a[i,j] * b[j,i];);
}

#[test]
fn the_destination_may_be_an_operand() {
    check!(c: real(ii) -> c => c[i,j] = c[j,i];);
    check!(c: complex(iI) -> c => c[i,j] += conj(c[j,i]););
    check!(c: real(iJ), a: real(iI) -> c => c[i,j] = a[i,k] * c[k,j];);
    check!(c: real(iJ), a: real(iI) -> c => c[i,j] = 2 * c[i,j] - a[i,k] * c[k,j];);
    check!(c: real(iJ), a: real(iK), b: real(kJ) -> c => c[i,j] = a[i,k] * b[k,j] - 3 * c[i,j];);
    check!(c: real(iJ), a: real(iK), b: real(kJ) -> c => c[i,j] += c[i,j] / 4 + a[i,k] * b[k,j];);
    check!(c: complex(iJ), z: complex_number() -> c => c[i,j] -= z * c[i,j];);
    check!(c: complex(iJ), v: complex(iJ) -> c => c[i,j] -= conj(v[k,l]) * c[k,l] * v[i,j];);
    check!(c: real(iJ), a: real(k), b: real(K) -> c => c[i,j] = a[k] * c[i,j] * b[k];);
    check!(c: real(iJ), v: vector(j), a: real(iJ) -> c => c[i,j] = c[i,j] * v[j] + a[i,j];);
}

#[test]
fn it_keeps_its_legs_and_total_and_gains_blocks() {
    for mut draw in draws(12) {
        operands!(draw; a: real(iK), b: real(kJ));
        let full: Real<2> = draw.full("iJ");
        let (mut c, product) = (Real::zeros(full.legs().clone(), full.total()), tensor!([i,j] = a[i,k] * b[k,j]));
        tensor! { c[i,j] += a[i,k] * b[k,j]; }
        assert_close(&c, &product);
        tensor! { c[i,j] -= full[i,j]; }
        assert_eq!((c.legs(), c.total(), c.blocks().len()), (full.legs(), full.total(), full.blocks().len()));
        assert_close(&c, &(product.to_dense() - full.to_dense()));
    }
}

#[test]
fn overwriting_does_not_read_it() {
    for mut draw in draws(12) {
        operands!(draw; a: real(iK), b: real(kJ), d: real(iJ));
        let mut c = Real::from_fn(d.legs().clone(), d.total(), |_| f64::NAN);
        tensor! { c[i,j] = a[i,k] * b[k,j] + d[i,j]; }
        assert_close(&c, &tensor!([i,j] = a[i,k] * b[k,j] + d[i,j]));
    }
}

#[test]
fn zero_clears_it() {
    for mut draw in draws(6) {
        operands!(draw; c: real(iJ));
        let before = c.clone();
        tensor! { c[i,j] = 0; }
        assert_eq!((c.legs(), c.total(), c.norm()), (before.legs(), before.total(), 0.0));
    }
}

#[test]
fn a_clone_keeps_its_elements() {
    for mut draw in draws(6) {
        operands!(draw; a: real(iJ));
        let (mut sum, mut copy, before) = (a.clone(), tensor!([i,j] = a[i,j]), a.to_dense());
        tensor! {
            sum[i,j] += a[i,j];
            copy[i,j] = -a[i,j];
        }
        assert_eq!((sum.to_dense(), copy.to_dense(), a.to_dense()), (&before * 2.0, -&before, before));
    }
}
