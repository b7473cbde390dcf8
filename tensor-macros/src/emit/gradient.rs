//! `grad!`: each statement's steps in order, then their backward steps in reverse.
//!
//! A `let` that depends on no variable is an ordinary statement. The others are never Rust
//! variables: their values and adjoints live in slots, so that only the results are allocated.

use super::names::{Namer, Names, at};
use super::prologue::{Access, OnFault, Prologue};
use super::steps::Steps;
use super::{in_sequence, scope, tuple};
use crate::ast::Target;
use crate::check::{Active, Activity};
use crate::checked::Statement;
use crate::lower::{self, Purpose};
use crate::program::{Program, Slots, Variable};
use crate::rust::Rust;
use einsmith_plan::steps::Differentiation;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote_spanned;
use syn::Result;

pub(crate) fn gradient(
    statements: &[Statement],
    activities: &[Activity],
    variables: &[Rust],
    private: &TokenStream,
) -> Result<TokenStream> {
    let mut namer = Namer::default();
    let gradients: Vec<_> = variables.iter().map(|variable| namer.after("d", variable)).collect();
    let mut emitter =
        Emitter { namer, gradients, unallocated: vec![true; variables.len()], stores: Vec::new(), slots: 1 };
    let reaches_value = reaches_value(activities);
    let (mut outside, mut forward, mut backward) = (Vec::new(), Vec::new(), Vec::new());
    let mut workspace = None;
    for (place, (statement, activity)) in statements.iter().zip(activities).enumerate() {
        emitter.add_store(statement);
        if activity.all().next().is_none() && matches!(statement.target, Target::Let { .. }) {
            outside.push((in_sequence(statement, private)?, Vec::new()));
            continue;
        }
        let names = Names::new(statement, &mut emitter.namer);
        let prologue = Prologue { statement, names, private, on_fault: OnFault::Panic };
        let (borrows, scalars, inner) = emitter.borrows(&prologue, activity);
        outside.push((scalars, borrows));
        let passes = emitter.passes(&prologue, activity, reaches_value[place])?;
        forward.extend([inner, passes.0]);
        backward.insert(0, passes.1);
        workspace = workspace.or(statement.resources.workspace.as_ref());
    }
    let (value, gradients) = (&emitter.stores[statements.len() - 1].value, &emitter.gradients);
    let body = code!(#(#forward)* #(#backward)* (#value, #(#gradients),*));
    let workspace = workspace.map(|rust| quote_spanned!(at(rust.span())=> .workspace(#rust)));
    let shared = (Ident::new("shared_cx", proc_macro2::Span::mixed_site()), code!(#private::resources() #workspace));
    let mut code = scope(&[shared], Some(private), body);
    for (before, borrows) in outside.into_iter().rev() {
        let inner = if borrows.is_empty() { code } else { scope(&borrows, None, code) };
        code = code!({ #before let results = #inner; results });
    }
    Ok(code!({ use #private::methods::*; #code }))
}

/// Whether the closed expression depends on each statement. Only those need backward steps.
fn reaches_value(activities: &[Activity]) -> Vec<bool> {
    let mut reaches = vec![false; activities.len()];
    for (place, activity) in activities.iter().enumerate().rev() {
        reaches[place] |= place + 1 == activities.len();
        for active in activity.all() {
            if let Active::Let(earlier) = active {
                reaches[earlier] |= reaches[place];
            }
        }
    }
    reaches
}

/// The variables that hold a statement's result, and that result's adjoint.
struct Store {
    value: Ident,
    adjoint: Ident,
}

struct Emitter {
    namer: Namer,
    /// One for each variable.
    gradients: Vec<Ident>,
    /// Which gradients wait for their variable's first use, which gives their type and extents.
    unallocated: Vec<bool>,
    /// One for each statement so far.
    stores: Vec<Store>,
    /// The number of slots so far. Each has its own shelf, since all are held at once.
    slots: u16,
}

impl Emitter {
    fn add_store(&mut self, statement: &Statement) {
        let word = match &statement.target {
            Target::Let { name, .. } => crate::rust::unraw(name),
            _ => String::new(),
        };
        let [value, adjoint] = ["value", "adjoint"].map(|prefix| self.namer.fresh(prefix, &word, statement.span));
        self.stores.push(Store { value, adjoint });
    }

    /// The user's expressions to borrow, the user's scalars to evaluate before those, and the
    /// code that reads earlier `let`s in place of the rest.
    fn borrows(
        &self,
        prologue: &Prologue<'_>,
        activity: &Activity,
    ) -> (Vec<(Ident, TokenStream)>, TokenStream, TokenStream) {
        let store = |active: Option<Active>| match active? {
            Active::Let(statement) => Some(&self.stores[statement].value),
            Active::Variable(_) => None,
        };
        let (mut borrows, mut inner) = (Vec::new(), TokenStream::new());
        for ((name, borrow), &active) in prologue.operand_borrows().into_iter().zip(&activity.operands) {
            match store(active) {
                Some(value) => inner.extend(code!(let #name = #value.as_einsmith_operand().as_einsmith_operand();)),
                None => borrows.push((name, borrow)),
            }
        }
        for (name, &active) in prologue.names.scalars.iter().zip(&activity.scalars) {
            inner.extend(
                store(active).map(|value| quote_spanned!(name.span()=> let #name = #value.as_einsmith_scalar();)),
            );
        }
        let statement = prologue.statement;
        if let Target::Let { named_type: Some(named), .. } = &statement.target {
            borrows.push((prologue.names.destination.clone(), prologue.named_type(named).1));
        }
        let backend = statement.resources.backend.as_ref();
        let resources = &prologue.names.executor;
        borrows.extend(backend.map(|rust| (resources.clone(), code!(#rust))));
        let (serial, backend) =
            (statement.resources.serial.then(|| code!(.serial())), backend.map(|_| code!(.backend(#resources))));
        inner.extend(code!(let #resources = shared_cx #serial #backend;));
        (borrows, prologue.evaluate_scalars_where(|scalar| store(activity.scalars[scalar]).is_none()), inner)
    }

    /// The forward and the backward code of the last statement that was added.
    fn passes(
        &mut self,
        prologue: &Prologue<'_>,
        activity: &Activity,
        reaches_value: bool,
    ) -> Result<(TokenStream, TokenStream)> {
        let (statement, names) = (prologue.statement, &prologue.names);
        let (mut program, regions) = lower::statement(statement, Purpose::Gradient)?;
        let names_type = matches!(statement.target, Target::Let { named_type: Some(_), .. });
        let named = names_type.then_some(&names.destination);
        let element = prologue.find_elements(&program, named);
        let differentiation = Differentiation {
            activity: &|variable| activity.of(variable).is_some(),
            repeats: &|operand| lower::may_repeat(&statement.operands[operand].axes),
            place: statement.span,
        };
        let backward = einsmith_plan::steps::backward(&mut program, differentiation);
        let backward = if reaches_value { backward } else { Vec::new() };
        let slots = Slots::for_gradient(&program.steps, &backward, &mut self.slots);

        let (result_types, gradients) = self.allocate_gradients(prologue, activity);
        let (seen, merge) = (&mut prologue.nothing_seen(), prologue.merge_all_axes(None));
        let (operands, inferred) = (prologue.check_operands(seen), prologue.infer_extents(named, seen));
        let (stores, values) = (self.allocate_stores(prologue, &program), prologue.bind_values());
        let Store { value, adjoint } = self.stores.last().expect("its own store");
        let (destination, rank) = (&names.destination, statement.left.len());

        let steps = Steps::with_slots(prologue, &program.tensors, &regions, &program.steps, slots.clone());
        let (kept, forward) = (steps.declare_slots(&program.steps), steps.emit(&program.steps));
        let open = |access, array: &Ident| {
            if !statement.is_all_axes(&statement.left) {
                let borrowed = if access == Access::Write { code!(&mut #array) } else { code!(&#array) };
                return prologue.open(access, destination, &borrowed, rank, "");
            }
            let (axes, borrow) = (
                &names.all_axes,
                if access == Access::Write { code!(as_einsmith_destination) } else { code!(as_einsmith_operand) },
            );
            let open = prologue.open(
                access,
                destination,
                &if access == Access::Write { code!(&mut merged) } else { code!(&merged) },
                rank,
                "",
            );
            code!(let mut whole = #array.#borrow(); let mut merged = #axes.merged(whole.#borrow()); #open)
        };
        let (write, bind) = (open(Access::Write, value), prologue.bind_destination(&program, None));
        let (executor, pick) = (&names.executor, prologue.pick_executor(None));
        let forward = code!(#result_types #merge #operands #inferred #pick #element #gradients #stores #values #kept { #write #bind #forward });

        let gradient_of = |variable: Variable| match activity.of(variable).expect("only a variable has a gradient") {
            Active::Variable(place) => self.gradients[place].clone(),
            Active::Let(statement) => self.stores[statement].adjoint.clone(),
        };
        let mut steps = Steps::with_slots(prologue, &program.tensors, &regions, &backward, slots);
        steps.gradient_of = Some(&gradient_of);
        let (scratch, backward) = (steps.declare_slots(&backward), steps.emit(&backward));
        let open = open(Access::Read, adjoint);
        Ok((forward, code!({ #open #bind let mut spare_slot = Executor::slot(&#executor, 0); #scratch #backward })))
    }

    /// Zeros for each variable that occurs for the first time: the code that goes before its
    /// operand is opened, and the code that goes after.
    fn allocate_gradients(&mut self, prologue: &Prologue<'_>, activity: &Activity) -> (TokenStream, TokenStream) {
        let (mut before, mut after) = (TokenStream::new(), TokenStream::new());
        let axes = prologue.statement.operands.iter().map(|operand| Some(&operand.axes));
        let operands = prologue.names.operands.iter().zip(axes).zip(&activity.operands);
        let scalars = prologue.names.scalars.iter().map(|name| (name, None)).zip(&activity.scalars);
        for ((name, axes), active) in operands.chain(scalars) {
            let Some(Active::Variable(place)) = *active else { continue };
            if !std::mem::take(&mut self.unallocated[place]) {
                continue;
            }
            let gradient = &self.gradients[place];
            let Some(axes) = axes else {
                after.extend(code!(let mut #gradient = element_of(&#name).zero();));
                continue;
            };
            if prologue.statement.is_all_axes(axes) {
                let new = prologue.unwrap(quote_spanned!(gradient.span()=> zeros_like(#gradient, element_of(&#name))));
                before.extend(code!(let #gradient = #name;));
                after.extend(code!(let mut #gradient = #new;));
                continue;
            }
            let rank = axes.len();
            let axes: Vec<_> = (0..rank).map(Literal::usize_unsuffixed).collect();
            let labels: Vec<_> = axes.iter().map(|axis| code!(label::<#axis, _>(#name.extents.#axis))).collect();
            let (executor, labels, rank) = (&prologue.names.executor, tuple(&labels), Literal::usize_unsuffixed(rank));
            let new = prologue.unwrap(quote_spanned! {gradient.span()=>
                Allocate::new_array(&#executor, #gradient.result_type(&#executor, element_of(&#name), Rank::<#rank>, #labels), #labels)
            });
            before.extend(code!(let #gradient = operand_types(#name);));
            after.extend(code!(let mut #gradient = #new;));
        }
        (before, after)
    }

    /// The value and the adjoint of the last statement: zeros, but one for the closed expression's adjoint.
    fn allocate_stores(&mut self, prologue: &Prologue<'_>, program: &Program) -> TokenStream {
        let (statement, element, executor) =
            (prologue.statement, prologue.result_element(program), &prologue.names.executor);
        let Store { value, adjoint } = self.stores.last().expect("its own store");
        if matches!(statement.target, Target::Value { .. }) {
            return code!(let mut #value = #element.zero(); let #adjoint = one(#element).get(););
        }
        if statement.left.is_empty() {
            return code!(let (mut #value, mut #adjoint) = (#element.zero(), #element.zero()););
        }
        if statement.is_all_axes(&statement.left) {
            let new = prologue.unwrap(code!(zeros_like(first_array, #element)));
            return code!(let (mut #value, mut #adjoint) = (#new, #new););
        }
        // Each axis has a label of its own here, since a diagonal needs room for the rest too.
        let labels = tuple(prologue.result_axes().into_iter().enumerate().map(|(axis, label)| {
            let axis = Literal::usize_unsuffixed(axis);
            code!(#label.numbered::<#axis>())
        }));
        let (names, slots) = ([value, adjoint], [self.slots, self.slots + 1]);
        self.slots += 2;
        code! {#(
            let mut slot = Executor::slot(&#executor, #slots);
            let mut #names = Zeros::zeros(&#executor, slot.temporary(#labels), plain(#element));
        )*}
    }
}
