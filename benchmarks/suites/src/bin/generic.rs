//! Integers and a user's own type, against plain loops and NumPy.

use anyhow::Result;
use einsmith::{Scalar, tensor};
use harness::data::{Data, Element, Plain};
use harness::python::{Job, NUMPY};
use harness::{Bench, Cores, Race, Row, Table, Unit};
use ndarray::ArrayD;
use std::ops::{Add, Mul};

const LOOP: &str = "loop";

/// A sum is the greater value, and a product is the sum.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
struct MaxPlus(f64);

impl Add for MaxPlus {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }
}

impl Mul for MaxPlus {
    type Output = Self;

    #[expect(clippy::suspicious_arithmetic_impl)]
    fn mul(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Scalar for MaxPlus {
    type Real = Self;

    fn zero() -> Self {
        Self(f64::NEG_INFINITY)
    }
    fn one() -> Self {
        Self(0.0)
    }
    fn conj(self) -> Self {
        self
    }
    fn from_real(real: Self) -> Self {
        real
    }
    fn real(self) -> Self {
        self
    }
}

impl Plain for MaxPlus {
    type Real = f64;
}

impl Element for MaxPlus {
    const NAME: &str = "max-plus";
    const DTYPE: &str = f64::DTYPE;
    const FLOPS: f64 = f64::FLOPS;
}

/// One step on row-major arrays, written twice.
struct Case<T> {
    name: String,
    subscripts: &'static str,
    operands: Vec<Vec<usize>>,
    result: Vec<usize>,
    statement: fn(&mut ArrayD<T>, &[ArrayD<T>]),
    by_loops: fn(&mut [T], &[ArrayD<T>]),
}

fn elements<T>(array: &ArrayD<T>) -> &[T] {
    array.as_slice().expect("the array is row-major")
}

/// The loops run in the order i, j, k, so the innermost is dense and the compiler vectorises it.
fn product<T: Scalar>([i, j, k]: [usize; 3]) -> Case<T> {
    Case {
        name: format!("{i}x{k}x{j}"),
        subscripts: "ij,jk->ik",
        operands: vec![vec![i, j], vec![j, k]],
        result: vec![i, k],
        statement: |c, x| {
            tensor! { c[i,k] = x[0][i,j] * x[1][j,k]; }
        },
        by_loops: |c, x| {
            let (depth, width) = (x[1].shape()[0], x[1].shape()[1]);
            c.fill(T::zero());
            for (sums, row) in c.chunks_exact_mut(width).zip(elements(&x[0]).chunks_exact(depth)) {
                for (&a, terms) in row.iter().zip(elements(&x[1]).chunks_exact(width)) {
                    sums.iter_mut().zip(terms).for_each(|(sum, &b)| *sum = *sum + a * b);
                }
            }
        },
    }
}

fn permutations<T: Scalar>() -> [Case<T>; 3] {
    let transpose = Case {
        name: "transpose 1500x1000".into(),
        subscripts: "ij->ji",
        operands: vec![vec![1500, 1000]],
        result: vec![1000, 1500],
        statement: |c, x| {
            tensor! { c[j,i] = x[0][i,j]; }
        },
        by_loops: |c, x| {
            let (a, height, width) = (elements(&x[0]), x[0].shape()[0], x[0].shape()[1]);
            for (j, row) in c.chunks_exact_mut(height).enumerate() {
                row.iter_mut().enumerate().for_each(|(i, c)| *c = a[i * width + j]);
            }
        },
    };
    let three_axes = Case {
        name: "reversal of 50x60x70".into(),
        subscripts: "ijk->kji",
        operands: vec![vec![50, 60, 70]],
        result: vec![70, 60, 50],
        statement: |c, x| {
            tensor! { c[k,j,i] = x[0][i,j,k]; }
        },
        by_loops: |c, x| {
            let a = elements(&x[0]);
            for (k, plane) in c.chunks_exact_mut(60 * 50).enumerate() {
                for (j, row) in plane.chunks_exact_mut(50).enumerate() {
                    row.iter_mut().enumerate().for_each(|(i, c)| *c = a[(i * 60 + j) * 70 + k]);
                }
            }
        },
    };
    let bits = Case {
        name: "reversal of 21 axes of 2".into(),
        subscripts: "abcdefghijklmnopqrstu->utsrqponmlkjihgfedcba",
        operands: vec![vec![2; 21]],
        result: vec![2; 21],
        statement: |y, x| {
            tensor! { y[u,t,s,r,q,p,o,n,m,l,k,j,i,h,g,f,e,d,c,b,a] = x[0][a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q,r,s,t,u]; }
        },
        by_loops: |c, x| {
            let a = elements(&x[0]);
            c.iter_mut().enumerate().for_each(|(at, c)| *c = a[at.reverse_bits() >> (usize::BITS - 21)]);
        },
    };
    [transpose, three_axes, bits]
}

fn measure<T: Element + Scalar>(bench: &Bench, python: &[&'static str], table: &mut Table) -> Result<()> {
    let squares = [16, 100, 500, bench.scale(1000, 600)].map(|extent| [extent; 3]);
    let products = squares.into_iter().chain([[2000, 30, 50], [37, 1000, 301]]).map(product::<T>);
    for case in products.chain(permutations()) {
        let name = format!("{} {}", T::NAME, case.name);
        if !bench.wants(&name) {
            continue;
        }
        let mut data = Data::unaligned();
        let operands: Vec<_> = case.operands.into_iter().map(|shape| data.random(shape)).collect();
        let job = Job::new(bench, case.subscripts, &operands);
        let mut race = Race::new(bench, &name);
        race.ours(|c| (case.statement)(c, &operands))
            .peer(LOOP, |c| (case.by_loops)(c.as_slice_mut().expect("the array is row-major"), &operands))
            .python(&job, python)?;
        let times = race.run(&mut data.zeros(case.result), 0.3)?;
        table.push(Row::timed(&times, times.speed_over(&[LOOP, NUMPY])));
    }
    Ok(())
}

fn main() -> Result<()> {
    let bench = Bench::start("generic", Cores::One)?;
    let mut table = Table::new("Products and permutations in other types", "Speed over the loop or NumPy", Unit::Ratio);
    measure::<i32>(&bench, &[NUMPY], &mut table)?;
    measure::<i64>(&bench, &[NUMPY], &mut table)?;
    measure::<MaxPlus>(&bench, &[], &mut table)?;
    bench.finish(&[table])
}
