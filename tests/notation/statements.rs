//! The forms of a statement, and the types of new arrays.

use crate::support::{assert_each, assert_near, complex, real, sum};
use einsmith::tensor;
use ndarray::{Array0, Array1, Array2, Array3, Array6, ArrayD, ShapeBuilder, arr0, array};

#[test]
fn statements_run_in_order() {
    let (a, b, d, e) = (complex((2, 4)), complex((3, 4)), complex((3, 2)), complex((2, 3, 5, 5)));
    let alpha = 0.75;
    tensor! {
        let mut c[i,j] = 2.0 * a[i,k] * conj(b[j,k]) - d[j,i];
        c[i,j] += alpha * e[i,j,k,k];
        let norm = conj(c[i,j]) * c[i,j];
        c[i,j] -= d[j,i];
    }
    let before =
        |i, j| 2.0 * sum(4, |k| a[[i, k]] * b[[j, k]].conj()) - d[[j, i]] + alpha * sum(5, |k| e[[i, j, k, k]]);
    assert_each(&c, &[2, 3], |(i, j)| before(i, j) - d[[j, i]]);
    assert_near(norm, sum(2, |i| sum(3, |j| before(i, j).norm_sqr())).into());
}

#[test]
fn a_let_may_shadow_its_operand() {
    let a = [[1, 2, 3], [4, 5, 6]];
    tensor! {
        let a[j,i] = a[i,j];
        let a = sum[j](a[j,{1}]);
    }
    assert_eq!(a, 15);
}

#[test]
fn a_number_takes_every_assignment() {
    let (v, w) = ([1.0, 2.0], [3.0, 5.0]);
    let mut fields = (f64::NAN, [0.0; 2]);
    let behind = &mut 1.0;
    tensor! {
        let mut s: f64 = v[i] * w[i];
        s += v[i] * v[i];
        s -= 3;
        fields.0 = s / 2;
        *behind += s * s;
        {fields.1[1]} = s;
        s = s * w[i] * w[i]
    }
    assert_eq!((s, fields, *behind), (510.0, (7.5, [0.0, 15.0]), 226.0));
}

#[test]
fn a_value_ends_a_block_whose_lets_are_local() {
    let (v, w) = ([1, 2], [3, 5]);
    let doubled = tensor! { let w[i] = 2 * w[i]; [i] = w[i] + v[i] };
    let total = 1 + tensor! { let v[i] = v[i] * w[i]; v[i] * w[i] };
    assert_eq!((doubled, total, v, w), ([7, 12], 60, [1, 2], [3, 5]));
}

#[test]
fn assignments_stand_where_an_expression_does() {
    let (v, mut c) = ([1, 2], [0, 0]);
    for step in 0..3 {
        match step {
            0 => tensor!(c[i] = v[i]),
            _ => tensor!(c[i] += step * v[i];),
        }
    }
    tensor! {}
    assert_eq!(c, [4, 8]);
}

#[test]
fn dots_stand_for_the_negative_labels_in_order() {
    let (a, b) = (real((4, 5, 2)), real((3, 5)));
    let mut existing = real((2, 3, 4));
    tensor! {
        existing[..] = a[-3,1,-1] * b[-2,1];
        let bound[..] = a[-3,1,-1] * b[-2,1];
    }
    for result in [existing, bound, tensor!([..] = a[-3,1,-1] * b[-2,1])] {
        assert_each(&result, &[2, 3, 4], |(i, j, k)| sum(5, |s| a[[k, s, i]] * b[[j, s]]));
    }
}

#[test]
fn a_new_array_is_nested_only_if_every_operand_is() {
    let (nested, list, array) = ([[1.0, 2.0, 3.0]; 2], vec![1.0; 3], array![1.0, 1.0, 1.0]);
    let all_nested: [[f64; 2]; 3] = tensor!([j,i] = nested[i,j]);
    let with_a_vec: Array1<f64> = tensor!([i] = nested[i,j] * list[j]);
    let with_an_array: Array1<f64> = tensor!([i] = nested[i,j] * array[j]);
    let of_rank_zero: Array0<f64> = tensor!([] = list[j] * array[j]);
    assert_eq!(all_nested, [[1.0; 2], [2.0; 2], [3.0; 2]]);
    assert_eq!((with_a_vec, with_an_array, of_rank_zero), (array![6.0, 6.0], array![6.0, 6.0], arr0(3.0)));
}

#[test]
fn a_new_array_of_more_than_six_axes_has_any_rank() {
    let (a, b, v) = (real((2, 3, 1)), real((4, 2, 3)), real(5));
    let six: Array6<f64> = tensor!([p,q,r,s,t,u] = a[p,q,r] * b[s,t,u]);
    let seven: ArrayD<f64> = tensor!([u,t,s,w,r,q,p] = six[p,q,r,s,t,u] * v[w]);
    assert_each(&seven, &[3, 2, 4, 5, 1, 3, 2], |at| a[[at[6], at[5], at[4]]] * b[[at[2], at[1], at[0]]] * v[at[3]]);
    let back = tensor!([w] = seven[u,t,s,w,r,q,p] * six[p,q,r,s,t,u]);
    assert_each(&back, &[5], |w| v[w] * (&six * &six).sum());
}

#[test]
fn a_new_array_is_in_standard_layout_whatever_the_operands_are() {
    let (a, b) = (real((2, 5, 3).f()), real((4, 5).f()));
    assert!(tensor!([k,j,i] = a[i,j,k]).is_standard_layout());
    assert!(tensor!([i,j,k] = a[i,j,k]).is_standard_layout());
    assert!(tensor!([k,l,i] = a[i,j,k] * b[l,j]).is_standard_layout());
}

#[test]
fn a_new_array_may_name_its_type() {
    let (m, list) = (array![[1.0, 2.0], [3.0, 4.0]], vec![[1.0, 0.0], [0.0, 2.0], [1.0, 1.0]]);
    let nested = [[1.0, 2.0], [3.0, 4.0]];
    tensor! {
        let fixed[i,j]: [[_; 2]; 2] = m[j,i];
        let heap[i,j]: Array2<_> = nested[j,i];
        let rows[n,j]: Vec<[f64; 2]> = list[n,i] * m[i,j];
        let any[i]: ArrayD<f64> = nested[i,i];
        let widened[i,j,k]: Array3<num_complex::Complex64> = nested[i,j] * m[j,k];
    }
    assert_eq!(fixed, [[1.0, 3.0], [2.0, 4.0]]);
    assert_eq!(heap, m.t());
    assert_eq!(rows, [[1.0, 2.0], [6.0, 8.0], [4.0, 6.0]]);
    assert_eq!(any, array![1.0, 4.0].into_dyn());
    assert_eq!(widened[[1, 0, 1]], 6.0.into());
    assert_eq!(tensor!([i]: Vec<_> = nested[i,{0}]), [1.0, 3.0]);
}

#[test]
fn spacing_comments_and_trailing_commas_change_nothing() {
    let (a, v) = ([[1, 2], [3, 4]], [5, 6]);
    tensor! {
        /// A note.
        #[order(j,)]
        let mut c [ i , ]=-a[i,j,]*-v[j];;
        c[i]-=-sum[j,](a[ j,i ]);
    }
    assert_eq!(c, [21, 45]);
}
