//! Runs the recipe of a plan's gradients. Slices add to them in the order of their numbers, on any number of threads.

use super::bound::{Memory, Seeded};
use super::run::Job;
use super::slices::Workers;
use crate::cpu::context::Context;
use crate::cpu::scratch::Scratch;
use crate::error::network::NetworkFault as Fault;
use crate::scalar::Scalar;
use alloc::vec::Vec;
use ndarray::{ArrayD, ArrayViewD};

impl<'a, T: Scalar> Job<'a, T> {
    pub fn gradients(&mut self, scratch: Scratch<'_>, seed: ArrayViewD<'a, T>) -> Result<Vec<ArrayD<T>>, Fault> {
        let (recipe, ranks) = (self.recipe, self.ranks);
        let (seeded, mut gradients) = ranks.agree(|| {
            let seeded = Seeded::new(self.bind()?, seed)?;
            self.report(0)?;
            seeded.zeros().map(|zeros| (seeded, zeros))
        })?;
        if recipe.program.slices == 1 {
            ranks.agree(|| seeded.whole(&Context { scratch, threads: self.kernel_threads() }, &mut gradients))?;
        } else {
            self.add_slices(scratch, &seeded, &mut gradients)?;
        }
        if let Some(scale) = self.scale {
            for (gradient, operand) in gradients.iter_mut().zip(&recipe.labelling.operands) {
                let scale = if operand.conjugated { scale } else { scale.conj() };
                elements(gradient).iter_mut().for_each(|element| *element = *element * scale);
            }
        }
        Ok(gradients)
    }

    fn add_slices(
        &mut self,
        scratch: Scratch<'_>,
        seeded: &Seeded<'_, T>,
        gradients: &mut [ArrayD<T>],
    ) -> Result<(), Fault> {
        let (program, ranks) = (&self.recipe.program, self.ranks);
        let workers = if program.independent > 0 { self.workers() } else { 1 };
        let mut memory =
            ranks.agree(|| Memory::<T>::new(scratch, workers.saturating_mul(program.arena)))?.in_huge_pages();
        let mut team = Workers::new(self, workers, scratch, memory.zeroed());
        self.in_waves(workers, &mut |slices| {
            team.wave(slices.clone(), &|context, slice, arena| seeded.begin_slice(context, slice, arena));
            let context = team.context;
            slices.zip(team.benches()).for_each(|(slice, arena)| seeded.end_slice(&context, slice, arena, gradients));
        })?;
        gradients.iter_mut().for_each(|gradient| ranks.sum(elements(gradient)));
        Ok(())
    }
}

fn elements<T>(gradient: &mut ArrayD<T>) -> &mut [T] {
    gradient.as_slice_mut().expect("a gradient is in standard layout")
}
