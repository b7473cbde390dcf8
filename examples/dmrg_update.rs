//! The inner loop of DMRG: one small contraction, called over and over.
//!
//! Checks it against plain loops, then times it beside the same products written with `ndarray`.
//!
//!     cargo run --release --example dmrg_update [CALLS]

use einsmith::ndarray::{Array, Array2, Array3, Array4, Dimension, IntoDimension, indices};
use einsmith::num_complex::Complex64;
use einsmith::tensor;
use std::hint::black_box;
use std::time::Instant;

const BOND: usize = 8;
const PHYSICAL: usize = 4;
const OPERATOR: usize = 7;
const CALLS_PER_BATCH: usize = 100;

type State = Array3<Complex64>;

/// The left environment, the site operator and the right environment.
struct Hamiltonian {
    l: Array3<Complex64>,
    o: Array4<Complex64>,
    r: Array3<Complex64>,
}

fn update(psi: &mut State, Hamiltonian { l, o, r }: &Hamiltonian) {
    tensor! { psi[-1,-2,-3] = psi[1,3,5] * l[-1,1,2] * o[-2,3,2,4] * r[-3,5,4]; }
}

/// The same order by hand, with a head start: the constant operands become matrices only once.
fn ndarray_update(Hamiltonian { l, o, r }: &Hamiltonian) -> impl Fn(&mut State) {
    let l = matrix(l.view().permuted_axes([0, 2, 1]).iter(), BOND);
    let o = matrix(o.view().permuted_axes([1, 2, 0, 3]).iter(), PHYSICAL * OPERATOR);
    let r = matrix(r.view().permuted_axes([1, 2, 0]).iter(), BOND);
    move |psi| {
        let x = l.dot(&psi.to_shape((BOND, PHYSICAL * BOND)).unwrap());
        let x = x.into_shape_with_order((BOND, OPERATOR, PHYSICAL, BOND)).unwrap().permuted_axes([0, 3, 2, 1]);
        let x = x.to_shape((BOND * BOND, PHYSICAL * OPERATOR)).unwrap().dot(&o);
        let x = x.into_shape_with_order((BOND, BOND, PHYSICAL, OPERATOR)).unwrap().permuted_axes([0, 2, 1, 3]);
        let x = x.to_shape((BOND * PHYSICAL, BOND * OPERATOR)).unwrap().dot(&r);
        *psi = x.into_shape_with_order((BOND, PHYSICAL, BOND)).unwrap();
    }
}

fn matrix<'a>(elements: impl ExactSizeIterator<Item = &'a Complex64>, columns: usize) -> Array2<Complex64> {
    Array2::from_shape_vec((elements.len() / columns, columns), elements.copied().collect()).unwrap()
}

fn plain_loops(psi: &State, Hamiltonian { l, o, r }: &Hamiltonian) -> State {
    State::from_shape_fn(psi.dim(), |(a, s, b)| {
        let summed = indices((BOND, PHYSICAL, BOND, OPERATOR, OPERATOR)).into_iter();
        summed.map(|(c, t, d, w, v)| psi[[c, t, d]] * l[[a, c, w]] * o[[s, t, w, v]] * r[[b, d, v]]).sum()
    })
}

/// Random elements whose squared moduli average `1 / terms`.
fn random<D: Dimension>(shape: impl IntoDimension<Dim = D>, terms: usize) -> Array<Complex64, D> {
    let part = || (fastrand::f64() - 0.5) * (6.0 / terms as f64).sqrt();
    Array::from_shape_simple_fn(shape, || Complex64::new(part(), part()))
}

/// Scaled so that an update changes the norm of a state by a factor near one.
fn random_problem() -> (State, Hamiltonian) {
    fastrand::seed(1);
    let l = random((BOND, BOND, OPERATOR), BOND * OPERATOR);
    let o = random((PHYSICAL, PHYSICAL, OPERATOR, OPERATOR), PHYSICAL * OPERATOR);
    let r = random((BOND, BOND, OPERATOR), BOND);
    (random((BOND, PHYSICAL, BOND), BOND * PHYSICAL * BOND), Hamiltonian { l, o, r })
}

fn norm(psi: &State) -> f64 {
    psi.iter().map(Complex64::norm_sqr).sum::<f64>().sqrt()
}

/// Checks both versions, and returns the relative error of `tensor!`.
fn check(psi: &State, hamiltonian: &Hamiltonian) -> f64 {
    let expected = plain_loops(psi, hamiltonian);
    let (mut ours, mut theirs) = (psi.clone(), psi.clone());
    update(&mut ours, hamiltonian);
    ndarray_update(hamiltonian)(&mut theirs);
    let errors = [ours, theirs].map(|result| norm(&(result - &expected)) / norm(&expected));
    assert!(errors.iter().all(|&error| error < 1e-12), "the results differ from plain loops by {errors:?}");
    errors[0]
}

/// Microseconds per call over one batch. Normalising first keeps overflow and subnormals away.
fn time_batch(psi: &mut State, update: impl Fn(&mut State)) -> f64 {
    *psi /= Complex64::from(norm(psi));
    let start = Instant::now();
    for _ in 0..CALLS_PER_BATCH {
        update(black_box(psi));
    }
    start.elapsed().as_secs_f64() * 1e6 / CALLS_PER_BATCH as f64
}

fn main() {
    let calls: usize = std::env::args().nth(1).map_or(20_000, |text| text.parse().expect("CALLS is a whole number"));
    let batches = calls.div_ceil(CALLS_PER_BATCH).max(1);
    let (mut psi, hamiltonian) = random_problem();
    println!("tensor! agrees with plain loops to {:.1e}", check(&psi, &hamiltonian));

    let by_hand = ndarray_update(&hamiltonian);
    let (mut ours, mut theirs) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..batches {
        ours = ours.min(time_batch(&mut psi, |psi| update(psi, black_box(&hamiltonian))));
        theirs = theirs.min(time_batch(&mut psi, &by_hand));
    }
    check(&psi, &hamiltonian);
    println!("time per call, in the fastest of {batches} batches of {CALLS_PER_BATCH}:");
    println!("  tensor!               {ours:6.1} us");
    println!("  hand-written ndarray  {theirs:6.1} us, {:.1} times as long", theirs / ours);
}

#[test]
fn agrees_with_plain_loops() {
    let (psi, hamiltonian) = random_problem();
    check(&psi, &hamiltonian);
}
