//! Draws the density above the entanglement.

use crate::profile::Profile;
use plotters::prelude::*;
use std::error::Error;
use std::path::Path;

pub fn plot(path: &Path, title: &str, Profile { densities, entropies }: &Profile) -> Result<(), Box<dyn Error>> {
    let page = SVGBackend::new(path, (720, 640)).into_drawing_area();
    page.fill(&WHITE)?;
    let panels = page.titled(title, ("sans-serif", 20))?.split_evenly((2, 1));
    let curves = [("electrons on the site", densities, 1.0), ("entanglement entropy of the cut", entropies, 1.5)];
    for (panel, (name, values, first_place)) in panels.iter().zip(curves) {
        let [least, most] = [f64::min, f64::max].map(|pick| values.iter().copied().fold(values[0], pick));
        let margin = 0.01 + (most - least) / 10.0;
        let mut builder = ChartBuilder::on(panel);
        builder.margin(16).x_label_area_size(40).y_label_area_size(64);
        let mut chart = builder.build_cartesian_2d(0.0..densities.len() as f64 + 1.0, least - margin..most + margin)?;
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0).x_label_formatter(&f64::to_string).x_desc("site").y_desc(name).draw()?;
        let points = values.iter().enumerate().map(|(n, &value)| (first_place + n as f64, value));
        chart.draw_series(LineSeries::new(points, BLUE.filled()).point_size(3))?;
    }
    Ok(page.present()?)
}
