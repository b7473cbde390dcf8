//! Stretches a neo-Hookean cube on a distorted hexahedral mesh. Only the energy is written down: the forces come from `grad!`.
//!
//! The exact solution is a uniform deformation, which these elements can represent, so the pull must match its closed form.
//!
//!     cargo run --release --example neo_hookean [PLOT.svg]

use argmin::core::{CostFunction, Error, Executor, Gradient, State};
use argmin::solver::linesearch::{BacktrackingLineSearch, condition::ArmijoCondition};
use argmin::solver::quasinewton::LBFGS;
use einsmith::ndarray::Array2;
use einsmith::{grad, tensor};
use plotters::prelude::*;
use std::array::from_fn;

const MU: f64 = 1.0;
const LAMBDA: f64 = 4.0;

type Point = [f64; 3];

/// The unit cube, in trilinear elements `e` with corners `a` and Gauss points `q`.
struct Mesh {
    nodes: Vec<Point>,
    corners: Vec<[u32; 8]>,
    /// The gradient of each shape function, by `[e,q,a,j]`.
    slopes: Vec<[[Point; 8]; 8]>,
    volumes: Vec<[f64; 8]>,
    /// One for each coordinate that may move. Three faces slide in their planes, and a fourth is pulled.
    free: Vec<Point>,
}

impl Mesh {
    fn new(side: u32) -> Self {
        let (points, mut rng) = (side + 1, fastrand::Rng::with_seed(1));
        let grid = |count: u32| (0..count.pow(3)).map(move |at| [at / count / count, at / count % count, at % count]);
        let mut place = |at: u32| {
            (f64::from(at) + if at.is_multiple_of(side) { 0.0 } else { 0.4 * (rng.f64() - 0.5) }) / f64::from(side)
        };
        let nodes: Vec<Point> = grid(points).map(|at| at.map(&mut place)).collect();
        let free = grid(points).map(|at| from_fn(|d| f64::from(at[d] > 0 && (d > 0 || at[d] < side)))).collect();
        let bit = |a: usize, d: usize| a as u32 >> d & 1;
        let corners: Vec<_> =
            grid(side).map(|at| from_fn(|a| (0..3).fold(0, |node, d| node * points + at[d] + bit(a, d)))).collect();

        let (sign, gauss): ([Point; 8], f64) =
            (from_fn(|a| from_fn(|d| f64::from(2 * bit(a, d)) - 1.0)), 3f64.sqrt().recip());
        tensor! {
            let reference[q,a,k] = sign[a,k] / 8 * prod[d](if #d == #k { 1 } else { 1 + gauss * sign[a,d] * sign[q,d] });
            let jacobian[e,q,j,k] = nodes[corners[e,a], j] * reference[q,a,k];
            let slopes[e,q,a,j]: Vec<_> = reference[q,a,k] * inv[k; j](jacobian[e,q,k,j]);
            let volumes[e,q]: Vec<_> = abs(det[j; k](jacobian[e,q,j,k]));
        }
        Self { nodes, corners, slopes, volumes, free }
    }

    /// The elastic energy with the nodes at `x`, and its gradient.
    fn energy(&self, x: &[Point]) -> (f64, Array2<f64>) {
        grad! {
            let f[e,q,i,j] = x[self.corners[e,a], i] * self.slopes[e,q,a,j];
            let swelling[e,q] = det[i; j](f[e,q,i,j]);
            let density[e,q] = MU / 2 * (f[e,q,i,j] * f[e,q,i,j] - 3) - MU * ln(swelling[e,q])
                + LAMBDA / 2 * (swelling[e,q] - 1).powi(2);
            self.volumes[e,q] * density[e,q];
            x
        }
    }
}

impl CostFunction for &Mesh {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, x: &Vec<f64>) -> Result<f64, Error> {
        Ok(self.energy(x.as_chunks().0).0)
    }
}

impl Gradient for &Mesh {
    type Param = Vec<f64>;
    type Gradient = Vec<f64>;

    fn gradient(&self, x: &Vec<f64>) -> Result<Vec<f64>, Error> {
        let (_, forces) = self.energy(x.as_chunks().0);
        Ok(tensor!([(n,d)]: Vec<_> = forces[n,d] * self.free[n,d]))
    }
}

/// The force on the pulled face, once the rest has relaxed.
fn pull(mesh: &Mesh, stretch: f64) -> Result<f64, Error> {
    let scale = [stretch, 1.0, 1.0];
    let start = tensor!([(n,d)]: Vec<_> = mesh.nodes[n,d] * scale[d]);
    // A step that turns an element inside out has no energy, and is halved like any other that fails.
    let search = BacktrackingLineSearch::new(ArmijoCondition::new(1e-4)?).rho(0.5)?;
    let solver = LBFGS::new(search, 20).with_tolerance_grad(1e-8)?;
    let state = Executor::new(mesh, solver).configure(|state| state.param(start).max_iters(1000)).run()?.state;
    let (_, forces) = mesh.energy(state.get_best_param().expect("the solver has a start").as_chunks().0);
    Ok(tensor!(sum[n](if mesh.nodes[n,{0}] == 1 { forces[n,{0}] } else { 0 })))
}

/// Free sides carry no stress, which is a quadratic equation for the area of the cross-section.
fn exact_pull(stretch: f64) -> f64 {
    let (a, b) = (LAMBDA * stretch * stretch, MU - LAMBDA * stretch);
    let area = ((b * b + 4.0 * a * MU).sqrt() - b) / (2.0 * a);
    MU * (stretch - stretch.recip()) + LAMBDA * (stretch * area - 1.0) * area
}

fn checked_pulls(side: u32, stretches: impl Iterator<Item = f64>) -> Result<Vec<(f64, f64)>, Error> {
    let mesh = Mesh::new(side);
    let check = |stretch| {
        let (found, exact) = (pull(&mesh, stretch)?, exact_pull(stretch));
        println!("stretch {stretch:.1}: pull {found:10.7}, exact {exact:10.7}");
        assert!((found - exact).abs() < 1e-6);
        Ok((stretch, found))
    };
    stretches.map(check).collect()
}

fn main() -> Result<(), Error> {
    let pulls = checked_pulls(8, (7..=16).map(|tenths| f64::from(tenths) / 10.0))?;
    let path = std::env::args_os().nth(1).unwrap_or("neo_hookean.svg".into());
    let area = SVGBackend::new(&path, (640, 440)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption("A neo-Hookean cube: finite elements, and the closed form", ("sans-serif", 18))
        .margin(12)
        .x_label_area_size(40)
        .y_label_area_size(50)
        .build_cartesian_2d(0.65..1.65, -1.6..1.4)?;
    chart.configure_mesh().x_desc("stretch").y_desc("pull").draw()?;
    chart.draw_series(LineSeries::new(
        (65..=165).map(|step| f64::from(step) / 100.0).map(|at| (at, exact_pull(at))),
        &BLACK,
    ))?;
    chart.draw_series(pulls.into_iter().map(|point| Circle::new(point, 4, RED.filled())))?;
    area.present()?;
    println!("The plot is in {}", path.display());
    Ok(())
}

#[test]
fn matches_the_closed_form() -> Result<(), Error> {
    checked_pulls(2, [0.8, 1.4].into_iter()).map(drop)
}
