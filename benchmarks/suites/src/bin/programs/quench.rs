//! The TEBD example's steps at full bonds, beside the same algorithm in NumPy.

#[path = "../../../../../examples/science/tebd/chain.rs"]
mod chain;

use anyhow::{Result, ensure};
use chain::{Chain, half_step};
use einsmith::Truncation;
use harness::python::NUMPY;
use harness::{Bench, EINSMITH, Row, Script, Table, Unit};
use std::time::Instant;

const SPINS: usize = 20;
const BOND: usize = 64;
const DT: f64 = 0.1;
const TURNS: u32 = 20;

/// The steps before each case. Bonds are full in all, and what is dropped grows from rounding errors to a real loss.
const STEPS_BEFORE: [usize; 3] = [20, 40, 60];

/// The two may differ by this, and by so many times the discarded weight. Truncation amplifies rounding: NumPy differs
/// from itself by a third of that weight if only the phase of the gate changes.
const AGREEMENT: f64 = 1e-10;
const AGREEMENT_IN_DISCARDED: f64 = 10.0;

/// The seconds of one step, and the magnetisations after it.
type Turn = (f64, Vec<f64>);

pub fn table(bench: &Bench) -> Result<Table> {
    let title = format!("One step of TEBD on {SPINS} spins at bond {BOND}");
    let mut table = Table::new(title, "Speed over NumPy", Unit::Ratio);
    let (gate, keep, mut chain, mut taken) = (half_step(DT), Truncation::rank(BOND), Chain::neel(SPINS), 0);
    let arguments = [SPINS.to_string(), BOND.to_string(), DT.to_string()];
    let mut numpy = Script::start(bench, NUMPY, include_str!("quench.py"), &arguments);
    for steps in STEPS_BEFORE {
        let case = format!("TEBD at time {:.0}", steps as f64 * DT);
        if !bench.wants(&case) {
            continue;
        }
        let mut behind = steps - std::mem::replace(&mut taken, steps);
        (0..behind).for_each(|_| chain.step(&gate, keep));
        ensure!(chain.widest_bond() == BOND, "{case}: the bonds are not full");

        let (mut ours, mut theirs, mut difference) = (f64::MAX, f64::MAX, 0.0);
        let turn = |_| {
            let (mut next, start) = (chain.clone(), Instant::now());
            next.step(&gate, keep);
            ours = ours.min(start.elapsed().as_secs_f64());
            let Some(numpy) = &mut numpy else { return Ok(()) };
            let (seconds, expected): Turn = numpy.ask(std::mem::take(&mut behind))?;
            theirs = theirs.min(seconds);
            for gap in next.magnetisations().iter().zip(expected).map(|(found, expected)| (found - expected).abs()) {
                ensure!(
                    gap <= AGREEMENT + AGREEMENT_IN_DISCARDED * next.discarded,
                    "{case}: einsmith and NumPy differ by {gap:e}"
                );
                difference = gap.max(difference);
            }
            Ok(())
        };
        bench.in_turns(|turn| turn < bench.scale(TURNS, 1), turn)?;

        bench.record(&case, ours);
        let mut row = Row::new(&case, numpy.is_some().then(|| theirs / ours)).cell(EINSMITH, Unit::Seconds, ours);
        if numpy.is_some() {
            row = row.cell(NUMPY, Unit::Seconds, theirs).cell("Difference in Sz", Unit::Error, difference);
        }
        table.push(row.cell("Discarded so far", Unit::Error, chain.discarded));
    }
    table.push_mean_of_rows();
    Ok(table)
}
