//! `explain!`: the checks and choices of the real expansion, around notes in place of its steps.

use super::branches::Table;
use super::names::{Namer, Names, at};
use super::number::is_one;
use super::prologue::{Access, OnFault, Prologue};
use super::scope;
use super::steps::Steps;
use crate::ast::Target;
use crate::checked::{Alias, Stage, Statement, labels_along};
use crate::program::{Groups, Input, Output, Program, Source, Step, TensorId, Write};
use einsmith_plan::description::Obstacle;
use einsmith_plan::{Label, Network};
use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;

pub(crate) fn explain(statement: &Statement, program: &Program, private: &TokenStream) -> TokenStream {
    let prologue =
        &Prologue { statement, names: Names::new(statement, &mut Namer::default()), private, on_fault: OnFault::Panic };
    let (names, seen) = (&prologue.names, &mut prologue.nothing_seen());
    let (destination, element, executor) = (&names.destination, &names.element, &names.executor);
    let (spelling, number) = (prologue.destination_spelling(), program.destination.0);
    let mut borrows = prologue.operand_borrows();
    borrows.push(prologue.resources());
    let (checks, note_destination) = match &statement.target {
        Target::Existing(place, _) => {
            borrows.push((destination.clone(), quote_spanned!(at(place.span())=> #place.as_einsmith_operand())));
            let open = prologue.open(Access::Read, destination, &code!(#destination), statement.left.len(), &spelling);
            let operands = prologue.check_operands(seen);
            let extents = prologue.check_extents(destination, &statement.left, &spelling, seen);
            let (element, bind) = (prologue.find_element(Some(destination)), prologue.bind_destination(true));
            let view = prologue.reborrow_destination(code!(read), &statement.left);
            (code!(#open #operands #extents #element #bind), code!(plan.view(#number, #spelling, &#view);))
        }
        Target::Let { named_type, .. } | Target::Value { named_type } => {
            let named: Option<(Ident, _)> = named_type.as_ref().map(|named| prologue.named_type(named));
            let (operands, element) =
                (prologue.check_operands(seen), prologue.find_element(named.as_ref().map(|named| &named.0)));
            borrows.extend(named);
            let labels = numbers(&labels_along(&statement.left));
            let name = if matches!(statement.target, Target::Let { .. }) { &spelling } else { "result" };
            (code!(#operands #element), code!(plan.new_array(#number, #name, #labels, false);))
        }
    };
    let labels = statement.labels.iter().map(|label| &label.spelling).zip(&names.labels);
    let labels = labels.map(|(text, label)| code!(plan.label(#text, #label);));
    let operands = statement.operands.iter().zip(&names.operands).enumerate().map(|(tensor, (operand, name))| {
        let view = if operand.alias == Alias::Same {
            prologue.reborrow_destination(code!(read), &operand.axes)
        } else {
            code!(#name)
        };
        let spelling = operand.rust.spelling();
        code!(plan.view(#tensor, #spelling, &#view);)
    });
    let notes = Notes { prologue, program, emitter: Steps::new(prologue, &program.tensors, &program.steps) };
    let (scalars, values, steps) = (prologue.evaluate_scalars(), prologue.bind_values(), notes.steps(&program.steps));
    let copy = (program.result != program.destination).then(|| {
        let output = Output { tensor: program.destination, write: crate::lower::assignment(statement).0 };
        notes.call("permute", output, &[], &[Input::plain(program.result)])
    });
    let pick = prologue.pick_executor(matches!(statement.target, Target::Existing(..)).then_some(destination));
    let body = code! {
        #checks #pick #values
        let mut recorder = Explain::recorder(&#executor, #element);
        let plan = &mut recorder;
        #(#labels)* #(#operands)* #note_destination #steps #copy
        recorder.finish()
    };
    let body = scope(&borrows, Some(private), body);
    code!({ use #private::methods::*; #scalars let plan = #body; plan })
}

fn numbers(labels: &[Label]) -> TokenStream {
    let numbers = labels.iter().map(|label| label.0);
    code!(&[#(#numbers),*])
}

struct Notes<'a> {
    prologue: &'a Prologue<'a>,
    program: &'a Program,
    /// Knows the temporaries' names, slots and forms.
    emitter: Steps<'a>,
}

impl Notes<'_> {
    fn steps(&self, steps: &[Step]) -> TokenStream {
        steps.iter().map(|step| self.step(step)).collect()
    }

    fn step(&self, step: &Step) -> TokenStream {
        match step {
            Step::Contract { output, scale, first, second } => {
                let inputs: Vec<_> = step.inputs().into_iter().flatten().collect();
                let number = self.number(*first);
                let temporary = (output.write == Write::Create).then(|| {
                    let (temporary, inputs) =
                        (self.temporary(output.tensor), inputs.iter().map(|input| input.tensor.0));
                    code!(plan.temporary(#temporary, &[#(#inputs),*]);)
                });
                let primitive = match (second, self.groups(output.tensor, &inputs).k.is_empty()) {
                    (Some(_), _) => "gemm",
                    (None, true) => "permute",
                    (None, false) => "trace",
                };
                let call = self.call(primitive, *output, scale, &inputs);
                code!(#number #temporary #call)
            }
            Step::Update { output, scale, conjugated } => {
                self.call("update", *output, scale, &[Input { tensor: output.tensor, conjugated: *conjugated }])
            }
            Step::Recall(..) => unreachable!("only a backward pass recalls"),
            Step::Clear(tensor) => self.call("clear", Output { tensor: *tensor, write: Write::Overwrite }, &[], &[]),
            Step::Zeros(tensor, holds) => {
                let (temporary, form) = (self.temporary(*tensor), self.emitter.form(holds));
                code!(plan.zeros(#temporary, #form);)
            }
            Step::Orders { network, obstacles, .. } => self.emitter.orders(
                step,
                |order, steps| {
                    let pairs = order.pairs.iter().map(|(left, right)| code!((#left, #right)));
                    let (product, steps) = (product(network, &code!([#(#pairs),*]), obstacles), self.steps(steps));
                    code!(#product #steps)
                },
                |table| {
                    let product = product(network, &code!(pairs.iter().map(|pair| (pair.0, pair.1))), obstacles);
                    let steps = self.table(table);
                    code!(#product #steps)
                },
            ),
            Step::IfEmpty { labels, empty, otherwise } => {
                self.prologue.if_empty(labels, self.steps(empty), self.steps(otherwise))
            }
            Step::IfFloat { float, otherwise } => self.prologue.if_float(self.steps(float), self.steps(otherwise)),
            Step::Blocks { label: Label(label), steps } => {
                let operands = self.program.tensors.operands_of(steps).into_iter().map(|(tensor, _)| tensor.0);
                let (destination, steps) = (self.program.destination.0, self.steps(steps));
                code!(plan.blocks(#label, &[#destination, #(#operands),*], |plan| { #steps });)
            }
        }
    }

    /// Notes `input` if it is a term with no operand.
    fn number(&self, input: Input) -> Option<TokenStream> {
        let number = input.tensor.0;
        matches!(self.program.tensors[input.tensor].source, Source::Number(_))
            .then(|| code!(plan.new_array(#number, "scalar", &[], false);))
    }

    /// The arguments that describe a temporary.
    fn temporary(&self, tensor: TensorId) -> TokenStream {
        let (number, slot, labels) =
            (tensor.0, self.emitter.slots.of(tensor), numbers(&self.program.tensors[tensor].labels));
        code!(#number, #labels, #slot)
    }

    fn groups(&self, result: TensorId, inputs: &[Input]) -> Groups {
        let labels = |input: Option<&Input>| input.map_or(&[][..], |input| &self.program.tensors[input.tensor].labels);
        Groups::of(labels(inputs.first()), labels(inputs.get(1)), &self.program.tensors[result].labels)
    }

    fn call(&self, primitive: &str, output: Output, scale: &[Stage], inputs: &[Input]) -> TokenStream {
        let Groups { batch, m, n, k } = self.groups(output.tensor, inputs);
        let (groups, arrays) = ([batch, m, n, k].map(|group| numbers(&group)), arrays(output, scale, inputs));
        code!(plan.step(#primitive, #arrays, [#(#groups),*]);)
    }

    fn table(&self, table: &Table<'_>) -> TokenStream {
        let Step::Contract { output, scale, .. } = table.last else { unreachable!("a product's last step") };
        let (arrays, slots, spare) = (arrays(*output, scale, table.inputs), &table.slots, table.spare.0);
        code!(plan.pairs(#arrays, pairs, &[#(#slots),*], #spare);)
    }
}

/// What a step writes and how, and what it reads.
fn arrays(output: Output, scale: &[Stage], inputs: &[Input]) -> TokenStream {
    let (tensor, scaled, accumulates) = (output.tensor.0, !is_one(scale), output.write == Write::Accumulate);
    let inputs = inputs.iter().map(|&Input { tensor: TensorId(tensor), conjugated }| code!((#tensor, #conjugated)));
    code!(#tensor, Finishing { scaled: #scaled, accumulates: #accumulates }, &[#(#inputs),*])
}

fn product(network: &Network, pairs: &TokenStream, obstacles: &[Obstacle]) -> TokenStream {
    let (inputs, output) = (network.inputs.iter().map(|input| numbers(input)), numbers(&network.output));
    let obstacles = obstacles.iter().map(|obstacle| match obstacle {
        Obstacle::Parentheses => code!(Obstacle::Parentheses),
        Obstacle::OrderAttribute => code!(Obstacle::OrderAttribute),
        Obstacle::Path => code!(Obstacle::Path),
    });
    code!(plan.product(&[#(#inputs),*], #output, #pairs, &[#(#obstacles),*]);)
}
