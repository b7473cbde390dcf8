//! Figures as a Markdown table.

use crate::Times;
use std::fmt;

/// The share of the FMA or bandwidth limit from which no library can be much faster than another.
const NEAR_LIMIT: f64 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Seconds,
    Ratio,
    Share,
    Count,
    Error,
    Energy,
}

impl Unit {
    pub fn show(self, value: f64) -> String {
        match self {
            Self::Ratio => format!("{value:.2}x"),
            Self::Share => format!("{:.0}%", 100.0 * value),
            Self::Count => format!("{value:.0}"),
            Self::Error => format!("{value:.2e}"),
            Self::Energy => format!("{value:.9}"),
            Self::Seconds => {
                let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
                let (size, unit) = units.into_iter().find(|&(size, _)| value.abs() >= size).unwrap_or((1e-9, "ns"));
                let scaled = value / size;
                let decimals = [10.0, 100.0].iter().filter(|&&bound| scaled.abs() < bound).count();
                format!("{scaled:.decimals$} {unit}")
            }
        }
    }
}

pub struct Row {
    pub(crate) case: String,
    cells: Vec<(String, String)>,
    pub(crate) figure: Option<f64>,
    near_limit: bool,
}

impl Row {
    /// A row without times. It has no figure if the peers that it needs were skipped.
    pub fn new(case: &str, figure: impl Into<Option<f64>>) -> Self {
        Self { case: case.to_owned(), cells: Vec::new(), figure: figure.into(), near_limit: false }
    }

    /// A row with a column for each entrant.
    pub fn timed(times: &Times, figure: impl Into<Option<f64>>) -> Self {
        let row = Self::new(&times.case, figure);
        times.entries.iter().fold(row, |row, (name, _, seconds)| row.cell(name, Unit::Seconds, *seconds))
    }

    pub fn cell(mut self, column: &str, unit: Unit, value: f64) -> Self {
        self.cells.push((column.to_owned(), unit.show(value)));
        self
    }

    /// Adds the share of the FMA or bandwidth limit that the case reached.
    pub fn limit(self, share: f64) -> Self {
        Self { near_limit: share >= NEAR_LIMIT, ..self.cell("Of limit", Unit::Share, share) }
    }
}

pub struct Table {
    pub(crate) title: String,
    pub(crate) figure: &'static str,
    pub(crate) unit: Unit,
    pub(crate) rows: Vec<Row>,
    summaries: Vec<Row>,
}

impl Table {
    /// `figure` heads the last column, which is the one plotted.
    pub fn new(title: impl Into<String>, figure: &'static str, unit: Unit) -> Self {
        Self { title: title.into(), figure, unit, rows: Vec::new(), summaries: Vec::new() }
    }

    pub fn push(&mut self, row: Row) {
        self.rows.push(row);
    }

    /// Adds the geometric mean of `figures` below the rows.
    pub fn push_mean(&mut self, name: &str, figures: impl IntoIterator<Item = f64>) {
        let logarithms: Vec<_> = figures.into_iter().map(f64::ln).collect();
        let mean = (!logarithms.is_empty()).then(|| (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp());
        self.summaries.push(Row::new(name, mean));
    }

    /// Adds the geometric mean of the rows' figures, and again without the rows near their limit, if any.
    pub fn push_mean_of_rows(&mut self) {
        let all: Vec<_> = self.rows.iter().filter_map(|row| row.figure).collect();
        let others: Vec<_> = self.rows.iter().filter(|row| !row.near_limit).filter_map(|row| row.figure).collect();
        let some_near_limit = (1..all.len()).contains(&others.len());
        self.push_mean("Geometric mean", all);
        if some_near_limit {
            self.push_mean("The same, without cases at their limit", others);
        }
    }

    pub(crate) fn is_worth_a_plot(&self) -> bool {
        self.unit != Unit::Seconds && self.rows.iter().filter(|row| row.figure.is_some()).count() >= 6
    }

    /// The header, then the cells of each row.
    fn grid(&self) -> Vec<Vec<String>> {
        let mut columns: Vec<&str> = Vec::new();
        for (column, _) in self.rows.iter().flat_map(|row| &row.cells) {
            if !columns.contains(&column.as_str()) {
                columns.push(column);
            }
        }
        let header = [&["Case"][..], &columns, &[self.figure]].concat();
        let line = |row: &Row| {
            let cell = |column| row.cells.iter().find(|(name, _)| name == column).map(|(_, text)| text.clone());
            let mut line = vec![row.case.clone()];
            line.extend(columns.iter().map(|column| cell(column).unwrap_or_default()));
            line.push(row.figure.map(|figure| self.unit.show(figure)).unwrap_or_default());
            line
        };
        let mut grid = vec![header.into_iter().map(String::from).collect()];
        grid.extend(self.rows.iter().chain(&self.summaries).map(line));
        grid
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut grid = self.grid();
        let width = |column: usize| grid.iter().map(|line| line[column].chars().count()).fold(3, usize::max);
        let widths: Vec<_> = (0..grid[0].len()).map(width).collect();
        let mut rule: Vec<_> = widths.iter().map(|width| "-".repeat(width - 1) + ":").collect();
        rule[0] = "-".repeat(widths[0]);
        grid.insert(1, rule);

        writeln!(out, "**{}**\n", self.title)?;
        for line in grid {
            write!(out, "| {:1$} |", line[0], widths[0])?;
            line.iter().zip(&widths).skip(1).try_for_each(|(cell, width)| write!(out, " {cell:>width$} |"))?;
            writeln!(out)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mean_is_geometric() {
        let mut table = Table::new("Title", "Speed", Unit::Ratio);
        table.push(Row::new("slow", 0.5));
        table.push(Row::new("fast", 8.0));
        table.push_mean_of_rows();
        assert_eq!(table.grid()[3], ["Geometric mean", "2.00x"]);
    }
}
