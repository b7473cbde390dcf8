//! A value with all its gradients, against the value alone and against JAX.

use anyhow::Result;
use einsmith::{grad, tensor};
use harness::data::{Data, Element, view};
use harness::python::{JAX, Job};
use harness::{Bench, Cores, Outcome, Race, Role, Row, Table, Unit};
use ndarray::{Array, ArrayD, Ix2, Ix3, Ix4};
use num_complex::Complex64;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use std::hint::black_box;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<std::alloc::System> = &INSTRUMENTED_SYSTEM;

const VALUE: &str = "value alone";
const FILL: &str = "filling results";

/// The real part of a value, and its gradients.
struct Gradients<T: Element> {
    value: T::Real,
    arrays: Vec<ArrayD<T>>,
}

impl<T: Element> Outcome for Gradients<T> {
    type Real = T::Real;

    fn parts(&mut self) -> Vec<&mut [T::Real]> {
        let arrays = self.arrays.iter_mut().flat_map(Outcome::parts);
        [std::slice::from_mut(&mut self.value)].into_iter().chain(arrays).collect()
    }
}

/// Stores what `grad!` gives. The old arrays go first, as they would at the end of a user's loop body.
macro_rules! store {
    ($outcome:ident, |$value:ident| $real:expr, ($($gradient:ident),*) = $gradients:expr) => {{
        $outcome.arrays.clear();
        let ($value, $($gradient),*) = $gradients;
        $outcome.value = $real;
        $($outcome.arrays.push($gradient.into_dyn());)*
    }};
}

struct Suite<'a> {
    bench: &'a Bench,
    cost: Table,
    jax: Table,
    heap: Table,
}

/// One loss, under the name that the Python worker knows it by.
struct Loss<'a, T> {
    case: String,
    jax_name: &'static str,
    operands: &'a [ArrayD<T>],
    variables: usize,
}

impl Suite<'_> {
    fn measure<T: Element>(
        &mut self,
        loss: Loss<T>,
        value: impl Fn() -> T,
        gradients: impl Fn(&mut Gradients<T>),
    ) -> Result<()> {
        if !self.bench.wants(&loss.case) {
            return Ok(());
        }
        let mut outcome = Gradients { value: bytemuck::Zeroable::zeroed(), arrays: Vec::new() };
        let job = Job::new(self.bench, loss.jax_name, loss.operands);
        let times = Race::new(self.bench, &loss.case)
            .ours(&gradients)
            .enter(VALUE, Role::Yardstick, |_| _ = black_box(value()))
            .enter(FILL, Role::Yardstick, |outcome| {
                let filled = |variable: &ArrayD<T>| Array::from_elem(variable.raw_dim(), black_box(T::zeroed()));
                outcome.arrays.clear();
                outcome.arrays.extend(loss.operands[..loss.variables].iter().map(filled));
            })
            .python(&job, &[JAX])?
            .run(&mut outcome, 1.0)?;

        let region = Region::new(ALLOCATOR);
        gradients(&mut outcome);
        let extra = (region.change().allocations + region.change().reallocations) as f64 - loss.variables as f64;

        let cost = (times.ours() - times.of(FILL)) / times.of(VALUE);
        self.cost.push(Row::timed(&times, cost));
        self.jax.push(Row::new(&loss.case, times.speed_over(&[JAX])));
        self.heap.push(Row::new(&loss.case, extra));
        Ok(())
    }

    fn dmrg_energy(&mut self, bond: usize) -> Result<()> {
        let mut data = Data::unaligned();
        let shapes = [&[bond, 4, bond][..], &[bond, bond, 7], &[4, 4, 7, 7], &[bond, bond, 7]];
        let operands = &shapes.map(|shape| data.random::<Complex64, _>(shape));
        let [psi, l, r] = [0, 1, 3].map(|n| view::<_, Ix3>(&operands[n]));
        let o = view::<_, Ix4>(&operands[2]);
        let case = format!("DMRG energy, bond {bond}");
        self.measure(
            Loss { case, jax_name: "dmrg", operands, variables: 4 },
            || tensor!(conj(psi[a,t,b]) * psi[x,s,y] * l[a,x,w] * o[t,s,w,v] * r[b,y,v]),
            |outcome| {
                store!(
                    outcome,
                    |energy| energy.re,
                    (dpsi, dl, d_o, dr) = grad!(
                        conj(psi[a,t,b]) * psi[x,s,y] * l[a,x,w] * o[t,s,w,v] * r[b,y,v]; psi, l, o, r
                    )
                )
            },
        )
    }

    fn cp_loss(&mut self) -> Result<()> {
        let mut data = Data::unaligned();
        let operands = &[&[64, 32][..], &[64, 32], &[64, 32], &[64, 64, 64]].map(|shape| data.random::<f64, _>(shape));
        let [a, b, c] = [0, 1, 2].map(|n| view::<_, Ix2>(&operands[n]));
        let t = view::<_, Ix3>(&operands[3]);
        let case = "CP loss, rank 32 on 64x64x64".to_owned();
        self.measure(
            Loss { case, jax_name: "cp", operands, variables: 3 },
            || tensor!(let e[i,j,k] = sum[r](a[i,r] * b[j,r] * c[k,r]) - t[i,j,k]; e[i,j,k] * e[i,j,k]),
            |outcome| {
                store!(
                    outcome,
                    |loss| loss,
                    (da, db, dc) = grad!(
                        let e[i,j,k] = sum[r](a[i,r] * b[j,r] * c[k,r]) - t[i,j,k]; e[i,j,k] * e[i,j,k]; a, b, c
                    )
                )
            },
        )
    }

    fn ring(&mut self) -> Result<()> {
        let mut data = Data::unaligned();
        let operands = &[(); 8].map(|()| data.random::<f64, _>(&[64, 64][..]));
        let [m1, m2, m3, m4, m5, m6, m7, m8] = operands.each_ref().map(view::<_, Ix2>);
        let case = "ring of eight 64x64 matrices".to_owned();
        self.measure(
            Loss { case, jax_name: "ring", operands, variables: 8 },
            || tensor!(m1[a,b] * m2[b,c] * m3[c,d] * m4[d,e] * m5[e,f] * m6[f,g] * m7[g,h] * m8[h,a]),
            |outcome| {
                store!(
                    outcome,
                    |trace| trace,
                    (d1, d2, d3, d4, d5, d6, d7, d8) = grad!(
                        m1[a,b] * m2[b,c] * m3[c,d] * m4[d,e] * m5[e,f] * m6[f,g] * m7[g,h] * m8[h,a];
                        m1, m2, m3, m4, m5, m6, m7, m8
                    )
                )
            },
        )
    }
}

fn main() -> Result<()> {
    let bench = Bench::start("grad", Cores::One)?;
    let mut suite = Suite {
        bench: &bench,
        cost: Table::new("A value and all its gradients", "Time, less filling, over the value's", Unit::Ratio),
        jax: Table::new("The same against JAX", "Speed over JAX", Unit::Ratio),
        heap: Table::new("Heap allocations after the first call", "Beyond the results", Unit::Count),
    };
    suite.dmrg_energy(8)?;
    suite.dmrg_energy(64)?;
    suite.cp_loss()?;
    suite.ring()?;
    let tables = [suite.cost, suite.jax, suite.heap];
    bench.finish(&tables)
}
