//! Each macro, from its input to its output or its errors.

use crate::ast::Target;
use crate::rust::is_punct;
use crate::{check, checked, emit, lower, parse};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::quote;
use syn::{Error, Result};

/// A macro's input, after the `$crate;` that its wrapper puts first.
struct Input {
    /// The path of `einsmith::__private`.
    private: TokenStream,
    tokens: Vec<TokenTree>,
}

/// Runs `expand`. Errors stand in for the variables that `bound_names` finds, so that they set off no others.
fn run(
    input: TokenStream,
    bound_names: fn(&[TokenTree]) -> Vec<proc_macro2::Ident>,
    expand: impl FnOnce(&Input) -> Result<TokenStream>,
) -> TokenStream {
    let mut tokens = input.clone().into_iter();
    let root = tokens.by_ref().take_while(|token| !is_punct(Some(token), ';'));
    let parsed = Input { private: quote!(#(#root)*::__private), tokens: tokens.collect() };
    parse::check_nesting(&input).and_then(|()| expand(&parsed)).unwrap_or_else(|errors| {
        let errors = errors.into_compile_error();
        match &bound_names(&parsed.tokens)[..] {
            [] => quote!({ #errors }),
            names => quote!(let (#(mut #names,)*) = { #errors };),
        }
    })
}

pub(crate) fn tensor(input: TokenStream) -> TokenStream {
    run(input, parse::bound_names, |input| emit::tensor(&check::block(&parse::block(&input.tokens)?)?, &input.private))
}

pub(crate) fn try_tensor(input: TokenStream) -> TokenStream {
    run(input, binds_nothing, |input| {
        let block = sole_statement(input, "try_tensor")?;
        let statement = &block.statements[0];
        if matches!(statement.target, Target::Let { .. } | Target::Factors(_)) && block.tuple.is_none() {
            let message = "`try_tensor!` cannot bind a variable: write `let c = try_tensor!([i,j] = ...)?;`";
            return Err(Error::new(statement.span, message));
        }
        emit::try_tensor(&block, &input.private)
    })
}

pub(crate) fn einsum(input: TokenStream) -> TokenStream {
    run(input, binds_nothing, |input| emit::tensor(&check::block(&parse::einsum(&input.tokens)?)?, &input.private))
}

pub(crate) fn explain(input: TokenStream) -> TokenStream {
    run(input, binds_nothing, |input| {
        let statement = sole_statement(input, "explain")?.statements.remove(0);
        if let Some(tape) = &statement.tape {
            return Err(tape.error("`explain!` records nothing: remove the tape, and give it each `Var`'s `.value()`"));
        }
        Ok(emit::explain(&statement, &lower::statement(&statement, lower::Purpose::Value)?, &input.private))
    })
}

pub(crate) fn grad(input: TokenStream) -> TokenStream {
    run(input, binds_nothing, |input| {
        let (block, variables, separator) = parse::gradient(&input.tokens)?;
        let statements = check::block(&block)?.statements;
        emit::gradient(&statements, &check::activities(&statements, &variables, separator)?, &variables, &input.private)
    })
}

fn binds_nothing(_: &[TokenTree]) -> Vec<proc_macro2::Ident> {
    Vec::new()
}

fn sole_statement(input: &Input, name: &str) -> Result<checked::Block> {
    let block = parse::block(&input.tokens)?;
    let written: Vec<_> = block.statements.iter().filter(|statement| !statement.rearranges).collect();
    if written.len() != 1 {
        let span = written.get(1).map_or(Span::call_site(), |second| second.span);
        return Err(Error::new(span, format!("`{name}!` takes one statement: call it once for each")));
    }
    check::block(&block)
}

#[cfg(test)]
mod tests {
    /// Text without what formatting may add: spaces, and commas before closing brackets.
    fn unformatted(text: &str) -> String {
        let text: String = text.split_whitespace().collect();
        text.replace(",)", ")").replace(",}", "}")
    }

    #[test]
    fn the_readme_shows_the_real_expansion() {
        let readme = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../README.md")).unwrap();
        let between = |start, end| readme.split_once(start).unwrap().1.split_once(end).unwrap().0;
        let input = format!("::einsmith; {}", between("tensor! {", "}"));
        let expansion = unformatted(&super::tensor(input.parse().unwrap()).to_string());
        let excerpts: Vec<_> = between("```rust,ignore\nlet", "```").split("// ...").map(unformatted).collect();
        assert!(excerpts.len() > 1);
        let mut rest = expansion.as_str();
        for excerpt in excerpts {
            rest = rest.split_once(&excerpt).unwrap_or_else(|| panic!("`{excerpt}` is not in `{rest}`")).1;
        }
    }
}
