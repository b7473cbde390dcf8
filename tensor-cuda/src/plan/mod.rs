//! Decides what runs each step, and where the temporaries lie. It needs no card.

mod arena;
mod batches;
mod loops;
mod matrices;
mod products;
mod spread;
pub(crate) mod tuning;

pub(crate) use matrices::Gemm;
pub(crate) use spread::Spread;

use crate::Result;
use crate::program::{Access, Home, Loop, Program, Step, Strides, Type, points};
use einsmith_runtime::network::listing::over_limit;
use std::ops::Range;

/// One launch.
pub(crate) enum Work {
    Nest(Box<Step>, Spread),
    /// A copy whose two arrays are fastest along different loops.
    Transpose(Box<Step>),
    /// All these steps for one item of a batch in each thread. The loop is theirs no longer.
    Batch {
        items: Loop,
        steps: Vec<Step>,
        private: Vec<(usize, Type, usize)>,
    },
    Gemm(Box<Gemm>),
}

pub(crate) struct Schedule {
    pub works: Vec<Work>,
    /// For each step, its route and the bytes that it adds, for `explain!`.
    pub routes: Vec<(&'static str, usize)>,
    /// Where each temporary starts in an arena of `bytes`.
    pub starts: Vec<usize>,
    pub bytes: usize,
}

struct Planner {
    /// Later ones change as temporaries get their layouts.
    steps: Vec<Step>,
    /// The bytes of each, those for copies included.
    temporaries: Vec<usize>,
    /// For each of the program's own, the steps that use it.
    uses: Vec<Vec<usize>>,
    works: Vec<Work>,
    /// Whether it may add temporaries to gain speed.
    may_add: bool,
}

impl Schedule {
    pub fn new(program: &Program) -> Result<Self> {
        let fastest = Self::with(program, true);
        let Some(limit) = program.limit.filter(|&limit| fastest.bytes > limit) else { return Ok(fastest) };
        let least = Self::with(program, false);
        if least.bytes > limit { Err(over_limit(least.bytes, limit)) } else { Ok(least) }
    }

    fn with(program: &Program, may_add: bool) -> Self {
        let (mut uses, mut routes) = (vec![Vec::new(); program.temporaries.len()], Vec::new());
        for (place, step) in program.steps.iter().enumerate() {
            step.each_access(&mut |access| temporary(access).into_iter().for_each(|own| uses[own].push(place)));
        }
        let (steps, temporaries) = (program.steps.clone(), program.temporaries.clone());
        let mut planner = Planner { steps, temporaries, uses, works: Vec::new(), may_add };
        while routes.len() < program.steps.len() {
            let place = routes.len();
            let mut batches = program.batches.iter().filter(|batch| batch.0.start == place);
            if let Some((Range { end, .. }, _)) = batches.find(|(steps, label)| planner.fuse(steps.clone(), *label)) {
                routes.resize(*end, ("one kernel for the whole batch", 0));
                continue;
            }
            let (known, made) = (planner.temporaries.len(), planner.made_by(place));
            let route = planner.step(place);
            let bytes = planner.temporaries[known..].iter().chain(made.map(|made| &planner.temporaries[made]));
            routes.push((route, bytes.copied().fold(0, usize::saturating_add)));
        }
        let (starts, bytes) = arena::lay_out(&planner.works, &planner.temporaries);
        Self { works: planner.works, routes, starts, bytes }
    }
}

fn temporary(access: &Access) -> Option<usize> {
    if let Home::Temporary(temporary) = access.home { Some(temporary) } else { None }
}

fn row_major(loops: &[Loop]) -> Strides {
    Strides::row_major(loops.iter().map(|own| (own.label, own.extent)))
}

impl Planner {
    /// Adds the work of one step, and names its route.
    fn step(&mut self, place: usize) -> &'static str {
        if points(&self.steps[place].kept) == 0 {
            return "nothing";
        }
        self.by_cublas(place).unwrap_or_else(|| {
            self.follow_input(place);
            self.by_kernel(self.steps[place].clone())
        })
    }

    /// The temporary that a step is the first to use.
    fn made_by(&self, place: usize) -> Option<usize> {
        temporary(&self.steps[place].output).filter(|&made| self.uses[made][0] == place)
    }

    /// The same, if any layout will do, since every step reaches it as this one does.
    fn free_result(&self, place: usize) -> Option<usize> {
        let (made, output, mut is_free) = (self.made_by(place)?, &self.steps[place].output, true);
        for &user in &self.uses[made] {
            let is_alike = |own: &Access| own.is_view() && own.shift == 0 && own.strides == output.strides;
            self.steps[user].each_access(&mut |own| is_free &= own.home != output.home || is_alike(own));
        }
        is_free.then_some(made)
    }

    /// Stores a free temporary along `loops`, slowest first.
    fn lay_out(&mut self, made: usize, loops: &[Loop]) {
        for &user in &self.uses[made] {
            self.steps[user].each_access_mut(&mut |own| {
                if temporary(own) == Some(made) {
                    own.strides = row_major(loops);
                }
            });
        }
    }

    /// Lays a free result out like the largest input, so that both are walked in order. Its new labels go fastest.
    fn follow_input(&mut self, place: usize) {
        let step = &self.steps[place];
        if let Some((made, input)) = self.free_result(place).zip(step.largest_input()) {
            let kept = loops::slowest_first(&step.kept, input);
            self.lay_out(made, &kept);
        }
    }

    /// A new row-major temporary.
    fn add(&mut self, loops: &[Loop], element: Type) -> Access {
        self.temporaries.push(points(loops).saturating_mul(element.size()));
        Access::new(Home::Temporary(self.temporaries.len() - 1), element, row_major(loops))
    }
}

impl Work {
    fn each_access(&self, visit: &mut dyn FnMut(&Access)) {
        match self {
            Self::Nest(step, _) | Self::Transpose(step) => step.each_access(&mut |access| visit(access)),
            Self::Batch { steps, private, .. } => steps.iter().for_each(|step| {
                let is_private = |access: &Access| private.iter().any(|own| temporary(access) == Some(own.0));
                step.each_access(&mut |access| {
                    if !is_private(access) {
                        visit(access)
                    }
                });
            }),
            Self::Gemm(gemm) => gemm.matrices.iter().for_each(|matrix| visit(&matrix.access)),
        }
    }
}
