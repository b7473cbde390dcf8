//! Gradients of whole programs.

use crate::dense::assert_close;
use crate::draw::{Complex, draws, operands};
use crate::slopes::check_slopes;
use einsmith::{Tape, Truncation, Var, grad, tensor};

#[test]
fn of_products_and_sums() {
    check_slopes!(tape; a: complex(iJm), b: real(jK), c: complex(mKi), z: complex_number()
        => let x[k,m,i] = a[i,j,m] * b[j,k]; z * conj(c[m,k,i]) * x[k,m,i]);
    check_slopes!(tape; a: real(iK), b: real(kJ), c: real(iJ), d: real(jlIL)
        => d[j,l,i,l] * (a[i,k] * b[k,j] - c[i,j]));
    check_slopes!(tape; t: complex(aSb), u: real(aSb)
        => let d[..] = t[..] + u[..]; let g[(b,a),s] = d[a,s,b]; conj(g[m,s]) * g[m,s]);
    check_slopes!(tape; a: real(iJ), v: vector(j), b: complex(jI)
        => let w[j] = sqrt(v[j]); let c[j,i] = a[i,j] / w[j]; c[j,i] * b[j,i]);
    check_slopes!(tape; a: complex(iJ), b: real(jI) => let p[i,k] = a[i,j] * b[j,k]; p[i,i]);
    check_slopes!(tape; a: real(iK), b: real(kJ), c: real(jI), d: charged(jI)
        => let p[i,j] = a[i,k] * b[k,j]; p[i,j] * d[j,i] + p[i,j] * c[j,i] + 2 * p[i,j] * d[j,i]);
}

#[test]
fn of_factorisations_and_functions() {
    let keep = Truncation::rank(2);
    check_slopes!(tape; t: filled(aSb), w: complex(AsB)
        => let (u[s,a,k], sv[k], v[k,b], lost) = svd(t[a,s,b], keep); sum[k](u[s,a,k] * sv[k] * v[k,b]) * w[a,s,b] + lost);
    check_slopes!(tape; h: complex(iI), x: complex(iJ)
        => let y[i,j] = expm[i; k](h[i,k]) * x[k,j]; conj(x[i,j]) * y[i,j]);
}

fn step(tape: &Tape, m: &Var<Complex<2>>, x: &Var<Complex<2>>) -> Var<Complex<2>> {
    tensor!(#![tape(tape)] [i,j] = m[i,k] * x[k,j])
}

#[test]
fn loops_constants_and_checkpoints() {
    for mut draw in draws(12) {
        operands!(draw; m: complex(iI), x: complex(iJ), w: complex(jI));
        let (loss, expected) = grad!(w[j,i] * m[i,k] * m[k,l] * x[l,j]; m);

        let tape = Tape::new();
        let (variable, constant) = (tape.variable(m), tape.constant(x));
        let once = step(&tape, &variable, &constant);
        let twice = tape.checkpoint(&(variable.clone(), once), |tape, (m, x)| step(tape, m, x));
        let taped = tensor!(#![tape(&tape)] w[j,i] * twice[i,j]);
        let gradients = tape.gradients(&taped);
        assert_close(taped.value(), &loss);
        assert_close(gradients.of(&variable), &expected);
        assert_eq!((gradients.of(&constant).legs(), gradients.of(&constant).norm()), (constant.value().legs(), 0.0));
    }
}

#[test]
fn a_seed_meets_the_result_as_in_inner() {
    for mut draw in draws(12) {
        operands!(draw; m: complex(iI), x: complex(iJ), seed: complex(iJ), direction: complex(iJ));
        let (tape, expected) = (Tape::new(), seed.inner(&tensor!([i,j] = m[i,k] * direction[k,j])));
        let x = tape.variable(x);
        let y = step(&tape, &tape.constant(m), &x);
        assert_close(&tape.gradients_from(&y, &seed).of(&x).inner(&direction), &expected);
    }
}
