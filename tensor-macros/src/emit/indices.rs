//! The views that indices stand for.

use super::prologue::{Access, Prologue};
use super::{list, tuple};
use crate::ast::{Assignment, Ends, Target};
use crate::checked::{Affine, Array, Axis, labels_of};
use einsmith_plan::Label;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote_spanned};

/// Whether a view may name one element twice.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Repeats {
    /// It is read.
    Harmlessly,
    /// Steps add to it.
    AddingUp,
    Never,
}

fn saturating_sum(terms: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    terms
        .into_iter()
        .reduce(|sum, term| code!(::core::primitive::isize::saturating_add(#sum, #term)))
        .unwrap_or(code!(0))
}

/// The labels on each axis, if some axes are groups and the others labels.
fn grouping(axes: &[Axis]) -> Option<TokenStream> {
    let each = axes.iter().map(|axis| {
        let labels = axis.labels().into_iter().map(|label| Literal::usize_unsuffixed(label.0));
        code!(&[#(#labels),*])
    });
    let is_grouped = axes.iter().any(|axis| matches!(axis, Axis::Group(_)))
        && axes.iter().all(|axis| matches!(axis, Axis::Label(..) | Axis::Group(_)));
    is_grouped.then(|| code!(&[#(#each),*]))
}

impl Prologue<'_> {
    pub(crate) fn array(&self, array: Array) -> (&Ident, String) {
        match array {
            Array::Operand(index) => (&self.names.operands[index], self.statement.operands[index].rust.spelling()),
            Array::Destination => (&self.names.destination, self.destination_spelling()),
        }
    }

    pub(super) fn extents_of(&self, labels: impl IntoIterator<Item = Label>) -> TokenStream {
        let labels = labels.into_iter().map(|label| &self.names.labels[label.0]);
        code!(&[#(#labels.extent()),*])
    }

    /// The first value of a label that `#[interior]` narrows.
    pub(crate) fn interior_start(&self, label: Label) -> Option<TokenStream> {
        let name = &self.names.labels[label.0];
        let first = format_ident!("first_{name}", span = name.span());
        self.statement.extents.interior.iter().any(|interior| interior.0 == label).then(|| code!(#first))
    }

    /// What an index multiplies a label by, or else adds.
    pub(super) fn coefficient(&self, affine: &Affine, label: Option<Label>) -> TokenStream {
        saturating_sum(affine.terms.iter().filter(|term| term.label == label).map(|term| {
            let factor = Literal::i32_unsuffixed(term.factor);
            match term.constant.map(|constant| &self.names.constants[constant]) {
                Some(constant) if term.factor == 1 => code!(#constant),
                Some(constant) => code!(#constant.saturating_mul(#factor)),
                None => code!(#factor),
            }
        }))
    }

    /// How far an axis moves with `label`.
    fn step(&self, axis: &Axis, label: Label) -> TokenStream {
        match axis {
            _ if !axis.labels().contains(&label) => code!(0),
            Axis::Affine(_, affine) => self.coefficient(affine, Some(label)),
            Axis::Group(group) => {
                let faster = self.extents_of(group.iter().copied().skip_while(|&own| own != label).skip(1));
                code!(offset(merged_extent(#faster)))
            }
            _ => code!(1),
        }
    }

    fn index(&self, axis: &Axis, labels: &[Label], repeats: Repeats) -> TokenStream {
        let (kind, first) = match axis {
            Axis::Gather(..) => return code!(Index::Gathered),
            Axis::Range(_, range, _) => {
                (code!(Affine), Some(quote::ToTokens::to_token_stream(&self.names.constants[*range])))
            }
            Axis::Affine(ends, affine) => {
                let kind = match (ends, repeats) {
                    (Ends::Error, _) => code!(Affine),
                    (Ends::Wrap, Repeats::Never) => code!(WrapOnce),
                    (Ends::Wrap, _) => code!(Wrap),
                    (Ends::Pad, _) => code!(Pad),
                };
                (kind, Some(self.coefficient(affine, None)))
            }
            _ => (code!(Affine), None),
        };
        let shifts = axis.labels().into_iter().filter_map(|label| {
            let (start, step) = (self.interior_start(label)?, self.step(axis, label));
            Some(code!(offset(#start).saturating_mul(#step)))
        });
        let (first, steps) =
            (saturating_sum(first.into_iter().chain(shifts)), labels.iter().map(|&label| self.step(axis, label)));
        code!(Index::#kind(#first, [#(#steps),*]))
    }

    /// How the destination's view may repeat.
    pub(crate) fn destination_repeats(&self) -> Repeats {
        let adds = matches!(self.statement.target, Target::Existing(_, Assignment::Add | Assignment::Subtract(_)));
        if adds && self.statement.scatters() { Repeats::AddingUp } else { Repeats::Never }
    }

    /// Whether `axes` make more than a view.
    pub(crate) fn is_indexed(axes: &[Axis], repeats: Repeats) -> bool {
        repeats == Repeats::AddingUp || axes.iter().any(|axis| !axis.is_view())
    }

    /// An opened array, whose positions are fixed, under its labels. `unwrap` takes the checks of its indices.
    pub(crate) fn labelled(
        &self,
        opened: &TokenStream,
        form: &TokenStream,
        array: Array,
        repeats: Repeats,
        unwrap: impl Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let (axes, (name, spelling)) = (self.statement.axes(array), self.array(array));
        if !self.statement.needs_window(axes) {
            let labels = tuple(axes.iter().map(|axis| match axis {
                Axis::Label(label, _) => quote::ToTokens::to_token_stream(&self.names.labels[label.0]),
                _ => code!(POSITION),
            }));
            return quote_spanned!(name.span()=> #opened.labelled(#form, #labels));
        }
        let labels = labels_of(axes);
        let indices = axes.iter().map(|axis| self.index(axis, &labels, repeats));
        let (indices, labels) = (code!(Indices(#spelling, [#(#indices),*])), self.tuple(&labels));
        let checked = if Self::is_indexed(axes, repeats) {
            let edges = Literal::usize_unsuffixed(
                axes.iter().filter(|axis| matches!(axis, Axis::Affine(Ends::Wrap | Ends::Pad, _))).count(),
            );
            let lookups = axes.iter().enumerate().filter_map(|(place, axis)| {
                let Axis::Gather(operand, _) = axis else { return None };
                let (positions, place) = (&self.names.operands[*operand], Literal::usize_unsuffixed(place));
                Some(quote_spanned!(positions.span()=> lookup(#place, #positions.checked_positions())))
            });
            let lookups = list(lookups.collect());
            quote_spanned!(name.span()=> #opened.indexed(#form, #labels, #indices, Edges::<#edges>, #lookups))
        } else if let Some(grouping) = grouping(axes) {
            quote_spanned!(name.span()=> #opened.grouped(#form, #labels, #indices, #grouping))
        } else {
            quote_spanned!(name.span()=> #opened.window(#form, #labels, #indices))
        };
        let view = unwrap(checked);
        code!((#view))
    }

    /// One label for each axis of a new array.
    pub(crate) fn result_axes(&self) -> Vec<TokenStream> {
        let axis = |(place, axis): (usize, &Axis)| match axis {
            Axis::Label(label, _) => quote::ToTokens::to_token_stream(&self.names.labels[label.0]),
            group => {
                let (number, extents) =
                    (Literal::usize_unsuffixed(self.statement.labels.len() + place), self.extents_of(group.labels()));
                let first = &self.names.labels[group.labels()[0].0];
                code!(#first.of_group::<#number>(#extents))
            }
        };
        self.statement.left.iter().enumerate().map(axis).collect()
    }

    /// Replaces each borrowed array under `[..]` by one whose axes are merged. The first of them stays, as `first_array`.
    pub(crate) fn merge_all_axes(&self, destination: Option<Access>) -> TokenStream {
        let operands = self.borrowed_operands().filter(|(operand, _)| self.statement.is_all_axes(&operand.axes));
        let mut arrays: Vec<_> =
            operands.map(|(operand, name)| (name, operand.rust.spelling(), Access::Read)).collect();
        if let Some(access) = destination.filter(|_| self.statement.is_all_axes(&self.statement.left)) {
            arrays.push((&self.names.destination, self.destination_spelling(), access));
        }
        let Some((first, first_spelling, access)) = arrays.first() else { return code!() };
        let (axes, kept) = (&self.names.all_axes, (*access == Access::Read).then(|| code!(let first_array = #first;)));
        let others = arrays[1..].iter().map(|(name, spelling, _)| {
            self.unwrap(quote_spanned!(name.span()=> #axes.and(&*#name, &[#first_spelling, #spelling])))
        });
        let checks = [self.unwrap(quote_spanned!(first.span()=> Merge::all_axes(&*#first)))].into_iter().chain(others);
        let merges = arrays.iter().map(|(name, _, access)| match access {
            Access::Read => code!(let #name = &#axes.merged(#name);),
            Access::Write => code!(let #name = &mut #axes.merged(#name);),
        });
        code!(#kept #(let #axes = #checks;)* #(#merges)*)
    }
}
