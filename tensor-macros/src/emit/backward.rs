//! What `grad!` and a tape share: a statement's two passes, and the start of the backward one.

use super::prologue::{Access, Prologue};
use super::steps::Steps;
use crate::checked::{Array, Statement};
use crate::lower::{self, Purpose};
use crate::program::{Program, Regions, Slots, Step, Variable};
use einsmith_plan::steps::Differentiation;
use proc_macro2::TokenStream;
use syn::Result;

/// The steps of a statement, and those that add to the gradients of its variables.
pub(super) struct Passes {
    pub program: Program,
    pub regions: Regions,
    pub backward: Vec<Step>,
    slots: Slots,
}

impl Passes {
    /// Numbers its slots from `slots` on.
    pub(super) fn new(statement: &Statement, varies: &dyn Fn(Variable) -> bool, slots: &mut u16) -> Result<Self> {
        let (mut program, regions) = lower::statement(statement, Purpose::Gradient)?;
        let differentiation = Differentiation {
            activity: varies,
            repeats: &|operand| lower::may_repeat(&statement.operands[operand].axes),
            place: statement.span,
        };
        let backward = einsmith_plan::steps::backward(&mut program, differentiation);
        let slots = Slots::for_gradient(&program.steps, &backward, slots);
        Ok(Self { program, regions, backward, slots })
    }

    /// The emitter for `steps`, which are either pass.
    pub(super) fn emitter<'a>(&'a self, prologue: &'a Prologue<'a>, steps: &[Step]) -> Steps<'a> {
        Steps::with_slots(prologue, &self.program.tensors, &self.regions, steps, self.slots.clone())
    }

    /// The backward steps, once the adjoint of the result is open.
    pub(super) fn run_backward(&self, steps: &Steps<'_>) -> TokenStream {
        let (executor, bind) = (&steps.prologue.names.executor, steps.prologue.bind_destination(&self.program, None));
        let (slots, backward) = (steps.declare_slots(&self.backward), steps.emit(&self.backward));
        let adjoint = &steps.prologue.names.destination;
        code!(#bind let #adjoint = Reverse::reverse(&#executor, #adjoint); let mut spare_slot = Executor::slot(&#executor, 0); #slots #backward)
    }
}

impl Prologue<'_> {
    /// Opens the place `array`, which has the axes of the result, as the destination.
    pub(super) fn open_as_result(&self, access: Access, array: &TokenStream) -> TokenStream {
        let (statement, axes) = (self.statement, &self.names.all_axes);
        let (borrow, reference) = match access {
            Access::Read => (code!(as_einsmith_operand), code!(&)),
            Access::Write => (code!(as_einsmith_destination), code!(&mut)),
        };
        let merge = statement.is_all_axes(&statement.left).then(|| code!(let whole = #reference #axes.merged(whole);));
        let open = self.open(access, Array::Destination, &code!(whole));
        code!(let mut whole = #array.#borrow(); let whole = whole.#borrow(); #merge #open)
    }
}
