//! Element types other than floats, against plain loops.

#[cfg(feature = "num-dual-0_16")]
mod duals;
mod integers;
mod max_plus;
#[cfg(feature = "num-rational-0_4")]
mod rationals;
mod steps;

use einsmith::{Scalar, Shaped, ShapedMut, tensor};
use fastrand::Rng;
use std::array::from_fn;
use std::fmt::Debug;

/// Checks a chain of three operands at fixed extents, and at run-time ones that span several blocks.
/// The arithmetic on what `draw` gives must be exact.
fn check_chain<T: Scalar + PartialEq + Debug>(draw: impl Fn(&mut Rng) -> T) {
    let rng = &mut Rng::with_seed(5);
    let a: [[T; 3]; 2] = from_fn(|_| from_fn(|_| draw(rng)));
    let b: [[T; 3]; 4] = from_fn(|_| from_fn(|_| draw(rng)));
    let c: [[T; 5]; 4] = from_fn(|_| from_fn(|_| draw(rng)));
    let expected = chain_by_loops(a.as_flattened(), b.as_flattened(), c.as_flattened(), [2, 3, 4, 5]);
    assert_eq!(tensor!([i,l] = a[i,j] * conj(b[k,j]) * c[k,l]).as_flattened(), expected);

    let extents @ [i, j, k, l] = [7, 19, 11, 13];
    let [a, b, c, mut result] = [i * j, k * j, k * l, i * l].map(|len| (0..len).map(|_| draw(rng)).collect::<Vec<_>>());
    let expected = chain_by_loops(&a, &b, &c, extents);
    let [a, b, c] = [(&a, [i, j]), (&b, [k, j]), (&c, [k, l])].map(|(x, shape)| Shaped::row_major(x, shape).unwrap());
    let mut d = ShapedMut::row_major(&mut result, [i, l]).unwrap();
    tensor! { d[i,l] = a[i,j] * conj(b[k,j]) * c[k,l]; }
    assert_eq!(result, expected);
}

fn chain_by_loops<T: Scalar>(a: &[T], b: &[T], c: &[T], [ni, nj, nk, nl]: [usize; 4]) -> Vec<T> {
    let element = |i: usize, l: usize| {
        let pairs = (0..nj).flat_map(|j| (0..nk).map(move |k| (j, k)));
        pairs.fold(T::zero(), |sum, (j, k)| sum + a[i * nj + j] * b[k * nj + j].conj() * c[k * nl + l])
    };
    (0..ni * nl).map(|at| element(at / nl, at % nl)).collect()
}
