//! Several steps in one kernel, with one thread for each item of a batch.
//!
//! Its temporaries can stay in registers only if its loops are unrolled. So an item's extents are in the source.

use super::writer::{Writer, emit};
use crate::Result;
use crate::program::{Loop, Step, Type};

impl Writer {
    /// Takes each private temporary, its type and its size. Gives the number of blocks.
    pub(super) fn batch(&mut self, items: Loop, steps: &[Step], private: &[(usize, Type, usize)]) -> Result<usize> {
        let blocks = self.each_point(items.extent)?;
        self.digits("point", &[items], true);
        for (place, &(temporary, element, size)) in private.iter().enumerate() {
            self.private.push(temporary);
            emit!(self, "{} private{place}[{size}];", element.name());
        }
        for step in steps {
            emit!(self, "{{");
            self.open(&step.kept, true);
            self.element(step, false, true)?;
            self.close(step.kept.len() + 1);
        }
        self.close(1);
        Ok(blocks)
    }
}
