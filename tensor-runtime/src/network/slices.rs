//! Runs a sliced plan.
//!
//! Slices are grouped into tasks by the plan alone. Each wave gives every worker one task, then adds their parts to the
//! total in task order, so the rounding is the same for any number of workers.

use super::bound::{Destination, Memory, Writing, reserve_result};
use super::labelling::Leg;
use super::plan::Recipe;
use super::program::{Program, Step};
use super::run::Job;
use crate::cpu::Loops;
use crate::cpu::context::{Context, Threads};
use crate::cpu::scratch::{Scratch, Workspace};
use crate::cpu::tuning::TUNING;
use crate::error::network::NetworkFault as Fault;
use crate::executor::binding::gather;
use crate::scalar::Scalar;
use alloc::vec::Vec;
use core::iter::{StepBy, Take};
use core::ops::Range;

/// Runs of consecutive slices that add to the same part of the result.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tasks {
    count: u64,
    length: u64,
    slices_per_part: u64,
    pub worth_a_thread: bool,
}

impl Tasks {
    pub fn new(program: &Program) -> Self {
        let work: f64 =
            program.steps.iter().map(|&step| TUNING.slice_step_work as f64 + multiplications(program, step)).sum();
        let Program { slices, slices_per_part, .. } = *program;
        let length = ((TUNING.slice_task_work as f64 / work) as u64)
            .min(slices / TUNING.slice_tasks as u64)
            .clamp(1, slices_per_part);
        let count = slices / slices_per_part * slices_per_part.div_ceil(length);
        Self { count, length, slices_per_part, worth_a_thread: work * length as f64 >= TUNING.slice_thread_work as f64 }
    }

    fn slices(&self, task: u64) -> Range<u64> {
        let per_part = self.slices_per_part.div_ceil(self.length);
        let (part, start) = (task / per_part * self.slices_per_part, task % per_part * self.length);
        part + start..part + (start + self.length).min(self.slices_per_part)
    }
}

/// The multiplications of one step.
pub(super) fn multiplications(program: &Program, step: Step) -> f64 {
    let mut loops = Loops::new();
    gather(&program.layouts(step), &mut loops).each().into_iter().flatten().map(|axis| axis.extent as f64).product()
}

