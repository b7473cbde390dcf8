//! The procedural macros behind `einsmith`. Depend on that crate instead: these expect its path
//! before their input.
//!
//! A statement flows one way: `parse` gives an `ast`, `check` a `checked` statement, `lower` a
//! `program` of steps, and `emit` the calls.
#![forbid(unsafe_code)]

mod ast;
mod check;
mod checked;
mod emit;
mod expand;
mod limits;
mod lower;
mod parse;
mod program;
mod rust;
mod suggest;

use proc_macro::TokenStream;

/// See `einsmith::tensor!`.
#[proc_macro]
pub fn tensor(input: TokenStream) -> TokenStream {
    expand::tensor(input.into()).into()
}

/// See `einsmith::try_tensor!`.
#[proc_macro]
pub fn try_tensor(input: TokenStream) -> TokenStream {
    expand::try_tensor(input.into()).into()
}

/// See `einsmith::einsum!`.
#[proc_macro]
pub fn einsum(input: TokenStream) -> TokenStream {
    expand::einsum(input.into()).into()
}

/// See `einsmith::explain!`.
#[proc_macro]
pub fn explain(input: TokenStream) -> TokenStream {
    expand::explain(input.into()).into()
}

/// See `einsmith::grad!`.
#[proc_macro]
pub fn grad(input: TokenStream) -> TokenStream {
    expand::grad(input.into()).into()
}
