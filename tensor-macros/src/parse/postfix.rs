//! Finds where a Rust postfix expression ends, without looking into its brackets.

use super::cursor::Cursor;
use crate::rust::{group, is_punct, is_word};
use proc_macro2::{Delimiter, Group, TokenTree};
use syn::Result;

/// A postfix expression, split before its last brackets if it ends in some.
pub(super) struct Postfix<'a> {
    pub head: &'a [TokenTree],
    pub brackets: Option<&'a Group>,
}

const EXPECTED: &str = "expected an operand such as `a[i,j]`, a scalar, or parentheses";

pub(super) fn postfix<'a>(cursor: &mut Cursor<'a>) -> Result<Postfix<'a>> {
    let start = *cursor;
    while cursor.take("*").or_else(|| cursor.take("&")).is_some() {}
    let primary = *cursor;
    skip_primary(cursor)?;
    let primary_len = cursor.since(primary).len();
    while skip_operator(cursor)? {}
    let mut is_cast = false;
    while cursor.take_word("as").is_some() {
        skip_primary(cursor)?;
        is_cast = true;
    }
    let tokens = cursor.since(start);
    match group(tokens.last(), Delimiter::Bracket) {
        Some(brackets) if !is_cast && cursor.since(primary).len() > primary_len => {
            Ok(Postfix { head: &tokens[..tokens.len() - 1], brackets: Some(brackets) })
        }
        _ => Ok(Postfix { head: tokens, brackets: None }),
    }
}

/// Skips a literal, a group, a `#` name, a path or a macro call.
fn skip_primary(cursor: &mut Cursor<'_>) -> Result<()> {
    const KEYWORDS: [&str; 12] =
        ["if", "match", "for", "while", "loop", "unsafe", "let", "return", "break", "move", "const", "mut"];
    match cursor.rest.first() {
        Some(TokenTree::Ident(word)) if KEYWORDS.iter().any(|keyword| word == keyword) => {
            return Err(cursor.error(match word.to_string().as_str() {
                "let" => "a statement cannot start here: end the one before with `;`".to_owned(),
                word => format!("put plain Rust in braces: `{{{word} ...}}`"),
            }));
        }
        Some(TokenTree::Literal(_)) => {
            cursor.next();
            return Ok(());
        }
        Some(TokenTree::Ident(_) | TokenTree::Group(_)) => cursor.skip(),
        _ if cursor.at("#") && matches!(cursor.rest.get(1), Some(TokenTree::Ident(_))) => {
            cursor.rest = &cursor.rest[2..];
            return Ok(());
        }
        _ if cursor.at("<") => skip_generics(cursor)?,
        _ if cursor.at("::") => {}
        _ => return Err(cursor.error(EXPECTED)),
    }
    while cursor.take("::").is_some() {
        match cursor.rest.first() {
            Some(TokenTree::Ident(_)) => cursor.skip(),
            _ if cursor.at("<") => skip_generics(cursor)?,
            _ => return Err(cursor.error("expected a name after `::`")),
        }
    }
    if cursor.at("!") && matches!(cursor.rest.get(1), Some(TokenTree::Group(_))) {
        cursor.rest = &cursor.rest[2..];
    }
    Ok(())
}

/// Skips one field, method name, call, index or `?`, if one comes next.
fn skip_operator(cursor: &mut Cursor<'_>) -> Result<bool> {
    if cursor.at(".") && matches!(cursor.rest.get(1), Some(TokenTree::Ident(_) | TokenTree::Literal(_))) {
        cursor.rest = &cursor.rest[2..];
        if cursor.take("::").is_some() {
            skip_generics(cursor)?;
        }
        return Ok(true);
    }
    let bracketed = cursor.take_group(Delimiter::Parenthesis).or_else(|| cursor.take_group(Delimiter::Bracket));
    Ok(bracketed.is_some() || cursor.take("?").is_some())
}

/// Skips `<...>`.
pub(super) fn skip_generics(cursor: &mut Cursor<'_>) -> Result<()> {
    let start = *cursor;
    let mut depth = 0usize;
    loop {
        if cursor.take("->").is_some() {
            continue;
        }
        let token = cursor.next();
        depth += usize::from(is_punct(token, '<'));
        if token.is_none() || depth == 0 || is_word(token, "let") {
            return Err(start.error("expected generic arguments between `<` and `>`"));
        }
        depth -= usize::from(is_punct(token, '>'));
        if depth == 0 {
            return Ok(());
        }
    }
}
