//! Permutations of arrays far larger than the caches.

use harness::{Bench, Cores, contraction};

type Number = f32;

fn main() -> anyhow::Result<()> {
    let bench = Bench::start("hptt", Cores::One)?;
    let (origin, cases) = include!(concat!(env!("OUT_DIR"), "/hptt.rs"));
    let table = contraction::permutations(&bench, &format!("Permutations in f32: {origin} cases"), &cases)?;
    bench.finish(&[table])
}
