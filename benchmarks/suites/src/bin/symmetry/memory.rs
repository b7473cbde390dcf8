//! The heap over many sweeps whose sectors keep changing, which would show a cache that only grows.

use crate::ALLOCATOR;
use crate::cases::{Case, Heisenberg, Hubbard, Model};
use harness::{Bench, Row, Table, Unit};
use stats_alloc::Region;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

const ROUNDS: usize = 5;
const SWEEPS_IN_A_ROUND: usize = 10;
const LEAST_BOND: usize = 50;

/// No two sweeps have the same bond, but each round covers nearly the same range.
fn bond(round: usize, sweep: usize) -> usize {
    LEAST_BOND + ROUNDS * sweep + 2 * round % ROUNDS
}

pub fn table(bench: &Bench) -> Table {
    let title = format!(
        "The most heap in use after a sweep, in KiB, at bonds from {LEAST_BOND} to {}",
        LEAST_BOND + ROUNDS * SWEEPS_IN_A_ROUND - 1
    );
    let mut table = Table::new(title, "Last over second", Unit::Ratio);
    // A new thread has no plans and no scratch from the other parts.
    let on_a_new_thread = |name: &str, row: fn(&str) -> Row| {
        let case = format!("memory {name}");
        bench.wants(&case).then(|| std::thread::spawn(move || row(&case)).join().expect("the sweeps succeed"))
    };
    let rows = [on_a_new_thread(Heisenberg::NAME, row::<Heisenberg>), on_a_new_thread(Hubbard::NAME, row::<Hubbard>)];
    rows.into_iter().flatten().for_each(|row| table.push(row));
    table
}

fn row<M: Model>(name: &str) -> Row {
    let (hasher, mut states) = (RandomState::new(), HashSet::with_capacity(ROUNDS * SWEEPS_IN_A_ROUND));
    let (region, mut case) = (Region::new(ALLOCATOR), Case::<M>::new(LEAST_BOND));
    let peaks: [f64; ROUNDS] = std::array::from_fn(|round| {
        let in_use = (0..SWEEPS_IN_A_ROUND).map(|sweep| {
            case.bond = bond(round, sweep);
            case.sweep();
            states.insert(hasher.hash_one(case.bonds()));
            let change = region.change();
            (change.bytes_allocated as f64 - change.bytes_deallocated as f64) / 1024.0
        });
        in_use.fold(0.0, f64::max)
    });
    let row =
        Row::new(name, peaks[ROUNDS - 1] / peaks[1]).cell("Different structures", Unit::Count, states.len() as f64);
    peaks.into_iter().enumerate().fold(row, |row, (round, peak)| {
        let before = round * SWEEPS_IN_A_ROUND;
        row.cell(&format!("Sweeps {} to {}", before + 1, before + SWEEPS_IN_A_ROUND), Unit::Count, peak)
    })
}
