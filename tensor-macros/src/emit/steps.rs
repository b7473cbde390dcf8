//! One typed call for each step.

use super::branches::Table;
use super::names::{Namer, label_word};
use super::number::{number, place_of_call, scale};
use super::prologue::Prologue;
use crate::checked::{Alias, Stage};
use crate::program::{Groups, Holds, Input, Output, Slots, Source, Step, TensorId, Tensors, Variable, Write};
use einsmith_plan::Label;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote_spanned};
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

pub(crate) struct Steps<'a> {
    pub prologue: &'a Prologue<'a>,
    pub tensors: &'a Tensors,
    pub slots: Slots,
    temporaries: BTreeMap<TensorId, Ident>,
    /// The temporaries that steps write to after they exist, which are read through `view`.
    writable: BTreeSet<TensorId>,
    /// The label of the blocks that are being emitted.
    pub blocked: Cell<Option<Label>>,
    /// Whether steps read the destination, so that each borrows it anew.
    pub shares_destination: bool,
    /// In a backward pass: the array that holds each gradient.
    pub gradient_of: Option<&'a dyn Fn(Variable) -> Ident>,
}

impl<'a> Steps<'a> {
    pub(crate) fn new(prologue: &'a Prologue<'a>, tensors: &'a Tensors, steps: &[Step]) -> Self {
        Self::with_slots(prologue, tensors, steps, Slots::assign(steps))
    }

    pub(crate) fn with_slots(prologue: &'a Prologue<'a>, tensors: &'a Tensors, steps: &[Step], slots: Slots) -> Self {
        let mut emitter = Self {
            prologue,
            tensors,
            slots,
            gradient_of: None,
            temporaries: BTreeMap::new(),
            writable: BTreeSet::new(),
            blocked: Cell::new(None),
            shares_destination: false,
        };
        emitter.name_temporaries(steps, &mut Namer::default());
        emitter.shares_destination =
            steps.iter().flat_map(Step::tensors).any(|tensor| emitter.same_operand(tensor).is_some());
        emitter
    }

    fn name_temporaries(&mut self, steps: &[Step], namer: &mut Namer) {
        for step in steps {
            let recalled = if let Step::Recall(tensor, _) = step { Some(*tensor) } else { None };
            if let Some(tensor) = step.creates().or(recalled) {
                let words = self.tensors[tensor].labels.iter().map(|&label| label_word(self.prologue.statement, label));
                let name = namer.fresh("t", &words.collect::<Vec<_>>().join("_"), self.prologue.statement.span);
                self.temporaries.insert(tensor, name);
                if matches!(step, Step::Zeros(..)) {
                    self.writable.insert(tensor);
                }
            }
            let typed = if let Step::Orders { typed, .. } = step { *typed } else { usize::MAX };
            for body in step.bodies().into_iter().take(typed) {
                self.name_temporaries(body, &mut namer.clone());
            }
        }
    }

    pub(crate) fn temporary(&self, tensor: TensorId) -> &Ident {
        &self.temporaries[&tensor]
    }

    /// The place of the operand that `tensor` is, if that is also the destination.
    fn same_operand(&self, tensor: TensorId) -> Option<usize> {
        match self.tensors[tensor].source {
            Source::Operand(index) if self.prologue.statement.operands[index].alias == Alias::Same => Some(index),
            _ => None,
        }
    }

