//! `inv`, `det` and `expm`, beyond the closed forms.

use crate::support::{assert_each, assert_near, complex, real, sum};
use einsmith::{Field, tensor};
use ndarray::{Array1, Array2, Array3, array};
use num_complex::Complex64;

/// Laplace's expansion along the first row.
fn determinant(a: &Array2<Complex64>) -> Complex64 {
    let Some(rest) = a.nrows().checked_sub(1) else { return Complex64::ONE };
    let minor = |column| Array2::from_shape_fn((rest, rest), |(i, j)| a[[i + 1, j + usize::from(j >= column)]]);
    sum(rest + 1, |column| (-1f64).powi(column as i32) * a[[0, column]] * determinant(&minor(column)))
}

/// Taylor's series.
fn exponential(a: &Array2<Complex64>) -> Array2<Complex64> {
    let mut term = Array2::eye(a.nrows());
    (1..60).fold(term.clone(), |total, power| {
        term = term.dot(a) / Complex64::from(f64::from(power));
        total + &term
    })
}

#[test]
fn they_take_any_extent() {
    for side in 0..7 {
        let (a, v) = (complex((2, side, side)), real(side));
        tensor! {
            let d[n] = det[i; j](a[n,i,j]);
            let back[n,i] = sum[j](a[n,i,j] * inv[j; k](a[n,j,k]) * v[k]);
            let e[j,n,i] = expm[i; j](a[n,i,j]);
            let mixed[n,i,j] = det[k; l](a[n,k,l]) * inv[i; j](a[n,i,j]) + #delta[i,j];
        }
        assert_each(&back, &[2, side], |(_, i)| v[i].into());
        for (n, matrix) in a.outer_iter().map(|matrix| matrix.to_owned()).enumerate() {
            let (expected, inverse) = (exponential(&matrix), tensor!([i,j] = inv[i; j](matrix[i,j])));
            assert_near(d[n], determinant(&matrix));
            assert_each(&e.index_axis(ndarray::Axis(1), n), &[side, side], |(j, i)| expected[[i, j]]);
            assert_each(&mixed.index_axis(ndarray::Axis(0), n), &[side, side], |(i, j)| {
                d[n] * inverse[[i, j]] + f64::from(i == j)
            });
        }
    }
}

#[test]
fn a_side_may_have_several_labels() {
    let (h, dt) = (real((2, 3, 3, 2)), Complex64::new(0.0, 0.3));
    let matrix = h.to_shape((6, 6)).unwrap().mapv(Complex64::from);
    let (expected, mut sum_so_far) = (exponential(&(&matrix * -dt)), h.mapv(Complex64::from));
    tensor! {
        sum_so_far[s,t,p,q] += expm[s,t; p,q](-dt * h[s,t,p,q]);
        let inverse[(s,t),(p,q)] = inv[s,t; p,q](h[s,t,p,q]);
        let d = det[s,t,; m](matrix[(s,t),m] * h[s,{0},{0},{0}] / h[s,{0},{0},{0}]);
    }
    assert_each(&sum_so_far, &[2, 3, 3, 2], |(s, t, p, q)| h[[s, t, p, q]] + expected[[3 * s + t, 2 * p + q]]);
    assert_each(&matrix.mapv(|z| z.re).dot(&inverse), &[6, 6], |(i, j)| f64::from(i == j));
    assert_near(d, determinant(&matrix));
}

#[test]
fn a_real_matrix_stays_real_in_a_complex_statement_and_may_be_its_own_destination() {
    let (mut a, z) = (real((5, 5)), complex(5));
    let start = a.clone();
    let solved = tensor!([i] = inv[i; j](a[i,j]) * z[j]);
    assert_each(&z, &[5], |i| sum(5, |j| a[[i, j]] * solved[j]));
    tensor! { a[i,j] = inv[i; j](a[i,j]); }
    assert_each(&a.dot(&start), &[5, 5], |(i, j)| f64::from(i == j));
}

#[test]
fn fixed_extents_and_generic_fields_reach_the_library() {
    fn volume<T: Field>(a: &[[T; 5]; 5]) -> T {
        tensor!(det[i; j](a[i,j]))
    }
    let a: [[f32; 5]; 5] = std::array::from_fn(|i| std::array::from_fn(|j| if i + j == 4 { 2.0 } else { 0.0 }));
    let inverse: [[f32; 5]; 5] = tensor!([i,j] = inv[i; j](a[i,j]));
    assert_eq!((volume(&a), inverse[1][3]), (32.0, 0.5));
}

#[test]
fn a_lone_small_matrix_may_have_extreme_entries() {
    let a = array![[2.0, 1.0, 0.0], [0.0, 4.0, 1.0], [1.0, 0.0, 1.0]];
    for scale in [1e300, 1e-300] {
        let inverse = tensor!([i,j] = inv[i; j](scale * a[i,j]));
        assert_each(&(inverse * scale).dot(&a), &[3, 3], |(i, j)| f64::from(i == j));
    }
}

#[test]
fn a_singular_matrix_has_no_finite_inverse() {
    let a = Array3::<f64>::ones((2, 6, 6));
    assert_eq!(tensor!([n] = det[i; j](a[n,i,j])), Array1::<f64>::zeros(2));
    assert!(tensor!([n,i,j] = inv[i; j](a[n,i,j])).iter().any(|x| !x.is_finite()));
}
