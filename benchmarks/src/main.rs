//! Builds the suites, runs them one after another, and has them publish their tables.

mod against;
mod printed;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use clap::builder::PossibleValuesParser;
use einsmith_benchmarks::repository;
use harness::{ISA_VARIABLE, Isa, Options, SECTIONS, Source};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

/// The suites whose files of cases become statements when they are built.
const COMPILED_CASES: [&str; 3] = ["tccg", "einbench", "hptt"];

/// Measures einsmith beside its peers, and rewrites their sections of results.md.
///
/// A run with --filter, --quick or --alone only prints.
#[derive(Parser)]
struct Arguments {
    /// The suites to run [default: all but planner, networks, search, orders and gpu]
    #[arg(value_parser = PossibleValuesParser::new(names(|source| source != Source::Revisions)))]
    suites: Vec<String>,

    /// Compare with this git revision of einsmith, in place of the peers
    #[arg(long, value_name = "REVISION")]
    against: Option<String>,

    /// How often the two revisions run each suite
    #[arg(long, default_value_t = 3, requires = "against")]
    rounds: u32,

    /// Leave results.md as it is
    #[arg(long)]
    print_only: bool,

    #[command(flatten)]
    options: Options,
}

fn names(is_wanted: impl Fn(Source) -> bool) -> impl Iterator<Item = &'static str> {
    SECTIONS.iter().filter(move |section| is_wanted(section.source)).map(|section| section.name)
}

fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {}", command.get_program().display()))?;
    ensure!(status.success(), "{} failed: {status}", command.get_program().display());
    Ok(())
}

/// Builds the suites, against another checkout of einsmith if `library` names one.
fn build(suites: &[&str], cases: Option<&Path>, library: Option<&Path>) -> Result<()> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--manifest-path"]).arg(repository()?.join("benchmarks/Cargo.toml"));
    cargo.args(suites.iter().flat_map(|suite| ["--bin", suite]));
    cargo.args(library.map(|library| format!("--config=paths=[{library:?}]")));
    cargo.env_remove("EINSMITH_CASES");
    if let Some(cases) = cases.filter(|_| suites.iter().any(|suite| COMPILED_CASES.contains(suite))) {
        cargo.env("EINSMITH_CASES", cases.canonicalize().with_context(|| format!("cannot open {}", cases.display()))?);
    }
    run(&mut cargo)
}

fn main() -> Result<()> {
    let Arguments { suites, against, rounds, print_only, options } = Arguments::parse();
    ensure!(!cfg!(debug_assertions), "run the benchmarks with `cargo run --release`");
    let is_chosen = |suite: &&str| suites.is_empty() || suites.iter().any(|chosen| chosen == suite);
    let chosen: Vec<_> = names(|source| source == Source::Suite).filter(is_chosen).collect();
    let this_program = std::env::current_exe()?;
    let page = (options.is_complete() && !print_only).then_some(repository()?.join("benchmarks/results.md"));
    if let Some(revision) = against {
        let report = against::compare(&revision, &chosen, &options, rounds)?;
        println!("{report}");
        return page.filter(|_| suites.is_empty()).map_or(Ok(()), |page| harness::publish(&page, "against", &report));
    }
    for section in SECTIONS.iter().filter(|section| suites.iter().any(|chosen| chosen == section.name)) {
        if let Some(figures) = printed::figures(section.source, &options)? {
            println!("{figures}\n");
            page.as_ref().map_or(Ok(()), |page| harness::publish(page, section.name, &figures))?;
        }
    }
    if suites.iter().any(|suite| suite == "gpu") {
        let mut command = Command::new(env!("CARGO"));
        command.args(["run", "--release", "--manifest-path"]).arg(repository()?.join("benchmarks/gpu/Cargo.toml"));
        run(command
            .arg("--")
            .args(options.arguments())
            .args(page.iter().flat_map(|page| [Path::new("--publish"), page])))?;
    }
    if chosen.is_empty() {
        return Ok(());
    }
    build(&chosen, options.cases.as_deref(), None)?;

    let start = Instant::now();
    for (number, &suite) in (1..).zip(&chosen) {
        eprint!("[{number}/{}, {:.0?} so far] ", chosen.len(), start.elapsed());
        let mut command = Command::new(this_program.with_file_name(suite));
        command.args(options.arguments());
        if let Some(page) = &page {
            command.arg("--publish").arg(page);
        }
        run(&mut command)?;
        // The headline case is shown at both vector widths.
        if suite == "dmrg" && Isa::widest() == Isa::Avx512 && std::env::var_os(ISA_VARIABLE).is_none() {
            run(command.env(ISA_VARIABLE, Isa::Avx2.key()))?;
        }
    }
    Ok(())
}
