//! What comes before a statement's steps: evaluate, borrow, check, and give the axes their labels.

use super::names::{Names, at};
use crate::ast::Target;
use crate::checked::{Alias, Axis, Operand, Statement};
use einsmith_plan::Label;
use proc_macro2::{Delimiter, Group, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::quote_spanned;

/// What a failed run-time check does.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OnFault {
    Panic,
    /// Leaves the labelled block of a `try_tensor!`.
    Return,
}

/// Whether an array is borrowed as an operand or as a destination.
#[derive(Clone, Copy)]
pub(crate) enum Access {
    Read,
    Write,
}

pub(crate) struct Prologue<'a> {
    pub statement: &'a Statement,
    pub names: Names,
    /// The path of `einsmith::__private`.
    pub private: &'a TokenStream,
    pub on_fault: OnFault,
}

/// The first site of each label that has one so far, as tokens.
pub(crate) struct Seen(Vec<Option<TokenStream>>);

impl Prologue<'_> {
    pub(crate) fn nothing_seen(&self) -> Seen {
        Seen(vec![None; self.statement.labels.len()])
    }

    /// The value of a `Checked`.
    pub(crate) fn unwrap(&self, checked: TokenStream) -> TokenStream {
        match self.on_fault {
            OnFault::Panic => self.or_panic(checked),
            OnFault::Return => code! {
                match #checked.0 {
                    ::core::result::Result::Ok(value) => value,
                    ::core::result::Result::Err(fault) => break 'statement ::core::result::Result::Err(::core::convert::From::from(fault)),
                }
            },
        }
    }

    /// A panic reports the place of the call only if the call's tokens are the user's.
    fn or_panic(&self, mut checked: TokenStream) -> TokenStream {
        let mut call: [TokenTree; 3] = [
            Punct::new('.', Spacing::Alone).into(),
            Ident::new("or_panic", self.statement.span).into(),
            Group::new(Delimiter::Parenthesis, TokenStream::new()).into(),
        ];
        call.iter_mut().for_each(|token| token.set_span(self.statement.span));
        checked.extend(call);
        checked
    }

    pub(crate) fn tuple(&self, labels: &[Label]) -> TokenStream {
        super::tuple(labels.iter().map(|label| &self.names.labels[label.0]))
    }

    /// Copies the scalars and positions, so that no borrow of theirs meets the destination's.
    pub(crate) fn evaluate_scalars(&self) -> TokenStream {
        self.evaluate_scalars_where(|_| true)
    }

    /// As [`Self::evaluate_scalars`], for the scalars whose places are `wanted`.
    pub(crate) fn evaluate_scalars_where(&self, wanted: impl Fn(usize) -> bool) -> TokenStream {
        let scalars = self.statement.scalars.iter().zip(&self.names.scalars).enumerate();
        let scalars = scalars.filter(|(place, _)| wanted(*place)).map(|(_, scalar)| scalar);
        let scalars = scalars.map(|(rust, name)| quote_spanned!(name.span()=> let #name = #rust.as_einsmith_scalar();));
        let positions = self.statement.positions.iter().zip(&self.names.positions);
        let positions = positions.map(|(rust, name)| code!(let #name: ::core::primitive::usize = #rust;));
        scalars.chain(positions).collect()
    }

    /// The operands that have a borrow of their own.
    pub(crate) fn borrowed_operands(&self) -> impl Iterator<Item = (&Operand, &Ident)> {
        self.operands().filter(|(operand, _)| operand.alias != Alias::Same)
    }

    fn operands(&self) -> impl Iterator<Item = (&Operand, &Ident)> {
        self.statement.operands.iter().zip(&self.names.operands)
    }

    /// Each borrowed operand's name, and the expression that borrows it.
    pub(crate) fn operand_borrows(&self) -> Vec<(Ident, TokenStream)> {
        let borrow = |(operand, name): (&Operand, &Ident)| {
            let rust = &operand.rust;
            (name.clone(), quote_spanned!(name.span()=> #rust.as_einsmith_operand()))
        };
        self.borrowed_operands().map(borrow).collect()
    }

    pub(crate) fn resources(&self) -> (Ident, TokenStream) {
        let (private, resources) = (self.private, &self.statement.resources);
        let serial = resources.serial.then(|| code!(.serial()));
        let workspace = resources.workspace.as_ref().map(|rust| quote_spanned!(at(rust.span())=> .workspace(#rust)));
        let backend = resources.backend.as_ref().map(|rust| quote_spanned!(at(rust.span())=> .backend(#rust)));
        (self.names.executor.clone(), code!(#private::resources() #serial #workspace #backend))
    }

    /// Lets the first operand, or else `otherwise`, pick who runs the steps.
    pub(crate) fn pick_executor(&self, otherwise: Option<&Ident>) -> TokenStream {
        let executor = &self.names.executor;
        match self.borrowed_operands().map(|(_, name)| name).chain(otherwise).next() {
            Some(array) => code!(let #executor = Pick::executor(&#array, #executor);),
            None => code!(let #executor = Dense::new(#executor);),
        }
    }

    /// A name for the type that a new array is given, and the expression that stands for that type.
    pub(crate) fn named_type(&self, named: &TokenStream) -> (Ident, TokenStream) {
        let span = at(named.clone().into_iter().next().map_or(self.statement.span, |first| first.span()));
        let (private, rank) = (self.private, Literal::usize_unsuffixed(self.statement.left.len()));
        (Ident::new("result_type", span), quote_spanned!(span=> #private::named_type::<#named, #rank>().checked()))
    }

    /// The destination as messages spell it.
    pub(crate) fn destination_spelling(&self) -> String {
        match &self.statement.target {
            Target::Existing(place, _) => place.spelling(),
            Target::Let { name, .. } => crate::rust::unraw(name),
            Target::Value { .. } => "the result".to_owned(),
        }
    }

    /// Reads the extents and strides of `array` into `name`, and checks its rank.
    pub(crate) fn open(
        &self,
        access: Access,
        name: &Ident,
        array: &TokenStream,
        rank: usize,
        spelling: &str,
    ) -> TokenStream {
        let rank = Literal::usize_unsuffixed(rank);
        let opened = self.unwrap(match access {
            Access::Read => quote_spanned!(name.span()=> Open::operand::<#rank>(#array, #spelling)),
            Access::Write => quote_spanned!(name.span()=> OpenMut::destination::<#rank>(#array, #spelling)),
        });
        code!(let #name = #opened;)
    }

    /// Opens the operands, checks their positions, and finds and compares the extents of their labels.
    pub(crate) fn check_operands(&self, seen: &mut Seen) -> TokenStream {
        let mut code = TokenStream::new();
        for (operand, name) in self.operands() {
            let (spelling, destination) = (operand.rust.spelling(), &self.names.destination);
            code.extend(match operand.alias {
                Alias::Same => code!(let #name = #destination.read();),
                _ => self.open(Access::Read, name, &code!(#name), operand.axes.len(), &spelling),
            });
            if operand.axes.iter().any(|axis| matches!(axis, Axis::Position(_))) {
                let fixed = self.fix_positions(code!(#name), &operand.axes, &spelling, |checked| self.unwrap(checked));
                code.extend(code!(let #name = #fixed;));
            }
        }
        code.extend(
            self.operands()
                .map(|(operand, name)| self.check_extents(name, &operand.axes, &operand.rust.spelling(), seen)),
        );
        code
    }

    fn fix_positions(
        &self,
        mut array: TokenStream,
        axes: &[Axis],
        spelling: &str,
        unwrap: impl Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        for (place, axis) in axes.iter().enumerate() {
            if let Axis::Position(index) = axis {
                let (position, place) = (&self.names.positions[*index], Literal::usize_unsuffixed(place));
                let fixed = unwrap(code!(#array.at(#position, &(#spelling, #place))));
                array = code!((#fixed));
            }
        }
        array
    }

    /// Gives each label the extent of its first axis, and compares every later axis with that.
    pub(crate) fn check_extents(&self, array: &Ident, axes: &[Axis], spelling: &str, seen: &mut Seen) -> TokenStream {
        let extent_name = |place: usize| match axes[place] {
            Axis::Label(_, span) => Ident::new(&format!("axis_{place}"), at(span)),
            Axis::Position(_) => Ident::new("_", Span::mixed_site()),
        };
        // A pattern, unlike a field, works before inference knows the rank, as in `a.slice(s![.., 0])`.
        let pattern = super::tuple((0..axes.len()).map(extent_name));
        let mut code = code!(let #pattern = #array.extents;);
        for (place, axis) in axes.iter().enumerate() {
            let &Axis::Label(label, span) = axis else { continue };
            let (name, extent) = (&self.names.labels[label.0], extent_name(place));
            let (receiver, place) = (Ident::new(&name.to_string(), at(span)), Literal::usize_unsuffixed(place));
            let site = code!((#spelling, #place));
            let value = match &seen.0[label.0] {
                Some(first) => {
                    let text = &self.statement.labels[label.0].spelling;
                    self.unwrap(quote_spanned!(at(span)=> #receiver.agree(#extent, &(#text, #first, #site))))
                }
                None => {
                    seen.0[label.0] = Some(site);
                    let number = Literal::usize_unsuffixed(label.0);
                    code!(label::<#number, _>(#extent))
                }
            };
            code.extend(code!(let #name = #value;));
        }
        code
    }

    /// Finds the element type from the operands, the scalars and `last`.
    pub(crate) fn find_element(&self, last: Option<&Ident>) -> TokenStream {
        let element = &self.names.element;
        let mut values = self.borrowed_operands().map(|(_, name)| name).chain(&self.names.scalars).chain(last);
        let first = values.next().map_or(code!(LITERALS), |first| code!(element_of(&#first)));
        let values: Vec<_> = values.collect();
        // Short chains, since the compiler recurses along each.
        let mut code = TokenStream::new();
        let mut receiver = first;
        for chain in values.chunks(16).chain(values.is_empty().then_some(&[][..])) {
            code.extend(code!(let #element = #receiver #(.with(&#chain).promote())*;));
            receiver = code!(#element);
        }
        code
    }

    /// The labels of `axes`, with positions marked.
    fn axis_labels(&self, axes: &[Axis]) -> TokenStream {
        super::tuple(axes.iter().map(|axis| match axis {
            Axis::Label(label, _) => self.names.labels[label.0].clone(),
            Axis::Position(_) => Ident::new("POSITION", Span::mixed_site()),
        }))
    }

    /// Turns the operands into labelled views, and the scalars into numbers.
    pub(crate) fn bind_values(&self) -> TokenStream {
        let element = &self.names.element;
        let operands = self.borrowed_operands().map(|(operand, name)| {
            let labels = self.axis_labels(&operand.axes);
            quote_spanned!(name.span()=> let #name = #name.labelled(#element.with(&#name).form(), #labels);)
        });
        let scalars = self.names.scalars.iter();
        let scalars =
            scalars.map(|name| quote_spanned!(name.span()=> let #name = #name.number(#element.with(&#name).form());));
        operands.chain(scalars).collect()
    }

    /// Checks the destination's positions, and gives it its labels unless each step borrows it anew.
    pub(crate) fn bind_destination(&self, is_shared: bool) -> TokenStream {
        let (element, name, axes) = (&self.names.element, &self.names.destination, &self.statement.left);
        let spelling = self.destination_spelling();
        let form = quote_spanned!(name.span()=> #element.with(&#name).destination_form());
        let fix = |array| self.fix_positions(array, axes, &spelling, |checked| self.unwrap(checked));
        if is_shared {
            let checked = axes.iter().any(|axis| matches!(axis, Axis::Position(_))).then(|| fix(code!(#name.read())));
            let checked = checked.into_iter();
            code!(let (form, mut #name) = (#form, #name); #(let _ = #checked;)*)
        } else {
            let (fixed, labels) = (fix(code!(#name)), self.axis_labels(axes));
            code!(let form = #form; let mut #name = #fixed.labelled(form, #labels);)
        }
    }

    /// The destination under `axes`, borrowed for one step by `method`. Its positions are already checked.
    pub(crate) fn reborrow_destination(&self, method: TokenStream, axes: &[Axis]) -> TokenStream {
        let name = &self.names.destination;
        self.relabel(code!(#name.#method()), &code!(form), axes)
    }

    /// An opened array as a view with `axes`, whose positions are already checked.
    pub(crate) fn relabel(&self, array: TokenStream, form: &TokenStream, axes: &[Axis]) -> TokenStream {
        let (fixed, labels) =
            (self.fix_positions(array, axes, "", |checked| self.or_panic(checked)), self.axis_labels(axes));
        code!(#fixed.labelled(#form, #labels))
    }
}
