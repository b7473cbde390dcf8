//! Runs a plan on elements. This is the crate's kernel, and its only `unsafe` code.
//!
//! A plan is made only by this crate, from structures whose wires it has compared. So each entry lies inside arrays of
//! the sizes that the plan records, the first to touch a block of a result overwrites it, and jobs write distinct blocks.

use super::{Array, Kernel, Phase, Place, Plan, Stage};
use crate::blocks::{Elements, Result, each_float};
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::executor::listed::{self, List, Run};
use einsmith_runtime::executor::matrix::{Leased, lease_bytes};
use einsmith_runtime::num_complex::Complex64;
use einsmith_runtime::scalar::FloatKind;
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Room for the temporaries of any of some plans, so that running them cannot fail.
pub(crate) struct Scratch<'a>(Option<Leased<'a, MaybeUninit<u8>>>);

impl<'a> Scratch<'a> {
    pub fn new<'p>(context: &Context<'a>, plans: impl Iterator<Item = &'p Plan>, float: FloatKind) -> Result<Self> {
        let bytes = plans.map(|plan| plan.scratch_bytes(context, float)).max().unwrap_or(0);
        Ok(Self((bytes > 0).then(|| lease_bytes(context, bytes)).transpose()?))
    }
}

/// The arrays of one run.
struct Arrays<'r> {
    plan: &'r Plan,
    inputs: &'r [&'r Elements],
    result: *mut u8,
    scratch: *mut u8,
    float: FloatKind,
    scale: Complex64,
    accumulates: bool,
}

// SAFETY: jobs write distinct blocks of the result and of the shared slots, and each thread has its own slots.
unsafe impl Sync for Arrays<'_> {}

impl Plan {
    fn threads(&self, context: &Context<'_>) -> usize {
        self.phases.iter().map(|phase| phase.threads(context)).max().unwrap_or(1)
    }

    pub(crate) fn scratch_bytes(&self, context: &Context<'_>, float: FloatKind) -> usize {
        self.memory.size(self.threads(context)).saturating_mul(float.with_parts(false).size())
    }

    /// Writes `scale` times the product of `inputs` to `result`, or adds it.
    pub(crate) fn run(
        &self,
        context: &Context<'_>,
        scratch: &mut Scratch<'_>,
        inputs: &[&Elements],
        (result, accumulates): (&mut Elements, bool),
        scale: Complex64,
    ) {
        let (float, room) = (result.float(), scratch.0.as_deref_mut().unwrap_or_default());
        let fits = |(own, &(size, is_complex)): (&Elements, _)| {
            own.size() == size && own.float() == float.with_parts(is_complex)
        };
        assert!(
            inputs.len() + 1 == self.arrays.len()
                && inputs.iter().copied().chain([&*result]).zip(&self.arrays).all(fits)
        );
        assert!(room.len() >= self.scratch_bytes(context, float) && (float.is_complex() || scale.im == 0.0));
        let (result, scratch) = (each_float!(result, own => own.as_mut_ptr().cast()), room.as_mut_ptr().cast());
        let scale = if self.is_negated { -scale } else { scale };
        let arrays = &Arrays { plan: self, inputs, result, scratch, float, scale, accumulates };
        for phase in &self.phases {
            let (threads, next) = (phase.threads(context), AtomicUsize::new(0));
            // SAFETY: the arrays are as the plan records them, and earlier phases are done. Each job is taken once, and
            // each thread has a number of its own, for which there is room.
            let run = |context: &Context<'_>, thread, job: &u32| unsafe {
                phase.stages.iter().for_each(|stage| arrays.run(context, stage, *job as usize, thread));
            };
            if threads == 1 {
                phase.jobs.iter().for_each(|job| run(context, 0, job));
            } else {
                listed::share(context, threads, threads, &|context, thread| {
                    let jobs = std::iter::from_fn(|| phase.jobs.get(next.fetch_add(1, Ordering::Relaxed)));
                    jobs.for_each(|job| run(context, thread, job));
                });
            }
        }
    }
}

impl Phase {
    /// If one job is most of the work, the threads are left to its dense steps.
    fn threads(&self, context: &Context<'_>) -> usize {
        if self.longest_cycles > self.cycles / 2 {
            1
        } else {
            listed::thread_count(context, self.cycles).min(self.jobs.len())
        }
    }
}

impl Arrays<'_> {
    fn run_of(&self, array: Array, thread: usize) -> Run {
        let start = match (array.place, self.plan.memory.start(array.place, thread)) {
            (_, Some(start)) => self.scratch.wrapping_add(start * self.float.with_parts(false).size()),
            (Place::Input(input), _) => each_float!(self.inputs[input], own => own.as_ptr().cast_mut().cast()),
            _ => self.result,
        };
        Run { start, float: self.float.with_parts(array.is_complex), is_conjugated: array.is_conjugated }
    }

    /// # Safety
    /// What the stage reads in this job is written, and no other thread runs the job or has this number.
    unsafe fn run(&self, context: &Context<'_>, stage: &Stage, job: usize, thread: usize) {
        let range = stage.starts[job] as usize..stage.starts[job + 1] as usize;
        let (entries, run) = (&stage.entries[range.clone()], |array| self.run_of(array, thread));
        let (scale, accumulates) =
            if stage.result.place == Place::Result { (self.scale, self.accumulates) } else { (Complex64::ONE, false) };
        let list = List::new(run(stage.first), stage.second.map(run), run(stage.result), scale, accumulates);
        // SAFETY: the caller's contract and the plan's. Only a copy into a slot is a list of transposes.
        unsafe {
            match &stage.kernel {
                Kernel::Products { is_transposed } => list.products(context, *is_transposed, entries),
                Kernel::Multiples => list.multiples(entries),
                Kernel::Transposes => list.transposes(context, entries),
                Kernel::Prepared { labels, width, extents } => range.for_each(|place| {
                    list.step(
                        context,
                        &stage.entries[place],
                        labels.each_ref().map(Vec::as_slice),
                        &extents[place * width..][..*width],
                    );
                }),
            }
        }
    }
}
