//! The call that factorises a statement's right side, and the one that gives that side its adjoint.

use super::names::at;
use super::prologue::Prologue;
use super::steps::Steps;
use crate::ast::{Factorisation, Method, Part, Role};
use crate::checked::labels_of;
use crate::program::Program;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote_spanned;

/// An expression whose value holds the results, once the steps of `program` have run.
pub(super) fn factorise(
    steps: &Steps<'_>,
    program: &Program,
    factorisation: &Factorisation,
    is_differentiated: &TokenStream,
) -> TokenStream {
    let (prologue, span) = (steps.prologue, at(factorisation.span));
    let (statement, executor) = (prologue.statement, &prologue.names.executor);
    let mut constants = statement.constants.iter().zip(&prologue.names.constants);
    let truncation = constants.find(|(constant, _)| constant.1 == Role::Truncation);
    let truncation = truncation.map(|(_, name)| quote_spanned!(name.span()=> .truncated(#name))).into_iter();
    let method = match factorisation.method {
        Method::Svd => code!(SVD),
        Method::Qr => code!(QR),
        Method::Eigh => code!(EIGH),
    };
    let sides = factorisation.sides.with(labels_of(&statement.left));
    let (sides, order, argument) = (prologue.sides(&sides), prologue.tuple(&sides.labels), steps.view(program.result));
    let call = prologue.unwrap(quote_spanned! {span=>
        Factorise::factorise(&#executor, #method #(#truncation)*.differentiated(#is_differentiated), &#argument, #sides, spare_slot.temporary(#order))
    });
    code!({ let mut spare_slot = Executor::slot(&#executor, 0); let factors = #call; factors })
}

fn name(part: Part) -> Ident {
    let name = match part {
        Part::Left => "left",
        Part::Values => "values",
        Part::Right => "right",
        Part::Discarded => "discarded",
        Part::EachDiscarded => "each_discarded",
    };
    Ident::new(name, Span::mixed_site())
}

/// Takes one result out of `factors`.
pub(super) fn part(prologue: &Prologue<'_>, factors: &TokenStream, part: Part) -> TokenStream {
    let (name, element) = (name(part), &prologue.names.elements[0]);
    let real = (!matches!(part, Part::Left | Part::Right)).then(|| code!(like(#element).result().element()));
    code!(#factors.#name(#real))
}

/// The adjoint of the argument, from an optional reference to the adjoint of each of some parts.
pub(super) fn adjoint(
    factors: &TokenStream,
    resources: &TokenStream,
    adjoints: impl IntoIterator<Item = (Part, TokenStream)>,
) -> TokenStream {
    let (names, adjoints): (Vec<_>, Vec<_>) = adjoints.into_iter().map(|(part, adjoint)| (name(part), adjoint)).unzip();
    code!(#factors.adjoints() #(.#names(#adjoints))*.of_argument(#resources))
}
