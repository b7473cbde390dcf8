//! Threaded statements where the caller holds something, or the pool's workers are gone.
#![cfg(all(feature = "ndarray-0_17", feature = "rayon"))]

use einsmith::network::Network;
use einsmith::{Workspace, tensor};
use ndarray::Array2;
use rayon::prelude::*;
use std::cell::RefCell;
use std::sync::{Barrier, Mutex};

/// Large enough for threads, and whole numbers, whose sums are exact.
fn factors() -> [Array2<f64>; 3] {
    let mut random = fastrand::Rng::with_seed(1);
    let [a, b] =
        [(150, 160), (160, 170)].map(|shape| Array2::from_shape_simple_fn(shape, || f64::from(random.i8(-9..10))));
    let product = Array2::from_shape_fn((150, 170), |(i, j)| (0..160).map(|k| a[[i, k]] * b[[k, j]]).sum());
    [a, b, product]
}

fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

#[test]
fn a_statement_may_run_under_a_lock_in_a_parallel_loop() {
    let [a, b, product] = factors();
    let total = Mutex::new(Array2::<f64>::zeros(product.dim()));
    let add = |_| {
        let mut c = total.lock().unwrap();
        tensor! { c[i,j] += a[i,k] * b[k,j]; }
    };
    pool(8).install(|| (0..8).into_par_iter().for_each(add));
    assert_eq!(total.into_inner().unwrap(), product * 8.0);
}

#[test]
fn a_statement_or_a_sliced_run_may_hold_its_threads_workspace_in_a_parallel_loop() {
    thread_local!(static SPACE: RefCell<Workspace> = RefCell::default());
    let [a, b, product] = factors();
    let plan = Network::from_subscripts("ik,kj,ij", &[a.shape(), b.shape(), product.shape()]).path(&[[0, 1], [0, 1]]);
    let plan = plan.memory_limit(150_000).plan::<f64>().unwrap();
    assert!(plan.slices() > 1);
    let operands = [&a, &b, &product].map(|array| array.view().into_dyn());
    let check = |space: &mut Workspace| {
        assert_eq!(tensor!(#[workspace(&mut *space)] [i,j] = a[i,k] * b[k,j]), product);
        assert_eq!(plan.run(&operands).workspace(space).to_array().unwrap().sum(), (&product * &product).sum());
    };
    pool(4).install(|| (0..6).into_par_iter().for_each(|_| SPACE.with_borrow_mut(check)));
}

/// To the caller this is what a `fork` leaves: a pool whose other workers never come.
#[test]
fn a_statement_finishes_alone_if_no_worker_is_free() {
    let ([a, b, product], done) = (factors(), Barrier::new(3));
    let results = pool(3).broadcast(|worker| {
        let result = (worker.index() == 0).then(|| tensor!([i,j] = a[i,k] * b[k,j]));
        done.wait();
        result
    });
    assert_eq!(results[0], Some(product));
}
