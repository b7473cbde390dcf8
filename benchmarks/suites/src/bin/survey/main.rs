//! Seeded random steps beside their limits, to find the shapes that are slow.

mod families;
mod measure;
mod shape;

use anyhow::{Context, Result};
use families::Family;
use harness::data::Element;
use harness::{Bench, Cores, Row, Table, Unit};
use measure::{Measurement, Pool};
use num_complex::{Complex32, Complex64};

/// The steps of each family in each type.
const DRAWS: usize = 20;

/// The worst steps of each family that are listed.
const LISTED: usize = 3;

/// Measures the steps of `family` in one type.
fn run<T: Element + einsmith::Scalar>(
    bench: &Bench,
    pool: &mut Pool<<T as harness::data::Plain>::Real>,
    family: Family,
    results: &mut Vec<(String, Measurement)>,
) -> Result<()>
where
    <T as harness::data::Plain>::Real: Element,
{
    let random = &mut fastrand::Rng::with_seed(bench.seed() << 16 | (family as u64) << 8 | T::FLOPS as u64);
    for _ in 0..bench.scale(DRAWS, DRAWS / 2) {
        let shape = family.draw(random, size_of::<T>());
        let case = format!("{} {shape}", T::NAME);
        if bench.wants(&format!("{}: {case}", family.name())) {
            let mut measured = None;
            bench
                .in_turns(|turn| turn == 0, |_| pool.measure::<T>(bench, &shape).map(|found| measured = Some(found)))?;
            let measurement = measured.context("the step had no turn")?;
            eprintln!("  {case}: {}, {:.2}x", Unit::Seconds.show(measurement.seconds), measurement.over_limit());
            bench.record(&case, measurement.seconds);
            results.push((case, measurement));
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    let bench = Bench::start("survey", Cores::One)?;
    let (mut singles, mut doubles) = (Pool::<f32>::new(), Pool::<f64>::new());
    let mut summary = Table::new("Random steps by family: time over the limit", "95th percentile", Unit::Ratio);
    let mut worst = Table::new("The slowest steps of each family", "Time over the limit", Unit::Ratio);
    for family in Family::ALL {
        let mut results = Vec::new();
        run::<f32>(&bench, &mut singles, family, &mut results)?;
        run::<f64>(&bench, &mut doubles, family, &mut results)?;
        run::<Complex32>(&bench, &mut singles, family, &mut results)?;
        run::<Complex64>(&bench, &mut doubles, family, &mut results)?;
        results.sort_by(|first, second| first.1.over_limit().total_cmp(&second.1.over_limit()));
        if results.is_empty() {
            continue;
        }
        let percentile = |share: usize| results[(results.len() * share).div_ceil(100) - 1].1.over_limit();
        let row = Row::new(family.name(), percentile(95)).cell("Steps", Unit::Count, results.len() as f64);
        summary.push(row.cell("Median", Unit::Ratio, percentile(50)));
        for (case, measurement) in results.iter().rev().take(LISTED) {
            let row = Row::new(case, measurement.over_limit()).cell("einsmith", Unit::Seconds, measurement.seconds);
            worst.push(row.cell("Limit", Unit::Seconds, measurement.limit));
        }
    }
    bench.finish(&[summary, worst])
}
