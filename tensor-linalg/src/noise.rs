//! Random numbers that are the same in every run.

use crate::element::Element;
use crate::scratch::Work;
use einsmith_runtime::cpu::context::Context;
use einsmith_runtime::error::Fault;

/// A counter, whose value is scrambled.
#[derive(Default)]
pub(crate) struct Noise(u64);

impl Noise {
    /// Uniform, with mean 0 and variance 1.
    #[inline(always)]
    pub fn draw(&mut self) -> f64 {
        const SCALE: f64 = 1.732_050_807_568_877_2 / (1u64 << 63) as f64;
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 31).wrapping_mul(0xd134_2543_de82_ef95);
        (mixed ^ mixed >> 29).wrapping_mul(0xd134_2543_de82_ef95) as i64 as f64 * SCALE
    }

    /// A matrix of real draws.
    pub fn matrix<'a, T: Element>(
        &mut self,
        cx: &Context<'a>,
        rows: usize,
        columns: usize,
    ) -> Result<Work<'a, T>, Fault> {
        let mut matrix = Work::zeros(cx, rows, columns)?;
        (0..columns).for_each(|column| matrix.column_mut(column).fill_with(|| T::from_f64(self.draw())));
        Ok(matrix)
    }
}
