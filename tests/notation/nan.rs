//! A NaN reaches the outputs that depend on it and no others, and an empty sum is exactly zero.

use crate::support::{complex, real};
use einsmith::tensor;
use ndarray::{Array1, Array2, s};
use num_complex::Complex64;

const NAN: f64 = f64::NAN;

/// Extents for the inlined, streamed, in-place and packed routes, none a multiple of a vector.
const SIZES: [(usize, usize, usize); 6] = [(1, 1, 1), (3, 2, 5), (1, 9, 37), (13, 1, 6), (19, 11, 7), (101, 83, 71)];

#[test]
fn overwriting_never_reads_the_destination() {
    for (m, n, k) in SIZES {
        let (a, b) = (real((m, k)), real((k, n)));
        let mut c = [(); 4].map(|()| Array2::from_elem((m, n), NAN));
        tensor! {
            c[0][i,j] = 2 * a[i,k] * b[k,j];
            c[1][i,j] = b[{0},j] - a[i,{0}];
            c[2][i,j] = 3 * (a[i,k] * b[k,j] + a[i,{0}] * b[{0},j]);
            c[3][i,j] = 0;
        }
        assert!(c.iter().flatten().all(|element| element.is_finite()), "{m} {n} {k}");
    }
}

#[test]
fn a_nan_in_a_product_reaches_its_row_or_column_only() {
    for (m, n, k) in SIZES {
        let (mut a, mut b) = (real((m, k)), complex((k, n)));
        (a[[m - 1, 0]], b[[k - 1, n / 2]].re) = (NAN, NAN);
        let re = b.mapv(|z| z.re);
        let expected = Array2::from_shape_fn((m, n), |(i, j)| i == m - 1 || j == n / 2);
        assert_eq!(tensor!([i,j] = a[i,k] * re[k,j]).mapv(f64::is_nan), expected);
        assert_eq!(tensor!([j,i] = a[i,k] * conj(b[k,j])).mapv(Complex64::is_nan), expected.t());
    }
}

#[test]
fn a_nan_that_the_labels_pass_over_reaches_nothing() {
    let mut padded = Array2::from_elem((12, 12), NAN);
    padded.slice_mut(s![1..10, 2..11]).assign(&real((9, 9)));
    let inner = padded.slice(s![1..10, 2..11]);
    assert!(tensor!(inner[i,j] * inner[j,k] * inner[k,i] + inner[i,j] * inner[i,j]).is_finite());
    padded.diag_mut().fill(1.0);
    assert_eq!(tensor!(padded[i,i] + sum[i](padded[i,i] * padded[i,i])), 24.0);
}

#[test]
fn a_nan_in_one_item_of_a_batch_stays_there() {
    let mut items = vec![[[1.0; 3]; 3]; 700];
    items[333][2][0] = NAN;
    let traces = tensor!([n] = items[n,i,j] * items[n,j,k] * items[n,k,i]);
    assert_eq!(traces.mapv(f64::is_nan), Array1::from_shape_fn(700, |n| n == 333));
}

#[test]
fn zero_is_not_special() {
    let (mut fixed, mut list, zeros) = ([NAN, 1.0], vec![NAN; 40], Array2::<f64>::zeros((9, 40)));
    let mut c = real(9);
    tensor! {
        fixed[i] = 0.0 * fixed[i];
        list[i] = 0.0 * list[i];
        c[i] += 0 * zeros[i,j] * list[j];
    }
    assert!(fixed[0].is_nan() && fixed[1] == 0.0);
    assert!(list.iter().chain(&c).all(|element| element.is_nan()));
}

#[test]
fn a_term_with_an_empty_sum_is_exactly_zero() {
    let (empty, bad, none, fixed) = (real((3, 0)), Array1::from_elem(3, NAN), real((0, 0)), [[1.0; 0]; 3]);
    let results = [
        tensor!([i] = NAN * empty[i,k] * empty[i,k]),
        tensor!([i] = empty[i,k] * empty[j,k] * bad[j] / 0),
        tensor!([i] = bad[i] * none[k,k]),
        tensor!([i] = bad[i] * sum[k](empty[i,k])),
        tensor!([i] = sum[k](empty[i,k]) / 0),
        tensor!([i] = bad[i] * sum[k](empty[i,k] + fixed[i,k])),
        tensor!([i] = bad[i] * sum[k](empty[i,l] * none[l,k] / 0)),
        tensor!([i] = bad[i] * (fixed[i,k] * fixed[i,k])),
        tensor!([i] = NAN * fixed[i,k] * fixed[i,k]).into_iter().collect(),
    ];
    assert_eq!(results, [(); 9].map(|()| Array1::<f64>::zeros(3)));
    assert_eq!(tensor!(NAN * none[k,l] * none[l,k] + NAN * empty[{0},k] * empty[{1},k] + 1), 1.0);
}
