//! Keeps a few temporaries of the forward steps, and computes each of the others again when it is first needed.
//!
//! A temporary is kept if it spares `r` times its own size below it. Then the checkpoints take `total / r`, and what
//! lies between two of them about `r * largest`, so `r` is the square root of `total / largest`.

use super::Contraction;
use crate::steps::{Input, Source, TensorId, Tensors};
use alloc::{vec, vec::Vec};

/// `backward`, with repeats of the `forward` steps whose results it reads and which are no checkpoints.
pub(super) fn with_repeats(
    tensors: &mut Tensors<()>,
    forward: &[Contraction],
    backward: &[Contraction],
    elements: &dyn Fn(&Tensors<()>, TensorId) -> f64,
) -> Vec<Contraction> {
    let mut dropped = dropped(tensors, forward, elements);
    let (mut steps, mut copies) = (Vec::new(), (0..tensors.0.len()).map(TensorId).collect::<Vec<_>>());
    let on_copies = |(first, second): (Input, Option<Input>), copies: &[TensorId]| {
        let copy = |input: Input| Input { tensor: copies[input.tensor.0], ..input };
        (copy(first), second.map(copy))
    };
    for &step in backward {
        let mut pending = vec![step];
        while let Some(&next) = pending.last() {
            if let Some(missing) = next.reads().find_map(|tensor| dropped[tensor.0].take()) {
                pending.push(missing);
                continue;
            }
            pending.pop();
            if !pending.is_empty() {
                copies[next.output.0] = tensors.add(Source::Temporary, tensors[next.output].labels.clone());
            }
            steps.push(Contraction { inputs: on_copies(next.inputs, &copies), output: copies[next.output.0] });
        }
    }
    steps
}

/// For each temporary that is no checkpoint, the step that makes it.
fn dropped(
    tensors: &Tensors<()>,
    forward: &[Contraction],
    elements: &dyn Fn(&Tensors<()>, TensorId) -> f64,
) -> Vec<Option<Contraction>> {
    let temporaries = &forward[..forward.len() - 1];
    let sizes: Vec<f64> = temporaries.iter().map(|step| elements(tensors, step.output)).collect();
    let (total, largest) = sizes.iter().fold((0.0, 1.0), |(total, largest), &size| (total + size, size.max(largest)));
    let ratio = ((total / largest) as usize).isqrt().max(2) as f64;

    let (mut dropped, mut since_checkpoint) = (vec![None; tensors.0.len()], vec![0.0; tensors.0.len()]);
    for (step, size) in temporaries.iter().zip(sizes) {
        let spared: f64 = step.reads().map(|tensor| since_checkpoint[tensor.0]).sum();
        if spared < ratio * size {
            (dropped[step.output.0], since_checkpoint[step.output.0]) = (Some(*step), spared + size);
        }
    }
    dropped
}
