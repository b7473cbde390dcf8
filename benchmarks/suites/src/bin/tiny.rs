//! Work of nanoseconds, alone and in batches, against the code that a user would write by hand.

use anyhow::Result;
use einsmith::tensor;
use harness::data::{Data, Plain};
use harness::{Bench, Cores, Outcome, Race, Role, Row, Table, Unit};
use ndarray::{Array1, Array3};
use num_complex::Complex64;
use peers::loops::{self, Cube, Matrix, Stiffness};
use std::hint::black_box;

const BY_HAND: &str = "by hand";
const BATCH: usize = 4000;

#[inline(never)]
fn complex_3x3(c: &mut Matrix<Complex64, 3>, a: &Matrix<Complex64, 3>, b: &Matrix<Complex64, 3>) {
    tensor! { c[i,j] = a[i,k] * b[k,j]; }
}

#[inline(never)]
fn real_4x4(c: &mut Matrix<f64, 4>, a: &Matrix<f64, 4>, b: &Matrix<f64, 4>) {
    tensor! { c[i,j] = a[i,k] * b[k,j]; }
}

#[inline(never)]
fn mode_product(c: &mut Cube, a: &Matrix<f64, 4>, b: &Cube) {
    tensor! { c[i,j,k] = a[j,l] * b[i,l,k]; }
}

#[inline(never)]
fn elasticity(stress: &mut Matrix<f64, 3>, stiffness: &Stiffness, strain: &Matrix<f64, 3>) {
    tensor! { stress[i,j] = stiffness[i,j,k,l] * strain[k,l]; }
}

/// Keeps the stack's place in memory, which differs from run to run, out of the timings.
#[repr(C, align(4096))]
struct Placed<C, A, B>(C, A, B);

/// A struct of 20 KB, of which a statement touches three small fields.
#[repr(C, align(64))]
struct Simulation {
    sum: [f64; 8],
    x: [f64; 8],
    y: [f64; 8],
    history: [f64; 2500],
}

impl Outcome for Simulation {
    type Real = f64;

    fn parts(&mut self) -> Vec<&mut [f64]> {
        vec![&mut self.sum]
    }
}

impl Simulation {
    #[inline(never)]
    fn step(&mut self) {
        tensor! { self.sum[i] = self.x[i] + 2.0 * self.y[i]; }
    }
}

#[inline(never)]
fn step_on_bare_arrays(sum: &mut [f64; 8], x: &[f64; 8], y: &[f64; 8]) {
    tensor! { sum[i] = x[i] + 2.0 * y[i]; }
}

struct Suite<'a> {
    bench: &'a Bench,
    table: Table,
}

impl Suite<'_> {
    fn against_hand<O: Outcome>(
        &mut self,
        name: &str,
        outcome: &mut O,
        ours: impl FnMut(&mut O),
        by_hand: impl FnMut(&mut O),
    ) -> Result<()> {
        if self.bench.wants(name) {
            let times = Race::new(self.bench, name).ours(ours).peer(BY_HAND, by_hand).run(outcome, 0.3)?;
            self.table.push(Row::timed(&times, times.ours() / times.of(BY_HAND)));
        }
        Ok(())
    }

    fn fixed<C: Plain, A: Plain, B: Plain>(
        &mut self,
        name: &str,
        ours: fn(&mut C, &A, &B),
        by_hand: fn(&mut C, &A, &B),
    ) -> Result<()> {
        let mut data = Data::aligned();
        let Placed(c, a, b) = &mut Placed(data.value(), data.value(), data.value());
        self.against_hand(name, c, |c| ours(c, black_box(a), black_box(b)), |c| by_hand(c, black_box(a), black_box(b)))
    }

    fn dot(&mut self) -> Result<()> {
        let mut data = Data::unaligned();
        let (v, w): (Array1<f64>, Array1<f64>) = (data.random(100), data.random(100));
        let ours = |dot: &mut f64| {
            let (v, w) = (black_box(&v), black_box(&w));
            *dot = tensor!(v[i] * w[i]);
        };
        let by_hand = |dot: &mut f64| *dot = black_box(&v).dot(black_box(&w));
        self.against_hand("dot of 100, against `ndarray`'s", &mut 0.0, ours, by_hand)
    }

    fn batches(&mut self) -> Result<()> {
        fn nested(numbers: &[f64]) -> &[Matrix<f64, 3>] {
            bytemuck::cast_slice(numbers)
        }
        let mut data = Data::unaligned();
        let [a, b, mut c]: [Array3<f64>; 3] = [(); 3].map(|()| data.random((BATCH, 3, 3)));
        let [a_nested, b_nested] = [&a, &b].map(|array| nested(array.as_slice().expect("it is row-major")));
        let ours = |c: &mut Array3<f64>| {
            tensor! { c[n,i,j] = a[n,i,k] * b[n,k,j]; }
        };
        let by_hand = |c: &mut Array3<f64>| {
            loops::batch_3x3(bytemuck::cast_slice_mut(harness::data::bytes_mut(c)), a_nested, b_nested);
        };
        self.against_hand(&format!("{BATCH} 3x3 products in `Array3`"), &mut c, ours, by_hand)?;

        let (a, b) = (a_nested.to_vec(), b_nested.to_vec());
        let ours = |c: &mut Vec<Matrix<f64, 3>>| {
            tensor! { c[n,i,j] = a[n,i,k] * b[n,k,j]; }
        };
        let name = format!("{BATCH} 3x3 products in `Vec<[[f64; 3]; 3]>`");
        self.against_hand(&name, &mut a.clone(), ours, |c| loops::batch_3x3(c, &a, &b))
    }
}

/// A copy of the struct would take a hundred times as long as the statement.
fn fields(bench: &Bench) -> Result<Table> {
    const BARE: &str = "on bare arrays";
    let mut table = Table::new("A statement on fields of a struct", "Time over bare arrays", Unit::Ratio);
    let name = "8 elements of a 20 KB struct";
    if bench.wants(name) {
        let mut data = Data::aligned();
        let simulation = &mut Simulation { sum: [0.0; 8], x: data.value(), y: data.value(), history: [0.0; 2500] };
        let times = Race::new(bench, name)
            .ours(Simulation::step)
            .enter(BARE, Role::Ours, |Simulation { sum, x, y, .. }| step_on_bare_arrays(sum, x, y))
            .peer(BY_HAND, |Simulation { sum, x, y, .. }| loops::scaled_sum(sum, x, y))
            .run(simulation, 0.3)?;
        table.push(Row::timed(&times, times.ours() / times.of(BARE)));
    }
    Ok(table)
}

fn main() -> Result<()> {
    let bench = Bench::start("tiny", Cores::One)?;
    let mut suite = Suite { bench: &bench, table: Table::new("Tiny work", "Time over by hand", Unit::Ratio) };
    suite.fixed("3x3 complex product", complex_3x3, loops::complex_3x3)?;
    suite.fixed("4x4 product", real_4x4, loops::real_4x4)?;
    suite.fixed("4x4x4 times 4x4", mode_product, loops::mode_product)?;
    suite.fixed("rank-4 elasticity", elasticity, loops::elasticity)?;
    suite.dot()?;
    suite.batches()?;
    let tables = [suite.table, fields(&bench)?];
    bench.finish(&tables)
}
