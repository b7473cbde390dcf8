//! A plan, for people to read.

mod advice;
pub mod description;
mod dot;
mod table;

use crate::Label;
use crate::cost::volume;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use description::{Call, Description};

/// The steps of a contraction for particular extents, and what they cost.
///
/// It prints as a table. Printing also searches for a cheaper order, and tells how to get it if there is one.
#[derive(Clone, Debug)]
pub struct Explanation {
    plan: Description,
    extents: Vec<usize>,
}

impl Explanation {
    fn new(plan: Description) -> Self {
        Self { extents: plan.labels.iter().map(|label| label.extent).collect(), plan }
    }

    /// The sum, over the pairwise steps, of the product of the extents of all labels on either operand. A fused
    /// step counts likewise, for each product of tensors in its formula. Of symmetric tensors, only the blocks count.
    pub fn multiplications(&self) -> f64 {
        self.plan.steps.iter().fold(0.0, |sum, step| sum + self.step_multiplications(step)) * self.slices()
    }

    /// The most memory that temporaries and kernels use at once, beyond the operands and the result.
    pub fn scratch_bytes(&self) -> usize {
        self.plan.scratch_bytes
    }

    /// The network and its contraction tree, in Graphviz's DOT language.
    pub fn to_dot(&self) -> String {
        format!("{}", dot::Dot(self))
    }

    fn slices(&self) -> f64 {
        self.plan.slicing.as_ref().map_or(1.0, |slicing| volume(&slicing.labels, &self.extents))
    }

    /// The labels on any input of `step`, each once.
    fn step_labels(&self, step: &Call) -> Vec<Label> {
        let mut seen = alloc::vec![false; self.extents.len()];
        let labels = step.inputs.iter().flat_map(|&input| &self.plan.tensors[input].labels);
        labels.copied().filter(|label| !core::mem::replace(&mut seen[label.0], true)).collect()
    }

    fn step_multiplications(&self, step: &Call) -> f64 {
        step.multiplications.unwrap_or_else(|| {
            match step.fused_products.unwrap_or(usize::from(step.inputs.len() == 2)) {
                0 => 0.0,
                products => products as f64 * volume(&self.step_labels(step), &self.extents),
            }
        })
    }

    /// Such as `a[i,j]`.
    fn tensor_text(&self, tensor: usize) -> String {
        let tensor = &self.plan.tensors[tensor];
        let labels: Vec<&str> = tensor.labels.iter().map(|label| &*self.plan.labels[label.0].name).collect();
        format!("{}[{}]", tensor.name, labels.join(","))
    }

    /// Such as `i=3 j=4`.
    fn extents_text(&self, labels: &[Label]) -> String {
        let text = |label: &Label| format!("{}={}", self.plan.labels[label.0].name, self.extents[label.0]);
        labels.iter().map(text).collect::<Vec<_>>().join(" ")
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_table(out)?;
        write!(out, "{} multiplications, {} bytes of scratch", Count(self.multiplications()), self.scratch_bytes())?;
        if let Some(slicing) = &self.plan.slicing {
            let extra = self.multiplications() / slicing.unsliced_multiplications;
            write!(
                out,
                "\nThe steps run for {} slices over {}",
                Count(self.slices()),
                self.extents_text(&slicing.labels)
            )?;
            write!(out, ", which takes {extra:.2} times the multiplications of the unsliced order.")?;
        }
        self.write_advice(out)
    }
}

/// A whole number in full while every digit is exact, and rounded above that.
struct Count(f64);

impl fmt::Display for Count {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 < 1e15 { write!(out, "{}", self.0 as u64) } else { write!(out, "{:.3e}", self.0) }
    }
}
