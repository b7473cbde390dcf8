//! One case: every entrant checked once, then timed in turns.

use crate::cache::{Record, Slot};
use crate::data::Real;
use crate::outcome::{self, Outcome};
use crate::python::Job;
use crate::{Bench, Unit, turns};
use anyhow::{Context, Result, ensure};
use std::hint::black_box;
use std::time::Instant;

/// The name of the entrant that a row is about.
pub const EINSMITH: &str = "einsmith";

/// Long enough to dwarf reading the clock, short enough that some samples escape every interruption.
const SAMPLE_SECONDS: f64 = 3e-4;

/// A call shorter than this would notice that the entrant before it has emptied the caches.
const LONG_CALL_SECONDS: f64 = 0.02;

const FEWEST_ROUNDS: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// einsmith: checked, and always timed.
    Ours,
    /// Another way to the same result: checked, and taken from the cache under `--alone`.
    Peer,
    /// Other work to compare with, such as a plain copy: always timed, never checked.
    Yardstick,
}

/// Makes so many calls, and gives the seconds that they took.
type TimedLoop<'a, O> = Box<dyn FnMut(&mut O, u64) -> f64 + 'a>;

enum Runner<'a, O> {
    Native(TimedLoop<'a, O>),
    Python(&'a Job<'a>),
}

struct Entrant<'a, O> {
    name: &'static str,
    role: Role,
    runner: Runner<'a, O>,
    calls: u64,
    best: f64,
}

impl<O: Outcome> Entrant<'_, O> {
    /// Seconds per call.
    fn time(&mut self, outcome: &mut O, calls: u64) -> Result<f64> {
        let seconds = match &mut self.runner {
            Runner::Native(run) => run(outcome, calls),
            Runner::Python(job) => job.time(self.name, calls)?,
        };
        Ok(seconds / calls as f64)
    }

    /// Warms up, settles the calls per sample, and gives a sample of the result.
    fn start(&mut self, outcome: &mut O) -> Result<Vec<f64>> {
        if let Runner::Native(_) = self.runner {
            outcome::poison(outcome);
        }
        self.best = self.time(outcome, 1)?;
        let sample = match &self.runner {
            Runner::Native(_) => outcome::sample(outcome),
            Runner::Python(job) => job.sample(self.name)?,
        };
        while self.best < LONG_CALL_SECONDS && self.time(outcome, self.calls)? * (self.calls as f64) < SAMPLE_SECONDS {
            self.calls *= 2;
        }
        Ok(sample)
    }

    fn take_turn(&mut self, outcome: &mut O) -> Result<()> {
        if self.best < LONG_CALL_SECONDS {
            self.time(outcome, 1)?;
        }
        self.best = self.best.min(self.time(outcome, self.calls)?);
        Ok(())
    }
}

/// The entrants of one case. Those in this process share the operands and the destination.
pub struct Race<'a, O> {
    bench: &'a Bench,
    case: String,
    slot: Slot,
    cached: Option<Record>,
    entrants: Vec<Entrant<'a, O>>,
}

impl<'a, O: Outcome> Race<'a, O> {
    pub fn new(bench: &'a Bench, case: &str) -> Self {
        let slot = Slot::new(&bench.options.cache, bench.suite, case);
        let cached = if bench.options.alone { slot.load() } else { None };
        Self { bench, case: case.to_owned(), slot, cached, entrants: Vec::new() }
    }

    /// False where the peers' times come from the cache, so that preparing them would be wasted.
    pub fn needs_peers(&self) -> bool {
        self.cached.is_none()
    }

    pub fn ours(&mut self, call: impl FnMut(&mut O) + 'a) -> &mut Self {
        self.enter(EINSMITH, Role::Ours, call)
    }

    pub fn peer(&mut self, name: &'static str, call: impl FnMut(&mut O) + 'a) -> &mut Self {
        self.enter(name, Role::Peer, call)
    }

    pub fn enter(&mut self, name: &'static str, role: Role, mut call: impl FnMut(&mut O) + 'a) -> &mut Self {
        let run = move |outcome: &mut O, calls| {
            let start = Instant::now();
            for _ in 0..calls {
                call(black_box(&mut *outcome));
            }
            start.elapsed().as_secs_f64()
        };
        self.push(name, role, Runner::Native(Box::new(run)));
        self
    }