    /// Each slot that `steps` need, and its value.
    pub(crate) fn slots_for(&self, steps: &[Step]) -> (Vec<Ident>, Vec<TokenStream>) {
        let executor = &self.prologue.names.executor;
        let slot = |slot| {
            let kind = if self.slots.is_kept(slot) { code!(kept_slot) } else { code!(slot) };
            let index = Literal::u16_unsuffixed(slot);
            (slot_name(slot), code!(Executor::#kind(&#executor, #index)))
        };
        self.slots.used_by(steps).into_iter().map(slot).unzip()
    }

    pub(crate) fn declare_slots(&self, steps: &[Step]) -> TokenStream {
        let (names, values) = self.slots_for(steps);
        code!(#(let mut #names = #values;)*)
    }

    pub(crate) fn emit(&self, steps: &[Step]) -> TokenStream {
        steps.iter().map(|step| self.step(step)).collect()
    }

    fn step(&self, step: &Step) -> TokenStream {
        let names = &self.prologue.names;
        let executor = &names.executor;
        match step {
            Step::Contract { output, scale: stages, first, second } => self.contract(*output, stages, *first, *second),
            Step::Update { output, scale: stages, conjugated } => {
                let write = if output.write == Write::Accumulate { code!(Accumulate) } else { code!(Overwrite) };
                let form = if *conjugated { code!(Conj) } else { code!(Plain) };
                let (array, labels, scale) =
                    (self.writable(output.tensor), self.labels_of(output.tensor), scale(stages, names));
                quote_spanned!(place_of_call(stages)=> Update::update(&#executor, #write, #array, #scale, #form, #labels);)
            }
            Step::Clear(tensor) => {
                let (array, labels) = (self.writable(*tensor), self.labels_of(*tensor));
                code!(Clear::clear(&#executor, #array, #labels);)
            }
            Step::Zeros(tensor, holds) | Step::Recall(tensor, holds) => {
                let (name, labels, form) = (self.temporary(*tensor), self.labels_of(*tensor), self.form(holds));
                let slot = slot_name(self.slots.of(*tensor));
                match step {
                    Step::Recall(..) => code!(let #name = #slot.recall(#labels, #form);),
                    _ if self.slots.is_kept(self.slots.of(*tensor)) => {
                        code!(let mut #name = #slot.zeros(#labels, #form);)
                    }
                    _ => code!(let mut #name = Zeros::zeros(&#executor, #slot.temporary(#labels), #form);),
                }
            }
            Step::Orders { .. } => self.orders(step, |_, steps| self.emit(steps), |table| self.contract_pairs(table)),
            Step::IfEmpty { labels, empty, otherwise } => {
                self.prologue.if_empty(labels, self.emit(empty), self.emit(otherwise))
            }
            Step::IfFloat { float, otherwise } => self.prologue.if_float(self.emit(float), self.emit(otherwise)),
            Step::Blocks { label, steps } => self.blocks(*label, steps),
        }
    }

    fn contract(&self, output: Output, stages: &[Stage], first: Input, second: Option<Input>) -> TokenStream {
        let (executor, scale) = (&self.prologue.names.executor, scale(stages, &self.prologue.names));
        let second_labels = second.map_or(&[][..], |second| &self.tensors[second.tensor].labels);
        let groups = Groups::of(&self.tensors[first.tensor].labels, second_labels, &self.tensors[output.tensor].labels);
        let [batch, m, n, k] =
            [&groups.batch, &groups.m, &groups.n, &groups.k].map(|labels| self.prologue.tuple(labels));
        let (binding, target) = self.target(output);
        let (a, place) = (self.readable(first), place_of_call(stages));
        match second.map(|second| self.readable(second)) {
            Some(b) => {
                quote_spanned!(place=> #binding Gemm::gemm(&#executor, #target, #scale, #a, #b, Groups { batch: #batch, m: #m, n: #n, k: #k });)
            }
            None if groups.k.is_empty() => {
                quote_spanned!(place=> #binding Permute::permute(&#executor, #target, #scale, #a, #m);)
            }
            None => quote_spanned!(place=> #binding Trace::trace(&#executor, #target, #scale, #a, #m, #k);),
        }
    }

    fn contract_pairs(&self, table: &Table<'_>) -> TokenStream {
        let Step::Contract { output, scale: stages, .. } = table.last else { unreachable!("a product's last step") };
        let (executor, scale) = (&self.prologue.names.executor, scale(stages, &self.prologue.names));
        let inputs = super::list(table.inputs.iter().map(|&input| self.readable(input)).collect());
        let (target, slots) = (self.target(*output).1, table.slots.iter().copied().map(slot_name));
        quote_spanned!(place_of_call(stages)=> ContractPairs::contract_pairs(&#executor, #target, #scale, #inputs, pairs, [#(&mut #slots),*]);)
    }

    /// The `let` that names a step's result, if it is new, and the step's target.
    fn target(&self, output: Output) -> (Option<TokenStream>, TokenStream) {
        let array = || self.writable(output.tensor);
        match (output.write, &self.tensors[output.tensor].source) {
            (_, &Source::Gradient(variable)) => (None, self.gradient(variable)),
            (Write::Create, _) => {
                let name = self.temporary(output.tensor);
                (Some(code!(let #name =)), self.room(output.tensor))
            }
            (Write::Overwrite, _) => (None, call("overwrite", array())),
            (Write::Accumulate, _) => (None, call("accumulate", array())),
        }
    }

    /// The target that adds to a variable's gradient, under the labels and positions of this use.
    fn gradient(&self, variable: Variable) -> TokenStream {
        let (prologue, element) = (self.prologue, &self.prologue.names.element);
        let (value, axes) = match variable {
            Variable::Operand(index) => (&prologue.names.operands[index], &prologue.statement.operands[index].axes[..]),
            Variable::Scalar(index) => (&prologue.names.scalars[index], &[][..]),
        };
        let (array, rank) =
            (self.gradient_of.expect("a backward pass")(variable), Literal::usize_unsuffixed(axes.len()));
        let opened = prologue.unwrap(code!(OpenMut::destination::<#rank>(#array.as_einsmith_destination(), "")));
        let view = prologue.relabel(opened, &code!(#element.with(&#value).form()), axes);
        code!(gradient(#view, spare_slot.temporary(())))
    }

    fn blocks(&self, label: Label, steps: &[Step]) -> TokenStream {
        let names = &self.prologue.names;
        let (executor, destination, batch) = (&names.executor, &names.destination, &names.labels[label.0]);
        let (list, body) = self.in_block(label, steps, || self.emit(steps));
        code!(Blocks::blocks(&#executor, &mut #destination, #batch, #list, |#executor, block, mut #destination| { #body });)
    }

    /// The list of the operands of `steps`, and the code that cuts them to `block` and goes on with `body`.
    pub(crate) fn in_block(
        &self,
        label: Label,
        steps: &[Step],
        body: impl Fn() -> TokenStream,
    ) -> (TokenStream, TokenStream) {
        let (names, operands) = (&self.prologue.names, self.tensors.operands_of(steps));
        let all = operands.iter().map(|&(_, index)| &names.operands[index]);
        let cut = operands.iter().filter(|&&(tensor, _)| self.tensors[tensor].labels.contains(&label));
        let cut = cut.map(|&(_, index)| &names.operands[index]);
        self.blocked.set(Some(label));
        let (batch, slots, body) = (&names.labels[label.0], self.declare_slots(steps), body());
        self.blocked.set(None);
        let list = super::list(all.map(|name| code!(&#name)).collect());
        (list, code!(let #batch = block.label; #(let #cut = block.of(&#cut);)* #slots #body))
    }

    fn labels_of(&self, tensor: TensorId) -> TokenStream {
        self.prologue.tuple(&self.tensors[tensor].labels)
    }

    pub(crate) fn room(&self, tensor: TensorId) -> TokenStream {
        let (slot, labels) = (slot_name(self.slots.of(tensor)), self.labels_of(tensor));
        code!(#slot.temporary(#labels))
    }

    pub(crate) fn form(&self, holds: &Holds) -> TokenStream {
        let names = &self.prologue.names;
        let element = &names.element;
        match holds {
            Holds::ValuesOf(leaves)
                if leaves.operands.iter().all(|&index| self.same_operand(TensorId(index)).is_none()) =>
            {
                let operands = leaves.operands.iter().map(|&index| &names.operands[index]);
                let values = operands.chain(leaves.scalars.iter().map(|&index| &names.scalars[index]));
                code!(like(#element) #(.and(&#values))*)
            }
            _ => code!(plain(#element)),
        }
    }

    /// A `&View`.
    fn readable(&self, input: Input) -> TokenStream {
        let names = &self.prologue.names;
        let view = match &self.tensors[input.tensor].source {
            Source::Operand(index) if self.same_operand(input.tensor).is_some() => {
                self.prologue.reborrow_destination(code!(read), &self.prologue.statement.operands[*index].axes)
            }
            Source::Operand(index) => {
                let name = &names.operands[*index];
                code!(#name)
            }
            Source::Number(value) => {
                let value = number(value, names);
                code!(#value.view())
            }
            Source::Temporary => {
                let name = self.temporary(input.tensor);
                if self.writable.contains(&input.tensor) { code!(#name.view()) } else { code!(#name) }
            }
            Source::Adjoint => quote::ToTokens::to_token_stream(&names.destination),
            Source::Destination | Source::Gradient(_) => unreachable!("steps only write it, or read it as an operand"),
        };
        if input.conjugated { code!(&#view.conj()) } else { code!(&#view) }
    }

    /// A `&mut ViewMut`.
    fn writable(&self, tensor: TensorId) -> TokenStream {
        let view = match self.tensors[tensor].source {
            Source::Destination if self.shares_destination => {
                self.prologue.reborrow_destination(code!(write), &self.prologue.statement.left)
            }
            Source::Destination => quote::ToTokens::to_token_stream(&self.prologue.names.destination),
            _ => quote::ToTokens::to_token_stream(self.temporary(tensor)),
        };
        code!(&mut #view)
    }
}

fn call(function: &str, argument: TokenStream) -> TokenStream {
    let function = Ident::new(function, Span::mixed_site());
    code!(#function(#argument))
}

pub(crate) fn slot_name(slot: u16) -> Ident {
    format_ident!("slot_{slot}", span = Span::mixed_site())
}
