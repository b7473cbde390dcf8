//! `#delta`, `#epsilon`, `det` and `inv`.

use crate::support::{assert_each, assert_near, complex, real, sum};
use einsmith::{explain, tensor, try_tensor};
use ndarray::{Array2, array};

#[test]
fn delta_is_never_multiplied() {
    let (strain, lambda, mu) = (real((400, 3, 3)), 2.0, 0.7);
    let stress = tensor!([n,i,j] = lambda * #delta[i,j] * strain[n,k,k] + 2 * mu * strain[n,i,j]);
    assert_each(&stress, &[400, 3, 3], |(n, i, j)| {
        f64::from(i == j) * lambda * sum(3, |k| strain[[n, k, k]]) + 2.0 * mu * strain[[n, i, j]]
    });
    let (v, a) = (array![f64::NAN, 2.0], real((5, 5)));
    assert_eq!(tensor!([i] = #delta[i,j] * v[j])[1], 2.0);
    assert_eq!(tensor!([i,j] = #delta[i,j] * v[j]).row(1), array![0.0, 2.0]);
    assert_near(tensor!(#delta[i,j] * a[i,j]), a.diag().sum());
    assert_each(&tensor!([i,l] = #delta[i,j] * #delta[j,k] * a[k,l]), &[5, 5], |(i, l)| a[[i, l]]);
    assert_eq!(
        explain!([i,l] = #delta[i,j] * #delta[j,k] * a[k,l]).to_string().lines().nth(1).map(|step| &step[..7]),
        Some("permute")
    );
    assert_eq!(tensor!(#[extent(i = 2)] [i,j] = #delta[i,j]), [[1.0, 0.0], [0.0, 1.0]]);
    assert_eq!(tensor!(#[extent(i = 4)] #delta[i,i]), 4.0);
    let error = try_tensor!([i,j] = #delta[i,j] * v[i] * a[j,j]).unwrap_err();
    assert_eq!(error.to_string(), "label `j` has extent 5 in `a` (axis 0) but 2 in `#delta`");
}

#[test]
fn only_the_non_zero_terms_of_epsilon_count() {
    let (a, b) = (real((50, 3)), real((50, 3)));
    assert_each(&tensor!([n,i] = #epsilon[i,j,k] * a[n,j] * b[n,k]), &[50, 3], |(n, i)| {
        a[[n, (i + 1) % 3]] * b[[n, (i + 2) % 3]] - a[[n, (i + 2) % 3]] * b[[n, (i + 1) % 3]]
    });
    let (u, v) = ([f64::NAN, 1.0, 0.0], [0.0, 0.0, 1.0]);
    assert_eq!(tensor!([i] = #epsilon[i,j,k] * u[j] * v[k])[0], 1.0);
    assert_eq!(tensor!([i,j]: [[i32; 2]; 2] = #epsilon[i,j]), [[0, 1], [-1, 0]]);
    let m = real((4, 4));
    assert_near(tensor!(#epsilon[i,j,k,l] * m[{0},i] * m[{1},j] * m[{2},k] * m[{3},l]), expanded(&m));
    assert!(try_tensor!([i] = #epsilon[i,j,k] * m[j,k]).is_err());
}

/// Laplace's expansion.
fn expanded(a: &Array2<f64>) -> f64 {
    let minor = |column| {
        Array2::from_shape_fn((a.nrows() - 1, a.nrows() - 1), |(i, j)| a[[i + 1, j + usize::from(j >= column)]])
    };
    if a.is_empty() { 1.0 } else { sum(a.nrows(), |j| (-1f64).powi(j as i32) * a[[0, j]] * expanded(&minor(j))) }
}

#[test]
fn determinants_and_inverses_up_to_extent_4() {
    for side in 0..=4 {
        let (f, z) = (real((6, side, side)), complex((side, side)));
        assert_each(&tensor!([n] = det[i; j](f[n,i,j])), &[6], |n| {
            expanded(&f.slice(ndarray::s![n, .., ..]).to_owned())
        });
        assert_each(&tensor!([n,i,k] = inv[i; j](f[n,i,j]) * f[n,j,k]), &[6, side, side], |(_, i, k)| {
            f64::from(i == k)
        });
        let shifted = tensor!([i,j] = inv[i; j](conj(z[j,i]) + 2 * #delta[i,j]));
        assert_each(
            &shifted.dot(&(z.t().mapv(|z| z.conj()) + Array2::<f64>::eye(side) * 2.0)),
            &[side; 2],
            |(i, k)| f64::from(i == k).into(),
        );
    }
    let (fixed, singular, large) = ([[1, 2], [3, 4]], [[1.0f64, 2.0], [2.0, 4.0]], real((5, 5)));
    assert_eq!(tensor!(det[i; j](fixed[i,j])), -2);
    assert!(tensor!([i,j] = inv[i; j](singular[i,j])).as_flattened().iter().all(|element| !element.is_finite()));
    let refusal = "`det` takes extents up to 4 without the feature `linalg`, and this matrix has 5";
    let outcome = try_tensor!(det[i; j](large[i,j])).err().map(|error| error.to_string());
    assert_eq!(outcome.as_deref(), (!cfg!(feature = "linalg")).then_some(refusal));
}
