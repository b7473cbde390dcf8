//! One typed call for each step.

use super::branches::Table;
use super::indices::Repeats;
use super::list;
use super::names::{Namer, label_word, prefixed};
use super::number::{number, place_of_call, scale};
use super::prologue::{Access, Prologue};
use crate::checked::{Alias, Array, Stage};
use crate::lower::may_repeat;
use crate::program::{
    BlockKind, Groups, Holds, Input, Output, Regions, Slots, Source, Step, TensorId, Tensors, Variable, Write,
};
use einsmith_plan::Label;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote_spanned};
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

pub(crate) struct Steps<'a> {
    pub prologue: &'a Prologue<'a>,
    pub tensors: &'a Tensors,
    pub regions: &'a Regions,
    pub slots: Slots,
    temporaries: BTreeMap<TensorId, Ident>,
    /// The temporaries that steps write to after they exist, which are read through `view`.
    writable: BTreeSet<TensorId>,
    /// The label of the blocks that are being emitted.
    pub blocked: Cell<Option<Label>>,
    /// Whether steps read the destination, so that each borrows it anew.
    pub shares_destination: bool,
    /// In a backward pass: the array that holds each gradient.
    pub gradient_of: Option<&'a dyn Fn(Variable) -> TokenStream>,
    /// In a tape's backward pass: whether any gradient needs a tensor. Each is then a `Held`, which may be empty.
    pub is_needed: Option<&'a dyn Fn(TensorId) -> TokenStream>,
}

impl<'a> Steps<'a> {
    pub(crate) fn new(prologue: &'a Prologue<'a>, tensors: &'a Tensors, regions: &'a Regions, steps: &[Step]) -> Self {
        Self::with_slots(prologue, tensors, regions, steps, Slots::assign(steps))
    }

