//! The free energy of the square-lattice Ising model by Levin and Nave's tensor renormalisation,
//! checked against Onsager's solution and plotted.
//!
//!     cargo run --release --example ising_trg [PLOT.svg]

mod trg;

use indicatif::ProgressIterator;
use plotters::prelude::*;
use std::error::Error;
use std::path::Path;
use std::time::Instant;
use trg::{BOND, RATIOS, critical_temperature, exact_free_energy, free_energy};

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

fn run(ratios: &[f64], bond: usize, tolerance: f64, path: &Path) -> Result<(), Box<dyn Error>> {
    let start = Instant::now();
    let temperatures = ratios.iter().progress().map(|ratio| ratio * critical_temperature());
    let points: Vec<_> = temperatures.map(|t| (t, free_energy(t, bond))).collect();
    println!("bond {bond}: {:.2?}\n    T   free energy       Onsager", start.elapsed());
    for &(temperature, found) in &points {
        let exact = exact_free_energy(temperature);
        println!("{temperature:.3} {found:13.8} {exact:13.8}");
        assert!((found - exact).abs() < tolerance);
    }
    plot(path, &points)
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).unwrap_or("ising_trg.svg".into());
    run(&RATIOS, BOND, 1e-4, path.as_ref())?;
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
