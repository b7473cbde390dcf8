//! The user's own Rust around notation: calls, casts and conditions, with holes for the elements.

use super::call::{Last, notation_call, split_arguments};
use super::cursor::Cursor;
use super::expression::{number_argument, sum};
use super::postfix::{Postfix, postfix, skip_generics};
use super::vocabulary::{Content, Vocabulary};
use crate::ast::{Atom, Head, Name, Piece, Role, Sum, Use};
use crate::rust::{NUMBER_TYPES, Rust, contents, group, is_punct, is_word, unraw, variable_length};
use einsmith_plan::steps::Operation;
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::{Error, Result};

const COMPARISONS: [&str; 6] = ["==", "!=", "<=", ">=", "<", ">"];

/// Some Rust, and what fills its holes, in order.
#[derive(Default)]
pub(super) struct Template {
    pieces: Vec<Piece<(Rust, Role)>>,
    holes: Vec<Sum>,
}

impl Template {
    /// One hole, for an atom that is a plain value.
    pub(super) fn of_atom(atom: Atom, span: Span) -> Self {
        Self { pieces: vec![Piece::Hole], holes: vec![Sum::of(atom, span)] }
    }

    pub(super) fn into_number(self, span: Span) -> Atom {
        Atom::Apply(Head::Call(self.pieces, Use::Number), span, self.holes)
    }

    fn text(mut self, tokens: &[TokenTree]) -> Self {
        self.pieces.push(Piece::Text(tokens.iter().cloned().collect()));
        self
    }

    fn then(mut self, other: Self) -> Self {
        self.pieces.extend(other.pieces);
        self.holes.extend(other.holes);
        self
    }

    fn parenthesised(self) -> Self {
        Self { pieces: vec![Piece::Parentheses(self.pieces)], holes: self.holes }
    }

    fn constant(tokens: &[TokenTree], role: Role) -> Self {
        match tokens {
            [TokenTree::Literal(_)] => Self::default().text(tokens),
            _ => Self {
                pieces: Vec::from_iter(Rust::new(tokens.to_vec()).map(|rust| Piece::Constant((rust, role)))),
                holes: Vec::new(),
            },
        }
    }

    fn list(items: impl IntoIterator<Item = Self>) -> Self {
        let comma: Vec<_> = quote!(,).into_iter().collect();
        let mut items = items.into_iter();
        let first = items.next().unwrap_or_default();
        items.fold(first, |list, item| list.text(&comma).then(item)).parenthesised()
    }

    /// A postfix expression that holds notation, and ends in the user's own Rust.
    pub(super) fn of_call(tokens: &[TokenTree], vocabulary: &Vocabulary) -> Result<Self> {
        let arguments = |parentheses: &Group| {
            let each = split_arguments(parentheses)
                .into_iter()
                .map(|argument| Self::of(&argument, parentheses.span(), vocabulary));
            each.collect::<Result<Vec<_>>>().map(Self::list)
        };
        let subject = |tokens: &[TokenTree]| match vocabulary.content(tokens) {
            Content::Rust => Ok(Self::constant(tokens, Role::Borrowed)),
            _ => Self::of(tokens, tokens[0].span(), vocabulary).map(Self::parenthesised),
        };
        match Last::of(tokens) {
            Some(Last::Cast(value, cast)) => Ok(subject(value)?.text(cast)),
            Some(Last::Member(receiver, name, None)) => Ok(subject(receiver)?.text(name)),
            Some(Last::Member(receiver, name, Some(list))) => Ok(subject(receiver)?.text(name).then(arguments(list)?)),
            Some(Last::Call(callee, list)) if vocabulary.content(callee) == Content::Rust => {
                Ok(subject(callee)?.then(arguments(list)?))
            }
            Some(Last::Call(_, list)) => Err(Error::new(list.span(), "expected `*` before these parentheses")),
            None => Err(Error::new(
                tokens[tokens.len() - 1].span(),
                "only a call, a method, a field or a cast applies to each element: write a function for this",
            )),
        }
    }

