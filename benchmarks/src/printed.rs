//! Sections whose tables another program prints.

use anyhow::{Context, Result, ensure};
use einsmith_benchmarks::repository;
use harness::{Isa, Options, Source};
use std::process::{Command, Stdio};

/// The tables of `source` and the line that names the CPU, unless it prints none.
pub fn figures(source: Source, options: &Options) -> Result<Option<String>> {
    let mut command;
    match source {
        Source::PlannerExample(example) => {
            command = Command::new(env!("CARGO"));
            command
                .args(["run", "--quiet", "--package", "einsmith-plan", "--example", example])
                .current_dir(repository()?);
        }
        Source::NetworkScript(script) => {
            command = Command::new(&options.python);
            command.arg(repository()?.join("benchmarks/networks").join(script)).env("OPENBLAS_NUM_THREADS", "1");
        }
        Source::Orders => {
            command = Command::new(env!("CARGO"));
            command
                .args(["run", "--quiet", "--release", "--package", "networks", "--bin", "orders", "--manifest-path"])
                .arg(repository()?.join("benchmarks/Cargo.toml"))
                .arg(options.cases.as_ref().context("`orders` needs --cases")?.join("orders"));
        }
        Source::Suite | Source::Gpu | Source::Revisions => return Ok(None),
    }
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start {}", command.get_program().display()))?;
    ensure!(output.status.success(), "{} failed: {}", command.get_program().display(), output.status);
    let tables = String::from_utf8(output.stdout)?;
    Ok(Some(format!("{}\n\n{}, {}, one thread.", tables.trim(), harness::cpu_name(), Isa::in_use()?)))
}
