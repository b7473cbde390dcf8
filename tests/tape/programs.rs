//! Loops, branches, functions and collections around statements.

use crate::slopes::{COMPLEX, REAL, assert_slopes};
use crate::support::{assert_each, assert_near, complex, real, sum};
use einsmith::{Float, Tape, Var, tensor, try_tensor};
use ndarray::{Array1, Array2, array};
use num_complex::Complex64;

#[test]
fn a_power_iteration_is_differentiated_through_its_loop() {
    let (matrix, start, target) = (real((4, 4)), real(4), real(4));
    let by_loops = |m: &Array2<f64>| {
        let end = (0..5).fold(start.clone(), |v, _| {
            let w = Array1::from_shape_fn(4, |i| sum(4, |j| m[[i, j]] * v[j]));
            &w / sum(4, |k| w[k] * w[k]).sqrt()
        });
        sum(4, |i| end[i] * target[i])
    };
    let tape = Tape::new();
    let m = tape.variable(matrix.clone());
    let mut v = tape.constant(start.clone());
    for _ in 0..5 {
        v = tensor! {
            #![tape(&tape)]
            let w[i] = m[i,j] * v[j];
            [i] = w[i] / sum[k](w[k] * w[k]).sqrt()
        };
    }
    let loss = tensor!(#![tape(&tape)] v[i] * target[i]);
    assert_near(*loss.value(), by_loops(&matrix));
    let gradients = tape.gradients(&loss);
    assert_slopes(&matrix, gradients.of(&m), &REAL, by_loops);
    assert_eq!((gradients.of(&v), gradients.of(&loss)), (&target, &1.0));
}

fn overlap<T: Float>(tape: &Tape, sites: &[Var<Array2<T>>], scale: &Var<T::Real>) -> Var<T> {
    let mut product = sites[0].clone();
    for (place, site) in sites.iter().enumerate().skip(1) {
        product = if place % 2 == 0 {
            tensor!(#![tape(tape)] [i,k] = scale * product[i,j] * site[j,k])
        } else {
            tensor!(#[tape(tape)] [i,k] = product[i,j] * conj(site[k,j]) / scale.sqrt())
        };
    }
    tensor!(#![tape(tape)] product[i,j] * sites[0][j,i])
}

#[test]
fn generic_functions_take_collections_of_vars() {
    let run = |first: &Array2<Complex64>, scale| {
        let tape = Tape::new();
        let sites = [first.clone(), complex((4, 3)), complex((4, 3))].map(|site| tape.variable(site));
        let scale = tape.variable(scale);
        let loss = overlap(&tape, &sites, &scale);
        let gradients = tape.gradients(&loss);
        (loss.value().re, gradients.of(&sites[0]).clone(), *gradients.of(&scale))
    };
    let first = complex((3, 3));
    let (value, d_first, d_scale) = run(&first, 4.0);
    assert_slopes(&first, &d_first, &COMPLEX, |first| run(first, 4.0).0);
    assert_near(d_scale, value / 8.0);
}

#[test]
fn a_seed_starts_from_an_array() {
    let (a, b, seed) = (complex((2, 3)), complex((3, 4)), complex((4, 2)).reversed_axes());
    let tape = Tape::new();
    let x = tape.variable(a);
    let y = tensor!(#![tape(&tape)] [i,k] = x[i,j] * b[j,k]);
    // A second pass starts afresh.
    for _ in 0..2 {
        let gradients = tape.gradients_from(&y, &seed);
        assert_each(gradients.of(&x), &[2, 3], |(i, j)| sum(4, |k| seed[[i, k]] * b[[j, k]].conj()));
    }
}

#[test]
fn what_the_loss_does_not_depend_on_has_a_gradient_of_zeros() {
    let tape = Tape::new();
    let (x, unused, fixed) = (tape.variable(real(3)), tape.variable(real((2, 5))), tape.constant(real(3)));
    let aside = tensor!(#![tape(&tape)] [j] = sum[i](ln(0 * unused[i,j])));
    let (loss, constant) = (tensor!(#![tape(&tape)] x[i] * fixed[i]), tensor!(#![tape(&tape)] fixed[i] * fixed[i]));
    let gradients = tape.gradients(&loss);
    let later: Vec<_> = (0..40).map(|_| tape.variable([1.0, 2.0])).collect();
    assert_eq!((gradients.of(&unused), gradients.of(&aside)), (&Array2::zeros((2, 5)), &Array1::zeros(5)));
    assert_eq!((gradients.of(&fixed), gradients.of(&later[39])), (&Array1::zeros(3), &[0.0; 2]));
    assert_eq!((gradients.of(&x), tape.gradients(&constant).of(&x)), (fixed.value(), &Array1::zeros(3)));
}

#[test]
fn a_value_is_a_constant() {
    let tape = Tape::new();
    let (x, c) = (tape.variable(array![1.0, 2.0]), tape.variable(3.0));
    let loss = tensor!(#![tape(&tape)] c.value() * x[i] * x.value()[i] + c);
    let gradients = tape.gradients(&loss);
    assert_eq!((gradients.of(&x), gradients.of(&c)), (&array![3.0, 6.0], &1.0));
    assert_eq!(tensor!(c.value() * x.value()[i] * x.value()[i]), 15.0);
}

#[test]
fn a_long_tape_needs_no_deep_stack() {
    let tape = Tape::new();
    let start = tape.variable(1.0);
    let end = (0..50_000).fold(start.clone(), |x, _| tensor!(#![tape(&tape)] x + start));
    assert_eq!((end.value(), tape.gradients(&end).of(&start)), (&50_001.0, &50_001.0));
}

#[test]
fn a_var_of_another_tape_is_refused() {
    let (tape, other) = (Tape::new(), Tape::new());
    let (x, y, c) = (tape.variable(real(2)), other.constant(real(2)), other.variable(1.0));
    let message = |error: einsmith::Error| error.to_string();
    assert_eq!(message(try_tensor!(#![tape(&tape)] x[i] * y[i]).unwrap_err()), "`y` is a `Var` of another tape");
    assert_eq!(message(try_tensor!(#![tape(&tape)] [i] = c * x[i]).unwrap_err()), "`c` is a `Var` of another tape");
    let loss = try_tensor!(#![tape(&tape)] x[i] * x[j] * x[i] * x[j]).unwrap();
    let refusals: [&dyn Fn(); 4] = [
        &|| _ = tape.gradients(&c),
        &|| _ = tape.gradients(&loss).of(&y),
        &|| _ = tape.custom(&y, 1.0, |_| real(2)),
        &|| _ = tape.checkpoint(&x, |_, _| Tape::new().variable(1.0)),
    ];
    for refusal in refusals {
        let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(refusal)).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"this `Var` belongs to another tape"));
    }
}

#[test]
#[should_panic = "the seed must have the extents of the result"]
fn a_seed_of_other_extents_is_refused() {
    let tape = Tape::new();
    tape.gradients_from(&tape.variable(real((2, 3))), &real((1, 3)));
}
