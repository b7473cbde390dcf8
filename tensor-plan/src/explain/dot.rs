//! Draws a plan for Graphviz: the operands joined by their labels, and beside them the tree of steps.

use super::{Count, Explanation};
use crate::Label;
use alloc::{format, vec, vec::Vec};
use core::fmt::{self, Write};

pub(super) struct Dot<'a>(pub &'a Explanation);

impl fmt::Display for Dot<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "digraph plan {{\n  subgraph cluster_network {{\n    label=\"network\";\n    edge [dir=none];")?;
        self.write_network(out)?;
        writeln!(out, "  }}\n  subgraph cluster_tree {{\n    label=\"order\";")?;
        self.write_tree(out)?;
        writeln!(out, "  }}\n}}")
    }
}

impl Dot<'_> {
    fn write_network(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plan = &self.0.plan;
        let (mut written, mut read) = (vec![false; plan.tensors.len()], vec![false; plan.tensors.len()]);
        let mut carriers = vec![Vec::new(); plan.labels.len()];
        let mut operands = 0;
        for step in &plan.steps {
            for &input in &step.inputs {
                read[input] = true;
                if !written[input] {
                    let tensor = &plan.tensors[input];
                    writeln!(out, "    operand{operands} [label={}];", Quoted(&tensor.name))?;
                    tensor.labels.iter().for_each(|label| carriers[label.0].push(operands));
                    operands += 1;
                }
            }
            (written[step.result], read[step.result]) = (true, false);
        }
        let results = || (0..plan.tensors.len()).filter(|&tensor| written[tensor] && !read[tensor]);
        let open: Vec<Label> = results().flat_map(|tensor| plan.tensors[tensor].labels.clone()).collect();
        for (label, operands) in (0..).map(Label).zip(carriers).filter(|(_, operands)| !operands.is_empty()) {
            let text = self.0.extents_text(&[label]);
            if let ([a, b], false) = (&operands[..], open.contains(&label)) {
                writeln!(out, "    operand{a} -> operand{b} [label={}];", Quoted(&text))?;
                continue;
            }
            writeln!(out, "    label{} [shape=plain, label={}];", label.0, Quoted(&text))?;
            for operand in operands {
                writeln!(out, "    operand{operand} -> label{};", label.0)?;
            }
        }
        Ok(())
    }

    fn write_tree(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plan = &self.0.plan;
        let mut last_writer = vec![None; plan.tensors.len()];
        for (number, step) in plan.steps.iter().enumerate() {
            let cost = Count(self.0.step_multiplications(step));
            let text = format!("{}\n{}, {cost} multiplications", self.0.tensor_text(step.result), step.primitive);
            writeln!(out, "    step{number} [shape=box, label={}];", Quoted(&text))?;
            for (side, &input) in step.inputs.iter().enumerate() {
                if let Some(source) = last_writer[input] {
                    writeln!(out, "    step{source} -> step{number};")?;
                } else {
                    writeln!(out, "    leaf{number}_{side} [label={}];", Quoted(&self.0.tensor_text(input)))?;
                    writeln!(out, "    leaf{number}_{side} -> step{number};")?;
                }
            }
            if let Some(earlier_term) = last_writer[step.result].replace(number) {
                writeln!(out, "    step{earlier_term} -> step{number} [style=dashed];")?;
            }
        }
        Ok(())
    }
}

/// Text as a DOT string, with no escape or entity of its own.
struct Quoted<'a>(&'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_char('"')?;
        for letter in self.0.chars() {
            match letter {
                '"' | '\\' => write!(out, "\\{letter}")?,
                '&' => out.write_str("&amp;")?,
                '\n' => out.write_str("\\n")?,
                _ if letter.is_control() => out.write_char(' ')?,
                _ => out.write_char(letter)?,
            }
        }
        out.write_char('"')
    }
}
