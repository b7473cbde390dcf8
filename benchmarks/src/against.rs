//! Today's einsmith beside an earlier revision: the same suites, built against each, run in turns.

use crate::{build, run};
use anyhow::{Result, ensure};
use einsmith_benchmarks::LIBRARY_VARIABLE;
use harness::{Isa, Options, Row, Table, Unit};
use std::collections::BTreeMap;
use std::fs;
use std::io::{PipeReader, PipeWriter, pipe};
use std::path::Path;
use std::process::Command;

/// The best seconds in each case.
type Times = BTreeMap<String, f64>;

/// The tables of today's times over those of `revision`.
pub fn compare(revision: &str, suites: &[&str], options: &Options, rounds: u32) -> Result<String> {
    let cases = options.cases.as_deref();
    let programs = std::env::current_exe()?.with_file_name("");
    let folder = programs.join("against");
    let library = harness::check_out(revision)?;
    // A suite may use what the earlier revision lacks.
    let (suites, newer): (Vec<&str>, Vec<_>) =
        suites.iter().partition(|&&suite| build(&[suite], cases, Some(&library)).is_ok());
    ensure!(!suites.is_empty(), "no suite builds against `{revision}`");
    newer.iter().for_each(|suite| eprintln!("`{suite}` does not build against `{revision}`, and is left out."));
    suites.iter().try_for_each(|suite| fs::copy(programs.join(suite), folder.join(suite)).map(drop))?;
    build(&suites, cases, None)?;

    let mut means = Table::new(
        format!("Each suite beside `{revision}`: geometric mean of its cases"),
        "Time over the earlier",
        Unit::Ratio,
    );
    let mut builds = Table::new(format!("Release builds beside `{revision}`"), "Time over the earlier", Unit::Ratio);
    for suite in suites {
        let (mut best, files) =
            ([Times::new(), Times::new()], ["earlier.json", "today.json"].map(|name| folder.join(name)));
        for _ in 0..rounds {
            let command = |programs: &Path, side: &str, file: &Path, input: PipeReader, output: PipeWriter| {
                let mut command = Command::new(programs.join(suite));
                command
                    .args(options.arguments())
                    .args(["--side", side, "--times"])
                    .arg(file)
                    .stdin(input)
                    .stdout(output);
                command
            };
            let ((from_earlier, to_today), (from_today, to_earlier)) = (pipe()?, pipe()?);
            let mut earlier = command(&folder, "follower", &files[0], from_today, to_today)
                .env(LIBRARY_VARIABLE, &library)
                .spawn()?;
            run(&mut command(&programs, "leader", &files[1], from_earlier, to_earlier))?;
            ensure!(earlier.wait()?.success(), "{suite} failed at `{revision}`");
            for (best, file) in best.iter_mut().zip(&files) {
                for (case, seconds) in serde_json::from_slice::<Times>(&fs::read(file)?)? {
                    best.entry(case).and_modify(|best| *best = seconds.min(*best)).or_insert(seconds);
                }
            }
        }
        let mut each = Table::new(suite, "Time over the earlier", Unit::Ratio);
        let mut ratios = Vec::new();
        for ((case, &earlier), &today) in best[0].iter().zip(best[1].values()) {
            let row = Row::new(case, today / earlier).cell("Earlier", Unit::Seconds, earlier).cell(
                "Today",
                Unit::Seconds,
                today,
            );
            if suite == "compile-time" { &mut builds } else { &mut each }.push(row);
            ratios.push(today / earlier);
        }
        if suite != "compile-time" && !ratios.is_empty() {
            println!("{each}");
            ratios.sort_by(f64::total_cmp);
            let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
            let row = Row::new(suite, mean).cell("Cases", Unit::Count, ratios.len() as f64);
            let row = row.cell("Best", Unit::Ratio, ratios[0]).cell("Worst", Unit::Ratio, ratios[ratios.len() - 1]);
            means.push(row);
        }
    }
    Ok(format!(
        "{means}\n{builds}\n{}, {}. Runs of each suite: {rounds}, with the best time kept.",
        harness::cpu_name(),
        Isa::in_use()?
    ))
}
