//! Any loop nest: each element has one thread, or some that share its terms.

use super::writer::{Writer, counter, emit};
use crate::Result;
use crate::plan::Spread;
use crate::plan::tuning::THREADS;
use crate::program::{Step, points};

impl Writer {
    /// Gives the number of blocks.
    pub(super) fn nest(&mut self, step: &Step, Spread { lanes, has_parts, is_wide }: Spread) -> Result<usize> {
        let (elements, terms) = (points(&step.kept), points(&step.reduced));
        if lanes == 1 && !has_parts {
            let blocks = self.each_point(elements)?;
            self.digits("point", &step.kept, true);
            self.element(step, is_wide, false)?;
            self.close(1);
            return Ok(blocks);
        }
        let (each, count, term) = (THREADS / lanes, counter(elements)?, counter(terms)?);
        let (end, last) = (self.number(elements), self.number(terms));
        // All threads of a block go round together, since they meet at barriers.
        emit!(
            self,
            "for ({count} first = blockIdx.x * {each}; first < {count}({end}); first += gridDim.x * {each}) {{"
        );
        emit!(self, "const {count} point = first + threadIdx.x / {lanes};");
        emit!(self, "const bool is_live = point < {count}({end});");
        self.digits("is_live ? point : first", &step.kept, true);
        self.start(step, is_wide);
        let (part, parts) = match has_parts {
            true => (self.index(step.kept[0].label), self.number(step.kept[0].extent)),
            false => ("0".to_owned(), "1".to_owned()),
        };
        emit!(self, "#pragma unroll 4");
        emit!(
            self,
            "for ({term} term = {part} * {lanes} + threadIdx.x % {lanes}; is_live && term < {term}({last}); term += {term}({parts}) * {lanes}) {{"
        );
        self.digits("term", &step.reduced, true);
        self.add(step)?;
        self.close(1);
        if lanes > 1 {
            emit!(self, "state = together<{THREADS}, {lanes}>(state);");
        }
        emit!(self, "if (is_live && threadIdx.x % {lanes} == 0) {{");
        self.store(step);
        self.close(2);
        Ok(elements.div_ceil(each))
    }
}
