//! Describes a plan for `Explanation`.

use super::plan::Recipe;
use super::program::{Home, Step};
use crate::executor::calls;
use crate::scalar::write::Finishing;
use alloc::string::ToString;
use alloc::{format, vec::Vec};
use einsmith_plan::Label;
use einsmith_plan::description::{Call, Description, NamedLabel, NamedTensor, Obstacle, Product, Slicing};

impl Recipe {
    pub(super) fn describe(&self) -> Description {
        let Self { labelling, program, outline, .. } = self;
        let sliced = &outline.sliced.labels;
        let labels = |tensor| program.layout(tensor).labels.iter().copied().map(Label);
        let operand = |(operand, labels): (usize, &Vec<Label>)| {
            let conjugated = labelling.operands[operand].conjugated;
            let name = if conjugated { format!("conj(#{operand})") } else { format!("#{operand}") };
            NamedTensor { name, labels: labels.iter().copied().filter(|label| !sliced.contains(label)).collect() }
        };
        let mut tensors: Vec<NamedTensor> = labelling.network.inputs.iter().enumerate().map(operand).collect();
        tensors.extend(
            (tensors.len()..program.tensors.len())
                .map(|tensor| NamedTensor { name: "result".into(), labels: labels(tensor).collect() }),
        );

        let mut steps = Vec::new();
        for &step @ Step { a, b, c, .. } in &program.steps {
            let (mode, arrays) = (program.mode(step, self.kernels, Finishing::default()), program.layouts(step));
            let mut scratch_bytes = calls::scratch_bytes(mode, &arrays);
            if let Home::Arena(_) = program.tensors[c].home {
                tensors[c].name = format!("t{}", steps.len());
                scratch_bytes +=
                    arrays[2].dims.iter().fold(self.kernels.element_bytes, |bytes, dim| bytes * dim.extent);
            }
            let sums = arrays[0].labels.iter().any(|label| !arrays[2].labels.contains(label));
            let primitive = b.map_or(if sums { "trace" } else { "permute" }, |_| "gemm");
            let (inputs, route) = ([a].into_iter().chain(b).collect(), calls::route_name(mode, &arrays));
            steps.push(Call {
                primitive,
                inputs,
                result: c,
                fused_products: None,
                multiplications: None,
                route,
                scratch_bytes,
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
