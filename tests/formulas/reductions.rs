//! `max`, `min`, `prod`, `argmax`, `argmin`, and fused sums.

use crate::support::{assert_each, real, sum};
use einsmith::{tensor, try_tensor};
use ndarray::{Array1, Array2, arr0, s};

#[test]
fn softmax_and_nearest_centres() {
    for (rows, columns) in [(2, 3), (70, 45), (3, 2500), (900, 2)] {
        let s = real((rows, columns));
        tensor! {
            let top[n] = max[j](s[n,j]);
            let e[n,j] = exp(s[n,j] - top[n]);
            let p[n,j] = e[n,j] / sum[k](e[n,k]);
        }
        let totals = s.mapv(f64::exp).sum_axis(ndarray::Axis(1));
        assert_each(&p, &[rows, columns], |(n, j)| s[[n, j]].exp() / totals[n]);
        let centre = real((19, columns));
        let nearest = tensor!([n] = argmin[c](sum[d]((s[n,d] - centre[c,d]).powi(2))));
        let distance = |n, c| sum(columns, |d| (s[[n, d]] - centre[[c, d]]).powi(2));
        assert_eq!(
            nearest,
            Array1::from_shape_fn(rows, |n| (0..19)
                .min_by(|&a, &b| distance(n, a).total_cmp(&distance(n, b)))
                .unwrap())
        );
    }
}

#[test]
fn the_first_best_position_or_the_first_nan_wins_along_any_axis() {
    for (rows, columns) in [(3, 4), (40, 70), (5, 3000), (3000, 5), (1, 600_000)] {
        let mut a = real((rows, columns)).mapv(|a| (a * 4.0).round());
        a.slice_mut(s![rows / 2, columns / 2..;2]).fill(f64::NAN);
        let first = |row: ndarray::ArrayView1<f64>, best: f64| {
            row.iter().position(|&a| a.is_nan()).or(row.iter().position(|&a| a == best)).unwrap()
        };
        let expected = a.map_axis(ndarray::Axis(1), |row| first(row, row.fold(f64::MIN, |a, &b| a.max(b))));
        let transposed = a.t().as_standard_layout().into_owned();
        assert_eq!(tensor!([i] = argmax[j](a[i,j])), expected);
        assert_eq!(tensor!([i] = argmin[j](-transposed[j,i])), expected);
        let best = Array1::from_shape_fn(rows, |i| a[[i, expected[i]]].to_string());
        assert_eq!(
            tensor!([i] = max[j](a[i,j]) + 0).mapv(|a| a.to_string()),
            best.mapv(|text| text.replace("-0", "0"))
        );
        assert!(tensor!(min[i,j](a[i,j])).is_nan());
    }
}

#[test]
fn products_and_integers() {
    let (a, n) = (real((7, 90)).mapv(|a| 1.0 + a / 8.0), [[3, -9, 4], [2, 2, 1]]);
    assert_each(&tensor!([j] = prod[i](a[i,j] + 1)), &[90], |j| a.column(j).mapv(|a| a + 1.0).product());
    assert_eq!(tensor!([i] = max[j](n[i,j]) - prod[j](n[i,j]) * min[k](n[i,k])), [-968, -2]);
    assert_eq!(tensor!(argmin[j](max[i](n[i,j]))), 1);
}

#[test]
fn an_empty_reduction_is_an_identity_or_an_error() {
    let (empty, mut c, bad) = (Array2::<f64>::zeros((2, 0)), [5.0; 2], [f64::NAN; 2]);
    assert_eq!(tensor!([i]: [f64; 2] = prod[j](empty[i,j])), [1.0; 2]);
    assert_eq!(tensor!([i]: [f64; 2] = bad[i] * sum[j](exp(empty[i,j]))).map(f64::to_bits), [0; 2]);
    let error = try_tensor!(c[i] = 1 + max[j](empty[i,j])).unwrap_err();
    assert_eq!((error.to_string().as_str(), c), ("`max` has no value, because label `j` is empty", [5.0; 2]));
    assert!(try_tensor!([i] = argmin[j](empty[i,j])).is_err());
}

#[test]
fn a_sum_of_a_hundred_million_single_precision_terms_is_accurate() {
    let (tenth, row) = (arr0(0.1f32), Array1::from_elem(10_000, 0.1f32));
    let many = row.broadcast((10_000, 10_000)).unwrap();
    assert!((tensor!(sum[i,j](abs(many[i,j]))) / 1e7 - 1.0).abs() < 1e-5);
    // A gathered sum takes the plain loops.
    let zeros = Array1::<u8>::zeros(1_000_000);
    assert!((tensor!(sum[i]({ [tenth[()]] }[zeros[i]])) / 1e5 - 1.0).abs() < 1e-5);
}

#[test]
#[cfg(feature = "rayon")]
fn the_bits_do_not_depend_on_the_threads() {
    let (a, at) = (real((700, 900)), Array1::from_shape_fn(700, |i| i * i % 50));
    let run = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut bins = Array2::<f64>::zeros((50, 900));
            tensor! { bins[at[i],j] += a[i,j]; }
            (
                tensor!(sum[i,j](exp(a[i,j]))),
                tensor!([j] = sum[i](sin(a[i,j]))),
                tensor!([j,i] = a[at[i],j] + a[i,j]),
                bins,
            )
        })
    };
    assert!(run(1) == run(3));
}
