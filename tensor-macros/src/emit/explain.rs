//! `explain!`: the checks and choices of the real expansion, around notes in place of its steps.

use super::algebra::algebra;
use super::branches::Table;
use super::formula::{inputs, weight};
use super::indices::Repeats;
use super::matrices::require_linalg;
use super::names::{Namer, Names, at};
use super::number::is_one;
use super::prologue::{Access, OnFault, Prologue};
use super::scope;
use super::steps::Steps;
use crate::ast::{Assignment, Target};
use crate::checked::{Alias, Array, Axis, Stage, Statement, has_closed_form, labels_of};
use crate::program::{
    BlockKind, Formula, Groups, Input, Origins, Output, Program, Regions, Source, Step, TensorId, Write,
};
use einsmith_plan::description::Obstacle;
use einsmith_plan::steps::{Operation, Reduction};
use einsmith_plan::{Label, Network};
use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;

pub(crate) fn explain(
    statement: &Statement,
    (program, regions): &(Program, Regions),
    private: &TokenStream,
) -> TokenStream {
    let prologue =
        &Prologue { statement, names: Names::new(statement, &mut Namer::default()), private, on_fault: OnFault::Panic };
    let (names, seen) = (&prologue.names, &mut prologue.nothing_seen());
    let (destination, element, executor) = (&names.destination, &names.elements[0], &names.executor);
    let (spelling, number) = (prologue.destination_spelling(), program.destination.0);
    let mut borrows = prologue.operand_borrows();
    borrows.push(prologue.resources());
    let (checks, note_destination) = match &statement.target {
        Target::Existing(place, _) => {
            borrows.push((
                destination.clone(),
                quote_spanned!(at(place.span())=> #place.as_einsmith_operand().as_einsmith_operand()),
            ));
            let open = prologue.open(Access::Read, Array::Destination, &code!(#destination));
            let (merge, operands) = (prologue.merge_all_axes(Some(Access::Read)), prologue.check_operands(seen));
            let (extents, inferred) = (
                prologue.check_extents(destination, &statement.left, &spelling, seen),
                prologue.infer_extents(None, seen),
            );
            let (element, bind) = (
                prologue.find_elements(program, Some(destination)),
                prologue.bind_destination(program, Some(Access::Read)),
            );
            let view = prologue.reborrow_destination(Access::Read, Array::Destination);
            let (note, scattered) = (
                note(&statement.left, prologue.destination_repeats()),
                statement.scatters().then(|| code!(plan.scattered(#number);)),
            );
            (
                code!(#merge #open #operands #extents #inferred #element),
                code!(#bind plan.#note(#number, #spelling, &#view); #scattered),
            )
        }
        target => {
            let named: Option<(Ident, _)> = target.named_type().map(|named| prologue.named_type(named));
            let (result_type, merge) = (named.as_ref().map(|named| &named.0), prologue.merge_all_axes(None));
            let (operands, inferred) = (prologue.check_operands(seen), prologue.infer_extents(result_type, seen));
            let element = prologue.find_elements(program, result_type);
            borrows.extend(named);
            let labels = numbers(&statement.left.iter().flat_map(Axis::labels).collect::<Vec<_>>());
            let name = if matches!(statement.target, Target::Let { .. }) { &spelling } else { "result" };
            (code!(#merge #operands #inferred #element), code!(plan.new_array(#number, #name, #labels, false);))
        }
    };
    // A label that a delta has made another has no extent of its own.
    let labels = statement.labels.iter().zip(&names.labels).enumerate().map(|(number, (name, variable))| {
        let text = name.text();
        if seen.has(Label(number)) { code!(plan.label(#text, #variable);) } else { code!(plan.label(#text, POSITION);) }
    });
    let operands = statement.operands.iter().zip(&names.operands).enumerate().map(|(tensor, (operand, name))| {
        let view = if operand.alias == Alias::Same {
            prologue.reborrow_destination(Access::Read, Array::Operand(tensor))
        } else {
            code!(#name)
        };
        let (spelling, note) = (operand.rust.spelling(), note(&operand.axes, Repeats::Harmlessly));
        code!(plan.#note(#tensor, #spelling, &#view);)
    });
    let emitter = Steps::new(prologue, &program.tensors, regions, &program.steps);
    let notes = Notes { prologue, program, emitter, origins: Origins::new(&program.tensors, &program.steps) };
    let (scalars, values, steps) = (prologue.evaluate_scalars(), prologue.bind_values(), notes.steps(&program.steps));
    let copy = (program.result != program.destination).then(|| {
        let output = Output { tensor: program.destination, write: crate::lower::assignment(statement).0 };
        let copy = Formula::Read(Input::plain(program.result));
        match &statement.target {
            Target::Factors(factorisation) => {
                let note = notes.fused(factorisation.method.name(), output, &labels_of(&statement.left), &copy);
                code!(#note plan.by_library();)
            }
            Target::Existing(_, Assignment::Multiply | Assignment::Divide(_)) => {
                notes.fused("map", output, &labels_of(&statement.left), &copy)
            }
            _ => notes.call("permute", output, &[], &[Input::plain(program.result)]),
        }
    });
    let pick = prologue.pick_executor(matches!(statement.target, Target::Existing(..)).then_some(destination));
    let body = code! {
        #checks #pick #values
        let mut recorder = Explain::recorder(&#executor, #element);
        let plan = &mut recorder;
        #(#labels)* #note_destination #(#operands)* #steps #copy
        recorder.finish()
    };
    let body = scope(&borrows, Some(private), body);
    let code = code!({ use #private::methods::*; #scalars let plan = #body; plan });
    require_linalg(std::slice::from_ref(statement), private, code)
}

/// The recorder's method for an array with these axes.
fn note(axes: &[Axis], repeats: Repeats) -> TokenStream {
    if Prologue::is_indexed(axes, repeats) { code!(indexed) } else { code!(view) }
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
    origins: Origins,
}

impl Notes<'_> {
    fn steps(&self, steps: &[Step]) -> TokenStream {
        let enter = |step| {
            let element = &self.prologue.names.elements[self.emitter.regions.of_step(step).0];
            (self.prologue.statement.regions > 1).then(|| code!(plan.enter(#element);))
        };
        steps.iter().flat_map(|step| enter(step).into_iter().chain([self.step(step)])).collect()
    }

    /// Notes the temporary that a fused step makes, if it does.
    fn created(&self, output: Output) -> Option<TokenStream> {
        (output.write == Write::Create).then(|| {
            let form = self.emitter.form(output.tensor, &self.origins.holds(&self.program.tensors, output.tensor));
            let temporary = self.temporary(output.tensor);
            code!(plan.temporary_like(#temporary, #form);)
        })
    }

    fn fused(&self, primitive: &str, output: Output, loops: &[Label], formula: &Formula) -> TokenStream {
        let is_tensor = |factor: &Formula| {
            factor.nodes().into_iter().any(|node| matches!(node, Formula::Read(_) | Formula::Old(_)))
        };
        let is_product = |node: &&Formula| matches!(node, Formula::Apply(Operation::Multiply, _, factors) if factors.iter().all(is_tensor));
        let ((tensors, counters), products) = (inputs(formula), formula.nodes().into_iter().filter(is_product).count());
        let (tensors, counters, result) = (tensors.into_iter().map(|tensor| tensor.0), counters.len(), output.tensor.0);
        let (created, loops, weight) = (self.created(output), numbers(loops), weight(formula));
        let algebra = algebra(formula, output.write);
        code!(#created plan.formula(#primitive, #result, &[#(#tensors),*], [#counters, #products], #loops, (Weight::#weight, &#algebra));)
    }

    fn step(&self, step: &Step) -> TokenStream {
        match step {
            Step::Map { output, loops, reduction, formula } => {
                self.fused(reduction.map_or("map", |reduction| Reduction::name(reduction.0)), *output, loops, formula)
            }
            Step::Matrices { output, function, sides, inputs } => {
                let primitive = function.0.name();
                let (created, result, input, labels) =
                    (self.created(*output), output.tensor.0, inputs[0].tensor.0, numbers(&sides.labels));
                let side = &self.prologue.names.labels[sides.rows()[0].0];
                let is_large = if has_closed_form(function.0, sides) { code!(#side.is_large()) } else { code!(true) };
                code! {
                    #created plan.formula(#primitive, #result, &[#input], [0, 0], #labels, (Weight::Sparse, &Algebra::Read(0)));
                    if #is_large { plan.by_library(); }
                }
            }
            Step::Contract { output, scale, first, second } => {
                let inputs = step.inputs();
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
                let (temporary, form) = (self.temporary(*tensor), self.emitter.form(*tensor, holds));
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
            Step::IfExtents { test, labels, then, otherwise } => {
                self.prologue.if_extents(*test, labels, self.steps(then), self.steps(otherwise))
            }
            Step::IfFloat { float, otherwise } => {
                self.prologue.if_float(self.emitter.regions.of_step(step), self.steps(float), self.steps(otherwise))
            }
            Step::Blocks { label: Label(label), kind, steps } => {
                let (operands, temporaries) = self.emitter.block_arrays(*kind, steps);
                let operands = operands.into_iter().map(|tensor| tensor.0);
                let planned = temporaries.into_iter().map(|tensor| numbers(&self.program.tensors[tensor].labels));
                let chain = match kind {
                    BlockKind::Product => code!(Product),
                    BlockKind::Formula => code!(Formula),
                    BlockKind::CostlyFormula => code!(CostlyFormula),
                };
                let (destination, element, notes) =
                    (self.program.destination.0, &self.prologue.names.elements[0], self.steps(steps));
                let blocked = code! {
                    plan.enter(#element);
                    plan.blocks(#label, Chain::#chain, &[#destination, #(#operands),*], &[#(#planned),*], |plan| { #notes });
                };
                self.prologue.unless_large(steps, blocked, || notes)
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
