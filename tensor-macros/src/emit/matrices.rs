//! `det`, `inv` and `expm`: in closed form where there is one, and else by the library of the feature `linalg`.

use super::names::at;
use super::prologue::Prologue;
use super::steps::Steps;
use super::{list, tuple};
use crate::checked::Statement;
use crate::program::{Input, Output, Step};
use einsmith_plan::Label;
use einsmith_plan::steps::{MatrixFunction, Sides};
use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;

/// The expression `code`, or one error in its place if `statements` need a feature that is off.
pub(super) fn require_linalg(statements: &[Statement], private: &TokenStream, code: TokenStream) -> TokenStream {
    let Some(statement) = statements.iter().find(|statement| statement.needs_linalg()) else { return code };
    let message = "`svd`, `qr`, `eigh`, `expm`, and `det` or `inv` with several labels a side, need `einsmith`'s feature `linalg`";
    let error = syn::Error::new(statement.span, message).into_compile_error();
    code!(#private::if_linalg!({ #code } else { #error }))
}

impl Prologue<'_> {
    /// The labels of a batch of matrices, as the runtime's `Sides`.
    pub(super) fn sides(&self, sides: &Sides<Label>) -> TokenStream {
        let parts = tuple([sides.batch(), sides.rows(), sides.columns()].map(|labels| self.tuple(labels)));
        code!(Sides #parts)
    }

    /// `blocked` runs `steps` block by block. The library may refuse a matrix, so steps that need it are run `whole`.
    pub(super) fn unless_large(
        &self,
        steps: &[Step],
        blocked: TokenStream,
        whole: impl FnOnce() -> TokenStream,
    ) -> TokenStream {
        let side = |step: &Step| if let Step::Matrices { sides, .. } = step { Some(sides.rows()[0]) } else { None };
        let sides: Vec<_> =
            Step::flatten(steps).into_iter().filter_map(side).map(|side| &self.names.labels[side.0]).collect();
        if sides.is_empty() {
            return blocked;
        }
        let (private, whole) = (self.private, whole());
        code!(#private::if_linalg!({ if #(#sides.is_large())||* { #whole } else { #blocked } } else { #blocked });)
    }
}

impl Steps<'_> {
    pub(super) fn matrices(
        &self,
        output: Output,
        (function, span): (MatrixFunction, Span),
        sides: &Sides<Label>,
        inputs: &[Input],
    ) -> TokenStream {
        let (prologue, span, (binding, target)) = (self.prologue, at(span), self.target(output));
        let function = match function {
            MatrixFunction::Determinant => quote_spanned!(span=> Determinant),
            MatrixFunction::Inverse => quote_spanned!(span=> Inverse),
            MatrixFunction::Exponential => quote_spanned!(span=> Exponential),
            MatrixFunction::Cofactors => quote_spanned!(span=> Cofactors),
            MatrixFunction::InverseAdjoint => quote_spanned!(span=> InverseAdjoint),
            MatrixFunction::ExponentialAdjoint => quote_spanned!(span=> ExponentialAdjoint),
        };
        let (executor, labels, sides) =
            (&prologue.names.executor, prologue.tuple(&sides.labels), prologue.sides(sides));
        let inputs = list(inputs.iter().map(|&input| self.input(input)).collect());
        let call = |library| quote_spanned!(span=> Matrices::matrices(&#executor, #target, #function, #labels, #sides, #inputs, #library));
        let call = match self.blocked.get() {
            Some(_) => prologue.or_panic(call(code!(NO_LIBRARY))),
            None => prologue.unwrap(call(code!(LIBRARY))),
        };
        code!(#binding #call;)
    }
}
