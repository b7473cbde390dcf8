//! [`program`](crate::program) to tokens.

/// Tokens whose local names the user's code can neither see nor capture.
macro_rules! code {
    ($($tokens:tt)*) => {
        quote::quote_spanned!(proc_macro2::Span::mixed_site()=> $($tokens)*)
    };
}

mod algebra;
mod backward;
mod branches;
mod elements;
mod explain;
mod extents;
mod factorisation;
mod formula;
mod gradient;
mod indices;
mod matrices;
mod names;
mod number;
mod outline;
mod prologue;
mod reservation;
mod statement;
mod steps;
mod tape;
mod text;

use crate::ast::{Binding, Target};
use crate::checked::{Block, Statement};
use crate::parse::all;
pub(crate) use explain::explain;
pub(crate) use gradient::gradient;
use proc_macro2::{Ident, TokenStream};
use prologue::OnFault;
use quote::ToTokens;
use syn::Result;

/// The statements of a `tensor!`: bare, so that their `let`s stay visible, unless there is none
/// or they end in a value.
pub(crate) fn tensor(block: &Block, private: &TokenStream) -> Result<TokenStream> {
    let code = sequence(block, private, OnFault::Panic)?;
    let binds = block.statements.iter().any(|statement| !matches!(statement.target, Target::Existing(..)));
    let has_value = block.statements.last().is_some_and(|last| matches!(last.target, Target::Value { .. }));
    Ok(if binds && !has_value && block.tuple.is_none() { code } else { code!({ #code }) })
}

pub(crate) fn try_tensor(block: &Block, private: &TokenStream) -> Result<TokenStream> {
    let code = sequence(block, private, OnFault::Return)?;
    Ok(code!({
        let outcome: ::core::result::Result<_, #private::Error> = 'statement: { ::core::result::Result::Ok({ #code }) };
        outcome
    }))
}

fn sequence(block: &Block, private: &TokenStream, on_fault: OnFault) -> Result<TokenStream> {
    let code = all(block.statements.iter().map(|statement| in_sequence(statement, private, on_fault)))?;
    let value = block.tuple.as_ref().map(tuple);
    Ok(code!(#(#code)* #value))
}

/// A statement as Rust writes it in a block.
fn in_sequence(statement: &Statement, private: &TokenStream, on_fault: OnFault) -> Result<TokenStream> {
    let block = match statement.tape {
        Some(_) => tape::block(statement, private, on_fault)?,
        None => statement::block(statement, private, on_fault)?,
    };
    let block = matrices::require_linalg(std::slice::from_ref(statement), private, block);
    Ok(match &statement.target {
        Target::Existing(..) => code!(#block;),
        Target::Let { mutability, name, .. } => code!(let #mutability #name = #block;),
        // The value gets a name so that no temporary outlives the block's own variables.
        Target::Value { .. } => code!(let value = #block; value),
        Target::Factors(factorisation) => {
            let names =
                tuple(factorisation.results.iter().map(|Binding { mutability, name, .. }| code!(#mutability #name)));
            code!(let #names = #block;)
        }
    })
}

/// Runs `body` with the values of the user's expressions, whose temporaries a `match` keeps alive.
/// The names of `private` come into scope only after those expressions, so they shadow nothing.
fn scope(values: &[(Ident, TokenStream)], private: Option<&TokenStream>, body: TokenStream) -> TokenStream {
    let (names, values) = (tuple(values.iter().map(|pair| &pair.0)), tuple(values.iter().map(|pair| &pair.1)));
    let private = private.into_iter();
    code!(match #values { #names => { #(use #private::*;)* #body } })
}

fn tuple(items: impl IntoIterator<Item = impl ToTokens>) -> TokenStream {
    match &items.into_iter().collect::<Vec<_>>()[..] {
        [only] => code!((#only,)),
        items => code!((#(#items),*)),
    }
}

/// Pairs of pairs, balanced so that traits over them recurse only a few levels.
fn list(mut items: Vec<TokenStream>) -> TokenStream {
    if items.len() < 2 {
        return items.pop().unwrap_or_else(|| code!(()));
    }
    let second = list(items.split_off(items.len() / 2));
    let first = list(items);
    code!((#first, #second))
}