impl<T: Scalar> Job<'_, T> {
    /// Writes the result to `destination`, or without one returns its elements.
    pub fn in_slices(
        &mut self,
        scratch: Scratch<'_>,
        destination: Option<Destination<'_, T>>,
    ) -> Result<Vec<T>, Fault> {
        let (Recipe { labelling, program, tasks, .. }, ranks) = (self.recipe, self.ranks);
        let (workers, each) = (self.workers(), program.part + program.arena);
        let (bound, mut elements, mut memory) = ranks.agree(|| {
            let bound = self.start(destination.as_ref())?;
            let (mut elements, mut len) = (Vec::new(), labelling.result_bytes(1)?);
            if destination.is_none() {
                elements = reserve_result(labelling)?.0;
                elements.resize(core::mem::take(&mut len), T::zero());
            }
            Ok((bound, elements, Memory::<T>::new(scratch, workers.saturating_mul(each).saturating_add(len))?))
        })?;
        let (benches, leased_total) = memory.zeroed().split_at_mut(workers * each);
        let total = if destination.is_none() { &mut elements[..] } else { leased_total };

        let work = |context: &Context<'_>, task: u64, bench: &mut [T]| {
            let ((part, arena), slices) = (bench.split_at_mut(program.part), tasks.slices(task));
            for slice in slices.clone() {
                let writing = if slice == slices.start { Writing::Overwrite } else { Writing::Accumulate };
                bound.slice(context, slice, arena, part, writing);
            }
        };
        let mut team = Workers::new(self, workers, scratch, benches);
        self.in_waves(workers, &mut |wave| {
            team.wave(wave.clone(), &work);
            for (task, bench) in wave.zip(team.benches()) {
                add_part(program, &labelling.output, tasks.slices(task).start, total, &mut &bench[..program.part]);
            }
        })?;

        ranks.sum(total);
        if let Some(scale) = self.scale {
            total.iter_mut().for_each(|element| *element = *element * scale);
        }
        if let Some(destination) = destination {
            destination.store(&Context { scratch, ..Context::SERIAL }, total);
        }
        Ok(elements)
    }

    /// How many tasks run at once.
    pub fn workers(&self) -> usize {
        let Recipe { tasks, footprint, .. } = self.recipe;
        let threads = if tasks.worth_a_thread { self.threads() } else { 1 };
        threads.min(footprint.workers()).min(tasks.count.try_into().unwrap_or(usize::MAX))
    }

    /// Gives `run` all tasks of this rank, at most `workers` at a time, and reports the progress.
    pub fn in_waves(&mut self, workers: usize, run: &mut dyn FnMut(Wave)) -> Result<(), Fault> {
        let (tasks, ranks) = (self.recipe.tasks, self.ranks);
        let (rank, size) = ranks.place();
        let round =
            (tasks.count.div_ceil(TUNING.slice_rounds as u64 * size)).max(8 * ranks.most(workers as u64)) * size;
        for start in (0..tasks.count.div_ceil(round)).map(|number| number * round) {
            let (mut next, end) = (start + rank, tasks.count.min(start + round));
            ranks.together(&mut || {
                while next < end {
                    if next > 0 {
                        self.report(tasks.slices(next).start)?;
                    }
                    run((next..end).step_by(size as usize).take(workers));
                    next += workers as u64 * size;
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}

/// The numbers of the tasks that run at once.
type Wave = Take<StepBy<Range<u64>>>;

/// What a worker does with a task and its bench.
type Work<'a, T> = &'a (dyn Fn(&Context<'_>, u64, &mut [T]) + Sync);

/// The workers of one rank.
pub(super) struct Workers<'a, T> {
    /// That of the first worker, which is the calling thread.
    pub context: Context<'a>,
    /// An equal share for each worker: any part of the result, and an arena.
    benches: &'a mut [T],
    /// Kernel scratch for the other workers.
    helpers: Vec<Workspace>,
}

impl<'a, T: Scalar> Workers<'a, T> {
    pub fn new(job: &Job<'_, T>, workers: usize, scratch: Scratch<'a>, benches: &'a mut [T]) -> Self {
        let threads = if workers == 1 { job.kernel_threads() } else { Threads::SERIAL };
        Self {
            context: Context { scratch, threads },
            benches,
            helpers: (1..workers).map(|_| Workspace::new()).collect(),
        }
    }

    pub fn benches(&mut self) -> impl Iterator<Item = &mut [T]> {
        shares(self.benches, self.helpers.len() + 1)
    }

    /// Gives each task a bench, in order, and returns when all are done.
    pub fn wave(&mut self, tasks: Wave, work: Work<'_, T>) {
        let mut jobs = tasks.zip(shares(self.benches, self.helpers.len() + 1));
        let Some(own) = jobs.next() else { return };
        match &mut self.helpers[..] {
            #[cfg(feature = "rayon")]
            helpers @ [_, ..] => {
                let (count, limit) = (helpers.len(), self.context.scratch.kernel_limit());
                let jobs = std::sync::Mutex::new(jobs.zip(helpers));
                let claim = || jobs.lock().ok()?.next();
                let help = |_| {
                    for ((task, bench), workspace) in core::iter::from_fn(claim) {
                        work(&Context { scratch: Scratch::limited(workspace, limit), ..Context::SERIAL }, task, bench);
                    }
                };
                let mut own = Some(own);
                let mut lead = || {
                    own.take().into_iter().for_each(|(task, bench)| work(&self.context, task, bench));
                    help(0);
                };
                crate::cpu::threads::with_helpers(count, &mut lead, &help);
            }
            _ => work(&self.context, own.0, own.1),
        }
    }
}

/// Unlike `chunks_mut`, this also shares out nothing.
fn shares<T>(mut elements: &mut [T], count: usize) -> impl Iterator<Item = &mut [T]> {
    let each = elements.len() / count;
    core::iter::from_fn(move || elements.split_off_mut(..each))
}

/// Adds the front of `part` to that block of `total` which belongs to `slice`. Both are in standard layout.
fn add_part<T: Scalar>(program: &Program, legs: &[Leg], slice: u64, total: &mut [T], part: &mut &[T]) {
    let Some((axis, digit)) = program.sliced_axes(legs).next() else {
        let (front, rest) = part.split_at(total.len());
        total.iter_mut().zip(front).for_each(|(sum, &term)| *sum = *sum + term);
        *part = rest;
        return;
    };
    let inner = &legs[axis + 1..];
    let block: usize = inner.iter().map(|leg| leg.extent).product();
    for blocks in total.chunks_mut(digit.extent * block) {
        add_part(program, inner, slice, &mut blocks[digit.of(slice) * block..][..block], part);
    }
}
