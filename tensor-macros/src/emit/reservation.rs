//! Takes the memory of a statement's temporaries before any step runs, so that a refusal leaves the destination alone.

use super::branches::Table;
use super::prologue::OnFault;
use super::steps::Steps;
use crate::program::{Holds, Origins, Program, Step, TensorId};
use proc_macro2::TokenStream;

/// Nothing, if a panic in a step would do as well.
pub(crate) fn reservation(emitter: &Steps<'_>, program: &Program, destination_exists: bool) -> Option<TokenStream> {
    let mut is_exposed = emitter.prologue.on_fault == OnFault::Return;
    if !(is_exposed || destination_exists)
        || !creates_once_exposed(&program.steps, program.destination, &mut is_exposed)
    {
        return None;
    }
    let requests = Requests { emitter, origins: Origins::new(&program.tensors, &program.steps) }.of(&program.steps);
    let (executor, outcome) = (&emitter.prologue.names.executor, emitter.prologue.unwrap(code!(reservation.finish())));
    Some(code!(let mut reservation = Executor::reservation(&#executor); #requests #outcome;))
}

/// Whether a temporary may be created once a panic would do harm, as it does after `destination` is written.
fn creates_once_exposed(steps: &[Step], destination: TensorId, is_exposed: &mut bool) -> bool {
    steps.iter().any(|step| {
        let before = *is_exposed;
        *is_exposed |= step.writes() == Some(destination);
        before && step.creates().is_some()
            || step.bodies().into_iter().any(|branch| {
                let mut in_branch = before;
                let creates = creates_once_exposed(branch, destination, &mut in_branch);
                *is_exposed |= in_branch;
                creates
            })
    })
}

struct Requests<'a> {
    emitter: &'a Steps<'a>,
    origins: Origins,
}

impl Requests<'_> {
    fn of(&self, steps: &[Step]) -> TokenStream {
        steps.iter().map(|step| self.step(step)).collect()
    }

    fn step(&self, step: &Step) -> TokenStream {
        let (emitter, prologue) = (self.emitter, self.emitter.prologue);
        match (step, step.creates()) {
            (Step::Zeros(tensor, holds), _) => self.request(*tensor, holds),
            (_, Some(tensor)) => self.request(tensor, &self.holds(tensor)),
            (Step::Orders { .. }, _) => emitter.orders(step, |_, steps| self.of(steps), |table| self.table(table)),
            (Step::IfExtents { test, labels, otherwise, .. }, _) => {
                prologue.if_extents(*test, labels, code!(), self.of(otherwise))
            }
            (Step::IfFloat { float, otherwise }, _) => {
                prologue.if_float(emitter.regions.of_step(step), self.of(float), self.of(otherwise))
            }
            // Blocks have slots of their own. The first block is the largest, so it is the one that is tried.
            (Step::Blocks { label, kind, steps }, _) => {
                let (list, body) = emitter.in_block(*label, *kind, steps, || self.of(steps));
                let (destination, batch) = (&prologue.names.destination, &prologue.names.labels[label.0]);
                let blocked = code!({ let block = reservation.first_block(&#destination, #batch, #list); #body });
                prologue.unless_large(steps, blocked, || {
                    [emitter.declare_slots(steps), self.of(steps)].into_iter().collect()
                })
            }
            _ => code!(),
        }
    }

    fn holds(&self, tensor: TensorId) -> Holds {
        self.origins.holds(self.emitter.tensors, tensor)
    }

    fn request(&self, tensor: TensorId, holds: &Holds) -> TokenStream {
        let (room, form) = (self.emitter.room(tensor), self.emitter.form(tensor, holds));
        code!(reservation.add(#room, #form);)
    }

    /// The inputs may not exist yet, so the rows get the forms that they will have, and the extents by number.
    fn table(&self, table: &Table<'_>) -> TokenStream {
        let (emitter, names) = (self.emitter, &self.emitter.prologue.names);
        let result = table.last.writes().expect("a product is written");
        let forms = table.inputs.iter().map(|input| emitter.form(result, &self.holds(input.tensor)));
        let labels = table.inputs.iter().flat_map(|input| emitter.tensors[input.tensor].labels.iter().copied());
        let labels = crate::checked::distinct(labels).into_iter().map(|label| &names.labels[label.0]);
        let (element, slots) = (emitter.element(result), table.slots.iter().copied().map(super::steps::slot_name));
        code!(reservation.add_pairs(#element, &[#(#forms.is_real()),*], &[#(#labels.entry()),*], pairs, [#(&mut #slots),*]);)
    }
}