    pub(crate) fn with_slots(
        prologue: &'a Prologue<'a>,
        tensors: &'a Tensors,
        regions: &'a Regions,
        steps: &[Step],
        slots: Slots,
    ) -> Self {
        let mut emitter = Self {
            prologue,
            tensors,
            regions,
            slots,
            gradient_of: None,
            is_needed: None,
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
        steps.iter().map(|step| self.if_needed(step, self.step(step))).collect()
    }

    /// Only the run tells which of a tape's operands are constants.
    fn if_needed(&self, step: &Step, code: TokenStream) -> TokenStream {
        let made = if let Step::Recall(tensor, _) = step { Some(*tensor) } else { step.creates() };
        let Some((is_needed, tensor)) = self.is_needed.zip(made.or(step.writes())) else { return code };
        let is_needed = is_needed(tensor);
        match made.map(|tensor| self.temporary(tensor)) {
            Some(name) => code!(let mut #name = if #is_needed { #code Held::new(#name) } else { Held::NOTHING };),
            None => code!(if #is_needed { #code }),
        }
    }

    /// The variable that holds a tensor's view.
    fn holder(&self, tensor: TensorId) -> TokenStream {
        let name = self.value_name(tensor);
        match self.tensors[tensor].source {
            Source::Operand(_) if self.is_needed.is_some() => {
                let name = prefixed("held", name);
                code!((*#name))
            }
            Source::Temporary if self.is_needed.is_some() => code!((*#name)),
            _ => code!(#name),
        }
    }

    fn step(&self, step: &Step) -> TokenStream {
        let executor = &self.prologue.names.executor;
        match step {
            Step::Map { output, loops, reduction, formula } => self.map(*output, loops, *reduction, formula),
            Step::Matrices { output, function, sides, inputs } => self.matrices(*output, *function, sides, inputs),
            Step::Contract { output, scale: stages, first, second } => self.contract(*output, stages, *first, *second),
            Step::Update { output, scale: stages, conjugated } => {
                let write = if output.write == Write::Accumulate { code!(Accumulate) } else { code!(Overwrite) };
                let form = if *conjugated { code!(Conj) } else { code!(Plain) };
                let (array, labels, scale) =
                    (self.writable(output.tensor), self.labels_of(output.tensor), self.scale(stages, output.tensor));
                quote_spanned!(place_of_call(stages)=> Update::update(&#executor, #write, #array, #scale, #form, #labels);)
            }
            Step::Clear(tensor) => {
                let (array, labels) = (self.writable(*tensor), self.labels_of(*tensor));
                code!(Clear::clear(&#executor, #array, #labels);)
            }
            Step::Zeros(tensor, holds) | Step::Recall(tensor, holds) => {
                let (name, labels, form) =
                    (self.temporary(*tensor), self.labels_of(*tensor), self.form(*tensor, holds));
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
            Step::IfExtents { test, labels, then, otherwise } => {
                self.prologue.if_extents(*test, labels, self.emit(then), self.emit(otherwise))
            }
            Step::IfFloat { float, otherwise } => {
                self.prologue.if_float(self.regions.of_step(step), self.emit(float), self.emit(otherwise))
            }
            Step::Blocks { label, kind, steps } => self.blocks(*label, *kind, steps),
        }
    }

    /// The element type of the region that `tensor` is in.
    pub(crate) fn element(&self, tensor: TensorId) -> &Ident {
        &self.prologue.names.elements[self.regions.of(tensor).0]
    }

    fn scale(&self, stages: &[Stage], output: TensorId) -> TokenStream {
        scale(stages, &self.prologue.names, self.element(output))
    }

    fn contract(&self, output: Output, stages: &[Stage], first: Input, second: Option<Input>) -> TokenStream {
        let (executor, scale) = (&self.prologue.names.executor, self.scale(stages, output.tensor));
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
        let (executor, scale) = (&self.prologue.names.executor, self.scale(stages, output.tensor));
        let inputs = list(table.inputs.iter().map(|&input| self.readable(input)).collect());
        let (target, slots) = (self.target(*output).1, table.slots.iter().copied().map(slot_name));
        quote_spanned!(place_of_call(stages)=> ContractPairs::contract_pairs(&#executor, #target, #scale, #inputs, pairs, [#(&mut #slots),*]);)
    }

    /// The `let` that names a step's result, if it is new, and the step's target.
    pub(crate) fn target(&self, output: Output) -> (Option<TokenStream>, TokenStream) {
        let array = || self.writable(output.tensor);
        match (output.write, &self.tensors[output.tensor].source) {
            (_, &Source::Gradient(variable)) => {
                let view = self.gradient(variable);
                (None, code!(gradient(#view, spare_slot.temporary(()))))
            }
            (Write::Create, _) => {
                let name = self.temporary(output.tensor);
                (Some(code!(let #name =)), self.room(output.tensor))
            }
            (Write::Overwrite, _) => (None, call("overwrite", array())),
            (Write::Accumulate, _) => (None, call("accumulate", array())),
        }
    }

    /// A variable's gradient, under the indices of this use.
    fn gradient(&self, variable: Variable) -> TokenStream {
        let (prologue, names) = (self.prologue, &self.prologue.names);
        let (array, element) = (self.gradient_of.expect("a backward pass")(variable), &names.elements[0]);
        let open = |array: TokenStream, rank: usize, own: Array| {
            let (rank, place) = (Literal::usize_unsuffixed(rank), prologue.place(own));
            prologue.unwrap(code!(OpenMut::destination::<#rank>(#array, "a gradient", #place)))
        };
        let borrowed = code!(#array.as_einsmith_destination().as_einsmith_destination());
        match variable {
            Variable::Scalar(index) => {
                let (opened, value) = (open(borrowed, 0, Array::Destination), &names.scalars[index]);
                code!(#opened.labelled(#element.with(&#value).form(), ()))
            }
            Variable::Operand(index) => {
                let (axes, value, all_axes) =
                    (&prologue.statement.operands[index].axes, &names.operands[index], &names.all_axes);
                let borrowed = if prologue.statement.is_all_axes(axes) {
                    code!(&mut #all_axes.merged(#borrowed))
                } else {
                    borrowed
                };
                let repeats = if may_repeat(axes) { Repeats::AddingUp } else { Repeats::Never };
                prologue.relabel(
                    open(borrowed, axes.len(), Array::Operand(index)),
                    &code!(#element.with(&#value).form()),
                    Array::Operand(index),
                    repeats,
                )
            }
        }
    }

    fn blocks(&self, label: Label, kind: BlockKind, steps: &[Step]) -> TokenStream {
        let names = &self.prologue.names;
        let (executor, destination, batch) = (&names.executor, &names.destination, &names.labels[label.0]);
        let (list, body) = self.in_block(label, kind, steps, || self.emit(steps));
        // Other threads may read the temporaries that all blocks share.
        let shared = self.tensors.read_by(steps).into_iter().filter(|tensor| self.writable.contains(tensor));
        let shared = shared.map(|tensor| self.temporary(tensor)).map(|name| code!(let #name = #name.view();));
        let inlined = (kind == BlockKind::Formula).then(|| code!(#[inline(always)]));
        let blocked = code!(Blocks::blocks(&#executor, &mut #destination, #batch, #list, #inlined |#executor, block, mut #destination| { #body }););
        let run = self
            .prologue
            .unless_large(steps, blocked, || [self.declare_slots(steps), self.emit(steps)].into_iter().collect());
        code!(#(#shared)* #run)
    }

    /// The operands of `steps`, and the temporaries that each block of a formula makes.
    pub(crate) fn block_arrays(&self, kind: BlockKind, steps: &[Step]) -> (Vec<TensorId>, Vec<TensorId>) {
        let (operands, shared) = self
            .tensors
            .read_by(steps)
            .into_iter()
            .partition(|&tensor| matches!(self.tensors[tensor].source, Source::Operand(_)));
        let own = steps.iter().filter_map(Step::creates).filter(|_| kind != BlockKind::Product);
        (operands, own.chain::<Vec<_>>(shared).collect())
    }

    /// The list of the arrays of `steps`, and the code that cuts them to `block` and goes on with `body`.
    pub(crate) fn in_block(
        &self,
        label: Label,
        kind: BlockKind,
        steps: &[Step],
        body: impl Fn() -> TokenStream,
    ) -> (TokenStream, TokenStream) {
        let (operands, temporaries) = self.block_arrays(kind, steps);
        let cut = operands
            .iter()
            .filter(|&&tensor| self.tensors[tensor].labels.contains(&label))
            .map(|&tensor| self.value_name(tensor));
        self.blocked.set(Some(label));
        let (batch, slots, body) = (&self.prologue.names.labels[label.0], self.declare_slots(steps), body());
        self.blocked.set(None);
        let planned =
            temporaries.into_iter().map(|tensor| self.labels_of(tensor)).map(|labels| code!(Planned(#labels)));
        let list = list(
            operands.iter().map(|&tensor| self.value_name(tensor)).map(|name| code!(&#name)).chain(planned).collect(),
        );
        let list = match kind {
            BlockKind::Product => list,
            BlockKind::Formula => code!(OfFormula::<false, _>(#list)),
            BlockKind::CostlyFormula => code!(OfFormula::<true, _>(#list)),
        };
        (list, code!(let #batch = block.label; #(let #cut = block.of(&#cut);)* #slots #body))
    }

    fn labels_of(&self, tensor: TensorId) -> TokenStream {
        self.prologue.tuple(&self.tensors[tensor].labels)
    }

    pub(crate) fn room(&self, tensor: TensorId) -> TokenStream {
        let (slot, labels) = (slot_name(self.slots.of(tensor)), self.labels_of(tensor));
        code!(#slot.temporary(#labels))
    }

    /// The form of a temporary.
    pub(crate) fn form(&self, tensor: TensorId, holds: &Holds) -> TokenStream {
        let (names, element) = (&self.prologue.names, self.element(tensor));
        match holds {
            Holds::ValuesOf(leaves) => {
                let operands = leaves.operands.iter().map(|&index| &names.operands[index]);
                let values = operands.chain(leaves.scalars.iter().map(|&index| &names.scalars[index]));
                let values = values.chain(leaves.calls.iter().map(|&index| &names.calls[index]));
                code!(like(#element) #(.and(&#values))*)
            }
            Holds::Anything => code!(plain(#element)),
            Holds::Positions => code!(plain(element_of(&INDEX))),
        }
    }

    /// The variable that holds a tensor, and its element inside a closure.
    pub(crate) fn value_name(&self, tensor: TensorId) -> &Ident {
        match &self.tensors[tensor].source {
            Source::Operand(index) => &self.prologue.names.operands[*index],
            Source::Adjoint => &self.prologue.names.destination,
            _ => self.temporary(tensor),
        }
    }

    /// A `View`, or an array under other indices.
    pub(crate) fn view(&self, tensor: TensorId) -> TokenStream {
        if let Source::Number(value) = &self.tensors[tensor].source {
            let value = number(value, &self.prologue.names, self.element(tensor));
            return code!(#value.view());
        }
        let name = self.holder(tensor);
        match self.same_operand(tensor) {
            Some(index) => self.prologue.reborrow_destination(Access::Read, Array::Operand(index)),
            None if self.writable.contains(&tensor) => code!(#name.view()),
            None => code!(#name),
        }
    }

    pub(crate) fn input(&self, input: Input) -> TokenStream {
        let view = self.view(input.tensor);
        if input.conjugated { code!(#view.conj()) } else { view }
    }

    /// A `&View`.
    fn readable(&self, input: Input) -> TokenStream {
        let view = self.input(input);
        code!(&#view)
    }

    /// A `&mut ViewMut`.
    pub(crate) fn writable(&self, tensor: TensorId) -> TokenStream {
        let view = match self.tensors[tensor].source {
            Source::Destination if self.shares_destination => {
                self.prologue.reborrow_destination(Access::Write, Array::Destination)
            }
            Source::Destination => quote::ToTokens::to_token_stream(&self.prologue.names.destination),
            Source::Gradient(variable) => self.gradient(variable),
            _ => self.holder(tensor),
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
