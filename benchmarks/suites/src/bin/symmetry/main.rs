//! DMRG on block-sparse tensors, beside TeNPy and block2. It is the code of the example `hubbard`.

#[path = "../../../../../examples/science/lanczos.rs"]
mod lanczos;
#[path = "../../../../../examples/science/hubbard/model.rs"]
#[allow(dead_code, reason = "the suite measures no densities")]
mod model;
#[path = "../../../../../examples/science/hubbard/operator.rs"]
mod operator;
#[path = "../../../../../examples/science/hubbard/sweep.rs"]
mod sweep;

mod application;
mod cases;
mod memory;
mod structure;
mod sweeps;

use anyhow::Result;
use application::Applications;
use cases::{Case, Heisenberg, Hubbard, Model};
use harness::{Bench, Cores};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use structure::Structure;
use sweeps::Sweeps;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<std::alloc::System> = &INSTRUMENTED_SYSTEM;

fn measure<M: Model>(bench: &Bench, bond: usize, applications: &mut Applications, sweeps: &mut Sweeps) -> Result<()> {
    let mut case = Case::<M>::new(bond);
    let block2_application = sweeps.measure(bench, &mut case)?;
    if Applications::wants(bench, &case.name) {
        let from_file = bench.cases().map(|folder| Structure::read(folder, &case.name)).transpose()?.flatten();
        let origin = if from_file.is_some() { "from a file" } else { "own run" };
        let structure = from_file.unwrap_or_else(|| case.middle_bond());
        applications.measure(bench, &format!("{}, {origin}", case.name), &structure, block2_application)?;
    }
    Ok(())
}

fn main() -> Result<()> {
    let bench = Bench::start("symmetry", Cores::One)?;
    let (mut applications, mut sweeps) = (Applications::new(), Sweeps::new());
    for bond in [64, 256] {
        measure::<Heisenberg>(&bench, bond, &mut applications, &mut sweeps)?;
    }
    for bond in [128, 512] {
        measure::<Hubbard>(&bench, bond, &mut applications, &mut sweeps)?;
    }
    let tables = applications.tables().into_iter().chain(sweeps.tables()).chain([memory::table(&bench)]);
    bench.finish(&Vec::from_iter(tables))
}
