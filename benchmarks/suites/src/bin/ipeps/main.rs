//! The iPEPS example's energy and gradient, against JAX.

#[path = "../../../../../examples/science/ipeps/energy.rs"]
mod energy;
mod heap;

use anyhow::Result;
use einsmith::Tape;
use harness::data::Data;
use harness::python::{JAX, Job};
use harness::{Bench, Cores, EINSMITH, Outcome, Race, Row, Table, Unit};
use ndarray::{Array5, array};

const STEPS: usize = 20;

/// The bonds of the state and of the environment.
const CASES: [(usize, usize); 4] = [(2, 16), (2, 32), (3, 27), (3, 54)];

#[derive(Default)]
struct Evaluation {
    energy: f64,
    gradient: Array5<f64>,
}

impl Outcome for Evaluation {
    type Real = f64;

    fn parts(&mut self) -> Vec<&mut [f64]> {
        [std::slice::from_mut(&mut self.energy)].into_iter().chain(self.gradient.parts()).collect()
    }
}

fn main() -> Result<()> {
    let bench = Bench::start("ipeps", Cores::One)?;
    let mut speed = Table::new("An iPEPS energy and its gradient", "Speed over JAX", Unit::Ratio);
    let mut memory = Table::new("Their peak memory, in KiB", "Share of JAX's", Unit::Share);
    for (bond, chi) in CASES {
        let case = &format!("D = {bond}, chi = {chi}");
        if !bench.wants(case) {
            continue;
        }
        let (site, h): (Array5<f64>, _) =
            (Data::unaligned().random([2, bond, bond, bond, bond]), energy::heisenberg_bond());
        let evaluate = || {
            let tape = Tape::new();
            let a = tape.variable(site.clone());
            let energy = energy::energy(&tape, &a, &h, chi, STEPS);
            Evaluation { energy: *energy.value(), gradient: tape.gradients(&energy).of(&a).clone() }
        };
        let operands = [site.clone().into_dyn(), h.clone().into_dyn(), array![chi as f64, STEPS as f64].into_dyn()];
        let job = Job::new(&bench, "energy_and_gradient", &operands).defined_in(include_str!("ipeps.py"));
        let mut race = Race::new(&bench, case);
        let times =
            race.ours(|outcome| *outcome = evaluate()).python(&job, &[JAX])?.run(&mut Evaluation::default(), 4.0)?;
        speed.push(Row::timed(&times, times.speed_over(&[JAX])));

        let ours = heap::peak_bytes(|| _ = evaluate()) as f64;
        let theirs = job.peak_bytes()?.map(|bytes| bytes as f64);
        let row = Row::new(case, theirs.map(|theirs| ours / theirs)).cell(EINSMITH, Unit::Count, ours / 1024.0);
        memory.push(theirs.into_iter().fold(row, |row, theirs| row.cell(JAX, Unit::Count, theirs / 1024.0)));
    }
    bench.finish(&[speed, memory])
}
