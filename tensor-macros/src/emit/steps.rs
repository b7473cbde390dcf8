//! One typed call for each step.

use super::names::{Namer, label_word};
use super::number::{number, scale};
use super::prologue::Prologue;
use crate::checked::Alias;
use crate::lower::slots::Slots;
use crate::program::{Groups, Holds, Input, Output, Source, Step, TensorId, Tensors, Variable, Write};
use einsmith_plan::Label;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::format_ident;
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

pub(crate) struct Steps<'a> {
    prologue: &'a Prologue<'a>,
    tensors: &'a Tensors,
    slots: Slots,
    temporaries: BTreeMap<TensorId, Ident>,
    /// The temporaries that steps write to after they exist, which are read through `view`.
    writable: BTreeSet<TensorId>,
    /// The label of the blocks that are being emitted.
    blocked: Cell<Option<Label>>,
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
            for body in step.bodies() {
                self.name_temporaries(body, &mut namer.clone());
            }
        }
    }

    pub(crate) fn slot(&self, tensor: TensorId) -> u16 {
        self.slots.of(tensor)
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

    pub(crate) fn declare_slots(&self, steps: &[Step]) -> TokenStream {
        let resources = &self.prologue.names.resources;
        let declare = |slot| {
            let (name, index) = (slot_name(slot), Literal::u16_unsuffixed(slot));
            let kind = if self.slots.is_kept(slot) { code!(kept_slot) } else { code!(slot) };
            code!(let mut #name = #resources.#kind(#index);)
        };
        self.slots.used_by(steps).into_iter().map(declare).collect()
    }

    pub(crate) fn emit(&self, steps: &[Step]) -> TokenStream {
        steps.iter().map(|step| self.step(step)).collect()
    }

    fn step(&self, step: &Step) -> TokenStream {
        let names = &self.prologue.names;
        let resources = &names.resources;
        match step {
            Step::Contract { output, scale: stages, first, second } => {
                self.contract(*output, scale(stages, names), *first, *second)
            }
            Step::Update { output, scale: stages, conjugated } => {
                let write = if output.write == Write::Accumulate { code!(Accumulate) } else { code!(Overwrite) };
                let form = if *conjugated { code!(Conj) } else { code!(Plain) };
                let (array, labels, scale) =
                    (self.writable(output.tensor), self.labels_of(output.tensor), scale(stages, names));
                code!(update(&#resources, #write, #array, #scale, #form, #labels);)
            }
            Step::Clear(tensor) => {
                let (array, labels) = (self.writable(*tensor), self.labels_of(*tensor));
                code!(clear(#array, #labels);)
            }
            Step::Zeros(tensor, holds) | Step::Recall(tensor, holds) => {
                let (name, labels, form) = (self.temporary(*tensor), self.labels_of(*tensor), self.form(holds));
                let slot = slot_name(self.slot(*tensor));
                match step {
                    Step::Recall(..) => code!(let #name = #slot.recall(#labels, #form);),
                    _ if self.slots.is_kept(self.slot(*tensor)) => code!(let mut #name = #slot.zeros(#labels, #form);),
                    _ => code!(let mut #name = zeros(#slot.temporary(#labels), #form);),
                }
            }
            Step::Orders { network, orders, .. } => {
                self.prologue.orders(network, orders, self.blocked.get(), |_, steps| self.emit(steps))
            }
            Step::IfEmpty { labels, empty, otherwise } => {
                self.prologue.if_empty(labels, self.emit(empty), self.emit(otherwise))
            }
            Step::IfFloat { float, otherwise } => self.prologue.if_float(self.emit(float), self.emit(otherwise)),
            Step::Blocks { label, steps } => self.blocks(*label, steps),
        }
    }

    fn contract(&self, output: Output, scale: TokenStream, first: Input, second: Option<Input>) -> TokenStream {
        let resources = &self.prologue.names.resources;
        let second_labels = second.map_or(&[][..], |second| &self.tensors[second.tensor].labels);
        let groups = Groups::of(&self.tensors[first.tensor].labels, second_labels, &self.tensors[output.tensor].labels);
        let [batch, m, n, k] =
            [&groups.batch, &groups.m, &groups.n, &groups.k].map(|labels| self.prologue.tuple(labels));
        let array = || self.writable(output.tensor);
        let (binding, target) = match (output.write, &self.tensors[output.tensor].source) {
            (_, &Source::Gradient(variable)) => (None, self.gradient(variable)),
            (Write::Create, _) => {
                let name = self.temporary(output.tensor);
                (Some(code!(let #name =)), self.room(output.tensor))
            }
            (Write::Overwrite, _) => (None, call("overwrite", array())),
            (Write::Accumulate, _) => (None, call("accumulate", array())),
        };
        let a = self.readable(first);
        match second.map(|second| self.readable(second)) {
            Some(b) => {
                code!(#binding gemm(&#resources, #target, #scale, #a, #b, Groups { batch: #batch, m: #m, n: #n, k: #k });)
            }
            None if groups.k.is_empty() => code!(#binding permute(&#resources, #target, #scale, #a, #m);),
            None => code!(#binding trace(&#resources, #target, #scale, #a, #m, #k);),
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
        let opened = prologue.unwrap(code!(destination::<#rank, _>(#array.as_einsmith_destination(), "")));
        let view = prologue.relabel(opened, &code!(#element.with(&#value).form()), axes);
        code!(gradient(#view, &mut spare_slot))
    }

    fn blocks(&self, label: Label, steps: &[Step]) -> TokenStream {
        let names = &self.prologue.names;
        let (resources, destination, batch) = (&names.resources, &names.destination, &names.labels[label.0]);
        let operands = self.tensors.operands_of(steps).into_iter();
        let operands: Vec<_> = operands
            .map(|(tensor, index)| (&names.operands[index], self.tensors[tensor].labels.contains(&label)))
            .collect();
        let list = super::list(operands.iter().map(|(name, _)| code!(&#name)).collect());
        let cut = operands.iter().filter(|(_, carries)| *carries).map(|(name, _)| name);
        self.blocked.set(Some(label));
        let (slots, steps) = (self.declare_slots(steps), self.emit(steps));
        self.blocked.set(None);
        code! {
            blocks(&#resources, &mut #destination, #batch, #list, |#resources, block, mut #destination| {
                let #batch = block.label;
                #(let #cut = block.of(&#cut);)*
                #slots
                #steps
            });
        }
    }

    fn labels_of(&self, tensor: TensorId) -> TokenStream {
        self.prologue.tuple(&self.tensors[tensor].labels)
    }

    fn room(&self, tensor: TensorId) -> TokenStream {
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

fn slot_name(slot: u16) -> Ident {
    format_ident!("slot_{slot}", span = Span::mixed_site())
}
