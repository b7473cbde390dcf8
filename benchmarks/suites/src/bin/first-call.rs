//! What the first statement in a process costs beyond a warm one.

use anyhow::{Context, Result, ensure};
use einsmith::tensor;
use harness::data::Data;
use harness::{Bench, Cores, Row, Table, Unit};
use ndarray::{Array1, Array2, Array3, Array4};
use num_complex::Complex64;
use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

/// Names the case that a fresh copy of this program is to run.
const CASE_VARIABLE: &str = "EINSMITH_FIRST_CALL";

/// Seconds of the first call and of the best warm call, and the threads started where the system tells.
type Probe = (f64, f64, Option<usize>);

type Case = (&'static str, fn(&mut Data) -> Probe);

const CASES: [Case; 4] =
    [("dot of 100", dot), ("16x16 product", product), ("8x9x10 permutation", permutation), ("DMRG update", dmrg)];

fn dot(data: &mut Data) -> Probe {
    let (v, w): (Array1<f64>, Array1<f64>) = (data.random(100), data.random(100));
    probe(&mut || {
        black_box::<f64>(tensor!(v[i] * w[i]));
    })
}

fn product(data: &mut Data) -> Probe {
    let [a, b, mut c]: [Array2<f64>; 3] = [(); 3].map(|()| data.random((16, 16)));
    probe(&mut || {
        tensor! { c[i,j] = a[i,k] * b[k,j]; }
    })
}

fn permutation(data: &mut Data) -> Probe {
    let (a, mut b): (Array3<f64>, Array3<f64>) = (data.random((8, 9, 10)), data.random((10, 8, 9)));
    probe(&mut || {
        tensor! { b[k,i,j] = a[i,j,k]; }
    })
}

fn dmrg(data: &mut Data) -> Probe {
    let [mut psi, l, r]: [Array3<Complex64>; 3] = [(8, 4, 8), (8, 8, 7), (8, 8, 7)].map(|shape| data.random(shape));
    let o: Array4<Complex64> = data.random((4, 4, 7, 7));
    probe(&mut || {
        tensor! { psi[-1,-2,-3] = psi[1,3,5] * l[-1,1,2] * o[-2,3,2,4] * r[-3,5,4]; }
    })
}

fn probe(statement: &mut dyn FnMut()) -> Probe {
    let time = |work: &mut dyn FnMut()| {
        let start = Instant::now();
        black_box(work)();
        start.elapsed().as_secs_f64()
    };
    // The clock has a slow first call of its own.
    time(&mut || {});
    let first = time(statement);
    let warm = (0..20).map(|_| time(statement)).fold(f64::MAX, f64::min);
    (first, warm, std::fs::read_dir("/proc/self/task").ok().map(|threads| threads.count() - 1))
}

fn probe_in_new_process(case: &str) -> Result<Probe> {
    let output = Command::new(std::env::current_exe()?).env(CASE_VARIABLE, case).output()?;
    ensure!(output.status.success(), "{case} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn main() -> Result<()> {
    if let Ok(case) = std::env::var(CASE_VARIABLE) {
        let (_, run) = CASES.iter().find(|(name, _)| *name == case).context("there is no such case")?;
        return Ok(serde_json::to_writer(std::io::stdout(), &run(&mut Data::unaligned()))?);
    }
    let bench = Bench::start("first-call", Cores::All)?;
    let processes = bench.scale(41, 11);
    let title = format!("The first call in a process: median of {processes} processes");
    let mut table = Table::new(title, "Beyond a warm call", Unit::Seconds);
    for (name, _) in CASES.into_iter().filter(|(name, _)| bench.wants(name)) {
        let mut probes = Vec::new();
        bench.in_turns(|turn| turn < processes, |_| probe_in_new_process(name).map(|probe| probes.push(probe)))?;
        probes.sort_by(|a, b| (a.0 - a.1).total_cmp(&(b.0 - b.1)));
        let (first, warm, _) = probes[probes.len() / 2];
        bench.record(name, first);
        let mut row =
            Row::new(name, first - warm).cell("First", Unit::Seconds, first).cell("Warm", Unit::Seconds, warm);
        if let Some(threads) = probes.iter().filter_map(|&(_, _, threads)| threads).max() {
            row = row.cell("Threads started", Unit::Count, threads as f64);
        }
        table.push(row);
    }
    bench.finish(&[table])
}
