//! Whole programs that alternate contractions with factorisations. They are the examples' own code.

mod ising;
mod quench;

use anyhow::Result;
use harness::{Bench, Cores};

fn main() -> Result<()> {
    let bench = Bench::start("programs", Cores::One)?;
    let tables = [ising::table(&bench)?, quench::table(&bench)?];
    bench.finish(&tables)
}
