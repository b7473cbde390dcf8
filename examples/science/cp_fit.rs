//! Fits a CP decomposition to a tensor of known rank, with `grad!` and the L-BFGS of `argmin`.

mod common;

use argmin::core::{CostFunction, Error, Executor, Gradient, State};
use argmin::solver::linesearch::MoreThuenteLineSearch;
use argmin::solver::quasinewton::LBFGS;
use common::Stopwatch;
use einsmith::ndarray::{Array3, ArrayView2};
use einsmith::{grad, tensor};
use std::cell::RefCell;

/// The tensor to fit. The parameters are its three factor matrices, one after another.
struct Fit<'a> {
    target: Array3<f64>,
    rank: usize,
    stopwatch: &'a RefCell<Stopwatch>,
}

fn factors(mut parameters: &[f64], extents: [usize; 3], rank: usize) -> [ArrayView2<'_, f64>; 3] {
    extents
        .map(|extent| ArrayView2::from_shape((extent, rank), parameters.split_off(..extent * rank).unwrap()).unwrap())
}

impl CostFunction for Fit<'_> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, parameters: &Vec<f64>) -> Result<f64, Error> {
        let [a, b, c] = factors(parameters, self.target.dim().into(), self.rank);
        Ok(self.stopwatch.borrow_mut().time(|| {
            tensor! {
                let error[i,j,k] = sum[r](a[i,r] * b[j,r] * c[k,r]) - self.target[i,j,k];
                error[i,j,k] * error[i,j,k]
            }
        }))
    }
}

impl Gradient for Fit<'_> {
    type Param = Vec<f64>;
    type Gradient = Vec<f64>;

    fn gradient(&self, parameters: &Vec<f64>) -> Result<Vec<f64>, Error> {
        let [a, b, c] = factors(parameters, self.target.dim().into(), self.rank);
        let (_, da, db, dc) = self.stopwatch.borrow_mut().time(|| {
            grad! {
                let error[i,j,k] = sum[r](a[i,r] * b[j,r] * c[k,r]) - self.target[i,j,k];
                error[i,j,k] * error[i,j,k];
                a, b, c
            }
        });
        Ok(da.into_iter().chain(db).chain(dc).collect())
    }
}

fn run(extents: [usize; 3], rank: usize) -> Result<(), Error> {
    let mut random = fastrand::Rng::with_seed(1);
    let len = extents.iter().sum::<usize>() * rank;
    let mut draw = |size: f64| (0..len).map(|_| size * (random.f64() - 0.5)).collect::<Vec<_>>();
    let (truth, start) = (draw(2.0), draw(0.2));
    let [a, b, c] = factors(&truth, extents, rank);
    let target = tensor!([i,j,k] = sum[r](a[i,r] * b[j,r] * c[k,r]));
    let norm = tensor!(target[i,j,k] * target[i,j,k]);

    let solver = LBFGS::new(MoreThuenteLineSearch::new(), 10).with_tolerance_cost(0.0)?.with_tolerance_grad(0.0)?;
    let stopwatch = &RefCell::new(Stopwatch::start());
    let executor = Executor::new(Fit { target, rank, stopwatch }, solver);
    let state = executor.configure(|state| state.param(start).max_iters(2000).target_cost(1e-20 * norm)).run()?.state;

    let residual = (state.get_best_cost() / norm).sqrt();
    println!(
        "rank {rank}, extents {extents:?}: relative residual {residual:.1e} after {} iterations; {}",
        state.get_iter(),
        stopwatch.borrow().report()
    );
    assert!(residual < 1e-9);
    Ok(())
}

fn main() -> Result<(), Error> {
    run([40, 50, 60], 8)
}

#[test]
fn recovers_a_tensor_of_known_rank() -> Result<(), Error> {
    run([6, 7, 8], 3)
}
