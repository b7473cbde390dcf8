//! Large work on two threads, against one.

use anyhow::Result;
use einsmith::tensor;
use harness::data::{Data, Element};
use harness::{Bench, Cores, Race, Role, Row, Table, Unit};
use ndarray::{Array, Array1, Array2, Array3, Array4, Dimension, IntoDimension};
use num_complex::Complex64;
use rayon::{ThreadPool, ThreadPoolBuilder};

const ONE_THREAD: &str = "on one thread";

struct Suite<'a> {
    bench: &'a Bench,
    pools: [ThreadPool; 2],
    table: Table,
}

impl Suite<'_> {
    /// `prepare` makes the operands and gives the statement on them.
    fn measure<T: Element, D: Dimension, F: Fn(&mut Array<T, D>) + Sync>(
        &mut self,
        name: &str,
        shape: impl IntoDimension<Dim = D>,
        prepare: impl FnOnce(&mut Data) -> F,
    ) -> Result<()> {
        if !self.bench.wants(name) {
            return Ok(());
        }
        let mut data = Data::unaligned();
        let (statement, [one, two]) = (prepare(&mut data), &self.pools);
        let times = Race::new(self.bench, name)
            .ours(|result| two.install(|| statement(result)))
            .enter(ONE_THREAD, Role::Ours, |result| one.install(|| statement(result)))
            .run(&mut data.zeros(shape), 1.2)?;
        self.table.push(Row::timed(&times, times.speed_over(&[ONE_THREAD])));
        Ok(())
    }

    fn bound_by_arithmetic(&mut self) -> Result<()> {
        let n = self.bench.scale(1536, 768);
        for [m, n, k] in [[n, n, n], [n / 6, n / 6, 8 * n]] {
            self.measure(&format!("product {m}x{n}x{k}"), (m, n), |data| {
                let (a, b): (Array2<f64>, Array2<f64>) = (data.random((m, k)), data.random((k, n)));
                move |c: &mut Array2<f64>| {
                    tensor! { c[i,j] = a[i,k] * b[k,j]; }
                }
            })?;
        }
        let n = self.bench.scale(36, 28);
        self.measure(&format!("rank 4 by rank 4, extents {n}"), [n; 4], |data| {
            let (x, y): (Array4<f64>, Array4<f64>) = (data.random([n; 4]), data.random([n; 4]));
            move |z: &mut Array4<f64>| {
                tensor! { z[i,j,a,b] = x[i,a,k,c] * y[k,b,j,c]; }
            }
        })?;
        self.measure("attention scores, 512 tokens", (2, 8, 512, 512), |data| {
            let [query, key]: [Array4<f64>; 2] = [(); 2].map(|()| data.random((2, 512, 8, 64)));
            move |scores: &mut Array4<f64>| {
                tensor! { scores[b,h,q,k] = query[b,q,h,d] * key[b,k,h,d]; }
            }
        })?;
        self.measure("DMRG update, bond 128", (128, 4, 128), |data| {
            let shapes = [(128, 4, 128), (128, 128, 7), (128, 128, 7)];
            let [psi, l, r]: [Array3<Complex64>; 3] = shapes.map(|shape| data.random(shape));
            let o: Array4<Complex64> = data.random((4, 4, 7, 7));
            move |next: &mut Array3<Complex64>| {
                tensor! { next[-1,-2,-3] = psi[1,3,5] * l[-1,1,2] * o[-2,3,2,4] * r[-3,5,4]; }
            }
        })
    }

    /// What a second core gains here is up to the memory system.
    fn bound_by_memory(&mut self) -> Result<()> {
        let n = self.bench.scale(5000, 2500);
        self.measure(&format!("matrix-vector {n}x{n}"), n, |data| {
            let (a, x): (Array2<f64>, Array1<f64>) = (data.random((n, n)), data.random(n));
            move |y: &mut Array1<f64>| {
                tensor! { y[i] = a[i,j] * x[j]; }
            }
        })?;
        self.measure(&format!("transpose {n}x{n}"), (n, n), |data| {
            let a: Array2<f64> = data.random((n, n));
            move |b: &mut Array2<f64>| {
                tensor! { b[j,i] = a[i,j]; }
            }
        })
    }
}

fn main() -> Result<()> {
    let bench = Bench::start("threads", Cores::All)?;
    let gain = harness::fma_gain_on_two_threads(bench.isa());
    let pool = |threads| ThreadPoolBuilder::new().num_threads(threads).build();
    let mut table = Table::new("Two threads", "Speed over one thread", Unit::Ratio);
    table.push(Row::new("two independent FMA loops", gain));
    let mut suite = Suite { bench: &bench, pools: [pool(1)?, pool(2)?], table };
    suite.bound_by_arithmetic()?;
    suite.bound_by_memory()?;
    let table = suite.table;
    bench.finish(&[table])
}
