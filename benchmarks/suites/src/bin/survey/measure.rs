//! The time of one step, and its limit.

use crate::families::ARRAY_BYTES;
use crate::shape::Shape;
use anyhow::{Result, ensure};
use einsmith::Scalar;
use einsmith::network::Network;
use harness::Bench;
use harness::data::{Data, Element, Real};
use ndarray::{Array1, ArrayViewD, ArrayViewMutD};
use std::hint::black_box;
use std::time::Instant;

/// How many elements of each result are compared with plain loops, unless their sums are long.
const CHECKED: usize = 64;

/// Memory for the arrays of any step in one precision.
pub struct Pool<R> {
    operands: [Array1<R>; 2],
    destination: Array1<R>,
}

pub struct Measurement {
    pub seconds: f64,
    /// The longer of the arithmetic at the FMA peak, and a copy that moves as many bytes.
    pub limit: f64,
}

impl Measurement {
    pub fn over_limit(&self) -> f64 {
        self.seconds / self.limit
    }
}

impl<R: Real + Element> Pool<R> {
    pub fn new() -> Self {
        let (mut data, length) = (Data::unaligned(), ARRAY_BYTES / size_of::<R>());
        Self { operands: [data.random(length), data.random(length)], destination: data.zeros(length) }
    }

    pub fn measure<T: Element<Real = R> + Scalar>(&mut self, bench: &Bench, shape: &Shape) -> Result<Measurement> {
        let numbers = self.operands.each_ref().map(|pool| bytemuck::cast_slice::<R, T>(pool.as_slice().unwrap_or(&[])));
        let destination: &mut [T] = bytemuck::cast_slice_mut(self.destination.as_slice_mut().unwrap_or(&mut []));
        let dimensions: Vec<_> = shape.operands().iter().map(|term| shape.dimensions(term)).collect();
        let views = dimensions.iter().zip(numbers).map(|(shape, numbers)| ArrayViewD::from_shape(&shape[..], numbers));
        let operands = views.collect::<Result<Vec<_>, _>>()?;
        let plan = Network::from_subscripts(&shape.subscripts(), &dimensions).plan::<T>()?;

        let (length, mut failure) = (shape.elements(shape.result()), Ok(()));
        bytemuck::cast_slice_mut(&mut destination[..length]).fill(R::NAN);
        let mut result = ArrayViewMutD::from_shape(shape.dimensions(shape.result()), &mut destination[..length])?;
        let seconds = best_of(bench, || failure = plan.run(&operands).overwrite(&mut result));
        failure?;
        check(shape, &numbers[..operands.len()], &destination[..length])?;

        // A copy reads and writes, so it moves twice its length.
        let half = (shape.terms.iter().map(|term| shape.elements(term)).sum::<usize>() / 2).min(destination.len());
        let copy = best_of(bench, || black_box(&mut destination[..half]).copy_from_slice(&numbers[0][..half]));
        let flops = if operands.len() == 1 { 0.0 } else { T::FLOPS * shape.points() };
        Ok(Measurement { seconds, limit: bench.fma_limit(flops).max(copy) })
    }
}

fn best_of(bench: &Bench, mut call: impl FnMut()) -> f64 {
    let (start, mut best, mut calls) = (Instant::now(), f64::MAX, 0);
    while calls < bench.scale(3, 2) || start.elapsed().as_secs_f64() < bench.scale(0.03, 0.005) {
        let turn = Instant::now();
        call();
        (best, calls) = (best.min(turn.elapsed().as_secs_f64()), calls + 1);
    }
    best
}

fn check<T: Element + Scalar>(shape: &Shape, operands: &[&[T]], result: &[T]) -> Result<()> {
    let terms = shape.points() / result.len() as f64;
    let parts = |value: T| {
        bytemuck::cast_slice::<T, <T as harness::data::Plain>::Real>(&[value])
            .iter()
            .map(|&part| part.into())
            .collect::<Vec<f64>>()
    };
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..((1e5 / terms) as usize).clamp(1, CHECKED) {
        let place = random.usize(..result.len());
        let allowed = <T as harness::data::Plain>::Real::TOLERANCE * terms.sqrt();
        let agree = |(ours, plain): (f64, f64)| (ours - plain).abs() <= allowed;
        let mut pairs = parts(result[place]).into_iter().zip(parts(shape.element(operands, place)));
        ensure!(pairs.all(agree), "{} {shape}: einsmith and plain loops disagree", T::NAME);
    }
    Ok(())
}
