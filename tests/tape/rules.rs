//! The users' own rules, and checkpoints.

use crate::slopes::{REAL, assert_slopes};
use crate::support::{assert_each, real};
use einsmith::{Tape, Var, tensor};
use ndarray::{Array1, Array2, Zip};

fn angle(tape: &Tape, y: &Var<Array1<f64>>, x: &Var<Array1<f64>>) -> Var<Array1<f64>> {
    let value = Zip::from(y.value()).and(x.value()).map_collect(|y, x| y.atan2(*x));
    let (y, x) = (y.clone(), x.clone());
    tape.custom(&(y.clone(), x.clone()), value, move |gradient| {
        let (y, x) = (y.value(), x.value());
        let scale = gradient / (y * y + x * x);
        (&scale * x, -scale * y)
    })
}

#[test]
fn a_rule_differentiates_a_function_of_ones_own() {
    let run = |start: &Array1<f64>| {
        let tape = Tape::new();
        let (x, fixed) = (tape.variable(start.clone()), tape.constant(real(3)));
        let y = tensor!(#![tape(&tape)] [i] = exp(x[i]));
        let loss = tensor!(#![tape(&tape)] angle(&tape, &y, &x)[i] * angle(&tape, &x, &fixed)[i]);
        (*loss.value(), tape.gradients(&loss).of(&x).clone())
    };
    let start = real(3);
    assert_slopes(&start, &run(&start).1, &REAL, |x| run(x).0);
}

#[test]
#[should_panic = "a gradient must have the extents of its `Var`"]
fn a_rule_must_give_gradients_of_the_right_extents() {
    let tape = Tape::new();
    tape.gradients(&tape.custom(&tape.variable(real(3)), 1.0, |_| real(4)));
}

type State = (Var<Array2<f64>>, Var<Array1<f64>>, Var<f64>);

fn step(tape: &Tape, (m, v, total): &State) -> State {
    tensor! {
        #![tape(tape)]
        let next[i] = tanh(m[i,j] * v[j]);
        let total = total + next[i] * v[i];
    }
    (m.clone(), next, total)
}

#[test]
fn checkpoints_give_the_same_gradients() {
    let run = |advance: fn(&Tape, &State) -> State| {
        let tape = Tape::new();
        let m = tape.variable(real((3, 3)));
        let start = (m.clone(), tape.constant(real(3)), tape.constant(0.0));
        let end = (0..4).fold(start, |state, _| advance(&tape, &state));
        tape.gradients(&end.2).of(&m).clone()
    };
    let stored = run(|tape, state| step(tape, &step(tape, state)));
    let nested = run(|tape, state| tape.checkpoint(state, |tape, state| step(tape, &tape.checkpoint(state, step))));
    assert!(stored.iter().all(|slope| slope.abs() > 1e-3));
    assert_each(&nested, &[3, 3], |at| stored[at]);
}

#[test]
fn a_checkpoint_takes_lists_in_which_a_var_repeats() {
    let tape = Tape::new();
    let x = tape.variable(3.0);
    let [product, same] = tape.checkpoint(&vec![x.clone(), x.clone()], |tape, both| {
        let (first, second) = (&both[0], &both[1]);
        [tensor!(#![tape(tape)] first * second), first.clone()]
    });
    assert_eq!(tape.gradients(&tensor!(#![tape(&tape)] product + 10 * same)).of(&x), &16.0);
}
