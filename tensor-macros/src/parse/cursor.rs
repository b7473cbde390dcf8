//! A position in a list of tokens.

use crate::rust::{self, contents};
use proc_macro2::{Delimiter, Group, Spacing, Span, TokenTree};
use syn::Error;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub rest: &'a [TokenTree],
    /// What an error points at when no token is left.
    end: Span,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(tokens: &'a [TokenTree], otherwise: Span) -> Self {
        Self { rest: tokens, end: tokens.last().map_or(otherwise, TokenTree::span) }
    }

    /// Parses the contents of `group`.
    pub(super) fn inside<R>(group: &Group, parse: impl FnOnce(&mut Cursor<'_>) -> R) -> R {
        parse(&mut Cursor::new(&contents(group), group.span()))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub(super) fn span(&self) -> Span {
        self.rest.first().map_or(self.end, TokenTree::span)
    }

    pub(super) fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::new(self.span(), message)
    }

    pub(super) fn next(&mut self) -> Option<&'a TokenTree> {
        let (first, rest) = self.rest.split_first()?;
        self.rest = rest;
        Some(first)
    }

    pub(super) fn skip(&mut self) {
        self.next();
    }

    /// Whether the next tokens spell `operator`, with no space in it.
    pub(super) fn at(&self, operator: &str) -> bool {
        operator.chars().enumerate().all(|(place, symbol)| match self.rest.get(place) {
            Some(TokenTree::Punct(punct)) => {
                punct.as_char() == symbol && (place + 1 == operator.len() || punct.spacing() == Spacing::Joint)
            }
            _ => false,
        })
    }

    /// Takes `operator` if it comes next, and returns where it starts.
    pub(super) fn take(&mut self, operator: &str) -> Option<Span> {
        let span = self.span();
        self.at(operator).then(|| {
            self.rest = &self.rest[operator.len()..];
            span
        })
    }

    pub(super) fn take_word(&mut self, word: &str) -> Option<&'a TokenTree> {
        rust::is_word(self.rest.first(), word).then(|| self.next()).flatten()
    }

    pub(super) fn take_group(&mut self, delimiter: Delimiter) -> Option<&'a Group> {
        let group = rust::group(self.rest.first(), delimiter)?;
        self.next();
        Some(group)
    }

    /// The tokens taken since the cursor was at `earlier`.
    pub(super) fn since(&self, earlier: Self) -> &'a [TokenTree] {
        &earlier.rest[..earlier.rest.len() - self.rest.len()]
    }

    /// Parses the rest as items separated by commas, with one allowed at the end.
    pub(super) fn list<R>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> syn::Result<R>,
        expected: &str,
    ) -> syn::Result<Vec<R>> {
        let mut items = Vec::new();
        while !self.is_empty() {
            items.push(item(self)?);
            if self.take(",").is_none() && !self.is_empty() {
                return Err(self.error(expected));
            }
        }
        Ok(items)
    }
}
