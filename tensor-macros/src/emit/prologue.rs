//! What comes before a statement's steps: evaluate, borrow, check, and give the axes their labels.

use super::elements::may_be_real;
use super::indices::Repeats;
use super::names::{Names, at};
use crate::ast::{Role, Target};
use crate::checked::{Alias, Array, Axis, Operand, Statement};
use crate::program::Program;
use einsmith_plan::Label;
use proc_macro2::{Delimiter, Group, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};

/// What a failed run-time check does.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OnFault {
    Panic,
    /// Leaves the labelled block of a `try_tensor!`.
    Return,
}

/// Whether an array is borrowed as an operand or as a destination.
#[derive(Clone, Copy, PartialEq)]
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

impl Seen {
    pub(crate) fn has(&self, label: Label) -> bool {
        self.0[label.0].is_some()
    }
}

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
    pub(crate) fn or_panic(&self, mut checked: TokenStream) -> TokenStream {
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

    /// Copies the scalars and constants, so that no borrow of theirs meets the destination's.
    pub(crate) fn evaluate_scalars(&self) -> TokenStream {
        self.evaluate_scalars_where(|_| true)
    }

    /// As [`Self::evaluate_scalars`], for the scalars whose places are `wanted`.
    pub(crate) fn evaluate_scalars_where(&self, wanted: impl Fn(usize) -> bool) -> TokenStream {
        let scalars = self.statement.scalars.iter().zip(&self.names.scalars).enumerate();
        let scalars = scalars.filter(|(place, _)| wanted(*place)).map(|(_, scalar)| scalar);
        let scalars =
            scalars.map(|((rust, _), name)| quote_spanned!(name.span()=> let #name = #rust.as_einsmith_scalar();));
        let private = self.private;
        let constants =
            self.statement.constants.iter().zip(&self.names.constants).map(|((rust, role), name)| match role {
                Role::Position => code!(let #name: ::core::primitive::usize = #rust;),
                Role::Exponent => code!(let #name: ::core::primitive::i32 = #rust;),
                Role::Offset => quote_spanned!(name.span()=> let #name = #private::offset(#rust);),
                Role::Argument | Role::Truncation => code!(let #name = #rust;),
                Role::Borrowed => code!(let #name = &#rust;),
            });
        scalars.chain(constants).collect()
    }

    /// The operands that have a borrow of their own.
    pub(crate) fn borrowed_operands(&self) -> impl Iterator<Item = (&Operand, &Ident)> {
        self.operands().filter(|(operand, _)| operand.alias != Alias::Same)
    }

    fn operands(&self) -> impl Iterator<Item = (&Operand, &Ident)> {
        self.statement.operands.iter().zip(&self.names.operands)
    }

    /// Each borrowed operand's name, and the expression that borrows it. The second call is for a generic rank.
    pub(crate) fn operand_borrows(&self) -> Vec<(Ident, TokenStream)> {
        let borrow = |(operand, name): (&Operand, &Ident)| {
            let rust = &operand.rust;
            (name.clone(), quote_spanned!(name.span()=> #rust.as_einsmith_operand().as_einsmith_operand()))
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
        let Some(array) = self.borrowed_operands().map(|(_, name)| name).chain(otherwise).next() else {
            return code!(let #executor = Dense::new(#executor););
        };
        let (outline, company, restriction) = (self.outline(), self.company(), self.restriction());
        code!(let #executor = Pick::executor(&#array, #executor, #outline); #company #restriction)
    }

    /// Ends the statement's writes to `destination`, which is a `&mut`.
    pub(crate) fn commit(&self, destination: &TokenStream) -> TokenStream {
        let executor = &self.names.executor;
        let committed = self.unwrap(code!(Commit::commit(&#executor, #destination)));
        code!(#committed;)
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
            Target::Value { .. } | Target::Factors(_) => "the result".to_owned(),
        }
    }

    /// Where `array` stands among the factors.
    pub(crate) fn place(&self, array: Array) -> TokenStream {
        match array {
            Array::Operand(index) => Literal::usize_unsuffixed(self.statement.operands[index].place).to_token_stream(),
            Array::Destination => code!(RESULT),
        }
    }

    /// Reads the extents and strides of `array`, which stands for `own`, into the variable of that, and checks its rank.
    pub(crate) fn open(&self, access: Access, own: Array, array: &TokenStream) -> TokenStream {
        let ((name, spelling), place) = (self.array(own), self.place(own));
        let rank = Literal::usize_unsuffixed(self.statement.axes(own).len());
        let opened = self.unwrap(match access {
            Access::Read => quote_spanned!(name.span()=> Open::operand::<#rank>(#array, #spelling, #place)),
            Access::Write => quote_spanned!(name.span()=> OpenMut::destination::<#rank>(#array, #spelling, #place)),
        });
        code!(let #name = #opened;)
    }

    /// Opens the operands, checks their positions, and finds and compares the extents of their labels.
    pub(crate) fn check_operands(&self, seen: &mut Seen) -> TokenStream {
        let mut code = self.given_extents(seen);
        for (index, (operand, name)) in self.operands().enumerate() {
            let (spelling, own) = (operand.rust.spelling(), Array::Operand(index));
            let shared = self.share_destination(Access::Read, own);
            code.extend(match operand.alias {
                Alias::Same => code!(let #name = #shared;),
                _ => self.open(Access::Read, own, &code!(#name)),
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
                let (position, place) = (&self.names.constants[*index], Literal::usize_unsuffixed(place));
                let fixed = unwrap(code!(#array.at(#position, &(#spelling, #place))));
                array = code!((#fixed));
            }
        }
        array
    }

    /// Gives `label` its extent, or compares that with `extent`, which is at `site`.
    pub(crate) fn give(
        &self,
        label: Label,
        span: Span,
        extent: &TokenStream,
        site: TokenStream,
        seen: &mut Seen,
    ) -> TokenStream {
        let name = &self.names.labels[label.0];
        let value = match &seen.0[label.0] {
            Some(first) => {
                let (receiver, text) = (Ident::new(&name.to_string(), at(span)), self.statement.labels[label.0].text());
                self.unwrap(quote_spanned!(at(span)=> #receiver.agree(#extent, &(#text, #first, #site))))
            }
            None => {
                seen.0[label.0] = Some(site);
                let number = Literal::usize_unsuffixed(label.0);
                code!(label::<#number, _>(#extent))
            }
        };
        code!(let #name = #value;)
    }

    /// Gives each label the extent of its first axis, and compares every later axis with that.
    pub(crate) fn check_extents(&self, array: &Ident, axes: &[Axis], spelling: &str, seen: &mut Seen) -> TokenStream {
        let extent_name = |place: usize| match axes[place] {
            Axis::Label(_, span) | Axis::Range(.., span) => Ident::new(&format!("axis_{place}"), at(span)),
            _ => Ident::new("_", Span::mixed_site()),
        };
        // A pattern, unlike a field, works before inference knows the rank, as in `a.slice(s![.., 0])`.
        let pattern = super::tuple((0..axes.len()).map(extent_name));
        let mut code = code!(let #pattern = #array.extents;);
        for (place, axis) in axes.iter().enumerate() {
            let (&Axis::Label(label, span) | &Axis::Range(label, _, span)) = axis else { continue };
            let (extent, place) = (extent_name(place), Literal::usize_unsuffixed(place));
            let site = code!((#spelling, #place));
            if let Axis::Range(_, range, _) = axis {
                let range = &self.names.constants[*range];
                let checked = self.unwrap(quote_spanned!(range.span()=> range_of(#range, #extent, &#site)));
                code.extend(code!(let (#range, #extent) = #checked;));
            }
            code.extend(self.give(label, span, &code!(#extent), site, seen));
        }
        code
    }

    /// Turns the operands into labelled views, and the scalars into numbers. An operand that is the destination turns
    /// into its form.
    pub(crate) fn bind_values(&self) -> TokenStream {
        let operands = self.operands().enumerate().map(|(index, (operand, name))| {
            let element = &self.names.elements[operand.region.0];
            let form = quote_spanned!(name.span()=> #element.with(&#name).form());
            let view = self.labelled(&code!(#name), &form, Array::Operand(index), Repeats::Harmlessly, |checked| {
                self.unwrap(checked)
            });
            match operand.alias {
                Alias::Same if self.statement.needs_window(&operand.axes) => code!(let _ = #view; let #name = #form;),
                Alias::Same => code!(let #name = #form;),
                _ => code!(let #name = #view;),
            }
        });
        let scalars = self.statement.scalars.iter().zip(&self.names.scalars).map(|((_, region), name)| {
            let element = &self.names.elements[region.0];
            quote_spanned!(name.span()=> let #name = #name.number(#element.with(&#name).form());)
        });
        operands.chain(scalars).collect()
    }

    /// Checks the destination's indices, and gives it its labels, unless each step borrows it anew by `shared`.
    pub(crate) fn bind_destination(&self, program: &Program, shared: Option<Access>) -> TokenStream {
        let (element, name, axes) = (&self.names.elements[0], &self.names.destination, &self.statement.left);
        let form = if may_be_real(program) {
            let result = &self.names.result_element;
            quote_spanned!(name.span()=> (#result.with(&#name).promote().with(&#name).destination_form(), #element.with(&#name).form()).1)
        } else {
            quote_spanned!(name.span()=> #element.with(&#name).destination_form())
        };
        let view = |array| {
            let fixed = self.fix_positions(array, axes, &self.destination_spelling(), |checked| self.unwrap(checked));
            self.labelled(&fixed, &code!(form), Array::Destination, self.destination_repeats(), |checked| {
                self.unwrap(checked)
            })
        };
        let Some(access) = shared else {
            let view = view(code!(#name));
            return code!(let form = #form; let mut #name = #view;);
        };
        let has_checks = self.statement.needs_window(axes) || axes.iter().any(|axis| matches!(axis, Axis::Position(_)));
        let checked = has_checks.then(|| view(self.share_destination(access, Array::Destination))).into_iter();
        code!(let (form, mut #name) = (#form, #name); #(let _ = #checked;)*)
    }

    /// The opened destination, borrowed as `array`.
    fn share_destination(&self, access: Access, array: Array) -> TokenStream {
        let (name, place) = (&self.names.destination, self.place(array));
        if access == Access::Write { code!(#name.write()) } else { code!(#name.read(#place)) }
    }

    /// The destination, borrowed for one step: as itself, or as an operand. Its indices are already checked.
    pub(crate) fn reborrow_destination(&self, access: Access, array: Array) -> TokenStream {
        let opened = self.share_destination(access, array);
        match array {
            Array::Operand(_) => {
                self.relabel(opened, &self.array(array).0.to_token_stream(), array, Repeats::Harmlessly)
            }
            Array::Destination => self.relabel(opened, &code!(form), array, self.destination_repeats()),
        }
    }

    /// An opened array under the indices of `array`, which are already checked.
    pub(crate) fn relabel(
        &self,
        opened: TokenStream,
        form: &TokenStream,
        array: Array,
        repeats: Repeats,
    ) -> TokenStream {
        let fixed = self.fix_positions(opened, self.statement.axes(array), "", |checked| self.or_panic(checked));
        self.labelled(&fixed, form, array, repeats, |checked| self.or_panic(checked))
    }
}
