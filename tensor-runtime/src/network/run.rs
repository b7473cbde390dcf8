//! The options of one run.

use super::bound::{Bound, Destination, Writing, into_array};
use super::plan::Recipe;
use super::ranks::{Alone, Ranks};
use crate::cpu::context::{Context, Threads};
use crate::cpu::scratch::{Scratch, Workspace};
use crate::error::Error;
use crate::error::network::NetworkFault as Fault;
use crate::scalar::Scalar;
use alloc::vec::Vec;
use core::ops::ControlFlow;
use ndarray::{ArrayD, ArrayRef, ArrayViewD, Dimension};

/// How far a run has come. With several ranks, it counts the slices of all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The slices that are finished.
    pub done: u64,
    /// All slices.
    pub total: u64,
}

/// One run of a [`Plan`](super::Plan). Set any options, then say where the result goes.
///
/// The result does not depend on the number of threads.
#[must_use = "nothing is computed until `to_array`, `overwrite`, `accumulate` or `gradients_from` is called"]
pub struct Run<'a, T> {
    pub(super) job: Job<'a, T>,
    workspace: Option<&'a mut Workspace>,
}

/// A run without its memory.
pub(super) struct Job<'a, T> {
    pub recipe: &'a Recipe,
    pub operands: &'a [ArrayViewD<'a, T>],
    pub scale: Option<T>,
    threads: Threads,
    progress: Option<&'a mut dyn FnMut(Progress) -> ControlFlow<()>>,
    pub ranks: &'a dyn Ranks<T>,
}

