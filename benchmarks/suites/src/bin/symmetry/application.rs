//! One application of the effective Hamiltonian: warm beside TeNPy, and the first to a structure.

use crate::ALLOCATOR;
use crate::model::Electrons;
use crate::structure::{Operands, Statistics, Structure};
use crate::sweep::Pair;
use anyhow::Result;
use einsmith::symmetry::BlockTensor;
use einsmith::tensor;
use harness::python::{BLOCK2, Job, TENPY};
use harness::{Bench, Outcome, Race, Role, Row, Table, Unit};
use ndarray::{Array1, Array4};
use stats_alloc::Region;
use std::hint::black_box;
use std::time::Instant;

const FERMIONS: &str = "as fermions";
const NEW_THREADS: u32 = 30;
const WARM_CALLS: usize = 5;

impl Operands {
    #[inline(never)]
    fn apply(&self, next: &mut Pair<Electrons>) {
        let Self { l, psi, w1, w2, r } = self;
        tensor! { next[a,s,t,b] = l[a,x,c] * psi[c,p,q,d] * w1[x,y,s,p] * w2[y,z,t,q] * r[b,z,d]; }
    }

    /// A destination that has all the blocks which it will need.
    fn applied(&self) -> Pair<Electrons> {
        let mut next = BlockTensor::zeros(self.psi.legs().clone(), self.psi.total());
        self.apply(&mut next);
        next
    }

    fn seconds(&self, next: &mut Pair<Electrons>) -> f64 {
        let start = Instant::now();
        self.apply(black_box(next));
        start.elapsed().as_secs_f64()
    }

    /// The elements of each tensor, block after block.
    fn elements(&self) -> [Array1<f64>; 5] {
        let Self { l, psi, w1, w2, r } = self;
        let [l, r] = [l, r].map(|tensor| tensor.blocks().flat_map(|(_, block)| block).copied().collect());
        let [psi, w1, w2] = [psi, w1, w2].map(|tensor| tensor.blocks().flat_map(|(_, block)| block).copied().collect());
        [l, psi, w1, w2, r]
    }
}

/// A result, which is compared as a dense array.
struct Product {
    blocks: Pair<Electrons>,
    dense: Array4<f64>,
}

impl Outcome for Product {
    type Real = f64;

    fn parts(&mut self) -> Vec<&mut [f64]> {
        self.dense = self.blocks.to_dense();
        self.dense.parts()
    }
}

pub struct Applications {
    warm: Table,
    first: Table,
}

impl Applications {
    pub fn new() -> Self {
        Self {
            warm: Table::new("One application of the effective Hamiltonian", "Speed over TeNPy", Unit::Ratio),
            first: Table::new("The first application to a block structure", "In warm ones", Unit::Ratio),
        }
    }

    pub fn wants(bench: &Bench, case: &str) -> bool {
        ["apply", "first"].iter().any(|part| bench.wants(&format!("{part} {case}")))
    }

    pub fn measure(&mut self, bench: &Bench, case: &str, structure: &Structure, block2: Option<f64>) -> Result<()> {
        let (apply, first) = (format!("apply {case}"), format!("first {case}"));
        if bench.wants(&apply) {
            self.warm.push(warm_row(bench, &apply, structure, block2)?);
        }
        if bench.wants(&first) {
            self.first.push(first_row(bench, &first, structure)?);
        }
        Ok(())
    }

    pub fn tables(mut self) -> [Table; 2] {
        self.warm.push_mean_of_rows();
        [self.warm, self.first]
    }
}

fn warm_row(bench: &Bench, case: &str, structure: &Structure, block2: Option<f64>) -> Result<Row> {
    let bosons = structure.random(Statistics::Bosons)?;
    let fermions = structure.fermion_number().map(|_| structure.random(Statistics::Fermions)).transpose()?;
    let (elements, settings) = (bosons.elements(), serde_json::to_value(structure)?);
    let job = Job::new(bench, "application", &elements)
        .defined_in(include_str!("tenpy_application.py"))
        .with_settings(settings);

    let mut race = Race::new(bench, case);
    race.ours(|product: &mut Product| bosons.apply(&mut product.blocks));
    if let Some(fermions) = &fermions {
        let mut next = fermions.applied();
        race.enter(FERMIONS, Role::Yardstick, move |_| fermions.apply(black_box(&mut next)));
    }
    let blocks = BlockTensor::zeros(bosons.psi.legs().clone(), bosons.psi.total());
    let times = race.python(&job, &[TENPY])?.run(&mut Product { blocks, dense: Array4::default([0; 4]) }, 1.5)?;

    let allocations = |operands: &Operands| {
        let (mut next, region) = (operands.applied(), Region::new(ALLOCATOR));
        (0..WARM_CALLS).for_each(|_| operands.apply(black_box(&mut next)));
        region.change().allocations + region.change().reallocations
    };
    let allocations: usize = fermions.iter().chain([&bosons]).map(allocations).sum();
    let row = Row::timed(&times, times.speed_over(&[TENPY]));
    let row = block2.into_iter().fold(row, |row, seconds| row.cell(BLOCK2, Unit::Seconds, seconds));
    Ok(row.cell("Allocations", Unit::Count, allocations as f64).cell(
        "Blocks of psi",
        Unit::Count,
        bosons.psi.blocks().len() as f64,
    ))
}

fn first_row(bench: &Bench, case: &str, structure: &Structure) -> Result<Row> {
    let (operands, wider) =
        (structure.random(Statistics::Fermions)?, structure.widened().random(Statistics::Fermions)?);
    let (mut next, mut first, mut warm) = (operands.applied(), f64::MAX, f64::MAX);
    let turn = |_| {
        // Each thread has its own plans. The wider structure leaves it with scratch, as the previous bond would.
        let on_a_new_thread = || {
            black_box(wider.applied());
            // A sweep has only just made its operands, so they are in the cache.
            black_box([operands.l.norm(), operands.r.norm(), operands.psi.norm(), next.norm()]);
            first = first.min(operands.seconds(&mut next));
            warm = (0..WARM_CALLS).map(|_| operands.seconds(&mut next)).fold(warm, f64::min);
        };
        std::thread::scope(|scope| _ = scope.spawn(on_a_new_thread));
        Ok(())
    };
    bench.in_turns(|turn| turn < bench.scale(NEW_THREADS, 5), turn)?;
    bench.record(case, first);
    Ok(Row::new(case, first / warm).cell("First", Unit::Seconds, first).cell("Warm", Unit::Seconds, warm))
}
