//! The types that a `Var` holds, and the constants beside it.

use crate::slopes::{REAL, check};
use crate::support::{assert_each, assert_near, complex, real, sum};
use einsmith::{Tape, Workspace, backend, tensor};
use ndarray::{Array1, Array2, ArrayD, array, s};
use num_complex::Complex64;

#[test]
fn a_gradient_has_its_variables_type() {
    let tape = Tape::new();
    let (nested, list) = (tape.variable([[1.0, 2.0], [3.0, 4.0]]), tape.variable(vec![[1.0, 1.0], [2.0, 0.5]]));
    let (any_rank, of_nested) =
        (tape.variable(real(vec![2, 2])), tape.variable(array![[1.0, 0.0], [0.0, 1.0]].into_dyn()));
    let rows = tape.variable(Array1::from(vec![[1.0, 2.0], [0.0, 1.0]]));
    tensor! {
        #![tape(&tape)]
        let square[i,k] = nested[i,j] * nested[j,k];
        let named[i,j]: Vec<[f64; 2]> = square[i,j] + list[i,j];
        let loss = named[i,j] * of_nested[i,j] + sum[..](any_rank[..]) + rows[i,j] * rows[i,j];
    }
    let gradients = tape.gradients(&loss);
    assert_eq!((square.value(), gradients.of(&nested)), (&[[7.0, 10.0], [15.0, 22.0]], &[[2.0, 6.0], [4.0, 8.0]]));
    assert_eq!((gradients.of(&list), gradients.of(&named)), (&vec![[1.0, 0.0], [0.0, 1.0]], gradients.of(&list)));
    assert_eq!(gradients.of(&any_rank), &ArrayD::<f64>::ones(vec![2, 2]));
    assert_eq!(gradients.of(&rows).to_vec(), [[2.0, 4.0], [0.0, 2.0]]);
}

#[test]
fn a_real_variable_takes_the_real_part() {
    let (z, tape) = (complex((2, 3)), Tape::new());
    let (w, phase) = (tape.variable(real(3)), tape.variable(Complex64::new(0.5, 2.0)));
    let loss = tensor!(#![tape(&tape)] sum[i,j](phase * z[i,j] * w[j]));
    let gradients = tape.gradients(&loss);
    assert_each(gradients.of(&w), &[3], |j| sum(2, |i| (phase.value() * z[[i, j]]).re));
    assert_near(*gradients.of(&phase), (loss.value() / phase.value()).conj());
}

#[test]
fn constants_may_be_views_and_may_go_before_the_backward_pass() {
    let (whole, row, tape) = (real((5, 4, 6)), real(3), Tape::new());
    let x = tape.variable(real((3, 2)));
    let loss = {
        let (copy, row, position, mut workspace) = (whole.clone(), row.clone(), 2, Workspace::new());
        let (view, repeated) = (copy.slice(s![..;-2, .., ..;3]), row.broadcast((2, 3)).unwrap());
        tensor! {
            #![tape(&tape), serial, workspace(&mut workspace), backend(backend::Loops)]
            let y[i,j] = x[i,j] * view[i,{position},j];
            y[i,j] * repeated[j,i]
        }
    };
    assert_each(tape.gradients(&loss).of(&x), &[3, 2], |(i, j)| whole[[4 - 2 * i, 2, 3 * j]] * row[i]);
}

#[test]
fn the_users_functions_of_constants_may_borrow() {
    let (x, table, c) = (real(4), vec![2.0, 3.0, 5.0], array![0.5f64, -1.0, 2.0, 0.0]);
    let (look_up, least) = (|place: usize| table[place], &0.25);
    let is_above = |value: f64, least: &f64| value > *least;
    check!(x, REAL, sum[i](if #i > 0 { x[i] * x[i] * look_up(#i - 1) } else { exp(x[i]) }));
    check!(x, REAL, sum[i](if is_above(c[i], least) && x[i] < 9 { sin(x[i]) } else { x[i] * c[i].atan() }));
}

#[test]
fn built_in_methods_on_numbers_are_recorded() {
    let (tape, plain, counts) = (Tape::new(), 9.0f64, array![1.0, 3.0]);
    let (norms, z) = ([tape.variable(4.0), tape.variable(2.0)], tape.variable(Complex64::new(3.0, 4.0)));
    let loss = tensor! {
        #![tape(&tape)]
        let root = norms[0].sqrt() * plain.sqrt() / counts.sum();
        (if root > 1 { root.powi(2) } else { root }) + ln(norms[1].clone()) + z.abs() + z.re
    };
    let gradients = tape.gradients(&loss);
    assert_near(*gradients.of(&norms[0]), 9.0 / 16.0);
    assert_near(*gradients.of(&norms[1]), 0.5);
    assert_near(*gradients.of(&z), Complex64::new(1.6, 0.8));
}

#[test]
fn positions_are_constant_vars() {
    let tape = Tape::new();
    let x = tape.variable(array![[1.0, 7.0, 2.0], [5.0, 3.0, 4.0]]);
    tensor! {
        #![tape(&tape)]
        let best[n] = argmax[j](x[n,j]);
        let loss = sum[n](x[n,best[n]].powi(2));
    }
    assert_eq!((best.value(), loss.value()), (&array![1, 0], &74.0));
    assert_eq!(tape.gradients(&loss).of(&x), array![[0.0, 14.0, 0.0], [10.0, 0.0, 0.0]]);
}

#[test]
fn any_operands_of_a_product_may_be_the_variables() {
    let arrays = [real((2, 3)), real((3, 4)), real((4, 5)), real((5, 2))];
    let [a, b, c, d] = &arrays;
    let (_, da, db, dc, dd) = einsmith::grad!(a[i,j] * b[j,k] * c[k,l] * d[l,i]; a, b, c, d);
    for variables in 0..16 {
        let tape = Tape::new();
        let vary = |place: usize| variables >> place & 1 == 1;
        let var =
            |place: usize| (if vary(place) { Tape::variable } else { Tape::constant })(&tape, arrays[place].clone());
        let vars = [0, 1, 2, 3].map(var);
        let gradients =
            tape.gradients(&tensor!(#![tape(&tape)] vars[0][i,j] * vars[1][j,k] * vars[2][k,l] * vars[3][l,i]));
        for (place, expected) in [&da, &db, &dc, &dd].into_iter().enumerate() {
            assert_each(
                gradients.of(&vars[place]),
                expected.shape(),
                |at| if vary(place) { expected[at] } else { 0.0 },
            );
        }
    }
}

#[test]
fn empty_arrays_have_empty_gradients() {
    let tape = Tape::new();
    let (a, b) = (tape.variable(Array2::<f64>::zeros((3, 0))), tape.variable(real((3, 3))));
    let gradients = tape.gradients(&tensor!(#![tape(&tape)] a[i,k] * a[j,k] * b[i,j]));
    assert_eq!((gradients.of(&a).dim(), gradients.of(&b)), ((3, 0), &Array2::zeros((3, 3))));
}
