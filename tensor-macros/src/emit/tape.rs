//! A statement under `#[tape]`: its steps, and then a closure of its backward steps for the tape to keep.
//!
//! Any operand or scalar may be a `Var`, and only the run tells which depend on a variable. So each has a link, which
//! is empty for a constant, and the closure holds only the arrays that the linked gradients need.

use super::backward::Passes;
use super::factorisation;
use super::indices::Repeats;
use super::names::{Namer, Names, at, prefixed};
use super::prologue::{Access, OnFault, Prologue};
use super::statement::Emitter;
use super::steps::slot_name;
use super::tuple;
use crate::ast::Target;
use crate::check::inside_calls;
use crate::checked::{Array, Axis, Region, Statement};
use crate::program::{Step, TensorId, Variable};
use einsmith_plan::steps::reached_variables;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote_spanned;
use std::collections::{BTreeMap, BTreeSet};
use syn::Result;

/// A block whose value is the new `Var`, or a tuple of them.
pub(super) fn block(statement: &Statement, private: &TokenStream, on_fault: OnFault) -> Result<TokenStream> {
    let is_outermost = |variable| match variable {
        Variable::Operand(index) => statement.operands[index].region == Region(0),
        Variable::Scalar(index) => statement.scalars[index].1 == Region(0),
    };
    let passes = &Passes::new(statement, &is_outermost, &mut 1)?;
    let prologue =
        |on_fault| Prologue { statement, names: Names::new(statement, &mut Namer::default()), private, on_fault };
    let (prologue, later, program) = (&prologue(on_fault), &prologue(OnFault::Panic), &passes.program);
    let recording =
        Recording { prologue, later, passes, reached: reached_variables(&program.tensors, &passes.backward) };
    let emitter = Emitter { prologue, program, steps: passes.emitter(prologue, &program.steps) };
    let body = emitter.making(recording.links(), &code!(varies), |results| recording.record(&results));

    let tape = statement.tape.as_ref().expect("a statement on a tape");
    let tape = quote_spanned!(at(tape.span())=> #tape.as_einsmith_tape());
    let scalars = statement.scalars.iter().zip(&prologue.names.scalars).map(|((rust, _), name)| {
        let source = prefixed("source", name);
        quote_spanned!(name.span()=> let (#name, #source) = #rust.as_einsmith_taped_scalar();)
    });
    let constants = prologue.evaluate_scalars_where(|_| false);
    Ok(code!({ use #private::tape_methods::*; let tape = #tape; #(#scalars)* #constants #body }))
}

struct Recording<'a> {
    prologue: &'a Prologue<'a>,
    /// That of the closure, which cannot return a fault.
    later: &'a Prologue<'a>,
    passes: &'a Passes,
    /// The variables whose gradients need each tensor.
    reached: BTreeMap<TensorId, BTreeSet<Variable>>,
}

impl Recording<'_> {
    fn name(&self, variable: Variable) -> &Ident {
        match variable {
            Variable::Operand(index) => &self.prologue.names.operands[index],
            Variable::Scalar(index) => &self.prologue.names.scalars[index],
        }
    }

    /// Whether any gradient needs one of `tensors`.
    fn is_needed<'t>(&self, tensors: impl IntoIterator<Item = &'t TensorId>) -> TokenStream {
        let variables: BTreeSet<_> =
            tensors.into_iter().filter_map(|tensor| self.reached.get(tensor)).flatten().collect();
        let links = variables.into_iter().map(|&variable| prefixed("link", self.name(variable)));
        links.map(|link| code!(#link.varies())).reduce(|any, link| code!(#any || #link)).unwrap_or(code!(false))
    }

    /// Finds each link, and puts each operand's array in the place of its `Var`.
    fn links(&self) -> TokenStream {
        let (prologue, statement) = (self.prologue, self.prologue.statement);
        let operands = statement.operands.iter().enumerate().map(|(index, own)| (Variable::Operand(index), &own.rust));
        let scalars = statement.scalars.iter().enumerate().map(|(index, own)| (Variable::Scalar(index), &own.0));
        let (mut code, hidden) = (TokenStream::new(), inside_calls(statement));
        for (variable, rust) in operands.chain(scalars) {
            let (name, spelling) = (self.name(variable), rust.spelling());
            let (source, link) = (prefixed("source", name), prefixed("link", name));
            code.extend(match variable {
                Variable::Operand(_) => quote_spanned! {name.span()=>
                    let #source = #name;
                    let #name = Taped::value(#source).as_einsmith_operand().as_einsmith_operand();
                },
                Variable::Scalar(_) => code!(let #source = &#source;),
            });
            if hidden.iter().any(|inside| inside.0 == variable) {
                code.extend(quote_spanned!(name.span()=> refuse_var(#source);));
            }
            let found = prologue.unwrap(quote_spanned!(name.span()=> Taped::link(#source, tape, #spelling)));
            code.extend(code!(let #link = #found;));
        }
        let (executor, varies) = (&prologue.names.executor, self.is_needed(self.reached.keys()));
        code!(#code let (varies, later_cx) = (#varies, #executor.without_workspace());)
    }

    /// Makes `Var`s of the statement's `results`, and gives the tape the closure.
    fn record(&self, results: &TokenStream) -> TokenStream {
        let later = self.later;
        let (count, is_tuple) = match &later.statement.target {
            Target::Factors(factorisation) => (factorisation.results.len(), true),
            _ => (1, false),
        };
        let names: Vec<_> =
            (0..count).map(|place| quote::format_ident!("result_{place}", span = at(later.statement.span))).collect();
        let [links, adjoints] =
            ["link", "adjoint"].map(|prefix| Vec::from_iter(names.iter().map(|name| prefixed(prefix, name))));
        let pattern = if is_tuple { tuple(&names) } else { code!(#(#names)*) };
        let (mut saves, backward) = self.backward();
        let adjoint = match &later.statement.target {
            Target::Factors(factorisation) => {
                saves.extend(code!(factors.drop_results();));
                let parts = factorisation
                    .results
                    .iter()
                    .zip(&adjoints)
                    .map(|(result, own)| (result.part, code!(#own.as_deref())));
                later.unwrap(factorisation::adjoint(&code!(factors), &code!(later_cx), parts))
            }
            _ => code!(#(#adjoints)*.expect("it has an adjoint")),
        };
        code! {
            let #pattern = #results;
            #(let #names = tape.result(#names, varies);)*
            if varies {
                #(let #links = #names.own_link();)*
                #saves
                tape.record(move |adjoints| {
                    #(let #adjoints = adjoints.take(&#links);)*
                    if false #(|| #adjoints.is_some())* {
                        let adjoint = #adjoint;
                        #backward
                    }
                });
            }
            #pattern
        }
    }

    /// The code that saves what the closure reads, and the closure's steps from its `adjoint` on.
    fn backward(&self) -> (TokenStream, TokenStream) {
        let (later, passes) = (self.later, self.passes);
        let gradient_of = |variable| {
            let link = prefixed("link", self.name(variable));
            code!(adjoints.of(&#link))
        };
        let is_needed = |tensor| self.is_needed([&tensor]);
        let mut steps = passes.emitter(later, &passes.backward);
        steps.gradient_of = Some(&gradient_of);
        steps.is_needed = Some(&is_needed);

        let (mut saves, operands): (TokenStream, TokenStream) =
            (0..later.statement.operands.len()).map(|index| self.operand(index)).unzip();
        let mut recalled = BTreeMap::<u16, Vec<TensorId>>::new();
        for step in Step::flatten(&passes.backward) {
            if let Step::Recall(tensor, _) = step {
                recalled.entry(steps.slots.of(*tensor)).or_default().push(*tensor);
            }
        }
        for (slot, tensors) in recalled {
            let (slot, is_needed) = (slot_name(slot), self.is_needed(&tensors));
            let saved = self.prologue.unwrap(code!(#slot.save(#is_needed)));
            saves.extend(code!(let #slot = #saved;));
        }
        let (executor, outline) = (&later.names.executor, later.outline());
        saves.extend(code!(let picker = Executor::picker(&#executor);));
        let (open, run) = (later.open_as_result(Access::Read, &code!(adjoint)), passes.run_backward(&steps));
        (saves, code!(#open let #executor = Pick::executor(&picker, later_cx, #outline); #operands #run))
    }

    /// The code that saves an operand, and the code that gives it its labels again. Its own name comes to stand for its
    /// form, unless it holds positions.
    fn operand(&self, index: usize) -> (TokenStream, TokenStream) {
        let (later, tensor) = (self.later, TensorId(index));
        let (operand, names) = (&later.statement.operands[index], &later.names);
        let (name, element) = (&names.operands[index], &names.elements[operand.region.0]);
        let [source, held] = ["source", "held"].map(|prefix| prefixed(prefix, name));
        let form = code!(let #name = #element.with(&#name).form(););
        if !self.reached.contains_key(&tensor) && !operand.is_index {
            return (form, code!());
        }
        let positions = operand.axes.iter().enumerate().filter_map(|(place, axis)| {
            let Axis::Position(constant) = axis else { return None };
            let (place, position) = (Literal::usize_unsuffixed(place), &names.constants[*constant]);
            Some(code!((#place, #position)))
        });
        let is_needed = if operand.is_index { code!(true) } else { self.is_needed([&tensor]) };
        let saved = self.prologue.unwrap(code!(Taped::save(#source, #is_needed, &[#(#positions),*])));

        let axes = &names.all_axes;
        let merge = later
            .statement
            .is_all_axes(&operand.axes)
            .then(|| code!(let #held = #held.map(|array| #axes.merged(array)); let #held = #held.as_ref();));
        let open = later.open(Access::Read, Array::Operand(index), &code!(array));
        let view = later.relabel(code!(#name), &code!(form), Array::Operand(index), Repeats::Harmlessly);
        let positions = operand.is_index.then(|| code!(let #name = *#held;));
        let bind = code! {
            let #held = #held.as_deref().map(|array| array.as_einsmith_operand().as_einsmith_operand());
            #merge
            let #held = Held::from(#held.map(|array| { let form = #name; #open #view }));
            #positions
        };
        (code!(#form let #held = #saved;), bind)
    }
}
