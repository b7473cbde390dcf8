//! Today's einsmith beside an earlier revision: the same suites, built against each, run in turns.

use crate::{build, run};
use anyhow::{Context, Result};
use einsmith_benchmarks::{LIBRARY_VARIABLE, repository};
use harness::{Isa, Options, Row, Table, Target, Unit};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The best seconds in each case.
type Times = BTreeMap<String, f64>;

/// The most that a build may take, as a share of the earlier one.
const BUILD_TARGETS: [(&str, f64); 2] = [("clean build", 0.7), ("four tensors: added by each further one", 0.6)];

/// Unpacks the library at `revision` into `folder`, unless it is there.
fn check_out(revision: &str, folder: &Path) -> Result<PathBuf> {
    let git = || anyhow::Ok(Command::new("git").current_dir(repository()?).args(["rev-parse", "--verify", "--end-of-options", revision]).output()?);
    let commit = Some(git()?).filter(|output| output.status.success()).with_context(|| format!("git knows no `{revision}`"))?;
    let commit = String::from_utf8(commit.stdout)?;
    let (library, archive) = (folder.join(commit.trim()), folder.join("library.tar"));
    if !library.join("Cargo.toml").exists() {
        fs::create_dir_all(&library)?;
        let mut git = Command::new("git");
        run(git.current_dir(repository()?).arg("archive").arg("--output").arg(&archive).args([commit.trim(), ":!benchmarks", ":!fuzz"]))?;
        run(Command::new("tar").arg("-xf").arg(&archive).current_dir(&library))?;
    }
    Ok(library)
}

/// The tables of today's times over those of `revision`.
pub fn compare(revision: &str, suites: &[&str], cases: Option<&Path>, options: &Options, rounds: u32) -> Result<String> {
    let programs = std::env::current_exe()?.with_file_name("");
    let folder = programs.join("against");
    let library = check_out(revision, &folder)?;
    build(suites, cases, Some(&library))?;
    suites.iter().try_for_each(|suite| fs::copy(programs.join(suite), folder.join(suite)).map(drop))?;
    build(suites, cases, None)?;

    let mut means = Table::new(format!("Each suite beside `{revision}`: geometric mean of its cases"), "Time over the earlier", Unit::Ratio);
    let mut builds = Table::new(format!("Release builds beside `{revision}`"), "Time over the earlier", Unit::Ratio);
    // The first turn caches the peers, and every later one must agree with its results.
    let arguments = Options { alone: true, ..options.clone() }.arguments();
    for &suite in suites {
        let (mut best, file) = ([Times::new(), Times::new()], folder.join("times.json"));
        for side in (0..2 * rounds as usize).map(|turn| turn.div_ceil(2) % 2) {
            let mut command = Command::new([&folder, &programs][side].join(suite));
            command.envs((side == 0).then_some((LIBRARY_VARIABLE, &library)));
            run(command.args(&arguments).arg("--times").arg(&file))?;
            for (case, seconds) in serde_json::from_slice::<Times>(&fs::read(&file)?)? {
                best[side].entry(case).and_modify(|best| *best = seconds.min(*best)).or_insert(seconds);
            }
        }
        let mut each = Table::new(suite, "Time over the earlier", Unit::Ratio);
        let mut ratios = Vec::new();
        for ((case, &earlier), &today) in best[0].iter().zip(best[1].values()) {
            let row = Row::new(case, today / earlier).cell("Earlier", Unit::Seconds, earlier).cell("Today", Unit::Seconds, today);
            let target = BUILD_TARGETS.iter().find(|target| target.0 == case).map(|target| Target::AtMost(target.1));
            if suite == "compile-time" { &mut builds } else { &mut each }.push(row.target(target));
            ratios.push(today / earlier);
        }
        if suite != "compile-time" && !ratios.is_empty() {
            println!("{each}");
            ratios.sort_by(f64::total_cmp);
            let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
            let row = Row::new(suite, mean).cell("Cases", Unit::Count, ratios.len() as f64);
            let row = row.cell("Best", Unit::Ratio, ratios[0]).cell("Worst", Unit::Ratio, ratios[ratios.len() - 1]);
            means.push(row.target(Target::AtMost(1.0)));
        }
    }
    Ok(format!("{means}\n{builds}\n{}, {}. The best of {rounds} turns each.", harness::cpu_name(), Isa::in_use()?))
}
