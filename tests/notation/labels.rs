//! What labels mean.

use crate::support::{assert_each, assert_near, real, sum};
use einsmith::{tensor, try_tensor};
use ndarray::array;

#[test]
fn any_identifier_or_non_zero_integer_is_a_label() {
    let (a, v) = ([[1, 2, 3], [4, 5, 6]], [1, 10, 100]);
    let results = [
        tensor!([λ] = a[λ,键] * v[键]),
        tensor!([in] = a[in,self] * v[self]),
        tensor!([type] = a[r#type,true] * v[true]),
        tensor!([a] = a[a,a_] * v[a_]),
        tensor!([conj] = a[conj,sum] * v[sum]),
        tensor!([7] = a[7,-7] * v[-7]),
        tensor!([i] = a[i,I] * v[I]),
        tensor!([_i] = a[_i,1_000] * v[1000]),
    ];
    assert_eq!(results, [[321, 654]; 8]);
}

#[test]
fn a_label_never_names_a_variable() {
    let (a, i, j) = ([[1, 2], [3, 4]], 1, 0);
    assert_eq!(tensor!([i,j] = a[j,i]), [[1, 3], [2, 4]]);
    assert_eq!(tensor!([j] = a[{i},j] * {a[j][i]}), [6, 8]);
    assert_eq!(tensor!([i] = { a[i] }[i]), [3, 4]);
}

#[test]
fn a_position_fixes_an_axis_on_either_side() {
    let (a, mut c, n) = (real((3, 4, 5)), real((5, 2)), 1);
    let old = c.clone();
    tensor! { c[k,{n}] = a[{n + 1},{0},k]; }
    assert_each(&c, &[5, 2], |(k, j)| if j == 1 { a[[2, 0, k]] } else { old[[k, j]] });
    tensor! { c[{4},{0}] += a[{0},{1},{2}]; }
    assert_near(c[[4, 0]], old[[4, 0]] + a[[0, 1, 2]]);
}

#[test]
fn an_output_label_is_a_batch_across_operands_and_a_diagonal_within_one() {
    let (x, y, w) = (real((2, 3, 5)), real((2, 5, 4)), real((2, 2)));
    let batch = tensor!([n,i,j] = x[n,i,k] * y[n,k,j] * w[n,n]);
    assert_each(&batch, &[2, 3, 4], |(n, i, j)| w[[n, n]] * sum(5, |k| x[[n, i, k]] * y[[n, k, j]]));
}

#[test]
fn a_label_repeated_on_the_left_writes_only_the_diagonal() {
    let (v, mut d) = ([1, 2], [[9; 2]; 2]);
    tensor! { d[i,i] = v[i]; }
    assert_eq!(d, [[1, 9], [9, 2]]);
    assert_eq!(tensor!([i, i] = v[i]), [[1, 0], [0, 2]]);
    assert_eq!(tensor!([i, j, i] = v[..][i] * v[j]), array![[[1, 0], [2, 0]], [[0, 2], [0, 4]]]);
}

#[test]
fn sum_names_a_label_that_occurs_once_or_often() {
    let (a, b, c) = (real((2, 5)), real((3, 5)), real((4, 5)));
    assert_each(&tensor!([i] = sum[j](a[i,j])), &[2], |i| sum(5, |j| a[[i, j]]));
    let star = tensor!([i,j,l] = sum[k](a[i,k] * b[j,k] * c[l,k]));
    assert_each(&star, &[2, 3, 4], |(i, j, l)| sum(5, |k| a[[i, k]] * b[[j, k]] * c[[l, k]]));
}

#[test]
fn a_label_named_by_sum_is_local_to_its_parentheses() {
    let (v, w) = ([1, 2], [10, 20, 30]);
    assert_eq!(tensor!(sum[k](v[k]) * sum[k](w[k])), 180);
    assert_eq!(tensor!([k] = v[k] * sum[k](w[k])), [60, 120]);
    assert_eq!(tensor!(v[k] * sum[k](w[k]) * v[k]), 300);
    assert_eq!(tensor!(sum[k](v[k] * sum[k](w[k]))), 180);
}

#[test]
fn each_term_has_its_own_summed_labels() {
    let (v, w) = ([1, 2], [10, 20, 30]);
    assert_eq!(tensor!(v[k] * v[k] + w[k] * w[k]), 1405);
    assert_eq!(tensor!(v[k] * (w[k] * w[k] + 1) * v[k]), 7005);
}

#[test]
fn plain_parentheses_do_not_scope_labels() {
    let (a, v) = ([[1, 2], [3, 4]], [1, 10]);
    assert_eq!(tensor!((v[i] * (a[i,j])) * conj((v[j]))), 451);
}

#[test]
fn scalars_and_a_lone_operand_are_broadcast() {
    let (x, w, bias, mut h) = (real((2, 3)), real((3, 4)), real(4), real((3, 3)));
    let y = tensor!([n,j] = x[n,i] * w[i,j] + bias[j] - 2 * x[n,{0}] + 0.5);
    assert_each(&y, &[2, 4], |(n, j)| sum(3, |i| x[[n, i]] * w[[i, j]]) + bias[j] - 2.0 * x[[n, 0]] + 0.5);
    let (old, shift) = (h.clone(), 3.0);
    tensor! { h[i,i] += shift; }
    assert_each(&h, &[3, 3], |(i, j)| old[[i, j]] + if i == j { shift } else { 0.0 });
    tensor! { h[i,j] = 0; }
    assert_each(&h, &[3, 3], |_| 0.0);
    assert_eq!(tensor!([i, j] = [1, 2][i] + [10, 20, 30][j]), [[11, 21, 31], [12, 22, 32]]);
}

#[test]
fn a_parenthesised_sum_is_one_factor() {
    let (a, b, m, v, w) = (real((2, 3)), real((3, 2)), real((4, 3)), real((2, 4)), real(3));
    let inner = |i, j| a[[i, j]] - b[[j, i]] + sum(4, |k| v[[i, k]] * m[[k, j]]);
    let paired = tensor!([i] = (a[i,j] - b[j,i] + v[i,k] * m[k,j]) * w[j]);
    assert_each(&paired, &[2], |i| sum(3, |j| inner(i, j) * w[j]));
    let named = tensor!([i] = sum[j](w[j] * (a[i,j] * w[j] + b[j,i])));
    assert_each(&named, &[2], |i| sum(3, |j| w[j] * (a[[i, j]] * w[j] + b[[j, i]])));
    let squared = tensor!((a[i,j] - b[j,i]) * (a[i,j] - b[j,i]));
    assert_near(squared, sum(2, |i| sum(3, |j| (a[[i, j]] - b[[j, i]]).powi(2))));
}

#[test]
fn an_extent_of_one_is_not_broadcast() {
    let (one, three) = (real(1), real(3));
    assert!(try_tensor!([i] = one[i] * three[i]).is_err());
    assert!(try_tensor!([i] = three[i] + one[i]).is_err());
}

#[test]
fn an_extent_of_zero_gives_an_empty_array() {
    let (a, b) = (real((0, 3)), real((3, 2)));
    assert_eq!(tensor!([j,i] = a[i,k] * b[k,j]).shape(), [2, 0]);
    assert_eq!(tensor!([j,i] = [[1.0; 2]; 0][i,j]), [[0.0; 0]; 2]);
}
