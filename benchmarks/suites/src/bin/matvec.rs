//! A matrix times a vector, from either side.

use anyhow::Result;
use einsmith::{Field, tensor};
use harness::matrix::{Entry, FAER, Matrices, OPENBLAS};
use harness::{Bench, Cores, Race, Row, Table, Unit};
use ndarray::Array2;
use num_complex::{Complex32, Complex64};

const SHAPES: [(usize, usize); 5] = [(64, 64), (250, 250), (3000, 3000), (50_000, 16), (16, 50_000)];

/// The side of the matrix that the vector stands on.
#[derive(Clone, Copy)]
enum Side {
    Right,
    Left,
}

fn measure<T: Entry + Field>(bench: &Bench, table: &mut Table) -> Result<()> {
    for (side, (rows, columns)) in SHAPES.into_iter().flat_map(|shape| [(Side::Right, shape), (Side::Left, shape)]) {
        let (name, shape) = match side {
            Side::Right => (format!("{} A·x {rows}x{columns}", T::NAME), [rows, 1, columns]),
            Side::Left => (format!("{} x·A {rows}x{columns}", T::NAME), [1, columns, rows]),
        };
        if !bench.wants(&name) {
            continue;
        }
        let matrices @ Matrices { a, b } = &Matrices::<T>::random(shape);
        let (column, row) = (b.column(0), a.row(0));
        let mut race = Race::new(bench, &name);
        match side {
            Side::Right => race.ours(|c: &mut Array2<T>| {
                tensor! { c[i,{0}] = a[i,j] * column[j]; }
            }),
            Side::Left => race.ours(|c: &mut Array2<T>| {
                tensor! { c[{0},j] = row[i] * b[i,j]; }
            }),
        };
        let (times, share) = matrices.race(bench, &mut race, &[FAER, OPENBLAS], 0.15)?;
        table.push(Row::timed(&times, times.speed_over(&[OPENBLAS])).limit(share));
    }
    Ok(())
}

fn main() -> Result<()> {
    let bench = Bench::start("matvec", Cores::One)?;
    let mut table = Table::new("Matrix-vector products", "Speed over OpenBLAS", Unit::Ratio);
    for measure in [measure::<f64>, measure::<f32>, measure::<Complex64>, measure::<Complex32>] {
        measure(&bench, &mut table)?;
    }
    bench.finish(&[table])
}
