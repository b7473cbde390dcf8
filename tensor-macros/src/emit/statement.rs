//! One statement as one block expression.

use super::elements::may_be_real;
use super::factorisation::{factorise, part};
use super::names::{Namer, Names, at};
use super::prologue::{Access, OnFault, Prologue, Seen};
use super::reservation::reservation;
use super::steps::Steps;
use super::{list, scope, tuple};
use crate::ast::{Assignment, Factorisation, Target};
use crate::checked::{Array, Statement, labels_of};
use crate::lower::{self, Purpose};
use crate::program::Program;
use crate::rust::Rust;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote_spanned;
use syn::Result;

/// A block whose value is what the statement makes, if anything.
pub(super) fn block(statement: &Statement, private: &TokenStream, on_fault: OnFault) -> Result<TokenStream> {
    let (program, regions) = &lower::statement(statement, Purpose::Value)?;
    let prologue = &Prologue { statement, names: Names::new(statement, &mut Namer::default()), private, on_fault };
    let emitter = Emitter { prologue, program, steps: Steps::new(prologue, &program.tensors, regions, &program.steps) };
    let body = match &statement.target {
        Target::Existing(place, assignment) if statement.overlaps() => emitter.overlapping(place, *assignment),
        Target::Existing(place, _) => emitter.existing(place),
        _ => emitter.making(code!(), &code!(false), |result| result),
    };
    let scalars = prologue.evaluate_scalars();
    Ok(code! {{
        use #private::methods::*;
        #scalars
        #body
    }})
}

pub(super) struct Emitter<'a> {
    pub prologue: &'a Prologue<'a>,
    pub program: &'a Program,
    pub steps: Steps<'a>,
}

