//! Kinds of fault that other tensor libraries have had, each with its right value.

use crate::support::{assert_each, complex, real, sum};
use einsmith::{explain, tensor, try_tensor};
use ndarray::{Array1, Array2, Array3, ArrayD, Dimension, array};
use num_complex::Complex64;

#[test]
fn a_sign_reaches_every_term_in_its_parentheses() {
    let (m, n, v) = ([[1.0, 2.0], [3.0, 4.0]], [[0.0, 1.0], [1.0, 0.0]], [1.0, 2.0]);
    assert_eq!(tensor!([i] = -(m[i,j] * v[j] + n[i,j] * v[j])), [-7.0, -12.0]);
    let mut c = [0.0; 2];
    tensor! { c[i] -= -(m[i,j] * v[j] - (v[i] - conj(-n[i,j] * v[j]))); }
    assert_eq!(c, [2.0, 8.0]);
}

#[test]
fn a_later_term_reads_the_destination_as_it_was() {
    let (l, r, mut a, e) = (real((4, 4)), real((5, 5)), real((4, 3, 5)), 0.5);
    let old = a.clone();
    tensor! { a[p,s,q] = l[p,x] * a[x,s,y] * r[y,q] + e * a[p,s,q]; }
    let product = |p, s, q| sum(4, |x| sum(5, |y| l[[p, x]] * old[[x, s, y]] * r[[y, q]]));
    assert_each(&a, &[4, 3, 5], |(p, s, q)| product(p, s, q) + e * old[[p, s, q]]);
}

#[test]
fn an_outer_product_may_interleave_its_axes() {
    let (m, v) = (real((2, 4)), real(3));
    assert_each(&tensor!([a,b,c] = m[a,c] * v[b]), &[2, 3, 4], |(a, b, c)| m[[a, c]] * v[b]);
}

#[test]
fn an_empty_sum_leaves_no_garbage() {
    let (a, b, mut c) = (real((2, 0)), real((3, 0)), Array2::from_elem((2, 3), f64::NAN));
    tensor! { c[j,m] = a[j,n] * b[m,n]; }
    assert_eq!(c, Array2::<f64>::zeros((2, 3)));
    c.fill(7.0);
    tensor! { c[j,m] += a[j,n] * b[m,n]; }
    assert_eq!(c, Array2::from_elem((2, 3), 7.0));
}

#[test]
fn a_transposed_matrix_times_a_vector_is_right_on_each_route() {
    assert_eq!(tensor!([j] = [[1.0, 2.0], [3.0, 4.0]][i,j] * [1.0, 1.0][i]), [4.0, 6.0]);
    let (a, w) = (array![[1.0, 2.0], [3.0, 4.0]], array![1.0, 1.0]);
    assert_eq!(tensor!([j] = a[i,j] * w[i]), array![4.0, 6.0]);
    assert_eq!(tensor!(#[backend(einsmith::backend::Loops)] [j] = a[i,j] * w[i]), array![4.0, 6.0]);
}

#[test]
fn a_scalar_takes_part_in_promotion() {
    let (p, z) = (Array2::<f64>::eye(2), Complex64::I);
    assert_eq!(tensor!([a,c] = z * (p[a,b] * p[b,c] + p[a,b] * p[b,c])), Array2::<Complex64>::eye(2) * z * 2.0);
}

#[test]
fn unequal_extents_show_a_swapped_axis() {
    let (x, a, b) = (real((6, 4)), real((5, 6)), real((3, 4)));
    let expected = a.dot(&x).dot(&b.t());
    assert_each(&tensor!([i,l] = x[j,k] * a[i,j] * b[l,k]), &[5, 3], |at| expected[at]);
}

#[test]
fn an_extent_of_one_survives_a_permutation() {
    let (t, v) = (Array3::<f64>::ones((2, 2, 1)), Array1::<f64>::ones(2));
    assert_eq!(tensor!([a,c] = t[a,b,c] * v[b]), array![[2.0], [2.0]]);
}

#[test]
fn extents_are_checked_in_every_build() {
    let (a, b, mut c) = (real((2, 3)), real((4, 2)), Array2::zeros((2, 2)));
    assert!(try_tensor!(c[i,k] = a[i,j] * b[j,k]).unwrap_err().to_string().starts_with("label `j`"));
    assert_eq!(c, Array2::<f64>::zeros((2, 2)));
}

#[test]
fn the_search_ends_on_sizes_of_one() {
    let (a, u) = (array![[2.0]], array![3.0]);
    assert_eq!(tensor!(#[sizes(i = 1, j = 1)] a[i,j] * u[i] * u[j]), 18.0);
}

#[test]
fn numbering_still_orders_what_is_in_parentheses() {
    let (a, b, c, d) = (real((2, 2, 2, 3, 11)), real((3, 5)), real((11, 7)), real((5, 7, 4)));
    let plan = explain!([..] = a[-1,-2,-3,4,5] * (b[4,1] * c[5,2] * d[1,2,-4]));
    assert_eq!(plan.multiplications(), f64::from(3 * 5 * 7 * 4 + 3 * 7 * 4 * 11 + 8 * 3 * 11 * 4));
}

#[test]
fn large_fixed_extents_compile() {
    let (a, b) = ([[2.0f32; 1]; 50], [[3.0f32; 1]; 100]);
    assert_eq!(tensor!([i,j,k,l] = a[i,j] * b[k,l]), [[[[6.0; 1]; 100]; 1]; 50]);
}

#[test]
fn a_result_of_rank_twenty_compiles() {
    let five = [[[[[1.0, 2.0]; 2]; 2]; 2]; 2];
    let twenty = tensor! {
        [..]: ArrayD<f32> =
            five[-1,-2,-3,-4,-5] * five[-6,-7,-8,-9,-10] * five[-11,-12,-13,-14,-15] * five[-16,-17,-18,-19,-20]
    };
    assert_eq!(twenty.shape(), [2; 20]);
    let expected = |place: usize| f32::from(1u8 << (place & 0b1_00001_00001_00001).count_ones());
    assert!(twenty.as_slice().unwrap().iter().enumerate().all(|(place, &element)| element == expected(place)));
}

#[test]
fn batch_labels_among_many_axes_are_kept() {
    let (x, y) = (complex(vec![2, 3, 2, 4, 2, 3, 2]), complex(vec![4, 2, 5, 2, 3, 2, 2]));
    let got = tensor!([a,n,e,b,m,f,c] = x[a,n,k,l,m,b,c] * y[l,m,e,k,n,f,{1}]);
    assert_each(&got, &[2, 3, 5, 3, 2, 2, 2], |at| {
        let [a, n, e, b, m, f, c] = at.slice().try_into().unwrap();
        sum(2, |k| sum(4, |l| x[&[a, n, k, l, m, b, c][..]] * y[&[l, m, e, k, n, f, 1][..]]))
    });
}
