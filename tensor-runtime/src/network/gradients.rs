//! Plans the gradients of a plan, when they are first asked for.

use super::footprint::Footprint;
use super::plan::{Outline, Recipe};
use super::program::Program;
use super::slices::Tasks;
use crate::error::network::NetworkFault as Fault;
use alloc::borrow::Cow;
use einsmith_plan::steps::{Deposit, Keep};
use einsmith_plan::{Rearrange, Sliced};

/// The recipe of the gradients, once it is known. Without `std` nothing can hold it, so it is found for each run.
#[derive(Clone, Default)]
pub(super) struct Remembered(#[cfg(feature = "std")] std::sync::OnceLock<alloc::boxed::Box<Result<Recipe, Fault>>>);

impl Recipe {
    pub(super) fn of_gradients(&self) -> Result<Cow<'_, Self>, Fault> {
        #[cfg(feature = "std")]
        let recipe = (**self.gradients.0.get_or_init(|| self.plan_gradients().into())).as_ref();
        #[cfg(feature = "std")]
        return recipe.map(Cow::Borrowed).map_err(Clone::clone);
        #[cfg(not(feature = "std"))]
        self.plan_gradients().map(Cow::Owned)
    }

    fn plan_gradients(&self) -> Result<Self, Fault> {
        let fixed = Footprint::fixed_for_gradients(&self.labelling, self.kernels)?;
        let (sliced, keep) = match self.footprint.limit {
            Some(limit) => self.fit_gradients(fixed, limit)?,
            None => (self.outline.sliced.clone(), Keep::All),
        };
        let prepare = |deposit| {
            let program = Program::of_gradients(&self.labelling, &sliced, (keep, deposit), self.kernels.element_bytes)?;
            let footprint = Footprint::new(fixed, &program, self.kernels, self.footprint.limit)?;
            Ok::<_, Fault>((Tasks::new(&program), footprint, program))
        };
        let (mut tasks, mut footprint, mut program) = prepare(Deposit::AtOnce)?;
        // The limit decides this, and not the threads at hand, since the two ways round differently.
        if program.slices > 1
            && tasks.worth_a_thread
            && let Some(parallel) = prepare(Deposit::Last).ok().filter(|(_, footprint, _)| footprint.workers() > 1)
        {
            (tasks, footprint, program) = parallel;
        }
        Ok(Self {
            labelling: self.labelling.clone(),
            outline: Outline { sliced, ..self.outline },
            program,
            footprint,
            tasks,
            gradients: Remembered::default(),
            ..*self
        })
    }

    /// The plan's own slices if they fit, since repeated steps add only a third. Otherwise it searches for others.
    fn fit_gradients(&self, fixed: usize, limit: usize) -> Result<(Sliced, Keep), Fault> {
        let Self { labelling, kernels, outline, .. } = self;
        let over = |needed: f64| Fault::GradientsOverLimit { needed: (needed + fixed as f64).into(), limit };
        let room = limit.checked_sub(fixed).ok_or(over(0.0))? as f64;
        let peak_with = |sliced: &Sliced, keep| {
            let program = Program::of_gradients(labelling, sliced, (keep, Deposit::AtOnce), kernels.element_bytes);
            Footprint::worker(program, *kernels, limit)
        };
        let peak = |sliced: &Sliced| match peak_with(sliced, Keep::All) {
            all if all <= room => all,
            all => all.min(peak_with(sliced, Keep::Checkpoints)),
        };
        let mut sliced = outline.sliced.clone();
        if peak(&sliced) > room {
            let rearrange = if self.path_given { Rearrange::Never } else { Rearrange::Freely };
            sliced =
                labelling.network.slice(&labelling.extents, &sliced.order, rearrange, room, &peak).map_err(over)?;
        }
        let keep = if peak_with(&sliced, Keep::All) <= room { Keep::All } else { Keep::Checkpoints };
        Ok((sliced, keep))
    }
}