    /// Enters those of the Python peers `names` that are installed.
    pub fn python(&mut self, job: &'a Job<'a>, names: &[&'static str]) -> Result<&mut Self> {
        for &name in names {
            if self.needs_peers() && job.prepare(name)? {
                self.push(name, Role::Peer, Runner::Python(job));
            }
        }
        Ok(self)
    }

    fn push(&mut self, name: &'static str, role: Role, runner: Runner<'a, O>) {
        if role != Role::Peer || self.needs_peers() {
            self.entrants.push(Entrant { name, role, runner, calls: 1, best: f64::MAX });
        }
    }

    /// Checks and times the entrants, for about `seconds` where three rounds fit in that.
    pub fn run(&mut self, outcome: &mut O, seconds: f64) -> Result<Times> {
        let start = Instant::now();
        let sample = self.check(outcome)?;
        self.take_turns(outcome, if self.bench.options.quick { seconds / 3.0 } else { seconds })?;
        self.bench.update_fma_peak();

        let mut entries: Vec<_> = self.entrants.iter().map(|e| (e.name.to_owned(), e.role, e.best)).collect();
        if let Some(record) = self.cached.take() {
            entries.extend(record.seconds.into_iter().map(|(name, seconds)| (name, Role::Peer, seconds)));
        } else if self.bench.side.is_none() {
            let peers = entries.iter().filter(|(_, role, _)| *role == Role::Peer);
            let seconds = peers.map(|(name, _, seconds)| (name.clone(), *seconds)).collect();
            self.slot.store(&Record { seconds, sample })?;
        }
        for (name, _, seconds) in entries.iter().filter(|(_, role, _)| *role == Role::Ours) {
            self.bench.record(&format!("{} ({name})", self.case), *seconds);
        }
        let (_, _, first) = entries[0];
        eprintln!("  {}: {} ({:.1?})", self.case, Unit::Seconds.show(first), start.elapsed());
        Ok(Times { case: self.case.clone(), entries })
    }

    /// Gives the sample that all agree on.
    fn check(&mut self, outcome: &mut O) -> Result<Vec<f64>> {
        let mut results = Vec::new();
        for entrant in &mut self.entrants {
            let sample = entrant.start(outcome)?;
            if entrant.role != Role::Yardstick {
                results.push((entrant.name, sample));
            }
        }
        results.extend(self.cached.as_ref().map(|record| ("the cached result", record.sample.clone())));
        let other = turns::other_sample(self.bench.side, &results.first().context("the race has no entrant")?.1)?;
        results.extend(other.map(|sample| ("the other revision", sample)));
        let ((first, reference), others) = results.split_first().context("the race has no entrant")?;
        for (name, sample) in others {
            let agree = outcome::agree(reference, sample, O::Real::TOLERANCE);
            ensure!(agree, "{}: {first} and {name} disagree", self.case);
        }
        if others.is_empty() {
            self.bench.note("No peer ran some cases, so their results were not compared.");
        }
        Ok(reference.clone())
    }

    fn take_turns(&mut self, outcome: &mut O, seconds: f64) -> Result<()> {
        let start = Instant::now();
        let fewest_rounds = if self.bench.options.quick { 1 } else { FEWEST_ROUNDS };
        let goes_on = |round| round < fewest_rounds || start.elapsed().as_secs_f64() < seconds;
        self.bench.in_turns(goes_on, |round| {
            // More turns would not close a gap this wide, and would take most of the time.
            let peers = self.entrants.iter().filter(|entrant| entrant.role == Role::Peer);
            let hopeless = (3.0 * peers.map(|peer| peer.best).fold(f64::MAX, f64::min)).max(LONG_CALL_SECONDS);
            for entrant in &mut self.entrants {
                if entrant.role != Role::Peer || self.bench.side.is_none() && (round == 0 || entrant.best < hopeless) {
                    entrant.take_turn(outcome)?;
                }
            }
            Ok(())
        })
    }
}

/// The best seconds per call of each entrant of a race.
pub struct Times {
    pub(crate) case: String,
    pub(crate) entries: Vec<(String, Role, f64)>,
}

impl Times {
    /// The time of [`EINSMITH`].
    pub fn ours(&self) -> f64 {
        self.of(EINSMITH)
    }

    /// The time of an entrant that always runs.
    pub fn of(&self, name: &str) -> f64 {
        self.best_of(&[name]).unwrap_or_else(|| panic!("{name} did not run"))
    }

    /// The time of the fastest of `names`, if any of them ran.
    pub fn best_of(&self, names: &[&str]) -> Option<f64> {
        let named = self.entries.iter().filter(|(name, ..)| names.contains(&name.as_str()));
        named.map(|&(_, _, seconds)| seconds).reduce(f64::min)
    }

    /// The share that we reach of a limit of `seconds`. A peer that is faster than that sets the limit instead.
    pub fn share_of_limit(&self, seconds: f64) -> f64 {
        let peers = self.entries.iter().filter(|(_, role, _)| *role == Role::Peer);
        peers.fold(seconds, |limit, &(_, _, peer)| limit.min(peer)) / self.ours()
    }

    /// Our speed over that of the fastest of `names`, if any of them ran.
    pub fn speed_over(&self, names: &[&str]) -> Option<f64> {
        Some(self.best_of(names)? / self.ours())
    }
}
