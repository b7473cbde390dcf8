//! A table's figures as bars, with a line where two entrants are level, or at the limit.

use crate::Table;
use anyhow::Result;
use plotters::prelude::*;
use std::path::Path;

const ROW_HEIGHT: u32 = 18;
const BAR: RGBColor = RGBColor(70, 130, 190);
const FONT: (&str, u32) = ("sans-serif", 15);

pub(crate) fn draw(table: &Table, file: &Path) -> Result<()> {
    let rows: Vec<_> = table.rows.iter().rev().filter_map(|row| Some((row, row.figure?))).collect();
    let mut figures: Vec<_> = rows.iter().map(|&(_, figure)| figure).collect();
    figures.sort_by(f64::total_cmp);
    // An outlier is cut off, and keeps its printed value, so that the other bars stay readable.
    let longest = figures[figures.len() - 1].min(3.0 * figures[figures.len() / 2]).max(1.0);
    let label_width = 7 * rows.iter().map(|(row, _)| row.case.chars().count()).max().unwrap_or(0) as u32 + 20;

    file.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let canvas = SVGBackend::new(file, (label_width + 520, ROW_HEIGHT * rows.len() as u32 + 65)).into_drawing_area();
    canvas.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&canvas)
        .margin(10)
        .x_label_area_size(45)
        .y_label_area_size(label_width)
        .build_cartesian_2d(0.0..1.15 * longest, -0.5..rows.len() as f64 - 0.5)?;
    let name = |place: &f64| match rows.get(*place as usize) {
        Some((row, _)) if place.fract() == 0.0 && *place >= 0.0 => row.case.clone(),
        _ => String::new(),
    };
    chart
        .configure_mesh()
        .disable_mesh()
        .label_style(FONT)
        .x_desc(table.figure)
        .x_labels(6)
        .x_label_formatter(&|value| table.unit.show(*value))
        .y_labels(rows.len())
        .y_label_formatter(&name)
        .draw()?;

    let area = chart.plotting_area();
    for (place, &(_, figure)) in (0..).map(f64::from).zip(&rows) {
        let length = figure.min(longest);
        area.draw(&Rectangle::new([(0.0, place - 0.35), (length, place + 0.35)], BAR.filled()))?;
        area.draw(&Text::new(table.unit.show(figure), (1.02 * longest, place + 0.3), FONT))?;
    }
    area.draw(&PathElement::new([(1.0, -0.5), (1.0, rows.len() as f64 - 0.5)], BLACK))?;
    Ok(canvas.present()?)
}
