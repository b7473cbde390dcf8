//! Batches of tiny fixed arrays, short and long, whose steps are inlined, fused or vectorised.
#![allow(clippy::needless_range_loop, reason = "plain loops are the reference")]

use core::array::from_fn;
use einsmith::{Scalar, tensor};
use fastrand::Rng;
use num_complex::Complex64;

type Matrix<T, const M: usize, const N: usize> = [[T; N]; M];

const LENGTHS: [usize; 4] = [0, 1, 5, 131];

/// Whole numbers, whose sums are exact in any order.
fn batch<T, const M: usize, const N: usize>(length: usize, mut number: impl FnMut() -> T) -> Vec<Matrix<T, M, N>> {
    (0..length).map(|_| from_fn(|_| from_fn(|_| number()))).collect()
}

fn times<T: Scalar, const M: usize, const N: usize, const K: usize>(
    a: &Matrix<T, M, K>,
    b: &Matrix<T, K, N>,
) -> Matrix<T, M, N> {
    from_fn(|i| from_fn(|j| (0..K).fold(T::zero(), |sum, k| sum + a[i][k] * b[k][j])))
}

#[test]
fn real_products_match_plain_loops() {
    let mut random = Rng::with_seed(1);
    let mut number = || f64::from(random.i8(-9..10));
    for length in LENGTHS {
        let (a, b) = (batch::<_, 5, 4>(length, &mut number), batch::<_, 4, 3>(length, &mut number));
        let mut c = batch::<_, 5, 3>(length, || f64::NAN);
        tensor! { c[n,i,j] = a[n,i,k] * b[n,k,j]; }
        assert_eq!(c, a.iter().zip(&b).map(|(a, b)| times(a, b)).collect::<Vec<_>>());
    }
}

#[test]
fn conjugated_and_scaled_products_accumulate() {
    let mut random = Rng::with_seed(2);
    let mut number = || Complex64::new(random.i8(-9..10).into(), random.i8(-9..10).into());
    for length in LENGTHS {
        let (a, b) = (batch::<_, 4, 3>(length, &mut number), batch::<_, 2, 3>(length, &mut number));
        let (mut c, z) = (batch::<_, 4, 2>(length, &mut number), number());
        let mut expected = c.clone();
        tensor! { c[n,i,j] -= z * a[n,i,k] * conj(b[n,j,k]); }
        for n in 0..length {
            let product: Matrix<_, 4, 2> = times(&a[n], &from_fn(|k| from_fn(|j| b[n][j][k].conj())));
            expected[n] = from_fn(|i| from_fn(|j| expected[n][i][j] - z * product[i][j]));
        }
        assert_eq!(c, expected);
    }
}

#[test]
fn chains_of_products_match_plain_loops() {
    let mut random = Rng::with_seed(3);
    let mut number = || random.i64(-9..10);
    for length in LENGTHS {
        let (a, b) = (batch::<_, 2, 3>(length, &mut number), batch::<_, 3, 4>(length, &mut number));
        let shared = batch::<_, 4, 1>(1, &mut number)[0];
        let mut c = batch::<_, 2, 1>(length, &mut number);
        tensor! { c[n,i,j] = a[n,i,k] * b[n,k,l] * shared[l,j]; }
        assert_eq!(c, a.iter().zip(&b).map(|(a, b)| times(&times(a, b), &shared)).collect::<Vec<_>>());
    }
}
