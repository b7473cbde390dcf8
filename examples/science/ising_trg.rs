//! The free energy of the square-lattice Ising model by Levin and Nave's tensor renormalisation,
//! checked against Onsager's solution and plotted.
//!
//!     cargo run --release --example ising_trg [PLOT.svg]

mod common;

use common::{Stopwatch, truncated_svd};
use einsmith::ndarray::{Array3, Array4};
use einsmith::tensor;
use indicatif::ProgressIterator;
use plotters::prelude::*;
use std::error::Error;
use std::f64::consts::{PI, SQRT_2};
use std::path::Path;

/// Each step halves the number of sites, so the lattice has a million.
const STEPS: i32 = 20;

/// The tensor `t[up, right, down, left]` whose network is the partition function.
fn site_tensor(temperature: f64) -> Array4<f64> {
    let (even, odd) = (temperature.recip().cosh().sqrt(), temperature.recip().sinh().sqrt());
    let half_bond = [[even, odd], [even, -odd]];
    tensor!([u,r,d,l]: Array4<_> = sum[s](half_bond[s,u] * half_bond[s,r] * half_bond[s,d] * half_bond[s,l]))
}

/// Cuts `t[a,b,c,d]` into `first[a,b,k] * second[k,c,d]`.
fn split(t: &Array4<f64>, bond: usize) -> (Array3<f64>, Array3<f64>) {
    let (u, s, v) = truncated_svd(t, bond);
    let root = s.sqrt();
    (tensor!([a,b,k] = u[a,b,k] * root[k]), tensor!([k,c,d] = root[k] * v[k,c,d]))
}

fn free_energy(temperature: f64, bond: usize, watch: &mut Stopwatch) -> f64 {
    let (mut t, mut log_z) = (site_tensor(temperature), 0.0);
    for step in 0..STEPS {
        let (ur, dl) = split(&t, bond);
        let (lu, rd) = split(&tensor!([l,u,r,d] = t[u,r,d,l]), bond);
        log_z += watch.time(|| {
            t = tensor!([u,r,d,l] = rd[u,a,e] * dl[r,b,a] * lu[c,b,d] * ur[e,c,l]);
            tensor! {
                let trace = t[u,r,u,r];
                t[u,r,d,l] = t[u,r,d,l] / trace;
            }
            trace.ln() / 2f64.powi(step + 1)
        });
    }
    -temperature * log_z
}

/// Onsager's integral, by the midpoint rule.
fn exact_free_energy(temperature: f64) -> f64 {
    const POINTS: i32 = 10_000;
    let s = (2.0 / temperature).sinh().powi(2);
    let integrand = |angle: f64| (1.0 + s + (1.0 + s * s - 2.0 * s * (2.0 * angle).cos()).sqrt()).ln();
    let sum: f64 = (0..POINTS).map(|n| integrand(PI * (f64::from(n) + 0.5) / f64::from(POINTS))).sum();
    -temperature * (2f64.ln() + sum / f64::from(POINTS)) / 2.0
}

fn plot(path: &Path, points: &[(f64, f64)]) -> Result<(), Box<dyn Error>> {
    let page = SVGBackend::new(path, (720, 720)).into_drawing_area();
    page.fill(&WHITE)?;
    let (top, bottom) = page.split_vertically(420);
    let [mut top, mut bottom] = [&top, &bottom].map(ChartBuilder::on);
    for panel in [&mut top, &mut bottom] {
        panel.margin(16).x_label_area_size(40).y_label_area_size(64);
    }

    let mut chart = top.caption("The 2D Ising model", ("sans-serif", 20)).build_cartesian_2d(1.0..3.5, -3.0..-1.9)?;
    chart.configure_mesh().max_light_lines(0).y_desc("free energy per site").draw()?;
    let curve = (100..=350).map(|n| f64::from(n) / 100.0).map(|t| (t, exact_free_energy(t)));
    let line = chart.draw_series(LineSeries::new(curve, BLACK))?;
    line.label("Onsager").legend(|(x, y)| PathElement::new([(x, y), (x + 20, y)], BLACK));
    let dots = chart.draw_series(points.iter().map(|&point| Circle::new(point, 4, BLUE.filled())))?;
    dots.label("tensor renormalisation").legend(|(x, y)| Circle::new((x + 10, y), 4, BLUE.filled()));
    chart.configure_series_labels().position(SeriesLabelPosition::UpperRight).background_style(WHITE).draw()?;

    let mut chart = bottom.build_cartesian_2d(1.0..3.5, (1e-8..1e-3).log_scale())?;
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0).x_desc("temperature").y_desc("error").y_label_formatter(&|y| format!("{y:.0e}")).draw()?;
    let errors = points.iter().map(|&(t, f)| (t, (f - exact_free_energy(t)).abs()));
    chart.draw_series(errors.map(|point| Circle::new(point, 4, BLUE.filled())))?;
    Ok(page.present()?)
}

/// Takes temperatures as multiples of the critical one, where the method is least exact.
fn run(ratios: &[f64], bond: usize, tolerance: f64, path: &Path) -> Result<(), Box<dyn Error>> {
    let (critical, mut watch) = (2.0 / (1.0 + SQRT_2).ln(), Stopwatch::start());
    let temperatures = ratios.iter().progress().map(|ratio| ratio * critical);
    let points: Vec<_> = temperatures.map(|t| (t, free_energy(t, bond, &mut watch))).collect();
    println!("bond {bond}: {}\n    T   free energy       Onsager", watch.report());
    for &(temperature, found) in &points {
        let exact = exact_free_energy(temperature);
        println!("{temperature:.3} {found:13.8} {exact:13.8}");
        assert!((found - exact).abs() < tolerance);
    }
    plot(path, &points)
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).unwrap_or("ising_trg.svg".into());
    run(&[0.5, 0.65, 0.8, 0.9, 0.95, 1.0, 1.05, 1.1, 1.2, 1.35, 1.5], 16, 1e-4, path.as_ref())?;
    println!("wrote {}", path.display());
    Ok(())
}

#[test]
fn follows_onsager() -> Result<(), Box<dyn Error>> {
    let path = std::env::temp_dir().join(format!("ising_trg-{}.svg", std::process::id()));
    run(&[0.7, 1.0, 1.4], 5, 1e-3, &path)?;
    assert!(std::fs::read_to_string(&path)?.contains("<circle"));
    Ok(std::fs::remove_file(path)?)
}
