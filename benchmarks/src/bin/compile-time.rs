//! What einsmith adds to the release build of a user's crate.

use anyhow::{Result, ensure};
use einsmith_benchmarks::{LIBRARY_VARIABLE, repository};
use harness::{Bench, Cores, Row, Table, Unit};
use std::fs;
use std::process::Command;
use std::time::Instant;

/// Statements in the largest crate. The first one pays for generic code that the others share.
const MANY: usize = 5;

struct Network {
    name: &'static str,
    /// The labels of each operand.
    operands: &'static [&'static str],
    output: &'static str,
}

const NETWORKS: [Network; 2] = [
    Network { name: "four tensors", operands: &["xsy", "axw", "tswv", "byv"], output: "atb" },
    // A two-site update with a gate above it and an isometry at each side.
    Network {
        name: "eight tensors",
        operands: &["xsty", "axw", "pswu", "qtuv", "byv", "mnpq", "amc", "bnd"],
        output: "cd",
    },
];

impl Network {
    /// A program with `MANY` functions, of which the first `statements` hold a statement without hints.
    fn program(&self, statements: usize) -> String {
        let array = |labels: &str| format!("Array{}<Complex64>", labels.len());
        let mut program = "#![allow(unused)]\nuse ndarray::*;\nuse num_complex::Complex64;\n".to_owned();
        for number in 0..MANY {
            // Rotated axes make each statement a different one.
            let labels = |place: usize, labels: &str| {
                let mut labels: Vec<_> = labels.chars().map(String::from).collect();
                let turns = if place.is_multiple_of(2) { number } else { number / 2 } % labels.len();
                labels.rotate_left(turns);
                labels.join(",")
            };
            let operands = || self.operands.iter().enumerate();
            let parameters: String = operands().map(|(n, term)| format!(", t{n}: &{}", array(term))).collect();
            let factors: Vec<_> = operands().map(|(n, term)| format!("t{n}[{}]", labels(n, term))).collect();
            let statement =
                format!("einsmith::tensor! {{ out[{}] = {}; }}", labels(0, self.output), factors.join(" * "));
            let body = if number < statements { &statement } else { "" };
            program += &format!("fn f{number}(out: &mut {}{parameters}) {{ {body} }}\n", array(self.output));
        }
        let uses: String = (0..MANY).map(|number| format!("std::hint::black_box(f{number} as *const ());")).collect();
        program + &format!("fn main() {{ {uses} }}\n")
    }
}

/// A crate that depends on einsmith, with a target folder of its own.
struct UserCrate(tempfile::TempDir);

impl UserCrate {
    fn new() -> Result<Self> {
        let user = Self(tempfile::tempdir()?);
        let library = std::env::var_os(LIBRARY_VARIABLE).map_or_else(repository, |path| Ok(path.into()))?;
        let manifest = format!(
            "[workspace]\n[package]\nname = 'user'\nedition = '2024'\n[[bin]]\nname = 'user'\npath = 'main.rs'\n\
             [dependencies]\neinsmith = {{ path = {library:?} }}\nndarray = '0.17'\nnum-complex = '0.4'\n"
        );
        fs::write(user.0.path().join("Cargo.toml"), manifest)?;
        fs::copy(library.join("Cargo.lock"), user.0.path().join("Cargo.lock"))?;
        fs::write(user.0.path().join("main.rs"), "fn main() {}")?;
        user.cargo(&["fetch"])?;
        Ok(user)
    }

    /// The seconds that the command takes.
    fn cargo(&self, arguments: &[&str]) -> Result<f64> {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments).current_dir(self.0.path()).env("CARGO_TARGET_DIR", "target").env("RUSTC_WRAPPER", "");
        let start = Instant::now();
        let output = cargo.output()?;
        ensure!(output.status.success(), "cargo failed:\n{}", String::from_utf8_lossy(&output.stderr));
        Ok(start.elapsed().as_secs_f64())
    }

    fn build(&self, program: &str) -> Result<f64> {
        fs::write(self.0.path().join("main.rs"), program)?;
        self.cargo(&["build", "--release", "--jobs", "2"])
    }
}

fn main() -> Result<()> {
    let bench = Bench::start("compile-time", Cores::All)?;
    let mut table = Table::new("Release builds with two jobs", "Time", Unit::Seconds);
    let user = UserCrate::new()?;
    eprintln!("  clean build");
    let mut clean = 0.0;
    bench.in_turns(|turn| turn == 0, |_| user.build("fn main() {}").map(|seconds| clean = seconds))?;
    bench.record("clean build", clean);
    table.push(Row::new("clean build of einsmith and its dependencies", clean));

    for network in NETWORKS.iter().filter(|network| bench.wants(network.name)) {
        eprintln!("  {}", network.name);
        let mut best = [f64::MAX; 3];
        bench.in_turns(
            |turn| turn < bench.scale(3, 1),
            |_| {
                for (best, statements) in best.iter_mut().zip([0, 1, MANY]) {
                    *best = best.min(user.build(&network.program(statements))?);
                }
                Ok(())
            },
        )?;
        let [none, one, many] = best;
        let row = |what: &str, seconds: f64| {
            let case = format!("{}: {what}", network.name);
            bench.record(&case, seconds);
            Row::new(&case, seconds)
        };
        table.push(row("rebuild of a crate with one statement", one));
        table.push(row("added by the first statement", one - none));
        table.push(row("added by each further one", (many - one) / (MANY - 1) as f64));
    }
    bench.finish(&[table])
}
