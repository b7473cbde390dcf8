//! Matrix products of extents 256 to 2048.

use anyhow::Result;
use einsmith::{Field, tensor};
use harness::matrix::{Entry, FAER, MATRIXMULTIPLY, Matrices, OPENBLAS};
use harness::{Bench, Cores, Race, Row, Table, Unit};
use ndarray::Array2;
use num_complex::{Complex32, Complex64};

const SHAPES: [[usize; 3]; 7] =
    [[256; 3], [501; 3], [1024; 3], [2048; 3], [2048, 256, 256], [256, 2048, 256], [256, 256, 2048]];

fn measure<T: Entry + Field>(bench: &Bench, table: &mut Table) -> Result<()> {
    for shape in SHAPES {
        let name = Matrices::<T>::name(shape);
        let flops = T::FLOPS * shape.iter().product::<usize>() as f64;
        if flops > bench.scale(2e10, 3e9) || !bench.wants(&name) {
            continue;
        }
        let matrices @ Matrices { a, b } = &Matrices::<T>::random(shape);
        let mut race = Race::new(bench, &name);
        race.ours(|c: &mut Array2<T>| {
            tensor! { c[i,j] = a[i,k] * b[k,j]; }
        });
        let (times, share) = matrices.race(bench, &mut race, &[FAER, MATRIXMULTIPLY, OPENBLAS], 0.5)?;
        table.push(Row::timed(&times, times.speed_over(&[FAER, OPENBLAS])).limit(share));
    }
    Ok(())
}

fn main() -> Result<()> {
    let bench = Bench::start("gemm-large", Cores::One)?;
    let mut table = Table::new("Large products", "Speed over faer or OpenBLAS", Unit::Ratio);
    for measure in [measure::<f64>, measure::<f32>, measure::<Complex64>, measure::<Complex32>] {
        measure(&bench, &mut table)?;
    }
    bench.finish(&[table])
}
