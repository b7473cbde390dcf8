//! Attention, and a batch label on the fastest axis.

use harness::{Bench, Cores, contraction};

type Number = f64;

fn main() -> anyhow::Result<()> {
    let bench = Bench::start("batched", Cores::One)?;
    let (origin, cases) = include!(concat!(env!("OUT_DIR"), "/batched.rs"));
    let table = contraction::contractions(&bench, &format!("Batched contractions in f64: {origin} cases"), &cases)?;
    bench.finish(&[table])
}
