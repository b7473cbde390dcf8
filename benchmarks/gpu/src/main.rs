//! einsmith on a GPU, beside PyTorch, CuPy and bare cuBLAS. The binary holds all that it needs but those.

mod bare;
mod case;
mod race;

use anyhow::{Context, Result};
use case::{Case, Number};
use einsmith::cuda::DeviceArray;
use einsmith::cuda::cudarc::cublas::CudaBlas;
use einsmith::network::Network;
use einsmith::tensor;
use harness::{Bench, Cores, Table, Unit};
use ndarray::IxDyn;
use num_complex::Complex64;
use race::{PYTORCH, Times, Track, check};

const CUBLAS: &str = "cuBLAS";
const COPY: &str = "a copy";

type Array<T> = DeviceArray<T, IxDyn>;

/// Those of `cases` that are to run, at their size.
fn chosen(bench: &Bench, mut cases: Vec<Case>) -> Vec<Case> {
    cases.retain(|case| bench.wants(&case.name));
    cases.iter_mut().filter(|_| bench.scale(false, true)).for_each(Case::scale_down);
    cases
}

fn from_file(bench: &Bench, name: &str, built_in: &str) -> Result<Vec<Case>> {
    let Some(file) = bench.cases().map(|folder| folder.join(name)) else {
        return Ok(chosen(bench, case::parse(built_in)?));
    };
    let read = || case::parse(&std::fs::read_to_string(&file)?);
    Ok(chosen(bench, read().with_context(|| format!("cannot read {}", file.display()))?))
}

fn products<T: Number>(track: &mut Track, table: &mut Table) -> Result<()> {
    let kind = if T::IS_COMPLEX { "Complex64" } else { "f64" };
    let case = |[i, j, k]: [usize; 3]| {
        Case::new(format!("{kind} {i} x {j} x {k}"), "ik,kj->ij", |label| [i, j, k][label as usize - 'i' as usize])
    };
    let blas = CudaBlas::new(track.gpu.stream().clone())?;
    for case in chosen(&track.bench, [[2048; 3], [4096; 3], [8192; 3], [5000, 3001, 7003]].map(case).into()) {
        let (operands, shape) = (case.operands::<T>(&track.gpu)?, vec![case.size('i'), case.size('j')]);
        let (a, b, mut c, mut other) =
            (&operands[0], &operands[1], track.gpu.zeros(&*shape)?, track.gpu.zeros(&*shape)?);
        let ours = |c: &mut Array<T>| einsmith::try_tensor!(c[i,j] = a[i,k] * b[k,j]).map_err(anyhow::Error::from);
        ours(&mut c).and_then(|()| bare::multiply(&blas, [a, b], &mut other))?;
        let sample = track.sample(&c)?;
        check(&case, CUBLAS, &sample, &track.sample(&other)?)?;
        let bare = &mut || bare::multiply(&blas, [a, b], &mut other);
        let times = track.race::<T>(&case, &sample, &mut || ours(&mut c), Some((CUBLAS, bare)))?;
        table.push(times.row(&case, times.speed_over(CUBLAS)));
    }
    Ok(())
}

/// A prepared plan, which takes the steps that a statement would. A permutation runs beside a copy of its operand.
fn planned(track: &mut Track, case: &Case) -> Result<Times> {
    let (arrays, stream) = (case.operands::<f64>(&track.gpu)?, track.gpu.stream().clone());
    let operands = Vec::from_iter(arrays.iter().map(DeviceArray::view));
    let plan = track.gpu.plan::<f64>(&Network::from_subscripts(&case.expr, &case.shapes()))?;
    let mut result = plan.run(&operands).to_array()?;
    let sample = track.sample(&result)?;
    let copy: race::Call<'_> =
        &mut || Ok(stream.memcpy_dtod(&arrays[0].as_cuda_view()?, &mut result.as_cuda_view_mut()?)?);
    let ours = &mut || Ok(plan.run(&operands).to_array().map(drop)?);
    track.race::<f64>(case, &sample, ours, (arrays.len() == 1).then_some((COPY, copy)))
}

fn compiled<T: Number>(track: &mut Track, case: &Case, statement: fn(&[Array<T>]) -> Array<T>) -> Result<Times> {
    let operands = case.operands(&track.gpu)?;
    let sample = track.sample(&statement(&operands))?;
    let ours = &mut || {
        statement(&operands);
        Ok(())
    };
    track.race::<T>(case, &sample, ours, None)
}

fn main() -> Result<()> {
    let mut track = Track::new(Bench::start("gpu", Cores::All)?)?;
    let mut tables = [
        Table::new("Large matrix products", "Share of cuBLAS's speed", Unit::Share),
        Table::new("Large contractions", "Speed over PyTorch", Unit::Ratio),
        Table::new("Permutations", "Share of a copy's bandwidth", Unit::Share),
        Table::new("A million 3x3 complex products, chained three deep", "Speed over PyTorch", Unit::Ratio),
        Table::new("A small warm step", "For each call", Unit::Seconds),
    ];
    products::<f64>(&mut track, &mut tables[0])?;
    products::<Complex64>(&mut track, &mut tables[0])?;
    let files = [
        ("tccg.json", include_str!("../../suites/cases/dense.json"), PYTORCH),
        ("hptt.json", include_str!("../../suites/cases/permutations.json"), COPY),
    ];
    for (table, (name, built_in, peer)) in tables[1..].iter_mut().zip(files) {
        for case in from_file(&track.bench, name, built_in)? {
            let times = planned(&mut track, &case)?;
            table.push(times.row(&case, times.speed_over(peer)));
        }
    }
    tables[..3].iter_mut().for_each(Table::push_mean_of_rows);

    let chain = Case::new("chain".into(), "nij,njk,nkl,nlm->nim", |label| if label == 'n' { 1_000_000 } else { 3 });
    for case in chosen(&track.bench, vec![chain]) {
        let statement = |u: &[Array<Complex64>]| {
            tensor!([n,i,m] = u[0][n,i,j] * u[1][n,j,k] * u[2][n,k,l] * u[3][n,l,m]).into_dyn()
        };
        let times = compiled(&mut track, &case, statement)?;
        tables[3].push(times.row(&case, times.speed_over(PYTORCH)));
    }
    for case in
        chosen(&track.bench, [4, 32].map(|side| Case::new(format!("small {side}"), "ik,kj->ij", |_| side)).into())
    {
        let times = compiled::<f64>(&mut track, &case, |m| tensor!([i,j] = m[0][i,k] * m[1][k,j]).into_dyn())?;
        tables[4].push(times.row(&case, Some(times.ours())));
    }
    track.bench.finish(&tables)
}