impl Emitter<'_> {
    fn borrow_destination(&self, place: &Rust) -> (Ident, TokenStream) {
        (
            self.prologue.names.destination.clone(),
            quote_spanned!(at(place.span())=> #place.as_einsmith_destination().as_einsmith_destination()),
        )
    }

    fn open_destination(&self, array: &TokenStream) -> TokenStream {
        self.prologue.open(Access::Write, Array::Destination, array)
    }

    fn check_destination(&self, seen: &mut Seen) -> TokenStream {
        let prologue = self.prologue;
        prologue.check_extents(
            &prologue.names.destination,
            &prologue.statement.left,
            &prologue.destination_spelling(),
            seen,
        )
    }

    fn bind_and_run(&self) -> TokenStream {
        let values = self.prologue.bind_values();
        let destination =
            self.prologue.bind_destination(self.program, self.steps.shares_destination.then_some(Access::Write));
        let (slots, steps) = (self.steps.declare_slots(&self.program.steps), self.steps.emit(&self.program.steps));
        let reservation =
            reservation(&self.steps, self.program, matches!(self.prologue.statement.target, Target::Existing(..)));
        let commit = self.prologue.commit(&self.steps.writable(self.program.destination));
        code!(#values #destination #slots #reservation #steps #commit)
    }

    fn existing(&self, place: &Rust) -> TokenStream {
        let prologue = self.prologue;
        let (destination, seen) = (&prologue.names.destination, &mut prologue.nothing_seen());
        let open = self.open_destination(&code!(#destination));
        let (operands, checks) = (prologue.check_operands(seen), self.check_destination(seen));
        let (merge, inferred) = (prologue.merge_all_axes(Some(Access::Write)), prologue.infer_extents(None, seen));
        let (element, run) = (prologue.find_elements(self.program, Some(destination)), self.bind_and_run());
        let borrows = [prologue.operand_borrows(), vec![self.borrow_destination(place), prologue.resources()]].concat();
        let executor = prologue.pick_executor(Some(destination));
        scope(&borrows, Some(prologue.private), code!(#merge #open #operands #checks #inferred #executor #element #run))
    }

    /// Evaluates the right side into a temporary, ends its borrows, and only then borrows the destination.
    fn overlapping(&self, place: &Rust, assignment: Assignment) -> TokenStream {
        let (prologue, program) = (self.prologue, self.program);
        let (names, private, seen) = (&prologue.names, prologue.private, &mut prologue.nothing_seen());
        let (destination, element, executor) = (&names.destination, &names.elements[0], &names.executor);
        let (aside, carried) =
            (self.steps.temporary(program.result), prologue.tuple(&program.tensors[program.result].labels));

        let (merge, operands, inferred) =
            (prologue.merge_all_axes(None), prologue.check_operands(seen), prologue.infer_extents(None, seen));
        let (find_element, result) = (prologue.find_elements(program, None), prologue.result_element(program));
        let (values, steps) = (prologue.bind_values(), self.steps.emit(&program.steps));
        let (pick, (slots, slot_values)) = (prologue.pick_executor(None), self.steps.slots_for(&program.steps));
        let reservation = reservation(&self.steps, program, false);
        let right = code! {
            #merge #operands #inferred #pick #find_element #values #(#slots = #slot_values;)* #reservation #steps
            (#aside.finish().stored(), #executor, #result, #carried)
        };
        let right = scope(&prologue.operand_borrows(), Some(private), right);

        let (open, checks) = (self.open_destination(&code!(#destination)), self.check_destination(seen));
        let (bind, labels) =
            (prologue.bind_destination(program, None), prologue.tuple(&labels_of(&prologue.statement.left)));
        let modify = |method: TokenStream, algebra| {
            let text = format!("{method}(old, x0)");
            code!(Modify::modify(&#executor, &mut #destination, Cheap(#labels), #aside, (&#algebra, Text(#text, ())), #[inline(always)] |_, (old, new)| old.#method(new));)
        };
        let write = match assignment {
            Assignment::Overwrite => {
                code!(Permute::permute(&#executor, overwrite(&mut #destination), One, &#aside, #labels);)
            }
            Assignment::Add | Assignment::Subtract(_) => {
                code!(Permute::permute(&#executor, accumulate(&mut #destination), One, &#aside, #labels);)
            }
            Assignment::Multiply => modify(code!(times), code!(Algebra::Product(&[Algebra::Old, Algebra::Read(0)]))),
            Assignment::Divide(span) => modify(quote_spanned!(at(span)=> over), code!(Algebra::Old)),
        };
        let result = may_be_real(program).then(|| code!(let #result = #element;));
        let commit = prologue.commit(&code!(&mut #destination));
        let copy = code! {
            #open #checks #result
            let #element = #element.with(&#destination).promote();
            let #aside = #aside.widen(#element.with(&#aside).form(), #carried);
            #bind #write #commit
        };
        let left = scope(&[self.borrow_destination(place)], Some(private), copy);

        scope(
            &[prologue.resources()],
            None,
            code!(#(let mut #slots;)* let (#aside, #executor, #element, #carried) = #right; #left),
        )
    }

    /// A statement that makes new arrays or numbers. `first` comes once the operands are borrowed, and `last` takes the
    /// expression for what is made. A factorisation can be differentiated if `is_differentiated` holds.
    pub(super) fn making(
        &self,
        first: TokenStream,
        is_differentiated: &TokenStream,
        last: impl FnOnce(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let prologue = self.prologue;
        let mut borrows = prologue.operand_borrows();
        borrows.push(prologue.resources());
        let (body, result) = match &prologue.statement.target {
            Target::Factors(factorisation) => self.factors(factorisation, is_differentiated),
            target => {
                let named = target.named_type().map(|named| prologue.named_type(named));
                let made = self.new_result(named.as_ref().map(|named| &named.0));
                borrows.extend(named);
                made
            }
        };
        let last = last(result);
        scope(&borrows, Some(prologue.private), code!(#first #body #last))
    }

    /// The code, and the tuple of the results.
    fn factors(&self, factorisation: &Factorisation, is_differentiated: &TokenStream) -> (TokenStream, TokenStream) {
        let (prologue, program) = (self.prologue, self.program);
        let (merge, seen) = (prologue.merge_all_axes(None), &mut prologue.nothing_seen());
        let (operands, inferred) = (prologue.check_operands(seen), prologue.infer_extents(None, seen));
        let (pick, element, values) =
            (prologue.pick_executor(None), prologue.find_elements(program, None), prologue.bind_values());
        let (slots, steps) = (self.steps.declare_slots(&program.steps), self.steps.emit(&program.steps));
        let (reservation, call) = (
            reservation(&self.steps, program, false),
            factorise(&self.steps, program, factorisation, is_differentiated),
        );
        (
            code!(#merge #operands #inferred #pick #element #values #slots #reservation #steps let mut factors = #call;),
            tuple(factorisation.results.iter().map(|result| part(prologue, &code!(factors), result.part))),
        )
    }

    /// The code, and the expression for the result. `result_type` stands for the type that it names.
    fn new_result(&self, result_type: Option<&Ident>) -> (TokenStream, TokenStream) {
        let prologue = self.prologue;
        let (statement, seen) = (prologue.statement, &mut prologue.nothing_seen());
        let (element, rank) = (prologue.result_element(self.program), Literal::usize_unsuffixed(statement.left.len()));
        let span = prologue.names.destination.span();
        let operand_types = list(prologue.borrowed_operands().map(|(_, name)| code!(#name)).collect());

        let (merge, operands, inferred) =
            (prologue.merge_all_axes(None), prologue.check_operands(seen), prologue.infer_extents(result_type, seen));
        let find_element = prologue.find_elements(self.program, result_type);
        let (executor, pick) = (&prologue.names.executor, prologue.pick_executor(None));
        let labels = tuple(prologue.result_axes());
        let is_all_axes = statement.is_all_axes(&statement.left);
        // Under any other indices, a step would write only a part.
        let is_blank = !statement.left.is_empty()
            && !statement.needs_window(&statement.left)
            && labels_of(&statement.left).len() == statement.left.len();
        let [blank, finish] = [quote_spanned!(span=> .into_einsmith_blank()), code!(.into_einsmith_result())]
            .map(|call| is_blank.then_some(call));
        let allocate = |result_type| {
            prologue.unwrap(quote_spanned!(span=> Allocate::new_array(&#executor, #result_type #blank, #labels)))
        };
        let (before, new) = match result_type {
            Some(_) => (None, allocate(code!(#result_type))),
            None if statement.is_number => (None, code!(#element.zero())),
            None if is_all_axes => {
                (None, prologue.unwrap(quote_spanned!(span=> Model::blank_like(first_array, #element, #labels))))
            }
            None => (
                Some(if statement.extents.are_typed {
                    code!(let operand_types = operand_types(#operand_types);)
                } else {
                    code!(let operand_types = MixedOperands;)
                }),
                allocate(
                    quote_spanned!(span=> operand_types.result_type(&#executor, #element, Rank::<#rank>, #labels)),
                ),
            ),
        };
        let open = self.open_destination(&quote_spanned!(span=> result.as_einsmith_destination()));
        let checks = result_type
            .map(|_| [self.check_destination(seen), prologue.check_groups(Array::Destination)])
            .into_iter()
            .flatten();
        let run = self.bind_and_run();
        (
            code!(#before #merge #operands #inferred #pick #find_element let mut result = #new; #open #(#checks)* #run),
            code!(result #finish),
        )
    }
}