impl<'a, T: Scalar> Run<'a, T> {
    pub(super) fn new(recipe: &'a Recipe, operands: &'a [ArrayViewD<'a, T>]) -> Self {
        let job = Job { recipe, operands, scale: None, threads: Threads::POOL, progress: None, ranks: &Alone };
        Self { job, workspace: None }
    }

    /// Multiplies the result by `scale`.
    pub fn scale(mut self, scale: T) -> Self {
        self.job.scale = Some(scale);
        self
    }

    /// Uses only the calling thread.
    pub fn serial(mut self) -> Self {
        self.job.threads = Threads::SERIAL;
        self
    }

    /// Keeps temporaries in `workspace`. After the first, a serial run into the caller's array allocates nothing.
    pub fn workspace(mut self, workspace: &'a mut Workspace) -> Self {
        self.workspace = Some(workspace);
        self
    }

    /// Calls `report` on the calling thread: at the start, between slices, and at the end.
    ///
    /// Until the end, [`ControlFlow::Break`] cancels the run with an error, and leaves the destination as it was.
    pub fn progress(mut self, report: &'a mut dyn FnMut(Progress) -> ControlFlow<()>) -> Self {
        self.job.progress = Some(report);
        self
    }

    /// Returns the result as a new array in standard layout.
    ///
    /// # Errors
    /// Operands that differ from the plan in number or shape, a refusal by the allocator, or cancellation.
    pub fn to_array(self) -> Result<ArrayD<T>, Error> {
        self.with_scratch(|job, scratch| match job.recipe.program.slices {
            1 => job.whole(scratch, None, |bound, context, scale, _| bound.to_new(context, scale)),
            _ => Ok(into_array(&job.recipe.labelling, job.in_slices(scratch, None)?)),
        })
    }

    /// Replaces the elements of `destination`, which are never read.
    ///
    /// # Errors
    /// As [`to_array`](Self::to_array), or a destination of the wrong shape.
    pub fn overwrite<D: Dimension>(self, destination: &mut ArrayRef<T, D>) -> Result<(), Error> {
        self.write_to(Destination::new(destination, Writing::Overwrite))
    }

    /// Adds the result to `destination`.
    ///
    /// # Errors
    /// As [`overwrite`](Self::overwrite).
    pub fn accumulate<D: Dimension>(self, destination: &mut ArrayRef<T, D>) -> Result<(), Error> {
        self.write_to(Destination::new(destination, Writing::Accumulate))
    }

    /// Returns the gradient of the real part of `sum(conj(seed) * result)` by each operand, in standard layout.
    ///
    /// `seed` has the shape of the result, which is not computed. A complex gradient is d/dRe + i d/dIm, as in `grad!`.
    /// That of a [constant](super::Network::constant) has the shape `[0]`.
    ///
    /// # Errors
    /// As [`to_array`](Self::to_array), a seed of the wrong shape, or gradients that cannot fit the memory limit.
    pub fn gradients_from<D: Dimension>(self, seed: &ArrayRef<T, D>) -> Result<Vec<ArrayD<T>>, Error> {
        let Job { recipe, operands, scale, threads, progress, ranks } = self.job;
        ranks.check_same(recipe)?;
        let recipe = &ranks.agree(|| recipe.of_gradients())?;
        let job = Job { recipe, operands, scale, threads, progress: progress.map(|report| report as _), ranks };
        Run { job, workspace: self.workspace }
            .with_scratch(|job, scratch| job.gradients(scratch, seed.view().into_dyn()))
    }

    fn write_to(self, destination: Destination<'_, T>) -> Result<(), Error> {
        self.with_scratch(|job, scratch| match job.recipe.program.slices {
            1 => job.whole(scratch, Some(destination), |bound, context, scale, destination| {
                destination.map_or(Ok(()), |destination| bound.write_to(context, scale, destination))
            }),
            _ => job.in_slices(scratch, Some(destination)).map(drop),
        })
    }

    fn with_scratch<V>(self, run: impl FnOnce(&mut Job<'a, T>, Scratch<'_>) -> Result<V, Fault>) -> Result<V, Error> {
        let (mut job, mut own) = (self.job, Workspace::new());
        let limit = job.recipe.footprint.kernel_limit();
        let scratch = match self.workspace {
            Some(workspace) => Scratch::limited(workspace, limit),
            // The thread's own scratch would outlast the run, and count against the next.
            None if limit.is_some() => Scratch::limited(&mut own, limit),
            None => Scratch::THREAD,
        };
        job.ranks.check_same(job.recipe)?;
        let value = run(&mut job, scratch)?;
        let _too_late_to_cancel = job.report(job.recipe.program.slices);
        Ok(value)
    }
}

impl<'a, T: Scalar> Job<'a, T> {
    /// Runs an unsliced plan. With nothing to share, every rank does so alone.
    fn whole<'d, V>(
        &mut self,
        scratch: Scratch<'_>,
        destination: Option<Destination<'d, T>>,
        run: impl FnOnce(&Bound<'a, T>, &Context<'_>, Option<T>, Option<Destination<'d, T>>) -> Result<V, Fault>,
    ) -> Result<V, Fault> {
        let ranks = self.ranks;
        let bound = ranks.agree(|| self.start(destination.as_ref()))?;
        let threads = self.kernel_threads();
        ranks.agree(|| run(&bound, &Context { scratch, threads }, self.scale, destination))
    }

    /// The checks that come before any work.
    pub fn start(&mut self, destination: Option<&Destination<'_, T>>) -> Result<Bound<'a, T>, Fault> {
        let bound = self.bind()?;
        destination.map_or(Ok(()), |destination| destination.check(&self.recipe.labelling))?;
        self.report(0)?;
        Ok(bound)
    }

    pub fn bind(&self) -> Result<Bound<'a, T>, Fault> {
        Bound::new(&self.recipe.labelling, &self.recipe.program, self.operands)
    }

    pub fn report(&mut self, done: u64) -> Result<(), Fault> {
        let progress = Progress { done, total: self.recipe.program.slices };
        if self.progress.as_mut().is_some_and(|report| report(progress).is_break()) {
            Err(Fault::Cancelled)
        } else {
            Ok(())
        }
    }

    /// The threads that this run may use, if memory allows.
    pub fn threads(&self) -> usize {
        match self.threads {
            #[cfg(feature = "rayon")]
            Threads::POOL => rayon::current_num_threads(),
            _ => 1,
        }
    }

    /// The threads that the kernels of a single slice may share their work among.
    pub fn kernel_threads(&self) -> Threads {
        self.threads.min(self.recipe.footprint.kernel_threads())
    }
}
