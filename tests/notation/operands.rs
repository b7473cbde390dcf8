//! The Rust expressions and array types that may stand before labels.

use crate::support::{assert_each, real, sum};
use einsmith::{tensor, try_tensor};
use ndarray::{ArcArray1, Array2, ArrayRef2, ArrayView2, ArrayViewMut2, CowArray, arr0, array, s};
use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

#[test]
fn any_postfix_expression_is_an_operand() {
    const SIGNS: [i32; 2] = [1, -1];
    let (m, n, pair) = (array![[1, 2], [3, 4]], 0, ((0, [5, 6]), 0));
    let (list, named) = ([[[0; 2]; 2], [[1, 2], [3, 4]]], HashMap::from([("key", [7, 8])]));
    assert_eq!(tensor!([a,b] = list[n + 1][b,a]), [[1, 3], [2, 4]]);
    assert_eq!(tensor!([i,j] = m.t()[i,j]), m.t());
    assert_eq!(tensor!([i] = m.slice(s![.., ..;-1])[{0},i]), array![2, 1]);
    assert_eq!(tensor!([i] = pair.0.1[i] * SIGNS[i] + named["key"][i]), [12, 2]);
    assert_eq!(tensor!([i] = { if n == 0 { SIGNS } else { pair.0.1 } }[i]), SIGNS);
    assert_eq!(tensor! { [i] = { let factor = 3; SIGNS.map(|x| factor * x) }[i] }, [3, -3]);
    assert_eq!(tensor!(array![2, 3][i] * (1..3).collect::<Vec<i32>>()[i]), 8);
    assert_eq!(tensor!(Array2::<i32>::eye(2)[i,j] * (&m + &m)[i,j]), 10);
    assert_eq!(tensor!(arr0(3)[] * m[i,i]), 15);
}

#[test]
fn a_macro_call_inside_an_operand_has_labels_of_its_own() {
    let (a, v) = ([[1, 2], [3, 4]], [1, 10]);
    assert_eq!(tensor!([i] = tensor!([i,j] = a[j,i])[i,j] * v[j] * tensor!(v[i] * v[i])), [3131, 4242]);
}

#[test]
fn conj_and_sum_are_names_when_no_parentheses_follow() {
    let (sum, conj) = ([1, 2], [3, 4]);
    assert_eq!(tensor!(sum[i] * conj[i] + sum[i](sum[i])), 14);
}

#[test]
fn operands_are_borrowed_at_any_depth() {
    let (owned, mut other) = (vec![1, 2], array![3, 4]);
    let (boxed, shared, exclusive) = (Box::new(Box::new([5, 6])), Rc::new(owned.clone()), &mut &mut other);
    let deep = &&&owned;
    assert_eq!(
        tensor!([i] = { owned }[i] + (owned)[i] + deep[i] + exclusive[i] + boxed[i] + shared[i]),
        array![12, 18]
    );
    let destination = Box::new(&mut other);
    tensor! { destination[i] = owned[i] + boxed[i]; }
    assert_eq!((other, owned), (array![6, 8], vec![1, 2]));
}

#[test]
fn every_kind_of_ndarray_is_an_operand_and_a_destination() {
    fn through_references(mut c: ArrayViewMut2<f64>, a: ArrayView2<f64>, b: &ArrayRef2<f64>) {
        tensor! { c[i,j] = a[i,k] * b[k,j]; }
    }
    let (a, b, mut c) = (real((6, 4)), real(3), real((3, 5)));
    let (old, repeated) = (c.clone(), b.broadcast((4, 3)).unwrap());
    through_references(c.slice_mut(s![..;-1, ..;2]), a.slice(s![..;-2, ..]), &repeated);
    let product = |i: usize, j: usize| sum(4, |k| a[[5 - 2 * i, k]] * b[j]);
    assert_each(&c, &[3, 5], |(i, j)| if j % 2 == 0 { product(2 - i, j / 2) } else { old[[i, j]] });
}

