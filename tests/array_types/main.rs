//! Array types beyond `ndarray`'s and Rust's own, as operands, destinations and named results.

#[cfg(feature = "faer-0_24")]
mod with_faer;
#[cfg(feature = "mdarray-0_8")]
mod with_mdarray;
#[cfg(feature = "nalgebra-0_35")]
mod with_nalgebra;
mod with_slices;

/// A whole number that looks random, so that every sum is exact and a misplaced element shows.
fn value(array: u64, i: usize, j: usize) -> f64 {
    f64::from(fastrand::Rng::with_seed(array << 32 | (i as u64) << 16 | j as u64).i32(-999..1000))
}

fn a(i: usize, j: usize) -> f64 {
    value(1, i, j)
}

fn b(i: usize, j: usize) -> f64 {
    value(2, i, j)
}

/// An element of the product of `a` and `b` over `inner` terms.
fn ab(i: usize, j: usize, inner: usize) -> f64 {
    (0..inner).map(|k| a(i, k) * b(k, j)).sum()
}

#[cfg(all(feature = "faer-0_24", feature = "mdarray-0_8", feature = "nalgebra-0_35"))]
#[test]
fn every_type_in_one_statement() {
    let first = faer::Mat::from_fn(2, 3, a);
    let second = nalgebra::SMatrix::<f64, 3, 4>::from_fn(b);
    let third = mdarray::DArray::<f64, 2>::from_fn([4, 5], |at| value(3, at[0], at[1]));
    let fourth: Vec<f64> = (0..30).map(|at| value(4, at % 5, at / 5)).collect();
    let fourth = einsmith::Shaped::column_major(&fourth, [5, 6]).unwrap();
    let result = einsmith::tensor!([i,m]: faer::Mat<_> = first[i,j] * second[j,k] * third[k,l] * fourth[l,m]);
    let terms = |i, m| (0..20).map(|n| ab(i, n % 4, 3) * value(3, n % 4, n / 4) * value(4, n / 4, m)).sum::<f64>();
    assert_eq!(result, faer::Mat::from_fn(2, 6, terms));
}

#[cfg(all(feature = "faer-0_24", feature = "mdarray-0_8", feature = "nalgebra-0_35"))]
#[test]
fn every_type_on_a_tape() {
    let tape = einsmith::Tape::new();
    let first = tape.variable(faer::Mat::from_fn(2, 3, a));
    let second = tape.variable(nalgebra::DMatrix::<f64>::from_fn(3, 4, b));
    let third = tape.variable(mdarray::DArray::<f64, 2>::from_fn([4, 2], |at| value(3, at[0], at[1])));
    let gradients = tape.gradients(&einsmith::tensor!(#![tape(&tape)] first[i,j] * second[j,k] * third[k,i]));
    let by_first = faer::Mat::from_fn(2, 3, |i, j| (0..4).map(|k| b(j, k) * value(3, k, i)).sum::<f64>());
    let by_second = nalgebra::DMatrix::<f64>::from_fn(3, 4, |j, k| (0..2).map(|i| a(i, j) * value(3, k, i)).sum());
    assert_eq!((gradients.of(&first), gradients.of(&second)), (&by_first, &by_second));
    assert_eq!(gradients.of(&third), &mdarray::DArray::<f64, 2>::from_fn([4, 2], |at| ab(at[1], at[0], 3)));
}
