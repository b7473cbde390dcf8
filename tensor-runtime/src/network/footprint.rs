//! The memory that a run takes, and the concurrency that a limit leaves.

use super::labelling::Labelling;
use super::program::{Kernels, Program};
use crate::cpu::context::Threads;
use crate::error::network::NetworkFault as Fault;

/// Covers a workspace's list of buffers, a result's shape, and `rayon`'s record of a task.
const BOOKKEEPING: usize = 1024;

/// In bytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footprint {
    /// What a run takes however many slices are in progress.
    fixed: usize,
    /// What each slice in progress takes, `kernel` included.
    pub worker: usize,
    /// The scratch of the greediest kernel, on one thread.
    kernel: usize,
    limit: Option<usize>,
}

impl Footprint {
    pub fn new(
        labelling: &Labelling,
        program: &Program,
        kernels: Kernels,
        limit: Option<usize>,
    ) -> Result<Self, Fault> {
        let kernel = program.kernel_bytes(kernels);
        let fixed = Self::fixed(labelling, kernels)?;
        let footprint = Self { fixed, worker: own_bytes(program, kernels) + kernel, kernel, limit };
        match limit {
            Some(limit) if footprint.peak() > limit => {
                Err(Fault::OverLimit { needed: (footprint.peak() as f64).into(), limit })
            }
            _ => Ok(footprint),
        }
    }

    pub fn fixed(labelling: &Labelling, kernels: Kernels) -> Result<usize, Fault> {
        let shape_and_strides = 4 * size_of::<usize>() * labelling.output.len();
        Ok(labelling.result_bytes(kernels.element_bytes)? + shape_and_strides + BOOKKEEPING)
    }

    pub fn worker(program: &Program, kernels: Kernels) -> usize {
        own_bytes(program, kernels) + program.kernel_bytes(kernels)
    }

    /// With one thread.
    pub fn peak(&self) -> usize {
        self.fixed.saturating_add(self.worker)
    }

    /// How many slices may be in progress at once. At least one.
    pub fn workers(&self) -> usize {
        self.spare() / (self.worker + BOOKKEEPING) + 1
    }

    /// How many threads the kernels may use, with one slice in progress.
    pub fn kernel_threads(&self) -> Threads {
        Threads(self.spare() / (self.kernel + BOOKKEEPING) + 1)
    }

    /// Under a limit, kernels get no more than was planned, whatever strides they meet.
    pub fn kernel_limit(&self) -> Option<usize> {
        self.limit.map(|_| self.kernel)
    }

    fn spare(&self) -> usize {
        self.limit.unwrap_or(usize::MAX).saturating_sub(self.peak())
    }
}

fn own_bytes(program: &Program, kernels: Kernels) -> usize {
    (program.arena + program.part) * kernels.element_bytes
}
