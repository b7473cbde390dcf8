//! The table of steps.

use super::description::Call;
use super::{Count, Explanation};
use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};
use core::fmt;

const HEADINGS: [&str; 6] = ["step", "operands", "extents", "multiplications", "scratch", "route"];
const NUMERIC_COLUMNS: [usize; 2] = [3, 4];

impl Explanation {
    pub(super) fn write_table(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = vec![HEADINGS.map(String::from)];
        rows.extend(self.plan.steps.iter().map(|step| self.row(step)));
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let widths: [usize; 6] = core::array::from_fn(width);
        for row in &rows {
            let cell = |(column, text): (usize, &String)| {
                let padding = " ".repeat(widths[column] - text.chars().count());
                if NUMERIC_COLUMNS.contains(&column) { padding + text } else { text.clone() + &padding }
            };
            writeln!(out, "{}", row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }

    fn row(&self, step: &Call) -> [String; 6] {
        let inputs: Vec<String> = step.inputs.iter().map(|&input| self.tensor_text(input)).collect();
        let operands = format!(
            "{} <- {}",
            self.tensor_text(step.result),
            inputs.join(if step.fused_products.is_some() { ", " } else { " * " })
        );
        [
            step.primitive.into(),
            // An operand may be an expression of several lines.
            operands.split_whitespace().collect::<Vec<_>>().join(" "),
            self.extents_text(&self.step_labels(step)),
            Count(self.step_multiplications(step)).to_string(),
            step.scratch_bytes.to_string(),
            step.route.clone(),
        ]
    }
}
