//! The memory that a run takes, and the concurrency that a limit leaves.

use super::labelling::{Labelling, Leg, Operand};
use super::program::{Kernels, Program};
use crate::cpu::context::Threads;
use crate::error::network::NetworkFault as Fault;
use ndarray::ArrayD;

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
    pub limit: Option<usize>,
}

impl Footprint {
    pub fn new(fixed: usize, program: &Program, kernels: Kernels, limit: Option<usize>) -> Result<Self, Fault> {
        let kernel = program.kernel_bytes(kernels);
        let footprint = Self { fixed, worker: own_bytes(program, kernels) + kernel, kernel, limit };
        match limit {
            Some(limit) if footprint.peak() > limit => {
                Err(Fault::OverLimit { needed: (footprint.peak() as f64).into(), limit })
            }
            _ => Ok(footprint),
        }
    }

    pub fn fixed(labelling: &Labelling, kernels: Kernels) -> Result<usize, Fault> {
        Ok(labelling.result_bytes(kernels.element_bytes)? + shape_and_strides(&labelling.output) + BOOKKEEPING)
    }

    pub fn fixed_for_gradients(labelling: &Labelling, kernels: Kernels) -> Result<usize, Fault> {
        let header = |operand: &Operand| size_of::<ArrayD<u8>>() + shape_and_strides(&operand.legs);
        let headers = labelling.operands.iter().map(header).sum::<usize>() + shape_and_strides(&labelling.output);
        let bytes = labelling.gradient_bytes(kernels.element_bytes) + (headers + BOOKKEEPING) as f64;
        if bytes < isize::MAX as f64 { Ok(bytes as usize) } else { Err(Fault::Unaddressable(bytes.into())) }
    }

    /// What one slice takes, for the search. A program that could not be made is over the limit.
    pub fn worker(program: Result<Program, Fault>, kernels: Kernels, limit: usize) -> f64 {
        match program {
            Ok(program) => (own_bytes(&program, kernels) + program.kernel_bytes(kernels)) as f64,
            Err(Fault::Unaddressable(bytes)) => f64::from(bytes).max(limit as f64 * 2.0),
            Err(_) => f64::INFINITY,
        }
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

fn shape_and_strides(legs: &[Leg]) -> usize {
    4 * size_of::<usize>() * legs.len()
}

fn own_bytes(program: &Program, kernels: Kernels) -> usize {
    (program.arena + program.part) * kernels.element_bytes
}
