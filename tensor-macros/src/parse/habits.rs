//! Answers the spellings of Julia, NumPy and plain Rust with the notation's own.

use super::cursor::Cursor;
use super::postfix::postfix;
use crate::rust::{group, is_word};
use proc_macro2::{Delimiter, TokenTree};
use syn::{Error, Result};

/// Refuses what TensorOperations.jl and Tullio put before a statement.
pub(super) fn refuse_prefix(cursor: Cursor<'_>) -> Result<()> {
    if cursor.at("@") {
        return Err(cursor.error("a statement needs no `@tensor` or `@tullio`: start with its destination"));
    }
    if ["for", "while", "loop"].iter().any(|word| is_word(cursor.rest.first(), word)) {
        return Err(cursor.error(
            "a statement has no loops: write the loop around the macro, and add up the values and gradients of its turns; \
             or stack the arrays, and make the loop's index a label",
        ));
    }
    let precedes_statement = |len: usize| {
        cursor.rest.get(len..).is_some_and(|rest| {
            matches!(rest.first(), Some(TokenTree::Ident(_))) && starts_statement(Cursor::new(rest, cursor.span()))
        })
    };
    match cursor.rest {
        [TokenTree::Ident(option), TokenTree::Punct(equals), ..]
            if equals.as_char() == '=' && precedes_statement(3) =>
        {
            Err(cursor.error(match option.to_string().as_str() {
                "order" => "an option is an attribute: write `#[order(k, j)]`",
                "opt" => {
                    "remove this: the cheapest order is the default, and `#[sizes(i = 64, _ = chi)]` fixes it early"
                }
                "backend" => "an option is an attribute: write `#[backend(...)]`",
                "allocator" => "an option is an attribute: write `#[workspace(&mut ws)]`",
                "threads" => "an option is an attribute: write `#[serial]`",
                _ => return Ok(()),
            }))
        }
        _ if group(cursor.rest.first(), Delimiter::Parenthesis).is_some() && precedes_statement(1) => {
            Err(cursor.error("a reduction stands on the right, around what it reduces: `c[i] = max[j](a[i,j])`"))
        }
        _ => Ok(()),
    }
}

/// The error for what follows a complete right side.
pub(super) fn stray_token(cursor: &Cursor<'_>) -> Error {
    cursor.error(if cursor.at(".") {
        "there are no dotted operators: labels already say what is elementwise, so write `*`, `+` or `-`"
    } else if cursor.at("^") {
        "a power is a method, as in `v[i].powi(2)` or `x.powf(0.5)`"
    } else if cursor.at("@") {
        "write a product with `*` and labels: `a[i,k] * b[k,j]`"
    } else if cursor.at("->") {
        "output labels go on the left: `[i,k] = a[i,j] * b[j,k]`"
    } else if cursor.at("|>") {
        "a function goes around its argument, as in `sqrt(sum[j](a[i,j]))`"
    } else if ["<", ">", "==", "!="].iter().any(|operator| cursor.at(operator)) {
        "a comparison is no number: write `if a[i] > 0.0 { 1 } else { 0 }`"
    } else if cursor.at(",") {
        "unexpected `,`: statements are separated by `;`"
    } else if at_assignment(cursor) {
        "a statement has one destination, on its left: `c[i,j] = ...;`"
    } else if starts_statement(*cursor) {
        "expected `;` before this statement"
    } else if matches!(cursor.rest.first(), Some(TokenTree::Ident(_) | TokenTree::Literal(_))) {
        "expected an operator before this: a product needs its `*`"
    } else {
        "expected `+`, `-`, `*`, `/` or `;`; put any other Rust in braces, as in `{x % 2.0}`, or in a function of the elements"
    })
}

fn at_assignment(cursor: &Cursor<'_>) -> bool {
    ["=", "+=", "-=", "*=", "/=", ":="].iter().any(|operator| cursor.at(operator))
}

fn starts_statement(mut cursor: Cursor<'_>) -> bool {
    cursor.at("#") && !matches!(cursor.rest.get(1), Some(TokenTree::Ident(_)))
        || is_word(cursor.rest.first(), "let")
        || postfix(&mut cursor).is_ok() && at_assignment(&cursor)
}