    /// An argument, a receiver or a condition.
    fn of(tokens: &[TokenTree], span: Span, vocabulary: &Vocabulary) -> Result<Self> {
        let Some(first) = tokens.first() else { return Err(Error::new(span, "expected an expression")) };
        let inner = |tokens| Self::of(tokens, first.span(), vocabulary);
        let is_condition = split(tokens, &["||", "&&"]).or_else(|| split(tokens, &COMPARISONS)).is_some();
        match if is_condition { vocabulary.content_of_condition(tokens) } else { vocabulary.content(tokens) } {
            Content::Rust => return Ok(Self::constant(tokens, Role::Argument)),
            Content::Counters => return Ok(Self::of_counters(tokens)),
            Content::Notation => {}
        }
        vocabulary.deeper(first.span(), || {
            if let Some((left, operator, right)) = split(tokens, &["||"]).or_else(|| split(tokens, &["&&"])) {
                return Ok(inner(left)?.parenthesised().text(operator).then(inner(right)?.parenthesised()));
            }
            if let Some((left, operator, right)) = split(tokens, &COMPARISONS) {
                return Self::comparison([left, right], operator, vocabulary);
            }
            let whole = &mut Cursor::new(tokens, span);
            match (tokens, postfix(whole)) {
                ([_, rest @ ..], _) if is_punct(Some(first), '!') || is_punct(Some(first), '&') => {
                    Ok(Self::default().text(&tokens[..1]).then(inner(rest)?.parenthesised()))
                }
                ([TokenTree::Group(only)], _) if only.delimiter() == Delimiter::Parenthesis => {
                    Self::of(&contents(only), only.span(), vocabulary)
                }
                (_, Ok(Postfix { brackets: None, .. })) if whole.is_empty() => match notation_call(tokens, vocabulary)?
                {
                    Some(atom) => Ok(Self::of_value(Sum::of(atom, first.span()), first.span())),
                    None => Self::of_call(tokens, vocabulary),
                },
                _ => Ok(Self::of_value(sum(&mut Cursor::new(tokens, span), vocabulary)?, first.span())),
            }
        })
    }

    fn of_value(value: Sum, span: Span) -> Self {
        Self::of_atom(Atom::Apply(Head::Enter(Operation::Value), span, vec![value]), span)
    }

    /// Numbers share a type, which literals take. Any other values are compared as Rust would.
    fn comparison(sides: [&[TokenTree]; 2], operator: &[TokenTree], vocabulary: &Vocabulary) -> Result<Self> {
        let span = operator[0].span();
        let is_own = |side: &[TokenTree]| {
            let whole = &mut Cursor::new(side, span);
            let is_call = matches!(postfix(whole), Ok(Postfix { brackets: None, .. })) && whole.is_empty();
            vocabulary.content_of_condition(side) != Content::Notation
                || is_call && Last::of(side).is_some_and(|last| !last.may_be_notation(side))
        };
        if sides.into_iter().all(is_own) {
            let side = |place: usize| Self::of(sides[place], span, vocabulary).map(Self::parenthesised);
            return Ok(side(0)?.text(operator).then(side(1)?));
        }
        let text: String = operator.iter().map(ToString::to_string).collect();
        let operator = COMPARISONS.into_iter().find(|known| *known == text).expect("it was split at one");
        let sides = sides.iter().map(|side| number_argument(side, span, vocabulary)).collect::<Result<_>>()?;
        Ok(Self::of_atom(Atom::Apply(Head::Enter(Operation::Compare(operator)), span, sides), span))
    }

    /// Plain Rust with `#i`s in it.
    pub(super) fn of_counters(tokens: &[TokenTree]) -> Self {
        Self::of_arithmetic(tokens).map_or_else(|| Self::of_closure(tokens), Self::parenthesised)
    }

    /// The same if it has only operators, literals, variables and casts to numbers, which any executor can compute.
    fn of_arithmetic(mut rest: &[TokenTree]) -> Option<Self> {
        let mut all = Self::default();
        while !rest.is_empty() {
            let (length, next) = match rest {
                [hash, TokenTree::Ident(name), ..] if is_punct(Some(hash), '#') => {
                    (2, Self::of_atom(Atom::Counter(Name { spelling: unraw(name), span: name.span() }), name.span()))
                }
                [word, TokenTree::Ident(name), ..] if is_word(Some(word), "as") => {
                    (2, NUMBER_TYPES.iter().find(|own| name == own).map(|_| Self::default().text(&rest[..2]))?)
                }
                [TokenTree::Ident(_), ..] => {
                    let (path, after) = rest.split_at(variable_length(rest)?);
                    let is_used = matches!(after.first(), Some(TokenTree::Group(_)))
                        || matches!(after, [bang, TokenTree::Group(_), ..] if is_punct(Some(bang), '!'));
                    (path.len(), (!is_used).then(|| Self::constant(path, Role::Argument))?)
                }
                [TokenTree::Group(inner), ..]
                    if matches!(inner.delimiter(), Delimiter::Parenthesis | Delimiter::None) =>
                {
                    (1, Self::of_arithmetic(&contents(inner))?.parenthesised())
                }
                [TokenTree::Punct(sign), ..] if "+-*/%<>=!&|^".contains(sign.as_char()) => {
                    (1, Self::default().text(&rest[..1]))
                }
                [TokenTree::Literal(_), ..] => (1, Self::default().text(&rest[..1])),
                _ => return None,
            };
            (all, rest) = (all.then(next), &rest[length..]);
        }
        Some(all)
    }

