//! Runs all the steps of `einsum` or `ncon` on one block of an output label at a time, as `tensor!` does, so that large
//! temporaries stay in the cache.

use super::bound::{Bound, Part, Parted};
use super::labelling::{Labelling, Leg, Operand};
use super::program::{Home, Kernels, Program};
use super::slices::multiplications;
use crate::cpu::context::Context;
use crate::cpu::tuning::TUNING;
use crate::error::network::NetworkFault as Fault;
use crate::scalar::Scalar;
use einsmith_plan::{Label, Sliced};
use ndarray::{ArrayD, ArrayViewD, Axis, Slice};

/// Smaller temporaries stay in the last-level cache, and on Zen 4 gain nothing from blocks.
const CACHED_BYTES: usize = 16 << 20;

/// A block's temporaries are at least this many times what every block reads or computes again.
const REPAYING: f64 = 4.0;

/// Where the label is not an array's slowest, a block lies in pieces. On Zen 4 shorter ones are slow to fetch.
const PIECE_BYTES: usize = 512;

/// Fewer blocks shrink the temporaries too little to matter.
const LEAST_BLOCKS: usize = 4;

/// How a label is cut. It depends on the arrays alone, never on the threads.
#[derive(Clone, Copy)]
pub(super) struct Blocks {
    /// The axis of the result that has the label.
    axis: usize,
    label: Label,
    /// The positions in each block but the last.
    len: usize,
    count: usize,
    /// The elements of one block's temporaries.
    temporaries: usize,
}

/// A program for whole arrays.
pub(super) struct Whole<'a> {
    pub labelling: &'a Labelling,
    pub program: &'a Program,
    /// The strides of each operand.
    pub strides: &'a dyn Fn(usize) -> &'a [isize],
    pub element_bytes: usize,
}

impl Whole<'_> {
    /// The blocks with the smallest temporaries, if any pay.
    pub fn blocks(&self) -> Option<Blocks> {
        let (bytes, output) = (self.program.arena * self.element_bytes, &self.labelling.output);
        // Beside a larger result, temporaries take little of the time.
        if bytes <= CACHED_BYTES || bytes <= self.labelling.result_bytes(self.element_bytes).ok()? {
            return None;
        }
        (0..output.len()).filter_map(|axis| self.blocks_along(axis)).min_by_key(|blocks| blocks.temporaries)
    }

    fn blocks_along(&self, axis: usize) -> Option<Blocks> {
        let (program, Leg { label, extent }) = (self.program, self.labelling.output[axis]);
        let carries = |tensor: usize| program.layout(tensor).labels.contains(&label.0);
        let (mut per_position, mut repeated) = (0.0, 0.0);
        for (number, tensor) in program.tensors.iter().enumerate() {
            let elements: f64 = program.layout(number).dims.iter().map(|dim| dim.extent as f64).product();
            if !carries(number) {
                repeated += elements;
            } else if matches!(tensor.home, Home::Arena(_)) {
                per_position += elements / extent as f64;
            }
        }
        for &step in program.steps.iter().filter(|step| !carries(step.c)) {
            repeated += multiplications(program, step);
        }

        let wanted = ((TUNING.batch_block_bytes / self.element_bytes) as f64).max(REPAYING * repeated);
        let len = ((wanted / per_position) as usize).max(self.least_len(axis));
        let (count, temporaries) = (extent.div_ceil(len), (len as f64 * per_position) as usize);
        (count >= LEAST_BLOCKS).then_some(Blocks { axis, label, len, count, temporaries })
    }

    /// The fewest positions that give every array pieces of `PIECE_BYTES`.
    fn least_len(&self, axis: usize) -> usize {
        let Labelling { operands, output, .. } = self.labelling;
        let mut shortest =
            if axis > 0 { output[axis + 1..].iter().map(|leg| leg.extent).product() } else { usize::MAX };
        for (number, Operand { legs, .. }) in operands.iter().enumerate() {
            let axes = || legs.iter().zip((self.strides)(number)).filter(|(leg, _)| leg.extent > 1);
            let slowest = axes().map(|(_, stride)| stride.unsigned_abs()).max().unwrap_or(0);
            for (_, stride) in axes().filter(|(leg, _)| leg.label == output[axis].label) {
                if (1..slowest).contains(&stride.unsigned_abs()) {
                    shortest = shortest.min(stride.unsigned_abs());
                }
            }
        }
        (PIECE_BYTES / self.element_bytes).div_ceil(shortest).max(1)
    }
}

impl Blocks {
    pub fn run<T: Scalar>(
        self,
        whole: &Labelling,
        sliced: &Sliced,
        operands: &[ArrayViewD<'_, T>],
    ) -> Result<ArrayD<T>, Fault> {
        let prepare = |len| {
            let labelling = whole.with_extent(self.label, len);
            Program::new(&labelling, sliced, Kernels::of::<T>().element_bytes).map(|program| (labelling, program))
        };
        let (full, last) = (prepare(self.len)?, prepare(whole.extents[self.label.0] - (self.count - 1) * self.len)?);
        let mut result = Parted::new(whole, self.axis, self.len)?;

        let run_block = |context: &Context<'_>, (number, part): (usize, Part<'_, T>)| {
            let (labelling, program) = if number + 1 < self.count { &full } else { &last };
            let (first, mut views) = (number * self.len, operands.to_vec());
            for (view, operand) in views.iter_mut().zip(&whole.operands) {
                for (axis, leg) in operand.legs.iter().enumerate() {
                    if leg.label == self.label && leg.extent > 1 {
                        view.slice_axis_inplace(Axis(axis), Slice::from(first..leg.extent.min(first + self.len)));
                    }
                }
            }
            Bound::new(labelling, program, &views)?.write_part(context, part)
        };
        #[cfg(feature = "rayon")]
        if self.count >= TUNING.batch_parallel_blocks {
            let (parts, first_fault) = (std::sync::Mutex::new(result.parts().enumerate()), std::sync::OnceLock::new());
            let threads = crate::cpu::threads::count(&Context::POOL, self.count.saturating_mul(self.temporaries));
            crate::cpu::threads::for_each(&Context::POOL, threads, self.count, &|context, _| {
                let part = parts.lock().ok().and_then(|mut parts| parts.next());
                if let Some(Err(fault)) = part.map(|part| run_block(context, part)) {
                    first_fault.get_or_init(|| fault);
                }
            });
            drop(parts);
            return first_fault.into_inner().map_or_else(|| Ok(result.finish()), Err);
        }
        result.parts().enumerate().try_for_each(|part| run_block(&Context::POOL, part))?;
        Ok(result.finish())
    }
}
