//! Irregular contractions: high ranks, short axes and batch labels.

use harness::{Bench, Cores, contraction};

type Number = f64;

fn main() -> anyhow::Result<()> {
    let bench = Bench::start("einbench", Cores::One)?;
    let (origin, cases) = include!(concat!(env!("OUT_DIR"), "/einbench.rs"));
    let table = contraction::contractions(&bench, &format!("Irregular contractions in f64: {origin} cases"), &cases)?;
    bench.finish(&[table])
}
