//! Whole sweeps and their energies, in turns with TeNPy and block2.

use crate::cases::{Case, Model, SETTLING_SWEEPS};
use crate::{lanczos, sweep};
use anyhow::{Result, ensure};
use harness::python::{BLOCK2, TENPY};
use harness::{Bench, EINSMITH, Row, Script, Table, Unit};
use serde_json::json;
use std::time::Instant;

const TIMED_SWEEPS: u32 = 3;

/// Only a residual that is exactly zero stops the steps, so that the timed sweeps all take as many.
const NO_TOLERANCE: f64 = 1e-100;

/// How far a peer's energy may be from einsmith's.
const AGREEMENT: f64 = 1e-7;

/// The seconds of a sweep, its energy, and its applications of the effective Hamiltonian.
type Turn = (f64, f64, usize);

/// One library's sweeps.
struct Run {
    name: &'static str,
    turns: Vec<Turn>,
}

impl Run {
    fn fastest_settled(&self) -> Turn {
        let settled = self.turns[SETTLING_SWEEPS as usize..].iter().copied();
        settled.min_by(|one, other| one.0.total_cmp(&other.0)).expect("a sweep was timed")
    }

    fn seconds_to_settle(&self) -> f64 {
        self.turns[..SETTLING_SWEEPS as usize].iter().map(|turn| turn.0).sum()
    }

    fn energy(&self) -> f64 {
        self.turns[self.turns.len() - 1].1
    }
}

pub struct Sweeps {
    settled: Table,
    growing: Table,
    energies: Table,
}

impl Sweeps {
    pub fn new() -> Self {
        let growing = format!("The first {SETTLING_SWEEPS} sweeps together, in which the sectors change");
        Self {
            settled: Table::new("One sweep at full bonds, and its Krylov steps", "Speed over TeNPy", Unit::Ratio),
            growing: Table::new(growing, "Speed over TeNPy", Unit::Ratio),
            energies: Table::new("The energies", "Difference from TeNPy", Unit::Error),
        }
    }

    /// Returns the seconds of block2's application at the middle bond, which only a run of its own can give.
    pub fn measure<M: Model>(&mut self, bench: &Bench, case: &mut Case<M>) -> Result<Option<f64>> {
        let name = format!("sweep {}", case.name);
        if !bench.wants(&name) {
            return Ok(None);
        }
        let settings = [json!({
            "sites": M::SITES, "repulsion": M::REPULSION, "bond": case.bond,
            "steps": lanczos::STEPS, "cutoff": sweep::CUTOFF,
        })
        .to_string()];
        let sources = [(TENPY, include_str!("tenpy_sweeps.py")), (BLOCK2, include_str!("block2_sweeps.py"))];
        let mut peers = Vec::from_iter(
            sources.into_iter().filter_map(|(peer, source)| Script::start(bench, peer, source, &settings)),
        );
        let names = [EINSMITH].into_iter().chain(peers.iter().map(|script| script.peer));
        let mut runs = Vec::from_iter(names.map(|name| Run { name, turns: Vec::new() }));
        let turn = |turn| {
            if turn == SETTLING_SWEEPS {
                let widest = case.chain.sites.iter().map(|site| site.legs()[0].extent()).max();
                ensure!(widest == Some(case.bond), "{name}: the bonds are not full");
                case.chain.tolerance = NO_TOLERANCE;
            }
            let start = Instant::now();
            let sweep = case.sweep();
            runs[0].turns.push((start.elapsed().as_secs_f64(), sweep.energy, sweep.applications));
            for (run, script) in runs[1..].iter_mut().zip(&mut peers) {
                run.turns.push(script.ask(json!([case.chain.tolerance, turn >= SETTLING_SWEEPS]))?);
            }
            Ok(())
        };
        bench.in_turns(|turn| turn < SETTLING_SWEEPS + bench.scale(TIMED_SWEEPS, 1), turn)?;

        let (seconds, energy) = (runs[0].fastest_settled().0, runs[0].energy());
        eprintln!("  {name}: {}", Unit::Seconds.show(seconds));
        bench.record(&name, seconds);
        for run in &runs {
            let (peer, theirs) = (run.name, run.energy());
            ensure!((theirs - energy).abs() < AGREEMENT, "{name}: einsmith finds {energy}, but {peer} {theirs}");
        }
        self.push_rows(&name, &runs);
        peers.iter_mut().find(|script| script.peer == BLOCK2).map(|script| script.ask("apply")).transpose()
    }

    fn push_rows(&mut self, case: &str, runs: &[Run]) {
        let (ours, tenpy) = (&runs[0], runs.iter().find(|run| run.name == TENPY));
        let row = |unit, of: fn(&Run) -> f64, figure: fn(f64, f64) -> f64| {
            let row = Row::new(case, tenpy.map(|tenpy| figure(of(tenpy), of(ours))));
            runs.iter().fold(row, |row, run| row.cell(run.name, unit, of(run)))
        };
        let speed = |theirs, ours| theirs / ours;
        let steps = |row: Row, run: &Run| {
            row.cell(&format!("{}'s steps", run.name), Unit::Count, run.fastest_settled().2 as f64)
        };
        self.settled.push(runs.iter().fold(row(Unit::Seconds, |run| run.fastest_settled().0, speed), steps));
        self.growing.push(row(Unit::Seconds, Run::seconds_to_settle, speed));
        self.energies.push(row(Unit::Energy, Run::energy, |theirs, ours| (theirs - ours).abs()));
    }

    pub fn tables(mut self) -> [Table; 3] {
        self.settled.push_mean_of_rows();
        self.growing.push_mean_of_rows();
        [self.settled, self.growing, self.energies]
    }
}
