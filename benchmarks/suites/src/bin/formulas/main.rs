//! Whole formulas, against plain loops, NumPy and JAX.

mod fields;
mod models;
mod sums;

use anyhow::Result;
use harness::{Bench, Cores, Outcome, Race, Row, Table, Unit};
use ndarray::{Array, Dimension};

const LOOP: &str = "loop";

/// Statements beside the loops that they stand for.
struct Loops<'a> {
    bench: &'a Bench,
    table: Table,
}

impl<'a> Loops<'a> {
    fn new(bench: &'a Bench, title: &str) -> Self {
        Self { bench, table: Table::new(title, "Time over the loop's", Unit::Ratio) }
    }

    fn race<O: Outcome>(
        &mut self,
        case: &str,
        mut outcome: O,
        scratch: Option<usize>,
        ours: impl FnMut(&mut O),
        by_hand: impl FnMut(&mut O),
    ) -> Result<()> {
        if self.bench.wants(case) {
            let times = Race::new(self.bench, case).ours(ours).peer(LOOP, by_hand).run(&mut outcome, 0.7)?;
            let row = Row::timed(&times, times.ours() / times.of(LOOP));
            self.table.push(
                scratch
                    .into_iter()
                    .fold(row, |row, bytes| row.cell("Scratch, KiB", Unit::Count, bytes.div_ceil(1024) as f64)),
            );
        }
        Ok(())
    }
}

/// Races one statement, which writes `$out`, against a loop, and notes the scratch that it takes.
macro_rules! race {
    ($loops:ident, $case:expr, $out:ident = $new:expr, { $($statement:tt)* }, $by_hand:expr) => {{
        let $out = $new;
        let scratch = einsmith::explain!($($statement)*).scratch_bytes();
        $loops.race($case, $out, Some(scratch), |$out| { einsmith::tensor! { $($statement)*; } }, |$out| $by_hand)?;
    }};
}
use race;

fn flat<T, D: Dimension>(array: &Array<T, D>) -> &[T] {
    array.as_slice().expect("it is row-major")
}

fn flat_mut<T, D: Dimension>(array: &mut Array<T, D>) -> &mut [T] {
    array.as_slice_mut().expect("it is row-major")
}

/// Gives an array that is updated in place its values back, after the race has spoilt it for a check.
fn refill<D: Dimension>(array: &mut Array<f64, D>) {
    if flat(array)[0].is_nan() {
        array.fill(1.0);
    }
}

fn main() -> Result<()> {
    let bench = Bench::start("formulas", Cores::One)?;
    let (sums, fields) = (sums::measure(&bench)?, fields::measure(&bench)?);
    let ([numpy, jax], convolution) = (models::against_python(&bench)?, models::convolution(&bench)?);
    bench.finish(&[sums, fields, numpy, jax, convolution])
}
