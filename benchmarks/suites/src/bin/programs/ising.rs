//! The TRG example, beside the same example of an earlier release.

#[path = "../../../../../examples/science/ising_trg/trg.rs"]
mod trg;

use anyhow::{Context, Result, ensure};
use harness::{Bench, EINSMITH, Row, Table, Unit};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use trg::{BOND, RATIOS, critical_temperature, exact_free_energy, free_energy};

/// Its example takes whole SVDs from `faer`.
const RELEASE: &str = "10ba325";

const TURNS: u32 = 5;

/// The two count as equally exact if their errors are within this factor.
const SAME_ERROR: f64 = 1.01;

/// The seconds of one run, and the free energy at each temperature.
type Run = (f64, Vec<f64>);

pub fn table(bench: &Bench) -> Result<Table> {
    let mut table = Table::new("Tensor renormalisation of the Ising model", "Speed over the release", Unit::Ratio);
    let case = format!("TRG, bond {BOND}, {} temperatures", RATIOS.len());
    if !bench.wants(&case) {
        return Ok(table);
    }
    let release = bench.has_peers().then(build_release).filter(|built| {
        bench.admit("Release", built.as_ref().map(|_| format!("`{RELEASE}`")).map_err(|why| anyhow::anyhow!("{why}")))
    });
    let release = release.transpose()?;

    let temperatures = RATIOS.map(|ratio| ratio * critical_temperature());
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    bench.in_turns(
        |turn| turn < bench.scale(TURNS, 1),
        |_| {
            let start = Instant::now();
            let energies = temperatures.map(|temperature| free_energy(temperature, BOND));
            ours.push((start.elapsed().as_secs_f64(), energies.to_vec()));
            theirs.extend(release.as_deref().map(run_release).transpose()?);
            Ok(())
        },
    )?;

    let summary = |runs: Vec<Run>| {
        let (seconds, energies) = runs.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
        let errors = energies.iter().zip(temperatures).map(|(found, t)| (found - exact_free_energy(t)).abs());
        Some((seconds, errors.max_by(f64::total_cmp)?))
    };
    let ((seconds, error), theirs) = (summary(ours).context("no turn was taken")?, summary(theirs));
    bench.record(&case, seconds);
    let mut row = Row::new(&case, theirs.map(|theirs| theirs.0 / seconds)).cell(EINSMITH, Unit::Seconds, seconds);
    row = row.cell("Largest error", Unit::Error, error);
    if let Some((their_seconds, their_error)) = theirs {
        ensure!(error <= SAME_ERROR * their_error, "{case}: the error is {error:e}, and was {their_error:e}");
        row = row.cell("Release", Unit::Seconds, their_seconds).cell("Its error", Unit::Error, their_error);
    }
    table.push(row);
    Ok(table)
}

/// Takes minutes the first time.
fn build_release() -> Result<PathBuf> {
    let library = harness::check_out(RELEASE)?;
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(&library).args(["build", "--release", "--example", "ising_trg", "--target-dir", "target"]);
    ensure!(cargo.status()?.success(), "its example does not build");
    Ok(library.join("target/release/examples/ising_trg"))
}

/// Reads the example's own report, so that its plot is not timed.
fn run_release(program: &Path) -> Result<Run> {
    let output = Command::new(program).arg(program.with_extension("svg")).env("RAYON_NUM_THREADS", "1").output()?;
    ensure!(output.status.success(), "the release's example failed");
    let report = String::from_utf8(output.stdout)?;
    let read = || {
        let time = report.strip_prefix(&format!("bond {BOND}: "))?.split_once("s,")?.0;
        let (number, unit) = time.strip_suffix('m').map_or((time, 1.0), |number| (number, 1e-3));
        let energy = |line: &str| line.split_whitespace().nth(1)?.parse().ok();
        let energies = report.lines().skip(2).take(RATIOS.len()).map(energy).collect::<Option<_>>()?;
        Some((number.parse::<f64>().ok()? * unit, energies))
    };
    read().with_context(|| format!("cannot read the release's report:\n{report}"))
}
