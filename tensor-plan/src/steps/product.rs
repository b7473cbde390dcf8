//! The steps of one product in one order.

use super::{Input, Output, Source, Stage, Step, Tensors, Write, layout};
use crate::{Label, Network, Order};
use alloc::{vec, vec::Vec};

impl Network {
    /// The network after each label that only one input carries is summed, if there is such a label.
    pub fn traced(&self) -> Option<Self> {
        let labels = || self.inputs.iter().flatten().chain(&self.output);
        let mut uses = vec![0usize; labels().max().map_or(0, |label| label.0 + 1)];
        labels().for_each(|label| uses[label.0] += 1);
        let is_shared = |label: &Label| uses[label.0] > 1;
        let keep = |input: &Vec<Label>| input.iter().copied().filter(is_shared).collect();
        (!self.inputs.iter().flatten().all(is_shared))
            .then(|| Self { inputs: self.inputs.iter().map(keep).collect(), output: self.output.clone() })
    }
}

impl<P> Tensors<P> {
    /// Adds the steps that turn `inputs` into those of `traced`, so that no unshared label meets another tensor.
    pub fn trace(&mut self, inputs: &mut [Input], traced: &Network, steps: &mut Vec<Step<P>>) {
        for (input, kept) in inputs.iter_mut().zip(&traced.inputs) {
            if kept.len() < self[input.tensor].labels.len() {
                *input = self.create(kept.clone(), *input, None, steps);
            }
        }
    }

    /// Adds the steps that contract `inputs`, which are those of `network`, and write them scaled to `output`.
    pub fn contract(
        &mut self,
        network: &Network,
        order: &Order,
        inputs: &[Input],
        (output, scale): (Output, Vec<Stage<P>>),
        steps: &mut Vec<Step<P>>,
    ) {
        let Some((&last, pairs)) = order.pairs.split_last() else {
            return steps.push(Step::Contract { output, scale, first: inputs[0], second: None });
        };
        // Temporaries get their numbers in turn.
        let first_temporary = self.0.len();
        let input = |number: usize| match inputs.get(number) {
            Some(&input) => input,
            None => Input::plain(super::TensorId(first_temporary + number - inputs.len())),
        };
        if !pairs.is_empty() {
            for (&(left, right), labels) in pairs.iter().zip(layout::results(network, order)) {
                self.create(labels, input(left), Some(input(right)), steps);
            }
        }
        steps.push(Step::Contract { output, scale, first: input(last.0), second: Some(input(last.1)) });
    }

    /// Adds a step into a new temporary with these labels.
    pub fn create(
        &mut self,
        labels: Vec<Label>,
        first: Input,
        second: Option<Input>,
        steps: &mut Vec<Step<P>>,
    ) -> Input {
        let output = Output { tensor: self.add(Source::Temporary, labels), write: Write::Create };
        steps.push(Step::Contract { output, scale: Vec::new(), first, second });
        Input::plain(output.tensor)
    }
}
