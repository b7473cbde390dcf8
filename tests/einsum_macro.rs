//! `einsum!` reads NumPy's subscripts.

use einsmith::einsum;
use ndarray::{Array1, Array2, Array3};

fn operands() -> (Array2<f64>, Array2<f64>, Array1<f64>) {
    let mut random = fastrand::Rng::with_seed(5);
    let mut draw = || f64::from(random.i32(-9..10));
    (
        Array2::from_shape_simple_fn((2, 3), &mut draw),
        Array2::from_shape_simple_fn((3, 4), &mut draw),
        Array1::from_shape_simple_fn(3, draw),
    )
}

#[test]
fn explicit_and_implicit_outputs() {
    let (a, b, _) = operands();
    let product = Array2::from_shape_fn((2, 4), |(i, k)| (0..3).map(|j| a[[i, j]] * b[[j, k]]).sum::<f64>());
    assert_eq!(einsum!("ij,jk->ik", a, b), product);
    assert_eq!(einsum!(" i j , j k ", &a, b.view(),), product);
    assert_eq!(einsum!("αβ,βγ->αγ", a, b), product);
    // Implicit outputs are sorted, capitals first.
    assert_eq!(einsum!("aj,jZ", a, b), product.t());
}

#[test]
fn a_label_is_summed_however_often_it_occurs() {
    let (a, b, v) = operands();
    assert_eq!(einsum!("ij->", a), a.sum());
    let expected =
        Array1::from_shape_fn(2, |i| (0..12).map(|n| a[[i, n / 4]] * b[[n / 4, n % 4]] * v[n / 4]).sum::<f64>());
    assert_eq!(einsum!("ij,jk,j->i", a, b, v), expected);
    assert_eq!(einsum!("ij,jk->ijk", a, b), Array3::from_shape_fn((2, 3, 4), |(i, j, k)| a[[i, j]] * b[[j, k]]));
}

#[test]
fn operands_are_any_rust() {
    let (rows, i) = ([[1.0, 2.0], [3.0, 4.0]], 1);
    assert_eq!(einsum!("i,i", rows[i], std::convert::identity::<[f64; 2]>(rows[0])), 11.0);
    assert_eq!(einsum!("ii->i", rows), [1.0, 4.0]);
    assert_eq!(einsum!(",i->i", 2.0, if i == 1 { &rows[0] } else { &rows[1] }), [2.0, 4.0]);
}

#[test]
#[should_panic(expected = "label `j` has extent 3 in `a` (axis 1) but 1 in `one` (axis 0)")]
fn an_extent_of_one_is_not_broadcast() {
    let ((a, ..), one) = (operands(), vec![1.0]);
    let _ = einsum!("ij,j->i", a, one);
}