    /// Any other, as a closure that is made where the user's names are in scope.
    fn of_closure(tokens: &[TokenTree]) -> Self {
        fn replace(tokens: &[TokenTree], labels: &mut Vec<Name>) -> TokenStream {
            let (mut replaced, mut rest) = (TokenStream::new(), tokens);
            loop {
                let (token, after) = match rest {
                    [hash, TokenTree::Ident(name), after @ ..] if is_punct(Some(hash), '#') => {
                        labels.push(Name { spelling: unraw(name), span: name.span() });
                        (parameter(labels.len() - 1, name.span()).into(), after)
                    }
                    [TokenTree::Group(inner), after @ ..] => {
                        let mut copy = Group::new(inner.delimiter(), replace(&contents(inner), labels));
                        copy.set_span(inner.span());
                        (TokenTree::from(copy), after)
                    }
                    [token, after @ ..] => (token.clone(), after),
                    [] => return replaced,
                };
                replaced.extend([token]);
                rest = after;
            }
        }
        fn parameter(place: usize, span: Span) -> Ident {
            Ident::new(&format!("counter_{place}"), Span::mixed_site().located_at(span))
        }
        let mut labels = Vec::new();
        let body = Rust::new(replace(tokens, &mut labels).into_iter().collect());
        let parameters: Vec<_> = labels.iter().enumerate().map(|(place, name)| parameter(place, name.span)).collect();
        let counters = Self::list(labels.into_iter().map(|name| Self::of_atom(Atom::Counter(name.clone()), name.span)));
        let span = Span::mixed_site().located_at(tokens[0].span());
        let closure = quote_spanned!(span=> (|#(#parameters: ::core::primitive::usize),*| #body));
        Self::constant(&closure.into_iter().collect::<Vec<_>>(), Role::Borrowed).then(counters)
    }
}

/// The tokens before, of and after the last of `operators` that stands between two expressions.
fn split<'a>(
    tokens: &'a [TokenTree],
    operators: &[&str],
) -> Option<(&'a [TokenTree], &'a [TokenTree], &'a [TokenTree])> {
    let (cursor, mut found) = (&mut Cursor::new(tokens, Span::call_site()), None);
    while !cursor.is_empty() {
        let place = tokens.len() - cursor.rest.len();
        if cursor.take_word("if").is_some() {
            // The condition of an inner `if` is its own.
            while cursor.next().is_some_and(|token| group(Some(token), Delimiter::Brace).is_none()) {}
        } else if cursor.take("::").is_some() {
            if cursor.at("<") {
                skip_generics(cursor).ok()?;
            }
        } else if ["<<", ">>", "->"].iter().any(|other| cursor.take(other).is_some()) {
        } else if let Some(operator) = operators.iter().find(|operator| place > 0 && cursor.take(operator).is_some()) {
            found = Some((&tokens[..place], &tokens[place..place + operator.len()], cursor.rest));
        } else {
            cursor.skip();
        }
    }
    found
}

/// Takes `if ... { ... } else { ... }`. It is one of the user's scalars unless it holds notation.
pub(super) fn selection(cursor: &mut Cursor<'_>, vocabulary: &Vocabulary) -> Result<Atom> {
    let (start, span) = (*cursor, cursor.span());
    let mut arms = Vec::new();
    let otherwise = loop {
        if cursor.take_word("if").is_none() {
            break cursor
                .take_group(Delimiter::Brace)
                .ok_or_else(|| cursor.error("expected `{` or `if` after `else`"))?;
        }
        let condition = *cursor;
        let is_branch =
            |rest: &[TokenTree]| group(rest.first(), Delimiter::Brace).is_some() && is_word(rest.get(1), "else");
        while !cursor.is_empty() && !is_branch(cursor.rest) {
            cursor.skip();
        }
        let condition = cursor.since(condition);
        let missing = || Error::new(span, "an `if` needs both branches, as in `if a[i] > 0.0 { a[i] } else { 0.0 }`");
        arms.push((condition, cursor.take_group(Delimiter::Brace).ok_or_else(missing)?));
        cursor.skip();
    };
    if vocabulary.content(cursor.since(start)) == Content::Rust {
        let whole = Rust::new(cursor.since(start).to_vec()).expect("it starts with `if`");
        if !vocabulary.uses_variable(&whole) {
            let whole = Group::new(Delimiter::Parenthesis, cursor.since(start).iter().cloned().collect());
            return Ok(Atom::Scalar(Rust::new(vec![whole.into()]).expect("one token")));
        }
    }
    chain(&arms, otherwise, span, vocabulary)
}

fn chain(arms: &[(&[TokenTree], &Group)], otherwise: &Group, span: Span, vocabulary: &Vocabulary) -> Result<Atom> {
    let branch = |braces: &Group| number_argument(&contents(braces), braces.span(), vocabulary);
    let ((condition, then), rest) = arms.split_first().expect("an `if` has a condition");
    let Template { pieces, holes } = Template::of(condition, span, vocabulary)?;
    let condition = Sum::of(Atom::Apply(Head::Call(pieces, Use::Condition), span, holes), span);
    let (then, otherwise) = match rest {
        [] => (branch(then)?, branch(otherwise)?),
        _ => (branch(then)?, Sum::of(vocabulary.deeper(span, || chain(rest, otherwise, span, vocabulary))?, span)),
    };
    Ok(Atom::Apply(Head::Operation(Operation::Select), span, vec![condition, then, otherwise]))
}
