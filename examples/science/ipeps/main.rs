//! The ground state of the square-lattice Heisenberg antiferromagnet as an infinite PEPS, found by differentiating its
//! energy on a `Tape`, with the L-BFGS of `argmin`.
//!
//!     cargo run --release --example ipeps

mod energy;

use argmin::core::observers::{Observe, ObserverMode};
use argmin::core::{CostFunction, Error, Executor, Gradient, KV, State};
use argmin::solver::linesearch::MoreThuenteLineSearch;
use argmin::solver::quasinewton::LBFGS;
use einsmith::Tape;
use einsmith::ndarray::{Array4, Array5};
use energy::{energy, heisenberg_bond};
use indicatif::{ProgressBar, ProgressStyle};

/// The bond of the state.
const D: usize = 2;
const SHAPE: [usize; 5] = [2, D, D, D, D];

/// The least energy per site at this bond. The true ground state has -0.6694.
const BEST_ENERGY: f64 = -0.6602;

struct Lattice {
    h: Array4<f64>,
    /// The bond of the environment.
    chi: usize,
    steps: usize,
}

impl CostFunction for Lattice {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, parameters: &Vec<f64>) -> Result<f64, Error> {
        // Nothing depends on a variable, so the tape keeps nothing.
        let tape = Tape::new();
        let a = tape.constant(Array5::from_shape_vec(SHAPE, parameters.clone())?);
        Ok(*energy(&tape, &a, &self.h, self.chi, self.steps).value())
    }
}

impl Gradient for Lattice {
    type Param = Vec<f64>;
    type Gradient = Vec<f64>;

    fn gradient(&self, parameters: &Vec<f64>) -> Result<Vec<f64>, Error> {
        let tape = Tape::new();
        let a = tape.variable(Array5::from_shape_vec(SHAPE, parameters.clone())?);
        let energy = energy(&tape, &a, &self.h, self.chi, self.steps);
        Ok(tape.gradients(&energy).of(&a).iter().copied().collect())
    }
}

struct Progress(ProgressBar);

impl<S: State<Float = f64>> Observe<S> for Progress {
    fn observe_iter(&mut self, state: &S, _: &KV) -> Result<(), Error> {
        self.0.set_message(format!("energy {:.8}", state.get_best_cost()));
        self.0.inc(1);
        Ok(())
    }
}

fn random_site() -> Vec<f64> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..SHAPE.iter().product()).map(|_| random.f64()).collect()
}

/// The least energy per site that so many `iterations` find.
fn minimise(chi: usize, steps: usize, iterations: u64) -> Result<f64, Error> {
    let bar = ProgressBar::new(iterations).with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}")?);
    let solver = LBFGS::new(MoreThuenteLineSearch::new(), 20).with_tolerance_grad(1e-6)?;
    let executor = Executor::new(Lattice { h: heisenberg_bond(), chi, steps }, solver)
        .configure(|state| state.param(random_site()).max_iters(iterations))
        .add_observer(Progress(bar.clone()), ObserverMode::Always);
    let state = executor.run()?.state;
    bar.finish_and_clear();
    println!("D = {D}, chi = {chi}: {:.6} per site after {} iterations", state.get_best_cost(), state.get_iter());
    Ok(state.get_best_cost())
}

fn main() -> Result<(), Error> {
    assert!((minimise(24, 30, 60)? - BEST_ENERGY).abs() < 5e-5);
    Ok(())
}

#[test]
fn a_small_environment_comes_close() -> Result<(), Error> {
    assert!((minimise(6, 6, 20)? - BEST_ENERGY).abs() < 1e-3);
    Ok(())
}

#[test]
fn the_gradient_matches_central_differences() -> Result<(), Error> {
    let (lattice, site, step) = (Lattice { h: heisenberg_bond(), chi: 6, steps: 4 }, random_site(), 1e-5);
    for (index, slope) in lattice.gradient(&site)?.into_iter().enumerate().step_by(5) {
        let moved_by = |change| {
            let mut moved = site.clone();
            moved[index] += change;
            lattice.cost(&moved)
        };
        assert!((slope - (moved_by(step)? - moved_by(-step)?) / (2.0 * step)).abs() < 1e-9);
    }
    Ok(())
}