#[test]
fn writing_a_shared_array_leaves_its_other_owners_alone() {
    let original = ArcArray1::from(vec![1, 2, 3, 4, 5, 6]);
    let (mut shared, mut borrowed) = (original.clone().slice_move(s![..;-3]), CowArray::from(original.slice(s![..2])));
    tensor! {
        shared[i] += shared[i] * borrowed[i];
        borrowed[i] = -borrowed[i];
    }
    assert_eq!((shared.to_vec(), borrowed.to_vec()), (vec![12, 9], vec![-1, -2]));
    assert_eq!(original.to_vec(), [1, 2, 3, 4, 5, 6]);
}

#[test]
fn slices_and_vecs_have_a_run_time_first_extent() {
    let stress: Vec<_> = (0..1000).map(|n| [[f64::from(n), 1.0], [2.0, 3.0]]).collect();
    let (rotation, mut rotated) = ([[0.0, 1.0], [-1.0, 0.0]], vec![[[f64::NAN; 2]; 2]; 1001]);
    tensor! { rotated[1..][n,i,j] = rotation[i,k] * stress[n,k,l] * rotation[j,l] * stress[n,{1},{1}]; }
    assert!(rotated[0][0][0].is_nan());
    assert!((0..1000).all(|n| rotated[n + 1] == [[9.0, -6.0], [-3.0, 3.0 * n as f64]]));
}

#[test]
fn extents_may_be_const_generic() {
    fn chain<const M: usize, const N: usize>(a: &[[i32; N]; M], v: [i32; M]) -> [i32; M] {
        tensor!([i] = a[i,j] * a[k,j] * v[k])
    }
    assert_eq!(chain(&[[1, 2, 3], [4, 5, 6]], [1, -1]), [-18, -45]);
    assert_eq!(chain(&[[1; 40]; 30], [2; 30]), [2400; 30]);
    assert_eq!(chain(&[[]; 2], [1, 1]), [0, 0]);
}

#[test]
fn each_expression_is_evaluated_once() {
    let calls = Cell::new(0);
    let (a, mut c, mut workspace) = (real((3, 3)), real((3, 3, 2)), einsmith::Workspace::new());
    fn counted<V>(calls: &Cell<u32>, value: V) -> V {
        calls.set(calls.get() + 1);
        value
    }
    tensor! {
        #[workspace(counted(&calls, &mut workspace))]
        counted(&calls, &mut c)[i,j,{counted(&calls, 1)}] =
            counted(&calls, 2.0) * (counted(&calls, &a)[i,k] / counted(&calls, 4.0) * a[k,l] * a[l,j] + a[i,j]);
    }
    assert_eq!(calls.get(), 6);
    assert_eq!(tensor!(counted(&calls, [1, 2])[i] * counted(&calls, [1, 2])[i]), 5);
    assert_eq!(calls.get(), 8);
}

#[test]
fn a_question_mark_leaves_the_enclosing_function() {
    fn total(list: &[[i32; 2]], place: usize, scale: Option<i32>) -> Option<i32> {
        let mut c = [[0; 2]];
        tensor! { c.first_mut()?[i] = list.first()?[i]; }
        try_tensor!(scale? * c[{0},i] * list.get(place)?[i]).ok()
    }
    assert_eq!(total(&[[1, 2], [3, 4]], 1, Some(2)), Some(22));
    assert_eq!([total(&[], 0, Some(2)), total(&[[1, 2]], 1, Some(2)), total(&[[1, 2]], 0, None)], [None; 3]);
}

#[test]
fn a_continue_in_an_operand_reaches_the_enclosing_loop() {
    let mut total = 0;
    for row in [Some([1, 2]), None, Some([3, 4])] {
        tensor! { total += sum[i]({match row { Some(row) => row, None => continue }}[i]); }
    }
    assert_eq!(total, 10);
}

#[test]
fn statements_work_in_closures() {
    let (a, mut c) = (vec![[1, 2], [3, 4]], [0; 2]);
    let mut add = |v: &[i32; 2]| tensor!(c[i] += a[i,j] * v[j]);
    add(&[1, 0]);
    add(&[0, 10]);
    assert_eq!(c, [21, 43]);
    let norms: Vec<i32> = a.iter().map(move |row| tensor!(row[i] * c[i])).collect();
    assert_eq!(norms, [107, 235]);
}
