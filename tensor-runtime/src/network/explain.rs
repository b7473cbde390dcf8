//! Describes a plan for `Explanation`.

use super::plan::Recipe;
use super::program::Place;
use alloc::string::ToString;
use alloc::{format, vec::Vec};
use einsmith_plan::Label;
use einsmith_plan::description::{Call, Description, NamedLabel, NamedTensor, Obstacle, Product, Slicing};

impl Recipe {
    pub(super) fn describe(&self) -> Description {
        let Self { labelling, program, outline, .. } = self;
        let sliced = &outline.sliced.labels;
        let within_slice = super::program::without(&labelling.network, sliced);
        let operand = |(operand, labels): (usize, Vec<Label>)| {
            let conjugated = labelling.operands[operand].conjugated;
            NamedTensor { name: if conjugated { format!("conj(#{operand})") } else { format!("#{operand}") }, labels }
        };
        let mut tensors: Vec<NamedTensor> = within_slice.inputs.into_iter().enumerate().map(operand).collect();

        let mut steps = Vec::new();
        let mut live: Vec<(Place, usize)> = Vec::new();
        for step in &program.steps {
            let tensor = |place| match place {
                Place::Operand(operand) => operand,
                _ => live.remove(live.iter().rposition(|&(at, _)| at == place).expect("a step reads live tensors")).1,
            };
            let inputs = [step.a].into_iter().chain(step.b).map(tensor).collect();
            let mut loops = program.full_loops(labelling, step, &|_| None);
            let summed = step.groups(&mut loops).k.len();
            let mut kept: Vec<_> = loops.iter().zip(&program.loop_labels[step.loops.clone()]).collect();
            kept.truncate(kept.len() - summed);
            kept.sort_unstable_by_key(|(axis, _)| -axis.c);
            let bytes = kept.iter().fold(self.kernels.element_bytes, |bytes, (axis, _)| bytes * axis.extent);
            let (name, bytes) =
                if step.c == Place::Result { ("result".into(), 0) } else { (format!("t{}", steps.len()), bytes) };
            tensors.push(NamedTensor { name, labels: kept.into_iter().map(|(_, &label)| label).collect() });
            live.push((step.c, tensors.len() - 1));
            let (primitive, (route, kernel_bytes)) = match step.b {
                Some(_) => ("gemm", (self.kernels.route)(step.groups(&mut loops))),
                None => (if summed == 0 { "permute" } else { "trace" }, ("streamed", 0)),
            };
            steps.push(Call {
                primitive,
                inputs,
                result: tensors.len() - 1,
                route,
                scratch_bytes: bytes + kernel_bytes,
            });
        }

        let label = |(name, &extent): (&crate::error::network::Name, _)| NamedLabel { name: name.to_string(), extent };
        let given = (self.path_given && sliced.is_empty() && !steps.is_empty()).then(|| Product {
            network: labelling.network.clone(),
            order: outline.sliced.order.clone(),
            obstacles: [Obstacle::Path].into(),
        });
        let unsliced_multiplications = outline.unsliced_multiplications;
        Description {
            labels: labelling.names.iter().zip(&labelling.extents).map(label).collect(),
            tensors,
            steps,
            scratch_bytes: self.footprint.worker,
            products: given.into_iter().collect(),
            slicing: (!sliced.is_empty()).then(|| Slicing { labels: sliced.clone(), unsliced_multiplications }),
        }
    }
}
