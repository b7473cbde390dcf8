//! Matrix products of extents 4 to 64, known only at run time.

use anyhow::Result;
use einsmith::{Field, tensor};
use harness::matrix::{Entry, FAER, LIBXSMM, Matrices, NANO_GEMM, NDARRAY};
use harness::{Bench, Cores, Race, Row, Table, Unit};
use ndarray::Array2;
use num_complex::{Complex32, Complex64};

const CUBES: [usize; 11] = [4, 5, 7, 8, 12, 16, 23, 32, 45, 48, 64];
const OBLONGS: [[usize; 3]; 3] = [[64, 8, 16], [8, 64, 16], [20, 12, 64]];

fn table<T: Entry + Field>(bench: &Bench) -> Result<Table> {
    let mut table = Table::new(format!("Small products in {}", T::NAME), "Speed over nano-gemm or faer", Unit::Ratio);
    let (mut over_rust, mut over_libxsmm) = (Vec::new(), Vec::new());
    for shape in CUBES.map(|extent| [extent; 3]).into_iter().chain(OBLONGS) {
        let name = Matrices::<T>::name(shape);
        if !bench.wants(&name) {
            continue;
        }
        let matrices @ Matrices { a, b } = &Matrices::<T>::random(shape);
        let mut race = Race::new(bench, &name);
        race.ours(|c: &mut Array2<T>| {
            tensor! { c[i,j] = a[i,k] * b[k,j]; }
        });
        let (times, share) = matrices.race(bench, &mut race, &[NANO_GEMM, FAER, NDARRAY, LIBXSMM], 0.15)?;
        let speed = times.speed_over(&[NANO_GEMM, FAER]);
        over_rust.extend(speed);
        over_libxsmm.extend(times.speed_over(&[LIBXSMM]));
        table.push(Row::timed(&times, speed).limit(share));
    }
    table.push_mean("Geometric mean", over_rust);
    if !over_libxsmm.is_empty() {
        table.push_mean("The same, over LIBXSMM", over_libxsmm);
    }
    Ok(table)
}

fn main() -> Result<()> {
    let bench = Bench::start("gemm-small", Cores::One)?;
    let tables = [table::<f64>, table::<f32>, table::<Complex64>, table::<Complex32>];
    let tables = tables.iter().map(|table| table(&bench)).collect::<Result<Vec<_>>>()?;
    bench.finish(&tables)
}
