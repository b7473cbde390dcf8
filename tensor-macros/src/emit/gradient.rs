//! `grad!`: each statement's steps in order, then their backward steps in reverse.
//!
//! A `let` that depends on no variable is an ordinary statement. The others are never Rust
//! variables: their values and adjoints live in slots, so that only the results are allocated.

use super::backward::Passes;
use super::factorisation::{self, factorise};
use super::matrices::require_linalg;
use super::names::{Namer, Names, at};
use super::prologue::{Access, OnFault, Prologue};
use super::{in_sequence, scope, tuple};
use crate::ast::{Factorisation, Target};
use crate::check::{Active, Activity};
use crate::checked::Statement;
use crate::program::{Program, Variable};
use crate::rust::Rust;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote_spanned};
use std::collections::BTreeSet;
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
    let reaching = reaching_value(activities);
    let (mut outside, mut forward, mut backward) = (Vec::new(), Vec::new(), Vec::new());
    let mut workspace = None;
    for (place, (statement, activity)) in statements.iter().zip(activities).enumerate() {
        emitter.add_stores(statement);
        if activity.all().next().is_none() && !matches!(statement.target, Target::Value { .. }) {
            outside.push((in_sequence(statement, private, OnFault::Panic)?, Vec::new()));
            continue;
        }
        let names = Names::new(statement, &mut emitter.namer);
        let prologue = Prologue { statement, names, private, on_fault: OnFault::Panic };
        let (borrows, scalars, inner) = emitter.borrows(&prologue, activity);
        outside.push((scalars, borrows));
        let passes = emitter.passes(&prologue, activity, |own| reaching.contains(&(place, own)))?;
        forward.extend([inner, passes.0]);
        backward.insert(0, passes.1);
        workspace = workspace.or(statement.resources.workspace.as_ref());
    }
    let (value, gradients) = (&emitter.stores[statements.len() - 1][0].value, &emitter.gradients);
    let body = code!(#(#forward)* #(#backward)* (#value, #(#gradients),*));
    let workspace = workspace.map(|rust| quote_spanned!(at(rust.span())=> .workspace(#rust)));
    let shared = (Ident::new("shared_cx", proc_macro2::Span::mixed_site()), code!(#private::resources() #workspace));
    let mut code = scope(&[shared], Some(private), body);
    for (before, borrows) in outside.into_iter().rev() {
        let inner = if borrows.is_empty() { code } else { scope(&borrows, None, code) };
        code = code!({ #before let results = #inner; results });
    }
    Ok(require_linalg(statements, private, code!({ use #private::methods::*; #code })))
}

/// The results that the closed expression depends on, by statement and place. Only those need backward steps.
fn reaching_value(activities: &[Activity]) -> BTreeSet<(usize, usize)> {
    let mut reaching = BTreeSet::from([(activities.len() - 1, 0)]);
    for (place, activity) in activities.iter().enumerate().rev() {
        if reaching.iter().any(|result| result.0 == place) {
            let earlier = |active| if let Active::Let(statement, own) = active { Some((statement, own)) } else { None };
            reaching.extend(activity.all().filter_map(earlier));
        }
    }
    reaching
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
    /// One for each result of each statement so far.
    stores: Vec<Vec<Store>>,
    /// The number of slots so far. Each has its own shelf, since all are held at once.
    slots: u16,
}

impl Emitter {
    fn add_stores(&mut self, statement: &Statement) {
        let mut words: Vec<_> = statement.target.names().into_iter().map(crate::rust::unraw).collect();
        words.extend(matches!(statement.target, Target::Value { .. }).then(String::new));
        let store = |word: &String| {
            let [value, adjoint] = ["value", "adjoint"].map(|prefix| self.namer.fresh(prefix, word, statement.span));
            Store { value, adjoint }
        };
        let stores = words.iter().map(store).collect();
        self.stores.push(stores);
    }

    /// The user's expressions to borrow, the user's scalars to evaluate before those, and the
    /// code that reads earlier `let`s in place of the rest.
    fn borrows(
        &self,
        prologue: &Prologue<'_>,
        activity: &Activity,
    ) -> (Vec<(Ident, TokenStream)>, TokenStream, TokenStream) {
        let store = |active: Option<Active>| match active? {
            Active::Let(statement, own) => Some(&self.stores[statement][own].value),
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

    /// The forward and the backward code of the last statement that was added. `reaches_value` takes a result's place.
    fn passes(
        &mut self,
        prologue: &Prologue<'_>,
        activity: &Activity,
        reaches_value: impl Fn(usize) -> bool,
    ) -> Result<(TokenStream, TokenStream)> {
        let (statement, names) = (prologue.statement, &prologue.names);
        let passes = Passes::new(statement, &|variable| activity.of(variable).is_some(), &mut self.slots)?;
        let (program, named) = (&passes.program, statement.target.named_type().map(|_| &names.destination));
        let (result_types, gradients) = self.allocate_gradients(prologue, activity);
        let (seen, merge) = (&mut prologue.nothing_seen(), prologue.merge_all_axes(None));
        let (operands, inferred) = (prologue.check_operands(seen), prologue.infer_extents(named, seen));
        let (pick, element) = (prologue.pick_executor(None), prologue.find_elements(program, named));

        let (values, steps) = (prologue.bind_values(), passes.emitter(prologue, &program.steps));
        let (kept, forward) = (steps.declare_slots(&program.steps), steps.emit(&program.steps));
        let is_differentiated = (0..self.own_stores().len()).any(&reaches_value);
        let (forward, open) = if let Target::Factors(factorisation) = &statement.target {
            let call = factorise(&steps, program, factorisation, &code!(#is_differentiated));
            let (stores, adjoint) = self.factors(prologue, factorisation, code!({ #forward #call }), reaches_value);
            let open = prologue.open_as_result(Access::Read, &code!(adjoint));
            (code!(#values #kept #stores), code!(let adjoint = #adjoint; #open))
        } else {
            let (stores, bind) = (self.allocate_stores(prologue, program), prologue.bind_destination(program, None));
            let Store { value, adjoint } = &self.own_stores()[0];
            let write = prologue.open_as_result(Access::Write, &code!(#value));
            let commit = prologue.commit(&steps.writable(program.destination));
            let (executor, private) = (&names.executor, prologue.private);
            let mirror = (!statement.left.is_empty())
                .then(|| code!(#private::if_executors! { Mirror::mirror(&#executor, &mut #adjoint, &#value); }));
            (
                code!(#stores #values #kept { #write #bind #forward #commit } #mirror),
                prologue.open_as_result(Access::Read, &code!(#adjoint)),
            )
        };
        let forward = code!(#result_types #merge #operands #inferred #pick #element #gradients #forward);

        let gradient_of = |variable: Variable| match activity.of(variable).expect("only a variable has a gradient") {
            Active::Variable(place) => self.gradients[place].to_token_stream(),
            Active::Let(statement, own) => self.stores[statement][own].adjoint.to_token_stream(),
        };
        let mut steps = passes.emitter(prologue, &passes.backward);
        steps.gradient_of = Some(&gradient_of);
        let backward = passes.run_backward(&steps);
        Ok((forward, if is_differentiated { code!({ #open #backward }) } else { code!() }))
    }

    fn own_stores(&self) -> &[Store] {
        self.stores.last().expect("its own stores")
    }

    /// The code that stores the results of `call` beside adjoints of zeros, and the expression for the argument's adjoint.
    fn factors(
        &mut self,
        prologue: &Prologue<'_>,
        factorisation: &Factorisation,
        call: TokenStream,
        reaches_value: impl Fn(usize) -> bool,
    ) -> (TokenStream, TokenStream) {
        let factors = self.namer.fresh("factors", "", factorisation.span).to_token_stream();
        let (mut stores, mut adjoints) = (code!(let mut #factors = #call;), Vec::new());
        for (place, (result, Store { value, adjoint })) in
            factorisation.results.iter().zip(self.own_stores()).enumerate()
        {
            let part = factorisation::part(prologue, &factors, result.part);
            stores.extend(code!(let #value = #part;));
            if reaches_value(place) {
                let zeros = prologue.unwrap(code!(Model::zeros_like(array, element_of_array(array))));
                stores.extend(code!(let mut #adjoint = { let array = #value.as_einsmith_operand().as_einsmith_operand(); #zeros };));
                adjoints.push((result.part, code!(::core::option::Option::Some(&#adjoint))));
            }
        }
        (stores, prologue.unwrap(factorisation::adjoint(&factors, &code!(shared_cx), adjoints)))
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
                let new =
                    prologue.unwrap(quote_spanned!(gradient.span()=> Model::zeros_like(#gradient, element_of(&#name))));
                before.extend(code!(let #gradient = #name;));
                after.extend(code!(let mut #gradient = #new;));
                continue;
            }
            let rank = axes.len();
            let axes: Vec<_> = (0..rank).map(Literal::usize_unsuffixed).collect();
            let labels: Vec<_> = axes.iter().map(|axis| code!(label::<#axis, _>(#name.extents.#axis))).collect();
            let (executor, labels, rank) = (&prologue.names.executor, tuple(&labels), Literal::usize_unsuffixed(rank));
            let new = prologue.unwrap(quote_spanned! {gradient.span()=>
                Allocate::new_array(&#executor, ShapedAs(#gradient.result_type(&#executor, element_of(&#name), Rank::<#rank>, #labels), &#name), #labels)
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
        let Store { value, adjoint } = &self.stores[self.stores.len() - 1][0];
        if matches!(statement.target, Target::Value { .. }) {
            return code!(let mut #value = #element.zero(); let #adjoint = one(#element).get(););
        }
        if statement.left.is_empty() {
            return code!(let (mut #value, mut #adjoint) = (#element.zero(), #element.zero()););
        }
        if statement.is_all_axes(&statement.left) {
            let new = prologue.unwrap(code!(Model::store_like(first_array, #element)));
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
