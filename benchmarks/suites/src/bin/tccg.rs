//! Large contractions, as in quantum chemistry.

use harness::{Bench, Cores, contraction};

type Number = f64;

fn main() -> anyhow::Result<()> {
    let bench = Bench::start("tccg", Cores::One)?;
    let (origin, cases) = include!(concat!(env!("OUT_DIR"), "/tccg.rs"));
    let table = contraction::contractions(&bench, &format!("Large contractions in f64: {origin} cases"), &cases)?;
    bench.finish(&[table])
}
