//! The program that gives a network's gradients.

use super::{Draft, Program, elements, most_elements, unaddressable};
use crate::error::network::NetworkFault as Fault;
use crate::network::labelling::Labelling;
use einsmith_plan::Sliced;
use einsmith_plan::steps::{Deposit, Keep, Schedule, Tensors, Wanted};

impl Program {
    /// Each slice has a part of its own of some gradient, so none adds to the part of another.
    pub fn of_gradients(
        labelling: &Labelling,
        sliced: &Sliced,
        (keep, deposit): (Keep, Deposit),
        element_bytes: usize,
    ) -> Result<Self, Fault> {
        if labelling.is_empty() || labelling.operands.iter().all(|operand| operand.is_constant) {
            return Ok(Self::empty());
        }
        let Draft { mut program, mut tensors, steps, .. } = Draft::new(labelling, sliced, element_bytes)?;
        let wanted = Wanted { is_variable: &|operand| !labelling.operands[operand].is_constant, keep, deposit };
        let elements = |tensors: &Tensors<()>, tensor| elements(labelling, &tensors[tensor].labels, element_bytes);
        let schedule = Schedule::new(&mut tensors, &steps, wanted, &elements, most_elements(element_bytes))
            .map_err(|elements| unaddressable(elements, element_bytes))?;
        (program.arena, program.independent, program.slices_per_part) = (schedule.len, schedule.independent, 1);
        program.add(labelling, &tensors, &schedule.steps, &|tensor| schedule.place(tensor));
        Ok(program)
    }
}
